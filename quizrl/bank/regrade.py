"""Which key counts, when a family has changed since a paper was issued."""

from dataclasses import replace
from pathlib import Path
from typing import Any

from quizrl.answers import Fit
from quizrl.bank import catalog
from quizrl.bank.record import Record
from quizrl.bank.variant import Box, Variant
from quizrl.errors import InputError


def current(stored: dict[str, Any], bank: Path | None) -> tuple[Record, Variant | None, str]:
    """The record to mark by, the family's solution of the stored givens, and what has changed.

    Where the question is as it was but the key is not, a formula has been fixed, and the new key
    counts. Where both differ, the family now asks something else, and the stored key counts.
    """
    family = stored["family"]
    gone = f"{family} is gone or has changed: the stored key counts, with no follow-through"
    try:
        variant = Variant(catalog.load(family, bank).reading(stored["givens"]))
        issued = Record.from_data(stored, variant)
        if all(_is_kept(box, variant) for part in issued.parts for box in part.boxes):
            return issued, variant, ""
        new = {box.step: box for part in variant.parts for box in part.boxes}
    except InputError:
        return Record.from_data(stored), None, gone
    by_stored_key = issued, None, gone
    old = {box.step: box for part in issued.parts for box in part.boxes}
    if list(new) != list(old) or any(type(new[s].kind) is not type(old[s].kind) for s in old):
        return by_stored_key
    if all(_has_same_key(old[step], new[step]) for step in old):
        return issued, variant, ""
    wording = [variant.question.statement, *(part.prompt for part in variant.parts)]
    if wording != [issued.statement, *(part.prompt for part in issued.parts)]:
        return by_stored_key
    parts = [
        replace(part, boxes=tuple(replace(box, key=new[box.step].key) for box in part.boxes))
        for part in issued.parts
    ]
    note = f"the key of {family} has been corrected since the papers were issued"
    return replace(issued, parts=parts, solutions=variant.solutions()), variant, note


def _is_kept(box: Box, variant: Variant) -> bool:
    step = variant.worksheet.steps.get(box.step)
    if step is None or isinstance(step.value, tuple) != isinstance(box.key, tuple):
        return False
    return step.value == box.key or box.kind.write(step.value) == box.kind.write(box.key)


def _has_same_key(old: Box, new: Box) -> bool:
    if isinstance(old.key, tuple):
        return isinstance(new.key, tuple) and set(old.key) == set(new.key)
    if old.kind.write(old.key) == new.kind.write(new.key):
        return True
    return old.fit(new.key) == Fit.EXACT
