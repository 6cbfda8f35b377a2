"""Random choices that come out the same on every machine and version of Python."""

import random
from collections.abc import Iterable, Sequence
from functools import cache
from typing import TypeVar

from quizrl.notation.reading import read_rational
from quizrl.notation.tree import Rational

T = TypeVar("T")


@cache
def _numbers(options: str) -> list[Rational]:
    return list(map(read_rational, options.split()))


class Draws:
    """Python promises a stable stream only for `random()`, so everything is built on that."""

    def __init__(self, seed: str) -> None:
        self._source = random.Random(seed)

    def chance(self, probability: float) -> bool:
        return self._source.random() < probability

    def between(self, low: int, high: int) -> int:
        """A whole number from `low` to `high`, both included."""
        return low + int(self._source.random() * (high - low + 1))

    def choice(self, options: Sequence[T]) -> T:
        return options[self.between(0, len(options) - 1)]

    def number(self, options: str) -> Rational:
        """One of the exact numbers in a list such as "0.5 0.8 2/3"."""
        return self.choice(_numbers(options))

    def sample(self, options: Iterable[T], count: int) -> list[T]:
        """Different options, in random order."""
        pool = list(options)
        return [pool.pop(self.between(0, len(pool) - 1)) for _ in range(min(count, len(pool)))]

    def shuffled(self, options: Sequence[T]) -> list[T]:
        return self.sample(options, len(options))
