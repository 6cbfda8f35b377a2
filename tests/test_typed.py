"""Answers as a class types them in an exam: two readings, stray words, and labelled lists."""

import pytest

from quizrl.answers import Choice, Equation, Expression, Integer, Number
from quizrl.answers.words import Term
from quizrl.bank.marking import mark_parts
from quizrl.bank.variant import Box, SolvedPart

FORMULA = Expression(variables={"x": "real", "N": "integer>=1", "gamma": "[0,1)"})
EQUATION = Equation(variables={"v(A)": "real", "v(B)": "real"}, subject="v(A)", boxed=True)
POLYNOMIAL = Expression(variables={"N": "integer>=1"}, forbid=("factorial",))
MOVES = Choice(("left", "right", "go"))
STEPS = Choice(("1", "2", "3"), every=True)
TIE = Choice(("left", "right"), every=True)
YES_OR_NO = Choice(("yes", "no"))


def outcomes(kind, keys, typed):
    boxes = tuple(Box(name, kind, kind.readings(key)[0], "") for name, key in keys.items())
    [marks] = mark_parts([SolvedPart("a", "", boxes, 1)], [typed], None)
    return " ".join(mark.outcome for mark in marks)


@pytest.mark.parametrize(
    ("kind", "key", "right", "wrong", "pending"),
    [
        (FORMULA, "x/(2*N)", ["x/(2N) for N>=1"], ["x/3N", "x/2*N"], ["x/2N"]),
        (FORMULA, "1/(1-gamma^2)", [], [], ["1/(1-gamma)(1+gamma)"]),
        (POLYNOMIAL, "N*(N-1)/2", ["N(N-1)/2!"], ["N(N-1)/3!"], ["N!/(2!(N-2)!)"]),
        (EQUATION, "2 + v(B)/2", ["2 + 0.5 x v(B)"], ["7"], ["2 + 0.5v(B) = 7"]),
        (
            Number(),
            "16.24",
            ["16.2 (3 s.f.)", "16.24 to 2dp", "16.24 in total", "16.24 reward", "16.24 (>1)"],
            ["16.4 (3sf)", "17 in total", "didn't have time", "not enough time"],
            ["16.24 is too high", "16.24 below zero", "16.24 to the n", "16.24 (>17)"],
        ),
        (Number(), "0", ["zero", "0 (no change)", "0, they are disjoint"], [], ["0 (no wait)"]),
        (Number(), "1250", [], [], ["1,250"]),
        (Integer(bound=">="), "75", ["at least 75"], ["at least 74"], ["at most 75"]),
        (Integer(), "75", [], ["never"], ["at least 75"]),
        (
            MOVES,
            "left",
            ["still left", "left is better", "left (8.9)", "left, q = 10", "left (no change)"],
            ["right is better", "go left"],
            ["the right move is left", "left is worse", "left (no, right)"],
        ),
        (STEPS, "2, 3", ["t=2, t=3", "steps = 2, 3"], ["t=1, t=3"], ["must: 2, may: 3", "both"]),
        (STEPS, "3", ["3 (0.61)"], ["t=1, t=3"], ["2 (Q = 3)"]),
        (TIE, "left, right", ["both are optimal", "left and right (tie)"], [], ["left (tie)"]),
        (YES_OR_NO, "no", ["no it is not"], ["yes it is"], []),
        (Term(), "large numbers | LLN", ["large numbers (LLN)"], [], ["large numbers (CLT)"]),
    ],
)
def test_one_box(kind, key, right, wrong, pending):
    for outcome, answers in {"right": right, "wrong": wrong, "pending": pending}.items():
        for typed in answers:
            assert outcomes(kind, {"y": key}, typed) == outcome, typed


@pytest.mark.parametrize(
    ("names", "typed", "expected"),
    [
        ("G_left G_right", "right: 4, left: 3", "right right"),
        ("G_left G_right", "right: 3, left: 4", "wrong wrong"),
        ("G_left G_right", "R = 4, L = 3", "right right"),
        ("G_left G_right", "3 and 4 respectively", "right right"),
        ("alpha_new beta_new", "b=4, a=3", "right right"),
        ("U_0 Q_1(A,up)", "Q=4, U=3", "right right"),
        ("U_0 Q_1(A,up)", "U=3, 4", "right right"),
        ("U_0 Q_1(A,up)", "target = 3, Q = 4", "right right"),
        ("U_0 Q_1(A,up)", "Q = 3, target = 4", "pending pending"),
        ("p(new|worn,run) p(worn|worn,run)", "worn 4, new 3", "right right"),
        ("pi(up|B) pi(stay|B)", "4 stay, 3 up", "right right"),
        ("pi(up|B) pi(stay|B)", "stay 4, others 3", "right right"),
        ("pi(1) pi(2)", "arm 2: 4, arm 1: 3", "right right"),
        ("pi(1) pi(2)", "pi(2) 4, pi(1) 3", "right right"),
        ("delta_1 delta_2", "d1=3, d2=4", "right right"),
        ("delta_1 delta_2", "d2=3, d1=4", "pending pending"),
        ("V(A) V(B)", "3 pulls, 4 pulls", "right right"),
        ("V(A) V(B)", "3 for both", "right wrong"),
        ("V(A) V(B) V(C)", "3, 4", "right right wrong"),
        ("V(A) V(B) V(C)", "3, 5", "pending pending pending"),
        ("a_1 b_1 a_2 b_2", "Beta(3,4) and Beta(5,6)", "right right right right"),
        ("x(1) y(1) x(2) y(2)", "w1 = [3,4] w2 = [5,6]", "right right right right"),
        ("x(1) y(1) x(2) y(2)", "w(2)=(3,4), w(1)=(5,6)", "pending pending pending pending"),
    ],
)
def test_several_boxes(names, typed, expected):
    keys = dict(zip(names.split(), "3456", strict=False))
    assert outcomes(Number(), keys, typed) == expected


def test_states_may_name_their_actions():
    keys = {"pi(soil)": "left", "pi(clay)": "right"}
    assert outcomes(MOVES, keys, "clay right, soil left") == "right right"
