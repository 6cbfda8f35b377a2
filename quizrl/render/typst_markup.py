"""Markdown as Typst. All text goes in as string literals, so none of it is ever run.

Typst lays a thing out again each time that it is measured, and a table's cell several times. So
what is sure to fit is told here from its length, and is set in a way that needs no measuring.
"""

import re
from dataclasses import dataclass
from functools import lru_cache
from typing import NamedTuple, TypedDict

from markdown_it.tree import SyntaxTreeNode

from quizrl.errors import InputError
from quizrl.render.markdown import HOLE, lifted, syntax_tree
from quizrl.render.mathml import math_tree
from quizrl.render.typst_math import string, typst_math
from quizrl.render.widths import text_width, width

_WRAPPERS = {
    "strong": "strong",
    "heading": "strong",
    "em": "emph",
    "blockquote": "pad.with(left: 1em)",
}
_LINE = 40  # em, which a page's line is sure to hold
_UNBROKEN = 20  # em. A formula in a sentence may be broken only if it is longer
_UNSPLIT_ROWS = 22
_TEXT_FONT = 0.88  # how wide its letters are, beside those of formulas
_BREAKS_AT = re.compile(r"[-+=<>]|\\(cdot|le|ge|ne|in|to|times|approx|mid|cup|cap)\b")


class Prose(TypedDict):
    """All that a template evaluates. It takes any bare string as text."""

    markup: str
    lines: int  # that it takes on a page, at most


@lru_cache(maxsize=1024)
def typst(text: str) -> Prose:
    frame, formulas = lifted(text)
    lines = 1 + len(text) // 40 + 2 * (text.count("\n") + text.count("\\\\"))
    return Prose(markup=_Writer(formulas).inside(syntax_tree(frame), "\n\n"), lines=lines)


@lru_cache(maxsize=1024)
def width_of(text: str) -> float:
    """In em, where no line is broken."""
    frame, formulas = lifted(text)
    return _Writer(formulas).width(syntax_tree(frame))


class _Formula(NamedTuple):
    markup: str
    width: float


@lru_cache(maxsize=4096)
def _formula(latex: str, display: bool) -> _Formula:
    tree = math_tree(latex, display)
    try:
        body, wide = typst_math(tree), width(tree)
    except NotImplementedError as what:
        raise InputError(f"cannot typeset ${latex[:60]}$ in a PDF: it uses {what}") from None
    if display:
        return _Formula(f"$ {body} $" if wide < _LINE else f"#fitted($ {body} $);", wide)
    is_whole = wide < _UNBROKEN and _BREAKS_AT.search(latex)
    return _Formula(f'$class("normal", {body})$' if is_whole else f"${body}$", wide)


@dataclass(frozen=True)
class _Writer:
    formulas: dict[str, tuple[str, bool]]

    def block(self, node: SyntaxTreeNode) -> str:
        return "[" + self.inside(node, "\n\n") + "]"

    def inside(self, node: SyntaxTreeNode, between: str = "") -> str:
        return between.join(map(self.written, node.children))

    def written(self, node: SyntaxTreeNode) -> str:
        match node.type:
            case "paragraph" | "inline":
                return self.inside(node)
            case "text":
                return self.text(node.content, "#{};")
            case "softbreak":
                return " "
            case "hardbreak":
                return "#linebreak();"
            case "code_inline":
                return self.text(node.content, "#raw({});")
            case "fence" | "code_block":
                return self.text(node.content, "#raw({}, block: true);")
            case "bullet_list":
                return f"#list({', '.join(map(self.block, node.children))});"
            case "ordered_list":
                start = int(node.attrs.get("start", 1))
                return f"#enum(start: {start}, {', '.join(map(self.block, node.children))});"
            case "table":
                return self.table(node)
            case "hr":
                return "#line(length: 100%, stroke: 0.4pt);"
            case wrapper if wrapper in _WRAPPERS:
                return f"#{_WRAPPERS[wrapper]}[{self.inside(node, ' ')}];"
        raise InputError(f"cannot typeset Markdown's {node.type} in a PDF")

    def text(self, content: str, form: str) -> str:
        """The text between its formulas goes into this form."""
        pieces = HOLE.split(content)
        pieces[::2] = [piece and form.format(string(piece)) for piece in pieces[::2]]
        pieces[1::2] = [_formula(*self.formulas[hole]).markup for hole in pieces[1::2]]
        return "".join(pieces)

    def table(self, node: SyntaxTreeNode) -> str:
        rows = _rows(node)
        is_small = self.width(node) < _LINE and len(rows) <= _UNSPLIT_ROWS
        cells = []
        for cell in (cell for row in rows for cell in row):
            is_words = is_small and cell.content and not HOLE.fullmatch(cell.content)
            cells.append(f"{'words' if is_words else ''}[{self.inside(cell)}]")
        return (
            f"#{'small-table' if is_small else 'large-table'}({len(rows[0])}, {', '.join(cells)});"
        )

    def width(self, node: SyntaxTreeNode) -> float:
        if node.type == "table":
            columns = zip(*_rows(node), strict=True)
            return sum(max(map(self.width, column)) + 0.95 for column in columns)
        if node.type != "inline":
            return max(map(self.width, node.children), default=0)
        pieces = HOLE.split(node.content)
        formulas = sum(_formula(*self.formulas[hole]).width for hole in pieces[1::2])
        return formulas + _TEXT_FONT * sum(map(text_width, pieces[::2]))


def _rows(table: SyntaxTreeNode) -> list[list[SyntaxTreeNode]]:
    """What each cell holds."""
    rows = (row for part in table.children for row in part.children)
    return [[cell.children[0] for cell in row.children] for row in rows]
