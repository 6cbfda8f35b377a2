"""A policy's values where probabilities and rewards are letters (Sutton and Barto, section 3.5)."""

from collections.abc import Mapping, Sequence
from typing import Any

from quizrl.errors import InputError
from quizrl.mdp.model import Arrow, Arrows
from quizrl.notation.evaluate import Evaluator, Undefined
from quizrl.notation.inputs import as_text, read_mapping
from quizrl.notation.linear import isolate
from quizrl.notation.names import Scope
from quizrl.notation.parser import parse
from quizrl.notation.printer import tex, text
from quizrl.notation.rings import Ring, one_fraction
from quizrl.notation.tokens import tokenize
from quizrl.notation.tree import (
    ONE,
    ZERO,
    Expr,
    Name,
    Num,
    difference,
    names_in,
    op,
    put_in,
    substitute,
    times,
    total,
)
from quizrl.theory.bellman.backups import DISCOUNTED_REWARD, STATE_RULE, UNWEIGHTED, equation_of
from quizrl.theory.slips import NO_DISCOUNT
from quizrl.worksheet import Formula, Sheet, Slip

MAX_STATES = 6

CHANCES_SWAPPED = Slip("chances-swapped", "gave each outcome the other one's probability")


def _read_formula(data: Any, letters: str) -> Expr:
    typed, scope = as_text(data), Scope(map(Name, letters))
    wanted = f"'{typed[:40]}' is not a number or a formula in {', '.join(letters)}"
    try:
        formula, *others = parse(tokenize(typed, scope), scope)
        if others or not Ring([formula], Evaluator()).is_plain:
            raise InputError("use only +, -, *, / and whole powers, with brackets")
        simple = one_fraction(formula)
    except (InputError, ArithmeticError) as error:
        raise InputError(f"{wanted}: {error}") from None
    return formula if names_in(simple) else simple


def _read_outcomes(data: Any, place: str, letters: str) -> tuple[Arrow, ...]:
    if not isinstance(data, list) or not all(isinstance(x, list) and len(x) == 3 for x in data):
        raise InputError(f"{place}: list each outcome as [probability, next state, reward]")
    outcomes = tuple(
        Arrow(_read_formula(p, letters), _read_name(to), _read_formula(r, letters))
        for p, to, r in data
    )
    chances = [o.probability for o in outcomes]
    if one_fraction(total(chances)) != ONE or any(
        isinstance(p, Num) and not 0 < p.value <= 1 for p in chances
    ):
        raise InputError(f"{place}: the probabilities must be above 0, and add up to 1")
    return outcomes


def _read_name(data: Any) -> str:
    if not ((name := as_text(data)).isascii() and name.isalnum() and len(name) <= 20):
        raise InputError(f"'{name[:40]}' is not a name of up to 20 letters and digits")
    return name


def read_transitions(data: Any, letters: str) -> Arrows:
    """`{A: {go: [[p, A, r], [1 - p, end, 0]]}}`. A state with no row is terminal."""
    rows = {_read_name(s): read_mapping(row) for s, row in read_mapping(data).items()}
    if not 0 < len(rows) <= MAX_STATES or not all(rows.values()):
        raise InputError(f"give 1 to {MAX_STATES} states, each with an action or more")
    return {
        s: {_read_name(a): _read_outcomes(xs, f"{s}, {a}", letters) for a, xs in row.items()}
        for s, row in rows.items()
    }


def write_transitions(rows: Arrows) -> dict[str, Any]:
    return {
        s: {a: [[text(p), to, text(r)] for p, to, r in xs] for a, xs in row.items()}
        for s, row in rows.items()
    }


def terminal_states(rows: Arrows) -> list[str]:
    reached = (o.state for row in rows.values() for outcomes in row.values() for o in outcomes)
    return [s for s in dict.fromkeys(reached) if s not in rows]


def backup(outcomes: Sequence[Arrow], gamma: Name, v: Mapping[str, Name]) -> Formula:
    def expected(chances: Sequence[Expr], now: Expr = ONE, later: Expr = gamma) -> Expr:
        targets = (
            total([times(now, r), *([times(later, v[to])] if to in v else [])])
            for _, to, r in outcomes
        )
        return total(map(times, chances, targets))

    chances = [o.probability for o in outcomes]
    slips = {UNWEIGHTED: expected([ONE] * len(chances))}
    if len(chances) == 2:
        slips[CHANCES_SWAPPED] = expected(chances[::-1])
    if gamma.value != ONE:
        slips |= {
            NO_DISCOUNT: expected(chances, later=ONE),
            DISCOUNTED_REWARD: expected(chances, gamma),
        }
    return expected(chances), slips


def equations(
    sheet: Sheet, rows: Arrows, actions: Mapping[str, str], gamma: Name, letter: str, first: str
) -> dict[str, Name]:
    """Each state's Bellman equation, under the name of its value, beginning with `first`'s."""
    v = {s: Name(f"{letter}({s})") for s in dict.fromkeys([first, *rows])}
    return {
        x.text: sheet.equation(
            equation_of(x), x, *backup(rows[s][actions[s]], gamma, v), STATE_RULE
        )
        for s, x in v.items()
    }


def values(sheet: Sheet, equations: Mapping[str, Name]) -> dict[str, Name]:
    """Record each value as a formula in the letters, from the last equation's to the first's."""
    found: dict[str, Name] = {}
    for name in reversed(list(equations)):
        known = {x: put_in(value) for x, value in found.items()}
        left = {x: substitute(put_in(equations[x]), known) for x in equations if x not in known}
        for other in [x for x in left if x != name]:
            value = _isolated(left.pop(other), other)
            left = {x: substitute(equation, {other: value}) for x, equation in left.items()}
        why = f"Put any other values into the equation for ${tex(Name(name))}$, and solve it."
        using = [*equations.values(), *found.values()]
        found[name] = sheet.step(name, _isolated(left[name], name), why=why, using=using)
    return found


def _isolated(equation: Expr, name: str) -> Expr:
    gap = one_fraction(difference(equation))
    if name not in names_in(gap):
        raise Undefined("these equations do not have exactly one solution. Use a gamma below 1")
    return one_fraction(isolate(op("=", gap, ZERO), name))
