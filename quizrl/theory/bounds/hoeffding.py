"""Bounds for a finite class (Learning From Data, section 1.3; Mitchell, section 7.3).

A bound is a formula in the free names below, and `filled` puts a problem's values in.
"""

from collections.abc import Mapping
from functools import cache, partial
from typing import TypeAlias

from quizrl.notation.tree import (
    ONE,
    Expr,
    Name,
    Operand,
    Rational,
    lift,
    op,
    put_in,
    substitute,
    times,
    valued,
)
from quizrl.theory.bounds.logarithms import base_ten, chance
from quizrl.worksheet import Formula, Rule, Sheet

UNSQUARED = "wrote epsilon for epsilon squared"
SQUARED = "squared epsilon, although the bound for a consistent learner does not"
NO_UNION = "lost the factor M of the union bound"
NO_TWO = "lost the 2 in the exponent"
NO_RANGE = "took the loss to lie between 0 and 1"
OTHER_SIDES = "mixed up the one-sided and the two-sided bound"
ROUNDED_DOWN = "rounded a sample size down"
LOG_TEN = "took the logarithm to base 10"
NOT_CONSISTENT = "used the bound for a consistent learner, although g makes training errors"
LOOSER = "used the looser of two bounds that both apply"
NO_E_IN = "gave the margin, and did not add the training error"

SIDES = ("two-sided", "one-sided")
DOMAINS = {"M": "integer>=1", "N": "integer>=1", "epsilon": "(0,1)", "delta": "(0,1)"}
M, N, EPSILON, DELTA = map(Name, DOMAINS)
RANGE = Name("L")

Known: TypeAlias = Mapping[str, Expr]  # what stands for each free name
General: TypeAlias = tuple[Expr, Mapping[str, Expr]]  # a formula in free names, and its slips

CONSISTENT = Rule(
    r"The chance that a hypothesis with error above $\varepsilon$ fits $N$ examples is at most",
    r"(1 - \varepsilon)^N \le e^{-\varepsilon N}",
)
_REARRANGED = {
    "N": "Take logarithms, and divide by $-2\\varepsilon^2$.",
    "epsilon": "Take logarithms, divide by $-2N$, and take the root.",
    "delta": "Square both sides, multiply by $2N$, and undo the logarithm.",
}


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
    slips = {NO_UNION: op("ln", 1 / DELTA) / other, LOG_TEN: base_ten(log) / other}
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
        return chance(sheet, right)
    if unknown == "N":
        return least_size(sheet, "N", (right, slips))
    return sheet.step("epsilon", right, slips)


def both_sizes(sheet: Sheet, sides: str, known: Known) -> None:
    """N_c and N_a, the least sizes for a consistent learner and for an agnostic one."""
    why = r"Add this over all $M$, set the sum to $\delta$, and take logarithms."
    least_size(sheet, "N_c", filled(consistent("N"), known), CONSISTENT, why)
    why = r"Without a perfect fit, the size grows as $1/\varepsilon^2$ and not as $1/\varepsilon$."
    least_size(sheet, "N_a", filled(hoeffding("N", sides), known), why=why)


def best_guarantee(sheet: Sheet, sides: str, known: Known, error: Rational) -> None:
    """b, the least bound on E_out, for a hypothesis with this training error."""
    fitted = filled(consistent("epsilon"), known)[0]
    agnostic = valued("E_in", error) + filled(hoeffding("epsilon", sides), known)[0]
    if error:
        why = "$g$ makes training errors, so only the agnostic bound applies."
        slips = {NOT_CONSISTENT: valued("E_in", error) + fitted, NO_E_IN: agnostic - error}
        sheet.step("b", agnostic, slips, why=why)
    else:
        why = "$g$ is consistent, so both bounds apply. Take the smaller."
        sheet.step("b", op("min", fitted, agnostic), {LOOSER: op("max", fitted, agnostic)}, why=why)


def solved_for(unknown: str) -> str:
    """The name of the step that holds the bound solved for this unknown."""
    return f"{unknown}({','.join(name for name in DOMAINS if name != unknown)})"


def sample_size(sheet: Sheet, unknown: str, sides: str, cases: Mapping[str, Known]) -> None:
    """The bound solved for the unknown, and then the least N for each case's M, epsilon, delta."""
    for name in dict.fromkeys([unknown, "N"]):
        why = _REARRANGED[name] if name == unknown else "Solve the bound for $N$."
        formula = sheet.step(solved_for(name), *hoeffding(name, sides), why=why)
    for name, known in cases.items():
        real = sheet.step(name.lower(), substitute(put_in(formula), known), using=[formula])
        round_up(sheet, name, real)
