"""Each student's paper for an assignment, which is drawn once and kept in its exam folder."""

import json
from collections.abc import Sequence
from contextlib import suppress
from functools import lru_cache, partial
from pathlib import Path
from typing import NamedTuple

from quizrl.bank import catalog
from quizrl.course.records import Person
from quizrl.errors import InputError
from quizrl.exams import issue, store
from quizrl.exams.blueprint import Slot
from quizrl.exams.marks import grader
from quizrl.exams.marks.script import MarkedQuestion
from quizrl.exams.paper import Edition, IssuedQuestion, StoredQuestion
from quizrl.exams.progress import Progress
from quizrl.parallel import mapped, workers_for

_DRAWS = 10
_DRAWS_FROM_A_LIST = 100
_SECONDS_EACH = 0.004  # about what drawing a question takes


class Paper(NamedTuple):
    edition: Edition
    bank: Path | None
    questions: list[StoredQuestion]


def paper_of(folder: Path, person: Person) -> Paper:
    with store.opened(folder) as database:
        paper = Paper(database.edition, database.bank(), database.questions(person.id))
    if paper.questions:
        return paper
    draw_papers(folder, [person])
    return paper_of(folder, person)


@lru_cache(maxsize=4096)
def unsolved_question(folder: Path, paper: str, number: int) -> IssuedQuestion:
    """Of a paper that has been drawn, which never changes."""
    with store.opened(folder) as database:
        return database.question(paper, number).unsolved(database.bank())


def draw_papers(folder: Path, people: Sequence[Person], progress: Progress | None = None) -> None:
    """The drawing holds no lock. A paper that another process has kept meanwhile stays.

    With `progress`, someone is waiting, so every core is used.
    """
    with store.opened(folder) as database:
        edition, bank = database.edition, database.bank()
    workers = workers_for(len(people) * len(edition.slots) * _SECONDS_EACH) if progress else 1
    owners = _with_prompts_elsewhere(folder, _lists(edition), [x.id for x in people])
    drawing = mapped(partial(_drawn, edition, bank), owners.items(), workers)
    drawn = list((progress or Progress()).track(drawing, "Drawing papers", len(people)))
    with store.opened(folder, writing=True) as database:
        for person, questions in zip(people, drawn, strict=True):
            database.enrol(person.student)
            if not database.questions(person.id):
                database.add_paper(person.id, questions)


def _lists(edition: Edition) -> dict[int, str]:
    """By number, the family of each question that is picked from a shipped list of them."""
    shipped = set(catalog.family_ids())
    named = enumerate((slot["family"] for slot in edition.slots), start=1)
    return {n: x for n, x in named if x in shipped and not catalog.load(x).is_computed}


def _with_prompts_elsewhere(
    folder: Path, lists: dict[int, str], owners: Sequence[str]
) -> dict[str, set[str]]:
    """What each owner is asked from these lists in the course's other assignments."""
    found = {owner: set[str]() for owner in owners}
    others = (x for x in folder.parent.iterdir() if x.name.isdigit() and x != folder)
    for other in others if lists else ():
        with suppress(InputError), store.opened(other) as database:  # it may be being deleted
            shared = {n for n, x in _lists(database.edition).items() if x in lists.values()}
            for owner in owners if shared else ():
                asked = (x for n, x in enumerate(database.questions(owner), 1) if n in shared)
                found[owner].update(
                    y["prompt"] for x in asked for y in json.loads(x.record)["parts"]
                )
    return found


def _drawn(edition: Edition, bank: Path | None, job: tuple[str, set[str]]) -> list[StoredQuestion]:
    """A draw that fails is made again, and why it failed is not told: that may name a key."""
    owner, elsewhere = job
    for turn in range(_DRAWS):
        with suppress(InputError):
            paper = issue.paper_for(edition, bank, owner + "\0" * turn)
            for number in _lists(edition) if elsewhere else ():
                paper[number - 1] = _least_repeated(edition, bank, owner, number, elsewhere)
            return [x.stored() for x in paper]
    raise InputError(f"no paper can be drawn for {owner}. Staff can see why in its sample paper.")


def _least_repeated(
    edition: Edition, bank: Path | None, owner: str, number: int, elsewhere: set[str]
) -> IssuedQuestion:
    """A pick with none of the prompts `elsewhere`, or the fewest, so homework tells no exam key."""
    tried = []
    for turn in range(_DRAWS_FROM_A_LIST):
        question = issue.question_for(edition, bank, owner + "\0" * turn, number)
        if not (repeats := sum(part.prompt in elsewhere for part in question.record.parts)):
            return question
        tried.append((repeats, question))
    return min(tried, key=lambda x: x[0])[1]


def sample_paper(folder: Path, number: int) -> list[IssuedQuestion]:
    """One of many papers that no student gets, since no id holds a control character."""
    with store.opened(folder) as database:
        edition, bank = database.edition, database.bank()
    return issue.paper_for(edition, bank, f"\3{number}")


def is_computed(folder: Path, number: int) -> bool:
    """Whether the question's numbers are drawn. If not, its keys are stated."""
    with store.opened(folder) as database:
        slot = Slot.from_data(database.edition.slots[number - 1], database.bank())
    return slot.family.is_computed


def fresh_variant(folder: Path, number: int, had: Sequence[str]) -> tuple[str, IssuedQuestion]:
    """A paper that has only this question, with other keys than on the papers that a student `had`.

    It is the same one each time that it is asked for.
    """
    with store.opened(folder) as database:
        edition, bank = database.edition, database.bank()
        known = [_keys(database.question(paper, number).opened(bank)) for paper in had]
    name = f"{had[0]}\tvariant {len(had) + 1}"
    for turn in range(_DRAWS):
        try:
            question = issue.question_for(edition, bank, name + "\0" * turn, number)
        except InputError:
            continue
        if _keys(question) not in known:
            with store.opened(folder, writing=True) as database:
                database.add_paper(name, [question.stored()])
                return name, database.question(name, number).opened(bank)
    raise InputError("this question has no variant that you have not had.")


def _keys(question: IssuedQuestion) -> list[str]:
    return [box.kind.write(box.key) for part in question.record.parts for box in part.boxes]


def marked_paper(folder: Path, person: Person) -> list[MarkedQuestion]:
    """With staff's rulings as they are now. Empty if there is nothing to mark."""
    with store.opened(folder) as database:
        work = grader.work_of(database, person.student)
        if not grader.is_markable(database, person.student, work):
            return []
        return grader.examiner(database).mark(grader.script_of(database, person.student, work))
