"""Finding families: one file each, at problems/TOPIC/NAME.py."""

import importlib.util
from functools import cache
from pathlib import Path

from quizrl.bank.family import Family
from quizrl.errors import unknown
from quizrl.files import bundled

# Topics in the order of a course. Any other comes after these.
_ORDER = ("returns", "bellman", "policies", "dp", "bounds", "growth")


@cache
def _files() -> dict[str, Path]:
    paths = bundled("problems").glob("*/[!_]*.py")
    ranked = sorted(paths, key=lambda p: ((*_ORDER, p.parent.name).index(p.parent.name), p.parts))
    return {f"{path.parent.name}.{path.stem}".replace("_", "-"): path for path in ranked}


def topic_of(family_id: str) -> str:
    return family_id.partition(".")[0]


def topics() -> list[str]:
    return list(dict.fromkeys(map(topic_of, _files())))


def family_ids(topic: str | None = None) -> list[str]:
    if topic is not None and topic not in topics():
        raise unknown("topic", topic, topics())
    return [name for name in _files() if topic in (None, topic_of(name))]


@cache
def load(family_id: str) -> type[Family]:
    if family_id not in _files():
        raise unknown("family", family_id, _files())
    spec = importlib.util.spec_from_file_location(f"problems.{family_id}", _files()[family_id])
    assert spec and spec.loader
    module = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(module)
    [family] = [
        item
        for item in vars(module).values()
        if isinstance(item, type) and issubclass(item, Family) and item.__module__ == spec.name
    ]
    family.id = family_id
    return family
