"""Lines whose value is in words or is a condition: an action, an option, or a construction."""

import re
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

from quizrl.answers import Choice, Condition, Fit, Kind
from quizrl.answers.formula_kind import is_value
from quizrl.notation.names import canonical
from quizrl.notation.printer import text
from quizrl.notation.tree import variables_in
from quizrl.reading.chains import Chain
from quizrl.reading.documents import Row
from quizrl.reading.words import CONCLUDING, OPTIONS
from quizrl.working.comparison import Comparison
from quizrl.working.conditions import Conditions
from quizrl.working.findings import AGREES, Finding, carried, unclear, wrong
from quizrl.working.problem import Case
from quizrl.working.trees import sides_of
from quizrl.worksheet import Step

_NAMED = re.compile(r"\s*(?:[-*•]\s+|\(?[a-z]\)\s+)?([^=:∈]{1,60}?)\s*(=|:|∈|\\in\b)(.*)")
_ANSWER, _OPTION = "|".join(sorted(CONCLUDING)), "|".join(OPTIONS)
_LETTER = re.compile(
    rf"(?i:\b({_ANSWER}|{_OPTION})\b(?: is)?(?: (?:{_OPTION}))?)[\s:=]*"
    r"(?:[(\[] *([a-eA-E]) *[)\]]|([a-eA-E]) *(?:[.,)]|$))"
    rf"|\b([a-e])\W* is the \w* ?(?:{_ANSWER})"
)
_TICKED = re.compile(r"(?<![\w\]}])(\[)([a-e])\]")  # a question that is copied out has several


class Chosen(NamedTuple):
    line: int
    name: str
    text: str


class Choices:
    def __init__(self, comparison: Comparison) -> None:
        self.problem, self.follow_through = comparison.problem, comparison.ledger.follow_through
        self.compared = comparison.compared

    def found_in(self, rows: Sequence[Row]) -> Iterator[Chosen]:
        """The rows that give a choice: by its step's name, or as a book's option letter."""
        for case in self.problem.cases[:1]:
            steps = [x for x in case.worksheet.steps.values() if _is_chosen(x)]
            names = {} if self.problem.is_book else {_key(x.name): x.name for x in steps}
            for row in rows if names else ():
                if (found := _NAMED.fullmatch(row.text)) and (name := names.get(_key(found[1]))):
                    yield Chosen(row.index, name, found[3])
            said = [(row.index, x) for row in rows for x in _LETTER.finditer(row.text)]
            said = said or [(row.index, x) for row in rows for x in _TICKED.finditer(row.text)]
            letters = {(x[2] or x[3] or x[4]).lower() for _, x in said}
            for step in steps if self.problem.is_book and len(letters) == 1 else ():
                is_answer = any((x[1] or "").lower() not in ("[", *OPTIONS) for _, x in said)
                kind = case.kinds.get(step.name)
                is_lettered = kind and kind.options[:2] == ("a", "b")
                if is_lettered and (is_answer or step.value == tuple(letters)):
                    yield Chosen(said[-1][0], step.name, min(letters))

    def judge(self, chosen: Chosen) -> Finding:
        case, follow_through = self.problem.cases[0], self.follow_through
        step, origin = case.worksheet.steps[chosen.name], follow_through.origin(case)
        kind = self._kind(case, step)
        typed = chosen.text.rpartition("=")[2] if isinstance(step.value, tuple) else chosen.text
        response = kind.read(typed.replace("\\{", "{").replace("\\}", "}"))
        judgement = kind.judge(step.value, response)
        if not response.readings or response.hedged:
            return unclear(judgement.reason)
        own = follow_through.steps(case).get(step.name, step)
        follows = kind.judge(own.value, response).fit >= Fit.ROUNDED
        is_right = self.compared[case, step.name] = judgement.fit >= Fit.ROUNDED
        if not follows:
            line = origin if is_right else chosen.line
            follow_through.take(case, step.name, response.readings[0], line)
        if is_right:
            return AGREES
        right = f"{step.name} is {kind.write(step.value)}."
        is_joined = (
            not isinstance(step.value, tuple) and step.uses & follow_through.own[case].keys()
        )
        if (follows or is_joined) and origin is not None:
            return carried(origin, right)
        slipped = case.with_slips.slipped(step.name, singly=False)
        slip = next((x for x, y in slipped if kind.judge(y, response).fit >= Fit.ROUNDED), "")
        return wrong(right, slip)

    def conclusions(self, conditions: Conditions) -> Iterator[tuple[Chain, Finding]]:
        """The last condition on a variable, where the problem asks for one that has no line."""
        for case in self.problem.cases[:1]:
            for name, kind in case.kinds.items():
                if not kind.restricted or (case, name) in self.compared:
                    continue
                for last in filter(None, map(conditions.latest.get, kind.variables)):
                    key: Any = case.worksheet.steps[name].value
                    if kind.judge(key, kind.read(text(last.relation))).fit >= Fit.ROUNDED:
                        self.compared[case, name] = True
                        yield last.chain, AGREES
                    elif last.origin is None:
                        yield last.chain, unclear("The problem asks for another condition.")

    def _kind(self, case: Case, step: Step) -> Kind[Any]:
        """The step's kind of answer. One of several best actions is enough."""
        kind = case.kinds.get(step.name)
        if kind and kind.form.is_picked and step.options:
            return Choice(kind.options, lettered=kind.lettered)
        if isinstance(step.value, tuple):
            return kind or Choice(tuple(step.options or step.value))
        domains = {x: self.problem.variables[x] for x in variables_in(step.value)}
        return kind or Condition(variables=domains)


def _is_chosen(step: Step) -> bool:
    return isinstance(step.value, tuple) or not (is_value(step.value) or sides_of(step.formula))


def _key(name: str) -> str:
    return canonical(name).casefold()
