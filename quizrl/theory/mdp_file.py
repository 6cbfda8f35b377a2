"""The MDP file format, read with errors that name the line, and written for storage."""

from pathlib import Path
from typing import Any

from quizrl.errors import InputError, suggestion, unknown
from quizrl.files import Document, Place, parse_yaml, read_yaml
from quizrl.notation.reading import read_rational
from quizrl.notation.tree import Rational
from quizrl.theory.inputs import read_mapping
from quizrl.theory.mdp import MDP, Outcome, Policy

_KEYS = ("gamma", "terminal", "transitions", "policies")


def open_mdp(data: Any, folder: Path = Path()) -> MDP:
    """From the name of a file in the folder, from YAML text, or from data of the same shape."""
    if not isinstance(data, str):
        return read_mdp(Document(data, "the table"))
    if ":" in data and (data.lstrip().startswith("{") or "\n" in data):
        return read_mdp(parse_yaml(data, "the table"))
    return read_mdp(read_yaml(folder / data))


def named_policy(data: Any, mdp: MDP) -> Policy:
    """`uniform`, the name of one of the MDP's policies, or a table."""
    named = {"uniform": mdp.uniform(), **mdp.policies}
    if isinstance(data, str) and data.strip() in named:
        return named[data.strip()]
    if isinstance(data, str) and ":" not in data:
        raise unknown("policy", data, named)
    table = read_mapping(data)
    return read_policy(Document(table, "the table"), (), table, mdp)


def read_mdp(document: Document) -> MDP:
    data = _mapping(document, (), document.data, "gamma, terminal and transitions")
    for key in data:
        if key not in _KEYS:
            raise document.error((key,), str(unknown("setting", key, _KEYS)))
    table = _mapping(document, ("transitions",), data.get("transitions"), "transitions by state")
    listed = data.get("terminal") or []
    terminal = tuple(map(str, [listed] if isinstance(listed, str) else listed))
    known = dict.fromkeys([*table, *terminal])
    transitions = {}
    for state, row in table.items():
        place = ("transitions", state)
        if state in terminal:
            raise document.error(place, f"{state} is terminal, so it can have no actions.")
        transitions[state] = {
            action: _outcomes(document, (*place, action), outcomes, known)
            for action, outcomes in _mapping(document, place, row, "this state's actions").items()
        }
    gamma = _share(document, ("gamma",), data["gamma"]) if "gamma" in data else None
    mdp = MDP(transitions, terminal, gamma)
    named = data.get("policies") and _mapping(document, ("policies",), data["policies"], "policies")
    policies = {
        name: read_policy(document, ("policies", name), rows, mdp)
        for name, rows in (named or {}).items()
    }
    return MDP(transitions, terminal, gamma, policies)


def read_policy(document: Document, place: Place, data: Any, mdp: MDP) -> Policy:
    """`{cool: slow, warm: {slow: 3/4, fast: 1/4}}`. A state with one action may be left out."""
    rows = _mapping(document, place, data, "an action for each state")
    for state in rows:
        if state not in mdp.transitions:
            raise document.error((*place, state), str(unknown("state", state, mdp.states)))
    policy = {}
    for state in mdp.states:
        here, actions = (*place, state), mdp.actions(state)
        if state not in rows and len(actions) > 1:
            raise document.error(place, f"the policy has no action for {state}. Add one.")
        row = rows.get(state, actions[0])
        row = _mapping(document, here, {row: "1"} if isinstance(row, str) else row, "an action")
        for action in row:
            if action not in actions:
                raise document.error(
                    here, str(unknown(f"action in {state} named", action, actions))
                )
        shares = {action: _share(document, here, share) for action, share in row.items()}
        _require_sum_of_one(document, here, list(shares.values()))
        policy[state] = {action: share for action, share in shares.items() if share}
    return policy


def write_mdp(mdp: MDP) -> dict[str, Any]:
    """The states and transitions, as data that `read_mdp` takes."""
    return {
        "terminal": list(mdp.terminal),
        "transitions": {
            state: {
                action: [list(map(str, o)) for o in outcomes] for action, outcomes in row.items()
            }
            for state, row in mdp.transitions.items()
        },
    }


def write_policy(policy: Policy) -> dict[str, Any]:
    return {state: {a: str(share) for a, share in row.items()} for state, row in policy.items()}


def _mapping(document: Document, place: Place, data: Any, wanted: str) -> dict[str, Any]:
    if not isinstance(data, dict) or not data:
        raise document.error(place, f"give {wanted} here, as name: value.")
    return data


def _outcomes(
    document: Document, place: Place, data: Any, known: dict[str, None]
) -> tuple[Outcome, ...]:
    outcomes = []
    for index, item in enumerate(data if isinstance(data, list) and data else [None]):
        here = (*place, index)
        if not (isinstance(item, list) and len(item) == 3 and isinstance(item[1], str)):
            raise document.error(
                here, "write outcomes as [[probability, next state, reward], ...]."
            )
        if item[1] not in known:
            hint = suggestion(item[1], known) or " Give its actions, or list it under terminal."
            raise document.error(here, f"there is no state '{item[1]}'.{hint}")
        reward = _number(document, here, item[2])
        outcomes.append(Outcome(_share(document, here, item[0]), item[1], reward))
    _require_sum_of_one(document, place, [outcome.probability for outcome in outcomes])
    return tuple(outcome for outcome in outcomes if outcome.probability)


def _number(document: Document, place: Place, text: Any) -> Rational:
    try:
        return read_rational(text)
    except InputError as error:
        raise document.error(place, str(error)) from None


def _share(document: Document, place: Place, text: Any) -> Rational:
    number = _number(document, place, text)
    if not 0 <= number <= 1:
        raise document.error(place, f"{text} must be between 0 and 1.")
    return number


def _require_sum_of_one(document: Document, place: Place, shares: list[Rational]) -> None:
    if (whole := sum(shares, Rational(0))) != 1:
        remedy = "Write exact fractions such as 1/3, and list every case."
        raise document.error(place, f"these probabilities add up to {whole}, not 1. {remedy}")
