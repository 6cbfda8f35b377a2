"""Which exercise of a book a section is, and which givens it is working with."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from math import inf
from typing import Any, NamedTuple, cast

from quizrl import books
from quizrl.bank.family import UnfitGivens
from quizrl.books import BookExercise, options
from quizrl.errors import InputError
from quizrl.notation.printer import text
from quizrl.notation.tree import Num, Rational, walk
from quizrl.reading.chains import Chain, Reader
from quizrl.reading.headings import SectionTitle
from quizrl.theory.returns.rewards import Rewards
from quizrl.working.families import problem_of
from quizrl.working.passes import JudgedChains
from quizrl.working.problem import SolvedProblem
from quizrl.working.setup import stated_rewards
from quizrl.working.trees import number_of

DISTINCT_NUMBERS = 3  # numbers of its own, by which an exercise is known under any heading
_IN_ANY_WORKING = set(map(Rational, range(3)))  # so these alone point to no exercise


class _Candidate(NamedTuple):
    judged: JudgedChains
    book: str
    is_named: bool  # the heading has its number
    is_sure: bool  # otherwise only a right result speaks for it


class Candidates:
    """The exercises that a heading may name, each with the section judged against it."""

    def __init__(
        self, heading: SectionTitle, book: str, reader: Reader, rewards: Rewards | None
    ) -> None:
        """Without a book, an exercise's numbers or results must fit too."""
        trees = (tree for chain in reader.chains for tree in chain.trees)
        self._numbers = {abs(x.value) for tree in trees for x in walk(tree) if type(x) is Num}
        shelf = [
            x for name in ([book] if book else books.BOOKS) for x in books.exercises(name).values()
        ]
        named = [x for x in shelf if _is_named(x, heading)]
        chapter = heading.number.partition(".")[0] + "." if "." in heading.number else ""
        start = (heading.kind or "") + chapter  # editions number a chapter's exercises differently
        near = [x for x in shelf if x.number.startswith(start) and self._fits(x, DISTINCT_NUMBERS)]
        self._found: list[_Candidate] = []
        for exercise in named if any(map(self._fits, named)) else [*near[:2], *named]:
            judged, is_named = against(exercise, reader, rewards), exercise in named
            is_sure = is_named and bool(book or self._fits(exercise, DISTINCT_NUMBERS))
            is_sure |= bool(judged.compared) and self._fits(exercise)
            is_alike = chapter and exercise.number.startswith(start)
            if is_sure or (is_alike and judged.agreed and not judged.problem.notes):
                note = f"Taken to be {exercise.id}, by its heading and its numbers."
                judged.problem.notes = [note] * (not (book and is_named)) + [*judged.problem.notes]
                self._found.append(_Candidate(judged, exercise.book, is_named, is_sure))

    def best(self, likely: str = "") -> JudgedChains | None:
        """The section judged against the exercise that it fits best, if any.

        `likely` is the book of the file's other exercises. In that one, a right result is enough,
        though others are wrong. In another, it is taken for chance.
        """

        def is_taken(x: _Candidate) -> bool:
            is_clean = likely in ("", x.book) and not x.judged.first_fault
            return x.is_sure or is_clean or (x.is_named and x.book == likely)

        return max(
            (x.judged for x in self._found if is_taken(x)), key=lambda x: x.fit, default=None
        )

    def _fits(self, exercise: BookExercise, least: int = 1) -> bool:
        """Whether the working has all the exercise's numbers. Signs are ignored."""
        sizes = {abs(x) for x in exercise.numbers}
        count = min(len(sizes), 1) if sizes <= _IN_ANY_WORKING else len(exercise.numbers)
        return count >= least and sizes <= self._numbers


def _is_named(exercise: BookExercise, heading: SectionTitle) -> bool:
    """`Problem 3` of homework 2 is 2.3. A bare 2.3 may be an exercise or a problem."""
    kind, dash, digits = exercise.number.rpartition("-")
    if exercise.book == "caltech":
        return digits in (heading.number, f"{heading.assignment}.{heading.number}")
    if heading.kind is None or (heading.kind == "problem-" and exercise.book != "lfd"):
        return digits == heading.number and kind in ("", "problem")
    return digits == heading.number and kind + dash == heading.kind


def against(exercise: BookExercise, reader: Reader, rewards: Rewards | None) -> JudgedChains:
    """The chains judged by the version of the exercise that fits them best."""
    versions = []
    for problem in _versions(exercise, reader.chains, rewards):
        versions.append(judged := JudgedChains(problem, reader.chains, reader, {}))
        if judged.compared and not judged.first_fault:
            break
    return max(versions, key=lambda x: x.fit)


def _versions(
    exercise: BookExercise, chains: Sequence[Chain], rewards: Rewards | None
) -> Iterator[SolvedProblem]:
    """The exercise as printed, with the author's givens, and under each other convention.

    Givens on lines of their own, above all working, replace the printed ones.
    """
    printed = _problem(exercise, {})
    stated, where = _stated(exercise, exercise.cases()[0].variant.family, chains, rewards)
    worked = (x.members[0].line for x in chains if x.sign and not x.is_bare)
    begins = next(worked, inf)
    are_set = all(not (x.in_prose or x.is_heading) and x.members[0].line < begins for x in where)
    problems = [printed]
    with suppress(InputError):
        if stated:
            own = _problem(exercise, stated)
            problems = [own] if are_set else [printed, own]
    yield from problems
    for name, option in printed.conventions:
        with suppress(InputError):
            yield _problem(exercise, {**(stated if are_set else {}), name: option})


def _problem(exercise: BookExercise, givens: dict[str, str]) -> SolvedProblem:
    cases = exercise.cases(givens)
    problem = replace(problem_of([x.variant for x in cases], exercise.id), is_book=True)
    problem.like = exercise.like
    problem.digits = int(exercise.entries[0].get("digits", 0))
    for case, own in zip(cases, problem.cases, strict=True):
        own.parts = dict.fromkeys(own.kinds, case.label)
        if "rule" in case.choice:  # the right option's number is an answer too
            values = dict(options.formulas(case.choice, problem.variables))
            letter = cast(tuple[str, ...], own.worksheet.steps[options.STEP].value)[0]
            own.facts = {options.STEP: values.pop(letter)} if letter in values else {}
            problem.wrong_options = list(values.values())
    listed = "; ".join(f"{name} = {value}" for name, value in givens.items())
    problem.notes = [f"Checked with {listed}, in place of the book's."] * bool(givens)
    return problem


def _stated(
    exercise: BookExercise, family: Any, chains: Sequence[Chain], rewards: Rewards | None
) -> tuple[dict[str, str], list[Chain]]:
    """The givens that the working never states as the book does, and the chains that state them."""
    found: dict[str, list[Chain]] = {}
    for chain in (x for x in chains if x.is_bare):
        with suppress(UnfitGivens):
            name = family.given_named(chain.head)
            if isinstance(getattr(family, name), int | Rational) and name not in exercise.varied:
                found.setdefault(name, []).append(chain)
    said = {x: [number_of(chain.trees[1]) for chain in xs] for x, xs in found.items()}
    differing = {x: xs[0] for x, xs in said.items() if getattr(family, x) not in xs}
    givens = {name: text(value) for name, value in differing.items() if value is not None}
    where = [chain for name in givens for chain in found[name]]
    if "rewards" in exercise.givens:
        book = family.rewards if isinstance(family.rewards, Rewards) else Rewards(family.rewards)
        each = list(stated_rewards(chains))
        own = rewards or _with_stated(book, {time: x for _, time, x in reversed(each)})
        givens |= {"rewards": str(own)} if own != book else {}
        where += [chain for chain, _, _ in each if own != book and not rewards]
    return givens, where


def _with_stated(rewards: Rewards, stated: dict[int, Rational]) -> Rewards:
    """The book's rewards, with each that the working states in its place. Time 0 holds T."""
    changed = (t for t, x in stated.items() if t and x != rewards.at(t - 1))
    count = max([len(rewards.prefix), *changed])
    if not rewards.cycle and stated.get(0) in range(1, count + 1):
        count = int(stated[0].p)
    return replace(rewards, prefix=tuple(stated.get(t + 1, rewards.at(t)) for t in range(count)))
