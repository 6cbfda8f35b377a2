"""What the forms share: a file's settings, and its MDP while the entries are still formulas."""

import re
from collections.abc import Iterable, Mapping
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cache
from typing import Any

from quizrl.errors import InputError, suggestion, unknown
from quizrl.files import Place, YamlDocument
from quizrl.mdp.entries import EntryReader
from quizrl.mdp.gridworld import Pay, layout_of
from quizrl.mdp.model import EXIT, MDP, Arrow, Arrows, Layout, LetteredMDP, Successor, Unknown
from quizrl.notation.inputs import as_text, read, read_number
from quizrl.notation.linear import degree
from quizrl.notation.names import canonical
from quizrl.notation.reading import rational
from quizrl.notation.tree import ONE, ZERO, Expr, Num, names_in, substitute

_SHARED = ("gamma", "unknown", "letters", "policies")
_FROM_OUTSIDE = ("axes", "reward-axes", "terminal")  # may be given beside a file, as values are
_SYNONYMS = {
    "gamma": "γ discount discount-factor discount-rate",
    "terminal": "terminals terminal-states",
    "transitions": "p t transition transition-matrix transition-probabilities transition-probs",
    "rewards": "r reward reward-matrix",
}
_SETTINGS = {word: name for name, words in _SYNONYMS.items() for word in (name, *words.split())}


def setting_named(key: str) -> str:
    folded = "-".join(key.casefold().replace("_", " ").split())
    return _SETTINGS.get(folded, folded)


class MDPFile(EntryReader):
    """A document's settings, with the values that were given beside it."""

    def __init__(self, document: YamlDocument, values: Mapping[str, Any]) -> None:
        super().__init__(document)
        self.settings: dict[str, tuple[Place, Any]] = {}
        self.remarks: list[str] = []  # on how it was read
        self.own_rewards: dict[str, Any] = {}  # where R is by state
        for place, name, data in self._entries(document.data):
            if name in self.settings:
                raise self.error(place, f"'{name}' is given twice. Keep one of them.")
            self.settings[name] = place, data
        self.values = {x: y for x, y in values.items() if setting_named(x) not in _FROM_OUTSIDE}
        self.settings |= {setting_named(x): ((), values[x]) for x in values.keys() - self.values}
        self._take_letters()

    def _entries(self, data: Any) -> list[tuple[Place, str, Any]]:
        """Each setting. A document may also be the transitions alone, or the pair P, R."""
        if isinstance(data, list) and data:
            if len(data) == 2 and _is_whole_p(data[0]):
                return [((0,), "transitions", data[0]), ((1,), "rewards", data[1])]
            return [((), "transitions", data)]
        wanted = "gamma and transitions, a grid, P and R, or a table of s, a, s', p, r"
        refusal = self.error((), f"this is in no form that is known. Give {wanted}.")
        if not isinstance(data, dict) or not data:
            raise refusal
        named: list[tuple[Place, str, Any]] = [
            ((key,), setting_named(self.name((key,), key)), x) for key, x in data.items()
        ]
        rows = {key: x for key, x in data.items() if setting_named(key) not in _SHARED}
        others = set(map(setting_named, rows))
        unnamed = [key for key, x in rows.items() if depth(x) == 3 and key not in _SETTINGS]
        if "rewards" in rows and not others & {"transitions", "grid"} and len(unnamed) == 1:
            return [(at, "transitions" if at[0] in unnamed else name, x) for at, name, x in named]
        is_named = others <= {"transitions"} or {"transitions", "rewards"} <= others
        depths = {depth(x) + ("," in key and depth(x) == 2) for key, x in rows.items() if x}
        if not is_named and depths == {3}:  # P[s][a], or P[s, a]
            return [((), "transitions", rows), *(x for x in named if x[1] in _SHARED)]
        known = ["transitions", "grid", *_SHARED]
        if not any(name in known or suggestion(name, known) for _, name, _ in named):
            raise refusal
        return named

    def _take_letters(self) -> None:
        place, data = self.setting("letters")
        is_valued = isinstance(data, dict)
        names = list(data) if is_valued else self.names("letters")
        for name in names if is_valued else ():
            here = (*place, name)
            self.given[canonical(name)] = self.number(here, data[name]) if data[name] else None
        for name, value in self.values.items():
            is_free = value == "symbolic"
            with suppress(InputError):  # a name that is no letter's is the likelier mistake
                self.given[canonical(name)] = None if is_free else read_number(value)
        if "unknown" in self.settings:
            self.declare(*self.settings["unknown"])
        for name in names:
            self.add_letter(place, name)

    def require_values_used(self) -> None:
        for name, value in self.values.items():
            if canonical(name) not in map(canonical, self.letters):
                raise unknown("setting", name, ["gamma", "policy", *self.letters])
            if value != "symbolic":
                read(name, read_number, value)

    def setting(self, name: str, default: Any = None) -> tuple[Place, Any]:
        return self.settings.get(name, ((), default))

    def names(self, setting: str) -> list[str]:
        """The names that a setting lists."""
        place, listed = self.setting(setting)
        names = listed.split(",") if isinstance(listed, str) else listed or []
        if any(isinstance(name, dict) for name in names):
            raise self.error(place, f"list the names under {setting}, as in [won, lost].")
        return list(dict.fromkeys(self.name(place, as_text(x).strip()) for x in names if x))

    def allow(self, names: Iterable[str], is_strict: bool = True) -> None:
        """Refuse other settings. Another program's file may have more, which are passed over."""
        allowed, unused = dict.fromkeys([*_SHARED, *names, "grid"]), []
        for name, (place, _) in self.settings.items():
            if name not in allowed and (
                is_strict or suggestion(name, ["gamma", "rewards", "terminal"])
            ):
                raise self.error(place, unknown("setting", name, allowed))
            unused += [] if name in allowed else [str(place[0])]
        if unused:
            self.remarks.append(
                f"The file's {quoted(unused)} {'were' if unused[1:] else 'was'} not used."
            )

    def notes(self) -> list[str]:
        return [*self.remarks, *super().notes()]


def quoted(names: Iterable[str]) -> str:
    """A few names as Markdown that is only text."""
    shown = [f"`{name.replace('`', chr(39))}`" for name in names]
    return ", ".join(shown[:8]) + (f" and {len(shown) - 8:,} more" if shown[8:] else "")


def _is_whole_p(data: Any) -> bool:
    """Whether it is all the transitions, and not one state of Gymnasium's P or a row of a table."""
    if isinstance(data, dict):
        if depth(data) < 3:  # P[s, a] or P[s, a, s']
            return bool(data) and all("," in key for key in data)
        return isinstance(next(iter(data.values())), dict)
    is_array = depth(data) == 3 and isinstance(data[0], list)
    return is_array and not re.search("(?i)true|false", str(data[0][0]))


def depth(data: Any) -> int:
    """How many tables and lists hold its first entry."""
    if not isinstance(data, dict | list) or not data:
        return 0
    return 1 + depth(next(iter(data.values())) if isinstance(data, dict) else data[0])


@dataclass(frozen=True)
class Draft:
    arrows: Arrows
    terminal: tuple[str, ...]
    layout: Layout = ()
    cliff: frozenset[tuple[int, int]] = frozenset()
    wind: tuple[int, ...] = ()
    absorbing: tuple[str, ...] = ()

    def with_exits(self, exits: Mapping[str, Expr]) -> "Draft":
        """These terminal states pay a reward of their own, on one more step to a new one."""
        if not exits:
            return self
        done = new_state([*self.arrows, *exits])
        leaving = {state: {EXIT: [Arrow(ONE, done, pay)]} for state, pay in exits.items()}
        terminal = dict.fromkeys([*(state for state in self.terminal if state not in exits), done])
        return replace(self, arrows={**self.arrows, **leaving}, terminal=tuple(terminal))

    def finished(self, declared: Unknown | None) -> MDP | LetteredMDP:
        """An MDP if it is all numbers, or has only one letter, in which the rewards are linear."""
        every = [x for row in self.arrows.values() for xs in row.values() for x in xs]
        chances = {x.probability: 0 for x in every if not isinstance(x.probability, Num)}
        rewards = {x.reward: 0 for x in every if not isinstance(x.reward, Num)}
        letters = tuple({name: 0 for tree in (*chances, *rewards) for name in names_in(tree)})
        layout = self.layout or layout_of([*self.arrows, *self.terminal])
        mdp = MDP({}, self.terminal, layout=layout, cliff=self.cliff, wind=self.wind)
        mdp = replace(mdp, absorbing=self.absorbing)
        if chances or letters[1:] or any(degree(tree, letters) > 1 for tree in rewards):
            outline = {state: dict.fromkeys(row, ()) for state, row in self.arrows.items()}
            return LetteredMDP(self.arrows, letters, replace(mdp, transitions=outline))

        @cache
        def linear(reward: Expr) -> Pay:
            zero, one = (rational(substitute(reward, {letters[0]: x}), "") for x in (ZERO, ONE))
            return Pay(zero, one - zero)

        def successor(arrow: Arrow) -> Successor:
            assert isinstance(arrow.probability, Num)
            pay = Pay(arrow.reward.value) if isinstance(arrow.reward, Num) else linear(arrow.reward)
            return Successor(arrow.probability.value, arrow.state, *pay)

        rows = self.arrows.items()
        table = {s: {a: tuple(map(successor, xs)) for a, xs in row.items()} for s, row in rows}
        if letters and not (declared and declared.name == letters[0]):
            declared = Unknown(letters[0])
        return replace(mdp, transitions=table, unknown=declared)


def new_state(taken: Iterable[str]) -> str:
    """A name for an added terminal state."""
    done, names = "done", set(taken)
    while done in names:
        done += "'"
    return done
