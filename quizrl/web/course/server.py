"""Serving a course: where it may listen, and the marker that works beside it."""

import logging
import socket
import sys
from typing import Any
from urllib.parse import urlsplit

from waitress.server import create_server

from quizrl.course import marker, sittings
from quizrl.course.folder import Course
from quizrl.course.hosts import is_loopback
from quizrl.course.lti import courier
from quizrl.errors import InputError
from quizrl.parallel import in_background
from quizrl.web.app import bound_socket
from quizrl.web.course.app import create_course_app
from quizrl.web.course.bodies import channel_for
from quizrl.web.course.connections import Connections
from quizrl.web.course.lanes import Lanes

MAX_CONNECTIONS = 10_000
_SPARE_FILES = 200  # that the process may have open besides its connections
_TURN_SECONDS = 0.0005  # of a computing thread, for which one that holds the write lock may wait


def read_url(text: str) -> str:
    """A public address, as browsers name its origin."""
    remedy = "Give it as https://quiz.example.edu, with nothing after the host and port."
    try:
        parts = urlsplit(text.strip())
        host, port = parts.hostname or "", parts.port
    except ValueError:
        raise InputError(f"{text} is not an address. {remedy}") from None
    if not host or parts.path.strip("/") or parts.query or parts.fragment or parts.username:
        raise InputError(f"{text} cannot be a course's address. {remedy}")
    if parts.scheme != "https" and not (parts.scheme == "http" and is_loopback(host)):
        raise InputError(f"links and answers would travel in the open at {text}. {remedy}")
    is_usual = port == (443 if parts.scheme == "https" else 80)
    place = parts.netloc.lower().rpartition(":")[0] if is_usual else parts.netloc.lower()
    return f"{parts.scheme}://{place}"


def bind_course(
    course: Course, host: str, port: int | None, url: str | None
) -> tuple[Connections, str]:
    """A server that is ready to `serve`, and where it listens. The course keeps a new `url`."""
    public = course.url if url is None else url and read_url(url)
    if not (is_loopback(host) or public.startswith("https:")):
        raise InputError(
            f"on {host}, other computers could reach the course without HTTPS. Put it behind a "
            "proxy such as Caddy, and give that address as --url https://..."
        )
    bound: socket.socket = bound_socket(host, port)
    with course.opened(writing=True) as rows:
        rows.keep_setting("url", public)
        sittings.note_recovery(rows)
    app = create_course_app(course)
    proxy: dict[str, Any] = {"trusted_proxy": "*", "trusted_proxy_headers": {"x-forwarded-for"}}
    logging.getLogger("waitress.queue").setLevel(logging.ERROR)  # it warns of every short queue
    listener: Any = create_server(
        app,
        server := Connections(),
        sockets=[bound],
        _dispatcher=Lanes(),
        connection_limit=_most_connections(),
        max_request_body_size=app.config["MAX_CONTENT_LENGTH"] + 1,
        **proxy if public else {},
    )
    listener.channel_class = channel_for(app)
    sys.setswitchinterval(_TURN_SECONDS)
    in_background(marker.run, course.folder)
    in_background(courier.run, course.folder)
    return server, f"http://{f'[{host}]' if ':' in host else host}:{bound.getsockname()[1]}"


def _most_connections() -> int:
    """Raises the limit on open files, which is often 1,024, as far as the system allows."""
    if sys.platform == "win32":
        return 500  # its `select` takes no more
    import resource

    wanted, most = MAX_CONNECTIONS + _SPARE_FILES, resource.getrlimit(resource.RLIMIT_NOFILE)[1]
    allowed = wanted if most == resource.RLIM_INFINITY else min(wanted, most)
    resource.setrlimit(resource.RLIMIT_NOFILE, (allowed, most))
    return allowed - _SPARE_FILES
