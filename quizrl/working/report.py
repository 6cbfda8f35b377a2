"""What checking a working finds."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from enum import StrEnum
from itertools import takewhile
from typing import Any

_NUMBER = re.compile(r"(?<!\w)[0-9]")
_IN_A_REMARK = re.compile(r"=[^=#]*[a-z]{2} [a-z]{2,} [^=#]*(?<!\w)[0-9][^=]*$")


class LineVerdict(StrEnum):
    """In rising order of what matters most, where one line holds several statements."""

    SKIPPED = "skipped"
    GIVEN = "given"
    OK = "ok"
    CARRIED = "carried"
    UNCLEAR = "unclear"
    WRONG = "wrong"


@dataclass(frozen=True)
class Finding:
    verdict: LineVerdict
    message: str = ""
    at: int | None = None  # the offset of the `=` that breaks, or of what cannot be read
    hint: str = ""  # in place of a message that gives a value away

    @property
    def for_hint(self) -> str:
        return self.hint or self.message

    @property
    def is_fault(self) -> bool:
        return self.verdict in _FAULTS

    @property
    def is_result(self) -> bool:
        return self.verdict not in (LineVerdict.GIVEN, LineVerdict.SKIPPED)

    def adding(self, advice: str) -> "Finding":
        """With one more sentence, in the hint too."""
        said = f" {advice}" if self.message.endswith((".", "?")) else f". {advice}"
        return replace(self, message=self.message + said, hint=self.for_hint + said)


_FAULTS = (LineVerdict.WRONG, LineVerdict.UNCLEAR)
GIVEN, SKIPPED = Finding(LineVerdict.GIVEN), Finding(LineVerdict.SKIPPED)
AS_ENTRIES = Finding(LineVerdict.GIVEN, "read as given values, not as results")
AGREES = Finding(LineVerdict.OK, "agrees with the problem")
ARITHMETIC_ONLY = Finding(LineVerdict.OK, "arithmetic only")
BY_DEFINITION = Finding(LineVerdict.OK, "agrees with the definition of B")
A_RULE = Finding(LineVerdict.SKIPPED, "a general rule, which is not checked")


def unclear(why: str, at: int | None = None) -> Finding:
    return Finding(LineVerdict.UNCLEAR, why, at)


def weightiest(findings: Iterable[Finding]) -> Finding:
    """Of a line's statements. Among sound ones, it claims only what is true of them all."""
    rank = list(LineVerdict).index
    return max(findings, key=lambda x: (rank(x.verdict), x == ARITHMETIC_ONLY), default=SKIPPED)


@dataclass(frozen=True)
class Line:
    line: int  # counting from 1
    text: str
    verdict: LineVerdict
    message: str
    at: int | None


@dataclass(frozen=True)
class Report:
    lines: list[Line]
    uncompared: str = ""  # that the result was never compared with the problem's answer, if so
    unposed: Sequence[int] = ()  # the lines that hold, but are of no problem
    restarted: Sequence[int] = ()  # those that hold only from the values that were first given
    unanswered: Sequence[str] = ()  # each part, with what it asks for and no line gave

    def __bool__(self) -> bool:
        return self.passed

    def numbers(self, verdict: LineVerdict) -> list[int]:
        return [line.line for line in self.lines if line.verdict == verdict]

    @property
    def first_error(self) -> int | None:
        return next(iter(self.numbers(LineVerdict.WRONG)), None)

    @property
    def passed(self) -> bool:
        """Whether something was checked, and nothing is wrong or unclear."""
        verdicts = {line.verdict for line in self.lines}
        return LineVerdict.OK in verdicts and verdicts.isdisjoint(_FAULTS)

    @property
    def summary(self) -> str:
        wrong = self.numbers(LineVerdict.WRONG)
        sentences = [f"The first mistake is on line {wrong[0]}."] if wrong else []
        for numbers, what in (
            (wrong[1:], "New mistakes"),
            (self.numbers(LineVerdict.CARRIED), "Sound, but carrying a mistake"),
            (self.numbers(LineVerdict.UNCLEAR), "Not checked"),
        ):
            if numbers:
                sentences.append(f"{what}: {_listed(numbers)}.")
        if self.passed:
            sentences = [self._what_holds(), *self._left_out()]
        nothing = "Nothing here could be checked. Write lines such as G0 = 1 + 13 = 14."
        return " ".join(sentences) or nothing

    def _what_holds(self) -> str:
        if self.uncompared:
            return self.uncompared
        notes = {x.message for x in self.lines if x.verdict == LineVerdict.OK}
        if notes == {ARITHMETIC_ONLY.message} and not self.unanswered:
            return (
                "The arithmetic holds, but the method was not checked. "
                "Begin with rewards =, mdp = or problem =, and name each value as the problem does."
            )
        if self.unposed:
            return (
                "Every line that was checked holds, but the method was not checked on "
                f"{_listed(self.unposed)}. Give each exercise its rewards =, mdp = or problem =."
            )
        return "Every line that was checked holds."

    def _left_out(self) -> Iterator[str]:
        """What was assumed, and skipped lines that a reader could take to have been checked."""
        if self.unanswered:
            yield (
                f"Never compared with the problem's answer: {'; '.join(self.unanswered)}. "
                "Name each result as the problem does."
            )
        if self.restarted:
            yield f"Taken to start over from the values first given: {_listed(self.restarted)}."
        if rules := [line.line for line in self.lines if line.message == A_RULE.message]:
            yield f"General rules are not checked: {_listed(rules)}."
        ending = takewhile(lambda line: line.verdict == LineVerdict.SKIPPED, reversed(self.lines))
        prose = [x.line for x in ending if not x.message and _NUMBER.search(x.text)]
        last = next(x for x in reversed(self.lines) if x.verdict != LineVerdict.SKIPPED)
        prose += [last.line] if _IN_A_REMARK.search(last.text) else []
        if prose:
            yield (
                f"A number in prose is not checked: {_listed(prose[::-1])}. "
                "Write the result as name = value."
            )

    def _repr_markdown_(self) -> str:
        rows = []
        for line in self.lines:
            rows.append(f"    {line.line:>4}  {line.verdict:<8}{line.text}")
            if line.message:
                rows.append(f"{'':18}{line.message}")
        return "\n".join([*rows, "", self.summary])

    def to_data(self) -> dict[str, Any]:
        lines = [{"line": x.line, "verdict": x.verdict, "message": x.message} for x in self.lines]
        return {"first_error": self.first_error, "lines": lines}


def _listed(numbers: Sequence[int]) -> str:
    return ("line " if len(numbers) == 1 else "lines ") + ", ".join(map(str, numbers))
