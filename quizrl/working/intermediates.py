"""A result under the student's own name, such as `target`, which a later line uses as a step."""

from collections import deque
from collections.abc import Iterator
from contextlib import suppress

from quizrl.notation.tree import Expr, Name, names_in, substitute, walk
from quizrl.working.context import Context
from quizrl.working.ledger import exactly
from quizrl.working.messages import blame
from quizrl.working.reading import Chain
from quizrl.working.report import Finding

_RECENT = 4


class Intermediates:
    def __init__(self, context: Context) -> None:
        self.context = context
        self._chains: deque[Chain] = deque(maxlen=_RECENT)  # since a step was last stated

    def note(self, chain: Chain, is_loose: bool) -> None:
        """`is_loose` says that only its arithmetic was checked."""
        if chain.name in self.context.problem.steps:
            self._chains.clear()
        elif is_loose and chain.defines:
            self._chains.appendleft(chain)

    def blamed(self, chain: Chain) -> dict[int, Finding]:
        """The earlier line that has the mistake, if this chain is right but for using its value."""
        ledger = self.context.ledger
        with suppress(ArithmeticError):
            for earlier, step, formula in self._candidates(chain):
                value, said = ledger.value(Name(earlier.name)), chain.members[1].tree
                if ledger.agree(exactly(ledger.own(substitute(formula, {step: value}))), said):
                    finding = blame(self.context, earlier, Name(step), earlier.members[0])
                    why = f"A later line uses {earlier.name} as {step}."
                    return {earlier.line: finding.adding(why)}
        return {}

    def _candidates(self, chain: Chain) -> Iterator[tuple[Chain, str, Expr]]:
        """Each recent result, with each unstated step in the formula of a chain that fails.

        A result that is another step, or a piece of the right formulas, is sound in any use.
        """
        ledger, following = self.context.ledger, self.context.following
        step = following.steps.get(chain.name)
        if not (self._chains and step and step.formula and len(chain.members) > 1):
            return
        if ledger.agree(ledger.own(Name(chain.name)), ledger.own(chain.members[1].tree)):
            return
        used = {x for x in names_in(step.formula) if x in following.steps} - following.stated
        numbers = following.steps.keys() & self.context.problem.values.keys()
        others = [Name(x) for x in sorted(numbers) if "'" not in x]  # a prime is another method's
        for name in sorted(used & numbers):
            formulas = filter(None, (step.formula, following.steps[name].formula))
            pieces = [
                *(x for formula in formulas for x in walk(formula)),
                *others,
            ]
            for earlier in self._chains:
                result = earlier.members[-1].tree
                if not any(ledger.agree(exactly(ledger.own(x)), result) for x in pieces):
                    yield earlier, name, step.formula
