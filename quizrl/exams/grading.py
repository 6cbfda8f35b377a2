"""Taking in answers, and writing grades, feedback and the key."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from quizrl.exams import store
from quizrl.exams.marks import Result, mark_paper
from quizrl.exams.progress import Progress
from quizrl.exams.regrade import current
from quizrl.exams.roster import Student
from quizrl.exams.sheets import as_text, write_table
from quizrl.exams.submissions import read_submissions
from quizrl.files import write_whole
from quizrl.notation.printer import points
from quizrl.notation.tree import Rational
from quizrl.worksheet.marking import Outcome


@dataclass(frozen=True)
class PartScore:
    outcome: Outcome
    earned: Rational
    typed: str
    remark: str  # the probable slip, or why the answer is pending


@dataclass(frozen=True)
class Score:
    """What is kept of a marked paper once its feedback is written."""

    student: Student
    total: Rational
    most: Rational
    pending: int
    parts: dict[str, PartScore]


def key_table(folder: Path) -> str:
    """Every student's right answers, in the layout that `grade` reads."""
    with store.opened(folder) as database:
        labels, bank = database.labels(), database.bank()
        rows = [["student", *labels]]
        for student in database.students():
            keys = {
                label: part.key
                for question in database.paper(student).questions
                for label, part in zip(
                    question.labels, current(question.record, bank)[0].parts, strict=True
                )
            }
            rows.append([as_text(student.id), *(keys.get(label, "") for label in labels)])
    return write_table(rows)


def grade(
    folder: Path,
    files: Sequence[Path] = (),
    feedback: bool = True,
    progress: Progress | None = None,
) -> list[Score]:
    """Take in the files, all or none, and then mark everything that has been handed in."""
    progress = progress or Progress()
    with store.opened(folder, writing=True) as database:
        students, labels, bank = database.students(), database.labels(), database.bank()
        for path in files:
            for student, answers in read_submissions(path, students, labels, progress):
                database.add_submission(student, path.name, answers)
    results = folder / "results"
    with store.opened(folder, writing=True) as database:
        settings, scores, notes = database.settings(), [], Counter[str]()
        for student in progress.track(students, "Marking"):
            if (typed := database.answers(student)) is None:
                continue
            result = mark_paper(database.paper(student), typed, settings, bank)
            notes.update(question.note for question in result.questions if question.note)
            scores.append(_score(result))
            if feedback:
                from quizrl.render.pages import page  # slow to import

                text = page("feedback.html", blueprint=settings, result=result)
                write_whole(results / "feedback" / f"{student.file_name}.html", text)
        table = write_table(_grade_rows(students, scores, labels))
        write_whole(results / "grades.csv", "\ufeff" + table)
    if not feedback and (results / "feedback").exists():
        progress.notice(f"The pages in {results / 'feedback'} are from an earlier run.")
    for note, count in notes.items():
        progress.notice(f"On {count} of the papers, {note}.")
    return scores


def _score(result: Result) -> Score:
    parts = {}
    for part in result.parts:
        remarks = (m.reason if m.outcome == Outcome.PENDING else m.slip for m in part.marks)
        remark = "; ".join(dict.fromkeys(filter(None, remarks)))
        parts[part.label] = PartScore(part.outcome, part.earned, part.typed, remark)
    return Score(result.student, result.total, result.most, result.pending, parts)


def _grade_rows(
    students: Sequence[Student], scores: Sequence[Score], labels: Sequence[str]
) -> Iterator[list[str]]:
    """A student who handed in nothing is absent, not zero. A pending part has no points yet."""
    yield ["student", "name", "status", "total", "max", "pending", *labels]
    by_student = {score.student: score for score in scores}
    for student in students:
        who = [as_text(student.id), as_text(student.name)]
        if (score := by_student.get(student)) is None:
            yield [*who, "absent", *[""] * (3 + len(labels))]
            continue
        settled = {
            k: points(p.earned) for k, p in score.parts.items() if p.outcome != Outcome.PENDING
        }
        totals = [points(score.total), points(score.most), str(score.pending)]
        status = "provisional" if score.pending else "final"
        yield [*who, status, *totals, *(settled.get(label, "") for label in labels)]
