"""v* and every optimal policy of a small diagram."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from quizrl.answers import Integer, Number
from quizrl.bank import Draws, Part, Question
from quizrl.bank.topics.mdps import MDPFamily, word
from quizrl.bank.topics.worlds import random_mdp
from quizrl.notation.evaluate import evaluate
from quizrl.notation.tree import ZERO, joined, total
from quizrl.theory.optimal import optimal_values
from quizrl.worksheet import Sheet, Step

ADDED = "added the numbers of optimal actions instead of multiplying them"


class Optimal(MDPFamily):
    title = "Optimal values and policies"
    source = "Sutton and Barto, section 3.6"
    difficulty = 2
    minutes = 8

    def draw(self, draws: Draws) -> None:
        mdp = random_mdp(draws, 3, ends=True, random_actions=2, forward=True, scale=2)
        self.draw_model(draws, mdp, "0.5 0.5 0.5 0.75 0.8")
        for state in (
            draws.sample(mdp.states, draws.choice([0, 1, 2, 2, 3])) if self.gamma < 1 else ()
        ):
            # Raise the worse action's rewards, so that the two actions tie.
            q = optimal_values(Sheet(), mdp, Sheet.given("gamma", self.gamma))[state]
            worse, better = sorted(q, key=lambda action: evaluate(q[action]).number)
            gap, row = evaluate(q[better] - q[worse]).number, mdp.transitions[state]
            raised = tuple(o._replace(reward=o.reward + gap) for o in row[worse])
            if gap.q <= 2 and set(raised) != set(row[better]):
                mdp = replace(mdp, transitions={**mdp.transitions, state: {**row, worse: raised}})
        self.mdp = mdp

    def solve(self, sheet: Sheet) -> None:
        q = optimal_values(sheet, self.mdp, sheet.given("gamma", self.gamma))
        why = "An action is optimal when no other in its state has a greater $q_*$."
        counts = [len(sheet.argmax(f"pi_*({s})", q[s], why=why)) for s in self.mdp.states]
        why = "An optimal policy picks any optimal action in each state, independently."
        sheet.step("n", joined("*", counts), {ADDED: total(counts)}, why=why)

    def suits(self, steps: Mapping[str, Step]) -> bool:
        """No optimal value is zero, or the same as another."""
        values = [steps[f"v_*({state})"].value for state in self.mdp.states]
        return len({ZERO, *values}) > len(values)

    def ask(self) -> Question:
        parts: list[Part] = []
        for state in self.mdp.backward_order() or self.mdp.states:
            steps = [*(f"q_*({state},{a})" for a in self.mdp.actions(state)), f"v_*({state})"]
            prompt = f"Find the optimal value of each action in {word(state)}, and of that state."
            parts.append(Part(prompt, steps, Number(), 3 if parts else 2, may_repeat=True))
        count = "Find the number $n$ of deterministic policies that are optimal in every state."
        parts += [
            self.actions_part("List every optimal action in each state.", "pi_*", True, weight=2),
            Part(count, "n", Integer(), 1, may_repeat=True),
        ]
        return self.question("", parts)

    def second_method(self) -> dict[str, Any]:
        model = self.arrays()
        v, count = model.optimal()
        found = model.by_state("v_*", v) | model.by_pair("q_*", model.q(v))
        return found | model.by_state("pi_*", model.greedy(v)) | {"n": count}
