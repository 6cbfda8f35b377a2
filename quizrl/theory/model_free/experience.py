"""The one reader of experience, and its writer.

    A, 1, B, 0, A, 2          state, reward, state...; after the last reward the episode ends
    A, u, 2, B, d, -2         with actions
    A, 1, B   or   A, u, 2, B, d      it stops in B, which is not terminal
    A, 1, B, 2, A, 1, ...     it repeats for ever
    A, 0, B, 0; 6 x B, 1      several episodes, one of them six times
    (A, u, 2, B), (B, d, 0, end)      samples, in any of `samples.ORDERS`
    (s, a, s', r): (1, u, 2, 5)       a header settles the order

Spaces or arrows may stand for commas, and lines or brackets for semicolons.
"""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from itertools import groupby
from typing import Any, TypeAlias

from quizrl.errors import InputError
from quizrl.notation.printer import text
from quizrl.notation.reading import read_rational
from quizrl.theory.model_free import samples
from quizrl.theory.model_free.episodes import (
    MAX_STEPS,
    Endless,
    Episode,
    Episodes,
    Recorded,
    episode_of,
    going_on,
    moves,
)
from quizrl.theory.model_free.experience_text import (
    ENDS,
    NAME,
    Block,
    Layout,
    Row,
    is_number,
    is_one_step,
    laid_out,
)
from quizrl.theory.model_free.samples import Order

# What a family's given may be called.
NAMES = (
    "episode",
    "episodes",
    "trajectory",
    "trajectories",
    "samples",
    "transitions",
    "experience",
)

Counted: TypeAlias = Iterator[tuple[int, Episode]]  # each episode, after how often it comes

_PLAIN: Order = ("s", "r")
_ACTING: Order = ("s", "a", "r")


def read_episodes(data: Any, needs_actions: bool = False, is_one: bool = False) -> Episodes:
    """Text or lists. Unless actions are needed, they may be there or not.

    With `is_one`, one episode is usual, so `(A, 1), (B, 2)` is its steps and is not refused.
    """
    layout = laid_out(data)
    if not layout.rows:
        raise InputError("there is no episode here. Write one as in A, 1, B, 0")
    try:
        episodes = _read(layout, needs_actions, is_one)
    except InputError as error:
        try:
            episodes = _read(layout, False, is_one)
        except InputError:
            raise error from None
        if all(move.action for move in moves(episodes)):
            raise
    if needs_actions and not all(move.action for move in moves(episodes)):
        raise InputError(
            "this method needs the action of each step. Write state, action, reward, as in "
            "A, u, 2, B. If the actions are numbers, put the order first, as in (s, a, s', r):"
        )
    return episodes


def read_episode(data: Any, needs_actions: bool = False) -> Episodes:
    """Just one episode, for an exercise that is about one."""
    episodes = read_episodes(data, needs_actions, is_one=True)
    if len(episodes) > 1:
        raise InputError(f"give one episode, and not {len(episodes)}")
    return episodes


def write_episodes(episodes: Episodes) -> str:
    """As paths, after a header if their names would let them be read in another way."""

    def path(episode: Episode) -> str:
        items = [x for m in episode for x in (m.state, m.action, text(m.reward))]
        dots = "..." * isinstance(episode, Endless)
        return ", ".join(filter(None, [*items, episode[-1].to, episode[-1].then, dots]))

    counts = ((len(list(run)), x) for x, run in groupby(map(path, episodes)))
    written = "; ".join(f"{count} x {x}" if count > 1 else x for count, x in counts)
    steps = moves(episodes)
    names = (x for m in steps for x in (m.state, m.action, m.to, m.then))
    if not any(is_number(x) or x.lower() in ENDS for x in names):
        return written
    with suppress(InputError):
        if all(read_episodes(written, x) == episodes for x in {False, bool(steps[0].action)}):
            return written
    return f"{samples.shown(_ACTING if steps[0].action else _PLAIN)}: {written}"


def _read(layout: Layout, needs_actions: bool, is_one: bool) -> Episodes:
    if "s'" in layout.header:
        cut = samples.in_rows_of(layout, len(layout.header))
        return _gathered(samples.joined(cut, layout.header))
    if layout.header:
        return _gathered(_paths(_only_steps(layout), needs_actions, True))
    if order := _order(layout, needs_actions):
        return _gathered(samples.joined(layout, order))
    try:
        return _gathered(_paths(layout, needs_actions, is_one))
    except InputError:
        for cut in (samples.in_rows_of(layout, width) for width in (4, 3, 5)):
            if len(cut.rows) > len(layout.rows) and (order := _order(cut, needs_actions)):
                return _gathered(samples.joined(cut, order))
        for order in samples.ORDERS[:-1] if len(layout.rows) > 1 and not _is_bare(layout) else ():
            if samples.fits(replace(layout, blocks=[Block(layout.rows[:1])]), order):
                list(samples.joined(layout, order))  # which names the sample that is unlike it
        raise


def _is_bare(layout: Layout) -> bool:
    """Whether it has semicolons alone between its rows, as paths are written."""
    return all(len(x.rows) == 1 and not x.rows[0].is_bracketed for x in layout.blocks)


def _order(layout: Layout, needs_actions: bool) -> Order:
    """The order in which the rows are samples, or none if they are paths."""
    rows = layout.rows
    orders = [
        x for x in samples.ORDERS if ("a" in x or not needs_actions) and samples.fits(layout, x)
    ]
    first, second = ({row.words[i] for row in rows if row.words[i:]} for i in (0, 1))
    is_numbered, is_bare = all(map(is_number, second)), _is_bare(layout)
    if samples.PAIR in orders and not is_numbered:  # or else a state, an action and a reward
        if not is_bare and all(x in first or layout.is_end(x) for x in second):
            raise samples.unclear(rows[0], [_ACTING, samples.PAIR])
        orders.remove(samples.PAIR)
    if is_numbered and orders and "a" in orders[0]:  # the second item may well be a reward
        is_alike = all(map(is_number, first)) and len(rows) > 1 and not is_bare
        if is_alike and not needs_actions:
            raise samples.unclear(rows[0], [_PLAIN, *orders])
        if not needs_actions or (
            orders == [samples.REWARD_LAST] and not any(map(is_number, first))
        ):
            return ()
    if is_bare and any(order[-1] != "r" for order in orders):
        is_path = len(orders) == 1 or len(rows) == 1 or any(row.times for row in rows)
        if is_path:
            return ()
    if len(orders) > 1:
        raise samples.unclear(rows[0], orders)
    return orders[0] if orders else ()


def _only_steps(layout: Layout) -> Layout:
    """A table of states and rewards, with its columns in the order of a path, and no others."""
    header = layout.header
    order = _ACTING if "a" in header else _PLAIN
    if set(header) - {*order, "t"}:
        raise InputError(f"the header {samples.shown(header)} needs the next state, s', too")
    if header == order:
        return layout

    def in_order(row: Row) -> Row:
        cells = dict(zip(header, row.words, strict=False))
        if len(row.words) > len(header):
            raise InputError(f"{samples.shown(row.words)[:60]} has more items than the header")
        return row._replace(words=tuple(cells[x] for x in order if x in cells))

    blocks = [Block(list(map(in_order, x.rows)), x.is_apart) for x in layout.blocks]
    return replace(layout, blocks=blocks)


def _gathered(counted: Counted) -> Episodes:
    episodes: list[Episode] = []
    for count, episode in counted:
        episodes += [episode] * count
        if sum(map(len, episodes)) > MAX_STEPS:
            raise InputError(f"there are more than {MAX_STEPS} steps")
    if not episodes:
        raise InputError("there is no episode here. Write one as in A, 1, B, 0")
    return Recorded(episodes)


def _merged(rows: Iterable[Row]) -> Iterator[Row]:
    """The rows as one, but for a new one at a count or after dots."""
    whole = None
    for row in rows:
        if whole and not (row.times or whole.goes_on):
            whole = whole._replace(words=whole.words + row.words, goes_on=row.goes_on)
            continue
        yield from [whole] if whole else []
        whole = row
    yield from [whole] if whole else []


def _pieces(layout: Layout, block: Block, is_one: bool) -> Iterable[Row]:
    """The words of each path in a block."""
    rows = block.rows
    if not all(row.is_bracketed for row in rows):
        rows = [x for _, line in groupby(rows, lambda row: row.line) for x in _merged(line)]
    rewarded = [row for row in rows if any(map(is_number, row.words))]
    are_steps = all(is_one_step(row.words) for row in rewarded)
    if layout.is_parted or (are_steps and (is_one or len(layout.blocks) > 1)):
        return _merged(rows)
    if are_steps and sum(not row.times for row in rewarded) > 1:
        raise InputError(
            f"'{', '.join(rewarded[0].words)[:40]}' may be a step or a whole episode. Put ; after "
            "each episode, or in Python give a list of episodes that are each a list of steps"
        )
    return rows


def _paths(layout: Layout, needs_actions: bool, is_one: bool) -> Counted:
    number = 0
    for row in (x for block in layout.blocks for x in _pieces(layout, block, is_one)):
        words = row.words
        while words:
            if layout.is_end(words[0]):
                words = words[1:]
                continue
            has_actions = needs_actions or not any(map(is_number, words[1:2]))
            period = 2 + ("a" in layout.header if layout.header else has_actions)
            ends = (i for i in range(0, len(words), period) if layout.is_end(words[i]))
            size, number = next(ends, len(words)), number + 1
            try:
                episode = _episode(words[:size], period, layout, needs_actions)
                episode = going_on(episode) if row.goes_on and size == len(words) else episode
            except InputError as error:
                raise InputError(f"in episode {number}, {error}") from None
            yield row.times or 1, episode
            words = words[size:]


def _episode(words: Sequence[str], period: int, layout: Layout, needs_actions: bool) -> Episode:
    if len(words) // period > MAX_STEPS:
        raise InputError(f"there are more than {MAX_STEPS} steps")
    roles = ("a state", "an action", "a reward") if period == 3 else ("a state", "a reward")
    form = "state, action, reward" if needs_actions else "state, reward or state, action, reward"
    remedy = f"Write {form}, or put your own order first, as in (s, a, s', r):"
    for place, word in enumerate(words):
        role = roles[place % period]
        # Names may be numbers, but a lone one among words is a reward that is out of place.
        is_like = bool(layout.header) or is_number(word) == is_number(words[place % period])
        is_name = is_like and NAME.fullmatch(word) and (layout.header or not layout.is_end(word))
        if not (is_number(word) if role == "a reward" else is_name):
            raise InputError(f"item {place + 1} is '{word[:40]}' where {role} is due. {remedy}")
    if len(words) < period:
        raise InputError(f"there is no whole step. {remedy}")
    rewards = list(map(read_rational, words[period - 1 :: period]))
    return episode_of(words[::period], rewards, words[1::period] if period == 3 else ())
