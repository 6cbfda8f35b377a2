"""quizrl list and show."""

import secrets
from itertools import islice
from pathlib import Path
from typing import TYPE_CHECKING

import click

from quizrl.cli.output import bank_option, console, json_option, print_json

if TYPE_CHECKING:
    from quizrl.bank.variant import Variant


@click.command("list")
@click.argument("topics", metavar="[TOPIC]...", nargs=-1)
@bank_option
@json_option
def list_families(topics: tuple[str, ...], bank: Path | None, as_json: bool) -> None:
    """List the problem families, or those of a topic or with these words in their titles."""
    from quizrl.bank import catalog

    ids = catalog.matching(topics, bank) or catalog.family_ids(bank=bank)
    families = [catalog.load(name, bank) for name in ids]
    if as_json:
        print_json(
            [{"id": f.id, "topic": catalog.topic_of(f.id), "title": f.title} for f in families]
        )
        return
    for family in families:
        click.echo(f"{family.id:<32}{family.title:<42}{family.minutes:>2} min")


@click.command()
@click.argument("problem", metavar="FAMILY[:SEED]")
@click.option("--solution", is_flag=True, help="Show the worked solution too.")
@click.option("--hints", type=click.IntRange(min=0), default=0, metavar="N", help="Show N hints.")
@click.option("--working", is_flag=True, help="Print only the steps, as a file for check.")
@bank_option
@json_option
def show(
    problem: str, solution: bool, working: bool, hints: int, bank: Path | None, as_json: bool
) -> None:
    """Show one problem of a family. The same seed gives the same problem."""
    from quizrl.bank import catalog
    from quizrl.bank.drawing import draw, read_seed

    name, _, typed = problem.partition(":")
    seed = read_seed(typed, name) if typed else secrets.randbelow(100_000)
    variant = draw(catalog.one(name, bank), str(seed))
    family_id = variant.family.id
    if working:
        from quizrl.working.writing import written

        lines = (line for _, line in written(variant.worksheet.steps.values(), variant.kinds))
        click.echo("\n".join([f"problem = {family_id}:{seed}", *lines]))
        return
    print_variant(variant, seed, solution, hints, as_json)
    if not (solution or as_json):
        click.echo(f"\nFor the solution: quizrl show {family_id}:{seed} --solution", err=True)


def print_variant(
    variant: "Variant", seed: int | None, solved: bool, hints: int, as_json: bool
) -> None:
    family, parts = variant.family, variant.parts
    if as_json:
        listed = [
            {"label": p.label, "prompt": p.full_prompt, "kind": p.kind, "answer": p.exported_key}
            for p in parts
        ]
        for entry, working in zip(listed, variant.solutions() if solved else (), strict=False):
            entry["solution"] = working
        data = {"id": family.id, "seed": seed, "statement": variant.statement, "parts": listed}
        print_json(data | {"defaults": variant.defaults} if variant.is_own else data)
        return
    from quizrl.render.plain_text import plain
    from quizrl.render.terminal import terminal

    screen, shown = console(), list(islice(variant.hints(), min(hints, 10**6)))
    screen.print(
        f"{family.title} ({family.id}{'' if seed is None else f':{seed}'})\n", style="bold"
    )
    if variant.note:
        screen.print(f"{plain(variant.note)}\n", style="yellow")
    screen.print(terminal(variant.statement))
    for part, working in zip(parts, variant.solutions(), strict=True):
        prompt, _, below = part.full_prompt.partition("\n\n")
        screen.print(f"\n({part.label}) {plain(prompt)}", style="bold" if solved else "")
        if below:
            screen.print(terminal(below, 4))
        for hint in (hint for label, hint in shown if label == part.label):
            screen.print(terminal(f"Hint: {hint}", 4), style="yellow")
        if solved:
            screen.print(terminal(working, 4))
            screen.print(terminal(f"Answer: {part.answer}", 4), style="green")


COMMANDS = (list_families, show)
