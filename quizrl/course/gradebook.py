"""Each student's mark on each assignment, and which of them are final."""

from collections.abc import Sequence
from typing import NamedTuple

from quizrl.course.records import Assignment, Person
from quizrl.course.store import CourseStore
from quizrl.errors import InputError
from quizrl.exams.marks.scores import Graded, Score, to_hundredths
from quizrl.exams.results import gradebooks
from quizrl.spreadsheets import write_table


class Grade(NamedTuple):
    person: Person
    points: float
    most: float
    pending: int  # the parts that wait for staff
    is_final: bool  # released, with nothing pending and nothing still to be marked


class Column(NamedTuple):
    assignment: Assignment
    most: float
    grades: dict[int, Grade]  # by the person's number, each out of `most`


class Line(NamedTuple):
    """One student's row of the gradebook."""

    person: Person
    cells: list[Grade | None]
    total: float


class Gradebook(NamedTuple):
    columns: list[Column]
    lines: list[Line]
    most: float


def grades(
    rows: CourseStore, assignment: Assignment, students: Sequence[Person] | None = None
) -> list[Grade]:
    """Of the students on the course who have a mark. One who did nothing has none."""
    totals, unmarked, found = rows.totals(assignment.number), rows.unmarked(assignment.number), []
    for person in rows.students() if students is None else students:
        if total := totals.get(person.number):
            is_settled = not total.pending and person.number not in unmarked
            is_final = assignment.is_released and not assignment.is_hidden and is_settled
            found.append(Grade(person, total.points, total.most, total.pending, is_final))
    return found


def column_of(rows: CourseStore, assignment: Assignment, students: Sequence[Person]) -> Column:
    """A paper that has had a part dropped alone is scaled up to the rest, as in an upload."""
    found = grades(rows, assignment, students)
    most = to_hundredths(max((x.most for x in found), default=float(assignment.points)))
    scaled = {}
    for one in found:
        points = gradebooks.scaled(one.points, one.most, most)
        scaled[one.person.number] = Grade(one.person, to_hundredths(points), most, *one[3:])
    return Column(assignment, most, scaled)


def gradebook_of(rows: CourseStore) -> Gradebook:
    """The students on the course, and the assignments that are not hidden from them."""
    students, lines = rows.students(), []
    columns = [column_of(rows, x, students) for x in rows.assignments() if not x.is_hidden]
    for person in students:
        cells = [column.grades.get(person.number) for column in columns]
        lines.append(Line(person, cells, to_hundredths(sum(x.points for x in cells if x))))
    return Gradebook(columns, lines, to_hundredths(sum(x.most for x in columns)))


def spreadsheet(rows: CourseStore) -> str:
    """As CSV. No work is an empty cell, and `provisional` names the marks that are not final."""
    book = gradebook_of(rows)
    titles = [f"{x.assignment.title} (out of {x.most})" for x in book.columns]
    header = ["student", "name", "email", *titles, "total", "max", "provisional"]
    table: list[Sequence[str | float]] = [header]
    for person, cells, total in book.lines:
        pairs = zip(book.columns, cells, strict=True)
        unsure = "; ".join(its.assignment.title for its, x in pairs if x and not x.is_final)
        who = person.id, person.name, person.student.email
        points = (x.points if x else "" for x in cells)
        table.append([*who, *points, total, book.most, unsure])
    return gradebooks.for_people(table)


def upload(rows: CourseStore, assignment: Assignment, system: str) -> tuple[str, list[str]]:
    """The final marks as CSV for `canvas` or `moodle` to import, and what to know of it."""
    students = rows.students()
    found = column_of(rows, assignment, students).grades.values()
    final = (x for x in found if x.is_final)
    scores = [
        Score(x.person.student, x.person.id, x.points, x.most, 0, False, {}, [], [], [])
        for x in final
    ]
    if not scores:
        raise InputError(f"{assignment.title} has no mark that is released and final.")
    if system == "canvas":
        graded = Graded(scores, {}, [x.student for x in students], [], [], [], set())
        column = gradebooks.canvas_column(assignment.title, graded)
        table, remark = gradebooks.canvas(column, scores), column.remark
    else:
        table = gradebooks.moodle(assignment.title, scores)
        remark = gradebooks.moodle_remark(scores)
    left = len(students) - len(scores)
    left_out = f"Students left out, with no work or with answers pending: {left}." if left else ""
    return write_table(table), list(filter(None, (remark, left_out)))
