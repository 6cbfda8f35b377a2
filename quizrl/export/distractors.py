"""Wrong options for an answer box. Each is one that quizrl itself marks wrong."""

from collections.abc import Iterator
from itertools import chain, islice
from typing import NamedTuple

from quizrl.answers import Choice, Fit, Integer
from quizrl.bank import Draws
from quizrl.bank.variant import Box, Variant
from quizrl.notation.decimals import last_place, rounded
from quizrl.notation.evaluate import evaluate
from quizrl.notation.tree import INFINITY, Expr, Num, Op, Rational, map_leaves, names_in, walk
from quizrl.worksheet import Value

_TRIES = 12


class Wrong(NamedTuple):
    value: Value
    slip: str = ""


def slips(box: Box, variant: Variant | None) -> Iterator[Wrong]:
    found = variant.worksheet.slipped(box.step, singly=False) if variant else ()
    return (Wrong(value, slip) for slip, value in found)


def wrong_options(box: Box, variant: Variant | None, draws: Draws) -> Iterator[Wrong]:
    """Slips first, and then other values that look like the key."""
    others = map(Wrong, islice(_others(box, variant, draws), 26))
    return (x for x in chain(slips(box, variant), others) if box.fit(x.value) == Fit.WRONG)


def number_of(value: Value) -> Rational | None:
    if not isinstance(value, Expr) or value == INFINITY or names_in(value):
        return None
    try:
        return evaluate(value).number
    except ArithmeticError:
        return None


def _others(box: Box, variant: Variant | None, draws: Draws) -> Iterator[Value]:
    kind, key = box.kind, box.key
    if isinstance(key, tuple):
        if isinstance(kind, Choice) and kind.every:
            for toggled in draws.shuffled(kind.options):
                yield from filter(
                    None, [tuple(x for x in kind.options if (x in key) != (x == toggled))]
                )
        elif isinstance(kind, Choice):
            yield from ((option,) for option in kind.options)
        elif kind.name == "term":
            pool = getattr(variant and variant.family, "pool", {}).values()
            terms = draws.shuffled([item.key[0] for item in pool if item.form == "term"])
            yield from ((term,) for term in (*getattr(kind, "confusions", ()), *terms))
        return
    if key == INFINITY:
        yield from (Num(Rational(n)) for n in draws.shuffled(range(1, 9)))
    elif (number := number_of(key)) is not None and kind.name in ("number", "integer"):
        yield from (_near(number, key, isinstance(kind, Integer), draws) for _ in range(_TRIES))
    elif numbers := [leaf for leaf in walk(key) if isinstance(leaf, Num)]:
        for _ in range(_TRIES):
            yield _replaced(key, draws.choice(numbers), draws)
    if isinstance(key, Op) and key.head == "=":
        yield from (Op("=", (key.args[0], side)) for side in (-key.args[1], 2 * key.args[1]))
    elif kind.name == "expression":
        yield from (key + 1, 2 * key)


def _near(number: Rational, key: Expr, is_count: bool, draws: Draws) -> Expr:
    """A number that is written as the key is: whole, over the same denominator, or rounded."""
    step = draws.choice([-5, -4, -3, -2, -1, 1, 2, 3, 4, 5])
    if not isinstance(key, Num):
        near = rounded(number * (1 + Rational(step, 9)), 4)
        return Num(near, last_place(near, 4)) if near else Num(Rational(step))
    top = number.p + step * max(abs(int(number.p)) // 11, 1)
    return Num(Rational(abs(top) if is_count and number >= 0 else top, number.q))


def _replaced(key: Expr, old: Num, draws: Draws) -> Expr:
    new = _near(old.value, old, old.value > 0, draws)
    new = new if number_of(new) else Num(2 * old.value + 1)
    return map_leaves(key, lambda leaf: new if leaf is old else leaf)
