"""An existing family with other parts: some of its own, reworded or not, and added ones."""

import re
from collections.abc import Mapping
from dataclasses import replace
from functools import cached_property
from pathlib import Path
from typing import Any, ClassVar, Self

from quizrl.bank.authored.formulas import errors_at
from quizrl.bank.authored.names import Meaning, Names, Wording
from quizrl.bank.authored.parts import FamilyPart
from quizrl.bank.authored.placeholders import Filler
from quizrl.bank.authored.script import Run, Script
from quizrl.bank.authored.sequences import Numbers, counted
from quizrl.bank.authored.spots import Spot
from quizrl.bank.draws import Draws
from quizrl.bank.family import Family, Given
from quizrl.bank.question import Part, Question
from quizrl.bank.variant import part_label
from quizrl.files import Readers
from quizrl.notation.inputs import read_string
from quizrl.notation.tree import Name, Rational, valued
from quizrl.render.markdown import formula_spans
from quizrl.worksheet import Sheet, Step

FIELDS: Readers = {"statement": read_string, **dict.fromkeys(("steps", "equations", "parts"))}

_ATTRIBUTES = (
    "id", "title", "source", "difficulty", "minutes", "revision", "calculator", "is_computed",
    "reasoning", "few_variants",
)  # fmt: skip
_REFERENCE = re.compile(r"(?<!\S)\(([a-z])\)")  # to another part, in a family's own prompt


class TailoredFamily(Family):
    """It has the id and the givens of its `base`, which draws and solves as it always does."""

    is_authored = True

    base: ClassVar[type[Family]]
    script: ClassVar[Script]

    @cached_property
    def original(self) -> Family:
        problem = self.base()
        problem.values, problem.fixed, problem.folder = self.values, self.fixed, self.folder
        return problem

    @classmethod
    def givens(cls) -> dict[str, Given[Any]]:  # type: ignore[override]
        return cls.base.givens()

    @classmethod
    def reading(cls, data: Mapping[str, Any], folder: Path | None = Path()) -> Self:
        family = cls()
        family.values, family.folder = cls.base.reading(data, folder).values, folder
        return family

    def stored(self) -> dict[str, Any]:
        return self.original.stored()

    def draw(self, draws: Draws) -> None:
        self.original.draw(draws)

    def solve(self, sheet: Sheet) -> None:
        if self.script.steps or self.script.choices:
            self._record(sheet)
        else:
            self.original.solve(sheet)
        self.run.record_facts(sheet)

    def ask(self) -> Question:
        listed = [
            (part, letter)
            for part in self.script.parts
            for letter in (part.originals(self._lettered) if isinstance(part, FamilyPart) else [""])
        ]
        labels = {letter: part_label(index) for index, (_, letter) in enumerate(listed)}
        asked = [
            (
                x.spot,
                self._kept(x, letter, labels) if isinstance(x, FamilyPart) else self.run.part(x),
            )
            for x, letter in listed
        ]
        self.run.check(asked)
        question = self._question
        return replace(
            question,
            statement=self.run.statement(question.statement),
            parts=[part for _, part in asked],
            solved_for=question.parts if question.solved_for is None else question.solved_for,
            dropped=[part for letter, part in self._lettered.items() if letter not in labels],
        )

    def second_method(self) -> Mapping[str, Any]:
        return {**self.original.second_method(), **self.run.checks()}

    def suits(self, steps: Mapping[str, Step]) -> bool:
        own = {name: step for name, step in steps.items() if name in self.run.names.declared}
        return self.original.suits(own) and self.run.is_fair

    @cached_property
    def run(self) -> Run:
        sheet = Sheet()
        return Run(self.script, self._record(sheet), sheet.steps)

    @cached_property
    def _question(self) -> Question:
        return self.original.ask()

    @cached_property
    def _lettered(self) -> dict[str, Part]:
        return {part_label(index): part for index, part in enumerate(self._question.parts)}

    def _kept(self, listed: FamilyPart, letter: str, labels: Mapping[str, str]) -> Part:
        """One of the family's parts, in whose prompt other parts have their new letters."""
        original = self._lettered[letter]
        spans, names = formula_spans(original.prompt), self.run.names
        is_used = "prompt" not in listed.settings
        is_used = is_used or "prompt" in self.run.filler.named(listed.spot["prompt"])

        def relettered(found: re.Match[str]) -> str:
            if found[1] not in self._lettered or any(found.start() in span for span in spans):
                return found[0]
            if found[1] not in labels and is_used:
                remedy = f"Keep {found[1]}, or give {letter} a prompt of your own."
                raise listed.spot.error(f"part {letter} speaks of {found[0]}. {remedy}")
            return f"({labels.get(found[1])})"

        prompt = _REFERENCE.sub(relettered, original.prompt)
        names.add("prompt", Wording(prompt))
        return listed.part(replace(original, prompt=prompt), self.run.filler)

    def _record(self, sheet: Sheet) -> Filler:
        self.original.solve(sheet)
        sheet.rejoin()
        filler = Filler(self._names(sheet))
        with errors_at(self.script.spot, "an added step", sheet.is_key):
            self.script.record(sheet, filler, None if sheet.is_key else self.run)
        return filler

    def _names(self, sheet: Sheet) -> Names:
        """The family's givens, then what its formulas call them, its letters, and its steps."""
        names, question = Names(), self._question
        for name, given in self.givens().items():
            if meaning := _meaning(name.rstrip("_"), given, getattr(self.original, name)):
                names.add(name.rstrip("_"), meaning)
        kinds = (kind for part in question.parts for _, kind in part.boxes)
        names.domains = {x: domain for kind in kinds for x, domain in kind.variables.items()}
        for known in (*sheet.givens, *map(Name, names.domains)):
            names.add(known.text, known)
        for name in sheet.steps:
            value = sheet.recall(name)
            names.add(name, value if isinstance(value, tuple) else Name(name, value))
        for letter, part in self._lettered.items():
            if len(part.boxes) == 1 and part.boxes[0][0] in sheet.steps:
                names.aliases[f"answer({letter})"] = part.boxes[0][0]
        names.add("statement", Wording(question.statement))
        names.add("prompt", Wording(""))
        return names


def _meaning(name: str, given: Given[Any], value: Any) -> Meaning | None:
    """What a given stands for, unless it has no short form, as an MDP has none."""
    if isinstance(value, int | Rational):
        return valued(name, value)
    if isinstance(value, str):
        return (value,)
    if isinstance(value, tuple) and value and all(isinstance(x, int | Rational) for x in value):
        return Numbers.of(name, value, counted(len(value)))
    return Wording(text) if isinstance(text := given.write(value), str) else None


def tailored_family(base: type[Family], spot: Spot) -> type[TailoredFamily]:
    """The family, as a table of `FIELDS` changes it."""
    spot.settings(FIELDS)
    script = Script.read(spot, has_family=True)
    members = {name: getattr(base, name) for name in _ATTRIBUTES}
    members |= {"base": base, "script": script, "total_points": script.points}
    return type("Tailored", (TailoredFamily,), members)
