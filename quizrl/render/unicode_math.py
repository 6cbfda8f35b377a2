"""MathML as one line of Unicode text, for the terminal and for a formula's label on a page."""

import re
from xml.etree.ElementTree import Element

from quizrl.render.mathml import APPLY_FUNCTION, NO_FENCE, math_tree

_LOWER = dict(zip("0123456789+−=aehijklmnoprstuvx", "₀₁₂₃₄₅₆₇₈₉₊₋₌ₐₑₕᵢⱼₖₗₘₙₒₚᵣₛₜᵤᵥₓ", strict=True))
_UPPER = dict(zip("0123456789+−nkidtN′", "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻ⁿᵏⁱᵈᵗᴺ′", strict=True))
_COMBINING = dict(zip("ˆ\u0302¯˜~˙", "\u0302\u0302\u0304\u0303\u0303\u0307", strict=True))
_SPACED = set("=≈≤≥<>≠+−∈←⇒⇔×")
_SIMPLE = re.compile(r"[\w.′∗]+|\([^()]*\)")


def unicode_math(latex: str) -> str:
    return unicode_text(math_tree(latex, False))


def unicode_text(node: Element) -> str:
    text = _emit(node)
    return "\n".join(" ".join(line.split()).replace("\0", "  ") for line in text.split("\n"))


def _emit(node: Element) -> str:
    tag, text = node.tag, node.text or ""
    if tag == "mo":
        if text == APPLY_FUNCTION:
            return " " if node.get("lspace") else ""
        is_sign = text in "+−" and node.get("rspace") == "0"  # or in a fraction or a script
        spaced = f" {text} " if text in _SPACED and not is_sign else text
        return {",": ", ", ":": ": ", "∣": "|", "⋅": "·", "∗": "*", NO_FENCE: ""}.get(text, spaced)
    if tag in ("mi", "mn", "mtext"):
        return text
    if tag == "mspace":
        return " " if node.get("width") else ""
    inner = [_emit(child) for child in node]
    if tag == "mtable":
        return "\n".join(inner) if node.get("displaystyle") == "true" else "; ".join(inner)
    if tag == "mtr":
        return " ".join(cell or "\0" for cell in inner)
    if tag == "mfrac":
        if node.get("linethickness") == "0":
            return f"{inner[0]} choose {inner[1]}"
        return f"{_grouped(inner[0])}/{_grouped(inner[1], below=True)}"
    if tag in ("msqrt", "mroot"):
        return (_script(inner[1], "^") if tag == "mroot" else "") + f"√{_grouped(inner[0], True)}"
    if tag in ("msub", "munder", "msubsup", "munderover"):
        above = "".join(_script(script, "^") for script in inner[2:])
        return inner[0] + _script(inner[1], "_") + above + (" " if inner[0] in ("∑", "max") else "")
    if node.get("accent") and len(inner[0]) == 1 and inner[1] in _COMBINING:
        return inner[0] + _COMBINING[inner[1]]
    if tag in ("msup", "mover"):
        return inner[0] + _script(inner[1], "^")
    for i, child in enumerate(node[:-1]):
        is_apart = node[i + 1].tag in ("mo", "mtext") or node[i + 1].get("width", "0")[0] != "0"
        if child.tag == "mfrac" and not child.get("linethickness") and not is_apart:
            inner[i] = f"({inner[i]})"
    return "".join(inner)


def _grouped(text: str, below: bool = False) -> str:
    text = text.strip()
    is_product = below and re.fullmatch(r"[0-9.]+[^0-9.]+", text)
    return text if _SIMPLE.fullmatch(text) and not is_product else f"({text})"


def _script(text: str, sign: str) -> str:
    text, small = text.replace(" ", ""), _LOWER if sign == "_" else _UPPER
    if all(character in small for character in text) and not re.search("[a-z]{2}", text):
        return "".join(small[character] for character in text)
    return text if text == "*" else sign + _grouped(text)
