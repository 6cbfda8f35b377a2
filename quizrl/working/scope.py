"""The names of a working: the problem's, in any usual spelling, and the student's own."""

from quizrl.notation.names import Scope, canonical
from quizrl.notation.tree import Name
from quizrl.working.problems.problem import GAMMA, Problem


class Names(Scope):
    """A problem's name with arguments may be in any case, as V(Cool) is for v(cool)."""

    def __init__(self, problem: Problem | None, own: list[str]) -> None:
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
        if exact := self.names.get(canonical(spelling)):
            return exact
        if (alias := self._aliases.get(folded := _fold(spelling))) is not None:
            return Name(alias) if alias else None
        return super().find(spelling) or self._folded.get(folded)


def _has_arguments(spelling: str) -> bool:
    return spelling[-1:] in (")", "]")


def _fold(spelling: str) -> str:
    return canonical(spelling).casefold()
