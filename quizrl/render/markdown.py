"""Reading Markdown with LaTeX, and both as HTML. Raw HTML and links stay text.

Formulas and figures are lifted out first, and leave numbered holes. The frame that remains is
much the same in every variant, so the slow Markdown parser sees it once.
"""

import re
from collections.abc import Callable
from functools import lru_cache
from typing import NamedTuple

from markdown_it import MarkdownIt
from markdown_it.renderer import RendererHTML
from markdown_it.tree import SyntaxTreeNode
from markupsafe import Markup, escape

from quizrl.render import images
from quizrl.render.line_breaks import formula_html

# Noncharacters, which no entity of Markdown can spell.
_INLINE, _DISPLAY, _FIGURES, _END = "\ufdd0", "\ufdd1", "\ufdd2", "\ufdd3"
HOLE = re.compile(f"([{_INLINE}-{_FIGURES}][0-9]+{_END})")
_HOLE_AND_STOP = re.compile(f"([{_INLINE}{_DISPLAY}][0-9]+{_END})([.,;:?]*)")
DISPLAY_HOLE = re.compile(f"{_DISPLAY}[0-9]+{_END}")

_WITHIN = r"(?:[^$\\\n]++|\\.|\n(?![ \t]*\n))++"  # up to a dollar sign, in one paragraph
_LINK = re.sub(r"\?P<\w+>", "?:", images.LINK.pattern)
_FORMULA = re.compile(
    rf"""
    \$\$ (?P<display>{_WITHIN}) \$\$
    | \$ (?<![0-9]\$) (?!\s) (?P<inline>{_WITHIN}) (?<!\s) \$ (?![0-9])  # but not $5 or 5$
    | \\. | (?P<ticks>`++) .+? (?<!`)(?P=ticks)(?!`)  # an escape, or code
    | (?P<figures> {_LINK} (?:[ ]*{_LINK})* )
    | (?P<forged>[{_INLINE}-{_END}])
    """,
    re.VERBOSE | re.DOTALL,
)

# Between `$x =$` and `$3$`, which are set as one formula so that no line ends at the sign.
_CAPTION_END = re.compile(r"=\$ \$(?=[^$\s])")

_PARSER = MarkdownIt("commonmark", {"html": False}).enable("table")
_PARSER.disable(["image", "link", "autolink", "reference"])
_PARSER.add_render_rule("fence", RendererHTML.code_block)


_LABEL = 20  # letters of a line, such as `(B)`, that a figure may stand beside
_ICON = 12  # mm. A figure that is no taller stays in its sentence
_HALF_PAGE = 85  # mm
_PIXELS = 4.6  # on a screen, to a millimetre of print, as its text is larger too


class Figures(NamedTuple):
    """One figure, or several side by side."""

    links: tuple[tuple[str, str], ...]  # of each, its description and its image's name
    beside: str  # the rest of its line

    @property
    def is_apart(self) -> bool:
        """Whether it is centred on a line of its own, and not beside a label or in a table."""
        if not self.beside or self.beside.startswith("|"):
            return not self.beside
        sizes = [x.size for _, name in self.links if (x := images.find(name))]
        is_tall, is_wide = any(x[1] > _ICON for x in sizes), sum(x[0] for x in sizes) > _HALF_PAGE
        return is_tall and (is_wide or len(self.beside) > _LABEL)

    def described(self) -> str:
        return " ".join(f"[Figure: {alt}]" if alt else "[Figure]" for alt, _ in self.links)


class Lifted(NamedTuple):
    """Markdown with a numbered hole in place of each formula, and of each row of figures."""

    frame: str
    formulas: dict[str, tuple[str, bool]]  # by its hole: the LaTeX, and whether it is displayed
    figures: dict[str, Figures]

    def filled(
        self,
        rendered: str,
        typeset: Callable[[str, bool], str],
        draw: Callable[[Figures], str] = Figures.described,
    ) -> str:
        """The rendered frame, with each hole replaced by its typeset formula or its figures."""
        pieces = HOLE.split(rendered)
        pieces[1::2] = [
            draw(self.figures[x]) if x in self.figures else typeset(*self.formulas[x])
            for x in pieces[1::2]
        ]
        return "".join(pieces)


def formula_spans(text: str) -> list[range]:
    """Where the text's formulas are, dollar signs included."""
    found = _FORMULA.finditer(text)
    return [range(*x.span()) for x in found if x.lastgroup in ("inline", "display")]


def literal_spans(text: str) -> list[range]:
    """Where its formulas, code and escapes are, in which nothing is a figure."""
    return [range(*x.span()) for x in _FORMULA.finditer(text) if x.lastgroup != "figures"]


def without_figures(text: str) -> str:
    """With each one's description in its place, for where there is no room."""
    return images.LINK.sub(lambda x: Figures(((x["alt"], x["name"]),), "").described(), text)


def lifted(text: str) -> Lifted:
    formulas: dict[str, tuple[str, bool]] = {}
    figures: dict[str, Figures] = {}

    def hole(found: re.Match[str]) -> str:
        kind = found.lastgroup
        if kind == "figures":
            line = text[: found.start()].rpartition("\n")[2], text[found.end() :].partition("\n")[0]
            beside = images.LINK.sub("", "".join(line)).strip()
            name = f"{_FIGURES}{len(figures)}{_END}"
            figures[name] = Figures(tuple(images.LINK.findall(found[0])), beside)
            return name
        if kind not in ("inline", "display"):
            return "" if kind == "forged" else found[0]
        name = f"{_DISPLAY if kind == 'display' else _INLINE}{len(formulas)}{_END}"
        formulas[name] = found[kind].strip(), kind == "display"
        return name

    return Lifted(_FORMULA.sub(hole, text), formulas, figures)


@lru_cache(maxsize=256)
def syntax_tree(frame: str) -> SyntaxTreeNode:
    return SyntaxTreeNode(_PARSER.parse(frame))


def table_cells(table: SyntaxTreeNode) -> list[list[SyntaxTreeNode]]:
    """What each cell holds, by row. The header is the first."""
    rows = (row for section in table.children for row in section.children)
    return [[cell.children[0] for cell in row.children] for row in rows]


def between_holes(content: str, write: Callable[[str], str]) -> str:
    """A frame's text with `write` applied to all but its holes."""
    pieces = HOLE.split(content)
    pieces[::2] = [piece and write(piece) for piece in pieces[::2]]
    return "".join(pieces)


@lru_cache(maxsize=1024)
def _frame_html(frame: str, inline: bool) -> str:
    """With `inline`, the first paragraph runs on from what is before it."""
    first, _, rest = frame.partition("\n\n") if inline else ("", "", frame)
    made: str = (first and _PARSER.renderInline(first)) + (rest and _PARSER.render(rest))
    return re.sub(f"<p>({DISPLAY_HOLE.pattern})</p>", r"<div>\1</div>", made)


def html(text: str, inline: bool = False) -> Markup:
    """For our own pages, where long formulas break and wide tables scroll.

    A figure is inside the page, and has no address. So only those who get the page can see it.
    """
    made, figures = _with_figure_holes(text, inline)
    if not figures:
        return made
    return Markup(HOLE.sub(lambda x: figures_html(figures[x[0]]), made))


@lru_cache(maxsize=8192)
def _with_figure_holes(text: str, inline: bool) -> tuple[Markup, dict[str, Figures]]:
    frame, formulas, figures = lifted(_CAPTION_END.sub("= ", text))
    made = re.sub(r"<th( [^>]*)?></th>", r'<td class="corner"></td>', _frame_html(frame, inline))
    made = made.replace("<table>", '<div class="scroll" tabindex="0"><table>')
    made = made.replace("</table>", "</table></div>")
    made = _HOLE_AND_STOP.sub(lambda x: formula_html(*formulas[x[1]], x[2]), made)
    return Markup(made), figures


def figures_html(figures: Figures, folder: str = "") -> str:
    """With their data inside, or as files in a `folder`. It needs no style sheet."""

    def tag(alt: str, name: str) -> str:
        if not (image := images.named(name) if folder else images.find(name)):
            return str(escape(f"[A figure is missing: {images.FOLDER}/{name}]"))
        source = f"{folder}/{name}" if folder else image.data_url
        size = 'width="{:.0f}" height="{:.0f}"'.format(*(_PIXELS * x for x in image.size))
        style = "max-width: 100%; height: auto; vertical-align: middle; background: white"
        # Another system would take braces for a gap, and some brackets for a formula.
        words = escape(re.sub(r"[$\\{}]", "", alt) or "A figure")
        return f'<img src="{source}" alt="{words}" {size} style="{style}; margin: 4px 0">'

    tags = " ".join(tag(*link) for link in figures.links)
    apart = f'<span style="display: block; text-align: center">{tags}</span>'
    return apart if figures.is_apart else tags


@lru_cache(maxsize=4096)
def mathjax_html(text: str, folder: str = images.FOLDER, inline: bool = False) -> Markup:
    """For another system's page, which sets the formulas itself and has its files in `folder`."""
    parts = lifted(text)
    frame = _frame_html(parts.frame, inline)
    frame = DISPLAY_HOLE.sub(r'<span class="math block">\g<0></span>', frame)
    frame = re.sub(f"{_INLINE}[0-9]+{_END}[.,;:?]*", r'<span class="math">\g<0></span>', frame)
    frame = frame.replace("<table>", '<table border="1" cellpadding="4">')
    return Markup(parts.filled(frame, _delimited, lambda x: figures_html(x, folder)))


def _delimited(latex: str, display: bool) -> str:
    latex = latex.replace("<", r"\lt ").replace(">", r"\gt ").replace("&", "&amp;")
    return f"$${latex}$$" if display else rf"\({latex}\)"
