"""A solved problem, which can be solved again with a slip, with rounding, or from other values."""

from collections.abc import Callable, Container, Iterable, Iterator, Mapping
from contextlib import suppress
from functools import cached_property
from math import comb
from typing import Any

from quizrl.answers.numbers import DIGITS
from quizrl.notation.decimals import rounded
from quizrl.notation.tree import Num
from quizrl.worksheet.sheet import NO_VALUES, Changes, Sheet, Stopped
from quizrl.worksheet.step import Step, Value

MAX_WAYS = 10  # choices of a block's equations that follow-through tries
MAX_SINGLE_SLIPS = 40  # the steps nearest an answer at which diagnosis tries a slip alone


class Worksheet:
    def __init__(self, solver: Callable[[Sheet], object], sheet: Sheet | None = None) -> None:
        sheet = sheet or Sheet()
        solver(sheet)
        self.solver, self.limit = solver, sheet.limit
        self.steps, self.givens = sheet.steps, sheet.givens
        self._runs: dict[tuple[str, str, int, str], dict[str, Step]] = {}

    @cached_property
    def chances(self) -> dict[str, list[str]]:
        """The steps at which each slip can be made, in order."""
        found: dict[str, list[str]] = {}
        for step in self.steps.values():
            for slip in step.slips:
                found.setdefault(slip, []).append(step.name)
        return found

    def slips_at(
        self, name: str, values: Mapping[str, Value], steps: Mapping[str, Step]
    ) -> dict[str, Any]:
        """The formula of each slip at one step, in the run that has these values and steps."""
        try:
            with suppress(ArithmeticError):
                self.solver(Sheet(Changes(values, stop_at=name), self.limit, steps))
        except Stopped as stopped:
            return dict(stopped.args[0])
        return {}

    def replay(self, changes: Changes) -> dict[str, Step]:
        """The steps of another run, as far as it gets: wrong values may lead nowhere."""
        run = (changes.slip, changes.slip_at, changes.digits, changes.until)
        if not changes.values and run in self._runs:
            return self._runs[run]
        sheet = Sheet(changes, self.limit, None if changes.digits else self.steps)
        with suppress(ArithmeticError, Stopped):
            self.solver(sheet)
        if not changes.values:
            self._runs[run] = sheet.steps
        return sheet.steps

    def departures(self, values: Mapping[str, Value]) -> set[str]:
        """The steps at which these values are not the key's."""
        steps = self.steps
        return {x for x, value in values.items() if x not in steps or value != steps[x].value}

    def rounded(self, name: str) -> Value | None:
        """The step's value when each step before it is rounded."""
        behind = (self.steps[x].value for x in sources(self.steps, name, ()))
        if all(type(x) is Num and rounded(x.value, DIGITS) == x.value for x in behind):
            return self.steps[name].value
        step = self.replay(Changes(digits=DIGITS)).get(name)
        return step.value if step else None

    def follow(self, name: str, own: Mapping[str, Value]) -> Iterator[tuple[Value, list[str]]]:
        """Each value that the step takes from a student's own, and which of those it rests on."""
        block = self.steps[name].block if name in self.steps else ()
        solved = [x for x in block if x in own and x != name]
        values = {step: value for step, value in own.items() if step != name}
        if name in self.steps and not solved:
            rests_on = [x for x in sources(self.steps, name, values) if x in values]
            if self.departures(values).isdisjoint(rests_on):
                yield self.steps[name].value, rests_on
                return
        for way in range(min(comb(len(block), len(solved)), MAX_WAYS)):
            steps = self.replay(Changes(values, equations=way, until=name))
            if step := steps.get(name):
                rests_on = [x for x in sources(steps, name, values) if x in values] + solved
                yield from ((x, rests_on) for x in (step.value, step.other) if x is not None)

    def slipped(
        self,
        name: str,
        own: Mapping[str, Value] | None = None,
        singly: bool = True,
        sound: Iterable[str] = (),
        among: Container[str] | None = None,
        last: str = "",
    ) -> Iterator[tuple[str, Value]]:
        """Each slip with the value that it gives this step, made throughout or at one step.

        A lone slip is not looked for in the `sound` steps, or in what only they rest on.
        With `among`, only those slips are tried. `last` is as in `value_with`.
        """
        values = {step: value for step, value in (own or {}).items() if step != name}
        runs = {(slip, ""): None for slip, _ in self.places(name, values)}
        if singly:
            singles = self.places(name, {*values, *sound} - {name})[:MAX_SINGLE_SLIPS]
            # Where a slip can be made only once, the two runs are the same.
            runs |= {(slip, at): None for slip, at in singles if len(self.chances[slip]) > 1}
        for slip, at in (run for run in runs if among is None or run[0] in among):
            value = self.value_with(name, slip, at, values, last)
            if value is not None and value != self.steps[name].value:
                yield slip, value

    def value_with(
        self,
        name: str,
        slip: str,
        at: str = "",
        values: Mapping[str, Value] = NO_VALUES,
        last: str = "",
    ) -> Value | None:
        """The step's value with a slip at one step, or else throughout, if that run gets there.

        A run with a slip throughout serves many steps, so it goes on to the `last` that is wanted.
        """
        if not values and (at or self.chances[slip][0]) == name:
            try:
                return self.steps[name].slips[slip]()
            except ArithmeticError:
                return None
        steps = self.replay(Changes(values, slip, at, until=name if values or at else last))
        if name not in steps and last in steps:  # this run takes its steps in another order
            return self.value_with(name, slip, at, values)
        return steps[name].value if name in steps else None

    def slips_behind(self, name: str) -> set[str]:
        """The slips that can be made at this step, or at one that it depends on."""
        return {slip for slip, _ in self.places(name, ())}

    def places(self, name: str, known: Container[str]) -> list[tuple[str, str]]:
        """Each slip with a step at which it would reach this one, other than through `known`."""
        behind = (name, *sources(self.steps, name, known))
        return [(slip, x) for x in behind if x not in known for slip in self.steps[x].slips]


def sources(steps: dict[str, Step], name: str, stop: Container[str]) -> list[str]:
    """The steps that a step depends on, latest first, looking no further than those in `stop`."""
    wanted, found, beside = set(steps[name].uses), [], set[str]()
    for step in reversed(steps.values()):
        if step.name in wanted:
            found.append(step.name)
            if step.name not in stop:
                wanted |= step.uses
                beside.update(step.block)
    # An unknown that is not given is solved for from the others of its block that are.
    return found + sorted(x for x in beside - wanted if x in stop)
