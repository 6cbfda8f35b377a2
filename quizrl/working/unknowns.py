"""Statements about names that have no value yet: which are identities, and which are to solve."""

from dataclasses import replace
from itertools import pairwise

from quizrl.notation.evaluate import Undefined
from quizrl.notation.linear import degree, isolate
from quizrl.notation.tree import Expr, Name, Op, joined, op
from quizrl.working.conditions import Conditions
from quizrl.working.context import Context
from quizrl.working.messages import wrong
from quizrl.working.naming import INEQUALITIES
from quizrl.working.reading import Chain, raised
from quizrl.working.report import A_RULE, ARITHMETIC_ONLY, GIVEN, Finding, unclear

Result = tuple[Finding | None, Chain | None]  # of the first sign, and what is left to check


class Unknowns:
    def __init__(self, context: Context) -> None:
        self.ledger, self.formulas = context.ledger, context.formulas
        self.problem, self.stated = context.problem, context.scope.stated
        self.conditions = Conditions(context)
        self._required: Expr | None = None  # the latest condition on several variables

    def forget(self, name: str) -> None:
        """The name has no value and no condition from here on."""
        self.formulas.forget(name)
        self.conditions.forget(name)

    def is_sought_again(self, chain: Chain, was_tried: bool) -> bool:
        """Whether `N >= ...` asks for another N, and claims nothing of the value that N has."""
        name, members = chain.name, chain.members
        if chain.defines or name not in self.ledger.right or name == "gamma":
            return False
        if len(members) < 2 or members[1].sign not in INEQUALITIES:
            return False
        is_open = was_tried or name in self.conditions.latest
        is_worked = len(members) > 2 and members[2].sign not in INEQUALITIES
        is_answered = self.stated.last(name) >= chain.line
        return (is_worked and (is_open or is_answered)) or (is_open and is_answered)

    def judge(self, chain: Chain) -> Result:
        if chain.defines:
            return self._definition(chain)
        ledger, conditions = self.ledger, self.conditions
        left, right = chain.members[0].tree, chain.members[1]
        if right.sign in INEQUALITIES:  # a condition's variable is free, even if it has a value too
            ledger.local = {**ledger.local, **dict.fromkeys(conditions.variables)}
        if not (free := ledger.free(left - right.tree)):
            return None, chain
        variable = free[0] if len(free) == 1 else ""
        if right.sign in INEQUALITIES:
            return self._inequality(chain, variable)
        if left == Name(variable) and variable in conditions.latest and not ledger.free(right.tree):
            return conditions.answer(chain, variable) or GIVEN, _after_first(chain)
        if self._is_identity(chain):
            return None, chain
        if variable in conditions.latest or variable in conditions.variables:
            return conditions.judge(chain, op("=", left, right.tree), variable), _after_first(chain)
        return self._equation(chain)

    def _definition(self, chain: Chain) -> Result:
        """`x = ...` is an equation where x is on both sides, and an answer where x was sought."""
        ledger, name, right = self.ledger, Name(chain.name), chain.members[0]
        if name.text in self.conditions.latest and not ledger.free(chain.members[-1].tree):
            return self.conditions.answer(chain, name.text), chain
        if name.text in ledger.right or name.text not in ledger.free(right.tree):
            return None, chain
        if right.sign == "←":  # an update, and no equation
            why = f"{name.text} has no value: add {name.text} = ... above this"
            return unclear(why, right.at) if len(chain.members) > 1 else A_RULE, None
        stated = replace(chain, members=[replace(right, tree=name), *chain.members], defines=False)
        unknowns = [x for x in ledger.free(right.tree) if x != "gamma"]
        is_linear = degree(ledger.filled(right.tree), unknowns) == 1
        if ledger.agree(name, right.tree) or (len(unknowns) > 1 and not is_linear):
            return None, stated  # a formula is being rearranged
        return self._equation(stated)

    def _is_identity(self, chain: Chain) -> bool:
        """It is meant as one, unless a side is a number or a later line solves it."""
        ledger, (left, right) = self.ledger, chain.opening.args
        free = ledger.free(left - right)
        is_step = chain.is_anchored and chain.name not in (*self.formulas.derived, *free)
        if chain.is_continued or is_step or ledger.agree(left, right):
            return True
        if ledger.last_mistake and ledger.agree(ledger.own(left), ledger.own(right)):
            return True
        sought = self.conditions.variables
        if any(self.stated.last(x) > chain.line or x in sought for x in free):
            return False
        is_own = not self.problem.is_posed and "gamma" not in free and len(chain.members) == 2
        return not is_own or bool(ledger.free(left) and ledger.free(right))

    def _equation(self, chain: Chain) -> Result:
        """Take it as true. A linear one gives an unknown its value, and others are conditions."""
        ledger, written = self.ledger, Op("=", chain.opening.args)
        equation = ledger.filled(written)
        free = sorted(ledger.free(equation), key=lambda name: name != chain.name)
        own = (x for x in free if x != "gamma" and not self.problem.has(x))
        if name := next((x for x in own if degree(equation, [x]) == 1), ""):
            try:
                value = ledger.value(isolate(equation, name))
            except Undefined:
                return wrong(f"No value of {name} makes this true.", "", chain.members[1].at), None
            self.formulas.solve(name, value, written)
        elif len(free) == 1:
            self.conditions.latest[free[0]] = equation, 0
        return GIVEN, _after_first(chain)

    def _inequality(self, chain: Chain, variable: str) -> Result:
        """`0.2 < x <= 0.5` is one condition. In `N >= a = b`, the rest is a chain of its own."""
        members, free = chain.members, self.ledger.free
        is_double = len(members) > 2 and members[2].sign in INEQUALITIES and free(members[1].tree)
        used = 3 if is_double else 2
        pairs = pairwise(members[:used])
        relation: Expr = joined("and", [op(b.sign, a.tree, b.tree) for a, b in pairs])
        rest = members[used - 1 :]
        after = Chain(chain.line, raised(rest) if rest[0].sign == ">=" else rest)
        if variable:
            return self.conditions.judge(chain, relation, variable), after
        relation, before = self.ledger.filled(relation), self._required
        if before and chain.name and self.conditions.is_rearranged(before, relation, chain.name):
            return ARITHMETIC_ONLY, after
        if chain.is_goal and not self.problem.is_posed:
            self._required = relation
            return GIVEN, after
        waiting = [x for x in free(relation) if x != chain.name]
        if chain.name and all(self.stated.last(x) > chain.line for x in waiting):
            return A_RULE, None  # later lines put numbers in
        said = f"{free(relation)[-1]} has no value, so this inequality cannot be checked"
        return unclear(said, members[1].at), after


def _after_first(chain: Chain) -> Chain:
    return Chain(chain.line, chain.members[1:])
