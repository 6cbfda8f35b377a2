"""Exact rationals as decimals: significant digits, rounding, and spelling."""

from flint import fmpq, fmpz

from quizrl.notation.tree import Rational

TEN = fmpq(10)
HALF = fmpq(1, 2)

_TEN = fmpz(10)


def magnitude(value: Rational) -> int:
    """The power of ten of a nonzero value's leading digit."""
    top, bottom = abs(value.p), value.q
    guess = (top.bit_length() - bottom.bit_length() - 1) * 30103 // 100000
    top, bottom = (top, bottom * _TEN**guess) if guess > 0 else (top * _TEN**-guess, bottom)
    return guess + len(str(10 * top // bottom)) - 2


def significant_digits(value: Rational, unit: Rational) -> int:
    """How many digits a decimal has, from its first nonzero one to the place `unit`."""
    return magnitude(value / unit) + 1 if value else 0


def last_place(value: Rational, digits: int) -> Rational:
    """The place of the last of a nonzero value's first `digits` significant digits."""
    return TEN ** (magnitude(value) - digits + 1)


def rounded(value: Rational, digits: int) -> Rational:
    """The value to so many significant digits."""
    return nearest(value, last_place(value, digits)) if value else value


def nearest(value: Rational, unit: Rational) -> Rational:
    """The nearest multiple of `unit`, a half going away from zero."""
    size = (abs(value) / unit + HALF).floor() * unit
    return -size if value.p < 0 else size


def is_rounding(shown: Rational, unit: Rational, value: Rational) -> bool:
    """Whether `shown` is the value rounded at the place `unit`, either way at a half."""
    return 2 * abs(shown - value) <= unit


def is_cut(shown: Rational, unit: Rational, value: Rational) -> bool:
    """Whether `shown` is the value with its digits after the place `unit` dropped."""
    return shown * value > 0 and 0 <= abs(value) - abs(shown) < unit


def places(value: Rational, most: int) -> int | None:
    """The decimal places that spell the value exactly, if `most` are enough."""
    denominator = int(value.q)
    if 10**most % denominator:
        return None
    count = 0
    while 10**count % denominator:
        count += 1
    return count


def spell(value: Rational, count: int) -> str:
    """A value that has at most `count` decimal places, written with exactly so many."""
    digits = str(abs(value.p) * 10**count // value.q).rjust(count + 1, "0")
    body = f"{digits[:-count]}.{digits[-count:]}" if count else digits
    return f"-{body}" if value.p < 0 else body
