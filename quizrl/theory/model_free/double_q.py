"""Maximization bias and double Q-learning (Sutton and Barto, section 6.7).

The book's Q_1 and Q_2 are `Q` and `Q'` here, since a subscript counts the steps.
"""

from collections.abc import Sequence
from typing import Any, NamedTuple

from quizrl.errors import InputError
from quizrl.notation.tree import Name, op, power
from quizrl.theory.bandits.estimates import read_counts
from quizrl.theory.model_free import control
from quizrl.theory.model_free.episodes import Episodes, moves
from quizrl.theory.model_free.monte_carlo import TOWARD, is_discounted, toward
from quizrl.theory.model_free.td import COUNTED_TWICE, WHY_TERMINAL
from quizrl.theory.model_free.value_tables import Rows, by_state, start_rows
from quizrl.theory.slips import NO_DISCOUNT
from quizrl.worksheet import Rule, Sheet, Slip

LETTERS = ("Q", "Q'")

ONE_TABLE = Slip("one-table", "let one table both pick the next action and value it")
OTHERS_BEST = Slip("others-best", "took the greatest value in the other table")
MAX_OF_MEANS = Slip("max-of-means", "took the maximum of the means for the mean of the maximum")
ALL_HIGH = Slip("all-high", "took the maximum to be high only when every estimate is")

DOUBLE = Rule(
    "The table that is updated picks the next action $a$, and the other table values it",
    r"U_t = R_{t+1} + \gamma\, Q_{\text{other}}(S_{t+1}, a)",
)
WHY_SINGLE = "The maximum is low only if every estimate is low."
WHY_DOUBLE = (
    "Whichever action one table picks, the other's estimate of it is independent of that choice. "
    "So its mean is the true value, with no bias."
)


class DoubleValues(NamedTuple):
    q1: dict[str, dict[str, Name]]
    q2: dict[str, dict[str, Name]]
    targets: list[Name]


class Expectations(NamedTuple):
    single: Name
    double: Name


def read_tables(data: Any) -> tuple[int, ...]:
    return read_counts(data, 1, 2)


def start_tables(first: Rows, second: Rows, episodes: Episodes) -> tuple[Rows, Rows]:
    """Both tables in full. A row that only one of them has is 0 in the other."""
    first, second = by_state(first, episodes), by_state(second, episodes)
    for state in (s for s in first if s in second and first[s].keys() != second[s].keys()):
        raise InputError(f"the two tables must have the same actions in {state}")
    zeros = start_rows(second | first, episodes)
    zeros = {s: {a: 0 * x for a, x in row.items()} for s, row in zeros.items()}
    return zeros | first, zeros | second


def learn(
    sheet: Sheet,
    episodes: Episodes,
    tables: Sequence[int],
    starts: Sequence[Rows],
    alpha: Name,
    gamma: Name,
) -> DoubleValues:
    """Equation 6.10 for each step, on table 1 or 2. Of tied actions, the first is picked."""
    steps, targets = moves(episodes), []
    if len(tables) != len(steps):
        raise InputError(f"tables: give a 1 or a 2 for each of the {len(steps)} steps")
    q = [control.named_rows(sheet, x, f"{y}_0") for x, y in zip(starts, LETTERS, strict=True)]
    for t, ((state, action, reward, to, _), table) in enumerate(zip(steps, tables, strict=True)):
        own, other, r = q[table - 1], q[2 - table], sheet.given(f"R_{t + 1}", reward)
        if to:
            a = sheet.argmax(f"greedy_{t}", own[to], rule=DOUBLE)[0]
            slips = {
                ONE_TABLE: r + gamma * own[to][a],
                OTHERS_BEST: r + gamma * control.best(other[to], a, {}),
            }
            if is_discounted(gamma):
                slips[NO_DISCOUNT] = r + other[to][a]
            targets.append(sheet.step(f"U_{t}", r + gamma * other[to][a], slips))
        else:
            slips = {COUNTED_TWICE: r + gamma * r}
            targets.append(sheet.step(f"U_{t}", r, slips, why=WHY_TERMINAL))
        name = f"{LETTERS[table - 1]}_{t + 1}({state},{action})"
        update = toward(own[state][action], targets[t], alpha)
        own[state][action] = sheet.step(name, *update, TOWARD)
    return DoubleValues(q[0], q[1], targets)


def expected_estimates(sheet: Sheet, k: int, high: Name, low: Name, p: Name) -> Expectations:
    """The means of max Q(a), and of Q'(argmax Q), where each estimate is high with chance p."""
    if sheet.holds(op("<", high, low)):
        raise InputError("high: it must not be below low")
    true, all_low, all_high = p * high + (1 - p) * low, power(1 - p, k), power(p, k)
    slips = {MAX_OF_MEANS: true, ALL_HIGH: all_high * high + (1 - all_high) * low}
    single = sheet.step("M", (1 - all_low) * high + all_low * low, slips, why=WHY_SINGLE)
    return Expectations(single, sheet.step("D", true, why=WHY_DOUBLE))
