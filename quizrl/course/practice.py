"""A student's own practice in a course, which never asks what could still earn them points.

Its variants are drawn at random, so no seed can be asked for. While an assignment is unreleased:

- A family of it whose questions are fixed is left out.
- A part with few likely keys is left out, whatever the student's own key is. If only that key were
  avoided, its absence would tell it. For an exam this holds in whole topics, to hide its families.
- A variant is drawn again if any other part has the prompt and key of one of the student's own, or
  of a few decoys, which are as absent as their own.
"""

import json
import random
from collections import Counter
from collections.abc import Hashable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from functools import cache, cached_property
from math import prod
from pathlib import Path
from typing import Any

from quizrl.bank import catalog
from quizrl.bank.drawing import draw
from quizrl.bank.record import Record
from quizrl.bank.regrade import current
from quizrl.bank.variant import SolvedPart
from quizrl.course import papers, runs, sittings
from quizrl.course.folder import Course
from quizrl.course.homework import ways_to_pick
from quizrl.course.records import Assignment, Person
from quizrl.course.store import CourseStore
from quizrl.course.windows import window_of
from quizrl.exams import store
from quizrl.notation.tree import Expr
from quizrl.practice.store import Account, Store, Syllabus

FILE_NAME = "practice.db"
_TITLE = "The course so far"
_SAMPLES = 24  # variants of a family, which show how its keys vary
_COMMON = 5  # a key that so many of them have is a likely one
_FEW_WAYS = 12  # of picking an answer from lists
_DECOYS = 3
_Answered = tuple[str, tuple[Hashable, ...]]


class CourseSyllabus(Syllabus):
    """What one student's assignments mean for their practice."""

    def __init__(self, course: Course, person: Person) -> None:
        self.course, self.person = course, person
        self._features: dict[str, set[Hashable]] = {}

    @cached_property
    def _asked(self) -> list[tuple[Assignment, int, dict[str, Any]]]:
        """The questions of the shipped families: each one's assignment, number and slot."""
        with self.course.opened() as rows:
            assignments, found = rows.assignments(), []
        for assignment in assignments:
            with store.opened(self.course.exam_folder(assignment.number)) as database:
                found += [(assignment, *x) for x in enumerate(database.edition.slots, start=1)]
        shipped = set(catalog.family_ids())
        return [x for x in found if x[2]["family"] in shipped]

    @cached_property
    def withheld(self) -> list[str]:
        """The families whose questions are fixed, and are in an unreleased assignment."""
        live = {slot["family"] for one, _, slot in self._asked if not one.is_released}
        return sorted(name for name in live if catalog.load(name).few_variants)

    @cached_property
    def slots(self) -> list[dict[str, Any]]:
        """What the student has been shown so far, with its conventions but not its numbers."""
        with self.course.opened() as rows:
            shown = [slot for one, _, slot in self._asked if self._is_shown(rows, one)]
        return list(map(_with_conventions_alone, shown))

    def _is_shown(self, rows: CourseStore, assignment: Assignment) -> bool:
        has_opened = window_of(rows, assignment, self.person).has_opened(rows.now)
        return has_opened and (assignment.is_released or not assignment.is_exam)

    def focus(self) -> dict[str, Any]:
        return {"slots": self.slots, "withheld": self.withheld, "title": _TITLE * bool(self.slots)}

    def withhold(self, family: str) -> None:
        self.withheld.append(family)

    def allowed(self, record: Record) -> Record | None:
        if (family := record.family) in self.withheld:
            return None
        if not self._is_guarded(family):
            return record
        parts = [replace(x, boxes=()) if _has_few_keys(family, x) else x for x in record.parts]
        solutions = [text * bool(x.boxes) for x, text in zip(parts, record.solutions, strict=True)]
        record, avoided = replace(record, parts=parts, solutions=solutions), self._avoided(family)
        is_own = avoided and not avoided.isdisjoint(_features(record.to_data(), None))
        return record if any(x.boxes for x in parts) and not is_own else None

    def _is_guarded(self, family: str) -> bool:
        """Whether unreleased homework has this family, or an unreleased exam has its topic."""
        live = [(x, slot["family"]) for x, _, slot in self._asked if not x.is_released]
        topics = {catalog.topic_of(name) for x, name in live if x.is_exam}
        return catalog.topic_of(family) in topics or any(name == family for _, name in live)

    def _avoided(self, family: str) -> set[Hashable]:
        """The features that no variant of this family may have."""
        if family not in self._features:
            own = set(self._own_features(family))
            chance = random.Random(self.course.signature("decoys", self.person.number, family))
            decoys = chance.sample(_samples(family), _DECOYS) if own else []
            self._features[family] = own.union(*decoys)
        return self._features[family]

    def _own_features(self, family: str) -> Iterator[Hashable]:
        """Those of the student's variants of this family, in the unreleased assignments."""
        for assignment, number, slot in self._asked:
            if slot["family"] != family or assignment.is_released:
                continue
            folder = self.course.exam_folder(assignment.number)
            paper = papers.paper_of(folder, self.person)
            with self.course.opened() as rows:
                attempt = rows.attempt(assignment.number, self.person.number)
            fresh = [] if assignment.is_exam else runs.runs_of(attempt).get(number, [])[1:]
            with store.opened(folder) as database:
                others = [database.question(run.paper, number) for run in fresh]
            for question in (paper.questions[number - 1], *others):
                yield from _features(json.loads(question.record), paper.bank)


def _with_conventions_alone(slot: dict[str, Any]) -> dict[str, Any]:
    known = catalog.load(slot["family"]).givens().items()
    names = {name.rstrip("_") for name, given in known if given.convention}
    stated = slot.get("givens", {}).items()
    givens = {k: x for k, x in stated if k.rstrip("_") in names and isinstance(x, str)}
    return {"family": slot["family"], "points": slot["points"], "givens": givens}


def _answered(part: SolvedPart) -> _Answered:
    """Its prompt and its keys, which are the same however its options are lettered."""
    keys = (x.key if isinstance(x.key, tuple) else x.kind.write(x.key) for x in part.boxes)
    return part.prompt, tuple(keys)


@cache
def _samples(family: str) -> list[list[_Answered]]:
    variants = (draw(catalog.load(family), f"sample {n}") for n in range(_SAMPLES))
    return [list(map(_answered, variant.parts)) for variant in variants]


def _has_few_keys(family: str, part: SolvedPart) -> bool:
    """Whether two variants that both ask this part will often have the same key."""
    kinds = [box.kind for box in part.boxes]
    if all(x.form.is_picked for x in kinds) and prod(map(ways_to_pick, kinds)) <= _FEW_WAYS:
        return True
    keys = Counter(key for x in _samples(family) for prompt, key in x if prompt == part.prompt)
    return max(keys.values(), default=0) >= _COMMON


def _features(stored: dict[str, Any], bank: Path | None) -> Iterator[Hashable]:
    """Two variants that share one have a part with the same key, or differ only in their story."""
    record, variant, _ = current(stored, bank)
    yield from (_answered(part) for part in record.parts if part.boxes)
    table = record.figure and record.figure.table
    yield from ((record.statement, table, part.prompt) for part in record.parts)
    if variant:
        values = tuple(step.value for step in variant.worksheet.steps.values())
        yield from [values] * any(isinstance(value, Expr) for value in values)


@dataclass(frozen=True)
class PracticeAccount(Account):
    """A student's practice in a course. Its syllabus caches, so make one for each request."""

    syllabus: CourseSyllabus

    @classmethod
    def of(cls, course: Course, person: Person) -> "PracticeAccount":
        path = course.folder / FILE_NAME
        return cls(path, str(person.number), course.clock, CourseSyllabus(course, person))

    @property
    def id(self) -> str:
        return self.syllabus.course.signature("practice", self.user)[:16]

    @contextmanager
    def opened(self, writing: bool = True) -> Iterator[Store]:
        with super().opened(writing) as progress:
            progress.syllabus = self.syllabus
            yield progress


def exam_in_progress(rows: CourseStore, person: Person) -> Assignment | None:
    """One that they have begun, and whose answers could still change."""
    for assignment in (x for x in rows.assignments() if x.is_exam):
        sitting = sittings.sitting_of(rows, assignment, person)
        if sitting and not sitting.attempt.closed and rows.now <= sitting.last_arrival:
            return assignment
    return None
