"""The syntax tree. Python's operators build it, and nothing is simplified on the way."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple, TypeAlias

from flint import fmpq

Rational: TypeAlias = fmpq  # the element type of SymPy's QQ

OPPOSITES = {"<": ">=", "<=": ">", ">": "<=", ">=": "<", "=": "!=", "!=": "="}
RELATIONS = frozenset(OPPOSITES)
BRACKETS = frozenset({"()", "[]", "(]", "[)", "{}"})


class Value(NamedTuple):
    number: Rational  # where not exact, right to 35 digits or more
    exact: bool


class Expr:
    """A number, a name, or an operation on other trees."""

    __slots__ = ()

    def __add__(self, other: Operand) -> Expr:
        return _extend("+", self, other)

    def __radd__(self, other: Operand) -> Expr:
        return lift(other) + self

    def __sub__(self, other: Operand) -> Expr:
        return _extend("+", self, Op("-", (lift(other),)))

    def __rsub__(self, other: Operand) -> Expr:
        return lift(other) - self

    def __mul__(self, other: Operand) -> Expr:
        return _extend("*", self, other)

    def __rmul__(self, other: Operand) -> Expr:
        return lift(other) * self

    def __truediv__(self, other: Operand) -> Expr:
        return Op("/", (self, lift(other)))

    def __rtruediv__(self, other: Operand) -> Expr:
        return lift(other) / self

    def __pow__(self, other: Operand) -> Expr:
        return Op("^", (self, lift(other)))

    def __rpow__(self, other: Operand) -> Expr:
        return lift(other) ** self

    def __neg__(self) -> Expr:
        return Op("-", (self,))


# What a node says never changes. A frozen one would take three times as long to build.
@dataclass(slots=True)
class Num(Expr):
    """An exact number. `unit` is the place of its last digit, if it was typed as a decimal."""

    value: Rational
    unit: Rational | None = field(default=None, compare=False)

    def __hash__(self) -> int:
        return hash((self.value.p, self.value.q))  # many times faster than a fraction's own


@dataclass(slots=True, unsafe_hash=True)
class Name(Expr):
    """A name such as `gamma`, `G_0` or `q_pi(A,left)`. With no value it is a free variable."""

    text: str
    value: Expr | None = None


@dataclass(slots=True, unsafe_hash=True)
class Op(Expr):
    """An operator, function, constant, relation or bracketed list, named by `head`."""

    head: str
    args: tuple[Expr, ...] = ()
    known: Value | None = field(default=None, compare=False, repr=False)  # once it is evaluated


Operand: TypeAlias = Expr | Rational | int

ZERO = Num(fmpq(0))
ONE = Num(fmpq(1))
INFINITY = Op("oo")
INFINITIES = (INFINITY, -INFINITY)


def lift(operand: Operand) -> Expr:
    """A tree for an exact number. Floats are refused, so that no key holds one."""
    if isinstance(operand, Expr):
        return operand
    return Num(operand if type(operand) is fmpq else fmpq(operand))


def valued(name: str, value: Operand) -> Name:
    """A name that stands for this value."""
    return Name(name, lift(value))


def op(head: str, *args: Operand) -> Op:
    """A function such as `op("sqrt", x)`, or a relation such as `op("<=", a, b)`."""
    return Op(head, tuple(map(lift, args)))


def _extend(head: str, left: Expr, right: Operand) -> Op:
    right = right if isinstance(right, Expr) else lift(right)
    if type(left) is Op and left.head == head:
        return Op(head, (*left.args, right))
    return Op(head, (left, right))


def joined(head: str, items: Sequence[Operand]) -> Expr:
    """`head` applied to the items, or the item itself where there is only one."""
    return lift(items[0]) if len(items) == 1 else Op(head, tuple(map(lift, items)))


def total(terms: Iterable[Operand]) -> Expr:
    """The sum of the terms, which is 0 where there are none."""
    return joined("+", list(terms) or [ZERO])


def mean(terms: Sequence[Expr]) -> Expr:
    return total(terms) / len(terms) if len(terms) > 1 else terms[0]


def times(weight: Operand, term: Operand) -> Expr:
    """The product, leaving out a weight of 1 as a person would."""
    weight = lift(weight)
    return lift(term) if weight == ONE else _extend("*", weight, term)


def power(base: Expr, exponent: int) -> Expr:
    """The power, leaving out an exponent of 0 or 1 as a person would."""
    return ONE if exponent == 0 else base if exponent == 1 else base**exponent


def combination(terms: Iterable[tuple[Rational, Expr]]) -> Expr:
    """The sum of each coefficient times its term, as a person would write it: `2 - x + 3*y`."""
    sizes = ((c, lift(abs(c)) if term == ONE else times(abs(c), term)) for c, term in terms if c)
    return total(size if c > 0 else -size for c, size in sizes)


def walk(expr: Expr) -> list[Expr]:
    """Every node, from the top down. The values of names are not entered."""
    nodes = [expr]
    for node in nodes:
        if type(node) is Op:
            nodes += node.args
    return nodes


def names_in(expr: Expr) -> list[str]:
    """The names that occur, with repeats."""
    return [node.text for node in walk(expr) if type(node) is Name]


def indices_in(expr: Expr) -> set[str]:
    """The names that its sums and products run over."""
    series = (node for node in walk(expr) if type(node) is Op and node.head in ("sum", "prod"))
    return {name for node in series for name in names_in(node.args[1])}


def variables_in(expr: Expr) -> list[str]:
    """The different names that occur, other than as such an index."""
    names = dict.fromkeys(names_in(expr))
    indices = indices_in(expr) if names else ()
    return [name for name in names if name not in indices]


def heads_in(expr: Expr) -> set[str]:
    return {node.head for node in walk(expr) if type(node) is Op}


def map_leaves(expr: Expr, change: Callable[[Expr], Expr]) -> Expr:
    """The tree with `change` applied to each number and name."""
    if type(expr) is Op:
        return Op(expr.head, tuple([map_leaves(arg, change) for arg in expr.args]))
    return change(expr)


def substitute(expr: Expr, values: Mapping[str, Expr]) -> Expr:
    """The tree with these names replaced."""
    if type(expr) is Op:
        return Op(expr.head, tuple([substitute(arg, values) for arg in expr.args]))
    return values.get(expr.text, expr) if type(expr) is Name else expr


def put_in(expr: Expr) -> Expr:
    """The tree with each name that has a value replaced by that value."""
    if type(expr) is Op:
        return Op(expr.head, tuple(map(put_in, expr.args)))
    return expr.value or expr if type(expr) is Name else expr


def difference(relation: Expr) -> Expr:
    """The left side of a relation less its right side."""
    assert isinstance(relation, Op)
    left, right = relation.args
    return left - right
