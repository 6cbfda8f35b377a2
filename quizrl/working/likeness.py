"""Whether a formula works out the one before it, or is another that stands in its place."""

from collections import Counter
from decimal import Decimal

from quizrl.notation.tree import ONE, Expr, Num, Op, Rational, names_in, walk
from quizrl.working.ledger import Ledger


def is_another_sum(ledger: Ledger, before: Expr, after: Expr) -> bool:
    """Whether a sum only has other numbers, or is no shorter and has nothing of the one before.

    One other number is what a miscopied sum has.
    """
    if names_in(before) or names_in(after):
        return False
    if _changes(before, after) > 1:
        return not ledger.agree(before, after)
    old, new = ({_digits(ledger.number(x)) for x in walk(tree)} for tree in (before, after))
    return len(_numerals(after)) >= max(2, len(_numerals(before))) and old.isdisjoint(new)


def is_another_relation(before: Expr, after: Expr) -> bool:
    """Whether one in the same names only has other numbers, or is longer and has new ones."""
    old, new = _numerals(before), _numerals(after)
    is_longer = len(names_in(after) + new) > len(names_in(before) + old)
    is_other = _changes(before, after) > 0 or (is_longer and not {*new} <= {*old, "1.00"})
    return is_other and {*names_in(before)} == {*names_in(after)}


def _changes(before: Expr, after: Expr) -> int:
    """How many numbers are new, where nothing else is."""
    new = Counter(_numerals(after)) - Counter(_numerals(before))
    return new.total() if _shape(before) == _shape(after) else 0


def _shape(tree: Expr) -> Expr:
    """With every number alike, except a denominator, which working out often changes."""
    if not isinstance(tree, Op):
        return ONE if isinstance(tree, Num) else tree
    if tree.head == "/" and isinstance(tree.args[1], Num):
        return _shape(tree.args[0]) / tree.args[1]
    return Op(tree.head, tuple(map(_shape, tree.args)))


def _numerals(tree: Expr) -> list[str]:
    return [_digits(node.value) for node in walk(tree) if isinstance(node, Num)]


def _digits(value: Rational | None) -> str:
    """The first three, wherever the point is."""
    return "" if value is None else f"{Decimal(int(abs(value.p))) / int(value.q):.2e}"[:4]
