"""Who sits an exam."""

import hashlib
import re
from dataclasses import dataclass
from pathlib import Path

from quizrl.errors import InputError
from quizrl.exams.sheets import ID_HEADERS, read_table

MAX_STUDENTS = 20_000
MAX_FIELD = 200
ALL_PAPERS = "all-papers"

_SAFE = re.compile(r"[^\W_][\w@.+-]{0,59}(?<!\.)")
_RESERVED = re.compile(rf"(con|prn|aux|nul|com\d|lpt\d|{ALL_PAPERS})(\..*)?", re.IGNORECASE)


@dataclass(frozen=True)
class Student:
    id: str
    name: str = ""

    @property
    def file_name(self) -> str:
        """The id itself where every system allows that, so that no id steers a path."""
        if _SAFE.fullmatch(self.id) and not _RESERVED.fullmatch(self.id):
            return self.id
        digest = hashlib.sha256(self.id.encode()).hexdigest()[:8]
        return f"{re.sub(r'[^A-Za-z0-9]+', '_', self.id)[:40]}-{digest}"


def numbered(count: int) -> list[Student]:
    if not 0 < count <= MAX_STUDENTS:
        raise InputError(f"the number of copies must be from 1 to {MAX_STUDENTS:,}.")
    return [Student(str(number)) for number in range(1, count + 1)]


def read_roster(path: Path) -> list[Student]:
    wanted = "a column named id or student, and may have one named name"
    table = read_table(path, lambda titles: any(t in ID_HEADERS for t in titles), wanted)
    id_column = table.column(ID_HEADERS)
    assert id_column is not None
    whole = table.column(["name", "fullname", "studentname", "student"])
    halves = [table.column(["firstname", "givenname"]), table.column(["lastname", "surname"])]
    name_columns = [
        c for c in ([whole] if whole not in (None, id_column) else halves) if c is not None
    ]
    if not 0 < len(table.rows) <= MAX_STUDENTS:
        raise InputError(f"{path} must list from 1 to {MAX_STUDENTS:,} students under its header.")
    students = []
    lines: dict[str, int] = {}
    for line, row in table.rows:
        student = Student(*(" ".join(" ".join(row[c] for c in columns).split())
                            for columns in ([id_column], name_columns)))  # fmt: skip
        place = f"{path}, line {line}"
        if not student.id:
            raise InputError(f"{place}: there is no id. Add one, or remove the row.")
        if len(student.id + student.name) > MAX_FIELD:
            raise InputError(f"{place}: the id and name are longer than {MAX_FIELD} characters.")
        if any(row[len(table.header) :]):
            raise InputError(f"{place}: there are more cells than headers. Put the name in quotes.")
        if lines.setdefault(student.id.casefold(), line) != line:
            earlier = lines[student.id.casefold()]
            raise InputError(f"{place}: {student.id} is on line {earlier} too. Keep one of them.")
        students.append(student)
    return students
