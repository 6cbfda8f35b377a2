"""A finite Markov decision process, and policies for it."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from graphlib import CycleError, TopologicalSorter
from typing import NamedTuple, TypeAlias

from quizrl.notation.domains import Domain
from quizrl.notation.tree import Expr, Name, Num, Rational, times, total

EXIT = "exit"  # the one action of a state that pays a reward of its own and ends the task
NEXT = "next"  # the one action of a state in a Markov reward process

Policy: TypeAlias = Mapping[str, Mapping[str, Rational]]  # state: action: probability
Layout: TypeAlias = tuple[tuple[str, ...], ...]  # a grid's states by row, with "" for a wall


class Successor(NamedTuple):
    """One outcome of an action: its probability, the next state and the reward."""

    probability: Rational
    state: str
    reward: Rational
    slope: Rational = Rational(0)  # the reward is `reward + slope * unknown`, if there is one


Transitions: TypeAlias = Mapping[str, Mapping[str, tuple[Successor, ...]]]  # by state and action


class Arrow(NamedTuple):
    """An outcome as it is shown. Its probability and its reward may be formulas."""

    probability: Expr
    state: str
    reward: Expr


Arrows: TypeAlias = Mapping[str, Mapping[str, Sequence[Arrow]]]  # state: action: outcomes


class Unknown(NamedTuple):
    """A symbol in the rewards, and the values that it may take."""

    name: str
    domain: Domain = Domain()


@dataclass(frozen=True)
class MDP:
    transitions: Transitions
    terminal: tuple[str, ...] = ()
    gamma: Rational | None = None
    policies: Mapping[str, Policy] = field(default_factory=dict)
    layout: Layout = ()
    unknown: Unknown | None = None
    cliff: frozenset[tuple[int, int]] = frozenset()  # places in the layout, which are no states
    wind: tuple[int, ...] = ()  # upward, in each column of the layout
    absorbing: tuple[str, ...] = ()  # terminal states to which the file gave actions
    notes: tuple[str, ...] = field(default=(), compare=False)  # on how its file was read

    @property
    def states(self) -> list[str]:
        """The states that are not terminal."""
        return list(self.transitions)

    def actions(self, state: str) -> list[str]:
        return list(self.transitions[state])

    def mean_reward(self, state: str, action: str) -> Rational:
        return expected_reward(self.transitions[state][action])

    def reward(self, outcome: Successor) -> Expr:
        """The outcome's reward as a formula, in the unknown if it has that."""
        if not (self.unknown and outcome.slope):
            return Num(outcome.reward)
        term = times(abs(outcome.slope), Name(self.unknown.name))
        return total([*filter(None, [outcome.reward]), term if outcome.slope > 0 else -term])

    def arrows(self) -> Arrows:
        return {
            s: {
                a: [Arrow(Num(o.probability), o.state, self.reward(o)) for o in xs]
                for a, xs in row.items()
            }
            for s, row in self.transitions.items()
        }

    def at(self, value: Rational) -> "MDP":
        """The MDP with this value for its unknown."""

        def known(o: Successor) -> Successor:
            return Successor(o.probability, o.state, o.reward + o.slope * value) if o.slope else o

        rows = self.transitions.items()
        table = {s: {a: tuple(map(known, xs)) for a, xs in row.items()} for s, row in rows}
        return replace(self, transitions=table, unknown=None)

    def successors(self, state: str) -> list[str]:
        """The states, other than terminal ones, that can come next."""
        reached = (o.state for outcomes in self.transitions[state].values() for o in outcomes)
        return [s for s in dict.fromkeys(reached) if s in self.transitions]

    def backward_order(self) -> list[str] | None:
        """Each state after all others that it leads to, if the only loops are on one state."""
        graph = {s: [t for t in self.successors(s) if t != s] for s in reversed(self.states)}
        try:
            return list(TopologicalSorter(graph).static_order())
        except CycleError:
            return None

    def only_policy(self) -> Policy | None:
        """The one policy that there is, if no state has a choice."""
        return None if any(len(row) > 1 for row in self.transitions.values()) else self.uniform()

    def uniform(self) -> Policy:
        return {s: dict.fromkeys(row, Rational(1, len(row))) for s, row in self.transitions.items()}


@dataclass(frozen=True)
class LetteredMDP:
    """An MDP whose probabilities and rewards are polynomials in some letters."""

    arrows: Arrows
    letters: tuple[str, ...]
    outline: MDP  # all else: its states and actions, whose outcomes are not to be read


def expected_reward(outcomes: Iterable[Successor]) -> Rational:
    return sum((o.probability * o.reward for o in outcomes if o.reward), Rational(0))


def deterministic(actions: Mapping[str, str]) -> Policy:
    return {state: {action: Rational(1)} for state, action in actions.items()}


def outcome_count(table: Transitions | Arrows) -> int:
    return sum(len(outcomes) for row in table.values() for outcomes in row.values())
