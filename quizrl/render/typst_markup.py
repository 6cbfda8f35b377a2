"""Markdown as Typst. All text goes in as string literals, so none of it is ever run.

Typst lays a thing out again each time that it is measured, and a table's cell several times. So
what is sure to fit is told here from its length, and is set in a way that needs no measuring.
"""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache

from markdown_it.tree import SyntaxTreeNode

from quizrl.errors import InputError
from quizrl.render.markdown import HOLE, lifted, syntax_tree
from quizrl.render.mathml import width_of
from quizrl.render.typst_math import string, typst_math

_WRAPPERS = {
    "strong": "strong",
    "heading": "strong",
    "em": "emph",
    "blockquote": "pad.with(left: 1em)",
}
_LINE = 38  # em, which a page's line is sure to hold
_UNBROKEN = 20  # em. A formula in a sentence may be broken only if it is longer
_UNSPLIT_ROWS = 22
_BREAKS_AT = re.compile(r"[-+=<>]|\\(cdot|le|ge|ne|in|to|times|approx|mid|cup|cap)\b")


class Typst(str):
    """Markup that a template puts in as it is."""


@lru_cache(maxsize=1024)
def typst(text: str) -> Typst:
    """A content block."""
    frame, formulas = lifted(text)
    return Typst(_Writer(formulas).block(syntax_tree(frame)))


@lru_cache(maxsize=4096)
def _formula(latex: str, display: bool) -> str:
    body = typst_math(latex, display)
    if display:
        return f"$ {body} $" if width_of(latex, display) < _LINE else f"#fitted($ {body} $);"
    is_whole = _BREAKS_AT.search(latex) and width_of(latex, display) < _UNBROKEN
    return f'$class("normal", {body})$' if is_whole else f"${body}$"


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
                return self.table([row.children for part in node.children for row in part.children])
            case "hr":
                return "#line(length: 100%, stroke: 0.4pt);"
            case wrapper if wrapper in _WRAPPERS:
                return f"#{_WRAPPERS[wrapper]}[{self.inside(node, ' ')}];"
        raise InputError(f"cannot typeset Markdown's {node.type} in a PDF")

    def text(self, content: str, form: str) -> str:
        """The text between its formulas goes into this form."""
        pieces = HOLE.split(content)
        pieces[::2] = [piece and form.format(string(piece)) for piece in pieces[::2]]
        pieces[1::2] = [_formula(*self.formulas[hole]) for hole in pieces[1::2]]
        return "".join(pieces)

    def table(self, rows: Sequence[Sequence[SyntaxTreeNode]]) -> str:
        texts = [[cell.children[0].content for cell in row] for row in rows]
        width = sum(max(map(self.width, column)) + 1 for column in zip(*texts, strict=True))
        is_small = width < _LINE and len(rows) <= _UNSPLIT_ROWS
        cells = []
        for row, contents in zip(rows, texts, strict=True):
            for cell, content in zip(row, contents, strict=True):
                is_words = is_small and content and not HOLE.fullmatch(content)
                cells.append(f"{'words' if is_words else ''}[{self.inside(cell)}]")
        return (
            f"#{'small-table' if is_small else 'large-table'}({len(rows[0])}, {', '.join(cells)});"
        )

    def width(self, content: str) -> float:
        pieces = HOLE.split(content)
        formulas = sum(width_of(*self.formulas[hole]) for hole in pieces[1::2])
        return formulas + sum((0.55 if x.isascii() else 1) * len(x) for x in pieces[::2])
