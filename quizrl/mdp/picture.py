"""An MDP's file as a figure in a question: its grid if it has one, and else its diagram."""

import re
from contextlib import suppress
from dataclasses import replace
from html import escape
from textwrap import wrap

from quizrl.errors import InputError
from quizrl.files import YamlDocument
from quizrl.mdp.diagram import MOST_DRAWN, arrows_figure, label_of
from quizrl.mdp.file import open_any
from quizrl.mdp.model import EXIT, MDP, Arrows, LetteredMDP, outcome_count
from quizrl.mdp.report.cells import value_grid
from quizrl.notation.tree import ZERO
from quizrl.render.diagrams import FONTS, drawing
from quizrl.render.figures import Figure
from quizrl.render.image_files import Bounds
from quizrl.render.images import INCH
from quizrl.render.pictures import SHADED, WALL, Cell, grid_dot

MOST_CELLS = 400

# In points.
_LEGEND_SIZE, _LEGEND_LINE, _LEGEND_LETTER = 8.5, 11, 3.9
_NARROWEST = 150


def outlined(document: YamlDocument) -> MDP | LetteredMDP:
    """The file's MDP. One that is only drawn may leave out its rewards, if it leaves out all."""
    try:
        return open_any(document)
    except InputError:
        with suppress(InputError):
            if isinstance(document.data, dict) and "rewards" not in document.data:
                bare = open_any(replace(document, data={**document.data, "rewards": "0"}))
                if not _has_rewards(_arrows(bare)):
                    return bare
        raise


def _arrows(mdp: MDP | LetteredMDP) -> Arrows:
    return mdp.arrows if isinstance(mdp, LetteredMDP) else mdp.arrows()


def _has_rewards(arrows: Arrows) -> bool:
    return any(x.reward != ZERO for row in arrows.values() for xs in row.values() for x in xs)


def picture(mdp: MDP | LetteredMDP, bounds: Bounds) -> bytes:
    """An SVG with its legend below it, and its table as its description."""
    figure = _figure(mdp)
    drawn = drawing(figure)
    width = max(drawn.width, _NARROWEST if figure.legend else 0)
    lines = wrap(figure.legend, int(width / _LEGEND_LETTER))
    height = drawn.height + _LEGEND_LINE * len(lines) + 3 * bool(lines)
    inner = f'<svg x="{(width - drawn.width) / 2}" width="{drawn.width}" height="{drawn.height}"'
    style = f'font-family="{FONTS}" font-size="{_LEGEND_SIZE}" fill="#555" text-anchor="middle"'
    legend = (
        f'<text x="{width / 2}" y="{drawn.height + _LEGEND_LINE * n}" {style}>{escape(x)}</text>'
        for n, x in enumerate(lines, start=1)
    )
    across, down = bounds.fitted(width * INCH / 72, height * INCH / 72)
    return "\n".join(
        [
            f'<svg width="{across:.2f}mm" height="{down:.2f}mm" viewBox="0 0 {width} {height}"',
            f' xmlns="http://www.w3.org/2000/svg"><desc>{escape(figure.table)}</desc>',
            re.sub(r'<svg width="\S+" height="\S+"', inner, drawn.svg, count=1),
            *legend,
            "</svg>",
        ]
    ).encode()


def _figure(mdp: MDP | LetteredMDP) -> Figure:
    outline, arrows = mdp.outline if isinstance(mdp, LetteredMDP) else mdp, _arrows(mdp)
    if outline.layout:
        return _grid(outline, arrows)
    if (count := outcome_count(arrows)) > MOST_DRAWN:
        trouble = f"it has {count:,} outcomes, and a diagram can show {MOST_DRAWN}."
        raise InputError(f"{trouble} Use a smaller MDP, or an image.")
    return arrows_figure(arrows, outline.terminal, _has_rewards(arrows))


def _grid(mdp: MDP, arrows: Arrows) -> Figure:
    """Each cell's name, and what an end pays. Its table is the same, as lines of text."""
    if sum(map(len, mdp.layout)) > MOST_CELLS:
        raise InputError(f"it has over {MOST_CELLS} cells. Use a smaller grid, or an image.")
    grid, pays = value_grid(replace(mdp, transitions={}), {}, {}, ""), _end_rewards(mdp, arrows)

    def shown(cell: Cell) -> Cell:
        if (state := cell.corner) not in arrows and state not in mdp.terminal:
            return cell
        pay = pays.get(state, "")
        fill = SHADED if state in pays or state in mdp.terminal else "white"
        if re.fullmatch(r"r[0-9]+c[0-9]+", state):
            return Cell(pay, state, fill)
        return Cell("\n".join(filter(None, [state, pay])), "", fill)

    rows = [list(map(shown, row)) for row in grid.rows]
    texts = [[_in_words(cell) for cell in row] for row in rows]
    widest = max(len(text) for row in texts for text in row)
    table = "\n".join("    " + " | ".join(text.center(widest) for text in row) for row in texts)
    return Figure(grid_dot(rows), table, grid.legend.lstrip(". "))


def _end_rewards(mdp: MDP, arrows: Arrows) -> dict[str, str]:
    """Of each exit, and of each end that always pays the same on entry, unlike any other step."""
    entering: dict[str, set[str]] = {}
    for outcome in (x for row in arrows.values() for outcomes in row.values() for x in outcomes):
        entering.setdefault(outcome.state, set()).add(label_of(outcome.reward, is_signed=True))
    usual = {pay for state, pays in entering.items() if state in arrows for pay in pays}
    found = {s: min(x) for s, x in entering.items() if s in mdp.terminal and len(x) == 1}
    found = {state: pay for state, pay in found.items() if pay not in usual}
    exits = {s: row[EXIT][0].reward for s, row in arrows.items() if list(row) == [EXIT]}
    return found | {state: label_of(pay, is_signed=True) for state, pay in exits.items()}


def _in_words(cell: Cell) -> str:
    end = "(end)" if cell.fill == SHADED and cell.text != "cliff" and cell.corner != "wind" else ""
    return "#" if cell.fill == WALL else " ".join(f"{cell.corner} {cell.text} {end}".split())
