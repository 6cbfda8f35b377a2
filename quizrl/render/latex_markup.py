"""Markdown as LaTeX, with the commands of `templates/exam.tex`. All of its text is escaped."""

import hashlib
import re
from collections.abc import Sequence
from dataclasses import dataclass, field

from markdown_it.tree import SyntaxTreeNode

from quizrl.errors import InputError
from quizrl.render import images
from quizrl.render.figures import Figure
from quizrl.render.latex_characters import escaped
from quizrl.render.latex_math import latex_math
from quizrl.render.markdown import (
    DISPLAY_HOLE,
    Figures,
    Lifted,
    between_holes,
    lifted,
    syntax_tree,
    table_cells,
)
from quizrl.render.mathml import math_tree
from quizrl.render.pdf import svg_as_pdf
from quizrl.render.typst_figures import diagram
from quizrl.render.typst_markup import UNSPLIT_ROWS, width_of
from quizrl.render.widths import width

_LINE = 38  # em, which a page's line is sure to hold
_WRAPPED = 30  # letters of a cell, past which it wraps if its table is too wide
_DEEPEST = 3  # lists within lists. LaTeX has four levels of each kind, and six in all
_COMMANDS = {"strong": "textbf", "em": "emph"}
_LISTS = {"bullet_list": "itemize", "ordered_list": "enumerate", "blockquote": "quote"}


class Latex(str):
    """Source, which a template takes as it is. It escapes any other text."""


@dataclass
class LatexWriter:
    """For one document. It gathers the `files` that must lie beside it, by their paths."""

    files: dict[str, bytes] = field(default_factory=dict)

    def prose(self, text: str) -> Latex:
        parts = lifted(text)
        written = _Blocks(parts).inside(syntax_tree(parts.frame), "\n\n")
        written = re.sub(rf"\s*({DISPLAY_HOLE.pattern})\s*", "\n\\1\n", written).strip()
        return Latex(re.sub(r"(?<=\\\])\n\n", "\n", parts.filled(written, _formula, self.row)))

    def line(self, text: str) -> Latex:
        """Text that must stay in a box of one line."""
        parts = lifted(text)
        inlines = (x for x in syntax_tree(parts.frame).walk() if x.type == "inline")
        written = " ".join(map(_Blocks(parts).inside, inlines))
        return Latex(
            parts.filled(written, lambda latex, _: _formula(latex, False), self.side_by_side)
        )

    def row(self, figures: Figures) -> str:
        row = self.side_by_side(figures)
        return rf"\centered{{{row}}}" if figures.is_apart else rf"\fitted[\linewidth]{{{row}}}"

    def side_by_side(self, figures: Figures) -> str:
        written = []
        for image in (images.named(name) for _, name in figures.links):
            if image.is_drawn:
                path = self.kept(svg_as_pdf(image.data.decode()), "pdf")
            else:
                path = self.kept(image.data, image.name.rpartition(".")[2])
            written.append(rf"\middled{{\includegraphics[width={image.size[0]:.1f}mm]{{{path}}}}}")
        return r"\quad".join(written)

    def diagram(self, figure: Figure) -> Latex:
        """With its legend, and beside its table if there is room."""
        placed = diagram(figure)
        path = self.kept(svg_as_pdf(str(placed["svg"])), "pdf")
        picture = rf"\centered{{\includegraphics[width={placed['width']:.0f}pt]{{{path}}}}}"
        if figure.legend:
            picture += f"\n\\legend{{{self.line(figure.legend)}}}"
        table = self.prose(figure.table)
        if table and placed["room"] and figure.table.count("\n") <= UNSPLIT_ROWS:
            return Latex(f"\\beside{{{placed['room']:.0f}pt}}{{{picture}}}\n{{{table}}}")
        return Latex(f"{picture}\n{table}")

    def kept(self, data: bytes, suffix: str) -> Latex:
        path = f"{images.FOLDER}/{hashlib.sha256(data).hexdigest()[:12]}.{suffix}"
        self.files[path] = data
        return Latex(path)


def _formula(latex: str, display: bool) -> str:
    try:
        body = latex_math(tree := math_tree(latex, display))
    except NotImplementedError as what:
        raise InputError(f"cannot write ${latex[:60]}$ as LaTeX: it uses {what}") from None
    if not display:
        return f"${body}$"
    return rf"\[ {body} \]" if width(tree) < _LINE else rf"\[ \fitted{{$\displaystyle {body}$}} \]"


@dataclass(frozen=True)
class _Blocks:
    """It writes the frame, with the holes still in it."""

    parts: Lifted
    depth: int = 0

    def inside(self, node: SyntaxTreeNode, between: str = "") -> str:
        return between.join(map(self.written, node.children))

    def written(self, node: SyntaxTreeNode) -> str:
        match node.type:
            case "paragraph" | "inline":
                return self.inside(node)
            case "text":
                return between_holes(node.content, escaped)
            case "softbreak":
                return "\n"
            case "hardbreak":
                return "\\leavevmode\\newline\n"
            case "code_inline":
                return rf"\texttt{{{between_holes(node.content, escaped)}}}"
            case "fence" | "code_block":
                lines = (
                    between_holes(x.expandtabs(4).replace(" ", "\xa0"), escaped)
                    for x in node.content.splitlines()
                )
                return (
                    "{\\ttfamily " + "\\newline\n".join(rf"\mbox{{}}{x}" for x in lines) + "\\par}"
                )
            case "heading":
                return rf"\heading{{{min(int(node.tag[1]), 3)}}}{{{self.inside(node)}}}"
            case "hr":
                return r"\rule{\linewidth}{0.4pt}"
            case "table":
                return self.table(table_cells(node))
            case name if name in _COMMANDS:
                return rf"\{_COMMANDS[name]}{{{self.inside(node)}}}"
            case name if name in _LISTS:
                return self.listed(node)
        raise InputError(f"cannot write Markdown's {node.type} as LaTeX")

    def listed(self, node: SyntaxTreeNode) -> str:
        inner, name = _Blocks(self.parts, self.depth + 1), _LISTS[node.type]
        items = [node] if name == "quote" else node.children
        bodies = [_guarded(inner.inside(item, "\n\n")) for item in items]
        if self.depth >= _DEEPEST:
            return "\n\n".join(bodies)
        start = int(node.attrs.get("start", 1))
        numbers = (f"[{start + n}.]" * (start != 1) for n in range(len(items)))
        lines = (rf"\item{number} {x}" for number, x in zip(numbers, bodies, strict=True))
        return "\n".join(
            [rf"\begin{{{name}}}", *(bodies if name == "quote" else lines), rf"\end{{{name}}}"]
        )

    def table(self, cells: list[list[SyntaxTreeNode]]) -> str:
        lines = [_guarded(" & ".join(map(self.cell, row))) + r" \\" for row in cells]
        spec = self.columns(list(zip(*cells, strict=True)))
        is_long = len(cells) > UNSPLIT_ROWS
        name, rule = ("longtable", r"\hline\endhead") if is_long else ("tabular", r"\hline")
        body = [
            rf"\begin{{{name}}}{{{spec}}}\hline",
            lines[0] + rule,
            *lines[1:],
            rf"\hline\end{{{name}}}",
        ]
        return "\n".join(body) if is_long else "\\centered{" + "\n".join(body) + "}"

    def columns(self, columns: Sequence[Sequence[SyntaxTreeNode]]) -> str:
        """Each is centred. In a table that is too wide, those with long text wrap."""
        widths = [1 + max(width_of(self.source(x)) for x in column) for column in columns]
        long = {n for n, x in enumerate(columns) if any(len(c.content) > _WRAPPED for c in x)}
        if sum(widths) <= _LINE or not long:
            return "c" * len(columns)
        wanted = sum(widths[n] for n in long)
        scale = max(_LINE / 2, _LINE - sum(widths) + wanted) / wanted
        return "".join(
            f"p{{{scale * x:.0f}em}}" if n in long else "c" for n, x in enumerate(widths)
        )

    def cell(self, node: SyntaxTreeNode) -> str:
        """A cell can hold no displayed formula."""
        formulas = self.parts.formulas
        return DISPLAY_HOLE.sub(lambda x: _formula(formulas[x[0]][0], False), self.inside(node))

    def source(self, node: SyntaxTreeNode) -> str:
        """A cell's Markdown, to tell its width."""
        return self.parts.filled(node.content, lambda latex, _: f"${latex}$")


def _guarded(written: str) -> str:
    """With `{}` before a leading `[` or `*`, which the command before it would take as its own."""
    return "{}" * written.startswith(("[", "*")) + written
