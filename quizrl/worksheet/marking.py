"""Marks for one student's answers to one worksheet, so that one mistake costs once."""

from collections.abc import Iterable, Mapping
from contextlib import suppress
from dataclasses import dataclass, replace
from enum import StrEnum
from typing import Any

from quizrl.answers import Fit, Form, Judgement, Kind, Response
from quizrl.answers.numbers import DIGITS, is_far
from quizrl.answers.verdicts import NO_CREDIT
from quizrl.notation.evaluate import evaluate
from quizrl.notation.rounding import as_decimal, with_rounded
from quizrl.notation.tree import INFINITY, Expr, Num, Op, Rational, names_in
from quizrl.worksheet.follow_through import Trail, worst_fit
from quizrl.worksheet.replay import Worksheet, sources
from quizrl.worksheet.step import Value

_CALCULATED = (("ln", "log", "exp"), ("sqrt",))  # functions that a student may round on the way
_AFTER_UNREAD = "it may follow from an earlier answer that could not be read"


class Outcome(StrEnum):
    RIGHT = "right"
    WRONG = "wrong"
    CARRIED = "carried"
    PENDING = "pending"


@dataclass(frozen=True)
class Mark:
    outcome: Outcome
    read_as: str
    reason: str
    slip: str = ""
    shows_method: bool = False  # it is a slip's value that was worked out, and not picked
    credit: Rational = NO_CREDIT  # the share of the points that a near miss earns
    keyless: str = ""  # as in `Match`

    def without_key(self) -> "Mark":
        """As a student may see it before the keys are released."""
        return replace(self, reason=self.keyless or self.reason)


def mark_alone(kind: Kind[Any], key: Value, response: Response[Any]) -> Mark:
    """An exam's mark from the key alone."""
    return _exam_mark(kind.judge(key, response), response)


def _exam_mark(judgement: Judgement, response: Response[Any]) -> Mark:
    read_as, reason = judgement.read_as if response.readings else "", judgement.reason
    keyless = judgement.keyless
    if response.blank:
        return Mark(Outcome.WRONG, "", "no answer was given")
    if judgement.worst >= Fit.TWO_DIGITS:
        enough = judgement.fit >= Fit.ROUNDED
        return Mark(Outcome.RIGHT, read_as, reason if enough else "it is near enough to the key")
    if response.hedged:
        return Mark(Outcome.WRONG, read_as, "it offers several answers, and not all are right")
    if judgement.fit == Fit.WRONG:
        return Mark(Outcome.WRONG, read_as, reason, credit=judgement.credit, keyless=keyless)
    return Mark(Outcome.PENDING, read_as, reason, keyless=keyless)


class Marker:
    """Marks answers in the order of their steps, and remembers each for follow-through."""

    def __init__(
        self, worksheet: Worksheet, responses: Mapping[str, Response[Any]] | None = None
    ) -> None:
        """`responses` are all that will be marked, by step."""
        written = {name: x.readings[0] for name, x in (responses or {}).items() if x.readings}
        self.worksheet, self.trail = worksheet, Trail(worksheet, written)
        missed = worksheet.departures(written)
        self.last_missed = next((x for x in reversed(worksheet.steps) if x in missed), "")
        self.unread: set[str] = set()
        self.diagnosed: set[str] = set()

    def mark(self, name: str, kind: Kind[Any], response: Response[Any]) -> Mark:
        mark, wrong = self._mark(name, kind, response)
        self.diagnosed.add(mark.slip)
        is_usable = response.readings and not response.hedged and _is_usable(response.readings[0])
        if is_usable:
            self.trail.own[name] = response.readings[0]
            if mark.outcome != Outcome.RIGHT:
                self.trail.origins[name] = self.trail.mistakes_behind(wrong) or {name}
            if mark.outcome == Outcome.WRONG and (mark.slip or kind.form.is_picked):
                self.trail.slipped[name] = kind
        has_one_reading = is_usable and len(response.readings + response.unlikely) == 1
        if mark.outcome == Outcome.PENDING and not has_one_reading:
            self.unread.add(name)
        return mark

    def _mark(self, name: str, kind: Kind[Any], response: Response[Any]) -> tuple[Mark, list[str]]:
        """The mark, and the wrong answers that it is carried from."""
        judgement = kind.judge(self.worksheet.steps[name].value, response)
        mark, fit = _exam_mark(judgement, response), judgement.worst
        if fit == Fit.EXACT or not response.readings or response.hedged:
            return mark, []
        doubt, least = None, Fit.TWO_DIGITS
        if mark.outcome == Outcome.RIGHT:
            doubt, least = self._as_a_slip(name, kind, response, mark, fit), Fit(fit + 1)
            if not doubt:
                return mark, []
        wrong = self.trail.carried_from(name, kind, response, least)
        if wrong is None:
            return doubt or self._missed(name, kind, response, mark), []
        # An unknown of a block is carried by its own equation, whatever the others say.
        if wrong and not self.worksheet.steps[name].block and self._rests_on_unread(name):
            return Mark(Outcome.PENDING, mark.read_as, _AFTER_UNREAD), []
        if wrong:
            return Mark(Outcome.CARRIED, mark.read_as, "it follows from your earlier answer"), wrong
        return Mark(Outcome.RIGHT, mark.read_as, "it follows from your earlier answers"), []

    def _missed(self, name: str, kind: Kind[Any], response: Response[Any], mark: Mark) -> Mark:
        """The mark of an answer that fits neither the key nor the student's earlier answers."""
        readings = response.readings + response.unlikely
        for reading in readings if len(readings) > 1 and mark.outcome == Outcome.WRONG else ():
            if self.trail.carried_from(name, kind, Response((reading,))) is not None:
                reason = f"read as {kind.write(reading)}, it follows from your earlier answers"
                return replace(mark, outcome=Outcome.PENDING, reason=reason, keyless="")
        slip, _ = _best(kind, response, self._slips(name, readings[0]))
        if not slip and self._is_rounding_error(name, kind, response):
            return Mark(Outcome.RIGHT, mark.read_as, "it follows from rounded steps")
        if self._rests_on_unread(name):
            return replace(mark, outcome=Outcome.PENDING, reason=_AFTER_UNREAD, keyless="")
        is_in_doubt = response.unlikely and mark.outcome == Outcome.PENDING
        if slip and len(response.readings) == 1 and not is_in_doubt:
            return _slipped(kind, mark, slip)
        return mark

    def _rests_on_unread(self, name: str) -> bool:
        steps = self.worksheet.steps
        return bool(self.unread) and not self.unread.isdisjoint(
            [*sources(steps, name, self.trail.own), *steps[name].block]
        )

    def _as_a_slip(
        self, name: str, kind: Kind[Any], response: Response[Any], mark: Mark, fit: Fit
    ) -> Mark | None:
        """The mark of an answer within tolerance of the key that is really a slip's value."""
        key = self.worksheet.steps[name].value
        slips = self.worksheet.slipped(name, singly=False, last=self.last_missed)
        distinct = ((s, v) for s, v in slips if _is_other(kind, key, v))
        slip, slip_fit = _best(kind, response, distinct)
        if slip_fit == Fit.EXACT:
            return _slipped(kind, mark, slip)
        if fit == Fit.TWO_DIGITS and slip:
            reason = "with so few digits, it cannot be told from a known slip"
            return Mark(Outcome.PENDING, mark.read_as, reason)
        return None

    def _is_rounding_error(self, name: str, kind: Kind[Any], response: Response[Any]) -> bool:
        if kind.form != Form.NUMBER or kind.is_whole:
            return False
        decimal = as_decimal(response.readings[0])
        if not decimal or decimal[1] == 1:
            return False
        values, key = [self.worksheet.rounded(name)], self.worksheet.steps[name].value
        if isinstance(key, Op) and not is_far(key, response.readings[0]):
            with suppress(ArithmeticError):
                values += [with_rounded(key, heads, DIGITS) for heads in _CALCULATED]
        return any(x is not None and worst_fit(kind, x, response) >= Fit.ROUNDED for x in values)

    def _slips(self, name: str, answer: Value) -> Iterable[tuple[str, Value]]:
        """Slips on the student's own earlier answers, and then on the right ones.

        For a small whole number, no slip counts that would have changed a right earlier answer.
        """
        step, trail = self.worksheet.steps[name], self.trail
        rests_on = trail.inputs(name)
        passes: list[Mapping[str, Value]] = [{}]
        if wrong := [x for x in rests_on if x in trail.origins]:
            passes = passes if trail.repeats(name, answer, wrong) else [trail.own, {}]
        elif rests_on and _is_small(step.value):  # some slip would fit it by chance
            passes = [trail.own]
        sound = trail.own.keys() - trail.origins.keys()
        # With so few options, a far-off slip would fit a wrong choice by chance.
        among = {*step.slips, *self.diagnosed} if isinstance(step.value, tuple) else None
        for own in passes:
            yield from self.worksheet.slipped(
                name, own, sound=sound, among=among, last=self.last_missed
            )


def _slipped(kind: Kind[Any], mark: Mark, slip: str) -> Mark:
    is_worked = not kind.form.is_picked
    told = mark if kind.explains else replace(mark, reason="it does not match the key", keyless="")
    return replace(told, outcome=Outcome.WRONG, slip=slip, shows_method=is_worked)


def _is_other(kind: Kind[Any], key: Value, value: Value) -> bool:
    return kind.is_far(key, value) or worst_fit(kind, key, Response((value,))) < Fit.EXACT


def _best(
    kind: Kind[Any], response: Response[Any], slips: Iterable[tuple[str, Value]]
) -> tuple[str, Fit]:
    """The slip whose value the answer is nearest to, if it is near any."""
    best = "", Fit.UNSURE
    for slip, value in slips:
        if all(kind.is_far(value, typed) for typed in response.readings):
            continue
        fit = worst_fit(kind, value, response)
        if fit == Fit.EXACT:
            return slip, fit
        best = (slip, fit) if fit > best[1] else best
    return best


def _is_usable(value: Value) -> bool:
    """Whether a solver can go on from this answer."""
    if not isinstance(value, Expr) or value == INFINITY or names_in(value):
        return True
    try:
        evaluate(value)
    except ArithmeticError:
        return False
    return True


def _is_small(value: Value) -> bool:
    return isinstance(value, Num) and value.value.q == 1 and abs(value.value) < 10
