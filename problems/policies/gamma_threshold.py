"""The discounts for which a policy is optimal."""

from collections.abc import Mapping
from typing import Any

from quizrl.answers import Choice, Condition, Expression
from quizrl.bank import Draws, Family, Part, Question, givens
from quizrl.bank.topics.routes import in_words, random_routes, routes_figure
from quizrl.notation.printer import tex
from quizrl.notation.tree import Name, Num, Op, Rational, op, put_in, substitute
from quizrl.theory.returns import closed_form
from quizrl.theory.rewards import Rewards
from quizrl.worksheet import Sheet, Step

GAMMA = {"gamma": "[0,1)"}
TIE = "got wrong whether the discount at which the policies tie belongs"
REVERSED = "turned the inequality round"


class GammaThreshold(Family):
    title = "When is a policy optimal?"
    source = "Sutton and Barto, section 3.6"
    difficulty = 3
    minutes = 8

    left = givens.rewards("the rewards of always going left, as in 4 or 0, 2, 2, ...")
    right = givens.rewards("the rewards of always going right, as in (0, 2), ...")
    policy = givens.option("the policy asked about", ["left", "right"])
    claim = givens.option("what is asked of it", ["optimal", "strictly-better"])
    gamma = givens.number("a discount at which to choose", "[0,1)", default=0)

    @property
    def routes(self) -> dict[str, Rewards]:
        return {"left": self.left, "right": self.right}

    def draw(self, draws: Draws) -> None:
        self.left, self.right = random_routes(draws)
        self.policy = draws.choice(["left", "right"])
        self.claim = draws.choice(["optimal", "optimal", "strictly-better"])
        self.gamma = draws.number("0.2 0.25 0.4 0.5 0.6 0.75 0.8 0.9")

    def solve(self, sheet: Sheet) -> None:
        v = {
            a: sheet.step(f"v_{a}(S)", *closed_form(rewards, Name("gamma")), why=in_words(rewards))
            for a, rewards in self.routes.items()
        }
        mine, other = v[self.policy], v["right" if self.policy == "left" else "left"]
        sign, near = (">=", ">") if self.claim == "optimal" else (">", ">=")
        slips = {TIE: op(near, mine, other), REVERSED: op(sign, other, mine)}
        why = r"Only $S$ has a choice, so compare there, and solve for $\gamma$."
        sheet.where("range", op(sign, mine, other), "gamma", GAMMA["gamma"], slips, why)
        at = {"gamma": Num(self.gamma)}
        values = {
            a: sheet.step(f"v_{a}", substitute(put_in(x), at), using=[x]) for a, x in v.items()
        }
        sheet.argmax("pi_*(S)", values)

    def suits(self, steps: Mapping[str, Step]) -> bool:
        """One threshold inside the range, which is a simple fraction or the root of one."""
        match steps["range"].value:
            case Op("<" | "<=" | ">" | ">=", (_, Num(end) | Op("sqrt", (Num(end),)))):
                return bool(end > 0 and end.q <= 12)
        return False

    def ask(self) -> Question:
        statement = (
            r"An agent starts in $S$, the only state with a choice. The policy $\pi_\text{left}$ "
            r"always goes left there, and $\pi_\text{right}$ always goes right. "
            r"Moves are deterministic, "
            r"each reward is paid on the move itself, and the discount $\gamma$ lies in $[0, 1)$."
        )
        ends = " The task ends in $T$." * (not self.left.cycle or not self.right.cycle)
        claim = (
            "optimal, ties included" if self.claim == "optimal" else "strictly the better policy"
        )
        formula = Expression(variables=GAMMA, forbid=("sum",))
        parts = [
            Part(rf"Find the value of $S$ under $\pi_\text{{{a}}}$, in closed form in $\gamma$.",
                 f"v_{a}(S)", formula, may_repeat=True)
            for a in ("left", "right")
        ] + [
            Part(rf"For which $\gamma$ is $\pi_\text{{{self.policy}}}$ {claim}?",
                 "range", Condition(variables=GAMMA, solved=True), 4, caption="Condition:"),
            Part(rf"List every optimal action in $S$ when $\gamma = {tex(self.gamma)}$.",
                 "pi_*(S)", Choice(("left", "right"), every=True)),
        ]  # fmt: skip
        return Question(statement + ends, parts, routes_figure(self.routes))

    def second_method(self) -> dict[str, Any]:
        from quizrl.reference.returns import discounted_sum

        def v(gamma: Rational) -> dict[str, float]:
            streams = {a: [*r.prefix, *r.cycle * 1500] for a, r in self.routes.items()}
            return {a: discounted_sum(stream, gamma) for a, stream in streams.items()}

        def best(values: dict[str, float]) -> tuple[str, ...]:
            return tuple(a for a in values if values[a] > max(values.values()) - 1e-9)

        grid = [({"gamma": g}, v(g)) for g in (Rational(n, 60) for n in range(58))]
        allowed = [(self.policy,), *[("left", "right")] * (self.claim == "optimal")]
        found: dict[str, Any] = {f"v_{a}(S)": [(at, x[a]) for at, x in grid] for a in self.routes}
        found["range"] = [(at, best(values) in allowed) for at, values in grid]
        return found | {"pi_*(S)": best(v(self.gamma))}
