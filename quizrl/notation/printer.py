"""Trees as text that reads back the same, and as LaTeX. Brackets appear where they are needed."""

import re
from functools import lru_cache

from quizrl.notation.decimals import (
    TEN,
    last_place,
    magnitude,
    nearest,
    places,
    rounded,
    spell,
)
from quizrl.notation.evaluate import evaluate
from quizrl.notation.names import GREEK
from quizrl.notation.symbols import symbol
from quizrl.notation.tree import BRACKETS, RELATIONS, Expr, Name, Num, Op, Operand, Rational, lift

MOST_PLACES = 6  # a number that needs more is shown as a fraction

_LOGIC, _RELATION, _SUM, _SIGNED, _PRODUCT, _POWER, _ATOM = range(7)
_TEX_SIGNS = {
    "<=": r"\le", ">=": r"\ge", "!=": r"\ne", "in": r"\in", "oo": r"\infty", "pi": r"\pi",
    "and": r"\text{ and }", "or": r"\text{ or }",
}  # fmt: skip
_TEX_FORMS = {
    "sqrt": r"\sqrt{{{}}}",
    "exp": r"\exp\left({}\right)",
    "abs": r"\left|{}\right|",
    "floor": r"\left\lfloor {}\right\rfloor",
    "ceil": r"\left\lceil {}\right\rceil",
    "round": r"\mathrm{{round}}\left({}, {}\right)",
    "sign": r"\mathrm{{sign}}\left({}\right)",
    "binomial": r"\binom{{{}}}{{{}}}",
    "log": r"\log_{{{1}}}\left({0}\right)",
}
_TEX_EVENTS = {"|": r"\mid", "∪": r"\cup", "∩": r"\cap"}
_TEX_ESCAPES = {
    "\\": "∖",
    "^": "ˆ",
    "~": "∼",
    "|": "∣",
} | {sign: "\\" + sign for sign in "{}_&%#$"}


def text(expr: Operand) -> str:
    """Calculator style: `1 + gamma*G_1`."""
    return _TEXT.show(lift(expr))[0]


def tex(expr: Operand) -> str:
    """LaTeX, without dollar signs."""
    return _TEX.show(lift(expr))[0]


def approximation(expr: Expr, digits: int = 4) -> Expr | None:
    """A decimal to show beside a value, unless it has a variable or is a short decimal itself."""
    try:
        value, exact = evaluate(expr)
    except ArithmeticError:
        return None
    if exact and places(value, MOST_PLACES) is not None and abs(value) < 10**9:
        return None
    size = magnitude(value)
    if -5 < size < 9:
        digits = max(digits, size + 3)
        return Num(rounded(value, digits), last_place(value, digits))
    return Num(rounded(value / TEN**size, digits), TEN ** (1 - digits)) * lift(10) ** size


def points(value: Rational) -> str:
    """A score, to two decimal places at most."""
    return text(nearest(value, Rational(1, 100)))


def tex_word(word: str) -> str:
    """A state, an action or a subscript. Whatever it holds stays text."""
    if len(word) > 1 and word.endswith("'") and word.rstrip("'") in GREEK:
        return tex_word(word[:-1]) + "'"
    if re.fullmatch("[0-9]*[A-Za-z]²", word):
        return f"{word[:-1]}^2"
    if word in GREEK:
        return "\\" + (word if word != "epsilon" else "varepsilon")
    if re.fullmatch(r"[A-Za-z]'*|[0-9]*[A-Z]?|\*", word):
        return word
    if re.fullmatch(r"\{[a-z][+-][a-z0-9]\}", word):  # the subscript of R_{t+1}
        return word[1:-1]
    if indexed := re.fullmatch(r"([A-Za-z]|pi)_?([0-9]+)", word):
        return f"{tex_word(indexed[1])}_{{{indexed[2]}}}"
    return r"\text{" + "".join(_TEX_ESCAPES.get(c, c) for c in " ".join(word.split())) + "}"


def _tex_argument(argument: str) -> str:
    """An argument of a name, which may be an event such as `A|B` or `A∪B`."""
    pieces = re.split("(?<=.)([|∪∩])(?=.)", argument)
    return " ".join(_TEX_EVENTS.get(piece) or tex_word(piece) for piece in pieces)


@lru_cache(maxsize=4096)
def _tex_name(name: str) -> str:
    parts = symbol(name)
    spelt, subscript, args = tex_word(parts.stem), parts.subscript, parts.arguments
    if raised := re.fullmatch(r"(\w+)\^(\*|pi)", parts.stem):
        spelt = f"{tex_word(raised[1])}^{{{tex_word(raised[2])}}}"
    if (accent := subscript.partition("_"))[0] in ("hat", "bar", "tilde"):  # V_hat_1(A)
        spelt, subscript = f"\\{accent[0]}{{{spelt}}}", accent[2]
    time, _, policy = subscript.rpartition("_")
    if time and policy in ("*", "pi"):  # as in a finite horizon's V_t^*(s)
        spelt = f"{spelt}_{{{tex_word(time)}}}^{{{tex_word(policy)}}}"
    elif subscript:
        below = r"\mathcal{H}" if subscript == "H" else tex_word(subscript)
        spelt = f"{{{spelt}}}_{{{below}}}" if "_" in spelt else f"{spelt}_{{{below}}}"
    return f"{spelt}({', '.join(map(_tex_argument, args))})" if args else spelt


@lru_cache(maxsize=4096)
def _short(top: int, bottom: int) -> str:
    """As a short decimal, if it is one. Python's integers are quick to hash."""
    count = places(value := Rational(top, bottom), MOST_PLACES)
    return "" if count is None else spell(value, count)


class _Text:
    def show(self, node: Expr) -> tuple[str, int]:
        """The node's spelling, and how tightly that binds."""
        if type(node) is Num:
            return self.number(node)
        if type(node) is Name:
            return self.name(node.text), _ATOM
        assert isinstance(node, Op)
        head, args = node.head, node.args
        if head == "+":
            return self.sum(args), _SUM
        if head == "...":
            return f"{self.sum(args)} + ...", _SUM
        if head == "-":
            return "-" + self.at(args[0], _PRODUCT), _SIGNED
        if head == "*":
            first, binding = self.show(args[0])
            spelt = self.bracket(first) if binding < _SIGNED else first
            for arg in args[1:]:
                spelt = self.multiply(spelt, self.at(arg, _PRODUCT))
            return spelt, _SIGNED if binding == _SIGNED else _PRODUCT
        if head == "/":
            return self.fraction(*args)
        if head == "^":
            return self.power(*args), _POWER
        if head == "factorial":
            return self.at(args[0], _ATOM) + "!", _POWER
        if head in RELATIONS or head in ("in", "and", "or"):
            return self.relation(node)
        if head in BRACKETS:
            return self.bracket(", ".join(self.show(arg)[0] for arg in args), head), _ATOM
        return self.call(head, args) if args else (self.sign(head), _ATOM)

    def at(self, node: Expr, least: int) -> str:
        spelt, binding = self.show(node)
        return spelt if binding >= least else self.bracket(spelt)

    def number(self, node: Num) -> tuple[str, int]:
        value, unit = node.value, node.unit
        top, bottom = value.p, value.q
        if unit is None and (short := str(top) if bottom == 1 else _short(int(top), int(bottom))):
            return short, _SIGNED if short[0] == "-" else _ATOM
        place = magnitude(unit) if unit else 0
        if unit and (place > 0 or (place < -12 and abs(value) < TEN**-6)):
            size = magnitude(value) if value else place
            return self.scientific(spell(value / TEN**size, size - place), size)
        count = -place if unit else places(value, MOST_PLACES)
        if count is None:
            spelt, binding = self.fraction(lift(Rational(abs(value.p))), lift(Rational(value.q)))
        else:
            spelt, binding = spell(abs(value), count), _ATOM
        return ("-" + spelt, _SIGNED) if value.p < 0 else (spelt, binding)

    def scientific(self, front: str, size: int) -> tuple[str, int]:
        return f"{front}e{size}", _SIGNED if front[0] == "-" else _ATOM

    def sum(self, terms: tuple[Expr, ...]) -> str:
        spelt = self.at(terms[0], _SUM)
        for term in terms[1:]:
            if isinstance(term, Op) and term.head == "-":
                spelt += " - " + self.at(term.args[0], _PRODUCT)
            else:
                shown = self.at(term, _SIGNED)
                spelt += f" - {shown[1:]}" if shown.startswith("-") else f" + {shown}"
        return spelt

    def relation(self, node: Op) -> tuple[str, int]:
        match node:
            case Op("and", (Op("<" | "<=") as low, Op("<" | "<=" as sign, (middle, high)))) if (
                low.args[1] == middle
            ):
                return f"{self.show(low)[0]} {self.sign(sign)} {self.at(high, _SUM)}", _RELATION
        binding = _LOGIC if node.head in ("and", "or") else _RELATION
        sides = [self.at(arg, binding + 1) for arg in node.args]
        return f" {self.sign(node.head)} ".join(sides), binding

    def name(self, name: str) -> str:
        return re.sub(r"_(\w+,\w+)$", r"_{\1}", name) if "," in name else name

    def sign(self, head: str) -> str:
        return head

    def bracket(self, inside: str, pair: str = "()") -> str:
        return pair[0] + inside + pair[1]

    def multiply(self, left: str, right: str) -> str:
        is_fraction = "/" in right and re.fullmatch("[0-9]+/[0-9]+", right)
        return f"{left}*{self.bracket(right) if is_fraction else right}"

    def fraction(self, top: Expr, bottom: Expr) -> tuple[str, int]:
        above = self.at(top, _SIGNED)
        return f"{above}/{self.at(bottom, _POWER)}", _SIGNED if above[0] == "-" else _PRODUCT

    def power(self, base: Expr, exponent: Expr) -> str:
        return f"{self.at(base, _ATOM)}^{self.at(exponent, _ATOM)}"

    def call(self, head: str, args: tuple[Expr, ...]) -> tuple[str, int]:
        return head + self.bracket(", ".join(self.show(arg)[0] for arg in args)), _ATOM


class _Tex(_Text):
    def name(self, name: str) -> str:
        return _tex_name(name)

    def sign(self, head: str) -> str:
        return _TEX_SIGNS.get(head, head)

    def bracket(self, inside: str, pair: str = "()") -> str:
        left, right = (r"\{", r"\}") if pair == "{}" else (pair[0], pair[1])
        if re.search(r"\\(frac|binom|sum)", inside):
            return rf"\left{left}{inside}\right{right}"
        return left + inside + right

    def scientific(self, front: str, size: int) -> tuple[str, int]:
        return rf"{front} \cdot 10^{{{size}}}", _SIGNED

    def multiply(self, left: str, right: str) -> str:
        dotted = re.match(r"[0-9]|\\frac", right)
        return rf"{left} \cdot {right}" if dotted else rf"{left}\,{right}"

    def fraction(self, top: Expr, bottom: Expr) -> tuple[str, int]:
        return rf"\frac{{{self.show(top)[0]}}}{{{self.show(bottom)[0]}}}", _PRODUCT

    def power(self, base: Expr, exponent: Expr) -> str:
        return f"{self.at(base, _ATOM)}^{{{self.show(exponent)[0]}}}"

    def call(self, head: str, args: tuple[Expr, ...]) -> tuple[str, int]:
        shown = [self.show(arg)[0] for arg in args]
        if head in ("sum", "prod"):
            _, index, first, last = shown
            return rf"\{head}_{{{index}={first}}}^{{{last}}} {self.at(args[0], _PRODUCT)}", _SUM
        if head in _TEX_FORMS:
            return _TEX_FORMS[head].format(*shown), _ATOM
        return (head if head == "B" else "\\" + head) + self.bracket(", ".join(shown)), _ATOM


_TEXT, _TEX = _Text(), _Tex()
