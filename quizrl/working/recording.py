"""What a chain adds to the ledger, to the student's formulas and to the run that follows them."""

from quizrl.notation.linear import degree, isolate
from quizrl.notation.tree import Expr, Name, Num, names_in, op
from quizrl.working.context import Context
from quizrl.working.reading import Chain


def record(context: Context, chain: Chain, origin: int) -> None:
    """`origin` is the line of the mistake that the chain ends with, or 0."""
    ledger, formulas, following = context.ledger, context.formulas, context.following
    subject, first, last = chain.subject, chain.members[0].tree, chain.members[-1].tree
    is_new, is_carried = origin == chain.line, 0 < origin < chain.line
    if is_new and following.depart_by_equation(first, last):
        ledger.last_mistake = origin
        return
    if not (is_new or chain.defines) and _is_equation(context, last, origin):
        return
    anchor = subject if chain.is_anchored else None
    if origin and not subject and (name := _only_unknown(context, first - last)):
        subject = anchor = Name(name)  # a wrong (1 - gamma)*G1 = 7 says what G1 is
        last = isolate(op("=", first, last), name)
    right = ledger.value(anchor or (_mended(context, chain) if is_carried else first))
    claim = ledger.claim(anchor, last) if origin else ledger.value(last)
    if origin and following.ceiling(chain.name) and not names_in(claim):
        claim = ledger.value(op("ceil", claim))
    if isinstance(anchor, Name):
        following.take(anchor, claim, origin, is_new)
    if is_carried and anchor:
        ledger.note_rounding(claim, ledger.own(anchor))
    if origin and len(chain.members) > 1:
        ledger.note_rounding(claim, ledger.own(chain.members[-2].tree))
    if chain.defines:
        if chain.name in ledger.right and not chain.is_continued:
            formulas.release_equations()  # which may have used the old value
        formulas.state(chain.name, right, first, last, origin)
    elif not (names_in(claim) or chain.name in names_in(last)):
        formulas.derived.discard(chain.name)
    kept = ledger.record(subject, right, claim, origin)
    if isinstance(subject, Name):
        formulas.define(subject.text, kept)


def _mended(context: Context, chain: Chain) -> Expr:
    """What the chain should have begun with. The line above may have ended on a wrong formula."""
    ledger, first = context.ledger, chain.members[0].tree
    value = ledger.number(first) if chain.is_continued else None
    found = None if value is None else ledger.wrong_numbers.get(Num(value))
    return found[0] if found else ledger.mended(first)


def _is_equation(context: Context, last: Expr, origin: int) -> bool:
    """Whether a sound chain ends in the problem's unknowns, and so claims no value."""
    problem = context.problem
    return any(x in problem.unknowns or (x in problem.steps and not origin) for x in names_in(last))


def _only_unknown(context: Context, gap: Expr) -> str:
    steps, derived = context.problem.steps, context.formulas.derived
    names = [x for x in set(names_in(gap)) if x in steps or x in derived]
    return names[0] if len(names) == 1 and degree(gap, names) == 1 else ""
