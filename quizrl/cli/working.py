"""quizrl check."""

import sys
from pathlib import Path

import click

from quizrl.cli.output import bank_option, json_option, print_json, printable

_COLOURS = {"ok": "green", "wrong": "red", "carried": "blue", "unclear": "yellow"}


@click.command()
@click.argument("file", type=click.Path(dir_okay=False, exists=True, allow_dash=True))
@click.option("--hint", is_flag=True, help="Point at each mistake, and give no value away.")
@bank_option
@json_option
def check(file: str, hint: bool, bank: Path | None, as_json: bool) -> None:
    """Check a hand computation, line by line. Give - to read standard input.

    \b
    A working looks like this:
      gamma = 0.5
      rewards = 1, 13, 13, ...
      G1 = 13/(1-0.5) = 26
      G0 = R1 + gamma*G1 = 1 + 0.5*26 = 14

    \b
    In place of the rewards, it may name:
      mdp = robot.yaml          for v(s), q(s,a), v*(s), q*(s,a) and V1(s), V2(s)...
      problem = bounds.vc:7     for a family's steps, with a seed or with its givens
    """
    from quizrl import files, working

    if file == "-":
        source = "standard input"
        text = files.decode(sys.stdin.buffer.read(files.MAX_BYTES), source)
        report = working.check(text, source, bank=bank, hint=hint)
    else:
        report = working.check(Path(file), bank=bank, hint=hint)
    if as_json:
        print_json(report.to_data())
    else:
        for line in report.lines:
            colour = _COLOURS.get(line.verdict)
            verdict = click.style(f"{line.verdict:<8}", fg=colour, dim=not colour)
            note = click.style(f"   ({line.message})", dim=True) if line.verdict == "ok" else ""
            click.echo(
                f"{line.line:>4}  {verdict}{_underlined(printable(line.text), line.at)}{note}"
            )
            if line.at is not None:
                click.secho(" " * (14 + line.at) + "^", fg=colour, bold=True)
            if line.message and not note:
                click.secho(" " * 14 + printable(line.message), fg=colour)
        click.secho(f"\n{report.summary}", bold=True)
    sys.exit(0 if report.passed else 1)


def _underlined(text: str, at: int | None) -> str:
    if at is None:
        return text
    return text[:at] + click.style(text[at : at + 1], bold=True, underline=True) + text[at + 1 :]


COMMANDS = (check,)
