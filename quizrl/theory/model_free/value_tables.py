"""The tables that a learner starts from: V by state, and Q or a policy by state and action."""

import re
from collections.abc import Iterable, Mapping
from typing import Any, TypeAlias

from quizrl.errors import InputError
from quizrl.notation.inputs import as_text, read_mapping, read_number
from quizrl.notation.printer import text
from quizrl.notation.tree import Rational
from quizrl.theory.model_free import pasted_tables
from quizrl.theory.model_free.episodes import Episodes, actions_of, moves, never_left, states_of
from quizrl.theory.model_free.experience_text import with_cells_named

Values: TypeAlias = dict[str, Rational]
Rows: TypeAlias = dict[str, Values]

EVERY = "*"  # stands for every state that a table does not list

_NAME = r"\w[\w'-]*"


def read_values(data: Any) -> Values:
    """`{A: 1, B: 2}`, `V(A) = 1, V(B) = 2`, a pasted table, or one number for every state."""
    if isinstance(data, str) and (lines := pasted_tables.lines_of(data)):
        data = pasted_tables.by_name(lines)
    if isinstance(data, str) and not re.search(r"[:={]", data):
        return {EVERY: read_number(data)}
    return {read_name(s): read_number(value) for s, value in _entries(data).items()}


def read_rows(data: Any) -> Rows:
    """`{A: {u: 1, d: 2}}`, `Q(A,u) = 1, Q(A,d) = 2`, a pasted table, or a dict keyed by pairs."""
    rows: Rows = {}
    for key, item in _entries(data).items():
        state, *action = re.split(r"[,\s]+", key.strip())
        if len(action) + isinstance(item, dict) != 1 or item == {}:
            raise InputError(f"'{key}' needs a number for each action, as in {{A: {{u: 1, d: 2}}}}")
        row = {action[0]: item} if action else item
        rows.setdefault(read_name(state), {}).update(
            {read_name(a): read_number(x) for a, x in row.items()}
        )
    return rows


def read_policy(data: Any) -> Rows:
    """Rows of probabilities, where `{A: u}` always takes u. `uniform` has no rows."""
    if data == "uniform":
        return {}
    entries = _entries(data)
    sure = {
        s: {a: "1"} for s, a in entries.items() if isinstance(a, str) and re.fullmatch(_NAME, s)
    }
    rows = read_rows(entries | sure)
    for state, row in rows.items():
        if min(row.values()) < 0 or sum(row.values()) != 1:
            raise InputError(
                f"the probabilities of {state} must not be negative, and must add up to 1. "
                "Write a third as 1/3"
            )
    return rows


def start_values(table: Values, episodes: Episodes) -> Values:
    """A value for each state: 0, unless the table has one."""
    states = states_of(episodes)
    listed = {s: value for s, value in table.items() if s != EVERY}
    if EVERY not in table:
        _refuse_misspelt(listed, states)
    elif table[EVERY]:  # a terminal state would have 0
        require_known_ends(table, episodes)
    return listed | {s: table.get(EVERY, Rational(0)) for s in states if s not in listed}


def require_known_ends(table: Values, episodes: Episodes) -> None:
    """Refuse a state such as T, if no step leaves it and the table does not list it."""
    unknown = (state for state in never_left(episodes) if state not in table)
    for last in (state for state in unknown if "terminal".startswith(state.casefold())):
        first, value = episodes[0][0].state, text(table.get(EVERY, Rational(0)))
        example = f"{first}: {value}, {last}: {value}"
        raise InputError(
            f"no step leaves {last}, and the answer depends on whether it is terminal. If it is, "
            f"begin with 'terminal: {last};'. If not, list each state's value, as in {{{example}}}"
        )


def by_state(table: Rows, episodes: Episodes) -> Rows:
    """The table, transposed if its rows can only be actions and its columns states."""
    states, columns = set(states_of(episodes)), actions_in(table)
    if not states.isdisjoint(table) or states.isdisjoint(columns):
        return table
    return {s: {a: row[s] for a, row in table.items() if s in row} for s in columns}


def start_rows(table: Rows, episodes: Episodes) -> Rows:
    """A row for each state. One that is not listed has every action that is named, at 0."""
    states, table = states_of(episodes), by_state(table, episodes)
    _refuse_misspelt(table, states)
    for move in moves(episodes):
        for state, action in ((move.state, move.action), (move.to, move.then)):
            if action and state in table and action not in table[state]:
                raise InputError(f"{action} is taken in {state}: add it to the table's row {state}")
    zeros = dict.fromkeys([*actions_in(table), *actions_of(episodes)], Rational(0))
    return table | {state: zeros for state in states if state not in table}


def whole_policy(policy: Rows, states: Iterable[str], actions: list[str]) -> Rows:
    """The policy's row for each of these states. With no rows it is uniform over the actions."""
    if not policy:
        return {state: dict.fromkeys(actions, Rational(1, len(actions))) for state in states}
    if missing := [state for state in states if state not in policy]:
        raise InputError(f"a policy has no row for the state {missing[0]}: add one")
    return policy


def actions_in(*tables: Rows) -> list[str]:
    return list(dict.fromkeys(a for table in tables for row in table.values() for a in row))


def _entries(data: Any) -> dict[str, Any]:
    if isinstance(data, str) and (lines := pasted_tables.lines_of(data)):
        return pasted_tables.by_row_and_column(lines)
    if isinstance(data, str):
        data = re.sub(r"(?<!\w)\([0-9, ]+\)(?=\s*[,):=])", lambda x: with_cells_named(x[0]), data)
        data = re.sub(rf"\w*\(\s*({_NAME})\s*(?:,\s*({_NAME})\s*)?\)", r"\1 \2", data)
    return read_mapping(data)


def read_name(data: Any) -> str:
    if not re.fullmatch(rf"{_NAME}|\*", name := as_text(data).strip()):
        raise InputError(f"'{name[:40]}' cannot be a name: use letters and digits, with no spaces")
    return name


def _refuse_misspelt(table: Mapping[str, Any], states: list[str]) -> None:
    """Refuse a table that both lacks a visited state and has an unvisited one."""
    extra, missing = [s for s in table if s not in states], [s for s in states if s not in table]
    if extra and missing:
        raise InputError(
            f"the table has {extra[0]}, which no episode visits, and lacks {missing[0]}. "
            f"Check the spelling, or add {missing[0]}"
        )
