"""Checking a working: its fairest reading, and the report on it."""

import re
from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from dataclasses import replace
from itertools import islice
from pathlib import Path

from quizrl.errors import InputError
from quizrl.files import read_text
from quizrl.working.inheritance import Reading
from quizrl.working.report import ARITHMETIC_ONLY, FAULTS, Finding, Line, LineVerdict, Report
from quizrl.working.setup import Place
from quizrl.working.walk import Found, Walk, Working

MAX_LINES = 2000
_LINES_AGAIN = 4000  # that may be walked to try other readings

_COMMENT = re.compile(r"#.*|^\s*%.*")
_FILE_NAME = re.compile(r"[^=\n]+\.[A-Za-z]{2,8}")


def check(
    text: str | Path,
    source: str = "the working",
    folder: Path | str | None = ".",
    bank: Path | str | None = None,
    hint: bool = False,
    mdp: str = "",
) -> Report:
    """A verdict for each line of a text or a file. The report is true if the working passes.

    Raises `InputError` where the problem cannot be set up. An MDP file is looked for in `folder`,
    or beside a working that is a file. With None, the text may name no file. `mdp` is the text of
    an MDP file, to use in place of any that is named. With `hint`, no message gives a value away.
    """
    if isinstance(text, Path):
        beside = text.parent if folder == "." else folder
        return check(read_text(text), str(text), beside, bank, hint, mdp)
    if _FILE_NAME.fullmatch(text.strip()):
        raise InputError(
            f"{source} is only the name of a file. Give the file's text, or in Python its Path."
        )
    lines = text.splitlines()
    if len(lines) > MAX_LINES:
        raise InputError(f"{source} has more than {MAX_LINES:,} lines. Check it in pieces.")
    written = {n: _COMMENT.sub("", line).rstrip() for n, line in enumerate(lines, start=1)}
    written = {n: line for n, line in written.items() if line.strip()}
    if not written:
        raise InputError(
            f"{source} is empty. Start with lines such as gamma = 0.5 and rewards = 1, 2."
        )
    comments = {n: line for n, line in enumerate(lines, start=1) if n not in written}
    place = Place(None if folder is None else Path(folder), Path(bank) if bank else None, mdp)
    try:
        walk, found = _fairest(Working(written, comments, place))
        walk, found, restarted = _without_doubts(walk, found)
    except InputError as error:
        raise InputError(f"{source}, {error}") from None
    if first := next((entry for entry in found if entry[1].verdict in FAULTS), None):
        found[found.index(first)] = first[0], _with_convention(walk, *first)
    spread = [line for group, finding in found for line in _spread(finding, group, hint)]
    return Report(spread, walk.uncompared(), sorted(walk.unposed), restarted)


def _fairest(working: Working) -> tuple[Walk, list[Found]]:
    """`V(A) = 0.5` among the givens is a starting value, unless it does better as a result."""
    walk = Walk(working)
    found = list(walk.findings())
    if not walk.entry_lines:
        return walk, found
    is_checked = any(x.verdict not in (LineVerdict.GIVEN, LineVerdict.SKIPPED) for _, x in found)
    if is_checked and _first_fault(found) > MAX_LINES:
        return walk, found
    with suppress(InputError):
        other = Walk(working, reads_entries=False)
        as_results = list(other.findings())
        if not is_checked or _first_fault(as_results) > _first_fault(found):
            return other, as_results
    return walk, found


def _without_doubts(walk: Walk, found: list[Found]) -> tuple[Walk, list[Found], list[int]]:
    """Read a section in another way where that bears a faulty line out, and spoils none above it.

    Also gives the lines that hold only by starting over.
    """
    restarted: list[int] = []
    tries = _LINES_AGAIN // len(found)
    for index, number in enumerate([min(group) for group, _ in found]):
        for section, reading in walk.doubts.get(number, [])[:tries]:
            tries -= 1
            other = Walk(
                walk.working, None, walk.reads_entries, {**walk.readings, section: reading}
            )
            with suppress(InputError):
                again = other.findings()
                *above, (group, there) = islice(again, index + 1)
                is_spoiled = any(
                    new.verdict in FAULTS and old.verdict not in FAULTS
                    for (_, new), (_, old) in zip(above, found, strict=False)
                )
                if there.verdict in (LineVerdict.OK, LineVerdict.CARRIED) and not is_spoiled:
                    walk, found = other, [*above, (group, there), *again]
                    restarted += [number] if reading is Reading.STARTS_OVER else []
                    break
    return walk, found, restarted


def _first_fault(found: Iterable[Found]) -> int:
    """Its line, or one past any line."""
    return next((min(group) for group, x in found if x.verdict in FAULTS), MAX_LINES + 1)


def _with_convention(walk: Walk, group: Mapping[int, str], finding: Finding) -> Finding:
    """The first fault, with the convention of another course if that makes it right."""
    for name, value in walk.alternatives:
        again = Walk(walk.working, {name: value}, walk.reads_entries, walk.readings).findings()
        try:
            there = next(x for lines, x in again if lines == group or x.verdict in FAULTS)
            is_unknown = there.verdict == LineVerdict.GIVEN and finding.verdict != LineVerdict.WRONG
            if there.verdict in FAULTS or there.message == ARITHMETIC_ONLY or is_unknown:
                continue
            what = "This line" if _first_fault(again) <= MAX_LINES else "The working"
        except InputError:
            continue
        said = (
            f" {what} is right under another convention. "
            f"If that is your course's, add below the problem: {name} = {value}"
        )
        message, hint = (f"{x.rstrip('.')}.{said}" for x in (finding.message, finding.for_hint))
        return replace(finding, message=message.replace("?.", "?"), hint=hint.replace("?.", "?"))
    return finding


def _spread(finding: Finding, group: Mapping[int, str], hint: bool) -> Iterator[Line]:
    """The lines of a wrapped statement. Its finding goes on the one that it points at."""
    start, at = 0, finding.at or 0
    for number, line in group.items():
        if start <= at <= start + len(line):
            place = None if finding.at is None else at - start
            message = finding.for_hint if hint else finding.message
            yield Line(number, line, finding.verdict, message, place)
        else:
            yield Line(number, line, LineVerdict.SKIPPED, "checked with the line next to it", None)
        start += len(line) + 1
