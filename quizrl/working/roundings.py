"""What a numeral in a working may be a rounding of."""

from collections import deque
from contextlib import suppress

from quizrl.notation.decimals import significant_digits
from quizrl.notation.evaluate import evaluate
from quizrl.notation.rounding import as_decimal, unrounded
from quizrl.notation.tree import Expr, Num, Op, Rational

RECENT = 60  # earlier values that a decimal may be a rounding of

Span = tuple[Rational, Rational]


class Roundings:
    """Numbers are looked up as trees, whose hash is many times faster than a fraction's."""

    def __init__(self) -> None:
        self.exact: set[Num] = set()  # values of the problem, which no rounding explains
        self.terms: set[Num] = set()  # other values that a decimal may be a rounding of
        self._recent: deque[Rational] = deque(maxlen=RECENT)
        self._waiting: deque[Expr] = deque(maxlen=RECENT)  # to join those, once any is needed
        self._written: dict[Num, Rational] = {}  # as the student wrote it: exactly

    def note(self, written: Rational, exact: Rational) -> None:
        self._written[Num(abs(written))] = abs(exact)

    def remember(self, trees: list[Expr]) -> None:
        self._waiting.extend(trees[: RECENT // 3])

    def _take(self, tree: Expr) -> None:
        """2.485/1 is no sign that 2.485 is exact."""
        value = evaluate(tree).number
        if not (isinstance(tree, Op) and Num(value) in tree.args):
            self._recent.append(value)

    def meanings(self, numeral: Num) -> list[Rational]:
        """What a numeral within a formula may stand for, besides its own value."""
        value, unit = numeral.value, numeral.unit
        fine = unrounded(numeral, 5)  # so many digits can excuse no real error
        if fine or numeral in self._written:
            return [*fine, self._written.get(numeral, value)]
        if not unit or numeral in self.exact or numeral in self.terms:
            return []
        while self._waiting:
            with suppress(ArithmeticError):
                self._take(self._waiting.popleft())
        if value in self._recent or (digits := significant_digits(value, unit)) < 2:
            return []
        known = map(abs, (*self._recent, *(x.value for x in (*self.exact, *self.terms))))
        low, high = value - unit / 2, value + unit / 2
        near = [x for x in known if low <= x and (x < value + unit if digits > 2 else x <= high)]
        return [min(near), max(near)] if near else unrounded(numeral, 3)


def meet(a: Expr, first: Span, b: Expr, second: Span, approximately: bool) -> bool:
    """Whether two members with these values can be equal, if one of them is a rounding."""
    if first == second or _overlap(first, _widened(b, second, approximately)):
        return True
    return _overlap(_widened(a, first, approximately), second)


def _widened(member: Expr, span: Span, approximately: bool) -> Span:
    """What a lone numeral may be a rounding of. A single digit after `=` must be within 0.1%.

    After `≈`, the zeros that end a number in the thousands may be rounding, by up to 5%.
    """
    decimal = as_decimal(member)
    if not decimal:
        return span
    value, unit = decimal
    digits = significant_digits(value, unit)
    if unit == 1 and digits < 2 and not approximately:
        return value - abs(value) / 1000, value + abs(value) / 1000
    if approximately and unit == 1 and abs(value) >= 1000 and value.p % 10 == 0:
        zeros = len(str(value)) - len(str(value).rstrip("0"))
        slack = min(Rational(10**zeros, 2), abs(value) / 20)
        return value - slack, value + slack
    cut = unit * Rational(999, 1000) if digits > 2 else unit / 2
    return (value - unit / 2, value + cut) if value > 0 else (value - cut, value + unit / 2)


def _overlap(a: Span, b: Span) -> bool:
    gap = max(a[0] - b[1], b[0] - a[1])
    return bool(gap <= 0 or gap * 10**30 <= max(abs(a[0]), abs(b[0])))  # an irrational's noise
