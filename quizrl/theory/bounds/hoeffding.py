"""Bounds for a finite class (Learning From Data, section 1.3; Mitchell, section 7.3).

A bound is a formula in the free names below, and `filled` puts a problem's values in.
"""

from collections.abc import Mapping
from functools import cache, partial
from typing import TypeAlias

from quizrl.notation.tree import ONE, Expr, Name, Operand, lift, op, substitute, times, valued
from quizrl.theory.bounds.logarithms import base_ten, record_delta
from quizrl.theory.slips import BASE_TEN
from quizrl.worksheet import Formula, Rule, Sheet, Slip

UNSQUARED = Slip("unsquared", "wrote epsilon for epsilon squared")
SQUARED = Slip("squared", "squared epsilon, although the bound for a consistent learner does not")
NO_UNION = Slip("no-union", "lost the factor M of the union bound")
NO_TWO = Slip("no-two", "lost the 2 in the exponent")
NO_RANGE = Slip("no-range", "took the loss to lie between 0 and 1")
OTHER_SIDES = Slip("other-sides", "mixed up the one-sided and the two-sided bound")
ROUNDED_DOWN = Slip("hoeffding-rounded-down", "rounded a sample size down")

DOMAINS = {"M": "integer>=1", "N": "integer>=1", "epsilon": "(0,1)", "delta": "(0,1)"}
M, N, EPSILON, DELTA = map(Name, DOMAINS)
RANGE = Name("L")

Known: TypeAlias = Mapping[str, Expr]  # what stands for each free name
General: TypeAlias = tuple[Expr, Mapping[str, Expr]]  # a formula in free names, and its slips


def named(**values: Operand) -> dict[str, Expr]:
    """Values from the problem, each shown by its name."""
    return {name: valued(name, value) for name, value in values.items()}


def filled(formula: General, known: Known) -> Formula:
    right, slips = formula
    wrong = {slip: partial(substitute, x, known) for slip, x in slips.items() if x != right}
    return substitute(right, known), wrong


@cache
def hoeffding(unknown: str, sides: str, count: Expr = M, width: Expr = ONE) -> General:
    """`delta = 2*M*exp(-2*epsilon^2*N/L^2)`, solved for "N", "epsilon" or "delta".

    One side has no leading 2. `count` and `width` are M and L, and are left out where they are 1.
    """
    tails = 2 if sides == "two-sided" else 1

    def solved(
        tails: int = tails, count: Expr = count, width: Expr = width, two: int = 2, power: int = 2
    ) -> Expr:
        factor = lift(tails) if count == ONE else times(tails, count)
        rate = times(two, EPSILON**2 if power == 2 else EPSILON)
        log = op("ln", factor / DELTA)
        if unknown == "delta":
            return times(factor, op("exp", -(rate * N if width == ONE else rate * N / width**2)))
        if unknown == "N":
            return (log if width == ONE else width**2 * log) / rate
        square = log / times(two, N)
        return times(width, op("sqrt", square) if power == 2 else square)

    return solved(), {
        UNSQUARED: solved(power=1),
        NO_UNION: solved(count=ONE),
        NO_TWO: solved(two=1),
        OTHER_SIDES: solved(tails=3 - tails),
        NO_RANGE: solved(width=ONE),
    }


@cache
def consistent(unknown: str) -> General:
    """`delta = M*exp(-epsilon*N)`, solved for "N", "epsilon" or "delta"."""
    if unknown == "delta":
        return M * op("exp", -(EPSILON * N)), {}
    log, other = op("ln", M) + op("ln", 1 / DELTA), EPSILON if unknown == "N" else N
    slips = {NO_UNION: op("ln", 1 / DELTA) / other, BASE_TEN: base_ten(log) / other}
    return log / other, slips | ({SQUARED: log / EPSILON**2} if unknown == "N" else {})


def round_up(sheet: Sheet, name: str, real: Name) -> Name:
    why = "A sample size is whole, and must not fall below the bound, so round up."
    return sheet.step(name, op("ceil", real), {ROUNDED_DOWN: op("floor", real)}, why=why)


def least_size(
    sheet: Sheet, name: str, formula: Formula, rule: Rule | None = None, why: str = ""
) -> Name:
    """A sample size as a real number, under its name in lower case, and then rounded up."""
    return round_up(sheet, name, sheet.step(name.lower(), *formula, rule, why))


def solve_for(sheet: Sheet, unknown: str, formula: General, known: Known) -> Expr:
    """The value of a bound that is already solved for this unknown."""
    right, slips = filled(formula, known)
    if unknown == "delta":
        return record_delta(sheet, right)
    if unknown == "N":
        return least_size(sheet, "N", (right, slips))
    return sheet.step("epsilon", right, slips)
