"""Answer boxes in the forms that a learning system can mark: a number, or one of some options."""

from dataclasses import dataclass
from decimal import ROUND_HALF_UP, Context
from itertools import islice
from typing import NamedTuple, TypeAlias

from quizrl.answers import Choice, Integer, Number
from quizrl.bank import Draws
from quizrl.bank.variant import Box, Variant
from quizrl.export.distractors import Wrong, is_exact, number_of, slips, wrong_options
from quizrl.notation.decimals import last_place, rounded
from quizrl.notation.printer import text
from quizrl.notation.tree import Expr, Num, Rational
from quizrl.render.plain_text import plain
from quizrl.worksheet import Value

_WRONG_OPTIONS = 4
_DIGITS = 12  # that a system's floating point is sure to keep


class Option(NamedTuple):
    shown: str  # plain text, since no list shows mathematics
    typed: str  # as a student would have typed it
    is_right: bool
    slip: str


@dataclass(frozen=True)
class Pick:
    options: list[Option]


@dataclass(frozen=True)
class Numeric:
    value: Rational
    tolerance: Rational  # 0 for a count
    slips: list[tuple[Rational, Rational, str]]  # each value, its tolerance, and the slip

    @property
    def form(self) -> str:
        return "a decimal with 4 or more significant digits" if self.tolerance else "a whole number"


Gap: TypeAlias = Pick | Numeric


def decimal(value: Rational) -> str:
    exact = Context(_DIGITS, ROUND_HALF_UP).divide(int(value.p), int(value.q))
    return f"{exact.normalize():f}"


def numeric(box: Box, variant: Variant | None) -> Numeric | None:
    """Unless the key is no decimal of a usual size, or a slip would come within its tolerance."""
    key = number_of(box.key) if isinstance(box.kind, Number) else None
    if key is None or not (key == 0 or Rational(1, 10**30) < abs(key) < 10**_DIGITS):
        return None

    def tolerance(value: Rational) -> Rational:
        """It takes a rounding to 3 digits too, and a fourth digit that is cut off."""
        if isinstance(box.kind, Integer) or not value:
            return Rational(0)
        return max(last_place(value, 3) / 2, rounded(abs(value) / 1000, 2))

    found: dict[Rational, str] = {}
    for wrong in slips(box, variant):
        value = number_of(wrong.value)
        if value is not None and value != key and abs(value) < 10**_DIGITS:
            found.setdefault(value, wrong.slip)
    if any(abs(value - key) <= tolerance(key) for value in found):
        return None
    return Numeric(key, tolerance(key), [(x, tolerance(x), slip) for x, slip in found.items()])


def pick(box: Box, variant: Variant | None, draws: Draws) -> Pick | None:
    """The key among wrong options, if any can be made. Of several right ones, one is offered."""
    kind = box.kind
    is_listed = isinstance(kind, Choice) and not kind.every
    key = (draws.choice(box.key),) if is_listed and isinstance(box.key, tuple) else box.key
    right = _option(box, Wrong(key), is_right=True)
    options = {right.shown.casefold(): right}
    for wrong in islice(wrong_options(box, variant, draws), 40):
        option = _option(box, wrong)
        options.setdefault(option.shown.casefold(), option)
        if len(options) > _WRONG_OPTIONS and not is_listed:
            break
    if is_listed and len(options) == 1:
        options[""] = Option("none of these", "?", False, "")
    if len(options) == 1:
        return None
    listed = list(options.values())
    return Pick(sorted(listed) if isinstance(kind, Choice) else draws.shuffled(listed))


def _option(box: Box, wrong: Wrong, is_right: bool = False) -> Option:
    kind, value = box.kind, wrong.value
    if isinstance(kind, Choice):
        shown = kind.write(value).strip("{}") if isinstance(value, tuple) else ""
    else:
        shown = _as_number(box, value)
        if shown and is_exact(box.key) and is_exact(value):
            return Option(shown, shown, is_right, wrong.slip)
        shown = shown or plain(kind.markdown(value))
    return Option(" ".join(shown.split()), kind.printed(value), is_right, wrong.slip)


def _as_number(box: Box, value: Value) -> str:
    """Beside a key that is irrational all are rounded, so that its look does not give it away."""
    if not isinstance(value, Expr) or (number := number_of(value)) is None:
        return ""
    if is_exact(box.key) and is_exact(value):
        return text(Num(number))
    is_tiny = abs(number) < Rational(1, 10**9)
    return f"{float(number):.4g}" if is_tiny else decimal(rounded(number, 4))
