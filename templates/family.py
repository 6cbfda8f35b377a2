"""A reward that is paid for some steps, beside the same reward for ever."""

from quizrl.answers import Number
from quizrl.bank import Draws, Family, Part, Question, givens
from quizrl.notation.printer import tex
from quizrl.worksheet import Rule, Sheet

SERIES = Rule("A geometric series", r"c + \gamma c + \gamma^2 c + \cdots = \frac{c}{1 - \gamma}")
STORIES = {"lease": "A leased machine", "licence": "A licence", "stall": "A market stall"}


class Annuity(Family):
    title = "A reward that runs out"
    source = "Sutton and Barto, section 3.3"
    difficulty = 1  # 1 to 3
    minutes = 4

    # All that the text and the keys depend on. `quizrl solve` and blueprints can set these.
    gamma = givens.number("the discount", "[0,1)")
    reward = givens.whole("the reward at each step", 1, 1000)
    n = givens.whole("the number of steps that pay", 1, 100)
    story = givens.option("the setting", STORIES)

    def draw(self, draws: Draws) -> None:
        self.gamma = draws.number("0.5 0.6 0.8 0.9")
        self.reward = draws.between(2, 40)
        self.n = draws.between(2, 3)
        self.story = draws.choice(list(STORIES))

    def solve(self, sheet: Sheet) -> None:
        """Each formula, with its slips. Go on with what `step` returns: that is follow-through."""
        gamma, r = sheet.given("gamma", self.gamma), sheet.given("R", self.reward)
        slips = {"discounted the first reward": gamma * r / (1 - gamma)}
        endless = sheet.step("G", r / (1 - gamma), slips, SERIES)
        slips = {"took away one reward too few": endless - gamma ** (self.n + 1) * endless}
        why = "Take away the rewards that no longer come: the same series, begun later."
        sheet.step("G'", endless - gamma**self.n * endless, slips, why=why)

    def ask(self) -> Question:
        statement = (
            f"{STORIES[self.story]} pays a reward of ${self.reward}$ at every step. "
            rf"The discount is $\gamma = {tex(self.gamma)}$, and the first reward counts in full."
        )
        parts = [
            Part("Find the return $G$, if it pays for ever.", "G", Number()),
            Part(f"Find the return $G'$, if it pays only ${self.n}$ times.", "G'", Number()),
        ]
        return Question(statement, parts)

    def second_method(self) -> dict[str, float]:
        """Each asked step by another route. `quizrl bank check` compares the two."""
        terms = [self.reward * float(self.gamma) ** k for k in range(5000)]
        return {"G": sum(terms), "G'": sum(terms[: self.n])}
