"""What a working has established so far, and whether two members of a chain agree by it.

Each name has its right value, and may have the student's own: a rounding of it, a mistake, or
what an earlier mistake implies for it.
"""

from collections.abc import Iterable, Mapping
from contextlib import suppress

from quizrl.notation.decimals import is_rounding, rounded, significant_digits
from quizrl.notation.domains import sample_points
from quizrl.notation.evaluate import Evaluator, HasVariable, Point, Undefined, evaluate
from quizrl.notation.linear import isolate
from quizrl.notation.rounding import as_decimal, reach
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
    op,
    put_in,
    variables_in,
    walk,
)
from quizrl.working.roundings import Roundings, Span, meet
from quizrl.worksheet.sheet import reduced

_COUNTING = {"binomial", "B", "sum", "prod", "factorial"}


class Ledger:
    def __init__(self, right: dict[str, Expr], domains: Mapping[str, str]) -> None:
        self.right, self.domains = right, domains  # of the problem's variables
        self.local: Mapping[str, Expr | None] = {}  # in place of `right`, for the present chain
        self.rounded: dict[str, Expr] = {}
        self.mistaken: dict[Expr, tuple[Expr, int]] = {}  # a name or B(N,k): its value, and line
        self.implied: dict[Expr, Expr] = {}  # the value that the mistakes give a step
        self.wrong_numbers: dict[Num, tuple[Expr, int]] = {}  # the right value, and line
        self.last_mistake = 0  # its line
        self.roundings = Roundings()

    def inherit(self, before: "Ledger", names: set[str]) -> None:
        """These names keep their roundings and their mistakes."""
        self.rounded = {name: x for name, x in before.rounded.items() if name in names}
        self.mistaken = {x: before.mistaken[x] for x in map(Name, names) if x in before.mistaken}
        self.last_mistake = max((line for _, line in self.mistaken.values()), default=0)

    def forget(self, name: str) -> None:
        self.right.pop(name, None)
        self.rounded.pop(name, None)
        self.mistaken.pop(Name(name), None)

    def bound(self, tree: Expr) -> Expr:
        """The tree with the right value on each name."""
        right, local = self.right, self.local

        def with_value(leaf: Expr) -> Expr:
            if type(leaf) is not Name:
                return leaf
            return Name(leaf.text, local[leaf.text] if leaf.text in local else right.get(leaf.text))

        return map_leaves(tree, with_value)

    def filled(self, tree: Expr) -> Expr:
        """The tree with the right values in place of the names."""
        return put_in(self.bound(tree))

    def free(self, tree: Expr) -> list[str]:
        """The variables that the tree's value depends on."""
        return [] if isinstance(tree, Num) else variables_in(self.filled(tree))

    def own(self, tree: Expr) -> Expr:
        """The tree with the student's wrong values in place of the names that have one."""
        if isinstance(tree, Op) and tree.head != "B":
            return Op(tree.head, tuple(map(self.own, tree.args)))
        if isinstance(tree, Num) or (isinstance(tree, Name) and tree.text in self.local):
            return tree
        name = Name(tree.text) if isinstance(tree, Name) else tree
        return self.mistaken[name][0] if name in self.mistaken else self.implied.get(name, tree)

    def mended(self, tree: Expr) -> Expr:
        """The tree with the right value in place of each number that was got wrong."""
        if decimal := as_decimal(tree):
            number, opposite = Num(decimal[0]), Num(-decimal[0])
            if not self.roundings.exact.isdisjoint((number, opposite)):
                return tree  # it may be the problem's own number
            if number in self.wrong_numbers:
                return exactly(self.wrong_numbers[number][0])
        if isinstance(tree, Num) and (found := self.wrong_numbers.get(Num(-tree.value))):
            return -found[0]
        return Op(tree.head, tuple(map(self.mended, tree.args))) if isinstance(tree, Op) else tree

    def origins(self, trees: Iterable[Expr]) -> list[int]:
        """The lines whose wrong values these trees use, by name or by number."""
        lines = []
        for node in (node for tree in trees for node in walk(tree)):
            if node in self.mistaken:
                lines.append(self.mistaken[node][1])
            elif node in self.implied:
                lines.append(self.last_mistake)
            elif isinstance(node, Num) and node not in self.roundings.exact:
                found = self.wrong_numbers.get(node) or self.wrong_numbers.get(Num(-node.value))
                lines += [found[1]] if found else []
        return lines

    def number(self, tree: Expr) -> Rational | None:
        """The tree's value, if it has one that has no variable."""
        with suppress(ArithmeticError):
            return evaluate(self.bound(tree)).number
        return None

    def value(self, tree: Expr) -> Expr:
        """The tree's value, which may be a formula in its variables."""
        tree = self.filled(tree)
        return tree if tree in INFINITIES else reduced(tree)

    def claim(self, subject: Expr | None, member: Expr) -> Expr:
        """The value that the subject has, if the student's `subject = member` is true."""
        if isinstance(subject, Name) and subject.text in names_in(member):
            with suppress(ArithmeticError):
                return self.value(self.own(isolate(op("=", subject, member), subject.text)))
        own = self.own(member)
        return own if as_decimal(own) else self.value(own)

    def claims(self) -> dict[str, Expr]:
        """The student's own value of each name, rounded or wrong."""
        wrong = {x.text: value for x, (value, _) in self.mistaken.items() if isinstance(x, Name)}
        return self.rounded | wrong

    def record(self, subject: Expr | None, right: Expr, claim: Expr, origin: int) -> Expr:
        """Note what a chain ends with, and give the value for its subject to keep.

        `origin` is the line of the mistake in it, or 0.
        """
        if isinstance(right, Num) and right.value.q.bit_length() > 1000:
            right = Num(rounded(right.value, 100))  # or else each update is slower than the last
        is_wrong = bool(origin) and not self.is_value(claim, right)
        said, exact = self.number(claim), self.number(right)
        if subject:
            self.mistaken.pop(subject, None)
            self.implied.pop(subject, None)
        if isinstance(subject, Name):
            self.rounded.pop(subject.text, None)
            if not is_wrong and said is not None and said != exact:
                self.rounded[subject.text] = claim
        if is_wrong:
            self.last_mistake = origin
            self.mistaken |= {subject: (claim, origin)} if subject else {}
        if said is not None and exact is not None:
            self.roundings.remember([Num(exact), Num(said)] if is_wrong else [Num(exact)])
            if is_wrong:
                self.wrong_numbers[Num(said)] = right, origin
            elif said != exact and Num(said) not in self.roundings.exact:
                self.roundings.note(said, exact)
        return right

    def note_rounding(self, claim: Expr, value: Expr) -> None:
        """Note that a decimal stands for this value, if it is a rounding of it."""
        decimal, exact = as_decimal(claim), self.number(value)
        if decimal and exact and exact != decimal[0] and is_rounding(*decimal, exact):
            self.roundings.note(decimal[0], exact)

    def remember(self, tree: Expr) -> None:
        """Note the values in a member, since the next one may round them."""
        self.roundings.remember([x for x in walk(self.bound(tree)) if not isinstance(x, Num)])

    def agree(self, a: Expr, b: Expr, approximately: bool = False) -> bool:
        """Whether two members are equal, but for honest rounding."""
        a, b, evaluator = self.bound(a), self.bound(b), Evaluator()
        if _bare(a) in INFINITIES or _bare(b) in INFINITIES:
            return _bare(a) == _bare(b)
        for point, (x, y) in self._samples(a, b, evaluator):
            if not meet(a, (x, x), b, (y, y), approximately):
                first, second = (self._span(member, evaluator, point) for member in (a, b))
                if not meet(a, first, b, second, approximately):
                    return False
        return True

    def _samples(self, a: Expr, b: Expr, evaluator: Evaluator) -> list[tuple[Point, Span]]:
        """Two bound trees' values at a few points of their variables, where both have one."""
        with suppress(HasVariable):
            return [({}, (evaluate(_bare(a)).number, evaluate(_bare(b)).number))]
        free = variables_in(both := put_in(a - b))
        usual = "integer>=1" if heads_in(both) & _COUNTING else "(0,1)"
        domains = {x: self.domains.get(x, usual if len(x) == 1 else "(0,1)") for x in free}
        found = []
        for point in sample_points(domains, 4):
            with suppress(Undefined):
                found.append((point, (evaluator(a, point).number, evaluator(b, point).number)))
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
        if isinstance(leaf, Num):
            return self.roundings.meanings(leaf)
        assert isinstance(leaf, Name)
        value = self.number(self.rounded[leaf.text]) if leaf.text in self.rounded else None
        return [] if value is None else [value]


def exactly(value: Expr) -> Expr:
    """A value that we worked out, so that it is not taken for a numeral that a student rounded."""
    return Op("+", (value,))


def _bare(member: Expr) -> Expr:
    """The value of a lone name."""
    while isinstance(member, Op) and member.head == "+" and len(member.args) == 1:
        member = member.args[0]
    return member.value or member if isinstance(member, Name) else member
