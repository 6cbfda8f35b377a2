"""One student's script, and its parts once they are marked."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

from quizrl.answers import Response
from quizrl.bank.record import Record
from quizrl.bank.variant import SolvedPart
from quizrl.exams.decisions import Ruling
from quizrl.exams.paper import StoredQuestion
from quizrl.exams.roster import Student
from quizrl.exams.submissions import Contents
from quizrl.notation.tree import Rational
from quizrl.worksheet.marking import Mark, Outcome

BY_HAND = "marked by hand"
NONE, ALL = Rational(0), Rational(1)
FINAL_ANSWER = re.compile(r"(?im)^\W{0,3}(?:final )?(?:answer|ans|ответ)\**\s*[:=]\**")


@dataclass(frozen=True)
class Script:
    """One student's paper and answers, as plain data that another process can mark."""

    student: Student
    paper: str
    questions: Sequence[StoredQuestion]
    cells: Mapping[str, str]
    rulings: Mapping[str, Ruling]
    late: bool
    lack: str = ""  # why there are no answers, so that a person must mark every part
    has_late_file: bool = False  # which does not count

    @cached_property
    def contents(self) -> Contents:
        return Contents.of(self.cells)

    def doubt(self, label: str) -> str:
        return self.lack or self.contents.doubts.get(label, "")

    def answer(self, label: str, part: SolvedPart) -> str | Response[Any]:
        """What there is to judge. Of working that ends in `Answer: 26`, it is that last line."""
        if doubt := self.doubt(label):
            return Response(trouble=doubt)
        text = self.contents.texts.get(label, "")
        if "\n" in text and part.kind != "written":
            _, *ends = FINAL_ANSWER.split(text)
            if len(ends) == 1 and ends[0].strip():
                return ends[0].strip()
        return text


@dataclass(frozen=True)
class MarkedPart:
    label: str
    part: SolvedPart
    typed: str
    marks: list[Mark]
    points: Rational
    share: Rational
    outcome: Outcome
    decided: str = ""  # what staff have decided that gives it this mark
    comment: str = ""
    is_on_paper: bool = False  # a person gave it points, which `typed` holds
    doubt: str = ""  # why `typed` may not be their answer

    @property
    def earned(self) -> Rational:
        return self.share * self.points

    @property
    def is_open_to_doubt(self) -> bool:
        return bool(self.typed) and self.outcome != Outcome.RIGHT and not self.decided

    def held(self, reason: str) -> "MarkedPart":
        marks = [Mark(Outcome.PENDING, "", reason)]
        return replace(self, marks=marks, share=NONE, outcome=Outcome.PENDING)

    def given(self, share: Rational, decided: str) -> "MarkedPart":
        outcome = Outcome.RIGHT if share == 1 else Outcome.WRONG
        return replace(self, marks=[], share=share, outcome=outcome, decided=decided)


@dataclass(frozen=True)
class MarkedQuestion:
    record: Record
    parts: list[MarkedPart]
    note: str  # what has changed since the paper was issued

    @property
    def earned(self) -> Rational:
        return sum((part.earned for part in self.parts), NONE)

    @property
    def points(self) -> Rational:
        return sum((part.points for part in self.parts), NONE)
