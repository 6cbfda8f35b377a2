"""A family that is wholly written in YAML."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from functools import cached_property
from typing import Any, ClassVar

from quizrl.bank import givens
from quizrl.bank.authored import parts
from quizrl.bank.authored.binding import Binding, is_met
from quizrl.bank.authored.drawn import DrawnGivens
from quizrl.bank.authored.formulas import Formula, errors_at
from quizrl.bank.authored.names import NoValue
from quizrl.bank.authored.placeholders import Filler
from quizrl.bank.authored.script import Run, Script
from quizrl.bank.authored.spots import Spot
from quizrl.bank.draws import Draws
from quizrl.bank.family import Family
from quizrl.bank.question import Question
from quizrl.errors import InputError
from quizrl.files import Readers
from quizrl.notation.inputs import read_flag, read_string, read_whole
from quizrl.notation.tree import Name
from quizrl.worksheet import Sheet, Step

MAX_CONDITIONS = 20
MAX_ATTEMPTS = 10_000  # to meet the conditions. A file is refused long before this could run out

FIELDS: Readers = {
    **dict.fromkeys(("givens", "conditions", "steps", "equations", "parts", *parts.FIELDS)),
    **dict.fromkeys(("title", "source", "statement", "few_variants"), read_string),
    "points": parts.FIELDS["points"],
    "difficulty": lambda data: read_whole(data, 1, 3),
    "minutes": lambda data: read_whole(data, 1, 600),
    "revision": lambda data: read_whole(data, 1, 10**6),
    "calculator": read_flag,
}
_ATTRIBUTES = FIELDS.keys() & {*dir(Family), *Family.__annotations__} - {"givens"}
_FEW = 400  # ways to draw the givens, which the audit then does not ask to be more


class OwnFamily(Family):
    source = ""
    difficulty = 1
    calculator = True  # so that every value that its author lists is drawn
    is_authored = True

    drawn: ClassVar[DrawnGivens]
    conditions: ClassVar[Sequence[Formula]]
    script: ClassVar[Script]

    def draw(self, draws: Draws) -> None:
        unmet = None
        for _ in range(MAX_ATTEMPTS):
            self.pick(draws)
            with suppress(NoValue):
                if not (unmet := self.unmet()):
                    return
            if all(self.fixed.issuperset(source.names) for source in self.drawn.sources):
                break
        unmet = unmet or self.conditions[0]
        raise unmet.spot.error(f"no draw meets {unmet.spot.data}. Loosen it, or fix fewer givens.")

    def pick(self, draws: Draws) -> None:
        """Assign the givens, whatever the conditions."""
        fixed = {name: self.values[name] for name in self.fixed}
        for source in self.drawn.sources:
            self.values |= {**source.pick(draws, fixed), **fixed}
        if "shuffle" in self.givens():
            self.values |= {"shuffle": draws.between(0, 10**6), **fixed}

    def unmet(self) -> Formula | None:
        """A condition that fails. One may guard against another's having no value."""
        if not self.conditions:
            return None
        filler, trouble = self._filler(), None
        self.script.prepare(Sheet.plain(), filler)
        for condition in self.conditions:
            try:
                with errors_at(condition.spot, condition.owner):
                    if not is_met(condition.test(Binding(filler.names))):
                        return condition
            except NoValue as error:
                trouble = trouble or error
        if trouble:
            raise trouble
        return None

    def solve(self, sheet: Sheet) -> None:
        if sheet.is_key:
            self._require_conditions()
        self._record(sheet)
        self.run.record_facts(sheet)

    def ask(self) -> Question:
        listed = [x for x in self.script.parts if not isinstance(x, parts.FamilyPart)]
        asked = [(part.spot, self.run.part(part)) for part in listed]
        self.run.check(asked)
        return Question(self.run.statement(), [part for _, part in asked], solved_for=())

    def second_method(self) -> Mapping[str, Any]:
        return self.run.checks()

    def suits(self, steps: Mapping[str, Step]) -> bool:
        return self.run.is_fair

    @cached_property
    def run(self) -> Run:
        sheet = Sheet.plain()
        return Run(self.script, self._record(sheet), sheet.steps)

    def _filler(self) -> Filler:
        return Filler(self.drawn.names(self), self.drawn.signs)

    def _record(self, sheet: Sheet) -> Filler:
        filler = self._filler()
        for name in filler.names.spellings:
            filler.names[name]
        for name, given in filler.names.meanings.items():
            if isinstance(given, Name) and given.value:
                sheet.given(name, given.value)
        self.script.record(sheet, filler, None if sheet.is_key else self.run)
        return filler

    def _require_conditions(self) -> None:
        """Those on the givens alone say what the question means, so hold for anyone's givens."""
        for condition in self.conditions:
            filler, sheet = self._filler(), Sheet.plain()
            self.script.prepare(sheet, filler)
            with suppress(ArithmeticError, NoValue):
                if not is_met(condition.test(Binding(filler.names))) and not sheet.steps:
                    raise InputError(f"these givens do not meet {condition.spot.data}.")


def own_family(spot: Spot, title: str) -> type[OwnFamily]:
    """The family that a table of `FIELDS` describes, with this title unless it has one."""
    found = spot.settings(FIELDS)
    drawn, script = DrawnGivens.read(spot["givens"]), Script.read(spot, has_family=False)
    conditions = [Formula(x, "the condition") for x in spot["conditions"].listed(MAX_CONDITIONS)]
    members = {
        "title": title,
        "minutes": 2 * len(script.parts),
        "total_points": found.get("points", script.points),
        "is_computed": bool(script.steps),
        "few_variants": "its givens allow no more" if drawn.size < _FEW else "",
        **{name: found[name] for name in _ATTRIBUTES if name in found},
        **drawn.declared,
        "drawn": drawn,
        "conditions": conditions,
        "script": script,
    }
    if any("wrong" in part.settings for part in script.parts):
        members["shuffle"] = givens.whole("what orders the options", 0, 10**6, default=0)
    return type("Written", (OwnFamily,), members)
