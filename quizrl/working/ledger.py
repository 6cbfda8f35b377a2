"""What a working has established so far, and whether two members of a chain agree by it.

Each name has its right value, and may have the student's own: a rounding of it, a mistake, or
what an earlier mistake implies for it.
"""

from collections import deque
from collections.abc import Collection, Iterable, Iterator, Mapping
from contextlib import suppress
from typing import NamedTuple

from quizrl.notation.decimals import is_cut, is_rounding, rounded, significant_digits
from quizrl.notation.domains import sample_points
from quizrl.notation.evaluate import Evaluator, Point, Undefined, evaluate
from quizrl.notation.linear import degree, isolate
from quizrl.notation.rounding import as_decimal, reach, unrounded
from quizrl.notation.tree import (
    INFINITIES,
    Expr,
    Name,
    Num,
    Op,
    Rational,
    heads_in,
    map_leaves,
    names_in,
    put_in,
    substitute,
    variables_in,
    walk,
)
from quizrl.worksheet.sheet import reduced

RECENT = 60  # earlier values that a decimal may be a rounding of
MAX_OPEN = 30  # own names whose formulas wait for a value of one of their variables
MAX_NODES = 600  # in such a formula

Span = tuple[Rational, Rational]

_COUNTING = {"binomial", "B", "sum", "prod", "factorial"}


class Function(NamedTuple):
    name: str
    variables: list[str]
    formula: Expr
    claim: Expr  # what the student's chain ends with
    origin: int  # the line of the mistake in that, or 0


class Ledger:
    def __init__(self) -> None:
        self.right: dict[str, Expr] = {}
        self.local: Mapping[str, Expr | None] = {}  # in place of `right`, for the present chain
        self.domains: dict[str, str] = {}  # of the problem's variables
        self.derived: set[str] = set()  # own names whose values follow from the student's equations
        self.solved: set[str] = set()  # those that keep their values, once these have been stated
        self.equations: deque[Expr] = deque(maxlen=MAX_OPEN)  # that they follow from, as written
        self.in_gamma: dict[str, Expr] = {}  # own formulas, which follow each new value of gamma
        self.functions: dict[str, Function] = {}  # own ones such as m_H(N), by what stands before (
        self.rounded: dict[str, Expr] = {}
        self.mistaken: dict[Expr, tuple[Expr, int]] = {}  # a name or B(N,k): its value, and line
        self.implied: dict[Expr, Expr] = {}  # the value that the mistakes give a step
        self.wrong_numbers: dict[Rational, tuple[Expr, int]] = {}  # the right value, and line
        self.roundings: dict[Rational, Rational] = {}  # as the student wrote it: exactly
        self.exact: set[Rational] = set()  # values of the problem, which no rounding explains
        self.terms: set[Rational] = set()  # other values that a decimal may be a rounding of
        self.last_mistake = 0  # its line
        self.recent: deque[Rational] = deque(maxlen=RECENT)
        self._open: deque[str] = deque(maxlen=MAX_OPEN)

    def continued(self, names: Collection[str]) -> "Ledger":
        """A new ledger, in which these names keep their mistakes, or still wait for values."""
        ledger = Ledger()
        ledger.derived = self.derived & set(names)
        ledger.in_gamma = {name: x for name, x in self.in_gamma.items() if name in names}
        ledger.functions = self.functions
        fixed = set(names) - self.in_gamma.keys()
        ledger.rounded = {name: x for name, x in self.rounded.items() if name in fixed}
        ledger.mistaken = {x: self.mistaken[x] for x in map(Name, fixed) if x in self.mistaken}
        ledger.last_mistake = max((line for _, line in ledger.mistaken.values()), default=0)
        ledger._open.extend(name for name in self._open if name in ledger.derived)
        return ledger

    def bound(self, tree: Expr) -> Expr:
        """The tree with the right value on each name."""
        right, local = self.right, self.local

        def with_value(leaf: Expr) -> Expr:
            if type(leaf) is not Name:
                return leaf
            return Name(leaf.text, local[leaf.text] if leaf.text in local else right.get(leaf.text))

        return map_leaves(tree, with_value)

    def free(self, tree: Expr) -> list[str]:
        """The variables that the tree's value depends on."""
        return variables_in(put_in(self.bound(tree)))

    def own(self, tree: Expr) -> Expr:
        """The tree with the student's wrong values in place of the names that have one."""
        if isinstance(tree, Op) and tree.head != "B":
            return Op(tree.head, tuple(map(self.own, tree.args)))
        if isinstance(tree, Num) or (isinstance(tree, Name) and tree.text in self.local):
            return tree
        name = Name(tree.text) if isinstance(tree, Name) else tree
        return self.mistaken[name][0] if name in self.mistaken else self.implied.get(name, tree)

    def define(self, name: str, value: Expr) -> None:
        """Give a name its value, in the formulas that wait for it too."""
        self.right[name] = value
        for other in self._open:
            if len(walk(formula := substitute(self.right[other], {name: value}))) < MAX_NODES:
                self.right[other] = formula if other != name else value
        if names_in(value) and name in self.derived and name not in self._open:
            self._open.append(name)

    def forget(self, name: str) -> None:
        """The name has no value from here on."""
        for values in (self.right, self.rounded, self.in_gamma):
            values.pop(name, None)
        self.mistaken.pop(Name(name), None)
        self.derived.discard(name)
        self.solved.discard(name)
        if name in self._open:
            self._open.remove(name)

    def solve(self, name: str, value: Expr) -> None:
        """Give an unknown the value that an equation fixes, as it does those that wait for it."""
        self.solved |= {name, *(x for x in self._open if name in names_in(self.right[x]))}
        self.derived.add(name)
        self.define(name, value)
        for other in self.solved:
            if variables_in(self.right[other]) == ["gamma"]:
                self.in_gamma[other] = self.right[other]

    def formulas(self, name: str) -> Iterator[Expr]:
        """What each of the student's own equations makes of this name."""
        for equation in self.equations:
            if len(set(names_in(equation))) > 1 and degree(equation, [name]) == 1:
                yield isolate(equation, name)

    def set_gamma(self, gamma: Expr) -> None:
        self.define("gamma", gamma)
        for name, formula in self.in_gamma.items():
            self.derived.discard(name)
            with suppress(ArithmeticError):
                self.right[name] = self.value(formula)
                self.derived.add(name)

    def apply(self, function: Function, name: Name, arguments: list[Expr]) -> None:
        """Give a name such as m_H(3) the value that the student's own formula has there."""
        at = dict(zip(function.variables, arguments, strict=True))
        right, claim = (substitute(x, at) for x in (function.formula, function.claim))
        self.right[name.text] = self.value(right)
        self.derived = self.derived - {function.name} | {name.text}
        if function.origin and not self.agree(right, claim):
            self.mistaken[name] = self.value(claim), function.origin

    def release_equations(self) -> None:
        """The names that equations have fixed may get other values from here on."""
        self.solved.clear()
        self.equations.clear()

    def release_functions(self) -> None:
        """In another part of the working, m_H(N) may be another function."""
        self.derived -= {function.name for function in self.functions.values()}

    def mended(self, tree: Expr) -> Expr:
        """The tree with the right value in place of each number that was got wrong."""
        decimal = as_decimal(tree)
        if decimal and (decimal[0] in self.exact or -decimal[0] in self.exact):
            return tree  # it may be the problem's own number
        if decimal and decimal[0] in self.wrong_numbers:
            return exactly(self.wrong_numbers[decimal[0]][0])
        if isinstance(tree, Num) and -tree.value in self.wrong_numbers:
            return -self.wrong_numbers[-tree.value][0]
        return Op(tree.head, tuple(map(self.mended, tree.args))) if isinstance(tree, Op) else tree

    def origins(self, trees: Iterable[Expr]) -> list[int]:
        """The lines whose wrong values these trees use, by name or by number."""
        lines = []
        for node in (node for tree in trees for node in walk(tree)):
            if node in self.mistaken:
                lines.append(self.mistaken[node][1])
            elif node in self.implied:
                lines.append(self.last_mistake)
            elif isinstance(node, Num) and node.value not in self.exact:
                found = self.wrong_numbers.get(node.value) or self.wrong_numbers.get(-node.value)
                lines += [found[1]] if found else []
        return lines

    def number(self, tree: Expr) -> Rational | None:
        """The tree's value, if it has one that has no variable."""
        with suppress(ArithmeticError):
            return evaluate(self.bound(tree)).number
        return None

    def value(self, tree: Expr) -> Expr:
        """The tree's value, which may be a formula in its variables."""
        tree = put_in(self.bound(tree))
        return tree if tree in INFINITIES else reduced(tree)

    def claims(self) -> dict[str, Expr]:
        """The student's own value of each name, rounded or wrong."""
        wrong = {x.text: value for x, (value, _) in self.mistaken.items() if isinstance(x, Name)}
        return self.rounded | wrong

    def record(self, subject: Expr | None, right: Expr, claim: Expr, origin: int) -> None:
        """Note what a chain ends with. `origin` is the line of the mistake in it, or 0."""
        right = self.value(right)
        if isinstance(right, Num) and right.value.q.bit_length() > 1000:
            right = Num(rounded(right.value, 100))  # or else each update is slower than the last
        is_wrong = bool(origin) and not self.is_value(claim, right)
        said, exact = self.number(claim), self.number(right)
        if subject:
            self.mistaken.pop(subject, None)
            self.implied.pop(subject, None)
        if isinstance(subject, Name):
            self.define(subject.text, right)
            self.rounded.pop(subject.text, None)
            if not is_wrong and said is not None and said != exact:
                self.rounded[subject.text] = claim
        if is_wrong:
            self.last_mistake = origin
            self.mistaken |= {subject: (claim, origin)} if subject else {}
        if said is not None and exact is not None:
            self.recent.extend((exact, said) if is_wrong else (exact,))
            if is_wrong:
                self.wrong_numbers[said] = right, origin
            elif said != exact and said not in self.exact:
                self.roundings[abs(said)] = abs(exact)

    def note_rounding(self, claim: Expr, value: Expr) -> None:
        """Note that a decimal stands for this value, if it is a rounding of it."""
        decimal, exact = as_decimal(claim), self.number(value)
        if decimal and exact and exact != decimal[0] and is_rounding(*decimal, exact):
            self.roundings[abs(decimal[0])] = abs(exact)

    def remember(self, tree: Expr) -> None:
        """Note the values in a member, since the next one may round them."""
        nodes = [node for node in walk(tree) if isinstance(node, Op | Name)][: RECENT // 3]
        self.recent.extend(x for x in map(self.number, nodes) if x is not None)

    def agree(self, a: Expr, b: Expr, approximately: bool = False) -> bool:
        """Whether two members are equal, but for honest rounding."""
        a, b, evaluator = self.bound(a), self.bound(b), Evaluator()
        if _bare(a) in INFINITIES or _bare(b) in INFINITIES:
            return _bare(a) == _bare(b)
        gaps = self.gaps(a - b, evaluator)
        if not any(gap for _, gap in gaps):
            return True
        for point, _ in gaps:
            first, second = (self._span(x, evaluator, point) for x in (a, b))
            if not (
                _overlap(_widened(a, first, approximately), second)
                or _overlap(first, _widened(b, second, approximately))
            ):
                return False
        return True

    def gaps(self, gap: Expr, evaluator: Evaluator) -> list[tuple[Point, Rational]]:
        """A bound tree's value at a few points of its variables, where it has one."""
        free = variables_in(put_in(gap))
        if not free:
            return [({}, evaluator(gap).number)]
        usual = "integer>=1" if heads_in(put_in(gap)) & _COUNTING else "(0,1)"
        domains = {x: self.domains.get(x, usual if len(x) == 1 else "(0,1)") for x in free}
        found = []
        for point in sample_points(domains, 4):
            with suppress(Undefined):
                found.append((point, evaluator(gap, point).number))
        if not found:
            raise Undefined("this has no value where it was tried")
        return found

    def is_value(self, claim: Expr, value: Expr) -> bool:
        """Whether a claim is this value. One or two digits could be its rounding by chance."""
        decimal = as_decimal(claim)
        if decimal and significant_digits(*decimal) < 3:
            return self.number(value) == decimal[0]
        return self.agree(exactly(value), claim)

    def _span(self, member: Expr, evaluator: Evaluator, point: Point) -> Span:
        if decimal := as_decimal(member):
            return decimal[0], decimal[0]
        return reach(member, self._others, evaluator, point)

    def _others(self, leaf: Expr) -> list[Rational]:
        """What a name or a number may stand for, besides its own value."""
        if isinstance(leaf, Name):
            value = self.number(self.rounded[leaf.text]) if leaf.text in self.rounded else None
            return [] if value is None else [value]
        assert isinstance(leaf, Num)
        value, unit = leaf.value, leaf.unit
        fine = unrounded(leaf, 5)  # so many digits can excuse no real error
        if fine or value in self.roundings:
            return [*fine, self.roundings.get(value, value)]
        if not unit or value in self.exact or value in self.recent or value in self.terms:
            return []
        digits = significant_digits(value, unit)
        known = [abs(x) for x in (*self.recent, *self.exact, *self.terms)] if digits > 1 else []
        near = [
            x
            for x in known
            if is_rounding(value, unit, x) or (digits > 2 and is_cut(value, unit, x))
        ]
        return [min(near), max(near)] if near else unrounded(leaf, 3)


def exactly(value: Expr) -> Expr:
    """A value that we worked out, so that it is not taken for a numeral that a student rounded."""
    return Op("+", (value,))


def _bare(member: Expr) -> Expr:
    """The value of a lone name."""
    while isinstance(member, Op) and member.head == "+" and len(member.args) == 1:
        member = member.args[0]
    return member.value or member if isinstance(member, Name) else member


def _widened(member: Expr, span: Span, approximately: bool) -> Span:
    """What a lone numeral may be a rounding of. A single digit after `=` must be within 0.1%.

    After `≈`, the zeros that end a number in the thousands may be rounding, by up to 5%.
    """
    decimal = as_decimal(member)
    if not decimal:
        return span
    value, unit = decimal
    digits = significant_digits(value, unit)
    if unit == 1 and digits < 2 and not approximately:
        return value - abs(value) / 1000, value + abs(value) / 1000
    if approximately and unit == 1 and abs(value) >= 1000 and value.p % 10 == 0:
        zeros = len(str(value)) - len(str(value).rstrip("0"))
        slack = min(Rational(10**zeros, 2), abs(value) / 20)
        return value - slack, value + slack
    cut = unit * Rational(999, 1000) if digits > 2 else unit / 2
    return (value - unit / 2, value + cut) if value > 0 else (value - cut, value + unit / 2)


def _overlap(a: Span, b: Span) -> bool:
    noise = max(abs(a[0]), abs(b[0])) / 10**30  # of irrational values
    return bool(a[0] <= b[1] + noise and b[0] <= a[1] + noise)
