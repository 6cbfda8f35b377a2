"""Diagrams as SVG, laid out by Graphviz."""

import re
from dataclasses import dataclass
from functools import lru_cache

import pygraphviz

FONTS = "Libertinus Serif, Times New Roman, Times, serif"


@dataclass(frozen=True)
class Drawing:
    svg: str
    width: float  # in points


@lru_cache(maxsize=64)
def drawing(dot: str) -> Drawing:
    svg: str = pygraphviz.AGraph(string=dot).draw(format="svg", prog="dot").decode()
    svg = re.sub(r"<!--.*?-->|<title>.*?</title>| id=\"\w+\"", "", svg[svg.index("<svg") :])
    svg = re.sub(r'font-family="[^"]*"', f'font-family="{FONTS}"', svg)
    width = re.search(r'width="([0-9.]+)pt"', svg)
    assert width
    return Drawing(re.sub(r"\n+", "\n", svg), float(width[1]))
