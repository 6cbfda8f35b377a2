"""The trainer's Practise, Topics and Progress pages, for a course's students."""

from flask import Blueprint, abort, g, request

from quizrl.course.practice import PracticeAccount, exam_in_progress
from quizrl.practice import exercise
from quizrl.web import exercises, progress, topics
from quizrl.web.course.visitors import course, person

PATH = "/practice"
routes = Blueprint("practice", __name__, url_prefix=PATH)
routes.add_url_rule("", view_func=exercises.practise)
for _module in (exercises, topics, progress):
    routes.register_blueprint(_module.routes)


def account() -> PracticeAccount:
    if "practice" not in g:
        g.practice = PracticeAccount.of(course(), person())
    found: PracticeAccount = g.practice
    return found


def is_requested() -> bool:
    """Whether this request is for a page of practice, or saves the drafts of one."""
    owner = (request.view_args or {}).get("owner")
    return routes.name in request.blueprints or (owner is not None and owner == account().id)


@routes.before_request
def _apply_syllabus() -> None:
    """Close practice during an exam, and take out whatever an assignment now forbids."""
    with course().opened() as rows:
        if exam := exam_in_progress(rows, person()):
            abort(403, f"Practice is closed while you sit {exam.title}. Your progress is kept.")
    if request.endpoint != "practice.exercises.preview_box":
        with account().opened() as store:
            exercise.drop_forbidden(store)
