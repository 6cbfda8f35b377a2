"""The `steps` of a question in YAML. Each kind records itself on the sheet."""

import re
from abc import ABC, abstractmethod
from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass, replace
from typing import ClassVar, TypeAlias, TypeVar

from quizrl.answers.kind import Words
from quizrl.bank.authored.binding import Binding, is_met
from quizrl.bank.authored.formulas import Formula, errors_at, require_short
from quizrl.bank.authored.names import Meaning
from quizrl.bank.authored.placeholders import Filler
from quizrl.bank.authored.sequences import Labels, Numbers, entry_name
from quizrl.bank.authored.spots import Spot
from quizrl.files import Readers
from quizrl.notation.evaluate import Undefined
from quizrl.notation.inputs import read_string
from quizrl.notation.rings import one_fraction, solve_linear
from quizrl.notation.roots import NotRational
from quizrl.notation.tree import (
    RELATIONS,
    Expr,
    Name,
    Op,
    names_in,
    put_in,
    substitute,
    variables_in,
)
from quizrl.theory.bellman.backups import equation_of
from quizrl.worksheet import Rule, Sheet
from quizrl.worksheet.solution import compared

MAX_SLIPS = 10  # of one step
MAX_OPTIONS = 26
YES_OR_NO = ("yes", "no")

_FORMS = ("formula", "argmax", "argmin", "which", "cases")
FIELDS: Readers = {
    **dict.fromkeys((*_FORMS, "slips", "at", "check", "rule")),
    **dict.fromkeys(("by", "why"), read_string),
}
_OPTIONS = "{left: Q_1, right: Q_2}"
_CALL = re.compile(r"\s*arg\s*(max|min)\s*(\(.*\))\s*", re.DOTALL)

T = TypeVar("T")
Options: TypeAlias = Mapping[str, Formula] | Formula


@dataclass(frozen=True)
class WrittenStep(ABC):
    name: str
    spot: Spot  # of its table of settings
    rule: Rule | None
    check: Formula | None  # another route to its value, for the audit
    picks: ClassVar[bool] = False  # its value is a word

    def record(self, sheet: Sheet, filler: Filler) -> Meaning:
        """Record the step, after any that it needs, and return what to go on with."""
        with errors_at(self.spot, self.name, sheet.is_key):
            meaning = self._record(sheet, filler)
            for name in step_names(self.name, meaning):
                if name in sheet.steps and isinstance(value := sheet.steps[name].value, Expr):
                    require_short(value)
        sheet.rejoin()
        return meaning

    def why(self, sheet: Sheet, filler: Filler, *tests: Op) -> str:
        """Its sentences in the worked solution, which only the key's run has."""
        if not sheet.is_key:
            return ""
        spot, found = self.spot["why"], ", ".join(f"${x}$" for x in map(compared, tests))
        return f"{filler.markdown(spot) if spot.data else ''} {found and f'Here {found}.'}".strip()

    @abstractmethod
    def _record(self, sheet: Sheet, filler: Filler) -> Meaning: ...


@dataclass(frozen=True)
class Calculation(WrittenStep):
    """A formula, a sequence of them, or a comparison."""

    formula: Formula
    slips: Mapping[str, Formula]
    at: Mapping[str, Formula]  # values for letters

    def _record(self, sheet: Sheet, filler: Filler) -> Meaning:
        if self.formula.is_test(filler.names):
            return self._compared(sheet, filler)
        labels = self.formula.labels(filler.names)
        for slip in self.slips.values():
            slip.labels(filler.names, labels)
        if not labels:
            return self._entry(sheet, filler, "", ())
        return Numbers(self.name, {x: self._entry(sheet, filler, x, labels) for x in labels})

    def _entry(self, sheet: Sheet, filler: Filler, label: str, labels: Labels) -> Name:
        names, binding = filler.names, Binding(filler.names)
        name = entry_name(self.name, label) if label else self.name
        right = self._at(self.formula.value(binding, label, labels), binding)
        if label and isinstance(right, Name) and right.text == name:
            return right  # as in w: [w_1, w_2]
        if label and sheet.is_key:
            with self.spot.at(f"{self.name}: "):
                names.require_unused(name)
        slips = {
            slip: self._at(formula.value(Binding(names), label, labels), Binding(names))
            for slip, formula in self.slips.items()
        }
        why = self.why(sheet, filler, *binding.tests)
        return sheet.step(name, right, slips, self.rule, why, binding.using)

    def _at(self, tree: Expr, binding: Binding) -> Expr:
        """The tree with values for its letters."""
        values: dict[str, Expr] = {}
        for typed, formula in self.at.items():
            with formula.spot.at("at: "):
                letter = binding.names.find(typed)
            if letter not in binding.names.domains:
                raise formula.spot.error(f"at: {typed} is not a letter. Leave it out.")
            values[letter] = formula.value(binding)
            binding.hidden.append(tree)
        return substitute(put_in(tree), values) if values else tree

    def _compared(self, sheet: Sheet, filler: Filler) -> Meaning:
        """Yes or no, or else the values of its one letter for which it holds."""
        names, binding = filler.names, Binding(filler.names)
        test, why = self.formula.test(binding), self.why(sheet, filler)
        slips = {slip: formula.test(Binding(names)) for slip, formula in self.slips.items()}
        letters = [x for x in variables_in(put_in(test)) if x in names.domains]
        if len(letters) > 1 or self.at:
            remedy = "Put numbers in first, in a step with at: {NAME: VALUE}."
            raise self.spot.error(f"{self.name}: a comparison may keep one letter. {remedy}")
        if letters:
            domain = names.domains[letters[0]]
            try:
                sheet.where(self.name, test, letters[0], domain, slips, why, binding.using)
            except NotRational:
                if not sheet.is_key:
                    raise
                remedy = f"Write it with {letters[0]} alone on one side."
                raise self.spot.error(f"{self.name} cannot be solved exactly. {remedy}") from None
            return Name(self.name, sheet.recall(self.name))
        wrong = {slip: _verdict(other) for slip, other in slips.items()}
        if test.head in RELATIONS:
            return sheet.select(self.name, _verdict(test), wrong, why, test, binding.using)
        using = [*binding.using, *map(Name, names_in(test))]
        return sheet.select(
            self.name, _verdict(test), wrong, self.why(sheet, filler, test), None, using
        )


@dataclass(frozen=True)
class Best(WrittenStep):
    """The options of greatest value, or of least. They are named, or are a sequence's labels."""

    picks = True
    options: Options
    slips: Mapping[str, Options]  # each has other formulas for some options
    is_least: bool

    def _record(self, sheet: Sheet, filler: Filler) -> Meaning:
        names, binding = filler.names, Binding(filler.names)

        def valued(options: Options, binding: Binding) -> dict[str, Expr]:
            if not isinstance(options, Formula):
                return {word: formula.value(binding) for word, formula in options.items()}
            if len(labels := options.labels(names)) < 2:
                remedy = f"Give a sequence, or name each option, as in {{argmax: {_OPTIONS}}}."
                raise options.spot.error(f"{self.name}: there is only one value. {remedy}")
            return {label: options.value(binding, label, labels) for label in labels}

        right = valued(self.options, binding)
        slips = {slip: right | valued(x, Binding(names)) for slip, x in self.slips.items()}
        if any(len(options) > len(right) for options in slips.values()):
            raise self.spot["slips"].error(f"{self.name}: its options are {', '.join(right)}.")
        why = self.why(sheet, filler, *binding.tests)
        return sheet.argmax(self.name, right, slips, self.rule, why, binding.using, self.is_least)


@dataclass(frozen=True)
class Which(WrittenStep):
    """The options whose comparisons hold."""

    picks = True
    options: Mapping[str, Formula]

    def _record(self, sheet: Sheet, filler: Filler) -> Meaning:
        binding = Binding(filler.names)
        tests = {word: formula.test(binding) for word, formula in self.options.items()}
        if not (met := {word: test for word, test in tests.items() if is_met(test)}):
            raise Undefined("none of its options holds")
        binding.hidden += tests.values()
        why = self.why(sheet, filler, *met.values())
        return sheet.select(self.name, tuple(met), why=why, using=binding.using)


@dataclass(frozen=True)
class Cases(WrittenStep):
    """A formula for each word that a given may be, or that an earlier step may pick."""

    cases: Mapping[str, Formula]
    slips: Mapping[str, Formula]

    def _record(self, sheet: Sheet, filler: Filler) -> Meaning:
        names, binding = filler.names, Binding(filler.names)
        with self.spot["by"].at("by: "):
            word = names.word(by := names.find(self.spot.data["by"]))
        if word not in self.cases:
            raise Undefined(f"it has no case for {word}")
        right = self.cases[word].value(binding)
        slips = {slip: formula.value(Binding(names)) for slip, formula in self.slips.items()}
        why = self.why(sheet, filler, *binding.tests)
        return sheet.step(self.name, right, slips, self.rule, why, [Name(by), *binding.using])


@dataclass(frozen=True)
class Unknown(WrittenStep):
    """One of the names that linear equations determine together."""

    system: Mapping[str, Calculation]  # the right side of each unknown's equation

    def _record(self, sheet: Sheet, filler: Filler) -> Meaning:
        if self.name not in sheet.steps:
            for step in self.system.values():  # so that no step of theirs is recorded among them
                step.formula.value(Binding(filler.names, self.system))
            equations = [_equation(x, self.system, sheet, filler) for x in self.system.values()]
            named = {name for x in equations for name in variables_in(put_in(x))}
            if letters := [name for name in filler.names.domains if name in named]:
                self._solve_in(letters, sheet, equations)
            else:
                sheet.solve(list(self.system), equations)
        return Name(self.name, sheet.recall(self.name))

    def _solve_in(self, letters: list[str], sheet: Sheet, equations: list[Name]) -> None:
        """Each unknown in turn, from the later equations with the earlier unknowns put in."""
        known: list[Name] = []
        for place, name in enumerate(unknown := list(self.system)):
            values = {x.text: put_in(x) for x in known}
            left = [substitute(put_in(x), values) for x in equations[place:]]
            found = solve_linear(left, unknown[place:], *letters)[0]
            why = "Put that in, and solve again." if known else "Solve the equations together."
            using = [*equations[place:], *known]
            known.append(sheet.step(name, one_fraction(found), why=why, using=using))


@dataclass(frozen=True)
class Relation(WrittenStep):
    """An equation that is only written down, and so need not be linear."""

    sides: Calculation  # its left side is the name
    unknowns: Collection[str]

    def _record(self, sheet: Sheet, filler: Filler) -> Meaning:
        free = list(map(filler.names.find, self.unknowns))
        sides = replace(self.sides, name=filler.names.find(self.sides.name))
        return _equation(sides, free, sheet, filler, self.name)


def _equation(
    step: Calculation, free: Collection[str], sheet: Sheet, filler: Filler, name: str = ""
) -> Name:
    binding, left = Binding(filler.names, free), Name(step.name)
    right = step.formula.value(binding)
    slips = {k: x.value(Binding(filler.names, free)) for k, x in step.slips.items()}
    why, name = step.why(sheet, filler, *binding.tests), name or equation_of(left)
    return sheet.equation(name, left, right, slips, step.rule, why, binding.using)


def read_relation(left: str, spot: Spot, unknowns: Collection[str]) -> Relation:
    """`spot` holds the table of `FIELDS` for its right side."""
    if not isinstance(sides := read_step(left, spot), Calculation):
        raise spot.error(f"{left}: the right side of an equation is a formula.")
    return Relation(equation_of(left), sides.spot, None, None, sides, unknowns)


def step_names(name: str, meaning: Meaning) -> list[str]:
    """What the sheet calls a step, or the entries of one that is a sequence."""
    return [entry.text for entry in meaning.entries] if isinstance(meaning, Numbers) else [name]


def unknowns(equations: Mapping[str, WrittenStep]) -> dict[str, WrittenStep]:
    """The steps of a system, from its equations as they are read for steps."""
    system = {name: x for name, x in equations.items() if isinstance(x, Calculation)}
    for name, step in equations.items():
        if name not in system:
            raise step.spot.error(f"{name}: an equation has a formula. Move this under steps.")
    return {name: Unknown(name, x.spot, x.rule, x.check, system) for name, x in system.items()}


def read_step(name: str, spot: Spot) -> WrittenStep:
    """A formula alone, or a table of `FIELDS`."""
    is_bare = not isinstance(spot.data, dict)
    spot = spot.holding({"formula": spot.data}) if is_bare else spot
    found = spot.settings(FIELDS)
    forms = [form for form in _FORMS if form in found]
    if len(forms) != 1 or ("by" in found) != ("cases" in found):
        raise spot.error(f"{name}: give one of formula, argmax, argmin, which, or by with cases.")
    [form] = forms
    if ("at" in found and form != "formula") or ("slips" in found and form == "which"):
        raise spot.error(f"{name}: at goes only with a formula, and which has no slips.")
    check = Formula(spot["check"], f"the check of {name}") if "check" in found else None
    shared, body = (name, spot, _rule(spot["rule"]), check), spot[form]
    if form == "formula" and (call := _call(body)):
        form, body = f"arg{call[1]}", body.holding(call[2])
    if form in ("argmax", "argmin"):
        options = _options(body, name) if isinstance(body.data, dict) else _ranked(body, name)
        return Best(*shared, options, _slips(spot, name, _ranked), form == "argmin")
    if form == "which":
        return Which(*shared, _options(body, name))
    if form == "cases":
        return Cases(*shared, _options(body, name), _slips(spot, name, Formula))
    at = {letter: Formula(x, name) for letter, x in spot["at"].named("{gamma: 0.5}", MAX_SLIPS)}
    return Calculation(*shared, Formula(body, name), _slips(spot, name, Formula), at)


def _call(spot: Spot) -> re.Match[str] | None:
    return _CALL.fullmatch(spot.data) if isinstance(spot.data, str) else None


def _ranked(spot: Spot, owner: str) -> Options:
    """Options with their formulas, or a sequence, which may be inside its `argmax( )`."""
    if isinstance(spot.data, dict):
        return {word: Formula(x, owner) for word, x in spot.named(_OPTIONS, MAX_OPTIONS)}
    return Formula(spot.holding(call[2]) if (call := _call(spot)) else spot, owner)


def _slips(step: Spot, name: str, read: Callable[[Spot, str], T]) -> dict[str, T]:
    table = step["slips"].named("{left out the discount: r + v}", MAX_SLIPS)
    return {slip: read(spot, f"a slip of {name}") for slip, spot in table}


def _options(table: Spot, owner: str) -> dict[str, Formula]:
    options = {word: Formula(spot, owner) for word, spot in table.named(_OPTIONS, MAX_OPTIONS)}
    if len({word.casefold() for word in options}) < max(len(options), 2):
        raise table.error(f"{owner}: give two or more different options, as in {_OPTIONS}.")
    return options


def _rule(table: Spot) -> Rule | None:
    for title, spot in table.named(r"{A geometric series: '\frac{c}{1 - \gamma}'}", 1):
        with spot.at("rule: "):
            return Rule(title, read_string(spot.data).strip("$ \n"))
    return None


def _verdict(test: Op) -> Words:
    return (YES_OR_NO[not is_met(test)],)
