"""How far each student has got with an assignment."""

from collections.abc import Sequence
from datetime import datetime
from enum import StrEnum
from typing import NamedTuple

from quizrl.course import gradebook, sittings
from quizrl.course.records import Assignment, Attempt, Extension, Person
from quizrl.course.store import CourseStore


class Stage(StrEnum):
    NOT_BEGUN = "not begun"
    BEGUN = "begun"  # homework, which is never handed in
    SITTING = "sitting"
    HANDED_IN = "handed in"
    TIMED_OUT = "out of time"


class Position(NamedTuple):
    person: Person
    stage: Stage
    attempt: Attempt | None
    sitting: sittings.Sitting | None
    extension: Extension
    grade: gradebook.Grade | None
    is_being_marked: bool

    @property
    def ended(self) -> datetime | None:
        """When a sitting that is over was handed in."""
        if not self.sitting or self.stage == Stage.SITTING:
            return None
        return self.sitting.attempt.closed or self.sitting.ends


def positions(
    rows: CourseStore, assignment: Assignment, students: Sequence[Person]
) -> list[Position]:
    number, found = assignment.number, []
    attempts, extensions = {x.person: x for x in rows.attempts(number)}, rows.extensions(number)
    grades = gradebook.column_of(rows, assignment, students).grades
    unmarked = rows.unmarked(number)
    begun = ((x, attempts[x.number]) for x in students if x.number in attempts)
    sat = sittings.sittings_of(rows, assignment, begun) if assignment.is_exam else {}
    for person in students:
        attempt, own = attempts.get(person.number), extensions.get(person.number, Extension())
        sitting = sat.get(person.number)
        stage = _stage(attempt, sitting, rows.now)
        grade = None if stage == Stage.SITTING else grades.get(person.number)
        is_waiting = person.number in unmarked
        found.append(Position(person, stage, attempt, sitting, own, grade, is_waiting))
    return found


def _stage(attempt: Attempt | None, sitting: sittings.Sitting | None, now: datetime) -> Stage:
    if not sitting:
        return Stage.BEGUN if attempt else Stage.NOT_BEGUN
    if sitting.is_running(now):
        return Stage.SITTING
    return Stage.HANDED_IN if sitting.attempt.data["is_handed_in"] else Stage.TIMED_OUT
