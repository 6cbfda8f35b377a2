"""The base of the kinds whose answers are mathematics: their names, readings and printing."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import islice
from typing import Self, TypeAlias

from quizrl.answers.kind import Kind, Rules
from quizrl.answers.text.ambiguities import (
    MAY_HAVE_ASIDE,
    Likeliest,
    blanked,
    find_asides,
    respellings,
)
from quizrl.answers.text.chains import last_member
from quizrl.answers.text.words import Wording, without_harmless_words
from quizrl.answers.verdicts import Fit, Match, Response
from quizrl.errors import InputError
from quizrl.notation import printer
from quizrl.notation.domains import read_domain
from quizrl.notation.evaluate import evaluate
from quizrl.notation.names import GREEK, Scope, canonical
from quizrl.notation.parser import parse, read
from quizrl.notation.symbolic import to_sympy
from quizrl.notation.tokens import Token, Unreadable, split, tokenize
from quizrl.notation.tree import (
    BRACKETS,
    RELATIONS,
    Expr,
    Name,
    Num,
    Op,
    heads_in,
    joined,
    names_in,
    put_in,
    walk,
)

Domains: TypeAlias = Mapping[str, str]  # of each variable, such as "[0,1)"

MAX_VARIABLES = 50
MAX_REGROUPINGS = 6
MAX_PRINTED_DENOMINATOR = 10**30

_NOT_VALUES = RELATIONS | BRACKETS | {"in", "and", "or"}
_FORMS = {"sum": "a sum", "B": "B(N,k)"}
CROSS = re.compile(r"(?<=[\w)\]] )[xX](?= ?-?\.?[0-9]| [\w(\[])")  # 0.9 x -13.3, 0.9 x v(A)


@dataclass(frozen=True, kw_only=True)
class FormulaKind(Kind[Expr]):
    is_formula = True
    variables: Domains = field(default_factory=dict)
    constants: Mapping[str, str] = field(default_factory=dict)  # name: the value that it stands for
    stated: Mapping[str, str] = field(default_factory=dict)  # likewise, from the question's text
    forbid: tuple[str, ...] = ()  # forms that would restate the question: "sum", "B"
    any_case: bool = True  # whether `n` may stand for `N`, and `g` for gamma

    @classmethod
    def rules_for(cls, key: str, variables: Domains, rules: Rules) -> Rules:
        variables = dict(variables) or dict.fromkeys(undeclared_names(key) if key else (), "real")
        if len(variables) > MAX_VARIABLES:
            raise InputError(f"there are more than {MAX_VARIABLES} variables")
        for domain in variables.values():
            read_domain(domain)
        return {"variables": variables, "any_case": False} | rules

    @cached_property
    def scope(self) -> Scope:
        known = [Name(name, read(value)) for name, value in self.constants.items()]
        return Scope([*map(Name, self.variables), *known], self.any_case)

    def tokens(self, text: str) -> list[Token]:
        if " x" in text.lower() and not (self.scope.find("x") or self.scope.find("X")):
            text = CROSS.sub("*", text)
        return tokenize(text, self.scope)

    @property
    def is_count(self) -> bool:
        return False

    def without_words(self, text: str, question: Wording) -> list[str]:
        """A label that is one of the question's own formulas, such as `|H| =`, is dropped too."""
        label, sign, rest = text.partition("=")
        if sign and canonical(label) in question.formulas:
            text = rest.rjust(len(text))
        return without_harmless_words(
            text, lambda word: question.allows(word) and not self.scope.find(word)
        )

    def with_stated(self, constants: Mapping[str, str]) -> Self:
        return self if self.variables or not constants else replace(self, stated=constants)

    @cached_property
    def _using_stated(self) -> Self:
        """This kind with the stated constants as names. Case counts, so G is never gamma."""
        return replace(self, constants={**self.stated, **self.constants}, stated={}, any_case=False)

    def read_bare(self, text: str) -> Response[Expr]:
        """Stated constants are tried second, so that the N of `14 = N` stays a label."""
        try:
            return self.read_respelt(text)
        except Unreadable:
            if not any(canonical(name) in canonical(text) for name in self.stated):
                raise
        response = self._using_stated.read_respelt(text)
        self._using_stated.require_links_hold(text, response)
        return response

    def require_links_hold(self, text: str, response: Response[Expr]) -> None:
        """Refuse `2γ = 14`, and a `14` followed by `γ = 0.9`, whose last members are no answer."""
        for member in filter(None, split(self.tokens(text), ("=", "≈"))[0][:-1]):
            if not any(isinstance(token.node, Name) for token in member):
                continue
            for value in self.readings_if_any(text[member[0].start : member[-1].end])[:1]:
                if all(match.fit == Fit.WRONG for match in self.matches(value, response)):
                    raise Unreadable("its two sides differ: give the answer alone", member[0].start)

    def read_respelt(self, text: str) -> Response[Expr]:
        likeliest, *others = respellings(text)
        response = self.read_with_asides(likeliest)
        unlikely = (x for other in others for x in self.readings_if_any(other))
        return response.or_perhaps(*(x for x in unlikely if x not in response.readings))

    def read_with_asides(self, text: str) -> Response[Expr]:
        has_brackets = "(" in text and MAY_HAVE_ASIDE.search(text)
        asides = find_asides(self.tokens(text), self.scope, self.is_count) if has_brackets else []
        if not asides:
            return super().read_bare(text)
        plain = self.readings_if_any(blanked(text, [aside.spare for aside in asides]))
        if not plain:
            return super().read_bare(text)
        product = self.readings_if_any(text)
        likeliest = min(aside.likeliest for aside in asides) if product else Likeliest.ASIDE
        first = self.readings_if_any(blanked(text, [aside.brackets for aside in asides]))
        if likeliest == Likeliest.PRODUCT:
            return Response(product, unlikely=plain + first)
        if likeliest == Likeliest.EITHER:
            return Response(plain + product)
        return Response(plain, unlikely=first + product)

    def readings(self, text: str) -> list[Expr]:
        return self.values(last_member(self.tokens(text), ("=", "≈", self.bound)))

    def readings_if_any(self, text: str) -> tuple[Expr, ...]:
        try:
            return tuple(self.readings(text))
        except Unreadable:
            return ()

    def trees(self, tokens: list[Token], lists: bool = False) -> list[Expr]:
        trees = parse(tokens, self.scope, lists)
        for node in walk(trees[0]) if self.forbid else ():
            head = node.head.replace("...", "sum") if isinstance(node, Op) else ""
            is_coefficient = head == "factorial" and self.variables and not names_in(node)
            if head in self.forbid and not is_coefficient:
                raise Unreadable(f"work this out: {_FORMS.get(head, head)} may not be left in it")
        if self.any_case and "epsilon" in self.variables and "epsilon" not in names_in(trees[0]):
            trees = list(map(_e_as_epsilon, trees))
        return [put_in(tree) for tree in trees] if self.constants else trees

    def values(self, tokens: list[Token]) -> list[Expr]:
        """The readings of tokens that must be one number or formula."""
        if len(tokens) > 1 and tokens[1].kind in RELATIONS:
            raise Unreadable("a value is asked for here, not an inequality", tokens[1].start)
        trees = self.trees(tokens)
        if not is_value(trees[0]):
            raise Unreadable("one number or formula is asked for here", tokens[0].start)
        return trees

    def missing_brackets(self, key: Expr, answer: Expr) -> Match | None:
        """What to tell a student whose answer, such as `4/1-γ`, is the key but for brackets."""
        others = tuple(islice(_regrouped(answer), MAX_REGROUPINGS))
        for other, match in zip(others, self.matches(key, Response(others)), strict=True):
            if match.fit >= Fit.ROUNDED:
                why = "brackets are probably missing"
                return Match(Fit.WRONG, f"{why}: {self.write(other)} would be right", why)
        return None

    def write(self, value: Expr) -> str:
        return printer.text(value)

    def printed(self, value: Expr) -> str:
        return self.write(_decimal_for(value, 6) or value)

    def markdown(self, value: Expr) -> str:
        if decimal := _decimal_for(value, 4):
            return rf"$\approx {printer.tex(decimal)}$"
        decimal = printer.approximation(value)
        return f"${printer.tex(value)}" + (rf" \approx {printer.tex(decimal)}$" if decimal else "$")

    def export(self, value: Expr) -> str:
        if isinstance(value, Num):
            return str(value.value)
        if isinstance(value, Op) and value.head in _NOT_VALUES - BRACKETS:
            return f" {value.head} ".join(map(self.export, value.args))
        return str(to_sympy(value))


def undeclared_names(key: str) -> list[str]:
    bare = re.sub(r"\\(begin|end)\{\w+\}", "", key)
    words = (t.text.partition("(")[0] for t in tokenize(bare, Scope()) if t.kind == "unknown")
    return [canonical(word) if canonical(word) in GREEK else word for word in words]


def _decimal_for(value: Expr, digits: int) -> Expr | None:
    """A decimal to print in place of an irrational number, or of a fraction too long to read."""
    decimal = printer.approximation(value, digits)
    is_long = isinstance(value, Num) and value.value.q > MAX_PRINTED_DENOMINATOR
    return decimal if decimal and (is_long or not evaluate(value).exact) else None


def _e_as_epsilon(tree: Expr) -> Expr:
    """In a formula that lacks its epsilon, `e^2` is epsilon squared. `e^(-2N)` stays as it is."""
    match tree:
        case Op("e"):
            return Name("epsilon")
        case Op("^", (Op("e") as base, exponent)) if names_in(exponent):
            return base ** _e_as_epsilon(exponent)
        case Op(head, args):
            return Op(head, tuple(map(_e_as_epsilon, args)))
    return tree


def is_value(tree: Expr) -> bool:
    """Whether a tree is free of relations and lists."""
    return type(tree) is not Op or _NOT_VALUES.isdisjoint(heads_in(tree))


def _regrouped(tree: Expr) -> Iterator[Expr]:
    """The tree with a fraction's bar drawn under or over more of its neighbours."""
    match tree:
        case Op("*", (Op("/", (top, bottom)), *factors)):
            yield top / joined("*", [bottom, *factors])
        case Op("+", terms):
            for place, term in enumerate(terms):
                if fraction := _fraction(term):
                    yield from _widened(terms[:place], *fraction, terms[place + 1 :])


def _fraction(term: Expr) -> tuple[Expr, Expr] | None:
    match term:
        case Op("/", (top, bottom)):
            return top, bottom
        case Op("-", (Op("/", (top, bottom)),)):
            return -top, bottom
    return None


def _widened(
    before: tuple[Expr, ...], top: Expr, bottom: Expr, after: tuple[Expr, ...]
) -> Iterator[Expr]:
    for count in dict.fromkeys((len(after), min(len(after), 1), 0)):
        below, rest = joined("+", [bottom, *after[:count]]), after[count:]
        if count:
            yield joined("+", [*before, top / below, *rest])
        if before:
            yield joined("+", [joined("+", [*before, top]) / below, *rest])
