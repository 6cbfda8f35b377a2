"""Whether one link holds, once its names have their values."""

from collections.abc import Mapping
from contextlib import suppress
from enum import IntEnum

from quizrl.notation.decimals import HALF, significant_digits
from quizrl.notation.domains import sample_points
from quizrl.notation.evaluate import Evaluator, Point, Undefined, evaluate, satisfies
from quizrl.notation.rounding import as_decimal, reach
from quizrl.notation.tree import INFINITIES, Expr, Op, Rational, heads_in, variables_in
from quizrl.working.roundings import Roundings

INEQUALITIES = frozenset({"<", "<=", ">", ">=", "!="})

_COUNTING = {"binomial", "B", "sum", "prod", "factorial", "floor", "ceil"}
_POINTS = 4
_NEARLY = Rational(999, 1000)

Domains = Mapping[str, str]  # of the variables that the author has bounded
Span = tuple[Rational, Rational]


class Link(IntEnum):
    """The outcome of testing a link, from worst to best."""

    FAILS = 0  # between numbers
    DIFFERS = 1  # between formulas in the same variables
    OPEN = 2  # it cannot be judged
    HOLDS = 3


def exactly(value: Expr) -> Expr:
    """The value marked as computed, so that it gets no allowance for rounding."""
    return Op("+", (value,))


def link(left: Expr, sign: str, right: Expr, roundings: Roundings, domains: Domains) -> Link:
    """Test a link. A lone numeral, and a decimal within a side, may be a rounding."""
    sides = _bare(left), _bare(right)
    if sides[0] in INFINITIES or sides[1] in INFINITIES:
        is_plain = sign == "=" and all(x in INFINITIES or as_decimal(x) for x in sides)
        return Link.HOLDS if sides[0] == sides[1] else Link.FAILS if is_plain else Link.OPEN
    first, second = set(variables_in(left)), set(variables_in(right))
    if sign in INEQUALITIES and not first | second <= domains.keys():
        return Link.OPEN
    truths = []
    with suppress(ArithmeticError):
        names = sorted(first | second)
        for point in _points(names, left - right, domains) if names else [{}]:
            with suppress(Undefined):
                truths.append(_is_true(left, sign, right, point, roundings))
            if truths and not truths[-1]:
                is_formula = first == second and sign not in INEQUALITIES
                return Link.DIFFERS if first and is_formula else Link.OPEN if point else Link.FAILS
        return Link.HOLDS if truths else Link.OPEN
    return Link.OPEN


def _points(names: list[str], gap: Expr, domains: Domains) -> list[Point]:
    """A few values of the variables. Lone letters are whole where anything is counted."""
    is_counted = heads_in(gap) & _COUNTING
    usual = {x: "integer>=2" if is_counted and len(x) == 1 else "(0,1)" for x in names}
    return sample_points({x: domains.get(x, domain) for x, domain in usual.items()}, _POINTS)


def _is_true(left: Expr, sign: str, right: Expr, point: Point, roundings: Roundings) -> bool:
    x, y = (evaluate(_bare(side), point).number for side in (left, right))
    if sign in INEQUALITIES and satisfies(sign, x - y):
        return True
    if x == y:
        return sign not in ("<", ">", "!=")
    is_rough, evaluator = sign != "=", Evaluator()
    if _overlap((x, x), _widened(right, (y, y), x, is_rough)):
        return True
    first, second = (
        (z, z) if as_decimal(side) else reach(side, roundings.meanings, evaluator, point)
        for side, z in ((left, x), (right, y))
    )
    if _overlap(first, _widened(right, second, x, is_rough)):
        return True
    return _overlap(_widened(left, first, y, is_rough), second)


def _widened(side: Expr, span: Span, other: Rational, is_rough: bool) -> Span:
    """What a lone numeral may be a rounding of. A single digit after `=` must be within 0.1%.

    The zeros that end a long number may be rounding too, by up to 5%.
    """
    if not (decimal := as_decimal(side)):
        return span
    value, unit = decimal
    digits, size = significant_digits(value, unit), abs(value)
    if not value:
        slack = unit / 2 if is_rough or unit < 1 else Rational(1, 10**6)
        return -slack, slack
    if unit == 1 and digits < 2 and not is_rough:
        return value - size / 1000, value + size / 1000
    if unit == 1 and size >= 1000 and value.p % 10 == 0 and (is_rough or other.q != 1):
        zeros = len(str(value)) - len(str(value).rstrip("0"))
        slack = min(Rational(10**zeros, 2), size / 20)
        return value - slack, value + slack
    inward = outward = unit * (HALF if digits > 1 or is_rough else _NEARLY * HALF)
    if digits > 2 or (digits > 1 and is_rough):  # it may be cut, or if it is whole, rounded up
        outward = unit if unit < Rational(1, 100) else unit * _NEARLY
        inward = outward if unit == 1 else inward
    if digits > 3 and (other.q > 10**9 or digits > 8):  # a calculator's own roundings
        inward, outward = max(inward, size / 2000), max(outward, size / 2000)
    return (value - inward, value + outward) if value > 0 else (value - outward, value + inward)


def _overlap(a: Span, b: Span) -> bool:
    if a[0] <= b[1] and b[0] <= a[1]:
        return True
    gap = a[0] - b[1] if a[0] > b[1] else b[0] - a[1]
    return bool(gap * 10**12 <= max(abs(a[0]), abs(b[0])))


def _bare(side: Expr) -> Expr:
    while type(side) is Op and side.head == "+" and len(side.args) == 1:
        side = side.args[0]
    return side
