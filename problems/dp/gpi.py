"""k evaluation sweeps between improvements, and the two ends of that range."""

from collections.abc import Mapping
from typing import Any

from quizrl.answers import Choice
from quizrl.bank import Draws, Part, Question, givens
from quizrl.bank.topics.mdps import policy_in_words
from quizrl.bank.topics.sweeps import SweepsFamily
from quizrl.bank.topics.worlds import random_mdp, random_policy
from quizrl.theory.dp import greedy, improved, sweep
from quizrl.worksheet import Sheet, Step

OLD_POLICY = "went on evaluating the old policy"
SWAPPED = "mixed up value iteration and policy iteration"
ONE, ENDLESS = "one sweep", "sweeps until the values stop changing"
FIRST = r"\pi_0"
OPTIONS = ("no sweep", ONE, "two sweeps", ENDLESS)
WHY = (
    "One sweep under the greedy policy takes the best action's backup, as value iteration does. "
    "Policy iteration evaluates each policy exactly before it improves it."
)


class GeneralizedPolicyIteration(SweepsFamily):
    title = "Generalized policy iteration"
    source = "Sutton and Barto, section 4.6"
    difficulty = 3
    minutes = 10

    policy = givens.policy()
    k = givens.whole("the evaluation sweeps between improvements", 1, 12)
    method = givens.option("the method asked about", ["value-iteration", "policy-iteration"])

    def draw(self, draws: Draws) -> None:
        self.k = draws.choice([1, 2, 2])
        mdp = random_mdp(
            draws, 3 if self.k == 1 else 2, draws.chance(0.5), 1, scale=2, chances="0.5"
        )
        self.draw_model(draws, mdp, "0.5 0.5 0.8 0.9" if self.k == 1 else "0.5")
        self.policy = random_policy(draws, self.mdp, [])
        self.method = draws.choice(["value-iteration", "policy-iteration"])
        if self.k == 1:
            self.draw_start(draws)

    def solve(self, sheet: Sheet) -> None:
        mdp, k, old = self.mdp, self.k, self.policy
        gamma, values = sheet.given("gamma", self.gamma), self.first_values(sheet)
        for n in range(1, k + 1):
            values = sweep(sheet, mdp, gamma, values, n, old, self.in_place)
        new = improved(old, greedy(sheet, mdp, gamma, values, "pi_1"))
        for n in range(k + 1, 2 * k + 1):
            values = sweep(sheet, mdp, gamma, values, n, new, self.in_place, {OLD_POLICY: old})
        right, wrong = (ONE, ENDLESS) if self.method == "value-iteration" else (ENDLESS, ONE)
        sheet.choose("method", right, {SWAPPED: wrong}, WHY)

    def suits(self, steps: Mapping[str, Step]) -> bool:
        """No two actions tie, and the policy changes."""
        new = {s: steps[f"pi_1({s})"].value for s in self.mdp.states}
        ties = any(isinstance(best, tuple) and len(best) > 1 for best in new.values())
        return not ties and any(new[s] != tuple(self.policy[s]) for s in new)

    def ask(self) -> Question:
        k, sweeps = self.k, "one sweep" if self.k == 1 else f"{self.k} sweeps"
        setting = (
            f"We alternate {sweeps} of policy evaluation with one greedy improvement, which keeps "
            "the old action on a tie. The first policy is "
            f"{policy_in_words(self.policy, FIRST)}. {self.sweeps_in_words()}"
        )
        method = self.method.replace("-", " ")
        parts = [
            self.values_part(rf"Evaluate $\pi_0$ for {sweeps}, and give $V_{{{k}}}$.", f"V_{k}"),
            self.actions_part(rf"Give the policy $\pi_1$ that is greedy for $V_{{{k}}}$.", "pi_1"),
            self.values_part(
                rf"From $V_{{{k}}}$, evaluate $\pi_1$ for {sweeps}, and give $V_{{{2 * k}}}$.",
                f"V_{2 * k}",
            ),
            Part(f"In general, how much evaluation between improvements gives {method}?",
                 "method", Choice(OPTIONS, lettered=True), 1, caption="Letter:"),
        ]  # fmt: skip
        return self.question(setting, parts)

    def second_method(self) -> dict[str, Any]:
        model = self.arrays()
        found: dict[str, Any] = {}
        policy: Any = self.policy
        v = model.vector(self.start_values)
        for n in range(1, 2 * self.k + 1):
            v = model.sweep(v, policy, self.in_place)
            found |= model.by_state(f"V_{n}", v)
            if n == self.k:
                found |= model.by_state("pi_1", best := model.greedy(v))
                policy = {s: {a[0]: 1} for s, a in zip(model.states, best, strict=True)}
        return found
