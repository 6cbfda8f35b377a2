"""Taking in what a class has handed in. Whatever is passed over is reported."""

import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from datetime import UTC, datetime
from pathlib import Path

from quizrl.errors import InputError, unknown
from quizrl.exams.intake.downloads import is_download, read_download
from quizrl.exams.intake.entries import Entry
from quizrl.exams.intake.keeping import Keeper
from quizrl.exams.intake.lists import read_list
from quizrl.exams.intake.people import People, Sender
from quizrl.exams.intake.refusals import Refusal
from quizrl.exams.intake.tables import ROLES, Columns, read_table
from quizrl.exams.intake.uploads import Upload, uploads
from quizrl.exams.progress import Progress
from quizrl.exams.roster import Student
from quizrl.exams.sheets import SheetFile, fold
from quizrl.exams.store import Store
from quizrl.exams.submissions import Contents, Timing

_SCORE = re.compile(r"[0-9]{1,3}([.,](5|25|75|0)0?)?")
_FEWEST_SCORES = 3


@dataclass(frozen=True)
class Options:
    columns: Mapping[str, str] = field(default_factory=dict)  # what each header stands for
    as_points: bool | None = None  # whether cells hold points; by default, the headers say
    accept_late: bool = False
    latest: bool = False  # they replace what is there, whatever their time
    sender: Student | None = None  # whose all of them are known to be, and who reads the messages


def take_in(
    database: Store, paths: Sequence[Path], options: Options, progress: Progress
) -> list[str]:
    """Keep all that can be used, and give why each other file is not. It is an error if none is."""
    intake, troubles = _Intake(database, options, progress), []
    for upload in uploads(paths):
        try:
            intake.read(upload)
        except InputError as error:
            troubles.append(intake.worded(error))
            intake.refuse(upload, troubles[-1])
    if paths and not (intake.keeper.places or intake.is_from_canvas):
        names = ", ".join(map(str, paths[:3]))
        empty = f"{names} has no row for a student of this exam. Is it another exam's?"
        raise InputError("\n".join(troubles) or empty)
    if not options.sender:
        intake.keeper.tell_of_other_work()
    return [f"Not graded: {trouble}" for trouble in troubles]


class _Intake:
    def __init__(self, database: Store, options: Options, progress: Progress) -> None:
        self.database, self.options, self.progress = database, options, progress
        self.edition, self.labels = database.edition, database.points
        self.code, now = self.edition.code, datetime.now(UTC)
        self.near, self.keeper = database.due() or now, Keeper(database, now, progress)
        self.people = People(database.students(), not self.edition.has_roster)
        self.is_from_canvas = False  # a refused file is known to have been handed in
        plain = Columns(self.labels, {}, bool(options.as_points))
        mapped = {fold(header): _role(text, plain) for header, text in options.columns.items()}
        self.columns = Columns(self.labels, mapped, bool(options.as_points), not options.sender)

    def worded(self, error: InputError) -> str:
        if self.options.sender and isinstance(error, Refusal):
            return error.for_student
        return str(error)

    def refuse(self, upload: Upload, why: str) -> None:
        """A student whose file's name says that it is theirs is not absent."""
        sent_by = self.people.sender(upload.path).student
        student = sent_by or self.people.named_by(upload.path)
        if student and not self.options.sender:
            self.keeper.refuse(student, upload.source, why)
            self.is_from_canvas |= bool(sent_by)

    def read(self, upload: Upload) -> None:
        if isinstance(upload.data, InputError):
            raise upload.data
        file, near = SheetFile(upload.source, upload.data), self.near
        known = self.options.sender
        sender, people = Sender(known) if known else self.people.sender(upload.path), self.people
        is_staffs = upload.is_named and not any(sender)
        tables = file.tables(lambda row: is_download(row) or self.columns.is_header(row))
        if tables and is_download(tables[0].header):
            if not is_staffs:
                fact = f"{upload.source} is a class's download."
                raise Refusal(f"{fact} Name that very file.", fact)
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
        is_vouched = (is_staffs and len(entries) > 1) or sender.is_late is False
        timing = self._timing(sender, is_vouched and not any(entry.time for entry in entries))
        for entry in entries:
            if self.edition.versions and not (entry.version or any(entry.answers.values())):
                continue  # the row of an absent student, in the workbook for marks
            try:
                if fold(entry.exam) not in ("", self.code, fold(self.edition.settings.title)):
                    raise InputError(f"it is from another exam. This one's code is {self.code}.")
                ids = entry.ids or people.signed(entry.heading)
                student = people.identify(ids, sender, entry.name, entry.details)
                self.keeper.keep(student, entry, upload.source, timing)
            except InputError as error:
                trouble = f"{entry.place}: {self.worded(error)}"
                if not tables:
                    raise InputError(trouble) from None
                self.progress.notice(f"{trouble} The row is not graded.")
                if sender.student:
                    self.refuse(upload, trouble)

    def _timing(self, sender: Sender, is_on_time: bool) -> Timing:
        """Staff's own record of a class is on time, and so is what Canvas has not marked late."""
        if self.options.latest:
            return Timing.LATEST
        if self.options.accept_late or is_on_time:
            return Timing.ACCEPTED
        return Timing.LATE if sender.is_late else Timing.BY_THE_CLOCK

    def _check_points(self, source: str, entries: Iterable[Entry], is_staffs: bool) -> None:
        """Points are taken only from staff, and are never mistaken for answers."""
        rows = [Contents.of(entry.answers) for entry in entries]
        is_expected = self.options.as_points or self.edition.versions
        if any(any(row.points.values()) for row in rows):
            if not (is_staffs and is_expected):
                fact = f"{source} holds points."
                remedy = "If staff gave them, name this very file, and add --points."
                raise Refusal(f"{fact} {remedy}", f"{fact} Hand in only your answers.")
        elif self.edition.versions and self.options.as_points is None and is_staffs:
            cells = [pair for row in rows for pair in row.texts.items() if pair[1]]
            are_scores = all(
                _SCORE.fullmatch(x) and float(x.replace(",", ".")) <= float(self.labels[label])
                for label, x in cells
            )
            if are_scores and len(cells) >= _FEWEST_SCORES:
                raise InputError(f"{source} may hold points or answers. Add --points or --answers.")


def _role(text: str, columns: Columns) -> str:
    if role := fold(text) if fold(text) in ROLES else columns.part(text.strip()):
        return role
    raise unknown("part or kind of column", text, [*ROLES, *columns.labels])
