"""Small random MDPs, each in the words of a story."""

from dataclasses import dataclass

from quizrl.bank.draws import Draws
from quizrl.notation.tree import Rational
from quizrl.theory.mdp import MDP, Outcome, Policy, deterministic


@dataclass(frozen=True)
class Story:
    opening: str
    states: tuple[str, str, str]
    actions: tuple[str, str]
    terminal: str


STORIES = (
    Story("An agent acts in the MDP below.", ("A", "B", "C"), ("left", "right"), "T"),
    Story("A token moves on the game board below.", ("X", "Y", "Z"), ("hop", "roll"), "goal"),
    Story(
        "A delivery robot moves between rooms, as in the MDP below.",
        ("hall", "lab", "shop"), ("walk", "dash"), "dock",
    ),
    Story(
        "A fishing boat makes a profit or a loss each day, as in the MDP below.",
        ("bay", "reef", "cape"), ("drift", "sail"), "port",
    ),
    Story(
        "A taxi driver looks for fares around town, as in the MDP below.",
        ("mall", "park", "pier"), ("wait", "roam"), "home",
    ),
    Story(
        "A rover collects samples at a few sites, as in the MDP below.",
        ("dune", "rim", "cave"), ("drill", "scan"), "base",
    ),
)  # fmt: skip


def opening(mdp: MDP) -> str:
    """The first sentence of the story whose states these are."""
    told = (story for story in STORIES if set(mdp.states) <= set(story.states))
    return next(told, STORIES[0]).opening


def random_mdp(
    draws: Draws,
    size: int,
    ends: bool,
    random_actions: int,
    forward: bool = False,
    scale: int = 1,
    chances: str = "0.5 0.5 0.5 0.25 0.75 0.2 0.8",
) -> MDP:
    """Two actions in each state, so many of them with two outcomes, and every state reachable.

    With `forward`, a state leads only to later ones, though one action may return to its own.
    """
    story = draws.choice(STORIES)
    states = list(story.states[:size])
    terminal = [story.terminal] if ends else []
    route = [*states, *(terminal or states[:1])]
    pairs = [(state, action) for state in states for action in story.actions]
    two_ways = draws.sample(pairs, random_actions)
    looping = draws.choice(states[1:]) if forward and draws.chance(0.5) else None
    transitions: dict[str, dict[str, tuple[Outcome, ...]]] = {}
    for index, state in enumerate(states):
        places = [*states[index + (state != looping) :], *terminal] if forward else route
        places = list(dict.fromkeys(places))
        onward = route[index + 1]
        other = draws.choice([place for place in places if place != onward] or [onward])
        rewards = [Rational(scale * r) for r in draws.sample((-3, -2, -1, 0, 1, 2, 3, 4, 5, 6), 4)]
        transitions[state] = {}
        for action, target in zip(story.actions, draws.shuffled([onward, other]), strict=True):
            outcomes: tuple[Outcome, ...] = (Outcome(Rational(1), target, rewards.pop()),)
            if (state, action) in two_ways:
                p = draws.number(chances)
                second = draws.choice([place for place in places if place != target] or [target])
                outcomes = (
                    outcomes[0]._replace(probability=p),
                    Outcome(1 - p, second, rewards.pop()),
                )
            transitions[state][action] = outcomes
    return MDP(transitions, tuple(terminal))


def random_policy(draws: Draws, mdp: MDP, mixed: list[str], shares: str = "0.5") -> Policy:
    """One action in each state, and two in the `mixed` ones."""
    policy = dict(deterministic({state: draws.choice(mdp.actions(state)) for state in mdp.states}))
    for state in mixed:
        if len(actions := mdp.actions(state)) > 1:
            share = draws.number(shares)
            policy[state] = {actions[0]: share, actions[1]: 1 - share}
    return policy
