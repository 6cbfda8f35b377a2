"""Taking in what a class has handed in. Whatever is passed over is reported."""

import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from datetime import UTC, datetime
from pathlib import Path

from quizrl.errors import InputError, unknown
from quizrl.exams.decisions import due_time
from quizrl.exams.intake.entries import Entry
from quizrl.exams.intake.lists import read_list
from quizrl.exams.intake.people import People
from quizrl.exams.intake.tables import ROLES, Columns, read_table
from quizrl.exams.intake.uploads import Upload, uploads
from quizrl.exams.progress import Progress
from quizrl.exams.roster import Student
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


class _Intake:
    def __init__(self, database: Store, options: Options, progress: Progress) -> None:
        self.database, self.options, self.progress = database, options, progress
        self.edition, self.labels = database.edition, database.points
        self.code, self.now = self.edition.code, datetime.now(UTC)
        self.due = due_time(self.edition.settings.due, database.corrections().values())
        self.people = People(database.students(), not self.edition.has_roster)
        self.places: dict[Student, str] = {}
        plain = Columns(self.labels, {}, bool(options.as_points))
        mapped = {fold(header): _role(text, plain) for header, text in options.columns.items()}
        self.columns = Columns(self.labels, mapped, bool(options.as_points))

    def read(self, upload: Upload) -> None:
        file, near = SheetFile(upload.source, upload.data), self.due or self.now
        sender = self.people.sender(upload.path)
        if tables := file.tables(self.columns.is_header):
            entries = [x for t in tables for x in read_table(t, self.columns, near, self.progress)]
            self._check_points(upload.source, entries, upload.is_named and not any(sender))
        else:
            entries = [read_list(file, self.labels, near, self.progress)]
            if not sender.student and (named := self.people.named_by(upload.path)):
                sender = sender._replace(student=named)
        for entry in entries:
            if self.edition.versions and not (entry.version or any(entry.answers.values())):
                continue  # the row of an absent student, in the workbook for marks
            try:
                if entry.exam and fold(entry.exam) not in (
                    self.code,
                    fold(self.edition.settings.title),
                ):
                    raise InputError(f"it is from another exam. This one's code is {self.code}.")
                student = self.people.identify(entry.ids, sender, entry.name)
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
        earlier, answers = self.database.submissions(student.id), dict(entry.answers)
        is_blank = not any(answers.values())
        if self.edition.versions:
            answers[VERSION] = self._version(entry, earlier)
        is_accepted = self.options.accept_late or any(x.endswith(POINTS) for x in answers)
        timing = Timing.ACCEPTED if is_accepted else Timing.LATE if is_late else Timing.BY_THE_CLOCK
        source = str(Path(upload.source).absolute())
        new = Submission(student.id, answers, source, self.now, entry.time, timing)
        other = self.places.get(student)
        self.places[student] = entry.place
        if is_repeat(new, earlier):
            if timing == Timing.ACCEPTED:
                self.database.set_timing(timing, student.id, new)
            return
        if (
            is_blank
            and len(entry.answers) >= len(self.labels)
            and entry.answers.keys() & self.labels
        ):
            has_work = earlier and any(counting(earlier, None).answers.get(x) for x in self.labels)
            fate = "so their earlier work stands" if has_work else "and is marked as handed in"
            self.progress.notice(f"{entry.place}: the paper of {student.id} is blank, {fate}.")
            if has_work:
                return
        if other:
            place = other.replace(f"{upload.source}, line", "on line", 1)
            place = place if place != other else f"in {other}"
            rule = "The later counts" + ", unless it is late" * bool(self.due)
            self.progress.notice(f"{entry.place}: {student.id} is {place} too. {rule}.")
        if not earlier and not self.edition.has_roster:
            self.database.enrol(student)
        self.database.add_submission(new)

    def _version(self, entry: Entry, earlier: Sequence[Submission]) -> str:
        letters = self.edition.versions
        letter = re.sub("^(version|paper)", "", fold(entry.version)).upper()
        if not letter and earlier:
            return counting(earlier, self.due).answers[VERSION]
        if len(letter) != 1 or letter not in letters:
            raise InputError(f"its version must be given, as one of {', '.join(letters)}.")
        return letter


def _role(text: str, columns: Columns) -> str:
    if role := fold(text) if fold(text) in ROLES else columns.part(text.strip()):
        return role
    raise unknown("part or kind of column", text, [*ROLES, *columns.labels])
