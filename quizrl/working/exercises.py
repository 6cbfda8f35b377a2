"""Which problem an exercise is about: the one at the top, an earlier exercise's, or none."""

import re
from collections.abc import Iterator, Mapping
from contextlib import suppress
from typing import Any, NamedTuple

from quizrl.notation.tokens import Unreadable, tokenize
from quizrl.notation.tree import Name, Num
from quizrl.working.headings import Section
from quizrl.working.ledger import Ledger
from quizrl.working.problems.problem import Problem
from quizrl.working.scope import Names
from quizrl.working.setup import KINDS, Setup

_LASTING = ("gamma", "first", "sweep")  # settings that outlast a problem
_REWARDS = re.compile(r"\brewards\s*[=:]", re.IGNORECASE)

Settings = Mapping[str, Any]


class Earlier(NamedTuple):
    settings: Settings
    problem: Problem
    scope: Names


class Exercises:
    def __init__(
        self, setup: Setup, lines: Mapping[int, str], named: Mapping[int, Settings]
    ) -> None:
        self.setup, self.lines, self.named = setup, lines, named
        self.top: Settings | None = None  # what is set up above the first exercise
        self.earlier: Earlier | None = None  # the latest problem that has been worked on

    def end(self, problem: Problem | None, scope: Names, is_worked: bool) -> None:
        """If the lines above the first heading work a problem out, they are an exercise too."""
        settings = dict(self.setup.settings)
        if problem and (is_worked or self.top is not None):
            self.earlier = Earlier(settings, problem, scope)
        if self.top is None:
            self.top = _lasting(settings) if is_worked else settings

    def begin(self, section: Section, ledger: Ledger, starts_over: bool) -> bool:
        """Set the exercise up. True if starting over would give it other settings."""
        setup, top = self.setup, self.top or {}
        named = {key for n in section.lines for key in self.named.get(n, ())}
        has_own = named & {"mdp", "problem"} or any(map(_REWARDS.search, self._text(section)))
        if self.earlier and self._speaks_of(self.earlier, section) and not has_own:
            settings = dict(self.earlier.settings)
        elif "mdp" in named:  # which has a gamma of its own
            settings = {} if "mdp" in top else _lasting(top)
        elif shared := _posed(top):
            settings = dict(setup.settings if _posed(setup.settings) == shared else top)
        else:
            settings = _lasting(setup.settings)
            if isinstance(gamma := ledger.right.get("gamma"), Num):
                settings.setdefault("gamma", gamma.value)
        is_shared = _posed(top) and _posed(top) == _posed(settings)
        first = top if is_shared else settings | _lasting(top)
        setup.restore(section.lines.start, first if starts_over else settings)
        return first != settings

    def is_earlier_result(self, name: str) -> bool:
        earlier = self.earlier
        found = earlier.scope.find(name) if earlier else None
        return bool(earlier and found and earlier.problem.is_result(found.text))

    def _text(self, section: Section) -> Iterator[str]:
        return (self.lines[n] for n in section.lines if n in self.lines)

    def _speaks_of(self, earlier: Earlier, section: Section) -> bool:
        """Whether it names a state of that MDP, or uses a value that it does not state itself."""
        problem, scope = earlier.problem, earlier.scope
        names: set[tuple[str, str]] = set()
        for line in self._text(section):
            with suppress(Unreadable):
                tokens = tokenize(line, scope)
                names |= {(x.node.text, x.text) for x in tokens if isinstance(x.node, Name)}
        if "mdp" in earlier.settings:
            return any("(" in x and (problem.has(x) or x in problem.steps) for x, _ in names)
        stated = {x for x, spelling in names if scope.stated.within(spelling, section.lines)}
        used = {x for x, spelling in names if len(spelling) > 1} - stated
        return bool(used & problem.values.keys() - problem.givens - {"gamma"})


def _posed(settings: Settings) -> list[Any]:
    return [settings[kind] for kind in KINDS if kind in settings]


def _lasting(settings: Settings) -> dict[str, Any]:
    return {key: value for key, value in settings.items() if key in _LASTING}
