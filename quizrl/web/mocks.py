"""Mock exams."""

import secrets
from datetime import datetime

from flask import Blueprint, Response, abort, redirect, request
from flask.typing import ResponseReturnValue

from quizrl.bank import Draws, catalog
from quizrl.errors import InputError
from quizrl.exams import blueprint
from quizrl.exams.blueprint_schema import read_file
from quizrl.exams.times import shown
from quizrl.notation.inputs import read, read_whole
from quizrl.practice import exercise, mock
from quizrl.practice.focus import Focus
from quizrl.practice.store import Store
from quizrl.web.pages import account, once, page, posted_boxes, previewed, sitting_page
from quizrl.web.topics import shipped

routes = Blueprint("mocks", __name__, url_prefix="/mock")
_MOST_LISTED = 10
_MOST_MINUTES = 600


@routes.get("")
def listing(error: str = "") -> str:
    with account().opened(writing=False) as progress:
        focus = Focus.of(progress)
        past = [mock.opened(progress, number) for number in progress.mock_numbers(_MOST_LISTED)]
    sources = {"": focus.source} if focus.course else {}
    sources |= {name: shipped(name) for name in blueprint.shipped()}
    papers = {name: read_file(source.document) for name, source in sources.items()}
    dated = [
        (one, shown(datetime.fromisoformat(one.started)), one.ends < progress.now) for one in past
    ]
    own = {
        "topics": catalog.by_topic(focus.bank_path),
        "titles": catalog.topic_titles(focus.bank_path),
        "only": request.form.getlist("only") if error else focus.only,
        "minutes": request.form.get("minutes", blueprint.DEFAULT_MINUTES),
    }
    return page("mocks", papers=papers, past=dated, error=error, **own)


@routes.post("")
@once
def begin(progress: Store) -> str:
    focus, name = Focus.of(progress), request.form.get("paper", "")
    source = focus.source if focus.course and not name else shipped(name)
    return f"/mock/{mock.begin(progress, source, focus.bank_path).number}"


@routes.post("/topics")
def begin_on_topics() -> ResponseReturnValue:
    try:
        return _begin_on_topics()
    except InputError as error:
        return listing(str(error)), 400


@once
def _begin_on_topics(progress: Store) -> str:
    """The ticked topics are for this paper alone."""
    minutes = read("minutes", read_whole, request.form.get("minutes", ""), 1, _MOST_MINUTES)
    focus = Focus.of(progress).on(request.form.getlist("only"))
    source = focus.paper(minutes, Draws(secrets.token_hex(16)))
    return f"/mock/{mock.begin(progress, source, focus.bank_path).number}"


@routes.get("/<int:number>")
def paper(number: int) -> str:
    with account().opened(writing=False) as progress:
        sitting = mock.opened(progress, number)
        saved = progress.drafts(sitting.form)
    if sitting.is_over:
        return page("marked", mock=sitting, questions=sitting.marked())
    return sitting_page(sitting, sitting, sitting.questions, saved)


@routes.post("/<int:number>/hand-in")
def hand_in(number: int) -> ResponseReturnValue:
    with account().opened() as progress:
        sitting = mock.opened(progress, number)
        sitting.hand_in(progress, posted_boxes(sitting.box_names))
    return redirect(f"/mock/{number}", 303)


@routes.post("/<int:number>/mark")
def self_mark(number: int) -> ResponseReturnValue:
    label = request.form.get("part", "")
    with account().opened() as progress:
        mock.opened(progress, number).self_mark(progress, label, request.form.get("share", ""))
    return redirect(f"/mock/{number}#part-{label}" if label.isalnum() else "/mock", 303)


@routes.post("/<int:number>/missed")
def practise_missed(number: int) -> ResponseReturnValue:
    with account().opened() as progress:
        sitting = mock.opened(progress, number)
        if not sitting.is_over:
            raise InputError("hand the paper in first.")
        sitting.record_attempts(progress, with_pending=True)
        Focus.of(progress).starting_with(sitting.missed()).save(progress)
        exercise.resume(progress)
    return redirect("/", 303)


@routes.post("/<int:number>/preview")
def preview_box(number: int) -> str:
    with account().opened(writing=False) as progress:
        sitting = mock.opened(progress, number)
    return previewed(sitting.parts.get(request.form.get("part", "")) or abort(404))


@routes.get("/<int:number>/<any(paper, solutions):what>.pdf")
def download(number: int, what: str) -> Response:
    with account().opened(writing=False) as progress:
        sitting = mock.opened(progress, number)
    headers = {"Content-Disposition": f"attachment; filename=mock-{number}-{what}.pdf"}
    return Response(sitting.pdf(what == "solutions"), mimetype="application/pdf", headers=headers)
