"""The base of the families that ask for some returns of one reward sequence."""

from typing import Any

from quizrl.answers import Number
from quizrl.bank import Draws, Family, Part, Question, givens
from quizrl.errors import InputError
from quizrl.notation.printer import tex
from quizrl.notation.tree import Rational
from quizrl.theory.arguments import DISCOUNT
from quizrl.theory.returns.discounting import DISCOUNTED_FIRST, EXTRA_POWER, returns
from quizrl.theory.returns.rewards import FIRST_REWARD, MAX_REWARDS, offset
from quizrl.theory.slips import NO_DISCOUNT
from quizrl.worksheet import Sheet

from ._wording import LAYOUTS, listed, return_in_words


class ReturnsFamily(Family):
    """Some returns of one reward sequence, and then a small change to it."""

    source = "Sutton and Barto, section 3.3"
    difficulty = 1
    minutes = 5

    gamma = givens.argument(DISCOUNT)
    rewards = givens.rewards("the rewards")
    times = givens.numbers("the times t whose returns are asked; by default, all")
    change = givens.option("a change to ask about", ["none", "bonus", "earlier", "delay"])
    amount = givens.number("the size of the bonus, or the earlier reward", default=1)
    layout = givens.option("how the rewards are shown", LAYOUTS)
    first = givens.argument(FIRST_REWARD, convention=True)

    @property
    def asked(self) -> list[int]:
        """The times that are asked, latest first."""
        count = len(self.rewards.prefix)
        last = max(count, 2) if self.rewards.cycle else count - 1
        if any(t.q != 1 or not 0 <= t <= (MAX_REWARDS if self.rewards.cycle else count)
               for t in self.times):  # fmt: skip
            raise InputError("times: each must be a whole number, from 0 to the last time step")
        return sorted({int(t.p) for t in self.times} or range(last + 1), reverse=True)

    def draw_question(self, draws: Draws, latest: int) -> None:
        """Ask for a late return, a middle one and the first, and then for a change."""
        middle = [draws.between(1, latest - 1)] if latest > 1 else []
        self.times = tuple(map(Rational, [max(latest, 0), *middle, 0]))
        self.change = draws.choice(["bonus", "earlier", "delay"])
        self.amount = draws.number("2 4 5 8 10 20")
        self.layout = draws.choice(LAYOUTS)

    def solve(self, sheet: Sheet) -> None:
        gamma, extra = sheet.given("gamma", self.gamma), self.amount
        g = returns(sheet, self.rewards, gamma, self.asked[0], offset(self.first))[0]
        if self.change == "bonus":
            if len(self.rewards.prefix) < 3 and not self.rewards.cycle:
                raise InputError("change: a bonus is on the third reward, and there is none")
            slips = {EXTRA_POWER: g + gamma**3 * extra, NO_DISCOUNT: g + extra}
            why = "The third reward is discounted twice, and no other reward changes."
            sheet.step("G'", g + gamma**2 * extra, slips, why=why)
        elif self.change == "earlier":
            slips = {DISCOUNTED_FIRST: gamma * (extra + g), NO_DISCOUNT: extra + g}
            sheet.step("G'", extra + gamma * g, slips, why="This is one more step backward.")
        elif self.change == "delay":
            why = "Every reward is discounted twice more."
            sheet.step("G'", gamma**2 * g, {EXTRA_POWER: gamma**3 * g}, why=why)

    def question(self, story: str, ending: str) -> Question:
        """The story, the rewards as a list or a table, and how they end."""
        prefix = self.rewards.prefix
        shown = f"The rewards, in order, are{listed(prefix, self.first, self.layout)}"
        statement = (
            f"{story} {shown if prefix else ''}{ending} {return_in_words(self.first, self.gamma)}"
        )
        parts = [Part(f"Find $G_{{{t}}}$.", f"G_{t}", Number()) for t in self.asked]
        changes = {
            "bonus": f"$R_{2 + offset(self.first)}$ alone were larger by ${tex(self.amount)}$",
            "earlier": f"one more step, with reward ${tex(self.amount)}$, came before all these",
            "delay": "two more steps, each with reward $0$, came before all these",
        }
        if self.change in changes:
            prompt = "Find the return $G'$ of the new sequence."
            parts.append(Part(f"Suppose that {changes[self.change]}. {prompt}", "G'", Number()))
        return Question(statement, parts)

    def second_method(self) -> dict[str, float]:
        from ._second_methods import discounted_sum

        stream = [*self.rewards.prefix, *self.rewards.cycle * 2000, *[Rational(0)] * 3]
        changed: dict[str, list[Any]] = {
            "bonus": [*stream[:2], stream[2] + self.amount, *stream[3:]],
            "earlier": [self.amount, *stream],
            "delay": [0, 0, *stream],
        }
        found = {f"G_{t}": discounted_sum(stream[t:], self.gamma) for t in self.asked}
        return found | {"G'": discounted_sum(changed.get(self.change, []), self.gamma)}
