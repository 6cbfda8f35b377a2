"""The user's MDP as a problem: its values, action values and sweeps."""

from collections.abc import Iterator, Mapping
from typing import Any

from quizrl.errors import InputError
from quizrl.mdp.chains import Divergence, ExtendedValue, MarkovChain
from quizrl.mdp.letters import PosedLetters
from quizrl.mdp.model import MDP, Policy
from quizrl.mdp.problem import PosedMDP, in_one_symbol
from quizrl.mdp.regions import Formula
from quizrl.mdp.report import iterations
from quizrl.mdp.report.letters import equations
from quizrl.notation.inputs import read, read_option, read_table
from quizrl.notation.names import canonical
from quizrl.notation.symbols import symbol
from quizrl.notation.tree import INFINITY, ZERO, Expr, Name, Num, Rational, joined, times, total
from quizrl.reading.chains import Chain
from quizrl.theory.bellman.backups import Backup, action_values, evaluate_policy, state_names
from quizrl.theory.dp.sweeps import SWEEPS
from quizrl.theory.policies.optimal import optimal_values
from quizrl.working.problem import Case, SolvedProblem
from quizrl.worksheet import Sheet, Worksheet

MAX_SWEEPS = 100

_SMALL = 12  # states. With more, a wrong equation is not followed through
_VALUES = frozenset({"v", "V", "U", "q", "Q", "pi"})


def problem_of(
    posed: PosedMDP | PosedLetters, settings: Mapping[str, Any], chains: list[Chain], title: str
) -> SolvedProblem:
    """In letters, only a policy's values are compared."""
    if isinstance(posed, PosedLetters) and posed.policy:
        return _in_letters(posed, title)
    return MDPCases(in_one_symbol(posed), settings, chains).problem(title)


def _in_letters(posed: PosedLetters, title: str) -> SolvedProblem:
    [found], mdp = posed.candidates, posed.mdp

    def solve(sheet: Sheet) -> None:
        for state, row in found.q.items():
            sheet.fact(f"v_pi({state})", found.v[state])
            for action, value in row.items():
                sheet.fact(f"q_pi({state},{action})", value)

    case = Case(
        Worksheet(solve, Sheet.plain()),
        givens={} if posed.gamma is None else {"gamma": Num(posed.gamma)},
        facts={f"v_pi({state})": ZERO for state in mdp.outline.terminal},
        relations={f"v_pi({state})": side for state, side in equations(posed).items()},
    )
    variables = dict.fromkeys(posed.symbols, "(0,1)")
    return SolvedProblem([case], title, False, variables, {"U": "V"}, notes=_notes(mdp.outline))


def _notes(mdp: MDP) -> list[str]:
    return [note.replace("`", "") for note in mdp.notes]


class MDPCases:
    """Only what the working names is solved, since an MDP may be large."""

    def __init__(self, posed: PosedMDP, settings: Mapping[str, Any], chains: list[Chain]) -> None:
        mdp = posed.mdp
        sweep = read("sweep", read_option, settings.get("sweep", SWEEPS[0]), SWEEPS)
        self.posed, self.in_place = posed, sweep == "in-place"
        if (start := settings.get("start", {})) == "rewards":
            best = {s: max(mdp.mean_reward(s, a) for a in mdp.actions(s)) for s in mdp.states}
            start = MarkovChain(mdp, posed.policy).R if posed.policy else best
        self.start = read("start", read_table, start)
        self.gamma = Name("gamma", None if posed.gamma is None else Num(posed.gamma))
        self.policy = posed.policy or mdp.only_policy()
        written = [(x, chain.stage) for chain in chains for x in chain.symbols]
        said = {index.casefold() for x, _ in written for index in x.indices}
        is_small = len(mdp.states) <= _SMALL
        self.named = [x for x in mdp.states if is_small or canonical(x).casefold() in said]
        values = [(x, x.time or k * (not x.label)) for x, k in written if x.letter in _VALUES]
        times_ = [int(time) for _, time in values if time.isdigit() and len(time) < 4]
        self.sweeps = max((time for time in times_ if time <= MAX_SWEEPS), default=-1)
        self.has_q_sweeps = any(time and x.letter in "qQ" for x, time in values)
        labels = {"*" if "*" in x.label or not self.policy else "pi" for x, k in values if not k}
        self.labels = sorted(labels or ([] if values else ["pi" if self.policy else "*"]))
        self.conventions = [("sweep", SWEEPS[1])] * (self.sweeps > 0 and "sweep" not in settings)
        self.conventions += [("start", "rewards")] * (self.sweeps >= 0 and not self.start)

    def case(self) -> Case:
        mdp, facts, relations = self.posed.mdp, dict[str, Expr](), dict[str, Expr]()
        letters = [*(f"v_{x}" for x in self.labels), *(f"V_{k}" for k in range(self.sweeps + 1))]
        facts |= {f"{letter}({state})": ZERO for letter in letters for state in mdp.terminal}
        if self.sweeps >= 0:
            facts |= {f"V_0({s})": Num(self.start.get(s, Rational(0))) for s in mdp.states}
        for state in self.named:
            facts |= _model(mdp, self.policy, state)
            for label in self.labels:
                relations |= self._relations(state, label)
        givens = {"gamma": self.gamma.value} if self.gamma.value else {}
        sheet = Worksheet(self._solve, Sheet.plain())
        return Case(sheet, givens=givens, facts=facts, relations=relations)

    def problem(self, title: str) -> SolvedProblem:
        symbol_ = self.posed.symbol
        variables = {symbol_: "(0,1)" if symbol_ == "gamma" else "real"} if symbol_ else {}
        cases, letters = [self.case()], {"U": "V"}
        notes = _notes(self.posed.mdp)
        return SolvedProblem(cases, title, False, variables, letters, self.conventions, notes=notes)

    def _solve(self, sheet: Sheet) -> None:
        mdp = self.posed.mdp
        if self.sweeps > 0:
            swept = iterations.swept(sheet, self.posed, self.sweeps, self.in_place, self.start)
            for number, old in enumerate(swept[:-1] if self.has_q_sweeps else (), start=1):
                for state in self.named:
                    action_values(sheet, Backup(mdp, self.gamma, old), state, f"Q_{number}")
        for label in self.labels:
            q = self._values(sheet, label, None if label == "*" else self.policy)
            for state, options in q.items() if not self.posed.symbol else ():
                if all(isinstance(option.value, Num) for option in options.values()):
                    sheet.argmax(f"pi_*({state})" if label == "*" else f"pi'({state})", options)

    def _values(
        self, sheet: Sheet, label: str, policy: Policy | None
    ) -> Mapping[str, Mapping[str, Name]]:
        """Record v and q, as steps that follow from each other wherever they do."""
        posed = PosedMDP(self.posed.mdp, self.posed.gamma, policy)
        mdp, gamma = posed.mdp, self.gamma
        is_plain = not posed.symbol and not (posed.gamma == 1 and posed.plan.chain.loops)
        if is_plain and len(mdp.states) <= _SMALL:
            if not policy:
                return optimal_values(sheet, mdp, gamma)
            backup = Backup(mdp, gamma, evaluate_policy(sheet, mdp, gamma, policy))
            return {state: action_values(sheet, backup, state) for state in self.named}
        known = solved_values(posed, label)
        for name, value in known.items():
            if symbol(name).letter == "v" or symbol(name).arguments[0] in self.named:
                sheet.fact(name, value)
        names = {s: {a: f"q_{label}({s},{a})" for a in mdp.actions(s)} for s in self.named}
        return {s: {a: Name(x, known.get(x)) for a, x in row.items()} for s, row in names.items()}

    def _relations(self, state: str, label: str) -> dict[str, Expr]:
        """v from q, and for values that were not worked out as steps, q from v."""
        mdp = self.posed.mdp
        q = {a: Name(f"q_{label}({state},{a})") for a in mdp.actions(state)}
        shares = (self.policy or {}).get(state, {})
        mean = total(times(share, q[action]) for action, share in shares.items())
        v = joined("max", list(q.values())) if label == "*" else mean
        backup = Backup(mdp, self.gamma, state_names(mdp, f"v_{label}"))
        actions = {name.text: backup.action(state, a)[0] for a, name in q.items()}
        return {f"v_{label}({state})": v, **actions}


def solved_values(posed: PosedMDP, label: str) -> dict[str, Expr]:
    """v and q by their names, leaving out those that do not exist or have several formulas."""
    if posed.exceeded_limit:
        raise InputError(posed.exceeded_limit)
    found: dict[str, set[Expr | None]] = {}
    for solved in posed.regions if posed.symbol else [posed.plan]:
        for state, row in solved.q.items():
            named = {f"q_{label}({state},{action})": value for action, value in row.items()}
            for name, value in {f"v_{label}({state})": solved.v[state], **named}.items():
                found.setdefault(name, set()).add(_tree(value, posed.symbol))
    return {name: tree for name, (tree, *others) in found.items() if tree and not others}


def _tree(value: ExtendedValue | Formula, variable: str) -> Expr | None:
    if isinstance(value, Divergence):
        return {1: INFINITY, -1: -INFINITY, None: None}[value.sign]
    return Num(value) if isinstance(value, Rational) else value.tree(variable)


def _model(mdp: MDP, policy: Policy | None, state: str) -> Iterator[tuple[str, Expr]]:
    """pi(a|s), r(s,a), p(s'|s,a), and r(s,a,s') where that is one number."""
    for action, outcomes in mdp.transitions[state].items():
        if policy:
            yield f"pi({action}|{state})", Num(policy[state].get(action, Rational(0)))
        yield f"r({state},{action})", total(times(o.probability, mdp.reward(o)) for o in outcomes)
        for target in dict.fromkeys(outcome.state for outcome in outcomes):
            ways = [outcome for outcome in outcomes if outcome.state == target]
            yield f"p({target}|{state},{action})", total(o.probability for o in ways)
            if len(set(map(mdp.reward, ways))) == 1:
                yield f"r({state},{action},{target})", mdp.reward(ways[0])
