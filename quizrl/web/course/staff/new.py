"""Making an assignment: from families, from a named exam, or from a blueprint."""

from flask import Blueprint, abort, g, request
from flask.typing import ResponseReturnValue

from quizrl.bank import catalog
from quizrl.course import uploads
from quizrl.errors import InputError
from quizrl.exams import blueprint, issue
from quizrl.exams.blueprint_schema import DEFAULT_POINTS, read_file
from quizrl.files import read_yaml
from quizrl.web.course.staff.forms import action, done, field, read_title, staff_page
from quizrl.web.course.visitors import course

routes = Blueprint("new", __name__, url_prefix="/new")


@routes.get("")
def families() -> str:
    return staff_page("new_families", topics=catalog.by_topic(), titles=catalog.topic_titles())


@routes.post("")
@action(families)
def from_families() -> ResponseReturnValue:
    return _assigned(uploads.of_families(request.form.getlist("family")))


@routes.get("/example")
def example() -> str:
    family = catalog.load(request.args.get("family", ""))
    number = request.args.get("variant", 1, type=int)
    questions = issue.draw_paper([blueprint.Slot(family, {}, DEFAULT_POINTS)], "", str(number))
    return staff_page("example", family=family, questions=questions, variant=number)


@routes.get("/named")
def named() -> str:
    exams = {name: read_file(read_yaml(path)) for name, path in blueprint.shipped().items()}
    return staff_page("new_named", exams=exams)


@routes.post("/named")
@action(named)
def from_named() -> ResponseReturnValue:
    return _assigned(uploads.of_shipped(field("name")))


@routes.get("/blueprint")
def own() -> str:
    """With `like`, it starts from the blueprint of that assignment."""
    token, kind = g.get("token", request.args.get("like", "")), request.args.get("kind")
    upload = uploads.kept(course(), token)
    if token and not upload:
        abort(404, "That assignment was not made in the browser, so its blueprint is not here.")
    return staff_page("new_blueprint", upload=upload, token=token, kind=kind)


@routes.post("/blueprint")
@action(own)
def from_own() -> ResponseReturnValue:
    upload = uploads.kept(course(), field("token")) or uploads.Upload({})
    upload = upload.with_text(request.form.get("text", ""))
    try:
        sent = request.files.getlist("files")
        upload = upload.with_files((x.filename, x.read()) for x in sent if x.filename)
        return _assigned(upload)
    except InputError:
        g.token = uploads.keep_unfinished(course(), upload)
        raise


def _assigned(upload: uploads.Upload) -> ResponseReturnValue:
    added = uploads.assign(course(), upload, field("kind") == "exam", read_title(least=0))
    return done("It is made. Preview it, set its times, and publish it.", f"/staff/{added.number}")
