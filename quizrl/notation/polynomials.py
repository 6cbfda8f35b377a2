"""Ratios of polynomials, of bounded size: lowest terms, factors and real roots."""

from collections.abc import Iterable
from contextlib import suppress
from math import comb, prod
from typing import Any, NamedTuple, TypeAlias

from flint import fmpq_mpoly_ctx, fmpq_poly

from quizrl.notation.evaluate import WORK, Evaluator, HasVariable, TooHard, TooLarge, Undefined
from quizrl.notation.tree import Expr, Name, Num, Op, joined, lift, op, power, times, total

MAX_DEGREE = 256
MAX_TERMS = 1000
MAX_HEIGHT = 4096  # bits in a coefficient
MAX_ATOMS = 40

Polynomial: TypeAlias = Any  # FLINT's fmpq_mpoly


class NotRational(ArithmeticError):
    """The formula is not a ratio of polynomials with rational coefficients."""


class Ratio(NamedTuple):
    top: Polynomial
    bottom: Polynomial


class Ring:
    """Polynomials in the *atoms* of some trees: their names, and parts such as `exp(x)`."""

    def __init__(self, trees: Iterable[Expr], evaluate: Evaluator) -> None:
        self.evaluate = evaluate
        self.atoms: list[Expr] = []
        self._numbers: dict[int, Any] = {}
        for tree in trees:
            self._collect(tree)
        self._context: Any = fmpq_mpoly_ctx.get(("x", max(len(self.atoms), 1)))
        self._one = self._context.constant(1)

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

    def ratio(self, node: Expr) -> Ratio:
        """One of the ring's trees, or a part of one, in lowest terms."""
        if type(node) is Op and self._is_arithmetic(node):
            result = self.ratio(node.args[0])
            if node.head == "-":
                return Ratio(-result.top, result.bottom)
            if node.head == "^":
                n = int(self._number(node.args[1]).p)
                sides = [self._power(side, abs(n)) for side in result]
                return self._lowest(*(sides if n >= 0 else sides[::-1]))
            for arg in node.args[1:]:
                result = self._combine(node.head, result, self.ratio(arg))
            return result
        if (number := self._number(node)) is None:
            return Ratio(self._context.gen(self.atoms.index(node)), self._one)
        if number.height_bits() > MAX_HEIGHT:
            raise TooLarge("this formula is too large to solve")
        return Ratio(self._one * number, self._one)

    def _combine(self, head: str, a: Ratio, b: Ratio) -> Ratio:
        self.evaluate.spend(10 + (len(a.top) + len(a.bottom)) * (len(b.top) + len(b.bottom)) // 2)
        if head != "/" and a.bottom is b.bottom is self._one:
            return self._lowest(a.top + b.top if head == "+" else a.top * b.top, self._one)
        if head == "+":
            return self._lowest(a.top * b.bottom + b.top * a.bottom, a.bottom * b.bottom)
        if head == "*":
            return self._lowest(a.top * b.top, a.bottom * b.bottom)
        return self._lowest(a.top * b.bottom, a.bottom * b.top)

    def _power(self, base: Polynomial, n: int) -> Polynomial:
        self._allow(base, n)
        return base**n

    def _allow(self, p: Polynomial, n: int = 1) -> None:
        """Charge for the nth power of a polynomial, or refuse it."""
        height = max((c.height_bits() for c in p.coeffs()), default=1) + len(p).bit_length()
        if p.total_degree() * n > MAX_DEGREE or height * n > MAX_HEIGHT:
            raise TooLarge("this formula is too large to solve")
        terms = comb(max(len(p), 1) + n - 1, n)
        if n > 1:
            terms = min(terms, prod(int(d) * n + 1 for d in p.degrees()))
        if terms > MAX_TERMS:
            raise TooLarge("this formula is too large to solve")
        self.evaluate.spend(abs(terms) * (1 + height * n // 64))

    def _lowest(self, top: Polynomial, bottom: Polynomial) -> Ratio:
        if bottom.is_zero():
            raise Undefined("this divides by zero")
        if bottom.is_one() and len(top) < 8 and top.total_degree() < 8:
            return Ratio(top, self._one)
        self._allow(top)
        self._allow(bottom)
        top, bottom, _ = self.cancelled(top, bottom)
        lowest = bottom.coefficient(len(bottom) - 1)
        return Ratio(top / lowest, bottom / lowest)

    def cancelled(self, a: Polynomial, b: Polynomial) -> tuple[Polynomial, Polynomial, Polynomial]:
        """Both without their greatest common factor, and that factor."""
        self.evaluate.spend(
            (len(a) + len(b)) * max(int(min(a.total_degree(), b.total_degree())), 1)
        )
        common = a.gcd(b)
        return a / common, b / common, common

    def factors(self, p: Polynomial) -> list[Polynomial]:
        """The different irreducible factors."""
        self.evaluate.spend(20 * (len(p) + int(p.total_degree()) ** 2))
        return [factor for factor, _ in p.factor()[1]]

    def tree(self, p: Polynomial, rising: bool = False) -> Expr:
        """The polynomial as a sum of terms, with its powers falling or rising."""
        terms = []
        for exponents, c in p.terms():
            parts = [power(x, int(n)) for x, n in zip(self.atoms, exponents, strict=False) if n]
            size = times(abs(c), joined("*", parts)) if parts else lift(abs(c))
            terms.append(size if c > 0 else -size)
        return total(terms[::-1] if rising else terms)


def lowest_terms(expr: Expr) -> Expr:
    """A rational function of one variable as one fraction. Anything else is left as it is."""
    ring = Ring([expr], Evaluator(10 * WORK))
    if len(ring.atoms) != 1 or not ring.is_plain:
        return expr
    top, bottom = ring.ratio(expr)
    if top.is_constant() and bottom.is_one():
        return Num(top.coefficient(0)) if len(top) else lift(0)
    rising = ring.atoms == [Name("gamma")]  # as in 1 - gamma
    return (
        ring.tree(top, rising)
        if bottom.is_one()
        else ring.tree(top, rising) / ring.tree(bottom, rising)
    )


def zeros_and_poles(expr: Expr, evaluate: Evaluator) -> list[Expr]:
    """Exactly, for a rational function of one variable with factors of simple forms."""
    ring = Ring([expr], evaluate)
    if len(ring.atoms) > 1 or not ring.is_plain:
        raise NotRational("this is not a ratio of polynomials")
    factors = (factor for side in ring.ratio(expr) if len(side) for factor in ring.factors(side))
    return [root for factor in factors for root in _real_roots(factor)]


def _real_roots(factor: Polynomial) -> list[Expr]:
    """Of an irreducible factor that is linear, quadratic or of the form x^n - c."""
    by_degree = {int(exponents[0]): c for exponents, c in factor.terms()}
    n = max(by_degree)
    *lower, lead = [by_degree.get(k, 0) for k in range(n + 1)]
    c = -lower[0] / lead
    if n == 1:
        return [Num(c)]
    if not any(lower[1:]):
        size = op("sqrt", abs(c)) if n == 2 else lift(abs(c)) ** op("/", 1, n)
        return [size if c > 0 else -size] if n % 2 else [-size, size] if c > 0 else []
    if n == 2:
        middle = -lower[1] / lead / 2
        spread = op("sqrt", middle**2 + c)
        return [middle - spread, middle + spread] if middle**2 + c > 0 else []
    dense: Any = fmpq_poly([*lower, lead])
    if n % 2 or n > 8 or any(root.imag.is_zero() for root, _ in dense.complex_roots()):
        raise NotRational("an end of this range has no simple exact form")
    return []
