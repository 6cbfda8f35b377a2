"""Book exercises on one backup (Sutton and Barto, section 3.5)."""

from quizrl.bank import givens
from quizrl.books.solver import Solver
from quizrl.mdp.model import MDP
from quizrl.notation.tree import total
from quizrl.theory.arguments import DISCOUNT
from quizrl.theory.bellman.backups import STATE_RULE, Backup, action_values
from quizrl.theory.bellman.equations import NO_POLICY
from quizrl.theory.slips import BEST_FOR_POLICY
from quizrl.worksheet import Sheet

from .._mdps.worlds import sure


class Neighbours(Solver):
    """One backup of the policy that picks uniformly among certain moves."""

    V = givens.numbers("the value of each neighbour", required=True)
    R = givens.number("the reward of a move")
    gamma = givens.argument(DISCOUNT)

    def solve(self, sheet: Sheet) -> None:
        values = {f"s{i}": sheet.given(f"v_pi(s{i})", v) for i, v in enumerate(self.V, 1)}
        mdp = MDP({"s": {to: sure(to, self.R) for to in values}})
        backup = Backup(mdp, sheet.given("gamma", self.gamma), values)
        right, slips = backup.policy("s", mdp.uniform())
        wrong = {
            BEST_FOR_POLICY: backup.best("s")[0],
            NO_POLICY: total(backup.action("s", to)[0] for to in values),
        }
        sheet.step("v_pi(s)", right, {**slips, **wrong}, STATE_RULE)
        action_values(sheet, backup, "s")
