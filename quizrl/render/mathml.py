"""LaTeX as MathML, from which pages, PDFs and the terminal all take their formulas."""

import re
from functools import lru_cache
from xml.etree.ElementTree import Element, fromstring

from math_core import LatexError, LatexToMathML

from quizrl.errors import InputError

APPLY_FUNCTION = "\u2061"

_CHARACTERS = re.compile(">([^<]+)")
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


@lru_cache(maxsize=4096)
def width_of(latex: str, display: bool) -> float:
    """About how many em wide a formula prints, and seldom fewer than it does."""
    made = mathml(latex, display)
    lines = made.count("<mtr>") if latex.startswith(r"\begin{aligned}") else 0
    before, *cells = made.split("<mtd")
    if before.endswith("<mtr>") and len(cells) == 2 * lines:
        return max(map(_width, cells[::2])) + max(map(_width, cells[1::2]))
    return _width(made)


def _width(markup: str) -> float:
    signs, gaps = markup.count("<mo>"), markup.count("<mspace") + markup.count("<mtd")
    return 0.55 * len("".join(_CHARACTERS.findall(markup))) + 0.7 * signs + 0.6 * gaps
