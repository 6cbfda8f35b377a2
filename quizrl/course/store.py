"""The rows of course.db, in one transaction."""

import json
import sqlite3
from dataclasses import replace
from datetime import datetime
from functools import lru_cache
from typing import Any

from quizrl.course.records import Assignment, Attempt, Extension, Person, Role, Total
from quizrl.errors import InputError
from quizrl.exams.roster import Student
from quizrl.exams.terms import Terms
from quizrl.notation.tree import Rational
from quizrl.practice.store import Store

_LARGEST = 2**62  # of the numbers that SQLite takes
_PERSON = "SELECT number, id, name, details, role, is_active, generation, extra_time FROM people"


class CourseStore:
    def __init__(self, connection: sqlite3.Connection, now: datetime) -> None:
        self.connection, self.run, self.now = connection, connection.execute, now

    def setting(self, name: str) -> str:
        row = self.run("SELECT value FROM settings WHERE name = ?", (name,)).fetchone()
        return row[0] if row else ""

    def keep_setting(self, name: str, value: str) -> None:
        self.run("REPLACE INTO settings VALUES (?, ?)", (name, value))

    def people(self) -> list[Person]:
        """In the order in which they joined, with those who have left."""
        return list(map(_person, self.run(f"{_PERSON} ORDER BY number")))

    def students(self) -> list[Person]:
        """Those who are on the course now."""
        return [x for x in self.people() if x.role == Role.STUDENT and x.is_active]

    def person(self, number: int) -> Person | None:
        row = self.run(f"{_PERSON} WHERE number = ?", (min(number, _LARGEST),)).fetchone()
        return _person(row) if row else None

    def add_person(self, student: Student, role: Role) -> Person:
        row = (student.id, student.name, json.dumps(student.details), role, student.id.casefold())
        added = self.run("INSERT INTO people VALUES (NULL, ?, ?, ?, ?, 1, 0, 0, ?)", row)
        return Person(added.lastrowid or 0, student.id, student.name, student.details, role)

    def keep_person(self, one: Person) -> None:
        """Update all but their id, from which their papers are drawn."""
        columns = "name, details, role, is_active, generation, extra_time"
        row = (one.name, json.dumps(one.details), one.role, one.is_active, one.generation)
        query = f"UPDATE people SET ({columns}) = (?, ?, ?, ?, ?, ?) WHERE number = ?"
        self.run(query, (*row, one.extra_time, one.number))

    def assignments(self) -> list[Assignment]:
        return list(map(_assignment, self.run("SELECT * FROM assignments ORDER BY number")))

    def assignment(self, number: int) -> Assignment | None:
        query = "SELECT * FROM assignments WHERE number = ?"
        row = self.run(query, (min(number, _LARGEST),)).fetchone()
        return _assignment(row) if row else None

    def keep_assignment(self, one: Assignment) -> Assignment:
        """One whose number is 0 is added. Gives it as it is stored."""
        terms = json.dumps(one.terms.to_data())
        row = (one.number or None, one.title, one.is_exam, str(one.points), terms, one.is_released)
        query = "REPLACE INTO assignments VALUES (?, ?, ?, ?, ?, ?, ?)"
        return replace(one, number=self.run(query, (*row, one.is_hidden)).lastrowid or 0)

    def drop_assignment(self, number: int) -> None:
        self.run("DELETE FROM extensions WHERE assignment = ?", (number,))
        self.run("DELETE FROM assignments WHERE number = ?", (number,))

    def extension(self, assignment: int, person: int) -> Extension:
        query = "SELECT due, minutes FROM extensions WHERE assignment = ? AND person = ?"
        row = self.run(query, (assignment, person)).fetchone()
        return Extension(_time(row[0]), row[1]) if row else Extension()

    def extensions(self, assignment: int) -> dict[int, Extension]:
        """By the person's number."""
        query = "SELECT person, due, minutes FROM extensions WHERE assignment = ?"
        found = {who: Extension(_time(due), x) for who, due, x in self.run(query, (assignment,))}
        return {who: x for who, x in found.items() if x != Extension()}

    def keep_extension(self, assignment: int, person: int, one: Extension) -> None:
        row = (assignment, person, one.due and one.due.isoformat(), one.minutes)
        self.run("REPLACE INTO extensions VALUES (?, ?, ?, ?)", row)

    def attempt(self, assignment: int, person: int) -> Attempt | None:
        query = "SELECT * FROM attempts WHERE assignment = ? AND person = ?"
        row = self.run(query, (assignment, person)).fetchone()
        return _attempt(row) if row else None

    def attempts(self, assignment: int) -> list[Attempt]:
        query = "SELECT * FROM attempts WHERE assignment = ?"
        return list(map(_attempt, self.run(query, (assignment,))))

    def open_attempts(self, assignment: int, before: datetime | None = None) -> list[Attempt]:
        """The sittings that are not closed: all, or those that began no later than `before`."""
        query = "SELECT * FROM attempts WHERE assignment = ? AND closed IS NULL"
        query += " AND coalesce(julianday(started) <= julianday(?), 1)"
        return list(map(_attempt, self.run(query, (assignment, before and before.isoformat()))))

    def attempts_with(self, assignment: int, name: str) -> list[Attempt]:
        """Those whose data has this field, and perhaps others. No other attempt is parsed."""
        query = "SELECT * FROM attempts WHERE assignment = ? AND instr(data, ?)"
        return list(map(_attempt, self.run(query, (assignment, f'"{name}":'))))

    def begun_by(self, assignment: int) -> set[int]:
        """The numbers of those who have an attempt."""
        rows = self.run("SELECT person FROM attempts WHERE assignment = ?", (assignment,))
        return {person for (person,) in rows}

    def unmarked(self, assignment: int) -> dict[int, int]:
        """By the person's number, the version of each attempt that is ahead of its total."""
        query = """
            SELECT person, attempts.version
            FROM attempts LEFT JOIN totals USING (assignment, person)
            WHERE assignment = ? AND attempts.version > coalesce(totals.version, 0)
        """
        return dict(self.run(query, (assignment,)))

    def keep_attempt(self, one: Attempt) -> None:
        times = one.started.isoformat(), one.closed and one.closed.isoformat()
        row = (one.assignment, one.person, *times, one.version, json.dumps(one.data))
        self.run("REPLACE INTO attempts VALUES (?, ?, ?, ?, ?, ?)", row)

    def mark_again(self, assignment: int, person: int | None = None) -> None:
        """Have one student's attempt marked again, or everyone's, since its terms have changed."""
        query = "UPDATE attempts SET version = version + 1 WHERE version AND assignment = ?"
        self.run(f"{query} AND person = coalesce(?, person)", (assignment, person))

    def total(self, assignment: int, person: int) -> Total | None:
        query = "SELECT * FROM totals WHERE assignment = ? AND person = ?"
        row = self.run(query, (assignment, person)).fetchone()
        return Total(*row) if row else None

    def totals(self, assignment: int) -> dict[int, Total]:
        """By the person's number."""
        rows = self.run("SELECT * FROM totals WHERE assignment = ?", (assignment,))
        return {row[1]: Total(*row) for row in rows}

    def keep_total(self, one: Total) -> None:
        self.run("REPLACE INTO totals VALUES (?, ?, ?, ?, ?, ?)", one)

    def drop_total(self, assignment: int, person: int) -> None:
        self.run("DELETE FROM totals WHERE assignment = ? AND person = ?", (assignment, person))


class Coursework(Store):
    """One student's drafts, and the course's rows in the same transaction."""

    def __init__(self, course: CourseStore, person: Person) -> None:
        super().__init__(course.connection, str(person.number), course.now)
        self.course, self.person = course, person

    def assignment(self, number: int) -> Assignment:
        if found := self.course.assignment(number):
            return found
        raise InputError(f"there is no assignment {number}.")


def _time(text: str | None) -> datetime | None:
    return datetime.fromisoformat(text) if text else None


def _person(row: tuple[Any, ...]) -> Person:
    number, who, name, details, role, is_active, *rest = row
    return Person(number, who, name, json.loads(details), Role(role), bool(is_active), *rest)


@lru_cache(maxsize=1024)
def _assignment(row: tuple[Any, ...]) -> Assignment:
    number, title, is_exam, points, terms, *flags = row
    terms = Terms.from_data(json.loads(terms))
    return Assignment(number, title, bool(is_exam), Rational(points), terms, *map(bool, flags))


def _attempt(row: tuple[Any, ...]) -> Attempt:
    assignment, person, started, closed, version, data = row
    times = datetime.fromisoformat(started), _time(closed)
    return Attempt(assignment, person, *times, version, json.loads(data))
