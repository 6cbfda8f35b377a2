"""Bellman backups and equations (Sutton and Barto, sections 3.5 and 3.6)."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from typing import TypeAlias

from quizrl.errors import InputError
from quizrl.mdp.model import MDP, Policy, Successor
from quizrl.notation.evaluate import Undefined
from quizrl.notation.tree import ONE, ZERO, Expr, Name, Num, Op, Rational, joined
from quizrl.theory.slips import NO_DISCOUNT, NO_REWARD
from quizrl.worksheet import Formula, Rule, Sheet, Slip

Values: TypeAlias = Mapping[str, Expr]  # by state; terminal states have no entry

DISCOUNTED_REWARD = Slip("discounted-reward", "discounted the immediate reward")
UNWEIGHTED = Slip(
    "backups-unweighted", "added the outcomes without weighting them by their probabilities"
)
MEAN_FOR_BEST = Slip("mean-for-best", "averaged over the actions instead of taking the best")

STATE_RULE = Rule(
    "The Bellman equation",
    r"v_\pi(s) = \sum_a \pi(a \mid s) \sum_{s'} p(s' \mid s, a)\,[r + \gamma\, v_\pi(s')]",
)
ACTION_RULE = Rule(
    "An action's value looks one step ahead",
    r"q(s, a) = \sum_{s'} p(s' \mid s, a)\,[r + \gamma\, v(s')]",
)


@dataclass(frozen=True)
class Backup:
    """One step of look-ahead onto these values, as a formula with its slips."""

    mdp: MDP
    gamma: Name
    values: Values

    def action(self, state: str, action: str) -> Formula:
        outcomes = self.mdp.transitions[state][action]
        return self._with_slips(outcomes, partial(self._expected, outcomes))

    def policy(self, state: str, policy: Policy) -> Formula:
        row, shares = self.mdp.transitions[state], policy[state]
        return self._with_slips(
            [outcome for action in shares for outcome in row[action]],
            lambda slip: _sum([_share(p, self._expected(row[a], slip)) for a, p in shares.items()]),
        )

    def best(self, state: str) -> Formula:
        row = self.mdp.transitions[state].values()
        return self._with_slips(
            [outcome for outcomes in row for outcome in outcomes],
            lambda slip: joined("max", [self._expected(outcomes, slip) for outcomes in row]),
        )

    def under(self, state: str, policy: Policy | None) -> Formula:
        return self.policy(state, policy) if policy else self.best(state)

    def _with_slips(self, outcomes: Sequence[Successor], formula: Callable[[str], Expr]) -> Formula:
        """The right formula, with those slips that can make a difference to these outcomes."""
        has_future = has_reward = is_random = False
        for outcome in outcomes:
            if not has_future and (ahead := self.values.get(outcome.state)) is not None:
                has_future = type(ahead) is not Name or ahead.value != ZERO
            has_reward = has_reward or bool(outcome.reward)
            is_random = is_random or outcome.probability != ONE.value
        discounts = self.gamma.value != ONE
        possible = (
            (NO_DISCOUNT, has_future and discounts),
            (DISCOUNTED_REWARD, has_reward and discounts),
            (NO_REWARD, has_reward and has_future),
            (UNWEIGHTED, is_random),
        )
        return formula(""), {slip: partial(formula, slip) for slip, can in possible if can}

    def _expected(self, outcomes: tuple[Successor, ...], slip: str) -> Expr:
        if slip == UNWEIGHTED:
            return _sum([self._target(o, slip) for o in outcomes])
        return _sum([_share(o.probability, self._target(o, slip)) for o in outcomes])

    def _target(self, outcome: Successor, slip: str) -> Expr:
        reward = ZERO if slip == NO_REWARD else self.mdp.reward(outcome)
        ahead = self.values.get(outcome.state)
        if slip == DISCOUNTED_REWARD:
            return Op("*", (self.gamma, reward + ahead if ahead else reward))
        if ahead is None:
            return reward
        return reward + (ahead if slip == NO_DISCOUNT else Op("*", (self.gamma, ahead)))


# Backups are most of what drawing and marking build, so these skip the checks of `times` and
# `total`.
def _share(probability: Rational, term: Expr) -> Expr:
    return term if probability == ONE.value else Op("*", (Num(probability), term))


def _sum(terms: list[Expr]) -> Expr:
    return Op("+", tuple(terms)) if len(terms) > 1 else terms[0] if terms else ZERO


def state_names(mdp: MDP, letter: str) -> dict[str, Name]:
    """A free name such as `v_pi(A)` for each state."""
    return {state: Name(f"{letter}({state})") for state in mdp.states}


def given_values(sheet: Sheet, letter: str, values: Mapping[str, Rational]) -> dict[str, Name]:
    """Each state's value as a given, under a name such as `V(A)`."""
    return {state: sheet.given(f"{letter}({state})", x) for state, x in values.items()}


def equation_of(name: Name | str) -> str:
    """The name of the step that holds the equation for this value."""
    return f"equation for {name if isinstance(name, str) else name.text}"


def evaluate_policy(
    sheet: Sheet, mdp: MDP, gamma: Name, policy: Policy, letter: str = "v_pi", why: str = ""
) -> dict[str, Name]:
    """The policy's values, by writing each state's equation and solving them together."""
    v = state_names(mdp, letter)
    backup = Backup(mdp, gamma, v)
    equations = [
        sheet.kept(equation_of(x))
        or sheet.equation(equation_of(x), x, *backup.policy(s, policy), STATE_RULE, why)
        for s, x in v.items()
    ]
    try:
        return dict(zip(v, sheet.solve([x.text for x in v.values()], equations), strict=True))
    except Undefined:
        if not sheet.is_key:
            raise
        raise InputError(
            "with gamma = 1, the policy must reach a terminal state from every state. "
            "`quizrl solve FILE.yaml` also solves an MDP where it does not."
        ) from None


def action_values(
    sheet: Sheet, backup: Backup, state: str, letter: str = "q_pi"
) -> dict[str, Name]:
    """The value of each action in a state."""
    names = {a: f"{letter}({state},{a})" for a in backup.mdp.actions(state)}
    return {
        a: sheet.kept(name) or sheet.step(name, *backup.action(state, a), ACTION_RULE)
        for a, name in names.items()
    }
