"""The Practise page."""

from flask import Blueprint, abort, redirect, request
from flask.typing import ResponseReturnValue

from quizrl.errors import InputError
from quizrl.practice import drafts, exercise
from quizrl.practice.focus import Focus
from quizrl.practice.store import Store
from quizrl.web.pages import account, once, page, posted, practice_path, previewed

routes = Blueprint("exercises", __name__)


@routes.get("/")
def practise(error: str = "") -> str:
    with account().opened() as progress:
        current, focus = exercise.stored(progress) or exercise.start(progress), Focus.of(progress)
        saved = progress.drafts(current.form)
    texts = [] if current.is_done else drafts.texts(saved, exercise.LABEL, current.turn.cells)
    return page("practise", exercise=current, focus=focus, drafts=saved, texts=texts, error=error)


@routes.post("/")
def act() -> ResponseReturnValue:
    try:
        return _act()
    except InputError as error:
        return practise(str(error)), 409


@once
def _act(progress: Store) -> str:
    current, action = (
        exercise.make_current(progress, request.form.get("form", "")),
        request.form.get("do"),
    )
    if action == "self-mark":
        current.self_mark(len(request.form.getlist("covered")))
    else:
        typed = {name: posted(name) for name in current.box_names}
        drafts.enter(progress, current.form, typed)
        if action == "hint":
            current.hint()
        elif action == "solution":
            current.give_up()
        else:
            current.answer([text.strip() for text in typed.values()], Focus.of(progress))
    current.save(progress)
    return practice_path()


@routes.post("/next")
def next_problem() -> ResponseReturnValue:
    with account().opened() as progress:
        exercise.leave(progress, request.form.get("form", ""), same_family="same" in request.form)
    return redirect(practice_path(), 303)


@routes.post("/first")
def first() -> ResponseReturnValue:
    """Put some families ahead of the chosen topics or, with none, go back to those."""
    with account().opened() as progress:
        Focus.of(progress).starting_with(request.form.getlist("family")).save(progress)
        exercise.resume(progress)
    return redirect(practice_path(), 303)


@routes.post("/preview")
def preview_box() -> str:
    with account().opened(writing=False) as progress:
        shown = exercise.with_form(progress, request.form.get("form", "")) or abort(404)
    return previewed(shown.part)
