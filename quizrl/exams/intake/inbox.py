"""Files that a class has handed in, as stored submissions. Whatever is skipped is reported."""

import re
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from datetime import datetime
from pathlib import Path

from quizrl.errors import InputError
from quizrl.exams.intake.answer_lists import read_list
from quizrl.exams.intake.class_sheets import Columns, read_table
from quizrl.exams.intake.entries import RawSubmission, Refusal
from quizrl.exams.intake.foreign_sheets import is_foreign
from quizrl.exams.intake.history import Recorder
from quizrl.exams.intake.identities import ALONE, People
from quizrl.exams.intake.quiz_downloads import is_download, read_download, refuse_other_report
from quizrl.exams.intake.senders import Sender, sender_of
from quizrl.exams.intake.uploads import Upload, uploads
from quizrl.exams.progress import Progress
from quizrl.exams.roster import Student
from quizrl.exams.store import MARKS, ExamStore
from quizrl.exams.submissions import Acceptance, Origin, Timing
from quizrl.spreadsheets import SHEETS, SheetFile, Table, fold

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
    database: ExamStore, paths: Sequence[Path], options: Options, progress: Progress, now: datetime
) -> list[str]:
    """Store all that can be used, and return why each other file is not. Raises if none is.

    A path is a file, a folder, a zip or a pattern.
    """
    intake = _Intake(database, options, progress, now)
    troubles = [trouble for upload in uploads(paths) if (trouble := intake.take(upload))]
    if paths and not (intake.recorder.places or intake.is_from_system):
        names = ", ".join(map(str, paths[:3]))
        empty = f"{names} has no row for a student of this exam that can be graded."
        raise InputError("\n".join(troubles) or empty)
    if not options.sender:
        intake.recorder.report_other_work()
    return [f"Not graded: {trouble}" for trouble in troubles]


class _Intake:
    def __init__(
        self, database: ExamStore, options: Options, progress: Progress, now: datetime
    ) -> None:
        self.database, self.options, self.progress = database, options, progress
        self.edition, self.labels = database.edition, database.points
        self.code, self.now = self.edition.code, now
        self.near, self.recorder = database.due() or self.now, Recorder(database, progress)
        self.people = People(database.students(), not self.edition.has_roster)
        self.is_from_system = False  # a refused file is known to have been handed in
        as_points = bool(options.as_points)
        self.columns = Columns(self.labels, options.columns, as_points, not options.sender)

    def take(self, upload: Upload) -> str:
        """Keep what the file holds, or else give why it is not used."""
        if known := self.options.sender:
            sender = Sender(students=(known,), is_system=True, is_confirmed=True)
        else:
            sender = sender_of(upload, self.people)
        origin = Origin(
            upload.location, self.now, None, sender.timing, sender.account, sender.is_confirmed
        )
        try:
            self._read(upload, sender, origin)
        except InputError as error:
            self._refuse(sender, origin, self._message(error))
            return self._message(error)
        return ""

    def _message(self, error: InputError) -> str:
        if self.options.sender and isinstance(error, Refusal):
            return error.for_student
        return str(error)

    def _refuse(self, sender: Sender, origin: Origin, why: str) -> None:
        """Record a refused file against its sender, so that they are not counted as absent."""
        if sender.students and not self.options.sender:
            self.recorder.refuse(sender.students[0], origin, why)
            self.is_from_system |= sender.is_system

    def _read(self, upload: Upload, sender: Sender, origin: Origin) -> None:
        if isinstance(upload.data, InputError):
            raise upload.data
        file = SheetFile(upload.source, upload.data)
        is_staffs = upload.is_alone and not (sender.students or sender.is_system)
        tables = file.tables(lambda row: is_download(row) or self.columns.is_header(row))
        refuse_other_report(file, tables)
        if not tables:
            entry = read_list(file, self.labels, self.near, self.progress)
            with self._reported(entry, None, origin):
                student = self._student(entry, sender, self.people)
                self.recorder.keep(student, entry, origin, self._acceptance(False), True)
        elif not is_download(tables[0].header):
            self._read_sheet(upload, tables, sender, origin, is_staffs)
        elif is_staffs:
            entries = read_download(tables[0], self.database, self.near, self.progress)
            people = self.people
            if self.database.is_numbered:
                people = People([x for x in people.students if x.details], is_open=True)
            self._keep_rows(
                self._with_students(entries, sender, origin, people), origin, is_record=True
            )
        else:
            fact = f"{upload.source} is a class's download."
            raise Refusal(f"{fact} Grade that very file, alone.", fact)

    def _read_sheet(
        self, upload: Upload, tables: list[Table], sender: Sender, origin: Origin, is_staffs: bool
    ) -> None:
        entries = [x for t in tables for x in read_table(t, self.columns, self.near, self.progress)]
        if self.edition.versions:  # the workbook for marks has a row for each absent student
            entries = [x for x in entries if x.version or any({**x.answers, **x.points}.values())]
        self._check_name(upload, entries, sender)
        self._check_points(upload, entries, sender, is_staffs)
        rows = self._with_students(entries, sender, origin, self.people)
        papers = {x: (self.recorder.version(x, entry) or x.id, entry.answers) for x, entry in rows}
        if len(papers) > 1 and not (is_staffs or any(entry.points for _, entry in rows)):
            fact = f"{upload.source} has rows for {len(papers)} students"
            if sender.is_system:
                raise InputError(f"{fact}, but one of them handed it in. {ALONE}")
            trust = "so it replaces nobody's other work. If it is your own sheet, grade it alone"
            self.progress.notice(f"{fact}. It may be a student's, {trust}.")
        if self.options.as_points is None and is_foreign(self.database, list(papers.values())):
            raise InputError(
                f"{upload.source} fits none of this exam's papers. Check that it is this exam's, "
                "and that each row has its own student's id. If so, add --answers."
            )
        self._keep_rows(rows, origin, is_record=is_staffs and len(papers) > 1)

    def _with_students(
        self, entries: Sequence[RawSubmission], sender: Sender, origin: Origin, people: People
    ) -> list[tuple[Student, RawSubmission]]:
        """The rows that can be used, each with its student."""
        rows = []
        for entry in entries:
            with self._reported(entry, sender, origin):
                student = self._student(entry, sender, people)
                with self._reported(entry, Sender(students=(student,)), origin):
                    if entry.fault:
                        raise InputError(entry.fault)
                    self.recorder.version(student, entry)
                    rows.append((student, entry))
        return rows

    def _keep_rows(
        self, rows: Sequence[tuple[Student, RawSubmission]], origin: Origin, is_record: bool
    ) -> None:
        """Store the rows. Times in staff's own sheet are trusted, and with none all is on time."""
        last, is_untimed = dict(rows), not any(entry.time for _, entry in rows)
        for student, entry in rows:
            has_points = any(entry.points.values())
            own = replace(origin, timing=Timing.RECORDED) if is_record and entry.time else origin
            own = replace(own, is_confirmed=True) if has_points else own
            acceptance = self._acceptance(has_points or (is_record and is_untimed))
            self.recorder.keep(student, entry, own, acceptance, entry is last[student])

    @contextmanager
    def _reported(
        self, entry: RawSubmission, sender: Sender | None, origin: Origin
    ) -> Iterator[None]:
        """Gives an error its place. With a `sender`, it is a row's, and stops no other row."""
        try:
            yield
        except InputError as error:
            trouble = f"{entry.place}: {self._message(error)}"
            if not sender:
                raise InputError(trouble) from None
            self.progress.notice(f"{trouble} The row is not graded.")
            self._refuse(sender, origin, trouble)

    def _student(self, entry: RawSubmission, sender: Sender, people: People) -> Student:
        if fold(entry.exam) not in ("", self.code, fold(self.edition.settings.title)):
            raise InputError(f"it is from another exam. This one's code is {self.code}.")
        ids = entry.ids or people.ids_in(entry.heading)
        student = people.identify(ids, sender.students, entry.name, entry.details)
        if not people.is_open:
            sender.check(student)
        return student

    def _acceptance(self, is_from_staff: bool) -> Acceptance:
        if self.options.latest:
            return Acceptance.LATEST
        is_accepted = self.options.accept_late or is_from_staff
        return Acceptance.ACCEPTED if is_accepted else Acceptance.NONE

    def _check_name(self, upload: Upload, entries: Sequence[RawSubmission], sender: Sender) -> None:
        """Refuse a class's sheet whose name is also a student's, as `answers-2.csv` may be."""
        if not (upload.is_alone and sender.students) or sender.is_system:
            return
        students = {self.people.known(text) for entry in entries for text in entry.ids} - {None}
        if len(students) > 1:
            raise InputError(
                f"{upload.source} has rows for {len(students)} students, but its name or folder is "
                f"that of student {sender.students[0].id}. If it is your own sheet of the class, "
                f"grade a copy named class{upload.path.suffix}, outside any student's folder."
            )

    def _check_points(
        self, upload: Upload, entries: Sequence[RawSubmission], sender: Sender, is_staffs: bool
    ) -> None:
        """Refuse points that are not from staff, and cells that may be points or answers."""
        source, versions = upload.source, self.edition.versions
        if any(any(entry.points.values()) for entry in entries):
            is_ours = Path(upload.location).resolve() == (self.database.folder / MARKS).resolve()
            is_expected = versions and is_staffs and upload.path.suffix.lower() in SHEETS
            is_said = self.options.as_points and not sender.is_system
            if not (upload.is_named and (is_ours or is_expected or is_said)):
                fact = f"{source} holds points."
                remedy = "If staff gave them, name this very file, and add --points."
                raise Refusal(f"{fact} {remedy}", f"{fact} Hand in only your answers.")
        elif versions and self.options.as_points is None and upload.is_named:
            cells = [(k, x.text) for entry in entries for k, x in entry.answers.items() if x]
            are_scores = all(
                _SCORE.fullmatch(x) and float(x.replace(",", ".")) <= float(self.labels[label])
                for label, x in cells
            )
            if are_scores and len(cells) >= _FEWEST_SCORES:
                raise InputError(f"{source} may hold points or answers. Add --points or --answers.")
