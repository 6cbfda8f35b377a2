"""Marks for the typed answers to one question."""

from collections.abc import Sequence
from typing import Any, TypeAlias

from quizrl.answers import Response
from quizrl.answers.kind import is_blank
from quizrl.answers.tables import split_cells
from quizrl.bank.variant import SolvedPart
from quizrl.notation.tokens import Unreadable
from quizrl.worksheet import Worksheet
from quizrl.worksheet.marking import Mark, Marker, mark_alone

Typed: TypeAlias = str | list[str] | Response[Any]  # a list has a text for each box


def mark_parts(
    parts: Sequence[SolvedPart], typed: Sequence[Typed], worksheet: Worksheet | None
) -> list[list[Mark]]:
    """A mark for each box of each part. With no worksheet there is no follow-through."""
    marker = Marker(worksheet) if worksheet else None
    order = {name: place for place, name in enumerate(worksheet.steps)} if worksheet else {}
    marked = []
    for part, text in zip(parts, typed, strict=True):
        answers = zip(part.boxes, responses(part, text), strict=True)
        marks = {
            box.step: marker.mark(box.step, box.kind, response)
            if marker
            else mark_alone(box.kind, box.key, response)
            for box, response in sorted(answers, key=lambda pair: order.get(pair[0].step, 0))
        }
        marked.append([marks[box.step] for box in part.boxes])
    return marked


def responses(part: SolvedPart, text: Typed) -> list[Response[Any]]:
    """What each box of the part holds. A `Response` stands for text that is known to be spoilt."""
    boxes = part.boxes
    if isinstance(text, Response):
        return [text] * len(boxes)
    if isinstance(text, list):
        return [box.kind.read(cell) for box, cell in zip(boxes, text, strict=True)]
    if len(boxes) == 1 or is_blank(text):
        return [box.kind.read(text) for box in boxes]
    try:
        cells = split_cells(text, [box.step for box in boxes])
    except Unreadable as trouble:
        return [Response(trouble=str(trouble))] * len(boxes)
    return [box.kind.read(cell) for box, cell in zip(boxes, cells, strict=True)]
