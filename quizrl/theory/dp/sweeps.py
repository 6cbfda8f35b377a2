"""Sweeps and greedy improvement (Sutton and Barto, chapter 4)."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import partial

from quizrl.answers.kind import Words
from quizrl.mdp.model import MDP, Policy
from quizrl.notation.evaluate import evaluate
from quizrl.notation.printer import tex
from quizrl.notation.tree import Expr, Name, joined, lift, op, total
from quizrl.theory.bellman.backups import MEAN_FOR_BEST, Backup, Values, action_values
from quizrl.theory.slips import BEST_FOR_POLICY
from quizrl.worksheet import Rule, Sheet, Slip

SYNCHRONOUS, IN_PLACE = "synchronous", "in-place"
SWEEPS = (SYNCHRONOUS, IN_PLACE)
OTHER_ORDER = {SYNCHRONOUS: IN_PLACE, IN_PLACE: SYNCHRONOUS}

MIXED_SWEEP = Slip(
    "mixed-sweep", "used a new value within the sweep, where a synchronous sweep uses the old one"
)
STALE_SWEEP = Slip("stale-sweep", "used an old value, where an in-place sweep uses the newest one")
MYOPIC = Slip("myopic", "chose by the immediate reward alone")
SIGNED_CHANGE = Slip("signed-change", "took the greatest rise, and overlooked a greater fall")
ADDED_CHANGES = Slip("added-changes", "added the changes instead of taking the largest")


_AHEAD = r"\sum_{s'} p(s' \mid s, a)\,[r + \gamma\, V(s')]"
EVALUATION = Rule("A sweep of policy evaluation", rf"V(s) \leftarrow \sum_a \pi(a \mid s) {_AHEAD}")
ITERATION = Rule("A sweep of value iteration", rf"V(s) \leftarrow \max_a {_AHEAD}")
WHY_SYNCHRONOUS = (
    "Every state uses the values from before the sweep, even where a new one is known."
)
WHY_IN_PLACE = "A new value replaces the old one at once, so later states in the sweep use it."


@dataclass(frozen=True)
class Sweeps:
    """Iterative evaluation of the policy or, where there is none, value iteration.

    `mistaken` maps slips to what a student might follow instead, with None for the best action.
    """

    mdp: MDP
    gamma: Name
    policy: Policy | None = None
    order: str = SYNCHRONOUS
    mistaken: Mapping[str, Policy | None] | None = None

    def run(self, sheet: Sheet, start: Values, count: int, done: int = 0) -> list[Values]:
        """The first values, and those after each of `count` sweeps, numbered on from `done`."""
        values = [start]
        for n in range(done + 1, done + count + 1):
            values.append(self.sweep(sheet, values[-1], f"V_{n}"))
        return values

    def sweep(self, sheet: Sheet, old: Values, letter: str) -> dict[str, Name]:
        new, newest, in_place = dict[str, Name](), dict(old), self.order == IN_PLACE
        stale, fresh = Backup(self.mdp, self.gamma, old), Backup(self.mdp, self.gamma, newest)
        backup, other = (fresh, stale) if in_place else (stale, fresh)
        rule = EVALUATION if self.policy else ITERATION
        why = WHY_IN_PLACE if in_place else WHY_SYNCHRONOUS
        wrong = {slip: (backup, policy) for slip, policy in self._wrong_policies().items()}
        wrong[STALE_SWEEP if in_place else MIXED_SWEEP] = other, self.policy
        for state in self.mdp.transitions:
            if not (value := sheet.kept(name := f"{letter}({state})")):
                formula, slips = backup.under(state, self.policy)
                others = {slip: partial(_formula, *x, state) for slip, x in wrong.items()}
                value = sheet.step(name, formula, {**slips, **others}, rule, why)
            new[state] = newest[state] = value
        return new

    def _wrong_policies(self) -> Mapping[str, Policy | None]:
        if self.mistaken is not None:
            return self.mistaken
        return {BEST_FOR_POLICY: None} if self.policy else {MEAN_FOR_BEST: self.mdp.uniform()}


def _formula(backup: Backup, policy: Policy | None, state: str) -> Expr:
    return backup.under(state, policy)[0]


def largest_change(sheet: Sheet, name: str, old: Values, new: Values) -> Name:
    """The distance between two sets of values, in the max norm."""
    changes = [new[state] - old[state] for state in new]
    sizes = [op("abs", change) for change in changes]
    slips = {ADDED_CHANGES: total(sizes)}
    numbers = [evaluate(change).number for change in changes]
    if -min(numbers) > max(numbers):
        slips[SIGNED_CHANGE] = joined("max", changes)
    why = "A fall counts as much as a rise, and only the state that moves most matters."
    return sheet.step(name, joined("max", sizes), slips, why=why)


def greedy(
    sheet: Sheet, mdp: MDP, gamma: Name, values: Values, name: str, letter: str = "Q"
) -> dict[str, Words]:
    """Every action that is greedy with respect to the values, in each state."""
    backup = Backup(mdp, gamma, values)
    return {
        s: best_actions(sheet, mdp, s, action_values(sheet, backup, s, letter), name)
        for s in mdp.transitions
    }


def best_actions(sheet: Sheet, mdp: MDP, state: str, q: Mapping[str, Name], name: str) -> Words:
    def rewards() -> dict[str, Expr]:
        return {action: lift(mdp.mean_reward(state, action)) for action in q}

    why = f"In each state, ${tex(Name(name))}$ takes the action with the largest value."
    return sheet.argmax(f"{name}({state})", q, {MYOPIC: rewards}, why=why)
