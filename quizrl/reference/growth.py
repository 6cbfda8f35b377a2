"""Dichotomies, by trying every hypothesis."""

from collections.abc import Callable, Iterable
from itertools import combinations, product
from typing import Any, TypeAlias

import numpy as np

Labels: TypeAlias = tuple[bool, ...]


def dichotomies(hypotheses: str, n: int) -> set[Labels]:
    """Every labelling that a hypothesis set gives n well-placed points, by trying its members."""
    x = np.arange(n)
    cuts = np.arange(n + 1) - 0.5
    rays = [x > a for a in cuts]
    intervals = [(a < x) & (x < b) for a in cuts for b in cuts if a <= b]
    members: dict[str, Callable[[], Iterable[Any]]] = {
        "positive-rays": lambda: rays,
        "discs": lambda: [x + 1 < a + 1 for a in cuts],
        "stumps": lambda: [*rays, *(~h for h in rays)],
        "intervals": lambda: intervals,
        "rings": lambda: [(a <= x) & (x <= b) for a in cuts for b in cuts],
        "signed-intervals": lambda: [*intervals, *(~h for h in intervals)],
        "arcs": lambda: [np.roll(h, turn) for h in intervals for turn in range(n)],
        "interval-and-ray": lambda: [g | h for g in intervals for h in rays],
        "two-intervals": lambda: [g | h for g, h in combinations(intervals, 2)],
        "two-points": lambda: [(x == a) | (x == b) for a in range(-1, n) for b in range(-1, n)],
        "convex-sets": lambda: _polygons(n),
    }
    return {tuple(map(bool, labels)) for labels in members[hypotheses]()}


def _polygons(n: int) -> Iterable[Any]:
    """Convex sets that half-planes cut from a disc, seen from n points on its edge."""
    angles = 2 * np.pi * np.arange(n) / n
    cut_off = np.cos(angles[:, None] - angles[None, :]) > 0.999
    return (~cut_off[list(used)].any(axis=0) for used in product([False, True], repeat=n))
