"""The verdict on one chain `name = a = b`."""

from dataclasses import replace
from itertools import pairwise

from quizrl.notation.rounding import as_decimal
from quizrl.notation.tree import Name, names_in
from quizrl.working import signs
from quizrl.working.context import Context
from quizrl.working.ledger import Ledger
from quizrl.working.messages import carried, mistake, right_value
from quizrl.working.naming import INEQUALITIES
from quizrl.working.problems.problem import Problem
from quizrl.working.reading import Chain, Member, raised
from quizrl.working.recording import record
from quizrl.working.report import AGREES, ARITHMETIC_ONLY, BY_DEFINITION, GIVEN, Finding, unclear


def judge(context: Context, chain: Chain) -> tuple[Finding, Chain]:
    """Record the chain. Gives its finding, and the chain that a next line would continue."""
    if chain.defines and len(chain.members) > 1 and _is_of_events(context.ledger, chain):
        chain = replace(chain, members=chain.members[1:])
    finding, origin = _finding(context, chain)
    last = chain.members[-1].tree
    if count := next((i for i, x in enumerate(chain.members) if i and x.sign in INEQUALITIES), 0):
        if count > 1 or chain.defines:  # only the members before the inequality are equal
            equal = replace(chain, members=chain.members[:count])
            record(context, equal, origin if _finding(context, equal)[1] else 0)
        return finding, Chain(chain.line, [Member(last)], carries=origin)
    record(context, chain, origin)
    if chain.defines and chain.name in names_in(last):
        last = Name(chain.name)  # an update: the name now has the formula's value
    member = Member(last, sign=chain.members[0].sign)
    return finding, replace(chain, members=[member], carries=origin)


def as_bound(context: Context, chain: Chain) -> Chain:
    """`N >= 415` says that the least N is 415, where that is what the problem asks."""
    members, kind = chain.members, context.problem.kind(chain.name)
    if context.following.ceiling(chain.name):
        members = raised(members)
    if len(members) > 1 and members[0].tree == chain.subject:
        subject, first, *rest = members
        if first.sign == getattr(kind, "bound", None):
            first, rest = replace(first, sign="="), raised(rest)
        members = [subject, replace(first, is_rough=getattr(kind, "approximate", False)), *rest]
    return replace(chain, members=members)


def _is_of_events(ledger: Ledger, chain: Chain) -> bool:
    """Whether it begins with probabilities that have no value, and then gives theirs."""
    before, after = (ledger.free(member.tree) for member in chain.members[:2])
    return bool(before) and not after and all(x.startswith(("P(", "Pr(", "P[")) for x in before)


def _finding(context: Context, chain: Chain) -> tuple[Finding, int]:
    """The finding, and the line of the mistake that the chain ends with, or 0."""
    ledger, problem = context.ledger, context.problem
    origins, doubt = [chain.carries] if chain.carries else [], None
    for left, right in pairwise(chain.members):
        ledger.remember(left.tree)
        if why := signs.missing(context, left.tree, right):
            doubt = doubt or unclear(why, right.at)
        elif (lines := signs.link(context, chain, left.tree, right)) is None:
            return mistake(context, chain, left.tree, right), chain.line
        else:
            origins += lines
    if _is_rounded_down(context, chain):
        return mistake(context, chain, Name(chain.name), chain.members[-1]), chain.line
    if len(chain.members) < 2:
        return GIVEN, min(ledger.origins([chain.members[0].tree]), default=0)
    is_astray = chain.name in context.following.astray
    origin = min(origins or _wrong_numbers(context, chain), default=0)
    origin = origin or (ledger.last_mistake if is_astray else 0)
    if doubt:
        return doubt, origin
    if origin:
        return carried(origin, "" if is_astray else right_value(ledger, chain)), origin
    if chain.name in problem.givens and len(chain.members) == 2:
        return GIVEN, 0
    return _checked_against(problem, chain), 0


def _wrong_numbers(context: Context, chain: Chain) -> list[int]:
    """The lines of those that a chain of mere arithmetic works on."""
    ledger, trees = context.ledger, [member.tree for member in chain.members[:-1]]
    is_of_problem = any(name in context.problem.values for name in names_in(trees[0]))
    if chain.is_anchored or is_of_problem or not ledger.wrong_numbers:
        return []
    return ledger.origins(tree for tree in trees if ledger.mended(tree) != tree)


def _checked_against(problem: Problem, chain: Chain) -> Finding:
    """To use the problem's numbers in a sum of one's own is not to agree with it."""
    named = (x for member in chain.members for x in names_in(member.tree))
    if not chain.defines and (chain.name in problem.values or any(map(problem.is_result, named))):
        return AGREES
    return BY_DEFINITION if chain.is_anchored and not chain.name else ARITHMETIC_ONLY


def _is_rounded_down(context: Context, chain: Chain) -> bool:
    """Whether a least whole N ends on a whole number below it, which each sign alone allows."""
    ledger, last = context.ledger, chain.members[-1].tree
    formula, decimal = context.following.ceiling(chain.name), as_decimal(last)
    if not (formula and decimal) or decimal[0].q != 1:
        return False
    if getattr(context.problem.kind(chain.name), "approximate", False):
        return False
    own = (Name(chain.name), ledger.own(Name(chain.name)), ledger.own(formula))
    gaps = {ledger.number(x - last) for x in own}
    return 0 not in gaps and (1 in gaps or all(gap and gap > 0 for gap in gaps))
