"""The verdict on one chain `name = a = b`, and what it adds to the ledger."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from itertools import pairwise

from quizrl.notation.decimals import significant_digits
from quizrl.notation.evaluate import satisfies
from quizrl.notation.linear import degree, isolate
from quizrl.notation.names import canonical
from quizrl.notation.rounding import as_decimal
from quizrl.notation.tree import Expr, Name, Op, names_in, op, substitute, variables_in
from quizrl.working.following import Following
from quizrl.working.ledger import Function, Ledger, exactly
from quizrl.working.messages import Messages, carried, with_iterates
from quizrl.working.naming import INEQUALITIES
from quizrl.working.reading import Chain, Member, raised
from quizrl.working.report import AGREES, ARITHMETIC_ONLY, BY_DEFINITION, Finding, LineVerdict


class Judge:
    def __init__(self, ledger: Ledger, following: Following | None) -> None:
        self.ledger, self.following = ledger, following
        self.problem = following.problem if following else None

    def judge(self, chain: Chain) -> tuple[Finding, Chain]:
        """The finding, and the chain that a next line would continue."""
        if chain.defines and len(chain.members) > 1 and self._is_of_events(chain):
            chain = replace(chain, members=chain.members[1:])
        finding, origin = self._finding(chain)
        count = next((i for i, x in enumerate(chain.members) if i and x.sign in INEQUALITIES), None)
        equal, last = replace(chain, members=chain.members[:count]), chain.members[-1].tree
        if count is None or count > 1 or chain.defines:
            self._record(equal, origin if count is None or self._finding(equal)[1] else 0)
        if count:
            return finding, Chain(chain.line, [Member(last)], carries=origin)
        if chain.defines and chain.name in names_in(last):
            last = Name(chain.name)  # an update: the name now has the formula's value
        member = Member(last, sign=chain.members[0].sign)
        return finding, replace(chain, members=[member], carries=origin)

    def _is_of_events(self, chain: Chain) -> bool:
        """Whether it begins with probabilities that have no value, and then gives theirs."""
        before, after = (self.ledger.free(member.tree) for member in chain.members[:2])
        return bool(before) and not after and all(x.startswith(("P(", "Pr(", "P[")) for x in before)

    def as_bound(self, chain: Chain) -> Chain:
        """`N >= 415` says that the least N is 415, where that is what the problem asks."""
        kind = self.problem.kind(chain.name) if self.problem else None
        first, *rest = chain.members
        if rest and first.tree == chain.subject and rest[0].sign == getattr(kind, "bound", None):
            return replace(chain, members=[first, replace(rest[0], sign="="), *raised(rest[1:])])
        return replace(chain, members=raised(chain.members)) if self._ceiling(chain) else chain

    def _finding(self, chain: Chain) -> tuple[Finding, int]:
        """The finding, and the line of the mistake that the chain ends with, or 0."""
        ledger, trees = self.ledger, [member.tree for member in chain.members]
        origins, doubt = [chain.carries] if chain.carries else [], None
        for left, right in pairwise(chain.members):
            ledger.remember(left.tree)
            if missing := self._missing(left.tree, right):
                doubt = doubt or Finding(LineVerdict.UNCLEAR, missing, right.at)
            elif (lines := self._link(chain, left.tree, right)) is None:
                return self._mistake(chain, left.tree, right), chain.line
            else:
                origins += lines
        if self._is_rounded_down(chain):
            return self._mistake(chain, Name(chain.name), chain.members[-1]), chain.line
        if len(trees) < 2:
            return Finding(LineVerdict.GIVEN), min(ledger.origins(trees), default=0)
        values = self.problem.values if self.problem else {}
        of_problem = any(name in values for name in names_in(trees[0]))
        if not (origins or chain.is_anchored or of_problem):  # arithmetic on a wrong number
            origins = ledger.origins(tree for tree in trees[:-1] if ledger.mended(tree) != tree)
        if is_astray := self.following and chain.name in self.following.astray:
            origins = origins or [ledger.last_mistake]
        if doubt:
            return doubt, min(origins, default=0)
        if origins:
            value = "" if is_astray else Messages(ledger, chain).right_value()
            return carried(min(origins), value), min(origins)
        if self.problem and chain.name in self.problem.givens and len(trees) == 2:
            return Finding(LineVerdict.GIVEN), 0
        return Finding(LineVerdict.OK, self._checked_against(chain)), 0

    def _checked_against(self, chain: Chain) -> str:
        """To use the problem's numbers in a sum of one's own is not to agree with it."""
        problem = self.problem
        if problem and not chain.defines:
            named = (x for member in chain.members for x in names_in(member.tree))
            if chain.name in problem.values or any(map(problem.is_result, named)):
                return AGREES
        return BY_DEFINITION if chain.is_anchored and not chain.name else ARITHMETIC_ONLY

    def _missing(self, left: Expr, right: Member) -> str:
        """Why this sign cannot be checked: numbers are put in for names that have no value."""
        ledger = self.ledger
        before, after = ledger.free(left), ledger.free(right.tree)
        if right.sign in INEQUALITIES and (before or after):
            return f"{(before or after)[0]} has no value, so this inequality cannot be checked"
        if not before or set(before) <= set(after) or self._holds(left, right):
            return ""
        if self.problem and self.problem.unknowns & set(names_in(left)) and isinstance(left, Op):
            return ""
        name = next(name for name in before if name not in after)
        if after and (name == "gamma" or name in ledger.domains):
            return ""
        if name == "gamma":
            return "gamma has no value: add a line such as gamma = 0.9 above this"
        return "" if name in ledger.domains else f"{name} has no value: add {name} = ... above this"

    def _link(self, chain: Chain, left: Expr, right: Member) -> list[int] | None:
        """The lines of the earlier mistakes by which this sign holds, or None if it does not."""
        ledger, following = self.ledger, self.following
        if self._holds(left, right):
            return None if self._is_slip_in_disguise(chain, left, right.tree) else []
        if ledger.last_mistake:
            own = replace(right, tree=ledger.own(right.tree))
            for a, b in (
                (ledger.own(left), own),
                (left, replace(right, tree=ledger.mended(right.tree))),
            ):
                if (a, b) != (left, right) and self._relates(a, b):
                    return ledger.origins([left, right.tree]) or [ledger.last_mistake]
            for formula in self._formulas(left, right, is_own=True):
                if (value := ledger.own(formula)) != formula and self._relates(value, own):
                    return ledger.origins([formula]) or [ledger.last_mistake]
            if following and following.restates(left, right.tree):
                return [ledger.last_mistake]
        if following and isinstance(left, Name):
            if any(self._relates(x, right) for x in following.replayed(left.text, ledger.rounded)):
                return []
            claims = {**following.own, **ledger.claims()} if ledger.last_mistake else {}
            own = replace(right, tree=ledger.own(right.tree))
            if any(self._relates(x, own) for x in following.replayed(left.text, claims)):
                return [ledger.last_mistake]
        return None

    def _is_slip_in_disguise(self, chain: Chain, left: Expr, right: Expr) -> bool:
        """Whether a number that passes as a short rounding is exactly what a slip gives."""
        decimal, ledger = as_decimal(right), self.ledger
        if not (decimal and self.following and left == chain.subject):
            return False
        if significant_digits(*decimal) > 2 or ledger.number(left) == decimal[0]:
            return False
        return any(ledger.number(x) == decimal[0] for _, x in self.following.slips(chain.name))

    def _holds(self, left: Expr, right: Member) -> bool:
        formulas = self._formulas(left, right, is_own=False)
        return self._relates(left, right) or any(self._relates(x, right) for x in formulas)

    def _formulas(self, left: Expr, right: Member, is_own: bool) -> Iterator[Expr]:
        """What a step's name may stand for: formulas, which rounded or wrong values can move."""
        problem, ledger = self.problem, self.ledger
        if isinstance(left, Name) and (is_own or ledger.rounded):
            for formula in ledger.formulas(left.text):
                is_moved = ledger.origins([formula]) or ledger.rounded.keys() & names_in(formula)
                if is_moved and ledger.number(formula) is not None:
                    yield exactly(formula)
        if not (problem and self.following):
            return
        is_whole = (decimal := as_decimal(right.tree)) and decimal[0].q == 1
        steps = self.following.steps if is_own else None
        for formula in problem.formulas(left.text, steps) if isinstance(left, Name) else ():
            if is_own or ledger.rounded:
                yield exactly(formula)
            if isinstance(formula, Op) and formula.head == "ceil" and not is_whole:
                yield formula.args[0]  # a least N, before it is rounded up
        free = set(ledger.free(left)) if problem.numbers else set()
        if free and free <= problem.numbers.keys() and not ledger.free(right.tree):
            value = ledger.value(ledger.own(left) if is_own else left)
            yield exactly(substitute(value, problem.numbers))

    def _relates(self, left: Expr, right: Member) -> bool:
        ledger = self.ledger
        if right.sign not in INEQUALITIES:
            is_raised = right.rounds_up and ledger.number(op("ceil", left) - right.tree) == 0
            return is_raised or ledger.agree(left, right.tree, right.sign == "≈")
        gap = ledger.number(left - right.tree)
        if gap is None:
            return False
        return satisfies(right.sign, gap) or (
            right.sign in ("<=", ">=") and ledger.agree(left, right.tree)
        )

    def _ceiling(self, chain: Chain) -> Expr | None:
        """The subject's formula, if that rounds up."""
        step = self.following.steps.get(chain.name) if self.following else None
        return step.formula if step and getattr(step.formula, "head", "") == "ceil" else None

    def _is_rounded_down(self, chain: Chain) -> bool:
        """Whether a least whole N ends on a whole number below it, which each sign alone allows."""
        ledger, last = self.ledger, chain.members[-1].tree
        if not (formula := self._ceiling(chain)):
            return False
        decimal, kind = as_decimal(last), self.problem and self.problem.kind(chain.name)
        if not decimal or decimal[0].q != 1 or getattr(kind, "approximate", False):
            return False
        own = (Name(chain.name), ledger.own(Name(chain.name)), ledger.own(formula))
        gaps = {ledger.number(x - last) for x in own}
        return 0 not in gaps and (1 in gaps or all(gap and gap > 0 for gap in gaps))

    def _mistake(self, chain: Chain, left: Expr, right: Member) -> Finding:
        ledger, say = self.ledger, Messages(self.ledger, chain)
        if right.sign in INEQUALITIES:
            return say.unequal(left, right)
        claim = self._claim(chain.subject if chain.is_anchored else None, right.tree)
        slip = ""
        if self.following and names_in(left):  # or else the method was right up to here
            said = ledger.own(right.tree)
            slips = self.following.slips(chain.name)
            fitting = (x for x, value in slips if self._is_slip(value, claim, said))
            slip = next(fitting, "")
        finding = say.wrong(left, right, claim, slip)
        if self.problem and left == chain.subject and chain.name in self.problem.iterates:
            return with_iterates(finding, chain.name)
        return finding

    def _is_slip(self, value: Expr, claim: Expr, said: Expr) -> bool:
        with suppress(ArithmeticError):
            value = self.ledger.own(value)
            if names_in(said) and names_in(value):
                return self.ledger.agree(exactly(value), said)
            return self.ledger.is_value(claim, value)
        return False

    def _claim(self, subject: Expr | None, member: Expr) -> Expr:
        """The value that the subject has, if the student's `subject = member` is true."""
        if isinstance(subject, Name) and subject.text in names_in(member):
            with suppress(ArithmeticError):
                solved = isolate(op("=", subject, member), subject.text)
                return self.ledger.value(self.ledger.own(solved))
        own = self.ledger.own(member)
        return own if as_decimal(own) else self.ledger.value(own)

    def _record(self, chain: Chain, origin: int) -> None:
        ledger, following, subject = self.ledger, self.following, chain.subject
        first, last = chain.members[0].tree, chain.members[-1].tree
        if following and origin == chain.line:
            if following.depart_by_equation(first, last):
                ledger.last_mistake = origin
                return
        elif following and not chain.defines:
            problem = following.problem
            if any(
                x in problem.unknowns or (x in problem.steps and not origin) for x in names_in(last)
            ):
                return  # a sound equation claims no value
        anchor = subject if chain.is_anchored else None
        if origin and not subject and (name := self._only_unknown(first - last)):
            subject = anchor = Name(name)  # a wrong (1 - gamma)*G1 = 7 says what G1 is
            first, last = subject, isolate(op("=", first, last), name)
        right = anchor or (ledger.mended(first) if 0 < origin < chain.line else first)
        claim = self._claim(anchor, last) if origin else ledger.value(last)
        if origin and self._ceiling(chain) and not names_in(claim):
            claim = ledger.value(op("ceil", claim))
        if following and isinstance(anchor, Name) and anchor.text in following.steps:
            self._depart(following, anchor, claim, origin, is_new=origin == chain.line)
        if 0 < origin < chain.line and anchor:
            ledger.note_rounding(claim, ledger.own(anchor))
        if chain.defines:
            self._redefine(chain, ledger.value(right), origin)
        elif not (names_in(claim) or chain.name in names_in(last)):
            ledger.derived.discard(chain.name)
        ledger.record(subject, right, claim, origin)

    def _redefine(self, chain: Chain, value: Expr, origin: int) -> None:
        """Note what later lines about the student's own name must follow from."""
        ledger, name, variables = self.ledger, chain.name, variables_in(value)
        if name in ledger.right and not chain.is_continued:
            ledger.release_equations()  # which may have used the old value
        ledger.in_gamma.pop(name, None)
        if variables == ["gamma"]:
            ledger.in_gamma[name] = value
        elif variables:
            ledger.derived.add(name)
            ledger.equations.append(op("=", Name(name), chain.members[0].tree))
        else:
            ledger.derived.discard(name)
        head, _, inside = name.partition("(")
        own, first = inside[:-1].replace(" ", "").split(","), chain.members[0].tree
        if set(own) <= set(names_in(first)) and set(variables) <= {*own, "gamma"}:
            last = chain.members[-1].tree
            ledger.functions[canonical(head)] = Function(name, own, first, last, origin)

    def _only_unknown(self, gap: Expr) -> str:
        steps = self.problem.steps if self.problem else {}
        names = [x for x in set(names_in(gap)) if x in steps or x in self.ledger.derived]
        return names[0] if len(names) == 1 and degree(gap, names) == 1 else ""

    def _depart(
        self, following: Following, name: Name, claim: Expr, origin: int, is_new: bool
    ) -> None:
        """Have later steps follow from this value, unless it is what they follow from already."""
        ledger = self.ledger
        following.stated.add(name.text)
        if not (origin or ledger.last_mistake) or ledger.is_value(claim, ledger.own(name)):
            return
        formulas = following.problem.formulas(name.text, following.steps)
        if is_new or not any(ledger.agree(exactly(ledger.own(x)), claim) for x in formulas):
            following.depart(name.text, claim if origin else ledger.value(name))
