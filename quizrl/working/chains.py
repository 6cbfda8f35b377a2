"""The verdict on one chain `name = a = b`, and what it adds to the ledger."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from itertools import pairwise

from quizrl.notation.linear import degree, isolate
from quizrl.notation.printer import approximation, text
from quizrl.notation.rounding import as_decimal
from quizrl.notation.tree import Expr, Name, Num, names_in, op, put_in
from quizrl.working.ledger import Ledger
from quizrl.working.problem import Returns
from quizrl.working.report import Finding, LineVerdict
from quizrl.worksheet import Value
from quizrl.worksheet.sheet import reduced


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


class Judge:
    def __init__(self, ledger: Ledger, problem: Returns | None) -> None:
        self.ledger, self.problem = ledger, problem

    def judge(self, chain: Chain) -> Finding:
        finding = self._finding(chain)
        self._record(chain, finding.verdict)
        return finding

    def _finding(self, chain: Chain) -> Finding:
        ledger, trees = self.ledger, [member.tree for member in chain.members]
        origins = [chain.carries] if chain.carries else []
        for left, right in pairwise(chain.members):
            ledger.remember(left.tree)
            if not self._holds(left.tree, right):
                if not (lines := self._carries(left.tree, right)):
                    return Finding(
                        LineVerdict.WRONG, self._mistake(chain, left.tree, right.tree), right.at
                    )
                origins += lines
        by_problem = self.problem and any(x in self.problem.values for x in names_in(trees[0]))
        if not origins and not by_problem and not self._is_anchored(chain):
            numbers = [tree for tree in trees[:-1] if ledger.mended(tree) != tree]
            origins = ledger.origins(numbers)
        if origins:
            message = f"sound, but it carries the mistake of line {min(origins)}"
            right_value = self._right_value(chain)
            return Finding(LineVerdict.CARRIED, f"{message}. {right_value}".strip(". ") + ".")
        if len(trees) < 2:
            return Finding(LineVerdict.GIVEN)
        checked = (
            "agrees with the problem"
            if self._is_anchored(chain) or by_problem
            else "the arithmetic holds"
        )
        return Finding(LineVerdict.OK, checked)

    def _is_anchored(self, chain: Chain) -> bool:
        """Whether the subject's value is known apart from this chain."""
        return chain.subject is not None and not chain.defines

    def _holds(self, left: Expr, right: Member) -> bool:
        candidates = [left, *self._followed(left, wrong=False)]
        return any(self.ledger.agree(x, right.tree, right.approximate) for x in candidates)

    def _carries(self, left: Expr, right: Member) -> list[int]:
        """The lines of earlier mistakes by which this `=` holds, if there are any."""
        ledger, tree = self.ledger, right.tree
        for a, b in ((ledger.own(left), ledger.own(tree)), (left, ledger.mended(tree))):
            if (a, b) != (left, tree) and ledger.agree(a, b, right.approximate):
                numbers = [line for _, line in ledger.wrong_numbers.values()]
                return ledger.origins([left, tree]) or numbers[-1:]
        for value in self._followed(left, wrong=True):
            if ledger.agree(value, ledger.own(tree), right.approximate):
                return [max(line for _, line in ledger.mistaken.values())]
        return []

    def _own_values(self, wrong: bool) -> dict[str, Value]:
        mistaken = self.ledger.mistaken.items() if wrong else ()
        return {
            **self.ledger.rounded,
            **{x.text: v for x, (v, _) in mistaken if isinstance(x, Name)},
        }

    def _followed(self, name: Expr, wrong: bool) -> Iterator[Expr]:
        """A step's value from the student's rounded values, or from their wrong ones too."""
        differs = self.ledger.mistaken if wrong else self.ledger.rounded
        if (
            differs
            and self.problem
            and isinstance(name, Name)
            and name.text in self.problem.worksheet.steps
        ):
            for value, _ in self.problem.worksheet.follow(name.text, self._own_values(wrong)):
                if isinstance(value, Expr):
                    yield value

    def _mistake(self, chain: Chain, left: Expr, right: Expr) -> str:
        """What breaks at this `=`, the right value, and the slip if one fits."""
        if left == chain.subject and self._is_anchored(chain):
            sentences = [
                self._right_value(chain).removesuffix(".")
                + f", not {self._shown(self._claim(chain, right))}."
            ]
        else:
            said = self._shown(self.ledger.own(right))
            other = f"not {said}" if as_decimal(right) else f"but {text(right)} is {said}"
            sentences = [f"{text(left)} is {self._shown(self.ledger.own(left))}, {other}."]
            sentences += [self._right_value(chain)] if self._is_anchored(chain) else []
        if slip := self._slip(chain, self._claim(chain, right)):
            sentences.append(f"Probably you {slip}.")
        return " ".join(sentences)

    def _slip(self, chain: Chain, claim: Expr) -> str:
        subject = chain.subject
        if (
            self.problem
            and isinstance(subject, Name)
            and subject.text in self.problem.worksheet.steps
        ):
            for own in (self._own_values(wrong=True), {}):
                for slip, value in self.problem.worksheet.slipped(subject.text, own):
                    if isinstance(value, Expr) and self.ledger.agree(value, claim):
                        return slip
        return ""

    def _right_value(self, chain: Chain) -> str:
        if chain.subject is None or chain.defines:
            return ""
        return f"{text(chain.subject)} is {self._shown(chain.subject)}."

    def _shown(self, tree: Expr) -> str:
        if as_decimal(tree):
            return text(tree)
        value = self._value(tree)
        decimal = approximation(value)
        if decimal is None:
            return text(value)
        is_short = isinstance(value, Num) and value.value.height_bits() < 20
        return f"{text(value)} ≈ {text(decimal)}" if is_short else f"about {text(decimal)}"

    def _value(self, tree: Expr) -> Expr:
        return reduced(put_in(self.ledger.bound(tree)))

    def _claim(self, chain: Chain, member: Expr) -> Expr:
        """The value that the subject has, if the student's `subject = member` is true."""
        subject = chain.subject
        if isinstance(subject, Name) and not chain.defines and subject.text in names_in(member):
            with suppress(ArithmeticError):
                return self._value(self.ledger.own(isolate(op("=", subject, member), subject.text)))
        own = self.ledger.own(member)
        return own if as_decimal(own) else self._value(own)

    def _record(self, chain: Chain, verdict: LineVerdict) -> None:
        ledger, first, last = self.ledger, chain.members[0].tree, chain.members[-1].tree
        is_sound = verdict in (LineVerdict.OK, LineVerdict.GIVEN)
        if chain.subject is None and not is_sound and self.problem:
            equation = op("=", first, last)
            steps = {x for x in names_in(equation) if x in self.problem.worksheet.steps}
            if len(steps) == 1 and degree(equation, list(steps)) == 1:  # (1 - gamma)*G1 = 7
                name = steps.pop()
                last = isolate(equation, name)
                chain = replace(chain, subject=Name(name))
        subject = chain.subject
        mends = verdict == LineVerdict.CARRIED
        right = self._value(
            subject if subject and not chain.defines else ledger.mended(first) if mends else first
        )
        claim = self._value(last) if verdict == LineVerdict.OK else self._claim(chain, last)
        origin = (
            min(ledger.origins([m.tree for m in chain.members]), default=chain.line)
            if verdict != LineVerdict.WRONG
            else chain.line
        )
        is_wrong = verdict != LineVerdict.OK and not ledger.agree(right, claim)
        said, exact = ledger.number(claim), ledger.number(right)
        if isinstance(subject, Name):
            ledger.right[subject.text] = right
            ledger.rounded.pop(subject.text, None)
            if not is_wrong and said is not None and said != exact:
                ledger.rounded[subject.text] = claim
        if subject:
            ledger.mistaken.pop(subject, None)
            if is_wrong:
                ledger.mistaken[subject] = claim, origin
        if said is not None and exact is not None:
            ledger.recent.extend((exact, said) if is_wrong else (exact,))
            if is_wrong:
                ledger.wrong_numbers[said] = right, origin
            elif said != exact and said not in ledger.exact:
                ledger.roundings[abs(said)] = abs(exact)
