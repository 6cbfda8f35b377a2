"""The constants that a statement shows, such as `$\\gamma = 0.9$`, for use in numeric answers.

They are found once, when a variant is made, and are stored with each box's kind. Only what the
student can read is looked at, so they say nothing of a key.
"""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from functools import lru_cache

from quizrl.answers import Number
from quizrl.bank.question import Question
from quizrl.notation.names import GREEK, canonical
from quizrl.notation.printer import text
from quizrl.notation.symbols import symbol

_FORMULA = re.compile(r"(?<!\\)\$+(.+?)(?<!\\)\$+", re.DOTALL)
_NAME = r"(\\[A-Za-z]+|[^\W\d_])(?:_(\w|\{\w+\}|\{?\\(?:text|mathrm)\{\w+\}\}?))?\s*="
_EQUATION = re.compile(rf"\s*{_NAME}(.*)", re.DOTALL)
_BETWEEN = re.compile(r"[,;](?:\s|\\[ ,;]|\\q?quad)*(?=[^,;=]+=)")
_NUMBER = Number(any_case=False)


def shown_constants(question: Question) -> Iterator[dict[str, str]]:
    """For each part, the names that its answers may use, with their values as they are printed.

    A name is left out if any part asks for it. It is left out from the first part on that gives it
    another value, or that asks for its namesake, as `N_2` is of `N`.
    """
    equations = _equations(question.statement)
    constants = {name: value for name, value in equations if value}
    if constants:
        asked = ((step, "") for part in question.parts for step, _ in part.boxes)
        constants = _uncontradicted(constants, (*equations, *asked))
    for part in question.parts:
        if constants:
            stated = _equations(part.prompt) + _equations(part.caption or "")
            namesakes = ((symbol(step).stem, "") for step, _ in part.boxes)
            constants = _uncontradicted(constants, (*stated, *namesakes))
        yield constants


def _uncontradicted(
    constants: dict[str, str], equations: Iterable[tuple[str, str]]
) -> dict[str, str]:
    values = defaultdict[str, set[str]](set)
    for name, value in equations:
        values[canonical(name)].add(value)
    return {name: x for name, x in constants.items() if values[canonical(name)] <= {x}}


def _equations(markdown: str) -> tuple[tuple[str, str], ...]:
    formulas = (x for x in _FORMULA.findall(markdown) if "=" in x)
    return tuple(filter(None, (_equation(x) for y in formulas for x in _BETWEEN.split(y))))


@lru_cache(maxsize=4096)
def _equation(latex: str) -> tuple[str, str] | None:
    """The name and value of `R_1 = 2`. The value is empty unless it is one plain number."""
    if not (found := _EQUATION.fullmatch(latex)):
        return None
    letter, subscript = canonical(found[1]), re.sub(r"\\\w+|[{}]", "", found[2] or "")
    if len(letter) > 1 and letter not in GREEK:
        return None
    readings = _NUMBER.readings_if_any(_NUMBER.cleaned(found[3]))
    value = text(readings[0]) if len(readings) == 1 and "=" not in found[3] else ""
    return f"{letter}_{subscript}".rstrip("_"), value
