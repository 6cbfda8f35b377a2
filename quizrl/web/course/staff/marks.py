"""An assignment's corrections and its class report."""

from collections.abc import Callable

from flask import Blueprint, Response, g, request, url_for
from flask.typing import ResponseReturnValue

from quizrl.errors import InputError, unknown
from quizrl.exams import store
from quizrl.exams.decisions import Remedy
from quizrl.exams.marks import grader
from quizrl.exams.marks.corrections import correct
from quizrl.exams.marks.scores import Graded, columns
from quizrl.exams.progress import Progress
from quizrl.exams.results import gradebooks
from quizrl.exams.results.report import report as class_report
from quizrl.web.course.staff.forms import action, csv_file, done, field, staff_page
from quizrl.web.course.visitors import course
from quizrl.web.pages import main_of

routes = Blueprint("marks", __name__)

_REMEDIES = {
    Remedy.ACCEPT: "Also accept this answer",
    Remedy.SLIP: "Accept the slip with these words",
    Remedy.FULL: "Give full marks",
    "drop": "Drop it from the total",
    Remedy.POINTS: "Make it worth these points",
}


def _graded(first: Callable[[store.ExamStore], object] | None = None) -> Graded:
    """The marks of the students on the course, as they would be after `first`. Nothing is kept."""
    with course().opened() as rows:
        students = {x.id: x.student for x in rows.students()}
    folder = course().exam_folder(g.number)
    graded = grader.grade(folder, Progress(), first, dry_run=True, only_changed=True)
    scores = [x for x in graded.scores if x.student.id in students]
    marked = {x.student.id for x in scores}
    return graded._replace(
        scores=[x._replace(student=students[x.student.id]) for x in scores],
        changes={who: x for who, x in graded.changes.items() if who in students},
        enrolled=list(students.values()),
        absent=[x for who, x in students.items() if who not in marked],
    )


@routes.get("/report")
def report() -> str:
    """It shows the marker's scores, as the gradebook does."""
    with course().opened() as rows:
        students, totals = rows.students(), rows.totals(g.number)
        waiting = rows.unmarked(g.number)
    with store.opened(course().exam_folder(g.number)) as database:
        bases, sat = database.last_bases(), (x for x in students if x.number in totals)
        marked = [y for x in sat if (y := database.last_score(x.student, bases.get(x.id, "")))]
        absent = sum(x.number not in totals and x.number not in waiting for x in students)
        text = class_report(database, marked, absent)
    return staff_page("report", report=main_of(text), waiting=len(waiting))


@routes.get("/parts.csv")
def parts() -> Response:
    graded = _graded()
    with store.opened(course().exam_folder(g.number)) as database:
        labels = columns(list(database.points), graded.scores)
        table = gradebooks.grades(graded, labels, database.edition)
        return csv_file(f"parts-{g.number}.csv", gradebooks.for_people(table))


@routes.get("/corrections")
def corrections(tried: Graded | None = None) -> str:
    with store.opened(course().exam_folder(g.number)) as database:
        made, labels = database.corrections(), list(database.points)
    shown = {"made": made, "labels": labels, "remedies": _REMEDIES, "tried": tried}
    return staff_page("corrections", **shown)


@routes.post("/corrections")
@action(corrections)
def add_correction() -> ResponseReturnValue:
    if (chosen := field("remedy")) not in _REMEDIES:
        raise unknown("correction", chosen, _REMEDIES)
    remedy, value = (Remedy.POINTS, "0") if chosen == "drop" else (Remedy(chosen), field("value"))
    if remedy != Remedy.FULL and not value:
        raise InputError("fill in the answer, the words or the points.")
    asked = field("part") if remedy == Remedy.FULL else f"{field('part')}={value}"

    def make(database: store.ExamStore) -> None:
        correct(database, [(remedy, asked)], field("student"), ())

    if "try" in request.form:
        g.is_form_kept = True
        return corrections(_graded(make))
    return _corrected(make, "The correction is made")


@routes.post("/corrections/undo")
@action(corrections)
def undo_correction() -> ResponseReturnValue:
    number = request.form.get("number", 0, type=int)
    return _corrected(lambda x: correct(x, (), "", [number]), "The correction is taken back")


def _corrected(change: Callable[[store.ExamStore], object], told: str) -> ResponseReturnValue:
    """No total is final until it has been marked again."""
    with store.opened(course().exam_folder(g.number), writing=True) as database:
        change(database)
    with course().opened(writing=True) as rows:
        rows.mark_again(g.number)
    return done(f"{told}, and the papers are being marked again.", url_for(".corrections"))
