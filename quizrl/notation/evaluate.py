"""The value of a tree, with a fixed amount of work and no time-out.

Rationals are exact. Anything else is a ball that is sure to hold the true value. A ball around
zero counts as zero only at a precision of four times the size of every number met on the way, so
`sqrt(2) + 10^-500 - sqrt(2)` is not zero.
"""

import math
import operator
import threading
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from typing import Any, TypeAlias

from flint import arb, ctx, fmpq, fmpz

from quizrl.notation.decimals import HALF
from quizrl.notation.tree import INFINITY, Expr, Name, Num, Op, Rational, Value, heads_in

MAX_BITS = 332_193  # 10^100000
WORK = 25_000  # a unit is about a microsecond
PIECEWISE = frozenset({"abs", "max", "min", "floor", "ceil"})

Point: TypeAlias = Mapping[str, Rational]
_Real: TypeAlias = Any  # an fmpq or an arb, which mix in arithmetic

_SMALL = 512  # bits in a rational whose arithmetic takes no time to speak of
_FIRST_PRECISION = 256
_LENIENT_PRECISION = 2048
_PRECISION_LOCK = threading.Lock()  # FLINT has one precision for the whole process


class Undefined(ArithmeticError):
    """There is no such real number."""


class TooHard(ArithmeticError):
    """This needs too much work."""


class TooLarge(TooHard):
    """One value is past the limit of size. Others may still be within reach."""


class HasVariable(ArithmeticError):
    """A name has no value."""


class _Irrational(Exception):
    pass


def evaluate(expr: Expr, point: Point | None = None, work: int = WORK) -> Value:
    """The value of a tree, with `point` giving values to its variables."""
    if type(expr) is Name and expr.value and not point:
        expr = expr.value
    if type(expr) is Num:
        return Value(expr.value, True)
    if point or type(expr) is not Op:
        return Evaluator(work)(expr, point)
    expr.known = expr.known or Evaluator(work)(expr)
    return expr.known


class Evaluator:
    """Evaluates any number of trees out of one allowance of work."""

    def __init__(self, work: int = WORK) -> None:
        self.work = work
        self.reserve = 0  # work that is kept back for later
        self.point: Point = {}
        self.precision = 0  # 0 while all is rational
        self.scale = 0
        self.guessed = False
        self.balls: dict[int, _Real] = {}  # by node, since one may occur many times in a tree
        self.irrational: Expr | None = None  # the last tree that rationals were not enough for
        self.first_precision = _FIRST_PRECISION  # for that tree, by what other points needed

    def __call__(self, expr: Expr, point: Point | None = None, lenient: bool = False) -> Value:
        """With `lenient`, a value that is zero to some 600 digits is zero."""
        if type(expr) is Op and expr.known and not point:
            return expr.known
        self.point, self.precision = point or {}, 0
        try:
            if expr is not self.irrational:
                return Value(self.value(expr), True)
        except _Irrational:
            self.irrational, self.first_precision = expr, _FIRST_PRECISION
        with _PRECISION_LOCK:
            return self.approximate(expr, point or {}, lenient)

    def approximate(self, expr: Expr, point: Point, lenient: bool) -> Value:
        self.precision, self.scale = self.first_precision, 0
        while True:
            self.point, self.guessed, self.balls = point, False, {}
            with ctx.workprec(self.precision):
                try:
                    x = self.value(expr)
                    is_enough = lenient and self.precision >= _LENIENT_PRECISION and x == 0
                    if type(x) is fmpq and (is_enough or self.is_sure()):
                        return Value(x, True)
                    if self.is_sure() and x.rel_accuracy_bits() > 120:
                        return Value(x.mid().fmpq(), False)
                except Undefined:
                    if self.is_sure():
                        raise
            needed = max(2 * self.precision, 128 + 4 * self.scale)
            is_capped = lenient and self.precision < _LENIENT_PRECISION
            self.precision = min(needed, _LENIENT_PRECISION) if is_capped else needed
            self.first_precision = 2 * _FIRST_PRECISION
            self.spend(self.precision // 16)

    def is_sure(self) -> bool:
        return not self.guessed or self.precision >= 128 + 4 * self.scale

    def spend(self, work: int) -> None:
        if self.work - work < self.reserve:
            raise TooHard("this needs too much work to evaluate")
        self.work -= work

    @contextmanager
    def using_at_most(self, work: int) -> Iterator[None]:
        self.reserve = max(self.work - work, 0)
        try:
            yield
        finally:
            self.reserve = 0

    def value(self, node: Expr) -> _Real:
        if type(node) is Op:
            head, args = node.head, node.args
        elif type(node) is Num:
            x = node.value
            return self.checked(x) if self.precision and x.height_bits() > self.scale else x
        else:
            assert type(node) is Name
            if self.point and (given := self.point.get(node.text)) is not None:
                return self.checked(given) if self.precision else given
            if node.value is None:
                raise HasVariable(f"{node.text} has no value")
            if type(node.value) is Num and not self.precision:
                return node.value.value
            return self.value(node.value)
        if fold := _FOLDS.get(head):
            result, is_exact, point = None, not self.precision, self.point
            for arg in args:  # most of all evaluation is here, so leaves are read with no call
                if is_exact and type(arg) is Num:
                    x = arg.value
                elif is_exact and type(arg) is Name and arg.text in point:
                    x = point[arg.text]
                else:
                    x = self.value(arg)
                if result is None:
                    result = x
                    continue
                result = fold(result, x)
                if not is_exact or result.height_bits() > _SMALL:
                    result = self.checked(result)
            self.spend(2 * len(args))
            return result
        if head == "-":
            return -self.value(args[0])
        if head in ("sum", "prod"):
            return self.series(head, *args)
        if head not in _FUNCTIONS:
            raise Undefined("this is not a finite number")
        if not self.precision or self.point:
            return self.checked(_FUNCTIONS[head](self, *map(self.value, args)))
        if id(node) not in self.balls:
            self.balls[id(node)] = self.checked(_FUNCTIONS[head](self, *map(self.value, args)))
        return self.balls[id(node)]

    def checked(self, x: _Real) -> _Real:
        """Charge for a result, refuse it if too large, and take a ball around zero as zero."""
        if type(x) is fmpq:
            size = x.height_bits()
            self.spend(2 if size <= _SMALL else size // 150 + (x.q != 1) * (size // 4000) ** 2)
        else:
            self.spend(4 + self.precision // 256)
            if not x.is_finite():
                raise TooLarge("this number is too large")
            if x.contains(0):
                self.guessed = True
                return fmpq(0)
            mantissa, exponent = x.mid().man_exp()
            size = abs(int(exponent) + mantissa.bit_length())
        if size > self.scale:
            self.refuse_beyond(size)
            self.scale = size
        return x

    def refuse_beyond(self, bits: float | fmpz) -> None:
        if bits > MAX_BITS:
            raise TooLarge("this has a number beyond 10^100000")

    def ball(self, x: _Real) -> _Real:
        if not self.precision:
            raise _Irrational
        self.spend(int(self.precision**1.3) // 500)
        return arb(x)

    def floor(self, x: _Real) -> Rational:
        if type(x) is fmpq:
            return fmpq(x.floor())
        nearest = (x.mid().fmpq() + fmpq(1, 2)).floor()
        return fmpq(nearest if self.checked(x - nearest) >= 0 else nearest - 1)

    def rounded(self, x: _Real, places: _Real) -> Rational:
        """A half goes away from zero."""
        scale = fmpq(10) ** self.whole(places)
        return self.floor(abs(x) * scale + HALF) / scale * (-1 if x < 0 else 1)

    def whole(self, x: _Real) -> int:
        below = self.floor(x)
        if self.checked(x - below) != 0:
            raise Undefined("a whole number is needed here")
        return int(below.p)

    def greatest(self, *values: _Real) -> _Real:
        best = values[0]
        for x in values[1:]:
            best = x if self.checked(x - best) > 0 else best
        return best

    def power(self, base: _Real, exponent: _Real) -> _Real:
        if type(base) is type(exponent) is fmpq and exponent.q == 1 and base:
            size, n = base.height_bits() - 1, int(exponent.p)
            self.refuse_beyond(abs(n) * size)
            return base ** (n if size else n % 2)
        if base == 0:
            if exponent < 0:
                raise Undefined("this divides by zero")
            return fmpq(exponent == 0)
        if type(exponent) is fmpq:
            top, degree = exponent.p, exponent.q
            if base < 0 and degree % 2:
                return self.power(-base, exponent) * (-1 if top % 2 else 1)
            if base == 1:
                return base
            if type(base) is fmpq and base > 0 and degree < base.height_bits():
                self.spend(base.height_bits() // 50)
                root = fmpq(base.p.root(int(degree)), base.q.root(int(degree)))
                if root**degree == base:
                    return self.power(root, fmpq(top))
        if base < 0:
            raise Undefined("this takes the root of a negative number")
        if type(exponent) is fmpq and exponent == HALF:
            return self.ball(base).sqrt()
        return self.exp(self.ln(base) * exponent)

    def exp(self, x: _Real) -> _Real:
        if abs(x) > MAX_BITS:
            self.refuse_beyond(math.inf)
        return fmpq(1) if x == 0 else self.ball(x).exp()

    def ln(self, x: _Real) -> _Real:
        if not x > 0:
            raise Undefined("this takes the logarithm of a number that is not positive")
        return fmpq(0) if x == 1 else self.checked(self.ball(x).log())

    def factorial(self, x: _Real) -> Rational:
        n = self.whole(x)
        if n < 0:
            raise Undefined("this takes the factorial of a negative number")
        self.refuse_beyond(n * (n.bit_length() - 3))
        return fmpq(fmpz(1).rising(n))

    def binomial(self, top: _Real, bottom: _Real) -> Rational:
        n, k = self.whole(top), self.whole(bottom)
        if n < 0:
            raise Undefined("this chooses from a negative number of things")
        k = min(k, n - k)
        if k < 0:
            return fmpq(0)
        self.refuse_beyond(k * n.bit_length())
        self.spend(k * n.bit_length() // 50)
        return fmpq(fmpz(n - k + 1).rising(k) // fmpz(1).rising(k))

    def bounding(self, points: _Real, break_point: _Real) -> _Real:
        """B(N,k), as its sum of binomials."""
        result = fmpq(0)
        for i in range(min(self.whole(break_point), self.whole(points) + 1)):
            result = self.checked(result + self.binomial(points, fmpq(i)))
        return result

    def series(self, head: str, body: Expr, index: Expr, first: Expr, last: Expr) -> _Real:
        assert isinstance(index, Name)
        outer, start = self.point, self.whole(self.value(first))

        def term(k: int) -> _Real:
            self.point = {**outer, index.text: fmpq(k)}
            result = self.value(body)
            self.point = outer
            return result

        if last == INFINITY and head == "sum":
            return self.geometric(lambda k: term(start + k), body)
        count = self.whole(self.value(last)) - start + 1
        self.spend(12 + 2 * max(count, 0))
        fold, result = _FOLDS["+" if head == "sum" else "*"], fmpq(head == "prod")
        for k in range(count):
            result = self.checked(fold(result, term(start + k)))
        return result

    def and_so_on(self, *terms: _Real) -> _Real:
        """`a + b + c + ...`, where the last three terms have a common ratio."""
        if len(terms) > 2 and terms[-3] != 0:
            ratio = self.checked(terms[-2] / terms[-3])
            if abs(ratio) < 1 and self.checked(terms[-2] * ratio - terms[-1]) == 0:
                return sum(terms[:-1]) + terms[-1] / (1 - ratio)
        raise TooHard("it is not sure how this sum goes on: show three terms with a common ratio")

    def geometric(self, term: Callable[[int], _Real], body: Expr) -> _Real:
        first = term(0)
        if not heads_in(body) & {*PIECEWISE, "binomial", "B"}:
            ratio = self.checked(term(1) / first) if first != 0 else first
            if all(self.checked(term(k) - first * ratio**k) == 0 for k in (1, 2, 3, 7, 19, 41)):
                if not abs(ratio) < 1:
                    raise Undefined("this sum does not converge")
                return self.checked(first / (1 - ratio))
        raise TooHard("of the endless sums, only geometric ones can be evaluated")


def _divide(top: _Real, bottom: _Real) -> _Real:
    if bottom == 0:
        raise Undefined("this divides by zero")
    return top / bottom


_FOLDS: dict[str, Callable[[_Real, _Real], _Real]] = {
    "+": operator.add,
    "*": operator.mul,
    "/": _divide,
}
_FUNCTIONS: dict[str, Callable[..., _Real]] = {
    "^": Evaluator.power,
    "sqrt": lambda self, x: self.power(x, fmpq(1, 2)),
    "exp": Evaluator.exp,
    "e": lambda self: self.exp(fmpq(1)),
    "pi": lambda self: self.ball(0).pi(),
    "ln": Evaluator.ln,
    "log": lambda self, x, base: _divide(self.ln(x), self.ln(base)),
    "sin": lambda self, x: self.ball(x).sin(),
    "cos": lambda self, x: self.ball(x).cos(),
    "tan": lambda self, x: _divide(self.ball(x).sin(), self.checked(self.ball(x).cos())),
    "abs": lambda _, x: abs(x),
    "floor": Evaluator.floor,
    "ceil": lambda self, x: -self.floor(-x),
    "round": Evaluator.rounded,  # this and the next are in authors' formulas only
    "sign": lambda _, x: fmpq((x > 0) - (x < 0)),
    "max": Evaluator.greatest,
    "min": lambda self, *values: -self.greatest(*[-x for x in values]),
    "factorial": Evaluator.factorial,
    "binomial": Evaluator.binomial,
    "B": Evaluator.bounding,
    "...": Evaluator.and_so_on,
}

_COMPARISONS: dict[str, Callable[[Rational, int], bool]] = {
    "=": operator.eq, "!=": operator.ne, "<": operator.lt,
    "<=": operator.le, ">": operator.gt, ">=": operator.ge,
}  # fmt: skip


def satisfies(sign: str, gap: Rational) -> bool:
    """Whether `left sign right` holds, where `gap` is left less right."""
    return _COMPARISONS[sign](gap, 0)


def holds(relation: Op) -> bool:
    """Whether a relation between two numbers is true."""
    left, right = relation.args
    return satisfies(relation.head, evaluate(left - right).number)
