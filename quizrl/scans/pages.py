"""One page's whole reading: which page it is, and what each of its boxes holds."""

import hashlib
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Self

import cv2

from quizrl.answers import Form
from quizrl.errors import InputError
from quizrl.exams import store
from quizrl.exams.layout import MM, BoxPlace, Layout
from quizrl.exams.roster import Student
from quizrl.exams.submissions import Reading
from quizrl.scans.alignment import FoundCode, PageImage
from quizrl.scans.handwriting import writing_on
from quizrl.scans.ids import match_id
from quizrl.scans.images import Pixels, as_jpeg, page_pixels, stored_pixels
from quizrl.scans.ink import Cutout, has_writing
from quizrl.scans.numbers import read_number
from quizrl.scans.recognizer import Recognizer, model_file, recognizer
from quizrl.scans.sources import ScanFile
from quizrl.scans.store import IdMatch, Scan, ScannedBox, ScanStore, State
from quizrl.scans.strays import WRITING_ABOVE
from quizrl.scans.ticks import read_ticks


@dataclass(frozen=True)
class PageReader:
    """Plain data, so that another process can read a page with it."""

    folder: Path
    common: Layout  # of any paper, for the places of its marks and codes
    roster: Sequence[Student]  # if ids are written by hand
    model: Path | None

    @classmethod
    def of(cls, scans: ScanStore) -> Self:
        database, edition = scans.database, scans.database.edition
        roster = database.students() if edition.versions and edition.has_roster else []
        if model := model_file():
            recognizer(model)  # a bad one is an error before any page is read
        common = scans.layout(next(iter(scans.copies.values())))._replace(boxes=())
        return cls(database.folder, common, roster, model)

    def read(self, file: ScanFile, index: int, source: str) -> tuple[Scan, bytes] | InputError:
        """The scan, and its image to keep."""
        try:
            pixels = page_pixels(file._replace(name=source), index)
        except InputError as error:
            return error
        digest = hashlib.sha256(pixels.tobytes()).hexdigest()[:24]
        scan = self._identified(Scan(digest, source, State.UNPLACED), PageImage(pixels))
        return scan, as_jpeg(pixels)

    def read_again(self, scan: Scan, image: Path, layout: Layout, paper: str) -> Scan:
        """Read a scan as the page that a person says it is. Its codes may help to align it."""
        page = PageImage(stored_pixels(image))
        codes = page.codes(self.common)
        return self._placed(scan, page, layout, paper, codes if _are_of_one_page(codes) else [])

    def _identified(self, scan: Scan, page: PageImage) -> Scan:
        if not (codes := page.codes(self.common)):
            if page.is_empty:
                return scan._replace(state=State.EMPTY, trouble="it seems to be empty")
            return scan._replace(trouble="no code on it can be read")
        if not _are_of_one_page(codes):
            return scan._replace(trouble="it shows more than one page")
        copy, number, _ = codes[0].code
        with store.opened(self.folder) as database:
            row = database.run("SELECT paper FROM copies WHERE code = ?", (copy,)).fetchone()
            layout = database.layout(row[0]) if row else None
        if not layout or not 1 <= number <= layout.pages:
            return scan._replace(trouble="it is a page of another exam")
        scan = scan._replace(copy=copy, page=number)
        return self._placed(scan, page, layout, row[0], codes)

    def _placed(
        self, scan: Scan, page: PageImage, layout: Layout, paper: str, codes: list[FoundCode]
    ) -> Scan:
        places, model = layout.on_page(scan.page), recognizer(self.model) if self.model else None
        readings, match = [Reading(doubt="its page could not be aligned")] * len(places), IdMatch()
        if (transform := page.transform(layout, scan.page, codes)) is not None:
            scan = scan._replace(transform=tuple(transform.ravel().tolist()))
            readings = [Reading(doubt="its page could not be read")] * len(places)
            with suppress(ArithmeticError, LookupError, ValueError, cv2.error):  # no ink ends a run
                read = [read_box(page.pixels, transform, x, model) for x in places]
                if not places or not all(x.text for x in read):
                    printed = self.folder / "papers" / f"{Student(paper).file_name}.pdf"
                    writing = writing_on(page.pixels, transform, layout, printed, scan.page)
                    scan = scan._replace(writing=writing)
                readings = read  # a blank counts only once the whole page has been searched
                if scan.page == 1 and layout.id_field and layout.name_field and model:
                    own, name = (
                        Cutout(page.pixels, transform, x)
                        for x in (layout.id_field, layout.name_field)
                    )
                    match = match_id(own, name, self.roster, model)
        boxes = tuple(ScannedBox(*x[:2], y) for x, y in zip(places, readings, strict=True))
        return scan._replace(state=State.PLACED, trouble="", boxes=boxes, match=match)


def read_box(
    pixels: Pixels, transform: Pixels, place: BoxPlace, model: Recognizer | None
) -> Reading:
    cutout = Cutout(pixels, transform, place.rect)
    if not cutout.is_visible:
        return Reading(doubt="its box is hidden, cut off or askew")
    if place.form.is_picked:
        reading = read_ticks(cutout, place)
    elif cutout.is_blank:
        reading = Reading(doubt="it may have pale writing" if cutout.has_traces else "")
    elif place.form == Form.NUMBER:
        reading = read_number(cutout.writing, model)
    else:
        return Reading(doubt="it is a formula or words")
    if reading.doubt or (reading.text and place.form.is_picked):
        return reading
    if not place.form.is_picked and cutout.overflows:
        return reading._replace(doubt="there is writing outside its box")
    if not reading.text and has_writing(pixels, transform, place.working.grown(0, -MM)):
        return reading._replace(doubt=WRITING_ABOVE)
    return reading


def _are_of_one_page(codes: Sequence[FoundCode]) -> bool:
    pages, corners = {x.code[:2] for x in codes}, {x.code.corner for x in codes}
    return len(pages) == 1 and len(corners) == len(codes)
