"""quizrl grade and regrade."""

import json
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from quizrl.cli.output import folder_argument, json_option, printable
from quizrl.errors import InputError

if TYPE_CHECKING:
    from quizrl.exams.scores import Graded, PartScore, Score
    from quizrl.exams.store import Store

_MOST_DETAILED = 12  # students whose wrong and carried answers are listed too
_MOST_LISTED = 50  # students. Those of a larger class are left to the files

dry_run_option = click.option("--dry-run", is_flag=True, help="Show what would change, and stop.")


@click.command()
@folder_argument
@click.argument(
    "files", metavar="[FILE...]", nargs=-1, type=click.Path(exists=True, path_type=Path)
)
@click.option("--column", "columns", multiple=True, metavar="HEADER=PART",
              help="What a column holds: a part, student, version, time or ignore.")  # fmt: skip
@click.option("--points/--answers", "as_points", default=None, help="What a sheet's cells hold.")
@click.option("--accept-late", is_flag=True, help="Count these files, however late they are.")
@click.option("--latest", is_flag=True, help="Count these files in place of any other work.")
@click.option("--no-feedback", is_flag=True, help="Write no feedback pages.")
@dry_run_option
@json_option
def grade(
    folder: Path,
    files: tuple[Path, ...],
    columns: tuple[str, ...],
    as_points: bool | None,
    accept_late: bool,
    latest: bool,
    no_feedback: bool,
    dry_run: bool,
    as_json: bool,
) -> None:
    """Take in answers, and mark them. With no FILE, mark again.

    A FILE is one student's answers, a CSV or xlsx sheet under the header student,1a,1b,...,
    or a folder or zip of those.
    """
    from quizrl.cli.progress import ShownProgress
    from quizrl.exams import grading
    from quizrl.exams.intake import taking

    if not all("=" in column for column in columns):
        raise InputError('write --column as "HEADER=1a" or "HEADER=student".')
    mapped = dict(column.rsplit("=", 1) for column in columns)
    options = taking.Options(mapped, as_points, accept_late, latest)
    progress = ShownProgress()
    take_in = partial(taking.take_in, paths=files, options=options, progress=progress)
    graded = grading.grade(folder, progress, take_in, not no_feedback, dry_run)
    if as_json:
        rows = (json.dumps(_as_data(x), ensure_ascii=False) for x in graded.scores)
        click.echo("[" + ",\n".join(rows) + "]")
    for score in graded.scores if not as_json and len(graded.scores) <= _MOST_LISTED else ():
        _print(score, detailed=len(graded.scores) <= _MOST_DETAILED)
    print_outcome(folder, graded, len(progress.notices), dry_run, changes_to_stderr=as_json)


@click.command()
@folder_argument
@click.option("--accept", multiple=True, metavar="PART=ANSWER", help="Accept this answer too.")
@click.option("--accept-slip", multiple=True, metavar="PART=WORDS",
              help="Accept the answers with a slip whose name has these words.")  # fmt: skip
@click.option("--points", multiple=True, metavar="PART=N", help="Change what it is worth.")
@click.option("--drop", multiple=True, metavar="PART", help="Leave it out of the total.")
@click.option("--full", multiple=True, metavar="PART", help="Give it full marks.")
@click.option("--due", multiple=True, metavar="TIME", help="Move the due time.")
@click.option("--paper", default="", metavar="ID", help="Only for this student or version.")
@click.option("--undo", multiple=True, type=int, metavar="N", help="Take back correction N.")
@dry_run_option
def regrade(
    folder: Path,
    drop: tuple[str, ...],
    paper: str,
    undo: tuple[int, ...],
    dry_run: bool,
    **remedies: tuple[str, ...],
) -> None:
    """Correct the marking for the class, mark again, and show who changed and why.

    PART is a part such as 2a, or a whole question such as 2.
    """
    from quizrl.cli.progress import ShownProgress
    from quizrl.exams import grading
    from quizrl.exams.correcting import correct
    from quizrl.exams.decisions import Remedy

    asked = [(Remedy(name.replace("_", "-")), x) for name, xs in remedies.items() for x in xs]
    asked += [(Remedy.POINTS, f"{part}=0") for part in drop]

    def corrected(database: "Store") -> None:
        for number, correction in correct(database, asked, paper, undo).items():
            click.echo(printable(f"Correction {number}: {correction}."))

    graded = grading.grade(folder, progress := ShownProgress(), corrected, None, dry_run)
    if not graded.changes:
        click.echo("No mark changes.")
    print_outcome(folder, graded, len(progress.notices), dry_run)


def print_outcome(
    folder: Path,
    graded: "Graded",
    notices: int,
    dry_run: bool = False,
    changes_to_stderr: bool = False,
) -> None:
    results, scores = folder / "results", graded.scores
    _print_changes(graded, None if dry_run else _MOST_LISTED, changes_to_stderr)
    absent = ", ".join(student.id for student in graded.absent[:10]) + ", ..." * bool(
        graded.absent[10:]
    )
    pending, waiting = sum(x.pending for x in scores), sum(bool(x.pending) for x in scores)
    lines = {
        f"Marked {len(scores)}. Grades, uploads and the report are in {results}.": not dry_run,
        f"Marked {len(scores)}. This was a dry run, and nothing is kept.": dry_run,
        f"Changed: {len(graded.changes)}. See {results / 'changes.csv'}.": graded.changes
        and not dry_run,
        f"Absent: {len(graded.absent)} ({absent}).": absent,
        f"Late: {sum(x.late for x in scores)}, marked with no penalty.": any(
            x.late for x in scores
        ),
        f"Pending answers: {pending}. Totals that are provisional, and left out of the uploads: "
        f"{waiting}. To settle them: quizrl review {folder}": pending,
        f"Notices to read, above: {notices}.": notices,
    }
    for line in (line for line, is_shown in lines.items() if is_shown):
        click.echo(printable(line), err=True)


def _print_changes(graded: "Graded", most: int | None, to_stderr: bool) -> None:
    from quizrl.exams.scores import rounded

    changed = [score for score in graded.scores if score.student.id in graded.changes]
    for score in changed[:most]:
        changes = graded.changes[score.student.id]
        before = score.total - sum(x.new.earned - x.old.earned for x in changes)
        totals = f"{rounded(round(before, 9))} → {rounded(score.total)} of {rounded(score.most)}"
        click.echo(printable(f"Changed: {score.student.id}  {totals}"), err=to_stderr)
        for label, old, new, why in changes:
            line = f"    {label:<4}{_standing(old)} → {_standing(new)}: {why}"
            click.echo(printable(line), err=to_stderr)


def _standing(part: "PartScore") -> str:
    from quizrl.exams.scores import rounded

    return "pending" if part.outcome == "pending" else str(rounded(part.earned))


def _as_data(score: "Score") -> dict[str, Any]:
    def number(value: float) -> float:
        return int(value) if value.is_integer() else value

    parts = {
        label: {"verdict": part.outcome, "points": number(part.earned), "remark": part.remark}
        | ({"comment": part.comment} if part.comment else {})
        for label, part in score.parts.items()
    }
    totals = {"total": number(score.total), "max": number(score.most), "pending": score.pending}
    return {"student": score.student.id, **totals, "late": score.late, "parts": parts}


def _print(score: "Score", detailed: bool) -> None:
    from quizrl.exams.scores import rounded

    who = printable(f"{score.student.id}  {score.student.name}")
    status = "  provisional" * bool(score.pending) + "  late" * score.late
    click.echo(f"{who:<32}{rounded(score.total):>6} of {rounded(score.most)}{status}")
    for label, part in score.parts.items():
        is_plain = part.outcome == "right" or not part.points or part.decided == "marked by hand"
        if part.outcome == "pending" or (detailed and not is_plain):
            remark = f": {'probably ' * (part.outcome == 'wrong')}{part.remark}" * bool(part.remark)
            click.echo(printable(f"    {label:<4}{part.outcome:<8}'{part.typed[:40]}'{remark}"))


COMMANDS = (grade, regrade)
