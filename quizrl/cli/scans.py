"""quizrl scans, and the part of quizrl grade that takes scans in."""

from collections.abc import Iterator, Sequence
from contextlib import AbstractContextManager, nullcontext
from itertools import islice
from pathlib import Path
from typing import TYPE_CHECKING

import click

from quizrl.cli.output import folder_argument, notices_last, say
from quizrl.errors import InputError
from quizrl.exams.progress import Progress

if TYPE_CHECKING:
    from quizrl.exams.store import ExamStore
    from quizrl.scans.store import ScanStore

_MOST_LISTED = 12  # lines of what is left to settle, after grading


def scans_among(folder: Path, paths: Sequence[Path]) -> tuple[list[Path], list[Path]]:
    """The scans, and the other files. An exam that cannot be scanned has only the latter."""
    from quizrl.exams import store
    from quizrl.scans.key import NOT_SCANNABLE
    from quizrl.scans.sources import SUFFIXES, split_scans

    with store.opened(folder) as database:
        if database.copies():
            return split_scans(paths)
    if paths and all(path.is_file() and path.suffix.lower() in SUFFIXES for path in paths):
        raise InputError(f"{paths[0]} cannot be graded. {folder} {NOT_SCANNABLE}")
    return [], list(paths)


def take_in_scans(
    folder: Path, paths: Sequence[Path], progress: Progress, snapshot: "ExamStore | None" = None
) -> None:
    """Into the exam, or for a dry run into a snapshot of it."""
    from quizrl.exams import store
    from quizrl.scans.extra import needing_extra

    with needing_extra():
        from quizrl.scans.intake import take_in

    def opened() -> "AbstractContextManager[ExamStore]":
        return nullcontext(snapshot) if snapshot else store.opened(folder, writing=True)

    say(take_in(opened, paths, progress, keeps_images=not snapshot), err=True)


def print_unsettled(folder: Path) -> None:
    from quizrl.exams import store
    from quizrl.scans.store import ScanStore

    with store.opened(folder) as database:
        lines = list(_unsettled(ScanStore(database)))
    for line in islice(lines, _MOST_LISTED):
        say(line, err=True)
    if lines:
        say(f"Pages and ids to settle: {len(lines)}. To do so: quizrl scans {folder}", err=True)


def _unsettled(scans: "ScanStore") -> Iterator[str]:
    for scan in scans.unplaced():
        image = scans.image_path(scan)
        yield f"Unplaced: scan {scan.id} ({scan.source}): {scan.trouble}. See {image}"
    for repeats in scans.repeated():
        name, page = scans.copies[repeats[0].copy].name, repeats[0].page
        each = " and ".join(f"scan {x.id} ({x.source}; {scans.image_path(x)})" for x in repeats)
        yield f"Scanned twice: page {page} of copy {name}, as {each}"
    for copy, front, candidates in scans.unconfirmed():
        guess = f", perhaps {' or '.join(candidates[:3])}" if candidates else ""
        state = f"is marked as {copy.student}" if copy.student else "is not marked"
        look = f"See {scans.image_path(front)}" if front else "Its first page is missing."
        yield f"Whose? Copy {copy.name} {state} until its student is confirmed{guess}. {look}"
    for copy, pages in scans.missing().items():
        if asking := sorted({box.page for box in scans.layout(copy).boxes} & set(pages)):
            yield f"Missing: page {', '.join(map(str, asking))} of copy {copy.name}"


@click.command("scans")
@folder_argument
@click.option("--place", type=(int, str, int), multiple=True, metavar="SCAN COPY PAGE",
              help="Say which page a scan is.")  # fmt: skip
@click.option("--student", type=(str, str), multiple=True, metavar="COPY ID",
              help="Say whose a numbered copy is.")  # fmt: skip
@click.option("--keep", type=int, multiple=True, metavar="SCAN",
              help="Discard the other scans of its page.")  # fmt: skip
@click.option("--discard", type=int, multiple=True, metavar="SCAN", help="Leave a scan out.")
@click.option("--restore", type=int, multiple=True, metavar="SCAN", help="Count it again.")
def scans_command(
    folder: Path,
    place: tuple[tuple[int, str, int], ...],
    student: tuple[tuple[str, str], ...],
    **numbers: tuple[int, ...],
) -> None:
    """List the scanned pages and ids that need a person, or settle them and mark again."""
    from quizrl.cli.grade_output import print_changes, print_outcome
    from quizrl.exams import store
    from quizrl.scans import returns, settle
    from quizrl.scans.store import ScanStore

    def decide(database: "ExamStore") -> None:
        scans = ScanStore(database)
        actions = {"restore": settle.restore, "discard": settle.discard, "keep": settle.choose}
        for number, name, page in place:
            settle.place(scans, scans.scan(number), scans.copy_named(name), page)
        for option, action in actions.items():
            for number in numbers[option]:
                action(scans, scans.scan(number))
        for name, who in student:
            settle.confirm_student(scans, scans.copy_named(name), who)

    if place or student or any(numbers.values()):
        with notices_last() as progress:
            graded = returns.grade(folder, progress, decide, None, only_changed=True)
            print_changes(graded)
        print_outcome(folder, graded)
    with store.opened(folder) as database:
        for line in list(_unsettled(ScanStore(database))) or ["No page or id needs a person."]:
            say(line)


COMMANDS = (scans_command,)
