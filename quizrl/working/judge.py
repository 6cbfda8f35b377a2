"""Judging each chain in turn: its links, and then what it says of its head or its unknown."""

from collections import Counter
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from itertools import pairwise

from quizrl.notation.symbols import symbol
from quizrl.notation.tree import variables_in
from quizrl.reading.chains import Chain, Member
from quizrl.working.answers import Answers
from quizrl.working.comparison import Comparison
from quizrl.working.conditions import Conditions
from quizrl.working.findings import AGREES, GIVEN, UNJUDGED, Finding, carried, doubt, right_value
from quizrl.working.ledger import Ledger
from quizrl.working.links import INEQUALITIES
from quizrl.working.names import Names
from quizrl.working.problem import Quantity
from quizrl.working.proof import link_finding
from quizrl.working.results import Results
from quizrl.working.runs import Run, runs


class Judge:
    def __init__(self, ledger: Ledger, chains: Sequence[Chain]) -> None:
        self.ledger, self.problem = ledger, ledger.problem
        self.comparison, self.conditions = Comparison(ledger), Conditions(ledger)
        self.answers = Answers(self.comparison, self.conditions)
        self.names, self.results = Names(ledger, self.conditions), Results(self.comparison)
        self.findings: dict[Member, Finding] = {}  # on the link before each member
        self._later = Counter(chain.head for chain in chains)  # the heads that are yet to come

    def judge(self, chain: Chain, meant: Sequence[Quantity] = ()) -> None:
        """Record a finding on each link. `meant` is what a first pass found the chain to be for."""
        self.ledger.begin(chain)
        self._later[chain.head] -= 1
        with suppress(ArithmeticError):
            self._chain(chain, list(meant))
        origin = None
        for member in [x for x in chain.members if x.sign or x in self.findings]:
            finding = self.findings.pop(member, UNJUDGED)
            if member.trouble and not chain.in_prose and not any(map(str.isalpha, member.text)):
                finding = doubt(member.trouble)
            if origin is not None and finding.verdict in ("ok", "given"):
                finding = carried(origin)
            if finding.is_wrong or origin is None:
                origin = member.line if finding.is_wrong else finding.origin
            self.findings |= {} if chain.is_heading else {member: finding}

    def _chain(self, chain: Chain, meant: list[Quantity]) -> None:
        members, named = chain.members, self.comparison.named(chain)
        head, links = self._head(chain, named), dict[Member, bool]()
        for a, b in pairwise(members[bool(head) :]):
            self._remember(a)
            if finding := link_finding(a, b, self.comparison, self._later):
                self._add(b, finding)
                links |= {} if finding.is_doubt else {b: not finding.is_wrong}
        first, *others = runs(chain, bool(head), links, self.ledger)
        meant = meant or self._surely_meant(chain, named)
        if chain.sign in INEQUALITIES:
            run, *others = others
            if run and (head or not variables_in(run.value)):
                self._result(run, named, meant)
            if run and links.get(members[1], True):
                self._add(members[1], self.conditions.inequality(run, meant))
        elif head and first:
            values = self.names.values(first)
            if values and head in variables_in(first.value):
                first.said = [replace(first.last, trees=(values[0],))]
            first.value = values[0] if values else first.value
            self._result(first, named, meant)
            self._add(first.start, self.names.statement(first, values))
        elif chain.sign and (finding := self.names.equation(chain, links.get(members[1]), meant)):
            self._add(members[1], finding)
        else:
            self._result(first, [], meant)
        for run in others:
            if run and (run.is_worked or (head and run is others[-1] and not first)):
                self._result(run, [], meant if run is others[-1] and not named else [])
        self._remember(members[-1])

    def _head(self, chain: Chain, named: list[Quantity]) -> str:
        """The name that the chain defines, or '' if it tests a value that the name already has."""
        ledger, head, last = self.ledger, chain.head, chain.members[-1].trees
        defined, is_indexed = ledger.definitions.get(head), bool(symbol(head).indices)
        is_given = defined.chain.is_bare if defined else ledger.is_given(head)
        if chain.sign in INEQUALITIES:
            is_known = not is_given and (defined or (is_indexed and ledger.fitting(head)))
            return "" if is_known and not named else head
        # After δ = 0.1, δ = 2 exp(-N) is an equation in N.
        may_be_equation = is_given and len(chain.members) == 2 and last and not is_indexed
        if may_be_equation and head not in variables_in(last[0]):
            return "" if len(variables_in(ledger.likeliest(last[0]))) == 1 else head
        return head

    def _remember(self, member: Member) -> None:
        for tree in member.trees[:1]:
            self.ledger.roundings.remember(self.ledger.likeliest(tree))

    def _add(self, member: Member, finding: Finding | None) -> None:
        """Record a finding on a link, unless it already has a more serious one."""
        if finding and finding.weight > self.findings.get(member, UNJUDGED).weight:
            self.findings[member] = finding

    def _surely_meant(self, chain: Chain, named: list[Quantity]) -> list[Quantity]:
        """The quantities that the head must stand for, in a problem that the author set up."""
        head, results = chain.head, [x for x in named if not x.is_given]
        is_aside = (chain.in_prose and chain.is_bare) or not symbol(head).indices
        is_unswept = chain.sign == "←" and not any(x.symbol.time for x in named)
        is_loose = chain.members[0].is_loose or (is_aside and self._later[head] > 0)
        if self.problem.is_book or is_loose or is_unswept:
            return []
        return results if any(self.problem.is_meant(head, x) for x in results) else []

    def _result(self, run: Run | None, named: list[Quantity], meant: list[Quantity]) -> None:
        """Compare a run's value with the problem, and note it for the lines below."""
        if not run:
            return
        comparison, findings = self.comparison, self.findings
        run.named, run.condition = named, self.conditions.above(run.chain.head)
        if self.problem.cases and not run.chain.is_heading:
            finding = self.answers.judge(run, meant) if run.chain.sign or meant else None
            broken = [x for x in run.members if self.findings.get(x, GIVEN).is_wrong]
            if finding == AGREES and not broken:
                self.findings |= dict.fromkeys((run.start, *run.members[1:]), AGREES)
            self._add(run.start, finding)
            if broken and finding == AGREES and run.match:
                findings[broken[0]] = findings[broken[0]].with_value(right_value(run.match))
            elif broken and not finding and comparison.by_value([run.last], comparison.missing):
                self._add(run.start, self.findings.pop(broken[0]))  # the formula is what is wrong
            self.results.add(run)
        if run.chain.sign:
            missed = run.match if run.origin is not None else None
            right = missed.value if missed else self.ledger.right(run.said[0].trees[0])
            self.ledger.note_claim(run.value, right, run.origin)
