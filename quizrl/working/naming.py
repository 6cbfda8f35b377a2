"""A statement's tokens, with the names that the student brings in: x, V(A), P(X > 1), m_H(3)."""

import re
from contextlib import suppress

from quizrl.notation.names import GREEK, canonical
from quizrl.notation.parser import parse
from quizrl.notation.tokens import Token, Unreadable, overwrite, tokenize
from quizrl.notation.tree import Name
from quizrl.working.context import Context

INEQUALITIES = ("<", "<=", ">", ">=", "!=")

_OTHER_FACTOR = re.compile(r"^[γαλ](?=[A-Za-z])|\*\(.*[-+*/].*")  # as in γG1 and alpha*(1 - Q)
_DECORATED = re.compile(r"(\\[a-z]+|alpha|delta|epsilon|pi|[^\W\d_])[_^(\['*\d₀-₉].*")
_LIKE_A_CONSTANT = re.compile(r"\s*((?:\\?pi|[πeEU])\([\w\s,|']+\)|U\w*)\s*[=≈←]")  # or a union
_EVENT = re.compile(  # as in P(nu <= 0.1), E[X] and ||w||
    r"(?<![A-Za-z])(?:(?:\\?Pr|P)\s?[(\[](?=[^()\[\]]*(?:[=<>≤≥≠]|\\[lg]eq?\b))|E\[)"
    r"[^()\[\]]{1,80}[)\]]"
    r"|(?:\|\||‖|\\\|)[A-Za-z][\w^*{}]*(?:\|\||‖|\\\|)"
)


def tokens_of(context: Context, text: str) -> list[Token]:
    events = list(_EVENT.finditer(text))
    text, problem = overwrite(_EVENT, "", text) if events else text, context.problem
    tokens = (_with_unknowns if problem.is_posed else _with_variables)(context, text)
    if events:
        tokens = sorted([*tokens, *(_event(context, x) for x in events)], key=lambda x: x.start)
    if context.formulas.functions:
        tokens = [_applied(context, token) for token in tokens]
    is_bound = len(tokens) > 1 and tokens[1].kind in INEQUALITIES
    for token in tokens[1:] if is_bound else tokens:
        if token.kind == "unknown" and (why := problem.misnamed(token.text)):
            raise Unreadable(why, token.start)
    return tokens


def _with_unknowns(context: Context, text: str) -> list[Token]:
    """Apart from a problem's results, a letter is an unknown if some line says what it is."""
    scope = context.scope
    tokens = tokenize(text, scope)
    names = (x.node.text for x in tokens if isinstance(x.node, Name))
    if text.lstrip().startswith(("=", "≈")) or any(map(context.problem.is_result, names)):
        return tokens
    letters = {x.text for x in tokens[1:] if x.kind == "unknown" and _is_letter(x.text)}
    new = [x for x in sorted(letters) if scope.stated.last(x) and not context.problem.misnamed(x)]
    for spelling in new:
        scope.add(_name(spelling))
    return tokenize(text, scope) if new else tokens


def _with_variables(context: Context, text: str) -> list[Token]:
    """With no problem, a letter that has no value is a variable.

    So is a name like V(A), and a word like vB if some line says what it is.
    """
    scope, functions = context.scope, context.formulas.functions
    if subject := _LIKE_A_CONSTANT.match(text):
        scope.add(Name(subject[1]))
    tokens = tokenize(text, scope)
    for is_variable in (_is_letter, _DECORATED.fullmatch, scope.stated.last):
        words = (_OTHER_FACTOR.sub("", t.text) for t in tokens if t.kind == "unknown")
        new = {x for x in words if is_variable(x) and canonical(x) not in functions}
        for spelling in sorted(new):
            scope.add(_name(spelling))
        tokens = tokenize(text, scope) if new else tokens
    return tokens


def _event(context: Context, found: re.Match[str]) -> Token:
    """A probability, an expectation or a norm is one name. A part's result is compared anyway."""
    spelling = "".join(found[0].split()).replace("≤", "<=").replace("≥", ">=")
    name = context.scope.find(spelling)
    if not (name or context.problem.asked) and (why := context.problem.misnamed(found[0])):
        raise Unreadable(why, found.start())
    return Token("name", found[0], *found.span(), name or Name(spelling))


def _applied(context: Context, token: Token) -> Token:
    """m_H(3) has a value, where the student has given a formula for m_H(N)."""
    head, _, inside = token.text.partition("(")
    function, name = context.formulas.functions.get(canonical(head)), name_of(token)
    if not (function and inside) or name.text == function.name or context.problem.has(name.text):
        return token
    with suppress(Unreadable, ArithmeticError):
        at = [parse(tokenize(x, context.scope), context.scope)[0] for x in inside[:-1].split(",")]
        if len(at) == len(function.variables):
            context.formulas.apply(function, name, at)
            return token._replace(kind="name", node=name)
    return token


def name_of(token: Token) -> Name:
    return token.node if isinstance(token.node, Name) else _name(token.text)


def _name(spelling: str) -> Name:
    return Name(canonical(spelling) if canonical(spelling) in GREEK else spelling)


def _is_letter(spelling: str) -> bool:
    return len(spelling) == 1 or canonical(spelling) in GREEK
