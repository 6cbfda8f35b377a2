"""Marking all that has been handed in, and writing the results and the key."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import nullcontext
from functools import partial
from itertools import cycle, islice
from pathlib import Path

from quizrl.exams import store
from quizrl.exams.marked import MarkedQuestion, Script
from quizrl.exams.marks import Examiner
from quizrl.exams.progress import Progress
from quizrl.exams.roster import Student
from quizrl.exams.scores import Graded, Score, changes, scored
from quizrl.exams.sheets import as_text, write_table
from quizrl.exams.submissions import VARIANT, VERSION, Work, counting
from quizrl.exams.times import shown
from quizrl.files import staged
from quizrl.parallel import mapped, workers_for

RESULTS, FEEDBACK = "results", "feedback"
_BATCH = 20  # scripts that one process marks at a time
_SECONDS = 0.003  # about what one question takes, and as much again for its feedback


def examiner(database: store.Store) -> Examiner:
    edition, corrections = database.edition, list(database.corrections().values())
    versions = {letter: database.questions(letter) for letter in edition.versions}
    return Examiner(edition.settings, database.bank(), corrections, versions)


def work_of(database: store.Store, student: Student) -> Work:
    return counting(database.submissions(student.id), database.due())


def script_of(database: store.Store, student: Student, work: Work) -> Script:
    """A learning system may have drawn each question from another paper."""
    answers, numbers = work.answers, range(1, len(database.edition.slots) + 1)
    drawn = [answers.get(f"{number}{VARIANT}", "") for number in numbers]
    paper = "" if any(drawn) else answers[VERSION] if database.edition.versions else student.id
    questions = [
        database.question(x or paper or max(drawn), n) for n, x in enumerate(drawn, start=1)
    ]
    return Script(student, paper, questions, answers, database.rulings(student.id), work.late)


def key_table(folder: Path) -> str:
    """Every student's right answers, or every version's, in the layout that `grade` reads."""
    with store.opened(folder) as database:
        labels, marker, edition = list(database.points), examiner(database), database.edition
        students = database.students() if edition.has_roster else map(Student, edition.versions)
        if not edition.versions:
            papers = set(database.papers())
            students = [student for student in students if student.id in papers]
        rows = [["student", *[VERSION] * bool(edition.versions), *labels]]
        for student, turn in zip(students, cycle(edition.versions or [""])):
            version = turn and work_of(database, student).answers.get(VERSION, turn)
            questions = (marker.solved(x)[0] for x in database.questions(version or student.id))
            keys = {f"{q.number}{p.label}": p.key for q in questions for p in q.record.parts}
            rows.append([as_text(student.id), *version, *(keys.get(x, "") for x in labels)])
    return write_table(rows)


def grade(
    folder: Path,
    progress: Progress,
    first: Callable[[store.Store], object] | None = None,
    feedback: bool | None = True,
    dry_run: bool = False,
) -> Graded:
    """Do `first`, which is kept even if the rest fails, and then mark all that is handed in.

    With `feedback` None, the pages are written only if some are there. A dry run keeps nothing.
    """
    results = folder / RESULTS
    with store.opened(folder, writing=True) as database:
        if first:
            first(database)
        if not dry_run:
            database.commit()
        has_pages = (results / FEEDBACK).exists()
        feedback = has_pages if feedback is None else feedback
        with nullcontext() if dry_run else staged(results) as draft:
            pages = draft / FEEDBACK if draft and feedback else None
            graded = _marked(database, pages, progress)
            if draft:
                from quizrl.exams.results import write_results  # slow to import

                write_results(draft, database, graded, feedback)
        if dry_run:
            database.connection.rollback()
        elif has_pages and not feedback:
            progress.notice(f"The pages in {results / FEEDBACK} are from an earlier run.")
    return graded


def _marked(database: store.Store, pages: Path | None, progress: Progress) -> Graded:
    students, edition = database.submitters(), database.edition
    scripts = _scripts(database, students, progress)
    batches = iter(lambda: list(islice(scripts, _BATCH * (5 if edition.versions else 1))), [])
    workers = workers_for(len(students) * len(edition.slots) * _SECONDS * (2 if pages else 1))
    done = mapped(partial(_batch, examiner(database), pages), batches, workers)
    scores, changed, notes = [], {}, Counter[str]()
    for score in progress.track((x for batch in done for x in batch), "Marking", len(students)):
        if found := changes(database.last_marks(score.student.id), score):
            changed[score.student.id] = found
        database.keep_marks(score.student.id, score.parts)
        for notice in score.notices:
            progress.notice(notice)
        notes.update(score.notes)
        scores.append(score)
    for note, count in notes.items():
        progress.notice(f"On {count} of the papers, {note}.")
    present = set(students)
    is_drawn = database.is_numbered and not all(score.paper for score in scores)
    enrolled = students if is_drawn else database.students()  # or else the copies would be absent
    return Graded(scores, changed, enrolled, [x for x in enrolled if x not in present])


def _scripts(
    database: store.Store, students: Iterable[Student], progress: Progress
) -> Iterator[Script]:
    for student in students:
        work = work_of(database, student)
        for late in work.held[-1:]:
            when = f"handed in at {shown(late.time)}" if late.time else "taken in"
            progress.notice(
                f"{student.id}: {late.source} was {when} after the due time, so their earlier work "
                f"counts. To accept it: quizrl review {database.folder} {student.id} --accept-late"
            )
        yield script_of(database, student, work)


def _batch(
    marker: Examiner,
    pages: Path | None,
    scripts: Sequence[Script],
) -> list[Score]:
    scores = []
    for script in scripts:
        questions = marker.mark(script)
        scores.append(scored(script, questions, list(_lapsed(script, questions))))
        if pages:
            from quizrl.exams.results.feedback import write_feedback  # slow to import

            write_feedback(pages, marker.settings, scores[-1], questions)
    return scores


def _lapsed(script: Script, questions: Sequence[MarkedQuestion]) -> Iterator[str]:
    for part in (part for question in questions for part in question.parts):
        ruling = script.rulings.get(part.label)
        if ruling and ruling.typed != part.typed and (ruling.read_as or ruling.share is not None):
            yield (
                f"{script.student.id}: the answer to {part.label} has changed since it was marked "
                "by hand, so the new one is marked afresh."
            )
