"""Markdown for the terminal."""

import re
from collections.abc import Sequence
from itertools import count

from markdown_it.tree import SyntaxTreeNode
from rich import box
from rich.console import Console, Group, RenderableType
from rich.padding import Padding
from rich.table import Table
from rich.text import Text

from quizrl.bank.topics.pictures import WALL
from quizrl.render.document import Block, Grid, Heading
from quizrl.render.markdown import syntax_tree
from quizrl.render.unicode_math import unicode_math

_NUMERIC = re.compile(r"[\W0-9⁰-⁹¹²³]*")


def plain(markdown: str) -> str:
    """A paragraph as plain text."""
    return _text(syntax_tree(markdown))


def terminal(markdown: str, indent: int = 0) -> RenderableType:
    blocks = [_block(node) for node in syntax_tree(markdown).children]
    return Padding(Group(*blocks), (0, 0, 0, indent), expand=False) if indent else Group(*blocks)


def show(screen: Console, blocks: Sequence[Block]) -> None:
    """Print a document. Its figures and plots are left out."""
    for block in blocks:
        if isinstance(block, Heading):
            screen.print(f"\n{plain(block.text)}", style="bold")
        elif isinstance(block, Grid):
            screen.print(f"{plain(block.legend)}\n\n{_grid(block)}\n", soft_wrap=True)
        elif isinstance(block, str):
            screen.print(terminal(block))


def _grid(grid: Grid) -> str:
    """Each line of the cells' text as a grid of its own, since a row may be wide."""
    cells = [[cell.text.split("\n") for cell in row] for row in grid.rows]
    layers = []
    for index in range(max(len(cell) for row in cells for cell in row)):
        texts = [["".join(cell[index : index + 1]) or "·" for cell in row] for row in cells]
        width = max(len(text) for row in texts for text in row)
        lines = (
            ["█" * width if cell.fill == WALL else text.center(width) for cell, text in pairs]
            for pairs in map(zip, grid.rows, texts)
        )
        layers.append("\n".join("  " + "  ".join(line).rstrip() for line in lines))
    return "\n\n".join(layers)


def _block(node: SyntaxTreeNode) -> RenderableType:
    if node.type == "table":
        lines = (row for section in node.children for row in section.children)
        header, *rows = [list(map(_text, line.children)) for line in lines]
        table = Table(box=box.SIMPLE_HEAD, show_edge=False)
        for title, *cells in zip(header, *rows, strict=True):
            is_numeric = all(_NUMERIC.fullmatch(cell) for cell in cells)
            table.add_column(
                Text(title), justify="right" if is_numeric else "left", overflow="fold"
            )
        for row in rows:
            table.add_row(*map(Text, row))
        return Padding(table, (1, 0, 1, 1), expand=False)
    if node.type in ("bullet_list", "ordered_list"):
        marks = ("•" if node.type == "bullet_list" else f"{n}." for n in count(1))
        return Text(
            "\n".join(f"  {x} {_text(item)}" for item, x in zip(node.children, marks, strict=False))
        )
    if node.type == "math_block":
        return Padding(Text(_text(node), "cyan"), (0, 0, 0, 2), expand=False)
    return Text(_text(node))


def _text(node: SyntaxTreeNode) -> str:
    if node.type.startswith("math"):
        return unicode_math(node.content.strip())
    if node.type in ("softbreak", "hardbreak"):
        return " "
    return "".join(map(_text, node.children)) if node.children or node.is_root else node.content
