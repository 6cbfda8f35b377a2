"""Discounted returns (Sutton and Barto, section 3.3)."""

from collections.abc import Sequence

from quizrl.errors import InputError
from quizrl.notation.tree import ONE, ZERO, Expr, Name, Operand, lift, power, times, total, valued
from quizrl.theory.returns.rewards import Rewards
from quizrl.theory.slips import NO_DISCOUNT
from quizrl.worksheet import Formula, Rule, Sheet, Slip

DISCOUNTED_FIRST = Slip("discounted-first", "discounted the first reward")
FROM_TIME_ZERO = Slip("from-time-zero", "discounted from time 0 instead of from time t")
ONE_EARLY = Slip("one-early", "began one reward too early")
EXTRA_POWER = Slip("discounting-extra-power", "discounted by one power of gamma too many")
LATE_TAIL = Slip("late-tail", "gave the repeating part one power of gamma too many")
WRONG_PERIOD = Slip(
    "wrong-period", "divided by 1 - gamma, although the block is longer than one step"
)

GEOMETRIC = Rule("A geometric series", r"c + \gamma c + \gamma^2 c + \cdots = \frac{c}{1 - \gamma}")
PERIODIC = Rule(
    "A block of $n$ rewards, worth $b$ at its start and repeated for ever",
    r"b + \gamma^n b + \gamma^{2n} b + \cdots = \frac{b}{1 - \gamma^n}",
)


def definition(first: int) -> Rule:
    """The rule that defines G_t. `first` is the index of the first reward."""
    one, two = ("t+1", "t+2") if first else ("t", "t+1")
    return Rule("The return", rf"G_t = R_{{{one}}} + \gamma R_{{{two}}} + \cdots")


def require_discount(cycle: Sequence[Operand], gamma: Name) -> None:
    if cycle and gamma.value == ONE:
        raise InputError("rewards that go on for ever need gamma below 1")


def named_reward(rewards: Rewards, t: int, first: int) -> Name:
    """The reward of the move that is made at time t."""
    return valued(f"R_{t + first}", rewards.at(t))


def discounted(values: Sequence[Operand], gamma: Expr) -> list[Expr]:
    """The terms r_k gamma^k, without those that are zero."""

    def term(r: Expr, k: int) -> Expr:
        return -power(gamma, k) if r == lift(-1) else times(r, power(gamma, k))

    return [term(r, k) if k else r for k, r in enumerate(map(lift, values)) if r != ZERO]


def returns(
    sheet: Sheet, rewards: Rewards, gamma: Name, latest: int = 0, first: int = 1
) -> dict[int, Name]:
    """G_t for each t, backward from the end or the tail, and from `latest` if that is later.

    `first` is the index of the first reward: 1 for Sutton and Barto, 0 for Russell and Norvig.
    """
    require_discount(rewards.cycle, gamma)
    top = max(latest, len(rewards.prefix)) if rewards.cycle else len(rewards.prefix)
    if rewards.cycle:
        period = len(rewards.cycle)
        block = ahead(rewards, top, period, gamma, first)
        tail = block / (1 - power(gamma, period))
        wrong = {DISCOUNTED_FIRST: gamma * tail, WRONG_PERIOD: block / (1 - gamma)}
        if top and rewards.at(top - 1) != rewards.at(top + period - 1):
            wrong[ONE_EARLY] = named_reward(rewards, top - 1, first) + gamma * tail
        if top > 1:
            wrong[FROM_TIME_ZERO] = gamma**top * tail
        last = sheet.step(f"G_{top}", tail, wrong, GEOMETRIC if period == 1 else PERIODIC)
    else:
        last = sheet.step(f"G_{top}", 0, why="No reward comes after the end of the episode.")
    return backward(sheet, rewards, gamma, top, last, first)


def ahead(rewards: Rewards, t: int, count: int, gamma: Expr, first: int) -> Expr:
    """The discounted sum of `count` rewards from time t on, each by its name."""
    return total(times(power(gamma, k), named_reward(rewards, t + k, first)) for k in range(count))


def backward(
    sheet: Sheet, rewards: Rewards, gamma: Name, top: int, last: Name, first: int
) -> dict[int, Name]:
    """G_t for each t up to `top`, whose return is `last`."""
    g = {top: last}
    index = "t+1" if first else "t"
    recursion = Rule("Work backward", rf"G_t = R_{{{index}}} + \gamma\, G_{{t+1}}")
    for t in reversed(range(top)):
        r, later = named_reward(rewards, t, first), g[t + 1]
        wrong = {DISCOUNTED_FIRST: gamma * (r + later)}
        is_last = not rewards.cycle and t == top - 1
        if not is_last:
            wrong[NO_DISCOUNT] = r + later
        if t:
            wrong[FROM_TIME_ZERO] = power(gamma, t) * r + later
            early = named_reward(rewards, t - 1, first)
            wrong[ONE_EARLY] = early + gamma * (r if is_last else later)
        g[t] = sheet.step(f"G_{t}", r + gamma * later, wrong, recursion)
    return g


def closed_form(rewards: Rewards, gamma: Expr) -> Formula:
    """G_0 in one formula, with its slips."""
    return summed(rewards.prefix, rewards.cycle, gamma)


def summed(prefix: Sequence[Operand], cycle: Sequence[Operand], gamma: Expr) -> Formula:
    """The return of a prefix and then a cycle for ever, whose rewards may be unknowns."""
    head, repeated = discounted(prefix, gamma), discounted(cycle, gamma)
    if not repeated:
        return total(head), {DISCOUNTED_FIRST: gamma * total(head)}
    block = total(repeated)

    def with_tail(delay: int, period: int) -> Expr:
        return total([*head, times(power(gamma, delay), block / (1 - power(gamma, period)))])

    delay, period = len(prefix), len(cycle)
    right = with_tail(delay, period)
    slips = {DISCOUNTED_FIRST: gamma * right, WRONG_PERIOD: with_tail(delay, 1)}
    return right, slips | ({LATE_TAIL: with_tail(delay + 1, period)} if head else {})
