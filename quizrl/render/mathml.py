"""LaTeX as MathML, from which pages, PDFs and the terminal all take their formulas."""

import re
from functools import lru_cache
from xml.etree.ElementTree import Element, fromstring

from math_core import LatexError, LatexToMathML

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


def space_width(node: Element) -> float:
    """Of an `mspace`, in em."""
    size = re.search(r"(-?[0-9.]+)r?em", node.get("width") or node.get("style", ""))
    return float(size[1]) if size else 0
