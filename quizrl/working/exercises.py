"""Which problem an exercise is about: the one at the top, an earlier exercise's, or none."""

import re
from collections.abc import Mapping
from contextlib import suppress
from typing import Any

from quizrl.notation.tokens import Unreadable, tokenize
from quizrl.notation.tree import Expr, Name, Num
from quizrl.working.context import Context
from quizrl.working.headings import Section
from quizrl.working.setup import Setup, posed
from quizrl.working.sources import Settings

_LASTING = ("gamma", "first", "sweep")  # settings that outlast a problem
_REWARDS = re.compile(r"\brewards\s*[=:]", re.IGNORECASE)


class Exercises:
    def __init__(self, setup: Setup, lines: Mapping[int, str]) -> None:
        self.setup, self.lines = setup, lines
        self.top: Settings | None = None  # what is set up above the first exercise
        self.is_worked = False  # whether the present exercise has a result
        self.unposed: set[int] = set()  # the lines with results where there is no problem
        self._earlier: tuple[Settings, Context] | None = None  # the latest problem worked on

    def begin(self, section: Section, context: Context, starts_over: bool) -> bool:
        """Set the exercise up. True if starting over would give it other settings."""
        self._end(context)
        settings, top = self._inherited(section, context.ledger.right.get("gamma")), self.top or {}
        is_shared = posed(top) and posed(top) == posed(settings)
        first = top if is_shared else settings | _lasting(top)
        self.setup.restore(section.lines.start, first if starts_over else settings)
        return first != settings

    def _end(self, context: Context) -> None:
        """If the lines above the first heading work a problem out, they are an exercise too."""
        settings = self.setup.settings
        if not context.problem.is_posed:
            context.ledger.wrong_numbers.clear()
        elif self.is_worked or self.top is not None:
            self._earlier = settings, context
        if self.top is None:
            self.top = _lasting(settings) if self.is_worked else settings
        self.is_worked = False

    def _inherited(self, section: Section, gamma: Expr | None) -> dict[str, Any]:
        present, top = self.setup.settings, self.top or {}
        lines = [self.lines[n] for n in section.lines if n in self.lines]
        named = {key for n in section.lines for key in self.setup.named.get(n, ())}
        has_own = named & {"mdp", "problem"} or any(map(_REWARDS.search, lines))
        if self._earlier and not has_own and _speaks_of(*self._earlier, lines, section):
            return dict(self._earlier[0])
        if "mdp" in named:  # which has a gamma of its own
            return {} if "mdp" in top else _lasting(top)
        if posed(top):
            return dict(present if posed(present) == posed(top) else top)
        return ({"gamma": gamma.value} if isinstance(gamma, Num) else {}) | _lasting(present)

    def is_earlier_result(self, name: str) -> bool:
        if not self._earlier:
            return False
        _, context = self._earlier
        return bool((found := context.scope.find(name)) and context.problem.is_result(found.text))


def _speaks_of(settings: Settings, context: Context, lines: list[str], section: Section) -> bool:
    """Whether it names a state of that MDP, or uses a value that it does not state itself."""
    problem, scope = context.problem, context.scope
    names: set[tuple[str, str]] = set()
    for line in lines:
        with suppress(Unreadable):
            tokens = tokenize(line, scope)
            names |= {(x.node.text, x.text) for x in tokens if isinstance(x.node, Name)}
    if "mdp" in settings:
        return any("(" in x and (problem.has(x) or x in problem.steps) for x, _ in names)
    stated = {x for x, spelling in names if scope.stated.within(spelling, section.lines)}
    used = {x for x, spelling in names if len(spelling) > 1} - stated
    return bool(used & problem.values.keys() - problem.givens - {"gamma"})


def _lasting(settings: Settings) -> dict[str, Any]:
    return {key: value for key, value in settings.items() if key in _LASTING}
