"""The values that a variable may take, and fixed points at which to compare formulas."""

import hashlib
import re
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from functools import lru_cache
from itertools import groupby

from flint import fmpq

from quizrl.errors import InputError
from quizrl.notation.evaluate import Point, TooHard, evaluate
from quizrl.notation.parser import read
from quizrl.notation.tree import INFINITY, Op, Rational

MAX_SIZE_BITS = 4096

_WHOLE_OFFSETS = (3, 0, 22, 1, 67, 2, 8, 5, 130, 13, 4, 41)
_SIMPLE = [fmpq(x) for x in "1/2 2 3 1 4 1/4 3/4 5 10 1/10 0 -1 -2 -1/2".split()]
_SIZES = (1, 10, fmpq(1, 10), 3, 100, fmpq(1, 100), 30, 1000)


@dataclass(frozen=True)
class Domain:
    """An interval of reals or of whole numbers. A missing end is infinite."""

    low: Rational | None = None
    high: Rational | None = None
    has_low: bool = False
    has_high: bool = False
    whole: bool = False

    def __contains__(self, x: Rational) -> bool:
        return (
            (self.low is None or (x >= self.low if self.has_low else x > self.low))
            and (self.high is None or (x <= self.high if self.has_high else x < self.high))
            and (not self.whole or x.q == 1)
        )

    def sample(self, turn: int, share: Rational) -> Rational:
        """A value for this turn. The turns go through small, large and near each end."""
        if self.whole:
            offset = _WHOLE_OFFSETS[turn] if turn < len(_WHOLE_OFFSETS) else (share * 60).floor()
            return fmpq(offset) * (-1) ** turn if self.low is None else self.low + offset
        if self.low is not None and self.high is not None:
            place = share if turn % 2 == 0 else 1 - share / 50 if turn % 4 == 1 else share / 50
            return self.low + (self.high - self.low) * place
        size = share * _SIZES[turn % len(_SIZES)]
        if self.low is not None:
            return self.low + size
        if self.high is not None:
            return self.high - size
        return size if share.p % 2 else -size


@lru_cache(maxsize=256)
def read_domain(spelling: str) -> Domain:
    """`real`, `integer`, `integer>=1`, or an interval such as `[0,1)` or `(0,oo)`."""
    squeezed = spelling.replace(" ", "").lower()
    if squeezed == "real":
        return Domain()
    if found := re.fullmatch(r"integer(?:>=(-?[0-9]{1,9}))?", squeezed):
        return Domain(fmpq(int(found[1])) if found[1] else None, has_low=True, whole=True)
    if found := re.fullmatch(r"([\[(])0,(1|oo)([\])])", squeezed):  # most are, and need no parser
        high = fmpq(1) if found[2] == "1" else None
        return Domain(fmpq(0), high, found[1] == "[", found[3] == "]")
    try:
        match read(squeezed, lists=True):
            case Op("()" | "[]" | "(]" | "[)" as pair, (first, last)):
                low = None if first == -INFINITY else evaluate(first).number
                high = None if last == INFINITY else evaluate(last).number
                if low is None or high is None or low < high:
                    return Domain(low, high, pair[0] == "[", pair[1] == "]")
    except (InputError, ArithmeticError):
        pass
    raise InputError(f"'{spelling}' is not a domain: write real, integer>=1, [0,1) or (0,oo)")


def sample_points(variables: Mapping[str, str], count: int) -> list[Point]:
    """Points inside the variables' domains, the same on every machine."""
    columns = [_samples(domain, place, count) for place, domain in enumerate(variables.values())]
    return [dict(zip(variables, row, strict=True)) for row in zip(*columns, strict=True)] or [{}]


@lru_cache(maxsize=256)
def _samples(spelling: str, place: int, count: int) -> list[Rational]:
    domain = read_domain(spelling)
    values = []
    for turn in range(count):
        noise = int.from_bytes(hashlib.sha256(f"{place} {turn}".encode()).digest()[:4])
        shuffled = (turn * (2 * place + 1) + place) % count if domain.whole else turn
        values.append(domain.sample(shuffled, fmpq(noise % 10006 + 1, 10007)))
    return values


def simple_points(variables: Mapping[str, str]) -> Iterator[Point]:
    """Points that are easy to try by hand. Two variables seldom get the same value."""
    columns = {name: _simple_values(spelling) for name, spelling in variables.items()}
    if columns and all(columns.values()):
        for turn in range(max(map(len, columns.values()))):
            yield {x: xs[(turn + i) % len(xs)] for i, (x, xs) in enumerate(columns.items())}


@lru_cache(maxsize=256)
def _simple_values(spelling: str) -> list[Rational]:
    domain = read_domain(spelling)
    return [x for x in _SIMPLE if x in domain]


def edge_points(variables: Mapping[str, str], sizes: list[Rational], far: bool) -> list[Point]:
    """Points at the domains' ends, at zero, at and past these numbers, and perhaps very far out.

    Each variable goes there alone, and then all go together. Far out, they go with every sign.
    """
    if any(size.height_bits() > MAX_SIZE_BITS for size in sizes):
        raise TooHard("the numbers in this are too large to compare it everywhere")
    sizes = sorted(_distinct(abs(size) for size in sizes if size), key=fmpq.height_bits)[-3:]
    marks = [fmpq(0), *(x for size in sizes for x in (size, 2 * size + 1, 1 / (2 * size + 1)))]
    marks += [fmpq(1009), fmpq(1, 1009), fmpq(10**60 + 1), fmpq(1, 10**60)] if far else []
    columns = {}
    for name, spelling in variables.items():
        domain = read_domain(spelling)
        origins = [end for end in (domain.low, domain.high) if end is not None] or [fmpq(0)]
        values = (y for origin in origins for x in marks for y in (origin + x, origin - x))
        columns[name] = _distinct(filter(domain.__contains__, values))
    base = sample_points(variables, 4)[0]
    points: list[Point] = [{**base, name: x} for name in columns for x in columns[name]]
    if len(columns) > 1:
        filled = {name: column for name, column in columns.items() if column}
        for end in (0, 1, -2, -1):
            points.append({**base, **{name: xs[end % len(xs)] for name, xs in filled.items()}})
    return points + (_corners(variables, base, 1009 * max([fmpq(1), *sizes])) if far else [])


def _distinct(numbers: Iterable[Rational]) -> list[Rational]:
    """In rising order. A set would be slower, since a fraction is slow to hash."""
    return [x for x, _ in groupby(sorted(numbers))]


def _corners(variables: Mapping[str, str], base: Point, size: Rational) -> list[Point]:
    """The variables with no ends are far out, with each pattern of signs on five in a row."""
    free = [name for name, x in variables.items() if read_domain(x) == Domain()]
    return [
        {**base, **{x: size * (7 + i) * (-1) ** (signs >> i % 5 & 1) for i, x in enumerate(free)}}
        for signs in range(2 ** min(len(free), 5) if len(free) > 1 else 0)
    ]
