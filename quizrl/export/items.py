"""Each variant of each question, ready for a learning system to ask."""

import hashlib
import html
import json
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby

from markupsafe import Markup

from quizrl.bank import Draws
from quizrl.bank.record import Record
from quizrl.bank.variant import Box, SolvedPart, Variant
from quizrl.exams import grading
from quizrl.exams.decisions import corrected_points
from quizrl.exams.progress import Progress
from quizrl.exams.store import Store
from quizrl.exams.tags import Tagged, spelling
from quizrl.export import gaps
from quizrl.export.distractors import number_of
from quizrl.export.gaps import Gap, Numeric, Pick
from quizrl.notation.tree import Rational
from quizrl.parallel import collect_seldom
from quizrl.render.diagrams import drawing
from quizrl.render.markdown import mathjax_html
from quizrl.render.templates import environment

_TEMPLATES = environment(
    {"markdown": mathjax_html, "inline": lambda text: mathjax_html(text, inline=True)},
    autoescape=True,
)


@dataclass(frozen=True)
class Item:
    number: int
    tag: str  # names the variant in the system's download, and gives nothing away
    record: Record
    shares: list[Rational]  # the points of each part
    gaps: list[list[Gap]]  # for each box of each part. With none, the whole of it is an essay

    @property
    def points(self) -> Rational:
        return sum(self.shares, Rational(0))

    @property
    def image(self) -> str:
        return f"{self.tag}.svg" if self.record.figure else ""

    def svg(self) -> bytes:
        return drawing(self.record.figure.dot).svg.encode() if self.record.figure else b""

    def text(self, folder: str, blank: Callable[[int, int], str]) -> str:
        """The question as HTML. `blank` gives what stands for each box of each part."""
        forms = sorted({g.form for row in self.gaps for g in row if isinstance(g, Numeric)})
        template = _TEMPLATES.get_template("export/question.html")
        return template.render(
            item=self, folder=folder, forms=forms, blank=lambda *at: Markup(blank(*at))
        )

    def solution(self) -> str:
        return _TEMPLATES.get_template("export/solution.html").render(item=self)


def escaped(text: str) -> str:
    return html.escape(text, quote=False)


def questions(
    database: Store, takes_number: Callable[[Rational, int], bool], progress: Progress
) -> Iterator[list[Item]]:
    """The variants of each question. `takes_number` is given a key, and how many boxes there are.

    Each variant's tag is stored, so that `grade` can read the system's download.
    """
    marker, edition = grading.examiner(database), database.edition
    collect_seldom()
    papers, changes = database.papers(), defaultdict[tuple[int, str, str], int](int)
    numbers = range(1, len(edition.slots) + 1)
    for number in progress.track(numbers, "Exporting", len(numbers)):
        items = []
        for paper in papers:
            issued, variant, _ = marker.solved(database.question(paper, number))
            record, draws = issued.record, Draws(f"{edition.secret} {paper} {number}")
            made = [c for c in marker.corrections if c.paper in ("", paper)]
            shares = corrected_points(number, issued.labels, issued.shares, made)
            found = _gaps(record.parts, variant, takes_number, draws)
            tagged = Tagged(paper, number, _read_back(issued.labels, found))
            digest = hashlib.sha256(json.dumps([edition.secret, *tagged]).encode()).hexdigest()
            items.append(Item(number, f"QZ{digest[:10]}", record, shares, found))
            database.add_tag(items[-1].tag, tagged)
            for label, change in _changes(record.parts, found):
                changes[number, label, change] += 1
        if any(item.points for item in items):
            yield [item for item in items if item.points]
    for (number, change, count), run in groupby(
        sorted(changes.items(), key=lambda x: (x[0][0], x[0][2], x[1], x[0][1])),
        lambda x: (x[0][0], x[0][2], x[1]),
    ):
        labels = ", ".join(f"{number}{label}" for (_, label, _), _ in run)
        some = f" in {count} of {len(papers)} variants" * (count < len(papers))
        progress.notice(f"{labels}: {change}{some}.")


def _gaps(
    parts: Sequence[SolvedPart],
    variant: Variant | None,
    takes_number: Callable[[Rational, int], bool],
    draws: Draws,
) -> list[list[Gap]]:
    count = sum(len(part.boxes) for part in parts)

    def gap(box: Box) -> Gap | None:
        key = number_of(box.key)
        if key is not None and takes_number(key, count) and (typed := gaps.numeric(box, variant)):
            return typed
        return None if box.kind.name == "written" else gaps.pick(box, variant, draws)

    found = [[x for box in part.boxes if (x := gap(box))] for part in parts]
    return found if sum(map(len, found)) == count else []


def _read_back(labels: Sequence[str], found: list[list[Gap]]) -> list[tuple[str, dict[str, str]]]:
    def options(gap: Gap) -> dict[str, str]:
        return {spelling(x.shown): x.typed for x in gap.options} if isinstance(gap, Pick) else {}

    return [(x, options(gap)) for x, row in zip(labels, found, strict=False) for gap in row]


def _changes(parts: Sequence[SolvedPart], found: list[list[Gap]]) -> Iterator[tuple[str, str]]:
    if not found:
        yield "", "a written answer, which the system does not mark"
    for part, row in zip(parts, found, strict=False):
        pairs = list(zip(part.boxes, row, strict=True))
        if any(isinstance(gap, Pick) and box.kind.name != "choice" for box, gap in pairs):
            yield part.label, "a choice among the key and wrong values"
        elif any(getattr(box.kind, "every", False) for box, _ in pairs):
            yield part.label, "a choice among a few sets of the options"
