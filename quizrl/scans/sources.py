"""The scans among what staff give: PDFs and images, and folders or zips that hold mostly those."""

import shutil
from collections.abc import Iterator, Sequence
from pathlib import Path, PurePath
from typing import NamedTuple
from zipfile import ZipFile, is_zipfile

from quizrl.errors import InputError
from quizrl.exams.intake.uploads import (
    MAX_MEMBERS,
    display_name,
    expanded,
    is_litter,
    natural_order,
)
from quizrl.exams.progress import Progress

SUFFIXES = (".pdf", ".jpg", ".jpeg", ".png", ".tif", ".tiff", ".bmp", ".webp", ".heic", ".heif")
_MOST_PACKED = 100  # times its own size that a zip may unpack to. A scan hardly shrinks


class ScanFile(NamedTuple):
    name: str  # for messages
    path: Path


def split_scans(paths: Sequence[Path]) -> tuple[list[Path], list[Path]]:
    """The paths that hold scans, and the others, which may be typed answers."""
    scans, others = list[Path](), list[Path]()
    for given in paths:
        found = {path: _holds_scans(path) for path in expanded(given)}
        scans += [path for path in found if found[path]]
        others += [path for path in found if not found[path]] if any(found.values()) else [given]
    return scans, others


def scan_files(paths: Sequence[Path], scratch: Path, progress: Progress) -> Iterator[ScanFile]:
    """A zip's files are unpacked into `scratch`, under names of our own."""
    for path in (file for given in paths for file in _files(given)):
        try:
            if _is_zip(path):
                yield from _unzipped(path, scratch, progress)
            elif _is_wanted(display_name(path), progress):
                yield ScanFile(display_name(path), path)
        except InputError as error:
            progress.notice(f"Not read: {error}")


def _is_scan(path: PurePath) -> bool:
    return path.suffix.lower() in SUFFIXES


def _is_zip(path: Path) -> bool:
    return path.suffix.lower() == ".zip" and is_zipfile(path)


def _is_wanted(name: str, progress: Progress) -> bool:
    if not (is_scan := _is_scan(PurePath(name))):
        progress.notice(f"Not read: {name} is among scans, but is none. Give it by itself.")
    return is_scan


def _files(path: Path) -> list[Path]:
    if not path.is_dir():
        return [path]
    found = (x for x in path.rglob("*") if x.is_file() and not is_litter(x.relative_to(path)))
    return sorted(found, key=natural_order)


def _holds_scans(path: Path) -> bool:
    names = list[PurePath]()
    for file in _files(path):
        try:
            names += map(PurePath, _members(file)) if _is_zip(file) else [file]
        except InputError:
            names.append(file)
    return bool(names) and 2 * sum(map(_is_scan, names)) > len(names)


def _members(path: Path) -> list[str]:
    try:
        with ZipFile(path) as archive:
            members = [x for x in archive.infolist() if not x.is_dir()]
    except Exception:  # a damaged zip can raise nearly anything
        raise InputError(f"{display_name(path)} is damaged. Download it again.") from None
    size = sum(member.file_size for member in members)
    if len(members) > MAX_MEMBERS or size > _MOST_PACKED * path.stat().st_size + 10**8:
        raise InputError(f"{display_name(path)} holds too much. Unpack it, and give the scans.")
    return [x.filename for x in members if not is_litter(PurePath(x.filename.replace("../", "")))]


def _unzipped(path: Path, scratch: Path, progress: Progress) -> Iterator[ScanFile]:
    members = set(_members(path))
    folder = scratch / str(len(list(scratch.iterdir())))
    folder.mkdir()
    with ZipFile(path) as archive:
        for number, member in enumerate(archive.infolist()):
            name = f"{display_name(path)}/{member.filename}"
            if member.filename in members and _is_wanted(name, progress):
                target = folder / f"{number}{PurePath(member.filename).suffix}"
                try:
                    with archive.open(member) as packed, target.open("wb") as file:
                        shutil.copyfileobj(packed, file)
                except Exception:  # each way of packing has errors of its own
                    progress.notice(f"Not read: {name} is damaged, or has a password.")
                else:
                    yield ScanFile(name, target)
