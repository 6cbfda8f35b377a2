"""A run: members of a chain that are joined by equalities, and the value that they claim."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from itertools import pairwise
from typing import TYPE_CHECKING

from quizrl.notation.decimals import significant_digits
from quizrl.notation.rounding import as_decimal
from quizrl.notation.symbols import symbol
from quizrl.notation.tree import Expr, Name, variables_in
from quizrl.reading.chains import Chain, Member
from quizrl.reading.members import is_numeral
from quizrl.working.ledger import Ledger
from quizrl.working.links import INEQUALITIES
from quizrl.working.problem import Quantity
from quizrl.working.trees import number_of

if TYPE_CHECKING:
    from quizrl.working.conditions import StatedCondition


@dataclass(eq=False)
class Run:
    chain: Chain
    members: Sequence[Member]  # since the last link that could not be judged
    said: Sequence[Member]  # those that tell its value before any mistake of its own
    value: Expr  # that it ends with
    origin: int | None = None  # the line of the mistake that it makes or carries
    is_broken: bool = False  # a link of its own is wrong
    named: Sequence[Quantity] = ()  # what its head may stand for
    match: Quantity | None = None
    condition: "StatedCondition | None" = None  # the one above, which it solves
    uses: list["Run"] = field(default_factory=list)  # earlier ones, by their name or number
    users: list["Run"] = field(default_factory=list)  # later ones that use it

    @property
    def last(self) -> Member:
        return self.members[-1]

    @property
    def start(self) -> Member:
        """The first member that has a sign before it, if any has."""
        return next((member for member in self.members if member.sign), self.last)

    @property
    def letter(self) -> str:
        return symbol(self.chain.head).letter

    @property
    def is_indexed(self) -> bool:
        """Whether its head is more than a letter, as `G_1` and `v(A)` are."""
        return bool(symbol(self.chain.head).indices)

    @property
    def is_worked(self) -> bool:
        """Whether the author computes it, and does not just mention it."""
        is_plain = all(x.name or is_numeral(x.trees[0]) for x in self.members)
        return len(self.chain.members) > 1 and (len(self.members) > 1 or not is_plain)

    @property
    def is_distinctive(self) -> bool:
        """Whether it could hardly turn up by chance, as a small whole number could."""
        if not (decimal := as_decimal(self.value)):
            return not isinstance(self.value, Name)
        return significant_digits(*decimal) > 1 and (decimal[0].q != 1 or abs(decimal[0]) > 12)


def runs(
    chain: Chain, has_head: bool, links: Mapping[Member, bool], ledger: Ledger
) -> list[Run | None]:
    """The chain, cut at its inequalities. `links` says of each that was judged whether it holds."""
    members = chain.members
    starts = [int(has_head), *(i for i, x in enumerate(members) if x.sign in INEQUALITIES)]
    return [_run(chain, members[a:b], links, ledger) for a, b in pairwise([*starts, len(members)])]


def _run(
    chain: Chain, members: list[Member], links: Mapping[Member, bool], ledger: Ledger
) -> Run | None:
    """The run of the members after the last link that could not be judged."""
    pieces: list[list[Member]] = [[]]
    for member in members:
        pieces += [] if member in links or not pieces[-1] else [[]]
        pieces[-1] += [member] if member.trees else []
    valued = [x for x in pieces if x and number_of(ledger.likeliest(x[-1].trees[0])) is not None]
    if not (piece := (valued or pieces)[-1]):
        return None
    broken = next((i for i, x in enumerate(piece) if i and not links[x]), None)
    sound = piece[:broken]
    numbers = [x for x in sound if not variables_in(x.trees[0])]
    precise = [x for x in numbers[1:][-1:] if sum(map(str.isdigit, x.text.lstrip("-0."))) > 2]
    trees = [x.trees[0] for x in piece if len(piece) > 1 or not is_numeral(x.trees[0])]
    origin = ledger.origin(trees) if broken is None else piece[broken].line
    said = numbers[:1] + precise or sound[-1:]
    return Run(chain, piece, said, ledger.likeliest(piece[-1].trees[0]), origin, broken is not None)
