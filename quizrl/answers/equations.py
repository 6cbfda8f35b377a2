"""The kind `equation`: the key rearranged, or times a factor that is never zero, is right."""

from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cached_property

from quizrl.answers.equation_matching import match_equation
from quizrl.answers.expressions import domains_in
from quizrl.answers.formula_kind import Domains, FormulaKind
from quizrl.answers.kind import Rules
from quizrl.answers.text.chains import chain
from quizrl.answers.verdicts import Match, Response
from quizrl.notation.domains import sample_points
from quizrl.notation.evaluate import WORK, Evaluator, Point
from quizrl.notation.linear import degree
from quizrl.notation.names import Scope
from quizrl.notation.parser import read
from quizrl.notation.printer import tex
from quizrl.notation.tokens import Unreadable, tokenize
from quizrl.notation.tree import Expr, Name, Op, difference, names_in, op, substitute


@dataclass(frozen=True, kw_only=True)
class Equation(FormulaKind):
    name = "equation"
    subject: str = ""  # the name that a bare expression is the right side of
    boxed: bool = False  # the paper prints "subject =", so `a = b` may be a chain after that
    known: Mapping[str, str] = field(default_factory=dict)  # variables whose value may be put in

    @classmethod
    def rules_for(cls, key: str, variables: Domains, rules: Rules) -> Rules:
        rules = super().rules_for(key, variables, rules)
        match tokenize(key, Scope(map(Name, rules["variables"]))):
            case [first, sign, *_] if isinstance(first.node, Name) and sign.kind == "=":
                return {"subject": first.node.text} | rules
        return rules

    def readings(self, text: str) -> list[Expr]:
        *earlier, last = chain(self.tokens(text))
        for member in earlier[1:]:
            if len(member) == 1 and isinstance(member[0].node, Name) and not member[0].node.value:
                raise Unreadable("this holds several equations: give one", member[0].start)
        rights = self.values(last)
        lefts = self.values(earlier[0]) if earlier and earlier[0] else []
        if not lefts or (self.boxed and self.continues_the_box(lefts[0], rights[0])):
            if not self.subject:
                raise Unreadable("an equation is asked for: write both of its sides")
            lefts = [Name(self.subject)]
        readings: list[Expr] = [op("=", a, b) for a in lefts[:2] for b in rights]
        # Among linear unknowns, `1/2(2 + v)` has only one fair reading.
        unknowns = [name for name, domain in self.variables.items() if domain == "real"]
        linear = [r for r in readings if degree(r, unknowns) == 1] if len(readings) > 1 else []
        return linear or readings

    def read_bare(self, text: str) -> Response[Expr]:
        """In an exam, `v(A) = 2 + 0.5v(B) = 7` is not wrong merely for going on to a number."""
        response = super().read_bare(text)
        before, _, last = text.rpartition("=")
        if not (self.boxed and before) or any(map(str.isalpha, last)):
            return response
        return response.or_perhaps(*self.readings_if_any(before))

    def continues_the_box(self, first: Expr, last: Expr) -> bool:
        """Whether `first = last` only simplifies the right side."""
        if self.subject not in names_in(first - last):
            return not isinstance(first, Name) or first.text not in self.variables
        with suppress(ArithmeticError):
            points, evaluate = sample_points(self.variables, 4), Evaluator(WORK // 10)
            return not any(evaluate(first - last, point).number for point in points)
        return False

    def near_misses(self, key: Expr) -> list[Expr]:
        assert isinstance(key, Op)
        return [op("=", key.args[0], key.args[1] + 1)]

    def checked_value(self, key: Expr) -> Expr:
        return difference(key)

    def in_box(self, value: Expr) -> str:
        match value:
            case Op("=", (Name(left), right)) if self.boxed and left == self.subject:
                return f"${tex(right)}$"
        return self.markdown(value)

    def captioned(self, caption: str, value: Expr) -> str:
        return self.markdown(value)

    def match(self, key: Expr, answer: Expr, evaluate: Evaluator) -> Match:
        key, answer = self._with_known(key), self._with_known(answer)
        return match_equation(key, answer, domains_in(self.variables, key, answer), evaluate)

    def is_far(self, key: Expr, answer: Expr) -> bool:
        """Linear equations are the same only if one is a constant times the other."""
        f, g = (difference(self._with_known(x)) for x in (key, answer))
        unknowns, evaluate = list(self.variables), Evaluator(WORK // 10)
        with suppress(ArithmeticError):
            if degree(f, unknowns) == degree(g, unknowns) == 1:
                a, b, c, d = (evaluate(x, at) for at in self._two_points for x in (f, g))
                is_exact = a.exact and b.exact and c.exact and d.exact
                return is_exact and a.number * d.number != b.number * c.number
        return False

    @cached_property
    def _two_points(self) -> list[Point]:
        return sample_points(self.variables, 2)

    @cached_property
    def _known_values(self) -> dict[str, Expr]:
        known = {} if self.subject in self.known else self.known
        return {name: read(value) for name, value in known.items()}

    def _with_known(self, equation: Expr) -> Expr:
        return substitute(equation, self._known_values) if self._known_values else equation
