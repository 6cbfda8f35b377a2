"""quizrl exam, key and grade."""

from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from quizrl.cli.output import bank_option, json_option, print_json, printable
from quizrl.errors import InputError, unknown

if TYPE_CHECKING:
    from quizrl.exams.blueprint import Blueprint
    from quizrl.exams.grading import Score

_FILE = click.Path(exists=True, dir_okay=False, path_type=Path)
_FOLDER = click.Path(path_type=Path)
_MOST_DETAILED = 12  # students whose wrong and carried answers are listed too


@click.command()
@click.argument("blueprint", required=False)
@click.option("--topic", "topics", multiple=True, metavar="TOPIC", help="A quick exam on these.")
@click.option("--minutes", type=click.IntRange(1, 600), metavar="N", help="A quick exam this long.")
@click.option("--roster", type=_FILE, help="A CSV file with the columns id and name.")
@click.option("--copies", type=int, metavar="N", help="Papers named 1 to N, in place of a roster.")
@click.option("--seed", help="Make the papers reproducible. Anyone who knows it can get the keys.")
@click.option("--format", "formats", default="pdf,html", show_default=True, help="What to write.")
@click.option("--preview", is_flag=True, help="Write one paper to look at, and issue none.")
@click.option("--out", type=_FOLDER, metavar="DIR", help="A new folder.")
@bank_option
def exam(
    blueprint: str | None,
    topics: tuple[str, ...],
    minutes: int | None,
    roster: Path | None,
    copies: int | None,
    seed: str | None,
    formats: str,
    preview: bool,
    out: Path | None,
    bank: Path | None,
) -> None:
    """Write each student their own paper and worked solution.

    BLUEPRINT is a file, or one of: rl-midterm, rl-final, learning-theory-midterm, quiz.
    With none, it is a midterm of 10 questions across the topics.
    """
    from quizrl.cli.progress import ShownProgress
    from quizrl.exams import issue
    from quizrl.exams.blueprint import named
    from quizrl.exams.printing import FORMATS
    from quizrl.exams.roster import numbered, read_roster

    if blueprint and (topics or minutes):
        raise InputError("give a blueprint, or --topic and --minutes, not both.")
    if not (out or preview):
        raise InputError("name a new folder for the exam with --out DIR, or add --preview.")
    if roster and copies is not None:
        raise InputError("give --roster or --copies, not both: a roster gets one copy a student.")
    wanted = [name.strip().lower() for name in formats.split(",")]
    for name in wanted:
        if name not in FORMATS:
            raise unknown("format", name, FORMATS)
    students = read_roster(roster) if roster else numbered(1 if copies is None else copies)
    names = [name.strip() for topic in topics for name in topic.split(",")]
    plan, secret = issue.prepare(
        named(blueprint) if blueprint else None, seed, bank, names, minutes
    )
    if preview or not out:
        folder = Path(f"{out.resolve()}-preview" if out else "preview")
        issue.preview(plan, folder, wanted)
        _print_preview(plan, folder / issue.PINNED)
        return
    issue.issue(plan, secret, students, out, wanted, ShownProgress())
    count = "1 paper" if len(students) == 1 else f"{len(students)} papers"
    click.echo(f"Wrote {count} to {out / 'papers'}, with solutions in {out / 'solutions'}.")
    click.echo(f"To mark answers: quizrl grade {out} ANSWERS.csv", err=True)


@click.command()
@click.argument("folder", metavar="DIR", type=_FOLDER)
def key(folder: Path) -> None:
    """Print every student's right answers, in the layout that grade reads."""
    from quizrl.exams.grading import key_table

    click.echo(key_table(folder), nl=False)


@click.command()
@click.argument("folder", metavar="DIR", type=_FOLDER)
@click.argument("files", metavar="[FILE...]", nargs=-1, type=_FILE)
@click.option("--no-feedback", is_flag=True, help="Write no feedback pages.")
@json_option
def grade(folder: Path, files: tuple[Path, ...], no_feedback: bool, as_json: bool) -> None:
    """Take in CSV files of answers, and mark them. With no FILE, mark again.

    A file has a row for each student, under the header student,1a,1b,...
    """
    from quizrl.cli.progress import ShownProgress
    from quizrl.exams import grading

    scores = grading.grade(folder, files, not no_feedback, ShownProgress())
    if as_json:
        print_json([_as_data(score) for score in scores])
    else:
        for score in scores:
            _print(score, detailed=len(scores) <= _MOST_DETAILED)
    results = folder / "results"
    feedback = "" if no_feedback or not scores else f", and feedback in {results / 'feedback'}"
    click.echo(f"Marked {len(scores)}. Grades are in {results / 'grades.csv'}{feedback}.", err=True)
    if any(score.pending for score in scores):
        remedy = "correct its cell to what the student meant, or empty it, and grade the file again"
        click.echo(f"A pending answer has no mark yet: {remedy}.", err=True)


def _print_preview(plan: "Blueprint", pinned: Path) -> None:
    from quizrl.notation.printer import points

    for number, slot in enumerate(plan.slots, start=1):
        size = f"{points(slot.points):>5} points {slot.family.minutes:>3} min"
        click.echo(printable(f"{number:>3}  {slot.family.id:<32}{size}"))
    needed = sum(slot.family.minutes for slot in plan.slots)
    click.echo(f"\nIt takes about {needed} minutes, and {plan.settings.time} are allowed.")
    click.echo(f"Wrote a paper to {pinned.parent / 'papers'}, and its solution beside it.")
    click.echo(f"None is issued. To issue these very families: quizrl exam {pinned} --out DIR")


def _as_data(score: "Score") -> dict[str, Any]:
    def number(value: Any) -> float:
        return int(value.p) if value.q == 1 else float(value)

    parts = {
        label: {"verdict": part.outcome, "points": number(part.earned), "remark": part.remark}
        for label, part in score.parts.items()
    }
    totals = {"total": number(score.total), "max": number(score.most), "pending": score.pending}
    return {"student": score.student.id, **totals, "parts": parts}


def _print(score: "Score", detailed: bool) -> None:
    from quizrl.notation.printer import points

    who = printable(f"{score.student.id}  {score.student.name}")
    status = "  provisional" if score.pending else ""
    click.echo(f"{who:<32}{points(score.total):>6} of {points(score.most)}{status}")
    for label, part in score.parts.items():
        if part.outcome == "pending" or (detailed and part.outcome != "right"):
            remark = f": {'probably ' * (part.outcome == 'wrong')}{part.remark}" * bool(part.remark)
            click.echo(printable(f"    {label:<4}{part.outcome:<8}'{part.typed[:40]}'{remark}"))


COMMANDS = (exam, key, grade)
