"""Drawing a variant that makes a fair question."""

import re
from collections.abc import Iterator, Mapping
from typing import Any, TypeAlias

from quizrl.answers import Fit, Form
from quizrl.answers.numbers import DIGITS, is_far
from quizrl.bank.draws import Draws
from quizrl.bank.family import Family
from quizrl.bank.variant import Box, Variant
from quizrl.errors import InputError
from quizrl.notation.decimals import last_place, places, rounded
from quizrl.notation.evaluate import evaluate
from quizrl.notation.printer import text
from quizrl.notation.symbols import symbol
from quizrl.notation.tree import ZERO, Expr, Num, Rational
from quizrl.worksheet import Step, Value

MAX_DRAWS = 1000
MAX_DRAWS_IF_FIXED = 60  # fixed givens, or an author's lists, may leave no faultless draw at all
MAX_STEPS_IF_FIXED = 1000  # in all those draws, since a lecturer's own MDP may be large
MAX_DRAWS_FOR_OUTLINE = 800
MOST_PLACES = 3
LARGEST_DENOMINATOR = 12
GUESSED = "can be guessed"

Outline: TypeAlias = tuple[frozenset[tuple[str, str]], ...]


def read_seed(typed: str, family_id: str) -> int:
    """What follows the colon of `FAMILY:SEED`."""
    if not re.fullmatch(r"[0-9]{1,30}", typed):
        raise InputError(f"the seed must be a whole number, as in {family_id}:7")
    return int(typed)


def outline(variant: Variant) -> Outline:
    """What each part asks for: its boxes' kinds of answer, and the letters of their steps."""
    parts = variant.question.parts
    return tuple(frozenset((y.name, symbol(x).letter) for x, y in part.boxes) for part in parts)


def draw(
    family: type[Family],
    seed: str,
    fixed: Mapping[str, Any] | None = None,
    like: Outline = (),
    is_hasty: bool = False,
) -> Variant:
    """The first draw with no fault or, where fixed givens allow none, the one with fewest.

    It has the outline `like`, unless that is too rare to be found. A hasty draw, which no student
    gets, keeps its faults where there may be no draw without any.
    """
    draws = Draws(f"{family.id} {seed}")
    givens = family.givens()
    is_narrowed = family.is_authored or any(not givens[name].convention for name in fixed or ())
    tried, refusal = list[Variant](), None
    for count in range(MAX_DRAWS):
        problem = family(fixed)
        problem.draw(draws)
        repeated = next((x for x in tried if x.family.values == problem.values), None)
        try:
            variant = repeated or Variant(problem)
        except InputError as error:
            refusal = error
            continue
        if like and count < MAX_DRAWS_FOR_OUTLINE and outline(variant) != like:
            continue
        if (is_hasty and is_narrowed) or not (repeated or next(faults(variant), "")):
            return variant
        tried.append(variant)
        most = min(MAX_DRAWS_IF_FIXED, MAX_STEPS_IF_FIXED / len(variant.worksheet.steps))
        if is_narrowed and len(tried) >= most:
            break
    if not tried:
        raise refusal or InputError(f"{family.id} has no variant")
    distinct = dict.fromkeys(tried[:MAX_DRAWS_IF_FIXED])
    return min(distinct, key=lambda variant: len(list(faults(variant))))


def faults(variant: Variant) -> Iterator[str]:
    """Whatever makes a variant a poor question, the cheapest to find first."""
    steps = variant.worksheet.steps
    for step in () if variant.family.calculator else steps.values():
        if isinstance(step.value, Num) and not is_workable(step.value.value):
            yield f"{step.name} is awkward to work out by hand"
    if not variant.family.suits(steps):
        yield "the family does not find it suitable"
    yield from _giveaways(variant)
    for part, working in zip(variant.parts, variant.working(), strict=True):
        yield from _unpunished_slips(variant, part.boxes, working)


def is_workable(number: Rational) -> bool:
    return number.q <= LARGEST_DENOMINATOR or places(number, MOST_PLACES) is not None


def _giveaways(variant: Variant) -> Iterator[str]:
    """Zeros, ties within a table, and lone answers that are seen in the question or above."""
    printed = " ".join([variant.statement, *(part.prompt for part in variant.parts)])
    visible = set(re.findall(r"-?[0-9]+(?:\.[0-9]+)?", re.sub(r"[_^]\{?\w+", "", printed)))
    earlier: set[Value] = set()
    for part, asked in zip(variant.parts, variant.question.parts, strict=True):
        numbers = {box.step: box.key for box in part.boxes if isinstance(box.key, Num)}
        for step, key in () if asked.may_repeat else numbers.items():
            is_shown = len(part.boxes) == 1 and (key in earlier or text(key) in visible)
            if key == ZERO or is_shown or list(numbers.values()).count(key) > 1:
                yield f"{step} {GUESSED}"
        earlier.update(numbers.values())


def _unpunished_slips(
    variant: Variant, boxes: tuple[Box, ...], working: list[Step]
) -> Iterator[str]:
    """Slips in a part's working that would earn its marks, or come within tolerance of a key."""
    worksheet = variant.worksheet
    asked = [worksheet.steps[box.step] for box in boxes]
    is_choice = boxes[0].kind.form.is_picked  # a wrong value may fairly leave the same choice
    here = asked if is_choice or not any(step.block for step in asked) else [*working, *asked]
    required = {slip for step in here for slip in step.slips}
    behind = [worksheet.slips_behind(box.step) for box in boxes]
    for slip in worksheet.chances:
        fits = [
            _fit(box, worksheet.value_with(box.step, slip)) if slip in slips else Fit.EXACT
            for box, slips in zip(boxes, behind, strict=True)
        ]
        if Fit.ROUNDED in fits and boxes[0].kind.form == Form.NUMBER:
            yield f"'{slip}' comes within the tolerance of {boxes[0].step}"
        if slip in required and min(fits) >= Fit.TWO_DIGITS:
            yield f"'{slip}' gives the right answer to {boxes[0].step}"


def _fit(box: Box, slipped: Value | None) -> Fit:
    """How a slip's value would be judged, were it typed as a decimal."""
    if slipped is None:
        return Fit.WRONG
    if slipped == box.key:
        return Fit.EXACT
    is_number = box.kind.form == Form.NUMBER
    if is_number and is_far(box.key, slipped):
        return Fit.WRONG
    fit = box.fit(slipped)
    if fit == Fit.WRONG and is_number and not box.kind.is_whole and not isinstance(slipped, tuple):
        return box.fit(_as_typed(slipped))
    return fit


def _as_typed(value: Expr) -> Expr:
    number = evaluate(value).number
    return Num(rounded(number, DIGITS), last_place(number, DIGITS)) if number else ZERO
