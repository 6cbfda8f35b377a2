"""Sweeps and greedy improvement (Sutton and Barto, chapter 4)."""

from collections.abc import Mapping
from functools import partial

from quizrl.answers.choices import Words
from quizrl.notation.tree import Expr, Name, lift
from quizrl.theory.bellman import BEST_FOR_POLICY, MEAN_FOR_BEST, Backup, Values, action_values
from quizrl.theory.mdp import MDP, Policy, deterministic
from quizrl.worksheet import Rule, Sheet

MIXED_SWEEP = "used a new value within the sweep, where a synchronous sweep uses the old one"
STALE_SWEEP = "used an old value, where an in-place sweep uses the newest one"
MYOPIC = "chose by the immediate reward alone"

_AHEAD = r"\sum_{s'} p(s' \mid s, a)\,[r + \gamma\, V(s')]"
EVALUATION = Rule("A sweep of policy evaluation", rf"V(s) \leftarrow \sum_a \pi(a \mid s) {_AHEAD}")
ITERATION = Rule("A sweep of value iteration", rf"V(s) \leftarrow \max_a {_AHEAD}")


def sweep(
    sheet: Sheet,
    mdp: MDP,
    gamma: Name,
    old: Values,
    number: int,
    policy: Policy | None = None,
    in_place: bool = False,
    mistaken: Mapping[str, Policy | None] | None = None,
) -> dict[str, Name]:
    """One sweep under the policy, or of value iteration where there is none.

    `mistaken` maps slips to what a student might follow instead, with None for the best action.
    """
    if mistaken is None:
        mistaken = {BEST_FOR_POLICY: None} if policy else {MEAN_FOR_BEST: mdp.uniform()}
    new: dict[str, Name] = {}
    for state in mdp.states:
        stale, fresh = Backup(mdp, gamma, old), Backup(mdp, gamma, {**old, **new})
        backup, other = (fresh, stale) if in_place else (stale, fresh)
        formula, slips = backup.under(state, policy)
        slips = {
            **slips,
            **{slip: partial(_formula, backup, state, wrong) for slip, wrong in mistaken.items()},
            STALE_SWEEP if in_place else MIXED_SWEEP: partial(_formula, other, state, policy),
        }
        rule = EVALUATION if policy else ITERATION
        new[state] = sheet.step(f"V_{number}({state})", formula, slips, rule)
    return new


def _formula(backup: Backup, state: str, policy: Policy | None) -> Expr:
    return backup.under(state, policy)[0]


def greedy(sheet: Sheet, mdp: MDP, gamma: Name, values: Values, name: str) -> dict[str, Words]:
    """Every action that is greedy with respect to the values, in each state."""
    best = {}
    for state in mdp.states:
        q = action_values(sheet, Backup(mdp, gamma, values), state, "Q")
        rewards = {action: lift(mdp.mean_reward(state, action)) for action in q}
        best[state] = sheet.argmax(f"{name}({state})", q, {MYOPIC: rewards})
    return best


def improved(policy: Policy, best: Mapping[str, Words]) -> Policy:
    """A greedy policy that keeps an old action where it ties, and else takes the first."""
    return deterministic(
        {s: next((a for a in best[s] if a in policy[s]), best[s][0]) for s in best}
    )
