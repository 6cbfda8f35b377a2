"""What is said of a wrong or a carried line, with its values and without them."""

from dataclasses import dataclass, replace

from quizrl.notation.printer import approximation, text
from quizrl.notation.rounding import as_decimal
from quizrl.notation.tree import Expr, Num
from quizrl.working.ledger import Ledger
from quizrl.working.reading import Chain, Member
from quizrl.working.report import Finding, LineVerdict

_LONGEST = 120  # characters of a formula


def wrong(reason: str, values: str, at: int, slip: str = "") -> Finding:
    """A hint has the reason and the slip, and not the values."""
    why = f"Probably you {slip}." if slip else ""
    message = " ".join(filter(None, (reason, values, why)))
    return Finding(
        LineVerdict.WRONG, message, at, f"{reason or 'This does not hold.'} {why}".strip()
    )


def carried(origin: int, values: str = "") -> Finding:
    said = f"Sound, but it carries the mistake of line {origin}."
    return Finding(LineVerdict.CARRIED, f"{said} {values.strip()}".strip(), hint=said)


def with_iterates(finding: Finding, name: str) -> Finding:
    said = f" {name} is where the iteration settles: call the iterates {name}_1, {name}_2, ..."
    return replace(finding, message=finding.message + said, hint=finding.for_hint + said)


@dataclass(frozen=True)
class Messages:
    ledger: Ledger
    chain: Chain

    def wrong(self, left: Expr, right: Member, claim: Expr, slip: str) -> Finding:
        """What breaks at this sign, the right value, and the slip if one fits."""
        if left == self.chain.subject and self.chain.is_anchored:
            said = f"{text(left)} is {self.shown(left)}, not {self.shown(claim)}."
        else:
            a, b = (self.shown(self.ledger.own(tree)) for tree in (left, right.tree))
            other = f"not {b}" if as_decimal(right.tree) else f"but {_cut(right.tree)} is {b}"
            said = f"{_cut(left)} is {a}, {other}.{self.right_value()}"
        return wrong("", said, right.at, slip)

    def unequal(self, left: Expr, right: Member) -> Finding:
        a, b = (self.shown(self.ledger.own(tree)) for tree in (left, right.tree))
        return wrong("", f"The left side is {a}, and the right is {b}.", right.at)

    def right_value(self) -> str:
        subject = self.chain.subject
        if subject is None or self.chain.defines or self.ledger.free(subject) == [self.chain.name]:
            return ""
        return f" {text(subject)} is {self.shown(subject)}."

    def shown(self, tree: Expr) -> str:
        value = tree if as_decimal(tree) else self.ledger.value(tree)
        decimal = None if as_decimal(tree) else approximation(value)
        if decimal is None:
            return _cut(value)
        is_short = isinstance(value, Num) and value.value.height_bits() < 20
        return f"{text(value)} ≈ {text(decimal)}" if is_short else f"about {text(decimal)}"


def _cut(tree: Expr) -> str:
    written = text(tree)
    return written if len(written) <= _LONGEST else f"{written[:_LONGEST]}..."
