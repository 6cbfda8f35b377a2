"""Where linear methods settle, and whether they do (Sutton and Barto, 9.2, 9.4 and 11.2)."""

from collections.abc import Callable, Mapping
from typing import NamedTuple

from quizrl.errors import InputError
from quizrl.mdp.chains import MarkovChain
from quizrl.notation.tree import ONE, Expr, Name, lift, op, times, total
from quizrl.theory.approximation.linear import Vector
from quizrl.theory.bellman.backups import equation_of
from quizrl.theory.slips import NO_DISCOUNT, REVERSED
from quizrl.worksheet import Formula, Sheet, Slip

MAX_FEATURES = 20

EVEN_STATES = Slip("even-states", "weighted the states equally instead of by their distribution")
NO_OVERSHOOT = Slip("no-overshoot", "forgot that a factor between -1 and 0 shrinks the weight too")

WHY_BALANCE = "In the long run, a state is entered as often as it is left."
WHY_LEAST = r"The gradient of $\sum_s \mu(s)\,[v_\pi(s) - w^\top x(s)]^2$ is 0 where $C w = c$."
WHY_A = r"$A$ is the mean of $x(S)\,[x(S) - \gamma\, x(S')]$, and $b$ that of $R\, x(S)$."
WHY_D = r"With $z = x(S) - \gamma\, E[x(S') \mid S]$, $D$ is the mean of $z z^\top$, $d$ of $R z$."
WHY_RESIDUAL = "The gradient of the mean squared Bellman error is 0 where $D w = d$."
WHY_FIXED = r"The expected update $\alpha\,(b - A w)$ is 0 at the fixed point."


def on_policy(sheet: Sheet, chain: MarkovChain) -> dict[str, Name]:
    """The stationary distribution of a continuing task."""
    if len(chain.loops) != 1 or any(to not in chain.P for row in chain.P.values() for to in row):
        raise InputError("the policy must never end, and must have one stationary distribution")
    mu = {s: Name(f"mu({s})") for s in chain.P}
    *first, last = mu
    inflow = {s: total(times(p[s], mu[t]) for t, p in chain.P.items() if s in p) for s in first}
    equations = [
        sheet.equation(equation_of(mu[s]), mu[s], inflow[s], why=WHY_BALANCE) for s in first
    ]
    whole = total(mu.values())
    equations.append(
        sheet.equation(equation_of(mu[last]), whole, ONE, why="The shares add up to 1.")
    )
    return dict(zip(mu, sheet.solve([x.text for x in mu.values()], equations), strict=True))


class Approximation(NamedTuple):
    """A chain, its states' features, and each state's share of the updates."""

    chain: MarkovChain
    x: Mapping[str, Vector]
    mu: Mapping[str, Expr]

    @property
    def size(self) -> int:
        sizes = {len(x) for x in self.x.values()}
        if self.x.keys() != self.chain.P.keys() or len(sizes) > 1 or max(sizes) > MAX_FEATURES:
            states = ", ".join(self.chain.P)
            raise InputError(f"x: give equally many features, up to {MAX_FEATURES}, for {states}")
        return max(sizes)

    def least_error(self, sheet: Sheet, v: Mapping[str, Expr]) -> list[Name]:
        """The weights of least value error (equation 9.1)."""

        def entry(i: int, j: int) -> Formula:
            return self._mean(lambda s: lift(self.x[s][i]) * self.x[s][j])

        def side(i: int) -> Formula:
            return self._mean(lambda s: self.x[s][i] * v[s] if self.x[s][i] else lift(0))

        return self._solved(sheet, ("C", "c", "VE"), entry, side, (WHY_LEAST, ""))

    def td_fixed_point(self, sheet: Sheet, gamma: Name) -> list[Name]:
        """Equations 9.11 and 9.12."""

        def side(i: int) -> Formula:
            return self._mean(lambda s: lift(self.chain.R[s]) * self.x[s][i])

        whys = WHY_A, WHY_FIXED
        return self._solved(sheet, ("A", "b", "TD"), lambda i, j: self.a(gamma, i, j), side, whys)

    def least_bellman_error(self, sheet: Sheet, gamma: Name) -> list[Name]:
        """The weights of least mean squared Bellman error (section 11.4)."""

        def entry(i: int, j: int) -> Formula:
            return self._mean(lambda s: self._drop(s, i, gamma) * self._drop(s, j, gamma))

        def side(i: int) -> Formula:
            return self._mean(lambda s: self.chain.R[s] * self._drop(s, i, gamma))

        return self._solved(sheet, ("D", "d", "BE"), entry, side, (WHY_D, WHY_RESIDUAL))

    def a(self, gamma: Name, i: int = 0, j: int = 0) -> Formula:
        """An entry of the matrix A."""

        def term(s: str, discount: Expr) -> Expr:
            return lift(self.x[s][i]) * self._drop(s, j, discount)

        right, slips = self._mean(lambda s: term(s, gamma))
        if gamma.value is None:  # nobody leaves gamma out of a formula that is asked in gamma
            return right, slips
        return right, {**slips, NO_DISCOUNT: self._mean(lambda s: term(s, ONE))[0]}

    def _drop(self, s: str, j: int, gamma: Expr) -> Expr:
        """Feature j, less its discounted mean in the next state. A terminal state's is 0."""
        ahead = [times(p, self.x[to][j]) for to, p in self.chain.P[s].items() if to in self.x]
        return self.x[s][j] - times(gamma, total(ahead))

    def _mean(self, term: Callable[[str], Expr]) -> Formula:
        even = total(map(term, self.mu)) / len(self.mu)
        return total(share * term(s) for s, share in self.mu.items()), {EVEN_STATES: even}

    def _solved(
        self,
        sheet: Sheet,
        letters: tuple[str, str, str],
        entry: Callable[[int, int], Formula],
        side: Callable[[int], Formula],
        whys: tuple[str, str],
    ) -> list[Name]:
        """The solution of a linear system. With one feature, its names have no indices."""
        (matrix, vector, label), places = letters, range(self.size)
        if self.size == 1:
            a, b = sheet.step(matrix, *entry(0, 0), why=whys[0]), sheet.step(vector, *side(0))
            return [sheet.step(f"w_{label}", b / a, why=whys[1])]
        w, equations = [Name(f"w_{label}({i + 1})") for i in places], []
        for i in places:
            row = [
                sheet.step(f"{matrix}({i + 1},{j + 1})", *entry(i, j), why=whys[0]) for j in places
            ]
            left = total(a * x for a, x in zip(row, w, strict=True))
            b = sheet.step(f"{vector}({i + 1})", *side(i))
            equations.append(sheet.equation(equation_of(w[i]), left, b, why=whys[1], using=row))
        return sheet.solve([x.text for x in w], equations)


def unstable_discounts(sheet: Sheet, a: Name) -> None:
    """With one feature and no reward, the expected update multiplies w by 1 - alpha A."""
    why = r"The factor $1 - \alpha A$ is above 1, whatever the step size, exactly when $A < 0$."
    sheet.where("discounts", op("<", a, 0), "gamma", "[0,1]", {REVERSED: op(">", a, 0)}, why)


def stable_steps(sheet: Sheet, a: Name) -> None:
    why = r"The weight goes to 0 exactly when $-1 < 1 - \alpha A < 1$."
    factor = 1 - Name("alpha") * a
    slips = {NO_OVERSHOOT: op(">", factor, 0)}
    sheet.where("steps", op("<", factor**2, 1), "alpha", "(0,oo)", slips, why)
