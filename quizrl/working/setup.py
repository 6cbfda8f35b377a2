"""The lines that set a problem up, and the stretches of a working that each problem holds for."""

import re
from bisect import bisect_left
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from itertools import takewhile
from typing import TYPE_CHECKING, Any

from quizrl.errors import InputError
from quizrl.notation.names import canonical
from quizrl.notation.printer import text as write
from quizrl.notation.reading import read_rational
from quizrl.notation.symbols import symbol
from quizrl.notation.tree import Rational
from quizrl.reading.chains import Chain
from quizrl.reading.documents import Document, Row
from quizrl.reading.words import FOR_EVER
from quizrl.theory.returns.rewards import MAX_REWARDS, Rewards, read_rewards
from quizrl.working.sources import FIRST, Settings, Sources, on_line
from quizrl.working.trees import number_of

if TYPE_CHECKING:
    from quizrl.bank.family import Family
    from quizrl.working.givens import Givens

KINDS = ("rewards", "mdp", "problem", "exercise")
LEAD = r"[\s>*•`$-]*(?:[0-9]+[.)]\s+)?"

_COMMENT = re.compile(r"#.*")
_MDP = re.compile(
    rf"{LEAD}mdp[*`\s]*(?:=(.+)|:(.+\.(?:ya?ml|json|[ct]sv|xlsx|npz)[\"'`\s]*))", re.IGNORECASE
)
_PROBLEM = re.compile(
    rf"{LEAD}problem[*`\s]*(?:[=:][\s`]*([a-z][\w-]*\.[\w-]+)|=\s*([a-z][\w-]*)(?=:|\s*$))"
    r"(?::(\S*))?[`,;]?((?:\s.*)?)",
    re.IGNORECASE,
)
_ID = re.compile(r"[a-z][\w-]*\.[\w-]", re.IGNORECASE)
_CALLED = re.compile(  # by a title, or by any other name
    rf"{LEAD}problem[*`\s]*=[\s`]*([^=]{{1,100}}?)[`,;]?((?:\s+\S+\s*=.*)?)", re.IGNORECASE
)
_OF_MDP = re.compile(rf"{LEAD}(policy|sweeps?|start)[*`\s]*(?:=(.+)|:(\s*\S+\s*))", re.IGNORECASE)
_STATED = re.compile(
    rf"(?:^{LEAD}(?:[A-Za-z]+ )?|[,;]\s*|\band )(rewards?|first|\\?gamma|γ)[*\s]*([=:])"
    r"((?:(?![,;]\s*(?:and )?\\?\w+\s*=).)*)[,;]?",
    re.IGNORECASE,
)
_MOST_ABOVE = 400  # lines of givens
_DISCOUNTS = ("gamma", "discount")
_GOES_ON = re.compile(r"[0-9]\$?\s*,\s*\$?(?:\.\.\.|…|\\[lc]?dots)")
_QUOTES = "\"'`$* \t"


@dataclass
class Stretch:
    """Chains that are all about one problem, or about none."""

    settings: dict[str, Any]
    line: int = 0  # of its latest setting, for messages
    chains: list[Chain] = field(default_factory=list)


class Setup:
    """The settings that rows of their own make. Those rows are not read as mathematics."""

    def __init__(self, document: Document, sources: Sources, reads_entries: bool, problem: str):
        self.document, self.sources, self.reads_entries = document, sources, reads_entries
        texts = {x.index: _COMMENT.sub("", document.places[x.index].text) for x in document.rows}
        self.lines = {index: text.rstrip() for index, text in texts.items() if text.strip()}
        self.settings: dict[int, Settings] = {}  # by the index of the line
        self.has_entries = False  # a line such as V(A) = 0.5 was taken as a given
        self._cuts: dict[int, tuple[int, int]] = {}  # of lines that have more than a setting
        self._rows: set[int] = set()  # lines that go on with the experience above them
        self._take_mdps()
        self.named = self._problem(-1, *self._name_and_seed(problem), "") if problem else {}
        for index, line in self.lines.items():
            if (x := _CALLED.fullmatch(line)) and (called := self._called(x[1])):
                self.settings[index] = self._problem(index, *called, x[2])
            elif x := _PROBLEM.fullmatch(line):
                self.settings[index] = self._problem(index, x[1] or x[2], x[3], x[4])
        for index, line in self.lines.items():
            if index not in self.settings:
                self._take_stated(index, line)

    def rest(self, rows: Sequence[Row]) -> list[Row]:
        """The rows without what they set up."""
        kept = (
            self.document.without(row, *self._cuts[row.index]) if row.index in self._cuts else row
            for row in rows
            if row.index in self._cuts or row.index not in self.settings
        )
        return list(filter(None, kept))

    def _take_mdps(self) -> None:
        for index, line in self.lines.items():
            if named := _MDP.fullmatch(line):
                self.settings[index] = {"mdp": (named[1] or named[2]).strip(_QUOTES)}
        for index, line in self.lines.items() if self.settings else ():
            if named := _OF_MDP.fullmatch(line):
                key = named[1].lower().removesuffix("s")
                self.settings[index] = {key: (named[2] or named[3]).strip(_QUOTES)}

    def _name_and_seed(self, typed: str) -> tuple[str, str | None]:
        from quizrl.bank import catalog  # slow to import

        return catalog.name_and_seed(typed, self.sources.bank)

    def _called(self, words: str) -> tuple[str, str | None] | None:
        """The name and seed, if the words after `problem =` are meant for them and are no prose."""
        from quizrl.bank import catalog

        if _ID.match(words):
            return None
        name, seed = self._name_and_seed(words.strip(_QUOTES))
        return (name, seed) if catalog.is_near(name, self.sources.bank) else None

    def _rows_under(self, index: int, family: "type[Family]") -> list[str]:
        """The later lines of the file that go on with the experience in which this line ends."""
        before, _, value = self.lines.get(index, "").rpartition("=")
        spellings = (x.spellings for x in family.givens().values() if "experience" in x.spellings)
        if not set(re.findall(r"\w+", before[-40:].lower())[-1:]) & set(next(spellings, ())):
            return []
        from quizrl.working.experience import rows_under

        places = self.document.places
        return rows_under(
            value, (_COMMENT.sub("", places[n].text) for n in range(index + 1, len(places)))
        )

    def _above(self, indices: list[int], givens: "Givens") -> list[int]:
        """The last of the lines above a family's name, without the rows of any experience."""
        near = indices[-_MOST_ABOVE:]
        rows = {n + k + 1 for n in near for k in range(len(self._rows_under(n, givens.family)))}
        return [n for n in near if n not in rows]

    def _take(self, givens: "Givens", index: int, line: str) -> bool:
        """Take in the givens of a line, with any rows of experience under it."""
        rows = self._rows_under(index, givens.family)
        is_taken = givens.take("\n".join([line, *rows]))
        if is_taken:
            self.settings |= {n: {} for n in range(index, index + len(rows) + 1)}
            self._rows.update(range(index + 1, index + len(rows) + 1))
        return is_taken

    def _problem(self, index: int, name: str, number: str | None, rest: str) -> Settings:
        """A book's exercise, or a family with the givens on its line and on those next to it."""
        from quizrl import books  # slow to import
        from quizrl.bank import catalog
        from quizrl.bank.drawing import read_seed
        from quizrl.working.givens import INTRODUCING, Givens

        places, order = self.document.places, list(self.lines)
        with on_line(places[index].line * (index >= 0)):
            if books.is_exercise(id := f"{name}:{number or ''}"):
                return {"exercise": books.find(id)}
            seed = None if number is None else str(read_seed(number, name))
            givens = Givens(catalog.one(name, self.sources.bank), bool(seed), self.reads_entries)
            if rest.strip() and not self._take(givens, index, rest):
                allowed = ", ".join(dict.fromkeys(givens.names.values())) or "nothing"
                raise InputError(f"after the family may come NAME=VALUE for: {allowed}.")
        place = bisect_left(order, index)
        for others in (order[place + (index >= 0) :], reversed(self._above(order[:place], givens))):
            heads = (n for n in others if n not in self._rows)
            for other in takewhile(lambda n: self.settings.get(n) != {}, heads):
                with on_line(places[other].line):
                    is_taken = self._take(givens, other, self.lines[other])
                if is_taken:
                    continue
                if not INTRODUCING.fullmatch(self.lines[other]) and (index >= 0 or givens.values):
                    break
        self.has_entries |= bool(givens.entries)
        return {"problem": (givens.family, seed, givens.data())}

    def _take_stated(self, index: int, line: str) -> None:
        """Take in `rewards = 1, 2`, `first = R0` or `gamma = symbolic`."""
        for found in _STATED.finditer(line):
            name, value = canonical(found[1]).lower(), found[3].strip(_QUOTES)
            setting: Settings = {}
            if name == "first" and canonical(value).upper() in FIRST:
                setting = {name: canonical(value).upper()}
            elif name == "gamma" and value.lower() == "symbolic":
                setting = {name: "symbolic"}
            elif name.startswith("reward") and ("," in value or name + found[2] == "rewards="):
                is_meant = found[2] == "=" and not re.search(r"[^\W\d]{2}", value)
                excused = () if is_meant else (InputError,)
                with on_line(self.document.places[index].line), suppress(*excused):
                    setting = {"rewards": read_rewards(value)}
            if setting:
                self.settings[index] = {**self.settings.get(index, {}), **setting}
                self._cuts[index] = found.start(1), found.end()


def stretches(
    setup: Setup, rows: Sequence[Row], chains: Sequence[Chain], start: Settings
) -> list[Stretch]:
    """The chains, split wherever a setting changes after a result."""
    events = [
        (row.index, setup.settings[row.index]) for row in rows if setup.settings.get(row.index)
    ]
    if not any(x.keys() & set(KINDS) for _, x in events):
        events += _episodes(setup, chains)
    items: list[tuple[int, Settings | Chain]] = [*events, *((x.members[0].line, x) for x in chains)]
    found, is_spent, has_gamma, worked = [Stretch(dict(start))], False, False, -1
    for index, item in sorted(items, key=lambda pair: pair[0]):
        stretch, number = found[-1], setup.document.places[index].line
        change = _discount(item, stretch, number) if isinstance(item, Chain) else item
        if isinstance(item, Chain) and change and has_gamma and (item.in_prose or worked == index):
            others = stretch.settings.get("other gammas", ())
            stretch.settings["other gammas"] = (*others, change["gamma"])[:4]
        elif change and not change.items() <= stretch.settings.items():
            if is_spent and posed(stretch.settings):
                found.append(stretch := Stretch(_kept(stretch.settings, change)))
                is_spent = False
            stretch.settings = {**_kept(stretch.settings, change, is_fresh=True), **change}
            stretch.line = number
        has_gamma |= "gamma" in change
        if isinstance(item, Chain):
            stretch.chains.append(item)
            if item.sign and not change and not (item.is_bare and item.head[0] in "RT"):
                is_spent, worked = True, index
    return found


def posed(settings: Settings) -> list[Any]:
    """The settings that name a problem."""
    return [settings[kind] for kind in KINDS if settings.get(kind)]


def _kept(settings: Settings, change: Settings, is_fresh: bool = False) -> dict[str, Any]:
    """The earlier settings that still hold after a new one."""
    dropped: tuple[str, ...] = () if is_fresh else ("other gammas",)
    if posed(change):
        is_spent = not is_fresh and ("mdp" in change or "mdp" in settings)
        dropped += (*KINDS, "gamma", "policy", "start") if is_spent else KINDS
    return {name: x for name, x in settings.items() if name not in dropped}


def _discount(chain: Chain, stretch: Stretch, line: int) -> Settings:
    if not (chain.head in _DISCOUNTS and chain.is_bare) or "problem" in stretch.settings:
        return {}
    gamma = number_of(chain.members[1].trees[0])
    if gamma is not None and not 0 <= gamma <= 1 and not chain.in_prose and posed(stretch.settings):
        raise InputError(f"line {line}: gamma is {write(gamma)}, but it must be from 0 to 1.")
    return {"gamma": gamma} if gamma is not None and 0 <= gamma <= 1 else {}


def stated_rewards(chains: Sequence[Chain]) -> Iterator[tuple[Chain, int, Rational]]:
    """Each `R_3 = 6` with its time and value. `T = 5` has the time 0."""
    for chain in (x for x in chains if x.is_bare):
        name, value = symbol(chain.head), number_of(chain.members[1].trees[0])
        is_timed = name.time.isdigit() and 0 < int(name.time) <= MAX_REWARDS
        is_reward = name.letter == "R" and is_timed and not name.arguments
        if value is not None and (is_reward or chain.head == "T"):
            yield chain, int(name.time or 0), value


def _episodes(setup: Setup, chains: Sequence[Chain]) -> Iterator[tuple[int, Settings]]:
    """The reward sequences that are stated one reward at a time, as in `R_1 = 2, T = 5`."""
    if not any(x.letter == "G" and x.time for chain in chains for x in chain.symbols):
        return
    stated: dict[int, Rational] = {}
    for chain, time, value in stated_rewards(chains):
        if stated.get(time, value) != value:  # another episode begins
            stated = {}
            yield chain.members[1].line, {"rewards": None}
        stated[time] = value
        count, line = len(stated.keys() - {0}), chain.members[1].line
        rewards = tuple(stated[t] for t in range(1, count + 1) if t in stated)
        after = setup.lines.get(line, "")[chain.members[1].column :]
        if not count or len(rewards) < count:
            continue
        if stated.get(0) == count:
            yield line, {"rewards": Rewards(rewards)}
        elif "=" not in after[1:] and (tail := re.search(FOR_EVER, after)):
            with suppress(InputError):
                yield line, {"rewards": Rewards(rewards, (read_rational(tail[1]),))}
        elif "=" not in after[1:] and _GOES_ON.search(after) and rewards[-2:-1] == rewards[-1:]:
            yield line, {"rewards": Rewards(rewards[:-1], rewards[-1:])}
