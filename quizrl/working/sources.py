"""The problem that some settings make, from the files and the families that they name."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field, replace
from functools import partial
from pathlib import Path
from typing import Any

from quizrl.errors import InputError
from quizrl.files import YamlDocument
from quizrl.notation.tree import Expr, Name, Num, Rational, valued
from quizrl.reading.chains import Chain
from quizrl.theory.returns.discounting import returns
from quizrl.theory.returns.rewards import MAX_REWARDS, Rewards
from quizrl.working.problem import Case, SolvedProblem
from quizrl.worksheet import Sheet, Worksheet

FIRST = ("R1", "R0")

Settings = Mapping[str, Any]


@dataclass(frozen=True)
class Sources:
    """A file is read and a seed is drawn once, however often the working is gone through."""

    folder: Path | None  # with None, the working may name no file
    bank: Path | None
    mdp: str  # the text of an MDP file, which stands for whichever one is named
    _loaded: dict[tuple[Any, ...], Any] = field(default_factory=dict)

    def problem(
        self, settings: Settings, chains: Sequence[Chain], conventions: Settings
    ) -> SolvedProblem:
        """Solved as far as these chains need. Each of the `other gammas` makes one more case."""
        try:
            if "problem" in settings:
                family, seed, givens = settings["problem"]
                return self._of_family(family, seed, {**givens, **conventions})
            settings = {**settings, **conventions}
            make = self._of_mdp if "mdp" in settings else _of_rewards
            if not (settings.get("mdp") or settings.get("rewards")):
                return SolvedProblem()
            problem = make({"gamma": None, **settings}, chains)
            for gamma in settings.get("other gammas", ()):
                with suppress(InputError, ArithmeticError):
                    other = make({**settings, "gamma": gamma}, chains)
                    problem.cases = [*problem.cases, *other.cases]
            return problem
        except OSError as error:
            remedy = "A path is relative to the working's own file."
            raise InputError(f"{error.filename}: {error.strerror}. {remedy}") from None
        except ArithmeticError as error:
            raise InputError(f"this problem cannot be worked out: {error}") from None

    def _file(self, name: str) -> str | YamlDocument:
        from quizrl.mdp.formats.documents import of_text

        if self.mdp:
            return of_text(self.mdp, "the MDP")
        if self.folder is None:
            raise InputError("no file can be read from here. Paste the MDP itself.")
        return str(self.folder / name)

    def _of_mdp(self, settings: Settings, chains: Sequence[Chain]) -> SolvedProblem:
        from quizrl.mdp.problem import pose
        from quizrl.working.mdps import problem_of

        key = name, gamma, policy = settings["mdp"], settings["gamma"], settings.get("policy")
        if key not in self._loaded:
            policy = None if policy == "optimal" else policy
            self._loaded[key] = pose(self._file(name), gamma, policy)
        return problem_of(self._loaded[key], settings, list(chains), name)

    def _of_family(self, family: Any, seed: str | None, data: dict[str, Any]) -> SolvedProblem:
        from quizrl.bank.drawing import draw  # slow to import
        from quizrl.bank.variant import Variant
        from quizrl.working.families import problem_of

        if seed is None:
            pasted = {"mdp": self._file("")} if self.mdp and "mdp" in data else {}
            variant = Variant.of(family, data | pasted, self.folder)
        else:
            if (family, seed) not in self._loaded:
                self._loaded[family, seed] = draw(family, seed)
            variant = self._loaded[family, seed]
            if data:
                variant = Variant.of(family, variant.family.stored() | data, self.folder)
        problem = problem_of([variant], family.id + (f":{seed}" if seed else ""))
        unstated = [(name, option) for name, option in problem.conventions if name not in data]
        problem.notes = variant.assumptions
        return replace(problem, conventions=unstated, states_conventions=bool(seed))


def _of_rewards(settings: Settings, chains: Sequence[Chain]) -> SolvedProblem:
    """The returns of the rewards, as far into an endless task as the chains look."""
    rewards: Rewards = settings["rewards"]
    gamma: Rational | None = None if settings["gamma"] == "symbolic" else settings["gamma"]
    times = (x.time for chain in chains for x in chain.symbols if x.letter in ("G", "R"))
    latest = max([0, *(int(time) for time in times if time.isdigit() and int(time) < MAX_REWARDS)])
    discount = Name("gamma") if gamma is None else valued("gamma", gamma)
    offset = int(settings.get("first", FIRST[0])[1])
    solver = partial(returns, rewards=rewards, gamma=discount, latest=max(latest, 2), first=offset)
    count = max(latest * bool(rewards.cycle), len(rewards.prefix)) + len(rewards.cycle)
    givens: dict[str, Expr] = {f"R_{t + offset}": Num(rewards.at(t)) for t in range(count)}
    givens |= {} if rewards.cycle else {"T": Num(Rational(count))}
    return SolvedProblem(
        [Case(Worksheet(solver, Sheet.plain()), givens=givens)],
        "the rewards",
        variables={"gamma": "(0,1)"} if gamma is None else {},
        conventions=[] if "first" in settings else [("first", FIRST[1])],
    )


@contextmanager
def on_line(number: int) -> Iterator[None]:
    """Put the line's number before an error, unless it is 0."""
    try:
        yield
    except InputError as error:
        raise InputError(f"line {number}: {error}" if number else str(error)) from None
