"""One student's paper: its questions, and the points of each part."""

from dataclasses import dataclass
from functools import cached_property

from quizrl.bank.record import Record
from quizrl.exams.roster import Student
from quizrl.notation.tree import Rational

_UNITS = (Rational(1), Rational(1, 2), Rational(1, 4), Rational(1, 10), Rational(1, 20))


@dataclass(frozen=True)
class IssuedQuestion:
    number: int
    record: Record
    shares: tuple[Rational, ...]  # the points of each part

    @cached_property
    def points(self) -> Rational:
        return sum(self.shares, Rational(0))

    @property
    def labels(self) -> list[str]:
        return [f"{self.number}{part.label}" for part in self.record.parts]


@dataclass(frozen=True)
class Paper:
    student: Student
    questions: list[IssuedQuestion]

    @property
    def points(self) -> Rational:
        return sum((question.points for question in self.questions), Rational(0))


def share_out(points: Rational, weights: list[int]) -> tuple[Rational, ...]:
    """The points by weight, in the roundest units that leave each part some."""
    whole = sum(weights)
    for unit in _UNITS:
        count = points / unit
        if count.q == 1 and count * min(weights) * 3 >= whole * 2:
            exact = [count * weight / whole for weight in weights]
            units = [max(int(share.floor()), 1) for share in exact]
            while sum(units) < count:
                units[max(range(len(units)), key=lambda i: exact[i] - units[i])] += 1
            if sum(units) == count:
                return tuple(unit * n for n in units)
    return tuple(points * weight / whole for weight in weights)
