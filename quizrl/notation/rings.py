"""Trees as fractions of polynomials in SymPy's rings, within limits on size and work."""

from collections.abc import Iterable, Sequence
from contextlib import suppress
from functools import cache, cached_property, lru_cache
from math import comb, lcm, prod
from typing import Any, TypeAlias

from flint import fmpq_mpoly_ctx

from quizrl.notation.evaluate import WORK, Evaluator, HasVariable, TooHard, TooLarge, Undefined
from quizrl.notation.polynomials import Poly, load_sympy, poly
from quizrl.notation.roots import NotRational, in_radicals
from quizrl.notation.tree import (
    ONE,
    Expr,
    Name,
    Num,
    Op,
    Rational,
    combination,
    difference,
    joined,
    power,
)

MAX_DEGREE = 256
MAX_TERMS = 1000
MAX_HEIGHT = 4096  # bits in a coefficient
MAX_ATOMS = 40

Polynomial: TypeAlias = Any  # SymPy's PolyElement, in a ring's atoms
Fraction: TypeAlias = tuple[Polynomial, Polynomial]  # the numerator and the denominator


@cache
def _polynomials(count: int) -> Any:
    sympy = load_sympy()
    return sympy.polys.rings.PolyRing([sympy.Symbol(f"x{n}") for n in range(count)], sympy.QQ)


class Ring:
    """Polynomials in the *atoms* of some trees: their names, and parts such as `exp(x)`."""

    def __init__(self, trees: Iterable[Expr], evaluate: Evaluator) -> None:
        self.evaluate = evaluate
        self.atoms: list[Expr] = []
        self._numbers: dict[int, Any] = {}
        for tree in trees:
            self._collect(tree)

    @cached_property
    def _one(self) -> Polynomial:
        """Every denominator that is 1 is this object, so that sums and products can skip it."""
        return _polynomials(max(len(self.atoms), 1)).one

    @property
    def is_plain(self) -> bool:
        """Whether all atoms are names, so that no identity can hide among them."""
        return all(isinstance(atom, Name) for atom in self.atoms)

    def _is_arithmetic(self, node: Op) -> bool:
        if node.head == "^":
            return (n := self._number(node.args[1])) is not None and n.q == 1
        return node.head in ("+", "-", "*", "/")

    def _collect(self, node: Expr) -> None:
        if type(node) is Op and self._is_arithmetic(node):
            for arg in node.args[:1] if node.head == "^" else node.args:
                self._collect(arg)
        elif self._number(node) is None and node not in self.atoms:
            self.atoms.append(node)
            if len(self.atoms) > MAX_ATOMS:
                raise TooHard("this has too many different parts")

    def _number(self, node: Expr) -> Any:
        """The node's value, if that is a rational constant."""
        if type(node) is not Op:
            return node.value if type(node) is Num else None
        if id(node) not in self._numbers:
            self._numbers[id(node)] = None
            with suppress(HasVariable):
                number, exact = self.evaluate(node)
                self._numbers[id(node)] = number if exact else None
        return self._numbers[id(node)]

    def fraction(self, node: Expr) -> Fraction:
        """One of the ring's trees, or a part of one, in lowest terms."""
        if type(node) is Op and self._is_arithmetic(node):
            top, bottom = self.fraction(node.args[0])
            if node.head == "-":
                return -top, bottom
            if node.head == "^":
                n = int(self._number(node.args[1]).p)
                sides = [self._power(side, abs(n)) for side in (top, bottom)]
                return self._lowest(*(sides if n >= 0 else sides[::-1]))
            for arg in node.args[1:]:
                top, bottom = self._combine(node.head, top, bottom, *self.fraction(arg))
            return top, bottom
        one = self._one
        if (number := self._number(node)) is None:
            return one.ring.gens[self.atoms.index(node)], one
        if number.height_bits() > MAX_HEIGHT:
            raise TooLarge("this formula is too large to solve")
        return one.mul_ground(number), one

    def _combine(
        self, head: str, a: Polynomial, b: Polynomial, c: Polynomial, d: Polynomial
    ) -> Fraction:
        """a/b plus, times or over c/d."""
        self.evaluate.spend(10 + (len(a) + len(b)) * (len(c) + len(d)) // 2)
        times = self._times
        if head == "/":
            c, d = d, c
        if head != "+":
            is_scaled = b is self._one and a and a.is_ground
            return self._lowest(times(a, c), times(b, d), may_cancel=not is_scaled)
        if b is d or b == d:
            return self._lowest(a + c, b)
        are_fractions = b is not self._one and d is not self._one
        return self._lowest(times(a, d) + times(c, b), times(b, d), may_cancel=are_fractions)

    def _times(self, a: Polynomial, b: Polynomial) -> Polynomial:
        return a if b is self._one else b if a is self._one else a * b

    def _power(self, base: Polynomial, n: int) -> Polynomial:
        if base is self._one:
            return base
        self._charge(base, n)
        if not n:
            return self._one
        if len(base) > 2:  # SymPy's sparse power lists every term of the multinomial
            return _sparse(_on_flint(base) ** n, base.ring)
        return base**n

    def _charge(self, p: Polynomial, n: int = 1) -> None:
        """Charge for the nth power of a polynomial, or refuse it."""
        height = max(map(Rational.height_bits, p.values()), default=1) + len(p).bit_length()
        if _degree(p) * n > MAX_DEGREE or height * n > MAX_HEIGHT:
            raise TooLarge("this formula is too large to solve")
        terms = comb(max(len(p), 1) + n - 1, n)
        if n > 1 and len(p) > 1:
            terms = min(terms, prod(d * n + 1 for d in p.degrees()))
        if terms > MAX_TERMS:
            raise TooLarge("this formula is too large to solve")
        self.evaluate.spend(terms * (1 + height * n // 64))

    def _lowest(self, top: Polynomial, bottom: Polynomial, may_cancel: bool = True) -> Fraction:
        """Cancelled, and with 1 as the coefficient of the denominator's lowest term."""
        if not bottom:
            raise Undefined("this divides by zero")
        if bottom is self._one and len(top) < 8 and _degree(top) < 8:
            return top, bottom
        self._charge(top)
        self._charge(bottom)
        if may_cancel:
            _, top, bottom = self.cofactors(top, bottom)
        lowest = bottom[min(bottom)]
        if lowest != 1:
            top, bottom = top.quo_ground(lowest), bottom.quo_ground(lowest)
        return top, self._one if bottom.is_ground else bottom

    def cofactors(self, a: Polynomial, b: Polynomial) -> list[Polynomial]:
        """The greatest common factor, and both polynomials without it."""
        self.evaluate.spend((len(a) + len(b)) * max(min(_degree(a), _degree(b)), 1))
        if b.is_ground or (a and a.is_ground):
            return [self._one, a, b]
        first, second = _on_flint(a), _on_flint(b)
        common = first.gcd(second)
        if common.total_degree() == 0 and a:
            return [self._one, a, b]
        return [_sparse(p, a.ring) for p in (common, first // common, second // common)]

    def factors(self, p: Polynomial) -> list[Polynomial]:
        """The different irreducible factors."""
        self.evaluate.spend(20 * (len(p) + _degree(p) ** 2))
        form = _on_flint(p)
        _, found = form.factor_list() if p.ring.is_univariate else form.factor()
        return [_sparse(factor, p.ring) for factor, _ in found]

    def tree(self, p: Polynomial, rising: bool = False) -> Expr:
        """The polynomial as a sum of terms, with its powers falling or rising."""

        def product(exponents: tuple[int, ...]) -> Expr:
            powers = [power(x, n) for x, n in zip(self.atoms, exponents, strict=False) if n]
            return joined("*", powers or [ONE])

        return combination((p[key], product(key)) for key in sorted(p, reverse=not rising))


def _degree(p: Polynomial) -> int:
    return max(map(sum, p), default=0)


def _dense(p: Polynomial) -> Poly:
    """A polynomial in one atom, as a `Poly`."""
    return poly([p.get((k,), 0) for k in range(_degree(p) + 1)])


def _on_flint(p: Polynomial) -> Any:
    """The polynomial in a form whose gcd, factors and powers take a time that its size bounds.

    In one atom, that is the inside of SymPy's `Poly`. In several, SymPy does not use FLINT, so it
    is FLINT's own.
    """
    if p.ring.is_univariate:
        return _dense(p).rep
    return fmpq_mpoly_ctx.get(("x", p.ring.ngens)).from_dict(dict(p))


def _sparse(p: Any, ring: Any) -> Polynomial:
    """The inverse of `_on_flint`."""
    return ring.dtype({tuple(map(int, exponents)): c for exponents, c in p.terms() if c})


def lowest_terms(expr: Expr) -> Expr:
    """A rational function of one variable as one fraction. Anything else is left as it is."""
    return _in_one_variable(expr) or expr


@lru_cache(maxsize=4096)  # each run of a solver with a slip meets most of its formulas again
def _in_one_variable(expr: Expr) -> Expr | None:
    ring = Ring([expr], Evaluator(10 * WORK))
    if len(ring.atoms) != 1 or not ring.is_plain:
        return None
    return _quotient(ring, *ring.fraction(expr), ring.atoms == [Name("gamma")])  # as in 1 - gamma


def one_fraction(expr: Expr) -> Expr:
    """A rational function of any variables in lowest terms. A fraction has whole coefficients."""
    ring = Ring([expr], Evaluator(10 * WORK))
    top, bottom = ring.fraction(expr)
    if not bottom.is_one:
        common = lcm(*(int(c.q) for side in (top, bottom) for c in side.values()))
        top, bottom = top * common, bottom * common
    return _quotient(ring, top, bottom, rising=True)


def _quotient(ring: Ring, top: Polynomial, bottom: Polynomial, rising: bool) -> Expr:
    if top.is_ground and bottom.is_one:
        return Num(top.const())
    above = ring.tree(top, rising)
    return above if bottom.is_one else above / ring.tree(bottom, rising)


def zeros_and_poles(expr: Expr, evaluate: Evaluator) -> list[Expr]:
    """The real ones, exactly, of a rational function of one variable."""
    ring = Ring([expr], evaluate)
    if len(ring.atoms) > 1 or not ring.is_plain:
        raise NotRational("this is not a ratio of polynomials")
    sides = (side for side in ring.fraction(expr) if not side.is_ground)
    factors = (p for side in sides for p in (ring.factors(side) if _degree(side) > 1 else [side]))
    return [root for p in factors for root in in_radicals(_dense(p))]


def derivatives(expr: Expr, variable: str) -> list[tuple[Expr, Expr]]:
    """The numerator of a rational function of one variable, and its denominator.

    Each comes with its derivative.
    """
    ring = Ring([Name(variable), expr], Evaluator())
    if len(ring.atoms) > 1:
        raise NotRational(f"this is not a ratio of polynomials in {variable}")
    return [(ring.tree(p), ring.tree(p.diff(p.ring.gens[0]))) for p in ring.fraction(expr)]


def solve_linear(equations: Sequence[Expr], unknowns: Sequence[str], *variables: str) -> list[Expr]:
    """The unknowns of linear equations, as rational functions of the variables."""
    gaps = list(map(difference, equations))
    ring = Ring([*map(Name, (*unknowns, *variables)), *gaps], Evaluator(10 * WORK))
    tops, count = [ring.fraction(gap)[0] for gap in gaps], len(unknowns)
    has_others = len(ring.atoms) > count + len(variables)
    if has_others or any(sum(powers[:count]) > 1 for p in tops for powers in p):
        raise Undefined("these equations are not linear")
    domain = tops[0].ring.to_domain()
    matrices = load_sympy().polys.matrices
    left = [[p.diff(x) for x in domain.gens[:count]] for p in tops]
    right = [[-p.subs([(x, 0) for x in domain.gens[:count]])] for p in tops]
    a, b = (matrices.DomainMatrix(x, (len(x), len(x[0])), domain) for x in (left, right))
    try:
        found, bottom = a.solve_den(b)
    except matrices.exceptions.DMNonInvertibleMatrixError:
        raise Undefined("these equations do not have exactly one solution") from None
    return [lowest_terms(ring.tree(top) / ring.tree(bottom)) for top in found.to_list_flat()]
