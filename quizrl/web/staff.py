"""For staff: the class report, and the review queue."""

from pathlib import Path

from flask import Blueprint, current_app, redirect, request
from flask.typing import ResponseReturnValue
from markupsafe import Markup

from quizrl.errors import InputError
from quizrl.exams import grading, review
from quizrl.exams.progress import Progress
from quizrl.web.pages import page

routes = Blueprint("staff", __name__)
_MOST_SHOWN = 10  # groups on a page


def _folder() -> Path:
    return Path(current_app.config["EXAM"])


@routes.get("/")
def report() -> str:
    path = _folder() / grading.RESULTS / "report.html"
    text = path.read_text("utf-8") if path.exists() else ""
    return page("report", report=Markup(text.partition("<main>")[2].partition("</main>")[0]))


@routes.get("/review")
def queue(error: str = "") -> str:
    cases = review.waiting(_folder())
    groups, is_apart = review.grouped(cases), "apart" in request.args
    groups = [[case] for group in groups for case in group] if is_apart else groups
    start = max(request.args.get("from", 0, type=int), 0)
    shown = [(group, review.are_alike(group)) for group in groups[start : start + _MOST_SHOWN]]
    later = start + _MOST_SHOWN if groups[start + _MOST_SHOWN :] else 0
    return page(
        "review", groups=shown, count=len(cases), later=later, is_apart=is_apart, error=error
    )


@routes.post("/review")
def rule() -> ResponseReturnValue:
    form = request.form
    try:
        cases = review.waiting(_folder(), form.getlist("student"))
        seen = form.get("part"), form.get("typed", "").casefold().split()
        group = [x for x in cases if (x.part.label, x.part.typed.casefold().split()) == seen]
        if not group:
            raise InputError("that answer has been settled or changed since the page was shown.")
        points = form.get("whole") or form.get("points", "")
        rulings = review.rulings_on(group, points, form.get("read-as", ""), form.get("comment", ""))
        review.rule(_folder(), rulings)
    except InputError as error:
        return queue(str(error)), 400
    return redirect(request.full_path, 303)


@routes.post("/grade")
def grade() -> ResponseReturnValue:
    grading.grade(_folder(), Progress(), feedback=None)
    return redirect("/", 303)
