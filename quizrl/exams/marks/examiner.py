"""The marks and points of one paper, with what staff have decided."""

import json
import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

from quizrl.bank.marking import Typed
from quizrl.bank.regrade import current
from quizrl.bank.variant import SolvedPart, Variant
from quizrl.exams.blueprint_schema import Settings
from quizrl.exams.decisions import Correction, corrected_points, corrections_on
from quizrl.exams.marks.follow_through import Readings, failure, guarded_marks
from quizrl.exams.marks.overrides import (
    accepted_marks,
    by_hand,
    has_total,
    marked_total,
    with_decisions,
    with_points,
)
from quizrl.exams.marks.rivals import marked_with_doubts
from quizrl.exams.marks.script import ALL, NONE, SPOILT, MarkedPart, MarkedQuestion, Script
from quizrl.exams.marks.tries import best_tries
from quizrl.exams.paper import IssuedQuestion, StoredQuestion
from quizrl.notation.tree import Rational
from quizrl.worksheet.marking import Mark, Outcome

# These may be answers too, and are doubted only where they are wrong: 2-Jan, or a day's number.
_PERHAPS_A_DATE = re.compile(r"\d\d?[-. ]+[^\W\d]{3,4}\.?|[^\W\d]{3}-\d\d|4[5-9]\d{3}")
_WORST_FIRST = (Outcome.PENDING, Outcome.WRONG, Outcome.CARRIED, Outcome.RIGHT)


@dataclass
class Examiner:
    settings: Settings
    bank: Path | None
    corrections: Sequence[Correction]
    versions: Mapping[str, Sequence[StoredQuestion]]  # shared papers, each solved only once
    _solved: dict[StoredQuestion, tuple[IssuedQuestion, Variant | None, str]] = field(
        default_factory=dict
    )

    def mark(self, script: Script) -> list[MarkedQuestion]:
        questions = [self._question(stored, script) for stored in script.questions]
        is_open = any(part.is_open_to_doubt for q in questions for part in q.parts)
        if not (letter := is_open and self._likelier_version(script)):
            return questions
        reason = f"the answers fit version {letter} far better. If it is theirs, correct the file"
        return [
            replace(q, parts=[p.held(reason) if p.is_open_to_doubt else p for p in q.parts])
            for q in questions
        ]

    def _likelier_version(self, script: Script) -> str:
        """The letter of a version whose key fits the answers far better than the stated one's."""
        if script.paper not in self.versions or len(self.versions) == 1:
            return ""
        if any(x.readings for x in script.contents.answers.values()):  # its pages' codes say so
            return ""
        right, typed = 0, sum(bool(x.text) for x in script.contents.answers.values())
        for count in self._right_counts(script, script.paper):
            if 2 * (right := right + count) >= typed:
                return ""
        least = max(2 * right, right + 3)
        return next((x for x in self.versions if sum(self._right_counts(script, x)) >= least), "")

    def _right_counts(self, script: Script, letter: str) -> Iterator[int]:
        """How many answers to each question match this version's key."""
        for stored in self.versions[letter]:
            try:
                question = self.solved(stored)[0]
            except Exception:  # its own marking reports that
                question = stored.opened()
            typed = [script.contents.answer(label).text for label in question.labels]
            marks = guarded_marks(question.record.parts, typed, None)
            yield sum(all(m.outcome == Outcome.RIGHT for m in boxes) for boxes in marks)

    def solved(self, stored: StoredQuestion) -> tuple[IssuedQuestion, Variant | None, str]:
        """The question with the key that counts, its solver's run, and what has changed."""
        if stored in self._solved:
            return self._solved[stored]
        record, variant, note = current(json.loads(stored.record), self.bank)
        found = stored.having(record), variant, note
        return self._solved.setdefault(stored, found) if self.versions else found

    def _question(self, stored: StoredQuestion, script: Script) -> MarkedQuestion:
        try:
            question, variant, note = self.solved(stored)
            parts = marked_with_doubts(
                script, question.labels, lambda x: self._best(x, question, variant)
            )
            return MarkedQuestion(question.record, parts, note)
        except Exception as error:  # whatever one paper raises, the class is marked
            return self._marked(replace(script, lack=failure(error)), stored.opened(), None, "")

    def _best(
        self, script: Script, question: IssuedQuestion, variant: Variant | None
    ) -> list[MarkedPart]:
        return best_tries(
            script, question.labels, lambda x: self._marked(x, question, variant, "").parts
        )

    def _marked(
        self, script: Script, question: IssuedQuestion, variant: Variant | None, note: str
    ) -> MarkedQuestion:
        labels, parts = question.labels, question.record.parts
        paper = script.contents.variants.get(question.number, script.paper)
        made = corrections_on(question, paper, self.corrections)
        worth = corrected_points(question.number, labels, question.shares, made)
        if has_total(script, question):
            total = marked_total(script, question, worth, made)
            return MarkedQuestion(question.record, [total], note)
        readings = Readings(script, question, variant.worksheet if variant else None)
        marked = []
        for i, label in enumerate(labels):
            mine = [c for c in made if c.target in (label, str(question.number))]
            tried = (
                self._part(script, label, parts[i], *x, worth[i], mine) for x in readings.marks(i)
            )
            part = max(tried, key=lambda part: part.share)
            if tries := script.contents.answer(label).tries:
                part = replace(part, kept=Rational(tries[-1].kept), cost=tries[-1].cost)
            part = with_points(part, *by_hand(script, question, label))
            marked.append(with_decisions(part, mine, script.latest.get(label)))
        return MarkedQuestion(question.record, marked, note)

    def _part(
        self,
        script: Script,
        label: str,
        part: SolvedPart,
        meant: Typed,
        marks: list[Mark],
        points: Rational,
        made: Sequence[Correction],
    ) -> MarkedPart:
        decided = ""
        for correction in made:
            if (accepted := accepted_marks(correction, part, meant, marks)) != marks:
                marks, decided = accepted, str(correction)
        if isinstance(meant, str) and _PERHAPS_A_DATE.fullmatch(meant):
            marks = list(map(_pending_if_unexplained, marks))
        shares = {Outcome.RIGHT: ALL, Outcome.CARRIED: self.settings.carried}
        method, each = self.settings.method, points / len(marks)
        credit = (
            shares.get(m.outcome, max(method * m.shows_method, _in_hundredths(m.credit, each)))
            for m in marks
        )
        outcome = min((mark.outcome for mark in marks), key=_WORST_FIRST.index)
        share = NONE if outcome == Outcome.PENDING else sum(credit, NONE) / len(marks)
        typed, doubt = script.shown(label), script.doubt(label)
        return MarkedPart(label, part, typed, marks, points, share, outcome, decided, doubt=doubt)


def _in_hundredths(share: Rational, points: Rational) -> Rational:
    """The share, cut to whole hundredths of a point, so that the points shown add up exactly."""
    return (share * points * 100).floor() / (points * 100) if share and points else NONE


def _pending_if_unexplained(mark: Mark) -> Mark:
    is_unexplained = mark.outcome == Outcome.WRONG and not mark.slip
    is_unread = mark.outcome == Outcome.PENDING and not mark.read_as
    return Mark(Outcome.PENDING, "", SPOILT) if is_unexplained or is_unread else mark
