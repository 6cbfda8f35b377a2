"""Bandits: arms and their estimates (Sutton and Barto, chapter 2)."""

from collections.abc import Iterable, Mapping, Sequence, Sized
from typing import Any, TypeAlias

from quizrl.answers.kind import Words
from quizrl.errors import InputError
from quizrl.notation.evaluate import evaluate
from quizrl.notation.inputs import read_numbers, read_whole
from quizrl.notation.tree import Expr, Name, Operand, Rational, lift, power, total, valued
from quizrl.worksheet import Formula, Rule, Sheet, Slip

MAX_ARMS = 20
MAX_PULLS = 10**9

Arms: TypeAlias = Mapping[str, Name]  # a quantity for each arm, by its number: "1", "2"...

COUNTED_START = Slip("counted-start", "counted the initial estimate as a reward")
ALL_STEPS = Slip("all-steps", "divided by the number of steps, not by the pulls of this arm")
OLD_COUNT = Slip("old-count", "left the newest pull out of the count")
NO_ERROR = Slip("no-error", "added a share of the reward, not of the error")
SWAPPED_WEIGHTS = Slip("swapped-weights", "gave the weight alpha to the old estimate")
ONE_DECAY_MORE = Slip("one-decay-more", "applied one factor of 1 - alpha too many")
NO_ALPHA = Slip("no-alpha", "left the factor alpha out of the weight")
START_AS_REWARD = Slip("start-as-reward", "weighted the initial estimate like a reward")

AVERAGE = Rule(
    "A sample average", r"Q(a) = \frac{\text{sum of the rewards of } a}{\text{pulls of } a}"
)
INCREMENT = Rule("An arm's $n$th reward updates its average", r"Q \leftarrow Q + \frac{R - Q}{n}")
CONSTANT_STEP = Rule("With a constant step size", r"Q \leftarrow Q + \alpha\,(R - Q)")
RECENCY = Rule(
    "Unrolled, the updates give",
    r"Q_{n+1} = (1 - \alpha)^n Q_1 + \sum_{i=1}^{n} \alpha\,(1 - \alpha)^{n-i} R_i",
)


def read_counts(data: Any, low: int = 0, high: int = MAX_PULLS) -> tuple[int, ...]:
    return tuple(read_whole(number, low, high) for number in read_numbers(data))


def read_arms(data: Any) -> tuple[int, ...]:
    """Arms by their numbers, which begin at 1."""
    return read_counts(data, 1, MAX_ARMS)


def check_arms(**lists: Sized) -> None:
    """Each of these lists must have one entry for each arm."""
    (first, count), *others = ((name, len(entries)) for name, entries in lists.items())
    if not 2 <= count <= MAX_ARMS:
        raise InputError(f"{first}: give one number for each of 2 to {MAX_ARMS} arms, not {count}")
    for name, size in others:
        if size != count:
            raise InputError(f"{name}: give {count} numbers, one for each arm of {first}")


def check_log(arms: Sequence[int], rewards: Sized, count: int) -> None:
    if len(arms) != len(rewards):
        raise InputError(f"arms: give one for each of the {len(rewards)} rewards")
    if max(arms) > count:
        raise InputError(f"k: arm {max(arms)} is pulled, so there are at least {max(arms)} arms")


def numbered(pattern: str, values: Iterable[Operand]) -> dict[str, Name]:
    """Givens by their number from 1, named as in `Q({})` or `R_{}`."""
    return {str(i): valued(pattern.format(i), x) for i, x in enumerate(values, 1)}


def greatest(values: Mapping[str, Expr]) -> Words:
    """Every arm of greatest value, with no step recorded."""
    numbers = {arm: evaluate(value).number for arm, value in values.items()}
    top = max(numbers.values())
    return tuple(arm for arm, number in numbers.items() if number == top)


def next_arm(
    sheet: Sheet, name: str, scores: Arms, slips: Mapping[str, Arms], why: str = ""
) -> Words:
    """Record the arms of greatest score. Other scores are a slip only if they pick another arm."""
    best = set(greatest(scores)) if slips else set()
    harmful = {slip: wrong for slip, wrong in slips.items() if best.isdisjoint(greatest(wrong))}
    return sheet.argmax(name, scores, harmful, why=why)


def _running_average(old: Expr, reward: Expr, n: int, t: int) -> Formula:
    """The sample average after an arm's `n`th reward, which came at step `t`."""

    def over(count: int) -> Expr:
        return reward if count == 1 else old + (reward - old) / count

    slips = {COUNTED_START: over(n + 1), ALL_STEPS: over(t)}
    return over(n), slips | ({OLD_COUNT: over(n - 1)} if n > 1 else {})


def _constant_step(old: Expr, reward: Expr, alpha: Name) -> Formula:
    """The estimate after a step of constant size."""
    slips = {NO_ERROR: old + alpha * reward}
    if alpha.value != lift(Rational(1, 2)):
        slips[SWAPPED_WEIGHTS] = alpha * old + (1 - alpha) * reward
    return old + alpha * (reward - old), slips


def update(
    sheet: Sheet, name: str, old: Name, reward: Name, n: int, t: int, alpha: Name | None = None
) -> Name:
    """Record an arm's estimate after its `n`th reward. With no `alpha`, it is a sample average."""
    if alpha:
        return sheet.step(name, *_constant_step(old, reward, alpha), CONSTANT_STEP)
    why = "An arm's first reward replaces its initial estimate." if n == 1 else ""
    return sheet.step(name, *_running_average(old, reward, n, t), INCREMENT, why)


def estimates(
    sheet: Sheet, rewards: Sequence[Rational], start: Rational, alpha: Name | None = None
) -> list[Name]:
    """Q_2, Q_3... of one arm, from Q_1 = `start` (equations 2.3 and 2.5)."""
    q = [sheet.given("Q_1", start)]
    for n, reward in enumerate(numbered("R_{}", rewards).values(), 1):
        q.append(update(sheet, f"Q_{n + 1}", q[-1], reward, n, n, alpha))
    return q[1:]


def history(
    sheet: Sheet, arms: Sequence[int], rewards: Sequence[Rational], first: Arms, alpha: Name | None
) -> list[Arms]:
    """Every arm's estimate before each step, and after the last."""
    tables = [first]
    for t, (arm, reward) in enumerate(zip(arms, rewards, strict=True), 1):
        old, n = tables[-1][str(arm)], arms[:t].count(arm)
        new = update(sheet, f"Q_{t + 1}({arm})", old, valued(f"R_{t}", reward), n, t, alpha)
        tables.append({**tables[-1], str(arm): new})
    return tables


def sample_average(
    sheet: Sheet, name: str, rewards: Sequence[Rational], steps: int, start: Rational
) -> Name:
    """The average of one arm's rewards, out of so many steps on all arms (equation 2.1)."""
    if not rewards:
        return sheet.step(name, start, why="An arm that was never pulled keeps its estimate.")
    paid, n = total(rewards), len(rewards)
    slips = {COUNTED_START: (start + paid) / (n + 1), ALL_STEPS: paid / steps}
    why = "The initial estimate plays no part once an arm has been pulled."
    return sheet.step(name, paid / n, slips, AVERAGE, why)


def recency_weight(sheet: Sheet, alpha: Name, n: int, i: int) -> Name:
    """The weight of R_i, or for i = 0 of Q_1, after `n` steps of constant size (equation 2.6)."""
    decay = power(1 - alpha, n - i)
    if not i:
        slips = {START_AS_REWARD: alpha * decay, ONE_DECAY_MORE: (1 - alpha) ** (n + 1)}
        return sheet.step("w", decay, slips, RECENCY, f"Here $n = {n}$.")
    slips = {NO_ALPHA: decay, ONE_DECAY_MORE: alpha * power(1 - alpha, n - i + 1)}
    return sheet.step("w", alpha * decay, slips, RECENCY, f"Here $n = {n}$ and $i = {i}$.")


def weighted_sum(weights: Mapping[str, Expr], values: Mapping[str, Expr]) -> Expr:
    return total(weights[arm] * value for arm, value in values.items())
