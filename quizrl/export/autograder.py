"""What runs inside Gradescope: `python -m quizrl.export.autograder /autograder`.

Before results are published, a student sees only what comes of parsing their file.
"""

import json
import shutil
import sys
from collections.abc import Iterator, Sequence
from datetime import UTC, datetime
from html import escape
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from quizrl.bank.marking import responses
from quizrl.errors import InputError
from quizrl.exams import store
from quizrl.exams.intake.identities import People
from quizrl.exams.intake.inbox import Options, take_in
from quizrl.exams.marks import grader
from quizrl.exams.marks.script import MarkedPart, MarkedQuestion, Script
from quizrl.exams.progress import Progress
from quizrl.exams.roster import Student
from quizrl.files import write_whole
from quizrl.render import images
from quizrl.render.markdown import figures_html, lifted
from quizrl.render.plain_text import plain
from quizrl.worksheet.marking import Outcome

_HOW = "Hand in the file that your paper's Save button makes, or text with lines such as 1a: 26."


def results(root: Path) -> dict[str, Any]:
    progress, tests = Progress(), list[dict[str, Any]]()
    images.look_in(root / "source" / "exam")
    try:
        script, questions, asides = _marked(root, progress)
        told, is_read = _parsed(script, questions)
        told += asides
        tests = [_test(question, part) for question in questions for part in question.parts]
    except InputError as error:
        told, is_read = [str(error), "Nothing was marked.", _HOW], False
    text = "\n".join([*progress.notices, *told]).replace(f"{root / 'submission'}/", "")
    is_sound = is_read and not progress.notices
    reading = {
        "name": "Your file could be read" if is_sound else "Check your file",
        "status": "passed" if is_sound else "failed",
        "output": text.replace(str(root / "submission"), "Your submission"),
        "visibility": "visible",
    }
    return {
        "visibility": "after_published",
        "stdout_visibility": "hidden",
        "test_output_format": "text",
        "test_name_format": "text",
        "tests": [reading, *tests],
        **({} if tests else {"score": 0}),
    }


def _marked(root: Path, progress: Progress) -> tuple[Script, list[MarkedQuestion], list[str]]:
    """The script, its marks, and what is worth saying but is no fault, such as a photo left out."""
    users = json.loads((root / "submission_metadata.json").read_text("utf-8")).get("users") or []
    with TemporaryDirectory() as scratch:
        folder = shutil.copytree(root / "source" / "exam", Path(scratch, "exam"))
        with store.opened(folder, writing=True) as database:
            if users:
                student = _submitter(database, users)
                options = Options(accept_late=True, sender=student)
                asides = take_in(
                    database, [root / "submission"], options, progress, datetime.now(UTC)
                )
            else:
                student, asides = _tried_out(database, root / "submission", progress)
            if not database.submissions(student.id):
                raise InputError("there are no answers of yours here.")
            script = grader.script_of(database, student)
            return script, grader.examiner(database).mark(script), asides


def _tried_out(
    database: store.ExamStore, files: Path, progress: Progress
) -> tuple[Student, list[str]]:
    """A test run by staff has no submitter, so the file says whose paper it answers."""
    run, remedy = "This is a test run", "Give one student's answers, under a line 'student: ID'."
    try:
        asides = take_in(database, [files], Options(accept_late=True), progress, datetime.now(UTC))
    except InputError as error:
        raise InputError(f"{error}\n{run}. {remedy}") from None
    found = [x for x in database.submitters() if not grader.work_of(database, x).lack]
    if len(found) != 1:
        raise InputError(f"{run}. {remedy}")
    return found[0], [*asides, f"{run}, marked as the paper of {found[0].id}."]


def _submitter(database: store.ExamStore, users: Sequence[dict[str, Any]]) -> Student:
    """The student, found by Gradescope's id or email, and never by what their file says."""
    if len(users) != 1:
        raise InputError("each paper is one student's, so submit it as one student.")
    ids = [str(users[0].get(name) or "") for name in ("sid", "email")]
    people = People(database.students(), not database.edition.has_roster)
    try:
        return people.identify(ids)
    except InputError:
        known = " or ".join(filter(None, ids))
        raise InputError(f"no one paper was issued to {known}. Tell your course's staff.") from None


def _parsed(script: Script, questions: Sequence[MarkedQuestion]) -> tuple[list[str], bool]:
    parts = [part for question in questions for part in question.parts]
    blank = [part.label for part in parts if not (part.typed or part.doubt)]
    unread = [
        f"{part.label} cannot be read: {trouble}"
        for part in parts
        for trouble in dict.fromkeys(
            x.trouble
            for x in responses(part.part, script.answer(part.label, part.part))
            if not x.blank
        )
        if trouble
    ]
    counted = f"It answers {len(parts) - len(blank)} of {len(parts)} parts."
    blanks = [f"Blank: {', '.join(blank)}."] if blank else []
    return [counted, *blanks, *unread], not unread


def _test(question: MarkedQuestion, part: MarkedPart) -> dict[str, Any]:
    flag = "PENDING, for staff to mark: " if part.outcome == Outcome.PENDING else ""
    solution = question.record.solutions[question.parts.index(part)]
    lines = list(_feedback(part, solution))
    return {
        "name": f"{flag}{part.label} {question.record.title}",
        "score": float(part.earned),
        "max_score": float(part.points),
        "status": "passed" if part.share == 1 else "failed",
        "tags": [part.outcome],
        "output": "\n".join(lines),
        "visibility": "after_published",
    } | _with_figures(lines, part.part.answer, solution)


def _with_figures(lines: Sequence[str], *texts: str) -> dict[str, str]:
    """The output as HTML, with the figures of these texts under it. Empty if they have none."""
    rows = [figures_html(row) for text in texts for row in lifted(text).figures.values()]
    text = escape("\n".join(lines))
    return {"output": f"<pre>{text}</pre>{''.join(rows)}", "output_format": "html"} if rows else {}


def _feedback(part: MarkedPart, solution: str) -> Iterator[str]:
    yield f"You typed: {part.typed[:2000]}"
    for mark in part.marks:
        read = f"read as {mark.read_as}, and " if mark.read_as else ""
        slip = f" Probably you {mark.slip}." if mark.slip else ""
        yield f"{mark.outcome.capitalize()}: {read}{mark.reason.rstrip('.')}.{slip}"
    yield f"\nAnswer: {plain(part.part.answer)}\n"
    yield from map(plain, solution.split("\n\n"))


if __name__ == "__main__":
    _root = Path(sys.argv[1])
    write_whole(_root / "results" / "results.json", json.dumps(results(_root), allow_nan=False))
