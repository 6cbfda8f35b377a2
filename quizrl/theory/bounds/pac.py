"""PAC learning of a box by the tightest fit (Mohri, Rostamizadeh and Talwalkar, section 2.1).

Inputs are uniform on [0, L] in each coordinate. A threshold and an interval are boxes on a line.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from math import prod
from typing import TypeAlias

from quizrl.errors import InputError
from quizrl.notation.printer import tex
from quizrl.notation.tree import Expr, Name, Rational, joined, lift, op, power, times
from quizrl.theory.bounds.hoeffding import least_size
from quizrl.theory.bounds.logarithms import base_ten
from quizrl.theory.slips import BASE_TEN
from quizrl.worksheet import Sheet, Slip

Point: TypeAlias = Sequence[Rational]
Side: TypeAlias = tuple[int, int]  # an axis, and 0 for its lower end or 1 for its upper

# The sides that a hypothesis can move. The others lie on the border of the input space.
SHAPES: dict[str, tuple[Side, ...]] = {
    "threshold": ((0, 0),),
    "interval": ((0, 0), (0, 1)),
    "corner": ((0, 1), (1, 1)),
    "column": ((0, 0), (0, 1), (1, 1)),
    "rectangle": ((0, 0), (0, 1), (1, 0), (1, 1)),
}

SIZE_FOR_CHANCE = Slip("size-for-chance", "gave the size of the region, not its probability")
SHARE_OF_TARGET = Slip("share-of-target", "divided by the size of the target, not of all inputs")
WHOLE_EPSILON = Slip("whole-epsilon", "gave each strip all of epsilon")
ONE_STRIP = Slip("one-strip", "left out the union bound over the strips")
STRIP_HIT = Slip("strip-hit", "found the chance that the strip is hit, not that it is missed")


@dataclass(frozen=True)
class Box:
    shape: str
    edges: Sequence[Rational]  # the place of each side that can move
    length: Rational

    def __post_init__(self) -> None:
        if len(self.edges) != len(self.sides):
            raise InputError(f"edges: the shape {self.shape} needs {len(self.sides)} of them")
        if not all(0 <= low <= high <= self.length for low, high in self.ranges):
            raise InputError("edges: each must lie in [0, L], and a lower one before its upper one")

    @property
    def sides(self) -> tuple[Side, ...]:
        return SHAPES[self.shape]

    @property
    def dimension(self) -> int:
        return self.sides[-1][0] + 1

    @property
    def ranges(self) -> list[tuple[Rational, Rational]]:
        at = dict(zip(self.sides, self.edges, strict=True))
        axes = range(self.dimension)
        return [(at.get((i, 0), Rational(0)), at.get((i, 1), self.length)) for i in axes]

    @property
    def size(self) -> Expr:
        return joined("*", [lift(high) - low if low else high for low, high in self.ranges])

    @property
    def probability(self) -> Rational:
        return prod(((high - low) / self.length for low, high in self.ranges), start=Rational(1))

    @property
    def tex(self) -> str:
        return r" \times ".join(f"[{tex(low)}, {tex(high)}]" for low, high in self.ranges)

    def contains(self, point: Point) -> bool:
        return all(low <= x <= high for x, (low, high) in zip(point, self.ranges, strict=True))

    def tightest(self, points: Sequence[Point]) -> "Box":
        """The smallest box of this shape that holds the points which this one holds."""
        if any(len(x) != self.dimension or min(x) < 0 or max(x) > self.length for x in points):
            raise InputError(f"points: give each {self.dimension} coordinate(s) in [0, L]")
        if not (inside := list(filter(self.contains, points))):
            raise InputError("points: at least one must lie in the target")
        edges = [(max if end else min)(x[axis] for x in inside) for axis, end in self.sides]
        return Box(self.shape, edges, self.length)


def fit_error(sheet: Sheet, target: Box, points: Sequence[Point]) -> Name:
    g = target.tightest(points)
    gap, space = target.size - g.size, power(lift(target.length), target.dimension)
    slips = {SIZE_FOR_CHANCE: gap, SHARE_OF_TARGET: gap / target.size}
    why = f"The tightest fit is $g = {g.tex}$. It errs only on the rest of the target."
    return sheet.step("E_out", gap / space, slips, why=why)


def failure_bound(sheet: Sheet, k: Name, epsilon: Name, n: Name) -> Name:
    """P, the chance that n examples miss one strip, and U, the union bound over all k."""
    why = r"Each strip has probability $\varepsilon/k$, and the examples miss it independently."
    missed, whole = (1 - epsilon / k) ** n, (1 - epsilon) ** n
    slips = {STRIP_HIT: 1 - missed} | _if_several(k, {WHOLE_EPSILON: whole})
    chance = sheet.step("P", missed, slips, why=why)
    why = (
        r"If every strip holds an example, $g$ errs only within the strips, so $E_\text{out} \le "
        r"\varepsilon$. A larger error needs some strip to be missed: take the union bound."
    )
    return sheet.step("U", k * chance, _if_several(k, {ONE_STRIP: chance}), why=why)


def sample_size(sheet: Sheet, k: Name, epsilon: Name, delta: Name) -> Name:
    size = k / epsilon * op("ln", k / delta)
    slips = {
        WHOLE_EPSILON: op("ln", k / delta) / epsilon,
        ONE_STRIP: times(k / epsilon, op("ln", 1 / delta)),
    }
    why = r"The bound is at most $k\, e^{-\varepsilon N/k}$. Set this to $\delta$, and solve."
    return least_size(
        sheet, "N_min", (size, _if_several(k, slips) | {BASE_TEN: base_ten(size)}), why=why
    )


def _if_several(k: Name, slips: dict[str, Expr]) -> dict[str, Expr]:
    return {} if k.value == lift(1) else slips
