"""Wrong options for an answer box. Each is one that quizrl itself marks wrong."""

from collections.abc import Iterator
from contextlib import suppress
from functools import lru_cache
from itertools import chain, islice
from typing import NamedTuple

from quizrl.answers import Choice, Fit, Integer
from quizrl.bank import Draws
from quizrl.bank.variant import Box, Variant
from quizrl.notation.decimals import last_place, rounded
from quizrl.notation.evaluate import Value as Evaluated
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
    return (x for x in chain(slips(box, variant), others) if _is_wrong(box, x.value))


def _is_wrong(box: Box, value: Value) -> bool:
    key, other = number_of(box.key), number_of(value)
    is_plain = key is not None and other is not None and 2 * abs(other - key) > abs(key)
    return is_plain or box.fit(value) == Fit.WRONG


@lru_cache(maxsize=4096)
def _evaluated(value: Value) -> Evaluated | None:
    if isinstance(value, Expr) and value != INFINITY and not names_in(value):
        with suppress(ArithmeticError):
            return evaluate(value)
    return None


def number_of(value: Value) -> Rational | None:
    if type(value) is Num:
        return value.value
    return found.number if (found := _evaluated(value)) else None


def is_exact(value: Value) -> bool:
    """Whether it is a whole number or a fraction."""
    return type(value) is Num or bool((found := _evaluated(value)) and found.exact)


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
    if not is_exact(key):
        near = rounded(number * (1 + Rational(step, 9)), 4)
        return Num(near, last_place(near, 4)) if near else Num(Rational(step))
    top = number.p + step * max(abs(int(number.p)) // 11, 1)
    return Num(Rational(abs(top) if is_count and number >= 0 else top, number.q))


def _replaced(key: Expr, old: Num, draws: Draws) -> Expr:
    new = _near(old.value, old, old.value > 0, draws)
    new = new if number_of(new) else Num(2 * old.value + 1)
    return map_leaves(key, lambda leaf: new if leaf is old else leaf)
