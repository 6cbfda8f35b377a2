"""What is written in a box and around it, apart from what is printed."""

from collections.abc import Sequence
from functools import cached_property
from typing import NamedTuple

import cv2
import numpy as np

from quizrl.exams.layout import MM
from quizrl.render.rectangles import Rect
from quizrl.scans.alignment import darkness, straightened
from quizrl.scans.images import Pixels

PER_MM = 8  # pixels
SCALE = PER_MM / MM
FAINT = 0.2  # the darkness of the faintest stroke
TRACE = 0.09  # and of what may be one
_PALEST = 0.04  # and of what may be one if it is long

_AROUND = 7 * PER_MM  # that is looked at
_ADRIFT = 3 * PER_MM  # that a box may be from where the marks put it, as on paper that curls
_LINE = 3  # pixels to each side of a printed line's middle
_SPECK = 8  # pixels of area
_WORD = (40 * PER_MM, 10 * PER_MM)  # the width and height of a written word or number
_MOST_DUST = 4  # specks in that area
_WHITE = 250  # of 255


class Blob(NamedTuple):
    """Ink that hangs together. Its right and bottom are just past it."""

    label: int
    left: int
    top: int
    right: int
    bottom: int
    area: int

    @property
    def width(self) -> int:
        return self.right - self.left

    @property
    def height(self) -> int:
        return self.bottom - self.top


def blobs(mask: Pixels, least: int = _SPECK) -> tuple[Pixels, list[Blob]]:
    """Each pixel's label, and the blobs from left to right."""
    _, labels, stats, _ = cv2.connectedComponentsWithStats(mask.astype(np.uint8))
    rows = enumerate(stats.tolist()[1:], start=1)
    found = [Blob(n, x, y, x + w, y + h, area) for n, (x, y, w, h, area) in rows if area >= least]
    return labels, sorted(found, key=lambda blob: blob.left)


def has_writing(pixels: Pixels, transform: Pixels, rect: Rect) -> bool:
    """Whether an area in which nothing is printed has more than dust in it."""
    if min(rect.width, rect.height) < MM:
        return False
    shade = darkness(straightened(pixels, transform, rect, SCALE), 6 * PER_MM)
    _, found = blobs(cv2.blur(shade, (2, 2)) > FAINT, 3 * _SPECK)
    return any(max(x.width, x.height) > 1.5 * PER_MM for x in found)


class Cutout:
    """A box and its surroundings. `frame` is its left, top, right and bottom lines, in pixels."""

    def __init__(self, pixels: Pixels, transform: Pixels, rect: Rect) -> None:
        self.rect, self.window = rect, rect.grown(_AROUND / SCALE, _AROUND / SCALE)
        self.grey = straightened(pixels, transform, self.window, SCALE)
        self.shade = darkness(self.grey, 7 * PER_MM)
        self.frame = self._frame()

    def located(self, rect: Rect) -> tuple[int, int, int, int]:
        """Something that is printed in the box, in pixels."""
        left, top, right, bottom = self.frame
        x = np.interp(rect[::2], self.rect[::2], (left, right))
        y = np.interp(rect[1::2], self.rect[1::2], (top, bottom))
        return round(x[0]), round(y[0]), round(x[1]), round(y[1])

    @property
    def is_visible(self) -> bool:
        """Whether each side of its frame is there, so that it is neither hidden nor mistaken."""
        left, top, right, bottom = self.frame
        rows = (self.shade[y - _LINE : y + _LINE + 1, left:right] for y in (top, bottom))
        columns = (self.shade[top:bottom, x - _LINE : x + _LINE + 1].T for x in (left, right))
        return all((side.max(axis=0) > FAINT).mean() > 0.8 for side in (*rows, *columns))

    @cached_property
    def lines(self) -> Pixels:
        """Where the frame is printed."""
        left, top, right, bottom = self.frame
        band = np.zeros(self.shade.shape, np.uint8)
        band[top - _LINE : bottom + _LINE + 1, left - _LINE : right + _LINE + 1] = 1
        band[top + _LINE + 1 : bottom - _LINE, left + _LINE + 1 : right - _LINE] = 0
        return band.astype(bool)

    @cached_property
    def mask(self) -> Pixels:
        """Where there is ink, other than the frame's. A stroke that crosses it stays whole."""
        left, top, right, bottom = self.frame
        inner = self.shade[top + 5 : bottom - 4, left + 5 : right - 4]
        level = max(FAINT, 0.38 * float(cv2.blur(inner, (2, 2)).max()))
        labels, found = blobs((self.shade > level) & ~self.lines, 2)
        fringe = cv2.dilate(self.lines.astype(np.uint8), np.ones((5, 5), np.uint8)).astype(bool)
        clear = set(np.unique(labels[~fringe & (labels > 0)]).tolist())
        mask = np.isin(labels, [x.label for x in found if x.label in clear]).astype(np.uint8)
        across = 2 * _LINE + 3
        for kernel in (np.ones((across, 1), np.uint8), np.ones((1, across), np.uint8)):
            wide = cv2.dilate(mask, np.ones((3, 3), np.uint8))
            mask |= cv2.morphologyEx(wide, cv2.MORPH_CLOSE, kernel) & self.lines
        return mask.astype(bool)

    @cached_property
    def writing(self) -> Pixels:
        """The darkness of each stroke that is partly in the box, and 0 elsewhere."""
        left, top, right, bottom = self.frame
        labels, found = blobs(self.mask, 3)
        inside = set(
            np.unique(labels[top + _LINE + 1 : bottom - _LINE, left + _LINE + 1 : right - _LINE])
        )
        own = np.isin(labels, [x.label for x in found if x.label in inside])
        shade: Pixels = np.where(own, np.maximum(self.shade, FAINT), 0)
        return shade

    @property
    def is_blank(self) -> bool:
        return all(max(x.width, x.height) < PER_MM for x in blobs(self.writing > 0)[1])

    @property
    def has_traces(self) -> bool:
        """Whether it has what pale pencil may leave: a faint stroke, or a trail of specks.

        A large box also gathers dust, which is specks that lie far apart. Those are passed over
        unless the scanner has bleached the paper, and with it any pale ink between them.
        """
        left, top, right, bottom = self.frame
        inside = np.s_[top + 7 : bottom - 6, left + 7 : right - 6]
        shade = self.shade[inside]
        if _has_pale_stroke(shade):
            return True
        specks = blobs(shade > 2 * FAINT, 1)[1]
        if len(specks) <= _MOST_DUST:
            return False
        is_bleached = np.median(self.grey[inside]) >= _WHITE
        return bool(is_bleached) or _most_in_a_word(specks, shade.shape) > _MOST_DUST

    @property
    def overflows(self) -> bool:
        """Whether writing runs well over the frame, or goes on to the right of it."""
        left, top, right, bottom = self.frame
        x, y = PER_MM, 2 * PER_MM
        outside = self.writing > 0
        outside[top - y : bottom + y, left - x : right + x] = False
        beside = self.mask[top + 4 : bottom - 4, right + 6 : right + 20] & (
            self.writing[top + 4 : bottom - 4, right + 6 : right + 20] == 0
        )
        return bool(outside.any() or blobs(beside, 2 * _SPECK)[1])

    def _frame(self) -> tuple[int, int, int, int]:
        """Where an outline of the box's size covers most ink, and then each side for itself."""
        width, height = round(self.rect.width * SCALE), round(self.rect.height * SCALE)
        ink = np.minimum(cv2.blur(self.shade, (3, 3)), 0.45)
        rows = cv2.boxFilter(ink, -1, (width, 1), anchor=(0, 0))
        columns = cv2.boxFilter(ink, -1, (1, height), anchor=(0, 0))
        near = np.arange(_AROUND - _ADRIFT, _AROUND + _ADRIFT + 1)
        y, x = np.ix_(near, near)
        cover = rows[y, x] + rows[y + height, x] + columns[y, x] + columns[y, x + width]
        top, left = (int(near[n]) for n in np.unravel_index(cover.argmax(), cover.shape))

        def middle(profile: Pixels, guess: int) -> int:
            weights = profile[guess - 4 : guess + 5] ** 4 + 1e-9
            return guess + round(float(np.average(np.arange(-4, 5), weights=weights)))

        across = np.median(ink[top : top + height : 6], axis=0)
        down = np.median(ink[:, left : left + width : 12], axis=1)
        return (
            *(middle(across, left), middle(down, top)),
            *(middle(across, left + width), middle(down, top + height)),
        )


def _has_pale_stroke(shade: Pixels) -> bool:
    """Whether it has a short trace, or a longer one that is just above the paper's own noise."""
    smooth = cv2.blur(shade, (3, 3))
    paper, rough = np.percentile(smooth[::3, ::3], (50, 84))  # a standard deviation apart
    palest = max(_PALEST, paper + 4 * (rough - paper))
    return bool(blobs(smooth > TRACE, 4 * _SPECK)[1] or blobs(smooth > palest, 8 * _SPECK)[1])


def _most_in_a_word(specks: Sequence[Blob], shape: tuple[int, ...]) -> int:
    """The most of these specks that an area of a word's size holds."""
    points = np.zeros(shape, np.float32)
    points[[x.top for x in specks], [x.left for x in specks]] = 1
    counts = cv2.boxFilter(points, -1, _WORD, normalize=False, borderType=cv2.BORDER_CONSTANT)
    return round(float(counts.max()))


def trimmed(writing: Pixels) -> Pixels:
    """Without the empty rows and columns around it, and with its strokes made black."""
    rows, columns = np.nonzero(writing)
    ink = writing[rows.min() : rows.max() + 1, columns.min() : columns.max() + 1]
    black: Pixels = np.minimum(ink / np.percentile(ink[ink > 0], 60), 1).astype(np.float32)
    return black
