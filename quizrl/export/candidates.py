"""Values that an answer box might be given: its key, and what slips make of it."""

from collections.abc import Iterator
from contextlib import suppress
from typing import NamedTuple

from quizrl.bank.variant import Box, Variant
from quizrl.notation.evaluate import evaluate
from quizrl.notation.tree import Expr, Num, Op, Rational
from quizrl.worksheet import Value


class Candidate(NamedTuple):
    value: Value
    slip: str = ""
    number: Rational | None = None  # if it is one
    is_exact: bool = False  # a whole number or a fraction


def candidate(value: Value, slip: str = "") -> Candidate:
    if not isinstance(value, Expr):
        return Candidate(value, slip)
    if type(value) is Num:
        return Candidate(value, slip, value.value, True)
    with suppress(ArithmeticError):
        return Candidate(value, slip, *evaluate(value))
    return Candidate(_folded(value), slip)


def slips(box: Box, variant: Variant | None) -> Iterator[Candidate]:
    found = variant.worksheet.slipped(box.step, singly=False) if variant else ()
    return (candidate(value, slip) for slip, value in found)


def _folded(formula: Expr) -> Expr:
    """A stored key's `-32/3` is one number, as in a slip's value, so that both print alike."""
    if type(formula) is not Op:
        return formula
    args = tuple(map(_folded, formula.args))
    if formula.head in ("-", "/") and all(type(arg) is Num for arg in args):
        with suppress(ArithmeticError):
            return Num(evaluate(Op(formula.head, args)).number)
    return Op(formula.head, args)
