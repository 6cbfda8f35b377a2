"""General rules that are written as reminders: about any state s, or summed over actions."""

import re
from collections.abc import Iterator

from quizrl.notation.names import Scope
from quizrl.working.statements import EQUALS

_OPERATOR = re.compile(r"[Σ∑]|(?<![A-Za-z])(?:sum|(?:arg)?max\s*[_ₐ]|E[\s_{}\\a-zπ]*\[)")
_ANY = r"\s*[sSaA](?:'|_?\{?t(?:\s*\+\s*1)?\}?)?\s*"
_OF_ANY_STATE = re.compile(
    rf"[^\s=+*/()\[\]-]*\*?[(\[](?:[^()\[\]|]*\|)?(?=\s*[sS]){_ANY}(?:,{_ANY})*[)\]]"
)
_OVER_ANY = re.compile(r"_[{(]?\s*(?:[as]\b|t\s*\+)|[ₐₛ]")
_A_VALUE = re.compile(r"(?<![\w^])(?:[2-9]|[0-9]*\.[0-9]|[0-9]{2})")


def without_rules(text: str, scope: Scope, has_problem: bool) -> str:
    """The statement with blanks in place of each member that is a general rule, and its sign."""
    starts = list(_signs(text))
    if not starts:
        return text
    is_general = has_problem and _is_of_any_state(text[: starts[0]], scope)
    kept = text[: starts[0]]
    for start, end in zip(starts, [*starts[1:], len(text)], strict=True):
        member = text[start:end]
        if _OPERATOR.search(member):
            is_rule = _is_of_any_state(member, scope) or bool(_OVER_ANY.search(member))
        else:
            is_rule = is_general and _is_of_any_state(member, scope)
        kept += " " * len(member) if is_rule and not _A_VALUE.search(member) else member
    return kept


def _signs(text: str) -> Iterator[int]:
    """The offsets of the equals signs that no bracket holds."""
    for found in EQUALS.finditer(text):
        before = text[: found.start()]
        if sum(map(before.count, "([{")) == sum(map(before.count, ")]}")):
            yield found.start()


def _is_of_any_state(text: str, scope: Scope) -> bool:
    return any(not scope.find(name) for name in _OF_ANY_STATE.findall(text))
