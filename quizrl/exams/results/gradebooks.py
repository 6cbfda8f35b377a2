"""Grades as tables: for people, and for uploading. An upload holds only totals that are final."""

import json
import re
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import NamedTuple, TypeAlias

from quizrl.exams.marks.scores import Change, Graded, PartScore, Score, to_hundredths
from quizrl.exams.paper import Edition
from quizrl.exams.roster import ASSIGNMENTS, CANVAS_ID, Student
from quizrl.spreadsheets import as_text, fold, write_table
from quizrl.worksheet.marking import Outcome

Rows: TypeAlias = Iterator[Sequence[str | float]]

# Canvas takes a column with such words in its title for one of its own totals, and drops it.
_CANVAS_TOTAL = re.compile(r"(Current|Final|Override) (?=Score|Points|Grade)")
_POSSIBLE = re.compile(r"[0-9]{1,6}([.,][0-9]{1,2})?")
# What an id may not be in an upload, where it cannot be guarded with a quote.
_FORMULA = re.compile(r"[=+\-@＝＋－＠].*[^\w@.+-].*|=.*", re.DOTALL)
_QUIZ_MAXIMUM, _ITEM_MAXIMUM = 10, 100  # of a new Moodle quiz, and of any other new item


def for_people(rows: Iterable[Sequence[str | float]]) -> str:
    """As CSV, in which no text can be taken for a formula."""
    return write_table([as_text(x) if isinstance(x, str) else x for x in row] for row in rows)


def _status(score: Score) -> str:
    return "provisional" if score.pending else "final"


def _earned(part: PartScore | None) -> str | float:
    return "" if part is None or part.outcome == Outcome.PENDING else to_hundredths(part.earned)


def grades(graded: Graded, labels: Sequence[str], edition: Edition) -> Rows:
    """The rows of grades.csv. An absent student and a pending part have empty cells."""
    scores, unread = graded.scores, set(graded.unread)
    has_late = edition.settings.due or any(score.late for score in scores)
    extras = [name for name, has in (("version", edition.versions), ("late", has_late)) if has]
    yield ["student", "name", "status", "total", "max", "pending", *labels, *extras]
    by_student = {score.student: score for score in scores}
    for student in graded.enrolled:
        if (score := by_student.get(student)) is None:
            status = "unread" if student in unread else "absent"
            yield [student.id, student.name, status, *[""] * (3 + len(labels) + len(extras))]
            continue
        more = {"version": score.paper, "late": "late" if score.late else ""}
        yield [
            *(student.id, student.name, _status(score)),
            *(to_hundredths(score.total), to_hundredths(score.most), score.pending),
            *(_earned(score.parts.get(label)) for label in labels),
            *(more[name] for name in extras),
        ]


def mail_merge(graded: Graded, pages: Path | None) -> Rows:
    """The rows of mail-merge.csv. A file is the marked scan, or else the feedback in `pages`."""
    yield ["student", "name", "email", "status", "total", "max", "file"]
    folder = pages and pages.resolve()
    for score in graded.scores:
        student = score.student
        page = folder / f"{student.file_name}.html" if folder else ""
        file = str(scan.resolve() if (scan := graded.returned.get(student.id)) else page)
        totals = to_hundredths(score.total), to_hundredths(score.most)
        yield [student.id, student.name, student.email, _status(score), *totals, file]


def changed(changes: Mapping[str, Sequence[Change]]) -> Rows:
    yield ["student", "part", "before", "after", "why"]
    for student, found in changes.items():
        for label, old, new, why in found:
            before, after = ("pending" if (x := _earned(p)) == "" else x for p in (old, new))
            yield [student, label, before, after, why]


def _id(text: str) -> str:
    return as_text(text) if _FORMULA.fullmatch(text) else text


def scaled(points: float, own_most: float, most: float) -> float:
    """The points of a paper that is out of `own_most`, as a total out of `most`."""
    return points if own_most in (0, most) else points * most / own_most


def _most(scores: Sequence[Score]) -> float:
    return max((score.most for score in scores), default=0)


def _final(scores: Sequence[Score], most: float) -> Iterator[tuple[Student, str]]:
    """Each total out of `most`, so a paper that has had a question dropped alone is scaled up."""
    for score in (score for score in scores if not score.pending):
        total = scaled(score.total, score.most, most)
        yield score.student, f"{to_hundredths(total):.2f}"


class Column(NamedTuple):
    title: str
    most: float
    remark: str


def canvas_column(title: str, graded: Graded) -> Column:
    """The column to fill: the roster's assignment with the exam's title, at its own points."""
    plain, most = _CANVAS_TOTAL.sub(r"\1-", title), _most(graded.scores)
    rosters = Counter(x.details[ASSIGNMENTS] for x in graded.enrolled if ASSIGNMENTS in x.details)
    if not rosters:
        return Column(plain, most, "")
    listed: dict[str, str] = json.loads(rosters.most_common(1)[0][0])
    same = [x for x in listed if fold(x.rpartition(" (")[0]) == fold(title)]
    if len(same) != 1:
        fact = f"No one assignment of the roster is named '{title}'"
        return Column(plain, most, f"{fact}, so check which Canvas gives canvas.csv to.")
    [header] = same
    worth = _POSSIBLE.fullmatch(listed[header])
    points = (float(worth[0].replace(",", ".")) if worth else 0) or most
    scaled = f", scaled from {to_hundredths(most)} points to its {to_hundredths(points)}"
    remark = f"canvas.csv fills '{header}'{scaled if points != most else ''}."
    return Column(_CANVAS_TOTAL.sub(r"\1-", header), points, remark)


def canvas(column: Column, scores: Sequence[Score]) -> Rows:
    """The rows of canvas.csv. Canvas needs these first columns, with its own number as `ID`."""
    yield ["Student", "ID", "SIS User ID", "SIS Login ID", "Section", as_text(column.title)]
    if scores:
        yield ["    Points Possible", "", "", "", "", f"{to_hundredths(column.most):.2f}"]
    for student, total in _final(scores, column.most):
        known = student.details
        if CANVAS_ID in known:
            ids = [known.get(name, "") for name in (CANVAS_ID, "sisuserid", "sisloginid")]
        else:
            ids = ["", student.id, known.get("username") or student.email]
        yield [as_text(student.name), *map(_id, ids), as_text(known.get("section", "")), total]


def moodle(title: str, scores: Sequence[Score]) -> Rows:
    """Moodle scales no import, so there is a column for each maximum that the item may have.

    The first two columns are the likeliest id and maximum.
    """
    most = _most(scores)
    rows, maxima = list(_final(scores, most)), _moodle_maxima(scores)
    (first, ids), *others = _moodle_ids([student for student, _ in rows]).items()
    yield [first, *(as_text(f"{title} (out of {x})") for x in maxima), *(x for x, _ in others)]
    for index, (_, total) in enumerate(rows):
        scaled = (
            _five_places(float(total) * maximum / (to_hundredths(most) or 1)) for maximum in maxima
        )
        yield [_id(ids[index]), *scaled, *(_id(column[index]) for _, column in others)]


def moodle_remark(scores: Sequence[Score]) -> str:
    """How to import the upload, for a class whose roster has the headers of Moodle's."""
    students = [score.student for score in scores if not score.pending]
    if not any(x.details.keys() & {"idnumber", "emailaddress"} for x in students):
        return ""
    first, *_ = _moodle_ids(students)
    return (
        f"To import moodle.csv, set 'Map to' to '{first}', and map only the column that is out of "
        f"the item's maximum: {_QUIZ_MAXIMUM} for a new quiz, {_ITEM_MAXIMUM} for a new grade item."
    )


def _moodle_maxima(scores: Sequence[Score]) -> list[float]:
    """Moodle's two defaults, and the exam's own points."""
    is_quiz = any(not score.paper for score in scores)  # whose questions the system drew
    defaults = (_QUIZ_MAXIMUM, _ITEM_MAXIMUM) if is_quiz else (_ITEM_MAXIMUM, _QUIZ_MAXIMUM)
    return [x for x in dict.fromkeys([*defaults, to_hundredths(_most(scores))]) if x]


def _moodle_ids(students: Sequence[Student]) -> dict[str, list[str]]:
    """The kinds of id that all of them have, since one empty id stops the whole import.

    Email is first. The import takes the first column for Moodle's own numbers unless it is told
    otherwise, and then an email fails, where a school's number would be some other user's.
    """
    columns = {
        "Email address": [student.email for student in students],
        "ID number": [_id_number(student) for student in students],
        "Username": [student.details.get("username", "") for student in students],
    }
    whole = {header: ids for header, ids in columns.items() if ids and all(ids)}
    return whole or {"ID number": [student.id for student in students]}


def _id_number(student: Student) -> str:
    """The school's own id, unless their login stands in for it."""
    is_login = student.id in (student.email, student.details.get("username"))
    return student.details.get("idnumber") or ("" if is_login else student.id)


def _five_places(grade: float) -> str:
    """The grade to Moodle's five decimal places, with trailing zeros cut back to two."""
    return re.sub("0{1,3}$", "", f"{grade:.5f}")
