"""Episodes of experience: one that ends, one that is cut short, and one that repeats for ever.

`experience` reads and writes them.
"""

from collections.abc import Iterable, Iterator, Sequence
from itertools import accumulate, takewhile
from typing import NamedTuple

from quizrl.errors import InputError
from quizrl.notation.tree import Rational

MAX_STEPS = 200  # in all the episodes together


class Move(NamedTuple):
    """One step. `to` is empty where the episode ends, and `then` is the action taken there."""

    state: str
    action: str
    reward: Rational
    to: str
    then: str


Episode = tuple[Move, ...]
Episodes = tuple[Episode, ...]


class Endless(tuple[Move, ...]):
    """The recorded steps of an episode whose last few steps repeat for ever."""

    @property
    def again(self) -> int:
        """The time of the step that comes again after the last one."""
        return len(self) - period_of(self)


class Recorded(tuple[Episode, ...]):
    """Episodes as they were read, with `notes` on what the reading has assumed."""

    @property
    def notes(self) -> list[str]:
        return [
            f"No step leaves {state}, and it is taken as not terminal. "
            f"If it is terminal, begin with 'terminal: {state};'."
            for state in never_left(self)
        ]


def period_of(steps: Episode) -> int:
    """How many of the last steps repeat, or 0 if the record shows no such block.

    A block repeats if it comes twice in a row, or if it leads back to its start through states
    that did not come before it. Of several, it is the one that has held for longest.
    """
    found, last = [(0, 0)], steps[-1]
    for period, first in enumerate(reversed(steps), 1):
        if last.to not in ("", first.state) or last.then not in ("", first.action):
            continue
        pairs = zip(reversed(steps), reversed(steps[:-period]), strict=False)
        held = len(list(takewhile(lambda pair: pair[0][:3] == pair[1][:3], pairs)))
        before = {move.state for move in steps[: -period - held]}
        is_new = before.isdisjoint(move.state for move in steps[-period:])
        if held >= period or (is_new and (held or last.to)):
            found.append((held + 1, -period))
    return -max(found)[1]


def going_on(steps: Episode) -> Episode:
    """The episode that these steps and `...` stand for. If none repeat, it is only cut short."""
    if period := period_of(steps):
        state, action, *_ = steps[-period]
        return Endless((*steps[:-1], steps[-1]._replace(to=state, then=action)))
    if not steps[-1].to:
        raise InputError(
            "the dots do not tell what comes next. Go on until a state comes again, as in "
            "A, 1, B, 2, A, ..., or stop at a state"
        )
    return steps


def episode_of(
    states: Sequence[str], rewards: Sequence[Rational], actions: Sequence[str] = ()
) -> Episode:
    """With one state more than rewards, it stops in that state. Otherwise it ends."""
    s, a = [*states, ""], [*actions, *[""] * (len(states) + 1)]
    return tuple(Move(s[t], a[t], r, s[t + 1], a[t + 1]) for t, r in enumerate(rewards))


def moves(episodes: Episodes) -> list[Move]:
    return [move for episode in episodes for move in episode]


def states_of(episodes: Episodes) -> list[str]:
    """Every state that is not terminal, in the order in which they are met."""
    return list(dict.fromkeys(s for m in moves(episodes) for s in (m.state, m.to) if s))


def actions_of(episodes: Episodes) -> list[str]:
    return list(dict.fromkeys(a for m in moves(episodes) for a in (m.action, m.then) if a))


def visited(states: Iterable[str], steps: Sequence[Move]) -> list[str]:
    """Those of the states that some step leaves, in their own order."""
    return [state for state in states if any(move.state == state for move in steps)]


def never_left(episodes: Episodes) -> list[str]:
    """The states that are not known to be terminal, and that no step leaves."""
    left = {move.state for move in moves(episodes)}
    return [state for state in states_of(episodes) if state not in left]


def timed(episodes: Episodes) -> Iterator[tuple[int, Episode]]:
    """Each episode after the time of its first step, where time runs on from one to the next."""
    return zip(accumulate(map(len, episodes), initial=0), episodes, strict=False)


def has_returns(episodes: Episodes, is_discounted: bool) -> bool:
    """Whether each episode ends, or else repeats for ever under a discount."""
    return all(not x[-1].to or (is_discounted and isinstance(x, Endless)) for x in episodes)


def require_returns(episodes: Episodes, is_discounted: bool) -> None:
    for number, episode in enumerate(episodes, 1):
        if has_returns((episode,), is_discounted):
            continue
        if isinstance(episode, Endless):
            raise InputError(
                f"episode {number} never ends, so with gamma = 1 it has no Monte Carlo return. "
                "Give a gamma below 1, or use a TD method"
            )
        last = episode[-1].to
        remedy = (
            f"If {last} is terminal, write 'end' in its place, or begin with 'terminal: {last};'"
        )
        if any(later[0].state == last for later in episodes[number : number + 1]):
            remedy += ". If the next one goes on from there, take out the ; between them"
        raise InputError(
            f"episode {number} stops in {last}, and a return needs the whole episode. {remedy}"
        )


def require_complete(episodes: Episodes, method: str) -> None:
    """For a method that has no meaning unless every episode ends, whatever the discount."""
    for number, episode in enumerate(episodes, 1):
        if isinstance(episode, Endless):
            raise InputError(f"episode {number} never ends, and {method} needs episodes that do")
    require_returns(episodes, False)


def require_steps_from_each(episodes: Episodes) -> None:
    """For a model, which needs a step out of each state that is not terminal."""
    if unknown := never_left(episodes):
        raise InputError(
            f"no step leaves {unknown[0]}, so the model has nothing for it. "
            f"Add such a step, or if it is terminal, begin with 'terminal: {unknown[0]};'"
        )
