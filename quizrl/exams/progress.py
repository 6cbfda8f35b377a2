"""How a long job reports to whoever started it."""

from collections.abc import Iterable, Sequence
from typing import TypeVar

T = TypeVar("T")


class Progress:
    """Keeps the notices. The command line's subclass shows them, and a progress bar."""

    def __init__(self) -> None:
        self.notices: list[str] = []

    def track(self, items: Sequence[T], doing: str) -> Iterable[T]:
        return items

    def notice(self, message: str) -> None:
        self.notices.append(message)
