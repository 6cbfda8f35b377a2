"""Adding a constant to every reward (Sutton and Barto, exercises 3.15 and 3.16)."""

from collections.abc import Mapping

from quizrl.notation.tree import Expr, Name, Rational, lift, op, power, put_in, substitute, total
from quizrl.theory.returns.discounting import DISCOUNTED_FIRST
from quizrl.theory.returns.expected import best_of, whole_return
from quizrl.theory.returns.inverse import solution
from quizrl.theory.returns.rewards import Rewards
from quizrl.theory.slips import REVERSED
from quizrl.worksheet import Rule, Sheet, Slip

AS_CONTINUING = Slip("as-continuing", "added the constant for ever, as if the episode never ended")
ONLY_ONCE = Slip(
    "shift-only-once", "added the constant to the return once, instead of to every reward"
)
UNDISCOUNTED = Slip("undiscounted", "did not discount the added constant")
WITH_TIE = Slip("with-tie", "included the constant at which the routes tie")
AS_EPISODIC = Slip("as-episodic", "ranked the routes as in the episodic task")

FOR_EVER = Rule(
    "Where the rewards never end, a return rises by",
    r"c + \gamma c + \gamma^2 c + \cdots = \frac{c}{1 - \gamma}",
)
UNTIL_THE_END = Rule(
    "With $n$ rewards to come, a return rises by", r"c\,(1 + \gamma + \cdots + \gamma^{n-1})"
)


def endless_rise(sheet: Sheet, name: str, gamma: Name, c: Expr) -> Name:
    """How much every return of a continuing task rises."""
    rise = c / (1 - gamma)
    return sheet.step(name, rise, {ONLY_ONCE: c, DISCOUNTED_FIRST: gamma * rise}, FOR_EVER)


def rise(sheet: Sheet, name: str, rewards: Rewards, gamma: Name, c: Expr) -> Name:
    """How much the return of these rewards rises when c is added to each."""
    if rewards.cycle:
        return endless_rise(sheet, name, gamma, c)
    count = len(rewards.prefix)
    if count == 1:
        return sheet.step(name, c, {AS_CONTINUING: c / (1 - gamma)}, UNTIL_THE_END)
    right = c * total(power(gamma, k) for k in range(count))
    slips = {
        AS_CONTINUING: c / (1 - gamma),
        ONLY_ONCE: c,
        UNDISCOUNTED: lift(count) * c,
        DISCOUNTED_FIRST: gamma * right,
    }
    why = "Nothing is added after the end, so a longer episode collects the constant more often."
    return sheet.step(name, right, slips, UNTIL_THE_END, why)


def shifted_routes(
    sheet: Sheet, routes: Mapping[str, Rewards], gamma: Name, first: int
) -> tuple[dict[str, Name], dict[str, Name]]:
    """Each route's return, and then that return in terms of a constant c added to its rewards."""
    before = {a: whole_return(sheet, a, rewards, gamma, first) for a, rewards in routes.items()}
    after = {
        a: sheet.step(f"G'_{a}", before[a] + rise(sheet, f"Delta_{a}", rewards, gamma, Name("c")))
        for a, rewards in routes.items()
    }
    return before, after


def compare(sheet: Sheet, after: Mapping[str, Name], better: str) -> None:
    """The constants for which one of two routes is `better` or, if that names neither, they tie."""
    mine, other = (after[a] for a in sorted(after, key=lambda a: a != better))
    if better not in after:
        solution(sheet, "c_*", mine, other, "c")
        return
    slips = {REVERSED: op("<", mine, other), WITH_TIE: op(">=", mine, other)}
    why = "Where the routes differ in length, raising $c$ favours the longer one."
    sheet.where("range", op(">", mine, other), "c", "real", slips, why)


def as_continuing_task(
    sheet: Sheet, before: Mapping[str, Name], after: Mapping[str, Name], gamma: Name, c: Rational
) -> None:
    """The rise of every return, and the best route, where c is paid after the end as well."""
    gain = endless_rise(sheet, "Delta", gamma, sheet.given("c", c))
    episodic = {a: substitute(put_in(g), {"c": lift(c)}) for a, g in after.items()}
    why = "Both returns change by the same amount, so the better route stays the better one."
    best_of(
        sheet, "pi_*(S)", {a: g + gain for a, g in before.items()}, {AS_EPISODIC: episodic}, why
    )
