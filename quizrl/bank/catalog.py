"""Finding families: one file each, at TOPIC/NAME.py or TOPIC/NAME.yaml.

They are under problems/, and under a course's own `bank` folder, whose families come first.
"""

import importlib.util
from collections.abc import Iterable
from functools import cache
from inspect import isabstract
from pathlib import Path

from quizrl.bank.authors import MODULES
from quizrl.bank.family import Family
from quizrl.bank.quizzes import OneOff, read_quiz
from quizrl.errors import InputError, unknown
from quizrl.files import bundled

# Topics in the order of a course. Any other comes after these.
_ORDER = "probability returns bellman policies dp model-free bandits bounds growth perceptron"


def files_in(folder: Path) -> dict[str, Path]:
    """Each family's file, by its id."""
    paths = (p for p in folder.glob("[!_.]*/[!_.]*") if p.suffix in (".py", ".yaml", ".yml"))
    return {f"{path.parent.name}.{path.stem}".replace("_", "-"): path for path in sorted(paths)}


def _files(bank: Path | None) -> dict[str, Path]:
    return _listed(bank and bank.absolute())


@cache
def _listed(bank: Path | None) -> dict[str, Path]:
    if bank and not bank.is_dir():
        raise InputError(f"there is no folder {bank}. Start one with: quizrl bank new TOPIC.NAME")
    files = files_in(bundled("problems")) | (files_in(bank) if bank else {})
    order = [*_ORDER.split(), *map(topic_of, files)]
    return dict(sorted(files.items(), key=lambda item: (order.index(topic_of(item[0])), item[0])))


def topic_of(family_id: str) -> str:
    return family_id.partition(".")[0]


def topics(bank: Path | None = None) -> list[str]:
    return list(dict.fromkeys(map(topic_of, _files(bank))))


def family_ids(topic: str | None = None, bank: Path | None = None) -> list[str]:
    if topic is not None and topic not in topics(bank):
        raise unknown("topic", topic, topics(bank))
    return [name for name in _files(bank) if topic in (None, topic_of(name))]


def matching(names: Iterable[str], bank: Path | None = None) -> list[str]:
    """The ids of these families, and of those of these topics."""
    return [i for name in names for i in ([name] if "." in name else family_ids(name, bank))]


def load(family_id: str, bank: Path | None = None) -> type[Family]:
    if family_id == OneOff.id:
        return OneOff
    if family_id not in _files(bank):
        raise unknown("family", family_id, _files(bank))
    return _loaded(family_id, _files(bank)[family_id])


@cache
def _loaded(family_id: str, path: Path) -> type[Family]:
    family = _from_python(family_id, path) if path.suffix == ".py" else read_quiz(path)
    family.id = family_id
    return family


def _from_python(family_id: str, path: Path) -> type[Family]:
    spec = importlib.util.spec_from_file_location(MODULES + family_id, path)
    assert spec and spec.loader
    module = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(module)
    families = [
        item
        for item in vars(module).values()
        if isinstance(item, type) and issubclass(item, Family) and item.__module__ == spec.name
    ]
    if len(families) != 1:
        raise InputError(f"{path} must define one subclass of Family, and has {len(families)}.")
    [family] = families
    missing = [x for x in ("title", "source", "difficulty", "minutes") if not hasattr(family, x)]
    if missing or isabstract(family):
        lacks = ", ".join([*missing, *sorted(family.__abstractmethods__)])
        raise InputError(f"{path}: add to the class {family.__name__}: {lacks}.")
    return family
