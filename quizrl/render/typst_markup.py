"""Markdown as Typst. All text goes in as string literals, so none of it is ever run."""

import re
from functools import lru_cache

from markdown_it.tree import SyntaxTreeNode

from quizrl.errors import InputError
from quizrl.render.markdown import syntax_tree
from quizrl.render.typst_math import string, typst_math

_WRAPPERS = {
    "strong": "strong",
    "heading": "strong",
    "em": "emph",
    "blockquote": "pad.with(left: 1em)",
}


class Typst(str):
    """Markup that a template puts in as it is."""


@lru_cache(maxsize=4096)
def typst(text: str) -> Typst:
    """A content block."""
    return Typst(f"[{_inside(syntax_tree(text), chr(10) * 2)}]")


def _inside(node: SyntaxTreeNode, between: str = "") -> str:
    return between.join(map(_emit, node.children))


def _emit(node: SyntaxTreeNode) -> str:
    match node.type:
        case "paragraph" | "inline":
            return _inside(node)
        case "text":
            return f"#{string(node.content)};"
        case "softbreak":
            return " "
        case "hardbreak":
            return "#linebreak();"
        case "math_inline" | "math_block" | "math_inline_double":
            return typst_math(node.content.strip(), node.type != "math_inline")
        case "code_inline" | "fence" | "code_block":
            return (
                f"#raw({string(node.content)}, block: {str(node.type != 'code_inline').lower()});"
            )
        case "bullet_list" | "ordered_list":
            items = ", ".join(f"[{_inside(item, chr(10) * 2)}]" for item in node.children)
            return f"#{'list' if node.type == 'bullet_list' else 'enum'}({items});"
        case "table":
            rows = [row.children for section in node.children for row in section.children]
            cells = ", ".join(f"[{_inside(cell)}]" for row in rows for cell in row)
            is_tall = re.search(r"frac\((?![0-9 ]+,[0-9 ]+\))", cells) is not None
            return f"#ruled({len(rows[0])}, {str(is_tall).lower()}, {cells});"
        case "hr":
            return "#line(length: 100%, stroke: 0.4pt);"
        case wrapper if wrapper in _WRAPPERS:
            return f"#{_WRAPPERS[wrapper]}[{_inside(node, ' ')}];"
    raise InputError(f"cannot typeset Markdown's {node.type} in a PDF")
