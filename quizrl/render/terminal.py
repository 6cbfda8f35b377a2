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

from quizrl.render import images
from quizrl.render.document import Block, Grid, Heading
from quizrl.render.markdown import DISPLAY_HOLE, Lifted, lifted, syntax_tree, table_cells
from quizrl.render.pictures import WALL
from quizrl.render.plain_text import plain, text_of

_NUMERIC = re.compile(r"[\W0-9⁰-⁹¹²³]*")


def terminal(markdown: str, indent: int = 0) -> RenderableType:
    parts = lifted(markdown)
    blocks = [_block(node, parts) for node in syntax_tree(parts.frame).children]
    blocks += filter(None, map(_in_place_of, images.names_in(markdown)))
    return Padding(Group(*blocks), (0, 0, 0, indent), expand=False) if indent else Group(*blocks)


def _in_place_of(name: str) -> RenderableType | None:
    """An MDP's table, or the file to open. The author's name for that might give the key away."""
    if (image := images.find(name)) and image.table:
        return terminal(image.table)
    path = images.file_of(name)
    return Text(f"To see the figure, open {path}", "dim", overflow="fold") if path else None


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


def _block(node: SyntaxTreeNode, parts: Lifted) -> RenderableType:
    if node.type == "table":
        header, *rows = [[text_of(cell, parts) for cell in row] for row in table_cells(node)]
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
        marks = (
            "•" if node.type == "bullet_list" else f"{n}."
            for n in count(int(node.attrs.get("start", 1)))
        )
        items = zip(marks, node.children, strict=False)
        return Text("\n".join(f"  {mark} {text_of(item, parts)}" for mark, item in items))
    if node.type == "paragraph" and DISPLAY_HOLE.fullmatch(node.children[0].content):
        return Padding(Text(text_of(node, parts), "cyan"), (0, 0, 0, 2), expand=False)
    return Text(text_of(node, parts))
