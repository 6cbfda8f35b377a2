"""The Bellman equations in sum notation, and the ways of getting them wrong.

A right side has up to four slots: `now` deals with the present action, `mean` with the outcome,
`step` holds the reward and the discount, and `ahead` the value. An error changes some slots.
"""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from functools import cache, cached_property
from typing import NamedTuple

from quizrl.theory.bellman.backups import DISCOUNTED_REWARD, MEAN_FOR_BEST, UNWEIGHTED
from quizrl.theory.bellman.equations import EVEN_POLICY, NO_POLICY
from quizrl.theory.slips import BEST_FOR_POLICY, NO_DISCOUNT, NO_REWARD
from quizrl.worksheet import Slip

OPTIMAL_FOR_POLICY = Slip("optimal-for-policy", "mixed up the optimal values and the policy's")
SUM_FOR_MAX = Slip("sum-for-max", "added up the actions instead of taking the best")
OUTCOME_PICKED = Slip("outcome-picked", "let the agent pick the outcome")
STATES_SWAPPED = Slip("states-swapped", "swapped the two states in the probability")
PRESENT_FOR_NEXT = Slip("present-for-next", "used the present state's value for the next state's")
SAME_ACTION_KEPT = Slip("same-action-kept", "kept the same action in the next state")


class Notation(NamedTuple):
    outcome: str  # what the sum is over
    chance: str  # its probability, with {} for the next state and the present one
    reward: str


NOTATIONS = {
    "joint": Notation("s', r", r"p({}, r \mid {}, a)", "r"),
    "state-action": Notation("s'", r"p({} \mid {}, a)", "r(s, a)"),
    "transition": Notation("s'", r"p({} \mid {}, a)", "r(s, a, s')"),
}
EQUATIONS = [f"{x}{star}-from-{y}{star}" for star in ("", "*") for x in "vq" for y in "vq"]


class FormMistake(NamedTuple):
    slip: str
    why: str
    slots: Mapping[str, str]


def _operators(action: str, state: str) -> dict[str, str]:
    """Each operator over the actions of a state, in LaTeX."""
    return {
        "policy": rf"\sum_{{{action}}} \pi({action} \mid {state})",
        "best": rf"\max_{{{action}}}",
        "sum": rf"\sum_{{{action}}}",
        "even": rf"\frac{{1}}{{|A|}} \sum_{{{action}}}",
    }


@dataclass(frozen=True)
class BellmanForm:
    """One of the eight equations, in one notation."""

    left: str  # v or q
    right: str
    is_optimal: bool
    notation: Notation

    def value(self, letter: str, primes: str = "", other: bool = False) -> str:
        arguments = f"s{primes}" if letter == "v" else f"s{primes}, a{primes}"
        return letter + ("_*" if self.is_optimal != other else r"_\pi") + f"({arguments})"

    @property
    def subject(self) -> str:
        return self.value(self.left)

    @property
    def looks_ahead(self) -> bool:
        return (self.left, self.right) != ("v", "q")

    @cached_property
    def slots(self) -> dict[str, str]:
        way = "best" if self.is_optimal else "policy"
        now = _operators("a", "s")[way] if self.left == "v" else ""
        if not self.looks_ahead:
            return {"now": now, "ahead": self.value("q")}
        outcome, chance, reward = self.notation
        later = _operators("a'", "s'")[way] + " " if self.right == "q" else ""
        return {
            "now": now,
            "mean": rf"\sum_{{{outcome}}} " + chance.format("s'", "s"),
            "step": rf"{reward} + \gamma",
            "ahead": later + self.value(self.right, "'"),
        }

    @cached_property
    def errors(self) -> dict[str, FormMistake]:
        errors = self._action_errors() | (self._step_errors() if self.looks_ahead else {})
        primes = "'" if self.looks_ahead else ""
        own, other = self.value(self.right, primes), self.value(self.right, primes, other=True)
        errors["other-values"] = FormMistake(
            OPTIMAL_FOR_POLICY,
            "Both sides must follow the same policy, and $\\pi$ need not be optimal.",
            {"ahead": self.slots["ahead"].replace(own, other)},
        )
        return errors

    def _action_errors(self) -> dict[str, FormMistake]:
        if self.left == self.right == "q":
            ahead = self.value("q", "'")
            ways = {way: {"ahead": f"{x} {ahead}"} for way, x in _operators("a'", "s'").items()}
        elif self.left == "v":
            ways = {way: {"now": x} for way, x in _operators("a", "s").items()}
        else:
            why = "In an action value the first action is given, so nothing is taken over it."
            way = "best" if self.is_optimal else "policy"
            now = {"now": _operators("a", "s")[way]}
            return {"extra-choice": FormMistake("chose the first action, which is given", why, now)}
        if self.is_optimal:
            why = "An optimal agent takes the best action, so a maximum is needed."
            slips = {"policy": MEAN_FOR_BEST, "even": MEAN_FOR_BEST}
            slips["sum"] = SUM_FOR_MAX
        else:
            why = r"The agent follows $\pi$, so each action is weighted by its probability."
            slips = {"best": BEST_FOR_POLICY, "even": EVEN_POLICY, "sum": NO_POLICY}
        return {f"{way}-action": FormMistake(slip, why, ways[way]) for way, slip in slips.items()}

    def _step_errors(self) -> dict[str, FormMistake]:
        (outcome, chance, r), ahead = self.notation, self.slots["ahead"]
        mean = "The environment picks the outcome, so each is weighted by its probability."
        step = r"The first reward counts in full, and what follows it is discounted by $\gamma$."
        moved = "After one step the agent is in $s'$, and goes on from there."
        backward = rf"\sum_{{{outcome}}} " + chance.format("s", "s'")
        errors = {
            "unweighted": FormMistake(UNWEIGHTED, mean, {"mean": rf"\sum_{{{outcome}}}"}),
            "best-outcome": FormMistake(OUTCOME_PICKED, mean, {"mean": rf"\max_{{{outcome}}}"}),
            "backward": FormMistake(
                STATES_SWAPPED,
                "The move is from $s$ to $s'$, so $s$ goes after the bar.",
                {"mean": backward},
            ),
            "no-discount": FormMistake(NO_DISCOUNT, step, {"step": f"{r} +"}),
            "no-reward": FormMistake(NO_REWARD, step, {"step": r"\gamma"}),
            "discounted-reward": FormMistake(
                DISCOUNTED_REWARD, step, {"step": rf"\gamma {r} + \gamma"}
            ),
            "same-state": FormMistake(
                PRESENT_FOR_NEXT,
                moved,
                {"ahead": ahead.replace("s'", "s")},
            ),
            "same-action": FormMistake(
                SAME_ACTION_KEPT,
                "The action in $s'$ is chosen anew, and need not be $a$.",
                {"ahead": self.value("q", "'").replace("a'", "a")},
            ),
        }
        if self.right == "q" and self.is_optimal:
            errors["early-maximum"] = FormMistake(
                "took the maximum outside the expectation",
                "The next action is chosen once $s'$ is known, so the maximum goes inside the sum.",
                {"now": r"\max_{a'}", "ahead": self.value("q", "'")},
            )
        return errors

    def changes(self, errors: Iterable[str]) -> dict[str, str]:
        return {slot: tex for name in errors for slot, tex in self.errors[name].slots.items()}

    def tex(self, changes: Mapping[str, str]) -> str:
        """The equation, with these slots changed."""
        slots = {**self.slots, **changes}
        if not self.looks_ahead:
            layout = r"{now}\, {ahead}"
        elif self.notation != NOTATIONS["state-action"]:
            layout = r"{now} {mean}\, [{step}\, {ahead}]"
        else:
            layout = r"{step} {mean}\, {ahead}"
            layout = rf"{{now}}\, [{layout}]" if slots["now"] else layout
        return f"{self.subject} = {layout.format_map(slots).strip()}"

    def errors_in(self, slot: str) -> list[str]:
        """The names of the errors that change only this slot."""
        return [name for name, error in self.errors.items() if list(error.slots) == [slot]]

    def in_words(self) -> str:
        """The equation in words, piece by piece."""
        choice = (
            "take the best {}action" if self.is_optimal else r"average the {}actions under $\pi$"
        )
        steps = [choice.format("")] if self.left == "v" else []
        if self.looks_ahead:
            steps.append("average, over the outcomes, the reward plus the discounted value of $s'$")
        if self.left == self.right == "q":
            steps.append(f"for that value, {choice.format('next ')}")
        return f"In words: {'; '.join(steps)}."


@cache
def form(equation: str, notation: str) -> BellmanForm:
    return BellmanForm(equation[0], equation.rstrip("*")[-1], "*" in equation, NOTATIONS[notation])
