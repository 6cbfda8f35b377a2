"""Diagrams as SVG, laid out by Graphviz."""

import os
import re
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache, lru_cache
from html import escape
from pathlib import Path
from tempfile import TemporaryDirectory

import pygraphviz

from quizrl.render.fonts import font_file

FONTS = "Libertinus Serif, Times New Roman, Times, serif"

_SPACINGS: tuple[Mapping[str, str], ...] = (
    {},
    {"nodesep": "0.3", "ranksep": "0.25"},
    {"nodesep": "0.4", "ranksep": "0.3", "splines": "polyline"},
)
_LABEL = re.compile(r'text-anchor="start" x="([-0-9.]+)" y="([-0-9.]+)"[^>]*>([^<]*)')
_SETTING = "FONTCONFIG_FILE"


@dataclass(frozen=True)
class Drawing:
    svg: str
    width: float  # in points


@cache
def _load_fonts() -> None:
    """Have Graphviz measure text with our font. A host may have none, or settings that it rejects.

    Fontconfig reads its settings once, at the first layout, and warns of the host's even so.
    """
    with TemporaryDirectory() as folder, Path(os.devnull).open("w") as nowhere:
        settings = Path(folder, "fonts.conf")
        places = (
            f"<dir>{escape(str(font_file().parent))}</dir><cachedir>{escape(folder)}</cachedir>"
        )
        settings.write_text(f"<fontconfig>{places}</fontconfig>", "utf-8")
        before, stderr = os.environ.get(_SETTING), os.dup(2)
        os.environ[_SETTING] = str(settings)
        os.dup2(nowhere.fileno(), 2)
        try:
            pygraphviz.AGraph(string="graph { a }").draw(format="svg", prog="dot")
        finally:
            os.dup2(stderr, 2)
            os.close(stderr)
            del os.environ[_SETTING]
            os.environ.update({_SETTING: before} if before else {})


@lru_cache(maxsize=64)
def drawing(dot: str) -> Drawing:
    """The first of a few layouts in which no arrow crosses a label, or else the best of them."""
    _load_fonts()
    tried = []
    for spacing in _SPACINGS:
        svg = _laid_out(dot, spacing)
        tried.append((collisions(svg), svg))
        if not tried[-1][0]:
            break
    _, svg = min(tried, key=lambda layout: layout[0])
    width = re.search(r'width="([0-9.]+)pt"', svg)
    assert width
    return Drawing(svg, float(width[1]))


def _laid_out(dot: str, spacing: Mapping[str, str]) -> str:
    graph = pygraphviz.AGraph(string=dot)
    graph.graph_attr.update(spacing)
    svg: str = graph.draw(format="svg", prog="dot").decode()
    svg = re.sub(r"<!--.*?-->|<title>.*?</title>| id=\"\w+\"", "", svg[svg.index("<svg") :])
    return re.sub(r"\n+", "\n", re.sub(r'font-family="[^"]*"', f'font-family="{FONTS}"', svg))


def collisions(svg: str) -> int:
    """How many labels of arrows have a line through them."""
    points = []
    for path in re.findall(r' d="(M[^"]*)"', svg):
        knots = [complex(float(x), float(y)) for x, y in re.findall(r"([-0-9.]+),([-0-9.]+)", path)]
        for a, b, c, d in (knots[i : i + 4] for i in range(0, len(knots) - 3, 3)):
            steps = int(abs(d - a) / 4) + 2
            points += [
                a * (1 - t) ** 3 + 3 * b * t * (1 - t) ** 2 + 3 * c * t * t * (1 - t) + d * t**3
                for t in (step / steps for step in range(steps + 1))
            ]
    boxes = [(float(x), float(y), len(text)) for x, y, text in _LABEL.findall(svg)]
    return sum(
        any(x - 1 < p.real < x + 4.3 * size and y - 8 < p.imag < y + 1.5 for p in points)
        for x, y, size in boxes
    )
