"""Corrections as staff ask for them, checked against the exam."""

from collections.abc import Iterable, Iterator

from quizrl.answers.kind import is_blank
from quizrl.errors import InputError, unknown
from quizrl.exams.decisions import Correction, Remedy
from quizrl.exams.intake.labels import as_part, read_label
from quizrl.exams.intake.people import People, Sender
from quizrl.exams.scores import PartScore, number_of
from quizrl.exams.store import Store
from quizrl.exams.times import read_due
from quizrl.notation.inputs import read_number


def correct(
    database: Store, asked: Iterable[tuple[Remedy, str]], paper: str, undo: Iterable[int]
) -> dict[int, Correction]:
    """Gives the corrections that are then in force. Each is asked for as `2a=VALUE`."""
    for number in undo:
        if number not in (made := database.corrections()):
            raise unknown("correction", str(number), map(str, made))
        database.remove_correction(number)
    for remedy, text in asked:
        try:
            correction = _read(database, remedy, text, _paper(database, paper))
        except InputError as error:
            raise InputError(f"'{text[:60]}': {error}") from None
        for number, old in database.corrections().items():
            if old == correction:
                database.remove_correction(number)
        database.add_correction(correction)
    return database.corrections()


def _paper(database: Store, typed: str) -> str:
    if not (letters := list(database.edition.versions)):
        return typed and People(database.students(), is_open=False).identify([typed], Sender()).id
    if typed and typed.upper() not in letters:
        raise unknown("version", typed, letters)
    return typed.upper()


def _read(database: Store, remedy: Remedy, text: str, paper: str) -> Correction:
    if remedy == Remedy.DUE:
        if paper:
            raise InputError("a due time is the whole class's. For one student, use --accept-late.")
        return Correction(remedy, "", read_due(text).isoformat())
    title, _, value = (piece.strip() for piece in text.partition("="))
    labels = database.points
    target, rest = read_label(title, labels)
    if remedy == Remedy.ACCEPT:
        target = as_part(target, labels)
    if not target or rest:
        raise unknown("part" if remedy == Remedy.ACCEPT else "part or question", title, labels)
    if remedy != Remedy.FULL and is_blank(value):
        raise InputError(f"write it as {target}=VALUE.")
    if remedy == Remedy.SLIP and not any(value.casefold() in x for x in _slips(database, target)):
        raise InputError(f"no answer to {target} has such a slip. The class report names them.")
    if remedy == Remedy.POINTS:
        value = str(read_number(value, "[0,1000]"))
    return Correction(remedy, target, value, paper)


def _slips(database: Store, target: str) -> Iterator[str]:
    """Those that the last run found, or accepted."""
    for student in database.submitters():
        for label, data in database.last_marks(student.id).items():
            if target in (label, str(number_of(label))):
                part = PartScore(*data)
                yield f"{part.remark} {part.decided}".casefold()
