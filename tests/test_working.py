from fractions import Fraction

import pytest
from conftest import DATA, ROOT, rows, run, run_json
from hypothesis import given
from hypothesis import strategies as st

from quizrl import InputError, check

CASES = rows("workings.jsonl") + rows("workings-more.jsonl")
TAIL = "gamma = 0.5\nrewards = 1, 13, 13, ...\n"


def verdicts(text):
    return " ".join(line.verdict for line in check(text).lines)


@pytest.mark.parametrize("row", CASES, ids=[row["id"] for row in CASES])
def test_labelled_cases(row):
    report = check("\n".join(row["lines"]), folder=DATA)
    assert [line.verdict for line in report.lines] == row["verdicts"]
    assert report.first_error == row["first_error"]


@given(
    st.lists(st.integers(-9, 9), min_size=2, max_size=7),
    st.sampled_from(["0.5", "0.8", "0.9", "1"]),
    st.integers(0, 6),
    st.sampled_from(
        ["G{t} = {r} + {gamma}*({later}) = {g}", "G_{t} = R{n} + γG{n} = {g}", "G{t} = {g}"]
    ),
)
def test_the_line_with_the_mistake_is_found_and_later_ones_are_carried(rewards, gamma, where, form):
    where %= len(rewards)
    lines, later = [f"gamma = {gamma}", f"rewards = {', '.join(map(str, rewards))}"], Fraction(0)
    for t in reversed(range(len(rewards))):
        g = rewards[t] + Fraction(gamma) * later + 3 * (t == where)
        lines.append(form.format(t=t, n=t + 1, r=rewards[t], gamma=gamma, later=later, g=g))
        later = g
    expected = ["given"] * 2 + ["ok"] * (len(rewards) - 1 - where) + ["wrong"] + ["carried"] * where
    assert verdicts("\n".join(lines)).split() == expected


@pytest.mark.parametrize(
    ("lines", "expected"),
    [
        ("1. So G_1 = 26, G_0 = 14.", "ok"),
        ("- Step 2: $G_{0} = 1 + \\frac{1}{2} \\cdot 26 = 14$  # done", "ok"),
        ("G1 = 13 + 6.5 + 3.25 + ... = 26 (a geometric series)", "ok"),
        ("G0 = R1 + γR2 + γ²R3 + ...\n= 14", "ok ok"),
        ("G_t = R_{t+1} + γ G_{t+1}", "ok"),
        ("G_t = R_{t+1} + G_{t+1}", "wrong"),
        ("G1 = 13 + G1/4\nG1 = 13/0.75 ≈ 17.33\nG0 = 1 + 17.33/2 = 9.67", "wrong carried carried"),
        ("G0 = 1 + 26\n= 27\n= 28", "wrong carried wrong"),
        ("0.5*26 = 12\nG0 = 1 + 12 = 13", "wrong carried"),
        ("G1 = 25\nG1 = 26\nG0 = 1 + 0.5*G1 = 13.5", "wrong ok wrong"),
        ("G50 = 26", "ok"),
        ("G0 = 1 + 0.5*13\n + 0.25*26\n= 14", "ok skipped ok"),
        ("G[0] = 7\nG = 7\nAnswer: 7", "wrong unclear unclear"),
        ("g0 = 14", "unclear"),
        ("G0 = 1 + 0.5*H", "unclear"),
        ("G0 = 9^9^9^9", "unclear"),
        ("G0 14", "unclear"),
        ("If gamma = 1 the sum diverges\nG0 = 14", "skipped ok"),
        ("gamma = 0.9\nG0 = 118", "given ok"),
    ],
)
def test_working_as_students_write_it(lines, expected):
    assert verdicts(TAIL + lines) == f"given given {expected}"


@pytest.mark.parametrize(
    ("lines", "expected"),
    [
        ("G1 ≈ 3.3\nG0 = 5 + 0.7*3.3 = 7.31", "ok ok"),
        ("G1 ≈ 3.3\nG0 = 7.31", "ok ok"),
        ("G0 = 5 + 0.7*3.333 = 5 + 2.33 = 7.33", "ok"),
        ("G1 = 3.34", "wrong"),
        ("G1 = 3.33\nG0 = 5 + 0.7*3.33 = 7.35", "ok wrong"),
        ("G0 = 7.31", "wrong"),
    ],
)
def test_rounding_raises_no_alarm_and_excuses_no_error(lines, expected):
    assert verdicts(f"gamma = 0.7\nrewards = 5, 1, 1, ...\n{lines}") == f"given given {expected}"


def test_rounded_terms_are_fine_and_wrong_arithmetic_gets_no_slip():
    start = "gamma = 0.5\nrewards = -1, 2, 6, 3, 2\n"
    assert check(start + "G0 = -1 + 1 + 1.5 + 0.38 + 0.13 = 2.01").passed
    assert (
        check(start + "G3 = 3 + 0.5*2 = 5").lines[2].message == "3 + 0.5*2 is 4, not 5. G_3 is 4."
    )
    assert "method was not checked" in check("G0 = 1 + 2 = 3").summary


def test_a_wrong_value_that_equals_a_reward_excuses_no_new_mistake():
    start = "gamma = 0.5\nrewards = -1, 2, 6, 3, 2\nG4 = 3\n"
    assert verdicts(start + "G3 = 3 + 3 = 6") == "given given wrong wrong"
    assert verdicts(start + "G3 = 3 + 0.5*3 = 4.5") == "given given wrong carried"


def test_a_state_past_the_end_or_a_missing_gamma_is_unclear():
    assert verdicts("gamma = 1\nrewards = 1, 2\nG3 = 0") == "given given unclear"
    assert "gamma has no value" in check("rewards = 1, 2\nG0 = 2").lines[1].message


def test_the_example_names_the_line_the_reason_and_the_slip():
    result = run("check", ROOT / "examples" / "working.txt", status=1)
    assert "G_1 is 26, not 19.5. Probably you discounted the first reward." in result.stdout
    assert "The first mistake is on line 5. Sound, but carrying a mistake: line 6." in result.stdout


def test_exit_status_and_json():
    assert run_json("check", "-", stdin=TAIL + "\n# note\nG0 = 14")["lines"][2]["line"] == 5
    assert run_json("check", "-", stdin=TAIL + "G0 = (", status=1)["first_error"] is None
    assert "Nothing here could be checked" in run("check", "-", stdin=TAIL, status=1).stdout
    assert "line 1" in run("check", "-", stdin="rewards = 1, 2, 3, ...", status=2).stderr
    run("check", "-", stdin="", status=2)
    run("check", "missing.txt", status=2)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_any_editor_will_do(write, encoding):
    run("check", write("w.txt", f"{TAIL}G0 = R1 + γG1 = 14".replace("\n", "\r\n"), encoding))


@given(
    st.lists(
        st.lists(
            st.sampled_from("G0 G1 G_t R1 x γ = = ≈ <- + * / ( ) 0 0.5 ... , so B(3,2)".split()),
            max_size=8,
        ),
        max_size=5,
    ),
    st.booleans(),
)
def test_any_lines_get_verdicts_or_a_message(lines, symbolic):
    text = ("rewards = 1, (2, 3), ...\n" if symbolic else TAIL) + "\n".join(map(" ".join, lines))
    try:
        assert len(check(text).lines) == len([line for line in text.splitlines() if line])
    except InputError as error:
        assert ", line " in str(error)
