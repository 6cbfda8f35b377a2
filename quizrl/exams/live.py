"""A blueprint's paper and solution as pieces of a page, made again as its files change."""

import hashlib
from collections.abc import Sequence
from dataclasses import replace
from itertools import count
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

from quizrl.bank import catalog
from quizrl.exams import issue, printing
from quizrl.exams.blueprint import Blueprint, Slot, Tried, named, read_blueprint
from quizrl.exams.pdfs import Printed, check_printable
from quizrl.exams.roster import Student
from quizrl.exams.spaces import Space, spaces_of
from quizrl.render.pages import render

_STUDENT = Student("preview")


class Subject(NamedTuple):
    """What is previewed, as `quizrl exam` was given it."""

    blueprint: str
    bank: Path | None = None
    seed: str | None = None


class _Previewed:
    """A question as it is previewed. Its HTML has no number, so it serves in any place."""

    def __init__(self, slot: Slot, number: int, identity: int, secret: str) -> None:
        self.slot, self.identity, self.secret = slot, identity, secret
        variant = issue.variant_for(slot, secret, issue.NOBODY, identity)
        self.question = issue.asked(slot, variant, number)
        check_printable(self.question)
        self._html: dict[tuple[Space, ...], str] = {}

    def spaces(self, plan: Blueprint, as_printed: bool) -> list[Space]:
        """On a page, this variant alone decides them, since more would take too long."""
        slot, settings = self.slot, plan.settings
        others = issue.more_samples(slot, self.secret, self.identity) if as_printed else []
        minutes = settings.minutes_for(slot.points / sum(x.points for x in plan.slots))
        return spaces_of([self.question.record, *others], minutes, slot.space, settings.space)

    def html(self, plan: Blueprint) -> str:
        if (spaces := tuple(self.spaces(plan, as_printed=False))) not in self._html:
            draw = hashlib.sha256(f"{self.secret} {self.identity}".encode()).hexdigest()[:12]
            about = {"question": self.question, "slot": self.slot, "draw": draw}
            self._html[spaces] = render("live/question.html", spaces=spaces, **about)
        return self._html[spaces]


class LivePaper:
    """It keeps the last good paper, and makes again only the questions that have changed."""

    def __init__(self, subject: Subject, secret: str) -> None:
        self.subject, self.secret = subject, secret
        self._plan: Blueprint | None = None
        self._shown: list[_Previewed] = []
        self._tried: Tried = {}
        self._identities = count()

    def sections(self, draw: int, reloads: bool) -> list[str]:
        """The HTML of its front, of each question beside its solution, and of its formulas."""
        if reloads:
            catalog.forget_banks()
        source = named(self.subject.blueprint)
        picks = issue.picks_for(source, self.subject.seed, self.secret)
        plan = read_blueprint(source, picks, self.subject.bank, self._tried)
        plan = replace(plan, cover=issue.cover_of(source))
        secret, shown, made = f"{self.secret} {draw}", [], []
        for number, (slot, old) in enumerate(_paired(plan.slots, self._shown), start=1):
            with source.document.at(("questions", slot.entry)):
                if not (old and old.secret == secret and _is_same(old.slot, slot)):
                    identity = old.identity if old else next(self._identities)
                    old = _Previewed(slot, number, identity, secret)
                shown.append(old)
                made.append(old.html(plan))
        paper = Printed(plan.settings, "", [x.question for x in shown])
        front = printing.front_of(issue.edition_of(plan, secret, ()))
        needed = sum(slot.minutes for slot in plan.slots)
        with source.document.at(("instructions",)):
            first = render("live/front.html", paper=paper, front=front, needed=needed)
        last = render("live/formulas.html", formulas=front.formulas)
        self._plan, self._shown = plan, shown
        return [first, *made, last]

    def pdf(self, draw: int, solved: bool) -> bytes:
        if not self._plan:
            self.sections(draw, reloads=False)
        assert self._plan
        edition = issue.edition_of(self._plan, self.secret, ["pdf"])
        questions = [replace(x.question, number=n) for n, x in enumerate(self._shown, start=1)]
        spaces = [x.spaces(self._plan, as_printed=True) for x in self._shown]
        pages = printing.plan_pages(edition, questions, spaces)
        with TemporaryDirectory() as folder:
            printing.write_paper(Path(folder), edition, _STUDENT, questions, pages)
            return Path(folder, "solutions" if solved else "papers", "preview.pdf").read_bytes()


def _is_same(old: Slot, new: Slot) -> bool:
    return old.family is new.family and old.to_data() == new.to_data()


def _paired(
    slots: Sequence[Slot], before: Sequence[_Previewed]
) -> list[tuple[Slot, _Previewed | None]]:
    """Each slot with the question that it was: one that is just the same, or else of its family.

    So a question keeps its draw as it is edited or moved, and as others come and go.
    """
    left, found = list(before), dict[int, _Previewed]()
    for key in (Slot.to_data, lambda x: (x.family.id, x.title), lambda x: x.family.id):
        keys = [key(x.slot) for x in left]
        for index, slot in enumerate(slots):
            if index not in found and (own := key(slot)) in keys:
                found[index] = left.pop(keys.index(own))
                keys.remove(own)
    return [(slot, found.get(index)) for index, slot in enumerate(slots)]
