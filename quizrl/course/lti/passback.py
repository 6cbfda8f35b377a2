"""Which marks the LMS should hold, and which of them it lacks.

There is no queue. What is owed is the difference between the gradebook and what has arrived.
"""

from typing import NamedTuple

from quizrl.course import gradebook
from quizrl.course.lti.store import Job, LtiStore, Site
from quizrl.course.records import Assignment, Person


class Mark(NamedTuple):
    """A final mark, and one place where it belongs."""

    site: Site
    assignment: Assignment
    column: str  # its address, or '' while the assignment has none
    person: Person
    user: str
    points: float
    most: float
    has_arrived: bool

    @property
    def jobs(self) -> tuple[str, str]:
        """The names of the jobs that deliver it: its LMS course's, and its own or its column's."""
        own = f"mark {self.column} {self.user}"
        making = f"column {self.site.number} {self.assignment.number}"
        return f"gradebook {self.site.number}", own if self.column else making


class Delivery(NamedTuple):
    """How far a released assignment's marks have got."""

    assignment: Assignment
    arrived: int
    missing: dict[str, list[Person]]  # by the reason


def marks(rows: LtiStore, assignment: Assignment) -> list[Mark]:
    sites = rows.connected() if assignment.is_released else []
    grades = gradebook.grades(rows.course, assignment) if sites else []
    found = []
    for site in sites:
        students = rows.students(site.number)
        columns = [url for url, x in rows.columns(site.number).items() if x == assignment.number]
        for column in columns or [""]:
            held = rows.marks(column)
            for grade in grades:
                if grade.is_final and grade.most and (user := students.get(grade.person.number)):
                    score = grade.points, grade.most
                    place = site, assignment, column, grade.person, user
                    found.append(Mark(*place, *score, has_arrived=held.get(user) == score))
    return found


def due(rows: LtiStore, site: Site) -> list[Mark]:
    """The marks that this LMS course lacks, but for those that wait to be tried again."""
    waiting = {name for name, job in rows.jobs().items() if job.next_time > rows.now}
    every = (x for assignment in rows.course.assignments() for x in marks(rows, assignment))
    owed = (x for x in every if x.site.number == site.number and not x.has_arrived)
    return [x for x in owed if waiting.isdisjoint(x.jobs)]


def delivery(rows: LtiStore, assignment: Assignment) -> Delivery:
    jobs, placed = rows.jobs(), marks(rows, assignment)
    in_lms, reasons = {x.person for x in placed}, {}
    grades = gradebook.grades(rows.course, assignment)
    for grade in grades:
        if not grade.is_final:
            reasons[grade.person] = "not final, since a part is still to be marked."
        elif grade.person not in in_lms:
            why = "not known as a student in the LMS." if grade.most else "worth no points."
            reasons[grade.person] = why
    for mark in placed:
        if not mark.has_arrived:
            troubles = (jobs.get(name, Job()).trouble for name in mark.jobs)
            reasons[mark.person] = next(filter(None, troubles), "on the way.")
    missing: dict[str, list[Person]] = {}
    for person, reason in reasons.items():
        missing.setdefault(reason, []).append(person)
    return Delivery(assignment, len(grades) - len(reasons), missing)
