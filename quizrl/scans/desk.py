"""Scans at the marking desk: doubtful readings, pages and ids. See `quizrl.exams.desk`."""

from collections.abc import Iterator, Sequence
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

from quizrl.errors import InputError
from quizrl.exams import store
from quizrl.exams.desk.cards import Card, stamp_of
from quizrl.exams.desk.rulings import Clash, last_change, remarked
from quizrl.exams.desk.standings import ClassMarks, Standing
from quizrl.exams.labels import question_of
from quizrl.exams.layout import BoxPlace, Copy, Layout
from quizrl.exams.roster import Student
from quizrl.notation.tokens import MAX_LENGTH
from quizrl.render.rectangles import Rect
from quizrl.scans import settle
from quizrl.scans.extra import needing_extra
from quizrl.scans.store import Scan, ScannedBox, ScanStore, State, candidates_on
from quizrl.scans.strays import WRITING_ABOVE, strays_of

BLANK = "-"  # as a person says that a box holds nothing
_LARGEST = 1000  # points, which is past the edge of any page
_SHEET = 36  # crops on a page
_MOST_RIVALS = 4


class Window(NamedTuple):
    """A rectangle of a scan, to be shown."""

    scan: Scan
    rect: Rect

    @property
    def query(self) -> str:
        """As `jpeg` reads it."""
        return ",".join(str(round(side)) for side in self.rect)


class FoundBox(NamedTuple):
    scan: Scan
    place: BoxPlace
    box: ScannedBox


class Crop(NamedTuple):
    standing: Standing
    found: FoundBox
    elsewhere: Sequence[Window] = ()  # writing that may be its answer, if the box is empty

    @property
    def window(self) -> Window:
        """The box, with its caption and what may have spilt over its edges."""
        rect = self.found.place.rect.grown(16, 12)
        return Window(self.found.scan, rect._replace(left=rect.left - 20))

    @property
    def text(self) -> str:
        """The reading to offer: `BLANK` for an empty box, and "" for one that is unread."""
        box = self.found.box
        return box.reading.text or ("" if self.doubt and box.confirmed is None else BLANK)

    @property
    def doubt(self) -> str:
        stray = "it is blank, but its answer may be in this writing" if self.elsewhere else ""
        return self.found.box.read.doubt or stray

    @property
    def choices(self) -> list[str]:
        read, options = self.found.box.read, self.found.place.options
        rivals = [text or BLANK for text, _ in sorted(read.rivals, key=lambda x: -x[1])]
        texts = [self.text, read.text, *rivals[:_MOST_RIVALS], *(x.text for x in options), BLANK]
        return list(dict.fromkeys(filter(None, texts)))

    @property
    def stamp(self) -> str:
        """A digest of its confirmed reading, and of the rulings that a new one would void."""
        logged = [x.id for x in self.standing.logged(self.found.box.label)]
        return stamp_of(self.found.scan.id, self.found.box.confirmed, logged)


class Sheet(NamedTuple):
    crops: list[Crop]
    following: str  # the `after` of the next sheet, if there is one


class Owner(NamedTuple):
    """Whose a numbered copy is, or may be."""

    copy: Copy
    fields: Window | None  # for the name and the id
    candidates: list[Student]


def scan_stamp(scan: Scan) -> str:
    return stamp_of(scan.state, scan.copy, scan.page)


def jpeg(folder: Path, number: int, query: str) -> bytes:
    """The picture that a `Window.query` names. With none, it is the whole page."""
    with needing_extra():
        from quizrl.scans.pictures import picture
    try:
        rect = Rect(*map(int, query.split(","))) if query else None
    except (TypeError, ValueError):
        rect = Rect(0, 0, 0, 0)
    if rect and (min(rect.width, rect.height) <= 0 or max(map(abs, rect)) > _LARGEST):
        raise InputError("that is not a part of a page.")
    with store.opened(folder) as database:
        scans = ScanStore(database)
        return picture(scans, scans.scan(number), rect)


class ScanDesk:
    def __init__(self, marks: ClassMarks) -> None:
        self.marks, self.scans = marks, ScanStore(marks.database)

    @cached_property
    def has_scans(self) -> bool:
        return bool(self.scans.run("SELECT 1 FROM scans LIMIT 1").fetchone())

    @cached_property
    def _copies(self) -> dict[str, Copy]:
        """By student."""
        return {copy.student: copy for copy in self.scans.copies.values()} if self.has_scans else {}

    @cached_property
    def repeated(self) -> set[tuple[str, int]]:
        """The copy and page of each that was scanned twice. Its boxes wait until one is chosen."""
        return {(first.copy, first.page) for first, *_ in self.scans.repeated()}

    def copy_of(self, standing: Standing) -> Copy | None:
        return self._copies.get(standing.student.id)

    def pages(self, standing: Standing) -> list[Scan]:
        copy = self.copy_of(standing)
        return [x for scans in self.scans.pages(copy).values() for x in scans] if copy else []

    def working(self, standing: Standing, label: str) -> list[Window]:
        """A part's room for working and its boxes, in each scan of their pages."""
        places, windows = self._places(standing, label), []
        for scan in self.pages(standing) if places else ():
            if own := [x for x in places if x.page == scan.page]:
                top = min(side for x in own for side in (x.working.top, x.rect.top))
                left, right = own[0].working.left, own[0].working.right
                rect = Rect(left, top - 6, right, max(x.rect.bottom for x in own))
                windows.append(Window(scan, rect.grown(30, 9)))
        return windows

    def crops(self, standing: Standing, label: str) -> list[Crop]:
        """The part's boxes, on the pages that have just one scan."""
        places = [x for x in self._places(standing, label) if x.label == label]
        if not places or not (copy := self.copy_of(standing)):
            return []
        pages, crops = self.scans.pages(copy), []
        for scan in (x for x, *others in pages.values() if not others):
            for found in _found(scan, places):
                is_empty = not found.box.read.text and found.box.read.doubt in ("", WRITING_ABOVE)
                strays = strays_of(found.place, self._layout(copy), pages) if is_empty else []
                windows = [Window(x.scan, x.rect.grown(30, 16)) for x in strays]
                crops.append(Crop(standing, found, windows))
        return crops

    def crop(self, who: str, label: str, number: int) -> Crop:
        for crop in self.crops(self.marks.standing(who), label):
            if crop.found.box.number == number:
                return crop
        raise InputError(f"the scans of {who} no longer have that box. Load the page again.")

    def doubts(self) -> Iterator[tuple[Standing, str, int]]:
        """The short boxes that a person must read. Formulas and words go with their part."""
        for standing in self.marks.last_seen() if self.has_scans else ():
            unread = {k: x for k in standing.pending if (x := standing.parts[k].unread)}
            if unread and (copy := self.copy_of(standing)):
                for place in (x for x in self._layout(copy).boxes if x.label in unread):
                    is_offered = (copy.code, place.page) not in self.repeated
                    if (
                        place.number in unread[place.label]
                        and is_offered
                        and not place.form.is_long
                    ):
                        yield standing, place.label, place.number

    def sheet(self, after: str) -> Sheet:
        """The next doubtful boxes, with those of one part together."""
        self.marks.everyone()
        placed = {
            f"{question_of(label):03}{label:>6}{number:04} {x.student.id}": (x, label, number)
            for x, label, number in self.doubts()
        }
        later = sorted(key for key in placed if key > after)
        shown = (placed[key] for key in later[:_SHEET])
        crops = [x for who, k, n in shown for x in self.crops(who, k) if x.found.box.number == n]
        return Sheet(crops, later[_SHEET - 1] if later[_SHEET:] else "")

    def confirm(self, crop: Crop, seen: str, text: str | None) -> str:
        """Say what a box holds, or with None take that back. Says what that did."""
        scan, _, box = crop.found
        if text is not None:
            if not 0 < len(text := text.strip()) <= MAX_LENGTH:
                raise InputError(f"type what the box holds, or {BLANK} if it is blank.")
            text = "" if text == BLANK else text
        if text == box.confirmed:
            return "That is the reading already."
        if crop.stamp != seen:
            now = f"The box has been confirmed as '{crop.text}' meanwhile."
            card = Card(self.marks, box.label, [crop.standing])
            raise Clash(last_change(card) if box.confirmed is None else now)
        settle.confirm_box(self.scans, scan, box.label, box.number, text)
        return remarked(self.marks, [(crop.standing, box.label)])

    def move(self, number: int, seen: str, action: str, name: str, page: str) -> str:
        """Do one of place, choose, discard and restore to a scan."""
        scan = self.scans.scan(number)
        if scan_stamp(scan) != seen:
            raise Clash(f"Scan {number} has changed meanwhile: {self.whereabouts(scan)}.")
        actions = {"choose": settle.choose, "discard": settle.discard, "restore": settle.restore}
        if action in actions:
            actions[action](self.scans, scan)
        elif page.strip().isdecimal() and len(page) < 9:
            settle.place(self.scans, scan, self.scans.copy_named(name.strip()), int(page))
        else:
            raise InputError("give the number of the page, as it is printed at its foot.")
        return f"Scan {number}: {self.whereabouts(self.scans.scan(number))}."

    def whereabouts(self, scan: Scan) -> str:
        if scan.state == State.PLACED:
            return f"it is page {scan.page} of copy {self.scans.copies[scan.copy].name}"
        return "it is discarded" if scan.state == State.DISCARDED else scan.trouble

    def owner(self, copy: Copy) -> Owner:
        fronts, layout = self.scans.pages(copy).get(1, []), self._layout(copy)
        ids = candidates_on(fronts)
        fields = None
        if fronts and layout.name_field and layout.id_field:
            rect = layout.name_field._replace(right=layout.id_field.right)
            fields = Window(fronts[0], rect.grown(40, 16))
        database = self.marks.database
        return Owner(copy, fields, [database.student(x) for x in ids if database.checksums(x)])

    def confirm_owner(self, name: str, seen: str, who: str | None) -> str:
        """Say whose a copy is, or with None take that back. `seen` is whose it was said to be."""
        copy = self.scans.copy_named(name)
        if who is not None and not who.strip():
            raise InputError("type the student's id.")
        who = (who or "").strip()
        if copy.confirmed.casefold() != who.casefold():
            if copy.confirmed != seen:
                now = f"confirmed as {copy.confirmed}'s" if copy.confirmed else "taken back"
                raise Clash(f"Copy {copy.name} has been {now} meanwhile.")
            settle.confirm_student(self.scans, copy, who)
        copy = self.scans.copies[copy.code]
        return f"Copy {copy.name} is {f'that of {copy.student}' if copy.student else 'not marked'}."

    def missing(self) -> dict[Copy, list[int]]:
        """The pages that have no scan, and have boxes on them."""
        found = {
            copy: [page for page in pages if self._layout(copy).on_page(page)]
            for copy, pages in self.scans.missing().items()
        }
        return {copy: pages for copy, pages in found.items() if pages}

    def _layout(self, copy: Copy) -> Layout:
        layout = self.marks.layout(copy.paper)
        assert layout
        return layout

    def _places(self, standing: Standing, label: str) -> list[BoxPlace]:
        return self._layout(copy).of_part(label) if (copy := self.copy_of(standing)) else []


def _found(scan: Scan, places: Sequence[BoxPlace]) -> Iterator[FoundBox]:
    return (FoundBox(scan, x, box) for x in places for box in scan.boxes if box[:2] == x[:2])
