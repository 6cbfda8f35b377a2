"""Grades as tables: for people, and for uploading. An upload holds only totals that are final."""

import json
import re
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import NamedTuple, TypeAlias

from quizrl.exams.paper import Edition
from quizrl.exams.roster import ASSIGNMENTS, CANVAS_ID, Student
from quizrl.exams.scores import Change, Graded, PartScore, Score, to_hundredths
from quizrl.exams.sheets import as_text, fold
from quizrl.worksheet.marking import Outcome

Rows: TypeAlias = Iterator[Sequence[str | float]]

# Canvas takes a column with such words in its title for one of its own totals, and drops it.
_CANVAS_TOTAL = re.compile(r"(Current|Final|Override) (?=Score|Points|Grade)")
_POSSIBLE = re.compile(r"[0-9]{1,6}([.,][0-9]{1,2})?")
# What an id may not be in an upload, where it cannot be guarded with a quote.
_FORMULA = re.compile(r"[=+\-@＝＋－＠].*[^\w@.+-].*|=.*", re.DOTALL)


def _status(score: Score) -> str:
    return "provisional" if score.pending else "final"


def _earned(part: PartScore | None) -> str | float:
    return "" if part is None or part.outcome == Outcome.PENDING else to_hundredths(part.earned)


def grades(graded: Graded, labels: Sequence[str], edition: Edition) -> Rows:
    """A student who handed in nothing is absent, not zero. A pending part has no points yet."""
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


def mail_merge(scores: Sequence[Score], pages: Path | None) -> Rows:
    """With no `pages`, there are none that are up to date, and so no files to send."""
    yield ["student", "name", "email", "status", "total", "max", "file"]
    folder = pages and pages.resolve()
    for score in scores:
        student = score.student
        file = str(folder / f"{student.file_name}.html") if folder else ""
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


def _most(scores: Sequence[Score]) -> float:
    return max((score.most for score in scores), default=0)


def _final(scores: Sequence[Score], most: float) -> Iterator[tuple[Student, str]]:
    """Each total out of `most`, so a paper that has had a question dropped alone is scaled up."""
    for score in (score for score in scores if not score.pending):
        total = score.total if score.most in (0, most) else score.total * most / score.most
        yield score.student, f"{to_hundredths(total):.2f}"


class Column(NamedTuple):
    title: str
    most: float
    remark: str


def canvas_column(title: str, graded: Graded) -> Column:
    """The roster's assignment with the exam's title, at its own points: an upload sets those."""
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
    """Canvas checks the first columns by position, and `ID` is only ever its own number."""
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
    """One unknown or empty id stops the whole import, so it uses a column that all rows have."""
    rows = list(_final(scores, _most(scores)))
    by_email = all(x.email for x, _ in rows) and any(x.id == x.email for x, _ in rows)
    yield ["Email address" if by_email else "ID number", as_text(title)]
    yield from ([_id(student.email if by_email else student.id), total] for student, total in rows)
