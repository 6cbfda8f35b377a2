"""What the pages share: the user's account, rendering, and reading posted forms."""

import hashlib
import re
import secrets
from collections.abc import Callable, Hashable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import lru_cache, wraps
from typing import Any, NamedTuple

from flask import current_app, redirect, request, url_for
from markupsafe import Markup
from werkzeug import Response

from quizrl.bank.variant import SolvedPart
from quizrl.exams.boxes import buttons, grid_places
from quizrl.exams.paper import IssuedQuestion
from quizrl.exams.printing import ON_PAGE
from quizrl.notation.tokens import MAX_LENGTH
from quizrl.practice.drafts import milliseconds
from quizrl.practice.previews import preview
from quizrl.practice.store import Account, Draft
from quizrl.render.pages import render

_REMEMBERED_REQUESTS = 20


class Section(NamedTuple):
    """A group of pages with links of its own."""

    title: str
    links: Mapping[str, str]  # as in `Frame`. The others lie under the first

    @property
    def current(self) -> str:
        link = Frame(self.links).current
        is_unlisted = link == next(iter(self.links)) != request.path and request.method == "GET"
        return "" if is_unlisted else link


class Frame(NamedTuple):
    """What surrounds a page."""

    links: Mapping[str, str]  # each one's name, by its path
    account: Account | None = None  # in which answers are typed
    signed_in_as: str = ""
    section: Section | None = None

    @property
    def current(self) -> str:
        """The link under which this request's page lies."""
        above = (x for x in self.links if f"{request.path}/".startswith(f"{x.rstrip('/')}/"))
        return max(above, key=len, default="")


def account() -> Account:
    """The account of the user who made this request."""
    find: Callable[[], Account] = current_app.config["ACCOUNT"]
    return find()


def practice_path(rest: str = "") -> str:
    """Of the Practise page, or of one under it. A hosted course has them away from its root."""
    root: str = current_app.config.get("PRACTICE_ROOT", "")
    return root + rest or "/"


def once(action: Callable[..., str]) -> Callable[..., Response]:
    """A view that runs `action` on the user's store, and redirects to the path that it returns.

    The same form, posted again with the `nonce` of the same page, is only redirected.
    """

    @wraps(action)
    def view(**arguments: object) -> Response:
        key = hashlib.sha256(repr((request.path, request.form)).encode()).hexdigest()[:32]
        with account().opened() as store:
            done = store.get("requests") or {}
            if key not in done or "nonce" not in request.form:
                done[key] = action(store, **arguments)
                store.put("requests", dict(list(done.items())[-_REMEMBERED_REQUESTS:]))
        return redirect(done[key], 303)

    return view


def posted(box: str) -> str:
    """The text of a box in the posted form. Picked options are joined as they would be typed."""
    return ", ".join(request.form.getlist(box)).replace("\r\n", "\n")[: MAX_LENGTH + 1]


def posted_boxes(names: Iterable[str]) -> dict[str, str]:
    """Those that have text. A page with no script saves no drafts, so these count too."""
    return {box: text for box in names if (text := posted(box))}


def sentence(text: str) -> str:
    """A message with a full stop, and with a capital unless it begins with a name or a formula."""
    text = text[:1].upper() + text[1:] if re.match(r"[a-z]+ [a-z']", text) else text
    return text if text.endswith((".", "?")) else f"{text}."


_HELPERS = {
    f.__name__: f for f in (buttons, grid_places, practice_path, preview, sentence, url_for)
}


def page(name: str, **values: Any) -> str:
    frame: Frame = values.get("frame") or current_app.config["FRAME"]()
    shared: dict[str, object] = {"frame": frame, "error": "", "nonce": secrets.token_hex()}
    if frame.account:
        shared |= {"owner": frame.account.id, "now": milliseconds(frame.account.clock())}
    return render(f"web/{name}.html", **_HELPERS, **shared | values)


def main_of(whole: str) -> Markup:
    """What one of quizrl's own stand-alone pages shows, to be shown inside another."""
    return Markup(whole.partition("<main>")[2].partition("</main>")[0])


def sitting_page(
    sitting: Any,
    paper: object,
    questions: Sequence[IssuedQuestion],
    saved: Mapping[str, Draft],
    is_hosted: bool = False,
) -> str:
    """A timed paper. `sitting` has `form`, `ends` and `texts`, and `paper` is like an `Edition`."""
    shown = {"address": request.path, "ends": milliseconds(sitting.ends), "instructions": ON_PAGE}
    asked = {"sitting": sitting, "paper": paper, "questions": questions, "empty": _empty_inputs}
    return page("sitting", drafts=saved, is_hosted=is_hosted, **shown, **asked)


@dataclass(frozen=True)
class _EmptyPart:
    """It equals any part with the same boxes. Like kinds, once stored, are read as one object."""

    label: str
    layout: Hashable
    part: SolvedPart = field(compare=False)


def _empty_inputs(label: str, part: SolvedPart) -> Markup:
    """A part's boxes with nothing in them, which many of a class's papers have in common."""
    layout = part.columns, *((box.step, id(box.kind), box.caption) for box in part.boxes)
    return _rendered(_EmptyPart(label, layout, part))


@lru_cache(maxsize=4096)
def _rendered(empty: _EmptyPart) -> Markup:
    return Markup(render("web/empty_inputs.html", label=empty.label, part=empty.part, **_HELPERS))


def previewed(part: SolvedPart) -> str:
    """How the posted text is read, in the box of this part that the form names."""
    box = part.boxes[request.form.get("box", 0, type=int) % len(part.boxes)]
    text = request.form.get("text", "")
    return render("web/preview.html", box=box, part=part, text=text, **_HELPERS)
