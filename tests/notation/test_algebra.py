"""Solving with symbols: it is SymPy's, and work on numbers alone does without SymPy."""

import subprocess
import sys
from pathlib import Path

import pytest
import sympy
from hypothesis import given, settings
from hypothesis import strategies as st

from quizrl.notation.evaluate import Evaluator, TooHard
from quizrl.notation.names import Scope
from quizrl.notation.parser import read
from quizrl.notation.polynomials import poly
from quizrl.notation.printer import text
from quizrl.notation.rings import Ring, lowest_terms
from quizrl.notation.roots import roots_between
from quizrl.notation.tree import Name, Rational

CAR = str(Path(__file__).parent.parent / "data" / "mdps" / "racing_car.yaml")
SCOPE = Scope(map(Name, ["gamma", "x", "y", "z"]))
BLOCKED = "import sys; sys.modules['sympy'] = None; from quizrl.cli import main; main()"


def without_sympy(*args):
    return subprocess.run([sys.executable, "-c", BLOCKED, *args], capture_output=True, text=True)


@pytest.mark.parametrize(
    "args",
    [
        ("solve", CAR, "--gamma", "symbolic"),
        ("show", "bellman.symbolic:1", "--solution"),
        ("show", "policies.gamma-threshold:1", "--solution"),
        ("show", "policies.reward-threshold:1", "--solution"),
        ("show", "returns.closed-form:1", "--solution"),
        ("show", "returns.inverse:1", "--solution"),
    ],
)
def test_nothing_is_solved_for_a_symbol_without_sympy(args):
    done = without_sympy(*args)
    assert done.returncode and "import of sympy halted" in done.stderr


@pytest.mark.parametrize(
    "args",
    [
        ("solve", CAR, "--gamma", "0.9", "--rounds"),
        ("solve", CAR, "--gamma", "0.9", "--sweeps", "2"),
        ("solve", CAR, "--gamma", "1", "--json"),
        ("show", "bellman.acyclic:1", "--solution"),
        ("show", "returns.episodic:1", "--solution"),
        ("compare", "10/3", "3 + 1/3"),
    ],
)
def test_work_on_numbers_needs_no_sympy(args):
    done = without_sympy(*args)
    assert done.returncode == 0 and done.stdout, done.stderr


@settings(derandomize=True, max_examples=60, deadline=None)
@given(st.lists(st.integers(-9, 9), min_size=2, max_size=8).filter(lambda c: any(c[1:])))
def test_roots_are_those_that_sturm_counts_and_in_order(rising):
    p = poly(rising) * poly([-1, 3]) ** 2
    found = sorted(roots_between(p, None, None))
    assert len(found) == p.sqf_part().count_roots()
    numeric = sorted(x for x in p.sqf_part().nroots(30, 200) if x.is_real)
    assert [float(root.near) for root in found] == pytest.approx(list(map(float, numeric)))
    inside = [root for root in found if 0 < root.near < 1]
    assert sorted(roots_between(p, Rational(0), Rational(1))) == inside


def test_roots_that_agree_to_sixty_digits_are_told_apart():
    close = poly([-2, 0, 1]) * poly([-2 - Rational(1, 10**60), 0, 1])
    first, second = sorted(roots_between(close, Rational(0), None))
    assert first < second and first.symbolic == sympy.sqrt(2)


@pytest.mark.parametrize(
    ("typed", "lowest"),
    [
        ("(1 - gamma^2)/(2 - 2gamma)", "0.5 + 0.5*gamma"),
        ("1/(1 - gamma) - gamma/(1 - gamma)", "1"),
        ("x - x", "0"),
        ("(x - x)^0 + x/(2 + 4x)", "(2.5*x + 1)/(2*x + 1)"),
    ],
)
def test_lowest_terms(typed, lowest):
    assert text(lowest_terms(read(typed, SCOPE))) == lowest


def test_a_formula_that_is_left_as_it_is_keeps_its_own_digits():
    typed = ["0.5*x*y", "0.50*x*y"]
    assert [text(lowest_terms(read(x, SCOPE))) for x in typed] == typed


@pytest.mark.parametrize("typed", ["(1 + x)^257", "(1 + x + y + z)^30", "(7^999 + x)^9"])
def test_a_formula_past_the_limits_is_not_expanded(typed):
    tree = read(typed, SCOPE)
    with pytest.raises(TooHard):
        Ring([tree], Evaluator()).fraction(tree)
