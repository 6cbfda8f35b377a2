"""Returns of rewards that repeat, as geometric series (Sutton and Barto, section 3.3)."""

from functools import partial

from quizrl.errors import InputError
from quizrl.notation.printer import tex
from quizrl.notation.rings import lowest_terms
from quizrl.notation.tree import (
    ONE,
    Expr,
    Name,
    Rational,
    lift,
    power,
    put_in,
    substitute,
    times,
    total,
)
from quizrl.theory.returns.discounting import (
    DISCOUNTED_FIRST,
    FROM_TIME_ZERO,
    LATE_TAIL,
    ONE_EARLY,
    PERIODIC,
    WRONG_PERIOD,
    ahead,
    closed_form,
    definition,
    discounted,
    require_discount,
)
from quizrl.theory.returns.rewards import Rewards
from quizrl.theory.slips import NO_DISCOUNT
from quizrl.worksheet import Rule, Sheet, Slip

ONE_LATE = Slip("one-late", "began one reward too late")
EARLY_TAIL = Slip("early-tail", "gave the repeating part one power of gamma too few")
NO_FADING = Slip("no-fading", "left out that the rewards shrink")
NO_END = Slip("no-end", "summed the series for ever, although the episode ends")
EXTRA_TERM = Slip("extra-term", "summed one term of the series too many")
NO_PREFIX = Slip("no-prefix", "left out the rewards before the repeating part")
NOT_AVERAGED = Slip("not-averaged", "added the block's rewards without dividing by its length")
ONLY_ONCE = Slip(
    "series-only-once", "counted the change only once, although it comes in every block"
)
DIVIDED_BY_GAP = Slip("divided-by-gap", "divided by 1 - gamma instead of multiplying by it")

ENDLESS = Rule("A geometric series", r"b + b x + b x^2 + \cdots = \frac{b}{1 - x}")
FINITE = Rule(
    "A geometric series of $n$ terms", r"b + b x + \cdots + b x^{n-1} = \frac{b\,(1 - x^n)}{1 - x}"
)

GAMMA, COUNT = Name("gamma"), Name("n")


def block_return(sheet: Sheet, rewards: Rewards, gamma: Name, first: int) -> Name:
    """The worth b of one block, and then the return from where the first block begins."""
    require_discount(rewards.cycle, gamma)
    start, period = len(rewards.prefix), len(rewards.cycle)
    block = ahead(rewards, start, period, gamma, first)
    slips = {DISCOUNTED_FIRST: gamma * block, NO_DISCOUNT: total(rewards.cycle)}
    why = "Count time from the start of the block, so that its first reward is not discounted."
    b = sheet.step("b", block, slips, why=why)
    tail = b / (1 - power(gamma, period))
    slips = {WRONG_PERIOD: b / (1 - gamma), FROM_TIME_ZERO: times(power(gamma, start), tail)}
    return sheet.step(f"G_{start}", tail, slips, PERIODIC)


def late_return(
    sheet: Sheet, rewards: Rewards, gamma: Name, tail: Name, t: int, first: int
) -> Name:
    """G_t at a time after the first block has begun, from the return `tail` at its start."""
    start, period = len(rewards.prefix), len(rewards.cycle)

    def from_time(time: int) -> Expr:
        left = (start - time) % period
        return (
            ahead(rewards, time, left, gamma, first) + power(gamma, left) * tail if left else tail
        )

    slips = {ONE_EARLY: from_time(t - 1)} if period > 1 else {}
    if period > 2:
        slips[ONE_LATE] = from_time(t + 1)
    again = t + (start - t) % period
    why = (
        f"The next reward is a block's first at times {start}, {start + period}, "
        f"{start + 2 * period} and so on, including {again}. The future looks the same at each, "
        f"so $G_{{{again}}} = {tex(tail)}$."
    )
    return sheet.step(
        f"G_{t}", from_time(t), slips | {DISCOUNTED_FIRST: gamma * from_time(t)}, why=why
    )


def steady_reward(sheet: Sheet, g: Name, gamma: Name) -> Name:
    """The reward that, paid at every step for ever, has the return g."""
    slips = {DIVIDED_BY_GAP: g / (1 - gamma)}
    why = rf"A reward $c$ at every step is worth $c / (1 - \gamma)$. Set this equal to ${tex(g)}$."
    return sheet.step("c", (1 - gamma) * g, slips, why=why)


def raised_return(sheet: Sheet, rewards: Rewards, gamma: Name, tail: Name, extra: Rational) -> Name:
    """The return `tail` from the start of a block, were each block's last reward `extra` larger."""
    period = len(rewards.cycle)
    gain, cycles = times(power(gamma, period - 1), extra), 1 - power(gamma, period)
    slips = {ONLY_ONCE: tail + gain, WRONG_PERIOD: tail + gain / (1 - gamma)}
    why = f"Every block gains ${tex(gain)}$ in worth, and these gains are a series of their own."
    return sheet.step("G'", tail + gain / cycles, slips, why=why)


def return_formula(
    sheet: Sheet, rewards: Rewards, ratio: Rational, counted: bool, first: int
) -> Name:
    """G_0 in closed form in gamma, by way of the return from where the rewards begin to repeat.

    Each block is `ratio` times the one before. If `counted`, the episode ends after n blocks.
    """
    if not rewards.cycle:
        if counted or ratio != 1:
            raise InputError(
                "rewards: nothing here repeats. End them with a block, as in 1, (8), ..."
            )
        return sheet.step("G_0", *closed_form(rewards, GAMMA), definition(first))
    start, block = len(rewards.prefix), total(discounted(rewards.cycle, GAMMA))
    delay = power(GAMMA, len(rewards.cycle))

    def series(x: Expr, count: Expr | None = COUNT if counted else None) -> Expr:
        return (times(block, 1 - x**count) if count else block) / (1 - x)

    x = times(ratio, delay)
    slips = {
        DISCOUNTED_FIRST: GAMMA * series(x),
        WRONG_PERIOD: series(times(ratio, GAMMA)),
        NO_FADING: series(delay),
    }
    if counted:
        slips |= {NO_END: series(x, None), EXTRA_TERM: series(x, COUNT + 1)}
    if start > 1:
        slips[FROM_TIME_ZERO] = GAMMA**start * series(x)
    piece = "block" if rewards.cycle[1:] else "reward"
    why = (
        f"Seen from time {start}, the first {piece} is worth $b = {tex(block)}$, "
        f"and each later one is worth $x = {tex(x)}$ times the one before."
    )
    tail = sheet.step(f"G_{start}", series(x), slips, FINITE if counted else ENDLESS, why)
    if not start:
        return tail

    def joined(steps: int) -> Expr:
        return total([*discounted(rewards.prefix, GAMMA), times(power(GAMMA, steps), tail)])

    slips = {LATE_TAIL: joined(start + 1), EARLY_TAIL: joined(start - 1)}
    why = f"Seen from time 0, all of ${tex(tail)}$ is discounted by ${tex(power(GAMMA, start))}$."
    return sheet.step("G_0", joined(start), slips, definition(first), why)


def value_at(sheet: Sheet, g: Name, gamma: Rational, count: int) -> Name:
    """The number that a recorded formula gives at this discount and this count of blocks."""
    step = sheet.steps[g.text]
    # The formula as it was built is easier to work out than the one fraction that it reduces to.
    formula = step.formula if step.formula and step.value == g.value else g
    at = {"gamma": lift(gamma), "n": lift(count)}
    return sheet.step("g", substitute(put_in(formula), at), using=[g])


def is_bounded(rewards: Rewards, ratio: Rational, counted: bool) -> bool:
    """Whether the rewards end or die away, so that their sum needs no discount."""
    return counted or ratio != 1 or not rewards.cycle


def patient_limit(sheet: Sheet, g: Name, rewards: Rewards, ratio: Rational, counted: bool) -> Name:
    """The limit as gamma rises to 1: of G_0 if it `is_bounded`, and else of (1 - gamma) G_0."""
    bounded = is_bounded(rewards, ratio, counted)
    block, period = total(rewards.cycle), len(rewards.cycle)

    def from_formula() -> Expr:
        return substitute(lowest_terms(put_in(g if bounded else (1 - GAMMA) * g)), {"gamma": ONE})

    record = partial(sheet.step, "L", using=[g], also=None if counted else from_formula)
    if not bounded:
        why = r"The factor $1 - \gamma$ takes the early rewards to $0$, and leaves "
        if period == 1:
            return record(block, why=why + "the reward that repeats.")
        why += (
            rf"the mean of the block, as $(1 - \gamma) / (1 - \gamma^{{{period}}}) \to 1/{period}$."
        )
        return record(block / period, {NOT_AVERAGED: block}, why=why)
    why = "With no discount left, the return is the plain sum of the rewards."
    if not rewards.cycle:
        return record(total(rewards.prefix), why=why)
    r = lift(ratio)
    tail = block * COUNT if ratio == 1 else (block * (1 - r**COUNT) if counted else block) / (1 - r)
    return record(total([*rewards.prefix, tail]), {NO_PREFIX: tail}, why=why)


def endless_return(sheet: Sheet, reward: Expr) -> Name:
    """G_t in gamma, where every reward is the same."""
    g = reward / (1 - GAMMA)
    why = (
        rf"The future looks the same at every step, so $G_t = {tex(reward)} + \gamma\, G_t$. "
        r"The sum is finite for $\gamma < 1$, so this can be solved for $G_t$."
    )
    return sheet.step("G_t", g, {DISCOUNTED_FIRST: GAMMA * g}, why=why)


def final_reward_return(sheet: Sheet, reward: Rational) -> Name:
    """G_t in gamma, t and T, where only the last reward R_T is not 0."""

    def paid(delay: Expr) -> Expr:
        return -(GAMMA**delay) if reward == -1 else times(reward, GAMMA**delay)

    end, t = Name("T"), Name("t")
    slips = {DISCOUNTED_FIRST: paid(end - t), FROM_TIME_ZERO: paid(end - 1)}
    why = "Only $R_T$ counts, and it comes $T - t - 1$ steps after $R_{t+1}$."
    return sheet.step("G_t", paid(end - t - 1), slips, definition(1), why)
