"""The discount, or the reward, that gives a stated return."""

import re
from dataclasses import dataclass

from quizrl.errors import InputError
from quizrl.notation.domains import read_domain
from quizrl.notation.evaluate import Evaluator, Undefined, evaluate
from quizrl.notation.inputs import as_text
from quizrl.notation.printer import tex, text
from quizrl.notation.rings import Polynomial, Ring, zeros_and_poles
from quizrl.notation.roots import NotRational
from quizrl.notation.tree import Expr, Name, Rational, lift, op, power, put_in, substitute
from quizrl.theory.arguments import Argument
from quizrl.theory.returns.discounting import (
    EXTRA_POWER,
    FROM_TIME_ZERO,
    definition,
    require_discount,
    summed,
)
from quizrl.theory.returns.rewards import read_rewards
from quizrl.theory.slips import NO_DISCOUNT
from quizrl.worksheet import Rule, Sheet, Slip
from quizrl.worksheet.step import Goal

MAX_FOR_GAMMA = 30  # rewards, and so the degree of the equation
NO_SIMPLE_ROOT = "its equation has roots with no simple form. In Python, use gamma_for_return"

OTHER_ROOT = Slip("other-root", "took the root that is not a discount")
MULTIPLIED = Slip("inverse-multiplied", "multiplied by the discount instead of dividing by it")

QUADRATIC = Rule("The roots of $a z^2 + b z + c$", r"z = \frac{-b \pm \sqrt{b^2 - 4 a c}}{2 a}")

X = Name("x")
_LONE_X = re.compile(r"(?<![^\s,;(\[])[x?](?![^\s,;)\]])", re.IGNORECASE)
_STAND_IN = 7**40  # takes the place of x while the rest is read as numbers


@dataclass(frozen=True)
class Gapped:
    """Rewards that end or repeat, of which some may be the unknown x."""

    prefix: tuple[Expr, ...]
    cycle: tuple[Expr, ...] = ()

    @property
    def has_gap(self) -> bool:
        return X in self.prefix + self.cycle

    @property
    def discounts(self) -> str:
        return "[0,1)" if self.cycle else "[0,1]"

    def __str__(self) -> str:
        block = [f"({', '.join(map(text, self.cycle))})", "..."] if self.cycle else []
        return ", ".join([*map(text, self.prefix), *block])


def read_gapped(typed: str) -> Gapped:
    """Rewards as `read_rewards` takes them, with x for any that is unknown: `2, x, x, ...`."""
    try:
        rewards = read_rewards(_LONE_X.sub(str(_STAND_IN), typed))
    except InputError as error:
        raise InputError(re.sub(r"[0-9]{20,}", "x", str(error))) from None
    parts = rewards.prefix, rewards.cycle
    return Gapped(*(tuple(X if r == _STAND_IN else lift(r) for r in part) for part in parts))


GAPPED_REWARDS = Argument(
    "the rewards, with x for one to find, as in 2, x, x, ...",
    lambda data: read_gapped(as_text(data)),
)


def unknown_return(sheet: Sheet, rewards: Gapped, gamma: Name, first: int) -> Name:
    """G_0 as a formula in x or, where gamma has no value, in gamma."""
    require_discount(rewards.cycle, gamma)
    if gamma.value is None and len(rewards.prefix + rewards.cycle) > MAX_FOR_GAMMA:
        raise InputError(f"rewards: gamma can be found from at most {MAX_FOR_GAMMA}. Give fewer")
    why = "What repeats is a geometric series, discounted by its delay." if rewards.cycle else ""
    return sheet.step("G_0", *summed(rewards.prefix, rewards.cycle, gamma), definition(first), why)


def solutions(
    sheet: Sheet, name: str, left: Expr, right: Expr, variable: str, domain: str = "real"
) -> list[Name]:
    """Each value of the variable in its domain at which two formulas are equal, least first.

    Several are numbered. Raises `NotRational` where a root has no simple exact form.
    """
    gap = put_in(left - right)
    ring = Ring([gap], Evaluator())
    if any(atom != Name(variable) for atom in ring.atoms):
        raise NotRational(f"this is not a ratio of polynomials in {variable}")
    top, _ = ring.fraction(gap)
    if not top:
        raise Undefined(f"every {variable} will do")
    top = _tidied(top)
    roots = {evaluate(root).number: root for root in _roots(top, ring)}
    inside = [roots[x] for x in sorted(roots) if x in read_domain(domain)]
    outside = [roots[x] for x in roots if x not in read_domain(domain)]
    rule = QUADRATIC if top.degree() == 2 else None
    why = (
        f"Set ${tex(put_in(left))} = {tex(put_in(right))}$, and bring all to one side"
        f"{', with no fractions' if domain != 'real' else ''}: ${tex(ring.tree(top))} = 0$."
    )
    slips = {OTHER_ROOT: outside[0]} if rule and len(outside) == 1 else {}
    if slips:
        why += f" One root lies outside ${domain}$, so take the other."
    used = [side for side in (left, right) if isinstance(side, Name)]
    names = [f"{name}_{i + 1}" for i in range(len(inside))] if inside[1:] else [name]
    goal = Goal(put_in(op("=", left, right)), variable, read_domain(domain))
    return [
        sheet.step(x, root, slips, rule, why, used, goal=goal)
        for x, root in zip(names, inside, strict=False)
    ]


def solution(
    sheet: Sheet, name: str, left: Expr, right: Expr, variable: str, domain: str = "real"
) -> Name:
    """The one such value, where a question needs there to be just one."""
    found = solutions(sheet, name, left, right, variable, domain)
    if not found:
        raise Undefined(f"no {variable}{f' in {domain}' if domain != 'real' else ''} will do")
    if len(found) > 1:
        values = " and ".join(text(put_in(x)) for x in found)
        raise Undefined(f"more than one {variable} will do: {values}")
    return found[0]


def _tidied(p: Polynomial) -> Polynomial:
    """With a positive first coefficient and, unless it is a line in decimals, least whole ones."""
    is_plain = p.is_linear and all(1000 % c.q == 0 for c in p.values())
    return (p if is_plain else p.primitive()[1]) * (1 if p.LC > 0 else -1)


def _roots(p: Polynomial, ring: Ring) -> list[Expr]:
    """The real roots, as one would work them out by hand where that can be done."""
    c, b, a = (p.get((k,), Rational(0)) for k in range(3))
    if p.degree() > 2:
        try:
            return zeros_and_poles(ring.tree(p), Evaluator())
        except NotRational:
            raise NotRational(NO_SIMPLE_ROOT) from None
    if not a:
        return [lift(-c) if b == 1 else lift(-c) / b] if b else []
    if b * b < 4 * a * c:
        return []
    spread = op("sqrt", b * b - 4 * a * c)
    return [(lift(-b) - spread) / (2 * a), (lift(-b) + spread) / (2 * a)]


def next_return(sheet: Sheet, rewards: Gapped, gamma: Name, x: Name, g: Expr) -> Name:
    """G_1, once gamma and x are both known. They were found from the return `g`."""
    prefix, cycle = rewards.prefix, rewards.cycle
    formula, _ = summed(prefix[1:], cycle if prefix else cycle[1:] + cycle[:1], gamma)
    known = substitute(formula, {"x": x})
    why = "Leave out the first reward, and count the discount from time 1."

    def from_return() -> Expr:
        return substitute((g - (prefix + cycle)[0]) / gamma, {"x": x})

    slips = {FROM_TIME_ZERO: gamma * known}
    return sheet.step("G_1", known, slips, why=why, using=[x], also=from_return)


def bonus_for(sheet: Sheet, rewards: Gapped, rise: Rational, gamma: Name, delay: int) -> Name:
    """The bonus y that raises G_0 by `rise`, if it is paid so many steps after the first reward."""
    if delay >= len(rewards.prefix) and not rewards.cycle:
        raise InputError("delay: the episode ends before that reward. Give a shorter one")
    weight = power(gamma, delay)
    slips = {
        EXTRA_POWER: rise / gamma ** (delay + 1),
        MULTIPLIED: rise * weight,
        NO_DISCOUNT: lift(rise),
    }
    why = f"The bonus adds ${tex(weight * Name('y'))}$ to $G_0$, whatever the other rewards are."
    return sheet.step("y", rise / weight, slips, why=why)
