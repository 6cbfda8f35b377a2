"""Checking a working: its fairest reading, and the report on it."""

import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from itertools import islice
from pathlib import Path

from quizrl.errors import InputError
from quizrl.files import read_text
from quizrl.working.inheritance import Reading
from quizrl.working.report import ARITHMETIC_ONLY, Finding, Line, LineVerdict, Report
from quizrl.working.sources import Sources
from quizrl.working.walk import Assumptions, Found, Walk, Working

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
    sources = Sources(None if folder is None else Path(folder), Path(bank) if bank else None, mdp)
    try:
        walk, found = _fairest(Working(written, comments, sources))
        walk, found, restarted = _without_doubts(walk, found)
    except InputError as error:
        raise InputError(f"{source}, {error}") from None
    revised, found = {n for x in found for n in x.revised}, _with_hindsight(found)
    if first := next((x for x in found if x.finding.is_fault), None):
        finding = _with_convention(walk, first, is_revised=min(first.lines) in revised)
        found[found.index(first)] = first._replace(finding=finding)
    spread = [line for x in found for line in _spread(x, hint)]
    last = walk.claims.uncompared()
    said = walk.claims.parts if last else None
    unanswered = [
        x for parts in walk.parts for x in parts.uncompared(with_strays=parts is not said)
    ]
    return Report(spread, last, sorted(walk.exercises.unposed), restarted, unanswered)


def _fairest(working: Working) -> tuple[Walk, list[Found]]:
    """`V(A) = 0.5` among the givens is a starting value, unless it does better as a result."""
    walk = Walk(working, Assumptions())
    found = list(walk.findings())
    is_checked = any(x.finding.is_result for x in found)
    if not walk.setup.entry_lines or (is_checked and _first_fault(found) > MAX_LINES):
        return walk, found
    with suppress(InputError):
        other = Walk(working, Assumptions(reads_entries=False))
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
    for index in range(len(found)):
        for section, reading in found[index].doubts[:tries]:
            tries -= 1
            readings = {**walk.assumed.readings, section: reading}
            other = Walk(walk.working, replace(walk.assumed, readings=readings))
            if better := _bearing_out(other, found[: index + 1]):
                walk, found = other, better
                restarted += [min(found[index].lines)] if reading is Reading.STARTS_OVER else []
                break
    return walk, found, restarted


def _bearing_out(walk: Walk, before: list[Found]) -> list[Found]:
    """All its findings, if the last of these lines is sound by it and none has become faulty."""
    with suppress(InputError):
        again = walk.findings()
        found = list(islice(again, len(before)))
        pairs = zip(found, before, strict=True)
        is_spoiled = any(new.finding.is_fault and not old.finding.is_fault for new, old in pairs)
        if found[-1].finding.verdict in (LineVerdict.OK, LineVerdict.CARRIED) and not is_spoiled:
            return [*found, *again]
    return []


def _with_hindsight(found: list[Found]) -> list[Found]:
    """A fault that a line has of itself stays."""
    revised = {number: finding for x in found for number, finding in x.revised.items()}
    return [
        x if x.finding.is_fault else x._replace(finding=revised.get(min(x.lines), x.finding))
        for x in found
    ]


def _first_fault(found: list[Found]) -> int:
    """Its line, or one past any line."""
    faults = (min(x.lines) for x in _with_hindsight(found) if x.finding.is_fault)
    return next(faults, MAX_LINES + 1)


def _with_convention(walk: Walk, first: Found, is_revised: bool) -> Finding:
    """The first fault, with the convention of another course if that makes it right."""
    is_wrong = first.finding.verdict == LineVerdict.WRONG
    for name, value in first.problem.alternatives:
        with suppress(InputError):
            again = Walk(walk.working, replace(walk.assumed, conventions={name: value})).findings()
            found = _with_hindsight(list(again)) if is_revised else again
            there = next(x.finding for x in found if x.lines == first.lines or x.finding.is_fault)
            is_unknown = there.verdict == LineVerdict.GIVEN and (is_revised or not is_wrong)
            if not (there.is_fault or there == ARITHMETIC_ONLY or is_unknown):
                return first.finding.adding(
                    "This line is right under another convention. "
                    f"If that is your course's, add below the problem: {name} = {value}"
                )
    return first.finding


def _spread(found: Found, hint: bool) -> Iterator[Line]:
    """The lines of a wrapped statement. Its finding goes on the one that it points at."""
    finding = found.finding
    start, at = 0, finding.at or 0
    for number, line in found.lines.items():
        if start <= at <= start + len(line):
            place = None if finding.at is None else at - start
            message = finding.for_hint if hint else finding.message
            yield Line(number, line, finding.verdict, message, place)
        else:
            yield Line(number, line, LineVerdict.SKIPPED, "checked with the line next to it", None)
        start += len(line) + 1
