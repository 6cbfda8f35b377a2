"""An exam's PDFs: what each template is told of the questions."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise, zip_longest
from typing import NamedTuple

from quizrl.answers import Button
from quizrl.bank.variant import Box, SolvedPart
from quizrl.exams.blueprint_schema import Settings
from quizrl.exams.covers import Cover
from quizrl.exams.layout import MM, BoxPlace, Layout, TickBox
from quizrl.exams.marking_scheme import Guide
from quizrl.exams.pagination import Heights, Plan, Room, rooms_of
from quizrl.exams.paper import IssuedQuestion
from quizrl.exams.roster import Student
from quizrl.notation.printer import points
from quizrl.notation.tree import Rational
from quizrl.render.markdown import without_figures
from quizrl.render.pdf import pdf
from quizrl.render.pdf_assembly import Typeset
from quizrl.render.pdf_pages import page_count
from quizrl.render.rectangles import Rect
from quizrl.render.typst_figures import diagram
from quizrl.render.typst_markup import typst, width_of

# In millimetres, as the template sets them.
_MARGIN = 27
_PAGE_HEIGHTS = {"a4": 297.0, "letter": 279.4}


class Front(NamedTuple):
    """What a paper has beside its questions, and its solution has not. Text is Markdown."""

    instructions: Sequence[str] = ()
    formulas: Sequence[str] = ()
    cover: Cover = Cover()


@dataclass(frozen=True)
class Printed:
    """A student's questions or a version's, and each PDF that is made of them."""

    settings: Settings
    version: str
    questions: Sequence[IssuedQuestion]

    @property
    def total(self) -> str:
        return points(sum((question.points for question in self.questions), Rational(0)))

    @property
    def summary(self) -> str:
        size = f"{self.settings.time} minutes · {self.total} points"
        return f"Version {self.version} · {size}" if self.version else size

    def paper(self, student: Student, front: Front, plan: Plan) -> bytes:
        return self._exam(student, front, plan, solved=False, measured=False)

    def solution(self, student: Student) -> bytes:
        return self._exam(student, Front(), (), solved=True, measured=False)

    def heights(self, front: Front) -> Heights:
        """How tall each thing prints, with no room to work."""
        data = self._exam(Student(""), front, (), solved=False, measured=True)
        places = Typeset(data).places
        ends = {name: rect.top / MM - _MARGIN for name, (_, rect) in places.items()}
        names = [["0"], *([str(x.number), *x.labels] for x in self.questions)]
        steps = (b - a for a, b in pairwise(ends[f"end.{x}"] for row in names for x in row))
        questions = [[next(steps) for _ in row] for row in names[1:]]
        return Heights(_PAGE_HEIGHTS[self.settings.paper] - 2 * _MARGIN, ends["end.0"], questions)

    def _exam(self, student: Student, front: Front, plan: Plan, **mode: bool) -> bytes:
        planned = zip_longest(self.questions, plan, fillvalue=None)
        return self._pdf(
            "exam.typ",
            name=student.name,
            id=student.id,
            summary=self.summary,
            instructions=list(map(typst, front.instructions)),
            formulas=list(map(typst, front.formulas)),
            cover={
                "text": typst(front.cover.text) if front.cover.text else None,
                "pages": page_count(front.cover.pdf) if front.cover.encoded_pdf else 0,
            },
            questions=[
                _question(x, rooms, mode["solved"], self.settings.paper)
                for x, rooms in planned
                if x
            ],
            **mode,
        )

    def layout(self, typeset: Typeset) -> Layout:
        """Where its paper has each box, and each thing that a scanner looks for."""
        rects = {name: rect for name, (_, rect) in typeset.places.items()}
        codes = rects["code.0"], rects["code.1"]
        boxes = []
        for label, part, _ in (x for question in self.questions for x in _parts(question)):
            (prompt_page, prompt), (first_page, first) = map(
                typeset.places.__getitem__, (label, f"{label}.0")
            )
            top = prompt.top if prompt_page == first_page else codes[0].bottom
            working = Rect(prompt.left, top, prompt.right, max(top, first.top))
            for index, box in enumerate(part.boxes):
                page, rect = typeset.places[name := f"{label}.{index}"]
                options = enumerate(_ticked(box))
                ticks = tuple(TickBox(x.typed, rects[f"{name}.{n}"]) for n, x in options)
                room = working if page == first_page else rect._replace(bottom=rect.top)
                boxes.append(BoxPlace(label, index, page, rect, box.kind.form.name, room, ticks))
        marks = tuple(rects[f"mark.{n}"] for n in range(4))
        fields = rects.get("name"), rects.get("id")
        return Layout(typeset.size, len(typeset.pages), marks, codes, tuple(boxes), *fields)

    def answer_sheet(self) -> bytes:
        parts = [
            {
                "label": label,
                "first": label == question.labels[0],
                "points": points(share),
                "lines": 3 if part.is_prose else 1,
                **_boxes(part, [box.caption for box in part.boxes]),
            }
            for question in self.questions
            for label, part, share in _parts(question)
        ]
        return self._pdf("answer-sheet.typ", parts=parts)

    def marking_scheme(self, guides: Sequence[Sequence[Guide]]) -> bytes:
        parts = [
            {
                "question": f"{question.number}. {question.record.title}",
                "first": label == question.labels[0],
                "label": label,
                "points": points(share),
                "answer": typst(without_figures(part.answer)),
                "slips": [typst(without_figures(slip)) for slip in guide.slips],
                "follow": guide.follow and typst(guide.follow),
                "rubric": guide.rubric,
            }
            for question, its_guides in zip(self.questions, guides, strict=True)
            for (label, part, share), guide in zip(_parts(question), its_guides, strict=True)
        ]
        carried, method = points(100 * self.settings.carried), points(100 * self.settings.method)
        return self._pdf("marking-scheme.typ", parts=parts, carried=carried, method=method)

    def _pdf(self, template: str, **data: object) -> bytes:
        data |= {name: getattr(self.settings, name) for name in ("title", "header", "paper")}
        return pdf(template, version=self.version, total=self.total, **data)


def check_printable(question: IssuedQuestion) -> None:
    """Raises an `InputError` for what a page can show and a PDF cannot."""
    for solved in (False, True):
        _question(question, None, solved, "a4")


def _parts(question: IssuedQuestion) -> Iterator[tuple[str, SolvedPart, Rational]]:
    return zip(question.labels, question.record.parts, question.shares, strict=True)


def _question(
    question: IssuedQuestion, planned: Sequence[Room] | None, solved: bool, paper: str
) -> dict[str, object]:
    record = question.record
    above, *rooms = rooms_of(record.parts, planned)
    parts: list[dict[str, object]] = []
    each = zip(record.parts, question.shares, record.solutions, rooms, strict=True)
    for part, share, solution, room in each:
        heading = {
            "label": part.label,
            "points": points(share),
            "prompt": typst(part.prompt),
            "options": list(map(typst, part.options)),
        }
        if solved:
            below = {"solution": typst(solution), "answer": typst(part.answer)}
            parts.append({"heading": heading, "turns": False, **below})
        else:
            boxes = _ticked_boxes(f"{question.number}{part.label}", part)
            parts.append({"heading": heading, "boxes": boxes, **room._asdict()})
    return {
        "number": question.number,
        "turns": above.turns,
        "title": record.title,
        "points": points(question.points),
        "statement": typst(record.statement),
        "figure": record.figure and diagram(record.figure, paper),
        "parts": parts,
    }


def _boxes(part: SolvedPart, captions: Sequence[str]) -> dict[str, object]:
    return {
        "captions": list(map(typst, captions)),
        "widths": list(map(width_of, captions)),
        "wide": part.is_wide,
        "columns": part.columns,
    }


def _ticked_boxes(label: str, part: SolvedPart) -> dict[str, object]:
    options = [
        [{"caption": typst(x), "width": width_of(x)} for x in tick_captions(box)]
        for box in part.boxes
    ]
    more = {"label": label, "options": options, "is-prose": part.is_prose}
    return _boxes(part, captions_of(part)) | more


def captions_of(part: SolvedPart) -> list[str]:
    """What is printed beside each box. For a lone box of options, that is how many to tick."""
    if part.is_prose:
        return [""]
    if part.options and len(part.boxes) == 1:
        return [part.boxes[0].kind.form.on_paper]
    return [box.caption for box in part.boxes]


def tick_captions(box: Box) -> list[str]:
    return [x.typed if box.kind.lettered else x.markdown for x in _ticked(box)]


def _ticked(box: Box) -> list[Button]:
    """The options that have tick boxes. The letters of an order are written."""
    return box.kind.buttons() if box.kind.form.is_picked else []
