"""Values and the best policy when probabilities and rewards are letters."""

from functools import partial
from typing import Any

from quizrl.answers import Condition, Equation, Expression
from quizrl.bank import Draws, Family, Part, Question, givens
from quizrl.errors import InputError
from quizrl.mdp.diagram import arrows_figure
from quizrl.mdp.model import Arrow
from quizrl.notation.evaluate import evaluate
from quizrl.notation.printer import tex
from quizrl.notation.tree import (
    ONE,
    Expr,
    Name,
    Num,
    Rational,
    lift,
    names_in,
    op,
    put_in,
    substitute,
    walk,
)
from quizrl.render.figures import listing
from quizrl.theory.bellman import parameters
from quizrl.theory.bellman.backups import equation_of
from quizrl.theory.slips import REVERSED
from quizrl.worksheet import Sheet
from quizrl.worksheet.sheet import reduced

from .._mdps.wording import word
from .._mdps.worlds import STORIES

P, R = Name("p"), Name("r")
LETTERS = {"p": "[0,1]", "r": "real"}
TRIES = 50


class Parameters(Family):
    title = "Values with probabilities and rewards as letters"
    source = "Sutton and Barto, sections 3.5 and 3.6"
    difficulty = 3
    minutes = 10

    transitions = givens.of(
        "the outcomes in p and r, as in {A: {go: [[p, A, r], [1 - p, T, 0]], stop: [[1, T, 2]]}}",
        partial(parameters.read_transitions, letters="pr"),
        parameters.write_transitions,
    )
    gamma = givens.number("the discount", "[0,1)")
    r = givens.number("the value of r in the last part")

    @property
    def start(self) -> str:
        """The one state with a choice."""
        choices = [s for s, row in self.transitions.items() if len(row) > 1]
        if len(choices) != 1 or len(self.transitions[choices[0]]) != 2:
            raise InputError("transitions: give one state two actions, and every other state one")
        return choices[0]

    def policy(self, number: int) -> dict[str, str]:
        return {
            s: list(row)[number - 1 if s == self.start else 0]
            for s, row in self.transitions.items()
        }

    def draw(self, draws: Draws) -> None:
        """The sure action is worth something between the other's outcomes, so either may win."""
        story = draws.choice(STORIES)
        (a, b, _), end, (risky, safe) = story.states, story.terminal, draws.shuffled(story.actions)
        back, ways = draws.choice(
            [(a, (b, end)), (a, (a, b)), (end, (a, b)), (b, (a, b)), (a, (b, end))]
        )
        first, second = draws.shuffled(ways)
        for _ in range(TRIES):
            self.gamma, self.r = draws.number("1/2 1/2 2/3 3/4 4/5"), Rational(draws.between(2, 9))
            x, y, sure = map(Rational, draws.sample(range(-4, 9), 3))
            g, r = self.gamma, self.r
            later = (r + g * sure) / (1 - g**2) if back == a else r / (1 - g) if back == b else r
            v = {a: sure + g * later, b: later, end: Rational(0)}
            high, low = x + g * v[first], y + g * v[second]
            if high != low and 0 < (tie := (v[a] - low) / (high - low)) < 1 and tie.q <= 12:
                break
        outcomes = (Arrow(P, first, lift(x)), Arrow(1 - P, second, lift(y)))
        self.transitions = {
            a: {risky: outcomes, safe: (Arrow(ONE, b, lift(sure)),)},
            b: {draws.choice(story.actions): (Arrow(ONE, back, R),)},
        }

    def suits(self, steps: Any) -> bool:
        return set(names_in(steps[f"v_1({self.start})"].value)) == set(LETTERS) and any(
            0 < x.value < 1 for x in walk(steps["range"].value) if isinstance(x, Num)
        )

    def solve(self, sheet: Sheet) -> None:
        s, gamma, values = self.start, sheet.given("gamma", self.gamma), []
        for n in (1, 2):
            equations = parameters.equations(
                sheet, self.transitions, self.policy(n), gamma, f"v_{n}", s
            )
            values.append(parameters.values(sheet, equations)[f"v_{n}({s})"])
        one, two = (reduced(substitute(put_in(v), {"r": lift(self.r)})) for v in values)
        why = (
            f"There are only these two deterministic policies, so compare their values at "
            f"$r = {tex(self.r)}$. At a tie, both are optimal."
        )
        slips = {REVERSED: op("<=", one, two)}
        sheet.where("range", op(">=", one, two), "p", LETTERS["p"], slips, why, values)

    def ask(self) -> Question:
        s, rows = self.start, self.transitions
        ends = parameters.terminal_states(rows)
        opening = next((x for x in STORIES if set(rows) <= set(x.states)), STORIES[0]).opening
        ending = (
            f"ends in {listing(list(map(word, ends)))}, where the value is $0$"
            if ends
            else "never ends"
        )
        one, two = map(word, rows[s])
        statement = (
            f"{opening} The probability $p$ lies in $[0, 1]$, and the reward $r$ is any number. "
            f"Each reward is paid on the move itself. The task {ending}. The discount is "
            rf"$\gamma = {tex(self.gamma)}$. In {word(s)}, the policy $\pi_1$ takes {one} and "
            rf"$\pi_2$ takes {two}. Their values are $v_1$ and $v_2$."
        )
        first, second = Name(f"v_1({s})"), Name(f"v_2({s})")
        equation = Equation(
            variables={f"v_1({x})": "real" for x in rows} | LETTERS,
            constants={f"v_1({x})": "0" for x in ends},
            subject=first.text,
            boxed=True,
        )
        formula, condition = (
            Expression(variables=LETTERS),
            Condition(variables={"p": LETTERS["p"]}, solved=True),
        )
        return Question(statement, [
            Part(f"Write the Bellman equation for ${tex(first)}$, in state values, $p$ and $r$.",
                 equation_of(first), equation, caption=f"${tex(first)} =$", reasoning=True),
            *(Part(f"Find ${tex(v)}$ as a formula with no other letters than $p$ and $r$.",
                   v.text, formula, weight, reasoning=True)
              for v, weight in ((first, 4), (second, 3))),
            Part(rf"Let $r = {tex(self.r)}$. For which $p$ is $\pi_1$ optimal? It may tie with "
                 r"$\pi_2$.", "range", condition, caption="Condition:"),
        ], arrows_figure(rows, ends))  # fmt: skip

    def second_method(self) -> dict[str, Any]:
        from ._second_methods.equations import in_letters

        def at(p: Rational, r: Rational) -> Any:
            def number(x: Expr) -> Rational:
                return evaluate(x, {"p": p, "r": r}).number

            rows = self.transitions.items()
            return {
                s: {a: [(number(c), to, number(x)) for c, to, x in xs] for a, xs in row.items()}
                for s, row in rows
            }

        return in_letters(at, self.gamma, self.r, self.start, [self.policy(1), self.policy(2)])
