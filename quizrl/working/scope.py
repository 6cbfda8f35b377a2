"""The names of a working: the problem's, in any usual spelling, and the student's own."""

import re
from collections.abc import Mapping

from quizrl.notation.names import GREEK, Scope, canonical
from quizrl.notation.tree import Name
from quizrl.working.problems.problem import GAMMA, Problem


class Names(Scope):
    """A problem's name with arguments may be in any case, as V(Cool) is for v(cool)."""

    def __init__(self, problem: Problem | None, own: list[str], lines: Mapping[int, str]) -> None:
        self._problem, self._lines = problem, lines
        self._last: dict[str, int] = {}
        self._folded: dict[str, Name | None] = {}
        names = [*problem.variables, *problem.values, *problem.steps] if problem else []
        super().__init__([GAMMA, *map(Name, own), *(Name(x) for x in names if " " not in x)])
        for name in filter(_has_arguments, dict.fromkeys(names)):
            for spelling in {_fold(name), _fold(name.replace("_pi(", "("))}:
                self._folded[spelling] = None if spelling in self._folded else Name(name)
        self._aliases = {_fold(x): name for x, name in problem.aliases.items()} if problem else {}

    def find(self, spelling: str) -> Name | None:
        if not _has_arguments(spelling):
            return super().find(spelling)
        if self._problem and (name := self._problem.in_this_line(canonical(spelling))):
            return name
        if exact := self.names.get(canonical(spelling)):
            return exact
        if (alias := self._aliases.get(folded := _fold(spelling))) is not None:
            return Name(alias) if alias else None
        return super().find(spelling) or self._folded.get(folded)

    def last_stated(self, name: str, signs: str = "") -> int:
        """The last line that says what the name is, with an equals sign or one of these."""
        if name + signs not in self._last:
            spellings = "|".join(map(re.escape, filter(None, (name, GREEK.get(name)))))
            start = re.compile(
                rf"(^|[,;:>⇒→$\\]|[a-z]{{2}} |[.)] )\s*({spellings.replace(',', ', ?')})"
                rf"\s*&?(=|≈|\\approx{signs})",
                re.IGNORECASE if _has_arguments(name) else re.NOFLAG,
            )
            said = (number for number, line in self._lines.items() if start.search(line))
            self._last[name + signs] = max(said, default=0)
        return self._last[name + signs]


def _has_arguments(spelling: str) -> bool:
    return spelling[-1:] in (")", "]")


def _fold(spelling: str) -> str:
    return canonical(spelling).casefold()
