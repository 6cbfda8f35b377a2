"""A student's homework, and what they can do on it: check a part, take a hint, or start afresh.

An action is worked out on what was read, with no lock held, and is stored only if the part is still
as it was. So a request that is repeated, or comes from a second tab, spends nothing twice.
"""

import json
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from datetime import datetime
from functools import cached_property, lru_cache
from pathlib import Path
from typing import Any

from quizrl.answers import Kind
from quizrl.bank.hints import keyless_hints
from quizrl.bank.marking import responses
from quizrl.bank.regrade import current
from quizrl.course import papers, regrades, runs
from quizrl.course.folder import CourseAccount
from quizrl.course.homework_marks import HomeworkMarks, Prices
from quizrl.course.records import Assignment, Attempt
from quizrl.course.runs import MOST_DOUBTS, Check, Run, Runs
from quizrl.course.store import Coursework
from quizrl.course.windows import Window, window_of
from quizrl.errors import InputError
from quizrl.exams import store
from quizrl.exams.marks.script import MarkedPart, MarkedQuestion
from quizrl.exams.paper import StoredQuestion
from quizrl.exams.submissions import Answer
from quizrl.practice import schedule
from quizrl.practice.exercise import Turn
from quizrl.worksheet.marking import Outcome

MOST_VARIANTS = 20  # of one question

_CHANGED = "this was changed in another window, so nothing was spent. What you typed is kept."


@dataclass(frozen=True)
class Homework:
    """As it was read at the time `now`."""

    account: CourseAccount
    assignment: Assignment
    window: Window
    attempt: Attempt | None
    is_filed: bool  # the exam folder has all of it
    now: datetime

    @classmethod
    def read(cls, account: CourseAccount, number: int) -> "Homework":
        """It must have opened. The first reading gives the student a run at each question."""
        with account.opened(writing=False) as work:
            found = cls._in(work, account, number)
        if found.attempt:
            return found
        paper = papers.paper_of(found.folder, account.person)
        questions = (stored.opened(paper.bank) for stored in paper.questions)
        first = {x.number: [Run.of(account.person.id, x)] for x in questions}
        with account.opened() as work:
            if not work.course.attempt(number, work.person.number):
                runs.keep(work, number, first)
            return cls._in(work, account, number)

    @classmethod
    def _in(cls, work: Coursework, account: CourseAccount, number: int) -> "Homework":
        rows, who, assignment = work.course, work.person, work.assignment(number)
        window, attempt = window_of(rows, assignment, who), rows.attempt(number, who.number)
        if assignment.is_exam or not window.has_opened(work.now):
            raise InputError("this homework has not opened.")
        total = rows.total(number, who.number)
        is_filed = bool(total and attempt and total.version == attempt.version)
        return cls(account, assignment, window, attempt, is_filed, work.now)

    @property
    def folder(self) -> Path:
        return self.account.course.exam_folder(self.assignment.number)

    @cached_property
    def runs(self) -> Runs:
        return runs.runs_of(self.attempt)

    @property
    def prices(self) -> Prices:
        return Prices(self.assignment.terms, self.window.due)

    @cached_property
    def instructions(self) -> str:
        with store.opened(self.folder) as database:
            return database.edition.settings.instructions

    def run(self, number: int) -> Run:
        """At the question's current variant."""
        return self.runs[number][-1]

    def form(self, number: int) -> str:
        return runs.form_of(self.assignment.number, number, self.runs)

    @contextmanager
    def _marks(self) -> Iterator[HomeworkMarks]:
        with store.opened(self.folder) as database:
            yield HomeworkMarks(database, self.account.person, self.prices)

    @cached_property
    def _counted_runs(self) -> dict[int, Run]:
        with self._marks() as marks:
            return marks.counted(self.runs, self.is_filed)

    @cached_property
    def counted(self) -> list[MarkedQuestion]:
        """The variant of each question that counts, marked."""
        with self._marks() as marks:
            return [self._with_keys_hidden(marks.marked(*x)) for x in self._counted_runs.items()]

    def is_counted(self, number: int) -> bool:
        """Whether the question's current variant is the one that counts."""
        return self._counted_runs[number] is self.run(number)

    def marked(self, number: int) -> MarkedQuestion:
        """The question's current variant."""
        with self._marks() as marks:
            return self._with_keys_hidden(marks.marked(number, self.run(number)))

    def _with_keys_hidden(self, question: MarkedQuestion) -> MarkedQuestion:
        """Until release, no reason shows the key, as a counterexample does."""
        if self.assignment.is_released:
            return question
        parts = [replace(p, marks=[x.without_key() for x in p.marks]) for p in question.parts]
        return replace(question, parts=parts)

    def hints(self, number: int) -> dict[str, list[str]]:
        """All that there are for the current variant, by part."""
        run = self.run(number)
        with store.opened(self.folder) as database:
            stored, bank = database.question(run.paper, number), database.bank()
        return {label: [] for label in run.boxes} | _hints(stored, bank)

    def tries(self, part: MarkedPart) -> int:
        """How many it has in all. A part that is picked from lists has half its options at most."""
        kinds, most = [box.kind for box in part.part.boxes], self.assignment.terms.tries
        if not all(kind.form.is_picked for kind in kinds):
            return most
        return max(min(most, max(map(ways_to_pick, kinds)) // 2), 1)

    def tries_left(self, number: int, part: MarkedPart) -> int:
        return max(self.tries(part) - len(self.run(number).tries(part.label)), 0)

    def is_open(self, number: int, part: MarkedPart) -> bool:
        """Whether this part of the current variant may be tried."""
        run, label = self.run(number), part.label
        is_handed_in = (part.part.is_prose and run.tries(label)) or label in run.with_staff
        is_done = is_handed_in or run.is_solved or part.share == 1 or not part.points
        return self.window.is_open(self.now) and not is_done and self.tries_left(number, part) > 0

    def may_start_afresh(self, number: int, question: MarkedQuestion) -> bool:
        """Whether the current variant is begun, lacks points, and has nothing for staff to mark."""
        run = self.run(number)
        is_allowed = self.assignment.terms.fresh_variants and self.window.is_open(self.now)
        is_allowed = is_allowed and len(self.runs[number]) < MOST_VARIANTS
        is_allowed = is_allowed and question.earned < question.points
        is_used = bool(run.checks or run.hints or run.is_solved)
        is_written = run.with_staff or any(part.is_prose for part in question.record.parts)
        return is_allowed and is_used and not is_written and papers.is_computed(self.folder, number)

    def check(
        self, number: int, label: str, seen: str, boxes: list[str], for_staff: bool = False
    ) -> Turn | None:
        """Spend a try on this answer, unless it is the last one again.

        An answer that cannot be marked costs nothing, and the `Turn` that is returned says why.
        If it can be read, and is `for_staff`, it closes the part and waits for them instead.
        """
        run = self.run(number)
        if any(boxes) and boxes == run.last_tried(label):
            return None
        part = self._open_part(number, label, seen)
        if any(troubles := _troubles(part, boxes)):
            return _unclear(boxes, troubles)
        with self._marks() as marks:
            tried = self._with_keys_hidden(
                marks.marked(number, run, {label: Answer.in_boxes(boxes)})
            )
        found = next(x.marks for x in tried.parts if x.label == label)
        doubts = [x.reason if x.outcome == Outcome.PENDING else "" for x in found]
        with self._changing(number) as (work, latest):
            run = latest[number][-1]
            if boxes == run.last_tried(label):
                return None
            if run.stamp(label) != seen:
                raise InputError(_CHANGED)
            if any(doubts) and not part.part.is_prose:
                known = run.doubts.setdefault(label, [])
                known += [boxes] * (boxes not in known)
                if len(known) <= MOST_DOUBTS and not for_staff:
                    runs.keep(work, self.assignment.number, latest)
                    return _unclear(boxes, doubts)
                run.with_staff.append(label)
            hints, slips = run.hints.get(label, 0), schedule.slips_in(found)
            run.checks.append(Check(label, boxes, work.now.isoformat(), hints, slips))
            runs.keep(work, self.assignment.number, latest, is_to_mark=True)
        return None

    def hint(self, number: int, label: str, seen: str) -> None:
        """Take the part's next hint, unless the page that asks has not seen the last one."""
        if self.run(number).stamp(label) != seen:
            return
        self._open_part(number, label, seen)
        most = len(self.hints(number)[label])
        with self._changing(number) as (work, latest):
            run = latest[number][-1]
            if run.stamp(label) == seen and (taken := run.hints.get(label, 0)) < most:
                run.hints[label] = taken + 1
                runs.keep(work, self.assignment.number, latest)

    def start_afresh(self, number: int) -> None:
        """Give the question other numbers, with all its tries and none of its costs."""
        if not self.may_start_afresh(number, self.marked(number)):
            raise InputError("this question has no fresh variant for you now.")
        had = [run.paper for run in self.runs[number]]
        fresh = Run.of(*papers.fresh_variant(self.folder, number, had))
        with self.account.opened() as work:
            latest = self._in(work, self.account, self.assignment.number).runs
            if len(latest[number]) == len(had):
                latest[number].append(fresh)
                runs.keep(work, self.assignment.number, latest)
                regrades.withdraw(work, self.assignment.number, number)

    def note_solved(self) -> None:
        """The solutions are about to be shown, so these variants stay closed whatever comes."""
        if all(run.is_solved for own in self.runs.values() for run in own):
            return
        with self.account.opened() as work:
            latest = self._in(work, self.account, self.assignment.number).runs
            for run in (run for own in latest.values() for run in own):
                run.is_solved = True
            runs.keep(work, self.assignment.number, latest)

    def _open_part(self, number: int, label: str, seen: str) -> MarkedPart:
        if self.run(number).stamp(label) != seen:
            raise InputError(_CHANGED)
        part = next((x for x in self.marked(number).parts if x.label == label), None)
        if not (part and self.is_open(number, part)):
            raise InputError(f"{label} is closed, so nothing was done.")
        return part

    @contextmanager
    def _changing(self, number: int) -> Iterator[tuple[Coursework, Runs]]:
        """The runs as they are now, under the write lock, if this variant is still open."""
        with self.account.opened() as work:
            latest = self._in(work, self.account, self.assignment.number)
            if not latest.window.is_open(work.now):
                raise InputError("this homework has closed, so nothing was done.")
            if latest.form(number) != self.form(number):
                raise InputError(_CHANGED)
            yield work, latest.runs


def ways_to_pick(kind: Kind[Any]) -> int:
    """How many answers a box has that is picked from a list."""
    return (1 << len(kind.buttons())) - 1 if kind.form.is_several else len(kind.buttons())


@lru_cache(maxsize=4096)
def _hints(stored: StoredQuestion, bank: Path | None) -> dict[str, list[str]]:
    """Each part's hints, by its label. Empty if the family has gone or changed."""
    record, variant, _ = current(json.loads(stored.record), bank)
    labels = stored.having(record).labels
    return dict(zip(labels, keyless_hints(variant), strict=False)) if variant else {}


def _troubles(part: MarkedPart, boxes: list[str]) -> list[str]:
    """Why each box cannot be marked, if it cannot. No key is looked at."""
    return [
        "give an answer" if x.blank else "give one answer" if x.hedged else x.trouble
        for x in responses(part.part, boxes)
    ]


def _unclear(boxes: list[str], notes: list[str]) -> Turn:
    """The other boxes get no verdict, since that would be a free try."""
    return Turn(boxes, ["unclear" if note else "" for note in notes], notes)
