"""Comparing a run's value with the problem's, and recording it for follow-through."""

from dataclasses import replace

from quizrl.notation.tree import Name, op, substitute, variables_in
from quizrl.reading.members import is_numeral
from quizrl.working.comparison import MAX_MEANT, Comparison
from quizrl.working.conditions import Conditions
from quizrl.working.findings import AGREES, Finding, carried, right_value, shown_apart, wrong
from quizrl.working.links import Link, exactly
from quizrl.working.problem import Quantity
from quizrl.working.runs import Run
from quizrl.working.trees import compact, is_whole, number_of


class Answers:
    def __init__(self, comparison: Comparison, conditions: Conditions) -> None:
        self.comparison, self.conditions, self.ledger = comparison, conditions, comparison.ledger

    def judge(self, run: Run, meant: list[Quantity]) -> Finding | None:
        """The finding on a run, which is matched by name and else by value.

        A value that matches nothing is wrong only if `meant` says which quantity it is for.
        """
        comparison, ledger = self.comparison, self.ledger
        said = [x for x in run.said if not (x.is_loose and x is run.last)]
        is_quoted = any(map(ledger.is_quoted, variables_in(run.last.trees[0])))
        if not said or (is_quoted and run.last is not run.chain.members[-1]):
            return None
        if run.chain.sign == "=" and any(x.unrounded for x in run.named[:1]) and not run.is_broken:
            said = [replace(run.last, sign="=")] if is_whole(run.last.trees[0]) else said
        match, is_indexed = comparison.matching(run.named, said), run.is_indexed
        known = [x for x in run.named if is_indexed and not (x.is_assumed or variables_in(x.value))]
        if match and not (match.kind or match.is_given or is_indexed):
            for other in filter(None, [comparison.by_value(said, comparison.missing)]):
                comparison.note(other, True)
        elif not (match or meant or known) and run.is_worked:
            is_step = run.is_distinctive or ledger.problem.is_open or not run.chain.head
            is_sound = not any(ledger.follow_through.origins.values())
            among = None if is_step else [*comparison.missing, *ledger.problem.asked * is_sound]
            is_asked = any(x.kind for x in run.named)
            match = comparison.by_value(said, comparison.missing if is_asked else among)
        if match:
            self._take(run, match, None)
            return None if match.is_given else AGREES
        free = {name for x in meant[:MAX_MEANT] for name in variables_in(x.value)}
        names = [Name(x) for member in said for x in variables_in(member.trees[0]) if x not in free]
        if not meant or not self.ledger.is_sure(names):
            return None
        if any(comparison.fit(x, said) is Link.OPEN for x in meant[:MAX_MEANT]):
            return None
        if follows := comparison.follows(meant, said) or self._carries(meant, run):
            quantity, origin = follows
            self._take(run, quantity, origin)
            return AGREES if origin is None else carried(origin, right_value(quantity))
        claim = self.ledger.likeliest(said[0].trees[0]) if run.is_broken else run.value
        due = [x for x in meant if x.key not in comparison.compared] or meant
        if not is_indexed and (number := number_of(claim)) is not None:
            due = sorted(meant, key=lambda x: (not x.kind, abs((number_of(x.value) or 0) - number)))
        slipped, slip = comparison.slip(due, said)
        self._take(run, quantity := (slipped or due)[0], run.start.line)
        right, written = shown_apart(exactly(quantity.value), claim)
        return wrong(f"{quantity.name} is {right}, not {written}.", slip)

    def _carries(self, meant: list[Quantity], run: Run) -> tuple[Quantity, int] | None:
        """The quantity and the earlier line, if a wrong value only carries that line's mistake."""
        ledger, comparison, head = self.ledger, self.comparison, run.chain.head
        own, condition = ledger.meaning(head or " "), self.conditions.latest.get(head)
        is_restated = comparison.fit(meant[0], run.said, own.values[0]) is Link.HOLDS
        if own.origin is not None and is_restated:
            return meant[0], own.origin
        if condition and condition.origin is not None and condition.ends_at(run.value):
            return meant[0], condition.origin
        first = run.said[0]
        if (origin := ledger.origin(first.trees[:1])) is not None:
            corrected = replace(first, trees=(ledger.right(first.trees[0]),))
            if quantity := comparison.matching(meant, [corrected]):
                return quantity, origin
        return None

    def _take(self, run: Run, quantity: Quantity, origin: int | None) -> None:
        """Record the match. Later steps follow from the author's wrong equation or value."""
        run.match, run.origin = quantity, run.origin if run.is_broken else origin
        self.comparison.note(quantity, origin is None)
        ledger, case, last = self.ledger, quantity.case, run.last.trees[0]
        for name in () if is_numeral(last) else case.equations_for(quantity.name):
            self.comparison.compared[case, name] = origin is None
        bound = [name for name in variables_in(last) if name not in ledger.problem.variables]
        names = {name: x for name in bound for x in ledger.fitting(name)[:1]}
        step, free = case.equations.get(quantity.name), set(variables_in(quantity.value))
        if step and origin is not None and not all(x.is_given for x in names.values()):
            own = {y: x.value if x.is_given else Name(x.name) for y, x in names.items()}
            equation = op("=", Name(quantity.name), substitute(last, own))
            ledger.follow_through.take(case, step.name, equation, origin)
        elif not quantity.is_given and set(variables_in(run.value)) <= free:
            is_rounded = is_numeral(last) and number_of(last) != number_of(quantity.value)
            departs = run.origin is not None or (is_rounded and not quantity.unrounded)
            value = compact(run.value) if departs else None
            ledger.follow_through.take(case, quantity.name, value, run.origin)
