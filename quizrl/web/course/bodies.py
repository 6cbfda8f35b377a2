"""How much of a request waitress takes in, which it does before the app sees any of it."""

from copy import copy

from flask import Flask
from waitress.channel import HTTPChannel
from waitress.parser import HTTPRequestParser

from quizrl.course.records import Role
from quizrl.course.uploads import MAX_UPLOAD_BYTES
from quizrl.web.course.visitors import visitor


def channel_for(app: Flask) -> type[HTTPChannel]:
    """A connection on which staff may send more than the server's `max_request_body_size`."""

    class Parser(HTTPRequestParser):
        def parse_header(self, header_plus: bytes) -> None:
            super().parse_header(header_plus)
            may_be_large = self.chunked or self.content_length >= self.adj.max_request_body_size
            if may_be_large and _is_staff(app, self.headers.get("COOKIE", "")):
                self.adj = copy(self.adj)
                self.adj.max_request_body_size = 2 * MAX_UPLOAD_BYTES  # so the app says why not

    class Channel(HTTPChannel):
        parser_class = Parser

    return Channel


def _is_staff(app: Flask, cookies: str) -> bool:
    with app.test_request_context(environ_overrides={"HTTP_COOKIE": cookies}):
        return (who := visitor()) is not None and who.role == Role.STAFF
