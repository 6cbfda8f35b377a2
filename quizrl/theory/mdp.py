"""A finite Markov decision process, and policies for it."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from graphlib import CycleError, TopologicalSorter
from typing import NamedTuple, TypeAlias

from quizrl.notation.tree import Rational

Policy: TypeAlias = Mapping[str, Mapping[str, Rational]]  # state: action: probability


class Outcome(NamedTuple):
    probability: Rational
    state: str
    reward: Rational


@dataclass(frozen=True)
class MDP:
    transitions: Mapping[str, Mapping[str, tuple[Outcome, ...]]]  # state: action: outcomes
    terminal: tuple[str, ...] = ()
    gamma: Rational | None = None
    policies: Mapping[str, Policy] = field(default_factory=dict)

    @property
    def states(self) -> list[str]:
        """The states that are not terminal."""
        return list(self.transitions)

    def actions(self, state: str) -> list[str]:
        return list(self.transitions[state])

    def mean_reward(self, state: str, action: str) -> Rational:
        return sum((o.probability * o.reward for o in self.transitions[state][action]), Rational(0))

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

    def uniform(self) -> Policy:
        return {s: dict.fromkeys(row, Rational(1, len(row))) for s, row in self.transitions.items()}


def deterministic(actions: Mapping[str, str]) -> Policy:
    return {state: {action: Rational(1)} for state, action in actions.items()}
