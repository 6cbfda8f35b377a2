"""The VC bound in a stated form, and whether it says anything."""

import math
from typing import Any

from quizrl.answers import Choice, Integer, Number
from quizrl.bank import Draws, Family, Part, Question, givens
from quizrl.bank.topics.models import MODELS
from quizrl.errors import InputError
from quizrl.notation.printer import tex
from quizrl.notation.tree import Name, op
from quizrl.theory import bounds
from quizrl.worksheet import Sheet

ABOVE_ONE = "read a bound of 1 or more as if it said something"
WHY = "An error rate is never above 1, so only a bound below 1 says anything."


class VCBound(Family):
    title = "The VC bound"
    source = "Learning From Data, section 2.1.4"
    difficulty = 2
    minutes = 7

    d = givens.whole("the VC dimension", 1, 300)
    N = givens.whole("the number of examples", 1, 10**12)
    delta = givens.number("the chance of failure", "(0,1)")
    E_in = givens.number("the training error", "[0,1]", default=0)
    model = givens.option("how the VC dimension is told", MODELS)
    vc_form = givens.option("the form of the bound", ["lfd", "vapnik"], convention=True)
    growth = givens.option("what stands in for m(N)", bounds.GROWTH_BOUNDS, convention=True)

    def draw(self, draws: Draws) -> None:
        self.d = draws.between(2, 8)
        fitting = [
            name for name, model in MODELS.items() if name != "stated" and model.fits(self.d)
        ]
        self.model = draws.choice(fitting)
        sizes = [100, 150, 200, 250, 400, 500, 1000, 2000, 5000, 10000]
        self.N = draws.choice(sizes) // (1 if self.vc_form == "lfd" else 10)
        self.delta = draws.number("0.01 0.02 0.05 0.1")
        self.E_in = draws.number("0.04 0.06 0.08 0.12 0.15 0.2 0.25")

    def solve(self, sheet: Sheet) -> None:
        if self.vc_form == "vapnik" and self.d > 2 * self.N:
            raise InputError("Vapnik's form holds only where 2N is at least d")
        d = MODELS[self.model].dimension(sheet, self.d)
        n, delta = sheet.given("N", self.N), sheet.given("delta", self.delta)
        epsilon = bounds.vc_margin(sheet, d, n, delta, self.growth if self.vc_form == "lfd" else "")
        bound = sheet.step("b", sheet.given("E_in", self.E_in) + epsilon)
        says = "yes" if sheet.holds(test := op("<", bound, 1)) else "no"
        sheet.choose("informative", says, {ABOVE_ONE: "yes"}, WHY, test)

    def ask(self) -> Question:
        d, n, delta, lfd = Name("d_VC"), Name("N"), Name("delta"), self.vc_form == "lfd"
        margin = bounds.vc_formula(d, n, delta, Name("m_H(2N)") if lfd else None)[0]
        stand_in = tex(bounds.GROWTH_BOUNDS[self.growth](Name("n"), d))
        statement = (
            f"{MODELS[self.model].sentence(self.d)} It is trained on $N = {self.N}$ examples, and "
            rf"reaches $E_\text{{in}} = {tex(self.E_in)}$. Take $\delta = {tex(self.delta)}$. "
            r"With probability at least $1 - \delta$, "
            r"$E_\text{out} \le E_\text{in} + \varepsilon$, "
            f"where\n\n$$\\varepsilon = {tex(margin)}.$$"
        )
        growth = rf"Take $m_\mathcal{{H}}(n) = {stand_in}$ for all $n$. Find $m_\mathcal{{H}}(2N)$"
        parts = [
            Part("Find the VC dimension.", "d_VC", Integer(), 1, may_repeat=True),
            Part(f"{growth}, to 3 significant digits or more.", "m_H(2N)",
                 Number(approximate=True, bound="<=", forbid=("sum", "B"))),
            Part(r"Find $\varepsilon$.", "epsilon", Number(), 4),
            Part(r"Find the resulting upper bound $b$ on $E_\text{out}$.", "b", Number(bound="<=")),
            Part("Does this bound tell us anything about the error rate? Answer yes or no.",
                 "informative", Choice(("yes", "no")), 1, caption="Answer:"),
        ]  # fmt: skip
        skipped = {"d_VC": self.model == "stated", "m_H(2N)": not lfd}
        return Question(statement, [part for part in parts if not skipped.get(str(part.steps))])

    def second_method(self) -> dict[str, Any]:
        d, n, delta = self.d, self.N, float(self.delta)
        binomials = sum(math.comb(2 * n, i) for i in range(d + 1))
        m = binomials if self.growth == "binomials" else (2 * n) ** d + (self.growth != "power")
        lfd = 8 * (math.log(4 * m) - math.log(delta))
        vapnik = d * (1 + math.log(2 * n / d)) + math.log(4 / delta)
        epsilon = math.sqrt((lfd if self.vc_form == "lfd" else vapnik) / n)
        b = float(self.E_in) + epsilon
        says = ("yes" if b < 1 else "no",)
        return {"d_VC": d, "m_H(2N)": m, "epsilon": epsilon, "b": b, "informative": says}
