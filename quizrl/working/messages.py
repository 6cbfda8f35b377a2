"""What is said of a wrong or a carried line, with its values and without them."""

from contextlib import suppress

from quizrl.notation.printer import approximation, text
from quizrl.notation.rounding import as_decimal
from quizrl.notation.tree import Expr, Name, Num, names_in
from quizrl.working.context import Context
from quizrl.working.ledger import Ledger, exactly
from quizrl.working.naming import INEQUALITIES
from quizrl.working.reading import Chain, Member
from quizrl.working.report import Finding, LineVerdict

_LONGEST = 120  # characters of a formula


def wrong(reason: str, values: str, at: int, slip: str = "") -> Finding:
    """A hint has the reason and the slip, and not the values."""
    why = f"Probably you {slip}." if slip else ""
    message = " ".join(filter(None, (reason, values, why)))
    hint = f"{reason or 'This does not hold.'} {why}".strip()
    return Finding(LineVerdict.WRONG, message, at, hint)


def carried(origin: int, values: str = "") -> Finding:
    said = f"Sound, but it carries the mistake of line {origin}."
    return Finding(LineVerdict.CARRIED, f"{said} {values.strip()}".strip(), hint=said)


def mistake(context: Context, chain: Chain, left: Expr, right: Member) -> Finding:
    """What breaks at this sign, the right value, and the slip if one fits."""
    ledger, name = context.ledger, chain.name
    if right.sign in INEQUALITIES:
        a, b = (_shown(ledger, ledger.own(tree)) for tree in (left, right.tree))
        return wrong("", f"The left side is {a}, and the right is {b}.", right.at)
    claim = ledger.claim(chain.subject if chain.is_anchored else None, right.tree)
    # Where a sum of mere numbers fails, the method was right.
    slip = slip_in(context, name, claim, right.tree) if names_in(left) else ""
    if left == chain.subject and chain.is_anchored:
        a, b = _apart(ledger, left, claim)
        said = f"{text(left)} is {a}, not {b}."
    else:
        a, b = _apart(ledger, ledger.own(left), ledger.own(right.tree))
        other = f"not {b}" if as_decimal(right.tree) else f"but {_cut(right.tree)} is {b}"
        said = f"{_cut(left)} is {a}, {other}.{right_value(ledger, chain)}"
    finding = wrong("", said, right.at, slip)
    if left == chain.subject and name in context.problem.iterates:
        advice = f"call the iterates {name}_1, {name}_2, ..."
        return finding.adding(f"{name} is where the iteration settles: {advice}")
    return finding


def blame(context: Context, chain: Chain, step: Name, result: Member) -> Finding:
    """The mistake of an earlier chain that proves to be about this step. Later lines carry it."""
    ledger, following = context.ledger, context.following
    finding = mistake(context, Chain(chain.line, [], step), step, result)
    right, value = ledger.value(step), ledger.claim(None, result.tree)
    following.take(step, value, chain.line, is_new=True)
    ledger.record(step, right, value, chain.line)
    ledger.right[chain.name] = ledger.record(chain.subject, right, value, chain.line)
    following.refresh()
    return finding


def slip_in(context: Context, name: str, claim: Expr, member: Expr) -> str:
    """The slip that gives the step this value, if there is one."""
    slips = context.following.slips(name)
    return next((x for x, value in slips if _is_slip(context.ledger, value, claim, member)), "")


def right_value(ledger: Ledger, chain: Chain) -> str:
    subject = chain.subject
    if subject is None or chain.defines or ledger.free(subject) == [chain.name]:
        return ""
    return f" {text(subject)} is {_shown(ledger, subject)}."


def _is_slip(ledger: Ledger, value: Expr, claim: Expr, member: Expr) -> bool:
    with suppress(ArithmeticError):
        value, said = ledger.own(value), ledger.own(member)
        if names_in(said) and names_in(value):
            return ledger.agree(exactly(value), said)
        return ledger.is_value(claim, value)
    return False


def _apart(ledger: Ledger, a: Expr, b: Expr) -> tuple[str, str]:
    """Two values, with more digits if they would look the same."""
    first, second = _shown(ledger, a), _shown(ledger, b)
    return (first, second) if first != second else (_shown(ledger, a, 9), _shown(ledger, b, 9))


def _shown(ledger: Ledger, tree: Expr, digits: int = 4) -> str:
    if as_decimal(tree):
        return _cut(tree)
    if (decimal := approximation(value := ledger.value(tree), digits)) is None:
        return _cut(value)
    is_short = isinstance(value, Num) and value.value.height_bits() < 20
    return f"{text(value)} ≈ {text(decimal)}" if is_short else f"about {text(decimal)}"


def _cut(tree: Expr) -> str:
    written = text(tree)
    return written if len(written) <= _LONGEST else f"{written[:_LONGEST]}..."
