"""What checking a working finds."""

from collections.abc import Iterable
from dataclasses import dataclass
from enum import StrEnum
from typing import Any

AGREES = "agrees with the problem"
ARITHMETIC_ONLY = "arithmetic only"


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


GIVEN, SKIPPED = Finding(LineVerdict.GIVEN), Finding(LineVerdict.SKIPPED)


def weightiest(findings: Iterable[Finding]) -> Finding:
    """Of a line's statements. Among sound ones, it claims only what is true of them all."""
    order = list(LineVerdict)
    return max(
        findings,
        key=lambda finding: (order.index(finding.verdict), finding.message == ARITHMETIC_ONLY),
        default=SKIPPED,
    )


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

    def numbers(self, verdict: LineVerdict) -> list[int]:
        return [line.line for line in self.lines if line.verdict == verdict]

    @property
    def first_error(self) -> int | None:
        return next(iter(self.numbers(LineVerdict.WRONG)), None)

    @property
    def passed(self) -> bool:
        """Whether something was checked, and nothing is wrong or unclear."""
        verdicts = {line.verdict for line in self.lines}
        return LineVerdict.OK in verdicts and not verdicts & {
            LineVerdict.WRONG,
            LineVerdict.UNCLEAR,
        }

    @property
    def summary(self) -> str:
        wrong, carried, unclear = map(
            self.numbers, (LineVerdict.WRONG, LineVerdict.CARRIED, LineVerdict.UNCLEAR)
        )
        sentences = []
        if wrong:
            sentences.append(f"The first mistake is on line {wrong[0]}.")
        for numbers, what in (
            (wrong[1:], "New mistakes"),
            (carried, "Sound, but carrying a mistake"),
            (unclear, "Not checked"),
        ):
            if numbers:
                lines = ("line " if len(numbers) == 1 else "lines ") + ", ".join(map(str, numbers))
                sentences.append(f"{what}: {lines}.")
        if self.passed and {x.message for x in self.lines if x.verdict == "ok"} == {
            ARITHMETIC_ONLY
        }:
            return (
                "The arithmetic holds, but the method was not checked. "
                "Begin with rewards =, mdp = or problem =, and name each value as the problem does."
            )
        if self.passed:
            return "Every line that was checked holds."
        return (
            " ".join(sentences)
            or "Nothing here could be checked. Write lines such as G0 = 1 + 13 = 14."
        )

    def _repr_markdown_(self) -> str:
        rows = (
            f"{x.line:>4}  {x.verdict:<8}{x.text}" + f"\n{'':14}{x.message}" * bool(x.message)
            for x in self.lines
        )
        return "\n".join(
            [*(f"    {row}".replace("\n", "\n    ") for row in rows), "", self.summary]
        )

    def to_data(self) -> dict[str, Any]:
        lines = [{"line": x.line, "verdict": x.verdict, "message": x.message} for x in self.lines]
        return {"first_error": self.first_error, "lines": lines}
