"""Returns."""

from collections.abc import Sequence
from types import EllipsisType
from typing import Literal

from quizrl.notation.tree import Name
from quizrl.solvers.solution import Numeric, given, read, solver
from quizrl.theory import returns as theory
from quizrl.theory.inputs import as_text, read_option
from quizrl.theory.rewards import read_rewards
from quizrl.worksheet import Sheet


@solver
def returns(
    sheet: Sheet,
    rewards: str | Sequence[Numeric | Sequence[Numeric] | EllipsisType],
    gamma: Numeric | None = None,
    first: Literal["R1", "R0"] = "R1",
) -> list[Name]:
    """G_0, G_1... up to the end of the episode, or to where the rewards begin to repeat.

    `[1, 13, 13, ...]` repeats 13, and `[1, (0, 2), ...]` the block. With no `gamma`, the returns
    are formulas in it. `first` names the first reward.
    """
    stream = read("rewards", lambda data: read_rewards(as_text(data)), rewards)
    discount = Name("gamma") if gamma is None else given("gamma", gamma, "[0,1]")
    offset = int(read("first", read_option, first, ["R1", "R0"])[1])
    g = theory.returns(sheet, stream, discount, first=offset)
    return [g[t] for t in sorted(g)]
