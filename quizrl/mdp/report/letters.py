"""A solved MDP in letters, for people and as data."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import Any

from quizrl.mdp.diagram import MOST_DRAWN, arrows_figure
from quizrl.mdp.letters import Candidate, PosedLetters
from quizrl.mdp.model import outcome_count
from quizrl.mdp.policy_file import write_policy
from quizrl.mdp.report.cells import LEFT_OUT, mixture, name
from quizrl.mdp.report.values import FULL, ReportView
from quizrl.notation.polynomials import load_sympy
from quizrl.notation.printer import tex
from quizrl.notation.symbolic import to_sympy
from quizrl.notation.tree import Expr, Name, Num, times, total, walk
from quizrl.render.document import Block, Heading
from quizrl.render.figures import listing, table

_LONGEST = 150  # nodes of a formula, past which only --full shows it


@dataclass(frozen=True)
class LetterReport:
    problem: PosedLetters
    view: ReportView = field(default_factory=ReportView)

    def values(self) -> dict[str, Any]:
        """As SymPy objects. An optimal value is the greatest of the policies' values."""
        mdp, every = self.problem.mdp, self.problem.candidates
        values = {state: _greatest([x.v[state] for x in every]) for state in mdp.arrows}
        return values | dict.fromkeys(mdp.outline.terminal, load_sympy().S.Zero)

    def q(self) -> dict[str, dict[str, Any]]:
        rows, every = self.problem.mdp.arrows.items(), self.problem.candidates
        return {s: {a: _greatest([x.q[s][a] for x in every]) for a in row} for s, row in rows}

    def policies(self) -> list[dict[str, Any]]:
        """Each policy that may be optimal, with its values and conditions as SymPy objects."""
        return [
            {
                "policy": {state: next(iter(row)) for state, row in write_policy(x.policy).items()},
                "optimal_if": [load_sympy().Ge(to_sympy(gap), 0) for gap in x.conditions],
                "values": {state: to_sympy(value) for state, value in x.v.items()},
            }
            for x in ([] if self.problem.policy else self.problem.candidates)
        ]

    def notes(self) -> list[str]:
        problem, told = self.problem, list(self.problem.mdp.outline.notes)
        every = (x for row in problem.mdp.arrows.values() for xs in row.values() for x in xs)
        if any(not isinstance(arrow.probability, Num) for arrow in every):
            who = "the policy" if problem.policy else "every policy"
            ends = f", and {who} is sure to end" if problem.gamma == 1 else ""
            told.append(f"This holds wherever each probability is between 0 and 1{ends}.")
        return told

    def data(self) -> dict[str, Any]:
        gamma = self.problem.gamma
        data = {
            "gamma": "symbolic" if gamma is None else gamma,
            "letters": list(self.problem.mdp.letters),
            "values": self.values(),
            **({} if self.problem.policy else {"policies": self.policies()}),
            "q": self.q(),
        }
        return {key: _as_text(item) for key, item in data.items()} | {"notes": self.notes()}

    def blocks(self) -> Iterator[Block]:
        blocks = [*self._evaluation()] if self.problem.policy else [*self._optimum()]
        yield from (*blocks, *self.notes())
        if any(LEFT_OUT in str(block) for block in blocks):
            yield f"Some formulas are left out, for their length. {FULL}"

    def document(self) -> Iterator[Block]:
        mdp = self.problem.mdp
        if outcome_count(mdp.arrows) <= MOST_DRAWN:
            yield from (Heading("The MDP"), arrows_figure(mdp.arrows, mdp.outline.terminal))
        yield from self.blocks()

    def _heading(self, what: str) -> Heading:
        letters = listing([f"${tex(Name(letter))}$" for letter in self.problem.mdp.letters])
        gamma = self.problem.gamma
        discount = r"0 \le \gamma < 1" if gamma is None else rf"\gamma = {tex(gamma)}"
        return Heading(f"{what} in {letters}, for ${discount}$")

    def _evaluation(self) -> Iterator[Block]:
        problem, [found] = self.problem, self.problem.candidates
        if self.view.shows_working(problem.mdp.outline):
            yield Heading("The Bellman equations")
            yield from (self._line(f"v_pi({s})", x) for s, x in equations(problem).items())
        pairs = [(s, a, x) for s, row in found.q.items() if len(row) > 1 for a, x in row.items()]
        if pairs and (self.view.full or len(pairs) <= 12):
            yield Heading("Action values")
            yield from (self._line(f"q_pi({s},{a})", x) for s, a, x in pairs)
        policy = f"the policy {name(problem.policy_name)}" if problem.policy_name else "the policy"
        yield self._heading(f"Values of {policy}" if problem.policy_name or pairs else "Values")
        yield from (self._line(f"v_pi({state})", x) for state, x in found.v.items())

    def _optimum(self) -> Iterator[Block]:
        problem = self.problem
        yield self._heading("Optimal values")
        states = [state for state, row in problem.mdp.arrows.items() if len(row) > 1]
        rows = (
            [str(number), *(mixture(x.policy[state]) for state in states)]
            for number, x in enumerate(problem.candidates, start=1)
        )
        yield table(["Policy", *map(name, states)], rows)
        is_decided = not problem.symbols[1:]
        yield "Each is optimal exactly where its conditions hold" + (
            "." if is_decided else ", which for some may be nowhere."
        )
        for number, found in enumerate(problem.candidates, start=1):
            yield Heading(f"Policy {number}")
            yield from self._conditions(found)
            yield from (self._line(f"v_*({state})", x) for state, x in found.v.items())

    def _conditions(self, found: Candidate) -> Iterator[Block]:
        if not found.conditions:
            yield "It is always optimal, and"
            return
        if found.where is None:
            yield "It is optimal where"
            yield from (rf"$${self._formula(gap)} \ge 0$$" for gap in found.conditions)
        else:
            ranges = _ranges(found.where, tex(Name(self.problem.symbols[0])))
            yield f"It is optimal for {' or '.join(ranges)}."
        yield "There,"

    def _line(self, head: str, value: Expr) -> str:
        return f"$${tex(Name(head))} = {self._formula(value)}$$"

    def _formula(self, tree: Expr) -> str:
        is_shown = self.view.full or len(walk(tree)) <= _LONGEST
        return tex(tree) if is_shown else rf"\text{{{LEFT_OUT}}}"


def equations(problem: PosedLetters) -> dict[str, Expr]:
    """The right side of each state's Bellman equation."""
    assert problem.policy
    arrows, gamma = problem.mdp.arrows, Name("gamma") if problem.gamma is None else problem.gamma

    def backup(state: str, action: str) -> Expr:
        return total(
            times(p, reward + times(gamma, Name(f"v_pi({to})")) if to in arrows else reward)
            for p, to, reward in arrows[state][action]
        )

    shares = problem.policy.items()
    return {s: total(times(p, backup(s, a)) for a, p in row.items()) for s, row in shares}


def _ranges(where: Any, letter: str) -> Iterator[str]:
    """A SymPy set of closed intervals and points, as inequalities."""
    sympy = load_sympy()

    def end(x: Any) -> str:
        return f"{x.evalf(6)}\\ldots" if x.has(sympy.CRootOf) else str(sympy.latex(x))

    for piece in where.args if where.is_Union else [where]:
        if piece.is_FiniteSet:
            yield from (f"${letter} = {end(x)}$" for x in piece)
            continue
        low = rf"{end(piece.inf)} \le " if piece.inf.is_finite else ""
        high = rf" \le {end(piece.sup)}" if piece.sup.is_finite else ""
        yield f"${low}{letter}{high}$" if low or high else f"any ${letter}$"


def _greatest(trees: Sequence[Expr]) -> Any:
    first, *others = map(to_sympy, dict.fromkeys(trees))
    return load_sympy().Max(first, *others, evaluate=False) if others else first


def _as_text(data: Any) -> Any:
    if isinstance(data, dict):
        return {key: _as_text(item) for key, item in data.items()}
    return list(map(_as_text, data)) if isinstance(data, list) else str(data)
