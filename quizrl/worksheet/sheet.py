"""The sheet that a solver writes on.

Each method records a step and returns the value to go on with. That is the step's own value,
unless this run has `Changes`: so a solver must always use what it gets back, and must branch
only on what `argmax`, `choose`, `select` and `holds` return.
"""

from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from functools import partial
from itertools import combinations, islice
from types import MappingProxyType
from typing import Any, NamedTuple, TypeAlias, TypeVar

from quizrl.answers.kind import Words
from quizrl.notation import regions
from quizrl.notation.decimals import rounded
from quizrl.notation.domains import Domain, read_domain
from quizrl.notation.evaluate import Evaluator, HasVariable, TooHard, evaluate, holds
from quizrl.notation.linear import coefficients
from quizrl.notation.rings import lowest_terms
from quizrl.notation.tree import (
    INFINITY,
    Expr,
    Name,
    Num,
    Op,
    Operand,
    lift,
    names_in,
    op,
    put_in,
    valued,
)
from quizrl.worksheet.step import NO_SLIPS, Goal, Outcomes, Rule, Slips, Step, Value
from quizrl.worksheet.systems import solve_rows

T = TypeVar("T")
Options: TypeAlias = Mapping[str, Expr]

NO_VALUES: Mapping[str, Value] = MappingProxyType({})


class Changes(NamedTuple):
    """How one run of a solver departs from the key."""

    values: Mapping[str, Value] = NO_VALUES  # a student's own, by step
    slip: str = ""  # a slip to make...
    slip_at: str = ""  # ...at this step, or else wherever it can be made
    digits: int = 0  # round each step to so many significant digits
    equations: int = 0  # which equations of a block to keep, where `values` fixes some unknowns
    stop_at: str = ""  # raise `Stopped` at this step, if it has slips
    until: str = ""  # raise `Stopped` once this step is recorded


class Stopped(Exception):
    """The run has gone as far as is wanted. At `stop_at`, this holds each slip's formula."""


class Sheet:
    LIMIT = 5000  # steps in one run

    def __init__(
        self,
        changes: Changes | None = None,
        limit: int = LIMIT,
        key: Mapping[str, Step] | None = None,
        with_slips: bool = True,
    ) -> None:
        """The steps of `key`, a run with no changes, are reused until this run departs from it."""
        self.limit, self._key, self._with_slips = limit, key or {}, with_slips
        self._departures: set[str] = set()  # the steps so far whose values are not the key's
        self.is_key = changes is None
        self.changes = Changes() if changes is None else changes
        self.steps: dict[str, Step] = {}
        self.givens: list[Name] = []
        self._branches: frozenset[str] = frozenset()

    @classmethod
    def plain(cls) -> "Sheet":
        """For a long run that nobody is marked against, and that so needs no slips."""
        return cls(limit=10 * cls.LIMIT, with_slips=False)

    def given(self, name: str, value: Operand) -> Name:
        """A value from the problem, which formulas show by its name."""
        self.givens.append(valued(name, value))
        return self.givens[-1]

    def kept(self, name: str) -> Name | None:
        """Record the key's step if nothing that it uses has changed, and no slip is due at it.

        `sheet.kept(name) or sheet.step(name, ...)` spares building a formula that a solver makes
        many of. Its shape must depend on nothing but the givens and the branches.
        """
        step, changes = self._key.get(name), self.changes
        if not step or name in (changes.slip_at, changes.stop_at, changes.until):
            return None
        is_slipped = not changes.slip_at and changes.slip in step.slips
        if is_slipped or not step.uses.isdisjoint(self._departures):
            return None
        return Name(name, self._add(step))

    def step(
        self,
        name: str,
        formula: Operand,
        slips: Slips | None = None,
        rule: Rule | None = None,
        why: str = "",
        using: Sequence[Name] = (),
        also: Callable[[], Expr] | None = None,
        goal: Goal | None = None,
    ) -> Name:
        """Record `name = formula`. `using` lists steps that it was made from but does not name.

        `also` builds another right formula, by which a student may have carried those steps.
        `goal` is the equation of which the formula is a root, for the audit to prove.
        """
        formula, offered = self._slipped(name, lift(formula), slips, reduced)
        step = self._unchanged(name)
        if not step:
            uses = self._uses(formula, *using)
            step = Step(name, reduced(formula), formula, uses, offered, rule, why, goal=goal)
        if also and name == self.changes.until and not self.changes.slip:
            with suppress(ArithmeticError):
                step = step._replace(other=reduced(also()))
        value = self._add(step)
        if self.changes.digits and value != INFINITY and not names_in(value):
            value = Num(rounded(evaluate(value).number, self.changes.digits))
        return Name(name, value)

    def equation(
        self,
        name: str,
        left: Expr,
        right: Expr,
        slips: Slips | None = None,
        rule: Rule | None = None,
        why: str = "",
        using: Sequence[Name] = (),
    ) -> Name:
        """Record an equation among free names. Its slips are other right sides."""
        right, offered = self._slipped(name, right, slips, partial(_equated, left))
        formula = op("=", left, right)
        step = self._unchanged(name) or Step(
            name, _equated(left, right), formula, self._uses(right, *using), offered, rule, why
        )
        return Name(name, self._add(step))

    def solve(self, unknowns: Sequence[str], equations: Sequence[Name]) -> list[Name]:
        """Solve linear equations together, recording a step for each unknown."""
        own, known = self.changes.values, list(filter(None, map(self._unchanged, unknowns)))
        if known and all(own.get(x.name, x.value) == x.value for x in known):
            return [Name(x.name, self._add(x)) for x in known]
        rows = [coefficients(put_in(equation), unknowns) for equation in equations]
        fixed = {x: evaluate(v).number for x in unknowns if isinstance(v := own.get(x), Expr)}
        # The first choice is each remaining unknown's own equation.
        ranked = sorted(zip(unknowns, rows, strict=True), key=lambda pair: pair[0] in fixed)
        subsets = combinations([row for _, row in ranked], len(rows) - len(fixed))
        *_, kept = islice(subsets, self.changes.equations + 1)
        solution = solve_rows(kept, unknowns, fixed)
        uses = self._branches.union(equation.text for equation in equations)
        for x in unknowns:
            step = Step(x, Num(solution[x]), block=tuple(unknowns), rows=rows, uses=uses)
            self._add(step)
        digits = self.changes.digits
        return [
            Name(x, Num(rounded(solution[x], digits) if digits else solution[x])) for x in unknowns
        ]

    def where(
        self,
        name: str,
        relation: Op,
        variable: str,
        domain: str,
        slips: Slips | None = None,
        why: str = "",
        using: Sequence[Name] = (),
    ) -> None:
        """Record the values of a variable, within its domain, for which a relation holds."""
        solved = partial(_solved_for, variable, read_domain(domain))
        formula, offered = self._slipped(name, lift(relation), slips, solved)
        goal = Goal(put_in(formula), variable, read_domain(domain))
        step = self._unchanged(name) or Step(
            name, solved(formula), formula, self._uses(formula, *using), offered, why=why, goal=goal
        )
        self._add(step)

    def argmax(
        self,
        name: str,
        options: Options,
        slips: Mapping[str, Options | Callable[[], Options]] | None = None,
        rule: Rule | None = None,
        why: str = "",
        using: Sequence[Name] = (),
        least: bool = False,
    ) -> Words:
        """Record every option of greatest value, or of least. Its slips are other values."""
        best = partial(_best, min if least else max)
        options, offered = self._slipped(name, options, slips, best)
        if step := self._unchanged(name):
            return self._branch(step)
        uses = self._uses(*options.values(), *using)
        return self._branch(Step(name, best(options), None, uses, offered, rule, why, options))

    def choose(
        self,
        name: str,
        answer: str,
        slips: Mapping[str, str] | None = None,
        why: str = "",
        test: Op | None = None,
    ) -> str:
        """Record a choice among words. `test` is the relation that decided it, if one did."""
        wrong = {slip: (word,) for slip, word in (slips or {}).items()}
        return self.select(name, (answer,), wrong, why, test)[0]

    def select(
        self,
        name: str,
        answer: Words,
        slips: Mapping[str, Words] | None = None,
        why: str = "",
        test: Op | None = None,
        using: Sequence[Name] = (),
    ) -> Words:
        """Record several words: every right option, or the pieces of a construction."""
        answer, offered = self._slipped(name, answer, slips, tuple)
        uses = self._uses(*([test] if test else []), *using)
        return self._branch(Step(name, answer, test, uses, offered, why=why))

    def fact(self, name: str, value: Value, why: str = "") -> None:
        """Record an answer that is known and not worked out. Nothing follows from it."""
        self._add(Step(name, value, why=why))

    def holds(self, relation: Op) -> bool:
        """Whether a relation is true. Every later step depends on the steps in it."""
        self._branches = self._uses(relation)
        return holds(relation)

    def rejoin(self) -> None:
        """End the branches so far: a later step depends on one only if it names it."""
        self._branches = frozenset()

    def recall(self, name: str) -> Any:
        """The value to go on with, of a step that is recorded already."""
        value = self.changes.values.get(name, self.steps[name].value)
        if self.changes.digits and isinstance(value, Expr):
            with suppress(ArithmeticError):
                return Num(rounded(evaluate(value).number, self.changes.digits))
        return value

    def _slipped(
        self,
        name: str,
        right: T,
        slips: Mapping[str, T | Callable[[], T]] | None,
        value_of: Callable[[T], Value],
    ) -> tuple[T, Outcomes]:
        """The formula that this run uses and, on the key's run, the slips that differ from it."""
        if not slips:
            return right, NO_SLIPS

        changes = self.changes
        if name == changes.stop_at:
            raise Stopped({slip: _built(formula) for slip, formula in slips.items()})
        if self.is_key and self._with_slips:
            return right, {
                slip: partial(value_of, wrong)
                for slip, formula in slips.items()
                if (wrong := _built(formula)) != right
            }
        if changes.slip in slips and changes.slip_at in ("", name):
            self._departures.add(name)
            return _built(slips[changes.slip]), NO_SLIPS
        return right, NO_SLIPS

    def _unchanged(self, name: str) -> Step | None:
        return None if self._departures else self._key.get(name)

    def _uses(self, *formulas: Expr) -> frozenset[str]:
        if self.changes.slip or self.changes.digits:  # such runs are never traced back
            return frozenset()
        names = {name for formula in formulas for name in names_in(formula)}
        return self._branches | (names & self.steps.keys())

    def _branch(self, step: Step) -> Words:
        self._branches |= {step.name}
        used: Words = self._add(step)
        return used

    def _add(self, step: Step) -> Any:
        if len(self.steps) >= self.limit:
            raise TooHard(f"this takes more than {self.limit:,} steps")
        assert step.name not in self.steps, f"the step {step.name} is recorded twice"
        self.steps[step.name] = step
        if step.name == self.changes.until:
            raise Stopped
        value = self.changes.values.get(step.name, step.value)
        if self._key:
            right = self._key.get(step.name)
            is_same = right and (right is step or right.value == step.value)
            if is_same and (value is step.value or value == step.value):
                self._departures.discard(step.name)
            else:
                self._departures.add(step.name)
        return value


def _built(formula: T | Callable[[], T]) -> T:
    return formula() if callable(formula) else formula


def _equated(left: Expr, right: Expr) -> Expr:
    return put_in(op("=", left, right))


def _solved_for(variable: str, domain: Domain, condition: Expr) -> Expr:
    found = regions.solve(put_in(condition), variable, domain, Evaluator())
    return regions.written(found, variable, domain)


def _best(pick: Callable[..., Any], options: Options) -> Words:
    values = {word: evaluate(value).number for word, value in options.items()}
    top = pick(values.values())
    return tuple(word for word in options if values[word] == top)


def reduced(formula: Expr) -> Expr:
    """A number, a fraction in lowest terms, or else the formula with its numbers put in."""
    if type(formula) is Op and formula.head == INFINITY.head:
        return formula
    try:
        value = evaluate(formula)
    except HasVariable:
        return lowest_terms(put_in(formula))
    if value.exact:
        return Num(value.number)
    written = put_in(formula)
    return Op(written.head, written.args, value) if type(written) is Op else written
