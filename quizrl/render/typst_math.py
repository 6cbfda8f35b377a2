"""MathML as Typst's mathematics. What is not known here is refused, never guessed at."""

import re
from functools import cache
from xml.etree.ElementTree import Element

from quizrl.render.mathml import APPLY_FUNCTION, NO_FENCE, space_width

_KNOWN_ATTRIBUTES = {
    "display", "displaystyle", "scriptlevel", "stretchy", "lspace", "rspace", "movablelimits",
    "symmetric", "form", "width", "accent", "linethickness", "mathvariant", "minsize", "maxsize",
    "accentunder", "notation",
}  # fmt: skip
_SCRIPTS = {
    "msub": ("b",), "msup": ("t",), "msubsup": ("b", "t"),
    "munder": ("b",), "mover": ("t",), "munderover": ("b", "t"),
}  # fmt: skip
_ACCENTS = {
    "mover": {
        "ˆ": "hat", "̂": "hat", "¯": "macron", "˜": "tilde", "~": "tilde", "˙": "dot",
        "¨": "diaer", "ˇ": "caron", "⃗": "arrow", "→": "arrow", "̲": "overline", "⏞": "overbrace",
    },
    "munder": {"̲": "underline", "⏟": "underbrace"},
}  # fmt: skip
_PADDING = re.compile(r"(padding-(left|right):[0-9.]+(em)?;)+")
_OPENING, _CLOSING = "([{⌊⌈|‖⟨", ")]}⌋⌉|‖⟩"


def string(text: str) -> str:
    """A Typst string literal, in which no character has a meaning."""
    text = text.replace("\\", "\\\\").replace('"', '\\"').replace("\n", "\\n")
    if not text.isprintable():
        text = "".join(c if c.isprintable() else _glyphs(c) for c in text)
    return f'"{text}"'


def typst_math(tree: Element) -> str:
    """What goes between the dollar signs. Raises `NotImplementedError` for what is not known."""
    return _emit(tree).strip() or '""'


def _emit(node: Element) -> str:
    tag, text = node.tag, node.text or ""
    if tag == "mspace":
        return f"#h({size:.3f}em);" if (size := space_width(node)) else ""
    if node.attrib:
        if tag == "mpadded" and _PADDING.fullmatch(node.get("style", "")):
            return _row(list(node))  # Typst spaces brackets by its own rules
        strange = node.attrib.keys() - _KNOWN_ATTRIBUTES
        if strange and (tag, strange) != ("mtd", {"style"}):
            raise NotImplementedError(f"{tag} with {', '.join(strange)}")
    if tag in ("math", "mrow", "mtd"):
        return _row(list(node))
    if tag == "mn":
        return f"{text} " if re.fullmatch(r"[0-9]+(\.[0-9]+)?", text) else _glyphs(text)
    if tag == "mtext":
        return f'class("normal", {string("".join(node.itertext()))})'
    if tag == "mi":
        if len(text) > 1:
            return f'class("normal", {string(text)})'
        return f"upright({_glyphs(text)})" if node.get("mathvariant") else _glyphs(text)
    if tag == "mo":
        return _operator(node, text)
    if tag == "mtable":
        return _table(node)
    inner = [_emit(child) or '""' for child in node]
    if node.get("accent") or node.get("accentunder"):
        if not (accent := _ACCENTS.get(tag, {}).get(node[1].text or "")):
            raise NotImplementedError(f"the accent {node[1].text}")
        return f"{accent}({inner[0]})"
    if tag == "menclose" and node.get("notation") == "box":
        return f"#box(stroke: 0.4pt, inset: (x: 0.25em), outset: (y: 0.3em), ${''.join(inner)}$);"
    if tag == "mphantom":
        return f"#hide(${''.join(inner)}$);"
    if tag in _SCRIPTS:
        base = inner[0] if tag.startswith("ms") or node[0].tag == "mo" else f"limits({inner[0]})"
        scripts = (f"{side}: {x}" for side, x in zip(_SCRIPTS[tag], inner[1:], strict=True))
        return f"attach({base}, {', '.join(scripts)})"
    if tag == "mfrac":
        if node.get("linethickness") == "0":
            return f"vec(delim: #none, {inner[0]}, {inner[1]})"
        return f"frac({inner[0]}, {inner[1]})"
    if tag == "msqrt":
        return f"sqrt({''.join(inner)})"
    if tag == "mroot":
        return f"root({inner[1]}, {inner[0]})"
    raise NotImplementedError(tag)


@cache
def _glyphs(text: str) -> str:
    return "".join(f"\\u{{{ord(c):x}}}" for c in text)


def _operator(node: Element, text: str) -> str:
    if text in (APPLY_FUNCTION, NO_FENCE, ""):
        return "#h(0.167em);" if node.get("lspace", "0") != "0" else ""
    if node.get("lspace") == node.get("rspace") == "0" and text in "|‖/":
        return f'class("normal", {_glyphs(text)})'
    return f"op({string(text)})" if len(text) > 1 else _glyphs(text)


def _row(children: list[Element]) -> str:
    if len(children) > 2 and _is_fence(children[0], _OPENING) and _is_fence(children[-1], _CLOSING):
        if len(children) == 3 and children[1].get("linethickness") == "0":
            return f"binom({_emit(children[1][0])}, {_emit(children[1][1])})"
        ends = [_glyphs((x.text or "").strip(NO_FENCE)) for x in (children[0], children[-1])]
        return f"lr({ends[0]}{_row(children[1:-1])}{ends[1]})"
    return "".join(map(_emit, children)).strip()


def _is_fence(node: Element, signs: str) -> bool:
    signs += NO_FENCE
    return node.tag == "mo" and (node.text or "?") in signs and node.get("stretchy") != "false"


def _table(node: Element) -> str:
    rows = [[_emit(cell) for cell in row] for row in node]
    if node.get("displaystyle") == "true":  # lines of an aligned equation
        return " \\ ".join("&".join(row) for row in rows)
    cells = "; ".join(", ".join(cell or '""' for cell in row) for row in rows)
    is_left = all("text-align: left" in cell.get("style", "") for row in node for cell in row)
    return f"mat(delim: #none, {'align: #left, column-gap: #1em, ' * is_left}{cells})"
