"""Conditions on one variable as sets: the intervals of a domain on which they hold."""

from dataclasses import dataclass
from itertools import groupby, pairwise, product

from flint import fmpq

from quizrl.notation.domains import Domain
from quizrl.notation.evaluate import Evaluator, TooHard, Undefined, satisfies
from quizrl.notation.polynomials import NotRational, as_ratio, real_roots
from quizrl.notation.tree import (
    INFINITY,
    RELATIONS,
    Expr,
    Name,
    Num,
    Op,
    Rational,
    difference,
    joined,
    names_in,
    op,
    substitute,
    walk,
)

MAX_BRANCHES = 16


@dataclass(frozen=True)
class End:
    at: Expr
    closed: bool


@dataclass(frozen=True)
class Interval:
    low: End | None  # None: it runs to the end of the domain
    high: End | None


def solve(condition: Expr, variable: str, domain: Domain, evaluate: Evaluator) -> list[Interval]:
    """The intervals on which relations joined by `and` and `or` hold, in order."""
    marks: list[Expr] = [Num(end) for end in (domain.low, domain.high) if end is not None]
    for node in walk(condition):
        if isinstance(node, Op) and node.head in RELATIONS:
            marks += _turning_points(node, variable, evaluate)
    places: dict[Rational, Expr] = {}
    for mark in marks:
        at = evaluate(mark).number
        if domain.whole:
            places |= {fmpq(n): Num(fmpq(n)) for n in (at.floor(), at.ceil())}
        elif all(evaluate(mark - other).number for other in places.values()):
            places[at] = mark
    # Each mark, and each gap between marks: a value in it, and its two ends.
    cells: list[tuple[Expr, End | None, End | None]] = []
    ordered = [None, *sorted(places), None] if places else [None, None]
    for low, high in pairwise(ordered):
        inside = _between(low, high, domain.whole)
        if inside is not None and inside in domain:
            ends = [None if x is None else End(places[x], False) for x in (low, high)]
            cells.append((Num(inside), ends[0], ends[1]))
        if high is not None and high in domain:
            cells.append((places[high], End(places[high], True), End(places[high], True)))
    evaluate.spend(len(cells) * sum(1 for _ in walk(condition)))
    truths = [_holds(substitute(condition, {variable: cell[0]}), evaluate) for cell in cells]
    intervals = []
    for true, run in groupby(range(len(cells)), key=truths.__getitem__):
        if true:
            first, *rest = run
            last = rest[-1] if rest else first
            low_end = None if first == 0 else _tight(cells[first][1], 1, domain)
            high_end = None if last == len(cells) - 1 else _tight(cells[last][2], -1, domain)
            intervals.append(Interval(low_end, high_end))
    return intervals


def _between(low: Rational | None, high: Rational | None, whole: bool) -> Rational | None:
    if low is None:
        return fmpq(0) if high is None else high - 1
    if high is None:
        return low + 1
    return (low + high) / 2 if not whole else low + 1 if high - low > 1 else None


def _tight(end: End | None, inward: int, domain: Domain) -> End | None:
    """Among whole numbers, `> 737` is `>= 738`."""
    if end and domain.whole and not end.closed and isinstance(end.at, Num):
        return End(Num(end.at.value + inward), True)
    return end


def _turning_points(relation: Op, variable: str, evaluate: Evaluator) -> list[Expr]:
    """Every value at which the relation may change from true to false."""
    for side, other in (relation.args, relation.args[::-1]):
        if side == Name(variable) and not names_in(other):
            return [] if other in (INFINITY, -INFINITY) else [other]
    points = []
    for branch in _branches(difference(relation)):
        try:
            ratio = as_ratio(branch, variable, evaluate)
        except NotRational:
            raise NotRational(f"solve this for {variable}") from None
        points += real_roots(ratio.top, evaluate) + real_roots(ratio.bottom, evaluate)
    return points


def _branches(expr: Expr) -> list[Expr]:
    """The formulas that a tree with abs, max or min is equal to, piece by piece."""
    if not isinstance(expr, Op):
        return [expr]
    inner = [_branches(arg) for arg in expr.args]
    if expr.head in ("abs", "max", "min") and not names_in(expr):
        return [expr]
    if expr.head == "abs":
        pieces = iter([*inner[0], *[-branch for branch in inner[0]]])
    elif expr.head in ("max", "min"):
        pieces = (branch for branches in inner for branch in branches)
    else:
        pieces = (Op(expr.head, args) for args in product(*inner))
    branches = [piece for piece, _ in zip(pieces, range(MAX_BRANCHES + 1), strict=False)]
    if len(branches) > MAX_BRANCHES:
        raise TooHard("this has too many cases to solve")
    return branches


def _holds(condition: Expr, evaluate: Evaluator) -> bool:
    assert isinstance(condition, Op)
    if condition.head in ("and", "or"):
        parts = (_holds(arg, evaluate) for arg in condition.args)
        return all(parts) if condition.head == "and" else any(parts)
    left, right = ({INFINITY: 1, -INFINITY: -1}.get(side, 0) for side in condition.args)
    try:
        gap = fmpq(left - right) if left or right else evaluate(difference(condition)).number
    except Undefined:
        return False
    return satisfies(condition.head, gap)


def written(intervals: list[Interval], variable: str, domain: Domain) -> Expr:
    """The intervals as inequalities, each solved for the variable."""
    x = Name(variable)
    pieces: list[Expr] = []
    for interval in intervals:
        low, high = interval.low, interval.high
        if low and low == high:
            pieces.append(op("=", x, low.at))
        elif low and high:
            pieces.append(op("and", op(_less(low), low.at, x), op(_less(high), x, high.at)))
        elif low:
            pieces.append(op(">=" if low.closed else ">", x, low.at))
        elif high:
            pieces.append(op(_less(high), x, high.at))
        elif domain.low is not None:
            pieces.append(op(">=" if domain.has_low else ">", x, domain.low))
        else:
            pieces.append(op("<", x, INFINITY))
    return joined("or", pieces) if pieces else op("in", x, Op("{}"))


def _less(end: End) -> str:
    return "<=" if end.closed else "<"
