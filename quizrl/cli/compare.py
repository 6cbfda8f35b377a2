"""quizrl compare."""

import json
import re
import sys
from pathlib import Path
from typing import Any

import click

from quizrl.cli.output import EXISTING_FILE, json_option, print_json, printable, say
from quizrl.errors import InputError

_COLOURS = {"right": "green", "wrong": "red", "unclear": "yellow"}
_NOT_RULES = {"id", "key", "response", "kind", "variables"}


# Unknown options are arguments, so that an answer may start with a minus sign.
@click.command(context_settings={"ignore_unknown_options": True, "help_option_names": ["--help"]})
@click.argument("key", required=False)
@click.argument("response", required=False)
@click.option("--kind", default="number", show_default=True,
              help="number, integer, expression, equation, condition, vector, matrix, set, choice, "
              "true-false, action, policy, term, general or written.")  # fmt: skip
@click.option("--var", "variables", multiple=True, metavar="NAME:DOMAIN",
              help='A variable, as in "gamma:[0,1)" or "N:integer>=1".')  # fmt: skip
@click.option("--option", "options", multiple=True, help="An option of a choice, or an action.")
@click.option("--batch", type=EXISTING_FILE, metavar="FILE.jsonl", help="Judge each row of a file.")
@json_option
def compare(
    key: str | None,
    response: str | None,
    kind: str,
    variables: tuple[str, ...],
    options: tuple[str, ...],
    batch: Path | None,
    as_json: bool,
) -> None:
    """Judge one answer against a key: right, wrong or unclear."""
    from quizrl.answers.comparison import compare as judge

    if batch and key is None:
        _run_batch(batch)
        return
    if batch or key is None or response is None:
        raise InputError("give KEY and RESPONSE, or else --batch FILE.jsonl.")
    domains = {
        name.strip(): domain or "real" for name, _, domain in (v.partition(":") for v in variables)
    }
    result = judge(key, response, kind, domains, **({"options": options} if options else {}))
    if as_json:
        print_json(result.to_data())
    else:
        click.secho(result.verdict, fg=_COLOURS[result.verdict], bold=True)
        if result.at is not None:
            click.echo(f"  {printable(response)}\n  {' ' * result.at}^")
        say(f"Read as: {result.read_as}")
        say(f"Why: {result.reason}")
    sys.exit(0 if result.verdict == "right" else 1)


def _run_batch(path: Path) -> None:
    from quizrl.answers.comparison import compare as judge
    from quizrl.files import read_text

    lines = enumerate(re.split(r"\r\n?|\n", read_text(path)), start=1)
    rows = [
        (number, _row(line, f"{path}, line {number}")) for number, line in lines if line.strip()
    ]
    for number, row in rows:
        try:
            kind, variables = row.get("kind") or "number", row.get("variables")
            data = judge(
                row["key"], row["response"], kind, variables, **row.get("rules", {})
            ).to_data()
        except InputError as error:
            say(f"{path}, line {number}: {error}", err=True)
            data = {"verdict": "unclear", "read_as": "", "reason": str(error)}
        sys.stdout.write(json.dumps({"id": row.get("id", number), **data}) + "\n")


def _row(line: str, place: str) -> dict[str, Any]:
    try:
        row = json.loads(line, parse_float=str)
    except (ValueError, RecursionError):
        row = None
    remedy = 'Write each row as {"key": "1/2", "response": "0.5"}.'
    if not isinstance(row, dict) or "key" not in row or "response" not in row:
        raise InputError(f"{place}: this is not a JSON object with a key and a response. {remedy}")
    variables, rules = row.get("variables") or {}, row.get("rules", {})
    if not (isinstance(variables, dict) and isinstance(rules, dict)) or _NOT_RULES & set(rules):
        raise InputError(f"{place}: variables and rules must each be an object.")
    if not all(isinstance(x, str) for x in (row.get("kind") or "", *variables.values())):
        raise InputError(f"{place}: the kind and each domain must be text.")
    return row | {"response": "" if row["response"] is None else row["response"]}


COMMANDS = (compare,)
