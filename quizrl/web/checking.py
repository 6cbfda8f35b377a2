"""Check my working."""

from flask import Blueprint, request

from quizrl import working
from quizrl.errors import InputError
from quizrl.practice import store
from quizrl.practice.focus import Focus
from quizrl.web.examples import WORKINGS
from quizrl.web.pages import page

routes = Blueprint("checking", __name__)


@routes.get("/check")
def form() -> str:
    text, mdp = WORKINGS.get(request.args.get("example", ""), ("", ""))
    return page("check", examples=WORKINGS, text=text, mdp=mdp)


@routes.post("/check")
def verdicts() -> str:
    text, mdp, is_hint = (
        request.form.get("text", ""),
        request.form.get("mdp", ""),
        "hint" in request.form,
    )
    with store.opened(writing=False) as progress:
        bank = Focus.of(progress).bank_path
    if not text.strip():
        return page("verdicts", report=None)
    try:
        report = working.check(text, "Your working", None, bank, is_hint, mdp)
    except InputError as error:
        return page("verdicts", report=None, error=str(error))
    return page("verdicts", report=report)
