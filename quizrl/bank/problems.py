"""A family's problem, drawn or on the caller's own givens."""

from pathlib import Path
from typing import Any

from quizrl.bank import catalog
from quizrl.bank.drawing import draw
from quizrl.bank.variant import Variant
from quizrl.notation.inputs import plain


def show(family: str, seed: int = 0, bank: Path | str | None = None) -> Variant:
    """One variant of a family. The same seed gives the same variant."""
    return draw(catalog.load(family, Path(bank) if bank else None), str(seed))


def solve(family: str, bank: Path | str | None = None, /, **givens: Any) -> Variant:
    """The family on these givens, such as `gamma="1/2", rewards=[1, 2, 3]`. None is drawn."""
    return Variant.of(catalog.load(family, Path(bank) if bank else None), plain(givens))
