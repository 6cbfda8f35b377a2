"""Arrays P and R: as pymdptoolbox takes them, or with their axes in another order."""

import re
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from quizrl.mdp.formats.drafts import MDPFile, quoted
from quizrl.mdp.formats.moves import Move
from quizrl.mdp.model import NEXT
from quizrl.notation.inputs import as_text

# The orders of axes, with pymdptoolbox's first: a is the action, s the state, and t the next.
_ORDERS = {0: [""], 1: ["s"], 2: ["sa", "as", "st"], 3: ["ast", "sat", "sta"]}
_ZEROS = ("0", "0.0", "0.", "-0.0")
_BLANKS = ("nan", "NaN", "None", "null")  # for the row of an action that a state does not have


def array_moves(file: MDPFile) -> Iterator[Move]:
    """A row of zeros or of `None` that pays nothing is an action that its state does not have."""
    import numpy as np  # slow to import

    place, data = file.setting("transitions")
    if "rewards" not in file.settings:
        raise file.error(place, "the array P needs its rewards. Give them as R.")
    named = list(data) if isinstance(data, dict) else []  # a matrix for each action, by its name
    chances, rewards = _array(file, "transitions", named), _array(file, "rewards", named)
    if chances.ndim == 2 and not named:
        chances, named = chances[None], [NEXT]
    is_blank = np.logical_or.reduce([chances == blank for blank in _BLANKS])
    chances[is_blank.all(axis=-1)] = "0"
    order = "ast" if named and chances.ndim == 3 else _order_of_p(file, chances)
    sizes = dict(zip(order, chances.shape, strict=True))
    if sizes["s"] != sizes["t"]:
        raise file.error(place, f"each matrix of P must be square, not {chances.shape[1:]}.")
    by_name = isinstance(file.setting("rewards")[1], dict)
    paid_by = (
        ["a", "as", "ast"][rewards.ndim - 1]
        if by_name
        else _order_of_r(file, rewards, sizes, order)
    )
    if rewards.shape != tuple(sizes[axis] for axis in paid_by):
        rewards, paid_by = _flattened(file, rewards, sizes)
    has_open_axes = not named or not (by_name or rewards.ndim == 0)
    if order != "ast" or (sizes["a"] == sizes["s"] > 1 and has_open_axes):
        file.remarks.append(_reading(file, order, paid_by, sizes["a"] == sizes["s"]))
    elif paid_by in ("as", "st") and not by_name:
        file.remarks.append(_reading(file, order, paid_by, False))
    file.states = states = _labels(file, "states", sizes["s"])
    actions = named or _labels(file, "actions", sizes["a"])
    chances = chances.transpose([order.index(axis) for axis in "sat"])
    if paid_by == "s":
        file.own_rewards = dict(zip(states, rewards, strict=True))
    is_used = np.logical_and.reduce([chances != zero for zero in _ZEROS])
    missing = []
    for s, a in np.ndindex(sizes["s"], sizes["a"]):
        at = {"s": s, "a": a}
        here = (*place, *(at[axis] for axis in order.partition("t")[0]))
        targets = np.flatnonzero(is_used[s, a]).tolist()
        for t in targets or [s]:
            reward = rewards[tuple({**at, "t": t}[axis] for axis in paid_by)]
            if targets or reward not in (*_ZEROS, *_BLANKS, "-inf"):
                yield Move(here, states[s], actions[a], states[t], chances[s, a, t], reward)
            elif is_used[s].any():
                missing.append(f"{actions[a]} in {states[s]}")
    if missing:
        file.remarks.append(f"Left out, as their rows are all 0: the actions {quoted(missing)}.")


def _array(file: MDPFile, setting: str, actions: Sequence[str]) -> Any:
    """An array of the entries as they are written."""
    import numpy as np

    place, data = file.setting(setting)
    letter = "P" if setting == "transitions" else "R"
    if isinstance(data, dict):
        if data.keys() != set(actions):
            raise file.error(place, "give R as an array, or by the same actions as P.")
        data = [data[action] for action in actions]
    shape, first = list[int](), data
    while isinstance(first, list) and first:
        shape, first = [*shape, len(first)], next((x for x in first if x not in _BLANKS), first[0])

    def shaped(item: Any, at: tuple[int, ...]) -> Any:
        is_last = len(at) == len(shape) - 1
        if is_last and item in _BLANKS:
            return [item] * shape[-1]
        if not isinstance(item, list) or len(item) != shape[len(at)]:
            wanted = f"must be a list of {shape[len(at)]}, as the first is."
        elif is_last and set(map(type, item)) != {str}:
            wanted = "must be a list of numbers."
        else:
            return item if is_last else [shaped(x, (*at, i)) for i, x in enumerate(item)]
        raise file.error((*place, *at), f"{letter}{''.join(f'[{i}]' for i in at)} {wanted}")

    if len(shape) > 3:
        raise file.error(place, f"{letter} has {len(shape)} axes, and may have at most 3.")
    return np.array(shaped(data, ()) if shape else data, dtype=object)


def _stated(file: MDPFile, setting: str, count: int) -> list[str]:
    """The order that the file states, as in `axes: s, a, s'`, or else each possible one."""
    place, data = file.setting(setting)
    if data is None:
        return _ORDERS[count]
    order = re.sub(r"s'|s’|s′", "t", re.sub(r"[\s,()\[\]x×]", "", as_text(data).casefold()))
    order = re.sub("(s.*)s", r"\1t", order)
    if order not in _ORDERS[count]:
        options = " or ".join(f'"{_spelt(x)}"' for x in _ORDERS[count])
        raise file.error(place, f"for {count} axes, {setting} may be {options}.")
    return [order]


def _order_of_p(file: MDPFile, chances: Any) -> str:
    """The order that fits the shape. If several do, the first in which the rows add up to 1."""
    orders = _stated(file, "axes", 3) if chances.ndim == 3 else []
    fitting = [x for x in orders if chances.shape[x.index("s")] == chances.shape[x.index("t")]]
    if not fitting:
        shapes = "(actions, states, states), or (states, actions, states)"
        message = f"P has the shape {chances.shape}. It must be {shapes}"
        stated = ", as axes says." if "axes" in file.settings else "."
        raise file.error(file.setting("transitions")[0], message + stated)
    try:
        numbers = chances.astype(float) if fitting[1:] else None
    except ValueError:  # fractions or letters
        return fitting[0]
    sums = {x: numbers.sum(x.index("t")) for x in fitting if numbers is not None}
    whole = [x for x, found in sums.items() if (abs(found - 1) < 1e-4).all()]
    gapped = [x for x, found in sums.items() if ((abs(found - 1) < 1e-4) | (found == 0)).all()]
    if gapped[1:] and not whole:  # pymdptoolbox takes no empty row, so its order is no likelier
        options = " or ".join(f'axes="{_spelt(x)}"' for x in gapped)
        message = f"with as many actions as states, P's axes cannot be told. Give {options}."
        raise file.error(file.setting("transitions")[0], message)
    return [*whole, *gapped, *fitting][0]


def _order_of_r(file: MDPFile, rewards: Any, sizes: Mapping[str, int], of_p: str) -> str:
    orders = sorted(_stated(file, "reward-axes", rewards.ndim), key=lambda x: x != of_p)
    fitting = (x for x in orders if rewards.shape == tuple(sizes[axis] for axis in x))
    return next(fitting, orders[0])


def _flattened(file: MDPFile, rewards: Any, sizes: Mapping[str, int]) -> tuple[Any, str]:
    """A row or a column with a reward for each state. Any other shape is refused."""
    s, a = sizes["s"], sizes["a"]
    if rewards.shape not in ((s, 1), (1, s)):
        raise file.error(
            file.setting("rewards")[0],
            f"R has the shape {rewards.shape}. With {s} states and {a} actions, it must be "
            f"({s},) by state, {(s, a)} by state and action, or {(a, s, s)} by move.",
        )
    return rewards.ravel(), "s"


def _labels(file: MDPFile, setting: str, count: int) -> list[str]:
    place, data = file.setting(setting, str(count))
    names = list(map(str, range(count))) if data == str(count) else file.names(setting)
    if len(names) != count:
        raise file.error(place, f"{len(names)} {setting} are named, and P has {count}.")
    return names


def _spelt(order: str) -> str:
    return ", ".join(order).replace("t", "s'")


def _reading(file: MDPFile, of_p: str, of_r: str, is_ambiguous: bool) -> str:
    """A sentence on the axes, and where the shapes cannot tell them, on how to choose others."""
    read = f"The arrays were read as `P[{_spelt(of_p)}]` and `R[{_spelt(of_r)}]`".replace("[]", "")
    if not is_ambiguous or "axes" in file.settings:
        return f"{read}."
    usual = ", as in pymdptoolbox" if of_p == "ast" else ", in which the rows add up to 1"
    return (
        f"The axes are ambiguous, with as many actions as states. {read}{usual}. "
        "For another order, set `axes` to `s,a,s'`, or `reward-axes` to `a,s`."
    )
