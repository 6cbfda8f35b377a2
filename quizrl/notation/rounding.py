"""What rounding can explain: decimals as typed, and how far they can move a value."""

from collections.abc import Callable, Container, Iterable, Mapping

from quizrl.notation.decimals import TEN, rounded, significant_digits
from quizrl.notation.evaluate import Evaluator, Point, Undefined, evaluate
from quizrl.notation.tree import Expr, Name, Num, Op, Rational, map_leaves, walk

Alternatives = Callable[[Expr], Iterable[Rational]]


def as_decimal(expr: Expr) -> tuple[Rational, Rational] | None:
    """The value and last place of a lone numeral, such as `-0.50`, `14` or `4.1*10^-9`."""
    match expr:
        case Num(value, unit) if unit is not None or value.q == 1:
            return value, unit or Rational(1)
        case Op("-", (inner,)) if found := as_decimal(inner):
            return -found[0], found[1]
        case Op("*", (front, Op("^", (Num(base), exponent)))) if base == 10:
            found, shift = as_decimal(front), as_decimal(exponent)
            if found and shift and shift[0].q == 1 and abs(shift[0]) <= 100_000:
                return found[0] * TEN ** shift[0].p, found[1] * TEN ** shift[0].p
    return None


def unrounded(leaf: Expr, digits: int) -> list[Rational]:
    """The least and greatest numbers that round to a decimal of at least so many digits."""
    if isinstance(leaf, Num) and leaf.unit and significant_digits(leaf.value, leaf.unit) >= digits:
        return [leaf.value - leaf.unit / 2, leaf.value + leaf.unit / 2]
    return []


def reach(
    expr: Expr, alternatives: Alternatives, evaluate: Evaluator, point: Point | None = None
) -> tuple[Rational, Rational]:
    """The least and greatest value, as each number or name moves to one of its alternatives.

    Each is moved alone and the effects are added, so the work is linear in their number.
    """
    middle = evaluate(expr, point).number
    low = high = middle
    moved = {}
    for leaf in walk(expr):
        if not isinstance(leaf, Op) and leaf not in moved and (others := list(alternatives(leaf))):
            moved[leaf] = others

    handles = {leaf: Name(f"#{n}", leaf) for n, leaf in enumerate(moved)}
    movable = map_leaves(expr, lambda leaf: handles.get(leaf, leaf)) if moved else expr

    def shift(changes: Mapping[Expr, Rational]) -> Rational:
        there = {handles[leaf].text: x for leaf, x in changes.items()}
        try:
            return evaluate(movable, {**(point or {}), **there}).number - middle
        except Undefined:
            return Rational(0)

    for leaf, others in moved.items():
        shifts = [Rational(0), *(shift({leaf: other}) for other in others)]
        low, high = low + min(shifts), high + max(shifts)
    if len(moved) > 1:  # moved together, a product goes a little further than the sum of effects
        for pick in (min, max):
            value = middle + shift({leaf: pick(others) for leaf, others in moved.items()})
            low, high = min(low, value), max(high, value)
    return low, high


def with_rounded(expr: Expr, heads: Container[str], digits: int) -> Expr:
    """The tree with the value of each of these functions rounded, as from a calculator."""
    if type(expr) is not Op:
        return expr
    if expr.head in heads:
        return Num(rounded(evaluate(expr).number, digits))
    return Op(expr.head, tuple(with_rounded(arg, heads, digits) for arg in expr.args))
