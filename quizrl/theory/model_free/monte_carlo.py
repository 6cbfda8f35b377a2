"""Monte Carlo prediction and control (Sutton and Barto, sections 5.1 to 5.4)."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from quizrl.notation.tree import ONE, ZERO, Expr, Name, Num, Operand, mean, power, times, total
from quizrl.theory.bandits.exploration import epsilon_greedy
from quizrl.theory.model_free.episodes import Endless, Episode, Episodes, Move, require_returns
from quizrl.theory.model_free.value_tables import Values
from quizrl.theory.returns.discounting import DISCOUNTED_FIRST
from quizrl.theory.slips import NO_DISCOUNT
from quizrl.worksheet import Formula, Rule, Sheet, Slip

REPEATS = Slip("repeats", "counted repeat visits too")
FIRST_ONLY = Slip("first-only", "counted only the first visit in each episode")
REWARDS = Slip("rewards", "averaged the next rewards instead of the returns")
PER_EPISODE = Slip(
    "per-episode", "divided by the number of episodes instead of the number of returns"
)
NO_OLD = Slip("no-old", "did not subtract the old estimate from the target")

RETURN = Rule("Work backward from the end", r"G_t = R_{t+1} + \gamma\, G_{t+1}")
RETURNS = Rule("Work backward through each episode $k$", r"G_t(k) = R_{t+1} + \gamma\, G_{t+1}(k)")
TOWARD = Rule(
    "Move part of the way to the target",
    r"\text{new} = \text{old} + \alpha\,(\text{target} - \text{old})",
)
WHY_VISITS = {
    "first": "First-visit Monte Carlo takes only the return after an episode's first visit.",
    "every": "Every-visit Monte Carlo takes a return from each visit, repeats included.",
}
WHY_ENDLESS = (
    "The steps from here repeat for ever, so their discounted rewards are a geometric series."
)
WHY_SHARES = {
    "all": r"Exploring has probability $\varepsilon$, shared by all actions, the greedy one too.",
    "others": r"Exploring has probability $\varepsilon$, shared by the non-greedy actions.",
}


class Visit(NamedTuple):
    episode: int  # from 1
    t: int
    move: Move
    is_first: bool
    g: Name  # the return that follows


def toward(old: Name, target: Expr, alpha: Expr) -> Formula:
    """An estimate after a step of size alpha toward a target."""
    slips = {} if old.value == ZERO else {NO_OLD: old + alpha * target}
    return old + alpha * (target - old), slips


def is_discounted(gamma: Name) -> bool:
    """Whether gamma is below 1, so that leaving it out changes a value."""
    return gamma.value != ONE


def episode_returns(
    sheet: Sheet, episode: Episode, gamma: Name, label: str = "", began: int = 0
) -> list[Name]:
    """G_t for each t from `began`. `label` tells the episode from others, as in G_2(1)."""
    require_returns((episode,), is_discounted(gamma))
    g: dict[int, Name] = {}
    if isinstance(episode, Endless):
        block = episode[episode.again :]
        once = total(times(power(gamma, k), Num(move.reward)) for k, move in enumerate(block))
        series = once / (1 - power(gamma, len(block)))
        name, wrong = f"G_{began + episode.again}{label}", {DISCOUNTED_FIRST: gamma * series}
        g[episode.again] = g[len(episode)] = sheet.step(name, series, wrong, why=WHY_ENDLESS)
    for t in (t for t in reversed(range(len(episode))) if t not in g):
        r, later = Num(episode[t].reward), [g[t + 1]] if t + 1 in g else []
        right, slips = r + gamma * later[0] if later else r, {}
        if is_discounted(gamma):
            slips[DISCOUNTED_FIRST] = gamma * total([r, *later])
            slips[NO_DISCOUNT] = total([r, *later])
        g[t] = sheet.step(f"G_{began + t}{label}", right, slips, RETURNS if label else RETURN)
    return [g[t] for t in range(len(episode))]


def all_returns(sheet: Sheet, episodes: Episodes, gamma: Name) -> list[list[Name]]:
    require_returns(episodes, is_discounted(gamma))
    return [episode_returns(sheet, e, gamma, f"({k})") for k, e in enumerate(episodes, 1)]


def visits_of(
    episodes: Episodes, g: Sequence[Sequence[Name]], with_actions: bool = False
) -> dict[str, list[Visit]]:
    """The visits to each state, or to each pair such as `A,u`."""
    found: dict[str, list[Visit]] = {}
    for k, episode in enumerate(episodes, 1):
        for t, move in enumerate(episode):
            seen = found.setdefault(
                f"{move.state},{move.action}" if with_actions else move.state, []
            )
            seen.append(Visit(k, t, move, not seen or seen[-1].episode != k, g[k - 1][t]))
    return found


def counted(seen: Sequence[Visit], visits: str) -> list[Visit]:
    return [visit for visit in seen if visit.is_first or visits == "every"]


def sample_average(sheet: Sheet, name: str, seen: Sequence[Visit], visits: str, runs: int) -> Name:
    """The mean of the returns that count, out of `runs` episodes."""
    used = counted(seen, visits)
    slip, other = (REPEATS, "every") if visits == "first" else (FIRST_ONLY, "first")
    slips = {slip: mean([visit.g for visit in counted(seen, other)])}
    slips[REWARDS] = mean([Num(visit.move.reward) for visit in used])
    if runs != len(used):
        slips[PER_EPISODE] = total(visit.g for visit in used) / runs
    return sheet.step(name, mean([visit.g for visit in used]), slips, why=WHY_VISITS[visits])


def action_values(
    sheet: Sheet,
    episodes: Episodes,
    g: Sequence[Sequence[Name]],
    state: str,
    start: Values,
    visits: str,
) -> dict[str, Name]:
    """One row of Q. An action that was never tried keeps its first value."""
    seen, row = visits_of(episodes, g, with_actions=True), {}
    for action, value in start.items():
        if (pair := f"{state},{action}") in seen:
            row[action] = sample_average(sheet, f"Q({pair})", seen[pair], visits, len(episodes))
        else:
            why = "An action that was never tried here keeps its first estimate."
            row[action] = sheet.step(f"Q({pair})", value, why=why)
    return row


def constant_alpha(
    sheet: Sheet, state: str, used: Sequence[Visit], start: Operand, alpha: Name
) -> Name:
    """One update for each return, in the order of the visits."""
    value = sheet.given(f"V_0({state})", start)
    for n, visit in enumerate(used, 1):
        name = f"V({state})" if n == len(used) else f"V_{n}({state})"
        value = sheet.step(name, *toward(value, visit.g, alpha), TOWARD)
    return value


def soft_policy(
    sheet: Sheet, state: str, row: Mapping[str, Name], epsilon: Name, explore: str, index: str = ""
) -> dict[str, Name]:
    """The greedy actions, then each action's epsilon-greedy probability."""
    best = sheet.argmax(f"greedy{index}({state})", row)
    return {
        action: sheet.step(
            f"pi{index}({action}|{state})",
            *epsilon_greedy(epsilon, len(row), len(best), action in best, explore),
            why=WHY_SHARES[explore],
        )
        for action in row
    }
