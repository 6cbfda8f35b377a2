"""Line plots as SVG."""

import warnings
from collections.abc import Mapping, Sequence
from io import StringIO
from itertools import cycle

import matplotlib
from matplotlib.figure import Figure

from quizrl.render.diagrams import FONTS

_STYLE = {
    "font.family": "serif",
    "font.serif": [*FONTS.split(", ")[:-1], "STIXGeneral"],
    "font.size": 11,
    "svg.fonttype": "none",
    "svg.hashsalt": "quizrl",
    "text.parse_math": False,
    "axes.spines.top": False,
    "axes.spines.right": False,
}


def line_plot(
    x: Sequence[float],
    lines: Mapping[str, Sequence[float]],
    labels: tuple[str, str],
    marks: Sequence[float] = (),
) -> str:
    """A line for each name, and a dotted upright at each mark. NaN leaves a gap."""
    with matplotlib.rc_context(_STYLE), warnings.catch_warnings():  # type: ignore[arg-type]
        warnings.filterwarnings("ignore", "Glyph")  # the page's own fonts set the text
        figure = Figure(figsize=(6.6, 3.6), layout="constrained")
        axes = figure.subplots()
        for (name, y), style in zip(lines.items(), cycle(["-", "--", "-."])):
            axes.plot(x, y, style, label=name, linewidth=1.5)
        for mark in marks:
            axes.axvline(mark, color="0.45", linestyle=":", linewidth=0.9)
        axes.set(xlabel=labels[0], ylabel=labels[1], xlim=(x[0], x[-1]))
        figure.legend(loc="outside right upper", frameon=False)
        output = StringIO()
        blank = dict.fromkeys(["Date", "Creator", "Format", "Type"])
        figure.savefig(output, format="svg", metadata=blank, transparent=True)
    svg = output.getvalue()
    return svg[svg.index("<svg") :]
