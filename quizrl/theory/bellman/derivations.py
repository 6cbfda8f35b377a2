"""General Bellman equations, written out: the textbook's, and those of a changed MDP."""

from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cache, lru_cache

from quizrl.answers.general import printer
from quizrl.answers.general.kind import as_meant, read_rule, substituted
from quizrl.answers.general.trees import calls
from quizrl.answers.kind import Words
from quizrl.notation.printer import text
from quizrl.notation.tokens import Unreadable
from quizrl.notation.tree import Rational
from quizrl.theory.bellman.backups import MEAN_FOR_BEST
from quizrl.theory.bellman.sum_notation import NOTATIONS, BellmanForm
from quizrl.theory.slips import BEST_FOR_POLICY, NO_DISCOUNT
from quizrl.worksheet import Slip

NO_NOISE = Slip("no-random-action", "left out the chance that a random action is carried out")
WHOLE_NOISE = Slip("whole-noise", "gave each action the whole chance of a random one")
NO_FEE = Slip("no-fee", "left out the fee for the step")
NO_ENDING = Slip("no-ending", "left out the chance that the episode ends")
REWARD_ENDED = Slip("reward-ended", "lost the last reward when the episode ends")


@lru_cache(maxsize=1024)
def written(equation: str) -> Words:
    """The equation as a value of the kind `general`."""
    return (printer.text(read_rule(equation)),)


@cache
def textbook_equation(form: BellmanForm) -> tuple[Words, Mapping[str, Words]]:
    """The equation, and what each slip makes of it."""
    slips = {x.slip: written(form.tex(x.slots)) for x in form.errors.values()}
    return written(form.tex({})), slips


@dataclass(frozen=True)
class ChangedMDP:
    """Any MDP, where a random action may replace the chosen one, a step has a fee, or it may end.

    q(s, a) is the value once a is carried out, as in Sutton and Barto, section 5.4.
    """

    is_optimal: bool
    notation: str
    noise: Rational
    fee: Rational
    ending: Rational

    @property
    def label(self) -> str:
        return "*" if self.is_optimal else "pi"

    def v_from_q(self, is_best: bool | None = None, share: str = "/|A|") -> Words:
        q = f"q_{self.label}(s,a)"
        is_best = self.is_optimal if is_best is None else is_best
        right = f"max_a {q}" if is_best else f"sum_a pi(a|s) {q}"
        if self.noise:
            right = f"{text(1 - self.noise)} {right} + ({text(self.noise)}){share} sum_a {q}"
        return written(f"v_{self.label}(s) = {right}")

    def q_from_v(self, discount: str = "gamma", paid: str = "") -> Words:
        outcome, chance, reward = NOTATIONS[self.notation]
        mean = f"sum_{{{outcome}}} " + chance.format("s'", "s")
        reward = f"{paid} {reward}" + (f" - {text(self.fee)}" if self.fee else "")
        weight = f"{text(1 - self.ending) if self.ending else ''} {discount}"
        right = f"{mean} [{reward} + {weight} v_{self.label}(s')]"
        if self.notation == "state-action":
            right = f"{reward} + {weight} {mean} v_{self.label}(s')"
        return written(f"q_{self.label}(s,a) = {right}")

    def v_slips(self) -> dict[str, Words]:
        other = MEAN_FOR_BEST if self.is_optimal else BEST_FOR_POLICY
        return {
            other: self.v_from_q(is_best=not self.is_optimal),
            NO_NOISE: replace(self, noise=Rational(0)).v_from_q(),
            WHOLE_NOISE: self.v_from_q(share=""),
        }

    def q_slips(self) -> dict[str, Words]:
        return {
            NO_DISCOUNT: self.q_from_v(discount=""),
            NO_FEE: replace(self, fee=Rational(0)).q_from_v(),
            NO_ENDING: replace(self, ending=Rational(0)).q_from_v(),
            REWARD_ENDED: self.q_from_v(paid=text(1 - self.ending) if self.ending else ""),
        }

    def q_from_q(self, v_from_q: Words, q_from_v: Words) -> Words:
        """The first equation put into the second. One that cannot be so used is put right."""
        right = self.q_from_v(), self.v_from_q()
        return _put_together((q_from_v, v_from_q), right, self.label)


@lru_cache(maxsize=2048)
def _put_together(own: tuple[Words, Words], right: tuple[Words, Words], label: str) -> Words:
    rules = []
    for [given], [wanted], letter in zip(own, right, "vq", strict=True):
        key = read_rule(wanted)
        rule = as_meant(key, read_rule(given))
        heads = {x.head for x in calls(rule.right, "v", "q", "G")}
        is_usable = rule.left == key.left and heads == {f"{letter}_{label}"}
        rules.append(rule if is_usable and not rule.unbound else key)
    with suppress(Unreadable):  # it may be too long
        return (printer.text(substituted(*rules)),)
    return _put_together(right, right, label)
