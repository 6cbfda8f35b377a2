"""What a course does unasked: it closes overdue exams, marks what has changed, and draws papers."""

import logging
import time
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import partial
from itertools import chain, islice
from pathlib import Path
from typing import TypeVar

from quizrl.course import papers, regrades, runs, sittings
from quizrl.course.folder import Course
from quizrl.course.homework_marks import HomeworkMarks, Prices
from quizrl.course.records import Assignment, Person, Total
from quizrl.course.store import CourseStore, Coursework
from quizrl.course.windows import window_of
from quizrl.database import StorageError, exclusive
from quizrl.exams import store
from quizrl.exams.marks import grader
from quizrl.exams.marks.examiner import Examiner
from quizrl.exams.marks.scores import Score, scored, to_hundredths
from quizrl.exams.marks.script import Script
from quizrl.exams.submissions import Origin, Submission, Timing
from quizrl.parallel import mapped, workers_for
from quizrl.render import images

T = TypeVar("T")

_BATCH = 50  # students whose rows are written at a time
_MARKED_AT_ONCE = 10  # scripts that are sent to one process
_SECONDS_EACH = 0.003  # about what marking a question takes
_PAUSE = 1  # second between rounds
_LOCK = ".marking"
_SOURCE = "the course's pages"
_log = logging.getLogger("quizrl")


@dataclass
class _Seen:
    """An exam folder as it was last marked."""

    checksums: dict[str, int] = field(default_factory=dict)  # by student
    modified: int | None = None  # of exam.db, if that was long enough ago to tell a later change


class Marker:
    """One that `is_awaited` uses every core. A server's leaves them to the students."""

    def __init__(self, course: Course, is_awaited: bool = False) -> None:
        self.course, self._is_awaited = course, is_awaited
        self._seen: dict[int, _Seen] = {}
        self._drawn: dict[int, set[str]] = {}  # who has a paper, by assignment
        self._failing: set[str] = set()
        self._is_blocked = False

    def settle(self) -> None:
        """Bring every total up to date. Markers of one course take turns."""
        self._close_overdue()
        with exclusive(self.course.folder / _LOCK):
            for assignment in self._assignments():
                self._update(assignment)

    def draw_papers(self, assignment: Assignment) -> bool:
        """Draw a few of the papers that are missing. Returns whether there were any."""
        folder = self.course.exam_folder(assignment.number)
        if assignment.number not in self._drawn:
            with store.opened(folder) as database:
                self._drawn[assignment.number] = set(database.papers())
        drawn = self._drawn[assignment.number]
        with self.course.opened() as rows:
            missing = [x for x in rows.students() if x.id not in drawn][:_BATCH]
        if missing:
            papers.draw_papers(folder, missing)
            drawn.update(x.id for x in missing)
        return bool(missing)

    def work(self) -> bool:
        """One round. A failure stops only its own assignment. Returns whether more is waiting."""
        is_busy = False
        with self._logged("Exams cannot be closed"):
            self._close_overdue()
        for assignment in reversed(self._assignments()):
            with self._logged(f"{assignment.title} cannot be marked"):
                with exclusive(self.course.folder / _LOCK):
                    self._update(assignment)
                is_busy = is_busy or (not assignment.is_released and self.draw_papers(assignment))
        return is_busy

    @contextmanager
    def _logged(self, what: str) -> Iterator[None]:
        """Logs a failure, once for as long as it lasts, and goes on."""
        try:
            yield
            self._failing.discard(what)
        except Exception as error:
            if what not in self._failing:
                _log.error("%s for now: %s", what, error)
            self._failing.add(what)

    def _assignments(self) -> list[Assignment]:
        with self.course.opened() as rows:
            return rows.assignments()

    def _close_overdue(self) -> None:
        """Close the sittings whose time is up. After a failure to write, their grace restarts."""
        was_blocked, self._is_blocked = self._is_blocked, True
        with self.course.opened() as rows:
            due = [x for x in rows.assignments() if sittings.overdue(rows, x)]
        if due:
            with self.course.opened(writing=True) as rows:
                if was_blocked:
                    sittings.note_recovery(rows)
                for assignment in due:
                    sittings.close_overdue(rows, assignment)
        self._is_blocked = False

    def _update(self, assignment: Assignment) -> None:
        decided = self._mark(assignment, self._file(assignment))
        if assignment.is_exam:
            return
        if outdone := [x for x in decided if self._has_better_variant(assignment, x)]:
            with self.course.opened(writing=True) as rows:
                for person in outdone:
                    rows.mark_again(assignment.number, person.number)
            self._mark(assignment, self._file(assignment))

    def _has_better_variant(self, assignment: Assignment, person: Person) -> bool:
        """Whether staff's decisions have made another variant of their homework the best."""
        with self.course.opened() as rows:
            own = runs.runs_of(rows.attempt(assignment.number, person.number))
            if not any(variants[1:] for variants in own.values()):
                return False
            prices = Prices(assignment.terms, window_of(rows, assignment, person).due)
        with store.opened(self.course.exam_folder(assignment.number)) as database:
            marks = HomeworkMarks(database, person, prices)
            return marks.counted(own, is_filed=True) != marks.counted(own, is_filed=False)

    def _file(self, assignment: Assignment) -> dict[int, int]:
        """Copy changed attempts to the exam folder. Gives their versions by the person's number."""
        with self.course.opened() as rows:
            versions = rows.unmarked(assignment.number)
            people = filter(None, map(rows.person, versions))
            done = [(x, self._submission(rows, assignment, x)) for x in people]
        for batch in _batches(done):
            with store.opened(self.course.exam_folder(assignment.number), writing=True) as database:
                for person, submission in batch:
                    database.enrol(person.student)
                    database.replace_submissions(submission)
        return versions

    def _submission(self, rows: CourseStore, assignment: Assignment, person: Person) -> Submission:
        attempt = rows.attempt(assignment.number, person.number)
        assert attempt
        if sitting := assignment.is_exam and sittings.sitting_of(rows, assignment, person):
            contents = sitting.contents(Coursework(rows, person))
        else:
            prices = Prices(assignment.terms, window_of(rows, assignment, person).due)
            with store.opened(self.course.exam_folder(assignment.number)) as database:
                contents = HomeworkMarks(database, person, prices).contents(runs.runs_of(attempt))
        time = attempt.closed or rows.now
        origin = Origin(_SOURCE, time, time, Timing.ON_TIME, "", True)
        return Submission(person.id, regrades.with_requests(contents, attempt), origin)

    def _mark(self, assignment: Assignment, filed: Mapping[int, int]) -> list[Person]:
        """Mark the papers that were `filed` or ruled on. Returns who was only ruled on."""
        number, folder = assignment.number, self.course.exam_folder(assignment.number)
        seen = self._seen.setdefault(number, _Seen())
        modified, looked = (folder / store.FILE_NAME).stat().st_mtime_ns, time.time_ns()
        if modified == seen.modified and not filed:
            return []
        with self.course.opened() as rows:
            people, totals = rows.people(), rows.totals(number)
        with store.opened(folder, snapshot=True) as snapshot:
            checksums, bases = snapshot.checksums(), snapshot.last_bases()
            changed = (x for x in people if checksums.get(x.id) != seen.checksums.get(x.id))
            stale = list({*changed, *(x for x in people if x.number in filed)})
            scores = _scores(snapshot, stale, self._is_awaited)
            for batch in _batches(zip(stale, scores, strict=True)):
                if new := [x for who, x in batch if x and x.basis != bases.get(who.id)]:
                    with store.opened(folder, writing=True) as database:
                        for score in new:
                            database.keep_score(score)
                with self.course.opened(writing=True) as rows:
                    for person, found in batch:
                        old = totals.get(person.number)
                        version = filed.get(person.number, old.version if old else 0)
                        if found:
                            points, most = to_hundredths(found.total), to_hundredths(found.most)
                            total = points, most, found.pending, version
                            rows.keep_total(Total(number, person.number, *total))
                        elif old:
                            rows.drop_total(number, person.number)
        seen.checksums = checksums
        seen.modified = modified if looked - modified > 2e9 else None
        return [x for x in stale if x.number not in filed]


def _scores(
    database: store.ExamStore, people: Sequence[Person], is_awaited: bool
) -> Iterator[Score | None]:
    """Each one's kept score if it still holds, or else a new one. None if they have no work."""
    works = {x.student: grader.work_of(database, x.student) for x in people}
    present = {x: work for x, work in works.items() if grader.is_markable(database, x, work)}
    bases = {x: grader.basis_of(database, x, work) for x, work in present.items()}
    last = database.last_bases()
    stale = {x: work for x, work in present.items() if last.get(x.id) != bases[x]}
    seconds = len(stale) * len(database.edition.slots) * _SECONDS_EACH
    scripts = _batches((grader.script_of(database, *x) for x in stale.items()), _MARKED_AT_ONCE)
    marking = partial(_marked, database.folder, grader.examiner(database))
    new = chain.from_iterable(mapped(marking, scripts, workers_for(seconds) if is_awaited else 1))
    for student in works:
        if student in stale:
            yield next(new)._replace(basis=bases[student])
        else:
            yield database.last_score(student, bases[student]) if student in present else None


def _marked(folder: Path, examiner: Examiner, scripts: Sequence[Script]) -> list[Score]:
    images.look_in(folder)
    return [scored(script, examiner.mark(script)) for script in scripts]


def _batches(items: Iterable[T], size: int = _BATCH) -> Iterator[list[T]]:
    rest = iter(items)
    return iter(lambda: list(islice(rest, size)), [])


def run(folder: Path) -> None:
    """Work until the process ends."""
    marker = Marker(Course(folder))
    while True:
        try:
            is_busy = marker.work()
        except StorageError as error:
            _log.error("%s", error)
            is_busy = False
        time.sleep(0 if is_busy else _PAUSE)
