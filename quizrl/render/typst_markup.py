"""Markdown as Typst. All text goes in as string literals, so none of it is ever run.

Typst lays a thing out again each time that it is measured, and a table's cell several times. So
what is sure to fit is told here from its width, and is set in a way that needs no measuring.
"""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import NamedTuple, TypeAlias, TypedDict

from markdown_it.tree import SyntaxTreeNode

from quizrl.errors import InputError
from quizrl.render import images
from quizrl.render.markdown import (
    HOLE,
    Figures,
    Lifted,
    between_holes,
    lifted,
    syntax_tree,
    table_cells,
)
from quizrl.render.mathml import math_tree
from quizrl.render.typst_math import string, typst_math
from quizrl.render.widths import text_width, width

_Table: TypeAlias = Sequence[Sequence[SyntaxTreeNode]]  # what each cell holds, by row

_WRAPPERS = {
    "strong": "strong",
    "em": "emph",
    "blockquote": "pad.with(left: 1em)",
}
_LINE = 40  # em, which a page's line is sure to hold
_UNBROKEN = 20  # em. A formula in a sentence may be broken only if it is longer
UNSPLIT_ROWS = 22  # the most that a table has and is kept on one page
_LINE_HEIGHT, _PROMPT_WIDTH, _TEXT_WIDTH = 4.7, 150, 170  # mm
_TEXT_FONT = 0.88  # how wide its letters are, beside those of formulas
_BREAKS_AT = re.compile(r"[-+=<>]|\\(cdot|le|ge|ne|in|to|times|approx|mid|cup|cap)\b")


class Prose(TypedDict):
    """All that a template evaluates. It takes any bare string as text."""

    markup: str
    lines: int  # that it takes on a page, at most


class _Formula(NamedTuple):
    markup: str
    width: float


@lru_cache(maxsize=1024)
def typst(text: str) -> Prose:
    parts = lifted(text)
    are_small = not parts.figures and all(
        len(table) <= UNSPLIT_ROWS and _table_width(table, parts) < _LINE
        for table in _tables(parts.frame)
    )
    markup = parts.filled(_frame(parts.frame, are_small), lambda *x: _formula(*x).markup, _row)
    lines = 1 + len(text) // 40 + 2 * (text.count("\n") + text.count("\\\\"))
    heights = (images.named(x).size[1] for row in parts.figures.values() for _, x in row.links)
    return Prose(markup=markup, lines=lines + int(sum(heights) / _LINE_HEIGHT))


def _row(figures: Figures) -> str:
    """The markup of a row of figures. `pdf` puts their files where it names them."""
    boxes = []
    for _, name in figures.links:
        wide, _ = images.named(name).size
        size = f"{wide:.1f}mm" if wide <= _PROMPT_WIDTH else f"{wide / _TEXT_WIDTH:.1%}"
        image = f'image("/{images.FOLDER}/{name}", width: 100%)'
        boxes.append(f"#box(width: {size}, baseline: 50% - 0.3em, {image});")
    row = " #h(3mm, weak: true);".join(boxes)
    return f"#block(width: 100%, align(center)[{row}]);" if figures.is_apart else row


@lru_cache(maxsize=1024)
def width_of(text: str) -> float:
    """The printed width of a table or a line of Markdown, in em."""
    parts = lifted(text)
    if tables := _tables(parts.frame):
        return max(_table_width(table, parts) for table in tables)
    return _line_width(parts.frame, parts)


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


def _line_width(line: str, parts: Lifted) -> float:
    pieces = HOLE.split(line)
    formulas = sum(_formula(*parts.formulas[x]).width for x in pieces[1::2] if x in parts.formulas)
    return formulas + _TEXT_FONT * sum(map(text_width, pieces[::2]))


def _table_width(table: _Table, parts: Lifted) -> float:
    columns = zip(*table, strict=True)
    return sum(max(_line_width(x.content, parts) for x in column) + 0.95 for column in columns)


@lru_cache(maxsize=1024)
def _tables(frame: str) -> list[_Table]:
    nodes = syntax_tree(frame).walk() if "|" in frame else ()
    return [table_cells(node) for node in nodes if node.type == "table"]


@lru_cache(maxsize=1024)
def _frame(frame: str, has_small_tables: bool) -> str:
    """The markup, with the holes still in it."""
    return _Writer(has_small_tables).inside(syntax_tree(frame), "\n\n")


@dataclass(frozen=True)
class _Writer:
    has_small_tables: bool

    def block(self, node: SyntaxTreeNode) -> str:
        return "[" + self.inside(node, "\n\n") + "]"

    def inside(self, node: SyntaxTreeNode, between: str = "") -> str:
        return between.join(map(self.written, node.children))

    def written(self, node: SyntaxTreeNode) -> str:
        match node.type:
            case "paragraph" | "inline":
                return self.inside(node)
            case "text":
                return _text(node.content, "#{};")
            case "softbreak":
                return " "
            case "hardbreak":
                return "#linebreak();"
            case "code_inline":
                return _text(node.content, "#raw({});")
            case "fence" | "code_block":
                return _text(node.content, "#raw({}, block: true);")
            case "bullet_list":
                return f"#list({', '.join(map(self.block, node.children))});"
            case "ordered_list":
                start = int(node.attrs.get("start", 1))
                return f"#enum(start: {start}, {', '.join(map(self.block, node.children))});"
            case "table":
                return self.table(table_cells(node))
            case "heading":
                return f"#titled({int(node.tag[1])})[{self.inside(node)}];"
            case "hr":
                return "#line(length: 100%, stroke: 0.4pt);"
            case wrapper if wrapper in _WRAPPERS:
                return f"#{_WRAPPERS[wrapper]}[{self.inside(node, ' ')}];"
        raise InputError(f"cannot typeset Markdown's {node.type} in a PDF")

    def table(self, rows: _Table) -> str:
        cells = []
        for cell in (cell for row in rows for cell in row):
            is_words = self.has_small_tables and cell.content and not HOLE.fullmatch(cell.content)
            cells.append(f"{'words' if is_words else ''}[{self.inside(cell)}]")
        kind = "small-table" if self.has_small_tables else "large-table"
        return f"#{kind}({len(rows[0])}, {', '.join(cells)});"


def _text(content: str, form: str) -> str:
    """The text between its holes goes into this form."""
    return between_holes(content, lambda text: form.format(string(text)))
