"""The progress page."""

from flask import Blueprint, Response, redirect
from flask.typing import ResponseReturnValue

from quizrl.practice import store
from quizrl.practice.overview import overview
from quizrl.web.pages import page

routes = Blueprint("progress", __name__, url_prefix="/progress")


@routes.get("")
def show() -> str:
    with store.opened(writing=False) as progress:
        return page("progress", overview=overview(progress), location=store.location())


@routes.get("/export")
def export() -> Response:
    headers = {"Content-Disposition": "attachment; filename=quizrl-progress.json"}
    with store.opened(writing=False) as progress:
        return Response(progress.exported(), mimetype="application/json", headers=headers)


@routes.post("/reset")
def reset() -> ResponseReturnValue:
    with store.opened() as progress:
        progress.reset()
    return redirect("/progress", 303)
