"""Defining the author's names by statements and equations, each checked against those above."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace

from quizrl.notation.linear import degree, isolate
from quizrl.notation.symbols import symbol
from quizrl.notation.tree import Expr, Name, heads_in, op, variables_in
from quizrl.reading.chains import Chain
from quizrl.reading.members import is_numeral
from quizrl.working.conditions import Conditions
from quizrl.working.findings import ARITHMETIC, GIVEN, Finding, carried, doubt, shown_apart, wrong
from quizrl.working.ledger import Definition, Ledger
from quizrl.working.links import INEQUALITIES, Link, exactly
from quizrl.working.problem import Quantity
from quizrl.working.proof import ALGEBRA, best_link
from quizrl.working.runs import Run
from quizrl.working.trees import compact, have_one_shape


class Names:
    def __init__(self, ledger: Ledger, conditions: Conditions) -> None:
        self.ledger, self.conditions = ledger, conditions

    def values(self, run: Run, tree: Expr | None = None) -> list[Expr]:
        """The head's possible new values: `v = 1 + 0.9v` may be an equation or an update."""
        ledger, head, tree = self.ledger, run.chain.head, tree or run.last.trees[0]
        if is_numeral(tree):
            return [tree]
        old, updated, free = (
            ledger.definitions.get(head),
            ledger.likeliest(tree),
            ledger.with_unknown(tree, head),
        )
        found = [] if head in variables_in(updated) else [updated]
        if head in variables_in(free) and run.chain.sign != "←":
            is_update = old and (not old.is_open or len(old.values) > 1)
            with suppress(ArithmeticError):
                found = found * bool(is_update) + [
                    compact(isolate(op("=", Name(head), free), head))
                ]
        return [x if variables_in(x) else exactly(compact(x)) for x in found]

    def statement(self, run: Run, values: list[Expr]) -> Finding:
        """Define the head of `head = ...`, and judge it against any formula above for that name."""
        ledger, chain, last = self.ledger, run.chain, run.last.trees[0]
        head, old = chain.head, ledger.definition(chain.head)
        is_update = any(head in variables_in(x.trees[0]) for x in (run.said[0], run.last))
        right = values[0] if values and is_update else ledger.right(run.said[0].trees[0])
        finding = None if run.match else self._against_earlier(run, old)
        if finding and (finding.is_wrong or finding.origin is not None):
            run.origin = run.start.line if finding.is_wrong else finding.origin
            meaning = ledger.meaning(head)
            right = old.right if old and not meaning.is_instance else meaning.values[0]
        right = run.match.value if run.match and run.origin is not None else right
        is_exact = run.match and run.origin is None and not is_numeral(last)
        is_exact = is_exact and not (is_update and old)
        if not values or (is_exact and len(run.named) == 1):  # then the problem has its value
            ledger.record(head, None)
            return finding or GIVEN
        formula = last if variables_in(last) and not is_update else None
        formula = formula or (values[0] if variables_in(values[0]) else None)
        if is_numeral(last):
            formula = old.formula if old and old.is_open and finding else None
        elif is_update and old and not old.is_open:
            values = [*values, old.values[0]]  # the next line may go on with the update
        is_sure = not (run.last.is_loose or chain.is_heading)
        defined = Definition(
            tuple(values), compact(right), chain, run.origin, not is_numeral(last), is_sure
        )
        ledger.record(head, defined, formula)
        for name in [x.name for x in chain.members[1:] if x.name and is_numeral(last)]:
            if Name(name) in ledger.meaning(name).values:  # as y in x = y = 3
                ledger.record(name, replace(defined, is_sure=False))
        ledger.note_claim(values[0], right, run.origin)
        is_own = run.origin is None or run.is_broken or run.match
        return finding or (GIVEN if is_own else carried(run.origin or 0))

    def _against_earlier(self, run: Run, old: Definition | None) -> Finding | None:
        ledger, chain, first = self.ledger, run.chain, run.said[0]
        head, meaning = chain.head, ledger.meaning(chain.head)
        if chain.sign == "←" or run.said[-1].is_loose:
            return None
        old = old if old and old.is_open and not meaning.is_instance else None
        if not (meaning.is_instance or old):
            if head in variables_in(now := ledger.likeliest(first.trees[0])):
                return self._rearranged(chain, first.trees[0], now)
            return None if chain.in_prose else self.conditions.meeting(head, run.value)
        expected = [exactly(x) for x in (old or meaning).values]
        found = best_link(expected, first.sign, [x for y in run.said for x in y.trees], ledger)
        if found is Link.HOLDS:
            origin = run.origin if meaning.origin is None else meaning.origin
            return ARITHMETIC if origin is None else carried(origin)
        above = old.chain.members[-1].trees if old and old.chain.head == head else ()
        is_plain = [symbol(x).indices for x in variables_in(expected[0])] == [()]
        is_redefined = not above or set(symbol(head).arguments) & set(variables_in(above[0]))
        is_algebra = is_plain and heads_in(expected[0]) <= ALGEBRA
        is_algebra &= meaning.is_instance or not is_redefined
        is_anew = above and not is_numeral(above[0]) and have_one_shape(above[0], first.trees[0])
        if is_anew or chain.in_prose or found > (Link.DIFFERS if is_algebra else Link.FAILS):
            return None
        claim = next(iter(self.values(run, first.trees[0])), first.trees[0])
        said = "{} is {}, not {}.".format(head, *shown_apart(expected[0], claim))
        if ledger.is_sure([Name(head), first.trees[0]]):
            return wrong(said)
        is_due = old and old.is_sure and old.chain.part == chain.part and not old.chain.in_prose
        return doubt(f"By the lines above, {said}") if is_due and chain.is_bare else None

    def _rearranged(self, chain: Chain, written: Expr, now: Expr) -> Finding | None:
        """The finding on a chain that solves an equation above for another of its names."""
        if self.ledger.agree(Name(chain.head), now):
            return ARITHMETIC
        names = {chain.head, *variables_in(written)}
        above = [
            x.chain for name in names if (x := self.ledger.definitions.get(name)) and x.is_open
        ]
        near = (x for x in above if x.passage == chain.passage and not chain.in_prose)
        is_same = any(set(map(str, x.symbols)) == names for x in near)
        if is_same and degree(now, [chain.head]) > 1 and chain.head not in variables_in(written):
            return wrong("This does not follow from the equation above.")
        return None

    def equation(
        self, chain: Chain, holds: bool | None, meant: Sequence[Quantity]
    ) -> Finding | None:
        """Solve `2x + 3 = 7` for a name. None if the chain is no equation in an unknown."""
        ledger, a, b = self.ledger, chain.members[0], chain.members[-1]
        if not (a.trees and b.trees and variables_in(a.trees[0])) or a.is_loose or b.is_loose:
            return None
        if any(member.sign in INEQUALITIES for member in chain.members) or len(chain.members) > 3:
            return None
        names = variables_in(relation := op("=", a.trees[0], b.trees[0]))
        open_ = [x for x in names if (defined := ledger.definition(x)) and defined.is_open]
        if holds:
            ledger.definitions |= {x: replace(ledger.definitions[x], chain=chain) for x in open_}
            return GIVEN if open_ else None
        indexed = [] if ledger.problem.is_book else [x for x in names if symbol(x).indices]
        steps = [x for x in indexed if ledger.fitting(x) and not ledger.is_given(x)]
        if not (sought := steps[:1] or variables_in(ledger.likeliest(relation)) or open_[:1]):
            return None
        right, origin = ledger.right(Name(sought[-1])), ledger.origin([relation])
        with_unknown = ledger.with_unknown(relation, sought[-1])
        linear = [
            x for x in steps[:1] or variables_in(with_unknown) if degree(with_unknown, [x]) == 1
        ]
        if not linear or self.conditions.above(linear[-1]):
            return self.conditions.relation(chain, meant) or GIVEN
        value = compact(isolate(with_unknown, linear[-1]))
        standing = map(ledger.follow_through.origin, ledger.problem.cases if steps else ())
        origin = next((x for x in standing if x is not None), origin)
        origin, right = (b.line, right) if holds is False else (origin, right if steps else value)
        defined = Definition((exactly(value),), right, chain, origin, is_open=True)
        ledger.record(linear[-1], defined, value if variables_in(value) else None)
        return GIVEN
