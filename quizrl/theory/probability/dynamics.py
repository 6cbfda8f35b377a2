"""The joint table of next state and reward (Sutton and Barto, section 3.1)."""

import re
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

from quizrl.errors import InputError, unknown
from quizrl.notation.evaluate import evaluate
from quizrl.notation.inputs import as_text, read_number
from quizrl.notation.names import canonical
from quizrl.notation.printer import text
from quizrl.notation.tree import Name, Rational, lift, total, valued
from quizrl.theory.arguments import Argument
from quizrl.theory.probability.events import CONDITIONAL, NOT_DIVIDED, WRONG_CONDITION
from quizrl.theory.slips import NO_DISCOUNT, NO_REWARD
from quizrl.worksheet import Rule, Sheet, Slip

MAX_OUTCOMES = 60

ONE_ENTRY = Slip("one-entry", "used only one of the entries with this next state")
UNWEIGHTED = Slip("dynamics-unweighted", "averaged the rewards without their probabilities")

MARGINAL = Rule("Add over the rewards", r"p(s' \mid s, a) = \sum_r p(s', r \mid s, a)")
EXPECTED = Rule("Weight each reward", r"r(s, a) = \sum_{s', r} r\, p(s', r \mid s, a)")
GIVEN_STATE = Rule(
    "Keep the entries of that state, and scale them to add up to 1",
    r"r(s, a, s') = \frac{\sum_r r\, p(s', r \mid s, a)}{p(s' \mid s, a)}",
)
BACKUP = Rule(
    "Expectation is linear", r"q(s, a) = r(s, a) + \gamma \sum_{s'} p(s' \mid s, a)\, v(s')"
)


class JointEntry(NamedTuple):
    """One entry of p(s', r | s, a)."""

    probability: Rational
    state: str
    reward: Rational


def read_outcomes(data: Any) -> tuple[JointEntry, ...]:
    """Rows of probability, next state and reward, as in an MDP file: `0.3, A, 2; 0.7, B, 0`."""
    if isinstance(data, str):
        rows = re.split(r";|(?<=[)\]])\s*,", data.strip("; "))
        data = [[cell.strip() for cell in row.strip(" ()[]").split(",")] for row in rows]
    if not isinstance(data, list) or not all(isinstance(x, list) and len(x) == 3 for x in data):
        raise InputError("give a probability, a state and a reward each: 0.3, A, 2; 0.7, B, 0")
    if not 0 < len(data) <= MAX_OUTCOMES:
        raise InputError(f"give 1 to {MAX_OUTCOMES} outcomes")
    outcomes = tuple(
        JointEntry(read_number(p, "[0,1]"), as_text(s), read_number(r)) for p, s, r in data
    )
    seen, spelt = set(), dict[str, str]()
    for _, state, reward in outcomes:
        if not re.fullmatch(r"[\w-]{1,30}", state):
            raise InputError(f"'{state[:40]}' cannot name a state. Use one word or number")
        if (other := spelt.setdefault(canonical(state), state)) != state:
            raise InputError(f"the states {other} and {state} read alike. Rename one")
        if (state, reward) in seen:
            raise InputError(f"{state} with reward {text(reward)} is given twice. Add the two up")
        seen.add((state, reward))
    if (whole := sum(outcome.probability for outcome in outcomes)) != 1:
        raise InputError(f"the probabilities add up to {whole}, not 1. For a third, write 1/3")
    return outcomes


OUTCOMES = Argument("probability, next state, reward: 0.3, A, 2; 0.7, B, 0", read_outcomes)


def states_of(outcomes: Sequence[JointEntry]) -> list[str]:
    return list(dict.fromkeys(outcome.state for outcome in outcomes))


class Dynamics:
    """What follows from p(s', r | s, a). The entry at index `hidden` is worked out first, as x."""

    def __init__(
        self, sheet: Sheet, outcomes: Sequence[JointEntry], hidden: int | None = None
    ) -> None:
        self.sheet, self.states = sheet, states_of(outcomes)
        chances = [lift(outcome.probability) for outcome in outcomes]
        if hidden is not None:
            others = total(chances[:hidden] + chances[hidden + 1 :])
            why = "The whole table is one distribution, so its entries add up to 1."
            chances[hidden] = sheet.step("x", 1 - others, why=why)
        self.rows = [(p, s, r) for p, (_, s, r) in zip(chances, outcomes, strict=True)]

    def next_state(self, state: str) -> Name:
        """p(s'|s,a): equation 3.4."""
        entries = [p for p, s, _ in self.rows if s == state]
        return self.sheet.step(f"p({state}|s,a)", total(entries), {ONE_ENTRY: entries[0]}, MARGINAL)

    def reward(self) -> Name:
        """r(s,a): equation 3.5."""
        rewards = [r for *_, r in self.rows]
        slips = {UNWEIGHTED: total(rewards) / len(rewards)}
        return self.sheet.step("r(s,a)", total(p * r for p, _, r in self.rows), slips, EXPECTED)

    def reward_given(self, state: str, chance: Name) -> Name:
        """r(s,a,s'): equation 3.6, where `chance` is the state's probability."""
        _check_possible(chance, f"the state {state}")
        rows = [(p, r) for p, s, r in self.rows if s == state]
        paid = total(p * r for p, r in rows)
        slips = {NOT_DIVIDED: paid, UNWEIGHTED: total(r for _, r in rows) / len(rows)}
        return self.sheet.step(f"r(s,a,{state})", paid / chance, slips, GIVEN_STATE)

    def state_given(self, state: str, reward: Rational, chance: Name) -> Name:
        """The probability of a next state, once the reward has been seen."""
        seen = total(p for p, _, r in self.rows if r == reward)
        both = total(p for p, s, r in self.rows if (s, r) == (state, reward))
        condition = self.sheet.step("P(r)", seen, why="Add the entries with this reward.")
        _check_possible(condition, f"the reward {text(reward)}")
        slips = {NOT_DIVIDED: both, WRONG_CONDITION: both / chance}
        return self.sheet.step(f"p({state}|s,a,r)", both / condition, slips, CONDITIONAL)

    def backup(
        self, reward: Name, chances: Mapping[str, Name], values: Mapping[str, Rational], gamma: Name
    ) -> Name:
        """The expected reward plus the discounted value of the next state."""
        for state in values.keys() - chances.keys():
            raise unknown("next state", state, chances)
        if missing := [state for state in chances if state not in values]:
            raise InputError(f"v: give one for {missing[0]} too, as in {{{missing[0]}: 0}}")
        later = total(p * valued(f"v({s})", values[s]) for s, p in chances.items())
        slips = {NO_DISCOUNT: reward + later, NO_REWARD: gamma * later}
        return self.sheet.step("q(s,a)", reward + gamma * later, slips, BACKUP)


def _check_possible(chance: Name, condition: str) -> None:
    if not evaluate(chance).number:
        raise ZeroDivisionError(f"{condition} has probability 0, so nothing is conditioned on it")
