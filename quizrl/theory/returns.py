"""Discounted returns (Sutton and Barto, section 3.3)."""

from quizrl.errors import InputError
from quizrl.notation.tree import ONE, Expr, Name, lift, power, times, total
from quizrl.theory.rewards import Rewards
from quizrl.worksheet import Formula, Rule, Sheet

DISCOUNTED_FIRST = "discounted the first reward"
NO_DISCOUNT = "left out the discount"
FROM_TIME_ZERO = "discounted from time 0 instead of from time t"
ONE_EARLY = "began one reward too early"
LATE_TAIL = "gave the repeating part one power of gamma too many"
WRONG_PERIOD = "divided by 1 - gamma, although the block is longer than one step"

GEOMETRIC = Rule("A geometric series", r"c + \gamma c + \gamma^2 c + \cdots = \frac{c}{1 - \gamma}")
PERIODIC = Rule(
    "A block of $n$ rewards, worth $b$ at its start and repeated for ever",
    r"b + \gamma^n b + \gamma^{2n} b + \cdots = \frac{b}{1 - \gamma^n}",
)


def returns(
    sheet: Sheet, rewards: Rewards, gamma: Name, latest: int = 0, first: int = 1
) -> dict[int, Name]:
    """G_t for each t, backward from the end or the tail, and from `latest` if that is later.

    `first` is the index of the first reward: 1 for Sutton and Barto, 0 for Russell and Norvig.
    """
    if rewards.cycle and gamma.value == ONE:
        raise InputError("rewards that go on for ever need gamma below 1")

    def reward(t: int) -> Name:
        return sheet.given(f"R_{t + first}", rewards.at(t))

    top = max(latest, len(rewards.prefix)) if rewards.cycle else len(rewards.prefix)
    if rewards.cycle:
        period = len(rewards.cycle)
        block = total(times(power(gamma, k), reward(top + k)) for k in range(period))
        tail = block / (1 - power(gamma, period))
        wrong = {DISCOUNTED_FIRST: gamma * tail, WRONG_PERIOD: block / (1 - gamma)}
        if top and rewards.at(top - 1) != rewards.at(top + period - 1):
            wrong[ONE_EARLY] = reward(top - 1) + gamma * tail
        if top > 1:
            wrong[FROM_TIME_ZERO] = gamma**top * tail
        g = {top: sheet.step(f"G_{top}", tail, wrong, GEOMETRIC if period == 1 else PERIODIC)}
    else:
        g = {top: sheet.step(f"G_{top}", 0, why="No reward comes after the end of the episode.")}
    index = "t+1" if first else "t"
    recursion = Rule("Work backward", rf"G_t = R_{{{index}}} + \gamma\, G_{{t+1}}")
    for t in reversed(range(top)):
        r, later = reward(t), g[t + 1]
        wrong = {DISCOUNTED_FIRST: gamma * (r + later)}
        is_last = not rewards.cycle and t == top - 1
        if not is_last:
            wrong[NO_DISCOUNT] = r + later
        if t:
            wrong[FROM_TIME_ZERO] = power(gamma, t) * r + later
            wrong[ONE_EARLY] = reward(t - 1) + gamma * (r if is_last else later)
        g[t] = sheet.step(f"G_{t}", r + gamma * later, wrong, recursion)
    return g


def closed_form(rewards: Rewards, gamma: Expr) -> Formula:
    """G_0 in one formula, with its slips."""

    def discounted(values: tuple[Expr, ...]) -> list[Expr]:
        return [times(r, power(gamma, k)) if k else r for k, r in enumerate(values) if r != lift(0)]

    head = discounted(tuple(map(lift, rewards.prefix)))
    if not any(rewards.cycle):
        return total(head), {DISCOUNTED_FIRST: gamma * total(head)}
    block = total(discounted(tuple(map(lift, rewards.cycle))))

    def with_tail(delay: int, period: int) -> Expr:
        return total([*head, times(power(gamma, delay), block / (1 - power(gamma, period)))])

    delay, period = len(rewards.prefix), len(rewards.cycle)
    right = with_tail(delay, period)
    slips = {DISCOUNTED_FIRST: gamma * right, WRONG_PERIOD: with_tail(delay, 1)}
    return right, slips | ({LATE_TAIL: with_tail(delay + 1, period)} if head else {})
