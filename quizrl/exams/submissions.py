"""Answers from a CSV file with a row for each student and a column for each part."""

import re
from collections.abc import Iterator, Sequence
from pathlib import Path

from quizrl.errors import InputError, suggestion
from quizrl.exams.progress import Progress
from quizrl.exams.roster import Student
from quizrl.exams.sheets import ID_HEADERS, Table, fold, read_table

_ABOUT_THE_STUDENT = {*ID_HEADERS, "name", "fullname", "firstname", "lastname", "timestamp", ""}


def _label(title: str) -> str:
    """`1a` for `Q1 (a)` or `Question 1.a`."""
    return re.sub(r"^(question|problem|q)(?=[0-9])", "", fold(title))


def read_submissions(
    path: Path, students: Sequence[Student], labels: Sequence[str], progress: Progress
) -> Iterator[tuple[Student, dict[str, str]]]:
    """Each row that belongs to a student. Whatever is passed over is reported."""

    def is_header(titles: list[str]) -> bool:
        return any(t in ID_HEADERS for t in titles) and any(_label(t) in labels for t in titles)

    table = read_table(path, is_header, f"the columns student, {', '.join(labels[:3])} and so on")
    by_id = {student.id.casefold(): student for student in students}
    columns = _columns(table, labels, progress)
    candidates = [i for i, title in enumerate(table.header) if fold(title) in ID_HEADERS]
    who = max(candidates, key=lambda i: sum(row[i].casefold() in by_id for _, row in table.rows))
    lines: dict[Student, int] = {}
    for line, row in table.rows:
        place, student = f"{path}, line {line}", by_id.get(" ".join(row[who].split()).casefold())
        if student is None:
            progress.notice(f"{place}: {_stranger(row[who], students)} The row is not graded.")
        elif any(row[len(table.header) :]) or len(row) > len(table.header):
            progress.notice(
                f"{place}: the row of {student.id} has more cells than there are headers, and is "
                "not graded. Put quotes around each answer that holds a comma."
            )
        else:
            if student in lines:
                earlier = lines[student]
                progress.notice(
                    f"{place}: {student.id} is on line {earlier} too. The later counts."
                )
            lines[student] = line
            yield student, {label: row[index] for label, index in columns.items()}
    if not lines:
        raise InputError(f"{path} has no row for a student of this exam. Is it another exam's?")


def _columns(table: Table, labels: Sequence[str], progress: Progress) -> dict[str, int]:
    columns: dict[str, int] = {}
    for index, title in enumerate(table.header):
        if (label := _label(title)) in columns:
            raise InputError(f"{table.source} has two columns for {label}. Keep one of them.")
        if label in labels:
            columns[label] = index
        elif label not in _ABOUT_THE_STUDENT:
            progress.notice(f"{table.source}: the column '{title[:60]}' is no part of this exam.")
    if missing := [label for label in labels if label not in columns]:
        progress.notice(f"{table.source} has no column for {', '.join(missing)}.")
    return columns


def _stranger(typed: str, students: Sequence[Student]) -> str:
    if not typed:
        return "there is no student id."
    padded = [s.id for s in students if s.id.lstrip("0") == typed.lstrip("0")]
    hint = (
        f" Did you mean {padded[0]}?"
        if padded
        else suggestion(typed, (s.id for s in students[:500]))
    )
    return f"'{typed[:60]}' is not a student of this exam.{hint}"
