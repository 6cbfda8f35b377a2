"""Whether one sign of a chain holds: as it stands, by a rounding, or by an earlier mistake."""

from collections.abc import Iterator
from dataclasses import replace

from quizrl.notation.decimals import significant_digits
from quizrl.notation.evaluate import satisfies
from quizrl.notation.rounding import as_decimal
from quizrl.notation.tree import Expr, Name, Op, names_in, op, substitute
from quizrl.working.context import Context
from quizrl.working.ledger import Ledger, exactly
from quizrl.working.naming import INEQUALITIES
from quizrl.working.reading import Chain, Member


def missing(context: Context, left: Expr, right: Member) -> str:
    """Why this sign cannot be checked: numbers are put in for names that have no value."""
    ledger = context.ledger
    before, after = ledger.free(left), ledger.free(right.tree)
    if right.sign in INEQUALITIES and (before or after):
        return f"{(before or after)[0]} has no value, so this inequality cannot be checked"
    name = next((name for name in before if name not in after), "")
    if not before:  # a formula of one's own, whose values come later
        name = next((x for x in after if x != "gamma" and context.scope.stated.last(x)), "")
    if not name or _holds(context, left, right):
        return ""
    if context.problem.unknowns & set(names_in(left)) and isinstance(left, Op):
        return ""
    if name == "gamma":
        return "" if after else "gamma has no value: add a line such as gamma = 0.9 above this"
    return "" if name in ledger.domains else f"{name} has no value: add {name} = ... above this"


def link(context: Context, chain: Chain, left: Expr, right: Member) -> list[int] | None:
    """The lines of the earlier mistakes by which this sign holds, or None if it does not."""
    ledger, following = context.ledger, context.following
    own = replace(right, tree=ledger.own(right.tree))
    if _holds(context, left, right):
        gap = ledger.number(left - right.tree) if right.sign in INEQUALITIES else None
        if ledger.last_mistake and gap and not satisfies(right.sign, gap):  # only as a rounding
            return _carried(context, left, right, own)
        return None if _is_slip_in_disguise(context, chain, left, right.tree) else []
    if ledger.last_mistake and (origins := _carried(context, left, right, own)):
        return origins
    if isinstance(left, Name):
        if any(_relates(ledger, x, right) for x in following.replayed(left.text, ledger.rounded)):
            return []
        claims = {**following.own, **ledger.claims()} if ledger.last_mistake else {}
        if any(_relates(ledger, x, own) for x in following.replayed(left.text, claims)):
            return [ledger.last_mistake]
    return None


def _carried(context: Context, left: Expr, right: Member, own: Member) -> list[int]:
    """The mistakes whose values bear the sign out. `own` is the right side with those in it."""
    ledger = context.ledger
    mended = replace(right, tree=ledger.mended(right.tree))
    for a, b in ((ledger.own(left), own), (left, mended)):
        if (a, b) != (left, right) and _relates(ledger, a, b):
            return ledger.origins([left, right.tree]) or [ledger.last_mistake]
    for formula in _formulas(context, left, right, is_own=True):
        if (value := ledger.own(formula)) != formula and _relates(ledger, value, own):
            return ledger.origins([formula]) or [ledger.last_mistake]
    return [ledger.last_mistake] if context.following.restates(left, right.tree) else []


def _is_slip_in_disguise(context: Context, chain: Chain, left: Expr, right: Expr) -> bool:
    """Whether a number that passes as a short rounding is exactly what a slip gives."""
    decimal, ledger = as_decimal(right), context.ledger
    if not decimal or left != chain.subject:
        return False
    if significant_digits(*decimal) > 2 or ledger.number(left) == decimal[0]:
        return False
    return any(ledger.number(x) == decimal[0] for _, x in context.following.slips(chain.name))


def _holds(context: Context, left: Expr, right: Member) -> bool:
    ledger, formulas = context.ledger, _formulas(context, left, right, is_own=False)
    if _relates(ledger, left, right) or any(_relates(ledger, x, right) for x in formulas):
        return True
    general = context.problem.general
    if not (general and ledger.free(left - right.tree)):
        return False
    right = replace(right, tree=substitute(right.tree, general))
    return _relates(ledger, substitute(left, general), right)


def _formulas(context: Context, left: Expr, right: Member, is_own: bool) -> Iterator[Expr]:
    """What a step's name may stand for: formulas, which rounded or wrong values can move."""
    problem, ledger = context.problem, context.ledger
    if isinstance(left, Name):
        can_move = is_own or bool(ledger.rounded)
        for formula in context.formulas.of(left.text) if can_move else ():
            is_moved = ledger.origins([formula]) or ledger.rounded.keys() & names_in(formula)
            if is_moved and ledger.number(formula) is not None:
                yield exactly(formula)
        is_whole = (decimal := as_decimal(right.tree)) and decimal[0].q == 1
        for formula in problem.formulas(left.text, context.following.steps if is_own else None):
            if can_move:
                yield exactly(formula)
            if isinstance(formula, Op) and formula.head == "ceil" and not is_whole:
                yield formula.args[0]  # a least N, before it is rounded up
        if is_own:
            yield from map(exactly, problem.without_renamings(left.text))
    free = set(ledger.free(left)) if problem.numbers else set()
    if free and free <= problem.numbers.keys() and not ledger.free(right.tree):
        value = ledger.value(ledger.own(left) if is_own else left)
        yield exactly(substitute(value, problem.numbers))


def _relates(ledger: Ledger, left: Expr, right: Member) -> bool:
    if right.sign not in INEQUALITIES:
        is_raised = right.rounds_up and ledger.number(op("ceil", left) - right.tree) == 0
        miss = ledger.number(right.tree / left - 1) if right.is_rough else None
        is_near = miss is not None and abs(miss) * 1000 <= 1
        return is_raised or is_near or ledger.agree(left, right.tree, right.sign == "≈")
    if (gap := ledger.number(left - right.tree)) is None:
        return False
    allows_equal = right.sign in ("<=", ">=")
    return satisfies(right.sign, gap) or (allows_equal and ledger.agree(left, right.tree))
