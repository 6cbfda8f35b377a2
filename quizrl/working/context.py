"""One problem, or none, and all that the working has established under it."""

from quizrl.notation.tree import Expr, Num, Rational
from quizrl.working.following import Following
from quizrl.working.formulas import Formulas
from quizrl.working.ledger import Ledger
from quizrl.working.problems.problem import Problem
from quizrl.working.scope import Names


class Context:
    def __init__(self, problem: Problem, scope: Names, right: dict[str, Expr]) -> None:
        self.problem, self.scope = problem, scope
        self.ledger = Ledger(right, problem.variables)
        self.formulas = Formulas(self.ledger)
        self.following = Following(self.ledger, problem, scope)

    def own_values(self) -> dict[str, Expr]:
        """Of the student's own names."""
        right, values = self.ledger.right, self.problem.values
        return {name: x for name, x in right.items() if name != "gamma" and name not in values}

    def under(self, problem: Problem, gamma: Rational | None) -> "Context":
        """Begin again with this problem. The student's own names stay."""
        own = self.own_values()
        new = Context(problem, Names(problem, list(own), self.scope.stated), own | problem.values)
        new.formulas.inherit(self.formulas, own)
        roundings = new.ledger.roundings
        if gamma is not None:
            roundings.exact |= {Num(1 - gamma), *(Num(gamma**n) for n in range(1, 9))}
            new.formulas.set_gamma(Num(gamma))
        roundings.exact |= {x for x in new.ledger.right.values() if isinstance(x, Num)}
        roundings.terms |= {Num(abs(x)) for x in problem.terms}
        return new
