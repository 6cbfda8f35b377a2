"""The slips that a class has been making, in homework and in practice."""

from collections import defaultdict
from collections.abc import Iterator
from datetime import datetime, timedelta
from typing import NamedTuple

from quizrl.bank import catalog
from quizrl.course import practice, runs
from quizrl.course.folder import Course
from quizrl.course.records import Assignment
from quizrl.practice.store import attempts_since

WEEK = timedelta(days=7)


class Place(NamedTuple):
    title: str  # of the homework, or of the family that was practised
    assignment: int = 0  # none, in practice
    label: str = ""


class _Occurrence(NamedTuple):
    slip: str  # its id
    sentence: str
    person: int
    time: datetime
    place: Place


class ClassSlip(NamedTuple):
    sentence: str
    students: int
    times: int
    students_before: int  # who made it in the week before
    places: list[tuple[Place, int]]  # each with its number of students, the most first


def weekly(course: Course, weeks_ago: int = 0) -> list[ClassSlip]:
    """The slips of the seven days up to then, those that most students made first."""
    end = course.clock() - weeks_ago * WEEK
    with course.opened() as rows:
        students = {x.number for x in rows.students()}
    made = (*_in_homework(course), *_in_practice(course, end - 2 * WEEK))
    week, before = defaultdict[str, list[_Occurrence]](list), defaultdict[str, set[int]](set)
    for one in sorted((x for x in made if x.person in students), key=lambda x: x.time):
        if end - WEEK < one.time <= end:
            week[one.slip].append(one)
        elif end - 2 * WEEK < one.time <= end:
            before[one.slip].add(one.person)
    found = (_summed(cases, len(before[slip])) for slip, cases in week.items())
    return sorted(found, key=lambda x: (-x.students, -x.times, x.sentence))


def _summed(cases: list[_Occurrence], students_before: int) -> ClassSlip:
    by_place = defaultdict[Place, set[int]](set)
    for case in cases:
        by_place[case.place].add(case.person)
    places = sorted(((x, len(who)) for x, who in by_place.items()), key=lambda x: (-x[1], x[0]))
    students = len({case.person for case in cases})
    return ClassSlip(cases[-1].sentence, students, len(cases), students_before, places)


def _in_homework(course: Course) -> Iterator[_Occurrence]:
    with course.opened() as rows:
        homework = [x for x in rows.assignments() if not x.is_exam]
    for assignment in homework:
        yield from _in_assignment(course, assignment)


def _in_assignment(course: Course, assignment: Assignment) -> Iterator[_Occurrence]:
    with course.opened() as rows:
        attempts = rows.attempts(assignment.number)
    for attempt in attempts:
        tried = (run for own in runs.runs_of(attempt).values() for run in own)
        for check in (check for run in tried for check in run.checks if check.slips):
            time = datetime.fromisoformat(check.time)
            place = Place(assignment.title, assignment.number, check.label)
            yield from (
                _Occurrence(*slip, attempt.person, time, place) for slip in check.slips.items()
            )


def _in_practice(course: Course, since: datetime) -> Iterator[_Occurrence]:
    for user, family, time, slips in attempts_since(course.folder / practice.FILE_NAME, since):
        for slip, sentence in slips.items():
            yield _Occurrence(slip, sentence, int(user), time, Place(catalog.title(family)))
