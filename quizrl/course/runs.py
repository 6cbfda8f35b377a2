"""What is kept of a student's homework: their tries and hints at each variant of each question."""

import re
from dataclasses import asdict, dataclass, field, replace
from datetime import datetime
from typing import Any, NamedTuple, TypeAlias

from quizrl.course.records import Attempt
from quizrl.course.store import Coursework
from quizrl.exams.paper import IssuedQuestion
from quizrl.practice import drafts
from quizrl.practice.store import Draft

MOST_DOUBTS = 10  # at one part. Each may tell that the key is near, so the next goes to staff


class Check(NamedTuple):
    """One try at a part."""

    label: str
    boxes: list[str]
    time: str  # in ISO format
    hints: int  # that had been taken on the part by then
    slips: dict[str, str]  # each one's sentence, by its id


@dataclass
class Run:
    """The work on one variant of a question."""

    paper: str  # under which the exam folder has the variant
    family: str
    boxes: dict[str, int]  # how many each part has
    checks: list[Check] = field(default_factory=list)  # the earliest first
    hints: dict[str, int] = field(default_factory=dict)  # how many were taken, by part
    doubts: dict[str, list[list[str]]] = field(default_factory=dict)  # readable, but undecided
    with_staff: list[str] = field(default_factory=list)  # the parts that ended on such an answer
    is_solved: bool = False  # the student has been shown its solution

    @classmethod
    def of(cls, paper: str, question: IssuedQuestion) -> "Run":
        parts = zip(question.labels, question.record.parts, strict=True)
        return cls(paper, question.record.family, {label: len(x.boxes) for label, x in parts})

    @classmethod
    def from_data(cls, data: dict[str, Any]) -> "Run":
        return replace(cls(**data), checks=[Check(*x) for x in data["checks"]])

    def tries(self, label: str) -> list[Check]:
        return [check for check in self.checks if check.label == label]

    def last_tried(self, label: str) -> list[str]:
        """The text of each of the part's boxes."""
        tries = self.tries(label)
        return tries[-1].boxes if tries else [""] * self.boxes[label]

    def stamp(self, label: str) -> str:
        """It changes with each try and hint, so a page that is out of date can spend neither."""
        return f"{len(self.tries(label))}-{self.hints.get(label, 0)}"

    def box_names(self, label: str) -> list[str]:
        return drafts.box_names(label, self.boxes[label])

    def accepts(self, box: str, draft: Draft, now: datetime) -> bool:
        """A draft earns nothing until it is checked, so it is saved at any time."""
        return any(box in self.box_names(label) for label in self.boxes)


Runs: TypeAlias = dict[int, list[Run]]  # by the question's number. The last is the current one


def runs_of(attempt: Attempt | None) -> Runs:
    stored = attempt.data["runs"] if attempt else {}
    return {int(number): list(map(Run.from_data, runs)) for number, runs in stored.items()}


def keep(work: Coursework, assignment: int, runs: Runs, is_to_mark: bool = False) -> None:
    new = Attempt(assignment, work.person.number, work.now)
    old = work.course.attempt(assignment, work.person.number) or new
    data = {**old.data, "runs": {number: list(map(asdict, x)) for number, x in runs.items()}}
    work.course.keep_attempt(replace(old, data=data, version=old.version + is_to_mark))


def form_of(assignment: int, number: int, runs: Runs) -> str:
    """The name under which the drafts of a question's current variant are saved."""
    return f"homework-{assignment}-{number}-{len(runs[number])}"


def with_form(work: Coursework, form: str) -> Run | None:
    """The student's current run whose drafts go by this name."""
    named = re.fullmatch("homework-([0-9]{1,9})-([0-9]{1,9})-[0-9]+", form)
    assignment = work.course.assignment(int(named[1])) if named else None
    if not (named and assignment) or assignment.is_exam:
        return None
    number = int(named[2])
    runs = runs_of(work.course.attempt(assignment.number, work.person.number))
    is_current = number in runs and form == form_of(assignment.number, number, runs)
    return runs[number][-1] if is_current else None
