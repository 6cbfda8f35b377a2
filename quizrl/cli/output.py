"""What the commands share for showing results."""

import json
import shlex
import sys
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeVar

import click

from quizrl.exams.progress import Progress

if TYPE_CHECKING:
    from rich.console import Console

T = TypeVar("T")

EXISTING_FILE = click.Path(exists=True, dir_okay=False, path_type=Path)

json_option = click.option("--json", "as_json", is_flag=True, help="Print JSON.")
folder_argument = click.argument("folder", metavar="DIR", type=click.Path(path_type=Path))
bank_or_blueprint_option = click.option(
    "--bank",
    type=click.Path(exists=True, path_type=Path),
    envvar="QUIZRL_BANK",
    metavar="FOLDER",
    help="A course's own families. Or a blueprint, whose own questions are own.1, own.2...",
)
bank_option = click.option(
    "--bank",
    type=click.Path(exists=True, file_okay=False, path_type=Path),
    envvar="QUIZRL_BANK",
    metavar="FOLDER",
    help="A course's own families.",
)


def bank_words(bank: Path | None) -> str:
    """What a suggested command needs, to find the families that this one found."""
    return f" --bank {shlex.quote(str(bank))}" if bank else ""


def print_json(data: Any) -> None:
    click.echo(json.dumps(data, indent=2, ensure_ascii=False))


def console(stderr: bool = False) -> "Console":
    """A console on which text is only text."""
    from rich.console import Console

    return Console(stderr=stderr, markup=False, highlight=False, emoji=False)


@contextmanager
def status() -> Iterator[Callable[[str], None]]:
    """Gives a function that shows how a long job is going, on a terminal's standard error."""
    if not sys.stderr.isatty():
        yield lambda news: None
        return
    with console(stderr=True).status("Solving") as line:
        yield line.update


def tracked(items: Iterable[T], doing: str, count: int) -> Iterable[T]:
    """The items, with a progress bar on a terminal's standard error."""
    if not sys.stderr.isatty():
        return items
    from rich.progress import track  # slow to import

    return track(items, doing, count, console=console(stderr=True), transient=True)


def shown_progress() -> Progress:
    return Progress(tracked, _warn)


@contextmanager
def notices_last() -> Iterator[Progress]:
    """Progress whose notices are shown after all that the block prints, where they are seen."""
    progress = Progress(tracked)
    try:
        yield progress
    finally:
        if progress.notices:
            click.echo(f"\nNotices: {len(progress.notices)}.", err=True)
        for message in progress.notices:
            _warn(message)


def _warn(message: str) -> None:
    say(message, fg="yellow", err=True)


def say(line: str, **style: Any) -> None:
    """Print one line that may hold a user's text. `style` is as for `click.secho`."""
    click.secho(printable(line), **style)


def printable(text: str) -> str:
    """A user's text without the control characters that a terminal would act on."""
    return "".join(c if c.isprintable() else " " for c in text)
