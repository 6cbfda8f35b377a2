"""The verdict on one link, with its message and a hint that gives no value away."""

from contextlib import suppress
from dataclasses import dataclass, replace
from enum import StrEnum

from quizrl.notation.printer import approximation, text
from quizrl.notation.rounding import as_decimal
from quizrl.notation.tree import Expr, Num
from quizrl.working.links import exactly
from quizrl.working.problem import Quantity
from quizrl.worksheet.sheet import reduced

_LONGEST = 120  # characters of a formula


class LineVerdict(StrEnum):
    """In rising order of what matters most, where one line holds several links."""

    SKIPPED = "skipped"
    GIVEN = "given"
    OK = "ok"
    CARRIED = "carried"
    UNCLEAR = "unclear"
    WRONG = "wrong"


_WEIGHTS = {verdict: weight for weight, verdict in enumerate(LineVerdict)}


@dataclass(frozen=True)
class Finding:
    verdict: LineVerdict
    message: str = ""
    hint: str = ""  # in place of a message that gives a value away
    origin: int | None = None  # the line of the mistake that is carried
    is_doubt: bool = False  # it counts only if the result may depend on it

    @property
    def weight(self) -> int:
        return _WEIGHTS[self.verdict]

    @property
    def is_wrong(self) -> bool:
        return self.verdict is LineVerdict.WRONG

    @property
    def is_fault(self) -> bool:
        return self.verdict in (LineVerdict.WRONG, LineVerdict.UNCLEAR)

    def with_value(self, sentence: str) -> "Finding":
        return replace(self, message=f"{self.message} {sentence}")


GIVEN = Finding(LineVerdict.GIVEN)
AGREES = Finding(LineVerdict.OK, "agrees with the problem")
ARITHMETIC = Finding(LineVerdict.OK, "arithmetic only")
RULE = Finding(LineVerdict.OK, "holds in general")
UNDISCOUNTED = Finding(LineVerdict.SKIPPED, "holds only if gamma is 1")
IF_OPTIMAL = Finding(LineVerdict.SKIPPED, "holds only if the policy is optimal")
IF_SETTLED = Finding(LineVerdict.SKIPPED, "holds only at convergence, since a sweep moves k by 1")
PROVISOS = (UNDISCOUNTED, IF_OPTIMAL, IF_SETTLED)
UNJUDGED = Finding(LineVerdict.SKIPPED, "has no link that can be judged")


def wrong(values: str, slip: str = "") -> Finding:
    """The finding on a mistake. Its hint names the slip, and leaves out the values."""
    why = f" Probably you {slip}." if slip else ""
    return Finding(LineVerdict.WRONG, values + why, f"This does not hold.{why}")


def carried(origin: int, values: str = "") -> Finding:
    return Finding(LineVerdict.CARRIED, values, origin=origin)


def unclear(why: str, hint: str = "") -> Finding:
    return Finding(LineVerdict.UNCLEAR, why, hint)


def doubt(why: str) -> Finding:
    return Finding(LineVerdict.UNCLEAR, why, "This may not hold.", is_doubt=True)


def right_value(quantity: Quantity) -> str:
    return f"{quantity.name} is {shown(exactly(quantity.value))}."


def shown_apart(a: Expr, b: Expr) -> tuple[str, str]:
    """Two values, with more digits if they would look the same."""
    first, second = shown(a), shown(b)
    return (first, second) if first != second else (shown(a, 9), shown(b, 9))


def shown(tree: Expr, digits: int = 4) -> str:
    """A value: as it was written if it is a numeral, and else exactly or as a decimal."""
    if as_decimal(tree):
        return shortened(text(tree))
    with suppress(ArithmeticError):
        tree = reduced(tree)
    if (decimal := approximation(tree, digits)) is None:
        return shortened(text(tree))
    is_short = isinstance(tree, Num) and tree.value.height_bits() < 20
    return f"{text(tree)} ≈ {text(decimal)}" if is_short else f"about {text(decimal)}"


def shortened(written: str) -> str:
    return written if len(written) <= _LONGEST else f"{written[:_LONGEST]}..."
