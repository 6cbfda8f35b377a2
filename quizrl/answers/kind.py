"""The base of every kind of answer, and the registry of kinds.

`Kind.read` takes off one layer at a time, and a kind may override any of these:

    cleaned         markup                `**14**.`
    read_reasoned   a reason, or a hedge  `14, since V = 0`; `14 or 26`
    read_worded     harmless words        `the answer is 14`
    read_bare       second readings       `10/3 (3.33)`
    readings        the answer itself
"""

import re
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from types import MappingProxyType
from typing import Any, ClassVar, Generic, Self, TypeAlias, TypeVar

from quizrl.answers.forms import Button, Form
from quizrl.answers.text.markup import plain, typed_offset
from quizrl.answers.text.words import (
    Wording,
    answer_and_reason,
    without_harmless_words,
    wording,
)
from quizrl.answers.verdicts import Fit, Judgement, Match, Response
from quizrl.notation.evaluate import Evaluator, Undefined
from quizrl.notation.tokens import MAX_LENGTH, Unreadable, clean
from quizrl.notation.tree import Rational
from quizrl.reading.words import NON_ANSWERS

V = TypeVar("V")
Words: TypeAlias = tuple[str, ...]  # the value of a kind that is not a formula
Rules: TypeAlias = dict[str, Any]  # the fields of a kind

KINDS: dict[str, type["Kind[Any]"]] = {}  # every subclass that has a name of its own
MAX_HEDGES = 10
NOT_READ = "(not read)"

_HEDGE = re.compile(
    r"(?<![A-Za-z])(?:or\s+)?(?:maybe|perhaps|possibly)\b|(?<![A-Za-z\\])or\b|或者?"
)
_SAYS_NOTHING = re.compile(r"[?\-/. ]*")


class Kind(ABC, Generic[V]):
    """A kind of answer. Subclasses are frozen dataclasses of plain data, so they can be stored.

    A subclass sets `name` and writes `readings`, `match` and `write`. That is enough for it to be
    asked, stored, marked and exported. A value is an `Expr` or a tuple of strings, as a worksheet's
    steps are. `forms` says how it is entered.
    """

    name: ClassVar[str]
    hedges: ClassVar[bool] = True  # whether "or" offers two answers
    is_formula: ClassVar[bool] = False  # its values are trees, and not tuples of words
    is_whole: ClassVar[bool] = False  # it is a count, which no rounding gives
    explains: ClassVar[bool] = False  # its diagnosis says more than the name of a slip does

    # Rules that other packages ask about. A kind that has one makes it a field.
    options: tuple[str, ...] = ()
    lettered: bool = False  # the options are listed as A, B, C...
    rubric: tuple[str, ...] = ()  # what a person looks for in prose
    variables: Mapping[str, str] = MappingProxyType({})  # name: domain
    bound: str = ""  # "<=" or ">=", where the answer is a bound and `N >= 738` gives it
    approximate: bool = False  # it is a large count, which needs only three digits

    def __init_subclass__(cls) -> None:
        super().__init_subclass__()
        if "name" in vars(cls):
            if cls.name in KINDS and KINDS[cls.name].__module__.startswith("quizrl.answers."):
                raise TypeError(f"there is already a kind named {cls.name}: choose another name")
            KINDS[cls.name] = cls

    @classmethod
    def rules_for(cls, key: str, variables: Mapping[str, str], rules: Rules) -> Rules:
        """The rules that were given with a typed key, and those that follow from the key."""
        return rules

    @property
    def form(self) -> Form:
        return Form.LINE

    @property
    def restricted(self) -> str:
        """The variable whose range the answer gives, if it gives one."""
        return ""

    def buttons(self) -> list[Button]:
        """The options to pick from, in the order in which they are shown."""
        return []

    def picked(self, text: str) -> list[Button]:
        """The options that a saved answer names."""
        return []

    def shuffled(self, shuffle: Callable[[Sequence[str]], list[str]]) -> Self:
        """This kind with its lettered options in the order of one paper."""
        return self

    def with_stated(self, constants: Mapping[str, str]) -> Self:
        """This kind for a question that states these constants, if its answers can use them."""
        return self

    def near_misses(self, key: V) -> Iterable[V]:
        """Likely wrong answers, for the audit's made-up students and for drop-down lists."""
        return ()

    def checked_value(self, key: V) -> V:
        """What a second method computes for this key."""
        return key

    def in_box(self, value: V) -> str:
        """As much of the value as a student writes in its box, as Markdown."""
        return self.markdown(value)

    def captioned(self, caption: str, value: V) -> str:
        """The value after its box's caption, as Markdown."""
        shown = self.markdown(value)
        if "$" not in caption:
            return shown
        if shown.startswith(r"$\approx"):
            return f"{caption.removesuffix(' =$')} {shown[1:]}"
        return f"{caption} {shown}"

    @abstractmethod
    def readings(self, text: str) -> list[V]:
        """Every fair reading of one answer. Raises `Unreadable`."""

    @abstractmethod
    def match(self, key: V, answer: V, evaluate: Evaluator) -> Match:
        """How one reading fits the key. May raise `ArithmeticError`."""

    @abstractmethod
    def write(self, value: V) -> str:
        """The value as a student could type it."""

    def markdown(self, value: V) -> str:
        """The value for a page."""
        return self.write(value)

    def read_bare(self, text: str) -> Response[V]:
        """One answer as a student types it, perhaps with more than a key would have."""
        return Response(tuple(self.readings(text)))

    def is_far(self, key: V, answer: V) -> bool:
        """Whether a quick test shows that the answer is not the key, even roughly."""
        return False

    def diagnosis(self, key: V, answer: V) -> Match | None:
        """A better reason why an answer is wrong, if more work finds one."""
        return None

    def credit(self, key: V, answer: V) -> Rational:
        """The share of the points, below 1, that a wrong answer earns."""
        return Rational(0)

    def printed(self, value: V) -> str:
        """The value for a key that people read, which may be rounded."""
        return self.write(value)

    def export(self, value: V) -> str:
        """The value for `--json`."""
        return self.write(value)

    def cleaned(self, text: str) -> str:
        """The text as `readings` takes it."""
        return plain(text)

    def without_words(self, text: str, question: Wording) -> list[str]:
        """The text less its harmless words, in each fair way."""
        return without_harmless_words(text, question.allows)

    def read_worded(self, text: str, question: str = "") -> Response[V]:
        """One answer, perhaps with harmless words beside it."""
        try:
            return self.read_bare(text)
        except Unreadable:
            texts = [
                x for x in self.without_words(text, wording(question)) if x.strip() and x != text
            ]
            if not texts:
                raise
        responses = []
        for other in texts[:-1]:
            with suppress(Unreadable):
                responses.append(self.read_bare(other))
        responses.append(self.read_bare(texts[-1]))
        readings = tuple(reading for response in responses for reading in response.readings)
        return replace(responses[0], readings=readings)

    def read(self, text: str, question: str = "") -> Response[V]:
        """`question` is its text, whose own words may stand beside the answer."""
        if len(text) > MAX_LENGTH:
            return Response(trouble=f"this is longer than {MAX_LENGTH:,} characters", at=0)
        typed, text = text, self.cleaned(text)
        if is_blank(text):
            is_empty = not clean(typed).strip()
            return Response(blank=True, trouble="" if is_empty else "this is not an answer")
        try:
            return self.read_reasoned(text, question)
        except Unreadable as trouble:
            return Response(trouble=str(trouble), at=typed_offset(typed, trouble.at))

    def read_reasoned(self, text: str, question: str) -> Response[V]:
        """An answer or a hedge, and perhaps a reason for it."""
        text, reason = answer_and_reason(text)
        if reason and _HEDGE.search(reason):
            raise Unreadable("its reason may offer another answer: give one", len(text))
        members = _hedged_answers(text) if self.hedges else [text]
        if len(members) > MAX_HEDGES:
            raise Unreadable("this offers many answers: give one")
        if len(members) > 1:
            firsts = (self.read_worded(member, question).readings[0] for member in members)
            return Response(tuple(firsts), hedged=True)
        response = self.read_worded(text, question)
        return replace(response, remark=reason) if reason else response

    def judge(self, key: V, response: Response[V]) -> Judgement:
        if response.trouble:
            place = "" if not response.at else f" (at character {response.at + 1})"
            head, stop, hint = response.trouble.partition(". ")
            return Judgement(Fit.UNSURE, NOT_READ, f"{head}{place}{stop}{hint}", response.at)
        if response.blank:
            return Judgement(Fit.WRONG, "(blank)", "no answer was given")
        matches = self.matches(key, response)
        shown = [self.write(reading) for reading in response.readings]
        worst = min(match.fit for match in matches)
        if response.hedged:
            reason = "this offers more than one answer"
            return Judgement(Fit.UNSURE, " or ".join(shown), reason, worst=worst)
        fit, reason, keyless = matches[0]
        rivals = [x for x, m in zip(shown, matches, strict=True) if m.fit.verdict != fit.verdict]
        if fit == Fit.WRONG and response.unlikely:
            fits = zip(
                response.unlikely, self.matches(key, Response(response.unlikely)), strict=True
            )
            rivals += [self.write(x) for x, match in fits if match.fit >= Fit.TWO_DIGITS]
        if rivals:
            both = f"{shown[0]} or {rivals[0]}"
            reason = f"this has two fair readings, {both}: make plain which is meant"
            return Judgement(Fit.UNSURE, both, reason, worst=worst)
        if fit == Fit.WRONG:
            _, reason, keyless = self.diagnosis(key, response.readings[0]) or matches[0]
            credit = min(self.credit(key, reading) for reading in response.readings)
            return Judgement(fit, shown[0], reason, worst=worst, credit=credit, keyless=keyless)
        return Judgement(fit, shown[0], reason, worst=worst, keyless=keyless)

    def matches(self, key: V, response: Response[V]) -> list[Match]:
        """How each reading fits the key."""
        matches, evaluate = [], Evaluator()
        for reading in response.readings:
            try:
                matches.append(self.match(key, reading, evaluate))
            except Undefined as why:
                matches.append(Match(Fit.WRONG, str(why)))
            except ArithmeticError as why:
                matches.append(Match(Fit.UNSURE, str(why)))
        return matches


def is_blank(text: str) -> bool:
    """Whether the text is empty, or a non-answer such as "idk"."""
    text = text.strip().lower()
    return (
        bool(_SAYS_NOTHING.fullmatch(text)) or text.rstrip(".!").removeprefix("i ") in NON_ANSWERS
    )


def _hedged_answers(text: str) -> list[str]:
    """The answers in `14 or 26` or `3 (or 4)`, each at its own offset."""
    if not _HEDGE.search(text):
        return [text]
    if aside := re.fullmatch(r"(.*)\((\s*(?:or|maybe)\b.*)\)", text):
        text = f"{aside[1]} {aside[2]}"
    members, start = [], 0
    for found in [*_HEDGE.finditer(text), None]:
        end = found.start() if found else len(text)
        if member := text[start:end].rstrip(" ,"):
            members.append(" " * start + member)
        start = found.end() if found else end
    return members
