"""Solvers that estimate a policy's values from experience."""

from typing import Annotated, TypeAlias

from quizrl.errors import InputError
from quizrl.notation.inputs import as_text
from quizrl.notation.tree import Name
from quizrl.theory.arguments import Argument, Discount, StepSize
from quizrl.theory.model_free import arguments as arg
from quizrl.theory.model_free import batch, importance, n_step, td
from quizrl.theory.model_free import monte_carlo as mc
from quizrl.theory.model_free.arguments import (
    ActionExperience,
    Experience,
    Lambda,
    Length,
    OneEpisode,
    Policy,
    StateTable,
    Traces,
    Updating,
    Visits,
)
from quizrl.theory.model_free.value_tables import require_known_ends, start_values
from quizrl.theory.solver import solver
from quizrl.worksheet import Sheet

Time: TypeAlias = Annotated[int, arg.TIME]
Label: TypeAlias = Annotated[str, Argument("a state or an action", as_text)]


@solver
def mc_prediction(
    sheet: Sheet,
    episodes: Experience,
    gamma: Discount = 1,
    visits: Visits = "first",
    alpha: StepSize | None = None,
    values: StateTable = 0,
) -> dict[str, Name]:
    """V of each state visited: the mean of its returns (Sutton and Barto, section 5.1).

    With `alpha`, it is constant-alpha Monte Carlo from `values` instead (equation 6.1).
    """
    seen = mc.visits_of(episodes, mc.all_returns(sheet, episodes, gamma))
    start, runs = start_values(values, episodes), len(episodes)
    if alpha is None:
        return {s: mc.sample_average(sheet, f"V({s})", seen[s], visits, runs) for s in seen}
    return {
        s: mc.constant_alpha(sheet, s, mc.counted(seen[s], visits), start[s], alpha) for s in seen
    }


@solver
def importance_sampling(
    sheet: Sheet,
    episodes: ActionExperience,
    target: Policy,
    behaviour: Policy,
    gamma: Discount = 1,
    state: Label | None = None,
    action: Label | None = None,
    visits: Visits = "first",
) -> importance.ImportanceEstimates:
    """The target's value of a state, ordinary and weighted (Sutton and Barto, 5.5 and 5.6).

    The state is the first one, unless it is named. With `action`, it is that action's value.
    """
    policies = importance.checked_policies(target, behaviour, episodes)
    wanted = [
        episodes[0][0].state if state is None else state,
        *([] if action is None else [action]),
    ]
    return importance.estimate(sheet, episodes, gamma, wanted, policies, visits)


@solver
def batch_mc(
    sheet: Sheet, episodes: Experience, gamma: Discount = 1, visits: Visits = "every"
) -> dict[str, Name]:
    """Where constant-alpha Monte Carlo settles on this batch (Sutton and Barto, section 6.3)."""
    return batch.batch_monte_carlo(sheet, episodes, gamma, visits)


@solver
def batch_td(sheet: Sheet, episodes: Experience, gamma: Discount = 1) -> dict[str, Name]:
    """Where TD(0) settles on this batch: the certainty-equivalence estimate (section 6.3)."""
    return batch.batch_td(sheet, episodes, gamma)


@solver
def td_zero(
    sheet: Sheet,
    episodes: Experience,
    alpha: StepSize,
    gamma: Discount = 1,
    values: StateTable = 0,
    updating: Updating = "online",
) -> td.Prediction:
    """TD(0) from `values` (Sutton and Barto, equation 6.2). Offline, an episode ends first."""
    method = td.TD(alpha, gamma, updating=updating)
    return td.learn(sheet, method, episodes, start_values(values, episodes))


@solver
def td_lambda(
    sheet: Sheet,
    episodes: Experience,
    alpha: StepSize,
    lambda_: Lambda,
    gamma: Discount = 1,
    values: StateTable = 0,
    traces: Traces = "accumulating",
    updating: Updating = "online",
) -> td.Prediction:
    """TD(lambda) in the backward view (Sutton and Barto, equations 12.5 to 12.7)."""
    method = td.TD(alpha, gamma, lambda_, traces, updating)
    return td.learn(sheet, method, episodes, start_values(values, episodes))


@solver
def n_step_return(
    sheet: Sheet,
    episode: OneEpisode,
    n: Length,
    gamma: Discount = 1,
    values: StateTable = 0,
    t: Time = 0,
) -> Name:
    """G_{t:t+n} (Sutton and Barto, equation 7.1)."""
    ahead = n_step.steps_from(episode, t)[:n]
    if len(ahead) < n and ahead[-1].to:
        raise InputError(f"n: the episode stops in {ahead[-1].to}, so n is {len(ahead)} at most")
    v = n_step.named_values(sheet, start_values(values, episode))
    return n_step.n_step_return(sheet, ahead, t, v, gamma)


@solver
def n_step_td(
    sheet: Sheet,
    episodes: Experience,
    n: Length,
    alpha: StepSize,
    gamma: Discount = 1,
    values: StateTable = 0,
) -> dict[str, Name]:
    """V after n-step TD (Sutton and Barto, equation 7.2)."""
    if n > 1:  # the last steps are updated only if the episode ends
        require_known_ends(values, episodes)
    return n_step.n_step_td(sheet, episodes, start_values(values, episodes), n, alpha, gamma)


@solver
def lambda_return(
    sheet: Sheet,
    episode: OneEpisode,
    lambda_: Lambda,
    gamma: Discount = 1,
    values: StateTable = 0,
    t: Time = 0,
) -> n_step.LambdaReturn:
    """The lambda-return from time t (Sutton and Barto, equation 12.3), or else its truncation."""
    v = n_step.named_values(sheet, start_values(values, episode))
    return n_step.lambda_return(sheet, episode, t, v, gamma, lambda_)
