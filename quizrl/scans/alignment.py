"""Which page an image shows, and the transform from that page's points to its pixels."""

from collections.abc import Iterator, Sequence
from functools import cached_property
from itertools import product
from typing import Any, NamedTuple

import cv2
import numpy as np
import zxingcpp

from quizrl.exams.layout import MM, Layout, PageCode
from quizrl.render.rectangles import Rect
from quizrl.scans.images import Pixels, resized

_COARSE = 1000  # pixels of the longer side, at which marks are looked for
_INK = 0.3  # darkness
_CODE_SLACK = 4 * MM  # between where a code is and where the marks put it


class FoundCode(NamedTuple):
    code: PageCode
    corners: Pixels  # clockwise from its own top left


def corners(rect: Rect) -> Pixels:
    left, top, right, bottom = rect
    return np.array([(left, top), (right, top), (right, bottom), (left, bottom)], np.float32)


def transformed(transform: Pixels, points: Pixels) -> Pixels:
    return cv2.perspectiveTransform(points.reshape(-1, 1, 2), transform).reshape(-1, 2)


def straightened(pixels: Pixels, transform: Pixels, rect: Rect, scale: float) -> Pixels:
    """A rectangle of the page, at `scale` pixels a point. What the image lacks is white."""
    start = (rect.left + 0.5 / scale, rect.top + 0.5 / scale)
    window = np.array([[1 / scale, 0, start[0]], [0, 1 / scale, start[1]], [0, 0, 1]])
    size = max(1, round(rect.width * scale)), max(1, round(rect.height * scale))
    flags = cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP
    return cv2.warpPerspective(pixels, transform @ window, size, flags=flags, borderValue=[255])


def darkness(pixels: Pixels, reach: int) -> Pixels:
    """From 0 for the paper, however it is lit, to 1. No ink is as wide as `reach` pixels."""
    step = max(1, reach // 6)
    small = resized(pixels, 1 / step)
    kernel = np.ones((reach // step | 1,) * 2, np.uint8)
    paper = cv2.blur(cv2.morphologyEx(small, cv2.MORPH_CLOSE, kernel), (3, 3))
    paper = cv2.resize(np.maximum(paper, 1), pixels.shape[::-1])
    shade: Pixels = 1 - np.minimum(pixels.astype(np.float32) / paper, 1)
    return shade


class PageImage:
    def __init__(self, pixels: Pixels) -> None:
        self.pixels, self.scale = pixels, 1 / max(1, round(max(pixels.shape) / _COARSE))

    @cached_property
    def coarse(self) -> Pixels:
        return darkness(resized(self.pixels, self.scale), _COARSE // 24)

    @property
    def is_empty(self) -> bool:
        """Whether it is white paper with no more than dust on it, away from its edges."""
        height, width = self.coarse.shape
        inner = self.coarse[height // 25 : -height // 25, width // 16 : -width // 16]
        if not inner.size or np.median(self.pixels[::16, ::16]) < 128:
            return False
        _, _, stats, _ = cv2.connectedComponentsWithStats((inner > 0.13).astype(np.uint8))
        return bool((stats[1:, cv2.CC_STAT_AREA] < 12).all())

    def codes(self, layout: Layout) -> list[FoundCode]:
        """`layout` is that of any paper, since all have their marks and codes in one place."""
        if found := _codes_in(self.pixels):
            return found
        for transform in self._from_marks_alone(layout):
            for rect, blur in product(layout.codes, (1, 3)):
                window, scale = rect.grown(3 * MM, 3 * MM), 5
                near = cv2.blur(straightened(self.pixels, transform, window, scale), (blur, blur))
                sharp = cv2.addWeighted(near, 2, cv2.GaussianBlur(near, (0, 0), 4), -1, 0)
                for code, points in _codes_in(near) or _codes_in(sharp):
                    return [FoundCode(code, transformed(transform, points / scale + window[:2]))]
        return []

    def transform(self, layout: Layout, page: int, codes: Sequence[FoundCode]) -> Pixels | None:
        """Of all ways to take blots for its marks, the one that best fits what is printed."""
        rects = [box.rect for box in layout.on_page(page)] + list(layout.marks)
        outlines = np.concatenate([_outline(rect) for rect in rects])
        inked = cv2.dilate((self.coarse > _INK).astype(np.uint8), np.ones((3, 3), np.uint8))
        middles = np.concatenate([_outline(x.grown(-2 * MM, -2 * MM)) for x in layout.codes])

        def fit(transform: Pixels, points: Pixels = outlines) -> float:
            x, y = (transformed(transform, points) * self.scale).round().astype(int).T
            seen = (x >= 0) & (y >= 0) & (x < inked.shape[1]) & (y < inked.shape[0])
            return float(inked[y[seen], x[seen]].sum() / len(points))

        if codes:
            best = max(self._from_codes(layout, codes), key=lambda x: fit(x[0]) + x[1])[0]
            if fit(best) > 0.6:
                return best
        tried = self._from_marks_alone(layout)
        if codes:  # it is seen at so steep an angle that a code does not lead to the far marks
            place, seen = corners(layout.codes[codes[0].code.corner]), codes[0].corners
            side = np.ptp(seen[:, 0])
            tried = [x for x in tried if np.abs(transformed(x, place) - seen).max() < side / 2]
        return max(
            (x for x in tried if fit(x) > 0.5),
            key=lambda x: fit(x) + fit(x, middles) / 10,
            default=None,
        )

    def _from_codes(
        self, layout: Layout, codes: Sequence[FoundCode]
    ) -> Iterator[tuple[Pixels, float]]:
        """Each transform that agrees with the codes, with a bonus for the marks that it uses."""
        printed = np.concatenate([corners(layout.codes[x.code.corner]) for x in codes])
        seen = np.concatenate([x.corners for x in codes]).astype(np.float32)
        rough = _homogeneous(cv2.estimateAffinePartial2D(printed, seen, method=cv2.LMEDS)[0])
        yield rough, 0
        scale, marks = float(np.hypot(*rough[0, :2])), _centres(layout)
        blots = self._blots(layout.marks[0].width * scale)
        nearest = []
        for expected in transformed(rough, marks):
            distances = np.linalg.norm(blots - expected, axis=1)
            near = [n for n in np.argsort(distances)[:3] if distances[n] < 90 * MM * scale]
            nearest.append([*near, -1])
        for chosen in map(np.array, product(*nearest)):
            used = chosen >= 0
            if len(set(chosen[used])) < max(3, used.sum()):
                continue
            pairs = marks[used], blots[chosen[used]]
            if used.all():
                tried = [cv2.getPerspectiveTransform(*pairs)]
            else:
                every = np.concatenate([pairs[0], printed]), np.concatenate([pairs[1], seen])
                tried = [
                    _homogeneous(cv2.getAffineTransform(*pairs)),
                    cv2.findHomography(*every)[0],
                ]
            for transform in (x for x in tried if x is not None):
                error = np.abs(transformed(transform, printed) - seen).max() / scale
                if error < _CODE_SLACK:
                    yield transform, 0.1 * used.sum() - 0.1 * error / _CODE_SLACK

    def _from_marks_alone(self, layout: Layout) -> list[Pixels]:
        """The outermost four blots as the marks, each way up."""
        blots = self._blots(0.85 * layout.marks[0].width * max(self.pixels.shape) / layout.size[1])
        if len(blots) < 4:
            return []
        hull = cv2.convexHull(blots).reshape(-1, 2)
        while len(hull) > 4:
            areas = [cv2.contourArea(np.delete(hull, n, axis=0)) for n in range(len(hull))]
            hull = np.delete(hull, int(np.argmax(areas)), axis=0)
        turns = [np.roll(hull, n, axis=0) for n in range(4)] if len(hull) == 4 else []
        upright = (x for x in turns if np.hypot(*(x[1] - x[0])) < np.hypot(*(x[2] - x[1])))
        tops_first = sorted(upright, key=lambda x: x[0, 1])
        return [cv2.getPerspectiveTransform(_centres(layout), x) for x in tops_first]

    def _blots(self, side: float) -> Pixels:
        """The centres of solid squares that are about so many pixels wide."""
        side *= self.scale
        kernel = np.ones((int(side * 0.4) | 1,) * 2, np.uint8)
        solid = cv2.morphologyEx((self.coarse > 0.45).astype(np.uint8), cv2.MORPH_OPEN, kernel)
        found = []
        for outline in cv2.findContours(solid, cv2.RETR_LIST, cv2.CHAIN_APPROX_SIMPLE)[0]:
            centre, sides, _ = cv2.minAreaRect(outline)
            short, long = sorted(sides)
            is_square = long < 1.5 * short and cv2.contourArea(outline) > 0.75 * short * long
            if is_square and 0.55 < (long + 1) / side < 1.6:
                found.append(centre)
        return (np.array(found, np.float32).reshape(-1, 2) + 0.5) / self.scale - 0.5


def _codes_in(pixels: Pixels) -> list[FoundCode]:
    found = []
    qr: Any = zxingcpp.BarcodeFormat.QRCode
    for x in zxingcpp.read_barcodes(pixels, qr, try_downscale=False, try_invert=False):
        if (code := PageCode.read(x.text)) and code.corner < 2:
            at = x.position
            points = (at.top_left, at.top_right, at.bottom_right, at.bottom_left)
            found.append(FoundCode(code, np.array([(p.x, p.y) for p in points], np.float32)))
    return found


def _homogeneous(affine: Pixels) -> Pixels:
    return np.vstack([affine, [0, 0, 1]])


def _centres(layout: Layout) -> Pixels:
    return np.array([corners(mark).mean(axis=0) for mark in layout.marks])


def _outline(rect: Rect) -> Pixels:
    ends = corners(rect)
    return np.linspace(ends, np.roll(ends, 1, axis=0), 8, endpoint=False).reshape(-1, 2)
