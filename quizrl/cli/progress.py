"""Progress bars and notices on standard error."""

import sys
from collections.abc import Iterable
from typing import TypeVar

import click

from quizrl.cli.output import console, printable
from quizrl.exams.progress import Progress

T = TypeVar("T")


def tracked(items: Iterable[T], doing: str, count: int) -> Iterable[T]:
    if not sys.stderr.isatty():
        return items
    from rich.progress import track  # slow to import

    return track(items, doing, count, console=console(stderr=True), transient=True)


class ShownProgress(Progress):
    def track(self, items: Iterable[T], doing: str, count: int) -> Iterable[T]:
        return tracked(items, doing, count)

    def notice(self, message: str) -> None:
        super().notice(message)
        click.secho(printable(message), fg="yellow", err=True)
