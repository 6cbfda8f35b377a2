"""Trees as SymPy objects. This is for keys: what a student typed never comes here."""

from collections.abc import Callable
from typing import Any

import sympy

from quizrl.notation.names import plain_symbol
from quizrl.notation.tree import Expr, Name, Num, Op

_HEADS: dict[str, Callable[..., Any]] = {
    "+": sympy.Add,
    "*": sympy.Mul,
    "-": lambda x: -x,
    "/": lambda top, bottom: top / bottom,
    "^": sympy.Pow,
    "sqrt": sympy.sqrt,
    "exp": sympy.exp,
    "ln": sympy.log,
    "log": sympy.log,
    "abs": sympy.Abs,
    "floor": sympy.floor,
    "ceil": sympy.ceiling,
    "max": sympy.Max,
    "min": sympy.Min,
    "factorial": sympy.factorial,
    "binomial": sympy.binomial,
    "B": lambda n, k: sympy.Add(*(sympy.binomial(n, i) for i in range(k))),
    "sum": lambda body, *limits: sympy.Sum(body, limits),
    "prod": lambda body, *limits: sympy.Product(body, limits),
    "sin": sympy.sin,
    "cos": sympy.cos,
    "tan": sympy.tan,
    "e": lambda: sympy.E,
    "pi": lambda: sympy.pi,
    "oo": lambda: sympy.oo,
    "=": lambda left, right: sympy.Eq(left, right, evaluate=False),
    "!=": sympy.Ne,
    "<": sympy.Lt,
    "<=": sympy.Le,
    ">": sympy.Gt,
    ">=": sympy.Ge,
    "and": sympy.And,
    "or": sympy.Or,
    "{}": sympy.FiniteSet,
}


def to_sympy(expr: Expr) -> Any:
    """The SymPy object of a tree, with its names as plain symbols."""
    if isinstance(expr, Num):
        return sympy.Rational(int(expr.value.p), int(expr.value.q))
    if isinstance(expr, Name):
        return sympy.Symbol(plain_symbol(expr.text))
    assert isinstance(expr, Op)
    return _HEADS[expr.head](*map(to_sympy, expr.args))
