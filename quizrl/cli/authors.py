"""quizrl bank: starting and auditing families."""

import os
import sys
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from quizrl.cli.output import (
    bank_or_blueprint_option,
    json_option,
    print_json,
    say,
    tracked,
)
from quizrl.errors import InputError

if TYPE_CHECKING:
    from quizrl.audit.survey import Survey

_MOST_SHOWN = 3  # failures of one family


@click.group("bank")
def authoring() -> None:
    """Start a family of your own, and audit families."""


@authoring.command()
@click.argument("family", metavar="TOPIC.NAME")
@click.option("--bank", type=click.Path(file_okay=False, path_type=Path), default="bank",
              envvar="QUIZRL_BANK", metavar="FOLDER", show_default=True)  # fmt: skip
@click.option("--stated", "--yaml", is_flag=True, help="A list of questions with stated keys.")
@click.option("--python", is_flag=True, help="A program, for what formulas cannot say.")
def new(family: str, bank: Path, stated: bool, python: bool) -> None:
    """Start a working family in a course's own folder: a randomized question, with no code."""
    from quizrl.bank.new_family import start

    if stated and python:
        raise InputError("give --stated or --python, and not both.")
    path = start(family, bank, "python" if python else "stated" if stated else "")
    click.echo(f"Wrote {path}. Edit it, and then:\n")
    click.echo(f"  quizrl show {family} --bank {bank} --solution\n  quizrl bank check {bank}")
    click.echo(f"\nA blueprint can use it after the line: bank: {bank}")


@authoring.command()
@click.argument("names", nargs=-1, metavar="[FOLDER | BLUEPRINT | TOPIC | FAMILY]...")
@click.option("--seeds", type=click.IntRange(1, 100_000), default=100, show_default=True)
@click.option("--jobs", type=click.IntRange(1, 61), help="Processes. By default, one a core.")
@bank_or_blueprint_option
@json_option
def check(
    names: tuple[str, ...], seeds: int, jobs: int | None, bank: Path | None, as_json: bool
) -> None:
    """Audit families over many seeds: by default, all of them."""
    from quizrl.audit import survey
    from quizrl.bank import catalog

    if names and not bank and Path(names[0]).exists() and names[0] not in catalog.topics():
        bank, names = Path(names[0]), names[1:]
    families = catalog.matching(names, bank) or (catalog.own_ids(bank) if bank else [])
    if bank and not families:
        raise InputError(f"{bank} has no family: each is a file TOPIC/NAME.py or TOPIC/NAME.yaml.")
    work = survey.batches(families or catalog.family_ids(), seeds, bank)
    running = survey.surveyed(work, jobs or min(os.cpu_count() or 1, 61))
    surveys = survey.merged(list(tracked(running, "Auditing", len(work))))
    if as_json:
        print_json(list(map(_as_data, surveys)))
    else:
        _print(surveys, seeds)
        if bank and bank.is_file():
            titles = (f"{x.family} is {catalog.title(x.family, bank)}." for x in surveys)
            say(" ".join(titles))
            say(f"To try its other questions too: quizrl exam {bank} --preview")
    sys.exit(1 if any(each.failures for each in surveys) else 0)


def _as_data(survey: "Survey") -> dict[str, Any]:
    return {
        "id": survey.family,
        "seeds": len(survey.samples),
        "distinct": survey.distinct,
        "distinct_keys": survey.distinct_keys,
        "commonest_score": round(survey.commonest, 3),
        "neighbour_score": round(survey.neighbour, 3),
        "constant_carried": round(survey.constant, 3),
        "costs_once": round(survey.once, 4),
        "median_ms": round(survey.milliseconds[0], 2),
        "most_ms": round(survey.milliseconds[1], 2),
        "failures": [{"seed": seed, "message": message} for seed, message in survey.failures],
    }


def _print(surveys: list["Survey"], seeds: int) -> None:
    click.secho(f"{'':<32}variants   keys  guess   copy  ms: median   most", bold=True)
    for survey in surveys:
        failures, (usual, most) = survey.failures, survey.milliseconds
        counts = f"{survey.distinct:>8}{survey.distinct_keys:>7}"
        counts += f"{survey.commonest:>7.0%}{survey.neighbour:>7.0%}"
        verdict = click.style("FAILED", fg="red") if failures else click.style("ok", fg="green")
        click.echo(f"{survey.family:<32}{counts}{usual:>12.1f}{most:>7.1f}  {verdict}")
        for seed, message in failures[:_MOST_SHOWN]:
            place = "" if seed is None else f"{survey.family}:{seed}  "
            say(f"    {place}{message}", fg="red")
    failed = sum(bool(survey.failures) for survey in surveys)
    click.echo(
        f"\n{failed} of {len(surveys)} failed, at {seeds:,} seeds each. `keys` counts different "
        "sets of answers.\n`guess` is the score for always giving the commonest answer, and `copy` "
        "for a neighbour's."
    )


COMMANDS = (authoring,)
