"""Exact numbers from the text of a file or a command line."""

from functools import lru_cache

from quizrl.errors import InputError
from quizrl.notation.evaluate import evaluate
from quizrl.notation.names import Scope
from quizrl.notation.parser import parse
from quizrl.notation.tokens import tokenize
from quizrl.notation.tree import Expr, Rational

MAX_GIVEN_BITS = 1000


def read_rational(text: object, whole: bool = False) -> Rational:
    """`0.9`, `9/10` or `90%`. With `whole`, `10,000` is ten thousand."""
    if not isinstance(text, str):
        raise InputError("a number is needed here")
    return _read_rational(text, whole)


@lru_cache(maxsize=4096)
def _read_rational(text: str, whole: bool) -> Rational:
    scope = Scope()
    try:
        readings = parse(tokenize(text, scope), scope)
    except InputError as error:
        raise InputError(f"'{text[:40]}' is not a number: {error}") from None
    if len(readings) > 1 and not whole:
        raise InputError(f"'{text[:40]}' can be read in two ways: use a decimal point or brackets")
    number = rational(readings[0], text)
    if whole and number.q != 1:
        raise InputError(f"{text[:40]} is not a whole number")
    return number


def rational(tree: Expr, text: str) -> Rational:
    try:
        number, exact = evaluate(tree)
    except ArithmeticError as error:
        raise InputError(f"'{text[:40]}' has no value: {error}") from None
    if not exact:
        raise InputError(f"'{text[:40]}' is not a decimal or a fraction")
    if number.height_bits() > MAX_GIVEN_BITS:
        raise InputError(f"'{text[:40]}' has more than 300 digits")
    return number
