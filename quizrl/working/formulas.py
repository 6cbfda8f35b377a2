"""The student's own formulas and equations, and the values that names take from them."""

from collections import deque
from collections.abc import Collection, Iterator
from contextlib import suppress
from typing import NamedTuple

from quizrl.notation.linear import degree, isolate
from quizrl.notation.names import canonical
from quizrl.notation.tree import Expr, Name, names_in, op, substitute, variables_in, walk
from quizrl.working.ledger import Ledger

MAX_OPEN = 30  # own names whose formulas wait for a value of one of their variables
MAX_NODES = 600  # in such a formula


class Function(NamedTuple):
    name: str
    variables: list[str]
    formula: Expr
    claim: Expr  # what the student's chain ends with
    origin: int  # the line of the mistake in that, or 0


class Formulas:
    def __init__(self, ledger: Ledger) -> None:
        self.ledger = ledger
        self.derived: set[str] = set()  # own names whose values follow from the student's equations
        self.solved: set[str] = set()  # those that keep their values, once these have been stated
        self.in_gamma: dict[str, Expr] = {}  # own formulas, which follow each new value of gamma
        self.functions: dict[str, Function] = {}  # own ones such as m_H(N), by what stands before (
        self.vectors: dict[str, list[Name]] = {}  # with the names of their entries
        self._equations: deque[Expr] = deque(maxlen=MAX_OPEN)  # as written
        self._open: deque[str] = deque(maxlen=MAX_OPEN)

    def inherit(self, before: "Formulas", names: Collection[str]) -> None:
        """These names go on waiting for values, or else keep their mistakes."""
        self.derived, self.functions = before.derived & set(names), before.functions
        self.vectors = {x: xs for x, xs in before.vectors.items() if xs[0].text in names}
        self.in_gamma = {name: x for name, x in before.in_gamma.items() if name in names}
        self._open.extend(name for name in before._open if name in self.derived)
        self.ledger.inherit(before.ledger, set(names) - self.in_gamma.keys())

    def define(self, name: str, value: Expr) -> None:
        """Give a name its value, in the formulas that wait for it too."""
        right = self.ledger.right
        for other in self._open:
            if len(walk(formula := substitute(right[other], {name: value}))) < MAX_NODES:
                right[other] = formula
        right[name] = value
        if names_in(value) and name in self.derived and name not in self._open:
            self._open.append(name)

    def forget(self, name: str) -> None:
        """The name has no value from here on."""
        self.ledger.forget(name)
        self.in_gamma.pop(name, None)
        self.derived.discard(name)
        self.solved.discard(name)
        if name in self._open:
            self._open.remove(name)

    def state(self, name: str, value: Expr, first: Expr, last: Expr, origin: int) -> None:
        """Note what later lines must follow from, after `name = first = ... = last`."""
        variables = variables_in(value)
        self.in_gamma.pop(name, None)
        if variables == ["gamma"]:
            self.in_gamma[name] = value
        elif variables:
            self.derived.add(name)
            self._equations.append(op("=", Name(name), first))
        else:
            self.derived.discard(name)
        head, _, inside = name.partition("(")
        own = inside[:-1].replace(" ", "").split(",")
        if set(own) <= set(names_in(first)) and set(variables) <= {*own, "gamma"}:
            self.functions[canonical(head)] = Function(name, own, first, last, origin)

    def solve(self, name: str, value: Expr, equation: Expr) -> None:
        """Give an unknown the value that an equation fixes, as it does those that wait for it."""
        right = self.ledger.right
        self.solved |= {name, *(x for x in self._open if name in names_in(right[x]))}
        self.derived.add(name)
        self.define(name, value)
        self.in_gamma |= {x: right[x] for x in self.solved if variables_in(right[x]) == ["gamma"]}
        self._equations.append(equation)

    def of(self, name: str) -> Iterator[Expr]:
        """What each of the student's own equations makes of this name."""
        for equation in self._equations:
            if len(set(names_in(equation))) > 1 and degree(equation, [name]) == 1:
                yield isolate(equation, name)

    def set_gamma(self, gamma: Expr) -> None:
        self.define("gamma", gamma)
        for name, formula in self.in_gamma.items():
            self.derived.discard(name)
            with suppress(ArithmeticError):
                self.ledger.right[name] = self.ledger.value(formula)
                self.derived.add(name)

    def apply(self, function: Function, name: Name, arguments: list[Expr]) -> None:
        """Give a name such as m_H(3) the value that the student's own formula has there."""
        ledger, at = self.ledger, dict(zip(function.variables, arguments, strict=True))
        right, claim = (substitute(x, at) for x in (function.formula, function.claim))
        ledger.right[name.text] = ledger.value(right)
        self.derived = self.derived - {function.name} | {name.text}
        if function.origin and not ledger.agree(right, claim):
            ledger.mistaken[name] = ledger.value(claim), function.origin

    def release_equations(self) -> None:
        """The names that equations have fixed may get other values from here on."""
        self.solved.clear()
        self._equations.clear()

    def release_functions(self) -> None:
        """In another part of the working, m_H(N) may be another function."""
        self.derived -= {function.name for function in self.functions.values()}
