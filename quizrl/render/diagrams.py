"""Diagrams as SVG, laid out by Graphviz."""

import os
import re
from dataclasses import dataclass
from functools import cache, lru_cache
from html import escape
from pathlib import Path
from tempfile import TemporaryDirectory

import pygraphviz

from quizrl.render.fonts import font_file

FONTS = "Libertinus Serif, Times New Roman, Times, serif"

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
    _load_fonts()
    svg: str = pygraphviz.AGraph(string=dot).draw(format="svg", prog="dot").decode()
    svg = re.sub(r"<!--.*?-->|<title>.*?</title>| id=\"\w+\"", "", svg[svg.index("<svg") :])
    svg = re.sub(r'font-family="[^"]*"', f'font-family="{FONTS}"', svg)
    width = re.search(r'width="([0-9.]+)pt"', svg)
    assert width
    return Drawing(re.sub(r"\n+", "\n", svg), float(width[1]))
