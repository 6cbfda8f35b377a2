"""One problem in practice. Its parts open in turn, so that no hint gives away an earlier one."""

import random
import secrets
from collections.abc import Sequence
from dataclasses import asdict, dataclass, field, replace
from datetime import datetime
from pathlib import Path
from statistics import fmean
from typing import Any, Self

from quizrl.answers import Fit, Verdict
from quizrl.answers.numbers import UNEQUAL
from quizrl.bank.drawing import draw
from quizrl.bank.marking import Typed, mark_parts, responses
from quizrl.bank.record import Record
from quizrl.bank.regrade import current
from quizrl.bank.variant import SolvedPart
from quizrl.errors import InputError
from quizrl.practice import drafts, schedule
from quizrl.practice.focus import Candidate, Focus
from quizrl.practice.store import Draft, Store
from quizrl.worksheet.marking import Mark, Outcome

LABEL = "box"  # of the open part, in the names of its boxes
HELPED = 0.5  # the score of a part that is right after a hint or a wrong answer
_MOST_DRAWS = 20  # of one family, for a variant that a course allows
_WHY_MORE_DIGITS = "An exam may forgive 2, but its paper asks for 3, so practice does too"


@dataclass
class Turn:
    """How one part has gone."""

    cells: list[str]  # as last checked, or as typed in the terminal
    verdicts: list[str] = field(default_factory=list)  # of each box, at the latest try
    notes: list[str] = field(default_factory=list)
    missed_with: list[str] = field(default_factory=list)  # the latest wrong answer
    misses: int = 0
    hints: int = 0
    slips: dict[str, str] = field(default_factory=dict)  # each one's sentence, by its id
    is_self_marking: bool = False  # a written answer is in, and its rubric is shown
    is_shown: bool = False  # they asked for the solution
    score: float | None = None  # once it is closed
    is_told_of_digits: bool = False  # why practice wants more than an exam may accept
    credit: float = 0  # the score of its best near miss, which it keeps whatever comes after

    @property
    def is_tried(self) -> bool:
        return bool(self.misses or self.hints) or self.score is not None

    def show(self, marks: Sequence[Mark]) -> None:
        """Give each box the verdict of its mark."""
        self.verdicts = ["unclear" if x.outcome == Outcome.PENDING else x.outcome for x in marks]
        self.notes = list(map(_note, marks))


@dataclass
class Exercise:
    token: str  # tells it from other exercises, on a page that was left open
    why: str  # it was chosen
    record: Record
    hints: list[list[str]]  # of each part
    turns: list[Turn]

    @classmethod
    def from_data(cls, data: dict[str, Any], bank: Path | None) -> Self:
        turns = [Turn(**turn) for turn in data["turns"]]
        read: dict[str, Any] = {
            "record": Record.from_data(data["record"], bank=bank),
            "turns": turns,
        }
        return cls(**data | read)

    def to_data(self) -> dict[str, Any]:
        turns = list(map(asdict, self.turns))
        return vars(self) | {"record": self.record.to_data(), "turns": turns}

    @property
    def index(self) -> int:
        """The place of the open part, or the number of parts if all are closed."""
        pairs = enumerate(zip(self.record.parts, self.turns, strict=True))
        waiting = (i for i, (part, turn) in pairs if part.boxes and turn.score is None)
        return next(waiting, len(self.turns))

    @property
    def is_done(self) -> bool:
        return self.index == len(self.turns)

    @property
    def part(self) -> SolvedPart:
        return self.record.parts[self.index]

    @property
    def turn(self) -> Turn:
        return self.turns[self.index]

    @property
    def form(self) -> str:
        """The name of the open part, under which its drafts are saved."""
        return f"{self.token}-{self.index}"

    @property
    def box_names(self) -> list[str]:
        return drafts.box_names(LABEL, len(self.part.boxes))

    @property
    def rubric(self) -> tuple[str, ...]:
        whole = ("All that the model answer says",)
        return (self.part.rubric or whole) if self.part.is_prose else ()

    @property
    def score(self) -> float:
        """The weighted mean score of the parts that were tried."""
        pairs = zip(self.turns, (part.weight for part in self.record.parts), strict=True)
        tried = [(x.score or x.credit, w) for x, w in pairs if x.is_tried]
        return sum(score * weight for score, weight in tried) / (sum(w for _, w in tried) or 1)

    def is_begun(self, store: Store) -> bool:
        """Whether a part was tried, or anything is typed in the open one."""
        typed = drafts.texts(store.drafts(self.form), LABEL, self.turn.cells)
        return any(turn.is_tried for turn in self.turns) or any(map(str.strip, typed))

    def accepts(self, box: str, draft: Draft, now: datetime) -> bool:
        """Whether to save this draft. Practice has no time limit."""
        return box in self.box_names

    def fill(self, place: int, text: str) -> None:
        """Put text in one box, without checking it."""
        turn = self.turn
        if turn.verdicts and text != turn.cells[place]:
            turn.verdicts[place] = ""
        turn.cells[place] = text

    def answer(self, cells: list[str], focus: Focus) -> None:
        """Check the open part. An answer that is unclear, or the same again, costs nothing."""
        part, turn = self.part, self.turn
        turn.cells, read = cells, responses(part, cells)
        if self.rubric and not read[0].blank:
            turn.is_self_marking, turn.verdicts, turn.notes = True, [], []
            return
        judged = [box.kind.judge(box.key, x) for box, x in zip(part.boxes, read, strict=True)]
        turn.notes = [
            "give an answer" if x.blank else j.reason if j.verdict == Verdict.UNCLEAR else ""
            for x, j in zip(read, judged, strict=True)
        ]
        if any(turn.notes):
            turn.verdicts = ["unclear" if note else "" for note in turn.notes]
            fits = [judgement.fit for judgement in judged]
            if Fit.TWO_DIGITS in fits and not any(x.is_told_of_digits for x in self.turns):
                turn.notes[fits.index(Fit.TWO_DIGITS)] += f". {_WHY_MORE_DIGITS}"
                turn.is_told_of_digits = True
            return
        _, variant, _ = current(self.record.to_data(), focus.bank_path)
        parts = [x for x in self.record.parts[: self.index + 1] if x.boxes]
        typed: list[Typed] = [*(x.key for x in parts[:-1]), cells]
        marks = mark_parts(parts, typed, variant.worksheet if variant else None)[-1]
        turn.show(marks)
        turn.slips |= schedule.slips_in(marks)
        most = HELPED if turn.misses or turn.hints else 1
        turn.credit = max(turn.credit, most * fmean(float(mark.credit) for mark in marks))
        if any(mark.credit for mark in marks):
            turn.notes[-1] += f". You have {turn.credit:.0%} of this part so far"
        if all(mark.outcome == Outcome.RIGHT for mark in marks):
            turn.score = max(most, turn.credit)
        elif cells != turn.missed_with and "wrong" in turn.verdicts:
            turn.misses, turn.missed_with = turn.misses + 1, cells

    @property
    def has_hint(self) -> bool:
        return self.turn.hints < len(self.hints[self.index])

    def hint(self) -> None:
        if self.has_hint:
            self.turn.hints += 1

    def give_up(self) -> None:
        turn = self.turn
        turn.is_shown, turn.score = True, turn.credit

    def self_mark(self, covered: int) -> None:
        """Score a written answer by how many of the rubric's points it has."""
        if self.turn.is_self_marking:
            self.turn.score = min(covered / len(self.rubric), 1)

    def save(self, store: Store) -> None:
        """Make it the current exercise. It counts as an attempt when its last part closes."""
        old = stored(store)
        if old and old.token == self.token and old.index < self.index:
            store.drop_drafts(old.form)
            if self.is_done:
                self.record_attempt(store)
        store.put("exercise", self.to_data())

    def record_attempt(self, store: Store) -> None:
        slips = dict(pair for turn in self.turns for pair in turn.slips.items())
        schedule.record(store, self.record.family, self.score, slips, store.now)
        focus = Focus.of(store)
        if self.score >= schedule.FULL and self.record.family in focus.first:
            replace(focus, first=[x for x in focus.first if x != self.record.family]).save(store)


def _note(mark: Mark) -> str:
    """The slip, or a reason that says more than that the answer is wrong."""
    if mark.slip:
        return f"probably you {mark.slip}"
    return "" if mark.reason == UNEQUAL.reason else mark.reason


def stored(store: Store) -> Exercise | None:
    """The current exercise."""
    data = store.get("exercise")
    return Exercise.from_data(data, Focus.of(store).bank_path) if data else None


def with_form(store: Store, form: str) -> Exercise | None:
    """The exercise, current or put aside, whose open part has this name."""
    found = (x for x in (stored(store), *_aside(store)) if x and not x.is_done)
    return next((x for x in found if x.form == form), None)


def make_current(store: Store, form: str) -> Exercise:
    """The exercise whose open part has this name, which becomes the current one."""
    exercise, old = with_form(store, form), stored(store)
    if exercise is None:
        raise InputError("that part was closed in another window. This is where you are now.")
    if not old or old.token != exercise.token:
        _put_aside(store, old)
        _take_back(store, exercise)
    return exercise


def resume(store: Store, is_new_course: bool = False) -> Exercise:
    """The current exercise if it fits what is chosen. If not, it is put aside for the next."""
    old = stored(store)
    is_chosen = old and not old.is_done and old.record.family in Focus.of(store).families()
    if old and is_chosen and (not is_new_course or old.is_begun(store)):
        return old
    _put_aside(store, old)
    return _next(store, old)


def leave(store: Store, form: str, same_family: bool = False) -> Exercise:
    """Go on to another exercise. Nothing changes if the window shows an out-of-date `form`."""
    old = stored(store)
    return old if old and form not in ("", old.form) else start(store, same_family)


def start(store: Store, same_family: bool = False) -> Exercise:
    """Leave the current exercise for good. If it is skipped, it counts only if it went wrong."""
    old = stored(store)
    if old and not old.is_done:
        store.drop_drafts(old.form)
        if old.score < schedule.FULL and any(turn.is_tried for turn in old.turns):
            old.record_attempt(store)
    if old and same_family:
        family, focus = old.record.family, Focus.of(store)
        known = (x for x in focus.candidates(whole_course=True) if x.family == family)
        return _drawn(store, next(known, Candidate.of(family)), "Another of the same kind")
    return _next(store, old)


def drop_forbidden(store: Store) -> None:
    """Forget each exercise that the course no longer allows, and each such part of the others."""

    def allowed(exercise: Exercise) -> Exercise | None:
        record = store.syllabus.allowed(exercise.record)
        return replace(exercise, record=record) if record else None

    if (old := stored(store)) and (new := allowed(old)) != old:
        store.put("exercise", new and new.to_data())
    aside = _aside(store)
    if (kept := [x for x in map(allowed, aside) if x and not x.is_done]) != aside:
        store.put("aside", [x.to_data() for x in kept])


def _aside(store: Store) -> list[Exercise]:
    bank = Focus.of(store).bank_path
    return [Exercise.from_data(data, bank) for data in store.get("aside") or []]


def _put_aside(store: Store, exercise: Exercise | None) -> None:
    """Keep it for later. Earlier ones that were not begun go, but a browser may yet begin this."""
    if exercise and not exercise.is_done:
        begun = [x for x in _aside(store) if x.is_begun(store)]
        store.put("aside", [x.to_data() for x in (*begun, exercise)])


def _take_back(store: Store, exercise: Exercise) -> Exercise:
    store.put("aside", [x for x in store.get("aside") if x["token"] != exercise.token])
    exercise.save(store)
    return exercise


def _next(store: Store, last: Exercise | None) -> Exercise:
    """A half-done exercise that fits what is chosen, or else a new one."""
    focus = Focus.of(store)
    for waiting in _aside(store):
        if waiting.is_begun(store) and waiting.record.family in focus.families():
            return _take_back(store, replace(waiting, why="You left this half done"))
    family = last.record.family if last else ""
    return _drawn(store, *schedule.pick(store, focus, store.now, random.Random(), family))


def _drawn(store: Store, candidate: Candidate, why: str) -> Exercise:
    """A new variant of the candidate, as the current exercise."""
    slot = Focus.of(store).slot(random.choice(candidate.slots))
    for _ in range(_MOST_DRAWS):
        variant = draw(slot.family, secrets.token_hex(16), slot.fixed)
        record = replace(Record.of(variant), title=slot.title or slot.family.title)
        if allowed := store.syllabus.allowed(record):
            break
    else:
        store.syllabus.withhold(candidate.family)
        return _next(store, None)
    hints = list(variant.hints())
    exercise = Exercise(
        secrets.token_hex(4),
        why,
        allowed,
        [[hint for label, hint in hints if label == x.label and x.boxes] for x in allowed.parts],
        [Turn([""] * len(part.boxes)) for part in allowed.parts],
    )
    exercise.save(store)
    return exercise
