"""Hoeffding and VC bounds (Learning From Data, sections 1.3 and 2.1)."""

from collections.abc import Callable, Mapping

from quizrl.notation.tree import Expr, Name, Rational, lift, op, put_in, substitute, times
from quizrl.worksheet import Formula, Sheet

UNSQUARED = "wrote epsilon for epsilon squared"
NO_UNION = "lost the factor M of the union bound"
NO_TWO = "lost the 2 in the exponent"
OTHER_SIDES = "mixed up the one-sided and the two-sided bound"
ROUNDED_DOWN = "rounded a sample size down"
LOG_TEN = "took the logarithm to base 10"
NO_ROOT = "left out the square root"
NOT_DOUBLED = "used the growth function at N instead of at 2N"

DOMAINS = {"M": "integer>=1", "N": "integer>=1", "epsilon": "(0,1)", "delta": "(0,1)"}
M, N, EPSILON, DELTA = map(Name, DOMAINS)

_REARRANGED = {
    "N": "Take logarithms, and divide by $-2\\varepsilon^2$.",
    "epsilon": "Take logarithms, divide by $-2N$, and take the root.",
    "delta": "Square both sides, multiply by $2N$, and undo the logarithm.",
}


def hoeffding(unknown: str, two_sided: bool) -> Formula:
    """`delta = sides*M*exp(-2*epsilon^2*N)`, solved for "N", "epsilon" or "delta"."""
    sides = 2 if two_sided else 1

    def solved(factor: Expr, two: int = 2, exponent: int = 2) -> Expr:
        tolerance = EPSILON**2 if exponent == 2 else EPSILON
        if unknown == "delta":
            return times(factor, op("exp", -(times(two, tolerance) * N)))
        if unknown == "N":
            return op("ln", factor / DELTA) / times(two, tolerance)
        square = op("ln", factor / DELTA) / times(two, N)
        return op("sqrt", square) if exponent == 2 else square

    return solved(times(sides, M)), {
        UNSQUARED: solved(times(sides, M), exponent=1),
        NO_UNION: solved(lift(sides)),
        NO_TWO: solved(times(sides, M), two=1),
        OTHER_SIDES: solved(times(3 - sides, M)),
    }


def solved_for(unknown: str) -> str:
    """The name of the step that holds the bound solved for this unknown."""
    return f"{unknown}({','.join(name for name in DOMAINS if name != unknown)})"


def sample_size(
    sheet: Sheet, unknown: str, two_sided: bool, cases: Mapping[str, Mapping[str, Rational]]
) -> None:
    """The bound solved for the unknown, and then the least N for each case's M, epsilon, delta."""
    for name in dict.fromkeys([unknown, "N"]):
        why = _REARRANGED[name] if name == unknown else "Solve the bound for $N$."
        formula = sheet.step(solved_for(name), *hoeffding(name, two_sided), why=why)
    for name, case in cases.items():
        values = {x: sheet.given(x, value) for x, value in case.items()}
        real = sheet.step(name.lower(), substitute(put_in(formula), values), using=[formula])
        why = "A sample size is whole, and must not fall below the bound, so round up."
        sheet.step(name, op("ceil", real), {ROUNDED_DOWN: op("floor", real)}, why=why)


# What stands in for the growth function m(n), given the VC dimension d.
GROWTH_BOUNDS: dict[str, Callable[[Expr, Expr], Expr]] = {
    "power-plus-one": lambda n, d: n**d + 1,
    "power": lambda n, d: n**d,
    "binomials": lambda n, d: op("sum", op("binomial", n, Name("i")), Name("i"), 0, d),
}


def vc_formula(d: Expr, n: Expr, delta: Expr, growth: Expr | None) -> Formula:
    """Learning From Data's equation 2.12 for `growth` = m(2N), or with none, Vapnik's form."""

    def square(log: Callable[[Expr], Expr]) -> Expr:
        if growth:
            return 8 / n * log(4 * growth / delta)
        return (d * log(2 * op("e") * n / d) + log(4 / delta)) / n

    natural, common = square(lambda x: op("ln", x)), square(lambda x: op("log", x, 10))
    return op("sqrt", natural), {NO_ROOT: natural, LOG_TEN: op("sqrt", common)}


def vc_margin(sheet: Sheet, d: Name, n: Name, delta: Name, stand_in: str) -> Name:
    """Epsilon of the VC bound, through one of `GROWTH_BOUNDS`, or with none in Vapnik's form."""
    growth = None
    if stand_in:
        m = GROWTH_BOUNDS[stand_in]
        why = "The bound counts dichotomies on $2N$ points: the sample and a ghost sample."
        growth = sheet.step("m_H(2N)", m(2 * n, d), {NOT_DOUBLED: m(n, d)}, why=why)
    return sheet.step("epsilon", *vc_formula(d, n, delta, growth))
