"""Equations that are linear in a name."""

from collections.abc import Sequence

from quizrl.notation.evaluate import Evaluator, Undefined
from quizrl.notation.tree import (
    ONE,
    ZERO,
    Expr,
    Name,
    Op,
    Rational,
    difference,
    names_in,
    substitute,
)


def degree(expr: Expr, unknowns: Sequence[str]) -> int:
    """0 where the unknowns do not occur, 1 where the formula is linear in them, and else 2."""
    if not isinstance(expr, Op):
        return int(isinstance(expr, Name) and expr.text in unknowns)
    inner = [degree(arg, unknowns) for arg in expr.args]
    if expr.head in ("+", "-", "="):
        return max(inner)
    if expr.head == "*" or (expr.head == "/" and not inner[1]):
        return min(sum(inner), 2)
    return 2 if any(inner) else 0


def isolate(equation: Expr, name: str) -> Expr:
    """What the name equals, by an equation that is linear in it."""
    assert isinstance(equation, Op)
    for side, other in (equation.args, equation.args[::-1]):
        if isinstance(side, Name) and side.text == name and name not in names_in(other):
            return other
    if degree(equation, [name]) != 1:
        raise Undefined(f"this equation is not linear in {name}")
    at_zero, at_one = (substitute(difference(equation), {name: x}) for x in (ZERO, ONE))
    return at_zero / (at_zero - at_one)


def coefficients(equation: Expr, unknowns: Sequence[str]) -> list[Rational]:
    """The row `[a, b, c]` of a linear equation `a*x + b*y = c`."""
    if degree(equation, unknowns) > 1:
        raise Undefined("this equation is not linear")
    gap, evaluate = difference(equation), Evaluator()
    origin = dict.fromkeys(unknowns, Rational(0))
    constant = evaluate(gap, origin).number
    slopes = [evaluate(gap, origin | {x: Rational(1)}).number - constant for x in unknowns]
    return [*slopes, -constant]
