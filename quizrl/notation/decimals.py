"""Exact rationals as decimals: significant digits, rounding, and spelling."""

from flint import fmpq

from quizrl.notation.tree import Rational

TEN = fmpq(10)
HALF = fmpq(1, 2)


def magnitude(value: Rational) -> int:
    """The power of ten of a nonzero value's leading digit."""
    size = abs(value)
    guess = (size.p.bit_length() - size.q.bit_length() - 1) * 30103 // 100000 - 1
    while TEN ** (guess + 1) <= size:
        guess += 1
    return guess


def significant_digits(value: Rational, unit: Rational) -> int:
    """How many digits a decimal has, from its first nonzero one to the place `unit`."""
    return magnitude(value / unit) + 1 if value else 0


def last_place(value: Rational, digits: int) -> Rational:
    """The place of the last of a nonzero value's first `digits` significant digits."""
    return TEN ** (magnitude(value) - digits + 1)


def rounded(value: Rational, digits: int) -> Rational:
    """The value to so many significant digits, a half going away from zero."""
    if not value:
        return value
    unit = last_place(value, digits)
    size = (abs(value) / unit + HALF).floor() * unit
    return size if value > 0 else -size


def is_rounding(shown: Rational, unit: Rational, value: Rational) -> bool:
    """Whether `shown` is the value rounded at the place `unit`, either way at a half."""
    return 2 * abs(shown - value) <= unit


def is_cut(shown: Rational, unit: Rational, value: Rational) -> bool:
    """Whether `shown` is the value with its digits after the place `unit` dropped."""
    return shown * value > 0 and 0 <= abs(value) - abs(shown) < unit


def places(value: Rational, most: int) -> int | None:
    """The decimal places that spell the value exactly, if `most` are enough."""
    denominator = value.q
    if 10**most % denominator:
        return None
    return next(count for count in range(most + 1) if 10**count % denominator == 0)


def spell(value: Rational, count: int) -> str:
    """A value that has at most `count` decimal places, written with exactly so many."""
    digits = str((abs(value) * 10**count).floor()).rjust(count + 1, "0")
    body = f"{digits[:-count]}.{digits[-count:]}" if count else digits
    return f"-{body}" if value < 0 else body
