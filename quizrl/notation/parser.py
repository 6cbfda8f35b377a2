"""Tokens to trees, by recursive descent.

    list     = logic {("," | ";") logic}
    logic    = relation {("and" | "or") relation}
    relation = choose {("=" | "<" | "in" | ...) choose}
    choose   = sum [("choose" | "over") sum]
    sum      = term {("+" | "-") term} ["+" "..."]
    term     = signed {["*" | "/"] signed}         a missing sign is a product
    signed   = {"+" | "-"} power
    power    = atom {"!" | "%"} ["^" signed]
    atom     = number | name | function arguments | bracket list bracket

Where a text has two fair readings the parser meets a *fork*, and `parse` returns both.
"""

import re
from collections.abc import Callable

from quizrl.notation.cursor import Cursor
from quizrl.notation.evaluate import Evaluator
from quizrl.notation.names import Scope
from quizrl.notation.tokens import Token, Unreadable, numeral, tokenize
from quizrl.notation.tree import RELATIONS, Expr, Name, Num, Op, Rational, joined, names_in, op
from quizrl.notation.vocabulary import ARITY

_STARTS = frozenset(
    {"number", "fraction", "name", "unknown", "function", "(", "[", "{", "⌊", "⌈", "C"}
)
_AFTER_TERM = frozenset({"end", "+", "-", ")", "]", "}", "=", ","})
_AFTER_ATOM = _AFTER_TERM - {","} | {"*", "/"}  # most atoms are followed by one of these
_FENCES = {"|": ("|", "abs"), "⌊": ("⌋", "floor"), "⌈": ("⌉", "ceil")}


def parse(tokens: list[Token], scope: Scope, lists: bool = False) -> list[Expr]:
    """Every fair reading, the likeliest first. With `lists`, `1,5` is two numbers."""
    if not tokens:
        raise Unreadable("something is missing: there is nothing to read")
    if len(tokens) == 1 and tokens[0].kind in ("number", "name") and tokens[0].node:
        return [tokens[0].node]
    lists = lists and all(token.kind != ";" for token in tokens)
    first = _Parser(tokens, scope, lists, ())
    readings = [first.whole()]
    forks = tuple(sorted(first.forks))
    for taken in dict.fromkeys([*((fork,) for fork in forks), forks]) if forks else ():
        readings.append(_Parser(tokens, scope, lists, taken).whole())
    return list(dict.fromkeys(readings)) if forks else readings


def read(text: str, scope: Scope | None = None, lists: bool = False) -> Expr:
    """The likeliest reading of a text."""
    scope = scope or Scope()
    return parse(tokenize(text, scope), scope, lists)[0]


class _Parser(Cursor):
    def whole(self) -> Expr:
        tree = joined("()", self.items())
        if self.next.kind != "end":
            raise self.unexpected()
        return tree

    def items(self) -> list[Expr]:
        items = [self.logic()]
        while self.accept(",") or self.accept(";"):
            items.append(self.logic())
        return items

    def logic(self) -> Expr:
        first = self.relation()
        if self.next.kind not in ("and", "or"):
            return first
        options = [[first]]
        while self.next.kind in ("and", "or"):
            if self.take().kind == "or":
                options.append([])
            options[-1].append(self.relation())
        return joined("or", [joined("and", option) for option in options])

    def relation(self) -> Expr:
        left = self.choose()
        links = []
        while self.next.kind in RELATIONS or self.next.kind in ("in", "≈"):
            sign = self.take().kind.replace("≈", "=")
            links.append(op(sign, left, left := self.choose()))
        return joined("and", links) if links else left

    def choose(self) -> Expr:
        top = self.sum()
        if self.next.kind not in ("over", "choose"):
            return top
        if self.take().kind == "over":
            return top / self.sum()
        word, bottom = self.previous, self.sum()
        is_sum = any(isinstance(side, Op) and side.head == "+" for side in (top, bottom))
        is_product = isinstance(top, Op) and top.head == "*"
        if (is_sum or is_product) and not self.depth and not word.text.startswith("\\"):
            raise Unreadable("put brackets around (n choose k)", word.start)
        return op("binomial", top, bottom)

    def sum(self) -> Expr:
        terms = [self.term()]
        while self.next.kind in ("+", "-"):
            adds = self.take().kind == "+"
            if self.next.kind == "..." and self.tokens[self.index + 1].kind not in ("+", "-"):
                self.take()
                return Op("...", tuple(terms))
            terms.append(self.term() if adds else -self.term())
        return Op("+", tuple(terms)) if len(terms) > 1 else terms[0]

    def term(self) -> Expr:
        depth = self.depth
        factors = [self.signed()]
        if self.next.kind in _AFTER_TERM:
            return factors[0]
        while True:
            if self.accept("/"):
                self.deepen()
                numeric = self.next.kind == "number" and isinstance(factors[-1], Num)
                below = [self.signed()]
                spaced = numeric and self.next.start > self.previous.end
                while self.adjoins() and not spaced and self.fork("1/2N"):
                    below.append(self.signed())
                factors = [joined("*", factors) / joined("*", below)]
            elif self.accept("*") or self.adjoins():
                factors.append(self.signed())
            else:
                self.depth = depth
                return joined("*", factors)

    def adjoins(self) -> bool:
        """Whether a factor follows with no sign before it."""
        if self.next.kind == "number":
            return self.previous.kind in (")", "]", "}", "!", "⌋", "⌉")
        return self.next.kind in _STARTS or (self.next.kind == "|" and not self.in_bars)

    def signed(self) -> Expr:
        token = self.next
        if token.kind in ("number", "name") and self.tokens[self.index + 1].kind in _AFTER_ATOM:
            assert token.node
            self.take()
            return token.node
        negative = False
        while self.next.kind in ("+", "-"):
            negative ^= self.take().kind == "-"
        depth = self.depth
        base = self.atom()
        while self.next.kind in ("!", "%"):
            self.deepen()
            sign = self.take()
            if sign.kind == self.next.kind:
                raise self.unexpected()
            base = op("factorial", base) if sign.kind == "!" else _percent(base)
        if (
            self.next.kind == "C"
            and self.tokens[self.index + 1].kind != "^"
            and not self.has_scripts()
        ):
            self.take()
            self.accept("_")
            base = op("binomial", base, self.tex_argument(digit=False))
        if self.accept("^"):
            self.deepen()
            is_numeral = self.tokens[self.index + (self.next.kind == "-")].kind == "number"
            exponent = [self.signed()]
            while base == Op("e") and is_numeral and self.next.kind == "name" and self.fork("e^2N"):
                exponent.append(self.signed())
            base = base ** joined("*", exponent)
        self.depth = depth
        return -base if negative else base

    def atom(self) -> Expr:
        token = self.next
        if token.kind == "number":
            number = self.number()
            is_plain_whole = token.text.isdigit() and self.previous.end == token.end
            return self.mixed(number) if is_plain_whole else number
        if token.kind in ("name", "fraction"):
            assert token.node
            self.take()
            return token.node
        if token.kind == "function":
            self.deepen()
            return self.call()
        if token.kind in _FENCES:
            close, head = _FENCES[self.take().kind]
            inside = self.inside(self.sum, self.lists, in_bars=close == "|")
            self.close(token, close)
            return op(head, inside)
        if token.kind in ("(", "[", "{"):
            return self.bracket(self.lists)
        if token.kind in ("C", "^", "_"):
            return self.scripted_binomial()
        if self.accept("∅"):
            return Op("{}")
        raise self.unexpected()

    def has_scripts(self) -> bool:
        """Whether the C that comes next has both a subscript and a superscript."""
        ahead = [token.kind for token in self.tokens[self.index + 1 : self.index + 8]]
        closed = next((i for i, kind in enumerate(ahead) if kind in ")}"), 1)
        return ahead[0] == "_" and "^" in (ahead[2], ahead[min(closed + 1, 6)] * (ahead[1] in "({"))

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

    def bracket(self, lists: bool) -> Expr:
        opening = self.take()
        if opening.kind == "{" and self.accept("}"):
            return Op("{}")
        inside = self.inside(lambda: joined("list", self.items()), lists)
        if isinstance(inside, Op) and inside.head == "list":
            closing = self.close(opening, "}" if opening.kind == "{" else ")]")
            return Op(opening.kind + closing.kind, inside.args)
        self.close(opening, {"(": ")", "[": "]", "{": "}"}[opening.kind])
        return inside

    def inside(self, rule: Callable[[], Expr], lists: bool, in_bars: bool = False) -> Expr:
        outside = self.lists, self.in_bars, self.depth
        self.lists, self.in_bars = lists, in_bars
        self.deepen()
        tree = rule()
        self.lists, self.in_bars, self.depth = outside
        return tree

    def mixed(self, whole: Num) -> Expr:
        """`3½`, `3 1/2` or `3\\frac{1}{2}`, if that is what follows the whole number."""
        if self.next.kind == "fraction":
            return whole + self.atom()
        if self.next.kind not in ("number", "function"):
            return whole
        ahead = "".join(token.text + " " for token in self.tokens[self.index : self.index + 7])
        if re.match(r"[0-9]+ / [0-9]+ ", ahead):
            top, _, bottom = self.take(), self.take(), self.take()
            return whole + numeral(top.text) / numeral(bottom.text)
        if re.match(r"\\.?frac \{ [0-9]+ \} \{ [0-9]+ \}", ahead) and not self.fork("3 1/2"):
            return whole + self.atom()
        return whole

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
        after = self.tokens[self.index + 1]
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


def _percent(base: Expr) -> Expr:
    if isinstance(base, Num):
        return Num(base.value / 100, (base.unit or Rational(1)) / 100)
    return base / 100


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
