"""The real roots of a polynomial. SymPy factors it and isolates them."""

from dataclasses import dataclass
from functools import cached_property, total_ordering
from typing import Any

from quizrl.notation.polynomials import Poly, coefficients, load_sympy, poly, value_at
from quizrl.notation.tree import Expr, Num, Rational, lift, op

_MOST_COUNTED = 8  # the degree up to which counting real roots is sure to be quick


class NotRational(ArithmeticError):
    """The formula is not a ratio of polynomials whose real roots have simple forms."""


@total_ordering
@dataclass(eq=False)
class Root:
    """The only root of an irreducible polynomial between two rationals, or a rational itself.

    SymPy's `CRootOf` holds the same, but compares in floating point, and far more slowly.
    """

    polynomial: Poly
    low: Rational
    high: Rational

    @classmethod
    def of(cls, value: Rational) -> "Root":
        return cls(poly([-value.p, value.q]), value, value)

    @property
    def is_rational(self) -> bool:
        return self.low == self.high

    def _lies_in(self, low: Rational, high: Rational) -> bool:
        """Whether the root is in this part of its interval."""
        return value_at(self.polynomial, low) * value_at(self.polynomial, high) <= 0

    def _halve(self) -> None:
        middle = (self.low + self.high) / 2
        is_below = self._lies_in(self.low, middle)
        self.low, self.high = (self.low, middle) if is_below else (middle, self.high)

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Root):
            return False
        low, high = max(self.low, other.low), min(self.high, other.high)
        return low <= high and self.polynomial == other.polynomial and self._lies_in(low, high)

    def __lt__(self, other: "Root") -> bool:
        """Afterwards the two intervals are apart, unless the roots are equal."""
        if self == other:
            return False
        while self.low <= other.high and other.low <= self.high:
            max(self, other, key=lambda root: root.high - root.low)._halve()
        return self.high < other.low

    def solves(self, polynomial: Poly) -> bool:
        return not polynomial.rem(self.polynomial)

    @property
    def near(self) -> Rational:
        """A rational that is right to about 18 significant digits."""
        while (self.high - self.low) * 2**60 > abs(self.low):
            self._halve()
        return self.low

    @cached_property
    def symbolic(self) -> Any:
        """As a SymPy number: in radicals for a quadratic or x^n - c, and otherwise a CRootOf."""
        sympy = load_sympy()
        if self.is_rational:
            return sympy.QQ.to_sympy(self.low)
        below = len(roots_between(self.polynomial, None, self.low))
        return sympy.rootof(self.polynomial, below, radicals=True)


def roots_between(p: Poly, low: Rational | None, high: Rational | None) -> list[Root]:
    """The different real roots strictly between these ends. A missing end is infinite."""
    if low is None or high is None:
        bound = Rational(p.rep.cauchy_upper_bound().ceil() + 1)
        return roots_between(p, -bound if low is None else low, bound if high is None else high)
    if low >= high or len({c > 0 for c in coefficients(_stretched(p, low, high)) if c}) < 2:
        return []  # terms of one sign have no positive root. This spares most of the factoring
    found = []
    for factor, _ in p.factor_list()[1]:
        if factor.is_linear:
            constant, slope = coefficients(factor)
            found += [Root.of(x)] if low < (x := -constant / slope) < high else []
            continue
        for ends in _stretched(factor, low, high).rep.intervals(inf=0, fast=True, sqf=True):
            above, below = (low + (high - low) / (1 + t) for t in ends)
            found.append(Root(factor, below, above))
    return found


def _stretched(p: Poly, low: Rational, high: Rational) -> Poly:
    """The polynomial with a positive root t for each root `low + (high - low)/(1 + t)` of p."""
    on_unit = p.compose(poly([low, high - low]))
    return poly(coefficients(on_unit.clear_denoms()[1])[::-1]).shift(1)


def in_radicals(factor: Poly) -> list[Expr]:
    """The real roots of an irreducible polynomial that is linear, quadratic or x^n - c."""
    *rest, leading = coefficients(factor)
    lower = [c / leading for c in rest]
    n, c = len(lower), -lower[0]
    if n == 1:
        return [Num(c)]
    if not any(lower[1:]):
        size = op("sqrt", abs(c)) if n == 2 else lift(abs(c)) ** op("/", 1, n)
        return [size if c > 0 else -size] if n % 2 else [-size, size] if c > 0 else []
    if n == 2:
        middle = -lower[1] / 2
        spread = op("sqrt", middle**2 + c)
        return [middle - spread, middle + spread] if middle**2 + c > 0 else []
    if n % 2 or n > _MOST_COUNTED or factor.count_roots():
        raise NotRational("an end of this range has no simple exact form")
    return []
