"""Grids and plots of points, in Graphviz's language."""

from collections.abc import Sequence
from html import escape
from typing import NamedTuple

from quizrl.notation.tree import Rational

WALL, SHADED = "gray35", "gray88"


class Cell(NamedTuple):
    text: str = ""  # with line breaks, if any
    corner: str = ""  # in small type above the text
    fill: str = "white"


class Dot(NamedTuple):
    x: Rational
    y: Rational
    label: str = ""
    sign: str = ""  # "+" is a filled mark, "-" an open one, and no sign a small point


def grid_dot(rows: Sequence[Sequence[Cell]], side: int = 44) -> str:
    """A table of square cells, each at least `side` points wide."""

    def cell(item: Cell) -> str:
        corner = f'<font point-size="8" color="gray30">{escape(item.corner)}</font><br/>'
        body = "<br/>".join(escape(line) or " " for line in item.text.split("\n"))
        size = f'width="{side}" height="{side}"'
        return f'<td {size} bgcolor="{item.fill}">{corner if item.corner else ""}{body}</td>'

    body = "".join(f"<tr>{''.join(map(cell, row))}</tr>" for row in rows)
    label = f'<<table border="0" cellborder="1" cellspacing="0">{body}</table>>'
    return f"graph {{ pad=0.03; bgcolor=transparent; g [shape=plain, fontsize=11, label={label}] }}"


def points_dot(dots: Sequence[Dot]) -> str:
    """Labelled points of the plane, on a grid of whole numbers."""
    xs, ys = _ticks([dot.x for dot in dots]), _ticks([dot.y for dot in dots])
    inch = min(0.3, 2.4 / max(len(xs), len(ys))) / xs.step, min(0.3, 2.4 / len(ys)) / ys.step
    scale = (min(inch),) * 2 if xs.step == ys.step else inch
    lines: list[str] = []

    def node(x: float, y: float, style: str = "shape=point, style=invis") -> str:
        lines.append(f'n{len(lines)} [pos="{x * scale[0]:.3f},{y * scale[1]:.3f}!", {style}]')
        return f"n{len(lines) - 1}"

    def label(x: float, y: float, words: object, size: int = 8) -> None:
        shown = escape(str(words).replace("-", "−"))
        node(x, y, f"shape=plain, fontsize={size}, label=<{shown}>")

    for x in xs:
        ends = f"{node(x, ys[0])} -- {node(x, ys[-1])}"
        lines.append(f"{ends} [color={'gray85' if x else 'gray40'}]")
        label(x, ys[0] - 0.12 / scale[1], x)
    for y in ys:
        ends = f"{node(xs[0], y)} -- {node(xs[-1], y)}"
        lines.append(f"{ends} [color={'gray85' if y else 'gray40'}]")
        label(xs[0] - 0.13 / scale[0], y, y)
    for dot in dots:
        fill, width = "white" if dot.sign == "-" else "black", 0.1 if dot.sign else 0.07
        mark = f'shape=circle, label="", style=filled, fillcolor={fill}, width={width}'
        node(float(dot.x), float(dot.y), mark)
        if dot.label:
            label(float(dot.x) + 0.12 / scale[0], float(dot.y) + 0.11 / scale[1], dot.label, 10)
    style = "layout=neato; outputorder=edgesfirst; pad=0.05; bgcolor=transparent"
    return "\n".join(["graph {", style, "node [width=0]; edge [penwidth=0.6]", *lines, "}"])


def _ticks(values: Sequence[Rational]) -> range:
    """About a dozen whole numbers at most, from below the values to above them."""
    low, high = int(min(values).floor()) - 1, int(max(values).ceil()) + 1
    step = -(-(high - low) // 12)
    return range(low // step * step, high + step, step)
