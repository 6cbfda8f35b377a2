"""Conditions on one variable as sets: the intervals of a domain on which they hold."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import groupby, pairwise
from operator import itemgetter

from flint import fmpq

from quizrl.notation.crossings import searched_points, turning_points
from quizrl.notation.domains import Domain
from quizrl.notation.evaluate import Evaluator, Point, TooLarge, Undefined, satisfies
from quizrl.notation.roots import NotRational
from quizrl.notation.tree import (
    INFINITY,
    RELATIONS,
    Expr,
    Name,
    Num,
    Op,
    Rational,
    joined,
    op,
    substitute,
    walk,
)

_BELOW_ALL = -INFINITY
_VALUE = itemgetter(0)


@dataclass(frozen=True)
class End:
    at: Expr
    closed: bool
    searched: bool = False  # it is known to some 15 digits


@dataclass(frozen=True)
class Interval:
    low: End | None  # None: it runs to the end of the domain
    high: End | None


def solve(
    condition: Expr,
    variable: str,
    domain: Domain,
    evaluate: Evaluator,
    hints: Sequence[Expr] | None = None,
) -> list[Interval]:
    """The intervals on which relations joined by `and` and `or` hold, in order.

    With `hints`, a relation that algebra cannot solve is searched, starting around them.
    """
    marks: list[Expr] = [Num(end) for end in (domain.low, domain.high) if end is not None]
    crossing: dict[Expr, Op] = {}  # the relation whose sides are equal at each searched mark
    for node in walk(condition):
        if isinstance(node, Op) and node.head in RELATIONS:
            evaluate.spend(60)
            try:
                marks += turning_points(node, variable, evaluate)
            except (NotRational, TooLarge):
                if hints is None:
                    raise
                exact, near = searched_points(node, variable, domain, hints, evaluate)
                marks += exact + near
                crossing |= dict.fromkeys(() if domain.whole else near, node)
    # Each mark, and each gap between marks: a value in it, and its two ends.
    cells: list[tuple[Expr, End | None, End | None]] = []
    ordered = [(None, None), *_in_order(marks, domain.whole, evaluate), (None, None)]
    for (low, below), (high, above) in pairwise(ordered):
        inside = _between(low, high, domain.whole)
        if inside is not None and inside in domain:
            ends = [End(x, False, x in crossing) if x else None for x in (below, above)]
            cells.append((Num(inside), ends[0], ends[1]))
        if high is not None and above and high in domain:
            end = End(above, True, above in crossing)
            cells.append((above, end, end))
    evaluate.spend(len(cells) * len(walk(condition)))

    def is_true_at(x: Expr) -> bool:
        tied = _tied(condition, crossing.get(x)) if crossing else condition
        if type(x) is Num:
            return is_true(tied, evaluate, {variable: x.value})
        return is_true(substitute(tied, {variable: x}), evaluate)

    truths = [is_true_at(x) for x, _, _ in cells]
    intervals = []
    for true, run in groupby(range(len(cells)), key=truths.__getitem__):
        if true:
            first, *rest = run
            last = rest[-1] if rest else first
            low_end = None if first == 0 else _tight(cells[first][1], 1, domain)
            high_end = None if last == len(cells) - 1 else _tight(cells[last][2], -1, domain)
            intervals.append(Interval(low_end, high_end))
    return intervals


def _tied(condition: Expr, relation: Op | None) -> Expr:
    """The condition, with the two sides of one of its relations made equal."""
    if relation and isinstance(condition, Op) and condition.head in ("and", "or"):
        return Op(condition.head, tuple(_tied(arg, relation) for arg in condition.args))
    return op(relation.head, 0, 0) if relation and condition is relation else condition


def _in_order(marks: list[Expr], whole: bool, evaluate: Evaluator) -> list[tuple[Rational, Expr]]:
    """The different marks, or the whole numbers on both sides of them, each after its value."""
    places: list[tuple[Rational, Expr]] = []
    for mark in marks:
        at = evaluate(mark).number
        if whole:
            places += [(fmpq(n), Num(fmpq(n))) for n in (at.floor(), at.ceil())]
        elif all(at != y and _differ(mark, at, x, y, evaluate) for y, x in places):
            places.append((at, mark))
    return [next(same) for _, same in groupby(sorted(places, key=_VALUE), key=_VALUE)]


def _differ(a: Expr, at: Rational, b: Expr, other: Rational, evaluate: Evaluator) -> bool:
    """Whether two marks differ, given approximations of them."""
    evaluate.spend(2)
    return abs(at - other) * 10**30 > abs(at) or bool(evaluate(a - b).number)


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


def is_true(condition: Expr, evaluate: Evaluator, point: Point | None = None) -> bool:
    """Whether a condition holds, with `point` for any variable. With no value, it does not."""
    assert isinstance(condition, Op)
    if condition.head in ("and", "or"):
        parts = (is_true(arg, evaluate, point) for arg in condition.args)
        return all(parts) if condition.head == "and" else any(parts)
    a, b = condition.args
    infinite = _infinite_sign(a), _infinite_sign(b)
    try:
        gap = fmpq(infinite[0] - infinite[1]) if any(infinite) else evaluate(a - b, point).number
    except Undefined:
        return False
    return satisfies(condition.head, gap)


def _infinite_sign(side: Expr) -> int:
    return (side == INFINITY) - (side == _BELOW_ALL) if type(side) is Op else 0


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
    return (
        joined("or", pieces)
        if pieces
        else op("<", x, -INFINITY if domain.low is None else domain.low)
    )


def _less(end: End) -> str:
    return "<=" if end.closed else "<"
