"""The problem as the student's mistakes leave it, solved again only when they change it."""

from collections.abc import Iterator, Mapping
from contextlib import suppress

from quizrl.answers import Equation, Fit
from quizrl.answers.mathematics import is_value
from quizrl.notation.evaluate import Evaluator
from quizrl.notation.linear import coefficients, degree
from quizrl.notation.names import Scope
from quizrl.notation.tree import Expr, Name, Op, names_in, op, substitute, variables_in
from quizrl.working.ledger import Ledger, exactly
from quizrl.working.problems.problem import Problem, valued_names
from quizrl.worksheet import Step, Value
from quizrl.worksheet.sheet import Changes

MAX_RUNS = 100  # of the solver. After them, a line is followed only by its own step's formula
_DIAGNOSED_UP_TO = 60  # steps, for a slip at an earlier step that is not written down


class Following:
    def __init__(self, ledger: Ledger, problem: Problem, scope: Scope) -> None:
        self.ledger, self.problem, self.scope = ledger, problem, scope
        self.own: dict[str, Value] = {}  # where the student's steps depart from what follows
        self.steps: Mapping[str, Step] = problem.steps
        self.astray: set[str] = set()  # steps that only the student's own path has
        self.stated: set[str] = set()
        self.diagnoses = True
        self._runs_left = MAX_RUNS
        self._is_stale = False

    def depart(self, name: str, value: Value) -> None:
        self.own[name] = value
        self._is_stale = True

    def take(self, name: Name, claim: Expr, origin: int, is_new: bool) -> None:
        """Have later steps follow from this value, unless it is what they follow from already."""
        ledger = self.ledger
        if name.text not in self.steps:
            return
        self.stated.add(name.text)
        if not (origin or ledger.last_mistake) or ledger.is_value(claim, ledger.own(name)):
            return
        formulas = self.problem.formulas(name.text, self.steps)
        if is_new or not any(ledger.agree(exactly(ledger.own(x)), claim) for x in formulas):
            self.depart(name.text, claim if origin else ledger.value(name))

    def ceiling(self, name: str) -> Expr | None:
        """The step's formula, if that rounds up."""
        formula = self.steps[name].formula if name in self.steps else None
        return formula if isinstance(formula, Op) and formula.head == "ceil" else None

    def refresh(self) -> None:
        if not (self._is_stale and self._runs_left):
            return
        self._is_stale, problem = False, self.problem
        self._runs_left -= 1
        self.steps = problem.worksheet.replay(Changes(dict(self.own)))
        self.ledger.implied = {}
        for name, step in self.steps.items():
            key = problem.steps.get(name)
            if key and step.value == key.value and step.formula == key.formula:
                continue
            for given in valued_names(step):
                if not problem.has(given.text) and given.value:
                    self._bring(given.text, given.value)
            if isinstance(step.value, Expr) and is_value(step.value):
                if not key:
                    self.astray.add(name)
                    self._bring(name, step.value)
                elif name not in self.own and name in problem.values and step.value != key.value:
                    self.ledger.implied[Name(name)] = exactly(step.value)
        for name, (general, at) in problem.instances.items():
            if isinstance(own := self.own.get(general), Expr):
                self.ledger.implied[Name(name)] = substitute(own, at)

    def _bring(self, name: str, value: Expr) -> None:
        self.problem.values[name] = self.ledger.right[name] = value
        self.scope.add(Name(name))

    def _equation(self, left: Expr, right: Expr) -> Expr:
        """In the problem's unknowns and variables, with the student's values for other names."""
        ledger, unknowns = self.ledger, self.problem.unknowns
        others = (Name(name) for name in variables_in(left - right) if name not in unknowns)
        values = {x.text: ledger.value(ledger.own(x)) for x in others}
        return substitute(op("=", left, right), values)

    def depart_by_equation(self, left: Expr, right: Expr) -> bool:
        """Put a linear equation among the unknowns in place of the problem's likest one."""
        if not self.problem.unknowns:
            return False
        problem, equation = self.problem, self._equation(left, right)
        names = set(names_in(equation)) & problem.unknowns
        is_one = len(names) > 1 or (isinstance(left, Name) and left.text in names_in(right))
        if not is_one or degree(equation, list(names)) != 1:
            return False
        subject = left.text if isinstance(left, Name) else ""
        block = next((problem.steps[x].block for x in sorted(names) if x in problem.steps), ())
        if block and subject not in block:
            with suppress(ArithmeticError):  # a state's own equation has most weight on that state
                sizes = dict(zip(block, map(abs, coefficients(equation, block)), strict=False))
                subject = max(block, key=sizes.__getitem__)
        alike = [
            (len(names ^ (set(names_in(value)) & problem.unknowns)), name)
            for name, value in _equations(problem.steps)
            if value.args[0] == (Name(subject) if subject else left)
        ]
        if alike:
            self.depart(min(alike, key=lambda pair: pair[0])[1], equation)
        return bool(alike)

    def restates(self, left: Expr, right: Expr) -> bool:
        """Whether this is one of the problem's equations as the mistakes have changed it."""
        for name, value in _equations(self.steps):
            is_changed = name not in self.problem.steps or value != self.problem.steps[name].value
            if is_changed and names_in(equation := self._equation(left, right)):
                names = names_in(value) + names_in(equation)
                kind = Equation(variables={x: self.ledger.domains.get(x, "real") for x in names})
                with suppress(ArithmeticError):
                    if kind.match(value, equation, Evaluator()).fit >= Fit.ROUNDED:
                        return True
        return False

    def _is_stated(self, name: str) -> bool:
        """Whether the student has given every step that this one's formula names."""
        step = self.steps.get(name)
        if not (step and step.formula):
            return False
        named = set(names_in(step.formula)) & self.steps.keys()
        return named <= self.stated and step.uses <= named

    def unstated(self) -> list[str]:
        """The numbers that are asked, or else all of the problem's, that no line has given."""
        problem = self.problem
        names = (x for x in problem.kinds or problem.steps if x in problem.values)
        return [name for name in names if name not in self.stated and " " not in name]

    def replayed(self, name: str, own: Mapping[str, Value]) -> Iterator[Expr]:
        """A step's value from all of these values of the student's, which takes a whole run."""
        if own and name in self.problem.steps and self._runs_left and not self._is_stated(name):
            self._runs_left -= 1
            values = (value for value, _ in self.problem.worksheet.follow(name, own))
            yield from (exactly(value) for value in values if isinstance(value, Expr))

    def slips(self, name: str) -> Iterator[tuple[str, Expr]]:
        """Each slip with its formula at this step, and then those at steps that were left out."""
        problem = self.problem
        if not (name in problem.values and self._runs_left and self.diagnoses):
            return
        self._runs_left -= 1
        equations = [at for at, value in _equations(self.steps) if value.args[0] == Name(name)]
        for at in (name, *equations):
            found = problem.worksheet.slips_at(at, self.own, self.steps).items()
            yield from ((slip, x) for slip, x in found if isinstance(x, Expr))
        is_short = len(problem.steps) <= _DIAGNOSED_UP_TO
        if name in problem.steps and is_short and not self._is_stated(name):
            own = {**self.own, **self.ledger.claims()}
            for values in (own, {}) if own else ({},):
                slipped = problem.with_slips.slipped(name, values)
                yield from ((slip, x) for slip, x in slipped if isinstance(x, Expr))


def _equations(steps: Mapping[str, Step]) -> Iterator[tuple[str, Op]]:
    for name, step in steps.items():
        if isinstance(step.value, Op) and step.value.head == "=":
            yield name, step.value
