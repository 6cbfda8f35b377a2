"""Inequalities and equations in one variable, each of which must follow from the one before."""

from collections import deque
from collections.abc import Iterable, Iterator, Mapping

from quizrl.answers import Condition, Fit
from quizrl.notation.domains import read_domain
from quizrl.notation.evaluate import Evaluator
from quizrl.notation.printer import approximation, text
from quizrl.notation.regions import is_true, solve, written
from quizrl.notation.tree import INFINITY, Expr, Name, Op, joined, lift, names_in, op, substitute
from quizrl.working.context import Context
from quizrl.working.messages import carried, wrong
from quizrl.working.reading import Chain
from quizrl.working.report import AGREES, ARITHMETIC_ONLY, GIVEN, Finding
from quizrl.worksheet import Step

_MOST_JOINED = 4
_POSITIVE = ("N", "n", "m", "M", "epsilon", "delta")
_USUAL_DOMAINS = {"gamma": "[0,1)"} | dict.fromkeys(_POSITIVE, "(0,oo)")


class Conditions:
    def __init__(self, context: Context) -> None:
        self.ledger, self.following = context.ledger, context.following
        self.latest: dict[str, tuple[Expr, int]] = {}  # by variable, with its mistake's line
        self._met: dict[str, deque[tuple[Expr, int]]] = {}  # solved ones, which a line may join
        self.unanswered: set[str] = set()  # variables that have had no value since their condition
        self._asked = context.problem.conditions
        self.variables = {x for key in self._keys(self._asked) for x in names_in(key)}

    def forget(self, variable: str) -> None:
        self.latest.pop(variable, None)
        self._met.pop(variable, None)

    def _keys(self, steps: Mapping[str, Step]) -> list[Expr]:
        values = (steps[name].value for name in self._asked if name in steps)
        return [value for value in values if isinstance(value, Expr)]

    def _domain(self, variable: str) -> str:
        return self.ledger.domains.get(variable) or _USUAL_DOMAINS.get(variable, "real")

    def _among(self, variable: str, keys: Iterable[Expr], stated: Expr) -> bool:
        """Whether it holds just where one of the keys does. An equation may give a key's ends."""
        kind = Condition(variables={variable: self._domain(variable)})
        fitting = (_ends(x) if _is_equation(stated) else x for x in keys if variable in names_in(x))
        # Either may be the one that has to be searched, around the other's ends.
        pairs = (pair for key in fitting for pair in ((key, stated), (stated, key)))
        return any(kind.match(*pair, Evaluator()).fit >= Fit.UNSURE for pair in pairs)

    def judge(self, chain: Chain, relation: Expr, variable: str) -> Finding:
        ledger = self.ledger
        stated, own = ledger.filled(relation), ledger.filled(ledger.own(relation))
        if self._among(variable, [op("<", Name(variable), INFINITY)], stated):
            return GIVEN  # it only restates the domain
        finding, origin = self._finding(chain, stated, own, variable)
        self.latest[variable] = own if origin else stated, origin
        self.unanswered.add(variable)
        if _is_solved(self.latest[variable][0]):
            self._met.setdefault(variable, deque(maxlen=_MOST_JOINED)).append(self.latest[variable])
        if origin == chain.line:
            ledger.last_mistake = origin
        return finding

    def is_rearranged(self, before: Expr, after: Expr, variable: str) -> bool:
        """Whether two conditions agree on the variable, at two values of their other names."""
        others = sorted(set(names_in(after)) - {variable})
        for shift in (2, 5):
            sizes = {x: lift(shift + i) for i, x in enumerate(others)}
            at = {x: size if len(x) == 1 else size / 37 for x, size in sizes.items()}
            if not self._among(variable, [substitute(before, at)], substitute(after, at)):
                return False
        return True

    def _finding(self, chain: Chain, stated: Expr, own: Expr, variable: str) -> tuple[Finding, int]:
        """The finding, and the line of the mistake in the condition, or 0."""
        keys, mistake = self._keys(self._asked), self.ledger.last_mistake
        if self._among(variable, keys, stated):
            return AGREES, 0
        fitting = (n for x, n in self._sources(variable) if self._among(variable, [x], own))
        origin = next(fitting, None)
        implied = self._keys(self.following.steps) if mistake else []
        if origin or self._among(variable, implied, own):
            return carried(origin or mistake), origin or mistake
        is_claim = variable in self.variables and not _is_equation(stated) and _is_solved(stated)
        before, _ = self.latest.get(variable, (None, 0))
        if chain.about or is_claim:
            key = self._asked[chain.about].value if chain.about else keys[-1]
            right = f"The problem has {self._solved(variable, key)}."
        elif origin == 0:
            return ARITHMETIC_ONLY, 0
        elif before is None or _is_solved(before):
            return GIVEN, 0
        else:
            right = f"The condition before it gives {self._solved(variable, before)}."
        reason = "This holds for other values than it should."
        return wrong(reason, right, chain.members[1].at), chain.line

    def _sources(self, variable: str) -> Iterator[tuple[Expr, int]]:
        """What a condition may follow from: the one before it, or the solved ones together."""
        if variable in self.latest:
            yield self.latest[variable]
        if len(met := self._met.get(variable, ())) > 1:
            origin = min((line for _, line in met if line), default=0)
            yield joined("and", [condition for condition, _ in met]), origin

    def answer(self, chain: Chain, variable: str) -> Finding | None:
        """A value must be a root of the equation before it, or within the bound before it.

        Any value may be tried, and gamma may be set to any that is not near the bound.
        """
        ledger, last = self.ledger, chain.members[-1]
        condition, origin = self.latest[variable]
        ends = _ends(self._solution(variable, condition))
        points = [x for relation in _relations(ends) for x in relation.args if x != Name(variable)]
        is_first = variable in self.unanswered and variable != "gamma"
        self.unanswered.discard(variable)
        is_within = is_true(substitute(condition, {variable: ledger.value(last.tree)}), Evaluator())
        if _is_equation(condition):
            fits = any(ledger.agree(x, last.tree, last.sign == "≈") for x in points)
        elif chain.is_trial:
            return None
        elif any(self._is_rounded(x, last.tree) for x in points):
            fits = is_within
        elif is_within or not is_first:
            return None
        else:
            fits = any(ledger.agree(x, last.tree, chain.members[0].sign == "≈") for x in points)
        if not fits:
            right = f"That gives {self._solved(variable, condition)}."
            return wrong("This does not satisfy the condition before it.", right, last.at)
        return carried(origin) if origin else ARITHMETIC_ONLY

    def _is_rounded(self, end: Expr, whole: Expr) -> bool:
        x, n = self.ledger.number(end), self.ledger.number(whole)
        return x is not None and n is not None and n.q == 1 and abs(x - n) < 1 < x

    def _solution(self, variable: str, condition: Expr) -> Expr:
        domain = read_domain(self._domain(variable))
        return written(solve(condition, variable, domain, Evaluator(), ()), variable, domain)

    def _solved(self, variable: str, condition: object) -> str:
        assert isinstance(condition, Expr)
        return text(_with_decimals(self._solution(variable, condition)))


def _relations(condition: Expr) -> list[Op]:
    assert isinstance(condition, Op)
    if condition.head in ("and", "or"):
        return [relation for arg in condition.args for relation in _relations(arg)]
    return [condition]


def _is_equation(condition: Expr) -> bool:
    return all(relation.head == "=" for relation in _relations(condition))


def _is_solved(condition: Expr) -> bool:
    return all(
        len(names_in(x)) == 1 and any(isinstance(side, Name) for side in x.args)
        for x in _relations(condition)
    )


def _ends(condition: Expr) -> Expr:
    """Where the sides of any of its relations are equal."""
    return joined("or", [Op("=", relation.args) for relation in _relations(condition)])


def _with_decimals(solved: Expr) -> Expr:
    if isinstance(solved, Op) and names_in(solved):
        return Op(solved.head, tuple(map(_with_decimals, solved.args)))
    return solved if len(text(solved)) < 16 else approximation(solved) or solved
