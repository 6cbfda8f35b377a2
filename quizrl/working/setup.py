"""The lines that set up a problem, and the problem that they make."""

import re
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import lru_cache
from pathlib import Path
from typing import Any

from quizrl.errors import InputError
from quizrl.files import Document, parse_yaml
from quizrl.notation.inputs import read, read_option, read_table
from quizrl.notation.names import canonical
from quizrl.notation.printer import text as write
from quizrl.notation.reading import read_rational
from quizrl.notation.tree import Rational
from quizrl.theory.returns.rewards import Rewards, read_rewards
from quizrl.working.episode import Episode
from quizrl.working.problems.problem import Problem
from quizrl.working.problems.returns import FIRST, Returns
from quizrl.working.statements import LEAD

MAX_PROBLEMS = 100

_MDP = re.compile(rf"{LEAD}mdp[*`\s]*(?:=(.+)|:(.+\.(?:ya?ml|json)[\"'`\s]*))", re.IGNORECASE)
_PROBLEM = re.compile(
    rf"{LEAD}problem[*`\s]*(?:[=:][\s`]*([a-z][\w-]*\.[\w-]+)|=\s*([a-z][\w-]*)(?=\s*$))"
    r"(?::(\S*))?[`,;]?((?:\s.*)?)",
    re.IGNORECASE,
)
_OF_MDP = re.compile(rf"{LEAD}(policy|sweeps?|start)[*`\s]*(?:=(.+)|:(\s*\S+\s*))", re.IGNORECASE)
KINDS = ("rewards", "mdp", "problem")


@dataclass(frozen=True)
class Place:
    """Where a working's files and families are."""

    folder: Path | None = Path()  # with None, it may name no file
    bank: Path | None = None
    mdp: str = ""  # the text of an MDP file, which stands for whichever one is named


def setting_lines(
    lines: Mapping[int, str], place: Place, reads_entries: bool
) -> dict[int, dict[str, Any]]:
    """The settings of each line that names an MDP or a family, or that belongs to one that does."""
    found: dict[int, dict[str, Any]] = {}
    for number, line in lines.items():
        if named := _MDP.fullmatch(line):
            found.setdefault(number, {"mdp": (named[1] or named[2]).strip("\"'`$* \t")})
    has_mdp = bool(found)
    for number, line in lines.items():
        if has_mdp and (named := _OF_MDP.fullmatch(line)):
            key = "sweep" if named[1].lower() == "sweeps" else named[1].lower()
            found.setdefault(number, {key: (named[2] or named[3]).strip("\"'`$* \t")})
        if named := _PROBLEM.fullmatch(line):
            free = {n: "" if found.get(n) == {} else text for n, text in lines.items()}
            found |= _family_lines(free, number, named, place, reads_entries)
    return found


@contextmanager
def on_line(number: int) -> Iterator[None]:
    """Put the line's number before an error."""
    try:
        yield
    except InputError as error:
        raise InputError(f"line {number}: {error}") from None


def _family_lines(
    lines: Mapping[int, str], number: int, named: re.Match[str], place: Place, reads_entries: bool
) -> dict[int, dict[str, Any]]:
    """The problem's line, and the lines of its givens just below and above it."""
    from quizrl.bank import catalog  # slow to import
    from quizrl.bank.drawing import read_seed
    from quizrl.working.givens import HEADING, Givens

    family_id = named[1] or named[2]
    with on_line(number):
        seed = None if named[3] is None else str(read_seed(named[3], family_id))
        givens = Givens(catalog.load(family_id, place.bank), bool(seed), reads_entries)
        if named[4].strip() and not givens.take(named[4]):
            allowed = ", ".join(dict.fromkeys(givens.names.values())) or "nothing"
            raise InputError(f"after the family may come NAME=VALUE for: {allowed}.")
    found: dict[int, dict[str, Any]] = {}
    entry_lines = []
    below, above = (n for n in lines if n > number), (n for n in reversed([*lines]) if n < number)
    for others in (below, above):
        for other in others:
            count = len(givens.entries)
            with on_line(other):
                if givens.take(lines[other]):
                    found[other] = {}
                elif not HEADING.fullmatch(lines[other]):
                    break
            if len(givens.entries) > count:
                entry_lines.append(other)
    problem = family_id, seed, givens.data()
    return found | {number: {"problem": problem, "entry_lines": entry_lines}}


@dataclass
class Setup:
    """The settings so far. The problem is made when a line needs it, so their order is free."""

    place: Place
    text: str  # of the whole working
    forced: Mapping[str, str] = field(default_factory=dict)  # another course's conventions
    settings: dict[str, Any] = field(default_factory=dict)
    line: int = 0  # of the latest setting
    is_stale: bool = False
    made: int = 0
    episode: Episode | None = None  # until a problem is named

    def __post_init__(self) -> None:
        self.restore(0, {})

    @property
    def has_problem(self) -> bool:
        return bool(self.settings.keys() & KINDS)

    def restore(self, number: int, settings: Mapping[str, Any]) -> None:
        """Go on with these settings and no others."""
        if settings != self.settings:
            self.settings, self.line, self.is_stale = dict(settings), number, True
        has_returns = re.search(r"G[_{(\[]*[0-9₀-₉]", self.text)
        self.episode = Episode() if has_returns and not self.has_problem else None

    def take_episode(self, number: int, statement: str, line: str) -> bool:
        """Rewards that are stated one by one make a problem too. True if this completes it."""
        if not (self.episode and self.episode.take(statement, line)):
            return False
        self._set_rewards(number, self.episode.rewards())
        return "rewards" in self.settings

    def _set_rewards(self, number: int, rewards: Rewards | None) -> None:
        if rewards != self.settings.get("rewards"):
            self.settings.pop("rewards", None)
            self.settings |= {"rewards": rewards} if rewards else {}
            self.line, self.is_stale = number, True

    def take(self, number: int, settings: Mapping[str, Any]) -> None:
        if settings.keys() & KINDS:
            self.episode = None
        if settings.items() <= self.settings.items():
            return
        if settings.keys() & KINDS and self.has_problem:  # another problem begins
            is_spent = not self.is_stale and ("mdp" in settings or "mdp" in self.settings)
            dropped = (*KINDS, *(("gamma", "policy", "start") if is_spent else ()))
            self.settings = {name: x for name, x in self.settings.items() if name not in dropped}
        self.settings |= settings
        self.line, self.is_stale = number, True

    def take_statement(self, number: int, name: str, value: str) -> bool:
        """Take in gamma, the rewards or the name of the first, unless it is something else here."""
        name, value, first = name.lower(), value.strip(), canonical(value).upper()
        if name == "first":
            setting: dict[str, Any] = {name: first} if first in FIRST else {}
        elif name.startswith("reward"):
            is_own = name == "reward" and not re.search(r"[0-9)]\s*[,;]|\.\.|…", value)
            setting = {} if is_own else {"rewards": read_rewards(value)}
        elif "problem" in self.settings:
            setting = {}
        elif value.lower() == "symbolic":
            setting = {"gamma": "symbolic"}
        else:
            setting = {"gamma": read_rational(value.rpartition("=")[2].strip())}
            if not 0 <= setting["gamma"] <= 1:
                raise InputError(f"gamma is {write(setting['gamma'])}, but it must be from 0 to 1.")
        self.take(number, setting)
        return bool(setting)

    def problem(self) -> tuple[Problem | None, Rational | None]:
        """The problem, if there is one, and the discount, if that is set and is a number."""
        self.is_stale, settings = False, {**self.settings, **self.forced}
        gamma = None if settings.get("gamma") == "symbolic" else settings.get("gamma")
        self.made += bool(settings.keys() & KINDS)
        try:
            if self.made > MAX_PROBLEMS:
                raise InputError(
                    f"a working has at most {MAX_PROBLEMS} problems. Check it in pieces."
                )
            if "problem" in settings:
                return self._of_family(*settings["problem"]), None
            if "mdp" in settings:
                return self._of_mdp(settings)
            if "rewards" in settings:
                first = settings.get("first", FIRST[0])
                return Returns(settings["rewards"], gamma, first, self.text), gamma
        except OSError as error:
            remedy = "A path is relative to the working's own file."
            raise InputError(f"{error.filename}: {error.strerror}. {remedy}") from None
        except ArithmeticError as error:
            raise InputError(f"this problem cannot be worked out: {error}") from None
        return None, gamma

    def _source(self, name: str) -> Path | Document:
        if self.place.mdp:
            return parse_yaml(self.place.mdp, "the MDP")
        if self.place.folder is None:
            raise InputError("no file can be read from here. Paste the MDP itself.")
        return self.place.folder / name

    def _of_mdp(self, settings: Mapping[str, Any]) -> tuple[Problem, Rational | None]:
        from quizrl.analysis.problem import read_problem  # slow to import
        from quizrl.theory.dp.sweeps import SWEEPS
        from quizrl.theory.mdp.chains import Chain
        from quizrl.working.problems.mdps import OfMDP

        path, policy = self._source(settings["mdp"]), settings.get("policy")
        posed = read_problem(path, settings.get("gamma"), None if policy == "optimal" else policy)
        sweep = read("sweep", read_option, settings.get("sweep", SWEEPS[0]), SWEEPS)
        if (start := settings.get("start", {})) == "rewards":
            mdp = posed.mdp
            best = {s: max(mdp.mean_reward(s, a) for a in mdp.actions(s)) for s in mdp.states}
            start = Chain(mdp, posed.policy).R if posed.policy else best
        values = read("start", read_table, start)
        return OfMDP(posed, sweep == "in-place", values, self.text), posed.gamma

    def _of_family(self, family_id: str, seed: str | None, givens: Mapping[str, Any]) -> Problem:
        from quizrl.bank import catalog  # slow to import
        from quizrl.bank.variant import Variant
        from quizrl.working.problems.families import OfFamily

        family, data = catalog.load(family_id, self.place.bank), {**givens, **self.forced}
        if seed is None:
            pasted = {"mdp": self._source("")} if self.place.mdp and "mdp" in data else {}
            return OfFamily(Variant.of(family, data | pasted, self.place.folder), self.text)
        drawn = _drawn(family, seed)
        return OfFamily(
            Variant.of(family, drawn.family.stored() | data, self.place.folder) if data else drawn,
            self.text,
        )


@lru_cache(maxsize=1)  # a working is checked again under other conventions
def _drawn(family: Any, seed: str) -> Any:
    from quizrl.bank.drawing import draw

    return draw(family, seed)
