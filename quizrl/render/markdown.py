"""Reading Markdown and LaTeX, and both as HTML. Raw HTML, links and images stay text."""

from collections.abc import Callable
from functools import lru_cache
from html import escape
from typing import Any
from xml.etree.ElementTree import Element, fromstring

from markdown_it import MarkdownIt
from markdown_it.tree import SyntaxTreeNode
from markupsafe import Markup
from math_core import LatexError, LatexToMathML
from mdit_py_plugins.dollarmath import dollarmath_plugin

from quizrl.errors import InputError

APPLY_FUNCTION = "\u2061"

_CONVERTER = LatexToMathML(fancy_error=False)


@lru_cache(maxsize=4096)
def mathml(latex: str, display: bool) -> str:
    try:
        converted = _CONVERTER.convert_with_local_state(latex, displaystyle=display)
    except LatexError as error:
        remedy = "For a plain dollar sign, write \\$"
        raise InputError(f"cannot typeset ${latex[:60]}$: {error} {remedy}") from None
    converted = converted.replace("&ApplyFunction;", APPLY_FUNCTION)
    return converted.replace("\ufe00", "").replace("\ufe01", "")


def math_tree(latex: str, display: bool) -> Element:
    return fromstring(mathml(latex, display))


def _math_html(latex: str, options: dict[str, Any]) -> str:
    return mathml(latex, options["display_mode"])


def _math_tex(latex: str, options: dict[str, Any]) -> str:
    latex = escape(latex.replace("<", r"\lt ").replace(">", r"\gt "), quote=False)
    return f"$${latex}$$" if options["display_mode"] else rf"\({latex}\)"


def _parser(renderer: Callable[[str, dict[str, Any]], str]) -> MarkdownIt:
    return (
        MarkdownIt("commonmark", {"html": False})
        .enable("table")
        .disable(["image", "link", "autolink", "reference"])
        .use(dollarmath_plugin, allow_labels=False, allow_space=False, allow_digits=False,
             double_inline=True, renderer=renderer)
    )  # fmt: skip


_PARSER, _FOR_MATHJAX = _parser(_math_html), _parser(_math_tex)


def syntax_tree(text: str) -> SyntaxTreeNode:
    return SyntaxTreeNode(_PARSER.parse(text))


@lru_cache(maxsize=4096)
def html(text: str) -> Markup:
    return Markup(_PARSER.render(text))


@lru_cache(maxsize=4096)
def inline_html(text: str) -> Markup:
    return Markup(_PARSER.renderInline(text))


@lru_cache(maxsize=4096)
def mathjax_html(text: str, inline: bool = False) -> Markup:
    """For another system's page, which sets the formulas itself and has none of our styles."""
    made = _FOR_MATHJAX.renderInline(text) if inline else _FOR_MATHJAX.render(text)
    return Markup(made.replace("<table>", '<table border="1" cellpadding="4">'))
