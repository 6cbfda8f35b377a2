"""Answer boxes in the forms that a learning system can mark: a number, or one of some options.

A box has the same form in every variant of a question. Otherwise some students would get an easier
form, and the form would say something of the key.
"""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from decimal import ROUND_HALF_UP, Context
from itertools import chain
from typing import Any, NamedTuple, TypeAlias

from quizrl.answers import Form, Kind, Number
from quizrl.bank import Draws
from quizrl.bank.variant import Box, SolvedPart, Variant
from quizrl.export.distractors import WRONG_OPTIONS, Offer, offer, slips, wrong_options
from quizrl.notation.decimals import last_place, rounded
from quizrl.notation.printer import text
from quizrl.notation.tree import INFINITY, Num, Rational
from quizrl.render.plain_text import plain

_DIGITS = 12  # that a system's floating point is sure to keep
_DECIMALS = Context(_DIGITS, ROUND_HALF_UP)
_TINY = Rational(1, 10**9)
_BELOW_ONE = Rational(9, 10)


class GapOption(NamedTuple):
    shown: str  # plain text, since no list shows mathematics
    typed: str  # as a student would have typed it
    is_right: bool
    slip: str


@dataclass(frozen=True)
class DropDownGap:
    options: list[GapOption]


@dataclass(frozen=True)
class NumberGap:
    value: Rational
    tolerance: Rational  # 0 for a count
    slips: list[tuple[Rational, str]]


Gap: TypeAlias = DropDownGap | NumberGap
Gaps: TypeAlias = list[list[Gap]]  # for each box of each part. With none, it is all an essay
TakesNumber: TypeAlias = Callable[[NumberGap], bool]


class AskedVariant(NamedTuple):
    parts: Sequence[SolvedPart]
    variant: Variant | None
    draws: Draws


def gaps_of(variants: Sequence[AskedVariant], lone_number: TakesNumber | None) -> list[Gaps]:
    """The gaps of each variant of one question.

    Give `lone_number` if the system takes a number only as a question's one box. It says which.
    """
    numbers = [dict(_numbers_by_place(asked, lone_number)) for asked in variants]
    listed = {place for each in numbers for place, gap in each.items() if gap is None}
    found = []
    for (parts, variant, draws), typed in zip(variants, numbers, strict=True):
        rows: Gaps = []
        for part in parts:
            rows.append([])
            for index, box in enumerate(part.boxes):
                place = part.label, index, box.kind.name
                gap = _drop_down_gap(part, box, variant, draws) if place in listed else typed[place]
                if gap is None:
                    return [[] for _ in variants]
                rows[-1].append(gap)
        found.append(rows)
    return found


def _numbers_by_place(
    asked: AskedVariant, lone_number: TakesNumber | None
) -> Iterator[tuple[tuple[str, int, str], NumberGap | None]]:
    """Each box's place, and its number gap if it can have one."""
    is_crowded = lone_number and sum(len(part.boxes) for part in asked.parts) > 1
    for part in asked.parts:
        for index, box in enumerate(part.boxes):
            is_listed = is_crowded or _may_be_infinite(part, box)
            gap = None if is_listed else _number_gap(box, asked.variant)
            is_taken = gap and (lone_number is None or lone_number(gap))
            yield (part.label, index, box.kind.name), gap if is_taken else None


def _may_be_infinite(part: SolvedPart, box: Box) -> bool:
    """Whether it needs a list, since no number gap takes infinity."""
    return box.kind.is_whole and bool(part.infinity)


def decimal(value: Rational) -> str:
    exact = _DECIMALS.divide(int(value.p), int(value.q))
    return f"{exact.normalize():f}"


def _number_gap(box: Box, variant: Variant | None) -> NumberGap | None:
    """A number gap, if the key is a number of a usual size and no slip is within its tolerance."""
    kind, key = box.kind, offer(box.key).number
    if kind.form != Form.NUMBER or key is None:
        return None
    if key and not _TINY**3 < abs(key) < 10**_DIGITS:
        return None
    tolerance = _tolerance(kind, key)
    if kind.approximate and variant and (by_hand := variant.worksheet.rounded(box.step)):
        drift = abs((offer(by_hand).number or key) - key)  # where each step has three digits
        tolerance = rounded(2 * tolerance + drift, 3)
    found: dict[str, tuple[Rational, str]] = {}  # by its text, which is far quicker to hash
    for _, slip, value, _ in slips(box, variant):
        if value is not None and value != key and abs(value) < 10**_DIGITS:
            found.setdefault(str(value), (value, slip))
    if any(abs(value - key) <= tolerance for value, _ in found.values()):
        return None
    return NumberGap(key, tolerance, list(found.values()))


def _tolerance(kind: Kind[Any], value: Rational) -> Rational:
    """Enough for a rounding to 3 digits or a cut to 4, but never for another whole number."""
    if kind.is_whole or not value:
        return Rational(0)
    near = max(last_place(value, 3) / 2, rounded(abs(value) / 1000, 2))
    if isinstance(kind, Number) and kind.places:
        return max(near, Rational(1, 2 * 10**kind.places))
    return min(near, _BELOW_ONE) if value.q == 1 and not kind.approximate else near


def _drop_down_gap(
    part: SolvedPart, box: Box, variant: Variant | None, draws: Draws
) -> DropDownGap | None:
    """The key among wrong options, if any can be made. Of several right ones, one is offered."""
    kind = box.kind
    if kind.form.is_prose:
        return None
    is_listed = kind.form == Form.ONE_OPTION
    one = (draws.choice(box.key),) if is_listed and isinstance(box.key, tuple) else box.key
    key = offer(one)
    right = _option(box, key, key)
    options = {right.shown.casefold(): right}
    endless = [offer(INFINITY)] if _may_be_infinite(part, box) else []
    for wrong in chain(endless, wrong_options(box, key, variant, draws)):
        option = _option(box, key, wrong)
        options.setdefault(option.shown.casefold(), option)
        if len(options) > WRONG_OPTIONS and not is_listed:
            break
    if is_listed and len(options) == 1:
        options[""] = GapOption("none of these", "?", False, "")
    if len(options) == 1:
        return None
    listed = list(options.values())
    return DropDownGap(sorted(listed) if kind.form.is_picked else draws.shuffled(listed))


def _option(box: Box, key: Offer, offered: Offer) -> GapOption:
    kind, (value, slip, number, is_exact) = box.kind, offered
    if number is None:
        shown, typed = " ".join(_shown(box, offered).split()), kind.printed(value)
    elif is_exact and (key.is_exact or key.number is None):
        shown = typed = text(Num(number))
    else:  # beside a key that is irrational all are rounded, so that its look gives nothing away
        is_tiny = abs(number) < _TINY
        shown = f"{float(number):.4g}" if is_tiny else decimal(rounded(number, 4))
        typed = text(Num(number)) if is_exact else f"{float(number):#.8g}"
    return GapOption(shown, typed, offered is key, slip)


def _shown(box: Box, offered: Offer) -> str:
    if box.kind.form.is_picked:
        return box.kind.write(offered.value).strip("{}")
    return plain(box.kind.in_box(offered.value))
