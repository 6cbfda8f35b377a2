"""The lines that set up a problem, and the settings that they have made so far."""

import re
from collections.abc import Mapping
from typing import Any

from quizrl.errors import InputError
from quizrl.notation.names import canonical
from quizrl.notation.printer import text as write
from quizrl.notation.reading import read_rational
from quizrl.notation.tree import Rational
from quizrl.theory.returns.rewards import read_rewards
from quizrl.working.episode import Episode
from quizrl.working.problems.problem import Problem
from quizrl.working.problems.returns import FIRST
from quizrl.working.sources import Settings, Sources, on_line
from quizrl.working.statements import LEAD, SETUP

MAX_PROBLEMS = 100

_MDP = re.compile(rf"{LEAD}mdp[*`\s]*(?:=(.+)|:(.+\.(?:ya?ml|json)[\"'`\s]*))", re.IGNORECASE)
_PROBLEM = re.compile(
    rf"{LEAD}problem[*`\s]*(?:[=:][\s`]*([a-z][\w-]*\.[\w-]+)|=\s*([a-z][\w-]*)(?=\s*$))"
    r"(?::(\S*))?[`,;]?((?:\s.*)?)",
    re.IGNORECASE,
)
_OF_MDP = re.compile(rf"{LEAD}(policy|sweeps?|start)[*`\s]*(?:=(.+)|:(\s*\S+\s*))", re.IGNORECASE)
KINDS = ("rewards", "mdp", "problem")
_QUOTES = "\"'`$* \t"


class Setup:
    """The problem is made when a line needs it, so the order of its settings is free."""

    def __init__(
        self, lines: Mapping[int, str], text: str, sources: Sources, reads_entries: bool
    ) -> None:
        self._text, self._sources = text, sources
        self.named = _of_mdps(lines)  # the lines about an MDP or a family, with their settings
        self.entry_lines: set[int] = set()  # those of them that give entries of a table
        for number, line in lines.items():
            if named := _PROBLEM.fullmatch(line):
                self._name_family(lines, number, named, reads_entries)
        self.settings: dict[str, Any] = {}
        self.changed = 0  # the line of the latest setting, until the problem has been made
        self._made = 0
        self.restore(0, {})

    def _name_family(
        self, lines: Mapping[int, str], number: int, named: re.Match[str], reads_entries: bool
    ) -> None:
        """Its line, and the lines of its givens just below and above it."""
        from quizrl.bank import catalog  # slow to import
        from quizrl.bank.drawing import read_seed
        from quizrl.working.givens import Givens

        family_id = named[1] or named[2]
        with on_line(number):
            seed = None if named[3] is None else str(read_seed(named[3], family_id))
            givens = Givens(catalog.load(family_id, self._sources.bank), bool(seed), reads_entries)
            if named[4].strip() and not givens.take(named[4]):
                allowed = ", ".join(dict.fromkeys(givens.names.values())) or "nothing"
                raise InputError(f"after the family may come NAME=VALUE for: {allowed}.")
        free = {n: "" if self.named.get(n) == {} else text for n, text in lines.items()}
        for other, has_entries in givens.take_near(free, number):
            self.named[other] = {}
            if has_entries:
                self.entry_lines.add(other)
        self.named[number] = {"problem": (givens.family, seed, givens.data())}

    def restore(self, number: int, settings: Settings) -> None:
        """Go on with these settings and no others."""
        self._change(number, settings)
        is_open = not posed(settings) and re.search(r"G[_{(\[]*[0-9₀-₉]", self._text)
        self._episode = Episode() if is_open else None

    def _change(self, number: int, settings: Settings) -> None:
        if settings != self.settings:
            self.settings, self.changed = dict(settings), number

    def take(self, number: int, settings: Settings) -> None:
        dropped: tuple[str, ...] = ()
        if posed(settings):
            self._episode = None
            if posed(self.settings) and not settings.items() <= self.settings.items():  # another
                is_spent = not self.changed and ("mdp" in settings or "mdp" in self.settings)
                dropped = (*KINDS, "gamma", "policy", "start") if is_spent else KINDS
        kept = {name: x for name, x in self.settings.items() if name not in dropped}
        self._change(number, {**kept, **settings})

    def take_episode(self, number: int, statement: str, line: str) -> bool:
        """Rewards that are stated one by one make a problem too. True if this completes it."""
        with on_line(number):
            if not (self._episode and self._episode.take(statement, line)):
                return False
            rewards = self._episode.rewards()
        others = {name: x for name, x in self.settings.items() if name != "rewards"}
        self._change(number, others | {"rewards": rewards} if rewards else others)
        return bool(rewards)

    def take_statement(self, number: int, statement: str, is_gamma_sought: bool) -> bool:
        """Take in gamma, the rewards or the name of the first, unless it is something else here."""
        if not (found := SETUP.fullmatch(statement)):
            return False
        if is_gamma_sought and not self.changed and "gamma" in canonical(found["name"]):
            return False
        with on_line(number):
            setting = self._setting(found["name"].lower(), found["value"].strip())
        self.take(number, setting)
        return bool(setting)

    def _setting(self, name: str, value: str) -> Settings:
        if name == "first":
            return {name: first} if (first := canonical(value).upper()) in FIRST else {}
        if name.startswith("reward"):
            is_own = name == "reward" and not re.search(r"[0-9)]\s*[,;]|\.\.|…", value)
            return {} if is_own else {"rewards": read_rewards(value)}
        if "problem" in self.settings:
            return {}
        if value.lower() == "symbolic":
            return {"gamma": "symbolic"}
        if not 0 <= (gamma := read_rational(value.rpartition("=")[2].strip())) <= 1:
            raise InputError(f"gamma is {write(gamma)}, but it must be from 0 to 1.")
        return {"gamma": gamma}

    def problem(self, conventions: Settings) -> tuple[Problem, Rational | None]:
        """Make the problem. Also gives the discount, if that is set as a number."""
        number, self.changed = self.changed, 0
        self._made += bool(posed(self.settings))
        with on_line(number):
            if self._made > MAX_PROBLEMS:
                most = f"a working has at most {MAX_PROBLEMS} problems."
                raise InputError(f"{most} Check it in pieces.")
            return self._sources.problem(self.settings, conventions, self._text)


def posed(settings: Settings) -> list[Any]:
    """Those that name a problem."""
    return [settings[kind] for kind in KINDS if kind in settings]


def _of_mdps(lines: Mapping[int, str]) -> dict[int, Settings]:
    found: dict[int, Settings] = {}
    for number, line in lines.items():
        if named := _MDP.fullmatch(line):
            found[number] = {"mdp": (named[1] or named[2]).strip(_QUOTES)}
    for number, line in lines.items() if found else ():
        if named := _OF_MDP.fullmatch(line):
            key = named[1].lower().removesuffix("s")
            found[number] = {key: (named[2] or named[3]).strip(_QUOTES)}
    return found
