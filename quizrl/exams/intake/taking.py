"""Taking in what a class has handed in. Whatever is passed over is reported."""

import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from datetime import UTC, datetime
from pathlib import Path

from quizrl.errors import InputError, unknown
from quizrl.exams.intake.downloads import is_download, read_download
from quizrl.exams.intake.entries import Entry
from quizrl.exams.intake.lists import read_list
from quizrl.exams.intake.people import People, Sender
from quizrl.exams.intake.tables import ROLES, Columns, read_table
from quizrl.exams.intake.uploads import Upload, uploads
from quizrl.exams.progress import Progress
from quizrl.exams.roster import Student
from quizrl.exams.scores import number_of
from quizrl.exams.sheets import SheetFile, fold
from quizrl.exams.store import Store
from quizrl.exams.submissions import POINTS, VERSION, Submission, Timing, counting, is_repeat

_SCORE = re.compile(r"[0-9]{1,3}([.,](5|25|75|0)0?)?")
_FEWEST_SCORES = 3


@dataclass(frozen=True)
class Options:
    columns: Mapping[str, str] = field(default_factory=dict)  # what each header stands for
    as_points: bool | None = None  # whether cells hold points; by default, the headers say
    accept_late: bool = False
    latest: bool = False  # they replace what is there, whatever their time
    sender: Student | None = None  # whose all of them are known to be


def take_in(database: Store, paths: Sequence[Path], options: Options, progress: Progress) -> None:
    """Keep all that can be used. It is an error if nothing can."""
    intake = _Intake(database, options, progress)
    troubles = []
    for upload in uploads(paths):
        try:
            if isinstance(upload, InputError):
                raise upload
            intake.read(upload)
        except InputError as error:
            troubles.append(str(error))
    if paths and not intake.places:
        names = ", ".join(map(str, paths[:3]))
        empty = f"{names} has no row for a student of this exam. Is it another exam's?"
        raise InputError("\n".join(troubles) or empty)
    for trouble in troubles:
        progress.notice(f"Not graded: {trouble}")
    intake.tell_of_the_outranked()


class _Intake:
    def __init__(self, database: Store, options: Options, progress: Progress) -> None:
        self.database, self.options, self.progress = database, options, progress
        self.edition, self.labels = database.edition, database.points
        self.code, self.now = self.edition.code, datetime.now(UTC)
        self.due = database.due()
        self.people = People(database.students(), not self.edition.has_roster)
        self.places: dict[Student, str] = {}
        self.returning: dict[Student, list[Submission]] = {}  # what those who had work now give
        plain = Columns(self.labels, {}, bool(options.as_points))
        mapped = {fold(header): _role(text, plain) for header, text in options.columns.items()}
        self.columns = Columns(self.labels, mapped, bool(options.as_points))

    def read(self, upload: Upload) -> None:
        file, near = SheetFile(upload.source, upload.data), self.due or self.now
        known = self.options.sender
        sender, people = Sender(known) if known else self.people.sender(upload.path), self.people
        is_staffs = upload.is_named and not any(sender)
        tables = file.tables(lambda row: is_download(row) or self.columns.is_header(row))
        if tables and is_download(tables[0].header):
            if not is_staffs:
                raise InputError(f"{upload.source} is a class's download. Name that very file.")
            entries = read_download(tables[0], self.database, near, self.progress)
            if self.database.is_numbered:
                people = People([x for x in people.students if x.details], is_open=True)
        elif tables:
            entries = [x for t in tables for x in read_table(t, self.columns, near, self.progress)]
            self._check_points(upload.source, entries, is_staffs)
        else:
            entries = [read_list(file, self.labels, near, self.progress)]
        if not sender.student and not (tables and upload.is_named):
            sender = sender._replace(student=self.people.named_by(upload.path))
        for entry in entries:
            if self.edition.versions and not (entry.version or any(entry.answers.values())):
                continue  # the row of an absent student, in the workbook for marks
            try:
                if fold(entry.exam) not in ("", self.code, fold(self.edition.settings.title)):
                    raise InputError(f"it is from another exam. This one's code is {self.code}.")
                student = people.identify(entry.ids, sender, entry.name, entry.details)
                self._keep(student, entry, upload, sender.is_late)
            except InputError as error:
                if not tables:
                    raise InputError(f"{entry.place}: {error}") from None
                self.progress.notice(f"{entry.place}: {error} The row is not graded.")

    def _check_points(self, source: str, entries: Iterable[Entry], is_staffs: bool) -> None:
        """Points are taken only from staff, and are never mistaken for answers."""
        cells = [pair for entry in entries for pair in entry.answers.items() if pair[1]]
        is_expected = self.options.as_points or self.edition.versions
        if any(label.endswith(POINTS) for label, _ in cells):
            if not (is_staffs and is_expected):
                remedy = "If staff gave them, name this very file, and add --points."
                raise InputError(f"{source} holds points. {remedy}")
        elif self.edition.versions and self.options.as_points is None and is_staffs:
            are_scores = all(
                _SCORE.fullmatch(x) and float(x.replace(",", ".")) <= float(self.labels[label])
                for label, x in cells
            )
            if are_scores and len(cells) >= _FEWEST_SCORES:
                raise InputError(f"{source} may hold points or answers. Add --points or --answers.")

    def _keep(self, student: Student, entry: Entry, upload: Upload, is_late: bool) -> None:
        earlier, options = self.database.submissions(student.id), self.options
        answers = dict(entry.answers)
        if self.edition.versions and not entry.details:
            answers[VERSION] = self._version(entry, earlier)
        is_accepted = options.accept_late or options.latest or any(POINTS in x for x in answers)
        timing = Timing.ACCEPTED if is_accepted else Timing.LATE if is_late else Timing.BY_THE_CLOCK
        time, source = None if options.latest else entry.time, str(Path(upload.source).absolute())
        new = Submission(student.id, answers, source, self.now, time, timing)
        standing, other = counting(earlier, self.due).answers, self.places.get(student)
        self.places[student] = entry.place
        if self._is_blank(student, entry, standing):
            return
        if student in self.returning or (earlier and not other):
            self.returning.setdefault(student, []).append(new)
        if answers.items() <= standing.items() if options.latest else is_repeat(new, earlier):
            if is_accepted:
                self.database.set_timing(timing, student.id, new)
            return
        if other:
            place = other.replace(f"{upload.source}, line", "on line", 1)
            place = place if place != other else f"in {other}"
            rule = "The later counts, unless it is late" if self.due else "The later counts"
            rule = rule if time else "With no time in it, this is taken as the later"
            self.progress.notice(f"{entry.place}: {student.id} is {place} too. {rule}.")
        if not earlier and (
            not self.edition.has_roster or (self.database.is_numbered and entry.details)
        ):
            self.database.enrol(student)
        self.database.add_submission(new)
        for label, ruling in self.database.rulings(student.id).items() if earlier else ():
            cells = (label + POINTS, f"{number_of(label)}{POINTS}")
            if any(answers.get(x) and answers[x] != standing.get(x) for x in cells):
                self.database.add_ruling(replace(ruling, share=None))  # newer points by hand

    def _is_blank(self, student: Student, entry: Entry, standing: Mapping[str, str]) -> bool:
        """Whether it is a whole paper with nothing on it, which would wipe out earlier work."""
        if any(map(entry.answers.get, self.labels)) or not entry.answers.keys() >= set(self.labels):
            return False
        has_work = any(map(standing.get, self.labels))
        fate = "so their earlier work stands" if has_work else "and is marked as handed in"
        self.progress.notice(f"{entry.place}: the paper of {student.id} is blank, {fate}.")
        return has_work

    def tell_of_the_outranked(self) -> None:
        """Answers that were just given, and that lose to some from an earlier run."""
        for student, given in self.returning.items():
            work = counting(self.database.submissions(student.id), self.due)
            meant = counting(given, self.due).answers
            lost = [label for label, text in meant.items() if text != work.answers.get(label)]
            if lost and not work.held:
                self.progress.notice(
                    f"{self.places[student]}: {student.id} has later work, which counts for "
                    f"{', '.join(lost[:8])}. To count this file instead, grade it with --latest."
                )

    def _version(self, entry: Entry, earlier: Sequence[Submission]) -> str:
        letters = self.edition.versions
        letter = re.sub("^(version|paper)", "", fold(entry.version)).upper()
        letter = letter or counting(earlier, self.due).answers.get(VERSION, "")
        if len(letter) != 1 or letter not in letters:
            raise InputError(f"its version must be given, as one of {', '.join(letters)}.")
        return letter


def _role(text: str, columns: Columns) -> str:
    if role := fold(text) if fold(text) in ROLES else columns.part(text.strip()):
        return role
    raise unknown("part or kind of column", text, [*ROLES, *columns.labels])
