"""SQLite files that have a format version."""

import sqlite3
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, closing, contextmanager
from pathlib import Path

from quizrl.errors import InputError


@contextmanager
def connected(
    path: Path, formats: Sequence[str], writing: bool, may_create: bool = True
) -> Iterator[sqlite3.Connection]:
    """Writers take turns, and a failure undoes what one wrote.

    Each of `formats` is the script that makes it of the one before. A writer brings the file up to
    date, and a reader a copy of it.
    """
    try:
        with closing(sqlite3.connect(path, timeout=3600)) as file, file, ExitStack() as stack:
            if writing:
                file.execute("BEGIN IMMEDIATE")
            [(version,)] = file.execute("PRAGMA user_version")
            if version > len(formats):
                raise InputError(f"{path} was made by a later quizrl. Upgrade quizrl to open it.")
            if not (version or may_create):
                raise sqlite3.DatabaseError("quizrl did not make it")
            current = file
            if version < len(formats) and not writing:
                file.backup(current := stack.enter_context(closing(sqlite3.connect(""))))
            for number, script in enumerate(formats[version:], start=version + 1):
                for statement in (*script.split(";"), f"PRAGMA user_version = {number}"):
                    current.execute(statement)
            yield current
    except sqlite3.Error as error:
        remedy = "Check the disk's space and permissions, or restore the file from a backup."
        raise InputError(f"{path} cannot be used: {error}. {remedy}") from None
