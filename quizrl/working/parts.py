"""A family's lettered parts: the results that they end with, and what was never compared."""

from contextlib import suppress
from dataclasses import replace

from quizrl.notation.tree import Name, Op, names_in, walk
from quizrl.working.context import Context
from quizrl.working.ledger import exactly
from quizrl.working.messages import blame, carried, slip_in
from quizrl.working.problems.problem import listed
from quizrl.working.reading import Chain, Member
from quizrl.working.report import AGREES, Finding, LineVerdict, unclear, weightiest


class Parts:
    def __init__(self, context: Context) -> None:
        self.context, self.problem = context, context.problem
        self.ledger, self.following = context.ledger, context.following
        self._written: set[str] = set()  # the letters of those that the working has
        self._agreeing: set[str] = set()  # those with a line that agrees with the problem
        self._results: list[Chain] = []  # under the student's own names, at the end of this one
        self._has_stray = False  # whether such a result stands under no letter

    def note(self, chain: Chain, finding: Finding, is_loose: bool) -> None:
        """`is_loose` says that the chain was not compared with the problem."""
        results = self._results
        if finding == AGREES:
            self._agreeing.add(self.problem.place.part)
            used = [x for x in self._open() if self._is_among(x, results)]
            self.following.stated.update(used)
        if not is_loose:
            results.clear()
        elif not self.problem.asked:
            self._has_stray |= chain.defines
        elif chain.is_continued and results:
            results[-1] = replace(results[-1], members=[*results[-1].members, chain.members[-1]])
        else:
            results.append(chain)

    def doubt(self) -> None:
        """The part goes on with a line that was not read, and that may hold its answer."""
        self._results.clear()

    def end(self, letter: str) -> dict[int, Finding]:
        """Compare its last results, in order, with the numbers that it asks for and still lacks."""
        self._written.add(letter)
        results, self._results, asked = self._results, [], self._open()
        if not asked or len(results) < len(asked):
            return {}
        self.following.refresh()
        pairs = list(zip(asked, results[-len(asked) :], strict=True))
        self.following.stated.update(x for x, chain in pairs if self._gives(x, chain.members[-1]))
        found: dict[int, Finding] = {}
        for name, chain in pairs:
            with suppress(ArithmeticError):
                if finding := self._compared(name, chain, results):
                    found[chain.line] = weightiest([finding, found.get(chain.line, finding)])
        return found

    def _open(self) -> list[str]:
        return [
            x for x in self.problem.asked if self._is_number(x) and x not in self.following.stated
        ]

    def _is_number(self, name: str) -> bool:
        return name in self.problem.values and not names_in(self.problem.values[name])

    def _compared(self, name: str, chain: Chain, results: list[Chain]) -> Finding | None:
        """A result that differs is wrong only if a slip shows it to be meant as the step."""
        context, ledger, last = self.context, self.ledger, chain.members[-1]
        if name in self.following.stated:
            return Finding(LineVerdict.OK, f"agrees with the problem's {name}")
        if ledger.free(last.tree) or context.scope.stated.last(name):
            return None
        own = exactly(ledger.own(Name(name)))
        if ledger.last_mistake and ledger.agree(own, ledger.own(last.tree)):
            return carried(ledger.last_mistake)
        if self._is_among(name, results) or self._is_on_the_way(name, chain):
            return None
        is_alone = len(results) <= len(self.problem.asked) and chain.defines
        part = f"Part ({self.problem.place.part}) asks for {name}"
        if is_alone and slip_in(context, name, last.tree, last.tree):
            answer = replace(last, at=chain.members[0].at)
            return blame(context, chain, Name(name), answer).adding(f"{part}.")
        return unclear(f"{part}, and this is not it. If it is your answer, write {name} = ...")

    def _gives(self, name: str, member: Member) -> bool:
        with suppress(ArithmeticError):
            return self.ledger.agree(exactly(Name(name)), member.tree, member.sign == "≈")
        return False

    def _is_among(self, name: str, results: list[Chain]) -> bool:
        return any(self._gives(name, member) for chain in results for member in chain.members)

    def _is_on_the_way(self, name: str, chain: Chain) -> bool:
        """Whether it ends on a step that is still to come, a piece of this one, or a given."""
        ledger, formulas = self.ledger, self.problem.formulas(name)
        others = map(Name, self.problem.values.keys() - self.following.stated)
        pieces = [*others, *(x for tree in formulas for x in walk(tree))]
        if len(chain.members) > 1:  # nobody works a given out
            steps = set(map(Name, self.problem.steps))
            pieces = [x for x in pieces if isinstance(x, Op) or x in steps]
        numbers = (ledger.own(x) for x in pieces if ledger.number(x) is not None)
        return any(ledger.agree(exactly(x), chain.members[-1].tree) for x in numbers)

    def uncompared(self, with_strays: bool) -> list[str]:
        """What each part asks for, if no line has given it. A stray result may be of any part."""
        found = []
        for letter, asked in self.problem.parts.items():
            if letter not in self._written:
                asked = [x for x in asked if with_strays and self._has_stray and self._is_number(x)]
            if names := [x for x in asked if not self._is_given(x, letter)]:
                found.append(f"({letter}) {listed(names)}".strip())
        return found

    def _is_given(self, name: str, letter: str) -> bool:
        """A formula, an equation or a condition need not have its name in a working."""
        step, stated = self.problem.steps[name], self.following.stated
        if isinstance(step.formula, Name) and step.formula.text in stated:  # w(T) is w(3)
            return True
        is_named = self._is_number(name) or isinstance(step.value, tuple)
        return name in stated or (not is_named and letter in self._agreeing)
