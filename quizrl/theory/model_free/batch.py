"""Where Monte Carlo and TD(0) settle on one batch of episodes (Sutton and Barto, section 6.3)."""

from collections import Counter
from collections.abc import Mapping
from functools import partial
from graphlib import CycleError, TopologicalSorter
from typing import NamedTuple

from quizrl.errors import InputError
from quizrl.notation.tree import Expr, Name, Num, lift, times, total
from quizrl.theory.bellman.backups import equation_of
from quizrl.theory.model_free.episodes import (
    Episodes,
    Move,
    moves,
    require_returns,
    require_steps_from_each,
    states_of,
)
from quizrl.theory.model_free.monte_carlo import all_returns, counted, is_discounted, visits_of
from quizrl.theory.slips import NO_DISCOUNT
from quizrl.worksheet import Formula, Rule, Sheet, Slip

MAX_STATES = 40

NO_COUNTS = Slip("batch-no-counts", "counted each kind of episode once, however often it came")
STARTS_ONLY = Slip("starts-only", "used only the episodes that start in the state")
NO_ENDINGS = Slip("no-endings", "did not count the steps that end an episode")
NO_REWARD = Slip("batch-no-reward", "left out the mean reward")

CERTAINTY = Rule(
    "Batch TD(0) settles on the values of the model that the data suggest",
    r"V(s) = r(s) + \gamma \sum_{s'} P(s' \mid s)\, V(s')",
)
WHY_MC = "Batch Monte Carlo settles on the mean of the returns that followed each state."
WHY_TD = (
    "Unlike Monte Carlo, TD(0) uses the next state's estimate, and so learns from every episode "
    "that visits that state."
)
WHY_MODEL = "The model takes every step out of a state, whichever episode it was in."


class StateModel(NamedTuple):
    """One state's mean reward and transition probabilities in the batch."""

    reward: Name
    chances: dict[str, Name]  # of each next state that is not terminal


def _mean(tally: Mapping[Expr, int]) -> Expr:
    whole, count = total(times(n, value) for value, n in tally.items()), sum(tally.values())
    return whole / count if count > 1 else whole


def batch_monte_carlo(
    sheet: Sheet, episodes: Episodes, gamma: Name, visits: str
) -> dict[str, Name]:
    """Episodes that are alike are worked out once, and numbered as one."""
    require_returns(episodes, is_discounted(gamma))
    counts = Counter(episodes)
    kinds, values = tuple(counts), {}
    for state, seen in visits_of(kinds, all_returns(sheet, kinds, gamma)).items():
        used = {visit: counts[kinds[visit.episode - 1]] for visit in counted(seen, visits)}
        tally: dict[Expr, int] = {visit.g: n for visit, n in used.items()}
        slips = {NO_COUNTS: _mean(dict.fromkeys(tally, 1))} if len(set(used.values())) > 1 else {}
        if starts := [visit for visit in used if not visit.t]:
            slips[STARTS_ONLY] = _mean({visit.g: used[visit] for visit in starts})
        values[state] = sheet.step(f"V_MC({state})", _mean(tally), slips, why=WHY_MC)
    return values


def state_model(sheet: Sheet, state: str, out: list[Move]) -> StateModel:
    rewards: Counter[Expr] = Counter(Num(move.reward) for move in out)
    reward = sheet.step(f"r({state})", _mean(rewards), why=WHY_MODEL)
    onward = Counter(move.to for move in out if move.to)
    chances = {
        to: sheet.step(
            f"P({to}|{state})", lift(n) / len(out), {NO_ENDINGS: lift(n) / onward.total()}
        )
        for to, n in onward.items()
    }
    return StateModel(reward, chances)


def model_backup(row: StateModel, values: Mapping[str, Name], gamma: Name) -> Formula:
    if not row.chances:
        return row.reward, {}
    later = total(chance * values[to] for to, chance in row.chances.items())
    slips = {NO_REWARD: gamma * later} if row.reward.value != lift(0) else {}
    if is_discounted(gamma):
        slips[NO_DISCOUNT] = row.reward + later
    return row.reward + gamma * later, slips


def backward_order(episodes: Episodes) -> list[str]:
    """The states, each after all that it leads to. With a loop there is no such order."""
    sorter: TopologicalSorter[str] = TopologicalSorter()
    for move in moves(episodes):
        sorter.add(move.state, move.to)
    try:
        return list(filter(None, sorter.static_order()))
    except CycleError:
        return []


def _require_endings(episodes: Episodes) -> None:
    """With no discount, a model has values only if each state can lead to the end."""
    steps, ending = moves(episodes), {""}
    while more := {move.state for move in steps if move.to in ending} - ending:
        ending |= more
    if stuck := [state for state in states_of(episodes) if state not in ending]:
        raise InputError(
            f"no steps lead from {stuck[0]} to an end, so with gamma = 1 batch TD settles on no "
            "one value for it. Give a gamma below 1, or write 'end' for a terminal state"
        )


def batch_td(
    sheet: Sheet, episodes: Episodes, gamma: Name, means: Mapping[str, Name] | None = None
) -> dict[str, Name]:
    """The certainty-equivalence estimate: backward if the model has no loop, or by equations.

    Where every step from a state ends the episode, it is the same as Monte Carlo's, in `means`.
    """
    require_steps_from_each(episodes)
    states, steps = states_of(episodes), moves(episodes)
    if not is_discounted(gamma):
        _require_endings(episodes)
    if len(states) > MAX_STATES:
        raise InputError(f"episodes: there are more than {MAX_STATES} states")
    model = {s: state_model(sheet, s, [move for move in steps if move.state == s]) for s in states}
    values = {state: Name(f"V_TD({state})") for state in states}
    if not (order := backward_order(episodes)):
        equations = [
            sheet.equation(equation_of(v), v, *model_backup(model[s], values, gamma), CERTAINTY)
            for s, v in values.items()
        ]
        solved = sheet.solve([v.text for v in values.values()], equations)
        return dict(zip(states, solved, strict=True))
    for s in order:
        formula = model_backup(model[s], values, gamma)
        why = WHY_TD if model[s].chances else ""
        same = [means[s]] if means and not model[s].chances else []
        also = partial(total, same) if same else None
        values[s] = sheet.step(values[s].text, *formula, CERTAINTY, why, same, also)
    return values
