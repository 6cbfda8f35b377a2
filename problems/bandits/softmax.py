"""Boltzmann probabilities at a temperature, and what the temperature does."""

import math
from typing import Any

from quizrl.answers import Number
from quizrl.bank import Draws, Part, Question, givens
from quizrl.errors import InputError
from quizrl.notation.printer import tex
from quizrl.notation.tree import ONE, Name, Operand, op, total
from quizrl.theory.bandits import arguments as arg
from quizrl.theory.bandits import softmax
from quizrl.theory.bandits.estimates import MAX_ARMS, Arms, check_arms, greatest, numbered
from quizrl.theory.bandits.exploration import expected_reward
from quizrl.theory.slips import BASE_TEN
from quizrl.worksheet import Rule, Sheet, Slip

from ._arms import STORIES, BanditFamily, fractions, with_arms

SWAPPED_LIMITS = Slip("swapped-limits", "swapped the limits of high and low temperature")


INVERSE = {
    "estimate": "What estimate would give arm {arm} a probability of one half, all else the same?",
    "temperature": "At what temperature would arm {high} be ${odds}$ times as likely as arm {low}?",
}
LIMITS = {"cold": r"\tau \to 0", "hot": r"\tau \to \infty"}
WHY_LIMIT = {
    "cold": r"As $\tau \to 0$ the greatest weight swamps the rest, so the choice becomes greedy.",
    "hot": r"As $\tau \to \infty$ every weight tends to $e^0 = 1$, so the choice becomes uniform.",
}


def temperature_for(sheet: Sheet, values: Arms, odds: Operand) -> Name:
    """The temperature at which the best arm is `odds` times as likely as the worst."""
    best, worst = greatest(values)[0], greatest({arm: -q for arm, q in values.items()})[0]
    if best == worst:
        raise InputError("Q: equal estimates are equally likely at every temperature")
    gap = values[best] - values[worst]
    slips = {BASE_TEN: gap / op("log", odds, 10), softmax.TIMES_TAU: op("ln", odds) / gap}
    rule = Rule("In a ratio the sum cancels", r"\frac{\pi(a)}{\pi(b)} = e^{(Q(a) - Q(b))/\tau}")
    why = r"Take logarithms, and solve for $\tau$."
    return sheet.step("tau_new", gap / op("ln", odds), slips, rule, why)


def estimate_for_half(sheet: Sheet, weights: Arms, arm: str, tau: Name) -> Name:
    """The estimate at which an arm would be pulled half of the time."""
    rest = total(weight for other, weight in weights.items() if other != arm)
    slips = {BASE_TEN: tau * op("log", rest, 10)}
    if tau.value != ONE:
        slips |= {softmax.NO_TAU: op("ln", rest), softmax.TIMES_TAU: op("ln", rest) / tau}
    why = r"Its weight $e^{Q/\tau}$ must equal the sum of all the other weights."
    return sheet.step("Q_new", tau * op("ln", rest), slips, why=why)


class Softmax(BanditFamily):
    title = "Softmax exploration"
    source = "Sutton and Barto, section 2.8"
    difficulty = 2
    minutes = 7
    calculator = True

    Q = givens.numbers("each arm's estimate", required=True)
    tau = givens.argument(arg.TEMPERATURE)
    inverse = givens.option("what the third part solves for", INVERSE)
    arm = givens.whole("the arm whose estimate is solved for", 1, MAX_ARMS, default=1)
    odds = givens.number("the best arm's odds against the worst, to be reached", "(1,oo)", 2)
    limit = givens.option("the limit of the temperature that is asked", LIMITS)

    def draw(self, draws: Draws) -> None:
        self.tau = draws.number("0.2 0.25 0.4 0.5 2 4 5")
        steps = draws.sample(range(-2, 11), draws.between(3, 4))
        self.Q = fractions(steps, 10 if self.tau < 1 else 2 if self.tau < 3 else 1)
        self.inverse, self.limit = draws.choice(list(INVERSE)), draws.choice(list(LIMITS))
        self.arm, self.odds = draws.between(1, self.size), draws.number("2 3 4 5 10 20")
        self.story = draws.choice(list(STORIES))

    @property
    def size(self) -> int:
        return len(self.Q)

    def solve(self, sheet: Sheet) -> None:
        check_arms(Q=self.Q)
        self.check_arm(self.arm)
        q, tau = numbered("Q({})", self.Q), sheet.given("tau", self.tau)
        weights = softmax.weights(sheet, q, tau)
        expected_reward(sheet, "r", softmax.probabilities(sheet, weights), q)
        if self.inverse == "estimate":
            estimate_for_half(sheet, weights, str(self.arm), tau)
        else:
            temperature_for(sheet, q, self.odds)
        cold, hot = op("max", *q.values()), total(q.values()) / len(q)
        right, wrong = (cold, hot) if self.limit == "cold" else (hot, cold)
        sheet.step("r_limit", right, {SWAPPED_LIMITS: wrong}, why=WHY_LIMIT[self.limit])

    def ask(self) -> Question:
        statement = (
            f"{self.opening()} The agent picks an arm by the softmax (Boltzmann) distribution over "
            rf"its estimates, at the temperature $\tau = {tex(self.tau)}$."
        )
        high, low = (self.Q.index(pick(self.Q)) + 1 for pick in (max, min))
        odds = tex(self.odds)
        inverse = INVERSE[self.inverse].format(arm=self.arm, high=high, low=low, odds=odds)
        parts = [
            self.each_arm("Find the probability that each arm is pulled next.", "pi({})", 4),
            Part("Find that pull's expected reward $r$, if the estimates are the true values.",
                 "r", Number()),
            Part(inverse, "Q_new" if self.inverse == "estimate" else "tau_new", Number()),
            Part(f"With the table's estimates, what does $r$ tend to as ${LIMITS[self.limit]}$?",
                 "r_limit", Number(), 1, may_repeat=True),
        ]  # fmt: skip
        return with_arms(statement, {"Estimate $Q(a)$": self.Q}, parts)

    def second_method(self) -> dict[str, Any]:
        from . import _second_methods as reference

        q, tau, i = reference.floats(self.Q), float(self.tau), self.arm - 1
        pi, far = (reference.softmax(q, x) for x in (tau, 1e-6 if self.limit == "cold" else 1e15))
        found = reference.by_arm("pi({})", pi) | {"r": pi @ q, "r_limit": round(far @ q, 12)}
        log_odds = math.log(pi.max() / pi.min())
        found["tau_new"] = tau * log_odds / math.log(self.odds)
        return found | {"Q_new": q[i] - tau * math.log(pi[i] / (1 - pi[i]))}
