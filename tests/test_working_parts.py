"""What a family's lettered parts ask for is compared, or the summary says that it was not."""

import pytest

from quizrl import check

HOEFFDING = "problem = bounds.hoeffding:850\n"


def test_a_right_result_under_an_own_name_is_compared():
    report = check(f"{HOEFFDING}(d) bound = 2exp(-2*25/12) = 0.031")
    assert report.lines[1].message == "agrees with the problem's b"
    assert report.summary == "Every line that was checked holds."


def test_a_slip_shows_the_result_to_be_the_answer():
    working = f"{HOEFFDING}(d) bound = 2exp(-10) = 0.0000908"
    why = "Probably you wrote epsilon for epsilon squared. Part (d) asks for b."
    assert check(working).lines[1].message == f"b is about 0.03101, not 0.0000908. {why}"
    assert check(working, hint=True).lines[1].message == f"This does not hold. {why}"


@pytest.mark.parametrize(
    ("lines", "left_out"),
    [
        ("(b) all = 0.5^12 = 1/4096", "(b) P"),
        ("(b) half = 6/4096\nwhich makes 13 in 4096\n(c) eps = 5/12", "(b) P"),
        ("(a) about three in a thousand\n(c) eps = 5/12", "(a) p_11"),
        ("bound = 2*0.25 = 0.5\neps = 5/12", "(a) p_11; (b) P; (d) b"),
        ("(c) eps = 5/12\n(d) see below\nproblem = bounds.vc:829\nd_VC = 2", "(d) b"),
    ],
)
def test_the_summary_names_what_was_never_compared(lines, left_out):
    report = check(f"{HOEFFDING}1 + 1 = 2\n{lines}")
    assert report.summary == (
        "Every line that was checked holds. Never compared with the problem's answer: "
        f"{left_out}. Name each result as the problem does."
    )


def test_an_entry_of_a_vector_is_shown_by_its_place():
    report = check("w = (0, 1)\nx = (1, 3)\nu = w + x = (1, 5)")
    assert report.lines[2].message == "In entry 2, w[2] + x[2] is 4, not 5."


@pytest.mark.parametrize(
    ("working", "verdicts"),
    [
        ("10*0.9^k <= 0.01\n0.9^k <= 0.001\n0.9^k <= 0.002", "given ok wrong"),
        ("p = 2.718/11.756 = 0.231 (23.1%)\nq = 1/4 = 0.25 (40%)", "ok wrong"),
        ("e^1 = 2.718, e^0.5 = 1.649\ne^2 = 7.389, e^0.5 = 1.7", "ok wrong"),
        ("a = 2^2 = 4, but b = 2^3 = 8\nc = 1 + 1 = 2, and now d = 2*2 = 5", "ok wrong"),
        ("problem = policies.gamma-threshold:2373\nv_left = 15γ^2 - 1", "given ok"),
        ("problem = policies.gamma-threshold:2373\nv_left = 15γ - 1", "given wrong"),
        ("problem = perceptron.pla:2450\nw(1) = (-1, 2, -3)\nw(2) = (-1, 3, -3)", "given ok wrong"),
    ],
)
def test_right_lines_hold_where_wrong_ones_like_them_do_not(working, verdicts):
    assert " ".join(line.verdict for line in check(working).lines) == verdicts
