"""Whose each copy is, and the submission that its scans make."""

from collections import Counter, defaultdict
from collections.abc import Collection, Sequence
from dataclasses import replace
from datetime import UTC, datetime
from itertools import groupby

from quizrl.answers.text.boxes import joined_boxes
from quizrl.exams.layout import BoxPlace, Copy, Layout
from quizrl.exams.roster import Student
from quizrl.exams.submissions import Acceptance, Answer, Contents, Origin, Reading, Submission
from quizrl.scans.store import IdMatch, Scan, ScanStore, stand_in
from quizrl.scans.strays import strays_of


def update(scans: ScanStore, changed: Collection[str]) -> None:
    """Bring the submissions up to date, after a change to the copies that have these codes."""
    owners = _owners(scans) if scans.database.edition.versions else {}
    for code, copy in list(scans.copies.items()):
        student = owners.get(code, copy.student)
        if code in changed or student != copy.student:
            _submit(scans, copy, student)


def resubmit(scans: ScanStore, code: str) -> None:
    """As `update`, but quicker, after a change that cannot alter whose any copy is."""
    _submit(scans, scans.copies[code], scans.copies[code].student)


def _owners(scans: ScanStore) -> dict[str, str]:
    """Each copy's student or "", by the copy's code.

    Handwriting can look just like a classmate's id, so a sure match is not enough. No other copy
    may seem to be that student's, and each classmate whose id it might be must have another copy.
    """
    matches = defaultdict[str, list[IdMatch]](list)
    for scan in scans.fronts():
        matches[scan.copy].append(scan.match)
    claims = {
        code: {copy.confirmed}
        if copy.confirmed
        else {x for m in matches[code] for x in m.candidates[:1]}
        for code, copy in scans.copies.items()
    }
    counts = Counter(student for claimed in claims.values() for student in claimed)
    begun = {copy.code for copy in scans.begun()}

    def owner(copy: Copy) -> str:
        if copy.confirmed:
            return copy.confirmed
        if not scans.database.edition.has_roster:
            return stand_in(copy) if copy.code in begun else ""
        for match in matches[copy.code] if len(claims[copy.code]) == 1 else ():
            if match.is_sure and all(counts[x] for x in match.candidates):
                return match.candidates[0] if counts[match.candidates[0]] == 1 else ""
        return ""

    return {code: owner(copy) for code, copy in scans.copies.items()}


def _submit(scans: ScanStore, copy: Copy, student: str) -> None:
    """Replace the copy's submission. It keeps its place in time among the student's others."""
    database, pages, source = scans.database, scans.pages(copy), f"the scans of copy {copy.name}"
    old = next((x for x in database.submissions(copy.student) if x.origin.source == source), None)
    scans.keep_copy(copy._replace(student=student))
    if student and pages:
        if student == stand_in(copy):
            database.enrol(Student(student))
        layout = scans.layout(copy)
        parts = groupby(layout.boxes, lambda place: place.label)
        answers = {label: _answer(list(places), layout, pages) for label, places in parts}
        contents = Contents(answers, version=copy.paper if database.edition.versions else "")
        origin = Origin(source, datetime.now(UTC), is_confirmed=True)
        first = old or Submission(student, contents, origin, Acceptance.ACCEPTED)
        database.keep(replace(first, student=student, contents=contents))
    elif old:
        scans.run("DELETE FROM submissions WHERE id = ?", (old.number,))
    if student != copy.student:
        _hand_over(scans, old, copy.student or stand_in(copy), student or stand_in(copy))
        if copy.student == stand_in(copy):
            scans.run("DELETE FROM students WHERE id = ?", (copy.student,))


def _hand_over(scans: ScanStore, old: Submission | None, giver: str, taker: str) -> None:
    """The rulings on a copy go with it. While it has no student, its stand-in has them."""
    scans.run("DELETE FROM last_marks WHERE student = ?", (giver,))
    query = "UPDATE rulings SET student = ? WHERE student = ?"
    if not scans.database.submissions(giver):  # so all of theirs were on this copy
        scans.run(query, (taker, giver))
    for label, answer in old.contents.answers.items() if old else ():
        scans.run(f"{query} AND label = ? AND typed = ?", (taker, giver, label, answer.text))


def _answer(places: Sequence[BoxPlace], layout: Layout, pages: dict[int, list[Scan]]) -> Answer:
    if missing := [place.page for place in places if place.page not in pages]:
        return Answer(doubt=f"page {missing[0]} has not been scanned")
    readings = tuple(_reading(place, layout, pages) for place in places)
    # A ruling holds for the text that it was made on, so that of an unread box names its scan.
    shown = [
        x.text or (f"(scan {pages[place.page][0].id})" if x.doubt else "")
        for x, place in zip(readings, places, strict=True)
    ]
    return Answer(joined_boxes(shown), "", tuple(x.text for x in readings), readings)


def _reading(place: BoxPlace, layout: Layout, pages: dict[int, list[Scan]]) -> Reading:
    """What all scans of its page agree on. What a person has confirmed in one of them stands."""
    boxes = [x for scan in pages[place.page] for x in scan.boxes if x[:2] == place[:2]]
    first, *others = [x.reading for x in boxes if x.confirmed is not None] or [
        x.read for x in boxes
    ]
    if any((x.text, bool(x.doubt)) != (first.text, bool(first.doubt)) for x in others):
        return Reading(first.text, doubt=f"page {place.page} was scanned twice, and the two differ")
    is_empty = not (first.text or first.doubt) and all(x.confirmed is None for x in boxes)
    if is_empty and (strays := strays_of(place, layout, pages)):
        return Reading(doubt=f"it is blank, but its answer may be on page {strays[0].scan.page}")
    return first._replace(rivals=tuple(rival for x in (first, *others) for rival in x.rivals))
