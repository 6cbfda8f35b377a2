"""What waits for a person, and their rulings. Each ruling is stored as soon as it is made."""

from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from quizrl.bank.record import Record
from quizrl.errors import InputError, unknown
from quizrl.exams import store
from quizrl.exams.counted_work import Work, counted_work
from quizrl.exams.decisions import Ruling, pool_items, read_points
from quizrl.exams.intake.identities import find_student
from quizrl.exams.labels import as_part, place_of, question_of, read_label
from quizrl.exams.marks import grader
from quizrl.exams.marks.script import MarkedPart, MarkedQuestion, Script
from quizrl.exams.roster import Student
from quizrl.exams.submissions import Submission
from quizrl.notation.tree import Rational
from quizrl.worksheet.marking import Outcome

NO_VERDICT = "give the points, or say how to read the answer."
KEYS_DIFFER = "their keys differ, so say how to read it, or take each alone."


@dataclass(frozen=True)
class ReviewCase:
    student: Student
    question: MarkedQuestion
    part: MarkedPart

    @property
    def record(self) -> Record:
        return self.question.record

    @property
    def reason(self) -> str:
        waiting = (mark.reason for mark in self.part.marks if mark.outcome == Outcome.PENDING)
        return "; ".join(dict.fromkeys(waiting))

    @property
    def earlier(self) -> list[MarkedPart]:
        return self.question.parts[: self.question.parts.index(self.part)]

    @property
    def fingerprint(self) -> object:
        """Equal for two cases that must get the same mark, if the same text was typed."""
        part = self.part
        mistakes = [x.typed for x in self.earlier if x.outcome != Outcome.RIGHT]
        return part.part.prompt, part.part.answer, part.points, self.reason, *mistakes


def are_alike(cases: Sequence[ReviewCase]) -> bool:
    return len({case.fingerprint for case in cases}) == 1


def waiting(folder: Path, among: Collection[str] | None = None) -> list[ReviewCase]:
    """The pending answers of the students with these ids, or of all."""
    with store.opened(folder) as database:
        students = (x for x in database.submitters() if among is None or x.id in among)
        scripts = (script for x in students if (script := _unsettled(database, x)))
        return [case for case in _cases(database, scripts) if case.part.outcome == Outcome.PENDING]


def _unsettled(database: store.ExamStore, student: Student) -> Script | None:
    """The student's script, cut to the questions that may be pending, or None if none may be."""
    work = grader.work_of(database, student)
    if not grader.is_markable(database, student, work):
        return None
    last = database.last_score(student, grader.basis_of(database, student, work))
    if last and not last.pending:
        return None
    parts = last.parts if last else {}
    numbers = {question_of(k) for k, part in parts.items() if part.outcome == Outcome.PENDING}
    return grader.script_of(database, student, work, sorted(numbers))


def _cases(database: store.ExamStore, scripts: Iterable[Script]) -> Iterator[ReviewCase]:
    marker = grader.examiner(database)
    for script in scripts:
        for question in marker.mark(script):
            yield from (ReviewCase(script.student, question, part) for part in question.parts)


def folded(typed: str) -> str:
    """The same for texts that differ only in case and spacing."""
    return " ".join(typed.casefold().split())


def grouped(cases: Iterable[ReviewCase]) -> list[list[ReviewCase]]:
    """The cases with the same text for the same part, in the order of the paper."""
    groups: dict[tuple[object, ...], list[ReviewCase]] = {}
    for case in cases:
        label, typed = case.part.label, folded(case.part.typed)
        own = case.student.id if case.part.is_on_paper or case.part.doubt else ""
        groups.setdefault((place_of(label), typed, own), []).append(case)
    return [groups[key] for key in sorted(groups, key=lambda key: (key[0], -len(groups[key])))]


def ruling_on(case: ReviewCase, points: str = "", read_as: str = "", comment: str = "") -> Ruling:
    part, share = case.part, None
    if read_as.strip() and part.is_on_paper:
        raise InputError(f"{part.label} was marked on paper, so give its points.")
    if points:
        given = read_points(points)
        if not 0 <= given <= part.points:
            raise InputError(f"give {part.label} from 0 to {part.points} points.")
        share = given / part.points if part.points else Rational(0)
    return Ruling(case.student.id, part.label, part.typed, share, read_as.strip(), comment.strip())


def rulings_on(
    group: Sequence[ReviewCase], points: str, read_as: str, comment: str = ""
) -> list[Ruling]:
    """A ruling for each case. Points above zero need all of them to have the same key."""
    if not (points.strip() or read_as.strip()):
        raise InputError(NO_VERDICT)
    rulings = [ruling_on(case, points.strip(), read_as, comment) for case in group]
    if rulings[0].share and not are_alike(group):
        raise InputError(KEYS_DIFFER)
    return rulings


def rule(folder: Path, rulings: Iterable[Ruling]) -> None:
    with store.opened(folder, writing=True) as database:
        database.add_rulings([with_earlier_reading(database, x) for x in rulings])


def with_earlier_reading(database: store.ExamStore, ruling: Ruling) -> Ruling:
    """The ruling to store. If it gives points, it keeps the last `read_as`, for follow-through."""
    return _keeping_reading(*_placed(database, ruling))


def _keeping_reading(ruling: Ruling, old: Ruling | None) -> Ruling:
    if old and old.typed == ruling.typed and ruling.share is not None:
        return replace(ruling, read_as=ruling.read_as or old.read_as)
    return ruling


def _placed(database: store.ExamStore, ruling: Ruling) -> tuple[Ruling, Ruling | None]:
    """The ruling with its `paper`, and the last one on the same part of that paper."""
    work = grader.work_of(database, database.student(ruling.student))
    paper = work.contents.homework_paper(ruling.label, ruling.student)
    earlier = (x for x in reversed(database.rulings(ruling.student)) if x.label == ruling.label)
    return replace(ruling, paper=paper), next((x for x in earlier if x.paper in ("", paper)), None)


def _case(database: store.ExamStore, who: str, title: str) -> ReviewCase:
    script = grader.script_of(database, find_student(database, who))
    cases = {case.part.label: case for case in _cases(database, [script])}
    named = read_label(title, database.points)[0]
    if named not in cases and named and (whole := str(question_of(named))) in cases:
        remedy = f"Rule on {whole}, or grade a sheet with the points of each part."
        raise InputError(f"question {whole} has only a total. {remedy}")
    if not (label := as_part(named, cases)):
        raise unknown("part", title, cases)
    return cases[label]


def one_part(folder: Path, who: str, title: str) -> tuple[ReviewCase, str]:
    """A student's marked part, and its name if it is an item of a pool."""
    with store.opened(folder) as database:
        case = _case(database, who, title)
        script, label = grader.script_of(database, case.student), case.part.label
        return case, pool_items(script.questions[question_of(label) - 1].opened()).get(label, "")


def history(folder: Path, who: str) -> tuple[list[Submission], Work, list[ReviewCase]]:
    """All that a student has handed in, what of it counts, and its marks."""
    with store.opened(folder) as database:
        student = find_student(database, who)
        submissions = database.submissions(student.id)
        work = counted_work(submissions, database.due())
        is_marked = grader.is_markable(database, student, work)
        marked = [grader.script_of(database, student, work)] if is_marked else []
        return submissions, work, list(_cases(database, marked))


def accept_late(database: store.ExamStore, who: str) -> None:
    student = find_student(database, who)
    if not database.submissions(student.id):
        raise InputError(f"{student.id} has handed nothing in. Grade a file of theirs first.")
    database.accept(student.id)


def override(
    database: store.ExamStore, who: str, title: str, points: str, read_as: str, comment: str | None
) -> None:
    """Rule on any part. A comment alone leaves the mark, and nothing at all clears the ruling."""
    case = _case(database, who, title)
    ruling, old = _placed(database, ruling_on(case, points, read_as, comment or ""))
    if old:
        if points or read_as:
            ruling = replace(ruling, comment=old.comment) if comment is None else ruling
        elif comment is not None:
            ruling = replace(old, comment=ruling.comment)
    database.add_rulings([_keeping_reading(ruling, old)])
