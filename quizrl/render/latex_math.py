"""MathML as LaTeX. A formula is written anew from its tree, so no command of a user's is in it."""

import re
from collections.abc import Iterable
from xml.etree.ElementTree import Element

from quizrl.render.latex_characters import alphabet_of, escaped, symbol
from quizrl.render.mathml import APPLY_FUNCTION, NO_FENCE, space_width

_OPERATORS = "arg cos det dim exp gcd inf lim ln log max min Pr sin sup tan tanh".split()
_WITH_LIMITS = "det gcd inf lim max min Pr sup sum prod bigcup bigcap".split()
_FENCES = "()[]{}|‖⌊⌋⌈⌉⟨⟩"
# By 18ths of an em.
_SPACES = {-3: r"\!", 3: r"\,", 4: r"\:", 5: r"\;", 18: r"\quad", 36: r"\qquad"}
_SIZES = {"1.2em": r"\big", "1.623em": r"\Big", "2.047em": r"\bigg", "2.470em": r"\Bigg"}
_SCRIPTS = {
    "msub": "_", "msup": "^", "msubsup": "_^", "munder": "_", "mover": "^", "munderover": "_^",
}  # fmt: skip
_ABOVE = {
    "ˆ": "hat", "¯": "bar", "˜": "tilde", "~": "tilde", "˙": "dot", "¨": "ddot", "⃗": "vec",
    "̲": "overline", "⏞": "overbrace", "→": "overrightarrow", "ˇ": "check", "̂": "widehat",
    "̃": "widetilde",
}  # fmt: skip
_BELOW = {"̲": "underline", "⏟": "underbrace"}
_MATRIX_COLUMNS = 10  # the most that amsmath takes
_STYLES = {"b": "textbf", "i": "textit", "em": "emph", "code": "texttt"}


def latex_math(tree: Element) -> str:
    """What goes between the dollar signs. Raises `NotImplementedError` for what is not known."""
    return re.sub(r"(?<!\\) $", "", _emit(tree)).lstrip() or "{}"


def _emit(node: Element) -> str:
    tag, text = node.tag, node.text or ""
    if tag in ("math", "mrow", "mtd", "mpadded", "mstyle"):
        return _row(list(node))
    if tag == "mspace":
        size = round(18 * space_width(node))
        return _SPACES.get(size, rf"\mspace{{{size}mu}}") if size else ""
    if tag == "mtext":
        return rf"\text{{{_words(node)}}}"
    if tag == "mn":
        return _name(text, is_upright=False).replace(",", "{,}")
    if tag == "mi":
        return _name(text, is_upright=len(text) > 1 or "mathvariant" in node.attrib)
    if tag == "mo":
        return _operator(node, text)
    if tag == "mtable":
        return _table(node)
    if tag in _SCRIPTS:
        return _scripts(node)
    inner = [latex_math(child) for child in node]
    if tag == "mfrac" and node.get("linethickness") == "0":
        return r"\genfrac{{}}{{}}{{0pt}}{{}}{{{}}}{{{}}}".format(*inner)
    if tag == "mfrac":
        style = {"true": "d", "false": "t"}.get(node.get("displaystyle", ""), "")
        return rf"\{style}frac{{{inner[0]}}}{{{inner[1]}}}"
    if tag == "msqrt":
        return rf"\sqrt{{{_row(list(node))}}}"
    if tag == "menclose" and node.get("notation") == "box":
        return rf"\boxed{{{_row(list(node))}}}"
    if tag == "mphantom":
        return rf"\phantom{{{_row(list(node))}}}"
    if tag == "mroot":
        return rf"\sqrt[{{{inner[1]}}}]{{{inner[0]}}}"
    raise NotImplementedError(tag)


def _joined(pieces: Iterable[str]) -> str:
    """With a space where a command would run into a letter, and never two."""
    written = ""
    for piece in filter(None, pieces):
        if written.endswith(" "):
            piece = piece.lstrip(" ")
        elif piece[0].isalnum() and re.search(r"\\[A-Za-z]+$", written[-30:]):
            written += " "
        written += piece
    return written


def _words(node: Element) -> str:
    def plain(text: str | None) -> str:
        return escaped((text or "").replace("\xa0", " "))

    styled = (rf"\{_STYLES.get(x.tag, 'textrm')}{{{_words(x)}}}{plain(x.tail)}" for x in node)
    return plain(node.text) + "".join(styled)


def _name(text: str, is_upright: bool) -> str:
    commands, letters = zip(*map(alphabet_of, text), strict=True) if text else ((), ())
    if len(set(commands)) == 1 and commands[0]:
        return rf"\{commands[0]}{{{_joined(map(symbol, letters))}}}"
    written = _joined(map(symbol, text))
    return rf"\mathrm{{{written}}}" if is_upright and re.search("[A-Za-z]", text) else written


def _operator(node: Element, text: str) -> str:
    if text in (APPLY_FUNCTION, NO_FENCE):
        return ""
    written = _name(text, is_upright=True)
    if text in _FENCES and (size := _SIZES.get(node.get("minsize", ""))):
        return size + written
    if text == "," and node.attrib == {"rspace": "0"}:  # as in 1{,}000
        return "{,}"
    if text in _FENCES + ".!/′″‴" or node.get("lspace") == "0":
        return written
    return f"{written} " if text in ",;" else f" {written} "


def _word(node: Element) -> str:
    """The name of a function or operator, if the node is just that."""
    held = [x for x in node.iter() if x.tag not in ("mrow", "mspace")]
    return held[0].text or "" if len(held) == 1 and held[0].tag == "mi" else ""


def _function(node: Element, has_limits: bool = False) -> str:
    """A node that is applied to what follows it."""
    if node.tag in _SCRIPTS:
        return _scripts(node, is_function=True)
    if (name := _word(node)) in _OPERATORS:
        return f"\\{name}"
    if not (name.isascii() and name.isalpha()):
        return _emit(node)
    return rf"\operatorname{'*' * has_limits}{{{name}}}"


def _scripts(node: Element, is_function: bool = False) -> str:
    base, *scripts = node
    is_stacked = not node.tag.startswith("ms")
    if node.get("accent") or node.get("accentunder"):
        if not (name := (_ABOVE if node.tag == "mover" else _BELOW).get(scripts[0].text or "")):
            raise NotImplementedError(f"the accent {scripts[0].text}")
        return rf"\{name}{{{latex_math(base)}}}"
    is_function = is_function or _word(base) in _OPERATORS
    written = _function(base, is_stacked) if is_function else latex_math(base)
    marks = list(zip(_SCRIPTS[node.tag], map(latex_math, scripts), strict=True))
    if is_stacked and written[1:] not in _WITH_LIMITS and not written.startswith(r"\operatorname*"):
        for sign, script in marks:
            written = rf"\{'under' if sign == '_' else 'over'}set{{{script}}}{{{written}}}"
        return written
    if base.tag in _SCRIPTS or re.search(r"['^_]", written):
        written = f"{{{written}}}"
    for sign, script in marks:
        is_prime = sign == "^" and set(script) == {"'"}
        is_bare = len(script) == 1 and script.isdigit()
        written += script if is_prime else f"{sign}{script}" if is_bare else f"{sign}{{{script}}}"
    return written


def _row(children: list[Element]) -> str:
    if len(children) > 2 and _is_fence(children[0]) and _is_fence(children[-1]):
        first, *inner, last = children
        if len(inner) == 1 and inner[0].get("linethickness") == "0" and first.text == "(":
            return r"\binom{{{}}}{{{}}}".format(*map(latex_math, inner[0]))
        left, right = ("." if x.text == NO_FENCE else symbol(x.text or "") for x in (first, last))
        return _joined([rf"\left{left}", _row(inner), rf"\right{right}"])
    pieces = []
    for child, after in zip(children, [*children[1:], None], strict=False):
        is_applied = after is not None and after.text == APPLY_FUNCTION
        is_unspaced = after is not None and APPLY_FUNCTION in (x.text for x in after)
        if not (child.tag == "mspace" and is_unspaced and child.get("width") == "0.1667em"):
            piece = _function(child) if is_applied else _emit(child)
            pieces.append("{}" * piece.startswith(("'", "^")) + piece)
    return _joined(pieces).replace("...", r"\dots ")


def _is_fence(node: Element) -> bool:
    is_growing = node.get("stretchy") != "false" and "minsize" not in node.attrib
    return node.tag == "mo" and (node.text or "?") in _FENCES + NO_FENCE and is_growing


def _table(node: Element) -> str:
    """Each row begins so that it cannot be taken for an option of what is before it."""
    cells = [[latex_math(x) if len(x) else "" for x in row] for row in node]
    lines = (re.sub(r"^(?=[\[*])", "{}", " & ".join(row).lstrip()) for row in cells)
    body = " \\\\\n".join(lines)
    styles = [x.get("style", "") for x in max(node, key=len, default=())] or [""]
    sides = "".join(x[1] if (x := re.match("text-align: ([lr])", s)) else "c" for s in styles)
    is_displayed = node.get("displaystyle") == "true"
    if is_displayed or sides == "c" * min(len(sides), _MATRIX_COLUMNS):
        name = "matrix" if not is_displayed else "gathered" if sides == "c" else "aligned"
        return f"\\begin{{{name}}}\n{body}\n\\end{{{name}}}"
    return f"\\begin{{array}}{{{sides}}}\n{body}\n\\end{{array}}"
