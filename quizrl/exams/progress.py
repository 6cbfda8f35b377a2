"""How a long job reports to whoever started it."""

from collections.abc import Iterable
from typing import TypeVar

T = TypeVar("T")


class Progress:
    """Keeps the notices. The command line's subclass shows them, and a progress bar."""

    def __init__(self) -> None:
        self.notices: list[str] = []

    def track(self, items: Iterable[T], doing: str, count: int) -> Iterable[T]:
        return items

    def notice(self, message: str) -> None:
        self.notices.append(message)
