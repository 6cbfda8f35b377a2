"""The values, action values and sweeps of the user's MDP."""

import re
from collections.abc import Iterator, Mapping
from typing import Any

from quizrl.analysis import iterating
from quizrl.analysis.problem import Problem as Posed
from quizrl.errors import InputError, suggestion
from quizrl.notation.inputs import read, read_option, read_table
from quizrl.notation.tokens import Unreadable
from quizrl.notation.tree import (
    INFINITY,
    ZERO,
    Expr,
    Name,
    Num,
    Rational,
    joined,
    names_in,
    substitute,
    times,
    total,
    valued,
)
from quizrl.theory.bellman.backups import Backup, action_values, evaluate_policy, state_names
from quizrl.theory.dp.optimal import optimal_values
from quizrl.theory.dp.sweeps import SWEEPS
from quizrl.theory.mdp.chains import Chain, Endless, Worth
from quizrl.theory.mdp.model import MDP, Policy
from quizrl.theory.mdp.parametric import Formula
from quizrl.working.problems.problem import GAMMA, SWEEP_LABEL, Problem, Use, listed
from quizrl.worksheet import Sheet, Worksheet

MAX_SWEEPS = 100

_SOLVED_AS_A_SYSTEM = 12  # states. With more, a wrong equation is not followed through
_ARGUMENTS = r"[})\]]*\s*[(\[]"
_SWEEP = re.compile(rf"[VvUQq][_^{{(\s]*([0-9]+){_ARGUMENTS}")
_OF_SWEEP = "V_k"  # v(s) under such a label, until it is known which sweep's value is meant
_OPTIMAL = re.compile(rf"[VvUQqπi][_^{{\s]*(\*|\\star|\\ast){_ARGUMENTS}")
_OF_POLICY = re.compile(rf"[VvUQq]([_^{{\s]*(\\?pi|π))?{_ARGUMENTS}|(pi|π)'")
_JOINED_ON = re.compile(r"(?<![A-Za-z])v_?\{?([A-Za-z]\w*)")  # the state of vA or v_A
_INITIAL = re.compile(r"(?<![A-Za-z])[vV]_\{?([A-Z])\b(?!\}?\()")  # V_H, for v(high)
_MAXIMUM = re.compile(r"max.*")
_OPTION = re.compile(r"\b[Qq]_[a-z]{3,}\b(?![(\[])")  # q_wait in a maximum is the student's own
_CELL = re.compile(r"r([0-9]+)c([0-9]+)")
_SUBSCRIPTING = str.maketrans("", "", "_{}")
_SMALL_DIGITS = str.maketrans("₀₁₂₃₄₅₆₇₈₉", "0123456789")


class OfMDP(Problem):
    """Only what the working names is solved, since an MDP may be large."""

    def __init__(self, posed: Posed, settings: Mapping[str, Any], text: str) -> None:
        mdp, text = posed.mdp, text.translate(_SMALL_DIGITS)
        sweep = read("sweep", read_option, settings.get("sweep", SWEEPS[0]), SWEEPS)
        self.posed, self.in_place = posed, sweep == "in-place"
        if (start := settings.get("start", {})) == "rewards":
            best = {s: max(mdp.mean_reward(s, a) for a in mdp.actions(s)) for s in mdp.states}
            start = Chain(mdp, posed.policy).R if posed.policy else best
        self.start = read("start", read_table, start)
        self._gamma = GAMMA if posed.gamma is None else valued("gamma", posed.gamma)
        has_choice = any(len(row) > 1 for row in mdp.transitions.values())
        self.policy = posed.policy or (None if has_choice else mdp.uniform())
        folded = text.casefold().translate(_SUBSCRIPTING)
        self._initials = _by_initial(mdp, _INITIAL.findall(text)) if self.policy else {}
        self.named = [
            x
            for x in mdp.states
            if x.casefold().translate(_SUBSCRIPTING) in folded or x in self._initials.values()
        ]
        counts = (int(digits[:9]) for digits in _SWEEP.findall(text) + SWEEP_LABEL.findall(text))
        self.sweeps = max((count for count in counts if count <= MAX_SWEEPS), default=-1)
        self.has_q_sweeps = bool(re.search(r"[Qq][_^{(\s]*[0-9]", text))
        self.has_model = bool(re.search(rf"([pPrR]|pi|π){_ARGUMENTS}", text))
        self._options = {x for found in _MAXIMUM.findall(text) for x in _OPTION.findall(found)}
        joined_on = self._initials or set(_JOINED_ON.findall(text)) & set(self.named)
        self.indices = ["pi"] if self.policy and (joined_on or _OF_POLICY.search(text)) else []
        if _OPTIMAL.search(text):
            self.indices.append("*")
        super().__init__(Worksheet(self._solve, Sheet.plain()))
        self._name_the_model()
        if self.sweeps > 0:
            self.alternatives.append(("sweep", SWEEPS[not self.in_place]))
        if self.sweeps >= 0 and not self.start:
            self.alternatives.append(("start", "rewards"))

    def _solve(self, sheet: Sheet) -> None:
        mdp = self.posed.mdp
        if self.sweeps > 0:
            swept = iterating.swept(sheet, self.posed, self.sweeps, self.in_place, self.start)
            for number, old in enumerate(swept[:-1] if self.has_q_sweeps else (), start=1):
                for state in self.named:
                    action_values(sheet, Backup(mdp, self._gamma, old), state, f"Q_{number}")
        for index in self.indices:
            q = self._values(sheet, index, None if index == "*" else self.policy)
            for state, options in q.items() if not self.posed.symbol else ():
                if all(isinstance(option.value, Num) for option in options.values()):
                    sheet.argmax(f"pi_*({state})" if index == "*" else f"pi'({state})", options)

    def _values(
        self, sheet: Sheet, index: str, policy: Policy | None
    ) -> Mapping[str, Mapping[str, Name]]:
        """Record v and q, as steps that follow from each other wherever they do."""
        posed = Posed(self.posed.mdp, self.posed.gamma, policy)
        mdp, gamma = posed.mdp, self._gamma
        is_plain = not posed.symbol and not (posed.gamma == 1 and posed.plan.chain.loops)
        if is_plain and len(mdp.states) <= _SOLVED_AS_A_SYSTEM:
            if not policy:
                return optimal_values(sheet, mdp, gamma)
            backup = Backup(mdp, gamma, evaluate_policy(sheet, mdp, gamma, policy))
            return {state: action_values(sheet, backup, state) for state in self.named}
        known = solved_values(posed, index)
        for name, value in known.items():
            if name[0] == "v" or name[name.index("(") + 1 :].startswith(tuple(self.named)):
                sheet.fact(name, value)
        names = {s: {a: f"q_{index}({s},{a})" for a in mdp.actions(s)} for s in self.named}
        return {s: {a: Name(x, known.get(x)) for a, x in row.items()} for s, row in names.items()}

    def _name_the_model(self) -> None:
        mdp, model = self.posed.mdp, dict[str, Expr]()
        letters = [*(f"v_{x}" for x in self.indices), *(f"V_{k}" for k in range(self.sweeps + 1))]
        model |= {f"{letter}({state})": ZERO for letter in letters for state in mdp.terminal}
        if self.sweeps >= 0:
            model |= {f"V_0({s})": Num(self.start.get(s, Rational(0))) for s in mdp.states}
        for state in self.named:
            model |= _model_names(mdp, self.policy, state) if self.has_model else {}
            for index in self.indices:
                self._relate(state, index)
        self.values |= model
        self.variables = {mdp.unknown.name: "real"} if mdp.unknown else {}
        for name in (*self.values, *self.steps):
            if found := re.fullmatch(r"[vV]_(pi|\*|[0-9]+)(\(.*)", name):
                self.aliases[f"U{found[1].replace('pi', '')}{found[2]}"] = name
            if found := re.fullmatch(r"([vq])_\*(\(.*)", name):
                self.aliases[found[1] + found[2]] = ""  # v(s) is never v*(s)
        self.aliases |= {x.replace("_pi(", "(", 1): x for x in self.values if x[1:5] == "_pi("}

    def _relate(self, state: str, index: str) -> None:
        """v from q, and for values that were not worked out as steps, q from v."""
        mdp = self.posed.mdp
        q = {a: Name(f"q_{index}({state},{a})") for a in mdp.actions(state)}
        shares = (self.policy or {}).get(state, {})
        self.other_formulas[f"v_{index}({state})"] = (
            joined("max", list(q.values()))
            if index == "*"
            else total(times(share, q[action]) for action, share in shares.items())
        )
        backup = Backup(mdp, self._gamma, state_names(mdp, f"v_{index}"))
        self.other_formulas |= {name.text: backup.action(state, a)[0] for a, name in q.items()}

    def in_this_line(self, spelling: str) -> Name | None:
        if spelling[:1] in "vV" and (state := self._initials.get(spelling[1:])):
            spelling = f"v({state})"
            if self.sweep is None:
                return Name(self.aliases[spelling]) if self.aliases.get(spelling) else None
        if self.sweep is None or spelling[:2] not in ("v(", "V("):
            return None
        state = spelling[1:]
        return Name(_OF_SWEEP + state) if f"V_{self.sweep}{state}" in self.values else None

    def has(self, name: str) -> bool:
        return super().has(name) or (self.sweep is not None and name.startswith(f"{_OF_SWEEP}("))

    def meanings(self, name: str, use: Use) -> list[str]:
        if name.startswith(f"{_OF_SWEEP}("):
            return [name.replace(_OF_SWEEP, f"V_{self.sweep}", 1)]
        if use.has_arrow and name[0] in "vq":
            raise Unreadable("with an MDP, number the sweeps: write V1(s) = ..., V2(s) = ...")
        return [name]

    def rewritten(self, subject: str, tree: Expr) -> Expr:
        """Under a sweep's label, v(s) in a formula is the value that the sweep backs up."""
        if self.sweep is None:
            return tree
        step = self.steps.get(subject)
        used = names_in(step.formula) if step and step.formula else []
        versions = {}
        for name in names_in(tree):
            if name.startswith(f"{_OF_SWEEP}("):
                old, new = (name.replace(_OF_SWEEP, f"V_{self.sweep - k}", 1) for k in (1, 0))
                is_new = isinstance(tree, Name) or new in used or not step
                versions[name] = Name(new if is_new else old)
        return substitute(tree, versions)

    def misnamed(self, name: str) -> str:
        name = name.translate(_SMALL_DIGITS)
        if name in self._options:
            return ""
        if not re.match(r"\\?([VvUQq]|pi|π)(?![a-z]{3})", name) or name in "VvUQq":
            return super().misnamed(name)
        start, mdp = f"{name} is not in this problem.", self.posed.mdp
        state, _, action = name.rstrip(")] ").replace("[", "(").partition("(")[2].partition(",")
        if state and state.strip() not in (*mdp.states, *mdp.terminal):
            return start + self._no_state(state.strip())
        if action and action.strip() not in mdp.transitions.get(state.strip(), ()):
            return f"{start} {state} has no action {action.strip()}"
        if _OF_POLICY.match(name) and not self.policy:
            return f"{start} Add a line such as policy = uniform, or write v* and q*"
        if state and (_OF_POLICY.match(name) or _OPTIMAL.match(name)) and name[0] in "VvUQq":
            return f"{name} has no one value in this problem: `quizrl solve` shows why"
        if name[0] in "Qq" and not state:
            return f"{start} Name the state and the action, as in q(s,a), q*(s,a) or Q2(s,a)"
        return f"{start} Write v(s), q(s,a), v*(s), q*(s,a), or V0(s) to V{MAX_SWEEPS}(s)"

    def _no_state(self, state: str) -> str:
        """A number is no misspelling of a name: cell 11 is not r1c1."""
        states = [*self.posed.mdp.states, *self.posed.mdp.terminal]
        if not state.isdigit() and (near := suggestion(state, states)):
            return near
        if cell := next(filter(None, map(_CELL.fullmatch, states)), None):
            place = f"{cell[0]} is row {cell[1]}, column {cell[2]}, counting from 0"
            return f" It has no state {state}. Cells go by their place: {place}"
        return f" It has no state {state}: its states are {listed(states)}"


def _by_initial(mdp: MDP, letters: list[str]) -> dict[str, str]:
    """The state that begins with each letter, where only one does."""
    states = [*mdp.states, *mdp.terminal]
    fitting = {x: [s for s in states if s[:1].upper() == x] for x in set(letters)}
    return {letter: found[0] for letter, found in fitting.items() if len(found) == 1}


def solved_values(posed: Posed, index: str) -> dict[str, Expr]:
    """v and q by their names, leaving out those that do not exist or have several formulas."""
    if posed.excess:
        raise InputError(posed.excess)
    found: dict[str, set[Expr | None]] = {}
    for solved in posed.regions if posed.symbol else [posed.plan]:
        for state, row in solved.q.items():
            named = {f"q_{index}({state},{action})": value for action, value in row.items()}
            for name, value in {f"v_{index}({state})": solved.v[state], **named}.items():
                found.setdefault(name, set()).add(_tree(value, posed.symbol))
    return {name: tree for name, (tree, *others) in found.items() if tree and not others}


def _tree(value: Worth | Formula, symbol: str) -> Expr | None:
    if isinstance(value, Endless):
        return {1: INFINITY, -1: -INFINITY, None: None}[value.sign]
    return Num(value) if isinstance(value, Rational) else value.tree(symbol)


def _model_names(mdp: MDP, policy: Policy | None, state: str) -> Iterator[tuple[str, Expr]]:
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
