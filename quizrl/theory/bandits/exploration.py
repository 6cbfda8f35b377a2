"""How likely an exploring agent is to take an action (Sutton and Barto, section 2.2)."""

from quizrl.notation.tree import ONE, Expr
from quizrl.worksheet import Formula

EXPLORE = ("all", "others")  # exploring picks among all actions, or only those not greedy

NEVER_GREEDY = "forgot that exploring can pick a greedy action too"
ALSO_GREEDY = "let exploring pick a greedy action too"
UNSHARED = "did not share epsilon among the actions"
NO_TIE = "did not split the greedy choice between the tied actions"


def epsilon_greedy(
    epsilon: Expr, count: int, greedy: int, is_greedy: bool, explore: str
) -> Formula:
    """The probability of one action out of `count`, of which `greedy` tie for best."""
    if greedy == count:
        return ONE / count, {}

    def chance(among_all: bool, tied: int = greedy) -> Expr:
        if not is_greedy:
            return _shared(epsilon, count if among_all else count - tied)
        exploiting = _shared(1 - epsilon, tied)
        return exploiting + epsilon / count if among_all else exploiting

    among_all = explore == "all"
    slips = {NEVER_GREEDY if among_all else ALSO_GREEDY: chance(not among_all)}
    if is_greedy:
        slips[NO_TIE] = chance(among_all, tied=1)
    else:
        slips[UNSHARED] = epsilon
    return chance(among_all), slips


def _shared(probability: Expr, ways: int) -> Expr:
    return probability if ways == 1 else probability / ways
