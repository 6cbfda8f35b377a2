"""Setting an assignment, changing its terms, giving more time, and releasing its marks."""

import shutil
from dataclasses import replace
from datetime import timedelta
from math import ceil
from pathlib import Path

from quizrl.bank import catalog
from quizrl.course import sittings
from quizrl.course.folder import Course
from quizrl.course.people import named
from quizrl.course.records import Assignment, Extension, Person
from quizrl.course.store import CourseStore
from quizrl.errors import InputError
from quizrl.exams import issue, store
from quizrl.exams.blueprint import BlueprintSource
from quizrl.exams.draft_folders import drafted
from quizrl.exams.progress import Progress
from quizrl.exams.terms import MOST_MINUTES, Terms
from quizrl.notation.tree import Rational

MAX_ASSIGNMENTS = 500


def assign(
    course: Course,
    source: BlueprintSource,
    is_exam: bool,
    bank: Path | None = None,
    is_hidden: bool = False,
) -> Assignment:
    """Add it, with no papers yet: they are drawn by `marker`, or when a student comes."""
    plan, secret = issue.prepare(source, bank=bank)
    issue.draw_paper(plan.slots, secret, "trial")  # so that no student meets a faulty question
    data = source.document.data | {"time": str(plan.settings.time)}
    with source.document.at(("opens",)):
        terms = Terms.from_data(data, course.zone)
    title = data.get("title") and plan.settings.title
    points = sum((slot.points for slot in plan.slots), Rational(0))
    with course.opened() as rows:
        if len(others := rows.assignments()) >= MAX_ASSIGNMENTS:
            raise InputError(f"a course has at most {MAX_ASSIGNMENTS} assignments.")
    count = 1 + sum(x.is_exam == is_exam for x in others)
    title = title or f"{'Exam' if is_exam else 'Homework'} {count}"
    plan = replace(plan, settings=replace(plan.settings, title=title, due=None))
    with drafted(course.exam_folder(0)) as draft:
        issue.issue(plan, secret, [], draft, (), Progress())
        with course.opened(writing=True) as rows:
            new = Assignment(0, title, is_exam, points, terms, is_hidden=is_hidden)
            new = rows.keep_assignment(new)
            shutil.rmtree(course.exam_folder(new.number), ignore_errors=True)  # left by a kill
            draft.rename(course.exam_folder(new.number))
    return new


def sharing_a_list(course: Course, assignment: Assignment) -> list[Assignment]:
    """The others that draw on a fixed list with this one, where either is an unreleased exam.

    The feedback and solutions of one may then give away keys of that exam.
    """

    def lists(one: Assignment) -> set[str]:
        with store.opened(course.exam_folder(one.number)) as database:
            asked = {slot["family"] for slot in database.edition.slots}
        return {x for x in asked.intersection(catalog.family_ids()) if catalog.load(x).few_variants}

    with course.opened() as rows:
        others = [x for x in rows.assignments() if x.number != assignment.number]
    at_risk = (x for x in others if any(y.is_exam and not y.is_released for y in (x, assignment)))
    own = lists(assignment)
    return [x for x in at_risk if own and own & lists(x)]


def change_terms(rows: CourseStore, assignment: Assignment, terms: Terms) -> None:
    """Exams that ran out of time go on, if this gives them time from now."""
    changed = rows.keep_assignment(replace(assignment, terms=terms))
    if assignment.is_exam:
        for person in rows.students():
            sittings.resume(rows, changed, person, even_if_handed_in=False)
    elif terms != assignment.terms:
        rows.mark_again(assignment.number)


def revise(course: Course, number: int, title: str, terms: Terms) -> None:
    """Change the title and the terms, in the course and on the papers."""
    with store.opened(course.exam_folder(number), writing=True) as database:
        database.keep_settings(replace(database.edition.settings, title=title, time=terms.time))
        with course.opened(writing=True) as rows:
            if assignment := rows.assignment(number):
                change_terms(rows, replace(assignment, title=title), terms)


def set_hidden(rows: CourseStore, assignment: Assignment, is_hidden: bool) -> None:
    """Withdraw it from the students, or show it to them. No work is lost, and no clock stops."""
    rows.keep_assignment(replace(assignment, is_hidden=is_hidden))


def delete(course: Course, number: int) -> None:
    """Only one that is hidden, and that holds no work or mark."""
    with course.opened(writing=True) as rows:
        if rows.begun_by(number) or rows.totals(number):
            raise InputError("students have worked on it, so it can be withdrawn but not deleted.")
        if (assignment := rows.assignment(number)) and not assignment.is_hidden:
            raise InputError("students can see it. Withdraw it first.")
        rows.drop_assignment(number)
    shutil.rmtree(course.exam_folder(number), ignore_errors=True)


def extend(rows: CourseStore, assignment: Assignment, person: Person, own: Extension) -> None:
    """An exam of theirs that ran out of time goes on, if this gives it time from now."""
    if not 0 <= own.minutes <= MOST_MINUTES:
        raise InputError(f"the extra minutes must be from 0 to {MOST_MINUTES:,}.")
    if own.due and assignment.terms.opens and own.due <= assignment.terms.opens:
        raise InputError("that time is before the assignment opens.")
    rows.keep_extension(assignment.number, person.number, own)
    if assignment.is_exam:
        sittings.resume(rows, assignment, person, even_if_handed_in=False)
    else:
        rows.mark_again(assignment.number, person.number)


def set_extra_time(rows: CourseStore, person: Person, percent: int) -> None:
    """In every exam. As with `extend`, one that ran out of time may go on."""
    rows.keep_person(changed := replace(person, extra_time=percent))
    for exam in (x for x in rows.assignments() if x.is_exam):
        sittings.resume(rows, exam, changed, even_if_handed_in=False)


def reopen(rows: CourseStore, assignment: Assignment, person: Person, minutes: int) -> None:
    """Let a student go on with their answers, for at least so many minutes from now."""
    if not (assignment.is_exam and (sitting := sittings.sitting_of(rows, assignment, person))):
        raise InputError(f"{named([person])} has no sitting to reopen.")
    if assignment.is_released:
        raise InputError("students can see the solutions. Take back the release first.")
    lacking = max(0, minutes + ceil((rows.now - sitting.ends) / timedelta(minutes=1)))
    own = rows.extension(assignment.number, person.number)
    rows.keep_extension(assignment.number, person.number, Extension(own.due, own.minutes + lacking))
    sittings.resume(rows, assignment, person, even_if_handed_in=True)


def still_working(rows: CourseStore, assignment: Assignment) -> list[Person]:
    """Those who are sitting the exam, or whose own extension has not run out."""
    extended = rows.extensions(assignment.number)
    working = {who for who, own in extended.items() if own.due and rows.now <= own.due}
    if assignment.is_exam:
        working -= rows.begun_by(assignment.number)
        working |= {x.person for x in rows.open_attempts(assignment.number)}
    return [x for x in rows.students() if x.number in working]


def release(rows: CourseStore, assignment: Assignment) -> None:
    """Show the marks and solutions. Refused while that would give anyone the key as they work."""
    sittings.close_overdue(rows, assignment)
    if working := still_working(rows, assignment):
        raise InputError(
            f"{named(working)} may still work on it. Wait for their time to end, or shorten it."
        )
    rows.keep_assignment(replace(assignment, is_released=True))


def unrelease(rows: CourseStore, assignment: Assignment) -> None:
    """Hide the marks and solutions again."""
    rows.keep_assignment(replace(assignment, is_released=False))
