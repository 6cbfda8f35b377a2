"""A student's list of assignments, and what their pages share."""

from datetime import datetime
from typing import Any, NamedTuple

from flask import abort

from quizrl.course import regrades
from quizrl.course.records import Assignment, Attempt, Total
from quizrl.course.store import CourseStore
from quizrl.course.windows import Window, window_of
from quizrl.exams.marks.scores import to_hundredths
from quizrl.exams.marks.script import MarkedQuestion
from quizrl.exams.times import shown
from quizrl.web.course.visitors import course, person
from quizrl.web.pages import page


class OwnAssignment(NamedTuple):
    """An assignment with one student's times, work and marks."""

    assignment: Assignment
    window: Window
    attempt: Attempt | None
    total: Total | None  # if the student may see it


def course_page(name: str, **values: Any) -> str:
    """A page of templates/web/course, in which `when` shows a time in the course's zone."""
    zone = course().zone

    def when(time: datetime) -> str:
        return f"{time.astimezone(zone):%a} {shown(time, zone)} {time.astimezone(zone):%Z}"

    return page(f"course/{name}", when=when, hundredths=to_hundredths, **values)


def row_of(rows: CourseStore, number: int, is_exam: bool) -> OwnAssignment:
    """The signed-in student's standing with an assignment of this kind."""
    assignment = rows.assignment(number)
    if not assignment or assignment.is_exam != is_exam:
        abort(404, "There is no such assignment.")
    if assignment.is_hidden:
        abort(404, "This assignment is not available now. Anything that you saved is kept.")
    who = person()
    is_shown = assignment.is_released or not is_exam
    total = rows.total(number, who.number) if is_shown else None
    attempt = rows.attempt(number, who.number)
    return OwnAssignment(assignment, window_of(rows, assignment, who), attempt, total)


def listing() -> str:
    with course().opened() as rows:
        visible = (x for x in rows.assignments() if not x.is_hidden)
        listed = [row_of(rows, x.number, x.is_exam) for x in visible]
        return course_page("home", title=rows.setting("title"), listed=listed, time=rows.now)


def released_page(
    assignment: Assignment,
    attempt: Attempt | None,
    questions: list[MarkedQuestion],
    error: str = "",
) -> str:
    """The student's marked paper, with its solutions."""
    assert assignment.is_released
    return course_page(
        "released",
        assignment=assignment,
        questions=questions,
        is_done=bool(attempt and attempt.version),
        regrades=regrades.regrades_of(course().exam_folder(assignment.number), person(), attempt),
        may_ask=regrades.may_ask,
        error=error,
    )
