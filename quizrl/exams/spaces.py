"""How much room a part gets on paper: what the blueprint sets, or else what its solution needs."""

import re
from collections.abc import Mapping, Sequence
from math import ceil
from typing import Any, NamedTuple

from quizrl.answers import Form
from quizrl.bank.authored.parts import ALL
from quizrl.bank.items import TRUE_OR_FALSE
from quizrl.bank.quizzes import OneOff
from quizrl.bank.record import Record
from quizrl.bank.variant import SolvedPart, part_label
from quizrl.errors import InputError, unknown
from quizrl.files import Place, YamlDocument
from quizrl.notation.inputs import as_text
from quizrl.render.markdown import lifted
from quizrl.render.typst_markup import width_of

# All lengths are in millimetres.
LINE = 8.0  # of handwriting
BOX = 10.5  # an answer box of one line
PAGE = 243.0  # between the margins of A4
AUTO = "auto"
EVERY_PART = "all"  # in a question's `space`, beside the letters of parts

_UNITS = {"line": LINE, "mm": 1.0, "cm": 10.0, "in": 25.4, "inch": 25.4, "page": PAGE}
_WORDS = {"none": "0", "a line": "1", "a page": "1 page", "half a page": "0.5 page"}
_LENGTH = re.compile(rf"([0-9]{{0,3}}[.,]?[0-9]{{1,3}}) ?(?:({'|'.join(_UNITS)})(?:e?s)?)?")
_STEPS = (0, 1, 2, 3, 4, 6, 8, 11, 14, 18, 24)  # in lines. So few tell little of a solution
_SHORT, _LONG = 9, 32  # em of print: half a line by hand, and a line more
_BOX_WIDTH = 20  # em of print that fit in a long box, by hand
_LETTERS_A_LINE = 45  # by hand, in a student's own words
_MOST_FOR_THOUGHT, _MOST_TO_DERIVE = 4, 14  # lines


class Space(NamedTuple):
    """Of one part."""

    working: float  # between its prompt and its boxes
    box: float = BOX  # the height of a box that is written in
    is_set: bool = False  # by the blueprint, so it neither grows nor shrinks with its page


def millimetres(text: str) -> float:
    """Of `5 lines`, `6 cm`, `half a page` or `none`. A bare number counts lines."""
    typed = " ".join(text.casefold().split())
    if not (found := _LENGTH.fullmatch(_WORDS.get(typed, typed))):
        raise InputError("write it as 5 lines, 6 cm, half a page, a page, none or auto")
    length = float(found[1].replace(",", ".")) * _UNITS[found[2] or "line"]
    if length > PAGE:
        raise InputError("a part has at most a page, which is 30 lines or 24 cm. Split the part")
    return length


def read_space(data: Any) -> str:
    if (text := as_text(data).strip().casefold()) != AUTO:
        millimetres(text)
    return text


def read_spaces(data: Any) -> dict[str, str]:
    """A question's `space`: one for all its parts, or a table by their letters."""
    table = data if isinstance(data, dict) else {EVERY_PART: data}
    return {label.strip("()").casefold(): read_space(x) for label, x in table.items()}


def with_spaces_gathered(document: YamlDocument, place: Place, entry: Any) -> Any:
    """A question of a blueprint, with the `space` of each of its parts moved up to its own."""
    if not isinstance(entry, dict) or not isinstance(entry.get("parts"), list):
        return entry
    with document.at((*place, "space"), "space: "):
        table = read_spaces(entry.get("space", {}))
    parts = [dict(part) if isinstance(part, dict) else part for part in entry["parts"]]
    for index, part in enumerate(parts):
        if isinstance(part, dict) and "space" in part:
            # After all of a family's parts, its letter is not yet known.
            label = str(index - len(parts)) if ALL in parts[:index] else part_label(index)
            with document.at((*place, "parts", index, "space"), "space: "):
                table[label] = read_space(part.pop("space"))
    return entry | {"parts": parts, "space": table}


def lettered(table: Mapping[str, str], parts: int) -> dict[str, str]:
    """The table for a question of so many parts, where `-1` stands for the last."""
    letters = {str(index - parts): part_label(index) for index in range(parts)}
    labels = [*letters.values(), EVERY_PART]
    table = {letters.get(k, k): x for k, x in table.items()}
    for label in table:
        if label not in labels:
            raise InputError(f"space: {unknown('part', label, labels)}")
    return dict(table)


def spaces_of(
    samples: Sequence[Record], minutes: float, own: Mapping[str, str], default: str
) -> list[Space]:
    """For each part of the first sample, enough for that part of any of them.

    The question has so many `minutes`, and its `own` setting. `default` is the paper's, which
    leaves alone what needs no working, and the box of a written answer.
    """
    parts, spaces = samples[0].parts, []
    whole = sum(part.weight for part in parts)
    for index, part in enumerate(parts):
        alike = [
            x for x in samples if len(x.parts) > index and _form(x.parts[index]) == _form(part)
        ]
        needed = max(_lines(x, index, minutes * part.weight / whole) for x in alike)
        lines = next((step for step in _STEPS if step >= needed), _STEPS[-1])
        typed = own.get(part.label) or own.get(EVERY_PART)
        typed = typed or (default if lines and not part.is_prose else AUTO)
        length = lines * LINE if typed == AUTO else millimetres(typed)
        if part.is_prose:
            spaces.append(Space(0, max(BOX, length), True))
        else:
            more = LINE * any(_is_long(x.parts[index]) for x in alike)
            spaces.append(Space(length - more * (typed == AUTO), BOX + more, typed != AUTO))
    return spaces


def _form(part: SolvedPart) -> Form:
    return part.boxes[0].kind.form


def _is_long(part: SolvedPart) -> bool:
    """Whether its formula takes two lines by hand."""
    return part.is_wide and _form(part) == Form.LINE and width_of(part.answer) > _BOX_WIDTH


def _lines(record: Record, index: int, minutes: float) -> float:
    """The lines that a part's working takes by hand, or more if it has many minutes."""
    part = record.parts[index]
    if part.is_prose:
        return max(4, 1 + ceil(len(part.key) / _LETTERS_A_LINE), min(2 * minutes, 14))
    if _form(part) == Form.PHRASE or part.boxes[0].kind == TRUE_OR_FALSE:
        return 0
    written = _written_lines(record.solutions[index])
    if _form(part).is_picked or _form(part).is_ordered:
        return written or 2 * (record.family == OneOff.id)
    if part.is_wide and part.boxes[0].kind.is_formula:  # it may have to be derived
        return max(2, written, min(1.5 * minutes, _MOST_TO_DERIVE))
    return max(2, written, min(minutes, _MOST_FOR_THOUGHT))


def _written_lines(solution: str) -> float:
    """The lines that its displayed formulas take by hand. A student writes none of its prose."""
    lines = 0.0
    for latex, is_displayed in lifted(solution).formulas.values():
        if is_displayed:
            wide, rows = width_of(f"$${latex}$$"), 1 + latex.count("\\\\")
            lines += rows * (0.5 if wide < _SHORT else 1 if wide < _LONG else 2)
    return lines
