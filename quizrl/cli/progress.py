"""Progress bars and notices on standard error."""

from collections.abc import Iterable, Sequence
from typing import TypeVar

import click
from rich.progress import track

from quizrl.cli.output import console, printable
from quizrl.exams.progress import Progress

T = TypeVar("T")


def tracked(items: Iterable[T], doing: str, count: int) -> Iterable[T]:
    screen = console(stderr=True)
    return track(
        items, doing, count, console=screen, transient=True, disable=not screen.is_terminal
    )


class ShownProgress(Progress):
    def track(self, items: Sequence[T], doing: str) -> Iterable[T]:
        return tracked(items, doing, len(items))

    def notice(self, message: str) -> None:
        click.secho(printable(message), fg="yellow", err=True)
