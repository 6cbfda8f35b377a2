"""LaTeX as MathML, from which pages, PDFs and the terminal all take their formulas."""

import re
from functools import lru_cache
from xml.etree.ElementTree import Element, fromstring

from math_core import LatexError, LatexToMathML

from quizrl.errors import InputError

APPLY_FUNCTION = "\u2061"
NO_FENCE = "\u2063"  # what `\left.` and `\right.` become

# What papers take from amsmath and other packages, and the converter knows by another name.
_MACROS = {
    "widetilde": r"\tilde{#1}",
    "mathbbm": r"\mathbb{#1}",
    "mathds": r"\mathbb{#1}",
    "mbox": r"\text{#1}",
    "nicefrac": r"\tfrac{#1}{#2}",
    "substack": r"\begin{matrix}#1\end{matrix}",
}
_ENVIRONMENTS = {"split": "aligned", "smallmatrix": "matrix"}
_ENVIRONMENT = re.compile(rf"(\\(?:begin|end))\{{({'|'.join(_ENVIRONMENTS)})\}}")

_CONVERTER = LatexToMathML(fancy_error=False, macros=_MACROS)


@lru_cache(maxsize=4096)
def mathml(latex: str, display: bool) -> str:
    known = _ENVIRONMENT.sub(lambda x: f"{x[1]}{{{_ENVIRONMENTS[x[2]]}}}", latex)
    try:
        converted = _CONVERTER.convert_with_local_state(known, displaystyle=display)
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
