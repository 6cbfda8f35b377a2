"""One student's sitting of an exam, by the server's clock.

Its answers are its drafts, which are kept for good. A draft counts if it arrives before the end, or
within `GRACE` of it and says that it was typed in time. If the server was down or could not write
at the end, the grace runs from when it `recovered`, so that open pages can send what they hold.
"""

import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from datetime import datetime, timedelta
from functools import cached_property

from quizrl.course.records import Assignment, Attempt, Extension, Person
from quizrl.course.store import CourseStore, Coursework
from quizrl.course.windows import Window, window_of, window_with
from quizrl.errors import InputError
from quizrl.exams.paper import StoredQuestion
from quizrl.exams.submissions import Answer, Contents
from quizrl.practice import drafts
from quizrl.practice.store import Draft

GRACE = timedelta(seconds=15)


class Undecided(Exception):
    """A draft came after the grace, but the server may yet turn out to have been at fault."""


@dataclass(frozen=True)
class Sitting:
    attempt: Attempt  # its data: `boxes`, how many each part has, and `is_handed_in`
    ends: datetime
    last_arrival: datetime  # of a draft that counts

    @property
    def form(self) -> str:
        """The name under which its drafts are saved."""
        return f"exam-{self.attempt.assignment}"

    @cached_property
    def box_names(self) -> list[str]:
        boxes = self.attempt.data["boxes"].items()
        return [name for label, count in boxes for name in drafts.box_names(label, count)]

    def is_running(self, now: datetime) -> bool:
        return not self.attempt.closed and now <= self.ends

    def accepts(self, box: str, draft: Draft, now: datetime) -> bool:
        if now > self.last_arrival:
            raise Undecided
        is_in_time = now <= self.ends or draft.time <= drafts.milliseconds(self.ends)
        return is_in_time and box in self.box_names

    def texts(self, saved: Mapping[str, Draft]) -> dict[str, list[str]]:
        """What is in each part's boxes."""
        boxes = self.attempt.data["boxes"].items()
        return {label: drafts.texts(saved, label, [""] * count) for label, count in boxes}

    def contents(self, work: Coursework) -> Contents:
        """The answers, as the examiner takes them."""
        typed = self.texts(work.drafts(self.form)).items()
        return Contents({k: Answer.in_boxes([x.strip() for x in texts]) for k, texts in typed})

    def hand_in(self, work: Coursework, on_screen: Mapping[str, str]) -> None:
        """Close it with its drafts and the boxes `on_screen`. Once time is up, the clock does."""
        if self.is_running(work.now):
            drafts.enter(work, self.form, on_screen)
            data = {**self.attempt.data, "is_handed_in": True}
            _close(work.course, replace(self.attempt, data=data), work.now)


def sitting_of(rows: CourseStore, assignment: Assignment, person: Person) -> Sitting | None:
    """None if they have not begun."""
    if not (attempt := rows.attempt(assignment.number, person.number)):
        return None
    return _sitting(attempt, window_of(rows, assignment, person), rows.setting("recovered"))


def sittings_of(
    rows: CourseStore, assignment: Assignment, attempts: Iterable[tuple[Person, Attempt]]
) -> dict[int, Sitting]:
    """By the person's number. The course's rows are read once for them all."""
    extensions, recovered, found = rows.extensions(assignment.number), rows.setting("recovered"), {}
    for person, attempt in attempts:
        window = window_with(extensions.get(person.number, Extension()), assignment, person)
        found[person.number] = _sitting(attempt, window, recovered)
    return found


def _sitting(attempt: Attempt, window: Window, recovered: str) -> Sitting:
    ends = window.end(attempt.started)
    since = max(ends, datetime.fromisoformat(recovered)) if recovered else ends
    return Sitting(attempt, ends, since + GRACE)


def begin(work: Coursework, assignment: Assignment, questions: Sequence[StoredQuestion]) -> None:
    """Start the clock, unless it has been started."""
    if work.course.attempt(assignment.number, work.person.number):
        return
    if not window_of(work.course, assignment, work.person).is_open(work.now):
        raise InputError("this exam is not open.")
    boxes = {label: count for x in questions for label, count in x.box_counts().items()}
    data = {"boxes": boxes, "is_handed_in": False}
    work.course.keep_attempt(Attempt(assignment.number, work.person.number, work.now, data=data))


def with_form(work: Coursework, form: str) -> Sitting | None:
    """The student's sitting whose drafts go by this name, unless it is closed."""
    named = re.fullmatch("exam-([1-9][0-9]{0,8})", form)
    assignment = work.course.assignment(int(named[1])) if named else None
    if not (assignment and assignment.is_exam):
        return None
    sitting = sitting_of(work.course, assignment, work.person)
    return sitting if sitting and not sitting.attempt.closed else None


def overdue(rows: CourseStore, assignment: Assignment) -> list[Sitting]:
    """The sittings that are still open, although no draft can count any more."""
    if not assignment.is_exam:
        return []
    terms, extensions = assignment.terms, rows.extensions(assignment.number).values()
    is_due = any(x and x < rows.now for x in (terms.due, *(own.due for own in extensions)))
    before = rows.now if is_due else rows.now - timedelta(minutes=terms.time)
    attempts = rows.open_attempts(assignment.number, before)
    owned = ((who, x) for x in attempts if (who := rows.person(x.person)))
    return [x for x in sittings_of(rows, assignment, owned).values() if x.last_arrival < rows.now]


def close_overdue(rows: CourseStore, assignment: Assignment) -> None:
    for sitting in overdue(rows, assignment):
        _close(rows, sitting.attempt, sitting.ends)


def resume(
    rows: CourseStore, assignment: Assignment, person: Person, even_if_handed_in: bool
) -> None:
    """Open a closed sitting again, if it has time left."""
    sitting = sitting_of(rows, assignment, person)
    if not sitting or not sitting.attempt.closed or assignment.is_released:
        return
    attempt = sitting.attempt
    if sitting.ends <= rows.now or (attempt.data["is_handed_in"] and not even_if_handed_in):
        return
    rows.keep_attempt(replace(attempt, closed=None, data={**attempt.data, "is_handed_in": False}))


def note_recovery(rows: CourseStore) -> None:
    """The server can take drafts from now on, and may not have been able to before."""
    rows.keep_setting("recovered", rows.now.isoformat())


def _close(rows: CourseStore, attempt: Attempt, time: datetime) -> None:
    rows.keep_attempt(replace(attempt, closed=time, version=attempt.version + 1))
