"""Answers to an exported exam: Moodle's Responses, and Canvas's Student Analysis."""

import re
from collections.abc import Iterator, Sequence
from datetime import datetime

from quizrl.errors import InputError
from quizrl.exams.intake.entries import Entry
from quizrl.exams.progress import Progress
from quizrl.exams.roster import CANVAS_ID, ID_HEADERS
from quizrl.exams.scores import number_of
from quizrl.exams.sheets import Table, fold
from quizrl.exams.store import Store
from quizrl.exams.submissions import VARIANT
from quizrl.exams.tags import TAG, Tagged, spelling
from quizrl.exams.times import read_times

_RESPONSE = re.compile(r"response([0-9]+)")
_LETTERED = re.compile(r"(?:^|(?<=\s))[0-9]{0,3}\(?([a-z])[):]", re.IGNORECASE)


def is_download(titles: Sequence[str]) -> bool:
    folded = set(map(fold, titles))
    is_moodles = "response1" in folded and bool(folded & {"state", "status", "question1"})
    return is_moodles or {"ncorrect", "submitted"} <= folded


def read_download(table: Table, database: Store, near: datetime, progress: Progress) -> list[Entry]:
    """An entry for each attempt that was finished."""
    is_canvas = table.column(["ncorrect"]) is not None
    columns = {h: c for h in ID_HEADERS if (c := table.column([h])) is not None}
    if is_canvas and "id" in columns:
        columns = {"sisuserid" if h == "sisid" else h: c for h, c in columns.items()}
        columns[CANVAS_ID] = columns.pop("id")
    names = [table.column(x) for x in (["name", "firstname"], ["lastname", "surname"])]
    at = table.column(["submitted", "completed"])
    texts = [row[at] if at is not None else "" for _, row in table.rows]
    entries, pairs = [], _canvas_columns(table) if is_canvas else _moodle_columns(table)
    for (line, row), text, time in zip(table.rows, texts, read_times(texts, near), strict=True):
        place, details = (
            f"{table.source}, line {line}",
            {h: row[c] for h, c in columns.items() if row[c]},
        )
        if text == "-":
            progress.notice(f"{place}: this attempt is not finished, and is not graded.")
            continue
        name = " ".join(row[c] for c in names if c is not None)
        entry = Entry(place, list(details.values()), name, time=time, details=details)
        for asked, answered in pairs:
            tag = TAG.search(table.header[answered] if is_canvas else row[asked])
            if is_canvas and not (row[asked] or row[answered]):
                continue  # they drew another variant
            if tag and (tagged := database.tagged(tag[0])):
                cell = "" if row[answered] == "-" else row[answered]
                entry.answers |= _answers(tagged, cell, is_canvas, list(database.points))
            elif tag:
                entry.exam = tag[0]
        entries.append(entry)
    if not any(entry.answers for entry in entries):
        raise InputError(f"{table.source} has no question that was exported from this exam.")
    return entries


def _canvas_columns(table: Table) -> list[tuple[int, int]]:
    """Each variant has a column of answers, and then one of points."""
    return [(i + 1, i) for i, title in enumerate(table.header[:-1]) if TAG.search(title)]


def _moodle_columns(table: Table) -> list[tuple[int, int]]:
    pairs = []
    for index, title in enumerate(table.header):
        if found := _RESPONSE.fullmatch(fold(title)):
            if (asked := table.column([f"question{found[1]}"])) is None:
                remedy = "Download it again, with 'question text' ticked."
                raise InputError(f"{table.source} does not say which variant each drew. {remedy}")
            pairs.append((asked, index))
    return pairs


def _answers(tagged: Tagged, cell: str, is_canvas: bool, every: Sequence[str]) -> dict[str, str]:
    labels = [label for label in every if number_of(label) == tagged.number]
    answers = dict.fromkeys(labels, "") | {f"{tagged.number}{VARIANT}": tagged.paper}
    if not cell:
        return answers
    if not tagged.gaps:
        return answers | dict(_essay(cell, labels))
    count = len(tagged.gaps)
    pieces = _canvas_pieces(cell, count) if is_canvas else _moodle_pieces(cell, count)
    if len(pieces) != count:
        return answers | dict.fromkeys(labels, f"(which box is which is unclear) {cell}")
    boxes: dict[str, list[str]] = {}
    for (label, options), piece in zip(tagged.gaps, pieces, strict=True):
        boxes.setdefault(label, []).append(options.get(spelling(piece), piece.strip()))
    return answers | {label: "; ".join(texts) * any(texts) for label, texts in boxes.items()}


def _canvas_pieces(cell: str, count: int) -> list[str]:
    pieces = re.split(r"(?<!\\),", cell) if count > 1 else [cell]
    return [piece.replace("\\,", ",") for piece in pieces]


def _moodle_pieces(cell: str, count: int) -> list[str]:
    """`part 1: 10; part 2: ; part 3: a; b`, in any language."""
    if not (first := re.match(r"(\w+) 1 ?: ?", cell)):
        return [cell]
    pieces, rest = [], cell[first.end() :]
    for number in range(2, count + 1):
        piece, *others = re.split(rf"; {first[1]} {number} ?: ?", rest, maxsplit=1)
        if not others:
            return []
        pieces.append(piece)
        rest = others[0]
    return [*pieces, rest]


def _essay(cell: str, labels: Sequence[str]) -> Iterator[tuple[str, str]]:
    """By the letters that they were asked to write, and else all of it for a person to read."""
    starts, number = list[tuple[str, re.Match[str]]](), str(number_of(labels[0]))
    for found in _LETTERED.finditer(cell):
        label = number + found[1].lower()
        if label in labels and (not starts or labels.index(label) > labels.index(starts[-1][0])):
            starts.append((label, found))
    if not starts or starts[0][1].start():
        yield from (
            (label, cell if len(labels) == 1 else f"(no letters) {cell}") for label in labels
        )
        return
    ends = [*(found.start() for _, found in starts[1:]), len(cell)]
    yield from (
        (x, cell[found.end() : end].strip()) for (x, found), end in zip(starts, ends, strict=True)
    )
