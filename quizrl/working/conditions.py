"""Bounds and conditions on one unknown, which must agree from one line to the next."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cached_property, partial

from quizrl.notation import regions
from quizrl.notation.domains import read_domain
from quizrl.notation.evaluate import WORK, Evaluator, satisfies
from quizrl.notation.printer import text
from quizrl.notation.symbols import symbol
from quizrl.notation.tree import ONE, Expr, Name, Op, Rational, op, variables_in
from quizrl.reading.chains import Chain
from quizrl.reading.members import is_numeral
from quizrl.working.findings import ARITHMETIC, GIVEN, Finding, carried, right_value, shown, wrong
from quizrl.working.ledger import Ledger
from quizrl.working.links import exactly
from quizrl.working.problem import Quantity
from quizrl.working.runs import Run
from quizrl.working.trees import have_one_shape, number_of


@dataclass(eq=False)
class StatedCondition:
    """`N >= 8/0.03`, `γ/(1-γ) > 2` or `x^2 = 4`. The unknown of a bound is its whole left side."""

    unknown: str
    relation: Op  # with values for all other names
    chain: Chain
    origin: int | None = None
    is_open: bool = True  # the author has not yet worked it out as a number
    before: "StatedCondition | None" = None  # the one that it restates

    @property
    def is_bound(self) -> bool:
        left, right = self.relation.args
        return left == Name(self.unknown) and not variables_in(right)

    @cached_property
    def ends(self) -> list[tuple[str, Expr, Rational]]:
        """The ends of its solution set among positive numbers: each sign, value and number."""
        found = [(self.relation.head[0], self.relation.args[1])] if self.is_bound else []
        domain = read_domain("(0,1)" if self.unknown == "gamma" else "(0,oo)")
        signs = "=" if self.relation.head == "=" else "><"
        with suppress(ArithmeticError):
            solve = partial(regions.solve, self.relation, self.unknown, domain)
            for part in () if found else solve(Evaluator(4 * WORK), [ONE]):
                ends = zip(signs, (part.low, part.high), strict=False)
                found += [(sign, exactly(end.at)) for sign, end in ends if end]
        return [(sign, x, number) for sign, x in found if (number := number_of(x)) is not None]

    def ends_at(self, value: Expr) -> bool:
        """Whether the value is about one of its ends, or is the whole number next to one."""
        if (number := number_of(value)) is None:
            return False
        gaps = ((x, abs(x - number)) for *_, x in self.ends)
        return any(200 * gap <= abs(x) or (number.q == 1 and gap < 1 < x) for x, gap in gaps)

    def __str__(self) -> str:
        joint = " or " if self.relation.head == "=" else " and "
        return joint.join(f"{self.unknown} {sign} {shown(end)}" for sign, end, _ in self.ends)


class Conditions:
    def __init__(self, ledger: Ledger) -> None:
        self.ledger, self.latest = ledger, dict[str, StatedCondition]()

    def above(self, unknown: str) -> StatedCondition | None:
        """The latest condition on the unknown, if no prose has come since."""
        found = self.latest.get(unknown)
        return found if found and found.chain.passage == self.ledger.chain.passage else None

    def inequality(self, run: Run, meant: Sequence[Quantity]) -> Finding | None:
        """Record and judge an inequality: a bound on its left side, or on its one unknown."""
        ledger, chain, left = self.ledger, run.chain, run.chain.members[0]
        if not left.trees or chain.sign == "!=":
            return None
        if variables_in(left.trees[0]) if not chain.head else chain.head in variables_in(run.value):
            return self.relation(chain, meant)
        if is_numeral(left.trees[0]) or variables_in(run.value):
            return None
        unknown, defined = chain.head or text(left.trees[0]), ledger.definitions.get(chain.head)
        if defined:  # an iteration may put the bound in for the unknown
            ledger.definitions[unknown] = replace(defined, values=(*defined.values[:1], run.value))
        relation = op(chain.sign, Name(unknown), ledger.likeliest(run.said[0].trees[0]))
        new = StatedCondition(
            unknown, relation, chain, run.origin, not is_numeral(run.last.trees[0])
        )
        finding = self._restating(new)
        self.latest[unknown] = replace(new, relation=op(chain.sign, Name(unknown), run.value))
        run.origin = new.origin
        if chain.sign[0] == "<" and not new.is_open and 0 < (number_of(run.value) or 0) <= 1:
            ledger.domains[unknown] = f"(0,{text(run.value)})"
        ledger.note_claim(run.value, new.before.ends[0][1] if new.before else run.value, new.origin)
        return finding or (GIVEN if run.origin is None or run.is_broken else carried(run.origin))

    def relation(self, chain: Chain, meant: Sequence[Quantity]) -> Finding | None:
        """Record and judge a relation between two formulas that has one unknown."""
        ledger, (a, b) = self.ledger, chain.members[:2]
        if len(chain.members) > 2 or not (a.trees and b.trees):
            return None
        sides, written = next(ledger.readings(chain.trees)), variables_in(a.trees[0] - b.trees[0])
        names = variables_in(relation := op(chain.sign.replace("≈", "="), *sides))
        if len(names) != 1 or names[0] not in written or symbol(names[0]).indices:
            return None
        new = StatedCondition(names[0], relation, chain, ledger.origin(chain.trees))
        finding, self.latest[names[0]] = self._restating(new), new
        if meant and new.origin is None:
            new.origin = b.line
            return wrong(f"This gives {new}, but {right_value(meant[0])}")
        return finding or GIVEN

    def _restating(self, new: StatedCondition) -> Finding | None:
        """The finding on a condition that rearranges the one above it. None if it is a new one."""
        old = self.above(new.unknown)
        if not (old and old.is_open and old.chain is self.ledger.previous):
            return None
        if old.is_bound == new.is_bound and have_one_shape(old.relation, new.relation):
            return None
        if not old.ends or len(old.ends) != len(new.ends) or not all(x for *_, x in new.ends):
            return None
        pairs = list(zip(old.ends, new.ends, strict=True))
        is_turned = any({a, b} == {"<", ">"} for (a, *_), (b, *_) in pairs)
        is_same = all(
            self.ledger.agree(a, b) or (old.ends_at(b) and (not old.is_bound or number.q == 1))
            for (_, a, _), (_, b, number) in pairs
        )
        if is_same and not is_turned:
            new.before, new.origin = old, old.origin if new.origin is None else new.origin
            return ARITHMETIC if new.origin is None else carried(new.origin)
        if new.chain.in_prose or old.chain.in_prose or (is_turned and old.is_bound):
            return None
        new.origin, new.before = new.chain.members[1].line, old
        return wrong(f"The line above gives {old}, and this gives {new}.")

    def meeting(self, unknown: str, value: Expr) -> Finding | None:
        """The finding on whether a value satisfies the condition above it."""
        old, number = self.above(unknown), number_of(value)
        if not old or not old.ends or number is None:
            return None
        is_near = old.ends_at(value) and (self.ledger.chain.sign == "≈" or number.q != 1)
        if old.relation.head == "=":
            is_met = old.ends_at(value) or any(self.ledger.agree(x, value) for _, x, _ in old.ends)
        else:
            is_met = is_near or all(satisfies(f"{sign}=", number - x) for sign, _, x in old.ends)
        if is_met:
            return ARITHMETIC if old.origin is None else carried(old.origin)
        return None if old.chain.in_prose else wrong(f"This does not meet {old}.")
