"""One typed answer against one typed key."""

import re
from collections.abc import Collection, Mapping
from contextlib import suppress
from dataclasses import fields, replace
from typing import Any, get_args, get_origin

from quizrl.answers.choices import Choice, actions_for, split_options
from quizrl.answers.expressions import Expression
from quizrl.answers.formula_kind import FormulaKind, undeclared_names
from quizrl.answers.kind import KINDS, Kind, Rules
from quizrl.answers.numbers import Number, is_rounded
from quizrl.answers.verdicts import Fit, Judgement, Response
from quizrl.errors import InputError, unknown
from quizrl.notation.evaluate import Evaluator
from quizrl.notation.inputs import plain, read_flag, read_string, read_whole
from quizrl.notation.names import GREEK, canonical
from quizrl.notation.tokens import Unreadable
from quizrl.notation.tree import INFINITY, Expr, Op, heads_in, names_in, walk

_ROUNDED_KEY = "it does not equal the key, which looks like this answer rounded: use the exact key"
_CHOICES = ("true-false", "action")  # names for a choice whose options need not be given
_COUNT = "integer>=1"
_FIRST_WHOLE = {"factorial": 0, "binomial": 0, "B": 0, "sum": 2, "prod": 2}  # of its arguments
_USUAL_COUNTS = {"N", "n", "M", "k"}
_SMOOTH = frozenset({"+", "-", "*", "/", "^", "e", "exp", "pi", "ln", "log", "=", "[]", "{}"})


def compare(
    key: str,
    response: str,
    kind: str = "number",
    variables: Mapping[str, str] | None = None,
    **rules: Any,
) -> Judgement:
    """Judge a response. Raises `InputError` if the key, a domain or a rule cannot be used.

    `variables` maps names to domains, such as `{"gamma": "[0,1)"}`. With none, each name in the
    key is a real variable, or a count where the key needs one. `rules` are those of the kind, such
    as `options` for a choice.
    """
    try:
        judge, value = read_key(str(key), kind, variables or {}, rules)
    except InputError as error:
        if kind in ("number", "integer") and not rules and (other := _likely_kind(str(key))):
            raise InputError(f"{str(error).rstrip('.')}. Try --kind {other}.") from None
        raise
    typed = judge.read(str(response))
    judgement = judge.judge(value, typed)
    if judgement.fit != Fit.WRONG or not typed.readings or not isinstance(judge, FormulaKind):
        return judgement
    if type(judge) is Number and is_rounded(value, typed.readings[0]):
        return replace(judgement, reason=_ROUNDED_KEY)
    if variables or not judge.variables:
        return judgement
    return _judged_as_counts(judge, value, typed, judgement)


def read_key(
    key: str, name: str, variables: Mapping[str, str], rules: Rules
) -> tuple[Kind[Any], Any]:
    """The kind of answer that has this name and these rules, and the key's value."""
    kind = _kind(name, key, variables, rules)
    try:
        value = kind.readings(kind.cleaned(key))[0]
        if isinstance(kind, Number) and value not in (INFINITY, -INFINITY):
            Evaluator()(value)
    except (Unreadable, ArithmeticError) as trouble:
        raise InputError(f"the key cannot be used as kind {name}: {trouble}") from None
    if not variables and kind.variables and isinstance(kind, FormulaKind):
        kind = _with_counts(kind, _counts_in(value))
    return kind, value


def _kind(typed: str, key: str, variables: Mapping[str, str], rules: Rules) -> Kind[Any]:
    name = typed.strip().lower().replace("/", "-").replace("_", "-")
    if name not in KINDS and name not in _CHOICES:
        raise unknown("kind", typed, [*KINDS, *_CHOICES])
    made: Any = KINDS.get(name, Choice)
    rules = {rule: _validated(rule, value) for rule, value in rules.items()}
    if name == "true-false":
        rules = {"options": ("true", "false")} | rules
    elif name == "action":
        rules["options"] = rules.get("options") or actions_for(split_options(key))
    else:
        rules = made.rules_for(key, variables, rules)
    try:
        kind: Kind[Any] = made(**rules)
    except TypeError:
        allowed = ", ".join(field.name for field in fields(made))
        raise InputError(f"a rule is unknown or missing. Kind {made.name} has: {allowed}") from None
    return kind


def _validated(name: str, value: Any) -> Any:
    """A rule's value as the type that its kind declares."""
    kinds: Any = KINDS.values()
    types = (field.type for kind in kinds for field in fields(kind) if field.name == name)
    declared = next(types, None)
    try:
        return _typed(declared, value) if declared else value
    except InputError as error:
        raise InputError(f"the rule {name} cannot be used: {error}") from None


def _typed(declared: Any, value: Any) -> Any:
    """A value as text, a flag, a count, or a table or list of those."""
    if get_origin(declared) is Mapping:
        if not isinstance(value, Mapping):
            raise InputError("a table is needed here")
        return {str(name): _typed(get_args(declared)[1], x) for name, x in value.items()}
    if get_origin(declared):
        if isinstance(value, str | Mapping) or not isinstance(value, Collection):
            raise InputError("a list is needed here")
        first, *others = get_args(declared)
        if others not in ([], [...]) and len(value) != 1 + len(others):
            raise InputError(f"a list of {1 + len(others)} is needed here")
        return tuple(_typed(first, x) for x in value)
    if declared is int:
        return read_whole(value, 0, 10**6)
    return read_flag(value) if declared is bool else read_string(plain(value))


def _likely_kind(key: str) -> str:
    """A kind that can use a key which is no number."""
    if re.fullmatch("[A-Za-z -]{3,}", key) and canonical(key) not in GREEK:
        return "term"
    for kind in ("expression", "condition", "vector"):
        with suppress(InputError):
            read_key(key, kind, {}, {})
            return kind if kind != "expression" or undeclared_names(key) else ""
    return ""


def _counts_in(tree: Expr) -> set[str]:
    """The variables that must be whole numbers, as the N of `C(N,2)` must."""
    calls = (node for node in walk(tree) if type(node) is Op and node.head in _FIRST_WHOLE)
    wholes = (arg for call in calls for arg in call.args[_FIRST_WHOLE[call.head] :])
    return {name for arg in wholes for name in names_in(arg)}


def _with_counts(kind: FormulaKind, names: set[str]) -> FormulaKind:
    counts = {name: _COUNT for name in kind.variables if name in names}
    return replace(kind, variables={**kind.variables, **counts}) if counts else kind


def _judged_as_counts(
    kind: FormulaKind, key: Expr, response: Response[Expr], wrong: Judgement
) -> Judgement:
    """Judge again with whole-number variables an answer that is wrong for real ones."""
    needed = _counts_in(response.readings[0])
    usual = _USUAL_COUNTS if isinstance(kind, Expression) else set()
    if (counting := _with_counts(kind, needed or usual)) == kind:
        return wrong
    judgement = counting.judge(key, response)
    if judgement.fit == Fit.WRONG:
        return judgement if needed else wrong
    if needed and heads_in(key) <= _SMOOTH:
        return judgement
    names = [x for x, domain in counting.variables.items() if domain != kind.variables[x]]
    options = " ".join(f'--var "{name}:{_COUNT}"' for name in names)
    reason = f"it may equal the key only for whole numbers: if those are meant, give {options}"
    return Judgement(Fit.UNSURE, judgement.read_as, reason)
