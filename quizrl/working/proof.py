"""Judging one link of a chain. It is wrong only if it fails under every fair reading."""

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import product

from quizrl.notation.linear import degree
from quizrl.notation.printer import text
from quizrl.notation.tree import Expr, Op, Rational, heads_in, substitute, variables_in
from quizrl.reading.chains import Chain, Member
from quizrl.reading.members import is_numeral
from quizrl.working.comparison import Comparison
from quizrl.working.findings import (
    AGREES,
    ARITHMETIC,
    Finding,
    carried,
    doubt,
    shortened,
    shown_apart,
    wrong,
)
from quizrl.working.ledger import Ledger
from quizrl.working.links import INEQUALITIES, Link, link
from quizrl.working.trees import number_of
from quizrl.worksheet.sheet import reduced

# An equation in these alone cannot hold just by a condition that prose has stated, as |x| = x can.
ALGEBRA = frozenset("+ - * / ^ ln exp e sqrt binomial B sum factorial ...".split())


def link_finding(
    a: Member, b: Member, comparison: Comparison, later: Counter[str]
) -> Finding | None:
    """The finding on a link, or None if nothing is proved. `later` counts later chains' heads."""
    ledger = comparison.ledger
    if not (a.trees and b.trees) or b.sign == "←":
        return None
    found, trees = best_link(a.trees, b.sign, b.trees, ledger), (a.trees[0], b.trees[0])
    if found is Link.HOLDS or (found is Link.FAILS and _rounds_bound(a, b, ledger)):
        sound = AGREES if comparison.are_about_results(trees) else ARITHMETIC
        return sound if (origin := ledger.origin(trees)) is None else carried(origin)
    if found is Link.OPEN or a.is_loose or b.is_loose or not ledger.is_sure(trees):
        return None
    x, y = next(ledger.readings(trees))
    if found is Link.DIFFERS:
        is_sound = not any(ledger.follow_through.origins.values())
        is_wrong = is_sound and comparison.are_about_results(trees)
        is_wrong = is_wrong or _is_identity(a, b, x - y, ledger.chain, later)
        return (
            wrong(f"{shortened(text(trees[0]))} is not {shortened(text(trees[1]))}.")
            if is_wrong
            else None
        )
    return _broken(a, b, x, y, ledger.chain) if _is_claim(a, b, comparison) else None


def best_link(lefts: Sequence[Expr], sign: str, rights: Sequence[Expr], ledger: Ledger) -> Link:
    """HOLDS if any reading of the link holds, and else the likeliest reading's outcome."""
    found, head, sign = [], ledger.chain.head, sign.replace("←", "=")
    may_be_equation = ledger.chain.sign == "=" and ledger.passage_of(head) != ledger.chain.passage
    for a, b in product(lefts, rights):
        pairs = dict.fromkeys(product(_corrections(a, ledger), _corrections(b, ledger)))
        if may_be_equation and is_numeral(b) and head in variables_in(a):
            pairs[substitute(a, {head: b}), b] = None
        for x, y in (reading for pair in pairs for reading in ledger.readings(pair)):
            found.append(link(x, sign, y, ledger.roundings, ledger.domains))
            if found[-1] is Link.HOLDS:
                return Link.HOLDS
    return found[0]


def _rounds_bound(a: Member, b: Member, ledger: Ledger) -> bool:
    """Whether the link rounds a bound to a whole number, as in `M >= 10/3 ≈ 4`."""
    x, y = number_of(ledger.likeliest(a.trees[0])), number_of(b.trees[0])
    whole = {">": Rational.ceil, "<": Rational.floor}.get(ledger.chain.sign[0])
    return bool(whole and x is not None and b.sign not in INEQUALITIES and whole(x) == y)


def _corrections(tree: Expr, ledger: Ledger) -> Iterator[Expr]:
    """The tree, and that with its wrong numbers put right: all of them, or those of one term."""
    yield tree
    if (corrected := ledger.corrected(tree)) != tree:
        yield corrected
    if isinstance(tree, Op) and corrected != tree:
        for i, term in enumerate(tree.args[:8]):
            yield Op(tree.head, (*tree.args[:i], ledger.corrected(term), *tree.args[i + 1 :]))


def _is_claim(a: Member, b: Member, comparison: Comparison) -> bool:
    """Whether a link between values is asserted of them, and is no definition or condition."""
    ledger, chain = comparison.ledger, comparison.ledger.chain
    names = variables_in(a.trees[0] - b.trees[0])
    own = [name for name in names if name in ledger.definitions]
    is_borrowed = any(ledger.meaning(name).is_borrowed for name in names)
    if names and b.sign in INEQUALITIES and chain.in_prose:
        return False
    if (own or is_borrowed) and any(x.name and x is not chain.members[0] for x in (a, b)):
        return False  # y may be named anew in x = y = 3
    if not (is_borrowed or variables_in(b.trees[0]) or is_numeral(b.trees[0])):
        return True  # the author's own values are put in
    if names and len(chain.members) == 2:
        is_near = all(ledger.passage_of(name) == chain.passage for name in own)
        return is_near and not (chain.in_prose or is_borrowed)
    # Where the chain ends with the book's answer, the book's names may be the author's own.
    last = chain.members[-1]
    return not (is_borrowed and last.trees and comparison.by_value([last], comparison.missing))


def _is_identity(a: Member, b: Member, gap: Expr, chain: Chain, later: Counter[str]) -> bool:
    """Whether a link between formulas is meant for all values, and is no equation to solve."""
    names = variables_in(gap)
    if b.sign != "=" or chain.in_prose or a.name or b.name or not heads_in(gap) <= ALGEBRA:
        return False
    if len(chain.members) > 2:
        is_same = set(variables_in(a.trees[0])) == set(variables_in(b.trees[0]))
        return is_same and a is not chain.members[0]
    if degree(gap, names) == 1:
        return not variables_in(reduced(gap))  # it has no solution
    is_polynomial = heads_in(gap) <= set("+-*^") and all(len(name) == 1 for name in names)
    is_sought = chain.is_typeset or any(later[name] for name in names)
    return len(names) > 1 and is_polynomial and not is_sought


def _broken(a: Member, b: Member, x: Expr, y: Expr, chain: Chain) -> Finding:
    (first, second), left, right = (
        shown_apart(x, y),
        shortened(text(a.trees[0])),
        shortened(text(b.trees[0])),
    )
    if b.sign in INEQUALITIES:
        said = f"The left side is {first}, and the right is {second}."
        is_whole = all(number is not None and number.q == 1 for number in map(number_of, (x, y)))
        if is_whole and (chain.in_prose or chain.is_typeset):
            return doubt(f"{said} That will do only in a proof by contradiction.")
        return wrong(said)
    other = f"not {second}" if is_numeral(b.trees[0]) else f"but {right} is {second}"
    return wrong(f"{left} is {first}, {other}.")
