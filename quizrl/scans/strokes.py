"""The shape of a handwritten number: its signs, its fraction bar, and any crossing-out."""

from collections.abc import Iterator, Sequence
from functools import cached_property
from itertools import pairwise
from math import prod
from typing import NamedTuple

import cv2
import numpy as np

from quizrl.scans.digits import OTHER, digit_probabilities
from quizrl.scans.images import Pixels
from quizrl.scans.ink import PER_MM, Blob, blobs, trimmed

_LEAST_SUPPORT = 0.003
_SIZE = 64  # pixels of a digit's height, in a line that is set afresh


class StackedFraction(NamedTuple):
    touching: int  # how many of its two numbers touch its bar
    is_negative: bool
    top: "Strokes"
    bottom: "Strokes"


class Strokes:
    """Writing, less the dust around it. `size` is the height of its tallest sign, in pixels."""

    def __init__(self, writing: Pixels) -> None:
        labels, found = blobs(writing > 0, 3)
        self.size = size = max(blob.height for blob in found)
        small = min(max(0.22 * size, 0.6 * PER_MM), size)
        large = [x for x in found if max(x.width, x.height) >= small]
        left, right = min(x.left for x in large), max(x.right for x in large)
        top, bottom = min(x.top for x in large), max(x.bottom for x in large)
        near = [
            x
            for x in found
            if (left <= x.left or (x.area >= 7 and left - 0.7 * size < x.left))
            and x.left < right
            and top <= x.top < bottom + 0.3 * size
        ]
        self.ink = trimmed(np.where(np.isin(labels, [x.label for x in near]), writing, 0))
        self.labels, self.blobs = blobs(self.ink > 0, 3)

    @cached_property
    def pen(self) -> float:
        """The width of a stroke, from the ink's area and the length of its edge."""
        mask = (self.ink > 0).astype(np.uint8)
        edges = cv2.findContours(mask, cv2.RETR_LIST, cv2.CHAIN_APPROX_NONE)[0]
        return 2 * float(self.ink.sum()) / sum(len(edge) + 3 for edge in edges)

    @cached_property
    def tall(self) -> list[Blob]:
        return [x for x in self.blobs if x.height > 0.45 * self.size and x is not self.dash]

    @cached_property
    def dash(self) -> Blob | None:
        """A minus sign that stands by itself at the start."""
        first, *rest = self.blobs
        if not rest or first.width < max(first.height, 0.5 * PER_MM):
            return None
        after = max(rest[:2], key=lambda x: x.height)
        tallest = (0.4 if first.width > 1.5 * first.height else 0.2) * self.size
        is_flat = first.height < (self.size if first.width > 3.5 * first.height else tallest)
        is_thin = first.area < 2.2 * (self.pen + 1) * first.width
        is_before = first.right - after.left < 0.3 * min(first.width, after.width)
        is_level = first.top + first.bottom > 2 * after.top + 0.25 * after.height
        is_low = first.bottom > after.bottom - 0.2 * after.height and first.width < 0.35 * self.size
        return first if is_flat and is_thin and is_before and is_level and not is_low else None

    @cached_property
    def points(self) -> list[Blob]:
        """The dots and commas that stand low between signs."""
        found = []
        for blob in (x for x in self.blobs if x is not self.dash and self.tall):
            x, y = (blob.left + blob.right) / 2, (blob.top + blob.bottom) / 2
            others = [other for other in self.tall if other is not blob]
            nearest = sorted(others, key=lambda other: max(other.left - x, x - other.right))[:2]
            if not nearest or x > max(other.right for other in others):
                continue
            top, bottom = min(n.top for n in nearest), min(n.bottom for n in nearest)
            height = bottom - top
            is_dot = max(blob.width, blob.height) < 0.33 * height and y > top + 0.4 * height
            is_comma = blob.width < 0.5 * height and blob.top > top + 0.62 * height
            is_inside = any(
                n.left + 0.25 * n.width < x < n.right - 0.25 * n.width and y < n.bottom
                for n in nearest
            )
            if (is_dot or is_comma) and not is_inside and blob.area > 0.6 * self.pen**2:
                found.append(blob)
        return found

    @cached_property
    def signs(self) -> list[list[Blob]]:
        """The blobs of each digit or slash, or of several that touch."""
        groups: list[list[Blob]] = []
        rest = [x for x in self.blobs if x is not self.dash and x not in self.points]
        for blob in sorted(rest, key=lambda x: -x.height):
            overlaps = [min(blob.right, x[0].right) - max(blob.left, x[0].left) for x in groups]
            n = int(np.argmax(overlaps)) if groups else 0
            if not groups or (
                blob in self.tall and overlaps[n] < 0.6 * min(blob.width, groups[n][0].width)
            ):
                groups.append([blob])
            elif blob.area > self.pen**2 or overlaps[n] > 0:
                groups[n].append(blob)
        return sorted(groups, key=lambda group: group[0].left + group[0].right)

    @cached_property
    def digits(self) -> list[Pixels]:
        """For each sign by itself, the probability of each digit, and then of its being none."""
        return [digit_probabilities(self._alone(sign)) for sign in self.signs]

    def _alone(self, sign: Sequence[Blob]) -> Pixels:
        return np.where(np.isin(self.labels, [x.label for x in sign]), self.ink, 0)

    def line(self, pen: float, widest: float = 9) -> Pixels:
        """Set afresh: without its dash, evenly spaced, and with plain points.

        Its strokes are `pen` of its height wide, and no single sign is wider than `widest` of it.
        """
        every = [blob for sign in self.signs for blob in sign]
        top, bottom = min(x.top for x in every), max(x.bottom for x in every)
        scale = _SIZE / (bottom - top)
        pieces = []
        for sign in sorted(
            [*self.signs, *([x] for x in self.points)], key=lambda x: x[0].left + x[0].right
        ):
            if sign[0] in self.points and not self._is_comma(sign[0]):
                piece = cv2.circle(np.zeros((_SIZE, 11), np.float32), (5, _SIZE - 7), 5, [1], -1)
            else:
                left, right = min(x.left for x in sign), max(x.right for x in sign)
                own = self._alone(sign)
                if sign[0] in self.points:
                    own = np.roll(own, min(0, bottom - sign[0].bottom), axis=0)
                width = (right - left) * scale
                if right - left < 1.25 * sign[0].height:
                    width = min(width, widest * _SIZE)
                piece = cv2.resize(own[top:bottom, left:right], (max(1, round(width)), _SIZE))
            pieces += [piece, np.zeros((_SIZE, 12), np.float32)]
        line = np.pad(np.hstack(pieces[:-1]), 2)
        change = round(pen * _SIZE - self.pen * scale)
        kernel = cv2.getStructuringElement(cv2.MORPH_ELLIPSE, (min(abs(change), 3) + 1,) * 2)
        return cv2.dilate(line, kernel) if change > 0 else cv2.erode(line, kernel)

    def _is_comma(self, point: Blob) -> bool:
        return point.height > max(0.2 * self.size, 1.3 * point.width)

    @property
    def is_in_rows(self) -> bool:
        """Whether a sign is above another or far off the line, as an exponent is."""
        big = [
            x
            for x in self.blobs
            if x.height > 0.4 * self.size and x not in (self.dash, *self.points)
        ]
        return any(
            min(a.bottom, b.bottom) - max(a.top, b.top) < 0.35 * min(a.height, b.height)
            for a, b in pairwise(big)
        )

    @property
    def is_nested(self) -> bool:
        """Whether one sign is inside another, as under a root or in a ring."""
        return any(
            inner.height > 0.5 * outer.height
            and outer.left < inner.left
            and inner.right <= outer.right + 2
            and inner.width > 0.3 * inner.height
            for outer, *others in self.signs
            for inner in others
        )

    def support(self, signs: str) -> float | None:
        """From 1 down, how well the second opinion fits these signs, if there are as many."""
        if len(signs) != len(self.digits):
            return None
        pairs = ((p, int(x)) for x, p in zip(signs, self.digits, strict=True) if x.isdigit())
        return float(prod(p[n] / p.max() + p[OTHER] / 2 + _LEAST_SUPPORT for p, n in pairs))

    @property
    def is_crossed_out(self) -> bool:
        large = (x for x in self.blobs if x.height > 0.35 * self.size and x is not self.dash)
        return any(self._is_scribble(x) or self._struck(x) > 1.3 for x in large)

    def slant(self, blob: Blob) -> float:
        """How far it leans to the right, for each pixel of its height."""
        moments = cv2.moments(self._own(blob))
        return -moments["mu11"] / (moments["mu02"] + 1e-6)

    def is_straight(self, blob: Blob) -> bool:
        spread = np.linalg.eigvalsh(np.cov(np.nonzero(self._own(blob)), bias=True))[0] ** 0.5
        return bool(spread < 0.3 * self.pen + 0.035 * blob.height)

    @property
    def may_be_struck(self) -> list[int]:
        """The signs that are like one digit with a line through it, as a 7 or a 4 may be."""
        return [n for n, sign in enumerate(self.signs) if self._struck(sign[0]) > 0.5]

    @property
    def is_struck_alone(self) -> bool:
        """Whether it is one sign, with a line past both its sides, unlike the bar of a 4."""
        return len(self.signs) == 1 and self._struck(self.signs[0][0], self.pen / 2) > 0.5

    def _own(self, blob: Blob) -> Pixels:
        own = self.labels[blob.top : blob.bottom, blob.left : blob.right] == blob.label
        mask: Pixels = own.astype(np.uint8)
        return mask

    def _is_scribble(self, blob: Blob) -> bool:
        """Whether it has more loops or more ink than digits of its width could."""
        own = np.pad(self._own(blob), 1)
        holes = len(blobs(1 - own, 2)[1]) - 1
        digits = max(1, blob.width / (0.7 * blob.height))
        thickest = 2 * cv2.distanceTransform(own, cv2.DIST_L2, 3).max()
        is_blot = thickest > max(1.7 * PER_MM, 0.4 * blob.height)
        is_dense = self.ink[self.labels == blob.label].sum() > 5 * digits * self.pen * blob.height
        return bool(holes > 2 * digits + 0.9 or is_blot or is_dense or self._is_cross(blob))

    def _lines(self, blob: Blob) -> Pixels:
        """The row at each column, of each straight stroke from its left side to its right."""
        wide = cv2.dilate(self._own(blob), np.ones((3, 1), np.uint8))
        starts, ends = (x.ravel() for x in np.mgrid[: blob.height : 2, : blob.height : 2])
        paths = np.linspace(starts, ends, blob.width, axis=1).round().astype(int)
        lines: Pixels = paths[wide[paths, np.arange(blob.width)].mean(axis=1) > 0.96]
        return lines

    def _is_cross(self, blob: Blob) -> bool:
        """Whether both of its diagonals are inked."""
        wide = cv2.dilate(self._own(blob), np.ones((5, 5), np.uint8))
        y, x = np.linspace((0, 0), (blob.height - 1, blob.width - 1), 40).round().astype(int).T
        is_large = min(blob.width, blob.height) > max(2 * PER_MM, 0.75 * blob.height)
        return is_large and bool(min(wide[y, x].mean(), wide[y[::-1], x].mean()) > 0.95)

    def _struck(self, blob: Blob, near: float = 0) -> float:
        """Its width over its height, if a level line runs through it with ink on both sides.

        Ink that is within `near` pixels of the line counts as part of it.
        """
        own, rows = self._own(blob), np.arange(blob.height)[:, None]
        end, near = max(2, round(0.1 * blob.height)), near or 0.15 * blob.height
        for path in self._lines(blob) if blob.width > 0.5 * blob.height else ():
            above, below = (own * (side * (rows - path) > near + 1) for side in (-1, 1))
            sticks_out = not any(x[:, :end].any() or x[:, -end:].any() for x in (above, below))
            is_level = abs(path[-1] - path[0]) < 0.45 * blob.width
            is_long = blob.width > 1.6 * blob.height
            if (
                is_level
                and (sticks_out or is_long)
                and min(above.sum(), below.sum()) > 0.04 * blob.area
            ):
                return blob.width / blob.height
        return 0

    def fraction(self) -> StackedFraction | None:
        """Its two halves, if it is a fraction over a bar. Digits may touch the bar."""
        for bar, level in self._bars():
            labels, found = blobs((self.ink > 0) & ~bar, 3)
            columns, height = np.nonzero(bar.any(axis=0))[0], len(bar)
            sides: dict[str, list[Blob]] = {"before": [], "across": [], "top": [], "bottom": []}
            for x in found:
                y = level[(x.left + x.right) // 2]
                is_level = x.top < y + 0.15 * height and x.bottom > y - 0.15 * height
                if x.right <= columns[0] + 1 and is_level and x.width > 1.5 * x.height:
                    sides["before"].append(x)
                elif x.top < y - 0.1 * height and x.bottom > y + 0.1 * height:
                    sides["across"].append(x)
                else:
                    sides["top" if x.top + x.bottom < 2 * y else "bottom"].append(x)
            halves = sides["top"], sides["bottom"]
            if (
                all(_is_row(x, columns, height) for x in halves)
                and not sides["across"] + sides["before"][1:]
            ):
                masks = (np.isin(labels, [x.label for x in half]) for half in halves)
                whole = self.labels == self.labels[bar][0]
                touching = sum(
                    any(whole[labels == x.label].any() for x in half if x.height > 4)
                    for half in halves
                )
                return StackedFraction(
                    touching, bool(sides["before"]), *(Strokes(self.ink * x) for x in masks)
                )
        return None

    def _bars(self) -> Iterator[tuple[Pixels, Pixels]]:
        """Where each possible bar's ink is, and its row at every column. The longest come first."""
        height, width = self.ink.shape
        rows, columns = np.arange(height)[:, None], np.arange(width)
        for blob in sorted(self.blobs, key=lambda x: -x.width)[:3]:
            own = self.labels == blob.label
            if blob.width < 0.15 * height:
                continue
            if blob.height < min(0.17 * height, 0.6 * blob.width) or blob.width > 4.5 * blob.height:
                ys, xs = np.nonzero(own)
                level = np.polyval(np.polyfit(xs, ys, 1), columns)
            elif len(lines := self._lines(blob)):
                ends = np.median(lines[:, [0, -1]], axis=0) + blob.top
                level = np.interp(columns, (blob.left, blob.right - 1), ends)
                own &= np.abs(rows - level) <= self.pen / 2 + 1.2
            else:
                continue
            if 0.25 < level[(blob.left + blob.right) // 2] / height < 0.75:
                yield own, level


def _is_row(found: Sequence[Blob], bar: Pixels, height: int) -> bool:
    """Whether these blobs are large enough for a number, and are all beside the bar."""
    slack = 0.25 * height
    is_beside = all(
        x.left < bar[-1] + slack and x.right > bar[0] - slack for x in found if x.area > 8
    )
    return is_beside and any(x.height > max(0.18 * height, PER_MM) for x in found)
