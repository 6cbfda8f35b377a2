"""HTML pages from templates, each one self-contained file."""

from functools import cache
from typing import Any

from jinja2 import Environment, FileSystemLoader, StrictUndefined
from markupsafe import Markup

from quizrl.files import bundled
from quizrl.notation.printer import points
from quizrl.render.diagrams import drawing
from quizrl.render.fonts import math_font
from quizrl.render.markdown import html, inline_html


@cache
def _environment() -> Environment:
    environment = Environment(
        loader=FileSystemLoader(bundled("templates")),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        auto_reload=False,
    )
    environment.filters |= {
        "markdown": html,
        "inline": inline_html,
        "points": points,
        "svg": lambda dot: Markup(drawing(dot).svg),
    }
    return environment


def page(template: str, **values: Any) -> str:
    return _environment().get_template(template).render(math_font=Markup(math_font()), **values)
