"""A course's app: its pages, and who may reach each."""

from urllib.parse import urlsplit

from flask import Flask, Response, current_app, g, request
from werkzeug.exceptions import HTTPException

from quizrl.bank.author_errors import blame
from quizrl.course import runs, sittings
from quizrl.course.folder import Course
from quizrl.course.records import Role
from quizrl.course.store import Coursework
from quizrl.database import StorageError
from quizrl.errors import InputError
from quizrl.practice import exercise
from quizrl.practice.store import Account, Store
from quizrl.web import drafts
from quizrl.web.app import HOST, new_app
from quizrl.web.course import (
    exams,
    homework,
    lti,
    lti_staff,
    practice,
    rates,
    regrades,
    sign_in,
    slips,
    staff,
)
from quizrl.web.course.visitors import Access, course, person, refuse_others, visitor
from quizrl.web.pages import Frame, page

# The Solve and Check pages are not here, since they would solve a student's own question.
PAGES = (
    (sign_in.routes, Access.ANYONE),
    (sign_in.account_routes, Access.SIGNED_IN),
    (exams.routes, Access.STUDENT),
    (homework.routes, Access.STUDENT),
    (regrades.routes, Access.STUDENT),
    (practice.routes, Access.STUDENT),
    (slips.routes, Access.STAFF),
    (drafts.routes, Access.STUDENT),
    (staff.routes, Access.STAFF),
    (lti.routes, Access.PLATFORM),
    (lti_staff.routes, Access.STAFF),
)
_UNAVAILABLE = "The server cannot save just now, so nothing was changed. Try again in a moment."
_BROKEN = "Something went wrong on the server. What you had saved is safe. Please tell staff."


def create_course_app(hosted: Course) -> Flask:
    """Its answers are marked only while a `Marker` works beside it."""
    public = urlsplit(hosted.url)
    app = new_app(
        [routes for routes, _ in PAGES],
        COURSE=hosted,
        ACCESS={routes.name: access for routes, access in PAGES},
        CROSS_SITE={routes.name for routes, access in PAGES if access == Access.PLATFORM},
        ACCOUNT=_account,
        WITH_FORM=_with_form,
        FRAME=_frame,
        PRACTICE_ROOT=practice.PATH,
        DESKS={},
        BUCKETS=rates.Buckets(),
        ORIGINS=[hosted.url] if hosted.url else [],
        TRUSTED_HOSTS=["localhost", HOST, *filter(None, [public.hostname])],
        SECRET_KEY=hosted.signature("sessions") + hosted.signature("sessions", 2),
        SESSION_COOKIE_NAME=f"quizrl-{hosted.signature('cookie')[:8]}",
        SESSION_COOKIE_SAMESITE="Lax",
        SESSION_COOKIE_SECURE=public.scheme == "https",
    )
    app.before_request(rates.refuse_floods)
    app.before_request(refuse_others)
    app.after_request(rates.charge_for_work)
    if public.scheme == "https":
        app.after_request(_only_over_https)
    app.register_error_handler(Exception, _error_page)
    return app


def _only_over_https(response: Response) -> Response:
    response.headers["Strict-Transport-Security"] = f"max-age={180 * 24 * 3600}"
    return response


def _account() -> Account:
    return practice.account() if practice.is_requested() else course().coursework(person())


def _with_form(store: Store, form: str) -> drafts.Form | None:
    if not isinstance(store, Coursework):
        return exercise.with_form(store, form)
    return sittings.with_form(store, form) or runs.with_form(store, form)


def _frame() -> Frame:
    if not (who := visitor()):
        return Frame({})
    if who.role == Role.STAFF:
        return staff.frame(who)
    links = {"/": "Assignments", "/practice": "Practise", "/practice/progress": "Progress"}
    return Frame(links, _account(), who.name or who.id)


def _error_page(error: Exception) -> tuple[str, int]:
    """Only staff are told of the server's files. The log has no path, since one may be a link."""
    if isinstance(error, HTTPException):
        return page("problem", error=error.description), error.code or 400
    if isinstance(error, InputError) and not isinstance(error, StorageError):
        return page("problem", error=str(error)), 400
    if isinstance(error, sittings.Undecided):
        return page("problem", error=_UNAVAILABLE), 503
    is_storage = isinstance(error, StorageError | OSError)
    log = current_app.logger
    log.error("%s failed: %s", request.endpoint, error, exc_info=not is_storage)
    is_staff = (who := g.get("visitor")) and who.role == Role.STAFF
    told = str(error) if is_storage else blame(error)
    message = (is_staff and told) or (_UNAVAILABLE if is_storage else _BROKEN)
    return page("problem", error=message, frame=Frame({})), 503 if is_storage else 500
