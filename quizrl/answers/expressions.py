"""Expressions, compared exactly at fixed points of their variables' domains."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass

from quizrl.answers.formula_kind import CROSS, Domains, FormulaKind
from quizrl.answers.numbers import match_number
from quizrl.answers.verdicts import Fit, Match, Response
from quizrl.notation.domains import edge_points, read_domain, sample_points, simple_points
from quizrl.notation.evaluate import PIECEWISE, WORK, Evaluator, Point, TooHard, TooLarge, Undefined
from quizrl.notation.printer import approximation
from quizrl.notation.printer import text as write
from quizrl.notation.regions import solve
from quizrl.notation.rings import zeros_and_poles
from quizrl.notation.roots import NotRational
from quizrl.notation.rounding import reach, unrounded
from quizrl.notation.tree import Expr, Name, Num, Op, Rational, heads_in, names_in, op, walk

_LIMITS = {"sum": 2, "prod": 2, "B": 1, "binomial": 1}  # where the arguments that cut off begin
_NUDGE = Rational(1009, 10007)
_SIMPLEST = 100  # the largest denominator in a point that is shown
_OTHER = Match(Fit.WRONG, "it differs from the key for some values of the variables")
_SAME = Match(Fit.EXACT, "it equals the key for every value of the variables")
ROUNDED = Match(Fit.UNSURE, "it may be right but for a rounded number: use exact numbers")


@dataclass(frozen=True, kw_only=True)
class Expression(FormulaKind):
    name = "expression"
    bound: str = ""  # "<=" or ">=", where the formula is a bound and `N >= ...` gives it

    def read_bare(self, text: str) -> Response[Expr]:
        """Where x is a variable, the second x of `x + 0.9 x (4 + 6)` may still mean times."""
        response = super().read_bare(text)
        if self.scope.find("x") and CROSS.search(text):
            return response.or_perhaps(*self.readings_if_any(CROSS.sub("*", text)))
        return response

    def match(self, key: Expr, answer: Expr, evaluate: Evaluator) -> Match:
        if self.bound == ">=" and isinstance(answer, Op) and answer.head == "ceil":
            answer = answer.args[0]  # a count is at least x just when it is at least ceil(x)
        return match_formula(key, answer, self.variables, evaluate)

    def near_misses(self, key: Expr) -> list[Expr]:
        return [key + 1]

    def diagnosis(self, key: Expr, answer: Expr) -> Match | None:
        if found := self.missing_brackets(key, answer):
            return found
        example = counterexample(key, answer, domains_in(self.variables, key, answer))
        return Match(Fit.WRONG, example, _OTHER.reason) if example else None


def match_formula(key: Expr, answer: Expr, variables: Domains, evaluate: Evaluator) -> Match:
    """Whether two formulas are equal throughout their variables' domains."""
    variables = variables and domains_in(variables, key, answer)
    if not variables:
        return match_number(key, answer, evaluate)
    if key == answer:
        return _SAME
    gap = answer - key
    is_smooth = _is_smooth(gap)
    points = sample_points(variables, 3 if is_smooth else 24 if heads_in(gap) & PIECEWISE else 8)
    if is_smooth:  # a smooth formula that is right for every count is right between them too
        points[-1] = {
            name: x + _NUDGE * read_domain(variables[name]).whole for name, x in points[-1].items()
        }
    compared, too_hard = 0, []
    for point in points:
        try:
            with evaluate.using_at_most(WORK // 3):
                found = _differs(key, gap, point, variables, evaluate)
        except TooHard as trouble:  # exp(x^2) is out of reach at x = 900, and need not be tried
            too_hard.append(trouble)
            continue
        if found:
            rounded = rounding_explains(gap, answer, points, evaluate)
            return ROUNDED if rounded else _differs_at(point)
        compared += found is not None
    if len(too_hard) >= compared:
        raise too_hard[0] if too_hard else TooHard("the key has no value in the domain")
    if not is_smooth:
        return _match_pieces(key, answer, variables, evaluate)
    return _division_by_zero(key, answer, variables, evaluate) or _SAME


def _division_by_zero(
    key: Expr, answer: Expr, variables: Domains, evaluate: Evaluator
) -> Match | None:
    """Where the answer divides by zero and the key does not, as `x^2/x` does against `x`."""
    if len(variables) > 1:
        return None
    [(name, spelling)] = variables.items()
    domain, ours = read_domain(spelling), _divisors(key)
    for below in _divisors(answer):
        if below in ours or not names_in(below):
            continue
        with suppress(NotRational, TooHard), evaluate.using_at_most(WORK // 10):
            roots = (r.value for r in zeros_and_poles(below, evaluate) if isinstance(r, Num))
            for x in roots:
                if x in domain and list(values_at(key, [{name: x}], evaluate)):
                    fit = Fit.UNSURE if x in (domain.low, domain.high) else Fit.WRONG
                    return Match(fit, f"it has no value at {name} = {write(x)}")
    return None


def _divisors(expr: Expr) -> list[Expr]:
    return [node.args[1] for node in walk(expr) if isinstance(node, Op) and node.head == "/"]


def _match_pieces(key: Expr, answer: Expr, variables: Domains, evaluate: Evaluator) -> Match:
    """Compare piecewise formulas at the points where either may change its form."""
    gap = answer - key
    heads = heads_in(gap)
    is_piecewise, is_costly = bool(heads & PIECEWISE), bool(heads & {"sum", "prod"})
    if len(variables) == 1 and is_piecewise:
        [(name, domain)] = variables.items()
        with suppress(NotRational, TooHard), evaluate.using_at_most(WORK // 3):
            if solve(op("!=", answer, key), name, read_domain(domain), evaluate):
                return Match(Fit.WRONG, "it differs from the key on part of the domain")
            return _SAME
    turning = [gap] if is_piecewise else _cut_offs(gap)
    sizes = [number for tree in turning for number in numbers_in(tree)]
    for point in edge_points(variables, sizes, far=is_piecewise and not is_costly):
        with suppress(TooLarge):
            if _differs(key, gap, point, variables, evaluate, at_edge=True):
                return _differs_at(point)
    return _SAME


def _cut_offs(expr: Expr) -> list[Expr]:
    """The limits of its sums and products, and the k of each C(n,k) and B(N,k)."""
    calls = (node for node in walk(expr) if isinstance(node, Op) and node.head in _LIMITS)
    return [arg for call in calls for arg in call.args[_LIMITS[call.head] :]]


def _differs(
    key: Expr,
    gap: Expr,
    point: Point,
    variables: Domains,
    evaluate: Evaluator,
    at_edge: bool = False,
) -> bool | None:
    """Whether the answer differs from the key here. None where the point does not count."""
    try:
        return bool(evaluate(gap, point, lenient=at_edge).number)
    except Undefined:
        # N!/(2!(N-2)!) is a fair way to write C(N,2), although it has no value at N = 1.
        for name, spelling in variables.items():
            low = (domain := read_domain(spelling)).low
            at_edge |= domain.whole and low is not None and point[name] < low + 3
        return None if at_edge or not list(values_at(key, [point], evaluate)) else True


def _differs_at(point: Point) -> Match:
    """A wrong match that names the point, if the point is simple enough to help a student."""
    if any(x.q > _SIMPLEST or x.height_bits() > 40 for x in point.values()):
        return _OTHER
    return Match(Fit.WRONG, f"it differs from the key at {_written(point)}")


def counterexample(key: Expr, answer: Expr, variables: Domains) -> str:
    """A point at which the two differ that is easy to try by hand, with their values there."""
    evaluate = Evaluator(WORK // 10)
    with suppress(ArithmeticError):
        gap = answer - key
        for point in simple_points(variables):
            if _differs(key, gap, point, variables, evaluate):
                wanted = _value(evaluate(key, point).number)
                given = next(map(_value, values_at(answer, [point], evaluate)), "undefined")
                if given != wanted:
                    return f"at {_written(point)} it is {given}, but the key is {wanted}"
    return ""


def _value(x: Rational) -> str:
    """The number as text: exact if that is short, and otherwise rounded."""
    decimal = approximation(Num(x)) if x.height_bits() > 12 else None
    return f"about {write(decimal)}" if decimal else write(x)


def _written(point: Point) -> str:
    return ", ".join(f"{name} = {value}" for name, value in point.items())


def domains_in(variables: Domains, *trees: Expr) -> dict[str, str]:
    names = {node.text for tree in trees for node in walk(tree) if type(node) is Name}
    return {name: domain for name, domain in variables.items() if name in names}


def numbers_in(expr: Expr) -> list[Rational]:
    return [leaf.value for leaf in walk(expr) if isinstance(leaf, Num)]


def _is_smooth(expr: Expr) -> bool:
    """Whether it is so smooth that being zero at a few random points makes it zero everywhere."""
    for node in walk(expr):
        if type(node) is not Op or node.head in ("+", "-", "*", "/", "exp", "e", "pi"):
            continue
        match node:
            case Op("^", (Op("e"), _)):
                pass
            case Op("^", (_, Num(n) | Op("-", (Num(n),)))) if n.q == 1:
                pass
            case _:
                return False
    return True


def values_at(expr: Expr, points: list[Point], evaluate: Evaluator) -> Iterator[Rational]:
    for point in points:
        with suppress(Undefined):
            yield evaluate(expr, point).number


def rounding_explains(gap: Expr, answer: Expr, points: list[Point], evaluate: Evaluator) -> bool:
    """Whether the gap could be zero, were the answer's decimals roundings of other numbers."""
    typed = {id(leaf) for leaf in walk(answer) if type(leaf) is Num and unrounded(leaf, 2)}

    def others(leaf: Expr) -> list[Rational]:
        return unrounded(leaf, 2) if id(leaf) in typed else []

    for point in points[:6] if typed else ():
        with suppress(Undefined, TooLarge):
            low, high = reach(gap, others, evaluate, point)
            if not low <= 0 <= high:
                return False
    return bool(typed)
