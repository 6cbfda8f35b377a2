"""The Jinja2 environment that pages and exports share."""

from collections.abc import Callable, Mapping
from typing import Any

from jinja2 import Environment, FileSystemLoader, StrictUndefined

from quizrl.files import bundled
from quizrl.notation.printer import points


def environment(filters: Mapping[str, Callable[..., Any]]) -> Environment:
    made = Environment(
        loader=FileSystemLoader(bundled("templates")),
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        auto_reload=False,
        autoescape=True,
    )
    made.filters.update(filters, points=points)
    return made
