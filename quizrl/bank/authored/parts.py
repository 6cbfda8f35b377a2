"""The `parts` of a question in YAML: for a step, with a stated key, or of an existing family."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import Any, TypeAlias

from quizrl.answers import Choice, Condition, Equation, Expression, Integer, Kind, Number
from quizrl.answers.formula_kind import is_value
from quizrl.bank import items
from quizrl.bank.authored.binding import Binding, is_test
from quizrl.bank.authored.formulas import Formula, require_short
from quizrl.bank.authored.names import Names, read_name
from quizrl.bank.authored.placeholders import Filler
from quizrl.bank.authored.spots import Spot
from quizrl.bank.authored.steps import (
    MAX_OPTIONS,
    YES_OR_NO,
    Relation,
    Unknown,
    Which,
    WrittenStep,
    step_names,
)
from quizrl.bank.question import Part
from quizrl.errors import InputError, unknown
from quizrl.files import Readers
from quizrl.notation.evaluate import evaluate
from quizrl.notation.inputs import read_flag, read_number, read_option, read_string, read_strings
from quizrl.notation.names import canonical
from quizrl.notation.printer import approximation, tex, text
from quizrl.notation.tree import Expr, Name, Num, Op, Rational, heads_in, put_in, variables_in, walk
from quizrl.theory.bellman.backups import equation_of
from quizrl.worksheet import Sheet, Step, Value
from quizrl.worksheet.sheet import reduced
from quizrl.worksheet.solution import is_long_fraction

ALL = "all"  # stands for every part of the family

_SHARED: Readers = {
    "prompt": lambda data: read_string(data, 1),
    "weight": items.FIELDS["weight"],
    "points": lambda data: read_number(data, "(0,1000]"),
}
_OF_STEP = ("formula", "slips", "at", "why")  # a part may have its step written in it
_ASKING: Readers = {
    **_SHARED,
    **dict.fromkeys(_OF_STEP),
    "step": read_strings,
    "wrong": None,
    **dict.fromkeys(("every", "may_repeat"), read_flag),
    "kind": lambda data: read_option(data, ("number", "integer", "expression")),
}
_EQUATING: Readers = {
    **_SHARED,
    **dict.fromkeys(("slips", "why")),
    "equation": read_string,
    "variables": read_strings,
}
# Those of a part of the author's own.
FIELDS: Readers = {**items.FIELDS, **_ASKING, "kind": None, "equation": None}


@dataclass(frozen=True)
class _Listed:
    spot: Spot
    settings: Mapping[str, Any]

    @property
    def own_step(self) -> dict[str, Any]:
        """The settings of a step that is written in the part."""
        return {name: x for name, x in self.spot.data.items() if name in _OF_STEP}

    @property
    def points(self) -> Rational | None:
        return self.settings.get("points")

    def printed(self) -> Iterator[Spot]:
        """Its text that students see with the question."""
        return _texts(self.spot["prompt"])

    def _weighed(self, part: Part) -> Part:
        weight = self.settings.get("weight", part.weight)
        return replace(part, weight=weight, points=self.points or part.points)


@dataclass(frozen=True)
class StepPart(_Listed):
    """Asks for a step, or for several in a table of boxes."""

    steps: tuple[str, ...]

    def found(self, names: Names, steps: Mapping[str, Step]) -> list[str]:
        """Its steps, as the sheet spells them. A sequence has one for each entry."""
        found = []
        for typed in self.steps:
            try:
                name = names.find(typed)
            except InputError:
                raise self.spot["step"].error(str(unknown("step", typed, steps))) from None
            found += step_names(name, names[name])
            if not steps.keys() >= set(found):
                remedy = "Name a step, or write the part's formula."
                raise self.spot["step"].error(f"{typed} is a given, and not a step. {remedy}")
        return found

    def part(
        self, filler: Filler, steps: Mapping[str, Step], written: Mapping[str, WrittenStep]
    ) -> Part:
        asked = self.found(filler.names, steps)
        kinds = [self._kind(steps[x], written.get(x), filler.names.domains) for x in asked]
        if len({kind.form.is_picked for kind in kinds}) > 1:
            raise self.spot["step"].error("ask for values and for choices in separate parts.")
        is_named = "step" in self.settings and not isinstance(kinds[0], Condition)
        caption = "Answer:" if len(asked) == 1 and (kinds[0].lettered or not is_named) else None
        weight = 1 if kinds[0].form.is_picked else 2
        prompt = filler.markdown(self.spot["prompt"])
        may_repeat = self.settings.get("may_repeat", any(_is_picked(steps[x]) for x in asked))
        return self._weighed(Part(prompt, asked, kinds, weight * len(asked), caption, may_repeat))

    def _kind(
        self, step: Step, written: WrittenStep | None, domains: Mapping[str, str]
    ) -> Kind[Any]:
        value, every = step.value, self.settings.get("every", False)
        if isinstance(value, Expr):
            return self._value_kind(step, value, domains)
        if options := tuple(written.options if isinstance(written, Which) else step.options or ()):
            return Choice(options, every, lettered=not all(map(_is_label, options)))
        if value[0] not in YES_OR_NO or not (written or step.formula):
            raise self._unaskable(step)
        return Choice(YES_OR_NO)

    def _unaskable(self, step: Step) -> InputError:
        return self.spot["step"].error(f"{step.name} is no number, formula or argmax to ask for.")

    def _value_kind(self, step: Step, value: Expr, domains: Mapping[str, str]) -> Kind[Any]:
        named = self.settings.get("kind")
        if step.goal and is_test(value):
            letter = step.goal.variable
            return Condition(variables={letter: domains.get(letter, "real")}, solved=True)
        if not is_value(value):
            raise self._unaskable(step)
        if letters := variables_in(value):
            if named not in (None, "expression"):
                raise self.spot["kind"].error(f"{step.name} is a formula. Leave out the kind.")
            variables = dict.fromkeys(letters, "real") | dict(domains)
            return Expression(variables=variables, forbid=tuple({"sum"} - heads_in(value)))
        if named == "integer" and evaluate(value).number.q != 1:
            raise self.spot["kind"].error(f"{step.name} is not whole. Round it with ceil or floor.")
        last = step.formula if isinstance(step.formula, Op) else Op("")
        if named == "integer" or (not named and last.head in ("ceil", "floor")):
            return Integer()
        return Number(places=int(evaluate(last.args[1]).number.p) if last.head == "round" else 0)


@dataclass(frozen=True)
class EquationPart(StepPart):
    """Asks for the equation of an unknown: the one under `equations`, or the part's own."""

    right: str  # empty for one under `equations`

    @property
    def unknowns(self) -> list[str]:
        """Its left side, and the other names that it keeps."""
        others = self.settings.get("variables", ())
        return [*self.steps, *(read_name(x, self.spot["variables"]) for x in others)]

    def part(
        self, filler: Filler, steps: Mapping[str, Step], written: Mapping[str, WrittenStep]
    ) -> Part:
        names, [left] = filler.names, self.steps
        name = equation_of(left if self.right else _spelt(left, written))
        source = written.get(name if self.right else _spelt(left, written))
        if not isinstance(source, Relation | Unknown):
            remedy = f"Write it whole, as in equation: {left} = 1 + gamma*{left}."
            raise self.spot["equation"].error(f"{left} is not under equations. {remedy}")
        free = source.unknowns if isinstance(source, Relation) else source.system
        variables = dict.fromkeys(map(names.find, free), "real") | names.domains
        formula, subject = steps[name].formula, Name(names.find(left))
        assert formula
        given = (x for x in walk(formula) if isinstance(x, Name) and x.text not in steps)
        constants = {x.text: text(x.value) for x in given if isinstance(x.value, Num)}
        kind = Equation(variables=variables, constants=constants, subject=subject.text, boxed=True)
        prompt = filler.markdown(self.spot["prompt"])
        return self._weighed(Part(prompt, name, kind, caption=f"${tex(subject)} =$"))


def _spelt(typed: str, names: Collection[str]) -> str:
    return next((name for name in names if canonical(name) == canonical(typed)), typed)


@dataclass(frozen=True)
class OptionsPart(StepPart):
    """Asks which option is a step's value. The others are the values of its `wrong` formulas."""

    step: str  # that of the choice

    def record(self, sheet: Sheet, names: Names, offered: Collection[str]) -> None:
        """Record the option that this run leads to, unless it is not among those offered."""
        value, slips = self._asked(names, sheet.steps), {}
        for slip, slipped in sheet.steps[value.text].slips.items():
            with suppress(ArithmeticError):
                slips[slip] = (_option(slipped()),)
        if (option := _option(put_in(value))) in offered:
            slips = {slip: words for slip, words in slips.items() if words[0] in offered}
            sheet.select(self.step, (option,), slips, using=[value])
        sheet.rejoin()

    def options(self, names: Names, steps: Mapping[str, Step]) -> list[str]:
        """The right one first. One that has no value for these givens is the right one again."""
        values = [put_in(self._asked(names, steps))]
        for spot in self.spot["wrong"].listed(MAX_OPTIONS - 1):
            try:
                require_short(
                    value := reduced(Formula(spot, "a wrong option").value(Binding(names)))
                )
            except ArithmeticError:
                value = values[0]
            values.append(value)
        return list(map(_option, values))

    def part(
        self, filler: Filler, steps: Mapping[str, Step], written: Mapping[str, WrittenStep]
    ) -> Part:
        kind = Choice(tuple(dict.fromkeys(self.options(filler.names, steps))), lettered=True)
        prompt = filler.markdown(self.spot["prompt"])
        return self._weighed(Part(prompt, self.step, kind, 2, "Letter:"))

    def _asked(self, names: Names, steps: Mapping[str, Step]) -> Name:
        name, *others = self.found(names, steps)
        if others or not isinstance(value := names[name], Name) or not self.settings["wrong"]:
            raise self.spot["wrong"].error("wrong lists other formulas for one number or formula.")
        return value


def _is_picked(step: Step) -> bool:
    """Whether a value is a sign, a count or one of those in its formula, and so may be on show."""
    formula = step.formula
    if isinstance(formula, Op) and formula.head in ("max", "min"):
        return not all(isinstance(x, Op) for x in formula.args)
    return isinstance(formula, Name | Num) or (isinstance(formula, Op) and formula.head == "sign")


def _option(value: Value) -> str:
    """A value as an option. An irrational one is a decimal, so that its form gives nothing away."""
    assert isinstance(value, Expr)
    is_plain = isinstance(value, Num) and not is_long_fraction(value)
    return f"${tex(value if is_plain else approximation(value) or value)}$"


def _is_label(option: str) -> bool:
    """Whether an option is short and plain enough to be typed, and so needs no letter."""
    return len(option.split()) < 3 and option.replace(" ", "").replace("_", "").isalnum()


@dataclass(frozen=True)
class StatedPart(_Listed):
    """Has a stated key, as a question with no code does. Its text may have placeholders."""

    step: str

    @property
    def is_choice(self) -> bool:
        return "wrong" in self.settings

    def printed(self) -> Iterator[Spot]:
        fields = ("prompt", "key", "wrong") if self.is_choice else ("prompt",)
        return (text for name in fields for text in _texts(self.spot[name]))

    @property
    def is_prose(self) -> bool:
        return self.is_choice or "rubric" in self.settings or self.settings.get("kind") == "written"

    def typed_keys(self) -> Iterator[Spot]:
        """Its key, if a student's answer is compared with that."""
        return iter(()) if self.is_prose else _texts(self.spot["key"])

    def item(self, filler: Filler) -> items.QuizItem:
        def filled(spot: Spot) -> Any:
            if isinstance(spot.data, list):
                return [filled(spot[index]) for index in range(len(spot.data))]
            if not isinstance(spot.data, str):
                return spot.data
            is_typed = "key" in spot.place[-2:] and not self.is_prose
            return filler.typed(spot) if is_typed else filler.markdown(spot)

        data = {name: filled(self.spot[name]) for name in self.settings if name != "points"}
        return items.read_item(self.spot.document, self.spot.place, data)

    def part(self, item: items.QuizItem) -> Part:
        return self._weighed(item.part(self.step))


@dataclass(frozen=True)
class FamilyPart(_Listed):
    """One of an existing family's parts, by its letter, or all of them."""

    letter: str

    def originals(self, labelled: Mapping[str, Part]) -> list[str]:
        if self.letter != ALL and self.letter not in labelled:
            raise self.spot.error(str(unknown("part", self.letter, [*labelled, ALL])))
        return list(labelled) if self.letter == ALL else [self.letter]

    def part(self, original: Part, filler: Filler) -> Part:
        if "prompt" in self.settings:
            original = replace(original, prompt=filler.markdown(self.spot["prompt"]))
        return self._weighed(original)


ListedPart: TypeAlias = StepPart | StatedPart | FamilyPart


def read_part(spot: Spot, spare_name: str, has_family: bool) -> ListedPart:
    """`spare_name` is for its step, if it names none."""
    data = {"part": spot.data} if isinstance(spot.data, str) and has_family else spot.data
    if not isinstance(data, dict):
        raise spot.error("write a part as {prompt: Find $G$., step: G}, or with a key.")
    spot = spot.holding(data)
    if "part" in data and has_family:
        found = spot.settings({**_SHARED, "part": read_string})
        letter = found["part"].strip("() ").lower()
        if letter == ALL and len(found) > 1:
            raise spot.error("to change a part, name it by its letter.")
        return FamilyPart(spot, found, letter)
    found = spot.settings(FIELDS)
    ways = "key" in found, "equation" in found, bool(found.keys() & {"step", "formula"})
    if "prompt" not in found or sum(ways) != 1:
        raise spot.error(
            "a part needs a prompt, and either a step, a formula, a key or an equation."
        )
    if "equation" in found:
        found = spot.settings(_EQUATING)
        left, sign, right = found["equation"].partition("=")
        if not right.strip() and (sign or found.keys() & {"slips", "why", "variables"}):
            raise spot.error("write both sides of the equation, or name one under equations alone.")
        return EquationPart(spot, found, (read_name(left.strip(), spot["equation"]),), right)
    if "key" in found:
        return StatedPart(spot, spot.settings({**items.FIELDS, **_SHARED}), spare_name)
    found = spot.settings(_ASKING)
    steps: Sequence[str] = found.get("step", (spare_name,))
    if not steps or ("formula" in found and len(steps) > 1):
        raise spot["step"].error("name one step, or a list of those under steps.")
    if "formula" not in found and found.keys() & set(_OF_STEP):
        raise spot.error("put a step's slips and why with its formula, under steps.")
    if (*spot.place, "prompt") in spot.document.remarked and found["prompt"][-1] not in ".?$":
        raise spot["prompt"].error("a # begins a comment. Put the prompt in quotes.")
    if "wrong" in found:
        return OptionsPart(spot, found, tuple(steps), spare_name.replace("_", "_option"))
    return StepPart(spot, found, tuple(steps))


def _texts(spot: Spot) -> Iterator[Spot]:
    return (item for item in spot.listed(100) if isinstance(item.data, str))
