"""The TD model of classical conditioning (Sutton and Barto, section 15.6).

Each time step from the cue on is a state of its own, s1 to sn, and the reward comes on leaving sn.
Nothing predicts the cue, so the time before it has value 0. A TD error belongs to the moment at
which its step arrives: moment 0 is the cue, and moment n the reward.
"""

from collections.abc import Iterable, Mapping, Sequence

from quizrl.notation.evaluate import evaluate
from quizrl.notation.tree import ONE, ZERO, Expr, Name, put_in
from quizrl.theory.model_free.monte_carlo import is_discounted
from quizrl.theory.model_free.td import BACKWARD, TD_ZERO, td_error, td_update
from quizrl.theory.slips import NO_DISCOUNT
from quizrl.worksheet import Rule, Sheet, Slip

MAX_DELAY = 30

UNPREDICTED = Slip("unpredicted", "took the reward to be as surprising as on the first trial")
AS_CERTAIN = Slip("as-certain", "took the reward to be certain")
EXTRA_POWER = Slip("conditioning-extra-power", "discounted the reward on its own step")

ERROR = Rule("The prediction error", r"\delta = R + \gamma\, V(\text{now}) - V(\text{before})")
SETTLED = "An exact value is the expected return, so that each error is 0 on average."
WHY_EARLIER = "No reward comes on the earlier steps, so each only discounts the next value."
WHY_CUE = "Nothing predicts the cue, so the value before it is 0."
WHY_OMITTED = "A reward that is predicted and does not come makes dopamine dip below its baseline."
WHY_REWARD = "The trial ends here, so the error is the reward less what was predicted."


def naive_values(sheet: Sheet, delay: int) -> list[Name]:
    return [sheet.given(f"V_0(s{j})", 0) for j in range(1, delay + 1)]


def trial(
    sheet: Sheet,
    label: str,
    values: Sequence[Name],
    reward: Expr,
    gamma: Name,
    moments: Iterable[int],
) -> dict[int, Name]:
    """The error at each of these moments of one trial."""
    errors = {}
    for j in moments:
        if j == len(values):
            right, predicted = td_error(reward, gamma, None, values[-1])[0], values[-1].value
            slips = {} if predicted == ZERO else {UNPREDICTED: reward}
            if predicted != put_in(reward):
                slips[BACKWARD] = values[-1] - reward
            is_dip = reward == ZERO and sheet.is_key and evaluate(values[-1]).number > 0
            why = WHY_OMITTED if is_dip else WHY_REWARD
            errors[j] = sheet.step(f"delta_reward({label})", right, slips, ERROR, why)
            continue
        right = td_error(ZERO, gamma, values[j], values[j - 1] if j else ZERO)[0]
        name, why = (f"delta_{j}({label})", "") if j else (f"delta_cue({label})", WHY_CUE)
        can_show = is_discounted(gamma) and not j and values[0].value != ZERO
        errors[j] = sheet.step(
            name, right, {NO_DISCOUNT: values[0]} if can_show else {}, ERROR, why
        )
    return errors


def values_after(
    sheet: Sheet, number: int, values: Sequence[Name], errors: Mapping[int, Name], alpha: Name
) -> list[Name]:
    """The values after a trial: each error moves the state that came before it."""
    after = list(values)
    for j in filter(None, errors):
        update = td_update(values[j - 1], alpha, [errors[j]])
        after[j - 1] = sheet.step(f"V_{number}(s{j})", *update, TD_ZERO)
    return after


def settled_values(sheet: Sheet, reward: Name, chance: Name, delay: int, gamma: Name) -> list[Name]:
    """The values once learning is over, where a trial has the reward with this chance."""
    mean = reward if chance.value == ONE else chance * reward
    slips = {AS_CERTAIN: reward, EXTRA_POWER: gamma * mean if is_discounted(gamma) else mean}
    values = [sheet.step(f"V(s{delay})", mean, slips, why=SETTLED)]
    for j in reversed(range(1, delay)):
        wrong = {NO_DISCOUNT: values[0]} if is_discounted(gamma) else {}
        values.insert(0, sheet.step(f"V(s{j})", gamma * values[0], wrong, why=WHY_EARLIER))
    return values
