"""What an answer such as `4/1-γ` may have been meant as, had it the brackets that it lacks."""

from collections.abc import Iterator
from itertools import islice

from quizrl.answers.kind import Fit, Kind, Response
from quizrl.notation.tree import Expr, Op, joined

MAX_TRIES = 6


def missing_brackets(kind: Kind[Expr], key: Expr, answer: Expr) -> str:
    """What to tell a student whose wrong answer is the key but for brackets, or nothing."""
    others = tuple(islice(_regrouped(answer), MAX_TRIES))
    for other, match in zip(others, kind.matches(key, Response(others)), strict=True):
        if match.fit >= Fit.ROUNDED:
            return f"brackets are probably missing: {kind.write(other)} would be right"
    return ""


def _regrouped(tree: Expr) -> Iterator[Expr]:
    """The tree with a fraction's bar drawn under or over more of its neighbours."""
    match tree:
        case Op("*", (Op("/", (top, bottom)), *factors)):
            yield top / joined("*", [bottom, *factors])
        case Op("+", terms):
            for place, term in enumerate(terms):
                if fraction := _fraction(term):
                    yield from _widened(terms[:place], *fraction, terms[place + 1 :])


def _fraction(term: Expr) -> tuple[Expr, Expr] | None:
    match term:
        case Op("/", (top, bottom)):
            return top, bottom
        case Op("-", (Op("/", (top, bottom)),)):
            return -top, bottom
    return None


def _widened(
    before: tuple[Expr, ...], top: Expr, bottom: Expr, after: tuple[Expr, ...]
) -> Iterator[Expr]:
    for count in dict.fromkeys((len(after), min(len(after), 1), 0)):
        below, rest = joined("+", [bottom, *after[:count]]), after[count:]
        if count:
            yield joined("+", [*before, top / below, *rest])
        if before:
            yield joined("+", [joined("+", [*before, top]) / below, *rest])
