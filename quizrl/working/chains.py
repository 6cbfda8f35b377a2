"""The verdict on one chain `name = a = b`, and what it adds to the ledger."""

import itertools
from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass, replace

from quizrl.notation.linear import degree, isolate
from quizrl.notation.printer import approximation, text
from quizrl.notation.rounding import as_decimal
from quizrl.notation.tree import Expr, Name, Num, names_in, op
from quizrl.working.ledger import Ledger, exactly
from quizrl.working.problem import Returns
from quizrl.working.report import ARITHMETIC_ONLY, Finding, LineVerdict


@dataclass(frozen=True)
class Member:
    tree: Expr
    at: int = 0  # the offset of the sign before it
    approximate: bool = False  # that sign is ≈


@dataclass(frozen=True)
class Chain:
    line: int
    members: list[Member]
    subject: Expr | None = None  # the name, or B(N,k), that the chain is about
    defines: bool = False  # the subject is the student's own name, and is not among the members
    carries: int = 0  # the line of a mistake that the chain above it has

    @property
    def is_anchored(self) -> bool:
        """Whether the subject's value is known apart from this chain."""
        return self.subject is not None and not self.defines


class Judge:
    def __init__(self, ledger: Ledger, problem: Returns | None) -> None:
        self.ledger, self.problem = ledger, problem
        self.steps = problem.worksheet.steps if problem else {}

    def judge(self, chain: Chain) -> tuple[Finding, Chain]:
        """The finding, and the chain that a next line would continue."""
        finding, origin = self._finding(chain)
        self._record(chain, origin)
        last = chain.members[-1].tree
        if (
            chain.defines
            and isinstance(chain.subject, Name)
            and chain.subject.text in names_in(last)
        ):
            last = chain.subject  # an update: the name now has the formula's value
        return finding, replace(chain, members=[Member(last)], carries=origin)

    def _finding(self, chain: Chain) -> tuple[Finding, int]:
        """The finding, and the line of the mistake that the chain ends with, or 0."""
        ledger, trees = self.ledger, [member.tree for member in chain.members]
        origins = [chain.carries] if chain.carries else []
        for left, right in itertools.pairwise(chain.members):
            ledger.remember(left.tree)
            if self._holds(left.tree, right):
                continue
            if not (lines := self._carries(left.tree, right)):
                message = self._mistake(chain, left.tree, right.tree)
                return Finding(LineVerdict.WRONG, message, right.at), chain.line
            origins += lines
        if len(trees) < 2:
            return Finding(LineVerdict.GIVEN), min(ledger.origins(trees), default=0)
        of_problem = self.problem and set(names_in(trees[0])) & set(self.problem.values)
        if not (origins or chain.is_anchored or of_problem):  # arithmetic on a wrong number
            origins = ledger.origins(tree for tree in trees[:-1] if ledger.mended(tree) != tree)
        if origins:
            message = f"Sound, but it carries the mistake of line {min(origins)}."
            return Finding(LineVerdict.CARRIED, message + self._right_value(chain)), min(origins)
        how = "agrees with the problem" if chain.is_anchored or of_problem else ARITHMETIC_ONLY
        return Finding(LineVerdict.OK, how), 0

    def _holds(self, left: Expr, right: Member) -> bool:
        candidates = itertools.chain([left], self._followed(left, self.ledger.rounded))
        return any(self.ledger.agree(x, right.tree, right.approximate) for x in candidates)

    def _carries(self, left: Expr, right: Member) -> list[int]:
        """The lines of earlier mistakes by which this `=` holds, if there are any."""
        ledger, tree = self.ledger, right.tree
        for a, b in ((ledger.own(left), ledger.own(tree)), (left, ledger.mended(tree))):
            if (a, b) != (left, tree) and ledger.agree(a, b, right.approximate):
                return ledger.origins([left, tree]) or [ledger.last_mistake]
        for value in self._followed(left, ledger.claims()) if ledger.mistaken else ():
            if ledger.agree(value, ledger.own(tree), right.approximate):
                return [ledger.last_mistake]
        return []

    def _followed(self, name: Expr, own: Mapping[str, Expr]) -> Iterator[Expr]:
        """A step's value, from the student's own values of earlier steps."""
        if own and self.problem and isinstance(name, Name) and name.text in self.steps:
            values = (value for value, _ in self.problem.worksheet.follow(name.text, own))
            yield from (exactly(value) for value in values if isinstance(value, Expr))

    def _mistake(self, chain: Chain, left: Expr, right: Expr) -> str:
        """What breaks at this `=`, the right value, and the slip if one fits."""
        claim = self._claim(chain.subject if chain.is_anchored else None, right)
        if left == chain.subject and chain.is_anchored:
            message = f"{text(left)} is {self._shown(left)}, not {self._shown(claim)}."
        else:
            said = self._shown(self.ledger.own(right))
            other = f"not {said}" if as_decimal(right) else f"but {text(right)} is {said}"
            message = f"{text(left)} is {self._shown(self.ledger.own(left))}, {other}."
            message += self._right_value(chain)
        is_arithmetic = not names_in(left)  # the method was right up to here
        slip = "" if is_arithmetic else next(self._slips(chain.subject, claim), "")
        return f"{message} Probably you {slip}." if slip else message

    def _slips(self, subject: Expr | None, claim: Expr) -> Iterator[str]:
        if self.problem and isinstance(subject, Name) and subject.text in self.steps:
            for own in (self.ledger.claims(), {}):
                for slip, value in self.problem.worksheet.slipped(subject.text, own):
                    if isinstance(value, Expr) and self.ledger.is_value(claim, value):
                        yield slip

    def _right_value(self, chain: Chain) -> str:
        if chain.subject is None or chain.defines:
            return ""
        return f" {text(chain.subject)} is {self._shown(chain.subject)}."

    def _shown(self, tree: Expr) -> str:
        value = tree if as_decimal(tree) else self.ledger.value(tree)
        decimal = None if as_decimal(tree) else approximation(value)
        if decimal is None:
            return text(value)
        is_short = isinstance(value, Num) and value.value.height_bits() < 20
        return f"{text(value)} ≈ {text(decimal)}" if is_short else f"about {text(decimal)}"

    def _claim(self, subject: Expr | None, member: Expr) -> Expr:
        """The value that the subject has, if the student's `subject = member` is true."""
        if isinstance(subject, Name) and subject.text in names_in(member):
            with suppress(ArithmeticError):
                solved = isolate(op("=", subject, member), subject.text)
                return self.ledger.value(self.ledger.own(solved))
        own = self.ledger.own(member)
        return own if as_decimal(own) else self.ledger.value(own)

    def _record(self, chain: Chain, origin: int) -> None:
        ledger, subject = self.ledger, chain.subject
        first, last = chain.members[0].tree, chain.members[-1].tree
        steps = [name for name in set(names_in(first - last)) if name in self.steps]
        if origin and not subject and len(steps) == 1 and degree(first - last, steps) == 1:
            subject = Name(steps[0])  # a wrong (1 - gamma)*G1 = 7 says what G1 is
            with suppress(ArithmeticError):
                ledger.record(
                    subject, subject, ledger.value(isolate(op("=", first, last), steps[0])), origin
                )
            return
        anchor = subject if chain.is_anchored else None
        right = anchor or (ledger.mended(first) if 0 < origin < chain.line else first)
        claim = self._claim(anchor, last) if origin else ledger.value(last)
        ledger.record(subject, right, claim, origin)
