"""The names of a working: the problem's, in any usual spelling, and the student's own."""

import re
from collections.abc import Mapping

from quizrl.notation.names import GREEK, Scope, canonical, name_parts
from quizrl.notation.tree import Name
from quizrl.working.problems.problem import GAMMA, Problem


class Stated:
    """The lines that say what each name is."""

    def __init__(self, lines: Mapping[int, str]) -> None:
        self._lines = lines
        self._found: dict[str, list[int]] = {}

    def last(self, name: str, signs: str = "") -> int:
        """With an equals sign or one of these, or 0 if there is none."""
        return max(self._numbers(name, signs), default=0)

    def within(self, name: str, lines: range, signs: str = "") -> bool:
        return any(number in lines for number in self._numbers(name, signs))

    def _numbers(self, name: str, signs: str) -> list[int]:
        if name + signs not in self._found:
            spellings = [re.escape(name).replace("_", "_?").replace(",", ", ?")]
            spellings += [GREEK[name]] if name in GREEK else []
            spellings += ["eps"] if name == "epsilon" else []
            start = re.compile(
                rf"(^[-*•\s]*|[,;:>⇒→$\\]|[A-Za-z][a-z] |[.)] )\s*({'|'.join(spellings)})"
                rf"\s*&?(=|≈|\\approx{signs})",
                re.IGNORECASE if _has_arguments(name) else re.NOFLAG,
            )
            self._found[name + signs] = [n for n, x in self._lines.items() if start.search(x)]
        return self._found[name + signs]


class Names(Scope):
    """A problem's name with arguments may be in any case, as V(Cool) is for v(cool)."""

    def __init__(self, problem: Problem, own: list[str], stated: Stated) -> None:
        self._problem, self.stated = problem, stated
        self._folded: dict[str, Name | None] = {}
        names = dict.fromkeys([*problem.variables, *problem.values, *problem.steps])
        super().__init__([GAMMA, *map(Name, own), *(Name(x) for x in names if " " not in x)])
        for name in filter(_has_arguments, names):
            for spelling in set(map(_fold, {name, name.replace("_pi(", "(")})):
                self._folded[spelling] = None if spelling in self._folded else Name(name)
        self._subscripted = {_fold_index(x): Name(x) for x in names if len(name_parts(x)[1]) > 1}
        self.nicknames: dict[str, Name] = {}  # the student's own, after `Let h = v(hall)`
        self._aliases = {_fold(x): name for x, name in problem.aliases.items()}

    def find(self, spelling: str) -> Name | None:
        usual = canonical(spelling)
        name = self.nicknames.get(usual) or self._problem.in_this_line(usual)
        if name := name or self.names.get(usual):
            return name
        if usual == "discount" and self.stated.last(usual):
            return GAMMA
        if not _has_arguments(spelling):
            return super().find(spelling) or self._subscripted.get(_fold_index(usual))
        if (alias := self._aliases.get(folded := usual.casefold())) is not None:
            return Name(alias) if alias else None
        return super().find(spelling) or self._folded.get(folded)


def _has_arguments(spelling: str) -> bool:
    return spelling[-1:] in (")", "]")


def _fold_index(spelling: str) -> str:
    """One spelling for d_VC and d_vc."""
    usual = canonical(spelling)
    return usual[:1] + usual[1:].casefold()


def _fold(spelling: str) -> str:
    return canonical(spelling).casefold()
