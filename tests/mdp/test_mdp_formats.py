"""MDPs as other programs keep them: Gymnasium's P, arrays, tables and scripts."""

import json
import random
from io import BytesIO

import numpy as np
import pytest
from conftest import run, run_json
from openpyxl import Workbook
from sympy import Rational

from quizrl.errors import InputError
from quizrl.mdp.floats import fraction_meant
from quizrl.mdp.formats import moves
from quizrl.mdp.solvers import solve_mdp, sweeps

# The forest of pymdptoolbox's manual, which gives these values at gamma = 0.9.
FOREST_P = [[[0.1, 0.9, 0], [0.1, 0, 0.9], [0.1, 0, 0.9]], [[1, 0, 0], [1, 0, 0], [1, 0, 0]]]
FOREST_R = [[0, 0], [0, 1], [4, 2]]
FOREST = {"0": Rational("26.244"), "1": Rational("29.484"), "2": Rational("33.484")}
ROWS = [
    (s, a, t, p, FOREST_R[s][a])
    for s in range(3)
    for a in range(2)
    for t, p in enumerate(FOREST_P[a][s])
    if p
]
GYM = {
    s: {a: [(p, t, r, False) for *at, t, p, r in ROWS if at == [s, a]] for a in range(2)}
    for s in range(3)
}
BY_PAIR = {(s, a): [x[:3] for x in xs] for s, row in GYM.items() for a, xs in row.items()}
CHANCES = {s: {a: {t: p for p, t, *_ in xs} for a, xs in row.items()} for s, row in GYM.items()}
VECTORS = {s: {a: FOREST_P[a][s] for a in range(2)} for s in range(3)}
PAID = {1: {1: {0: 1}}, 2: {0: {0: 4, 2: 4}, 1: {0: 2}}}


def table(header, separator=",", order=range(5)):
    return header + "\n" + "\n".join(separator.join(str(row[i]) for i in order) for row in ROWS)


CSV = table("s,a,s',p,r")
FILLED = f"""import numpy as np
n = 3
chances = np.zeros((2, n, n))
chances[0] = {FOREST_P[0]}
chances[1, 0, :] = [1, 0, 0]
chances[1][1][0] = 1
chances[1, 2, 0] = 1
R = {FOREST_R}
R = np.array(R)
def solve(R):
    R = R.T
"""
FORMS = {
    "gym.json": json.dumps(GYM),
    "printed.txt": str(GYM).replace("(0.9, 1,", "(np.float64(0.9), np.int64(1),"),
    "gym.py": f"P = {GYM}",
    "pairs.txt": str(BY_PAIR),
    "triples.py": f"P = { {x[:3]: x[3] for x in ROWS} }\nR = { {x[:2]: x[4] for x in ROWS} }",
    "sparse.json": json.dumps({"states": [0, 1, 2], "transitions": CHANCES, "rewards": PAID}),
    "floats.json": json.dumps(GYM).replace("[0.1, 0,", "[0.1, 0.0,"),
    "vectors.json": json.dumps({"model": VECTORS, "rewards": FOREST_R}),
    "arrays.json": json.dumps({"P": FOREST_P, "R": FOREST_R}),
    "by-state.json": json.dumps({"P": np.swapaxes(FOREST_P, 0, 1).tolist(), "R": FOREST_R}),
    "filled.py": FILLED,
    "parts.py": f"wait = {FOREST_P[0]}\ncut = {FOREST_P[1]}\nP = [wait, cut]\nR = {FOREST_R}",
    "class.py": f"class M:\n def __init__(self):\n  self.T = {FOREST_P}\n  self.R = {FOREST_R}",
    "rows.json": json.dumps([dict(zip(["s", "a", "to", "p", "r"], x, strict=True)) for x in ROWS]),
    "plain.csv": CSV,
    "bare.csv": table("", order=(0, 1, 2, 4, 3)).strip(),
    "german.csv": table("Forest\n\nState;Action;Next state;Prob;Reward", ";").replace(".", ","),
    "moved.tsv": table("reward\tnext_state\tprob\tstate\taction", "\t", (4, 2, 3, 0, 1)),
    "notes.md": table("s | a | s' | p(s'|s,a) | r\n--|--|--|--|--", " | "),
}  # fmt: skip


@pytest.mark.parametrize("name", FORMS)
def test_every_form_is_the_same_mdp(write, name):
    assert solve_mdp(write(name, FORMS[name]), 0.9).values == FOREST
    assert solve_mdp(FORMS[name], 0.9).values == FOREST


def test_binary_files_and_objects(tmp_path):
    book = Workbook()
    for row in [["gamma", 0.9], [], ["s", "a", "s'", "p", "r"], *ROWS]:
        book.active.append(row)
    book.save(tmp_path / "m.xlsx")
    np.savez(tmp_path / "m.npz", np.float32(FOREST_P), FOREST_R)
    assert solve_mdp(tmp_path / "m.xlsx").values == FOREST
    for source in (tmp_path / "m.npz", GYM, BY_PAIR, (np.array(FOREST_P), np.array(FOREST_R))):
        assert solve_mdp(source, 0.9).values == FOREST


def test_a_pair_of_dicts_is_p_and_r():
    pairs = {(s, a): row for s, rows in CHANCES.items() for a, row in rows.items()}
    triples = {(s, a, t): p for s, a, t, p, _ in ROWS}
    for chances in (CHANCES, pairs, triples):
        assert solve_mdp((chances, PAID), 0.9).values == FOREST
    two_states = [{0: [(1, 1, 3, False)]}, {0: [(1, 0, 0, False)]}]
    assert solve_mdp(two_states, 0.5).values == {"0": 4, "1": 2}


@pytest.mark.parametrize("seed", range(5))
def test_random_floats_agree_with_value_iteration(seed):
    draw = np.random.default_rng(seed)
    P, R = draw.dirichlet(np.ones(4), (3, 4)), draw.normal(size=(3, 4, 4))
    v = np.zeros(4)
    for _ in range(60):
        v = (P * (R + v / 2)).sum(2).max(0)
    assert np.allclose(list(map(float, solve_mdp((P, R), 0.5).values.values())), v, 0, 1e-12)


def test_a_move_that_terminates_earns_nothing_after_it():
    found = solve_mdp({0: {0: [(1.0, 1, 5, True)]}, 1: {0: [(1.0, 1, 1, False)]}}, 0.5)
    assert found.values == {"0": 5, "1": 2, "done": 0}


@pytest.mark.parametrize(
    "text",
    [
        'P = {"0": {"go": {(1.0, "1")}}, "1": {}}\nR = {"0": -1, "1": 10}',
        "P = [[[0, 1], [0, 1]]]\nR = [-1, 10]\nterminal = [1]",
    ],
)
def test_a_terminal_states_own_reward_is_paid(text):
    assert solve_mdp(text, 0.5).values == {"0": 4, "1": 10, "done": 0}


def test_missing_actions_leave_the_axes_to_be_stated(write):
    path = write("m.py", "P = [[[1, 0], [0, 1]], [None, [0, 1]]]\nR = [[1, 0], [0, 3]]")
    assert "axes cannot be told" in run("solve", path, "gamma=0.5", status=2).stderr
    found = run_json("solve", path, "gamma=0.5", "axes=s, a, s'")
    assert found["q"] == {"0": {"0": "5/2", "1": "3"}, "1": {"1": "6"}}


def test_floats_are_fractions_and_it_says_so():
    thirds = [(1 / 3, 0, 1, False), (1 - 2 / 3, 0, 1, False), (1 / 3, 1, 1, True)]
    found = solve_mdp({0: {0: thirds}}, 0.5)
    assert found.values["0"] == Rational(3, 2)
    assert any("0.3333333333333333 as 1/3" in note for note in found.notes)


def test_a_float_is_a_fraction_only_if_it_plainly_is():
    for q in (3, 7, 12, 49):
        for p in (p for p in range(1, q) if 100 * p % q):
            for text in (str(p / q), str(np.float32(p / q))):
                assert str(fraction_meant(text, True)) == str(Rational(p, q))
    draw = random.Random(0)
    for text in ["0.333", "0.249999", "1.0000001", *(str(draw.random()) for _ in range(500))]:
        assert fraction_meant(text) is None


@pytest.mark.parametrize(
    ("name", "old", "new", "message"),
    [
        ("plain.csv", "1,0,2,0.9", "1,0,2,0.8999", "line 5: state 1, action 0: these"),
        ("plain.csv", "1,0,2,0.9", "1,0,2,02-Jan", "is a date"),
        ("plain.csv", "1,0,2,0.9", "1,0,2,0,9", "line 6: more cells than there are headers"),
        ("plain.csv", "2,1,0,1,2", "2,1,0,1,(2)", "line 10: a spreadsheet's (2) may be negative"),
        ("plain.csv", "2,1,0,1,2", "２,1,0,1,2", "line 10: ２ and 2 are nearly the same name"),
        ("parts.py", "P = [wait, cut]", "", "no transitions are assigned"),
        ("plain.csv", "p,r", "p,x", "no column holds the rewards"),
        ("gym.json", "0.9", "0.899999", "add up to 0.999999, not 1"),
        ("arrays.json", "[0.1, 0.9, 0]", "[0.1, 0.9]", "P[0][1] must be a list of 2"),
        ("arrays.json", ", [4, 2]", "", "R has the shape (2, 2)"),
        ("sparse.json", '"1": {"0": 2}', '"I": {"0": 2}', "reward of 2, I, 0 belongs to no move"),
        ("filled.py", "def", "for s in range(n):\n    R[s] += 1\ndef", "line 10: this changes R"),
        ("filled.py", "array(R)", "array(R) * 2", "line 9: this changes R"),
        ("filled.py", "R = R.T", "R[0] = 1", "line 10: this changes R"),
        ("filled.py", f"R = {FOREST_R}", "R = np.zeros((3, 2))\nfill(R)", "no entry of R"),
        ("filled.py", f"R = {FOREST_R}", "R = np.zeros((9999, 9999))", "may have 500,000 entries"),
        ("parts.py", "\nR =", "\ncut[0] = [0, 1, 0]\nR =", "line 4: this changes cut"),
        ("gym.py", "P = ", "P = open('made', 'w') or ", "Code is never run"),
    ],
    ids=lambda x: x[:16],
)  # fmt: skip
def test_a_bad_file_gets_its_place_and_the_remedy(write, name, old, new, message):
    assert old in FORMS[name]
    path = write(name, FORMS[name].replace(old, new, 1))
    assert message in run("solve", path, "gamma=0.9", status=2).stderr


def test_objects_are_never_unpickled(tmp_path):
    np.savez(data := BytesIO(), P=np.array([{}], object), R=[0])
    (tmp_path / "m.npz").write_bytes(data.getvalue())
    with pytest.raises(InputError, match="never unpickled"):
        solve_mdp(tmp_path / "m.npz")


def test_too_many_moves_are_refused(monkeypatch):
    monkeypatch.setattr(moves, "MAX_MOVES", len(ROWS) - 1)
    with pytest.raises(InputError, match="at most 8 moves"):
        solve_mdp(GYM, 0.9)


def test_the_axes_of_a_square_r_are_told_beside_named_matrices():
    matrices = {"stay": [[1, 0], [0, 1]], "go": [[0, 1], [1, 0]]}
    solved = solve_mdp({"P": matrices, "R": [[0, 1], [0, 0]]}, "1/2")
    assert str(solved.values) == "{'0': 4/3, '1': 2/3}"  # going pays 1 in state 0, and nothing else
    assert "The axes are ambiguous" in repr(solved)
    swept = sweeps({"P": matrices, "R": [[0, 1], [0, 0]]}, 1, "1/2")
    assert swept.answer[1] == {"0": 1, "1": 0} and "The axes are ambiguous" in repr(swept)
