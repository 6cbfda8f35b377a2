"""Judging the statements that set nothing up, under one problem or none."""

import re
from dataclasses import replace

from quizrl.notation.names import canonical
from quizrl.notation.parser import parse
from quizrl.notation.tokens import Unreadable, tokenize
from quizrl.notation.tree import Name, Num, substitute
from quizrl.working import chains, report
from quizrl.working.context import Context
from quizrl.working.exercises import Exercises
from quizrl.working.inheritance import Inheritance, with_updates
from quizrl.working.intermediates import Intermediates
from quizrl.working.ledger import exactly
from quizrl.working.messages import carried
from quizrl.working.parts import Parts
from quizrl.working.problems.problem import listed
from quizrl.working.problems.returns import Returns, at_time
from quizrl.working.reading import Chain, Member, Reader
from quizrl.working.report import ARITHMETIC_ONLY, GIVEN, SKIPPED, Finding, unclear
from quizrl.working.rules import without_rules
from quizrl.working.statements import (
    EQUALS,
    NUMBER,
    SIGN,
    is_case,
    is_required,
    is_tried,
    looks_like_mathematics,
)
from quizrl.working.unknowns import Unknowns
from quizrl.working.vectors import ENTRY, Vectors
from quizrl.working.words import Words

_ANSWER = re.compile(rf"(?i)\W*(?:final )?(?:answer|result)(?: is|:)[*\s]*({NUMBER})[*.\s]*")
_NICKNAME = re.compile(r"\s*(\w+)\s*:?=\s*([^\s()]+\([^()]+\))\s*")


class Claims:
    def __init__(self, context: Context, inheritance: Inheritance, exercises: Exercises) -> None:
        self.context, self.inheritance, self.exercises = context, inheritance, exercises
        self.reader, self.unknowns, self.words = Reader(context), Unknowns(context), Words(context)
        self.vectors, self.intermediates = Vectors(context, self.reader), Intermediates(context)
        self.parts = Parts(context)
        self.revised: dict[int, Finding] = {}  # lines that the latest shows in another light
        self._above: Chain | None = None  # what a line that starts with `=` continues
        self._loose = 0  # the line of the latest result, unless it was compared with the problem

    def begin(self, is_exercise: bool) -> None:
        """A part may go on with a condition or join those before it. An exercise has its own."""
        self.unknowns = Unknowns(self.context) if is_exercise else self.unknowns
        self.unknowns.conditions.unanswered.clear()
        if is_exercise:
            self.context.scope.nicknames.clear()
        self.context.formulas.release_functions()
        self._above = None

    def judge(self, number: int, text: str, line: str) -> Finding:
        """Of one statement in this line."""
        problem = self.context.problem
        try:
            if finding := self.words.judge(number, text) or self._nickname(text):
                return finding
            if not SIGN.search(text):
                return self._without_sign(number, text)
            kept = without_rules(text, self.context.scope, problem.is_posed)
            if kept != text and not EQUALS.search(kept):
                return self._reminder(number, kept)
            if isinstance(problem, Returns) and at_time(kept, 0) != kept:
                return self._general_rule(number, kept)
            if entries := self.vectors.chains(number, kept):
                return self._entry_by_entry(entries)
            if is_case(line, kept):
                self._release(kept)
            chain, is_trial = self._read(number, kept), is_tried(line, kept)
            return self._chain(replace(chain, is_trial=is_trial, is_goal=is_required(line, kept)))
        except (Unreadable, ArithmeticError) as trouble:
            self._above = None
            return unclear(str(trouble), getattr(trouble, "at", None))

    def end_part(self, letter: str) -> None:
        self.revised |= (found := self.parts.end(letter))
        self._loose = 0 if found else self._loose

    def uncompared(self) -> str:
        """What to say if the last result was never compared with the problem's answer."""
        if (
            self._loose
            and not self.context.problem.asked
            and (names := self.context.following.unstated())
        ):
            return (
                f"The arithmetic holds, but the result on line {self._loose} was never compared "
                f"with the problem's answer. Name it as the problem does: {listed(names)}."
            )
        if names := self.context.problem.unfinished():
            return f"The lines hold, but they stop before the last update of {listed(names)}."
        return ""

    def _nickname(self, text: str) -> Finding | None:
        """After `h = v(hall)`, a line about h is about that value."""
        scope, problem = self.context.scope, self.context.problem
        if not (found := _NICKNAME.fullmatch(text)):
            return None
        own, name = canonical(found[1]), scope.find(found[2])
        is_free = own in scope.nicknames or not (scope.find(own) or problem.misnamed(own))
        if not (is_free and name and name.text.startswith(("v_pi(", "v_*("))):
            return None
        scope.nicknames[own] = name
        return GIVEN

    def _release(self, case: str) -> None:
        """`x = 2: ...` is about that x, whatever an equation above has made of it."""
        solved, name = self.context.formulas.solved, self.context.scope.find(EQUALS.split(case)[0])
        for other in sorted(solved) if name and name.text in solved else ():
            self.unknowns.forget(other)

    def _entry_by_entry(self, entries: list[Chain]) -> Finding:
        findings = []
        for count, chain in enumerate(entries, start=1):
            self.context.following.refresh()
            finding = self._chain(chain)
            finding = replace(finding, message=finding.message.replace(ENTRY, "["))
            if finding.is_fault and len(entries) > 1:
                finding = replace(finding, message=f"In entry {count}, {finding.message}")
            findings.append(finding)
            self.vectors.above += [self._above] if self._above else []
        self._above = self._above if len(entries) == 1 else None
        return report.weightiest(findings)

    def _read(self, number: int, text: str) -> Chain:
        """The chain, once the names that it finds anew have lost their old values."""
        context, chain = self.context, self.reader.chain(number, text, self._above)
        if context.problem.has(chain.name):
            return chain
        if self.unknowns.is_sought_again(chain, self.inheritance.is_trial.get(chain.name, False)):
            old = {chain.name: context.ledger.right[chain.name]}
            self.unknowns.forget(chain.name)
            sought, *rest = chain.members
            rest = [replace(x, tree=substitute(x.tree, old)) for x in rest]
            return replace(chain, members=[sought, *rest])
        anew = self.inheritance.afresh(chain, context.formulas)
        for name in anew:
            self.unknowns.forget(name)
        return self.reader.chain(number, text, self._above) if anew else chain

    def _chain(self, chain: Chain) -> Finding:
        if len(chain.members) < 2 and not chain.defines:  # the first numbers under a general rule
            self._above = chain
            return GIVEN
        ledger = self.context.ledger
        before, updated = ledger.right.get(chain.name), self.inheritance.updated(chain, ledger)
        self.revised |= self.intermediates.blamed(chain)
        finding = self._signs(chain)
        self.intermediates.note(chain, finding == ARITHMETIC_ONLY)
        self._note(chain, finding)
        self.inheritance.note(chain, finding == GIVEN, before)
        return with_updates(finding, chain, updated, ledger)

    def _signs(self, chain: Chain) -> Finding:
        """The first may state an equation or a condition. The others are checked."""
        first, rest = self.unknowns.judge(chains.as_bound(self.context, chain))
        findings, self._above = [first] if first else [], rest
        if rest and (rest.defines or len(rest.members) > 1):
            finding, self._above = chains.judge(self.context, rest)
            findings.append(finding)
        return report.weightiest(findings)

    def _note(self, chain: Chain, finding: Finding) -> None:
        """A new name, a given number, and a result that no problem has borne out."""
        context, is_own = self.context, finding == GIVEN and chain.defines
        if chain.defines:
            context.scope.add(Name(chain.name))
        if finding == GIVEN and (value := context.ledger.number(chain.members[0].tree)):
            context.ledger.roundings.exact.add(Num(value))
        is_loose = finding == ARITHMETIC_ONLY
        self._loose = chain.line if is_own or is_loose else 0
        self.parts.note(chain, finding, bool(self._loose))
        is_result = is_loose or (is_own and self.exercises.is_earlier_result(chain.name))
        if is_result and not context.problem.is_posed:
            self.exercises.unposed.add(chain.line)

    def _reminder(self, number: int, head: str) -> Finding:
        """The next line may put numbers into the rule, for this name or for none."""
        if name := self.context.scope.find(head.strip()):
            self._above = self.reader.about(number, name)
        elif head.strip():
            self._above = Chain(number, [])
        return report.A_RULE

    def _without_sign(self, number: int, text: str) -> Finding:
        if name := self.context.scope.find(text.strip(" :")):  # the next line may start with =
            self._above = Chain(number, [Member(name)], name)
        elif (answer := _ANSWER.fullmatch(text)) and (repeated := self._repeated(answer[1])):
            return repeated
        elif looks_like_mathematics(text):
            example = next(iter(self.context.problem.steps), "x")
            return unclear(f"this has no = sign: write it as in {example} = 14")
        return SKIPPED

    def _repeated(self, number: str) -> Finding | None:
        """`Answer: 11.78` may round the result above it. Another number could be of anything."""
        above, ledger = self._above, self.context.ledger
        if not (above and above.members):
            return None
        said = parse(tokenize(number, self.context.scope), self.context.scope)[0]
        if not ledger.agree(exactly(above.members[-1].tree), said):
            return None
        return carried(above.carries) if above.carries else ARITHMETIC_ONLY

    def _general_rule(self, number: int, text: str) -> Finding:
        """A line about G_t is checked at the first two times, against the right values."""
        context = self.context
        for t in range(min(2, len(context.problem.steps) - 1)):
            apart = Context(context.problem, context.scope, dict(context.ledger.right))
            finding, _ = chains.judge(apart, Reader(apart).chain(number, at_time(text, t), None))
            if finding.is_fault:
                return replace(finding, message=f"at t = {t}, {finding.message}")
        return Finding(report.LineVerdict.OK, "holds for the first times of this problem")
