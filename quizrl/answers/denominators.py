"""Which reading of `x/2N` or `1/2x` is meant, where the question tells."""

from quizrl.notation.rounding import as_decimal
from quizrl.notation.tree import Expr, Op, names_in, walk


def meant_and_other(key: Expr, apart: Expr, together: Expr) -> tuple[Expr, Expr] | None:
    """The two readings, with the one that is meant first. `together` divides by the whole `2N`.

    A fraction of numerals is a coefficient, as in `1/2x`. Under anything else, as in `x/2N`, the
    product is the denominator, unless that divides by a variable and the key never does.
    """
    plain = _fractions(apart)
    divisors = {bottom for _, bottom in plain}
    is_apart = set()
    for top, bottom in _fractions(together):
        if bottom in divisors or not (isinstance(bottom, Op) and bottom.head == "*"):
            continue
        if not as_decimal(bottom.args[0]) or bottom.args[0] not in divisors:
            return None  # 1/(1-gamma)(1+gamma) may well be either
        is_foreign = names_in(bottom) and not any(names_in(x) for _, x in _fractions(key))
        is_apart.add(bool(as_decimal(top) or is_foreign))
    if len(is_apart) != 1:
        return None
    return (apart, together) if True in is_apart else (together, apart)


def _fractions(tree: Expr) -> list[tuple[Expr, ...]]:
    return [node.args for node in walk(tree) if isinstance(node, Op) and node.head == "/"]
