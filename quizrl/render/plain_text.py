"""Markdown as plain text."""

from functools import lru_cache

from markdown_it.tree import SyntaxTreeNode

from quizrl.render.markdown import Lifted, lifted, syntax_tree
from quizrl.render.unicode_math import unicode_math


@lru_cache(maxsize=4096)
def plain(markdown: str) -> str:
    """A paragraph as plain text."""
    parts = lifted(markdown)
    return text_of(syntax_tree(parts.frame), parts)


def text_of(node: SyntaxTreeNode, parts: Lifted) -> str:
    """Of one node of the frame."""
    return parts.filled(_with_holes(node), lambda latex, display: unicode_math(latex))


@lru_cache(maxsize=256)
def _with_holes(node: SyntaxTreeNode) -> str:
    if node.type in ("softbreak", "hardbreak"):
        return " "
    is_leaf = not node.children and not node.is_root
    return node.content if is_leaf else "".join(map(_with_holes, node.children))
