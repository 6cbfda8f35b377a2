"""Comparing what members say with the problem's quantities, by name and by value."""

from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import replace

from quizrl.answers import Fit, Response
from quizrl.notation.decimals import significant_digits
from quizrl.notation.rounding import as_decimal
from quizrl.notation.symbols import symbol
from quizrl.notation.tree import Expr, Name, Op, variables_in
from quizrl.reading.chains import Chain, Member
from quizrl.working.ledger import Ledger
from quizrl.working.links import INEQUALITIES, Link, exactly, link
from quizrl.working.problem import Case, Quantity, is_spelt
from quizrl.working.trees import number_of

MAX_CANDIDATES = 200
MAX_MEANT = 8  # of the quantities that a wrong value may be for, so many are followed through
_MAX_SLIPPED = 6  # and so many are tried against slips

Said = Sequence[Member]  # members that are all one number or formula


class Comparison:
    def __init__(self, ledger: Ledger) -> None:
        self.ledger, self.problem = ledger, ledger.problem
        self.compared: dict[tuple[Case, str], bool] = {}  # each with whether it was ever right

    def note(self, quantity: Quantity, is_right: bool) -> None:
        if not quantity.is_given:
            self.compared[quantity.key] = is_right or self.compared.get(quantity.key, False)

    @property
    def missing(self) -> list[Quantity]:
        return [x for x in self.problem.asked if x.key not in self.compared]

    @property
    def is_blank(self) -> bool:
        """Whether no number or formula that is asked has been given."""
        return all(x.key not in self.compared for x in self.problem.asked)

    def are_about_results(self, trees: Iterable[Expr]) -> bool:
        """Whether they name a value that the author's own problem has worked out."""
        names = () if self.problem.is_book else (x for tree in trees for x in variables_in(tree))
        fitting = ((name, x) for name in names for x in self.ledger.fitting(name)[:1])
        return any(not x.is_given and self.problem.is_meant(name, x) for name, x in fitting)

    def named(self, chain: Chain) -> list[Quantity]:
        """The quantities that the chain's head may stand for, the likeliest first."""
        head, written = chain.head, symbol(chain.head)
        found = self.ledger.fitting(head)[:MAX_CANDIDATES] if head else []
        if chain.sign in INEQUALITIES and not any(x.is_bound for x in found):
            return []
        here = [x for x in found if chain.part and x.part == chain.part]
        labels = self.problem.labels.get(chain.part, {""})  # as in a part about another policy
        if not (written.label or "" in labels):
            found = [x for x in found if x.symbol.label in ("", *labels)]
        spelt = [x for x in found if is_spelt(head, x) and x.symbol.letter == written.letter]
        if spelt:
            found = [x for x in found if x.symbol.letter == written.letter]
        due = [x for x in spelt if not (x.key in self.compared or x.is_given or x.is_assumed)]
        if (sure := {x.symbol.family for x in here or due}) and not self.problem.is_book:
            found = [x for x in found if x.symbol.family in sure]
        staged = [x for x in found if chain.stage in x.symbol.indices] or here
        return sorted(found, key=lambda x: (x.is_given, x not in staged, x.key in self.compared))

    def fit(self, quantity: Quantity, said: Said, value: Expr | None = None) -> Link:
        """Whether the members equal the quantity, or `value` if that is given."""
        ledger, value, best = self.ledger, value or quantity.value, Link.FAILS
        names = variables_in(value)
        free = {x.swapcase(): [Name(x)] for x in names} | {x: [Name(x)] for x in names}
        for member in said:
            is_rough = member.sign == "≈" or ledger.chain.sign in INEQUALITIES
            for [tree] in (x for each in member.trees for x in ledger.readings([each], free)):
                best = max(best, self._link(quantity, value, "≈" if is_rough else "=", tree))
                if best is Link.HOLDS:
                    return best
        return best

    def _link(self, quantity: Quantity, value: Expr, sign: str, said: Expr) -> Link:
        ledger, names = self.ledger, set(variables_in(said))
        found = link(exactly(value), sign, said, ledger.roundings, {})
        if found is Link.HOLDS and quantity.kind and (decimal := as_decimal(said)):
            return found if significant_digits(*decimal) >= self.problem.digits else Link.OPEN
        if found is Link.OPEN and names and names <= self.problem.variables.keys():
            return found if self.problem.is_book and not variables_in(value) else Link.DIFFERS
        if found is not Link.FAILS:
            return found
        bound, number = quantity.unrounded, number_of(said)
        if bound and value is quantity.value and ledger.agree(bound, said, sign):
            # A whole number that falls short of a least size is no answer, but for a choice.
            is_whole = number is not None and number.q == 1 and ledger.chain.sign != "≈"
            if not is_whole or self.problem.wrong_options:
                return Link.HOLDS
            found = found if ledger.chain.sign == "=" else Link.OPEN
        for kind in (x.kind for x in ledger.fitting(quantity.symbol.stem)[:1]):
            with suppress(ArithmeticError):  # what is found by iteration needs only three digits
                if kind and kind.approximate:
                    is_near = kind.matches(value, Response((said,)))[0].fit >= Fit.ROUNDED
                    return Link.HOLDS if is_near else found
        return found

    def matching(self, quantities: Iterable[Quantity], said: Said) -> Quantity | None:
        """The first of these quantities that the members equal."""
        return next((x for x in quantities if self.fit(x, said) is Link.HOLDS), None)

    def by_value(self, said: Said, among: Sequence[Quantity] | None = None) -> Quantity | None:
        """A quantity that the members equal, whatever they call it. Unanswered ones come first."""
        problem, trees = self.problem, [x for member in said for x in member.trees]
        numbers = [x for tree in trees if (x := number_of(self.ledger.likeliest(tree))) is not None]
        near = [x for number in numbers for x in problem.near(number) if not x.is_given]
        formulas = problem.formulas[:MAX_CANDIDATES] if any(map(variables_in, trees)) else []
        due = self.missing[:MAX_CANDIDATES] if among is None else among
        found = [x for x in due if x in formulas or any(x.is_close(number) for number in numbers)]
        found += [] if among is not None else sorted([*formulas, *near], key=lambda x: not x.kind)
        return next(
            (x for x in dict.fromkeys(found) if self._is_distinctively_said(x, x.value, said)), None
        )

    def _is_distinctively_said(self, quantity: Quantity, value: Expr, said: Said) -> bool:
        """Whether the members equal the value by more than chance: one digit does not count."""
        own, number = {x.casefold() for x in variables_in(value)}, number_of(value)
        distinctive = []
        for member in said:
            tree = member.trees[0]
            if (decimal := as_decimal(tree)) and significant_digits(*decimal) < 2:
                is_distinctive = number is not None and 1000 * abs(number - decimal[0]) <= abs(
                    number
                )
            else:
                stated = () if self.problem.is_book else self.ledger.definitions
                is_distinctive = all(x.casefold() in own or x in stated for x in variables_in(tree))
            if own and not is_distinctive and isinstance(tree, Op) and tree.head == "+":
                # As in v(s) + c/(1 - gamma), where the rise is what is asked.
                terms = [x for x in tree.args if {y.casefold() for y in variables_in(x)} == own]
                member, is_distinctive = replace(member, trees=tuple(terms)), len(terms) == 1
            distinctive += [member] if is_distinctive else []
        return self.fit(quantity, distinctive, value) is Link.HOLDS

    def follows(
        self, quantities: Sequence[Quantity], said: Said
    ) -> tuple[Quantity, int | None] | None:
        """The quantity that the members equal by follow-through, and the line of the mistake."""
        for quantity in quantities[:MAX_MEANT]:
            for value, origin in self.ledger.follow_through.outcomes(quantity):
                if self.fit(quantity, said, value) is Link.HOLDS:
                    return quantity, origin
        return None

    def slip(self, quantities: Sequence[Quantity], said: Said) -> tuple[list[Quantity], str]:
        """The quantity and the slip that give the members' value, or ([], '')."""
        ledger = self.ledger
        named = ledger.fitting(ledger.chain.head) if variables_in(said[0].trees[0]) else []
        for quantity in quantities[:_MAX_SLIPPED]:
            for slip, value in ledger.follow_through.slips(quantity):
                is_named = quantity in named and self.fit(quantity, said, value) is Link.HOLDS
                is_slip = is_named or self._is_distinctively_said(quantity, value, said)
                if is_slip and not self.matching([quantity], said):
                    return [quantity], slip
        return [], ""
