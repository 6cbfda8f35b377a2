"""TD(0) and TD(lambda) (Sutton and Barto, sections 6.1 and 12.2).

Time runs on from one episode to the next. `V_t(s)` is an estimate after t steps, and `V(s)` the
last one. An update is written down at once if a later TD error needs it, and otherwise at the end.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from itertools import accumulate
from typing import NamedTuple, TypeAlias

from quizrl.errors import InputError
from quizrl.notation.tree import ONE, ZERO, Expr, Name, put_in, total
from quizrl.theory.model_free.episodes import Episodes, moves, visited
from quizrl.theory.model_free.monte_carlo import is_discounted
from quizrl.theory.model_free.value_tables import Values
from quizrl.theory.slips import NO_DISCOUNT
from quizrl.worksheet import Formula, Rule, Sheet, Slip

MAX_TRACED = 100  # steps; with traces, the digits of a value grow with the square of the time


BACKWARD = Slip("backward", "subtracted the target from the estimate")
TARGET_ONLY = Slip("target-only", "gave the target instead of the TD error")
COUNTED_TWICE = Slip(
    "td-counted-twice", "counted the last reward again as the value of the terminal state"
)
STALE = Slip("stale", "used an estimate from before its last update")
TOO_SOON = Slip("too-soon", "updated an estimate before the end of the episode")
NO_STEP_SIZE = Slip("no-step-size", "left out the step size")
CURRENT_ONLY = Slip("current-only", "updated only the current state, as TD(0) does")
LAMBDA_ONLY = Slip("lambda-only", "let the traces decay by lambda alone")
TRACE_RESET = Slip("trace-reset", "reset the trace to 1 instead of adding 1 to it")
TRACE_ADDED = Slip("trace-added", "added 1 to the trace instead of resetting it to 1")
OTHER_TRACE = {
    "accumulating": TRACE_RESET,
    "replacing": TRACE_ADDED,
}

ERROR = Rule("The TD error", r"\delta_t = R_{t+1} + \gamma\, V(S_{t+1}) - V(S_t)")
TD_ZERO = Rule(
    "TD(0) updates the state that a step leaves", r"V(S_t) \leftarrow V(S_t) + \alpha\, \delta_t"
)
TD_LAMBDA = Rule(
    "Each TD error updates every state, in proportion to its trace",
    r"V(s) \leftarrow V(s) + \alpha\, \delta_t\, z_t(s)",
)
DECAY = Rule("A trace fades at each step", r"z_t(s) = \gamma \lambda\, z_{t-1}(s)")
WHY_TRACE = {
    "accumulating": "An accumulating trace gains 1 at a visit, on top of what is left of it.",
    "replacing": "A replacing trace is set to 1 at a visit, whatever was left of it.",
}
WHY_FIRST = "A trace is 0 until its state is first visited, and then becomes 1."
WHY_KNOWN = "No state comes twice, so no update reaches a later TD error: they are as before."
WHY_TERMINAL = "The terminal state has value 0, so the target is the reward alone."
WHY_NEWEST = "An estimate has changed by now, and the TD error uses its newest value."
WHY_OFFLINE = "No estimate changes during an episode, so every TD error uses the old ones."

Credit: TypeAlias = dict[str, Expr]  # the share of one TD error that each state gets


class TD(NamedTuple):
    """A TD method and its rates. With no `lambda_` it is TD(0)."""

    alpha: Name
    gamma: Name
    lambda_: Name | None = None
    traces: str = "accumulating"
    updating: str = "online"


class Prediction(NamedTuple):
    values: dict[str, Name]
    errors: list[Name]


def td_error(reward: Expr, gamma: Name, following: Expr | None, value: Expr) -> Formula:
    """`following` is the value of the next state, unless that is terminal."""
    target = reward if following is None else reward + gamma * following
    slips = {BACKWARD: value - target}
    if put_in(value) != ZERO:
        slips[TARGET_ONLY] = target
    if following is None:
        slips[COUNTED_TWICE] = reward + gamma * reward - value
    elif is_discounted(gamma):
        slips[NO_DISCOUNT] = reward + following - value
    return target - value, slips


def td_update(value: Name, alpha: Name, errors: Sequence[Expr]) -> Formula:
    """An estimate after these TD errors. With traces, each is already times the state's trace."""
    if not errors:
        return value, {}
    slips = {NO_STEP_SIZE: total([value, *errors])} if alpha.value != ONE else {}
    return value + alpha * total(errors), slips


def _credits(sheet: Sheet, method: TD, episodes: Episodes) -> list[Credit]:
    """Each trace at each step, after that step's visit. They start from 0 in each episode."""
    gamma, lambda_, traces = method.gamma, method.lambda_, method.traces
    if lambda_ is None:
        return [{move.state: ONE} for move in moves(episodes)]
    if len(moves(episodes)) > MAX_TRACED:
        raise InputError(f"with traces, the episodes may have {MAX_TRACED} steps in all")
    found: list[Credit] = []
    for episode in episodes:
        z: Credit = {}
        for move in episode:
            old, z = z, {}
            for state in dict.fromkeys([*old, move.state]):
                name = f"z_{len(found)}({state})"
                if state not in old:
                    z[state] = sheet.step(name, 1, why=WHY_FIRST)
                elif state == move.state:
                    formula = _revisited(old[state], gamma, lambda_, traces)
                    z[state] = sheet.step(name, *formula, why=WHY_TRACE[traces])
                else:
                    z[state] = sheet.step(name, *faded(old[state], gamma, lambda_), DECAY)
            found.append(z)
    return found


def faded(trace: Expr, gamma: Name, lambda_: Name) -> Formula:
    return gamma * lambda_ * trace, {LAMBDA_ONLY: lambda_ * trace} if is_discounted(gamma) else {}


def _revisited(trace: Expr, gamma: Name, lambda_: Name, traces: str) -> Formula:
    left, slips = faded(trace, gamma, lambda_)
    if traces == "replacing":
        return ONE, {OTHER_TRACE[traces]: left + 1}
    return left + 1, {OTHER_TRACE[traces]: ONE} | dict.fromkeys(slips, lambda_ * trace + 1)


@dataclass
class _Estimate:
    """One state's value, and the updates that are still to be written down."""

    value: Name
    before: Name  # the value that the last update replaced
    due: list[Expr] = field(default_factory=list)  # each TD error times the state's share of it
    own: list[Expr] = field(default_factory=list)  # those of them that left this state

    def record(self, sheet: Sheet, name: str, method: TD, why: str = "") -> None:
        right, slips = td_update(self.value, method.alpha, self.due)
        slips = {CURRENT_ONLY: td_update(self.value, method.alpha, self.own)[0], **slips}
        value = sheet.step(name, right, slips, TD_LAMBDA if method.lambda_ else TD_ZERO, why)
        self.before, self.value, self.due, self.own = self.value, value, [], []


def _error(
    sheet: Sheet, name: str, method: TD, reward: Name, here: _Estimate, there: _Estimate | None
) -> Name:
    """Record a TD error. Reading the estimates at the wrong time is one more slip."""

    def error(value: Callable[[_Estimate], Expr]) -> Formula:
        return td_error(reward, method.gamma, value(there) if there else None, value(here))

    right, slips = error(lambda x: x.value)
    if method.updating == "online":
        slip, why, (mistimed, _) = STALE, WHY_NEWEST, error(lambda x: x.before)
    else:
        slip, why = TOO_SOON, WHY_OFFLINE
        mistimed, _ = error(lambda x: td_update(x.value, method.alpha, x.due)[0])
    why = WHY_TERMINAL if there is None else "" if mistimed == right else why
    return sheet.step(name, right, {**slips, slip: mistimed}, ERROR, why)


def learn(
    sheet: Sheet,
    method: TD,
    episodes: Episodes,
    start: Values,
    letter: str = "V",
    known: Sequence[Name] = (),
) -> Prediction:
    """The estimates after these episodes. `known` are the TD errors, if they need no working.

    A prime after the letter tells a second run from the first.
    """
    credits, steps, errors = _credits(sheet, method, episodes), moves(episodes), list(known)
    first = {s: sheet.given(f"{letter[0]}_0({s})", value) for s, value in start.items()}
    table = {state: _Estimate(value, value) for state, value in first.items()}
    last_read = {state: t for t, move in enumerate(steps) for state in (move.state, move.to)}
    ends = set(accumulate(map(len, episodes)))
    for t, move in enumerate(steps):
        here, there = table[move.state], table.get(move.to)
        if not known:
            reward = sheet.given(f"R_{t + 1}", move.reward)
            errors.append(_error(sheet, f"delta_{t}{letter[1:]}", method, reward, here, there))
        for state, share in credits[t].items():
            table[state].due.append(errors[t] if share == ONE else errors[t] * share)
        here.own.append(here.due[-1])
        for state, estimate in (
            table.items() if method.updating == "online" or t + 1 in ends else ()
        ):
            if estimate.due and last_read[state] > t:
                estimate.record(sheet, f"{letter}_{t + 1}({state})", method)
    for state in visited(table, steps):
        table[state].record(sheet, f"{letter}({state})", method, WHY_KNOWN if known else "")
    return Prediction({state: estimate.value for state, estimate in table.items()}, errors)
