"""The lines that set up a working's problem, and the command that checks it."""

import shutil
from pathlib import Path

import pytest
from conftest import DATA, ROOT, run, run_json

from quizrl import InputError, check

TAIL = "gamma = 0.5\nrewards = 1, 13, 13, ...\n"
RACING = "mdp = racing_car.yaml\n"
SIZE = "problem = bounds.sample-size\nM = 100, ε = 0.1\nδ = 0.05\n"
TD = "problem = model-free.td\nepisode = A, 1, B, 0, A, 2\nalpha = 0.5, gamma = 1\n"


@pytest.mark.parametrize(
    ("start", "text", "setting"),
    [
        ("gamma = 0.5\nrewards = 4, 2\n", "G0 = 4 + γR1 = 5", "first = R0"),
        (RACING, "V1(warm) = 0.5*(1 + 0.5*2) + 0.5*1 = 1.5", "sweep = in-place"),
        (RACING, "V0(cool) = 2\nV1(cool) = 2.75", "start = rewards"),
        (SIZE, "N = 381", "sides = one-sided"),
        ("problem = bounds.vc d=3 N=1000 delta=0.05\n", "ε = 0.164", "vc_form = vapnik"),
    ],
)
def test_an_unstated_convention_is_named_and_is_no_ground_for_blame(start, text, setting):
    report = check(start + text, folder=DATA / "mdps")
    [line] = [x for x in report.lines if x.needs_attention]
    assert line.verdict == "unclear" and line.message.endswith(setting)
    assert check(f"{start}{setting}\n{text}", folder=DATA / "mdps").passed
    assert "convention" not in check(f"{start}{text}77", folder=DATA / "mdps").lines[-1].message


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("mdp = missing.yaml\nV1(a) = 1", "line 1: .*missing.yaml: No such file"),
        (f"{RACING}policy = carful\nv(cool) = 1", "line 2: there is no policy 'carful'. Did you"),
        (f"{RACING}sweep = sideways", "line 2: sweep: there is no option"),
        ("problem = dp.gpy:1", "line 1: there is no family 'dp.gpy'. Did you mean dp.gpi"),
        ("problem = dp.gpi:x", "line 1: the seed must be a whole number"),
        ("problem = bounds.vc\nd = 3\nε = 1", "line 1: delta must be given too"),
        ("problem = bounds.vc:1 d=3", "line 1: after the family may come"),
        ("problem = bounds.vc\nN = 100, delta = 0.1, dim = 1", "line 2: there is no given of"),
        (f"{TD}V(s) = 0.5 for all s", "line 4: name each entry"),
        ("problem = lfd:9.9", "line 1: .*no exercise 'lfd:9.9'"),
        ("x = 1\n" * 50_001, "more than 50,000 lines"),
        ("my work/a.txt", "only the name of a file"),
    ],
    ids=lambda text: text[:25],
)
def test_a_problem_that_cannot_be_set_up(text, message):
    with pytest.raises(InputError, match=message):
        check(text, folder=DATA / "mdps")


def test_the_mdp_is_found_beside_the_working(tmp_path, write):
    shutil.copy(DATA / "mdps" / "racing_car.yaml", tmp_path / "my car.yaml")
    assert check(Path(write("w.txt", "mdp = my car.yaml\nV1(cool) = 3"))).first_error == 2
    for text in (RACING, f"problem = policies.optimal\n{RACING}"):
        with pytest.raises(InputError, match="no file can be read"):
            check(text, folder=None)


def test_the_example_names_the_line_the_reason_and_the_slip():
    result = run("check", ROOT / "examples" / "working.txt", status=1)
    assert "G_1 is 26, not 19.5. Probably you discounted the first reward." in result.stdout
    assert "The first mistake is on line 5. Sound, but carrying a mistake: line 6." in result.stdout


def test_exit_status_and_json():
    found = run_json("check", "-", stdin=TAIL + "\n# note\nG0 = 14")
    assert (found["lines"][2]["line"], found["compared"]) == (5, 1)
    assert run_json("check", "-", stdin=TAIL + "G0 = (", status=1)["first_error"] is None
    assert "line 1" in run("check", "-", stdin="rewards = 1, 2, 3, ...", status=2).stderr
    run("check", "-", stdin=TAIL, status=1)
    run("check", "-", stdin="", status=2)
    run("check", "missing.txt", status=2)


def test_a_hint_gives_no_value_away(write):
    path = write("w.txt", f"{TAIL}G1 = 13\nG0 = 7.5\n2*7 = 15")
    assert all(value in run("check", path, status=1).stdout for value in ("26", "14"))
    hinted = run("check", path, "--hint", status=1).stdout
    assert "discounted the first reward" in hinted and "^" in hinted
    for shown in (hinted, run("check", path, "--hint", "--json", status=1).stdout):
        assert "26" not in shown and "14" not in shown


def test_show_prints_a_working_that_check_passes():
    first, rest = run("show", "dp.gpi:3", "--working").stdout.split("\n", 1)
    found = run_json("check", "-", stdin=f"{first}\n{rest}")
    named = run_json("check", "-", "--problem", "dp.gpi:3", stdin=rest)
    assert found["compared"] == named["compared"] > 0


def test_the_summary_says_that_a_last_state_was_taken_as_not_terminal():
    text = "problem = model-free.td alpha=1 gamma=1 V=5 episode=A, 1, G\nV(A) = 5 + (1 - 5) = 1"
    assert "begin with 'terminal: G;'" in check(text).summary
    assert check(text.replace("episode=", "episode=terminal: G; ")).passed
