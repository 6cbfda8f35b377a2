"""Each variant of each question, ready for a learning system to ask."""

import hashlib
import html
import json
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial

from quizrl.bank import Draws
from quizrl.bank.record import Record
from quizrl.bank.variant import SolvedPart
from quizrl.exams.decisions import corrected_points, corrections_on
from quizrl.exams.export_tags import Tagged, spelling
from quizrl.exams.marks import grader
from quizrl.exams.progress import Progress
from quizrl.exams.store import ExamStore
from quizrl.export.gaps import (
    AskedVariant,
    DropDownGap,
    Gap,
    Gaps,
    NumberGap,
    TakesNumber,
    gaps_of,
)
from quizrl.notation.tree import Rational
from quizrl.render import images
from quizrl.render.diagrams import drawing
from quizrl.render.markdown import mathjax_html
from quizrl.render.templates import environment

_TEMPLATES = environment({"markdown": mathjax_html, "inline": partial(mathjax_html, inline=True)})


@dataclass(frozen=True)
class ExportedVariant:
    number: int
    tag: str  # names the variant in the system's download, and gives nothing away
    record: Record
    shares: list[Rational]  # the points of each part
    gaps: Gaps

    @property
    def points(self) -> Rational:
        return sum(self.shares, Rational(0))

    @property
    def image(self) -> str:
        return f"{self.tag}.svg" if self.record.figure else ""

    def svg(self) -> bytes:
        return drawing(self.record.figure).svg.encode() if self.record.figure else b""

    def text(
        self,
        folder: str,
        blank: Callable[[int, int], str],
        instructions: str = "",
        shows_points: bool = False,
    ) -> str:
        """The question as HTML. `blank` gives what stands for each box of each part."""
        parts = []
        for i, part in enumerate(self.record.parts):
            boxes = [
                (x.caption, blank(i, j) if self.gaps else "?") for j, x in enumerate(part.boxes)
            ]
            parts.append((part, boxes))
        tolerances = [
            gap.tolerance for row in self.gaps for gap in row if isinstance(gap, NumberGap)
        ]
        return _TEMPLATES.get_template("export/question.html").render(
            item=self,
            folder=folder,
            instructions=instructions,
            shows_points=shows_points,
            tolerances=tolerances,
            parts=parts,
        )

    def solution(self, folder: str) -> str:
        return _TEMPLATES.get_template("export/solution.html").render(item=self, folder=folder)


def figures_in(text: str) -> list[images.Image]:
    """The files that a question's or a solution's HTML needs, other than its own diagram."""
    return [images.named(name) for name in dict.fromkeys(images.NAME.findall(text))]


def worth(variants: Sequence[ExportedVariant]) -> Rational:
    """The points of a question, which a system makes the same for all its variants."""
    return max(item.points for item in variants)


def escaped(text: str) -> str:
    return html.escape(text, quote=False)


def questions(
    database: ExamStore, progress: Progress, lone_number: TakesNumber | None = None
) -> Iterator[list[ExportedVariant]]:
    """The variants of each question. Their tags are stored, so that `grade` can read a download."""
    marker, edition = grader.examiner(database), database.edition
    papers, notices = database.papers(), list[str]()
    numbers = range(1, len(edition.slots) + 1)
    for number in progress.track(numbers, "Exporting", len(numbers)):
        solved = [marker.solved(database.question(paper, number)) for paper in papers]
        asked = [
            AskedVariant(issued.record.parts, variant, Draws(f"{edition.secret} {paper} {number}"))
            for paper, (issued, variant, _) in zip(papers, solved, strict=True)
        ]
        items = []
        for paper, (issued, _, _), found in zip(
            papers, solved, gaps_of(asked, lone_number), strict=True
        ):
            made = corrections_on(issued, paper, marker.corrections)
            shares = corrected_points(number, issued.labels, issued.shares, made)
            tagged = Tagged(paper, number, _read_back(issued.labels, found))
            digest = hashlib.sha256(json.dumps([edition.secret, *tagged]).encode()).hexdigest()
            items.append(ExportedVariant(number, f"QZ{digest[:10]}", issued.record, shares, found))
            database.add_tag(items[-1].tag, tagged)
        if worthy := [item for item in items if item.points]:
            notices += _notices(worthy)
            yield worthy
    for notice in notices:
        progress.notice(notice)


def _notices(items: Sequence[ExportedVariant]) -> Iterator[str]:
    """What had to be changed in one question."""
    counts = Counter(change for item in items for change in _changes(item.record.parts, item.gaps))
    labels = defaultdict[tuple[str, int], list[str]](list)
    for (label, change), count in sorted(counts.items()):
        labels[change, count].append(f"{items[0].number}{label}")
    for (change, count), listed in labels.items():
        some = f" in {count} of {len(items)} variants" if count < len(items) else ""
        yield f"{', '.join(listed)}: {change}{some}."


def _read_back(labels: Sequence[str], found: Gaps) -> list[tuple[str, dict[str, str]]]:
    """For each gap, its part's label and what each option in a download would be if typed."""

    def options(gap: Gap) -> dict[str, str]:
        listed = gap.options if isinstance(gap, DropDownGap) else ()
        return {spelling(x.shown): x.typed for x in listed if x.shown != x.typed}

    return [(x, options(gap)) for x, row in zip(labels, found, strict=False) for gap in row]


def _changes(parts: Sequence[SolvedPart], found: Gaps) -> Iterator[tuple[str, str]]:
    if not found:
        yield "", "a written answer, which the system does not mark"
    for part, row in zip(parts, found, strict=False):
        pairs = list(zip(part.boxes, row, strict=True))
        if any(box.kind.form.is_ordered for box, _ in pairs):
            yield part.label, "a choice among a few orders of the steps, with no partial credit"
        elif any(
            isinstance(gap, DropDownGap) and not box.kind.form.is_picked for box, gap in pairs
        ):
            yield part.label, "a choice among the key and wrong values"
        elif any(box.kind.form.is_several for box, _ in pairs):
            yield part.label, "a choice among a few sets of the options"
