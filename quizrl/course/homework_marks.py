"""One student's homework as the examiner takes it: what each try keeps, and which variant counts.

The marker and the student's pages both mark through this, so they cannot disagree.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime, timedelta
from functools import cached_property
from math import ceil

from quizrl.course.records import Person
from quizrl.course.runs import Check, Run, Runs
from quizrl.exams.marks import grader
from quizrl.exams.marks.examiner import Examiner
from quizrl.exams.marks.script import ALL, NONE, MarkedQuestion, Script
from quizrl.exams.store import ExamStore
from quizrl.exams.submissions import Answer, Contents, Try
from quizrl.exams.terms import Terms
from quizrl.notation.printer import points
from quizrl.notation.tree import Rational


@dataclass(frozen=True)
class Prices:
    terms: Terms
    due: datetime | None  # with the student's extension

    def days_late(self, time: datetime) -> int:
        return max(ceil((time - self.due) / timedelta(days=1)), 0) if self.due else 0

    def of_hints(self, count: int) -> Rational:
        return min(self.terms.hint_price * count, ALL)

    def of_delay(self, time: datetime) -> Rational:
        """The share that a try loses by being made at this time."""
        return min(self.terms.late_penalty * self.days_late(time), ALL)

    def priced(self, place: int, check: Check) -> Try:
        time = datetime.fromisoformat(check.time)
        costs = {
            _plural(check.hints, "hint"): self.of_hints(check.hints),
            f"being {_plural(self.days_late(time), 'day')} late": self.of_delay(time),
        }
        kept = ALL
        for share in costs.values():
            kept *= ALL - share
        told = ", and ".join(f"{points(100 * x)}% off for {why}" for why, x in costs.items() if x)
        return Try(place, tuple(check.boxes), str(kept), told)


def _plural(count: int, noun: str) -> str:
    return f"{count} {noun}{'s' * (count != 1)}"


@dataclass(frozen=True)
class HomeworkMarks:
    database: ExamStore
    person: Person
    prices: Prices

    @cached_property
    def _examiner(self) -> Examiner:
        return grader.examiner(self.database)

    def answers(self, run: Run) -> dict[str, Answer]:
        tries = [(x.label, self.prices.priced(place, x)) for place, x in enumerate(run.checks)]
        return {x: Answer.of_tries([one for label, one in tries if label == x]) for x in run.boxes}

    def marked(self, number: int, run: Run, new: dict[str, Answer] | None = None) -> MarkedQuestion:
        """One variant, with staff's decisions. `new` answers replace their parts' tries."""
        contents = Contents(self.answers(run) | (new or {}))
        questions = [self.database.question(run.paper, number)]
        rulings = self.database.rulings(self.person.id)
        [marked] = self._examiner.mark(
            Script(self.person.student, run.paper, questions, contents, rulings)
        )
        return marked

    def best(self, number: int, runs: Sequence[Run]) -> Run:
        """The variant that earns most, and of equals the latest that was tried."""
        tried = [run for run in reversed(runs) if run.checks] or [runs[-1]]
        return max(tried, key=lambda x: self.marked(number, x).earned if tried[1:] else NONE)

    def contents(self, runs: Runs) -> Contents:
        counted = {number: self.best(number, own) for number, own in runs.items()}
        answers = {k: x for run in counted.values() for k, x in self.answers(run).items()}
        papers = {number: run.paper for number, run in counted.items()}
        is_own_paper = set(papers.values()) == {self.person.id}
        return Contents(answers, variants={} if is_own_paper else papers)

    def counted(self, runs: Runs, is_filed: bool) -> dict[int, Run]:
        """The variant of each question that counts. Once the work `is_filed`, the desk's do."""
        if not is_filed:
            return {number: self.best(number, own) for number, own in runs.items()}
        papers = grader.work_of(self.database, self.person.student).contents.variants
        return {
            number: next((x for x in own if x.paper == papers.get(number)), own[0])
            for number, own in runs.items()
        }
