"""Ratios of polynomials in one symbol, of any degree, for keys only."""

from dataclasses import dataclass, field
from functools import cached_property, lru_cache
from typing import Any

from flint import fmpq_poly, fmpz_poly

from quizrl.notation.algebraic import Polynomial
from quizrl.notation.tree import ONE, Expr, Name, Rational, joined, lift, power, times, total

_FACTORED_UP_TO = 12  # the degree


@dataclass(frozen=True, eq=False)
class Quotient:
    top: Polynomial
    bottom: Polynomial = field(default_factory=lambda: fmpq_poly([1]))

    @cached_property
    def lowest(self) -> tuple[tuple[int, ...], tuple[int, ...]]:
        """The top and the bottom in lowest terms, as whole coefficients of rising powers."""
        top, bottom = self.top.numer() * self.bottom.denom(), self.bottom.numer() * self.top.denom()
        common = top.gcd(bottom)
        top, bottom = top // common, bottom // common
        sign = 1 if next(filter(None, bottom.coeffs())) > 0 else -1
        above, below = (tuple(map(int, (sign * side).coeffs())) for side in (top, bottom))
        return above, below

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Quotient) and self.lowest == other.lowest

    def at(self, x: Rational) -> Rational:
        value: Rational = self.top(x) / self.bottom(x)
        return value

    def tree(self, name: str) -> Expr:
        """As a person would write it: in factors, if it is short."""
        top, bottom = self.lowest
        if len(bottom) == 1:
            return _sum([Rational(c, bottom[0]) for c in top], Name(name))
        (above, tops), (below, bottoms) = (_factors(side, Name(name)) for side in (top, bottom))
        size = times(abs(above), joined("*", tops)) if tops else lift(abs(above))
        ratio = size / times(below, joined("*", bottoms))
        return ratio if above > 0 else -ratio

    def source(self, name: str) -> str:
        """In SymPy's syntax."""
        top, bottom = (_source(side, name) for side in self.lowest)
        if bottom == "1":
            return top
        return (
            f"{f'({top})' if ' ' in top else top}/{bottom if bottom.isdigit() else f'({bottom})'}"
        )

    def symbolic(self, name: str) -> Any:
        import sympy  # slow to import

        top, bottom = (_symbolic(side, name) for side in self.lowest)
        if top.is_Add and bottom.is_Add:
            return sympy.Mul(sympy.Pow(bottom, -1, evaluate=False), top, evaluate=False)
        return top / bottom


def _sum(coefficients: list[Rational], x: Name) -> Expr:
    sizes = (
        (c, times(abs(c), power(x, k)) if k else lift(abs(c))) for k, c in enumerate(coefficients)
    )
    return total(size if c > 0 else -size for c, size in sizes if c)


def _factors(coefficients: tuple[int, ...], x: Name) -> tuple[Rational, list[Expr]]:
    """A constant, and factors whose first terms are positive, as in 1 - gamma."""
    whole: Any = fmpz_poly(list(coefficients))
    constant, factors = whole.factor() if whole.degree() <= _FACTORED_UP_TO else (1, [(whole, 1)])
    trees = []
    for factor, count in sorted(factors, key=lambda f: (f[0].degree(), abs(f[0][0]))):
        sign = 1 if next(filter(None, factor.coeffs())) > 0 else -1
        constant *= sign**count
        trees.append(power(_sum([Rational(sign * c) for c in factor.coeffs()], x), count))
    return Rational(constant), [tree for tree in trees if tree != ONE]


@lru_cache(maxsize=16)
def _source(coefficients: tuple[int, ...], name: str) -> str:
    terms = []
    for k, c in enumerate(coefficients):
        factors = [str(Rational(abs(c)))] if abs(c) != 1 or not k else []
        if k:
            factors.append(name if k == 1 else f"{name}**{k}")
        terms += [("- " if c < 0 else "+ ") + "*".join(factors)] if c else []
    text = " ".join(terms) or "+ 0"
    return text[2:] if text[0] == "+" else f"-{text[2:]}"


@lru_cache(maxsize=16)
def _symbolic(coefficients: tuple[int, ...], name: str) -> Any:
    """The terms are put in SymPy's own order, which is 20 times faster than having it add them."""
    import sympy

    x = sympy.Symbol(name)
    order = sorted((c != 1, c, k) for k, c in enumerate(coefficients) if k and c)
    terms = [x**k if c == 1 else sympy.Mul(c, x**k, evaluate=False) for _, c, k in order]
    return sympy.Add(*filter(None, coefficients[:1]), *terms, evaluate=False)
