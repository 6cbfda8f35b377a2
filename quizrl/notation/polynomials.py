"""Rational functions of one variable, of bounded size: lowest terms and real roots."""

from contextlib import suppress
from dataclasses import dataclass
from typing import Any

from flint import fmpq, fmpq_poly

from quizrl.notation.evaluate import WORK, Evaluator, HasVariable, TooHard, Undefined
from quizrl.notation.tree import Expr, Name, Num, Op, lift, names_in, op, power, times, total

MAX_DEGREE = 256
MAX_HEIGHT = 4096  # bits in a coefficient


class NotRational(ArithmeticError):
    """The formula is not a ratio of polynomials with rational coefficients."""


@dataclass(frozen=True)
class Ratio:
    top: fmpq_poly
    bottom: fmpq_poly

    @property
    def cost(self) -> int:
        """The work of one operation on it."""
        sides = (self.top, self.bottom)
        return 8 + sum(len(side) * (1 + side.numer().height_bits() // 64) for side in sides)


def _lowest(top: fmpq_poly, bottom: fmpq_poly) -> Ratio:
    if bottom.is_zero():
        raise Undefined("this divides by zero")
    _refuse_large(Ratio(top, bottom), 1)
    common = top.gcd(bottom)
    top, bottom = top // common, bottom // common
    lead = bottom[0] or next(c for c in bottom.coeffs() if c)
    return Ratio(top / lead, bottom / lead)


def _refuse_large(base: Ratio, exponent: int) -> None:
    for side in (base.top, base.bottom):
        height = max(side.numer().height_bits(), side.denom().bit_length())
        if side.degree() * exponent > MAX_DEGREE or height * exponent > MAX_HEIGHT:
            raise TooHard("this formula is too large to solve")


def _combine(head: str, a: Ratio, b: Ratio) -> Ratio:
    if head == "+":
        return _lowest(a.top * b.bottom + b.top * a.bottom, a.bottom * b.bottom)
    if head == "*":
        return _lowest(a.top * b.top, a.bottom * b.bottom)
    return _lowest(a.top * b.bottom, a.bottom * b.top)


def _constant(expr: Expr, evaluate: Evaluator) -> fmpq:
    with suppress(HasVariable):
        number, exact = evaluate(expr)
        if exact:
            return number
    raise NotRational("this is not a ratio of polynomials")


def as_ratio(expr: Expr, variable: str, evaluate: Evaluator) -> Ratio:
    """The formula in lowest terms, with 1 as the lowest coefficient below."""
    match expr:
        case Name(name) if name == variable:
            ratio = Ratio(fmpq_poly([0, 1]), fmpq_poly([1]))
        case Op("+" | "*" | "/" as head, (first, *rest)):
            ratio = as_ratio(first, variable, evaluate)
            for arg in rest:
                ratio = _combine(head, ratio, as_ratio(arg, variable, evaluate))
                evaluate.spend(ratio.cost)
        case Op("-", (inner,)):
            ratio = as_ratio(inner, variable, evaluate)
            ratio = Ratio(-ratio.top, ratio.bottom)
        case Op("^", (base, exponent)) if (n := _constant(exponent, evaluate)).q == 1:
            ratio, size = as_ratio(base, variable, evaluate), abs(int(n.p))
            _refuse_large(ratio, size)
            sides = ratio.top**size, ratio.bottom**size
            ratio = _lowest(*(sides if n >= 0 else sides[::-1]))
        case _:
            ratio = _lowest(fmpq_poly([_constant(expr, evaluate)]), fmpq_poly([1]))
    evaluate.spend(ratio.cost)
    return ratio


def _written(polynomial: fmpq_poly, x: Name) -> Expr:
    """Powers of a discount go up, as in 1 - gamma; those of anything else go down."""
    terms = []
    for degree, c in enumerate(polynomial.coeffs()):
        if c:
            size = times(abs(c), power(x, degree)) if degree else lift(abs(c))
            terms.append(size if c > 0 else -size)
    return total(terms if x.text == "gamma" else reversed(terms))


def lowest_terms(expr: Expr) -> Expr:
    """A rational function of one variable as one fraction. Anything else is left as it is."""
    variables = set(names_in(expr))
    if len(variables) != 1:
        return expr
    x = Name(variables.pop())
    try:
        ratio = as_ratio(expr, x.text, Evaluator(10 * WORK))
    except NotRational:
        return expr
    if ratio.bottom.is_one():
        return _written(ratio.top, x) if ratio.top.degree() > 0 else Num(ratio.top[0])
    return _written(ratio.top, x) / _written(ratio.bottom, x)


def real_roots(polynomial: fmpq_poly, evaluate: Evaluator) -> list[Expr]:
    """The exact real roots, where each factor is linear, quadratic or of the form x^n - c."""
    evaluate.spend(len(polynomial) ** 2 * (2 + polynomial.numer().height_bits() // 32))
    roots: list[Expr] = []
    for factor, _ in polynomial.factor()[1]:
        *lower, lead = factor.coeffs()
        n, c = len(lower), -lower[0] / lead
        if n == 1:
            roots.append(Num(c))
        elif not any(lower[1:]):
            size = op("sqrt", abs(c)) if n == 2 else lift(abs(c)) ** op("/", 1, n)
            roots += [size if c > 0 else -size] if n % 2 else [-size, size] if c > 0 else []
        elif n == 2:
            middle = -lower[1] / lead / 2
            spread = op("sqrt", middle**2 + c)
            roots += [middle - spread, middle + spread] if middle**2 + c > 0 else []
        elif _has_real_root(factor):
            raise NotRational("an end of this range has no simple exact form")
    return roots


def _has_real_root(polynomial: Any) -> bool:
    return any(root.imag.is_zero() for root, _ in polynomial.complex_roots())
