"""Variables that nobody declared, and that must be whole numbers, as the N of `C(N,2)` must."""

from dataclasses import replace

from quizrl.answers.kind import Fit, Judgement, Response
from quizrl.answers.mathematics import Mathematics
from quizrl.notation.tree import Expr, Op, heads_in, names_in, walk

_COUNT = "integer>=1"
_FIRST_WHOLE = {"factorial": 0, "binomial": 0, "B": 0, "sum": 2, "prod": 2}  # of its arguments
_USUAL_COUNTS = frozenset({"N", "n", "M", "k"})
_SMOOTH = frozenset({"+", "-", "*", "/", "^", "e", "exp", "pi", "ln", "log", "=", "[]", "{}"})


def counts_in(tree: Expr) -> set[str]:
    calls = (node for node in walk(tree) if isinstance(node, Op) and node.head in _FIRST_WHOLE)
    return {
        x for call in calls for arg in call.args[_FIRST_WHOLE[call.head] :] for x in names_in(arg)
    }


def with_counts(kind: Mathematics, names: set[str]) -> Mathematics:
    counts = {name: _COUNT for name in kind.variables if name in names}
    return replace(kind, variables={**kind.variables, **counts}) if counts else kind


def for_counts(
    kind: Mathematics, key: Expr, response: Response[Expr], wrong: Judgement
) -> Judgement:
    """A second look at an answer that is wrong for real variables, but may be meant for counts."""
    needed = counts_in(response.readings[0])
    counting = with_counts(kind, needed or set(_USUAL_COUNTS if kind.name == "expression" else ()))
    if counting == kind:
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
