from fractions import Fraction
from pathlib import Path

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


SYSTEM = "v(A) = 1 + 0.5 v(B)\nv(B) = 2 + 0.5 v(A)\n"
EPISODE = "γ = 0.5, R1 = -1, R2 = 2, R3 = 6, R4 = 3, R5 = 2, T = 5\n"
RULE = "v(s) = Σ_a π(a|s) Σ p(s',r|s,a)[r + γ v(s')]\n"


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (f"{SYSTEM}v(A) = 1 + 0.5(2 + 0.5v(A)) = 2 + 0.25v(A)\n0.75 v(A) = 2\nv(A) = 1.5\n"
         "v(B) = 2 + 0.75 = 2.75", "given given ok ok wrong carried"),
        (f"{SYSTEM}v(A) = 1.5\nv(B) = 2.9", "given given wrong wrong"),
        (f"{SYSTEM}v(A) = 8/3\nIterating from zero\nv(A) = 0", "given given ok skipped given"),
        ("x = 1 + 0.5x\nx = 2\n(b) x = 3 + 0.5x\nx = 6", "given ok given ok"),
        ("V = 0 + 0.9*10\nV = 1 + 0.9*9\nV = 9.2", "given given wrong"),
        ("V = 0.5\nV <- V + 0.1(1 - V)\nV = 0.65", "given given wrong"),
        ("m_H(N) = C(N+1,2) + 1\nm_H(3) = 8\nm_H(4) = 11", "given wrong ok"),
        ("m(N) = N + 1\nm(2N) = 2N + 2\nm(N) = 2^N\nm(3) = 8", "given wrong given ok"),
        ("f(x) = x^2\nf(1+1) = 4\n2f(3) = 19", "given unclear wrong"),
        ("γ = 0.9: v_left = 1/0.19 = 5.26\nEx 3.9: γ = 0.5", "ok given"),
        (f"{EPISODE}G4 = 2\nG3 = 0.5*(3 + 2) = 2.5\nG_5 = T - 5", "given ok wrong ok"),
        ("γ = 0.5, R1 = 2, R2 = 7\nG0 = 2 + 7 = 9", "given ok"),
        ("P(nu <= 0.1) = 0.1^10 + 10*0.9*0.1^9 = 9.1e-9", "ok"),
        ("P(nu <= 0.1) = P(0 red) + P(1 red)\n= 0.1^10 + 9*0.1^9\n= 9e-8", "given given wrong"),
        ("P(X = 1) = 0.3\nE[X] = 2*P(X=1) = 0.8", "given wrong"),
        (f"{RULE}= 0.5*(1 + 2) + 0.5*3\n= 4", "skipped given wrong"),
        ("v(A) = Σ_a 0.25*(1 + v(s'))", "unclear"),
    ],
)  # fmt: skip
def test_names_of_the_students_own(text, expected):
    assert verdicts(text) == expected


def test_messages_with_no_problem():
    assert check("m_H(N) = C(N+1,2) + 1\nm_H(3) = 8").lines[1].message == "m_H(3) is 7, not 8."
    assert check("B(4,3) = 11").lines[0].message == "agrees with the definition of B"
    assert "write rewards = 1, 2, 3" in check("R = [-1, 2, 6]").lines[0].message


def test_the_summary_names_what_was_skipped():
    assert check(f"{TAIL}{RULE}G0 = 14\nso the return is 72").summary == (
        "Every line that was checked holds. General rules are not checked: line 3. "
        "A number in prose is not checked: line 5. Write the result as name = value."
    )
    assert check(f"{TAIL}G0 = 14\nso G0 is small").summary == "Every line that was checked holds."


def test_from_python_a_report_is_true_if_it_passes_and_a_path_is_read(write):
    assert check("1+1=2")
    assert not check("1+1=3")
    write("m.yaml", (DATA / "mdps" / "racing_car.yaml").read_text())
    assert check(Path(write("a.txt", "mdp = m.yaml\nV1(cool) = 3"))).first_error == 2
    with pytest.raises(InputError, match="only the name of a file"):
        check("my work/a.txt")
