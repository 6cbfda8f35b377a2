"""The scans of an exam, and what is left for a person to settle."""

import json
from collections.abc import Iterable, Iterator
from enum import StrEnum
from functools import cached_property
from itertools import groupby
from pathlib import Path
from typing import Any, NamedTuple

from quizrl.errors import InputError
from quizrl.exams.layout import Copy, Layout
from quizrl.exams.store import ExamStore
from quizrl.exams.submissions import Reading
from quizrl.render.rectangles import Rect

FOLDER = "scans"


class State(StrEnum):
    PLACED = "placed"
    UNPLACED = "unplaced"
    EMPTY = "empty"  # nothing is on it, as on the back of a sheet
    DISCARDED = "discarded"  # by a person


class ScannedBox(NamedTuple):
    label: str
    number: int
    read: Reading
    confirmed: str | None = None  # what a person says that it holds

    @property
    def reading(self) -> Reading:
        return self.read if self.confirmed is None else Reading(self.confirmed)


class IdMatch(NamedTuple):
    """Whose id a front page seems to have."""

    candidates: tuple[str, ...] = ()  # the likeliest first
    is_sure: bool = False  # of the first, once each of the others has a copy of their own


class Scan(NamedTuple):
    digest: str  # of its pixels
    source: str  # the file and page that it came from
    state: State
    trouble: str = ""  # why it is unplaced
    copy: str = ""  # its code. An unplaced scan may have this and `page` too, as a suggestion
    page: int = 0
    transform: tuple[float, ...] = ()  # 3 by 3, from points to pixels. Empty if none was found
    boxes: tuple[ScannedBox, ...] = ()
    match: IdMatch = IdMatch()
    writing: tuple[Rect, ...] = ()  # outside the boxes. It is not sought if all of those are filled
    id: int | None = None  # once it is stored


class Unconfirmed(NamedTuple):
    copy: Copy
    front: Scan | None  # which has the layout's `name_field` and `id_field`
    candidates: tuple[str, ...]


_COLUMNS = ", ".join(f'"{name}"' for name in Scan._fields)


class ScanStore:
    def __init__(self, database: ExamStore) -> None:
        self.database, self.run = database, database.run

    @cached_property
    def copies(self) -> dict[str, Copy]:
        """By code."""
        return {copy.code: copy for copy in self.database.copies()}

    def keep_copy(self, copy: Copy) -> None:
        self.database.keep_copy(copy)
        self.copies[copy.code] = copy

    def copy_named(self, name: str) -> Copy:
        for copy in self.copies.values():
            if copy.name.casefold() == name.casefold():
                return copy
        raise InputError(f"there is no copy {name}. Give the number or id that its pages show.")

    def layout(self, copy: Copy) -> Layout:
        layout = self.database.layout(copy.paper)
        assert layout
        return layout

    def image_path(self, scan: Scan) -> Path:
        return image_path(self.database.folder, scan)

    def keep(self, scan: Scan) -> Scan:
        """Add a scan, or update one that has its id. Gives it as it is stored."""
        row = [json.dumps(x) if isinstance(x, tuple) else x for x in scan]
        query = f"REPLACE INTO scans ({_COLUMNS}) VALUES ({', '.join('?' * len(row))})"
        return scan._replace(id=self.run(query, row).lastrowid)

    def with_digest(self, digest: str) -> Scan | None:
        return next(self._where("digest = ?", digest), None)

    def scan(self, number: int) -> Scan:
        for scan in self._where("id = ?", str(number)):
            return scan
        raise InputError(f"there is no scan {number}.")

    def in_state(self, state: State) -> list[Scan]:
        return list(self._where("state = ?", state))

    def pages(self, copy: Copy) -> dict[int, list[Scan]]:
        """The scans of each page that has any, the earliest first."""
        found = self._where("copy = ? AND state = ?", copy.code, State.PLACED)
        return {page: list(scans) for page, scans in groupby(found, lambda scan: scan.page)}

    def fronts(self) -> Iterator[Scan]:
        return self._where("page = 1 AND state = ?", State.PLACED)

    def begun(self) -> list[Copy]:
        """The copies of which some page is placed."""
        rows = self.run("SELECT DISTINCT copy FROM scans WHERE state = ?", (State.PLACED,))
        codes = {code for (code,) in rows}
        return [copy for code, copy in self.copies.items() if code in codes]

    def unplaced(self) -> list[Scan]:
        """The scans whose page is not known, each with its `trouble`."""
        return self.in_state(State.UNPLACED)

    def repeated(self) -> list[list[Scan]]:
        """For each page that was scanned more than once, its scans."""
        query = "SELECT copy, page FROM scans WHERE state = ? GROUP BY 1, 2 HAVING count(*) > 1"
        rows = self.run(query, (State.PLACED,)).fetchall()
        return [self.pages(self.copies[code])[page] for code, page in rows]

    def missing(self) -> dict[Copy, list[int]]:
        """Each begun copy's pages that have no scan."""
        query = "SELECT page FROM scans WHERE copy = ? AND state = ?"
        found = {}
        for copy in self.begun():
            present = {page for (page,) in self.run(query, (copy.code, State.PLACED))}
            if pages := set(range(1, self.layout(copy).pages + 1)) - present:
                found[copy] = sorted(pages)
        return found

    def unconfirmed(self) -> list[Unconfirmed]:
        """The copies whose student is not known. With no roster, they have a `stand_in`."""
        found = []
        for copy in self.begun() if self.database.edition.versions else ():
            if not copy.confirmed and copy.student in ("", stand_in(copy)):
                fronts = self.pages(copy).get(1, [])
                found.append(
                    Unconfirmed(copy, fronts[0] if fronts else None, candidates_on(fronts))
                )
        return found

    def _where(self, condition: str, *values: str) -> Iterator[Scan]:
        query = f"SELECT {_COLUMNS} FROM scans WHERE {condition} ORDER BY page, id"
        return map(_scan, self.run(query, values).fetchall())


def candidates_on(fronts: Iterable[Scan]) -> tuple[str, ...]:
    """The ids that these scans of a copy's first page may show, each once."""
    return tuple(dict.fromkeys(x for scan in fronts for x in scan.match.candidates))


def image_path(exam: Path, scan: Scan) -> Path:
    return exam / FOLDER / f"{scan.digest}.jpg"


def stand_in(copy: Copy) -> str:
    """The id under which a copy is marked where there is no roster, until a person gives one."""
    return f"copy-{copy.name}"


def _scan(row: tuple[Any, ...]) -> Scan:
    digest, source, state, trouble, copy, page, *packed, number = row
    transform, rows, (candidates, is_sure), rects = map(json.loads, packed)
    boxes = tuple(ScannedBox(k, n, Reading.from_data(read), sure) for k, n, read, sure in rows)
    match, writing = IdMatch(tuple(candidates), is_sure), tuple(Rect(*x) for x in rects)
    read = tuple(transform), boxes, match, writing
    return Scan(digest, source, State(state), trouble, copy, page, *read, number)
