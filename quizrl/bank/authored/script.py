"""The statement, steps and parts of a question in YAML, and one run through them."""

import math
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property, partial
from typing import Any

from quizrl.bank.authored import parts
from quizrl.bank.authored.formulas import errors_at
from quizrl.bank.authored.names import Names, read_name
from quizrl.bank.authored.parts import EquationPart, ListedPart, OptionsPart, StatedPart, StepPart
from quizrl.bank.authored.placeholders import Filler
from quizrl.bank.authored.sequences import Numbers
from quizrl.bank.authored.spots import Spot
from quizrl.bank.authored.steps import (
    Relation,
    Unknown,
    WrittenStep,
    read_relation,
    read_step,
    step_names,
    unknowns,
)
from quizrl.bank.items import QuizItem
from quizrl.bank.question import Part
from quizrl.errors import InputError
from quizrl.notation.domains import sample_points
from quizrl.notation.evaluate import Point, evaluate
from quizrl.notation.names import canonical
from quizrl.notation.tree import Expr, Name, Rational, put_in
from quizrl.worksheet import Sheet, Step

MAX_STEPS = 60
MAX_EQUATIONS = 12
MAX_PARTS = 52

_POINTS_CHECKED = 5  # at which a `check` with letters in it is evaluated


@dataclass(frozen=True)
class Script:
    spot: Spot
    steps: Mapping[str, WrittenStep]
    parts: Sequence[ListedPart]

    @classmethod
    def read(cls, spot: Spot, has_family: bool) -> "Script":
        """A question of one part may have that part's settings beside its own."""
        steps: dict[str, WrittenStep] = {}

        def add(typed: str, where: Spot) -> None:
            name = read_name(typed, where)
            if canonical(name) in map(canonical, steps):
                raise where.error(f"there are two steps named {name}. Rename one.")
            steps[name] = read_step(name, where)

        for typed, where in spot["equations"].named("{v(A): 1 + gamma*v(B)}", MAX_EQUATIONS):
            add(typed, where)
        steps |= unknowns(steps)
        for typed, where in spot["steps"].named("{G: r/(1-gamma)}", MAX_STEPS):
            add(typed, where)
        lead = "added" if has_family else "answer"
        listed = [
            parts.read_part(where, f"{lead}_{number}", has_family)
            for number, where in enumerate(_part_spots(spot, has_family), start=1)
        ]
        for part in listed:
            if isinstance(part, StepPart) and "formula" in part.settings:
                add(part.steps[0], part.spot.holding(part.own_step))
        written = [x for x in listed if isinstance(x, EquationPart) and x.right]
        free = list(dict.fromkeys(name for part in written for name in part.unknowns))
        for part in written:
            left, right = part.steps[0], part.spot.holding(part.own_step | {"formula": part.right})
            if isinstance(steps.get(left), Unknown):
                raise part.spot.error(f"{left} is under equations. Write only equation: {left}.")
            relation = read_relation(left, right, free)
            steps[relation.name] = relation
        return cls(spot, steps, listed)

    @property
    def points(self) -> Rational | None:
        """The total of its parts' points, if each has some."""
        stated = [part.points for part in self.parts if part.points]
        return sum(stated, Rational(0)) if len(stated) == len(self.parts) else None

    @property
    def choices(self) -> list[OptionsPart]:
        return [part for part in self.parts if isinstance(part, OptionsPart)]

    def printed(self) -> Iterator[Spot]:
        """Its text that students see with the question."""
        yield from [self.spot["statement"]] if self.spot["statement"].data else []
        yield from (text for part in self.parts for text in part.printed())

    def prepare(self, sheet: Sheet, filler: Filler) -> None:
        """Let each step be recorded when it is first needed."""
        taken = set(map(canonical, filler.names.spellings)) if sheet.is_key else ()
        for name, step in self.steps.items():
            if canonical(name) in taken:
                raise step.spot.error(f"{name} is a given or a step already. Rename this step.")
            filler.names.defer(name, partial(step.record, sheet, filler), step.spot, step.picks)
        for step in self.steps.values():
            for name in step.unknowns if isinstance(step, Relation) else ():
                if canonical(name) not in map(canonical, filler.names.spellings):
                    filler.names.add(name, Name(name))

    def record(self, sheet: Sheet, filler: Filler, key: "Run | None") -> None:
        """`key` is the key's run, unless this is it."""
        self.prepare(sheet, filler)
        for name in self.steps:
            filler.names[name]
        for part in self.choices:
            run = key or Run(self, filler, sheet.steps)
            part.record(sheet, filler.names, part.options(run.names, run.steps))


def _part_spots(spot: Spot, has_family: bool) -> list[Spot]:
    own = {name: x for name, x in spot.data.items() if name in parts.FIELDS and name != "points"}
    if own and "parts" in spot.data:
        raise spot[next(iter(own))].error("this belongs to a part. Move it under parts.")
    if own:
        return [spot.holding(own)]
    if has_family and "parts" not in spot.data:
        return [spot.holding(parts.ALL)]
    listed = spot["parts"]
    if has_family and isinstance(listed.data, str):
        listed = listed.holding(listed.data.replace(",", " ").split())
    if not isinstance(listed.data, list) or not listed.data:
        raise listed.error("list the parts, each as '- {prompt: Find $G$., step: G}'.")
    return listed.listed(MAX_PARTS)


@dataclass(frozen=True)
class Run:
    """A script with the key's values, from which its text and its stated keys are made."""

    script: Script
    filler: Filler
    steps: Mapping[str, Step]

    @property
    def names(self) -> Names:
        return self.filler.names

    @cached_property
    def items(self) -> dict[str, QuizItem]:
        stated = (part for part in self.script.parts if isinstance(part, StatedPart))
        return {part.step: part.item(self.filler) for part in stated}

    def record_facts(self, sheet: Sheet) -> None:
        for name, item in self.items.items():
            sheet.fact(name, item.key, item.explanation)

    def statement(self, default: str = "") -> str:
        spot = self.script.spot["statement"]
        return default if spot.data is None else self.filler.markdown(spot)

    def part(self, listed: StepPart | StatedPart) -> Part:
        if isinstance(listed, StatedPart):
            return listed.part(self.items[listed.step])
        return listed.part(self.filler, self.steps, self.script.steps)

    def check(self, asked: Sequence[tuple[Spot, Part]]) -> None:
        """Refuse a step that is asked twice, or that a placeholder prints or puts in a key."""
        seen = set()
        for spot, part in asked:
            for name, _ in part.boxes:
                if name in seen:
                    raise _asked_twice(spot, name)
                seen.add(name)
        for choice in self.script.choices:
            if (name := choice.found(self.names, self.steps)[0]) in seen:
                raise _asked_twice(choice.spot, name)
            seen.add(name)
        for spot in self.script.printed():
            shown = (
                x for name in self.filler.named(spot) for x in step_names(name, self.names[name])
            )
            if leaked := next((x for x in shown if x in seen), None):
                remedy = f"To print its name, write ${leaked}$ with no braces."
                raise spot.error(f"{{{{ {leaked} }}}} would print the key of a part. {remedy}")
        stated = (part for part in self.script.parts if isinstance(part, StatedPart))
        for spot in (key for part in stated for key in part.typed_keys()):
            if used := next((x for x in self.filler.named(spot) if x in seen), None):
                remedy = "Write the part's formula or equation in its place, with no braces."
                raise spot.error(f"a stated key cannot follow a student's own {used}. {remedy}")

    @property
    def is_fair(self) -> bool:
        """Whether no formula is chosen by a tie, and no two options are alike."""
        options = (part.options(self.names, self.steps) for part in self.script.choices)
        return self.names.is_decided and all(len(set(x)) == len(x) for x in options)

    def checks(self) -> dict[str, Any]:
        """The value of each step's `check`, as `Family.second_method` gives it."""
        return {name: expected for name, _, expected in self._checked()}

    def _checked(self) -> Iterator[tuple[str, Spot, list[tuple[Point, float]]]]:
        points = sample_points(self.names.domains, _POINTS_CHECKED)
        for name, step in self.script.steps.items():
            if not (check := step.check):
                continue
            meaning = self.names[name]
            labels = tuple(meaning.labelled) if isinstance(meaning, Numbers) else ()
            with errors_at(check.spot, check.owner):
                trees = map(put_in, check.values(self.names, labels))
                values = [[(x, float(evaluate(tree, x).number)) for x in points] for tree in trees]
            for entry, expected in zip(step_names(name, meaning), values, strict=True):
                yield entry, check.spot, expected

    def require_checks(self) -> None:
        """Refuse a step whose `check` gives another value."""
        for name, spot, expected in self._checked():
            key = self.steps[name].value if name in self.steps else None
            if not isinstance(key, Expr):
                raise spot.error(f"{name} is not worked out, and only a value can have a check.")
            for point, value in expected:
                with errors_at(spot, name):
                    found = float(evaluate(key, point).number)
                if not math.isclose(found, value, rel_tol=1e-9, abs_tol=1e-9 * (not found)):
                    trouble = f"{name} is {found:.10g}, but its check gives {value:.10g}."
                    raise spot.error(f"{trouble} Correct one of them.")


def _asked_twice(spot: Spot, name: str) -> InputError:
    remedy = f"Keep one of them, or ask for a copy, with a step such as X: {name}."
    return spot.error(f"{name} is asked for twice. {remedy}")
