"""The server: who may talk to it, and its pages."""

import secrets
import socket
from collections.abc import Callable, Iterable
from pathlib import Path
from threading import Thread
from typing import Any

from flask import Blueprint, Flask, Response, abort, current_app, request
from waitress.server import create_server
from werkzeug.exceptions import HTTPException

from quizrl.bank import catalog
from quizrl.bank.author_errors import blame
from quizrl.errors import InputError
from quizrl.exams.desk.standings import Desk
from quizrl.files import MAX_YAML_BYTES
from quizrl.notation.polynomials import load_sympy
from quizrl.practice.store import Account
from quizrl.web import books, drafts, exercises, mocks, progress, solving, staff, topics, workings
from quizrl.web.assets import with_assets
from quizrl.web.calculators import is_calculator
from quizrl.web.pages import Frame, account, page

HOST, PORT = "127.0.0.1", 8470


def security_policy(framed_by: str = "'none'", forms_to: str = "'self'") -> str:
    return (
        "default-src 'self'; style-src 'self' 'unsafe-inline'; font-src data:; "
        "img-src 'self' data:; "
        f"frame-ancestors {framed_by}; form-action {forms_to}; base-uri 'none'"
    )


def create_app(find_account: Callable[[], Account]) -> Flask:
    """The students' pages. `find_account` is called within a request, and says whose it is."""
    modules = (exercises, topics, drafts, mocks, books, workings, solving, progress)
    pages = [module.routes for module in modules]
    return new_app(pages, ACCOUNT=find_account, WITH_FORM=drafts.with_form, FRAME=_student_frame)


def _student_frame() -> Frame:
    links = {"/": "Practise", "/mock": "Mock exam", "/books": "Books", "/check": "Check"}
    return Frame(links | {"/solve": "Solve", "/progress": "Progress"}, account())


def create_staff_app(exam: Path) -> Flask:
    """The staff's pages for an exam's folder, which need the app's `TOKEN`."""
    frame = Frame(
        {"/": "Report", "/review": "Marking", "/students": "Students", "/history": "History"}
    )
    return new_app(
        [staff.routes], DESK=Desk(exam), TOKEN=secrets.token_hex(24), FRAME=lambda: frame
    )


def new_app(pages: Iterable[Blueprint], **config: object) -> Flask:
    """An app with the guards that every server has. `FRAME` gives a request's `Frame`."""
    app = Flask("quizrl", static_folder=None)
    app.config.update(
        TRUSTED_HOSTS=["localhost", HOST],
        MAX_CONTENT_LENGTH=MAX_YAML_BYTES,
        MAX_FORM_MEMORY_SIZE=MAX_YAML_BYTES,
        MAX_FORM_PARTS=10_000,
        ORIGINS=(),  # its own, besides the one that a request names as its host
        CROSS_SITE=(),  # the blueprints that other sites may call
    )
    app.config.update(config)
    for routes in pages:
        app.register_blueprint(routes)
    app.before_request(_refuse_other_sites)
    app.after_request(_with_security_headers)
    app.register_error_handler(Exception, _error_page)
    app.wsgi_app = with_assets(app.wsgi_app)  # type: ignore[assignment]
    return app


def _refuse_other_sites() -> None:
    """Another site may link here, but may not post or load anything."""
    own = request.host_url.rstrip("/")
    is_foreign = request.headers.get("Origin", own) not in (own, *current_app.config["ORIGINS"])
    is_foreign |= request.headers.get("Sec-Fetch-Site", "none") not in ("none", "same-origin")
    is_link = request.method == "GET" and request.headers.get("Sec-Fetch-Dest") == "document"
    if is_foreign and not is_link and request.blueprint not in current_app.config["CROSS_SITE"]:
        abort(403, "This request came from another site.")


def _with_security_headers(response: Response) -> Response:
    response.headers.setdefault("Content-Security-Policy", security_policy())
    response.headers["X-Content-Type-Options"] = "nosniff"
    response.headers["Referrer-Policy"] = "same-origin"
    response.headers.setdefault("Cache-Control", "no-store")
    return response


def _error_page(error: Exception) -> tuple[str, int]:
    if isinstance(error, HTTPException):
        return page("problem", error=error.description), error.code or 400
    if message := str(error) if isinstance(error, InputError | OSError) else blame(error):
        return page("problem", error=message), 400
    raise error


def bound_socket(host: str, port: int | None) -> socket.socket:
    """With no port, the usual one or any."""
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    try:
        return socket.create_server((host, PORT if port is None else port), family=family)
    except OSError as error:
        if port is None:
            return bound_socket(host, 0)
        cause = f"port {port} of {host} cannot be used: {error.strerror}"
        raise InputError(f"{cause}. Choose another.") from None


def bind_server(app: Flask, port: int | None) -> tuple[Any, str]:
    """A server that is ready to `run`, and its address."""
    bound = bound_socket(HOST, port)
    token = app.config.get("TOKEN")
    Thread(target=_warm_up, args=[not token], daemon=True).start()
    limit = 2 * (MAX_YAML_BYTES if token else workings.MAX_REQUEST_BYTES)  # the app refuses first
    server = create_server(app, sockets=[bound], threads=8, max_request_body_size=limit)
    query = f"?token={token}" if token else ""
    return server, f"http://{HOST}:{bound.getsockname()[1]}/{query}"


def _warm_up(is_trainer: bool) -> None:
    """Do now what would slow the first use of a page."""
    families = list(map(catalog.load, catalog.family_ids()))
    if is_trainer:
        load_sympy()
        for family in families:
            is_calculator(family)
