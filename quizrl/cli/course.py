"""quizrl course, and quizrl serve for a course."""

import sys
from pathlib import Path

import click

from quizrl.cli.output import EXISTING_FILE, bank_option, folder_argument, say, shown_progress
from quizrl.errors import InputError, unknown


@click.group()
def course() -> None:
    """Host homework and exams online. `quizrl serve DIR` runs the course."""


@course.command()
@folder_argument
@click.option(
    "--roster", type=EXISTING_FILE, help="The class: CSV or xlsx, or from Canvas or Moodle."
)
@click.option("--title", default="", help="By default, the folder's name.")
@click.option("--zone", default="", help="As Europe/Berlin. By default, the server's.")
def new(folder: Path, roster: Path | None, title: str, zone: str) -> None:
    """Make a course in a new folder."""
    from quizrl.course.folder import create
    from quizrl.exams.roster import read_roster

    students = read_roster(roster, shown_progress()) if roster else []
    create(folder, students, title, zone)
    say(f"Made a course of {len(students)} student{'s' * (len(students) != 1)} in {folder}.")
    say(f"Next: quizrl serve {folder}", err=True)


@course.command()
@folder_argument
@click.argument("blueprint")
@click.option("--exam", "is_exam", is_flag=True, help="A timed exam, and not homework.")
@bank_option
def assign(folder: Path, blueprint: str, is_exam: bool, bank: Path | None) -> None:
    """Set homework or an exam. It is open at once, unless the blueprint says when."""
    from quizrl.course import assignments, papers
    from quizrl.course.folder import Course
    from quizrl.exams.blueprint import named
    from quizrl.exams.times import shown

    hosted = Course(folder)
    added = assignments.assign(hosted, named(blueprint), is_exam, bank)
    with hosted.opened() as rows:
        students = rows.students()
    papers.draw_papers(hosted.exam_folder(added.number), students, shown_progress())
    terms, zone = added.terms, hosted.zone
    kind = f"an exam of {terms.time} minutes" if is_exam else "homework"
    opens = f"opens {shown(terms.opens, zone)}" if terms.opens else "is open now"
    due = f", and {'closes' if is_exam else 'is due'} {shown(terms.due, zone)}" if terms.due else ""
    say(f"Assignment {added.number}, {added.title}, is {kind}. It {opens}{due}.")


@course.command()
@folder_argument
@click.argument("student_id", metavar="[ID]", required=False)
@click.argument("name", default="")
@click.option("--staff", "is_staff", is_flag=True, help="Add this person as staff.")
@click.option("--roster", type=EXISTING_FILE, help="Add everyone in it who is new.")
@click.option("--remove-others", is_flag=True, help="Remove the students whom the roster lacks.")
def enrol(
    folder: Path,
    student_id: str | None,
    name: str,
    is_staff: bool,
    roster: Path | None,
    remove_others: bool,
) -> None:
    """Add one person and print their link, or add a roster. Removed students keep their work."""
    from quizrl.course import people
    from quizrl.course.folder import Course
    from quizrl.course.records import Role
    from quizrl.exams.roster import enrolled, read_roster

    hosted = Course(folder)
    if roster and not (student_id or is_staff):
        listed = read_roster(roster, shown_progress())
        with hosted.opened(writing=True) as rows:
            done = people.take_roster(rows, listed, remove_others)
        for line in done.told():
            say(line)
    elif student_id and not (roster or remove_others):
        role = Role.STAFF if is_staff else Role.STUDENT
        with hosted.opened(writing=True) as rows:
            added = people.add(rows, enrolled(student_id, name), role)
        click.echo(hosted.url + hosted.link(added))
    else:
        raise InputError("give either ID [NAME] [--staff], or --roster FILE [--remove-others].")


@course.command()
@folder_argument
@click.option("--canvas", type=int, metavar="N", help="Assignment N's, for Canvas to import.")
@click.option("--moodle", type=int, metavar="N", help="Assignment N's, for Moodle to import.")
def grades(folder: Path, canvas: int | None, moodle: int | None) -> None:
    """Print the gradebook as CSV. An import has only marks that are released and final."""
    from quizrl.course import gradebook
    from quizrl.course.folder import Course
    from quizrl.course.marker import Marker

    if canvas is not None and moodle is not None:
        raise InputError("give --canvas or --moodle, but not both.")
    hosted = Course(folder)
    Marker(hosted, is_awaited=True).settle()
    with hosted.opened() as rows:
        if (number := moodle if canvas is None else canvas) is None:
            return click.echo(gradebook.spreadsheet(rows), nl=False)
        if not (assignment := rows.assignment(max(number, 0))):
            raise unknown("assignment", str(number), (str(x.number) for x in rows.assignments()))
        table, advice = gradebook.upload(rows, assignment, "canvas" if canvas else "moodle")
    click.echo(table, nl=False)
    for remark in advice:
        say(remark, err=True)


@course.command()
@folder_argument
def links(folder: Path) -> None:
    """Print everyone's personal sign-in link, as CSV."""
    from quizrl.course.folder import Course
    from quizrl.course.links import links_table

    click.echo(links_table(Course(folder)), nl=False)


@course.command()
@folder_argument
@click.argument("target", metavar="COPY", type=click.Path(path_type=Path))
def backup(folder: Path, target: Path) -> None:
    """Copy a course to a new folder, even while it runs. To restore it, serve the copy."""
    from quizrl.course.backup import back_up
    from quizrl.course.folder import Course

    back_up(Course(folder), target)
    say(f"{target} is a copy of the course. To restore it: quizrl serve {target}")


def serve_course(folder: Path, host: str, port: int | None, url: str | None) -> None:
    """The staff's link is shown only on a terminal, so that it stays out of a service's log."""
    from quizrl.course.folder import Course
    from quizrl.course.records import Role
    from quizrl.web.course.server import bind_course

    hosted = Course(folder)
    server, address = bind_course(hosted, host, port, url)
    public = f", for {hosted.url}" if hosted.url else ""
    click.echo(f"quizrl is at {address}/{public}. Ctrl-C stops it.")
    if sys.stdout.isatty():
        with hosted.opened() as rows:
            first = next(x for x in rows.people() if x.role == Role.STAFF and x.is_active)
        click.echo(f"Staff sign in at {hosted.url or address}{hosted.link(first)}")
    else:
        say(f"For the links to sign in with: quizrl course links {folder}")
    server.serve()


COMMANDS = (course,)
