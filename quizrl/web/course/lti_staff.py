"""The staff's LMS page: registering it, connecting its courses, and what has not arrived there."""

import json
import secrets
from collections.abc import Callable
from functools import wraps

from flask import Blueprint, abort, redirect, request, url_for
from flask.typing import ResponseReturnValue

from quizrl.course.lti import passback, registration, users
from quizrl.course.lti.courier import roster_job
from quizrl.course.lti.registration import Platform
from quizrl.course.lti.store import LtiStore
from quizrl.database import StorageError
from quizrl.errors import InputError, unknown
from quizrl.web.course.home import course_page
from quizrl.web.course.lti import invitation, own_addresses, tool
from quizrl.web.course.staff.forms import field
from quizrl.web.course.visitors import course

routes = Blueprint("lms", __name__, url_prefix="/staff/lms")


@routes.get("")
def show(error: str = "") -> str:
    own, key, link = own_addresses(), tool().key, invitation()
    with course().opened() as stored:
        rows, title = LtiStore(stored), f"quizrl: {stored.setting('title')}"
        platform, jobs = rows.platform(), rows.jobs()
        assistants = {
            user
            for x in rows.connected()
            for user in rows.assistants(x.number) & rows.listed(x.number)
            if x.context.is_moodle
        }
        released = [x for x in stored.assignments() if x.is_released]
        return course_page(
            "lti/staff",
            error=error,
            typed=request.form,
            platform=platform,
            is_canvas=platform and platform.issuer == registration.CANVAS_ISSUER,
            own=own,
            is_local=registration.is_local(own.base),
            invitation=link,
            public_key=key.public_pem,
            canvas_json=json.dumps(own.canvas_configuration(title), indent=1),
            sites=[
                (x, len(rows.students(x.number)), jobs.get(roster_job(x))) for x in rows.sites()
            ],
            is_connected=bool(rows.connected()),
            assistants=[x.member.label for x in rows.users() if x.member.id in assistants],
            claims=users.claims(rows),
            users=sorted(rows.users(), key=lambda x: x.member.label.casefold()),
            people={x.number: x for x in stored.people()},
            deliveries=[passback.delivery(rows, x) for x in reversed(released)],
        )


def _action(change: Callable[[LtiStore], None]) -> Callable[[], ResponseReturnValue]:
    """A view that makes the whole change and returns to the page, or shows why it cannot."""

    @wraps(change)
    def view() -> ResponseReturnValue:
        try:
            with course().opened(writing=True) as rows:
                change(LtiStore(rows))
        except StorageError:
            raise
        except InputError as error:
            return show(str(error)), 400
        return redirect(url_for(".show"), 303)

    return view


def _keep(rows: LtiStore, platform: Platform | None) -> None:
    if platform:
        platform.check(own_addresses().base)
    rows.keep_platform(platform)
    rows.course.keep_setting("lti_invitation", secrets.token_hex(16))


@routes.post("/begin")
@_action
def begin(rows: LtiStore) -> None:
    if (old := rows.platform()) and old.client_id:
        raise InputError("an LMS is registered already. Forget it first.")
    address = field("address")
    preset = registration.canvas if field("kind") == "canvas" else registration.moodle
    _keep(rows, preset(address if "://" in address else f"https://{address}"))


@routes.post("/register")
@_action
def register(rows: LtiStore) -> None:
    issuer, client, *urls = map(
        field, ("issuer", "client_id", "login_url", "token_url", "keys_url")
    )
    login, token, keys = urls
    _keep(rows, Platform(issuer, client, login, token, keys, tuple(field("sites").split())))


@routes.post("/forget")
@_action
def forget(rows: LtiStore) -> None:
    _keep(rows, None)


@routes.post("/connect")
@_action
def connect(rows: LtiStore) -> None:
    site = rows.site(request.form.get("site", 0, type=int)) or abort(404, "It is no longer listed.")
    if "disconnect" in request.form:
        rows.drop_site(site.number)
    else:
        rows.keep_site(site._replace(is_connected=True))


@routes.post("/confirm")
@_action
def confirm(rows: LtiStore) -> None:
    chosen = set[str]()
    for claim in users.claims(rows):
        answer = field(f"user-{claim.user.member.id}")
        person = next((x for x in claim.candidates if str(x.number) == answer), None)
        if person and answer in chosen:
            raise InputError(f"two of them cannot both be {person.name or person.id}.")
        if person or answer == "new":
            users.settle(rows, claim, person and rows.course.person(person.number))
            chosen.add(answer)


@routes.post("/match")
@_action
def match(rows: LtiStore) -> None:
    user = rows.user(field("user")) or abort(404, "The LMS has no such user.")
    known = {x.id.casefold(): x for x in rows.course.people()}
    if not (person := known.get(field("id").casefold())):
        raise unknown("id", field("id"), [x.id for x in known.values()])
    users.match(rows, user, person)


@routes.post("/update")
@_action
def update(rows: LtiStore) -> None:
    if "everything" in request.form:
        rows.forget_marks()
    rows.make_jobs_due()
