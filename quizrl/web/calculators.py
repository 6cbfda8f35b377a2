"""A family or a book's exercise as a calculator: the boxes of its form, and its answers.

A family's options do one of three things, which its own examples tell apart. One that leaves the
statement the same only selects a question, so it has no box and every such question is answered.
One that `solve` never reads, or that is declared to be wording, has no box either. The rest decide
the answer.
"""

import json
import re
from abc import ABC, abstractmethod
from collections.abc import Hashable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cache
from itertools import islice, product
from typing import Any

from quizrl import books
from quizrl.bank.drawing import draw
from quizrl.bank.family import Family, Given
from quizrl.bank.variant import SolvedPart, Variant
from quizrl.errors import InputError
from quizrl.mdp.file import open_mdp
from quizrl.web.pasted_mdps import as_file
from quizrl.worksheet import Worksheet

_EXAMPLES = 6
_MOST_SELECTIONS = 64

Data = Mapping[str, Any]  # givens by name, as text or as plain data


@dataclass(frozen=True)
class Field:
    given: Given[Any]
    example: str
    is_main: bool  # or else it is listed as optional


@dataclass(frozen=True)
class Result:
    variant: Variant
    more: list[tuple[SolvedPart, str]]  # other questions on the same givens, with their workings


class Calculator(ABC):
    fields: dict[str, Field]

    def solve(self, form: Mapping[str, str]) -> Result:
        """On what is typed in the fields. With the discount's box empty, the MDP's own is used."""
        data = {name: text for name in self.fields if (text := form.get(name, "").strip())}
        if "mdp" in data:
            data["mdp"] = as_file(data["mdp"])
            if "gamma" in self.fields and "gamma" not in data:
                with suppress(InputError):  # the family reports it, and may take a symbol
                    gamma = open_mdp(data["mdp"], None).gamma
                    data |= {} if gamma is None else {"gamma": str(gamma)}
        return self._result(data)

    @abstractmethod
    def _result(self, data: Data) -> Result: ...


class ExerciseCalculator(Calculator):
    """An empty box keeps the book's value, which is its example unless the cases differ on it."""

    def __init__(self, exercise: books.BookExercise) -> None:
        self.exercise = exercise
        problems = [case.variant.family for case in exercise.cases()]
        stored = {name: x for problem in problems for name, x in problem.stored().items()}
        self.fields = {
            name: Field(given, "" if name in exercise.varied else _typed(stored[name]), True)
            for name, given in exercise.givens.items()
        }

    def _result(self, data: Data) -> Result:
        changed = {name: text for name, text in data.items() if text != self.fields[name].example}
        return Result(books.Solved(self.exercise, changed), [])


class FamilyCalculator(Calculator):
    def __init__(self, family: type[Family]) -> None:
        self.family, givens = family, family.givens()
        drawn = [draw(family, str(seed)).family for seed in range(_EXAMPLES)]
        examples = [problem.stored() for problem in drawn]
        read = set().union(*map(_read_by_solver, drawn))
        options = [x for x in givens.values() if x.options and x.default and not x.convention]
        wording = {x.name for x in options if x.is_wording or x.name not in read}
        self.selectors = {x.name: x.options for x in options if self._only_selects(x, examples)}
        hidden = {*wording, *self.selectors}
        examples = [{k: x for k, x in data.items() if k not in hidden} for data in examples]
        needed = set().union(*map(self._needed, examples))
        example = _with_gamma_in_mdp(examples[0])
        self.fields = {
            name: Field(given, _typed(example.get(name, "")), name in needed)
            for name, given in givens.items()
            if name not in hidden
        }

    def _result(self, data: Data) -> Result:
        first, *others = self._selections(data)
        asked, more = set(_questions(first)), []
        for variant in others:
            questions = _questions(variant)
            new = [place for place, x in enumerate(questions) if x not in asked]
            asked.update(questions)
            more += _solved_parts(variant, new) if new else []
        return Result(first, more)

    def _selections(self, data: Data) -> list[Variant]:
        """The variant for each choice of the selectors that suits these givens. One must."""
        variants, errors = [], []
        for words in islice(product(*self.selectors.values()), _MOST_SELECTIONS):
            selected = dict(zip(self.selectors, words, strict=True))
            try:
                variants.append(self._variant({**data, **selected}))
            except InputError as error:
                errors.append(error)
        if not variants:
            raise errors[0]
        return variants

    def _variant(self, data: Data) -> Variant:
        variant = Variant.of(self.family, data, None)
        _ = variant.question  # so that givens which leave an asked step out are refused here
        return variant

    def _only_selects(self, option: Given[Any], examples: Sequence[Data]) -> bool:
        """Whether the option leaves the statement the same, and the key of any one prompt."""
        trials = [list(self._varied(example, option)) for example in examples]
        for variants in trials:
            keys = {x for variant in variants for x in _questions(variant)}
            if len({variant.statement for variant in variants}) > 1 or len(dict(keys)) < len(keys):
                return False
        return any(variants[1:] for variants in trials)

    def _varied(self, example: Data, option: Given[Any]) -> Iterator[Variant]:
        """The example under each of the option's words that suits it."""
        for word in option.options:
            with suppress(InputError):
                yield self._variant({**example, option.name: word})

    def _needed(self, example: Data) -> set[str]:
        """The givens without which this example cannot be solved."""
        givens, kept = self.family.givens(), dict(example)
        for name in reversed([name for name in example if givens[name].default]):
            fewer = {other: value for other, value in kept.items() if other != name}
            with suppress(InputError):
                self._selections(fewer)
                kept = fewer
        return set(kept)


@cache
def calculator(problem: type[Family] | books.BookExercise) -> Calculator:
    if isinstance(problem, books.BookExercise):
        return ExerciseCalculator(problem)
    return FamilyCalculator(problem)


def is_calculator(family: type[Family]) -> bool:
    """Whether it has anything to work out from a student's own givens."""
    if not family.is_computed:
        return False
    has_required = any(given.default is None for given in family.givens().values())
    return has_required or any(x.is_main for x in calculator(family).fields.values())


def _questions(variant: Variant) -> list[tuple[str, Hashable]]:
    """Each part's prompt and the values that it asks for, other than lettered options."""
    steps, parts = variant.worksheet.steps, variant.question.parts
    values = (
        tuple(steps[name].value for name, kind in x.boxes if not kind.lettered) for x in parts
    )
    return [(part.prompt, own) for part, own in zip(parts, values, strict=True)]


def _solved_parts(variant: Variant, places: Sequence[int]) -> list[tuple[SolvedPart, str]]:
    """Only these parts, each with the working that it has in the whole problem."""
    question, workings = variant.question, variant.solutions()
    narrowed = Variant(variant.family, variant.worksheet)
    narrowed.question = replace(question, parts=[question.parts[x] for x in places])
    return [(part, workings[x]) for part, x in zip(narrowed.parts, places, strict=True)]


def _read_by_solver(problem: Family) -> set[str]:
    """The names of the givens that `solve` looks at."""
    read = set()

    class Watched(dict[str, Any]):
        def __getitem__(self, name: str) -> Any:
            read.add(name)
            return super().__getitem__(name)

    copy = type(problem).reading(problem.stored(), None)
    copy.values = Watched(copy.values)
    Worksheet(copy.solve)
    return read


def _with_gamma_in_mdp(example: Data) -> Data:
    """The discount goes in the MDP's text, so that pasting over that text replaces it too."""
    if not {"mdp", "gamma"} <= example.keys():
        return example
    return {**example, "mdp": {"gamma": example["gamma"], **example["mdp"]}, "gamma": ""}


def _typed(data: object) -> str:
    """A stored given as someone would type it. A table is YAML."""
    if isinstance(data, str):
        return data
    if data in ([], {}):
        return ""
    if isinstance(data, list) and all(isinstance(x, str) for x in data):
        return ("; " if "," in "".join(data) else ", ").join(data)
    if isinstance(data, dict) and isinstance(rows := data.get("transitions"), dict):
        lines = [f"{name}: {_in_one_line(x)}" for name, x in data.items() if name != "transitions"]
        states = (f"  {_in_one_line(s)}: {_in_one_line(x)}" for s, x in rows.items())
        return "\n".join([*lines, "transitions:", *states])
    return _in_one_line(data)


def _in_one_line(data: object) -> str:
    return re.sub(r'"([\w./+-]+)"', r"\1", json.dumps(data, ensure_ascii=False))
