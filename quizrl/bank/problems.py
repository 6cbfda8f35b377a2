"""A family's problem, drawn or on the caller's own givens."""

from typing import Any

from quizrl.bank import catalog
from quizrl.bank.drawing import draw
from quizrl.bank.variant import Variant


def show(family: str, seed: int = 0) -> Variant:
    """One variant of a family. The same seed gives the same variant."""
    return draw(catalog.load(family), str(seed))


def solve(family: str, /, **givens: Any) -> Variant:
    """The family on these givens, such as `gamma="1/2", rewards=[1, 2, 3]`. None is drawn."""
    return Variant.of(catalog.load(family), {name: _plain(x) for name, x in givens.items()})


def _plain(given: Any) -> Any:
    """Python values as a file would spell them, so that 0.9 is exactly nine tenths."""
    if isinstance(given, dict):
        return {str(key): _plain(item) for key, item in given.items()}
    if isinstance(given, list | tuple):
        return list(map(_plain, given))
    return "..." if given is ... else str(given)
