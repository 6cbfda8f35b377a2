"""The targets and the loss of a deep Q-network on a minibatch (Sutton and Barto, section 16.5)."""

from collections.abc import Sequence

from quizrl.errors import InputError
from quizrl.notation.tree import Name, mean, total
from quizrl.theory.model_free.control import best
from quizrl.theory.model_free.episodes import Move
from quizrl.theory.model_free.monte_carlo import is_discounted
from quizrl.theory.model_free.td import WHY_TERMINAL
from quizrl.theory.model_free.value_tables import Rows
from quizrl.theory.slips import NO_DISCOUNT
from quizrl.worksheet import Sheet, Slip

ONLINE_VALUE = Slip("online-value", "took the next state's value from the online network")
TARGET_PICKS = Slip("target-picks", "let the target network pick the next action, as DQN does")
SUMMED_LOSS = Slip("summed-loss", "added the squared errors without dividing by their number")

WHY = "DQN takes the target network's greatest value in the next state."
WHY_DOUBLE = "The online network picks the next action, and the target network values it."


def targets(
    sheet: Sheet, batch: Sequence[Move], online: Rows, frozen: Rows, gamma: Name, double: bool
) -> list[Name]:
    """`y_i` of each transition, or `y'_i` for double DQN, where a tie goes to the first action."""
    found = []
    for i, (s, a, reward, to, _) in enumerate(batch, 1):
        name, r = f"y'_{i}" if double else f"y_{i}", sheet.given(f"r_{i}", reward)
        if a not in online.get(s, {}):
            raise InputError(f"Q: add the value of {a} in {s}")
        if not to:
            found.append(sheet.step(name, r, why=WHY_TERMINAL))
            continue
        if to not in online or online[to].keys() != frozen.get(to, {}).keys():
            raise InputError(f"both networks need a row for {to}, with the same actions")
        q = {b: sheet.given(f"Q({to},{b})", x) for b, x in online[to].items()}
        old = {b: sheet.given(f"Q_target({to},{b})", x) for b, x in frozen[to].items()}
        worth = old[sheet.argmax(f"a'_{i}", q)[0]] if double else best(old, "", {})
        slips = {ONLINE_VALUE: r + gamma * best(q, "", {})}
        slips |= {TARGET_PICKS: r + gamma * best(old, "", {})} if double else {}
        slips |= {NO_DISCOUNT: r + worth} if is_discounted(gamma) else {}
        found.append(sheet.step(name, r + gamma * worth, slips, why=WHY_DOUBLE if double else WHY))
    return found


def loss(sheet: Sheet, name: str, batch: Sequence[Move], y: Sequence[Name], online: Rows) -> Name:
    """The mean squared error of the actions that were taken."""
    taken = (sheet.given(f"Q({s},{a})", online[s][a]) for s, a, *_ in batch)
    squares = [(target - q) ** 2 for target, q in zip(y, taken, strict=True)]
    return sheet.step(name, mean(squares), {SUMMED_LOSS: total(squares)})
