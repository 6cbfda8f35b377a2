"""VC bounds solved for epsilon, delta or N (Learning From Data, sections 2.1 and 2.2)."""

from collections.abc import Mapping
from dataclasses import dataclass

from quizrl.errors import InputError
from quizrl.notation.decimals import rounded
from quizrl.notation.evaluate import TooHard, Undefined, evaluate, holds
from quizrl.notation.tree import Expr, Name, Num, Op, Rational, joined, op, put_in, substitute, walk
from quizrl.theory.bounds.hoeffding import EPSILON, UNSQUARED, Known, N, least_size
from quizrl.theory.bounds.logarithms import base_ten, record_delta
from quizrl.theory.bounds.vc_counts import GrowthValue, growth_at, is_long, log_growth, with_count
from quizrl.theory.bounds.vc_forms import COUNT, SAMPLES, VCForm
from quizrl.theory.slips import BASE_TEN, NO_ROOT
from quizrl.worksheet import Formula, Sheet, Slip

STOPPED_EARLY = Slip("stopped-early", "stopped the iteration before it had settled")
LOOSEST = Slip(
    "loosest", "picked the largest epsilon, although the tightest bound has the smallest"
)
GROWTH_NOT_DOUBLED = Slip("growth-not-doubled", "used the growth function at N instead of at 2N")
GROWTH_NOT_SQUARED = Slip("growth-not-squared", "used the growth function at N instead of at N^2")
WRONG_SAMPLE = {
    "2N": GROWTH_NOT_DOUBLED,
    "N²": GROWTH_NOT_SQUARED,
}

MAX_N = 10**30
MAX_ROUNDS = 500
ROOT_DIGITS = 30

_GHOST = "The bound counts dichotomies on $2N$ points: the sample and a ghost sample."
_LOGS = r"Write $L(n)$ for $\ln m_\mathcal{H}(n)$."


@dataclass(frozen=True)
class Bound:
    """A form of the bound, and its growth function as a formula in n and d_VC."""

    form: VCForm
    growth: Expr

    def least(self, known: Known) -> int:
        return int(evaluate(substitute(self.form.least, known)).number.ceil())

    def check(self, known: Known, name: str = "N") -> None:
        if evaluate(known["N"]).number < (least := self.least(known)):
            raise InputError(f"{name}: {self.form.title} holds only for N of at least {least:,}")

    def count(self, sheet: Sheet, known: Known, logs: bool | None = None) -> GrowthValue:
        """Record the growth function's value or its logarithm: by default, whichever is short."""
        sample = self.form.sample
        if not sample:
            return GrowthValue(COUNT)
        logs = is_long(self.growth, SAMPLES[sample], known) if logs is None else logs
        name, value = (f"L({sample})", log_growth) if logs else (f"m_H({sample})", growth_at)
        right = value(self.growth, SAMPLES[sample], known)
        if evaluate(right).number < (not logs):
            raise Undefined(f"the growth function is below 1 at {sample}")
        slips = {BASE_TEN: lambda: base_ten(right)}
        if sample in WRONG_SAMPLE:
            slips[WRONG_SAMPLE[sample]] = lambda: value(self.growth, N, known)
        why = _LOGS if logs else _GHOST if sample == "2N" else ""
        return GrowthValue(sheet.step(name, right, slips, why=why), logs)

    def epsilon(
        self, sheet: Sheet, known: Known, name: str = "epsilon", count: GrowthValue | None = None
    ) -> Name:
        """The margin. The growth function's value is recorded first, unless it is passed in."""
        form, count = self.form, count or self.count(sheet, known)
        if not form.root and EPSILON in walk(form.stated):
            return self._by_bisection(sheet, known, name)
        right = substitute(with_count(form.root or form.stated, count), known)
        slips = {s: substitute(with_count(x, count), known) for s, x in form.slips.items()}
        if isinstance(right, Op) and right.head == "sqrt":
            slips[NO_ROOT] = right.args[0]
        return sheet.step(name, right, {**slips, BASE_TEN: lambda: base_ten(right)}, why=form.why)

    def _by_bisection(self, sheet: Sheet, known: Known, name: str) -> Name:
        def suffices(epsilon: Rational) -> bool:
            size = substitute(self.form.size, {**known, "epsilon": Num(epsilon)})
            return holds(op("<=", size, known["N"]))

        low, high = Rational(0), Rational(1)
        while not suffices(high):
            high *= 2
        while (high - low) * 10 ** (ROOT_DIGITS + 2) > high:
            middle = (low + high) / 2
            low, high = (low, middle) if suffices(middle) else (middle, high)
        why = (
            r"$\varepsilon$ is both inside and outside a logarithm, so it has no elementary form. "
            f"Bisection finds it to {ROOT_DIGITS} digits."
        )
        return sheet.step(name, Name(name, Num(rounded(high, ROOT_DIGITS))), why=why)

    def delta(self, sheet: Sheet, known: Known) -> Expr:
        product = with_count(self.form.delta, self.count(sheet, known))
        return record_delta(sheet, substitute(product, known))

    def size(self, sheet: Sheet, known: Known) -> Name:
        """The least N.

        The right side never falls as N grows. So the iteration, begun at the smallest N for
        which the form holds, cannot step over any N that is enough, monotone bound or not.
        """
        if N not in walk(self.form.size) and not self.form.sample:
            return least_size(sheet, "N", (substitute(self.form.size, known), {}))
        return self.iterate(sheet, known, self.least(known))[1]

    def iterate(self, sheet: Sheet, known: Known, start: int) -> tuple[list[Expr], Name]:
        """Put N into the right side and round up, until it settles: each right side, and N."""
        n, has_risen = sheet.given("N_0", start), False
        sides: list[Expr] = []
        steps: list[Name] = []
        why = "Put each value into the right side, and round up."
        for k in range(1, MAX_ROUNDS + 1):
            at_n = {**known, "N": n}
            using = [x for x in at_n.values() if isinstance(x, Name)]
            side, slips = self._right_side(at_n, brief=k > 1)
            if k > 2 and sheet.is_key:  # a slip made only here is put right by the next rounds
                slips = {}
            steps.append(sheet.step(f"N_{k}", op("ceil", side), slips, why=why, using=using))
            sides.append(side)
            last, new = evaluate(n).number, evaluate(steps[-1]).number
            if new > MAX_N:
                raise TooHard("no N up to 10^30 is enough. Is the growth function a polynomial?")
            if new == last and has_risen:
                why = "The value repeats, so it meets the bound, and no smaller one does."
                return sides, sheet.step("N", steps[-1], {STOPPED_EARLY: steps[1]}, why=why)
            n, has_risen, why = steps[-1], new > last and k > 1, "Go on in the same way."
            if new == last:  # from above, rounding up can stall one short of the least
                n, why = Name(n.text, Num(new - 1)), "It repeats, but one less may do, so try that."
        raise TooHard(f"the iteration has not settled in {MAX_ROUNDS} rounds")

    def _right_side(self, known: Known, brief: bool) -> Formula:
        """The size that the bound asks for at this N, and its slips, which are rounded up."""
        size, sample = self.form.size, self.form.sample
        points = SAMPLES.get(sample, N)
        logs = bool(sample) and is_long(self.growth, points, known)
        known = {name: put_in(x) for name, x in known.items()} if brief else known

        def at(formula: Expr, points: Expr) -> Expr:
            count = (log_growth if logs else growth_at)(self.growth, points, known)
            return with_count(substitute(formula, known), GrowthValue(count, logs))

        slips = {UNSQUARED: lambda: op("ceil", at(_unsquared(size), points))}
        if sample in WRONG_SAMPLE:
            slips[WRONG_SAMPLE[sample]] = lambda: op("ceil", at(size, N))
        return at(size, points), slips


def _unsquared(formula: Expr) -> Expr:
    """The formula with epsilon in place of its square."""
    if not isinstance(formula, Op):
        return formula
    return (
        EPSILON if formula == EPSILON**2 else Op(formula.head, tuple(map(_unsquared, formula.args)))
    )


def compare(
    sheet: Sheet, bounds: Mapping[str, Bound], known: Known
) -> tuple[dict[str, Name], tuple[str, ...]]:
    """Each bound's epsilon under its label, and the labels of the smallest."""
    for bound in bounds.values():
        bound.check(known)
    counts: dict[str, GrowthValue] = {}
    margins = {}
    for label, bound in bounds.items():
        if (sample := bound.form.sample) not in counts:
            counts[sample] = bound.count(sheet, known, logs=True)
        margins[label] = bound.epsilon(sheet, known, f"epsilon_{label}", counts[sample])
    values = {label: evaluate(margin).number for label, margin in margins.items()}

    def at(extreme: Rational) -> tuple[str, ...]:
        near = abs(extreme) / 10**ROOT_DIGITS  # two spellings of one irrational number tie
        return tuple(label for label, x in values.items() if abs(x - extreme) <= near)

    why = "Each bound has the same confidence, so the one with the smallest margin is the tightest."
    least = sheet.step("epsilon_min", joined("min", list(margins.values())), why=why)
    slips = {LOOSEST: at(max(values.values()))}
    return margins, sheet.select("tightest", at(min(values.values())), slips, using=[least])
