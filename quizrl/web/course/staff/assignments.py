"""The list of assignments, and one's overview: its terms, publishing it, and releasing marks."""

from collections import Counter
from dataclasses import replace
from typing import Any, NamedTuple

from flask import Blueprint, Response, abort, g, request, send_file, url_for
from flask.typing import ResponseReturnValue

from quizrl.course import assignments, papers, people, regrades, uploads
from quizrl.course.progress import Stage, positions
from quizrl.course.records import Assignment, Person
from quizrl.course.store import CourseStore
from quizrl.course.windows import Window, window_of
from quizrl.exams import store
from quizrl.exams.terms import Terms, readers
from quizrl.notation.inputs import read_number
from quizrl.notation.printer import text
from quizrl.notation.tree import Rational
from quizrl.web.course.staff.forms import (
    action,
    assignment_in,
    done,
    field,
    private,
    read_field,
    read_title,
    staff_page,
)
from quizrl.web.course.visitors import course

routes = Blueprint("terms", __name__)

_LABELS = {
    "opens": "Opens",
    "due": "Due",
    "time": "Minutes",
    "tries": "Tries at each part",
    "hint_price": "Price of a hint",
    "late_penalty": "Late penalty",
    "fresh_variants": "Fresh variants",
}


class Summary(NamedTuple):
    assignment: Assignment
    window: Window  # of a student with no extension
    begun: int
    pending: int  # answers
    requests: int  # for a regrade, and not answered


def _summary(rows: CourseStore, assignment: Assignment, students: set[int]) -> Summary:
    begun = students & rows.begun_by(assignment.number)
    pending = (x.pending for x in rows.totals(assignment.number).values() if x.person in students)
    window = window_of(rows, assignment, Person(0, ""))
    folder = course().exam_folder(assignment.number)
    requests = regrades.count_waiting(rows, assignment.number, folder, students)
    return Summary(assignment, window, len(begun), sum(pending), requests)


def listing() -> str:
    with course().opened() as rows:
        students, title = {x.number for x in rows.students()}, rows.setting("title")
        listed = [_summary(rows, x, students) for x in reversed(rows.assignments())]
    return staff_page("listing", title=title, listed=listed, size=len(students), time=rows.now)


@routes.get("")
def overview() -> str:
    with course().opened() as rows:
        assignment, students = assignment_in(rows), rows.students()
        everyone = positions(rows, assignment, students)
        facts = {
            "summary": _summary(rows, assignment, {x.number for x in students}),
            "working": people.named(assignments.still_working(rows, assignment)),
            "has_work": bool(rows.begun_by(g.number) or rows.totals(g.number)),
        }
    stages = Counter(x.stage for x in everyone)
    return staff_page(
        "overview",
        time=rows.now,
        stages={stage: stages[stage] for stage in Stage if stages[stage]},
        unmarked=sum(x.is_being_marked for x in everyone),
        sharing=assignments.sharing_a_list(course(), assignment),
        has_source=uploads.source_file(course(), g.number).exists(),
        percent=lambda share: text(100 * share),
        labels=_LABELS,
        **facts,
    )


@routes.post("/terms")
@action(overview)
def change() -> ResponseReturnValue:
    assignments.revise(course(), g.number, read_title(), _posted_terms(g.assignment))
    if "publish" in request.form:
        return _set_published(True)
    return done("The terms are saved.", url_for(".overview"))


def _posted_terms(assignment: Assignment) -> Terms:
    """A term that the form lacks stays as it is."""
    of_term = readers(course().zone) | {"hint_price": _read_percent, "late_penalty": _read_percent}
    changes: dict[str, Any] = {}
    for name in (x for x in _LABELS if x in request.form):
        is_none = name in ("opens", "due") and not field(name)
        changes[name] = None if is_none else read_field(name, _LABELS[name], of_term[name])
    return replace(assignment.terms, **changes)


def _read_percent(typed: str) -> Rational:
    return read_number(typed.removesuffix("%"), "[0,100]") / 100


@routes.post("/withdraw")
def withdraw() -> ResponseReturnValue:
    return _set_published(False)


def _set_published(is_shown: bool) -> ResponseReturnValue:
    with course().opened(writing=True) as rows:
        assignments.set_hidden(rows, assignment_in(rows), not is_shown)
    told = "It is published." if is_shown else "It is withdrawn. All work on it is kept."
    return done(told, url_for(".overview"))


@routes.post("/delete")
@action(overview)
def delete() -> ResponseReturnValue:
    assignments.delete(course(), g.number)
    return done(f"{g.assignment.title} is deleted.", "/staff")


@routes.post("/release")
@action(overview)
def release() -> ResponseReturnValue:
    with course().opened(writing=True) as rows:
        assignments.release(rows, assignment_in(rows))
    return done("The marks and solutions are released.", url_for(".overview"))


@routes.post("/unrelease")
def unrelease() -> ResponseReturnValue:
    with course().opened(writing=True) as rows:
        assignments.unrelease(rows, assignment_in(rows))
    return done("The marks and solutions are no longer released.", url_for(".overview"))


@routes.get("/preview")
def preview() -> str:
    folder, number = course().exam_folder(g.number), request.args.get("variant", 1, type=int)
    with store.opened(folder) as database:
        edition = database.edition
    questions = papers.sample_paper(folder, number)
    return staff_page("preview", edition=edition, questions=questions, variant=number)


@routes.get("/blueprint.zip")
def source() -> Response:
    if not (path := uploads.source_file(course(), g.number)).exists():
        abort(404, "This assignment was not made in the browser, so its blueprint is not here.")
    return private(send_file(path, as_attachment=True, download_name=f"blueprint-{g.number}.zip"))
