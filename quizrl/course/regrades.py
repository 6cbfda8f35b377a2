"""A student's request to have one part marked again. Any later ruling on the part answers it."""

from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from quizrl.course.folder import CourseAccount
from quizrl.course.records import Attempt, Person
from quizrl.course.store import CourseStore, Coursework
from quizrl.errors import InputError
from quizrl.exams import store
from quizrl.exams.labels import question_of
from quizrl.exams.marks.script import MarkedPart
from quizrl.exams.submissions import Contents, Request
from quizrl.notation.printer import points
from quizrl.notation.tokens import MAX_LENGTH
from quizrl.worksheet.marking import Outcome


class Regrade(NamedTuple):
    request: Request
    is_answered: bool


def requests_in(attempt: Attempt | None) -> dict[str, Request]:
    """The latest about each part."""
    stored = attempt.data.get("requests", {}) if attempt else {}
    return {label: Request(*fields) for label, fields in stored.items()}


def regrades_of(folder: Path, person: Person, attempt: Attempt | None) -> dict[str, Regrade]:
    if not (requests := requests_in(attempt)):
        return {}
    with store.opened(folder) as database:
        log = database.log("student", person.id)
    return {label: Regrade(x, x.is_answered(label, log)) for label, x in requests.items()}


def may_ask(part: MarkedPart, earlier: Mapping[str, Regrade]) -> bool:
    """Whether it has lost points, and no request about it waits or was about this same answer."""
    old = earlier.get(part.label)
    is_new = not old or (old.is_answered and old.request.typed != part.typed)
    return is_new and part.outcome != Outcome.PENDING and bool(part.points) and part.share < 1


def ask(account: CourseAccount, assignment: int, part: MarkedPart, reason: str) -> None:
    """The same request, made again, changes nothing."""
    if not 0 < len(reason := reason.strip()) <= MAX_LENGTH:
        raise InputError(f"give your reason, in {MAX_LENGTH:,} characters at most.")
    folder, who = account.course.exam_folder(assignment), account.person
    with store.opened(folder) as database:
        log = database.log("student", who.id)
    new = Request(reason, part.typed, points(part.earned), max((x.id for x in log), default=0))
    with account.opened() as work:
        attempt = work.course.attempt(assignment, who.number)
        requests = requests_in(attempt)
        if (old := requests.get(part.label)) and (old.reason, old.typed) == (reason, part.typed):
            return
        earlier = {k: Regrade(x, x.is_answered(k, log)) for k, x in requests.items()}
        if not (attempt and attempt.version and may_ask(part, earlier)):
            why = "you have asked already" if old else "it has no lost points to ask about"
            raise InputError(f"{part.label} cannot be regraded: {why}.")
        data = {**attempt.data, "requests": requests | {part.label: new}}
        work.course.keep_attempt(replace(attempt, data=data, version=attempt.version + 1))


def withdraw(work: Coursework, assignment: int, question: int) -> None:
    """Forget the requests about a question, since the desk may next show another variant of it."""
    attempt = work.course.attempt(assignment, work.person.number)
    requests = requests_in(attempt)
    kept = {label: x for label, x in requests.items() if question_of(label) != question}
    if attempt and kept != requests:
        data = {**attempt.data, "requests": kept}
        work.course.keep_attempt(replace(attempt, data=data, version=attempt.version + 1))


def count_waiting(rows: CourseStore, assignment: int, folder: Path, among: set[int]) -> int:
    """The unanswered requests of the people who have these numbers."""
    asking = [x for x in rows.attempts_with(assignment, "requests") if x.person in among]
    found = (regrades_of(folder, who, x) for x in asking if (who := rows.person(x.person)))
    return sum(not x.is_answered for own in found for x in own.values())


def with_requests(contents: Contents, attempt: Attempt) -> Contents:
    """The answers with the requests about them, for the marking desk."""
    asked = {k: replace(contents.answer(k), request=x) for k, x in requests_in(attempt).items()}
    return replace(contents, answers={**contents.answers, **asked})
