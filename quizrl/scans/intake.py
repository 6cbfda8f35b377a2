"""A run over files of scans. It keeps a few pages at a time, so a kill loses next to nothing."""

import hashlib
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import AbstractContextManager
from functools import partial
from itertools import islice
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

from quizrl.errors import InputError
from quizrl.exams.progress import Progress
from quizrl.exams.store import ExamStore
from quizrl.files import write_whole
from quizrl.parallel import mapped, workers_for
from quizrl.scans.images import close_files, page_count
from quizrl.scans.pages import PageReader
from quizrl.scans.recognizer import NO_MODEL
from quizrl.scans.sources import ScanFile, scan_files
from quizrl.scans.store import Scan, ScanStore, State
from quizrl.scans.submissions import update

_BATCH = 24  # pages that are committed together
_NO_MODEL_TAG = "rough"  # ends the stored key of a page that was read with no recognizer
_SECONDS = 0.2  # about what one page takes


class _Page(NamedTuple):
    file: ScanFile
    number: int  # from 0
    source: str  # for messages
    key: str  # the same whenever that file is given, under any name


def take_in(
    opened: Callable[[], AbstractContextManager[ExamStore]],
    paths: Sequence[Path],
    progress: Progress,
    keeps_images: bool = True,
) -> str:
    """Read each page that is new, and say how many were. `opened` gives the exam to write to."""
    with opened() as database:
        reader = PageReader.of(ScanStore(database))
        done = {key for (key,) in database.run("SELECT digest FROM scan_sources")}
    if not reader.model:
        progress.notice(NO_MODEL)
    with TemporaryDirectory(prefix="quizrl-") as scratch:
        troubles = Progress()
        every = list(_pages(scan_files(paths, Path(scratch), troubles), troubles))
        if not every:
            raise InputError("\n".join(troubles.notices) or f"{paths[0]} has no pages.")
        for message in troubles.notices:
            progress.notice(message)
        new = [page for page in every if page.key not in done]
        if not reader.model:  # so that they are read again once there is one
            new = [page._replace(key=f"{page.key} {_NO_MODEL_TAG}") for page in new]
        new = list({page.key: page for page in new if page.key not in done}.values())
        read = mapped(partial(_read, reader), new, workers_for(len(new) * _SECONDS))
        results, counts = iter(progress.track(read, "Reading scans", len(new))), Counter[State]()
        try:
            while batch := list(islice(results, _BATCH)):
                with opened() as database:
                    counts.update(_keep(ScanStore(database), batch, progress, keeps_images))
        finally:
            close_files()
    told = [f"{counts[x]} {x}" for x in State if counts[x]]
    if old := len(every) - counts.total():
        told.append(f"{old} passed over, as they were taken in before or cannot be opened")
    return f"Scanned pages: {', '.join(told)}."


def _pages(files: Iterable[ScanFile], progress: Progress) -> Iterator[_Page]:
    for file in files:
        try:
            count = page_count(file)
        except InputError as error:
            progress.notice(f"Not read: {error}")
            continue
        with file.path.open("rb") as stream:
            digest = hashlib.file_digest(stream, "sha256").hexdigest()[:24]
        for n in range(count):
            source = f"{file.name}, page {n + 1}" if count > 1 else file.name
            yield _Page(file, n, source, f"{digest} {n}")


def _read(reader: PageReader, page: _Page) -> tuple[str, tuple[Scan, bytes] | InputError]:
    return page.key, reader.read(page.file, page.number, page.source)


def _keep(
    scans: ScanStore,
    batch: Sequence[tuple[str, tuple[Scan, bytes] | InputError]],
    progress: Progress,
    keeps_images: bool,
) -> list[State]:
    """Store a batch, each image before the row that names it, and return the new states."""
    kept = []
    for key, result in batch:
        if isinstance(result, InputError):
            progress.notice(f"Not read: {result}")
            continue
        scan, image = result
        if not (old := scans.with_digest(scan.digest)):
            if keeps_images:
                write_whole(scans.image_path(scan), image)
            kept.append(scans.keep(scan))
        elif (old.copy, old.page) == (scan.copy, scan.page) and _was_read_without_model(scans, key):
            boxes = (
                x._replace(read=new.read) for x, new in zip(old.boxes, scan.boxes, strict=True)
            )
            kept.append(scans.keep(old._replace(boxes=tuple(boxes), match=scan.match)))
        scans.run("INSERT OR IGNORE INTO scan_sources VALUES (?)", (key,))
    update(scans, {scan.copy for scan in kept})
    return [scan.state for scan in kept]


def _was_read_without_model(scans: ScanStore, key: str) -> bool:
    query = "SELECT 1 FROM scan_sources WHERE digest = ?"
    return bool(scans.run(query, (f"{key} {_NO_MODEL_TAG}",)).fetchone())
