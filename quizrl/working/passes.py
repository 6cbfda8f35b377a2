"""Judging one problem's chains: in one pass, and in a second if the first finds a wrong result."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import groupby
from math import inf
from typing import NamedTuple

from quizrl.notation.symbols import symbol
from quizrl.notation.tree import ZERO
from quizrl.reading.chains import Chain, Member, Reader
from quizrl.reading.members import is_numeral
from quizrl.working.choices import Choices
from quizrl.working.findings import AGREES, Finding, LineVerdict
from quizrl.working.instances import Vectors, at_time
from quizrl.working.judge import Judge
from quizrl.working.ledger import Definition, Ledger
from quizrl.working.mixups import Mixups
from quizrl.working.problem import Quantity, SolvedProblem

AS_A_RULE = Finding(LineVerdict.OK, "holds at the first times of this problem")


class PlacedFinding(NamedTuple):
    line: int
    column: int | None
    finding: Finding


class JudgedChains:
    """The verdicts on some chains, under one version of their problem."""

    def __init__(
        self,
        problem: SolvedProblem,
        chains: Sequence[Chain],
        reader: Reader,
        above: Mapping[str, Definition],
    ) -> None:
        """`above` has the author's own names, as the lines above have left them."""
        self.problem, self._chains, self._reader, self._start = problem, chains, reader, above
        self.verdicts: list[PlacedFinding] = []
        judge = self._one_pass({})
        if meant := judge.results.suspects():
            judge = self._one_pass(meant)
        self.verdicts += [_at(*pair) for pair in judge.findings.items()]
        first = min((x.line for x in self.verdicts if x.finding.is_wrong), default=inf)
        mixups = Mixups(judge.comparison, judge.results.runs, reader.document)
        doubts = [*judge.results.doubts(), *mixups.findings()]
        self.verdicts += [_at(*pair) for pair in doubts if pair[0].line < first]
        compared = judge.comparison.compared
        asked = [(case, name) for case in problem.cases for name in case.kinds]
        counted = [x for key, x in compared.items() if problem.is_open or key[1] in key[0].kinds]
        self.compared, self.agreed = len(counted), sum(counted)
        self.missing = [name for case, name in asked if (case, name) not in compared]
        zeros = sum(x.key in compared and x.value == ZERO for x in problem.asked)
        self.has_result = self.compared > zeros * bool(self.missing)  # G_T = 0 alone is none
        is_answered = self.compared and not (problem.is_open or judge.comparison.missing)
        is_essay = 2 * sum(chain.in_prose for chain in chains) > len(chains)
        if is_answered or (is_essay and not problem.cases):  # no result depends on what is in doubt
            self.verdicts = [x for x in self.verdicts if not x.finding.is_doubt]
        own = judge.ledger.definitions.items()
        self.definitions = {
            x: y for x, y in own if all(z.is_given for z in judge.ledger.fitting(x))
        }

    @property
    def first_fault(self) -> PlacedFinding | None:
        faults = (x for x in self.verdicts if x.finding.is_fault)
        return min(faults, default=None, key=lambda x: x.line)

    @property
    def fit(self) -> tuple[bool, int, int]:
        """How well the working fits this version of the problem. Greater is better."""
        return bool(self.compared), -sum(x.finding.is_fault for x in self.verdicts), self.agreed

    def _one_pass(self, meant: Mapping[Chain, list[Quantity]]) -> Judge:
        ledger = Ledger(self.problem, self._chains, self._reader.formula)
        ledger.definitions = dict(self._start)
        judge, vectors = Judge(ledger, self._chains), Vectors(ledger)
        choices, self.verdicts = Choices(judge.comparison), []
        waiting = list(choices.found_in(self._reader.rows_of(self._chains)))[::-1]
        taken = set() if self.problem.is_book else {x.line for x in waiting}

        def judge_choices(up_to: float) -> None:
            while waiting and (line := waiting[-1].line) <= up_to:
                self.verdicts.append(PlacedFinding(line, None, choices.judge(waiting.pop())))

        for _, group in groupby(self._chains, lambda chain: chain.part):
            _forget_sought(ledger, part := list(group))
            for chain in part:
                judge_choices(line := chain.members[0].line)
                if line <= self.problem.trial_line and any(ledger.follow_through.origins.values()):
                    return judge
                if self._is_rule(chain):
                    self.verdicts += self._as_rule(chain)
                elif chain.members[0].line not in taken:
                    for entry in vectors.chains(chain):
                        judge.judge(entry, meant.get(chain, ()))
        judge_choices(inf)
        self.verdicts += [_at(*pair) for pair in judge.results.mentions()]
        self.verdicts += [_at(x.members[1], y) for x, y in choices.conclusions(judge.conditions)]
        return judge

    def _is_rule(self, chain: Chain) -> bool:
        """Whether it is about any time t of a problem that the author has set up."""
        head, last = symbol(chain.head), replace(chain, members=chain.members[-1:])
        is_timed = head.label == "t" and any(x.label.startswith("t") for x in last.symbols)
        first = str(head._replace(label="", time="0"))
        return is_timed and not self.problem.is_book and bool(self.problem.fitting(first))

    def _as_rule(self, chain: Chain) -> Iterator[PlacedFinding]:
        for time in (0, 1):
            instance = at_time(chain, time, self._reader.formula)
            judge = Judge(Ledger(self.problem, [], self._reader.formula), [instance])
            judge.judge(instance)
            for member, finding in judge.findings.items():
                if finding.is_wrong:
                    yield _at(member, replace(finding, message=f"At t = {time}, {finding.message}"))
                    return
                yield from [_at(member, AS_A_RULE)] if finding == AGREES else []


def _at(member: Member, finding: Finding) -> PlacedFinding:
    return PlacedFinding(member.line, member.column, finding)


def _forget_sought(ledger: Ledger, part: Sequence[Chain]) -> None:
    """Forget each name for which a new part begins with an equation."""
    for chain in {x.head: x for x in reversed(part)}.values():
        trees = chain.members[-1].trees
        if chain.sign == "=" and trees and not is_numeral(trees[0]) and len(chain.members) == 2:
            defined = ledger.definitions.get(chain.head)
            if defined and (defined.is_open or defined.chain.passage < 0):
                ledger.record(chain.head, None)
