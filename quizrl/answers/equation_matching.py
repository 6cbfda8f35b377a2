"""Whether two equations are the same: one is the other times a factor that is never zero.

Factoring decides where it can. Otherwise they are compared on each branch of a max, min or abs,
or one is solved and its solution is put into the other.
"""

from contextlib import suppress
from itertools import islice, product

from quizrl.answers.equation_probes import (
    holds_at,
    is_negative_at,
    may_have_pole,
    radicands,
    sampled_signs,
    solutions_of,
    solve_for_a_name,
    term_sign,
)
from quizrl.answers.expressions import (
    ROUNDED,
    domains_in,
    match_formula,
    numbers_in,
    rounding_explains,
    values_at,
)
from quizrl.answers.formula_kind import Domains
from quizrl.answers.verdicts import Fit, Match
from quizrl.notation.branches import BRANCHING, branch_at, branching_parts, with_sorted_branches
from quizrl.notation.domains import edge_points, read_domain, sample_points
from quizrl.notation.evaluate import WORK, Evaluator, Point, TooLarge, Undefined
from quizrl.notation.regions import solve
from quizrl.notation.rings import Polynomial, Ring
from quizrl.notation.roots import NotRational
from quizrl.notation.tree import (
    Expr,
    Num,
    Op,
    difference,
    heads_in,
    op,
    substitute,
    walk,
)

_SAME = Match(Fit.EXACT, "it is the key's equation, perhaps rearranged")
_OTHER = Match(Fit.WRONG, "it is not the key's equation, rearranged or rescaled")
_VANISHES = Match(Fit.WRONG, "it differs from the key's equation by a factor that can be zero")
_UNDECIDED = Match(Fit.UNSURE, "it cannot be compared in this form: solve it for one name")
_ELSEWHERE = Match(Fit.WRONG, "one of it and the key has no value where the other holds")
_MORE_WORK = 3 * WORK  # each branch and root is a comparison of its own


def match_equation(key: Expr, answer: Expr, variables: Domains, evaluate: Evaluator) -> Match:
    if key == answer:
        return _SAME
    heads = heads_in(key - answer)
    if heads & {*BRANCHING, "sqrt"}:
        key, answer, evaluate = (
            with_sorted_branches(key),
            with_sorted_branches(answer),
            Evaluator(_MORE_WORK),
        )
    found = _match_form(key, answer, variables, evaluate)
    if found is not _SAME or heads.isdisjoint(("sqrt", "ln", "log", "^")):
        return found
    pairs = ((key, answer), (answer, key))
    return min(_match_domains(one, other, variables, evaluate) for one, other in pairs)


def _match_form(key: Expr, answer: Expr, variables: Domains, evaluate: Evaluator) -> Match:
    """Compare two equations where both have a value."""
    f, g = difference(key), difference(answer)
    found = _by_algebra(f, g, variables, evaluate)
    if found and found is not _OTHER:
        return found
    differs = bool(found)
    if heads_in(f - g) & BRANCHING:
        found = _by_branches(key, answer, variables, evaluate)
    else:
        found = _by_roots(key, answer, variables, evaluate, differs)
    if found is not _SAME and not differs and _is_multiple(f, g, variables, evaluate):
        return _SAME
    if found is _UNDECIDED:
        squares = [difference(_squared(x, variables, evaluate)) for x in (key, answer)]
        return _SAME if _by_algebra(squares[0], squares[1], variables, evaluate) is _SAME else found
    return found


def _squared(equation: Expr, variables: Domains, evaluate: Evaluator) -> Expr:
    """`x^2 = y` for `x = √y`, if x is positive throughout. Else the equation itself."""
    assert isinstance(equation, Op)
    for side, other in (equation.args, equation.args[::-1]):
        match side:
            case Op("sqrt", (inside,)) if sampled_signs(other, variables, evaluate) == {1}:
                return op("=", other**2, inside)
    return equation


def _is_multiple(f: Expr, g: Expr, variables: Domains, evaluate: Evaluator) -> bool:
    """Whether g is f times a constant, by whatever identities."""
    for point in sample_points(variables, 4):
        if any(values_at(g / f, [point], evaluate)):
            ratio, is_exact = evaluate(g / f, point)
            there = {name: Num(at) for name, at in point.items()}
            factor = Num(ratio) if is_exact else substitute(g / f, there)
            return match_formula(factor * f, g, variables, evaluate).fit == Fit.EXACT
    return False


def _by_branches(key: Expr, answer: Expr, variables: Domains, evaluate: Evaluator) -> Match:
    """Compare on each branch of a max, min or abs, even on one that holds no solution."""
    both, seen, worst = op("and", key, answer), set(), _SAME
    parts = op("and", *branching_parts(both))
    for point in _trial_points(both, domains_in(variables, parts)):
        try:
            taken = branch_at(parts, point, evaluate)
        except (Undefined, TooLarge):
            continue
        if taken not in seen and isinstance(branch := branch_at(both, point, evaluate), Op):
            seen.add(taken)
            one, other = branch.args
            found = _match_form(one, other, domains_in(variables, branch), evaluate)
            if found is _OTHER:
                return found
            worst = min(worst, found)
    if seen and worst in (_SAME, ROUNDED):
        return worst
    keeps_sign = sampled_signs(difference(answer) / difference(key), variables, evaluate) in (
        {1},
        {-1},
    )
    return _UNDECIDED if keeps_sign else _VANISHES  # a branch's factor may be zero only off it


def _trial_points(expr: Expr, variables: Domains) -> list[Point]:
    return sample_points(variables, 24) + edge_points(variables, numbers_in(expr), far=True)


def _match_domains(one: Expr, other: Expr, variables: Domains, evaluate: Evaluator) -> Match:
    """Whether `other` has a value wherever `one` holds. `√x = √y` has none at x = y = -1."""
    ours = list(radicands(one))
    theirs = [x for x in radicands(other) if x not in ours]
    points = _trial_points(one - other, variables) if theirs else []
    outside = [p for p in points if any(is_negative_at(x, p, evaluate) for x in theirs)]
    if not outside or not any(values_at(difference(one), outside, evaluate)):
        return _SAME
    solutions = list(islice(solutions_of(one, variables), 4))
    for name, root in solutions:
        domain = read_domain(variables[name])
        at_root = [substitute(x, {name: root}) for x in theirs]
        for point in points:
            with suppress(TooLarge):
                is_lost = any(is_negative_at(x, point, evaluate) for x in at_root)
                is_allowed = is_lost and any(
                    x in domain for x in values_at(root, [point], evaluate)
                )
                if is_allowed and holds_at(substitute(one, {name: root}), point, evaluate):
                    return _ELSEWHERE
    return _SAME if solutions else _UNDECIDED


def _by_algebra(f: Expr, g: Expr, variables: Domains, evaluate: Evaluator) -> Match | None:
    """Compare f = 0 with g = 0 by the factors of their numerators. None if that says nothing."""
    ring = Ring([f, g], evaluate)
    try:
        tops = ring.fraction(f)[0], ring.fraction(g)[0]
    except TooLarge:
        return None
    if not all(tops):
        return _SAME if tops[0] == tops[1] else _VANISHES
    common, *extras = ring.cofactors(*tops)
    if common.is_ground:
        return _OTHER if ring.is_plain else None
    factors = (x for extra in extras if not extra.is_ground for x in ring.factors(extra))
    return min((_match_extra_factor(x, ring, variables) for x in factors), default=_SAME)


def _match_extra_factor(factor: Polynomial, ring: Ring, variables: Domains) -> Match:
    """`_SAME` if a factor that only one equation has is never zero in the domain."""
    tree, evaluate = ring.tree(factor), ring.evaluate
    variables = domains_in(variables, tree)
    if not variables:
        return _SAME if evaluate(tree).number else _VANISHES
    if len(variables) == 1:
        [(name, domain)] = variables.items()
        with suppress(NotRational):
            zeros = solve(op("=", tree, 0), name, read_domain(domain), evaluate)
            return _VANISHES if zeros else _SAME
    if sampled_signs(tree, variables, evaluate) not in ({1}, {-1}):
        return _VANISHES
    terms = [term_sign(c, zip(ring.atoms, ns, strict=True), variables) for ns, c in factor.terms()]
    is_definite = len({sign for sign, _ in terms}) == 1 and terms[0][0] != 0
    return _SAME if is_definite and any(strict for _, strict in terms) else _UNDECIDED


def _by_roots(
    key: Expr, answer: Expr, variables: Domains, evaluate: Evaluator, differs: bool
) -> Match:
    """Solve one equation for a name, and try that in the other.

    With `differs`, algebra has told them apart, and only a rounded number could explain that.
    """
    f, g = difference(key), difference(answer)
    if differs and not any(isinstance(x, Num) and x.unit for x in walk(answer)):
        return _OTHER
    for loosely, (solved, other) in product((False, True), ((key, g), (answer, f))):
        if found := solve_for_a_name(solved, variables, evaluate, loosely):
            on_roots, points = substitute(other, found[0]), found[1]
            gaps = values_at(on_roots, points, evaluate)
            if differs or next(gaps, 1) or any(gaps):
                rounded = other is g and rounding_explains(on_roots, answer, points, evaluate)
                return ROUNDED if rounded else _OTHER
            if sampled_signs(g / f, variables, evaluate) in ({1}, {-1}):
                is_only_its_solution = other is f and len(variables) == 1
                return _OTHER if is_only_its_solution else _SAME
            # The factor changes sign: at a zero of its own, unless it may be at a pole.
            if not may_have_pole(f - g):
                return _VANISHES
            if other is f or loosely:
                return _UNDECIDED
    if differs or sampled_signs(g / f, variables, evaluate) not in ({1}, {-1}):
        return _OTHER
    return _UNDECIDED
