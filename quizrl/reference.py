"""Second methods for checking keys: NumPy and brute force, sharing no code with the solvers."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from itertools import combinations, product
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

Vector: TypeAlias = NDArray[np.float64]
Labels: TypeAlias = tuple[bool, ...]


def discounted_sum(rewards: Sequence[Any], gamma: Any) -> float:
    values = np.array([float(r) for r in rewards[:1500]])
    return float(values @ float(gamma) ** np.arange(len(values)))


class Arrays:
    """An MDP with one row of P and one entry of R for each pair of a state and an action."""

    def __init__(self, transitions: Mapping[str, Mapping[str, Iterable[Any]]], gamma: Any) -> None:
        self.states, self.gamma = list(transitions), float(gamma)
        self.pairs = [(s, a) for s, row in transitions.items() for a in row]
        self.P = np.zeros((len(self.pairs), len(self.states)))
        self.R = np.zeros(len(self.pairs))
        for row, (s, a) in enumerate(self.pairs):
            for probability, successor, reward in transitions[s][a]:
                self.R[row] += float(probability) * float(reward)
                if successor in self.states:
                    self.P[row, self.states.index(successor)] += float(probability)

    def vector(self, values: Mapping[str, Any]) -> Vector:
        return np.array([float(values[state]) for state in self.states])

    def weights(self, policy: Mapping[str, Mapping[str, Any]]) -> Vector:
        """The policy as a matrix from pairs to states."""
        return np.array(
            [[float(policy[s].get(a, 0)) * (s == t) for t, a in self.pairs] for s in self.states]
        )

    def q(self, v: Vector) -> Vector:
        return self.R + self.gamma * self.P @ v

    def v(self, policy: Mapping[str, Mapping[str, Any]]) -> Vector:
        weights = self.weights(policy)
        system = np.eye(len(self.states)) - self.gamma * weights @ self.P
        return np.asarray(np.linalg.solve(system, weights @ self.R), dtype=float)

    def sweep(self, v: Vector, policy: Any, in_place: bool) -> Vector:
        new = v.copy()
        for i, state in enumerate(self.states):
            q = self.q(new if in_place else v)
            mine = [x for x, (s, _) in zip(q, self.pairs, strict=True) if s == state]
            new[i] = self.weights(policy)[i] @ q if policy else max(mine)
        return new

    def greedy(self, v: Vector) -> list[tuple[str, ...]]:
        q, top = self.q(v), self.sweep(v, None, in_place=False)
        scored = list(zip(self.pairs, q, strict=True))
        return [
            tuple(a for (s, a), x in scored if s == state and np.isclose(x, top[i]))
            for i, state in enumerate(self.states)
        ]

    def optimal(self) -> tuple[Vector, int]:
        """v*, and how many deterministic policies earn it, by trying them all."""
        choices = [[a for s, a in self.pairs if s == state] for state in self.states]
        values = np.array(
            [
                self.v({s: {a: 1} for s, a in zip(self.states, picks, strict=True)})
                for picks in product(*choices)
            ]
        )
        best = values.max(axis=0)
        return best, int(np.isclose(values, best).all(axis=1).sum())

    def by_state(self, letter: str, values: Iterable[Any]) -> dict[str, Any]:
        return {f"{letter}({s})": x for s, x in zip(self.states, values, strict=True)}

    def by_pair(self, letter: str, values: Iterable[Any]) -> dict[str, Any]:
        return {f"{letter}({s},{a})": x for (s, a), x in zip(self.pairs, values, strict=True)}

    def trials(self) -> list[tuple[dict[str, float], Vector, Vector]]:
        """Arbitrary values of v and q, at which to compare the two sides of an equation."""
        generator = np.random.default_rng(0)
        sizes = len(self.states), len(self.pairs)
        drawn = [[generator.integers(-99, 99, n).astype(float) for n in sizes] for _ in range(3)]
        return [(self.by_state("v_pi", v) | self.by_pair("q_pi", q), v, q) for v, q in drawn]


def least(holds: Callable[[int], bool]) -> int:
    """The least positive whole number that passes a test which all larger ones pass too."""
    low, high = 0, 10**15
    while high - low > 1:
        middle = (low + high) // 2
        low, high = (low, middle) if holds(middle) else (middle, high)
    return high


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
