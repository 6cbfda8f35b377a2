"""Changes to PDFs that Typst has made: page codes, a cover, scans under pages, and merging."""

import hashlib
import io
from collections.abc import Iterable, Sequence
from contextlib import ExitStack, suppress
from copy import copy
from functools import cache
from pathlib import Path
from typing import NamedTuple

import pikepdf

from quizrl.render.qr_codes import qr_code
from quizrl.render.rectangles import Rect

_DIGEST = "/QuizrlDigest"
_COVER = "/Cover"
_PLACE = "place:"  # a template names a place by a link to this and the name


class Stamp(NamedTuple):
    """What is added to one page."""

    codes: Sequence[tuple[str, Rect]]  # digits, and where their QR code goes
    caption: str = ""  # letters and digits, beside the last code


class Typeset:
    """A PDF, with the page and rectangle of each place that its template has named."""

    def __init__(self, data: bytes) -> None:
        self.document = pikepdf.open(io.BytesIO(data))
        self.pages = list(self.document.pages)
        self.size = _, height = _size(self.pages[0])
        self.places: dict[str, tuple[int, Rect]] = {}
        for number, page in enumerate(self.pages, start=1):
            if "/Annots" in page:
                for link in page.Annots.as_list():
                    x = pikepdf.Rectangle(pikepdf.Array(link.Rect.as_list()))
                    sides = (round(n, 2) for n in (x.llx, height - x.ury, x.urx, height - x.lly))
                    self.places[str(link.A.URI).removeprefix(_PLACE)] = number, Rect(*sides)
                del page.Annots

    def put_cover(self, data: bytes) -> None:
        """Each page of this PDF at the top of its place, `cover.0` and so on, shrunk to fit."""
        with pikepdf.open(io.BytesIO(data)) as cover:
            for index, source in enumerate(cover.pages):
                number, room = self.places[f"cover.{index}"]
                page, box = self.pages[number - 1], pikepdf.Rectangle(source.mediabox)
                scale = min(1, room.width / box.width, room.height / box.height)
                x = room.left + room.width / 2 - scale * (box.llx + box.width / 2)
                y = self.size[1] - room.top - scale * box.ury
                form = self.document.copy_foreign(source.as_form_xobject())
                form[_COVER] = index
                _set_object(page, _COVER, form)
                drawn = f"q {scale:.4f} 0 0 {scale:.4f} {x:.2f} {y:.2f} cm {_COVER} Do Q\n"
                page.contents_add(drawn.encode(), prepend=True)
                page.contents_coalesce()

    def stamped(self, stamps: Sequence[Stamp]) -> bytes:
        """The PDF, with a stamp on each of its first pages."""
        for page, stamp in zip(self.pages, stamps, strict=False):
            _stamp(self.document, page, stamp)
        self.document.save(file := io.BytesIO(), deterministic_id=True)
        return file.getvalue()


def over_images(
    data: bytes,
    scans: Iterable[tuple[bytes, int, int] | None],
    size: tuple[float, float],
    digest: str,
) -> bytes:
    """The PDF, with a grey JPEG of so many pixels fitted to `size` under each first page."""
    with pikepdf.open(io.BytesIO(data)) as document:
        for page, found in zip(document.pages, scans, strict=False):
            if found:
                jpeg, width, height = found
                name = pikepdf.Name
                image = document.make_stream(
                    jpeg, Type=name.XObject, Subtype=name.Image, Width=width, Height=height,
                    ColorSpace=name.DeviceGray, BitsPerComponent=8, Filter=name.DCTDecode,
                )  # fmt: skip
                _set_object(page, "/Scan", image)
                scale = min(size[0] / width, size[1] / height)
                place = f"{width * scale:.2f} 0 0 {height * scale:.2f} 0 0 cm"
                page.contents_add(f"q {place} /Scan Do Q\n".encode(), prepend=True)
        document.Root[_DIGEST] = digest
        document.save(file := io.BytesIO(), deterministic_id=True)
    return file.getvalue()


def _set_object(page: pikepdf.Page, name: str, drawn: pikepdf.Object) -> None:
    page.Resources = copy(page.Resources)  # pages may share theirs
    page.Resources.XObject = {**page.Resources.get("/XObject", {}), name: drawn}


def digest_in(path: Path) -> str:
    """The digest that `over_images` stored in a PDF, or "" if the file is missing or damaged."""
    with (
        suppress(OSError, pikepdf.PdfError),
        pikepdf.open(path, attempt_recovery=False) as document,
    ):
        return str(document.Root.get(_DIGEST, ""))
    return ""


def merge(paths: Iterable[Path], target: Path) -> None:
    """All in one PDF. Each has an even number of pages, so that two-sided printing parts them."""
    with pikepdf.new() as merged:
        stored: dict[bytes, pikepdf.Object] = {}
        for path in paths:
            with pikepdf.open(io.BytesIO(path.read_bytes())) as single:
                _append(merged, single, stored)
                if len(single.pages) % 2:
                    merged.add_blank_page(page_size=_size(single.pages[0]))
        merged.save(target, deterministic_id=True)


def _append(
    merged: pikepdf.Pdf, source: pikepdf.Pdf, stored: dict[bytes, pikepdf.Object]
) -> list[pikepdf.Page]:
    """Add the source's pages, and return them. `stored` has the images so far, by digest."""
    taken = list(map(_take_images, source.pages))
    merged.pages.extend(source.pages)
    pages = merged.pages[-len(taken) :]
    for page, its_images in zip(pages, taken, strict=True):
        for name, image in its_images.items():
            if (digest := _digest(image)) not in stored:
                stored[digest] = merged.copy_foreign(image)
            page.Resources.XObject[name] = stored[digest]
    return pages


def _take_images(page: pikepdf.Page) -> dict[str, pikepdf.Object]:
    """Remove and return its images and cover, so that what many papers have is stored once."""
    held = dict(page.Resources.get("/XObject", {}).items())
    found = {name: x for name, x in held.items() if x.get("/Subtype") == "/Image" or name == _COVER}
    if found:
        page.Resources = copy(page.Resources)  # pages may share theirs
        page.Resources.XObject = {name: x for name, x in held.items() if name not in found}
    return found


def _digest(image: pikepdf.Object) -> bytes:
    """A cover's page is told by its number, since papers that are merged have one cover."""
    told = [image.get(name) for name in ("/Width", "/Height", _COVER)]
    return hashlib.sha256(str(told).encode() + image.read_raw_bytes()).digest()


def collate(copies: Iterable[tuple[Path, Sequence[Stamp]]], target: Path) -> None:
    """Copies of a few PDFs in one, each page with its stamp. What they share is stored once."""
    with pikepdf.new() as merged, ExitStack() as stack:
        stored: dict[bytes, pikepdf.Object] = {}

        @cache
        def master(path: Path) -> list[pikepdf.Page]:
            source = stack.enter_context(pikepdf.open(path))
            return _append(merged, source, stored)

        pages = []
        for path, stamps in copies:
            for page, stamp in zip(master(path), stamps, strict=True):
                pages.append(merged.make_indirect(copy(page.obj)))
                _stamp(merged, pikepdf.Page(pages[-1]), stamp)
        # All at once, since adding a page to `merged.pages` takes time linear in their number.
        merged.Root.Pages.Kids, merged.Root.Pages.Count = pages, len(pages)
        merged.save(target, deterministic_id=True)


def _size(page: pikepdf.Page) -> tuple[float, float]:
    box = pikepdf.Rectangle(page.mediabox)
    return box.width, box.height


def _stamp(document: pikepdf.Pdf, page: pikepdf.Page, stamp: Stamp) -> None:
    """Draws under what the page has, so that nothing there can move it."""
    _, height = _size(page)
    drawn = [qr_code(digits, rect, height) for digits, rect in stamp.codes]
    if stamp.caption:
        _, beside = stamp.codes[-1]
        font = {"/Type": "/Font", "/Subtype": "/Type1", "/BaseFont": "/Helvetica"}
        names = pikepdf.Dictionary({key: pikepdf.Name(x) for key, x in font.items()})
        page.add_resource(names, pikepdf.Name.Font, pikepdf.Name.Caption)
        start = f"{beside.right + 10:.2f} {height - beside.top - 16:.2f}"
        drawn.append(f"q BT /Caption 9 Tf {start} Td ({stamp.caption}) Tj ET Q")
    under = document.make_stream(" ".join(drawn).encode())
    page.Contents = pikepdf.Array([under, page.Contents])
