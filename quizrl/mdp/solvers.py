"""Markov decision processes."""

from collections.abc import Mapping, Sequence
from functools import cached_property
from pathlib import Path
from typing import Any, Literal, NamedTuple, TypeAlias

from quizrl.errors import InputError
from quizrl.mdp.letters import PosedLetters
from quizrl.mdp.problem import pose, read_problem
from quizrl.mdp.report import iterations
from quizrl.mdp.report.data import SympyWriter, thresholds
from quizrl.mdp.report.letters import LetterReport
from quizrl.mdp.report.request import ReportRequest
from quizrl.notation.inputs import read, read_option, read_table, read_whole
from quizrl.notation.tree import Name
from quizrl.render import document
from quizrl.theory.dp.sweeps import SWEEPS
from quizrl.theory.solver import Numeric, solver
from quizrl.worksheet import Sheet

__all__ = ["SolvedMDP", "policy_iteration", "solve_mdp", "sweeps"]

Source: TypeAlias = str | Path | Mapping[Any, Any] | Sequence[Any]  # a file, its text, or its data
PolicyLike: TypeAlias = str | Mapping[Any, Any] | Sequence[Any]  # a name, or each state's actions


class Region(NamedTuple):
    where: Any  # a SymPy Interval, or a FiniteSet of one point
    optimal_actions: Mapping[str, tuple[str, ...]]


class Round(NamedTuple):
    policy: dict[str, dict[str, Any]]
    values: dict[str, Any]
    greedy: Mapping[str, tuple[str, ...]]


class SolvedMDP:
    """Values are SymPy objects, and None where they do not exist. Each is found on first use."""

    def __init__(self, request: ReportRequest) -> None:
        self._request, self._problem = request, request.answered
        self._writer = SympyWriter(self._problem)

    @cached_property
    def values(self) -> dict[str, Any]:
        return self._writer.values()

    @cached_property
    def q(self) -> dict[str, dict[str, Any]]:
        return self._writer.q()

    @property
    def greedy(self) -> Mapping[str, tuple[str, ...]]:
        """Every action of greatest q. With no policy given, these are the optimal actions."""
        return self._problem.plan.greedy

    @property
    def policy(self) -> dict[str, str]:
        """A policy that earns v*, which at gamma = 1 not every greedy one does."""
        self._require_optimal()
        return {state: next(iter(row)) for state, row in self._problem.plan.policy.items()}

    @cached_property
    def regions(self) -> list[Region]:
        """The ranges of the symbol, in order, with their optimal actions."""
        self._require_optimal(with_symbol=True)
        return [Region(self._writer.interval(r), r.best) for r in self._problem.regions]

    @property
    def thresholds(self) -> list[Any]:
        self._require_optimal(with_symbol=True)
        return [end.symbolic for end in thresholds(self._problem.regions)]

    @property
    def P(self) -> Any:
        """The transition matrix of the non-terminal states, in the order of the file."""
        return self._writer.sympy.Matrix(self._writer.matrices(self._request.chain)["P"])

    @property
    def R(self) -> Any:
        return self._writer.sympy.Matrix(self._writer.matrices(self._request.chain)["R"])

    @property
    def rounds(self) -> list[Round]:
        """Each round of `policy_iteration`: its policy, values and greedy actions."""
        write = self._writer
        return [
            Round(
                {s: {a: write.number(p) for a, p in row.items()} for s, row in plan.policy.items()},
                write.vector(plan.v),
                plan.greedy,
            )
            for plan in self._request.plans
        ]

    @property
    def notes(self) -> list[str]:
        """Sentences on how the MDP was read, and on what gamma = 1 has done."""
        return self._request.notes()

    def save(self, path: str | Path) -> None:
        """Write the solution, with its diagram and plot, as .html or .pdf."""
        document.save("Solution", self._request.document(), Path(path))

    def _require_optimal(self, with_symbol: bool = False) -> None:
        if self._problem.policy:
            raise InputError("this is about optimal policies, so leave out `policy`")
        if with_symbol and not self._problem.symbol:
            raise InputError('this needs gamma="symbolic", or an unknown reward')

    def __repr__(self) -> str:
        return "\n".join([f"SolvedMDP({self.values})", *self._problem.mdp.notes])

    def _repr_markdown_(self) -> str:
        return document.as_markdown(list(self._request.blocks()))


class SolvedInLetters:
    """`values` and `q` are SymPy formulas. With no policy given, each is a `Max` over `policies`,
    which lists those that may be optimal: their `policy`, `values` and `optimal_if`.
    """

    def __init__(self, report: LetterReport) -> None:
        self._report, self.notes = report, report.notes()
        self.values, self.q, self.policies = report.values(), report.q(), report.policies()

    def save(self, path: str | Path) -> None:
        """Write the solution, with its diagram, as .html or .pdf."""
        document.save("Solution", self._report.document(), Path(path))

    def __repr__(self) -> str:
        read = self._report.problem.mdp.outline.notes
        return "\n".join([f"SolvedInLetters({self.values})", *read])

    def _repr_markdown_(self) -> str:
        return document.as_markdown(list(self._report.blocks()))


def solve_mdp(
    mdp: Source, gamma: Numeric | None = None, policy: PolicyLike | None = None, **letters: Numeric
) -> SolvedMDP | SolvedInLetters:
    """v and q of the policy or, with none, v*, q* and every optimal action.

    `mdp` may also be Gymnasium's `P`, or the pair of arrays `(P, R)`. `gamma` is the file's unless
    it is given, and may be "symbolic". A keyword such as `r=-0.04` gives a letter a number.
    """
    if isinstance(problem := pose(mdp, gamma, policy, letters), PosedLetters):
        return SolvedInLetters(LetterReport(problem))
    return SolvedMDP(ReportRequest(problem))


def policy_iteration(
    mdp: Source, gamma: Numeric | None = None, policy: PolicyLike | None = None
) -> SolvedMDP:
    """The optimal solution, with the `rounds` from this policy, or from each state's first action.

    An improvement keeps the old action on a tie (Sutton and Barto, section 4.3).
    """
    return SolvedMDP(ReportRequest(read_problem(mdp, gamma, policy), rounds=True))


class _Tables(list[dict[str, Name]]):
    notes: Sequence[str] = ()  # on how the MDP was read


@solver
def sweeps(
    sheet: Sheet,
    mdp: Source,
    count: int,
    gamma: Numeric | None = None,
    policy: PolicyLike | None = None,
    sweep: Literal["synchronous", "in-place"] = "synchronous",
    start: Mapping[str, Numeric] | None = None,
) -> list[dict[str, Name]]:
    """V_0 to V_count of policy evaluation or, with no policy, of value iteration."""
    tables = iterations.swept(
        sheet,
        problem := read_problem(mdp, gamma, policy),
        read("count", read_whole, count, 1, iterations.MAX_SWEEPS),
        read("sweep", read_option, sweep, SWEEPS) == "in-place",
        read("start", read_table, start or {}),
    )
    found = _Tables(tables)
    found.notes = problem.mdp.notes
    return found
