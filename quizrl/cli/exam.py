"""quizrl exam, add and key."""

import json
from pathlib import Path
from typing import TYPE_CHECKING

import click

from quizrl.cli.output import EXISTING_FILE, bank_option, folder_argument, say, shown_progress
from quizrl.cli.serving import run_server
from quizrl.errors import InputError, unknown

if TYPE_CHECKING:
    from quizrl.exams.blueprint import Blueprint


@click.command()
@click.argument("blueprint", required=False)
@click.option("--topic", "topics", multiple=True, metavar="TOPIC", help="A quick exam on these.")
@click.option("--minutes", type=click.IntRange(1, 600), metavar="N", help="A quick exam this long.")
@click.option(
    "--roster", type=EXISTING_FILE, help="The class: CSV or xlsx, or from Canvas or Moodle."
)
@click.option(
    "--copies", type=int, metavar="N", help="Papers named 1 to N, or so many of the versions."
)
@click.option(
    "--versions", type=click.IntRange(1, 26), metavar="N", help="Lettered papers to share."
)
@click.option("--seed", help="Make the papers reproducible. Anyone who knows it can get the keys.")
@click.option(
    "--format", "formats", default="pdf,html", show_default=True, help="Or latex, to edit."
)
@click.option("--preview", is_flag=True, help="Write one paper to look at, and issue none.")
@click.option("--watch", is_flag=True, help="Preview in the browser, as its files are saved.")
@click.option("--port", type=click.IntRange(0, 65535), metavar="P", help="For --watch.")
@click.option("--no-browser", is_flag=True, help="With --watch, only print the address.")
@click.option("--out", type=click.Path(path_type=Path), metavar="DIR", help="A new folder.")
@bank_option
def exam(
    blueprint: str | None,
    topics: tuple[str, ...],
    minutes: int | None,
    roster: Path | None,
    copies: int | None,
    versions: int | None,
    seed: str | None,
    formats: str,
    preview: bool,
    watch: bool,
    port: int | None,
    no_browser: bool,
    out: Path | None,
    bank: Path | None,
) -> None:
    """Write each student their own paper and worked solution.

    BLUEPRINT is a file, or one of: rl-midterm, rl-final, learning-theory-midterm,
    learning-theory-final, quiz.
    With none, it is a midterm of 10 questions across the topics.
    """
    from quizrl.exams import issue
    from quizrl.exams.blueprint import named
    from quizrl.exams.paper import FORMATS
    from quizrl.exams.roster import ALL_PAPERS, numbered, read_roster
    from quizrl.exams.store import MARKS

    if blueprint and (topics or minutes):
        raise InputError("give a blueprint, or --topic and --minutes, not both.")
    if watch:
        if not blueprint or out:
            raise InputError("--watch only shows a blueprint. Name one, with no --out.")
        _watch(blueprint, bank, seed, port, not no_browser)
        return
    if not (out or preview):
        raise InputError("name a new folder for the exam with --out DIR, or add --preview.")
    if roster and copies is not None and not versions:
        raise InputError("give --roster or --copies, not both: a roster gets one copy a student.")
    typed = (name.strip().lower() for name in formats.split(","))
    wanted = ["latex" if name == "tex" else name for name in typed]
    for name in wanted:
        if name not in FORMATS:
            raise unknown("format", name, FORMATS)
    progress = shown_progress()
    unnamed = numbered(1 if copies is None else copies)
    students = read_roster(roster, progress) if roster else [] if versions else unnamed
    names = [name.strip() for topic in topics for name in topic.split(",")]
    plan, secret = issue.prepare(
        named(blueprint) if blueprint else None, seed, bank, names, minutes
    )
    if preview or not out:
        folder = Path(f"{out.resolve()}-preview" if out else "preview")
        _print_preview(plan, issue.preview(plan, folder, wanted))
        return
    issue.issue(plan, secret, students, out, wanted, progress, versions or 0, copies or 0)
    count = "1 paper" if (size := versions or len(students)) == 1 else f"{size} papers"
    click.echo(f"Wrote {count} to {out / 'papers'}, with solutions in {out / 'solutions'}.")
    if versions:
        marks = out / MARKS
        if "pdf" in wanted:
            every = out / "papers" / f"{ALL_PAPERS}.pdf"
            click.echo(f"To scan them afterwards, print the numbered copies in {every}.", err=True)
        click.echo("Each has an answer sheet beside it, and a marking scheme.", err=True)
        click.echo(f"Enter the points in {marks}, and then: quizrl grade {out} {marks}", err=True)
    else:
        click.echo(f"To mark answers: quizrl grade {out} FILE, FOLDER or ZIP", err=True)


@click.command()
@folder_argument
@click.option("--boxes", is_flag=True, help="Say where each answer goes on the papers, as JSON.")
def key(folder: Path, boxes: bool) -> None:
    """Print every student's right answers, in the layout that grade reads."""
    from quizrl.exams.marks.grader import key_table
    from quizrl.scans.key import box_rows

    if boxes:
        click.echo("[" + ",\n".join(map(json.dumps, box_rows(folder))) + "]")
    else:
        click.echo(key_table(folder), nl=False)


@click.command()
@folder_argument
@click.argument("student", metavar="[ID]", required=False)
@click.argument("name", required=False, default="")
@click.option("--roster", type=EXISTING_FILE, help="Add those of a newer roster who have no paper.")
def add(folder: Path, student: str | None, name: str, roster: Path | None) -> None:
    """Give a late student a paper. Nobody else's changes."""
    from quizrl.exams.issue import add_students
    from quizrl.exams.roster import enrolled, read_roster

    if bool(student) == bool(roster):
        raise InputError("give one student's ID and name, or else --roster FILE.")
    progress = shown_progress()
    listed = read_roster(roster, progress) if roster else [enrolled(student or "", name)]
    new = add_students(folder, listed, progress)
    for added in new:
        papers = (folder / "papers" / f"{added.file_name}.{x}" for x in ("pdf", "html", "tex"))
        files = [str(path) for path in papers if path.exists()]
        where = f": {', '.join(files)}" if files else ""
        say(f"Added {added.id}{where}")
    if not new:
        click.echo("Nobody is new: each is a student of this exam already.")


def _watch(
    blueprint: str, bank: Path | None, seed: str | None, port: int | None, opens_browser: bool
) -> None:
    from quizrl.exams.blueprint import named
    from quizrl.exams.follower import Follower
    from quizrl.exams.live import Subject
    from quizrl.web.preview import create_preview_app

    if not Path(blueprint).is_file():
        named(blueprint)  # a wrong name is refused here, and a fault in a file is shown on the page
    with Follower(Subject(blueprint, bank, seed)) as follower:
        run_server(create_preview_app(follower), port, opens_browser)


def _print_preview(plan: "Blueprint", pinned: Path) -> None:
    from quizrl.notation.printer import points

    for number, slot in enumerate(plan.slots, start=1):
        size = f"{points(slot.points):>5} points {slot.minutes:>3} min"
        say(f"{number:>3}  {slot.name[:31]:<32}{size}")
    needed = sum(slot.minutes for slot in plan.slots)
    click.echo(f"\nIt takes about {needed} minutes, and {plan.settings.time} are allowed.")
    click.echo(f"Wrote a paper to {pinned.parent / 'papers'}, and its solution beside it.")
    click.echo(f"None is issued. To issue these very families: quizrl exam {pinned} --out DIR")


COMMANDS = (exam, add, key)
