"""Empirical Rademacher complexity (Mohri, Rostamizadeh and Talwalkar, section 3.1, theorem 3.7).

A class is a row of outputs for each hypothesis, with a column for each point of the sample.
"""

from collections.abc import Sequence
from itertools import product
from typing import Any, TypeAlias

from quizrl.errors import InputError
from quizrl.notation.inputs import read_rows
from quizrl.notation.tree import Name, Rational, joined, lift, op, total
from quizrl.theory.bounds.logarithms import base_ten
from quizrl.theory.perceptron.learning import Vector, dot
from quizrl.theory.slips import BASE_TEN
from quizrl.worksheet import Rule, Sheet, Slip

Outputs: TypeAlias = tuple[Vector, ...]

MAX_POINTS = 8

LARGEST_SIZE = Slip("largest-size", "took the sum of greatest size, although its sign counts")
NO_SAMPLE_SIZE = Slip("no-sample-size", "did not divide by the number of points")
UNIT_OUTPUTS = Slip("unit-outputs", "used the bound for outputs that are all +1 or -1")
SQUARED_LENGTH = Slip("squared-length", "used the squared length for the length")
OFFSET_KEPT = Slip("offset-kept", "let a constant added to every output raise the complexity")
SIGNED_SCALE = Slip("signed-scale", "kept the sign of the factor")

COMPLEXITY = Rule(
    "The empirical Rademacher complexity",
    r"R = E_\sigma\left[\max_h \frac{1}{N} \sum_n \sigma_n\, h(x_n)\right]",
)
MASSART = Rule("Massart's lemma", r"R \le \frac{r \sqrt{2 \ln M}}{N}")


def read_outputs(data: Any) -> Outputs:
    rows = read_rows(data)
    if len(set(map(len, rows))) > 1 or len(rows[0]) > MAX_POINTS:
        raise InputError(f"give each hypothesis the same number of outputs, {MAX_POINTS} at most")
    return rows


def sign_vectors(points: int) -> list[Vector]:
    """From all +1 to all -1, the last sign changing fastest."""
    return list(product((Rational(1), Rational(-1)), repeat=points))


def best_sums(sheet: Sheet, outputs: Outputs) -> list[Name]:
    """s_j, the greatest sum of signed outputs under the jth vector of signs."""
    why = "For each vector of signs, work out every hypothesis's sum, and keep the greatest."
    best = []
    for j, sigma in enumerate(sign_vectors(len(outputs[0])), 1):
        sums = [dot(sigma, h) for h in outputs]
        slips = {LARGEST_SIZE: lift(-min(sums))} if -min(sums) > max(sums) else {}
        best.append(sheet.step(f"s_{j}", joined("max", sums), slips, why=why))
    return best


def complexity(sheet: Sheet, sums: Sequence[Name], points: int) -> Name:
    mean = total(sums) / len(sums)
    return sheet.step(
        "R", total(sums) / (lift(len(sums)) * points), {NO_SAMPLE_SIZE: mean}, COMPLEXITY
    )


def massart(sheet: Sheet, outputs: Outputs) -> Name:
    count, points = len(set(outputs)), len(outputs[0])
    square = total(lift(x) ** 2 for x in max(outputs, key=lambda h: dot(h, h)))
    why = "The longest row of outputs gives $r$, and $M$ counts the different rows."
    r = sheet.step("r", op("sqrt", square), {SQUARED_LENGTH: square}, why=why)
    root = op("sqrt", 2 * op("ln", count))
    slips = {UNIT_OUTPUTS: root / op("sqrt", points), BASE_TEN: r * base_ten(root) / points}
    return sheet.step("b", r * root / points, slips, MASSART)


def transformed(sheet: Sheet, value: Name, scale: Rational, offset: Rational) -> Name:
    """The complexity of the class of all `scale * h + offset`."""
    why = (
        "The constant adds the same term to every hypothesis's sum, and that term averages $0$. "
        r"The factor comes out by its size, since $-\sigma$ is as likely as $\sigma$."
    )
    right = lift(abs(scale)) * value
    slips = {OFFSET_KEPT: right + offset} if offset else {}
    return sheet.step("R'", right, slips | {SIGNED_SCALE: lift(scale) * value}, why=why)
