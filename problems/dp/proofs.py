"""Proofs about Bellman operators: one to put in order, one to correct, and two gaps to fill."""

from typing import Any

from quizrl.answers import Expression
from quizrl.bank import Draws, Family, Part, Question, givens, proofs
from quizrl.errors import InputError
from quizrl.notation.printer import tex
from quizrl.notation.tree import Name, Rational
from quizrl.theory.dp.contraction import ONE_REWARD, WHOLE_RANGE
from quizrl.theory.dp.proofs import NOTATION, PROOFS
from quizrl.theory.returns.discounting import DISCOUNTED_FIRST
from quizrl.theory.returns.series import EXTRA_TERM
from quizrl.theory.slips import NO_DISCOUNT
from quizrl.worksheet import Sheet

PAIR = proofs.Pair(PROOFS)
GAMMA, K = Name("gamma"), Name("k")


class Proofs(Family):
    title = "Why dynamic programming works"
    source = "Sutton and Barto, section 4.2; Puterman, section 6.3"
    difficulty = 3
    minutes = 10
    reasoning = True

    low = givens.number("the least reward")
    high = givens.number("the greatest reward")
    c = givens.number("the least that one backup gains", "(0,oo)")
    jumbled, false, flawed, fault = PAIR.givens()

    def draw(self, draws: Draws) -> None:
        self.low, self.high = (Rational(sign * draws.between(2, 30)) for sign in (-1, 1))
        self.c = Rational(draws.between(2, 25))
        PAIR.draw(self, draws)

    def suits(self, steps: Any) -> bool:
        return self.jumbled != self.flawed and self.low != -self.high

    def solve(self, sheet: Sheet) -> None:
        if self.low > self.high:
            raise InputError("low must be at most high.")
        for exercise in PAIR.exercises(self):
            exercise.solve(sheet)
        largest = sheet.given("R_max", max(abs(self.low), abs(self.high)))
        slips = {
            ONE_REWARD: largest * GAMMA**K,
            WHOLE_RANGE: GAMMA**K * (self.high - self.low) / (1 - GAMMA),
        }
        why = (
            r"No reward is larger in size than $R_\text{max}$, so $\|v_0 - v_*\| \le R_\text{max} "
            r"/ (1 - \gamma)$. Each sweep multiplies the error by at most $\gamma$. Both bounds "
            "are met where that reward is paid for ever."
        )
        sheet.step("E", largest * GAMMA**K / (1 - GAMMA), slips, why=why)
        c = sheet.given("c", self.c)
        gain = c * (1 - GAMMA**K) / (1 - GAMMA)
        slips = {
            NO_DISCOUNT: c * K,
            DISCOUNTED_FIRST: GAMMA * gain,
            EXTRA_TERM: c * (1 - GAMMA ** (K + 1)) / (1 - GAMMA),
        }
        why = (
            r"A backup keeps an inequality, and turns an added constant $c$ into $\gamma c$. "
            r"So $k$ backups gain at least $c + \gamma c + \cdots + \gamma^{k-1} c$."
        )
        sheet.step("D", gain, slips, why=why)

    def ask(self) -> Question:
        jumble, flawed = PAIR.exercises(self)
        formula = Expression(variables={"gamma": "(0,1)", "k": "integer>=1"})
        return Question(NOTATION, [
            jumble.part(4),
            flawed.part(2),
            Part(rf"Every reward is between ${tex(self.low)}$ and ${tex(self.high)}$, and "
                 r"$v_0 = 0$. Fill the gap in $\|T^k v_0 - v_*\| \le E$ with the least formula in "
                 r"$\gamma$ and $k$ that holds for every such MDP.", "E", formula),
            Part(rf"Whatever the rewards, suppose that $T_\pi v \ge v + {tex(self.c)}$ in every "
                 r"state. Fill the gap in $T_\pi^k v \ge v + D$ with the greatest formula in "
                 r"$\gamma$ and $k$ that must hold.", "D", formula),
        ])  # fmt: skip

    def second_method(self) -> dict[str, Any]:
        from ._second_methods import worst_cases

        return worst_cases(float(self.low), float(self.high), float(self.c))
