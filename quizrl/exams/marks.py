"""The marks and points of one paper."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from quizrl.answers import Response
from quizrl.bank.marking import mark_parts
from quizrl.bank.record import Record
from quizrl.bank.variant import SolvedPart
from quizrl.exams.blueprint_file import Settings
from quizrl.exams.paper import IssuedQuestion, Paper
from quizrl.exams.regrade import current
from quizrl.exams.roster import Student
from quizrl.notation.tree import Rational
from quizrl.worksheet.marking import Mark, Outcome

# What a spreadsheet leaves of 1/2 or -gamma*V. A date in words cannot be read in any case.
_SPOILT = re.compile(r"\d{1,4}([-/.])\d{1,2}\1\d{2,4}( .*)?|#[^\s]+[?!]|#N/A")
_WORST_FIRST = (Outcome.PENDING, Outcome.WRONG, Outcome.CARRIED, Outcome.RIGHT)


@dataclass(frozen=True)
class MarkedPart:
    label: str
    part: SolvedPart
    typed: str
    marks: list[Mark]
    earned: Rational
    points: Rational

    @property
    def outcome(self) -> Outcome:
        return min((mark.outcome for mark in self.marks), key=_WORST_FIRST.index)


@dataclass(frozen=True)
class MarkedQuestion:
    record: Record
    parts: list[MarkedPart]
    note: str  # what has changed since the paper was issued

    @property
    def earned(self) -> Rational:
        return sum((part.earned for part in self.parts), Rational(0))

    @property
    def points(self) -> Rational:
        return sum((part.points for part in self.parts), Rational(0))


@dataclass(frozen=True)
class Result:
    student: Student
    questions: list[MarkedQuestion]

    @property
    def parts(self) -> list[MarkedPart]:
        return [part for question in self.questions for part in question.parts]

    @property
    def total(self) -> Rational:
        return sum((question.earned for question in self.questions), Rational(0))

    @property
    def most(self) -> Rational:
        return sum((question.points for question in self.questions), Rational(0))

    @property
    def pending(self) -> int:
        return sum(part.outcome == Outcome.PENDING for part in self.parts)


def mark_paper(
    paper: Paper, answers: Mapping[str, str], settings: Settings, bank: Path | None
) -> Result:
    return Result(
        paper.student, [_mark(question, answers, settings, bank) for question in paper.questions]
    )


def _mark(
    question: IssuedQuestion, answers: Mapping[str, str], settings: Settings, bank: Path | None
) -> MarkedQuestion:
    record, variant, note = current(question.record, bank)
    typed = [answers.get(label, "") for label in question.labels]
    marks = mark_parts(
        record.parts, list(map(_checked, typed)), variant.worksheet if variant else None
    )
    shares = {Outcome.RIGHT: Rational(1), Outcome.CARRIED: settings.carried}
    parts = []
    for index, (part, boxes) in enumerate(zip(record.parts, marks, strict=True)):
        credit = [shares.get(m.outcome, settings.method if m.slip else Rational(0)) for m in boxes]
        points = question.shares[index]
        earned = points * sum(credit, Rational(0)) / len(boxes)
        parts.append(MarkedPart(question.labels[index], part, typed[index], boxes, earned, points))
    return MarkedQuestion(record, parts, note)


def _checked(typed: str) -> str | Response[Any]:
    if _SPOILT.fullmatch(typed):
        return Response(trouble="a spreadsheet seems to have turned this into a date or an error")
    return typed
