"""Markdown for the terminal."""

from markdown_it.tree import SyntaxTreeNode
from rich import box
from rich.console import Group, RenderableType
from rich.padding import Padding
from rich.table import Table
from rich.text import Text

from quizrl.render.markdown import syntax_tree
from quizrl.render.unicode_math import unicode_math


def plain(markdown: str) -> str:
    """A paragraph as plain text."""
    return _text(syntax_tree(markdown))


def terminal(markdown: str, indent: int = 0) -> RenderableType:
    blocks = [_block(node) for node in syntax_tree(markdown).children]
    return Padding(Group(*blocks), (0, 0, 0, indent), expand=False) if indent else Group(*blocks)


def _block(node: SyntaxTreeNode) -> RenderableType:
    if node.type == "table":
        header, *rows = [row.children for section in node.children for row in section.children]
        table = Table(box=box.SIMPLE_HEAD)
        for cell in header:
            table.add_column(Text(_text(cell)), justify="right", overflow="fold")
        for row in rows:
            table.add_row(*(Text(_text(cell)) for cell in row))
        return table
    if node.type == "math_block":
        return Padding(Text(_text(node), "cyan"), (0, 0, 0, 2), expand=False)
    return Text(_text(node))


def _text(node: SyntaxTreeNode) -> str:
    if node.type.startswith("math"):
        return unicode_math(node.content.strip())
    if node.type in ("softbreak", "hardbreak"):
        return " "
    return "".join(map(_text, node.children)) if node.children or node.is_root else node.content
