"""Grades as tables: for people, and for uploading. An upload holds only totals that are final."""

import re
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import TypeAlias

from quizrl.exams.paper import Edition
from quizrl.exams.roster import CANVAS_ID, Student
from quizrl.exams.scores import Change, PartScore, Score, rounded
from quizrl.exams.sheets import as_text
from quizrl.worksheet.marking import Outcome

Rows: TypeAlias = Iterator[Sequence[str | float]]

# Canvas takes a column with such words in its title for one of its own totals, and drops it.
_CANVAS_TOTAL = re.compile(r"(Current|Final|Override) (?=Score|Points|Grade)")
# What an id may not be in an upload, where it cannot be guarded with a quote.
_FORMULA = re.compile(r"[=+\-@＝＋－＠].*[^\w@.+-].*|=.*", re.DOTALL)


def _status(score: Score) -> str:
    return "provisional" if score.pending else "final"


def _earned(part: PartScore | None) -> str | float:
    return "" if part is None or part.outcome == Outcome.PENDING else rounded(part.earned)


def grades(
    students: Sequence[Student], scores: Sequence[Score], labels: Sequence[str], edition: Edition
) -> Rows:
    """A student who handed in nothing is absent, not zero. A pending part has no points yet."""
    has_late = edition.settings.due or any(score.late for score in scores)
    extras = ["version"] * bool(edition.versions) + ["late"] * bool(has_late)
    yield ["student", "name", "status", "total", "max", "pending", *labels, *extras]
    by_student = {score.student: score for score in scores}
    for student in students:
        if (score := by_student.get(student)) is None:
            yield [student.id, student.name, "absent", *[""] * (3 + len(labels) + len(extras))]
            continue
        more = {"version": score.paper, "late": "late" * score.late}
        yield [
            *(student.id, student.name, _status(score)),
            *(rounded(score.total), rounded(score.most), score.pending),
            *(_earned(score.parts.get(label)) for label in labels),
            *(more[name] for name in extras),
        ]


def mail_merge(scores: Sequence[Score], results: Path | None) -> Rows:
    """With no `results`, there are no pages that are up to date, and so no files to send."""
    yield ["student", "name", "email", "status", "total", "max", "file"]
    folder = results and results.resolve() / "feedback"
    for score in scores:
        student = score.student
        file = str(folder / f"{student.file_name}.html") if folder else ""
        totals = rounded(score.total), rounded(score.most)
        yield [student.id, student.name, student.email, _status(score), *totals, file]


def changed(changes: Mapping[str, Sequence[Change]]) -> Rows:
    yield ["student", "part", "before", "after", "why"]
    for student, found in changes.items():
        for label, old, new, why in found:
            before, after = ("pending" if (x := _earned(p)) == "" else x for p in (old, new))
            yield [student, label, before, after, why]


def _id(text: str) -> str:
    return as_text(text) if _FORMULA.fullmatch(text) else text


def _final(scores: Sequence[Score]) -> Iterator[tuple[Student, str]]:
    """A paper that has had a question dropped alone is scaled to the others' points."""
    most = max((score.most for score in scores), default=0)
    for score in (score for score in scores if not score.pending):
        total = score.total if score.most in (0, most) else score.total * most / score.most
        yield score.student, f"{rounded(total):.2f}"


def canvas(title: str, scores: Sequence[Score]) -> Rows:
    """Canvas checks the first columns by position, and `ID` is only ever its own number."""
    column = as_text(_CANVAS_TOTAL.sub(r"\1-", title))
    yield ["Student", "ID", "SIS User ID", "SIS Login ID", "Section", column]
    most = max((score.most for score in scores), default=0)
    yield from [["    Points Possible", "", "", "", "", f"{rounded(most):.2f}"]] * bool(scores)
    for student, total in _final(scores):
        known = student.details
        if CANVAS_ID in known:
            ids = [known.get(name, "") for name in (CANVAS_ID, "sisuserid", "sisloginid")]
        else:
            ids = ["", student.id, known.get("username") or student.email]
        yield [as_text(student.name), *map(_id, ids), as_text(known.get("section", "")), total]


def moodle(title: str, scores: Sequence[Score]) -> Rows:
    """One unknown or empty id stops the whole import, so it uses a column that all rows have."""
    rows = list(_final(scores))
    by_email = all(x.email for x, _ in rows) and any(x.id == x.email for x, _ in rows)
    yield ["Email address" if by_email else "ID number", as_text(title)]
    yield from ([_id(student.email if by_email else student.id), total] for student, total in rows)
