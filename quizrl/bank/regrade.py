"""Which key counts, when a family has changed since a paper was issued."""

from dataclasses import replace
from pathlib import Path
from typing import Any

from quizrl.answers import Fit
from quizrl.bank import catalog
from quizrl.bank.record import Record
from quizrl.bank.variant import Box, Variant
from quizrl.errors import InputError
from quizrl.worksheet import Value


def current(stored: dict[str, Any], bank: Path | None) -> tuple[Record, Variant | None, str]:
    """The record to mark by, the family's solution of the stored givens, and what has changed.

    Where the key differs but the family asks what it did, a formula has been fixed, and the new key
    counts. Where it now asks something else, the stored key counts. So it does where the new
    key is an option that the paper lacks, as when the right option is reworded.
    """
    family = stored["family"]
    gone = f"{family} is gone or has changed: the stored key counts, with no follow-through"
    try:
        solver = catalog.load(family, bank, stored.get("definition"))
        variant = Variant(solver.reading(stored["givens"]))
        issued = Record.from_data(stored, variant)
        old = {box.step: box for part in issued.parts for box in part.boxes}
        if all(_is_unchanged(box, variant) for box in old.values()):
            return issued, variant, ""
        new = {box.step: box for part in variant.parts for box in part.boxes}
    except InputError:
        return Record.from_data(stored), None, gone
    if list(new) != list(old) or any(new[step].kind.name != old[step].kind.name for step in old):
        return issued, None, gone
    if all(_has_same_key(old[step], new[step]) for step in old):
        return issued, variant, ""
    is_offered = all(_offers(box, new[step].key) for step, box in old.items())
    if not (is_offered and _asks_the_same(issued, variant)):
        return issued, None, gone
    parts = [
        replace(part, boxes=tuple(replace(box, key=new[box.step].key) for box in part.boxes))
        for part in issued.parts
    ]
    note = f"the key of {family} has been corrected since the papers were issued"
    return replace(issued, parts=parts, solutions=variant.solutions()), variant, note


def _asks_the_same(issued: Record, variant: Variant) -> bool:
    """By the family's revision. Where either has none, the wording must be the same too."""
    then, now = issued.revision, variant.family.revision
    if then and now:
        return then == now
    wording = [variant.question.statement, *(part.prompt for part in variant.parts)]
    return now <= 1 and wording == [issued.statement, *(part.prompt for part in issued.parts)]


def _is_unchanged(box: Box, variant: Variant) -> bool:
    """Whether the solver still gives this box's key, as it was written."""
    step = variant.worksheet.steps.get(box.step)
    if step is None or isinstance(step.value, tuple) != isinstance(box.key, tuple):
        return False
    if step.value == box.key:
        return True
    return _offers(box, step.value) and box.kind.write(step.value) == box.kind.write(box.key)


def _offers(box: Box, key: Value) -> bool:
    """Whether the paper has this key among its options, if it has options."""
    options = set(box.kind.options)
    return not options or (isinstance(key, tuple) and options.issuperset(key))


def _has_same_key(old: Box, new: Box) -> bool:
    if isinstance(old.key, tuple):
        return isinstance(new.key, tuple) and set(old.key) == set(new.key)
    return old.kind.write(old.key) == new.kind.write(new.key) or old.fit(new.key) == Fit.EXACT
