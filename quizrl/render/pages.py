"""HTML pages from templates, each one self-contained file."""

from functools import partial
from typing import Any

from markupsafe import Markup

from quizrl.render.diagrams import drawing
from quizrl.render.fonts import math_font
from quizrl.render.markdown import html
from quizrl.render.templates import environment

_FILTERS: dict[str, Any] = {
    "markdown": html,
    "inline": partial(html, inline=True),
    "svg": lambda figure: Markup(drawing(figure).svg),
}
_TEMPLATES = environment(_FILTERS)


def render(template: str, **values: Any) -> str:
    return _TEMPLATES.get_template(template).render(**values)


def page(template: str, **values: Any) -> str:
    return render(template, math_font=Markup(math_font()), **values)
