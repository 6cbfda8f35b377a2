"""Upper confidence bounds (Sutton and Barto, section 2.7)."""

from collections.abc import Mapping
from dataclasses import dataclass

from quizrl.answers.kind import Words
from quizrl.notation.printer import tex
from quizrl.notation.tree import INFINITY, ONE, ZERO, Expr, Name, Operand, op, total
from quizrl.theory.bandits.estimates import INCREMENT, Arms, next_arm
from quizrl.theory.slips import BASE_TEN, NO_ROOT
from quizrl.worksheet import Rule, Sheet, Slip

SWAPPED_COUNTS = Slip("swapped-counts", "swapped t and the arm's count")
LOST_TWO = Slip("lost-two", "lost the 2 in the bonus")
C_INSIDE = Slip("c-inside", "put c under the square root")
T_OFF = Slip("t-off", "took t to be one more or one less than the question says")
T_STILL = Slip("t-still", "did not advance t")
NO_BONUS = Slip("no-bonus", "picked the arm of highest estimate, without its bonus")
ROUNDED_DOWN = Slip("ucb-rounded-down", "rounded the number of pulls down")


def bonus(t: Expr, n: Expr, c: Name | None) -> tuple[Expr, dict[str, Expr]]:
    """Sutton and Barto's bonus, or with no `c` that of UCB1; and its slips."""

    def width(log: Expr, count: Expr) -> Expr:
        return c * op("sqrt", log / count) if c else op("sqrt", 2 * log / count)

    log = op("ln", t)
    slips = {
        BASE_TEN: width(op("log", t, 10), n),
        SWAPPED_COUNTS: width(op("ln", n), t),
        NO_ROOT: (c or 2) * log / n,
    }
    if c is None:
        slips[LOST_TWO] = op("sqrt", log / n)
    elif c.value != ONE:
        slips[C_INSIDE] = op("sqrt", c * log / n)
    return width(log, n), slips


@dataclass(frozen=True)
class UCBRound:
    """What UCB knows before a pull. `mark` is added to the names of a later round's steps."""

    means: Arms
    counts: Arms
    t: Name
    c: Name | None
    mark: str = ""

    @classmethod
    def first(
        cls, sheet: Sheet, means: Arms, counts: Arms, c: Name | None, time: str
    ) -> "UCBRound":
        pulls = total(counts.values())
        right, wrong = (pulls, pulls + 1) if time == "pulls" else (pulls + 1, pulls)
        return cls(means, counts, sheet.step("t", right, {T_OFF: wrong}), c)

    def indices(self, sheet: Sheet) -> dict[str, Name]:
        """Each arm's estimate plus its bonus (equation 2.10)."""
        general = bonus(Name("t"), Name("N(a)"), self.c)[0]
        rule = Rule("An index is the estimate plus a bonus", f"U(a) = Q(a) + {tex(general)}")
        found = {}
        for arm, mean in self.means.items():
            name = f"U{self.mark}({arm})"
            if self.counts[arm].value == ZERO:
                why = "An untried arm comes before any other."
                found[arm] = sheet.step(name, INFINITY, why=why)
                continue
            extra, slips = bonus(self.t, self.counts[arm], self.c)
            wrong = {slip: mean + x for slip, x in slips.items()}
            found[arm] = sheet.step(name, mean + extra, wrong, rule)
        return found

    def pick(self, sheet: Sheet, indices: Mapping[str, Name]) -> Words:
        name = f"A{self.mark}"
        if untried := tuple(arm for arm, index in indices.items() if index.value == INFINITY):
            why = "An infinite index is the greatest."
            return sheet.select(name, untried, why=why, using=list(indices.values()))
        why = "UCB pulls the arm of greatest index, whether or not its estimate is the greatest."
        return next_arm(sheet, name, indices, {NO_BONUS: self.means}, why)

    def after(self, sheet: Sheet, pulled: str, reward: Operand) -> "UCBRound":
        """The next round, once an arm has paid this reward."""
        means, counts = dict(self.means), dict(self.counts)
        why = f"Only arm {pulled}'s count and estimate change, but $t$ grows for every arm."
        t = sheet.step("t'", self.t + 1, {T_STILL: self.t}, why=why)
        q, error = means[pulled], sheet.given("R", reward) - means[pulled]
        n = counts[pulled] = sheet.step(f"N'({pulled})", counts[pulled] + 1)
        means[pulled] = sheet.step(f"Q'({pulled})", q + error / n, rule=INCREMENT)
        return UCBRound(means, counts, t, self.c, "'")

    def pulls_for(self, sheet: Sheet, width: Name) -> Name:
        """The least count at which an arm's bonus, at this `t`, is at most `width`."""
        scale = self.c**2 if self.c else 2
        why = (
            f"Set the bonus of a count $x$ equal to the limit ${tex(width)}$, square, and solve. "
            "More pulls give a smaller bonus, and a count is whole, so round up."
        )
        slips = {BASE_TEN: scale * op("log", self.t, 10) / width**2}
        least = sheet.step("x", scale * op("ln", self.t) / width**2, slips, why=why)
        return sheet.step("n", op("ceil", least), {ROUNDED_DOWN: op("floor", least)})
