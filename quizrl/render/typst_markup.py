"""Markdown as Typst. All text goes in as string literals, so none of it is ever run."""

from functools import lru_cache

from markdown_it.tree import SyntaxTreeNode

from quizrl.errors import InputError
from quizrl.render.markdown import HOLE, lifted, syntax_tree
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
    parts = lifted(text)
    return Typst(parts.filled(_frame(parts.frame), typst_math))


@lru_cache(maxsize=4096)
def _frame(frame: str) -> str:
    return f"[{_inside(syntax_tree(frame), chr(10) * 2)}]"


def _around_holes(text: str, form: str) -> str:
    """The text as string literals, each put into this form."""
    pieces = HOLE.split(text)
    pieces[::2] = [piece and form.format(string(piece)) for piece in pieces[::2]]
    return "".join(pieces)


def _inside(node: SyntaxTreeNode, between: str = "") -> str:
    return between.join(map(_emit, node.children))


def _emit(node: SyntaxTreeNode) -> str:
    match node.type:
        case "paragraph" | "inline":
            return _inside(node)
        case "text":
            return _around_holes(node.content, "#{};")
        case "softbreak":
            return " "
        case "hardbreak":
            return "#linebreak();"
        case "code_inline":
            return _around_holes(node.content, "#raw({});")
        case "fence" | "code_block":
            return _around_holes(node.content, "#raw({}, block: true);")
        case "bullet_list" | "ordered_list":
            items = ", ".join(f"[{_inside(item, chr(10) * 2)}]" for item in node.children)
            return f"#{'list' if node.type == 'bullet_list' else 'enum'}({items});"
        case "table":
            rows = [row.children for section in node.children for row in section.children]
            cells = ", ".join(f"[{_inside(cell)}]" for row in rows for cell in row)
            return f"#ruled({len(rows[0])}, false, {cells});"
        case "hr":
            return "#line(length: 100%, stroke: 0.4pt);"
        case wrapper if wrapper in _WRAPPERS:
            return f"#{_WRAPPERS[wrapper]}[{_inside(node, ' ')}];"
    raise InputError(f"cannot typeset Markdown's {node.type} in a PDF")
