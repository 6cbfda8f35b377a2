"""A blueprint: what an exam asks, and how it is marked."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, Any, Literal

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field, PlainSerializer, ValidationError

from quizrl.bank import Draws, Family, catalog
from quizrl.bank.drawing import draw
from quizrl.errors import InputError, unknown
from quizrl.files import Document, Place, read_yaml
from quizrl.notation.reading import read_rational
from quizrl.notation.tree import Rational

MAX_QUESTIONS = 100
DEFAULT_QUESTIONS = 10


def _exact(low: int, high: int, above: bool = False) -> Callable[[Any], Rational]:
    def read(text: Any) -> Rational:
        value = read_rational(text)
        if not low <= value <= high or (above and value == low):
            raise InputError(f"it must be {'above' if above else 'from'} {low}, up to {high}")
        return value

    return read


def _minutes(text: Any) -> Any:
    """`90`, `90 minutes` or `1.5 hours`."""
    found = re.fullmatch(r"([0-9.,]+) *(?:(h|hrs?|hours?)|m|mins?|minutes?)?", str(text).lower())
    if not found:
        raise InputError("write it as 90, 90 minutes or 1.5 hours")
    return int((read_rational(found[1]) * (60 if found[2] else 1)).ceil())


Share = Annotated[Rational, BeforeValidator(_exact(0, 1)), PlainSerializer(str)]
Points = Annotated[Rational, BeforeValidator(_exact(0, 1000, above=True))]


class _Strict(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True, arbitrary_types_allowed=True)


class Entry(_Strict):
    family: str | None = None
    topic: str | None = None
    points: Points = Rational(10)
    count: int = Field(1, ge=1, le=MAX_QUESTIONS)
    givens: dict[str, Any] = {}


class Settings(_Strict):
    """The part of a blueprint that an exam keeps."""

    title: str = Field("Midterm examination", min_length=1, max_length=200)
    instructions: str = Field("", max_length=10_000)
    time: Annotated[int, BeforeValidator(_minutes), Field(ge=1)] | None = None
    paper: Annotated[Literal["a4", "letter"], BeforeValidator(lambda x: str(x).lower())] = "a4"
    carried: Share = Rational(1)
    method: Share = Rational(0)


class _File(Settings):
    conventions: dict[str, str] = {}
    questions: list[Entry] = Field(min_length=1)


@dataclass(frozen=True)
class Slot:
    """One question of the exam: a family that the whole class gets, and the givens it shares."""

    family: type[Family]
    fixed: dict[str, Any]
    points: Rational


@dataclass(frozen=True)
class Blueprint:
    settings: Settings
    slots: list[Slot]


def read_blueprint(path: Path | None, draws: Draws) -> Blueprint:
    """The blueprint with a family picked for each topic. With no file, a midterm of all topics."""
    document = read_yaml(path) if path else _midterm()
    file = _validated(document)
    if sum(entry.count for entry in file.questions) > MAX_QUESTIONS:
        raise document.error(("questions",), f"an exam has at most {MAX_QUESTIONS} questions.")
    conventions = _conventions(document, file.conventions)
    used = [entry.family for entry in file.questions if entry.family]
    slots = []
    for index, entry in enumerate(file.questions):
        try:
            for _ in range(entry.count):
                family = _family(entry, used, draws)
                shared = {name: x for name, x in conventions.items() if name in family.givens()}
                own = family.reading(entry.givens, path.parent if path else Path()).values
                slots.append(Slot(family, family.reading(shared).values | own, entry.points))
                if own:
                    draw(family, "trial", slots[-1].fixed).question  # noqa: B018
        except InputError as error:
            raise document.error(("questions", index), str(error)) from None
    minutes = file.time or -(-sum(slot.family.minutes for slot in slots) // 5) * 5
    kept = file.model_dump(include=set(Settings.model_fields)) | {"time": minutes}
    return Blueprint(Settings.model_validate(kept), slots)


def _midterm() -> Document:
    topics = catalog.topics()
    picked = sorted((topics * DEFAULT_QUESTIONS)[:DEFAULT_QUESTIONS], key=topics.index)
    return Document({"questions": [{"topic": topic} for topic in picked]}, "the default blueprint")


def _validated(document: Document) -> _File:
    data = document.data
    if isinstance(data, dict):
        data = {("time" if key == "minutes" else key): value for key, value in data.items()}
        if isinstance(entries := data.get("questions"), list):
            data["questions"] = [_entry(entry) for entry in entries]
    try:
        return _File.model_validate(data)
    except ValidationError as errors:
        error = max(errors.errors(), key=lambda error: error["type"] == "extra_forbidden")
        place: Place = error["loc"]
        name = next((str(key) for key in reversed(place) if isinstance(key, str)), "the blueprint")
        if error["type"] == "extra_forbidden":
            fields = (Entry if len(place) > 1 else _File).model_fields
            raise document.error(place, str(unknown("setting", name, fields))) from None
        message = {
            "missing": "list them, each as '- family: ID' or '- topic: NAME'",
            "model_type": "write it as lines of name: value",
        }.get(error["type"], error["msg"].removeprefix("Value error, "))
        raise document.error(place, f"{name}: {message[0].lower()}{message[1:]}") from None


def _entry(entry: Any) -> Any:
    """A bare name is a family or a topic."""
    return {"family" if "." in entry else "topic": entry} if isinstance(entry, str) else entry


def _conventions(document: Document, typed: dict[str, str]) -> dict[str, str]:
    families = map(catalog.load, catalog.family_ids()) if typed else ()
    known = {g.name: g for family in families for g in family.givens().values() if g.convention}
    for name, value in typed.items():
        try:
            if name not in known:
                raise unknown("convention", name, known)
            known[name].read(value, None)
        except InputError as error:
            raise document.error(("conventions", name), str(error)) from None
    return typed


def _family(entry: Entry, used: list[str], draws: Draws) -> type[Family]:
    """The entry's family, or the one of its topic that the exam has used least."""
    if bool(entry.family) == bool(entry.topic):
        raise InputError("give either a family or a topic. `quizrl list` shows them.")
    if entry.family:
        return catalog.load(entry.family)
    ids = catalog.family_ids(entry.topic)
    fitting = [i for i in ids if set(entry.givens) <= set(catalog.load(i).givens())] or ids
    used.append(min(draws.shuffled(fitting), key=used.count))
    return catalog.load(used[-1])
