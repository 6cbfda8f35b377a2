"""SARSA, Q-learning and Expected SARSA (Sutton and Barto, sections 6.4 to 6.6).

They differ only in what the next state is worth. `U_t` is the target of the step at time t, and
`Q_t` the table after t updates. Time runs on from one episode to the next.
"""

from collections.abc import Callable, Mapping
from typing import NamedTuple, TypeAlias

from quizrl.errors import InputError
from quizrl.notation.tree import Expr, Name, joined, mean, total
from quizrl.theory.model_free.episodes import Episodes, moves
from quizrl.theory.model_free.monte_carlo import TOWARD, is_discounted, toward
from quizrl.theory.model_free.td import COUNTED_TWICE, STALE, WHY_TERMINAL
from quizrl.theory.model_free.value_tables import Rows
from quizrl.theory.slips import NO_DISCOUNT
from quizrl.worksheet import Formula, Rule, Sheet, Slip

Row: TypeAlias = Mapping[str, Name]
Worth: TypeAlias = Callable[[Row, str, Row], Expr]  # from Q's row, the next action, and pi's row

AS_SARSA = Slip("as-sarsa", "used the action that was taken next, as SARSA does")
AS_Q_LEARNING = Slip("as-q-learning", "used the best next action, as Q-learning does")
EQUALLY_LIKELY = Slip("equally-likely", "averaged the actions with equal weights")


def taken(q: Row, action: str, pi: Row) -> Expr:
    return q[action]


def best(q: Row, action: str, pi: Row) -> Expr:
    return joined("max", list(q.values()))


def expected(q: Row, action: str, pi: Row) -> Expr:
    return total(pi[a] * q[a] for a in pi)


def unweighted(q: Row, action: str, pi: Row) -> Expr:
    return mean(list(q.values()))


class Method(NamedTuple):
    worth: Worth
    mistaken: Mapping[str, Worth]
    rule: Rule


SARSA = Method(
    taken,
    {AS_Q_LEARNING: best},
    Rule("SARSA uses the action taken next", r"U_t = R_{t+1} + \gamma\, Q(S_{t+1}, A_{t+1})"),
)
Q_LEARNING = Method(
    best,
    {AS_SARSA: taken},
    Rule(
        "Q-learning uses the best next action, whichever is taken",
        r"U_t = R_{t+1} + \gamma \max_a Q(S_{t+1}, a)",
    ),
)
EXPECTED_SARSA = Method(
    expected,
    {AS_SARSA: taken, AS_Q_LEARNING: best, EQUALLY_LIKELY: unweighted},
    Rule(
        "Expected SARSA averages over the next action",
        r"U_t = R_{t+1} + \gamma \sum_a \pi(a \mid S_{t+1})\, Q(S_{t+1}, a)",
    ),
)


class Learner(NamedTuple):
    """A method and its rates. `policy(t, state, q)` is Expected SARSA's row of probabilities."""

    method: Method
    alpha: Name
    gamma: Name
    policy: Callable[[int, str, Row], Row] = lambda t, state, q: {}


class ActionValues(NamedTuple):
    q: dict[str, dict[str, Name]]
    targets: list[Name]


def has_next_actions(episodes: Episodes) -> bool:
    return all(move.then or not move.to for move in moves(episodes))


def require_next_actions(episodes: Episodes) -> None:
    if lacking := [move.to for move in moves(episodes) if move.to and not move.then]:
        raise InputError(
            f"SARSA needs the next action: add it after {lacking[0]}, where the record stops, as "
            f"in (s, a, r, s', a'). If {lacking[0]} is terminal, write 'end' in its place"
        )


def named_rows(sheet: Sheet, start: Rows, letter: str = "Q_0") -> dict[str, dict[str, Name]]:
    return {
        state: {a: sheet.given(f"{letter}({state},{a})", value) for a, value in row.items()}
        for state, row in start.items()
    }


def target(learner: Learner, reward: Name, q: Row, action: str, pi: Row) -> Formula:
    """The target of an update. `q`, `action` and `pi` are those of the next state."""
    worth, gamma = learner.method.worth(q, action, pi), learner.gamma
    slips = {
        slip: reward + gamma * sibling(q, action, pi)
        for slip, sibling in learner.method.mistaken.items()
        if action or sibling is not taken
    }
    return reward + gamma * worth, slips


def learn(
    sheet: Sheet, learner: Learner, episodes: Episodes, start: Rows, mark: str = ""
) -> ActionValues:
    """One update for each step. `mark` tells a second run from the first."""
    method, alpha, gamma, policy = learner
    if method is SARSA:
        require_next_actions(episodes)
    q = named_rows(sheet, start)
    before, targets = dict(q), []
    for t, (state, action, reward, to, then) in enumerate(moves(episodes)):
        r, name = sheet.given(f"R_{t + 1}", reward), f"U{mark}_{t}"
        if to:
            pi = policy(t, to, q[to])
            right, slips = target(learner, r, q[to], then, pi)
            slips = {**slips, STALE: target(learner, r, before[to], then, pi)[0]}
            if is_discounted(gamma):
                slips[NO_DISCOUNT] = r + method.worth(q[to], then, pi)
            targets.append(sheet.step(name, right, slips, method.rule))
        else:
            targets.append(sheet.step(name, r, {COUNTED_TWICE: r + gamma * r}, why=WHY_TERMINAL))
        update = toward(q[state][action], targets[t], alpha)
        value = sheet.step(f"Q{mark}_{t + 1}({state},{action})", *update, TOWARD)
        before[state], q[state] = q[state], q[state] | {action: value}
    return ActionValues(q, targets)
