"""When one student may work on an assignment."""

from datetime import datetime, timedelta
from typing import NamedTuple

from quizrl.course.records import Assignment, Extension, Person
from quizrl.course.store import CourseStore


class Window(NamedTuple):
    opens: datetime | None
    due: datetime | None  # with their extension
    closes: datetime | None  # after which late homework earns nothing, and no exam begins
    length: timedelta  # of an exam
    extra: timedelta  # their extra time in it, which may run past `due`
    is_released: bool
    is_hidden: bool = False

    def has_opened(self, now: datetime) -> bool:
        return not self.is_hidden and (self.opens is None or self.opens <= now)

    def is_open(self, now: datetime) -> bool:
        is_over = self.is_released or (self.closes is not None and self.closes < now)
        return self.has_opened(now) and not is_over

    def end(self, started: datetime) -> datetime:
        """Of an exam that was begun at this time."""
        full = started + self.length
        return min(full, self.due or full) + self.extra


def window_of(store: CourseStore, assignment: Assignment, person: Person) -> Window:
    return window_with(store.extension(assignment.number, person.number), assignment, person)


def window_with(own: Extension, assignment: Assignment, person: Person) -> Window:
    terms = assignment.terms
    due, length = own.due or terms.due, timedelta(minutes=terms.time)
    closes = due
    if due and not assignment.is_exam:
        days = int((1 / terms.late_penalty).ceil()) - 1 if terms.late_penalty else None
        closes = due + timedelta(days) if days is not None and days < 1000 else None
    extra = length * person.extra_time / 100 + timedelta(minutes=own.minutes)
    flags = assignment.is_released, assignment.is_hidden
    return Window(terms.opens, due, closes, length, extra, *flags)
