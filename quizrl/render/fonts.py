"""A math font for HTML pages, since many Linux hosts and phones have none."""

from base64 import b64encode
from functools import cache
from importlib.util import find_spec
from io import BytesIO
from pathlib import Path

# ASCII, Greek, italic letters, and the signs of this field. A browser finds any other elsewhere.
_CHARACTERS = (
    *range(0x20, 0x7F), *range(0x3B1, 0x3CA), *range(0x1D434, 0x1D468), *range(0x1D6FC, 0x1D715),
    *map(ord, "ℎℋℙ𝔼ℝ−×·⋅⋯…≈≠≤≥∈∞∑∏√∗∣‖′←→⇒⇔⌈⌉⌊⌋∪∩∅"),
)  # fmt: skip


def font_file() -> Path:
    package = find_spec("ziamath")
    assert package and package.origin
    return Path(package.origin).parent / "fonts" / "STIXTwoMath-Regular.ttf"


@cache
def math_font() -> str:
    """STIX Two Math, cut down, as a data address."""
    from fontTools import subset  # slow to import

    options = subset.Options(flavor="woff", hinting=False, layout_features=["ssty"], name_IDs=["*"])
    options.drop_tables += ["FFTM", "GPOS", "GDEF"]
    output = BytesIO()
    with subset.load_font(font_file(), options) as font:
        subsetter = subset.Subsetter(options)
        subsetter.populate(unicodes=_CHARACTERS)
        subsetter.subset(font)
        subset.save_font(font, output, options)
    return "data:font/woff;base64," + b64encode(output.getvalue()).decode()
