"""Expressions and equations, compared exactly at fixed points of their variables' domains."""

from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass
from typing import ClassVar

from quizrl.answers.kind import Fit, Match
from quizrl.answers.mathematics import Mathematics, chain, last_member
from quizrl.answers.numbers import match_number
from quizrl.notation.domains import edge_points, read_domain, sample_points
from quizrl.notation.evaluate import PIECEWISE, Evaluator, Point, TooHard, Undefined
from quizrl.notation.linear import degree, isolate
from quizrl.notation.polynomials import NotRational
from quizrl.notation.printer import text as write
from quizrl.notation.regions import solve
from quizrl.notation.rounding import reach, unrounded
from quizrl.notation.tokens import Unreadable
from quizrl.notation.tree import (
    Expr,
    Name,
    Num,
    Op,
    Rational,
    difference,
    heads_in,
    names_in,
    op,
    substitute,
    walk,
)

_SAME = Match(Fit.EXACT, "it equals the key for every value of the variables")
_SAME_EQUATION = Match(Fit.EXACT, "it is the key's equation, perhaps rearranged")
_OTHER_EQUATION = Match(Fit.WRONG, "it is not the key's equation, rearranged or rescaled")
_ROUNDED = Match(Fit.UNSURE, "it may be right but for a rounded number: use exact numbers")


@dataclass(frozen=True, kw_only=True)
class Expression(Mathematics):
    name: ClassVar[str] = "expression"
    bound: str = ""  # "<=" or ">=", where the formula is a bound and `N >= ...` gives it

    def readings(self, text: str) -> list[Expr]:
        return self.values(last_member(self.tokens(text), ("=", "≈", self.bound)))

    def match(self, key: Expr, answer: Expr, evaluate: Evaluator) -> Match:
        if self.bound == ">=" and isinstance(answer, Op) and answer.head == "ceil":
            answer = answer.args[0]  # a count is at least x just when it is at least ceil(x)
        return match_formula(key, answer, self.variables, evaluate)


@dataclass(frozen=True, kw_only=True)
class Equation(Mathematics):
    name: ClassVar[str] = "equation"
    subject: str = ""  # the name that a bare expression is the right side of

    def readings(self, text: str) -> list[Expr]:
        tokens = self.tokens(text)
        *earlier, last = chain(tokens)
        if earlier and earlier[0]:
            lefts = self.values(earlier[0])
        elif self.subject:
            lefts = [Name(self.subject)]
        else:
            raise Unreadable("an equation is asked for: write both of its sides")
        readings: list[Expr] = [op("=", a, b) for a in lefts for b in self.values(last)]
        # Among linear unknowns, `1/2(2 + v)` has only one fair reading.
        unknowns = [name for name, domain in self.variables.items() if domain == "real"]
        return [r for r in readings if unknowns and degree(r, unknowns) == 1] or readings

    def match(self, key: Expr, answer: Expr, evaluate: Evaluator) -> Match:
        variables = _used(self.variables, key, answer)
        f, g = difference(key), difference(answer)
        if _is_multiple(f, g, variables, evaluate):
            return _SAME_EQUATION
        for first, second in ((key, g), (answer, f)):
            if roots := list(_solutions(first, variables, evaluate)):
                name, root = roots[0][:2]
                on_roots = substitute(second, {name: root})
                points = [point for _, _, point in roots]
                if not any(_defined(on_roots, points, evaluate)):
                    keeps_sign = _keeps_sign(g / f, variables, evaluate)
                    return _SAME_EQUATION if keeps_sign else _OTHER_EQUATION
                rounded = second is g and _rounding_explains(on_roots, g, points, evaluate)
                return _ROUNDED if rounded else _OTHER_EQUATION
        if _keeps_sign(g / f, variables, evaluate):
            return Match(Fit.UNSURE, "it cannot be compared in this form: solve it for one name")
        return _OTHER_EQUATION


def match_formula(
    key: Expr, answer: Expr, variables: Mapping[str, str], evaluate: Evaluator
) -> Match:
    """Whether two formulas are equal throughout their variables' domains."""
    variables = _used(variables, key, answer)
    if not variables:
        return match_number(key, answer, evaluate)
    gap = answer - key
    heads = heads_in(gap)
    points = sample_points(variables, 24 if heads & PIECEWISE else 4 if _is_plain(gap) else 12)
    compared = 0
    for point in points:
        found = _differs(key, gap, point, variables, evaluate)
        if found:
            rounded = _rounding_explains(gap, answer, points, evaluate)
            return _ROUNDED if rounded else _differs_at(point)
        compared += found is not None
    if not compared:
        raise TooHard("this could not be evaluated anywhere in the domain")
    if heads & PIECEWISE or not _is_plain(gap):
        return _match_pieces(key, answer, variables, evaluate)
    return _SAME


def _match_pieces(
    key: Expr, answer: Expr, variables: Mapping[str, str], evaluate: Evaluator
) -> Match:
    """Look where a formula may change its form, however far out or near an end that is."""
    gap = answer - key
    if len(variables) == 1 and heads_in(gap) & PIECEWISE:
        [(name, domain)] = variables.items()
        with suppress(NotRational):
            if solve(op("!=", answer, key), name, read_domain(domain), evaluate):
                return Match(Fit.WRONG, "it differs from the key on part of the domain")
            return _SAME
    if heads_in(gap) & {"sum", "prod", "factorial"}:
        return _SAME
    sizes = [leaf.value for leaf in walk(gap) if isinstance(leaf, Num)]
    for point in edge_points(variables, sizes if heads_in(gap) & PIECEWISE else []):
        with suppress(TooHard):
            if _differs(key, gap, point, variables, evaluate, at_edge=True):
                return _differs_at(point)
    return _SAME


def _differs(
    key: Expr,
    gap: Expr,
    point: Point,
    variables: Mapping[str, str],
    evaluate: Evaluator,
    at_edge: bool = False,
) -> bool | None:
    """Whether the answer differs from the key here. None where the point does not count."""
    try:
        return bool(evaluate(gap, point).number)
    except Undefined:
        # N!/(2!(N-2)!) is a fair way to write C(N,2), although it has no value at N = 1.
        for name, spelling in variables.items():
            low = (domain := read_domain(spelling)).low
            at_edge |= domain.whole and low is not None and point[name] < low + 3
        return None if at_edge or not list(_defined(key, [point], evaluate)) else True


def _differs_at(point: Point) -> Match:
    shown = [f"{name} = {write(value)}" for name, value in point.items()]
    return Match(Fit.WRONG, f"it differs from the key at {', '.join(shown)}")


def _used(variables: Mapping[str, str], *trees: Expr) -> dict[str, str]:
    used = {name for tree in trees for name in names_in(tree)}
    return {name: domain for name, domain in variables.items() if name in used}


def _is_plain(expr: Expr) -> bool:
    """Whether it is so smooth that being zero at a few random points makes it zero everywhere."""
    for node in walk(expr):
        match node:
            case Op("^", (Op("e"), _)) | Op("+" | "-" | "*" | "/" | "exp" | "e" | "pi"):
                pass
            case Op("^", (_, Num(n) | Op("-", (Num(n),)))) if n.q == 1:
                pass
            case Op():
                return False
    return True


def _defined(expr: Expr, points: list[Point], evaluate: Evaluator) -> Iterator[Rational]:
    for point in points:
        with suppress(Undefined):
            yield evaluate(expr, point).number


def _rounding_explains(gap: Expr, answer: Expr, points: list[Point], evaluate: Evaluator) -> bool:
    """Whether the gap could be zero, were the answer's decimals roundings of other numbers."""
    typed = {id(leaf) for leaf in walk(answer) if unrounded(leaf, 2)}

    def others(leaf: Expr) -> list[Rational]:
        return unrounded(leaf, 2) if id(leaf) in typed else []

    spans = (reach(gap, others, evaluate, point) for point in points[:6])
    return bool(typed) and all(low <= 0 <= high for low, high in spans)


def _is_multiple(f: Expr, g: Expr, variables: Mapping[str, str], evaluate: Evaluator) -> bool:
    """Whether g is f times a constant other than zero. This settles nearly every equation."""
    if not _is_plain(f - g):
        return False
    pairs = [(evaluate(f, point), evaluate(g, point)) for point in sample_points(variables, 4)]
    if not all(a.exact and b.exact and a.number for a, b in pairs):
        return False
    ratios = {b.number / a.number for a, b in pairs}
    return len(ratios) == 1 and bool(ratios.pop())


def _solutions(
    equation: Expr, variables: Mapping[str, str], evaluate: Evaluator
) -> Iterator[tuple[str, Expr, Point]]:
    """A name in which the equation is linear, what it equals, and points where that is allowed."""
    for name in dict.fromkeys(names_in(equation)):
        if name in variables and degree(equation, [name]) == 1:
            root, domain = isolate(equation, name), read_domain(variables[name])
            allowed = [
                point
                for point in sample_points(variables, 12)
                if any(x in domain for x in _defined(root, [point], evaluate))
            ]
            if len(allowed) >= 3:
                yield from ((name, root, point) for point in allowed)
                return


def _keeps_sign(ratio: Expr, variables: Mapping[str, str], evaluate: Evaluator) -> bool:
    """Whether the factor between two equations is never zero, as far as sampling shows."""
    sizes = [leaf.value for leaf in walk(ratio) if isinstance(leaf, Num)]
    signs = {(x > 0) - (x < 0) for x in _defined(ratio, sample_points(variables, 12), evaluate)}
    for point in edge_points(variables, sizes, far=False):
        with suppress(TooHard):
            signs |= {(x > 0) - (x < 0) for x in _defined(ratio, [point], evaluate)}
    return signs in ({1}, {-1})
