"""Lines whose value is in words: an action, an option, or a construction."""

import re
from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from quizrl.answers import Choice, Fit, Kind
from quizrl.notation.names import canonical
from quizrl.working.context import Context
from quizrl.working.messages import carried, wrong
from quizrl.working.report import AGREES, Finding, unclear
from quizrl.worksheet import Step

_NAMED = re.compile(r"\s*(?:[-*•]\s+)?([^=:∈]{1,60}?)\s*(=|:|∈|\\in\b)(.*)")


class Words:
    def __init__(self, context: Context) -> None:
        self.following, self.scope = context.following, context.scope
        self.steps = _in_words(context.problem.steps)

    def judge(self, line: int, text: str) -> Finding | None:
        """None unless the text is about such a step."""
        if not (self.steps and (found := _NAMED.fullmatch(text))):
            return None
        name = self.scope.find(found[1])
        following, ledger, at = self.following, self.following.ledger, found.start(2)
        key = _key(name.text if name else found[1])
        is_astray = key not in self.steps and bool(following.astray)
        if not (step := (_in_words(following.steps) if is_astray else self.steps).get(key)):
            return None
        following.refresh()
        following.stated.add(step.name)
        kind = self._kind(step)
        response = kind.read(found[3].rpartition("=")[2].replace("\\{", "{").replace("\\}", "}"))
        judgement = kind.judge(step.value, response)
        if not response.readings or response.hedged:
            return unclear(judgement.reason, at)
        own = following.steps.get(step.name, step)
        follows = kind.judge(own.value, response).fit >= Fit.ROUNDED
        if not follows:
            following.depart(step.name, response.readings[0])
        if judgement.fit >= Fit.ROUNDED and not is_astray:
            return AGREES
        right = "" if is_astray and follows else f"{step.name} is {kind.write(step.value)}."
        if follows and ledger.last_mistake:
            return carried(ledger.last_mistake, right)
        ledger.last_mistake = line
        slipped = () if is_astray else following.problem.with_slips.slipped(step.name, singly=False)
        slip = next((x for x, y in slipped if kind.judge(y, response).fit >= Fit.ROUNDED), "")
        return wrong(f"{judgement.reason.capitalize()}.", right, at, slip)

    def _kind(self, step: Step) -> Kind[Any]:
        """To name one of several best actions is no mistake."""
        assert isinstance(step.value, tuple)
        kind = self.following.problem.kinds.get(step.name)
        if isinstance(kind, Choice) and step.options:
            return replace(kind, every=False)
        return kind or Choice(tuple(step.options or step.value))


def _in_words(steps: Mapping[str, Step]) -> dict[str, Step]:
    return {_key(name): step for name, step in steps.items() if isinstance(step.value, tuple)}


def _key(name: str) -> str:
    return canonical(name).casefold()
