"""Sweeps of value iteration, then the greedy policy."""

from collections.abc import Mapping
from typing import Any

from quizrl.bank import Draws, Question, givens
from quizrl.bank.topics.sweeps import SweepsFamily
from quizrl.bank.topics.worlds import random_mdp
from quizrl.theory.dp import greedy, sweep
from quizrl.worksheet import Sheet, Step


class ValueIteration(SweepsFamily):
    title = "Value iteration"
    source = "Sutton and Barto, section 4.4"
    difficulty = 2
    minutes = 9

    sweeps = givens.whole("the number of sweeps", 1, 25, default=2)

    def draw(self, draws: Draws) -> None:
        size = draws.between(2, 3)
        mdp = random_mdp(draws, size, draws.chance(0.6), 4 - size, scale=2, chances="0.5")
        self.draw_model(draws, mdp, "0.5 0.5 0.5 0.8 0.9")
        if size == 2 or draws.chance(0.3):
            self.draw_start(draws)

    def solve(self, sheet: Sheet) -> None:
        gamma, values = sheet.given("gamma", self.gamma), self.first_values(sheet)
        for n in range(1, self.sweeps + 1):
            values = sweep(sheet, self.mdp, gamma, values, n, in_place=self.in_place)
        greedy(sheet, self.mdp, gamma, values, "pi")

    def suits(self, steps: Mapping[str, Step]) -> bool:
        """No two actions tie."""
        return all(len(s.value) == 1 for s in steps.values() if isinstance(s.value, tuple))

    def ask(self) -> Question:
        last = self.sweeps
        parts = [self.values_part(f"Find $V_{{{n}}}$.", f"V_{n}") for n in range(1, last + 1)]
        prompt = rf"Give a policy $\pi$ that is greedy with respect to $V_{{{last}}}$."
        setting = f"Run value iteration. {self.sweeps_in_words()}"
        return self.question(setting, [*parts, self.actions_part(prompt, "pi")])

    def second_method(self) -> dict[str, Any]:
        model = self.arrays()
        found: dict[str, Any] = {}
        v = model.vector(self.start_values)
        for n in range(1, self.sweeps + 1):
            v = model.sweep(v, None, self.in_place)
            found |= model.by_state(f"V_{n}", v)
        return found | model.by_state("pi", model.greedy(v))
