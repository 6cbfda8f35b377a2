"""What the commands share for showing results."""

import json
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

if TYPE_CHECKING:
    from rich.console import Console

json_option = click.option("--json", "as_json", is_flag=True, help="Print JSON.")
folder_argument = click.argument("folder", metavar="DIR", type=click.Path(path_type=Path))
bank_option = click.option(
    "--bank",
    type=click.Path(exists=True, file_okay=False, path_type=Path),
    envvar="QUIZRL_BANK",
    metavar="FOLDER",
    help="A course's own families.",
)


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


def printable(text: str) -> str:
    """A user's text without the control characters that a terminal would act on."""
    return "".join(c if c.isprintable() else " " for c in text)
