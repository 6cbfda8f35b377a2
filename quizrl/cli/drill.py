"""The practice loop in the terminal. Each step is stored before the next prompt."""

from collections.abc import Callable
from functools import partial

import click

from quizrl.bank.variant import Box, with_table
from quizrl.cli.output import console, printable
from quizrl.errors import InputError
from quizrl.practice import drafts, exercise
from quizrl.practice.exercise import Exercise
from quizrl.practice.focus import Focus
from quizrl.practice.previews import preview
from quizrl.practice.store import Account
from quizrl.render.plain_text import plain
from quizrl.render.terminal import terminal

HINT, SOLUTION, SKIP, QUIT = "?", "!", ">", "quit"
_WORDS = {"hint": HINT, "help": HINT, "solution": SOLUTION, "skip": SKIP, "exit": QUIT, QUIT: QUIT}
_COLOURS = {"right": "green", "wrong": "red", "carried": "blue", "unclear": "yellow"}


def drill(account: Account) -> None:
    click.secho(
        f"Type an answer, or hint ({HINT}), solution ({SOLUTION}), skip ({SKIP}) or {QUIT}.",
        dim=True,
    )
    with account.opened() as progress:
        current = exercise.resume(progress)
    while True:
        try:
            current, is_again = _work(account, current)
        except InputError as error:
            click.echo(printable(str(error)))
            with account.opened() as progress:
                current = exercise.resume(progress)
            continue
        with account.opened() as progress:
            current = exercise.leave(progress, current.form, is_again)


def _show(markdown: str, style: str = "", indent: int = 4) -> None:
    console().print(terminal(markdown, indent), style=style)


def _ask(prompt: str, box: Box | None = None) -> str:
    """What is typed, with `?` for `hint` and so on, unless that word is an option of the box."""
    typed: str = click.prompt(prompt, default="", show_default=False, prompt_suffix=" ").strip()
    if box and typed.lower() in map(str.lower, box.kind.options):
        return typed
    typed = _WORDS.get(typed.lower(), typed)
    if typed == QUIT:
        raise click.Abort
    return typed


def _changed(account: Account, current: Exercise, change: Callable[[Exercise], None]) -> Exercise:
    with account.opened() as progress:
        change(current := exercise.make_current(progress, current.form))
        current.save(progress)
    return current


def _fill(account: Account, current: Exercise, place: int, text: str) -> None:
    """Save one box before the next is asked. The browser shows it too."""
    with account.opened() as progress:
        current = exercise.make_current(progress, current.form)
        current.fill(place, text)
        current.save(progress)
        drafts.enter(progress, current.form, {current.box_names[place]: text})


def _work(account: Account, current: Exercise) -> tuple[Exercise, bool]:
    """Go through one problem. Returns it as it was left, and whether another like it is wanted."""
    record = current.record
    console().rule(printable(f"{record.title} · {current.why}"))
    _show(with_table(record.statement, record.figure), indent=0)
    for part in record.parts[: current.index]:
        _show(f"({part.label}) {part.prompt} **{part.answer}**", "dim", 0)
    while not current.is_done:
        index, part = current.index, current.part
        click.echo()
        _show(f"({part.label}) {part.typed_prompt}", "bold", 0)
        for text in (*part.options, *current.hints[index][: current.turn.hints]):
            _show(text)
        while current.index == index:
            if (moved := _turn(account, current)) is None:
                return current, False
            current = moved
        if current.turns[index].score != 1 and not part.is_prose:
            _show(record.solutions[index])
            _show(f"Answer: {part.answer}", "green")
    click.secho(f"\nYou scored {current.score:.0%}.", bold=True)
    wish = _ask("Enter for the next problem, or a for another of this kind:")
    return current, wish.lower() == "a"


def _turn(account: Account, current: Exercise) -> Exercise | None:
    """One try, hint or surrender at the open part. None skips the problem."""
    index, part, cells = current.index, current.part, list(current.turn.cells)
    if current.turn.is_self_marking:
        _show(f"A model answer: {part.answer}", "green")
        ticks = [
            click.confirm(printable(f"    Does yours have: {plain(x)}?")) for x in current.rubric
        ]
        return _changed(account, current, partial(Exercise.self_mark, covered=sum(ticks)))
    for place, verdict in enumerate(current.turn.verdicts or [""] * len(cells)):
        if cells[place] and verdict in ("right", ""):
            continue
        box = part.boxes[place]
        cells[place] = _ask(printable(f"    {plain(box.caption)}"), box)
        if cells[place] == SKIP:
            return None
        if cells[place] == SOLUTION:
            return _changed(account, current, Exercise.give_up)
        if cells[place] == HINT:
            hints = current.hints[index][current.turn.hints :]
            _show(
                f"Hint: {hints[0]}" if hints else f"No more hints. {SOLUTION} shows the solution.",
                "yellow",
            )
            return _changed(account, current, Exercise.hint)
        _fill(account, current, place, cells[place])
    with account.opened(writing=False) as progress:
        focus = Focus.of(progress)
    current = _changed(account, current, partial(Exercise.answer, cells=cells, focus=focus))
    turn = current.turns[index]
    for box, cell, verdict, note in zip(part.boxes, cells, turn.verdicts, turn.notes, strict=False):
        if verdict:
            read = plain(
                f"{box.caption} {preview(box.kind, cell, part.question(box)).markdown}"
            ).removeprefix("Answer:")
            told = f" ({note})" if note and verdict != "right" else ""
            click.secho(
                printable(f"    {verdict.capitalize()}: {read.strip()}{told}"), fg=_COLOURS[verdict]
            )
    return current
