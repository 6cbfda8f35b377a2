"""practice.db: a student's progress, which the browser and the terminal share."""

import json
import os
import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path
from typing import Any

import fsrs
from platformdirs import user_data_path

from quizrl.database import connected

# `attempts` is the whole history. `families` and `slips` sum it up, so that no page reads it all.
_FORMATS = (
    """
    CREATE TABLE state (name TEXT PRIMARY KEY, data TEXT NOT NULL);
    CREATE TABLE attempts (
        id INTEGER PRIMARY KEY, family TEXT NOT NULL, time TEXT NOT NULL, score REAL NOT NULL,
        slips TEXT NOT NULL
    );
    CREATE TABLE families (
        id TEXT PRIMARY KEY, card TEXT NOT NULL, attempts INTEGER NOT NULL, score REAL NOT NULL,
        skill REAL NOT NULL, slips TEXT NOT NULL
    );
    CREATE TABLE slips (slip TEXT PRIMARY KEY, times INTEGER NOT NULL);
    CREATE TABLE mocks (id INTEGER PRIMARY KEY AUTOINCREMENT, data TEXT NOT NULL)
    """,
)
FORMAT_VERSION = len(_FORMATS)
_TABLES = ("state", "attempts", "families", "slips", "mocks")
_JSON = ("data", "card", "slips")


@dataclass(frozen=True)
class Standing:
    """How a student stands with one family."""

    card: fsrs.Card
    attempts: int
    score: float  # of the latest attempt, from 0 to 1
    skill: float  # a mean of the scores, in which the recent ones count most
    slips: list[str]  # of the latest attempt


class Store:
    def __init__(self, connection: sqlite3.Connection) -> None:
        self.run = connection.execute

    def get(self, name: str) -> Any:
        row = self.run("SELECT data FROM state WHERE name = ?", (name,)).fetchone()
        return row and json.loads(row[0])

    def put(self, name: str, data: object) -> None:
        self.run("REPLACE INTO state VALUES (?, ?)", (name, json.dumps(data)))

    def standings(self) -> dict[str, Standing]:
        return {
            family: Standing(fsrs.Card.from_json(card), attempts, score, skill, json.loads(slips))
            for family, card, attempts, score, skill, slips in self.run("SELECT * FROM families")
        }

    def add_attempt(self, family: str, time: datetime, standing: Standing) -> None:
        slips = json.dumps(standing.slips)
        attempt = (family, time.isoformat(), standing.score, slips)
        self.run("INSERT INTO attempts VALUES (NULL, ?, ?, ?, ?)", attempt)
        row = (standing.card.to_json(), standing.attempts, standing.score, standing.skill, slips)
        self.run("REPLACE INTO families VALUES (?, ?, ?, ?, ?, ?)", (family, *row))
        for slip in standing.slips:
            query = "INSERT INTO slips VALUES (?, 1) ON CONFLICT (slip) DO UPDATE"
            self.run(f"{query} SET times = times + 1", (slip,))

    def recent(self, count: int) -> list[str]:
        """The families of the latest attempts, the latest first."""
        rows = self.run("SELECT family FROM attempts ORDER BY id DESC LIMIT ?", (count,))
        return [family for (family,) in rows]

    def slips(self) -> dict[str, int]:
        """How often each was made, the commonest first."""
        return dict(self.run("SELECT slip, times FROM slips ORDER BY times DESC, slip"))

    def mock(self, number: int) -> Any:
        row = self.run("SELECT data FROM mocks WHERE id = ?", (min(number, 2**62),)).fetchone()
        return row and json.loads(row[0])

    def mock_numbers(self, count: int) -> list[int]:
        return [n for (n,) in self.run("SELECT id FROM mocks ORDER BY id DESC LIMIT ?", (count,))]

    def put_mock(self, number: int | None, data: object) -> int:
        cursor = self.run("REPLACE INTO mocks VALUES (?, ?)", (number, json.dumps(data)))
        return cursor.lastrowid or 0

    def exported(self) -> str:
        """All of it, as JSON."""
        data: dict[str, object] = {"format": FORMAT_VERSION}
        for table in _TABLES:
            cursor = self.run(f"SELECT * FROM {table}")
            names = [name for name, *_ in cursor.description]
            data[table] = [
                {k: json.loads(x) if k in _JSON else x for k, x in zip(names, row, strict=True)}
                for row in cursor
            ]
        return json.dumps(data, indent=1, ensure_ascii=False)

    def reset(self) -> None:
        """Forget all but what the student has chosen to practise."""
        self.run("DELETE FROM state WHERE name != 'focus'")
        for table in _TABLES[1:]:
            self.run(f"DELETE FROM {table}")


def location() -> Path:
    return Path(os.environ.get("QUIZRL_DATA") or user_data_path("quizrl", False)) / "practice.db"


@contextmanager
def opened(writing: bool = True) -> Iterator[Store]:
    location().parent.mkdir(parents=True, exist_ok=True)
    with connected(location(), _FORMATS, writing) as connection:
        yield Store(connection)
