"""The marks and points of one paper, with what staff have decided."""

import re
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path
from typing import Any

from quizrl.answers import Response
from quizrl.bank.marking import mark_parts, responses
from quizrl.bank.record import Record
from quizrl.bank.variant import SolvedPart, Variant
from quizrl.errors import InputError
from quizrl.exams.blueprint_file import Settings
from quizrl.exams.decisions import Correction, Remedy, Ruling, corrected_points
from quizrl.exams.paper import IssuedQuestion, StoredQuestion
from quizrl.exams.regrade import current
from quizrl.exams.roster import Student
from quizrl.exams.submissions import POINTS
from quizrl.notation.reading import read_rational
from quizrl.notation.tree import Rational
from quizrl.worksheet.marking import Mark, Outcome, mark_alone

BY_HAND = "marked by hand"
SPOILT = "a spreadsheet seems to have turned this into a date or an error"

# What a spreadsheet leaves of 1/2, 1:2 or -gamma*V.
_DATE = re.compile(
    r"\d{1,4}([-/.])\d{1,2}\1\d{2,4}( .*)?|\d\d?:\d\d:\d\d( [AP]M)?|#[^\s]+[?!]|#N/A"
)
# These may be answers too, and are doubted only where they are wrong: 2-Jan, or a day's number.
_PERHAPS_A_DATE = re.compile(r"\d\d?[-. ]+[^\W\d]{3,4}\.?|[^\W\d]{3}-\d\d|4[5-9]\d{3}")
_WORST_FIRST = (Outcome.PENDING, Outcome.WRONG, Outcome.CARRIED, Outcome.RIGHT)
_NONE, _ALL = Rational(0), Rational(1)


@dataclass(frozen=True)
class Script:
    """One student's paper and answers, as plain data that another process can mark."""

    student: Student
    paper: str
    questions: Sequence[StoredQuestion]
    answers: Mapping[str, str]
    rulings: Mapping[str, Ruling]
    late: bool

    @cached_property
    def has_points(self) -> bool:
        return any(label.endswith(POINTS) for label in self.answers)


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

    @property
    def earned(self) -> Rational:
        return self.share * self.points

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
        return sum((part.earned for part in self.parts), _NONE)

    @property
    def points(self) -> Rational:
        return sum((part.points for part in self.parts), _NONE)


@dataclass
class Examiner:
    settings: Settings
    bank: Path | None
    corrections: Sequence[Correction]
    is_shared: bool  # students share papers, so each is solved only once
    _solved: dict[StoredQuestion, tuple[IssuedQuestion, Variant | None, str]] = field(
        default_factory=dict
    )

    def mark(self, script: Script) -> list[MarkedQuestion]:
        return [self._question(stored, script) for stored in script.questions]

    def solved(self, stored: StoredQuestion) -> tuple[IssuedQuestion, Variant | None, str]:
        """The question with the key that counts, its solver's run, and what has changed."""
        if stored in self._solved:
            return self._solved[stored]
        issued = stored.opened()
        record, variant, note = current(issued.record, self.bank)
        found = replace(issued, record=record), variant, note
        return self._solved.setdefault(stored, found) if self.is_shared else found

    def _question(self, stored: StoredQuestion, script: Script) -> MarkedQuestion:
        question, variant, note = self.solved(stored)
        labels, parts = question.labels, question.record.parts
        made = [c for c in self.corrections if c.paper in ("", script.paper)]
        worth = corrected_points(question.number, labels, question.shares, made)
        typed = [script.answers.get(label, "") for label in labels]
        seen = [
            _by_hand(script, question, x)[0] or text for x, text in zip(labels, typed, strict=True)
        ]
        rulings = [
            ruling if (ruling := script.rulings.get(label)) and ruling.typed == text else None
            for label, text in zip(labels, seen, strict=True)
        ]
        meant = [(r and r.read_as) or _checked(x) for r, x in zip(rulings, typed, strict=True)]
        marks = mark_parts(parts, meant, variant.worksheet if variant else None)
        marked = []
        for i, label in enumerate(labels):
            mine = [c for c in made if c.target in (label, str(question.number))]
            part = self._part(label, parts[i], meant[i], marks[i], worth[i], mine)
            part = _with_points(replace(part, typed=seen[i]), *_by_hand(script, question, label))
            marked.append(_decided(part, mine, rulings[i], script.rulings.get(label)))
        return MarkedQuestion(question.record, marked, note)

    def _part(
        self,
        label: str,
        part: SolvedPart,
        meant: str | Response[Any],
        marks: list[Mark],
        points: Rational,
        made: Sequence[Correction],
    ) -> MarkedPart:
        decided = ""
        for correction in made:
            if (accepted := _accepting(correction, part, meant, marks)) != marks:
                marks, decided = accepted, str(correction)
        if isinstance(meant, str) and _PERHAPS_A_DATE.fullmatch(meant):
            marks = list(map(_doubted, marks))
        shares = {Outcome.RIGHT: _ALL, Outcome.CARRIED: self.settings.carried}
        credit = (shares.get(m.outcome, self.settings.method if m.slip else _NONE) for m in marks)
        outcome = min((mark.outcome for mark in marks), key=_WORST_FIRST.index)
        share = sum(credit, _NONE) / len(marks)
        return MarkedPart(label, part, "", marks, points, share, outcome, decided)


def _checked(typed: str) -> str | Response[Any]:
    return Response(trouble=SPOILT) if _DATE.fullmatch(typed) else typed


def _doubted(mark: Mark) -> Mark:
    is_unexplained = mark.outcome == Outcome.WRONG and not mark.slip
    is_unread = mark.outcome == Outcome.PENDING and not mark.read_as
    return Mark(Outcome.PENDING, "", SPOILT) if is_unexplained or is_unread else mark


def _accepting(
    correction: Correction, part: SolvedPart, meant: str | Response[Any], marks: list[Mark]
) -> list[Mark]:
    if correction.remedy == Remedy.SLIP:
        fits = [correction.value.casefold() in mark.slip.casefold() for mark in marks]
    elif correction.remedy == Remedy.ACCEPT:
        boxes = zip(
            part.boxes, responses(part, correction.value), responses(part, meant), strict=True
        )
        is_same = str(meant).casefold().split() == correction.value.casefold().split()
        is_equal = all(
            key.readings and mark_alone(box.kind, key.readings[0], typed).outcome == Outcome.RIGHT
            for box, key, typed in boxes
        )
        fits = [is_same or is_equal] * len(marks)
    else:
        return marks
    return [
        Mark(Outcome.RIGHT, mark.read_as, "staff accept this answer too")
        if fit and mark.outcome != Outcome.RIGHT
        else mark
        for mark, fit in zip(marks, fits, strict=True)
    ]


def _by_hand(script: Script, question: IssuedQuestion, label: str) -> tuple[str, Rational | None]:
    """What a sheet of points has for the part or its question, and the most that may be."""
    answers = script.answers
    own, whole = label + POINTS, f"{question.number}{POINTS}"
    is_marked = own in answers or whole in answers
    if not is_marked and (label in answers or not script.has_points):
        return "", None
    if answers.get(own) or whole not in answers:
        return answers.get(own, ""), question.shares[question.labels.index(label)]
    return answers[whole], question.points


def _with_points(part: MarkedPart, text: str, most: Rational | None) -> MarkedPart:
    """A cell of points that is empty, or is no score, is not a zero."""
    if most is None or (part.typed and not text):
        return part
    part = replace(part, is_on_paper=True)
    with suppress(InputError):
        if 0 <= (given := read_rational(text)) <= most:
            return part.given(given / most, BY_HAND)
    reason = f"'{text[:20]}' is not from 0 to {most} points" if text else "no points are entered"
    marks = [Mark(Outcome.PENDING, "", reason)]
    return replace(part, marks=marks, share=_NONE, outcome=Outcome.PENDING)


def _decided(
    part: MarkedPart, made: Sequence[Correction], ruling: Ruling | None, latest: Ruling | None
) -> MarkedPart:
    """Full marks for all come before a ruling, and a ruling before every other correction."""
    if latest:
        part = replace(part, comment=latest.comment)
    if ruling and ruling.read_as:
        part = replace(part, decided=f"read by staff as '{ruling.read_as}'")
    if ruling and ruling.share is not None:
        part = part.given(ruling.share, BY_HAND)
    for correction in (c for c in made if c.remedy == Remedy.FULL):
        part = part.given(_ALL, str(correction))
    if not part.points:
        part = part.given(_ALL if part.outcome == Outcome.RIGHT else _NONE, "dropped")
    return part
