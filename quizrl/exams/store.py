"""exam.db: what was issued and what was typed. Marks are derived, and never stored."""

import json
import sqlite3
from collections.abc import Iterable, Iterator, Mapping
from contextlib import closing, contextmanager
from pathlib import Path

from quizrl.bank.record import Record
from quizrl.bank.variant import part_label
from quizrl.errors import InputError
from quizrl.exams.blueprint_file import Settings
from quizrl.exams.paper import IssuedQuestion, Paper
from quizrl.exams.roster import Student
from quizrl.notation.tree import Rational

FILE_NAME = "exam.db"
BANK = "bank"  # beside it: a copy of the course's own families
FORMAT_VERSION = 1

_SCHEMA = f"""
PRAGMA user_version = {FORMAT_VERSION};
CREATE TABLE exam (secret TEXT NOT NULL, settings TEXT NOT NULL, slots TEXT NOT NULL);
CREATE TABLE students (id TEXT PRIMARY KEY, name TEXT NOT NULL);
CREATE TABLE questions (
    student TEXT NOT NULL REFERENCES students, number INTEGER NOT NULL,
    shares TEXT NOT NULL, record TEXT NOT NULL, PRIMARY KEY (student, number)
);
CREATE TABLE submissions (
    id INTEGER PRIMARY KEY, student TEXT NOT NULL REFERENCES students, source TEXT NOT NULL,
    received TEXT NOT NULL DEFAULT CURRENT_TIMESTAMP, answers TEXT NOT NULL
);
CREATE INDEX submissions_by_student ON submissions (student);
"""


class Store:
    def __init__(self, connection: sqlite3.Connection, folder: Path) -> None:
        self.connection, self.folder = connection, folder

    def settings(self) -> Settings:
        [(settings,)] = self.connection.execute("SELECT settings FROM exam")
        return Settings.model_validate_json(settings)

    def bank(self) -> Path | None:
        """The course's folder of families where it still is, and else the exam's copy of it."""
        named = self.settings().bank
        places = (Path(named), self.folder / BANK) if named else ()
        return next((place for place in places if place.is_dir()), None)

    def students(self) -> list[Student]:
        rows = self.connection.execute("SELECT id, name FROM students ORDER BY rowid")
        return [Student(*row) for row in rows]

    def labels(self) -> list[str]:
        """The label of every part on any paper, in order."""
        rows = self.connection.execute("SELECT DISTINCT number, shares FROM questions")
        parts = {(number, i) for number, shares in rows for i in range(len(shares.split()))}
        return [f"{number}{part_label(index)}" for number, index in sorted(parts)]

    def add_paper(self, paper: Paper) -> None:
        student = paper.student
        self.connection.execute("INSERT INTO students VALUES (?, ?)", (student.id, student.name))
        rows = (
            (student.id, q.number, " ".join(map(str, q.shares)), json.dumps(q.record.to_data()))
            for q in paper.questions
        )
        self.connection.executemany("INSERT INTO questions VALUES (?, ?, ?, ?)", rows)

    def paper(self, student: Student) -> Paper:
        query = "SELECT number, record, shares FROM questions WHERE student = ? ORDER BY number"
        questions = [
            IssuedQuestion(
                n, Record.from_data(json.loads(data)), tuple(map(Rational, shares.split()))
            )
            for n, data, shares in self.connection.execute(query, (student.id,))
        ]
        return Paper(student, questions)

    def answers(self, student: Student) -> dict[str, str] | None:
        """The latest answer to each part, or None if the student has handed nothing in."""
        query = "SELECT answers FROM submissions WHERE student = ? ORDER BY id"
        handed_in = [json.loads(row) for (row,) in self.connection.execute(query, (student.id,))]
        return {k: v for row in handed_in for k, v in row.items()} if handed_in else None

    def add_submission(self, student: Student, source: str, answers: Mapping[str, str]) -> None:
        """Keep a submission, unless it says only what already counts."""
        current = self.answers(student)
        if current is None or not answers.items() <= current.items():
            query = "INSERT INTO submissions (student, source, answers) VALUES (?, ?, ?)"
            self.connection.execute(query, (student.id, source, json.dumps(answers)))


@contextmanager
def create(
    folder: Path, secret: str, settings: Settings, slots: Iterable[object]
) -> Iterator[Store]:
    with closing(sqlite3.connect(folder / FILE_NAME)) as connection, connection:
        connection.executescript(_SCHEMA)
        row = (secret, settings.model_dump_json(), json.dumps(list(slots)))
        connection.execute("INSERT INTO exam VALUES (?, ?, ?)", row)
        yield Store(connection, folder)


@contextmanager
def opened(folder: Path, writing: bool = False) -> Iterator[Store]:
    """The exam in this folder. Writers take turns, and a failure undoes what one wrote."""
    path = folder / FILE_NAME
    if not path.is_file():
        raise InputError(f"{folder} is not an exam folder. Give the --out of `quizrl exam`.")
    try:
        with closing(sqlite3.connect(path, timeout=600)) as connection, connection:
            [(version,)] = connection.execute("PRAGMA user_version")
            if version > FORMAT_VERSION:
                raise InputError(f"{path} was made by a later quizrl. Upgrade quizrl to open it.")
            if writing:
                connection.execute("BEGIN IMMEDIATE")
            yield Store(connection, folder)
    except sqlite3.Error as error:
        remedy = "Check the disk's space and permissions, or restore the file from a backup."
        raise InputError(f"{path} cannot be used: {error}. {remedy}") from None
