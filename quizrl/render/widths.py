"""About how wide text and formulas print, in em. This costs far less than Typst's `measure`."""

from functools import lru_cache
from xml.etree.ElementTree import Element

from quizrl.render.mathml import APPLY_FUNCTION, space_width

_LETTERS = {
    APPLY_FUNCTION: 0.0,
    **dict.fromkeys(" \xa0.,:;!'′|[]⋅ijl", 0.28),
    **dict.fromkeys("()frst", 0.39),
    **dict.fromkeys("0123456789{}/*∗acegovxyz", 0.5),
    **dict.fromkeys("bdhknpquαβγδεηθλμπρστ", 0.57),
    **dict.fromkeys("mMW→←⇒⇔⋯…∞∑∏", 1.0),
}
_OTHER, _IDEOGRAPH = 0.78, 1.0
_AROUND = {
    **dict.fromkeys(",;", 0.17),
    **dict.fromkeys("()[]", 0.3),  # that stretch
    **dict.fromkeys("+−⋅×∪∩", 0.44),
    **dict.fromkeys("=≠≈<>≤≥∈∣→←⇒⇔", 0.56),
}
_SCRIPT = 0.75  # of the width at full size


@lru_cache(maxsize=4096)
def text_width(text: str) -> float:
    return sum(_LETTERS.get(c, _OTHER if c < "\u2e80" else _IDEOGRAPH) for c in text)


def width(node: Element) -> float:
    """Of a formula's MathML. Most are within a twentieth."""
    tag = node.tag
    if text := node.text:
        is_spaced = tag == "mo" and node.get("lspace") != "0" and node.get("stretchy") != "false"
        return text_width(text) + (_AROUND.get(text, 0) if is_spaced else 0)
    if tag == "mspace":
        return space_width(node)
    if tag == "mtable":
        columns: dict[int, float] = {}
        for row in node:
            for index, cell in enumerate(row):
                columns[index] = max(columns.get(index, 0), width(cell))
        return sum(columns.values()) + 0.5 * (len(columns) - 1)
    inner = list(map(width, node))
    if tag == "mfrac":
        return max(inner) + 0.2
    if tag.startswith(("msu", "munder", "mover")):
        return inner[0] + _SCRIPT * max(inner[1:]) + 0.05
    return sum(inner) + (1 if tag in ("msqrt", "mroot") else 0)
