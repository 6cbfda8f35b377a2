"""What the kinds that hold mathematics share: names, chains, forbidden forms, and printing."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property

from quizrl.answers.asides import MAY_HAVE_ASIDE, Likeliest, find_asides, without
from quizrl.answers.kind import Kind, Response
from quizrl.notation import printer
from quizrl.notation.evaluate import evaluate
from quizrl.notation.names import Scope
from quizrl.notation.parser import parse, read
from quizrl.notation.tokens import MAX_LENGTH, Token, Unreadable, split, tokenize
from quizrl.notation.tree import (
    BRACKETS,
    RELATIONS,
    Expr,
    Name,
    Num,
    Op,
    heads_in,
    names_in,
    put_in,
    walk,
)

_NOT_VALUES = RELATIONS | BRACKETS | {"in", "and", "or"}
_FORMS = {"sum": "a sum", "B": "B(N,k)"}
_HOW_NEAR = (
    r"(approx\.?|approximately|rounded( up)?|exactly"
    r"|((rounded )?to )?[1-9] ?(s\.? ?f|d\.? ?p|sig\.? figs?|(significant|decimal) [a-z]+s)\.?)"
)
_UNIT = re.compile(
    r"(?<=[0-9)])\s+(samples?|examples?|(data )?points?|dichotomies|polic(y|ies)|sweeps?|steps?"
    r"|pulls?|times|states?|moves?|targets?|hypotheses|labell?ings?|updates?"
    rf"|iterations?|again|{_HOW_NEAR}|\({_HOW_NEAR}\))$"
)
_CLAUSES = frozenset(
    "because since bc cause as with using given for at if when where but need".split()
)
CROSS = re.compile(r"(?<=[\w)\]] )[xX](?= ?-?\.?[0-9]| [\w(\[])")  # 0.9 x -13.3, 0.9 x v(A)


@dataclass(frozen=True, kw_only=True)
class Mathematics(Kind[Expr]):
    variables: Mapping[str, str] = field(default_factory=dict)  # name: domain
    constants: Mapping[str, str] = field(default_factory=dict)  # name: the value that it stands for
    forbid: tuple[str, ...] = ()  # forms that would restate the question: "sum", "B"
    any_case: bool = True  # whether `n` may stand for `N`, and `g` for gamma

    @cached_property
    def scope(self) -> Scope:
        known = [Name(name, read(value)) for name, value in self.constants.items()]
        return Scope([*map(Name, self.variables), *known], self.any_case)

    def tokens(self, text: str) -> list[Token]:
        if " x" in text.lower() and not (self.scope.find("x") or self.scope.find("X")):
            text = CROSS.sub("*", text)
        return tokenize(_UNIT.sub("", text), self.scope)

    @property
    def is_count(self) -> bool:
        return False

    def understood(self, text: str) -> Response[Expr]:
        has_brackets = "(" in text and MAY_HAVE_ASIDE.search(text)
        asides = find_asides(self.tokens(text), self.scope, self.is_count) if has_brackets else []
        if not asides:
            return super().understood(text)
        plain = self.readings_if_any(without(text, [aside.spare for aside in asides]))
        if not plain:
            return super().understood(text)
        product = self.readings_if_any(text)
        likeliest = min(aside.likeliest for aside in asides) if product else Likeliest.ASIDE
        first = self.readings_if_any(without(text, [aside.brackets for aside in asides]))
        if likeliest == Likeliest.PRODUCT:
            return Response(product, unlikely=plain + first)
        if likeliest == Likeliest.EITHER:
            return Response(plain + product)
        return Response(plain, unlikely=first + product)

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
        from quizrl.notation.symbolic import to_sympy  # SymPy is slow to import

        return str(to_sympy(value))


def _decimal_for(value: Expr, digits: int) -> Expr | None:
    """A decimal to print in place of an irrational number."""
    decimal = printer.approximation(value, digits)
    return decimal if decimal and not evaluate(value).exact else None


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
    return not heads_in(tree) & _NOT_VALUES


def chain(tokens: list[Token], signs: tuple[str, ...] = ("=", "≈")) -> list[list[Token]]:
    """The members of `G_0 = 1 + 13 = 14`. Several statements in a row are refused."""
    members, _ = split(tokens, signs)
    for place, member in enumerate(members[:-1]):
        if place and not member:
            raise Unreadable("something is missing between two signs", tokens[0].start)
        # The first member may be a label in words, but the 0 of `14 since V = 0` is no answer.
        number = next((x.start for x in member if x.kind == "number"), MAX_LENGTH)
        for token in _breaks(member):
            if token.start > number or (place and token.kind != "unknown"):
                raise Unreadable("this holds several statements: give one", token.start)
    if not members[-1] and tokens:
        raise Unreadable("something is missing at the end", tokens[-1].end)
    return members


def _breaks(member: list[Token]) -> list[Token]:
    """The tokens that may begin another statement. The comma of `1,250` does not."""
    pieces, separators = split(member, (",", ";", "and"))
    return [x for x in member if x.kind == "unknown" and x.text in _CLAUSES] + [
        separator
        for after, separator in zip(pieces[1:], separators, strict=True)
        if not after or after[0].kind != "number" or after[0].start > separator.end
    ]


def last_member(tokens: list[Token], signs: tuple[str, ...] = ("=", "≈")) -> list[Token]:
    """The member of a chain that counts: the last, unless that is only a label, as in `14 = G`."""
    *earlier, last = chain(tokens, signs)
    if len(last) > 2 and last[0].kind == "unknown" and last[1].text in (":", "is"):
        return last[2:]
    is_label = len(last) == 1 and last[0].kind == "unknown"
    return earlier[0] if is_label and len(earlier) == 1 and earlier[0] else last
