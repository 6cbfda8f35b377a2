"""QR codes of digits, as PDF's drawing operators.

A class's papers have thousands of codes, which differ in a copy's digits and a page's. Under one
mask, a code is an affine function over GF(2) of its groups of three digits. So segno makes a code
for each copy and one for each page, and the rest are sums of those.
"""

import re
from functools import lru_cache

import segno

from quizrl.render.rectangles import Rect

_MASK = 2
_HEAD = 12  # digits that a copy's codes share, in whole groups of three


def qr_code(digits: str, rect: Rect, page_height: float) -> str:
    """The operators that fill this square of a page with the code."""
    rows = qr_rows(digits)
    squares = " ".join([_dark_runs(y, row, len(rows)) for y, row in enumerate(rows)])
    unit = f"{rect.width / len(rows):.4f}"
    return f"q {unit} 0 0 -{unit} {rect.left} {page_height - rect.top:.2f} cm {squares} f Q"


def qr_rows(digits: str) -> list[int]:
    """Each row's squares as bits, with the leftmost highest and 1 for dark."""
    size = len(digits)
    terms = digits[:_HEAD].ljust(size, "0"), digits[_HEAD:].rjust(size, "0"), "0" * size
    return [head ^ tail ^ zero for head, tail, zero in zip(*map(_encoded, terms), strict=True)]


@lru_cache(maxsize=4096)
def _encoded(digits: str) -> list[int]:
    matrix = segno.make_qr(digits, error="h", mask=_MASK).matrix
    return [int("".join(map(str, row)), 2) for row in matrix]


@lru_cache(maxsize=50_000)
def _dark_runs(y: int, row: int, width: int) -> str:
    """As rectangles. A class's codes have many rows in common."""
    runs = re.finditer("1+", f"{row:0{width}b}")
    return " ".join([f"{x.start()} {y} {len(x[0])} 1 re" for x in runs])
