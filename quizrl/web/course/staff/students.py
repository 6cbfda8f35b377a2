"""How far each student has got with an assignment, and more time for one of them."""

from datetime import UTC, datetime
from typing import NamedTuple

from flask import Blueprint, g, request, url_for
from flask.typing import ResponseReturnValue

from quizrl.course import assignments, papers, people
from quizrl.course.progress import Position, Stage, positions
from quizrl.course.records import Extension, Role
from quizrl.course.store import CourseStore, Coursework
from quizrl.course.windows import window_of
from quizrl.errors import InputError
from quizrl.exams.terms import MOST_MINUTES
from quizrl.exams.times import read_due
from quizrl.notation.inputs import read_whole
from quizrl.web.course.staff.forms import (
    action,
    assignment_in,
    done,
    field,
    person_in,
    read_field,
    staff_page,
)
from quizrl.web.course.visitors import course

routes = Blueprint("students", __name__, url_prefix="/progress")

_LISTED = 100  # students on a page


class Saved(NamedTuple):
    """What a sitting has saved."""

    texts: dict[str, list[str]]  # in each part's boxes
    answered: int  # parts
    last: datetime | None


def _saved(rows: CourseStore, one: Position) -> Saved | None:
    if not one.sitting:
        return None
    drafts = Coursework(rows, one.person).drafts(one.sitting.form)
    texts, last = one.sitting.texts(drafts), max((x.time for x in drafts.values()), default=0)
    answered = sum(any(map(str.strip, boxes)) for boxes in texts.values())
    time = datetime.fromtimestamp(min(last / 1000, rows.now.timestamp()), UTC) if last > 0 else None
    return Saved(texts, answered, time)


@routes.get("")
def listing() -> str:
    stage = request.args.get("stage", "")
    with course().opened() as rows:
        everyone = positions(rows, assignment_in(rows), students := rows.students())
        found = set(people.matching(students, request.args.get("q", "")))
        chosen = [x for x in everyone if x.person in found and stage in ("", x.stage)]
        starts = range(0, len(chosen), _LISTED)
        start = asked if (asked := request.args.get("start", 0, type=int)) in starts else 0
        listed = [(x, _saved(rows, x)) for x in chosen[start : start + _LISTED]]
    reached = {stage, *(x.stage for x in everyone)}
    stages = {"": "Everyone"} | {x.value: x.capitalize() for x in Stage if x in reached}
    pages = {x: f"{x + 1}–{min(x + _LISTED, len(chosen))}" for x in starts}
    shown = {"listed": listed, "stage": stage, "stages": stages, "start": start, "pages": pages}
    return staff_page("progress", time=rows.now, **shown)


@routes.get("/<int:number>")
def show(number: int) -> str:
    with course().opened() as rows:
        assignment, who = assignment_in(rows), person_in(rows, number)
        [one] = positions(rows, assignment, [who])
        saved, window = _saved(rows, one), window_of(rows, assignment, who)
    return staff_page("student", one=one, saved=saved, window=window)


@routes.get("/<int:number>/paper")
def paper(number: int) -> str:
    with course().opened() as rows:
        [one] = positions(rows, assignment_in(rows), [person_in(rows, number)])
        saved = _saved(rows, one)
    if one.person.role != Role.STUDENT:
        raise InputError("staff have no paper. The preview shows one that is like a student's.")
    own = papers.paper_of(course().exam_folder(g.number), one.person)
    questions = [stored.opened(own.bank) for stored in own.questions]
    return staff_page("paper", one=one, questions=questions, typed=saved and saved.texts)


@routes.post("/<int:number>/extension")
@action(show)
def extend(number: int) -> ResponseReturnValue:
    due = read_field("due", "Their own time", read_due, course().zone) if field("due") else None
    minutes = _minutes("minutes", "Extra minutes", 0) if field("minutes") else 0
    with course().opened(writing=True) as rows:
        own = Extension(due, minutes)
        assignments.extend(rows, assignment_in(rows), person_in(rows, number), own)
    return done("Their time is saved.", url_for(".show", number=number))


@routes.post("/<int:number>/reopen")
@action(show)
def reopen(number: int) -> ResponseReturnValue:
    minutes = _minutes("left", "Minutes from now", 1)
    with course().opened(writing=True) as rows:
        assignments.reopen(rows, assignment_in(rows), person_in(rows, number), minutes)
    told = "Their sitting is open again. Tell them to reload the exam's page."
    return done(told, url_for(".show", number=number))


def _minutes(name: str, label: str, least: int) -> int:
    return read_field(name, label, read_whole, least, MOST_MINUTES)
