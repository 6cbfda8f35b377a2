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
from functools import cached_property

from quizrl.notation.calls import Calls
from quizrl.notation.names import Scope
from quizrl.notation.tokens import CLOSING, Token, Unreadable, closing, numeral, split, tokenize
from quizrl.notation.tree import RELATIONS, Expr, Num, Op, Rational, joined, op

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


class _Parser(Calls):
    @cached_property
    def has_semicolon(self) -> bool:
        return any(token.kind == ";" for token in self.tokens)

    def whole(self) -> Expr:
        tree = joined("()", self.items())
        if self.next.kind != "end":
            raise self.unexpected()
        return tree

    def items(self) -> list[Expr]:
        items = [self.logic()]
        while self.next.kind in (",", ";"):
            self.take()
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
            right = self.choose()
            links.append(op(sign, left, right))
            left = right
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
            if self.next.kind == "..." and self.ahead(1).kind not in ("+", "-"):
                self.take()
                return Op("...", tuple(terms))
            terms.append(self.term() if adds else -self.term())
        return Op("+", tuple(terms)) if len(terms) > 1 else terms[0]

    def term(self) -> Expr:
        depth = self.depth
        factors = [self.signed()]
        while self.next.kind not in _AFTER_TERM:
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
                break
        self.depth = depth
        return Op("*", tuple(factors)) if factors[1:] else factors[0]

    def signed(self) -> Expr:
        token = self.next
        if token.kind in ("number", "name") and self.ahead(1).kind in _AFTER_ATOM:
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
        if self.next.kind == "C" and not self.has_scripts():
            self.take()
            self.accept("_")
            base = op("binomial", base, self.tex_argument(digit=False))
        if self.accept("^"):
            self.deepen()
            is_numeral = (self.ahead(1) if self.next.kind == "-" else self.next).kind == "number"
            exponent = [self.signed()]
            while is_numeral and self.next.kind == "name" and base == Op("e") and self.fork("e^2N"):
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
            self.close(token, (close,))
            return op(head, inside)
        if token.kind in ("(", "[", "{"):
            return self.bracket(self.lists)
        if token.kind in ("C", "^", "_"):
            return self.scripted_binomial()
        if self.accept("∅"):
            return Op("{}")
        raise self.unexpected()

    def bracket(self, lists: bool) -> Expr:
        opening = self.take()
        if opening.kind == "{" and self.accept("}"):
            return Op("{}")
        if lists and self.has_semicolon:  # if semicolons part the items, a comma is decimal
            own = self.tokens[self.index : closing(self.tokens, self.index - 1)]
            lists = not split(own, (";",))[1]
        inside = self.inside(lambda: joined("list", self.items()), lists)
        if isinstance(inside, Op) and inside.head == "list":
            end = self.close(opening, ("}",) if opening.kind == "{" else (")", "]"))
            return Op(opening.kind + end.kind, inside.args)
        self.close(opening, (CLOSING[opening.kind],))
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


def _percent(base: Expr) -> Expr:
    if isinstance(base, Num):
        return Num(base.value / 100, (base.unit or Rational(1)) / 100)
    return base / 100
