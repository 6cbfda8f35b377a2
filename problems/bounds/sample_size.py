"""The least N under Hoeffding's bound, and N, epsilon or delta as a formula in the others."""

import math
from collections.abc import Mapping
from typing import Any

from quizrl.answers import Expression, Integer
from quizrl.bank import Draws, Family, Part, Question, givens
from quizrl.notation.evaluate import evaluate
from quizrl.notation.printer import tex
from quizrl.notation.tree import Expr, Name, Rational
from quizrl.theory.bounds import DOMAINS, hoeffding, sample_size, solved_for
from quizrl.worksheet import Sheet, Step

SIZE = Integer(bound=">=")
STORIES = {
    "plain": "A learner picks $g$ from $M$ hypotheses, using $N$ independent examples.",
    "filters": "A team picks a spam filter $g$ from $M$ candidates, using $N$ independent emails.",
    "rules": "A clinic picks a screening rule $g$ from $M$ rules, using $N$ independent records.",
    "contest": "A contest picks the winner $g$ of $M$ entries, using $N$ independent test cases.",
}


class SampleSize(Family):
    title = "Sample size from Hoeffding's bound"
    source = "Learning From Data, section 1.3"
    difficulty = 2
    minutes = 6

    M = givens.whole("the number of hypotheses", 1, 10**100)
    epsilon = givens.number("the tolerance", "(0,1)")
    delta = givens.number("the chance of failure", "(0,1)")
    unknown = givens.option("what to solve the bound for", ["N", "epsilon", "delta"])
    change = givens.option("what the last part changes", ["M", "epsilon", "delta"])
    story = givens.option("the setting", STORIES)
    sides = givens.option("the form of the bound", ["two-sided", "one-sided"], convention=True)

    @property
    def cases(self) -> dict[str, dict[str, Rational]]:
        """The givens for N, and those for N' after the change."""
        first = {"M": Rational(self.M), "epsilon": self.epsilon, "delta": self.delta}
        factor = {"M": Rational(100), "epsilon": Rational(1, 2), "delta": Rational(1, 10)}
        return {"N": first, "N'": first | {self.change: first[self.change] * factor[self.change]}}

    def draw(self, draws: Draws) -> None:
        self.M = draws.choice([8, 10, 20, 25, 40, 50, 64, 100, 200, 500, 1000, 5000])
        self.epsilon = draws.number("0.02 0.04 0.05 0.08 0.1 0.2")
        self.delta = draws.number("0.01 0.02 0.03 0.05 0.1")
        self.unknown = draws.choice(["N", "N", "epsilon", "delta"])
        self.change = draws.choice(["M", "epsilon", "delta"])
        self.story = draws.choice(list(STORIES))

    def solve(self, sheet: Sheet) -> None:
        sample_size(sheet, self.unknown, self.sides == "two-sided", self.cases)

    def suits(self, steps: Mapping[str, Step]) -> bool:
        """Neither bound is so near a whole number that a calculator's rounding would decide."""
        sizes = [evaluate(x).number for s in ("n", "n'") if isinstance(x := steps[s].value, Expr)]
        return all(1 < 10 * (size - size.floor()) < 9 for size in sizes)

    def ask(self) -> Question:
        two_sided = self.sides == "two-sided"
        gap = r"E_\text{out}(g) - E_\text{in}(g)"
        gap = f"|{gap}|" if two_sided else gap
        shown = "epsilon" if self.unknown == "delta" else "delta"
        bound = f"{tex(Name(shown))} = {tex(hoeffding(shown, two_sided)[0])}"
        statement = (
            f"{STORIES[self.story]} By Hoeffding's inequality and the union bound, "
            rf"$\mathbb{{P}}[{gap} > \varepsilon] \le \delta$, where"
            f"\n\n$${bound}.$$\n\nIn numerical parts, round only at the last step."
        )
        others = {name: domain for name, domain in DOMAINS.items() if name != self.unknown}
        formula = Expression(variables=others, bound=">=" if self.unknown == "N" else "")
        first, second = self.cases.values()
        values = ", ".join(f"${tex(Name(name))} = {tex(x)}$" for name, x in first.items())
        changed = f"${tex(Name(self.change))} = {tex(second[self.change])}$"
        unknown = tex(Name(self.unknown))
        return Question(statement, [
            Part(f"Solve this equation for ${unknown}$.", solved_for(self.unknown), formula,
                 3, f"${unknown} =$"),
            Part(f"Find the least whole $N$ that gives this guarantee for {values}.", "N", SIZE),
            Part(f"Find the least whole $N'$ for {changed}, with the rest as in (b).", "N'", SIZE),
        ])  # fmt: skip

    def second_method(self) -> dict[str, Any]:
        from quizrl.reference.bounds import least

        def risk(n: int, case: dict[str, Any]) -> float:
            sides = 2 if self.sides == "two-sided" else 1
            return sides * float(case["M"]) * math.exp(-2 * float(case["epsilon"]) ** 2 * n)

        def enough(case: dict[str, Any]) -> int:
            return least(lambda n: risk(n, case) <= float(case["delta"]))

        cases = [{"M": m, "epsilon": 1 / m, "N": 3 * m * m} for m in (2, 8, 32)]
        points = [case | {"delta": risk(int(case["N"]), case)} for case in cases]
        found = {name: enough(case) for name, case in self.cases.items()}
        return found | {
            solved_for(self.unknown): [(point, point[self.unknown]) for point in points]
        }
