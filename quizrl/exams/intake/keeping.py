"""Storing what has been read for a student, and saying what it does to their other work."""

import re
from collections.abc import Sequence
from dataclasses import replace
from datetime import datetime
from pathlib import Path

from quizrl.errors import InputError
from quizrl.exams.intake.entries import Entry
from quizrl.exams.intake.labels import question_of
from quizrl.exams.progress import Progress
from quizrl.exams.roster import Student
from quizrl.exams.sheets import fold
from quizrl.exams.store import Store
from quizrl.exams.submissions import (
    UNREAD,
    VERSION,
    Contents,
    Submission,
    Timing,
    Work,
    counting,
    is_repeat,
)
from quizrl.exams.times import shown

_MOST_NAMED = 8  # parts in one notice


class Keeper:
    def __init__(self, database: Store, now: datetime, progress: Progress) -> None:
        self.database, self.now, self.progress = database, now, progress
        self.due = database.due()
        self.places: dict[Student, str] = {}  # where each student was last met
        self.given: dict[Student, list[Submission]] = {}  # by those who had work already

    def keep(self, student: Student, entry: Entry, source: str, timing: Timing) -> None:
        earlier = self.database.submissions(student.id)
        standing = counting(earlier, self.due)
        new = self._submission(student, entry, source, timing, standing.contents)
        other, self.places[student] = self.places.get(student), entry.place
        if self._is_blank(student, entry.place, new.contents, standing.contents):
            return
        if earlier:
            self.given.setdefault(student, []).append(new)
        if _adds_nothing(new, earlier, standing):
            if new.timing in (Timing.ACCEPTED, Timing.LATEST):
                self.database.accept(student.id, new)
            return
        if other:
            self._tell_of_both(new, entry.place, other)
        is_drawn = self.database.is_numbered and entry.details
        if not earlier and (is_drawn or not self.database.edition.has_roster):
            self.database.enrol(student)
        self.database.add_submission(new)
        self._lift_rulings(new, standing.contents)

    def refuse(self, student: Student, source: str, why: str) -> None:
        """Remember that they handed in a file that could not be used."""
        new = Submission(student.id, {UNREAD: why}, _whole(source), self.now)
        if not is_repeat(new, self.database.submissions(student.id)):
            self.database.add_submission(new)

    def _submission(
        self, student: Student, entry: Entry, source: str, timing: Timing, standing: Contents
    ) -> Submission:
        cells, letters = dict(entry.answers), self.database.edition.versions
        if letters and not entry.details:
            letter = re.sub("^(version|paper)", "", fold(entry.version)).upper() or standing.version
            if len(letter) != 1 or letter not in letters:
                raise InputError(f"its version must be given, as one of {', '.join(letters)}.")
            cells[VERSION] = letter
        time = None if timing == Timing.LATEST else entry.time
        new = Submission(student.id, cells, _whole(source), self.now, time, timing)
        is_staffs = new.contents.points and timing != Timing.LATEST
        return replace(new, timing=Timing.ACCEPTED) if is_staffs else new

    def _is_blank(self, student: Student, place: str, new: Contents, standing: Contents) -> bool:
        """Whether it is a whole paper with nothing on it, from one who has handed in work."""
        if new.has_work or not new.texts.keys() >= self.database.points.keys():
            return False
        fate = "so their earlier work stands" if standing.has_work else "and is marked as handed in"
        self.progress.notice(f"{place}: the paper of {student.id} is blank, {fate}.")
        return standing.has_work

    def _tell_of_both(self, new: Submission, place: str, other: str) -> None:
        file, _, line = other.rpartition(", line ")
        where = f"on line {line}" if file and place.startswith(file) else f"in {other}"
        rule = "The later counts, unless it is late" if self.due else "The later counts"
        rule = rule if new.time else "With no time in it, this is taken as the later"
        self.progress.notice(f"{place}: {new.student} is {where} too. {rule}.")

    def _lift_rulings(self, new: Submission, standing: Contents) -> None:
        """Newer points by hand replace those given in review."""
        fresh = {k for k, x in new.contents.points.items() if x and x != standing.points.get(k)}
        for label, ruling in self.database.rulings(new.student).items() if fresh else ():
            if fresh & {label, str(question_of(label))}:
                self.database.add_ruling(replace(ruling, share=None))

    def tell_of_other_work(self) -> None:
        """Where what counts is not just what was given."""
        for student, given in self.given.items():
            every = sorted(self.database.submissions(student.id), key=lambda x: x.order)
            work, cells = counting(every, self.due), [x.cells for x in given]
            if late := [x for x in work.held if x.received == self.now or x.cells in cells]:
                self._tell_of_late(late[-1])
                continue
            last = [x for x in every if x not in work.held and x.contents.has_work][-1:]
            is_last = all(x.cells in cells for x in last)
            meant = counting(last if is_last else given, None).contents.texts
            if lost := [k for k, text in meant.items() if text != work.contents.texts.get(k, "")]:
                more = f" and {len(lost) - _MOST_NAMED} more" if lost[_MOST_NAMED:] else ""
                parts = ", ".join(lost[:_MOST_NAMED]) + more
                self.progress.notice(
                    f"{self.places[student]}: {student.id} has "
                    f"{'earlier' if is_last else 'later'} work, which counts for {parts}. "
                    "To count one file instead, blanks and all, grade it with --latest."
                )

    def _tell_of_late(self, late: Submission) -> None:
        when = f"handed in at {shown(late.time)}" if late.time else "taken in"
        accept = f"To accept it: quizrl review {self.database.folder} {late.student} --accept-late"
        fate = f"their earlier work counts. {accept}"
        if late.is_untimed:
            fate = f"what it changes is pending. {accept}. If not, grade the earlier with --latest."
        self.progress.notice(
            f"{late.student}: {late.source} was {when} after the due time, so {fate}"
        )


def _adds_nothing(new: Submission, earlier: Sequence[Submission], standing: Work) -> bool:
    if new.timing == Timing.LATEST:
        return new.over(standing.cells) == standing.cells
    return is_repeat(new, earlier)


def _whole(source: str) -> str:
    return str(Path(source).absolute())
