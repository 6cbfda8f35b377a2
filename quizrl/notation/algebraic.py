"""Real roots of polynomials of any degree, held and ordered exactly."""

from dataclasses import dataclass
from functools import cached_property, total_ordering
from itertools import pairwise
from typing import Any, TypeAlias

from flint import fmpq_poly

from quizrl.notation.tree import Rational

Polynomial: TypeAlias = Any  # FLINT's fmpq_poly


@total_ordering
@dataclass(eq=False)
class Root:
    """The only root of an irreducible polynomial between two rationals, or a rational itself."""

    polynomial: Polynomial
    low: Rational
    high: Rational

    @classmethod
    def of(cls, value: Rational) -> "Root":
        return cls(fmpq_poly([-value.p, value.q]), value, value)

    @property
    def is_rational(self) -> bool:
        return self.low == self.high

    def narrow(self) -> None:
        middle = (self.low + self.high) / 2
        if (self.polynomial(middle) > 0) == (self.polynomial(self.low) > 0):
            self.low = middle
        else:
            self.high = middle

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Root) or self.polynomial != other.polynomial:
            return False
        low, high = max(self.low, other.low), min(self.high, other.high)
        return bool(low <= high and self.polynomial(low) * self.polynomial(high) <= 0)

    def __lt__(self, other: "Root") -> bool:
        """Afterwards the two intervals are apart, unless the roots are equal."""
        if self == other:
            return False
        while self.low <= other.high and other.low <= self.high:
            max(self, other, key=lambda root: root.high - root.low).narrow()
        return self.high < other.low

    def solves(self, polynomial: Polynomial) -> bool:
        return bool(polynomial % self.polynomial == 0)

    @property
    def near(self) -> Rational:
        """Right to about 18 significant digits."""
        while (self.high - self.low) * 2**60 > abs(self.low):
            self.narrow()
        return self.low

    @cached_property
    def symbolic(self) -> Any:
        """As a SymPy number: in radicals for a quadratic or x^n - c, and otherwise a CRootOf."""
        import sympy  # slow to import

        if self.is_rational:
            return sympy.Rational(int(self.low.p), int(self.low.q))
        below = len(_roots(self.polynomial, -_bound(self.polynomial), self.low))
        falling = [int(c.p) for c in reversed(self.polynomial.coeffs())]
        return sympy.rootof(sympy.Poly(falling, sympy.Symbol("x")), below, radicals=True)


def between(low: Root | None, high: Root | None) -> Rational:
    """A short rational strictly between these. A missing end is infinite."""
    if low is None or high is None:
        near = low.high + 1 if low else high.low - 1 if high else Rational(0)
        return Rational(near.floor())
    if not low < high:
        raise ValueError("there is nothing between these")
    unit = _unit(high.low - low.high)
    return ((low.high + high.low) / 2 / unit).floor() * unit


def _unit(width: Rational) -> Rational:
    """A power of 2 that is a small part of this width."""
    return Rational(2) ** min(width.p.bit_length() - width.q.bit_length() - 4, 0)


def roots_near(polynomial: Polynomial, low: Root | None, high: Root | None) -> list[Root]:
    """The different real roots between these ends, and perhaps some beyond them."""
    if not (low and high):
        bound = _bound(polynomial)
        return _roots(polynomial, low.low if low else -bound, high.high if high else bound)
    unit = _unit(high.high - low.low)  # short ends keep the arithmetic short
    return _roots(polynomial, (low.low / unit).floor() * unit, (high.high / unit).ceil() * unit)


def _bound(polynomial: Polynomial) -> Rational:
    """More than the size of any root, by Cauchy's bound."""
    *lower, lead = polynomial.coeffs()
    return Rational(2 + max(abs(c / lead).floor() for c in lower))


def _roots(polynomial: Polynomial, low: Rational, high: Rational) -> list[Root]:
    if low >= high or not _sign_changes(polynomial, low, high):
        return []
    found = []
    for factor, _ in polynomial.numer().factor()[1]:
        irreducible = fmpq_poly(factor)
        if irreducible.degree() == 1:
            root = -irreducible[0] / irreducible[1]
            found += [Root.of(root)] if low < root < high else []
            continue
        spans = [(low, high)]
        for a, b in spans:
            count = _sign_changes(irreducible, a, b)
            found += [Root(irreducible, a, b)] if count == 1 else []
            spans += [(a, (a + b) / 2), ((a + b) / 2, b)] if count > 1 else []
    return found


def _sign_changes(polynomial: Polynomial, low: Rational, high: Rational) -> int:
    """By Descartes's rule, no fewer than the roots between the ends, and as many if 0 or 1."""
    on_unit = polynomial(fmpq_poly([low, high - low]))
    on_positives = fmpq_poly(on_unit.numer().coeffs()[::-1])(fmpq_poly([1, 1]))
    signs = [c > 0 for c in on_positives.numer().coeffs() if c]
    return sum(a != b for a, b in pairwise(signs))
