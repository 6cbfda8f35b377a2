"""A run of grading over the whole class, and the table of keys."""

import hashlib
from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import cache, partial
from importlib.metadata import version as release_of
from itertools import cycle, islice
from pathlib import Path

from quizrl.database import exclusive
from quizrl.errors import InputError
from quizrl.exams import store
from quizrl.exams.counted_work import Hold, Work, counted_work
from quizrl.exams.decisions import Correction
from quizrl.exams.marks.amendments import amended
from quizrl.exams.marks.examiner import Examiner
from quizrl.exams.marks.scores import Graded, Score, changes, scored
from quizrl.exams.marks.script import FAILED, Script
from quizrl.exams.progress import Progress
from quizrl.exams.roster import Student
from quizrl.exams.spreadsheets import VERSION
from quizrl.files import staged
from quizrl.parallel import mapped, workers_for
from quizrl.render import images
from quizrl.spreadsheets import as_text, write_table

RESULTS, FEEDBACK = "results", "feedback"
# Writes files for the students, given `grade`'s `feedback`, and gives their paths by student.
GiveBack = Callable[[store.ExamStore, Sequence[Score], Progress, bool | None], Mapping[str, Path]]
Corrections = dict[int, Correction]
_BATCH = 20  # scripts that one process marks at a time
_SECONDS = 0.003  # about what one question takes, and as much again for its feedback


def examiner(database: store.ExamStore) -> Examiner:
    edition, corrections = database.edition, list(database.corrections().values())
    versions = {letter: database.questions(letter) for letter in edition.versions}
    return Examiner(edition.settings, database.bank(), corrections, versions)


def work_of(database: store.ExamStore, student: Student) -> Work:
    return counted_work(database.submissions(student.id), database.due())


def is_markable(database: store.ExamStore, student: Student, work: Work) -> bool:
    """Whether the student has answers, or has a mark by hand although there are none."""
    if not work.lack:
        return True
    has_paper = not database.edition.versions or work.contents.version or work.contents.variants
    return bool(has_paper) and any(x.is_mark for x in database.latest_rulings(student.id).values())


def paper_of(database: store.ExamStore, student: Student, work: Work, number: int = 0) -> str:
    """The paper that they sat, or that a question came from: a quiz may draw each from another."""
    if drawn := work.contents.variants:
        return (drawn.get(number) or max(drawn.values())) if number else ""
    if database.edition.versions and not work.contents.version:
        remedy = "Grade a sheet that has it, with their points or answers."
        raise InputError(f"the version that {student.id} sat is not known. {remedy}")
    return work.contents.version if database.edition.versions else student.id


def script_of(
    database: store.ExamStore,
    student: Student,
    work: Work | None = None,
    numbers: Sequence[int] = (),
) -> Script:
    """All that it takes to mark one student's questions with these numbers, or all of them."""
    work = work or work_of(database, student)
    paper, numbers = paper_of(database, student, work), numbers or database.numbers
    questions = [database.question(paper_of(database, student, work, n), n) for n in numbers]
    rulings = database.rulings(student.id)
    is_refused = Hold.LATE in work.held.values()
    return Script(
        student, paper, questions, work.contents, rulings, work.late, work.lack, is_refused
    )


def basis_of(
    database: store.ExamStore, student: Student, work: Work, made: Corrections | None = None
) -> str:
    """A digest of all that their marks depend on, other than the families' own code."""
    decided = database.rulings(student.id), database.corrections() if made is None else made
    own = student.name, work.contents, work.late, work.lack, list(work.held.values())
    return hashlib.sha256(ascii((_release(), decided, own)).encode()).hexdigest()[:32]


@cache
def _release() -> str:
    return release_of("quizrl")


def key_table(folder: Path) -> str:
    """Every student's right answers, or every version's, in the layout that `grade` reads."""
    with store.opened(folder) as database:
        labels, marker, edition = list(database.points), examiner(database), database.edition
        students = database.students() if edition.has_roster else map(Student, edition.versions)
        if not edition.versions:
            papers = set(database.papers())
            students = [student for student in students if student.id in papers]
        rows = [["student", VERSION, *labels] if edition.versions else ["student", *labels]]
        for student, turn in zip(students, cycle(edition.versions or [""])):
            version = turn and (work_of(database, student).contents.version or turn)
            questions = (marker.solved(x)[0] for x in database.questions(version or student.id))
            keys = {f"{q.number}{p.label}": p.key for q in questions for p in q.record.parts}
            rows.append([as_text(student.id), *version, *(keys.get(x, "") for x in labels)])
    return write_table(rows)


def grade(
    folder: Path,
    progress: Progress,
    first: Callable[[store.ExamStore], object] | None = None,
    feedback: bool | None = True,
    dry_run: bool = False,
    only_changed: bool = False,
    give_back: GiveBack = lambda *_: {},
) -> Graded:
    """Commit `first`, mark a snapshot of the exam, write the results, and commit the marks.

    Others may write to the exam meanwhile. Runs take turns, so none undoes a later one's results.
    With `feedback` None, the pages are written only if some are there. A dry run keeps nothing.
    With `only_changed`, a paper whose answers and rulings are as they were keeps its last marks,
    but for the questions that a correction made by `first` reaches.
    """

    def changed_first(database: store.ExamStore) -> Corrections | None:
        earlier = database.corrections() if only_changed else None
        if first:
            first(database)
        return earlier

    if dry_run:
        with store.opened(folder, snapshot=True) as snapshot:
            return _mark_class(snapshot, None, progress, changed_first(snapshot))
    from quizrl.exams.results import write_results  # slow to import

    with store.opened(folder, writing=True) as database:
        earlier = changed_first(database)
    results, file = folder / RESULTS, folder / store.FILE_NAME
    results.mkdir(exist_ok=True)
    with exclusive(results / ".lock"):
        has_pages, modified = (results / FEEDBACK).exists(), file.stat().st_mtime_ns
        asked, feedback = feedback, has_pages if feedback is None else feedback
        with store.opened(folder, snapshot=True) as snapshot, staged(results) as draft:
            pages = draft / FEEDBACK if feedback else None
            graded = _mark_class(snapshot, pages, progress, earlier)
            graded = graded._replace(returned=give_back(snapshot, graded.scores, progress, asked))
            upload = write_results(draft, snapshot, graded, pages and results / FEEDBACK)
        with store.opened(folder, writing=True) as database:
            if file.stat().st_mtime_ns != modified:
                progress.notice(
                    "The exam was changed while it was being marked. The change is kept, but is "
                    f"not in these results. To bring them up to date: quizrl grade {folder}"
                )
            for score in graded.remarked:
                database.keep_score(score)
    if has_pages and not feedback:
        progress.notice(f"The pages in {results / FEEDBACK} are from an earlier run.")
    return graded._replace(upload=upload)


def _mark_class(
    database: store.ExamStore, pages: Path | None, progress: Progress, earlier: Corrections | None
) -> Graded:
    """Writes each student's feedback in `pages`, and nothing to the database.

    With the `earlier` corrections, the last run's marks stand wherever they still hold.
    """
    works = {student: work_of(database, student) for student in database.submitters()}
    present = {x: work for x, work in works.items() if is_markable(database, x, work)}
    bases = {x: basis_of(database, x, work) for x, work in present.items()}
    found = {} if earlier is None else _kept_scores(database, bases, pages)
    stale = {x: work for x, work in present.items() if x not in found}
    changed, new = {}, set()
    for score in progress.track(_scores(database, stale, pages, earlier), "Marking", len(stale)):
        who, last = score.student.id, database.last_marks(score.student.id)
        if not last:
            new.add(who)
        elif differences := changes(last, score):
            changed[who] = differences
        found[score.student] = score._replace(basis=bases[score.student])
        for label in score.lapsed:
            if label not in last or last[label].typed != score.parts[label].typed:
                progress.notice(
                    f"{who}: the answer to {label} has changed since it was marked by hand, "
                    "so the new one is marked afresh."
                )
        if failed := {k: x.remark for k, x in score.parts.items() if FAILED in x.remark}:
            progress.notice(f"{who}: pending in {', '.join(failed)}, as {min(failed.values())}.")
    scores = [found[student] for student in present]
    notes = Counter(note for score in scores for note in score.notes)
    for note, count in notes.items():
        progress.notice(f"On {count} of the papers, {note}.")
    is_drawn = database.is_numbered and not all(score.paper for score in scores)
    enrolled = list(works) if is_drawn else database.students()  # or the copies would be absent
    unread = {x: work for x, work in works.items() if work.is_unread and x not in present}
    absent = [x for x in enrolled if x not in present and x not in unread]
    held = [x for x, work in works.items() if set(work.held.values()) - {Hold.DISPUTED}]
    remarked = [found[student] for student in stale]
    return Graded(scores, changed, enrolled, absent, list(unread), held, new, remarked)


def _kept_scores(
    database: store.ExamStore, bases: Mapping[Student, str], pages: Path | None
) -> dict[Student, Score]:
    """Those that were marked from these bases. If `pages` are wanted, each must have its own."""
    kept = filter(None, (database.last_score(x, basis) for x, basis in bases.items()))
    return {x.student: x for x in kept if not pages or _has_page(database, x)}


def _has_page(database: store.ExamStore, score: Score) -> bool:
    page = database.folder / RESULTS / FEEDBACK / f"{score.student.file_name}.html"
    return score.has_page and page.exists()


def _scores(
    database: store.ExamStore,
    works: Mapping[Student, Work],
    pages: Path | None,
    earlier: Corrections | None,
) -> Iterator[Score]:
    edition, now = database.edition, database.corrections()
    changed = [] if earlier is None else [x for _, x in earlier.items() ^ now.items()]
    bases = {x: basis_of(database, x, work, earlier) for x, work in works.items() if changed}
    kept = _kept_scores(database, bases, pages)
    scripts = ((script_of(database, x, work), kept.get(x)) for x, work in works.items())
    batches = iter(lambda: list(islice(scripts, _BATCH * (5 if edition.versions else 1))), [])
    workers = workers_for(len(works) * len(edition.slots) * _SECONDS * (2 if pages else 1))
    marking = partial(_batch, database.folder, examiner(database), pages, changed)
    for batch in mapped(marking, batches, workers):
        yield from batch


def _batch(
    exam: Path,
    marker: Examiner,
    pages: Path | None,
    changed: Sequence[Correction],
    scripts: Sequence[tuple[Script, Score | None]],
) -> list[Score]:
    """Each script comes with its score from before the `changed` corrections, if it has one."""
    images.look_in(exam)
    scores = []
    for script, kept in scripts:
        score = kept and amended(marker, script, kept, changed)
        if not score or (pages and not score.has_page):
            questions = marker.mark(script)
            score = scored(script, questions)._replace(has_page=bool(pages))
            if pages:
                from quizrl.exams.results.feedback import write_feedback  # slow to import

                write_feedback(pages, marker.settings, script, score, questions)
        scores.append(score)
    return scores
