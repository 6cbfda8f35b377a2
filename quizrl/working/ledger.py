"""What each name may mean so far: by the author's own statements, or else by the problem."""

import itertools
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from math import prod
from typing import NamedTuple

from quizrl.notation.evaluate import TooHard
from quizrl.notation.names import GREEK
from quizrl.notation.rounding import as_decimal
from quizrl.notation.symbols import symbol
from quizrl.notation.tree import Expr, Name, Num, Op, indices_in, substitute, variables_in, walk
from quizrl.reading.chains import Chain
from quizrl.working.follow_through import FollowThrough
from quizrl.working.links import Link, exactly, link
from quizrl.working.problem import Quantity, SolvedProblem
from quizrl.working.roundings import Roundings
from quizrl.working.trees import number_of

MAX_READINGS = 32
MAX_DEPTH = 25  # of formulas that name each other
MAX_NODES = 2000


@dataclass(frozen=True)
class Definition:
    """What the author has said that a name is."""

    values: tuple[Expr, ...]  # each fair one, the likeliest first
    right: Expr  # what it would be with no mistake and no rounding
    chain: Chain
    origin: int | None = None  # the line of the mistake that it has or carries
    is_open: bool = False  # the author has not yet worked it out as a number
    is_sure: bool = True
    formula: Expr | None = None  # as written, so that it follows the values of its names...
    basis: Expr | None = None  # ...which were these when it was last stated

    def below_heading(self, is_from_top: bool) -> "Definition":
        """The definition as a later exercise sees it: sure only if it is from the file's top."""
        is_sure = self.is_sure and (is_from_top or self.chain.passage < 0)
        return replace(self, is_sure=is_sure, chain=replace(self.chain, passage=-1))


class Meaning(NamedTuple):
    values: Sequence[Expr]
    is_sure: bool = True  # no other is fair
    origin: int | None = None
    is_borrowed: bool = False  # it is a book's, and the author has not stated it
    is_instance: bool = False  # it is the author's function at some argument


class Ledger:
    def __init__(
        self, problem: SolvedProblem, chains: Sequence[Chain], formula: Callable[[str], Expr | None]
    ) -> None:
        """`formula` reads the argument of a name."""
        self.problem, self.formula = problem, formula
        self.follow_through, self.roundings = FollowThrough(problem), Roundings(problem)
        self.definitions: dict[str, Definition] = {}
        self.domains: dict[str, str] = {}  # of the variables that are bounded above
        self.chain = self.previous = Chain([], -1)  # the one that is being judged, and the last
        self._wrong: dict[Num, tuple[Expr, int]] = {}  # numbers: each one's right value, and origin
        self._stated: dict[str, dict[Expr, set[int]]] = {}  # anywhere: each number, and its lines
        self._functions: dict[str, str] = {}  # m_H(N), under m_H
        self._meanings: dict[str, Meaning] = {}
        self._likeliest: dict[int, tuple[Expr, Expr]] = {}  # by a tree's id: it, and that reading
        self._fitting: dict[str, list[Quantity]] = {}
        self._active: list[str] = []  # the names whose formulas are being expanded
        for chain in (x for x in chains if x.is_bare):
            value = chain.members[1].trees[0]
            self._stated.setdefault(chain.head, {}).setdefault(value, set()).update(chain.lines)

    def begin(self, chain: Chain) -> None:
        self.previous = self.chain if self.chain.sign else self.previous
        self.chain = chain
        self._forget_meanings()

    def _forget_meanings(self) -> None:
        self._meanings, self._likeliest = {}, {}

    def record(self, name: str, defined: Definition | None, formula: Expr | None = None) -> None:
        """Define the name anew, or with None forget it. A `formula` follows its names' values."""
        self.definitions.pop(name, None)
        self._forget_meanings()
        parts = symbol(name)
        if defined:
            basis = formula and self.likeliest(formula)
            self.definitions[name] = replace(defined, formula=formula, basis=basis)
            self._forget_meanings()
        if formula and parts.arguments and set(parts.arguments) <= set(variables_in(formula)):
            self._functions[str(parts._replace(arguments=()))] = name

    def note_claim(self, claim: Expr, right: Expr, origin: int | None) -> None:
        """Note a number that a chain ends with, which may be wrong or rounded."""
        said, exact = number_of(claim), number_of(right)
        if said is not None and exact is not None and said != exact:
            if origin is None:
                self.roundings.note(said, exact)
            else:
                self._wrong[Num(abs(said))] = Num(exact if said >= 0 else -exact), origin

    def passage_of(self, name: str) -> int | None:
        return self.definitions[name].chain.passage if name in self.definitions else None

    def is_given(self, name: str) -> bool:
        return bool(found := self.fitting(name)) and all(x.is_given for x in found)

    def is_quoted(self, name: str) -> bool:
        """Whether it is a book's name for a step that the author has not worked out."""
        return self.meaning(name).is_borrowed and not self.is_given(name)

    def definition(self, name: str) -> Definition | None:
        """The name's definition, brought up to date if the names in its formula have new values."""
        defined = self.definitions.get(name)
        if (
            not defined
            or not defined.formula
            or name in self._active
            or len(self._active) > MAX_DEPTH
        ):
            return defined
        with self._expanding(name):
            now, origin = self.likeliest(defined.formula), self.origin([defined.formula])
        is_same = now == defined.basis or (
            not defined.is_open and self.agree(now, defined.values[0])
        )
        if is_same or name in variables_in(now):
            return defined
        values = (now, *(x for x in defined.values if not variables_in(x)))
        right = defined.right if origin is not None and not variables_in(defined.right) else now
        origin = defined.origin if origin is None else origin
        return replace(defined, values=values, right=right, origin=origin, is_open=True)

    @contextmanager
    def _expanding(self, name: str) -> Iterator[None]:
        self._active.append(name)
        try:
            yield
        finally:
            self._active.pop()

    def fitting(self, name: str) -> list[Quantity]:
        """The problem's quantities that the name may stand for, such as `m_H(N)` at N = 3."""
        if name not in self._fitting:
            found = self.problem.fitting(name)
            for general in [] if found else self.problem.functions(name):
                if at := self._arguments(name, general.name):
                    found.append(Quantity(general.case, name, substitute(general.value, at)))
            self._fitting[name] = found
        return self._fitting[name]

    def meaning(self, name: str) -> Meaning:
        if name not in self._meanings:
            found = self._instance(name) or self._own(name) or self._of_problem(name)
            self._meanings[name] = found._replace(values=list(dict.fromkeys(found.values)))
        return self._meanings[name]

    def _own(self, name: str) -> Meaning | None:
        """The values that the author has given the name. After prose, any of them may be meant."""
        stated = list(itertools.islice(reversed(self._stated.get(name, {}).items()), MAX_READINGS))
        beside = [x for x, lines in stated if lines & self.chain.lines and name != self.chain.head]
        if not (defined := self.definition(name)):
            return Meaning([*beside, *self._of_problem(name).values], False) if beside else None
        values = [
            *defined.values,
            *beside,
            *([defined.right] if defined.origin is not None else []),
        ]
        given = [x.value for x in self.fitting(name) if x.is_given]
        values += given if len(given) < len(self.fitting(name)) else []  # a letter of two uses
        if (is_near := defined.chain.passage == self.chain.passage) or defined.is_open:
            return Meaning(values, defined.is_sure and is_near, defined.origin)
        others = [*(x for x, _ in stated), *given]
        is_alone = all(number_of(x) == number_of(values[0]) for x in others)
        return Meaning([*values, *others], defined.is_sure and is_alone, defined.origin)

    def _of_problem(self, name: str) -> Meaning:
        """The values that the problem gives the name. A lone letter must match exactly."""
        problem, is_book = self.problem, self.problem.is_book
        fitting = [x for x in self.fitting(name) if x.is_given or problem.is_meant(name, x)]
        is_plain = name in GREEK or len(name) == 1 or not any(x.symbol.indices for x in fitting)
        if is_plain:
            fitting = [x for x in fitting if x.name == name and (x.is_given or not is_book)]
        fitting = fitting[:MAX_READINGS]
        followed = [x for x in map(self.follow_through.value, fitting) if x]
        values = [x for x, _ in followed]
        values += [y for x in fitting for y in (x.value, x.unrounded) if y]
        is_varied = is_book and is_plain and len(set(values)) > 1
        if not values or is_varied or name in problem.variables:
            values.insert(0, Name(name))
        is_sure = not fitting or problem.is_meant(name, fitting[0])
        is_sure &= not (fitting and is_book and len(name) == 1)
        origin = followed[0][1] if followed else None
        return Meaning(values, is_sure, origin, is_book and bool(fitting))

    def _instance(self, name: str) -> Meaning | None:
        """`m_H(3)`, where the author has a formula for `m_H(N)` that is newer than any value."""
        general = self._functions.get(str(symbol(name)._replace(arguments=())), name)
        defined, own = self.definitions.get(general), self.definitions.get(name)
        if not (defined and defined.formula) or name == general or name in self._active:
            return None
        is_older = own and own.chain.members[0].line >= defined.chain.members[0].line
        if is_older or not (at := self._arguments(name, general)):
            return None
        with self._expanding(name):
            value = self.likeliest(substitute(defined.formula, at))
        is_near = defined.chain.passage == self.chain.passage
        return Meaning([value], is_near, defined.origin, is_instance=True)

    def _arguments(self, name: str, general: str) -> dict[str, Expr]:
        """What `m_H(2N)` puts for each variable of `m_H(N)`, if it can be read."""
        variables, written = symbol(general).arguments, symbol(name).arguments
        trees = [tree for text in written if (tree := self.formula(text))]
        is_read = len(trees) == len(variables) == len(written)
        return dict(zip(variables, trees, strict=True)) if is_read else {}

    def readings(
        self, trees: Sequence[Expr], fixed: Mapping[str, Sequence[Expr]] | None = None
    ) -> Iterator[list[Expr]]:
        """The trees under each choice of their names' values, the likeliest first."""
        if not fixed:  # most links hold at once, on trees that are already evaluated
            yield [self.likeliest(tree) for tree in trees]
        names = list(dict.fromkeys(name for tree in trees for name in variables_in(tree)))
        options = [(fixed or {}).get(name) or self.meaning(name).values for name in names]
        turns = range(0 if fixed else 1, max(map(len, options), default=1))
        together = (tuple(xs[min(i, len(xs) - 1)] for xs in options) for i in turns)
        is_mixed = sum(len(xs) > 1 for xs in options) > 1
        for choice in itertools.chain(
            together, itertools.islice(itertools.product(*options), 1, MAX_READINGS * is_mixed)
        ):
            values = dict(zip(names, choice, strict=True))
            yield [_with_values(tree, values) if names else tree for tree in trees]

    def likeliest(self, tree: Expr) -> Expr:
        """The tree with each name's likeliest value put in."""
        if not self._active and id(tree) in self._likeliest:
            return self._likeliest[id(tree)][1]
        values = {name: self.meaning(name).values[0] for name in variables_in(tree)}
        read = _with_values(tree, values) if values else tree
        if not self._active:
            self._likeliest[id(tree)] = tree, read
        elif len(walk(read)) > MAX_NODES:
            raise TooHard("these formulas name each other too often")
        return read

    def with_unknown(self, tree: Expr, name: str) -> Expr:
        """The tree's likeliest reading, with this name left as an unknown."""
        self._forget_meanings()
        saved, self._meanings[name] = self.definitions.pop(name, None), Meaning([Name(name)])
        try:
            return self.likeliest(tree)
        finally:
            self._forget_meanings()
            self.definitions |= {name: saved} if saved else {}

    def right(self, tree: Expr) -> Expr:
        """The tree's likeliest reading, with every mistake and rounding undone."""
        definitions = ((name, self.definition(name)) for name in variables_in(tree))
        [read] = next(
            self.readings([self.corrected(tree)], {x: [y.right] for x, y in definitions if y})
        )
        return read

    def is_sure(self, trees: Sequence[Expr]) -> bool:
        """Whether `readings` covers every value that the trees' names may fairly have."""
        meanings = [self.meaning(x) for x in {x for tree in trees for x in variables_in(tree)}]
        count = prod(len(meaning.values) for meaning in meanings if meaning.origin is None)
        return count <= MAX_READINGS and all(meaning.is_sure for meaning in meanings)

    def origin(self, trees: Sequence[Expr]) -> int | None:
        """The line of a mistake that these trees use, by name or by number."""
        named = [self.meaning(name).origin for tree in trees for name in variables_in(tree)]
        nodes = (x for tree in trees if self.corrected(tree) != tree for x in walk(tree))
        numbered = (found[1] for found in map(self._mistaken, nodes) if found)
        return next((x for x in itertools.chain(named, numbered) if x is not None), None)

    def corrected(self, tree: Expr) -> Expr:
        """The tree with the right value in place of each number that was got wrong."""
        if not self._wrong or type(tree) is Name:
            return tree
        if found := self._mistaken(tree):
            return exactly(found[0])
        if type(tree) is Op and tree.head not in ("B", "binomial"):
            args = tuple([self.corrected(x) for x in tree.args])
            return tree if args == tree.args else Op(tree.head, args)  # which keeps its value
        return tree

    def _mistaken(self, node: Expr) -> tuple[Expr, int] | None:
        """The right value and the origin, if the node is a number that was got wrong."""
        if not (decimal := as_decimal(node)) or not (found := self._wrong.get(Num(decimal[0]))):
            return None
        return None if Num(decimal[0]) in self.roundings.givens else found

    def agree(self, value: Expr, said: Expr, sign: str = "=") -> bool:
        """Whether what is said is this value, or a rounding of it."""
        return link(exactly(value), sign, said, self.roundings, {}) is Link.HOLDS


def _with_values(tree: Expr, values: Mapping[str, Expr]) -> Expr:
    """A name's value is never taken for a numeral that stands alone."""
    bound = indices_in(tree)
    filled = substitute(tree, {x: value for x, value in values.items() if x not in bound})
    return exactly(filled) if as_decimal(filled) and not as_decimal(tree) else filled
