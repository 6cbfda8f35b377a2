"""practice.db: students' progress, which the browser and the terminal share."""

import hashlib
import json
import sqlite3
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

import fsrs

from quizrl.database import connected
from quizrl.practice.formats import FORMATS
from quizrl.render import images

if TYPE_CHECKING:
    from quizrl.bank.record import Record

_TABLES = ("state", "attempts", "families", "slips", "mocks", "drafts")
_JSON = ("data", "card", "slips")


@dataclass(frozen=True)
class Standing:
    """How a student stands with one family."""

    card: fsrs.Card
    attempts: int
    score: float  # of the latest attempt, from 0 to 1
    skill: float  # a mean of the scores, in which the recent ones count most
    slips: dict[str, str]  # of the latest attempt: each one's sentence, by its id


class SlipTally(NamedTuple):
    sentence: str  # as it was last worded
    times: int


class Draft(NamedTuple):
    """The text of one box."""

    time: int  # at which it was typed, in milliseconds by the server's clock
    text: str


class Syllabus:
    """What a hosted course sets for a student's practice. This one sets nothing."""

    def focus(self) -> dict[str, Any]:
        """The fields of their `Focus` that are not theirs to choose."""
        return {}

    def allowed(self, record: "Record") -> "Record | None":
        """The problem as they may be asked it, or None. A part that is left out has no boxes."""
        return record

    def withhold(self, family: str) -> None:
        """Leave a family out of their `Focus`, since it has no variant that is allowed."""


class Store:
    """One user's rows, in one transaction, which began at the time `now`."""

    syllabus = Syllabus()

    def __init__(
        self, connection: sqlite3.Connection, user: str, now: datetime, folder: Path | None = None
    ) -> None:
        self._connection, self._user, self.now, self._folder = connection, user, now, folder

    def _json(self, data: object) -> str:
        """The data as JSON. Figures that it names are copied beside the file."""
        text = json.dumps(data)
        if self._folder:
            images.save(text, self._folder)
        return text

    def _run(self, query: str, *values: object) -> sqlite3.Cursor:
        """The query's first parameter is the user."""
        return self._connection.execute(query, (self._user, *values))

    def get(self, name: str) -> Any:
        row = self._run("SELECT data FROM state WHERE user = ? AND name = ?", name).fetchone()
        return row and json.loads(row[0])

    def put(self, name: str, data: object) -> None:
        self._run("REPLACE INTO state VALUES (?, ?, ?)", name, self._json(data))

    def standings(self) -> dict[str, Standing]:
        rows = self._run("SELECT * FROM families WHERE user = ?")
        return {
            family: Standing(fsrs.Card.from_json(card), attempts, score, skill, json.loads(slips))
            for _, family, card, attempts, score, skill, slips in rows
        }

    def add_attempt(self, family: str, time: datetime, standing: Standing) -> None:
        slips = json.dumps(standing.slips)
        query = "INSERT INTO attempts (user, family, time, score, slips) VALUES (?, ?, ?, ?, ?)"
        self._run(query, family, time.isoformat(), standing.score, slips)
        row = (standing.card.to_json(), standing.attempts, standing.score, standing.skill, slips)
        self._run("REPLACE INTO families VALUES (?, ?, ?, ?, ?, ?, ?)", family, *row)
        for slip, sentence in standing.slips.items():
            query = "INSERT INTO slips VALUES (?, ?, ?, 1) ON CONFLICT (user, id) DO UPDATE"
            query += " SET times = times + 1, sentence = excluded.sentence"
            self._run(query, slip, sentence)

    def recent(self, count: int) -> list[str]:
        """The families of the latest attempts, the latest first."""
        query = "SELECT family FROM attempts WHERE user = ? ORDER BY id DESC LIMIT ?"
        return [family for (family,) in self._run(query, count)]

    def slips(self) -> dict[str, SlipTally]:
        """How often each slip was made, by its id, the commonest first."""
        query = "SELECT id, sentence, times FROM slips WHERE user = ? ORDER BY times DESC, sentence"
        return {slip: SlipTally(*tally) for slip, *tally in self._run(query)}

    def mock(self, number: int) -> Any:
        query = "SELECT data FROM mocks WHERE user = ? AND id = ?"
        row = self._run(query, min(number, 2**62)).fetchone()
        return row and json.loads(row[0])

    def mock_numbers(self, count: int) -> list[int]:
        """The numbers of the latest mock exams, the latest first."""
        query = "SELECT id FROM mocks WHERE user = ? ORDER BY id DESC LIMIT ?"
        return [number for (number,) in self._run(query, count)]

    def put_mock(self, number: int | None, data: object) -> int:
        """Returns the mock exam's number, which is a new one if it had none."""
        query = "REPLACE INTO mocks (user, id, data) VALUES (?, ?, ?)"
        return self._run(query, number, self._json(data)).lastrowid or 0

    def drafts(self, form: str) -> dict[str, Draft]:
        """The latest draft of each of the form's boxes."""
        rows = self._run("SELECT box, time, text FROM drafts WHERE user = ? AND form = ?", form)
        return {box: Draft(time, text) for box, time, text in rows}

    def add_draft(self, form: str, box: str, draft: Draft) -> None:
        """A draft that is not later than the box's own changes nothing. The text breaks a tie."""
        query = """
            INSERT INTO drafts VALUES (?, ?, ?, ?, ?) ON CONFLICT (user, form, box)
            DO UPDATE SET time = excluded.time, text = excluded.text
            WHERE (excluded.time, excluded.text) > (time, text)
        """
        self._run(query, form, box, *draft)

    def drop_drafts(self, form: str) -> None:
        self._run("DELETE FROM drafts WHERE user = ? AND form = ?", form)

    def exported(self) -> str:
        """All of the user's rows, as JSON."""
        data: dict[str, object] = {"format": len(FORMATS)}
        for table in _TABLES:
            cursor = self._run(f"SELECT * FROM {table} WHERE user = ?")
            names = [name for name, *_ in cursor.description]
            data[table] = [
                {k: json.loads(x) if k in _JSON else x for k, x in zip(names, row, strict=True)}
                for row in cursor
            ]
        return json.dumps(data, indent=1, ensure_ascii=False)

    def reset(self) -> None:
        """Forget all but what the student has chosen to practise."""
        self._run("DELETE FROM state WHERE user = ? AND name != 'focus'")
        for table in _TABLES[1:]:
            self._run(f"DELETE FROM {table} WHERE user = ?")


@dataclass(frozen=True)
class Account:
    """Where a user's progress is kept, and the clock that it goes by."""

    path: Path
    user: str
    clock: Callable[[], datetime]

    @property
    def id(self) -> str:
        """Tells its drafts from those of other accounts, in a browser that they share."""
        return hashlib.sha256(repr((str(self.path), self.user)).encode()).hexdigest()[:16]

    @contextmanager
    def opened(self, writing: bool = True) -> Iterator[Store]:
        self.path.parent.mkdir(parents=True, exist_ok=True)
        images.look_in(self.path.parent)
        with connected(self.path, FORMATS, writing) as connection:
            yield Store(connection, self.user, self.clock(), self.path.parent)


def attempts_since(path: Path, since: datetime) -> list[tuple[str, str, datetime, dict[str, str]]]:
    """Every user's attempts from then on: the user, the family, the time and the slips."""
    if not path.exists():
        return []
    query = "SELECT user, family, time, slips FROM attempts WHERE julianday(time) >= julianday(?)"
    with connected(path, FORMATS, writing=False) as connection:
        rows = connection.execute(query, (since.isoformat(),)).fetchall()
    return [(who, x, datetime.fromisoformat(at), json.loads(slips)) for who, x, at, slips in rows]
