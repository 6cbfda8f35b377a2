"""Each student's marks as they are now. A paper is marked again only when it has changed."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import groupby
from pathlib import Path
from threading import Lock

from quizrl.errors import InputError
from quizrl.exams import store
from quizrl.exams.counted_work import Work
from quizrl.exams.decisions import LoggedRuling, Ruling
from quizrl.exams.labels import place_of, question_of
from quizrl.exams.layout import Layout
from quizrl.exams.marks import grader
from quizrl.exams.marks.examiner import Examiner
from quizrl.exams.marks.review import ReviewCase
from quizrl.exams.marks.scores import PartScore, part_scores, to_hundredths
from quizrl.exams.marks.script import MarkedQuestion
from quizrl.exams.roster import Student
from quizrl.exams.submissions import Request
from quizrl.worksheet.marking import Outcome


@dataclass(frozen=True)
class Standing:
    student: Student
    work: Work
    log: Sequence[LoggedRuling]
    is_marked: bool  # or else they are absent or unread, and have no total
    basis: str  # as in `Score`
    checksum: int  # of their rows in exam.db
    parts: Mapping[str, PartScore] = field(default_factory=dict)  # none, if the version is unknown

    @cached_property
    def total(self) -> float:
        return _sum(part.earned for part in self.parts.values())

    @cached_property
    def most(self) -> float:
        return _sum(part.points for part in self.parts.values())

    @cached_property
    def pending(self) -> list[str]:
        return [label for label, part in self.parts.items() if part.outcome == Outcome.PENDING]

    @cached_property
    def requests(self) -> dict[str, Request]:
        """The requests for a regrade that no ruling has answered, by part."""
        asked = ((k, x.request) for k, x in self.work.contents.answers.items() if k in self.parts)
        return {label: x for label, x in asked if x and not x.is_answered(label, self.log)}

    def paper(self, label: str) -> str:
        """As in `Ruling`."""
        return self.work.contents.homework_paper(label, self.student.id)

    def logged(self, label: str, paper: str = "") -> list[LoggedRuling]:
        """The rulings on a part that are not undone, the earliest first.

        In homework, they are those on the variant that counts, or on that of `paper`.
        """
        own = (x for x in self.log if x.ruling.label == label and x.undone_by is None)
        return [x for x in own if x.ruling.paper in ("", paper or self.paper(label))]

    def ruling(self, label: str) -> Ruling:
        """What holds on the part: of a ruling on an earlier answer, only its comment."""
        none = Ruling(self.student.id, label, self.parts[label].typed, paper=self.paper(label))
        last = logged[-1].ruling if (logged := self.logged(label)) else none
        return last if last.typed == none.typed else replace(none, comment=last.comment)


def _sum(points: Iterable[float]) -> float:
    """As the exact sum is shown."""
    return to_hundredths(round(sum(points), 9))


class Desk:
    """Its threads take turns. Other processes may change the exam at any time."""

    def __init__(self, folder: Path) -> None:
        self.folder, self._lock = folder, Lock()
        self.standings: dict[str, Standing] = {}
        self.has_everyone = False
        self.layouts: dict[str, Layout | None] = {}  # by paper

    @contextmanager
    def opened(self, writing: bool = False) -> Iterator["ClassMarks"]:
        with self._lock, store.opened(self.folder, writing) as database:
            yield ClassMarks(self, database)


class ClassMarks:
    def __init__(self, desk: Desk, database: store.ExamStore) -> None:
        self.desk, self.database = desk, database
        self._questions: dict[tuple[str, int, int, int | None], MarkedQuestion] = {}

    @cached_property
    def examiner(self) -> Examiner:
        return grader.examiner(self.database)

    def standing(self, who: str) -> Standing:
        checksum = self.database.checksums(who).get(who)
        if checksum is None:
            raise InputError(f"'{who[:60]}' is not a student of this exam.")
        return self._current(self.database.student(who), checksum)

    def everyone(self) -> list[Standing]:
        """Those who have a total, in the roster's order."""
        checksums = self.database.checksums()
        students = (x for x in self.database.submitters() if x.id in checksums)
        self.desk.standings = {x.id: self._current(x, checksums[x.id]) for x in students}
        self.desk.has_everyone = True
        return self.last_seen()

    def last_seen(self) -> list[Standing]:
        """As `everyone`, but at once, since it does not look for other processes' changes."""
        if not self.desk.has_everyone:
            return self.everyone()
        return [x for x in self.desk.standings.values() if x.is_marked]

    def after_change(self, before: Standing, label: str) -> Standing:
        """The standing, when nothing has changed since `before` but this part's question."""
        who, number = before.student.id, question_of(label)
        new = self._unmarked(before.student, self.database.checksums(who)[who])
        own = part_scores([self.question(new, number)])
        others = {k: x for k, x in before.parts.items() if question_of(k) != number}
        parts = sorted((others | own).items(), key=lambda item: place_of(item[0]))
        self.desk.standings[who] = new = replace(new, parts=dict(parts))
        return new

    def question(self, standing: Standing, number: int, until: int | None = None) -> MarkedQuestion:
        """One question, marked. With `until`, as it was before the ruling that has that id."""
        key = standing.student.id, standing.checksum, number, until
        if key not in self._questions:
            script = grader.script_of(self.database, standing.student, standing.work, [number])
            if until is not None:
                early = (x.ruling for x in standing.log if x.undone_by is None and x.id < until)
                script = replace(script, rulings=list(early))
            [self._questions[key]] = self.examiner.mark(script)
        return self._questions[key]

    def case(self, standing: Standing, label: str) -> ReviewCase:
        if label in standing.parts:
            question = self.question(standing, question_of(label))
            for part in (x for x in question.parts if x.label == label):
                return ReviewCase(standing.student, question, part)
        raise InputError(f"the paper of {standing.student.id} has no part '{label[:20]}'.")

    def layout(self, paper: str) -> Layout | None:
        if paper not in self.desk.layouts:
            self.desk.layouts[paper] = self.database.layout(paper)
        return self.desk.layouts[paper]

    def pending(self) -> Counter[str]:
        """How many answers wait, by part."""
        return Counter(label for standing in self.last_seen() for label in standing.pending)

    def requests(self) -> Counter[str]:
        """How many requests for a regrade wait, by part."""
        return Counter(label for standing in self.last_seen() for label in standing.requests)

    def next_pending(self, label: str) -> str:
        """The next other part that has answers waiting, if there is one."""
        waiting = sorted((self.pending() + self.requests()).keys() - {label}, key=place_of)
        return min(waiting, key=lambda other: place_of(other) < place_of(label), default="")

    def contents(self) -> dict[int, tuple[str, list[str]]]:
        """By number, each question's title, and the parts that it has on any paper."""
        papers, found = [x for x in self.last_seen() if x.parts], {}
        labels = sorted({label for paper in papers for label in paper.parts}, key=place_of)
        for number, own in groupby(labels, question_of):
            found[number] = self.question(papers[0], number).record.title, list(own)
        return found

    def count_unpublished(self) -> int:
        """How many papers have changed since results/ was written."""
        bases = self.database.last_bases()
        return sum(bases.get(x.student.id) != x.basis for x in self.last_seen())

    def found(self, query: str) -> list[tuple[Student, Standing | None]]:
        """The students whose name or ids have each word of the query, with any standing."""
        marked, words = {x.student.id: x for x in self.everyone()}, query.casefold().split()
        texts = ((x, " ".join([x.name, *x.logins]).casefold()) for x in self.database.students())
        students = [x for x, text in texts if all(word in text for word in words)]
        students.sort(key=lambda x: x.id.casefold() != query.strip().casefold())
        return [(x, marked.get(x.id)) for x in students]

    def _current(self, student: Student, checksum: int) -> Standing:
        known = self.desk.standings.get(student.id)
        if known and known.checksum == checksum:
            return known
        new = self._unmarked(student, checksum)
        if last := self.database.last_score(student, new.basis):
            new = replace(new, parts=last.parts)
        else:
            with suppress(InputError):  # their version is not known
                script = grader.script_of(self.database, student, new.work)
                new = replace(new, parts=part_scores(self.examiner.mark(script)))
        self.desk.standings[student.id] = new
        return new

    def _unmarked(self, student: Student, checksum: int) -> Standing:
        database = self.database
        work, log = grader.work_of(database, student), database.log("student", student.id)
        is_marked = grader.is_markable(database, student, work)
        basis = grader.basis_of(database, student, work)
        return Standing(student, work, log, is_marked, basis, checksum)
