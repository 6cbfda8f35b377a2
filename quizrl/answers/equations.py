"""Equations: the same one rearranged, or times a factor that is never zero."""

from collections.abc import Iterable, Mapping
from contextlib import suppress
from dataclasses import dataclass, field, replace
from itertools import islice, product
from typing import ClassVar

from quizrl.answers.formulas import ROUNDED, defined, rounding_explains, used
from quizrl.answers.kind import Fit, Match, Response
from quizrl.answers.mathematics import Mathematics, chain
from quizrl.notation.domains import edge_points, read_domain, sample_points
from quizrl.notation.evaluate import WORK, Evaluator, Point, TooLarge
from quizrl.notation.linear import degree, isolate
from quizrl.notation.parser import read
from quizrl.notation.polynomials import NotRational, Polynomial, Ring
from quizrl.notation.regions import solve
from quizrl.notation.tokens import Unreadable
from quizrl.notation.tree import (
    Expr,
    Name,
    Num,
    Op,
    Rational,
    difference,
    names_in,
    op,
    substitute,
    walk,
)

_SAME = Match(Fit.EXACT, "it is the key's equation, perhaps rearranged")
_OTHER = Match(Fit.WRONG, "it is not the key's equation, rearranged or rescaled")
_VANISHES = Match(Fit.WRONG, "it differs from the key's equation by a factor that can be zero")
_UNDECIDED = Match(Fit.UNSURE, "it cannot be compared in this form: solve it for one name")


@dataclass(frozen=True, kw_only=True)
class Equation(Mathematics):
    name: ClassVar[str] = "equation"
    subject: str = ""  # the name that a bare expression is the right side of
    boxed: bool = False  # the paper prints "subject =", so `a = b` may be a chain after that
    known: Mapping[str, str] = field(default_factory=dict)  # variables whose value may be put in

    def readings(self, text: str) -> list[Expr]:
        *earlier, last = chain(self.tokens(text))
        for member in earlier[1:]:
            if len(member) == 1 and isinstance(member[0].node, Name) and not member[0].node.value:
                raise Unreadable("this holds several equations: give one", member[0].start)
        rights = self.values(last)
        lefts = self.values(earlier[0]) if earlier and earlier[0] else []
        if not lefts or (self.boxed and self.continues_the_box(lefts[0], rights[0])):
            if not self.subject:
                raise Unreadable("an equation is asked for: write both of its sides")
            lefts = [Name(self.subject)]
        readings: list[Expr] = [op("=", a, b) for a in lefts[:2] for b in rights]
        # Among linear unknowns, `1/2(2 + v)` has only one fair reading.
        unknowns = [name for name, domain in self.variables.items() if domain == "real"]
        linear = [r for r in readings if degree(r, unknowns) == 1] if len(readings) > 1 else []
        return linear or readings

    def understood(self, text: str) -> Response[Expr]:
        """In an exam, `v(A) = 2 + 0.5v(B) = 7` is not wrong merely for going on to a number."""
        response = super().understood(text)
        before, _, last = text.rpartition("=")
        if not (self.boxed and before) or any(map(str.isalpha, last)):
            return response
        return replace(response, unlikely=response.unlikely + self.readings_if_any(before))

    def continues_the_box(self, first: Expr, last: Expr) -> bool:
        """Whether `first = last` only simplifies the right side."""
        if self.subject not in names_in(first - last):
            return not isinstance(first, Name) or first.text not in self.variables
        with suppress(ArithmeticError):
            points, evaluate = sample_points(self.variables, 4), Evaluator(WORK // 10)
            return not any(evaluate(first - last, point).number for point in points)
        return False

    def match(self, key: Expr, answer: Expr, evaluate: Evaluator) -> Match:
        if self.known:
            values = {name: read(value) for name, value in self.known.items()}
            if self.subject not in values:
                key, answer = substitute(key, values), substitute(answer, values)
        variables = used(self.variables, key, answer)
        found = _by_algebra(difference(key), difference(answer), variables, evaluate)
        if found and found is not _OTHER:
            return found
        return _by_roots(key, answer, variables, evaluate, differs=bool(found))


def _by_algebra(
    f: Expr, g: Expr, variables: Mapping[str, str], evaluate: Evaluator
) -> Match | None:
    """Compare f = 0 with g = 0 by the factors of their numerators. None if that says nothing."""
    ring = Ring([f, g], evaluate)
    try:
        tops = ring.ratio(f).top, ring.ratio(g).top
    except TooLarge:
        return None
    if tops[0].is_zero() or tops[1].is_zero():
        return _SAME if tops[0] == tops[1] else _VANISHES
    *extras, common = ring.cancelled(*tops)
    if common.is_constant():
        return _OTHER if ring.is_plain else None
    factors = (x for extra in extras if not extra.is_constant() for x in ring.factors(extra))
    return min((_never_zero(x, ring, variables) for x in factors), default=_SAME)


def _never_zero(factor: Polynomial, ring: Ring, variables: Mapping[str, str]) -> Match:
    tree, evaluate = ring.tree(factor), ring.evaluate
    variables = used(variables, tree)
    if not variables:
        return _SAME if evaluate(tree).number else _VANISHES
    if len(variables) == 1:
        [(name, domain)] = variables.items()
        with suppress(NotRational):
            return (
                _VANISHES if solve(op("=", tree, 0), name, read_domain(domain), evaluate) else _SAME
            )
    if _signs(tree, variables, evaluate) not in ({1}, {-1}):
        return _VANISHES
    terms = [_term_sign(c, zip(ring.atoms, ns, strict=True), variables) for ns, c in factor.terms()]
    is_definite = len({sign for sign, _ in terms}) == 1 and terms[0][0] != 0
    return _SAME if is_definite and any(strict for _, strict in terms) else _UNDECIDED


def _term_sign(
    coefficient: Rational, powers: Iterable[tuple[Expr, int]], variables: Mapping[str, str]
) -> tuple[int, bool]:
    """The sign that a term keeps (0 if it is not known to keep one), and whether it is never 0."""
    sign, strict = (1 if coefficient > 0 else -1), True
    for atom, n in powers:
        match atom:
            case Name(name) if n:
                domain = read_domain(variables[name])
                is_positive = domain.low is not None and domain.low >= 0
                sign, strict = (
                    sign * (is_positive or n % 2 == 0),
                    strict and Rational(0) not in domain,
                )
            case Op("exp" | "e" | "pi") | Op("^", (Op("e"), _)):
                pass
            case Op("^", (Num(base), _)) if base > 0:
                pass
            case Op(head) if n:
                sign, strict = sign * (head in ("sqrt", "abs") or n % 2 == 0), False
    return sign, strict


def _by_roots(
    key: Expr, answer: Expr, variables: Mapping[str, str], evaluate: Evaluator, differs: bool
) -> Match:
    """Solve one equation for a name and try that in the other. `differs`: they are known to."""
    f, g = difference(key), difference(answer)
    if differs and not any(isinstance(x, Num) and x.unit for x in walk(answer)):
        return _OTHER
    for solved, other in ((key, g), (answer, f)):
        if found := _solved(solved, variables, evaluate):
            on_roots, points = substitute(other, found[0]), found[1]
            if differs or any(defined(on_roots, points, evaluate)):
                rounded = other is g and rounding_explains(on_roots, answer, points, evaluate)
                return ROUNDED if rounded else _OTHER
            if _signs(g / f, variables, evaluate) in ({1}, {-1}):
                return _SAME
            # The factor changes sign: at a zero of its own, unless it may be at a pole.
            return _UNDECIDED if _may_have_pole(f - g) else _VANISHES
    if differs or _signs(g / f, variables, evaluate) not in ({1}, {-1}):
        return _OTHER
    return _UNDECIDED


def _may_have_pole(expr: Expr) -> bool:
    for node in walk(expr):
        match node:
            case Op("/", (_, below)) | Op("^", (below, Op("-"))) | Op("ln" | "log", (below, *_)):
                if names_in(below):
                    return True
    return False


def _solved(
    equation: Expr, variables: Mapping[str, str], evaluate: Evaluator
) -> tuple[dict[str, Expr], list[Point]] | None:
    """A name in which the equation is linear, what it equals, and points where that is allowed."""
    for name in dict.fromkeys(names_in(equation)):
        if name in variables and degree(equation, [name]) == 1:
            root, domain = isolate(equation, name), read_domain(variables[name])
            points = sample_points(variables, 12)
            fitting = (p for p in points if any(x in domain for x in defined(root, [p], evaluate)))
            if len(allowed := list(islice(fitting, 6))) >= 3:
                return {name: root}, allowed
    return None


def _signs(expr: Expr, variables: Mapping[str, str], evaluate: Evaluator) -> set[int]:
    """The signs that a formula takes at random points, at edges, and at small whole numbers."""
    sizes = [leaf.value for leaf in walk(expr) if isinstance(leaf, Num)]
    small = [
        [x for x in map(Rational, (0, 1, -1, 2)) if x in read_domain(domain)]
        for domain in variables.values()
    ]
    grid: list[Point] = [dict(zip(variables, x, strict=True)) for x in islice(product(*small), 16)]
    signs = set()
    for point in (*sample_points(variables, 12), *grid, *edge_points(variables, sizes, far=False)):
        with suppress(TooLarge):
            signs |= {(x > 0) - (x < 0) for x in defined(expr, [point], evaluate)}
    return signs
