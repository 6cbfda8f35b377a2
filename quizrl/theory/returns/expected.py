"""An action's value as the mean of the returns that may follow it."""

from collections.abc import Mapping
from string import ascii_uppercase
from typing import Any, NamedTuple, TypeAlias

from quizrl.answers.kind import Words
from quizrl.errors import InputError
from quizrl.notation.evaluate import evaluate
from quizrl.notation.inputs import as_text, read_mapping, read_number
from quizrl.notation.printer import tex_word
from quizrl.notation.tree import ONE, Expr, Name, Rational, joined, mean, op, times, total
from quizrl.theory.arguments import Argument
from quizrl.theory.returns.discounting import closed_form, definition, require_discount
from quizrl.theory.returns.rewards import Rewards, read_rewards
from quizrl.theory.slips import BEST_FOR_POLICY, NO_DISCOUNT
from quizrl.worksheet import Rule, Sheet, Slip

UNWEIGHTED = Slip(
    "expected-unweighted", "averaged the returns without weighting them by their probabilities"
)
BEST_RETURN = Slip(
    "best-return", "went by the best return that can happen, instead of by the expected return"
)
WORST_RETURN = Slip(
    "worst-return", "went by the worst return that can happen, instead of by the expected return"
)
LIKELIEST = Slip("likeliest", "went by the likeliest return, instead of by the expected return")
ALWAYS = Slip("always", "took the action of highest value to have the highest return every time")

VALUE = Rule("A value is an expected return", r"q(s, a) = \sum_\tau P(\tau \mid s, a)\, G_\tau")
MIXED = Rule("A policy averages its actions' values", r"v_\pi(s) = \sum_a \pi(a \mid s)\, q(s, a)")

FORM = "as in {safe: [[1, 2, 2]], risky: [[0.3, 0, 10], [0.7, 0, -1]]}"


class PossibleEpisode(NamedTuple):
    probability: Rational
    rewards: Rewards


EpisodeTable: TypeAlias = Mapping[
    str, Mapping[str, PossibleEpisode]
]  # action: the episode's letter: episode


def lettered(episodes: Mapping[str, list[PossibleEpisode]]) -> EpisodeTable:
    """The episodes, named A, B, C... across all the actions."""
    if sum(map(len, episodes.values())) > len(ascii_uppercase):
        raise InputError(f"there are more than {len(ascii_uppercase)} episodes. Give fewer")
    letters = iter(ascii_uppercase)
    return {action: {next(letters): e for e in row} for action, row in episodes.items()}


def read_episode_table(data: Any) -> EpisodeTable:
    """For each action, its episodes: each is a probability, and then the rewards."""
    episodes = {}
    for action, rows in read_mapping(data).items():
        if not isinstance(rows, list) or not all(isinstance(r, list) and r[1:] for r in rows):
            raise InputError(f"give each episode of {action} as [probability, rewards], {FORM}")
        episodes[action] = [
            PossibleEpisode(read_number(p, "(0,1]"), read_rewards(as_text(rest)))
            for p, *rest in rows
        ]
        if (whole := sum(e.probability for e in episodes[action])) != 1:
            raise InputError(f"the probabilities of {action} add up to {whole}. Make them add to 1")
    if not episodes:
        raise InputError(f"give at least one action, {FORM}")
    return lettered(episodes)


EPISODES = Argument(
    f"each action's episodes, a probability and then rewards, {FORM}", read_episode_table
)


def write_episode_table(choices: EpisodeTable) -> dict[str, Any]:
    return {a: [list(map(str, e)) for e in row.values()] for a, row in choices.items()}


def whole_return(sheet: Sheet, label: str, rewards: Rewards, gamma: Name, first: int) -> Name:
    """The return from the start, in one step."""
    require_discount(rewards.cycle, gamma)
    formula, slips = closed_form(rewards, gamma)
    if rewards.prefix[1:] and not rewards.cycle:
        slips = {**slips, NO_DISCOUNT: total(rewards.prefix)}
    return sheet.step(f"G_{label}", formula, slips, definition(first))


def best_of(
    sheet: Sheet,
    name: str,
    options: Mapping[str, Expr],
    slips: Mapping[str, Mapping[str, Expr]],
    why: str,
) -> Words:
    """An argmax that offers only those of its slips that lead to another choice."""

    def winner(values: Mapping[str, Expr]) -> str:
        return max(values, key=lambda word: evaluate(values[word]).number)

    right = winner(options)
    offered = {slip: values for slip, values in slips.items() if winner(values) != right}
    return sheet.argmax(name, options, offered, why=why)


class ExpectedReturns(NamedTuple):
    returns: dict[str, Name]  # by episode
    values: dict[str, Name]  # by action
    best: Words


def expected_values(
    sheet: Sheet, choices: EpisodeTable, gamma: Name, first: int
) -> ExpectedReturns:
    """Each episode's return, each action's value, and the actions of highest value."""
    g = {
        letter: whole_return(sheet, letter, episode.rewards, gamma, first)
        for row in choices.values()
        for letter, episode in row.items()
    }
    q, highest, lowest = {}, {}, {}
    for action, row in choices.items():
        mine = [g[letter] for letter in row]
        highest[action], lowest[action] = joined("max", mine), joined("min", mine)
        slips = {BEST_RETURN: highest[action]}
        if len({e.probability for e in row.values()}) > 1:
            slips[UNWEIGHTED] = mean(mine)
            slips[LIKELIEST] = g[max(row, key=lambda letter: row[letter].probability)]
        value = total(times(e.probability, g[letter]) for letter, e in row.items())
        q[action] = sheet.step(f"q(S,{action})", value, slips, VALUE)
    why = "A return is the luck of one episode. The agent chooses by its mean, which is the value."
    best = best_of(sheet, "pi_*(S)", q, {BEST_RETURN: highest, WORST_RETURN: lowest}, why)
    return ExpectedReturns(g, q, best)


def mixed_value(sheet: Sheet, q: Mapping[str, Name], shares: Mapping[str, Rational]) -> Name:
    """The value of a policy that takes each action with its share of the probability."""
    value = total(times(shares[action], q[action]) for action in q)
    return sheet.step("v_pi(S)", value, {BEST_FOR_POLICY: joined("max", list(q.values()))}, MIXED)


def winning_chance(sheet: Sheet, choices: EpisodeTable, found: ExpectedReturns) -> Name:
    """The chance that, in one episode of each action, the best has strictly the highest return."""
    best, g = found.best[0], found.returns
    chances = {x: e.probability for row in choices.values() for x, e in row.items()}
    terms, facts = [], []
    for letter, episode in choices[best].items():
        beaten = [
            [other for other in row if sheet.holds(op(">", g[letter], g[other]))]
            for action, row in choices.items()
            if action != best
        ]
        factors = [total(chances[x] for x in row) for row in beaten]
        terms.append(joined("*", [episode.probability, *factors]))
        named = ", ".join(f"${x}$" for row in beaten for x in row)
        facts.append(f"${letter}$ beats {named or 'none'}")
    why = (
        f"Of the episodes of ${tex_word(best)}$, {'; '.join(facts)}. Multiply the probability "
        "of each by the chance, for each other action, of an episode that it beats."
    )
    return sheet.step("P", total(terms), {ALWAYS: ONE}, why=why)
