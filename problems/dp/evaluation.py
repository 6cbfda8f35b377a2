"""Sweeps of policy evaluation, synchronous and in place."""

from dataclasses import replace
from typing import Any

from quizrl.answers import Number
from quizrl.bank import Draws, Part, Question, givens
from quizrl.mdp.chains import Vector
from quizrl.mdp.model import MDP, Policy
from quizrl.theory.bellman.backups import given_values
from quizrl.theory.dp.sweeps import OTHER_ORDER, Sweeps, largest_change
from quizrl.theory.slips import BEST_FOR_POLICY
from quizrl.worksheet import Sheet, Slip

from .._mdps.family import MDPFamily
from .._mdps.screening import Screener, attempts, require
from .._mdps.wording import policy_phrase
from .._mdps.worlds import random_policy, random_world
from ._sweeps import ORDER, START, order_in_words, random_start, start_values, sweeps_in_words

NO_STAYING = Slip("evaluation-no-staying", "left out the moves that stay in place")

SHAPES = ("diagram", "diagram", "cycle", "corridor", "slippery", "grid", "grid")


class Evaluation(MDPFamily):
    title = "Iterative policy evaluation"
    source = "Sutton and Barto, section 4.1"
    difficulty = 2
    minutes = 9

    start = START
    sweep = ORDER
    policy = givens.policy()
    sweeps = givens.whole("the number of sweeps", 1, 25, default=2)

    def draw(self, draws: Draws) -> None:
        for shape in attempts(self, draws, SHAPES, self.screen):
            is_walk = shape in ("corridor", "grid")
            discounts = "1 1 0.5" if is_walk else "1 0.5" if shape == "slippery" else "0.5 0.8 0.9"
            self.draw_model(draws, random_world(draws, shape), discounts)
            mixed = draws.sample(self.mdp.states, 0 if shape == "slippery" else 2)
            drawn = random_policy(draws, self.mdp, mixed, "0.5 0.5 0.25 0.75")
            self.policy = self.mdp.uniform() if is_walk else drawn
            self.start = random_start(draws, self.mdp, is_zero=draws.chance(0.6))

    def screen(self, screener: Screener) -> None:
        start, policy = start_values(self.mdp, self.start), self.policy
        other = screener.sweeps(start, policy, OTHER_ORDER[self.sweep])
        values: list[Vector] = [start]
        for _ in range(self.sweeps):
            values.append(screener.sweeps(values[-1], policy, self.sweep))
        changes = [abs(values[-1][s] - values[-2][s]) for s in start]
        require(other != values[1] and max(changes) < sum(changes))

    def solve(self, sheet: Sheet) -> None:
        gamma, slips = sheet.given("gamma", self.gamma), evaluation_slips(self.mdp, self.policy)
        start = given_values(sheet, "V_0", start_values(self.mdp, self.start))
        method = Sweeps(self.mdp, gamma, self.policy, self.sweep, slips)
        *_, before, last = method.run(sheet, start, self.sweeps)
        largest_change(sheet, "Delta", before, last)
        replace(method, order=OTHER_ORDER[self.sweep]).sweep(sheet, start, "W_1")

    def ask(self) -> Question:
        parts = [
            self.values_part(f"Find $V_{{{n + 1}}}$.", f"V_{n + 1}") for n in range(self.sweeps)
        ]
        change = (
            r"Evaluation stops once $\Delta$, the largest absolute change of any value in a sweep, "
            rf"is small. Find $\Delta$ for sweep {self.sweeps}."
        )
        again = (
            f"Suppose instead that sweeps are {order_in_words(self.mdp, OTHER_ORDER[self.sweep])}. "
            "Start again from $V_0$, and find the values $W_1$ after one sweep."
        )
        parts += [Part(change, "Delta", Number(), 1), self.values_part(again, "W_1")]
        setting = f"The policy {policy_phrase(self.policy)}. Evaluate it by sweeps."
        return self.maze_question(
            f"{setting} {sweeps_in_words(self.mdp, self.start, self.sweep)}", parts
        )

    def second_method(self) -> dict[str, Any]:
        model = self.arrays()
        start = model.vector(start_values(self.mdp, self.start))
        values = model.sweeps(start, self.policy, self.sweep, self.sweeps)
        other = model.by_state("W_1", model.sweep(start, self.policy, self.sweep != "in-place"))
        return model.by_sweep(values) | other | {"Delta": max(abs(values[-1] - values[-2]))}


def evaluation_slips(mdp: MDP, policy: Policy) -> dict[str, Policy | None]:
    """What a student might follow in a sweep, in place of the policy."""
    moving = {
        s: {a: p for a, p in policy[s].items() if any(o.state != s for o in row[a])}
        for s, row in mdp.transitions.items()
    }
    is_dropped = moving != policy and all(moving.values())
    return {BEST_FOR_POLICY: None, **({NO_STAYING: moving} if is_dropped else {})}
