"""The route to which templates/drafts.js sends what is typed."""

from collections import defaultdict
from datetime import datetime
from typing import Protocol

from flask import Blueprint, abort, current_app, request

from quizrl.notation.tokens import MAX_LENGTH
from quizrl.practice import exercise, mock
from quizrl.practice.drafts import milliseconds
from quizrl.practice.store import Draft, Store
from quizrl.web.pages import account

routes = Blueprint("drafts", __name__)

_LATEST_TIME = 2**52  # JavaScript can still add 1 to it


class Form(Protocol):
    def accepts(self, box: str, draft: Draft, now: datetime) -> bool: ...


def with_form(store: Store, form: str) -> Form | None:
    """The trainer's open form of this name."""
    return mock.with_form(store, form) or exercise.with_form(store, form)


@routes.post("/drafts/<owner>")
def save(owner: str) -> tuple[dict[str, dict[str, Draft] | None], dict[str, str]]:
    """Returns all the drafts of each form that is sent or `shown`, or null for a closed one."""
    if owner != account().id:
        abort(409, "These answers were typed by another user.")
    forms, boxes, texts = map(request.form.getlist, ("form", "box", "text"))
    times = request.form.getlist("time", type=int)
    is_complete = len(forms) == len(boxes) == len(times) == len(texts)
    if not is_complete or not all(0 <= time <= _LATEST_TIME for time in times):
        abort(400, "Each draft needs a form, a box, a time and a text.")
    sent = defaultdict[str, list[tuple[str, Draft]]](list)
    for form, box, time, text in zip(forms, boxes, times, texts, strict=True):
        sent[form].append((box, Draft(time, text[: MAX_LENGTH + 1])))
    with account().opened(writing=bool(sent)) as store:
        named = {*sent, *request.form.getlist("shown")}
        saved = {form: _saved(store, form, sent[form]) for form in named}
    return saved, {"Server-Time": str(milliseconds(account().clock()))}


def _saved(store: Store, form: str, sent: list[tuple[str, Draft]]) -> dict[str, Draft] | None:
    work: Form | None = current_app.config["WITH_FORM"](store, form)
    if work is None:
        return None
    for box, draft in sent:
        if work.accepts(box, draft, store.now):
            store.add_draft(form, box, draft)
    return store.drafts(form)
