"""exam.db: what was issued, what was typed, and what staff decided. Marks are derived."""

import json
import sqlite3
from collections.abc import Iterable, Iterator, Mapping
from contextlib import closing, contextmanager
from dataclasses import astuple
from datetime import UTC, datetime
from functools import cached_property
from pathlib import Path

from quizrl.bank import catalog
from quizrl.bank.variant import part_label
from quizrl.database import connected
from quizrl.errors import InputError
from quizrl.exams.blueprint_file import Settings
from quizrl.exams.decisions import Correction, Remedy, Ruling, due_time
from quizrl.exams.paper import Edition, StoredQuestion
from quizrl.exams.roster import Student
from quizrl.exams.scores import PartScore
from quizrl.exams.submissions import Submission, Timing
from quizrl.exams.tags import Tagged
from quizrl.notation.tree import Rational
from quizrl.worksheet.marking import Outcome

FILE_NAME = "exam.db"
BANK = "bank"  # beside it: a copy of the course's own families

# What makes each format of the one before it. `questions.student` may be a version's letter.
_FORMATS = (
    """
    CREATE TABLE exam (secret TEXT NOT NULL, settings TEXT NOT NULL, slots TEXT NOT NULL);
    CREATE TABLE students (id TEXT PRIMARY KEY, name TEXT NOT NULL);
    CREATE TABLE questions (
        student TEXT NOT NULL, number INTEGER NOT NULL,
        shares TEXT NOT NULL, record TEXT NOT NULL, PRIMARY KEY (student, number)
    );
    CREATE TABLE submissions (
        id INTEGER PRIMARY KEY, student TEXT NOT NULL REFERENCES students, source TEXT NOT NULL,
        received TEXT NOT NULL DEFAULT CURRENT_TIMESTAMP, answers TEXT NOT NULL
    );
    CREATE INDEX submissions_by_student ON submissions (student)
    """,
    """
    ALTER TABLE exam ADD COLUMN printing TEXT NOT NULL DEFAULT '{}';
    ALTER TABLE students ADD COLUMN details TEXT NOT NULL DEFAULT '{}';
    ALTER TABLE submissions ADD COLUMN time TEXT;
    ALTER TABLE submissions ADD COLUMN timing TEXT NOT NULL DEFAULT '';
    CREATE TABLE rulings (
        id INTEGER PRIMARY KEY, student TEXT NOT NULL REFERENCES students, label TEXT NOT NULL,
        typed TEXT NOT NULL, share TEXT, read_as TEXT NOT NULL, comment TEXT NOT NULL,
        made TEXT NOT NULL DEFAULT CURRENT_TIMESTAMP
    );
    CREATE INDEX rulings_by_student ON rulings (student);
    CREATE TABLE corrections (
        id INTEGER PRIMARY KEY AUTOINCREMENT, remedy TEXT NOT NULL, target TEXT NOT NULL,
        value TEXT NOT NULL, paper TEXT NOT NULL, made TEXT NOT NULL DEFAULT CURRENT_TIMESTAMP
    );
    CREATE TABLE tags (tag TEXT PRIMARY KEY, data TEXT NOT NULL);
    CREATE TABLE last_marks (student TEXT PRIMARY KEY REFERENCES students, parts TEXT NOT NULL)
    """,
    "-- A record may hold its diagram as printed, and a submission doubts about its answers",
)
FORMAT_VERSION = len(_FORMATS)


class Store:
    def __init__(self, connection: sqlite3.Connection, folder: Path) -> None:
        self.connection, self.folder, self.run = connection, folder, connection.execute

    def commit(self) -> None:
        """Keep what is written so far, whatever becomes of the rest."""
        self.connection.commit()
        self.run("BEGIN IMMEDIATE")

    @cached_property
    def edition(self) -> Edition:
        [(secret, settings, slots, printing)] = self.run("SELECT * FROM exam")
        return Edition(
            secret,
            Settings.model_validate_json(settings),
            json.loads(slots),
            **json.loads(printing),
        )

    def bank(self) -> Path | None:
        """The course's folder of families where it still is, and else the exam's copy of it."""
        named = self.edition.settings.bank
        places = (Path(named), self.folder / BANK) if named else ()
        return next((place for place in places if place.is_dir()), None)

    def students(self) -> list[Student]:
        rows = self.run("SELECT id, name, details FROM students ORDER BY rowid")
        return [Student(who, name, json.loads(details)) for who, name, details in rows]

    def enrol(self, student: Student) -> None:
        """Add a student, or bring their name and other ids up to date."""
        query = "INSERT INTO students VALUES (?, ?, ?) ON CONFLICT (id) DO UPDATE SET"
        row = (student.id, student.name, json.dumps(student.details))
        self.run(f"{query} name = excluded.name, details = excluded.details", row)

    @cached_property
    def points(self) -> dict[str, Rational]:
        """The most points that each part has on any paper, by its label, in order."""
        rows = self.run("SELECT DISTINCT number, shares FROM questions")
        parts = ((n, i, Rational(x)) for n, shares in rows for i, x in enumerate(shares.split()))
        return {f"{number}{part_label(index)}": most for number, index, most in sorted(parts)}

    def add_paper(self, paper: str, questions: Iterable[StoredQuestion]) -> None:
        rows = ((paper, *question) for question in questions)
        self.connection.executemany("INSERT INTO questions VALUES (?, ?, ?, ?)", rows)

    def questions(self, paper: str) -> list[StoredQuestion]:
        query = "SELECT number, shares, record FROM questions WHERE student = ? ORDER BY number"
        return [StoredQuestion(*row) for row in self.run(query, (paper,))]

    def question(self, paper: str, number: int) -> StoredQuestion:
        query = "SELECT number, shares, record FROM questions WHERE student = ? AND number = ?"
        return StoredQuestion(*self.run(query, (paper, number)).fetchone())

    def papers(self) -> list[str]:
        return [
            x for (x,) in self.run("SELECT student FROM questions WHERE number = 1 ORDER BY rowid")
        ]

    @cached_property
    def is_numbered(self) -> bool:
        """Whether the papers are copies 1 to N, and so nobody's in particular."""
        first = self.run("SELECT id, name, details FROM students ORDER BY rowid").fetchone()
        return bool(first == ("1", "", "{}")) and not self.edition.versions

    def add_tag(self, tag: str, tagged: Tagged) -> None:
        self.run("REPLACE INTO tags VALUES (?, ?)", (tag, json.dumps(tagged)))

    def tagged(self, tag: str) -> Tagged | None:
        row = self.run("SELECT data FROM tags WHERE tag = ?", (tag,)).fetchone()
        return Tagged(*json.loads(row[0])) if row else None

    def own_families(self) -> list[Path]:
        """The files of the course's own families that this exam asks."""
        own = catalog.files_in(bank) if (bank := self.bank()) else {}
        return [own[name] for name in own.keys() & {slot["family"] for slot in self.edition.slots}]

    def copy_without_answers(self, folder: Path) -> None:
        with closing(sqlite3.connect(folder / FILE_NAME, isolation_level=None)) as copy:
            self.connection.backup(copy)
            for table in ("submissions", "rulings", "last_marks", "tags"):
                copy.execute(f"DELETE FROM {table}")
            copy.execute("VACUUM")

    def submitters(self) -> list[Student]:
        """Those who have handed in a file, or have been marked without one."""
        rows = self.run("SELECT student FROM submissions UNION SELECT student FROM rulings")
        ids = {who for (who,) in rows}
        return [student for student in self.students() if student.id in ids]

    def submissions(self, student: str) -> list[Submission]:
        query = "SELECT answers, source, received, time, timing FROM submissions WHERE student = ?"
        return [
            Submission(
                student,
                json.loads(answers),
                source,
                datetime.fromisoformat(received).replace(tzinfo=UTC),
                datetime.fromisoformat(time) if time else None,
                Timing(timing),
            )
            for answers, source, received, time, timing in self.run(
                f"{query} ORDER BY id", (student,)
            )
        ]

    def add_submission(self, new: Submission) -> None:
        query = "INSERT INTO submissions (student, source, answers, received, time, timing)"
        times = (new.received.astimezone(UTC).isoformat(), new.time and new.time.isoformat())
        row = (new.student, new.source, json.dumps(new.cells), *times, new.timing)
        self.run(f"{query} VALUES (?, ?, ?, ?, ?, ?)", row)

    def accept(self, student: str, same_as: Submission | None = None) -> None:
        """Count all that the student has handed in, or what has the same cells as this."""
        query = "UPDATE submissions SET timing = ? WHERE student = ? AND timing != ?"
        row = (Timing.ACCEPTED, student, Timing.LATEST, same_as and json.dumps(same_as.cells))
        self.run(f"{query} AND answers = coalesce(?, answers)", row)

    def rulings(self, student: str) -> dict[str, Ruling]:
        """The latest for each part."""
        query = "SELECT label, typed, share, read_as, comment FROM rulings WHERE student = ?"
        return {
            label: Ruling(student, label, typed, share and Rational(share), *rest)
            for label, typed, share, *rest in self.run(f"{query} ORDER BY id", (student,))
        }

    def add_ruling(self, new: Ruling) -> None:
        query = "INSERT INTO rulings (student, label, typed, share, read_as, comment)"
        share = None if new.share is None else str(new.share)
        row = (new.student, new.label, new.typed, share, new.read_as, new.comment)
        self.run(f"{query} VALUES (?, ?, ?, ?, ?, ?)", row)

    def corrections(self) -> dict[int, Correction]:
        rows = self.run("SELECT id, remedy, target, value, paper FROM corrections ORDER BY id")
        return {number: Correction(Remedy(remedy), *rest) for number, remedy, *rest in rows}

    def due(self) -> datetime | None:
        return due_time(self.edition.settings.due, self.corrections().values())

    def add_correction(self, new: Correction) -> None:
        query = "INSERT INTO corrections (remedy, target, value, paper) VALUES (?, ?, ?, ?)"
        self.run(query, astuple(new))

    def remove_correction(self, number: int) -> None:
        self.run("DELETE FROM corrections WHERE id = ?", (number,))

    def last_marks(self, student: str) -> dict[str, PartScore]:
        """What the last run gave, which is kept only to tell what has changed."""
        row = self.run("SELECT parts FROM last_marks WHERE student = ?", (student,)).fetchone()
        parts = json.loads(row[0]) if row else {}
        return {label: PartScore(Outcome(x[0]), *x[1:]) for label, x in parts.items()}

    def keep_marks(self, student: str, parts: Mapping[str, PartScore]) -> None:
        self.run("REPLACE INTO last_marks VALUES (?, ?)", (student, json.dumps(parts)))


@contextmanager
def create(folder: Path, edition: Edition) -> Iterator[Store]:
    with connected(folder / FILE_NAME, _FORMATS, writing=True) as connection:
        printing = dict(vars(edition))
        secret, settings, slots = map(printing.pop, ("secret", "settings", "slots"))
        row = (secret, settings.model_dump_json(), json.dumps(slots), json.dumps(printing))
        connection.execute("INSERT INTO exam VALUES (?, ?, ?, ?)", row)
        yield Store(connection, folder)


@contextmanager
def opened(folder: Path, writing: bool = False) -> Iterator[Store]:
    """The exam in this folder."""
    path = folder / FILE_NAME
    if not path.is_file():
        raise InputError(f"{folder} is not an exam folder. Give the --out of `quizrl exam`.")
    with connected(path, _FORMATS, writing, may_create=False) as connection:
        yield Store(connection, folder)
