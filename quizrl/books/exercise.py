"""One exercise of a book: its entry, and the cases that it is solved in."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from types import MappingProxyType
from typing import Any, Self

from quizrl.bank.family import Given, UnfitGivens
from quizrl.bank.variant import Variant
from quizrl.books.entries import PRINTING, family_of
from quizrl.books.solver import Solver
from quizrl.errors import InputError
from quizrl.notation.inputs import read_option
from quizrl.notation.reading import read_rational
from quizrl.notation.tree import Rational

NO_GIVENS: Mapping[str, Any] = MappingProxyType({})

_NUMERAL = re.compile(r"(?<![\w.])-?[0-9]+(?:[./][0-9]+)?")


@dataclass(frozen=True)
class ExerciseCase:
    label: str  # the book's letter for this part, if it has one
    variant: Variant
    choice: Mapping[str, Any]  # the entry's, if it is a multiple choice


@dataclass(frozen=True, eq=False)
class BookExercise:
    book: str
    number: str
    title: str
    like: str  # the id of a family to practise
    entries: tuple[Mapping[str, Any], ...]  # one for each case, with all that it inherits

    @classmethod
    def from_entry(cls, book: str, number: str, entry: Mapping[str, Any]) -> Self:
        """The exercise of a YAML entry. Each case inherits the entry's settings and givens."""
        entries = tuple(
            {
                **entry,
                **case,
                **{x: entry.get(x, {}) | case.get(x, {}) for x in ("givens", "implied")},
            }
            for case in entry.get("cases", [{}])
        )
        return cls(book, number, entry["title"], entry["like"], entries)

    @property
    def id(self) -> str:
        return f"{self.book}:{self.number}"

    @property
    def name(self) -> str:
        """As a reader of the book calls it: `Example 4.1`."""
        if self.book == "caltech":
            return "Homework {}, question {}".format(*self.number.split("."))
        sort, _, digits = self.number.rpartition("-")
        return f"{(sort or 'exercise').capitalize()} {digits}"

    @cached_property
    def numbers(self) -> frozenset[Rational]:
        """The numbers in its givens that the book's statement shows."""
        shown = " ".join(str(list(entry["givens"].values())) for entry in self.entries)
        return frozenset(map(read_rational, _NUMERAL.findall(shown)))

    @cached_property
    def varied(self) -> frozenset[str]:
        """The names of the givens that tell its cases apart."""
        tables = [entry["implied"] | entry["givens"] for entry in self.entries]
        pairs = [pair for table in tables for pair in table.items()]
        return frozenset(x for x, value in pairs if any(t.get(x, value) != value for t in tables))

    @cached_property
    def families(self) -> tuple[type[Solver], ...]:
        """For each case, its solver with the entry's statement and parts."""
        return tuple(family_of(self.id, entry) for entry in self.entries)

    @property
    def givens(self) -> dict[str, Given[Any]]:
        """The givens that a user can set, in any of its cases."""
        pairs = ((family, x) for family in self.families for x in family.givens().values())
        return {given.name: given for family, given in pairs if given.name not in family.setting}

    def cases(self, givens: Mapping[str, Any] = NO_GIVENS) -> list[ExerciseCase]:
        """Each case, solved. These givens win over the entry's, in each case that has them."""
        return self._solved(givens) if givens else self._as_printed

    @cached_property
    def _as_printed(self) -> list[ExerciseCase]:
        return self._solved(NO_GIVENS)

    def _solved(self, givens: Mapping[str, Any]) -> list[ExerciseCase]:
        cases = []
        for entry, family in zip(self.entries, self.families, strict=True):
            own = own_givens(family, givens)
            data = entry["implied"] | entry["givens"] | _givens_of_printing(entry, own) | own
            variant = Variant(family.reading(data, None))
            _ = variant.question  # so that givens which leave an asked step out are refused here
            cases.append(ExerciseCase(entry.get("label", ""), variant, entry.get("choice", {})))
        return cases


def own_givens(family: type[Solver], givens: Mapping[str, Any]) -> dict[str, Any]:
    """Those of the givens that can be set in this family, under its own spelling of them."""
    own = {}
    for typed, value in givens.items():
        try:
            name = family.given_named(typed)
        except UnfitGivens:
            continue
        if name in own:
            raise InputError(f"{name} is given twice. Keep one of them.")
        if name not in family.setting:
            own[name] = value
    return own


def _givens_of_printing(entry: Mapping[str, Any], own: Mapping[str, Any]) -> Any:
    """The givens that differ in the printing that is asked for."""
    if PRINTING not in own:
        return {}
    return entry["printings"][read_option(own[PRINTING], entry["printings"])]
