"""What each name may mean so far: by the author's own statements, or else by the problem."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from itertools import chain as joined
from itertools import islice, product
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
class Binding:
    """What the author has said that a name is."""

    values: tuple[Expr, ...]  # each fair one, the likeliest first
    right: Expr  # what it would be with no mistake and no rounding
    chain: Chain
    origin: int | None = None  # the line of the mistake that it has or carries
    is_open: bool = False  # the author has not yet worked it out as a number
    is_sure: bool = True
    formula: Expr | None = None  # as written, so that it follows the values of its names...
    basis: Expr | None = None  # ...which were these when it was last stated

    def below_heading(self, is_from_top: bool) -> "Binding":
        """The binding as a later exercise sees it: sure only if it is from the file's top."""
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
        self.following, self.roundings = FollowThrough(problem), Roundings(problem)
        self.entries: dict[str, Binding] = {}
        self.domains: dict[str, str] = {}  # of the variables that are bounded above
        self.chain = self.previous = Chain([], -1)  # the one that is being judged, and the last
        self._wrong: dict[Num, tuple[Expr, int]] = {}  # numbers: each one's right value, and origin
        self._stated: dict[str, dict[Expr, set[int]]] = {}  # anywhere: each number, and its lines
        self._functions: dict[str, str] = {}  # m_H(N), under m_H
        self._meanings: dict[str, Meaning] = {}
        self._first: dict[
            int, tuple[Expr, Expr]
        ] = {}  # by a tree's id: it, and its `first` reading
        self._fitting: dict[str, list[Quantity]] = {}
        self._active: list[str] = []  # the names whose formulas are being followed
        for chain in (x for x in chains if x.is_bare):
            value = chain.members[1].trees[0]
            self._stated.setdefault(chain.head, {}).setdefault(value, set()).update(chain.lines)

    def begin(self, chain: Chain) -> None:
        self.previous = self.chain if self.chain.sign else self.previous
        self.chain = chain
        self._forget_meanings()

    def _forget_meanings(self) -> None:
        self._meanings, self._first = {}, {}

    def record(self, name: str, entry: Binding | None, formula: Expr | None = None) -> None:
        self.entries.pop(name, None)
        self._forget_meanings()
        parts = symbol(name)
        if entry:
            basis = formula and self.first(formula)
            self.entries[name] = replace(entry, formula=formula, basis=basis)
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
        return self.entries[name].chain.passage if name in self.entries else None

    def is_given(self, name: str) -> bool:
        return bool(found := self.fitting(name)) and all(x.is_given for x in found)

    def is_quoted(self, name: str) -> bool:
        """Whether it is a book's name for a step that the author has not worked out."""
        return self.meaning(name).is_borrowed and not self.is_given(name)

    def entry(self, name: str) -> Binding | None:
        """The name's binding, brought up to date if the names in its formula have new values."""
        entry = self.entries.get(name)
        if not entry or not entry.formula or name in self._active or len(self._active) > MAX_DEPTH:
            return entry
        with self._following(name):
            now, origin = self.first(entry.formula), self.origin([entry.formula])
        is_same = now == entry.basis or (not entry.is_open and self.agree(now, entry.values[0]))
        if is_same or name in variables_in(now):
            return entry
        values = (now, *(x for x in entry.values if not variables_in(x)))
        right = entry.right if origin is not None and not variables_in(entry.right) else now
        origin = entry.origin if origin is None else origin
        return replace(entry, values=values, right=right, origin=origin, is_open=True)

    @contextmanager
    def _following(self, name: str) -> Iterator[None]:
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
        stated = list(islice(reversed(self._stated.get(name, {}).items()), MAX_READINGS))
        beside = [x for x, lines in stated if lines & self.chain.lines and name != self.chain.head]
        if not (entry := self.entry(name)):
            return Meaning([*beside, *self._of_problem(name).values], False) if beside else None
        values = [*entry.values, *beside, *([entry.right] if entry.origin is not None else [])]
        given = [x.value for x in self.fitting(name) if x.is_given]
        values += given if len(given) < len(self.fitting(name)) else []  # a letter of two uses
        if (is_near := entry.chain.passage == self.chain.passage) or entry.is_open:
            return Meaning(values, entry.is_sure and is_near, entry.origin)
        others = [*(x for x, _ in stated), *given]
        is_alone = all(number_of(x) == number_of(values[0]) for x in others)
        return Meaning([*values, *others], entry.is_sure and is_alone, entry.origin)

    def _of_problem(self, name: str) -> Meaning:
        """The values that the problem gives the name. A lone letter must match exactly."""
        problem, is_book = self.problem, self.problem.is_book
        fitting = [x for x in self.fitting(name) if x.is_given or problem.is_meant(name, x)]
        is_plain = name in GREEK or len(name) == 1 or not any(x.symbol.indices for x in fitting)
        if is_plain:
            fitting = [x for x in fitting if x.name == name and (x.is_given or not is_book)]
        fitting = fitting[:MAX_READINGS]
        followed = [x for x in map(self.following.value, fitting) if x]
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
        entry, own = self.entries.get(general), self.entries.get(name)
        if not (entry and entry.formula) or name == general or name in self._active:
            return None
        is_older = own and own.chain.members[0].line >= entry.chain.members[0].line
        if is_older or not (at := self._arguments(name, general)):
            return None
        with self._following(name):
            value = self.first(substitute(entry.formula, at))
        is_near = entry.chain.passage == self.chain.passage
        return Meaning([value], is_near, entry.origin, is_instance=True)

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
            yield [self.first(tree) for tree in trees]
        names = list(dict.fromkeys(name for tree in trees for name in variables_in(tree)))
        options = [(fixed or {}).get(name) or self.meaning(name).values for name in names]
        turns = range(0 if fixed else 1, max(map(len, options), default=1))
        together = (tuple(xs[min(i, len(xs) - 1)] for xs in options) for i in turns)
        is_mixed = sum(len(xs) > 1 for xs in options) > 1
        for choice in joined(together, islice(product(*options), 1, MAX_READINGS * is_mixed)):
            values = dict(zip(names, choice, strict=True))
            yield [_with_values(tree, values) if names else tree for tree in trees]

    def first(self, tree: Expr) -> Expr:
        """The tree with each name's likeliest value put in."""
        if not self._active and id(tree) in self._first:
            return self._first[id(tree)][1]
        values = {name: self.meaning(name).values[0] for name in variables_in(tree)}
        read = _with_values(tree, values) if values else tree
        if not self._active:
            self._first[id(tree)] = tree, read
        elif len(walk(read)) > MAX_NODES:
            raise TooHard("these formulas name each other too often")
        return read

    def with_unknown(self, tree: Expr, name: str) -> Expr:
        """The tree's likeliest reading, with this name left as an unknown."""
        self._forget_meanings()
        saved, self._meanings[name] = self.entries.pop(name, None), Meaning([Name(name)])
        try:
            return self.first(tree)
        finally:
            self._forget_meanings()
            self.entries |= {name: saved} if saved else {}

    def right(self, tree: Expr) -> Expr:
        """The tree's likeliest reading, with every mistake and rounding undone."""
        entries = ((name, self.entry(name)) for name in variables_in(tree))
        [read] = next(
            self.readings([self.corrected(tree)], {x: [y.right] for x, y in entries if y})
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
        return next((x for x in joined(named, numbered) if x is not None), None)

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
