"""A timed paper, marked by the rules of a real exam."""

import re
import secrets
from collections.abc import Mapping
from dataclasses import asdict, dataclass, field
from datetime import datetime, timedelta
from functools import cached_property
from pathlib import Path
from typing import Any

from quizrl.bank import Draws
from quizrl.bank.quizzes import OneOff
from quizrl.bank.variant import SolvedPart
from quizrl.errors import InputError
from quizrl.exams import issue, printing
from quizrl.exams.blueprint import BlueprintSource, read_blueprint
from quizrl.exams.blueprint_schema import Settings
from quizrl.exams.decisions import Ruling
from quizrl.exams.marks.examiner import Examiner
from quizrl.exams.marks.script import MarkedQuestion, Script
from quizrl.exams.paper import Edition, IssuedQuestion, StoredQuestion
from quizrl.exams.pdfs import Printed
from quizrl.exams.roster import Student
from quizrl.exams.submissions import Answer, Contents
from quizrl.notation.tree import Rational
from quizrl.practice import drafts, schedule
from quizrl.practice.store import Draft, Store
from quizrl.worksheet.marking import Outcome

_STUDENT = Student("mock")
_GRACE = timedelta(seconds=1)  # since a page gives each draft a later time than the last


@dataclass
class Mock:
    number: int | None
    rules: dict[str, Any]  # the blueprint's settings
    formulas: list[str]
    stored: list[list[Any]]  # its questions
    started: str
    is_over: bool = False
    cells: dict[str, list[str]] = field(default_factory=dict)  # by part, as handed in
    own_marks: dict[str, str] = field(default_factory=dict)  # shares, for what was pending
    counted: list[int] = field(default_factory=list)  # the questions that progress has taken in

    @cached_property
    def settings(self) -> Settings:
        return Settings.from_data(self.rules)

    @property
    def bank(self) -> Path | None:
        return Path(self.settings.bank) if self.settings.bank else None

    @cached_property
    def questions(self) -> list[IssuedQuestion]:
        return [StoredQuestion(*row).opened(self.bank) for row in self.stored]

    @cached_property
    def parts(self) -> dict[str, SolvedPart]:
        """The paper's parts, by label."""
        pairs = (zip(q.labels, q.record.parts, strict=True) for q in self.questions)
        return {label: part for question in pairs for label, part in question}

    @cached_property
    def box_names(self) -> list[str]:
        names = (drafts.box_names(label, len(part.boxes)) for label, part in self.parts.items())
        return [name for part in names for name in part]

    @property
    def form(self) -> str:
        """The name under which its drafts are saved."""
        return f"mock-{self.number}"

    @property
    def ends(self) -> datetime:
        return datetime.fromisoformat(self.started) + timedelta(minutes=self.settings.time or 0)

    def accepts(self, box: str, draft: Draft, now: datetime) -> bool:
        """Whether the draft was typed during the exam. It does not matter when it arrives."""
        typed = min(draft.time, drafts.milliseconds(now))
        first, last = datetime.fromisoformat(self.started), self.ends + _GRACE
        is_in_time = drafts.milliseconds(first) <= typed <= drafts.milliseconds(last)
        return is_in_time and box in self.box_names

    def texts(self, saved: Mapping[str, Draft]) -> dict[str, list[str]]:
        """What is in each part's boxes."""
        return {
            label: drafts.texts(saved, label, self.cells.get(label, [""] * len(part.boxes)))
            for label, part in self.parts.items()
        }

    def marked(self) -> list[MarkedQuestion]:
        answers = {k: Answer.in_boxes(cells) for k, cells in self.cells.items()}
        rulings = [Ruling("", k, answers[k].text, Rational(x)) for k, x in self.own_marks.items()]
        stored = [StoredQuestion(*row) for row in self.stored]
        script = Script(Student(""), "", stored, Contents(answers), rulings)
        return Examiner(self.settings, self.bank, [], {}).mark(script)

    def missed(self) -> list[str]:
        """The families of the questions that lost points."""
        lost = (
            question.record.family
            for question in self.marked()
            if question.earned < question.points
        )
        return [family for family in dict.fromkeys(lost) if family != OneOff.id]

    def hand_in(self, store: Store, on_screen: Mapping[str, str]) -> None:
        """Close it with its drafts and, if there is still time, with the boxes `on_screen`."""
        if self.is_over:
            return
        if store.now <= self.ends:
            drafts.enter(store, self.form, on_screen)
        typed = self.texts(store.drafts(self.form))
        self.cells = {label: [text.strip() for text in texts] for label, texts in typed.items()}
        self.is_over = True
        store.drop_drafts(self.form)
        self.record_attempts(store)

    def record_attempts(self, store: Store, with_pending: bool = False) -> None:
        """Count each answered question towards progress, once none of its parts is pending."""
        for number, question in enumerate(self.marked(), start=1):
            parts, family = question.parts, question.record.family
            is_settled = with_pending or all(part.outcome != Outcome.PENDING for part in parts)
            is_tried = family != OneOff.id and any(part.typed for part in parts)
            if is_settled and is_tried and number not in self.counted:
                slips = schedule.slips_in(mark for part in parts for mark in part.marks)
                score = float(question.earned / question.points)
                schedule.record(store, family, score, slips, store.now)
                self.counted.append(number)
        self.save(store)

    def self_mark(self, store: Store, label: str, share: str) -> None:
        if self.is_over and label in self.cells and share in ("0", "1/2", "1"):
            self.own_marks[label] = share
            self.record_attempts(store)

    def pdf(self, solved: bool) -> bytes:
        if solved and not self.is_over:
            raise InputError("the solutions come once the paper is handed in.")
        edition = Edition("", self.settings, [], ["pdf"], self.formulas)
        paper, by_hand = Printed(self.settings, "", self.questions), [printing.PRECISION]
        if solved:
            return paper.solution(_STUDENT)
        plan = printing.plan_alone(edition, self.questions, by_hand)
        return paper.paper(_STUDENT, printing.front_of(edition, by_hand), plan)

    def save(self, store: Store) -> None:
        self.number = store.put_mock(self.number, asdict(self) | {"number": None})


def begin(store: Store, source: BlueprintSource, bank: Path | None) -> Mock:
    secret = secrets.token_hex(16)
    plan = read_blueprint(source, Draws(secret), bank)
    questions = issue.draw_paper(plan.slots, secret, issue.NOBODY)  # it need be like no other paper
    stored = [list(question.stored()) for question in questions]
    formulas = list(issue.edition_of(plan, secret, ()).formulas)
    rules, now = plan.settings.to_data(), store.now
    mock = Mock(None, rules, formulas, stored, now.isoformat())
    mock.save(store)
    return mock


def opened(store: Store, number: int) -> Mock:
    """A mock exam whose time has run out stays open until a page sends its drafts and hands in."""
    if not (data := store.mock(number)):
        raise InputError(f"there is no mock exam {number}.")
    return Mock(**data | {"number": number})


def with_form(store: Store, form: str) -> Mock | None:
    """The mock exam whose drafts go by this name, unless it is handed in."""
    named = re.fullmatch("mock-([1-9][0-9]{0,17})", form)
    if named and (data := store.mock(number := int(named[1]))) and not data["is_over"]:
        return Mock(**data | {"number": number})
    return None
