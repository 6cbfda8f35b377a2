"""The parser's rules for functions: brackets, LaTeX's arguments, subscripts and superscripts."""

import re
from abc import ABC, abstractmethod

from quizrl.notation.cursor import Cursor
from quizrl.notation.evaluate import Evaluator
from quizrl.notation.tokens import Token, Unreadable, numeral
from quizrl.notation.tree import Expr, Name, Op, Rational, joined, names_in, op
from quizrl.notation.vocabulary import ARITY


class Calls(Cursor, ABC):
    """The arguments are read by the rules of the grammar, which the parser supplies."""

    @abstractmethod
    def term(self) -> Expr: ...

    @abstractmethod
    def signed(self) -> Expr: ...

    @abstractmethod
    def atom(self) -> Expr: ...

    @abstractmethod
    def bracket(self, lists: bool) -> Expr: ...

    def call(self) -> Expr:
        token = self.take()
        assert isinstance(token.node, Op)
        head = token.node.head
        least, most = ARITY.get(head, (1, 1))
        if head in ("sum", "prod") and self.next.kind in ("_", "^"):
            return self.series(head, token)
        if least == 2 and token.text.startswith("\\"):
            return _function(head, [self.tex_argument(), self.tex_argument()], token)
        if head == "sqrt" and token.text.startswith("\\") and self.next.kind == "[":
            degree = self.bracket(False)
            return self.tex_argument() ** (1 / degree)
        after = self.ahead(1)
        has_base = (
            token.text == "log"
            and self.next.start == token.end
            and self.next.kind == "number"
            and after.kind == "("
        )
        base = (
            [self.tex_argument(digit=False)]
            if head == "ln" and (has_base or self.accept("_"))
            else []
        )
        exponent = self.tex_argument(digit=False) if self.accept("^") else None
        if head == "sqrt" and token.text.startswith("\\") and self.next.kind == "number":
            args = [self.tex_argument(digit=False)]
        elif self.next.kind in ("(", "[", "{"):
            # log(8,2) has a base, but ln(2,5), log(0,5) and log(2,500) have one number.
            ahead = "".join(t.text for t in self.tokens[self.index + 1 : self.index + 4])
            has_number = token.text.endswith("ln") or re.fullmatch(r"0,\d+|\d+,\d{3}", ahead)
            inside = self.bracket(most > 1 and not (head == "ln" and has_number))
            listed = isinstance(inside, Op) and inside.head in ("()", "[]", "{}")
            args = [*(inside.args if listed and isinstance(inside, Op) else [inside]), *base]
        else:
            args = [self.bare_argument(head), *base]
        if not least <= len(args) <= most:
            raise Unreadable(f"{token.text} has the wrong number of arguments", token.start)
        tree = _function(head, args, token)
        return tree**exponent if exponent else tree

    def bare_argument(self, head: str) -> Expr:
        """The `2N` of `ln 2N`. Under a root sign it may be only the 2."""
        factors = [self.signed()]
        while self.adjoins() and self.next.kind == "name" and (head == "ln" or self.fork("√2N")):
            factors.append(self.signed())
        return joined("*", factors)

    def tex_argument(self, digit: bool = True) -> Expr:
        """One argument in LaTeX's way, where `\\frac12` is a half."""
        token = self.next
        if token.kind != "number":
            return self.atom()
        if digit and token.text.isdigit() and len(token.text) > 1:
            rest = token.text[1:]
            self.next = Token("number", rest, token.start + 1, token.end, numeral(rest))
            return numeral(token.text[0])
        assert token.node
        self.take()
        return token.node

    def series(self, head: str, token: Token) -> Expr:
        scripts = {}
        while self.next.kind in ("_", "^") and self.next.kind not in scripts:
            sign = self.take().kind
            scripts[sign] = self.tex_argument(digit=False)
        start = scripts.get("_")
        if not (isinstance(start, Op) and start.head == "=" and "^" in scripts):
            raise Unreadable("write a sum as \\sum_{k=0}^{n} or sum(term, k, 0, n)", token.start)
        return _function(head, [self.term(), *start.args, scripts["^"]], token)

    def has_scripts(self) -> bool:
        """Whether the C that comes next has a superscript, perhaps after its subscript."""
        ahead = [self.ahead(count).kind for count in range(1, 8)]
        if ahead[0] != "_":
            return ahead[0] == "^"
        closed = next((i for i, kind in enumerate(ahead[:-1]) if kind in (")", "}")), 1)
        return ahead[2] == "^" or (ahead[1] in ("(", "{") and ahead[closed + 1] == "^")

    def scripted_binomial(self) -> Expr:
        """`C_5^2`, `C^5_2` or `^5C_2`. Countries differ on which script is n: it is the larger."""
        start, has_letter = self.next, False
        scripts: list[Expr] = []
        self.deepen()
        while len(scripts) < 2 and self.next.kind in ("C", "^", "_"):
            if self.take().kind == "C":
                has_letter = True
            else:
                scripts.append(self.tex_argument(digit=False))
        if len(scripts) < 2 or not has_letter:
            raise Unreadable(f"'{start.text}' is out of place", start.start)
        a, b = scripts
        first, second = set(names_in(a)), set(names_in(b))
        if first <= second or second <= first:
            large = dict.fromkeys(first | second, Rational(1000))
            try:
                swap = Evaluator(work=100)(b - a, large).number > 0
            except ArithmeticError:
                raise Unreadable("write this as C(n, k)", start.start) from None
        else:
            swap = start.kind == "C" and self.fork("C_n^k")
        return op("binomial", b, a) if swap else op("binomial", a, b)


def _function(head: str, args: list[Expr], token: Token) -> Expr:
    """The tree of a call, with each function under one head."""
    if head in ("log2", "log10"):
        return op("log", args[0], int(head[3:]))
    if head == "ln" and len(args) == 2:
        return op("log", *args)
    if head == "cbrt":
        return args[0] ** op("/", 1, 3)
    if head == "perm":
        return op("binomial", *args) * op("factorial", args[1])
    if head in ("sum", "prod"):
        if isinstance(args[1], Op) and args[1].head == "()":
            args = [args[0], *args[1].args]
        if len(args) != 4 or not isinstance(args[1], Name):
            raise Unreadable("write a sum as sum(term, k, first, last)", token.start)
    return Op(head, tuple(args))
