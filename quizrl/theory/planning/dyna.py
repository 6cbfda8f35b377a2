"""Dyna-Q and Dyna-Q+ (Sutton and Barto, sections 8.2 and 8.3).

Real and simulated updates are counted together: `U_k` is the target that turns `Q_k` into the next.
"""

import re
from collections.abc import Iterable, Mapping
from typing import Any, TypeAlias

from quizrl.errors import InputError
from quizrl.notation.inputs import as_text, read_number
from quizrl.notation.tree import Expr, Name, Rational, op
from quizrl.theory.arguments import Argument
from quizrl.theory.bandits.ucb import ROUNDED_DOWN
from quizrl.theory.model_free import control
from quizrl.theory.model_free.episodes import MAX_STEPS, Move
from quizrl.theory.model_free.monte_carlo import TOWARD, toward
from quizrl.theory.model_free.td import STALE, WHY_TERMINAL
from quizrl.theory.model_free.value_tables import Rows, read_name
from quizrl.theory.slips import NO_ROOT
from quizrl.worksheet import Formula, Rule, Sheet, Slip

Pair: TypeAlias = tuple[str, str]  # a state and an action

OLD_OUTCOME = Slip("dyna-old-outcome", "simulated an outcome that a later real step had replaced")
KAPPA_INSIDE = Slip("kappa-inside", "put kappa under the square root")
NOT_SQUARED = Slip("dyna-not-squared", "did not square both sides to undo the square root")

BONUS = Rule("Dyna-Q+ adds a bonus to a simulated reward", r"r + \kappa \sqrt{\tau}")
WHY_MODEL = "The model answers with the reward and the next state that it saw last for this pair."
WHY_UNTRIED = "Dyna-Q+ models an untried action as staying in its state, with a reward of 0."
WHY_WAIT = "The bonus must fill the gap. Solve for the time, and round up, since it is whole."


def read_pairs(data: Any) -> tuple[Pair, ...]:
    """`(A, u), (B, d)` or `A u, B d`."""
    words = [read_name(word) for word in re.split(r"[\s,()\[\]]+", as_text(data)) if word]
    if len(words) % 2 or len(words) > 2 * MAX_STEPS:
        raise InputError(f"give up to {MAX_STEPS} states, each with an action: (A, u), (B, d)")
    return tuple(zip(words[::2], words[1::2], strict=True))


def read_rounds(data: Any) -> tuple[tuple[Pair, ...], ...]:
    """Lists of pairs, which as text have semicolons between them."""
    return tuple(map(read_pairs, data if isinstance(data, list) else as_text(data).split(";")))


PAIRS = Argument("the pairs that planning picks, as in (A, u), (B, d)", read_pairs)
ROUNDS = Argument("the pairs that planning picks after each real step", read_rounds)
KAPPA = Argument("the weight of the bonus", read_number, "(0,oo)")


def bonus(kappa: Name, tau: Expr) -> tuple[Expr, dict[str, Expr]]:
    return kappa * op("sqrt", tau), {NO_ROOT: kappa * tau, KAPPA_INSIDE: op("sqrt", kappa * tau)}


def steps_until(sheet: Sheet, gap: Expr, kappa: Name) -> Name:
    """The least tau whose bonus is at least `gap`."""
    ratio = op("max", gap, 0) / kappa
    least = sheet.step("x", ratio**2, {NOT_SQUARED: ratio}, why=WHY_WAIT)
    return sheet.step("n", op("ceil", least), {ROUNDED_DOWN: op("floor", least)})


class Dyna:
    """An agent's action values and its deterministic model."""

    def __init__(self, sheet: Sheet, alpha: Name, gamma: Name, start: Rows) -> None:
        self.sheet, self.learner = sheet, control.Learner(control.Q_LEARNING, alpha, gamma)
        self.q = {
            s: {a: sheet.given(f"Q_0({s},{a})", value) for a, value in row.items()}
            for s, row in start.items()
        }
        self.targets: list[Name] = []
        self._before = dict(self.q)  # each row before its last update
        self._history: list[Move] = []

    def remember(self, steps: Iterable[Move]) -> None:
        """Put real steps into the model, with no update."""
        self._history += steps

    def act(self, move: Move) -> None:
        """Learn from a real step, and put it into the model."""
        self.remember([move])
        self._update(move, self._target(move, self.q), why="" if move.to else WHY_TERMINAL)

    def simulate(self, pair: Pair, kappa: Name | None = None) -> None:
        """One planning update. With `kappa`, tau counts the real steps since the pair was tried."""
        if kappa and all(move[:2] != pair for move in self._history):
            move, last, why = self._untried(*pair), -1, WHY_UNTRIED
            target = self._target(move, self.q)
        else:
            target, last, why = self.simulated_target(pair), self._times(pair)[-1], WHY_MODEL
            move = self._history[last]
        if kappa:
            tau = self.sheet.given("tau", len(self._history) - 1 - last)
            target = target[0] + bonus(kappa, tau)[0], {}
        self._update(move, target, why)

    def simulated_target(self, pair: Pair) -> Formula:
        seen = [self._history[t] for t in self._times(pair)]
        right, slips = self._target(seen[-1], self.q)
        old = self._target(seen[0], self.q)[0]
        return right, {**slips, OLD_OUTCOME: old, STALE: self._target(seen[-1], self._before)[0]}

    def _untried(self, s: str, a: str) -> Move:
        """The first model of an action in Dyna-Q+ (the footnote of section 8.3)."""
        if all(s not in (move.state, move.to) for move in self._history):
            raise InputError(f"planned: {s} has not been seen by then. Plan only in states seen")
        if a not in self.q[s]:
            raise InputError(f"planned: {s} has no action {a}. Check its spelling, or add it to q")
        return Move(s, a, Rational(0), s, "")

    def _times(self, pair: Pair) -> list[int]:
        if times := [t for t, move in enumerate(self._history) if move[:2] == pair]:
            return times
        raise InputError(
            f"planned: {pair[1]} has not been tried in {pair[0]} by then, so the model has "
            "nothing for it. Plan only with pairs that a real step has tried"
        )

    def _target(self, move: Move, q: Mapping[str, control.Row]) -> Formula:
        reward = self.sheet.given("r", move.reward)
        return control.target(self.learner, reward, q[move.to], "", {}) if move.to else (reward, {})

    def _update(self, move: Move, target: Formula, why: str) -> None:
        (s, a), k = move[:2], len(self.targets)
        self.targets.append(self.sheet.step(f"U_{k}", *target, why=why))
        update = toward(self.q[s][a], self.targets[k], self.learner.alpha)
        value = self.sheet.step(f"Q_{k + 1}({s},{a})", *update, TOWARD)
        self._before[s], self.q[s] = self.q[s], self.q[s] | {a: value}
