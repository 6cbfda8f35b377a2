"""A variant as plain data: all that was issued, which opens whatever becomes of its family."""

import json
import re
import zlib
from base64 import b64decode, b64encode
from contextlib import suppress
from dataclasses import asdict, dataclass, field
from functools import lru_cache
from pathlib import Path
from typing import Any

from quizrl.answers import KINDS, Fit, Kind, Written
from quizrl.answers.numbers import NONE
from quizrl.bank import catalog
from quizrl.bank.marking import mark_parts
from quizrl.bank.question import Infinity
from quizrl.bank.variant import Box, SolvedPart, Variant
from quizrl.errors import InputError
from quizrl.notation.tree import Expr
from quizrl.render.figures import Figure
from quizrl.worksheet import Value
from quizrl.worksheet.marking import Outcome


@dataclass(frozen=True)
class Record:
    family: str
    title: str
    givens: dict[str, Any]
    statement: str
    figure: Figure | None
    parts: list[SolvedPart]
    solutions: list[str]
    revision: int = 0  # of its family, or 0 if it had none
    definition: dict[str, Any] = field(default_factory=dict)  # its blueprint's own steps and parts

    @classmethod
    def of(cls, variant: Variant) -> "Record":
        family, question = variant.family, variant.question
        return cls(
            family.id,
            family.title,
            family.stored(),
            question.statement,
            question.figure,
            variant.parts,
            variant.solutions(),
            family.revision,
            dict(family.definition),
        )

    def to_data(self) -> dict[str, Any]:
        parts = [vars(part) | {"boxes": list(map(_box_data, part.boxes))} for part in self.parts]
        for part in parts:
            del part["statement"]
        fields = {name: x for name, x in vars(self).items() if x or name != "definition"}
        return fields | {"figure": self.figure and _figure_data(self.figure), "parts": parts}

    @classmethod
    def from_data(
        cls, data: dict[str, Any], variant: Variant | None = None, bank: Path | None = None
    ) -> "Record":
        """A key that is written just as the `variant` has it need not be read.

        `bank` is where the family is, in case its file defines a kind of answer.
        """
        if any(box["kind"] not in KINDS for part in data["parts"] for box in part["boxes"]):
            with suppress(InputError):
                catalog.load(data["family"], bank)
        known = {name: x.value for name, x in variant.worksheet.steps.items()} if variant else {}
        parts = [_part(part, data["statement"], known) for part in data["parts"]]
        figure = data["figure"] and _figure(data["figure"])
        fields: dict[str, Any] = {**data, "figure": figure, "parts": parts}
        return cls(**fields)


def without_keys(data: dict[str, Any]) -> dict[str, Any]:
    """A record's data, for a page that only asks. Its boxes' keys open as `()`, which is quick."""
    parts = [x | {"boxes": [box | {"key": None} for box in x["boxes"]]} for x in data["parts"]]
    return data | {"parts": parts, "solutions": []}


def unreadable_key(record: Record) -> SolvedPart | None:
    """The first part whose key, stored or printed, would not earn its marks."""
    for part in record.parts:
        try:
            stored = [_box(_box_data(box)) for box in part.boxes]
        except InputError:
            return part
        [marks] = mark_parts([part], [part.key], None)
        is_kept = all(a.fit(b.key) == Fit.EXACT for a, b in zip(part.boxes, stored, strict=True))
        if not is_kept or any(mark.outcome != Outcome.RIGHT for mark in marks):
            return part
    return None


def _figure_data(figure: Figure) -> dict[str, str]:
    return vars(figure) | {
        "svg": figure.svg and b64encode(zlib.compress(figure.svg.encode())).decode()
    }


def _figure(data: dict[str, str]) -> Figure:
    packed = data.get("svg", "")
    return Figure(**data | {"svg": packed and zlib.decompress(b64decode(packed)).decode()})


def _part(data: dict[str, Any], statement: str, known: dict[str, Value]) -> SolvedPart:
    boxes = tuple(_box(box, known.get(box["step"])) for box in data["boxes"])
    infinity = data["infinity"] if "infinity" in data else _infinity_before_0_6(data["prompt"])
    fields: dict[str, Any] = {**data, "boxes": boxes, "infinity": infinity}
    return SolvedPart(**fields, statement=statement)


def _infinity_before_0_6(prompt: str) -> Infinity:
    """Earlier versions stored no such field, and went by the prompt's words."""
    if NONE.search(prompt):
        return "if-none"
    return "allowed" if re.search(r"\\infty|∞|\binfinit", prompt) else ""


def _box_data(box: Box) -> dict[str, Any]:
    kind: Any = box.kind
    return vars(box) | {"kind": kind.name, "rules": asdict(kind), "key": kind.write(box.key)}


def _frozen(data: Any) -> Any:
    return tuple(map(_frozen, data)) if isinstance(data, list) else data


def _box(data: dict[str, Any], known: Value | None = None) -> Box:
    if data["kind"] not in KINDS:  # its class went with its family, so a person must mark it
        return Box(data["step"], Written(), (data["key"],), data["caption"])
    rules, text = (data["kind"], json.dumps(data["rules"])), data["key"]
    kind = _kind(*rules)
    if text is None:
        return Box(data["step"], kind, (), data["caption"])
    is_writable = isinstance(known, Expr) == kind.is_formula and not kind.options
    if known and is_writable and kind.write(known) == text:
        return Box(data["step"], kind, known, data["caption"])
    return Box(data["step"], kind, _key(*rules, text), data["caption"])


# A class's papers have few kinds, and many keys in common.
@lru_cache(maxsize=1024)
def _kind(name: str, rules: str) -> Kind[Any]:
    return KINDS[name](**{rule: _frozen(x) for rule, x in json.loads(rules).items()})


@lru_cache(maxsize=16384)
def _key(name: str, rules: str, text: str) -> Value:
    key: Value = _kind(name, rules).readings(text)[0]
    return key
