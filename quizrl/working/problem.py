"""What a working is compared with: solved cases, and the quantities that a name may stand for."""

from bisect import bisect_left
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property, lru_cache
from itertools import combinations
from typing import Any

from quizrl.answers import Kind
from quizrl.answers.formula_kind import is_value
from quizrl.notation.names import canonical
from quizrl.notation.symbols import Symbol, symbol
from quizrl.notation.tree import Expr, Name, Op, Rational, put_in, variables_in, walk
from quizrl.working.trees import number_of, sides_of
from quizrl.worksheet import Step, Worksheet

_NEIGHBOURS = 4  # on each side of a number, among which its match is looked for


@dataclass(eq=False)
class Case:
    """One run of a solver."""

    worksheet: Worksheet
    kinds: Mapping[str, Kind[Any]] = field(default_factory=dict)  # of the steps that are asked
    parts: Mapping[str, str] = field(default_factory=dict)  # the letter of each one's part
    givens: Mapping[str, Expr] = field(default_factory=dict)  # besides those in its formulas
    facts: Mapping[str, Expr] = field(default_factory=dict)  # true values that are no steps
    relations: Mapping[str, Expr] = field(default_factory=dict)  # other formulas for its values
    assumed: frozenset[str] = frozenset()  # the givens that nobody stated

    @cached_property
    def with_slips(self) -> Worksheet:
        """The worksheet, which at first may have been solved without them."""
        has_them = any(step.slips for step in self.worksheet.steps.values())
        return self.worksheet if has_them else Worksheet(self.worksheet.solver)

    @cached_property
    def equations(self) -> dict[str, Step]:
        """The step that holds each unknown's own equation."""
        steps = reversed(self.worksheet.steps.values())
        lefts = ((left, step) for step in steps for left in sides_of(step.formula)[:1])
        return {left.text: step for left, step in lefts if type(left) is Name}

    def equations_for(self, name: str) -> list[str]:
        """The asked steps that are equations with this left side."""
        steps = self.worksheet.steps
        return [x for x in self.kinds if sides_of(steps[x].value)[:1] == (Name(name),)]

    def formulas(self, name: str) -> Iterator[Expr]:
        """The formulas that give a step's value from other steps."""
        if (step := self.worksheet.steps.get(name)) and step.formula:
            yield step.formula
        if step := self.equations.get(name):
            yield sides_of(step.formula)[1]
        if name in self.relations:
            yield self.relations[name]

    def quantities(self) -> Iterator["Quantity"]:
        steps, guesses = self.worksheet.steps, set(self.assumed)
        givens = [*self.worksheet.givens, *(Name(*pair) for pair in self.givens.items())]
        for step in steps.values():
            formulas = filter(None, (step.formula, *(step.options or {}).values()))
            names = [x for formula in formulas for x in walk(formula) if type(x) is Name]
            givens += names
            guesses |= {step.name for x in names if x.value and x.text in guesses}
            if isinstance(step.value, Expr) and is_value(step.value):
                yield Quantity(self, step.name, step.value, False, step.name in guesses)
        yield from (Quantity(self, *pair) for pair in self.facts.items())
        for given in dict.fromkeys(givens):
            own = steps[given.text].value if given.text in steps else self.facts.get(given.text)
            is_other = own is None or (own != given.value and not symbol(given.text).indices)
            if given.value and is_other:
                yield Quantity(self, given.text, given.value, True, given.text in guesses)


@dataclass(eq=False, slots=True)
class Quantity:
    case: Case
    name: str
    value: Expr
    is_given: bool = False
    is_assumed: bool = False  # it rests on a default that the author never stated

    @property
    def key(self) -> tuple[Case, str]:
        return self.case, self.name

    @property
    def symbol(self) -> Symbol:
        return symbol(self.name)

    @property
    def kind(self) -> Kind[Any] | None:
        """Its kind of answer, or None if it is not asked for."""
        return self.case.kinds.get(self.name)

    @property
    def part(self) -> str:
        """The letter of the part that asks for it, if any."""
        return self.case.parts.get(self.name, "")

    @property
    def unrounded(self) -> Expr | None:
        """For a ceiling or floor, such as a sample size, the value before it is rounded."""
        formula = next(self.case.formulas(self.name), None)
        is_rounded = isinstance(formula, Op) and formula.head in ("ceil", "floor")
        return put_in(formula.args[0]) if isinstance(formula, Op) and is_rounded else None

    @property
    def is_bound(self) -> bool:
        """Whether `N >= 840` is a way to give it."""
        return bool(self.unrounded or (self.kind and self.kind.bound))

    def is_close(self, number: Rational, least: int = 1) -> bool:
        """Whether the number is within 20% of its value, or within `least`."""
        own = number_of(self.value)
        return own is not None and (abs(own - number) <= least or 5 * abs(own - number) <= abs(own))


@dataclass(eq=False)
class SolvedProblem:
    """The cases that a working is compared with. It has none if no problem is set up."""

    cases: Sequence[Case] = ()
    title: str = ""
    is_book: bool = False  # the author has never seen its names
    variables: Mapping[str, str] = field(default_factory=dict)  # with their domains
    letters: Mapping[str, str] = field(default_factory=dict)  # other books' letters for its own
    conventions: Sequence[tuple[str, str]] = ()  # settings that another course may have
    states_conventions: bool = False
    trial_line: int = -1  # it is only tried, and is given up at a mistake above this line
    wrong_options: Sequence[Expr] = ()  # of a multiple choice
    digits: int = 0  # that an answer needs, where the book asks for more than it shows
    like: str = ""  # a family to practise
    notes: Sequence[str] = ()  # how it was chosen or changed, for the summary

    @cached_property
    def quantities(self) -> list[Quantity]:
        return [quantity for case in self.cases for quantity in case.quantities()]

    @cached_property
    def results(self) -> list[Quantity]:
        return [quantity for quantity in self.quantities if not quantity.is_given]

    @cached_property
    def asked(self) -> list[Quantity]:
        return [x for x in self.quantities if x.kind and not x.kind.form.is_picked]

    @cached_property
    def is_open(self) -> bool:
        """Whether it asks nothing in particular, so that any of its values is a result."""
        return not any(case.kinds for case in self.cases)

    @cached_property
    def labels(self) -> dict[str, set[str]]:
        """By part, the labels of the names that it asks for, such as `pi` and `*`."""
        parts = [pair for case in self.cases for pair in case.parts.items() if pair[1]]
        return {part: {symbol(x).label for x, y in parts if y == part} for _, part in parts}

    @cached_property
    def formulas(self) -> list[Quantity]:
        """Those whose value has a variable."""
        return [x for x in self.results if variables_in(x.value)]

    @cached_property
    def _by_spelling(self) -> dict[str, list[Quantity]]:
        """The quantities, under each short spelling of their names: `V_2(A)` also as `V(A)`."""
        found: dict[str, list[Quantity]] = {}
        for quantity in self.quantities:
            letter, indices = quantity.symbol.letter, quantity.symbol.indices[-4:]
            choices = (x for size in range(len(indices) + 1) for x in combinations(indices, size))
            keys = {_flat(letter, kept) for kept in choices}
            keys |= {_flat(letter, (*indices[:-1], "s", x)) for x in indices[-1:]}
            keys |= {f"{_flat(letter, (x[:1],))}." for x in indices[-1:] if x.isalpha()}
            for key in keys:
                found.setdefault(key, []).append(quantity)
        return found

    def fitting(self, name: str) -> list[Quantity]:
        """The quantities that this name may be short for. Any that it spells in full is first."""
        written = symbol(name)
        key = _flat(self.letters.get(written.letter, written.letter), written.indices)
        found = [
            x
            for x in self._by_spelling.get(key) or self._by_spelling.get(f"{key}.", [])
            if written.primes in (0, x.symbol.primes)
            if key != _flat(x.symbol.letter, ()) or not (x.symbol.label or x.symbol.arguments)
        ]
        return sorted(found, key=lambda x: not is_spelt(name, x))

    def functions(self, name: str) -> Iterator[Quantity]:
        """The formulas such as `m_H(N)` that a name such as `m(3)` may be a value of."""
        written = symbol(name)
        for x in self.formulas if written.arguments else ():
            labels, arguments = ("", x.symbol.label.casefold()), x.symbol.arguments
            if written.letter == x.symbol.letter and written.label.casefold() in labels:
                yield from [x] if arguments and set(arguments) <= set(variables_in(x.value)) else []

    def is_meant(self, name: str, quantity: Quantity) -> bool:
        """Whether the name is specific enough that it must stand for the quantity."""
        written, own = symbol(name), quantity.symbol
        if quantity.is_assumed or (own.label == "*" and "*" not in written.label):
            return False
        if not own.indices:
            return is_spelt(name, quantity) and written.letter == own.letter
        whole, last = _flat(written.letter, written.indices), _flat("", own.indices[-1:])
        return whole.endswith(last) or (last.isalpha() and written.label == last[0].upper())

    @cached_property
    def _by_value(self) -> tuple[list[Rational], list[Quantity]]:
        pairs = [(x, q) for q in self.quantities if (x := number_of(q.value)) is not None]
        pairs.sort(key=lambda pair: pair[0])
        return [value for value, _ in pairs], [quantity for _, quantity in pairs]

    def near(self, number: Rational) -> list[Quantity]:
        values, quantities = self._by_value
        place = bisect_left(values, number)
        return quantities[max(place - _NEIGHBOURS, 0) : place + _NEIGHBOURS]


def is_spelt(name: str, quantity: Quantity) -> bool:
    """Whether the name leaves out nothing of the quantity's."""
    a, b = symbol(name), quantity.symbol
    return a.primes == b.primes and _flat(a.letter, a.indices) == _flat(b.letter, b.indices)


@lru_cache(maxsize=8192)
def _flat(letter: str, indices: tuple[str, ...]) -> str:
    return canonical(letter + "".join(indices)).casefold().replace(",", "")
