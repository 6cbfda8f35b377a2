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


def outcomes(kind, keys, typed, prompt=""):
    boxes = tuple(Box(name, kind, kind.readings(key)[0], "") for name, key in keys.items())
    [marks] = mark_parts([SolvedPart("a", prompt, boxes, 1)], [typed], None)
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
        (Integer(), "75", [], [], ["at least 75", "never"]),
        (
            Number(),
            "14",
            ["14 since V(B) = 0", "Using the table, G = 14", "14 on average", "14, so useless"],
            ["12 since V(B) = 3"],
            ["12 since V(B) = 14", "14 when N = 3", "14, gamma = 1", "12 with N = 14"],
        ),
        (Number(), "14", [], [], ["14 at best", "14 and up", "14 isn't right", "14 (at worst)"]),
        (Number(), "14", [], [], ["14 before discounting", "14 (no solution)", "14 (<1)"]),
        (Number(), "-14", [], [], ["14 (<0)", "14 (sign flipped)"]),
        (Number(), "1", [], ["0.5 (<1)"], ["1 (>1)", "1.31 (capped)"]),
        (
            Integer(bound=">="),
            "75",
            ["N must be at least 75", "75 since N >= 74.2"],
            ["74.2", "72.2 rounded up"],
            ["74.2 rounded up", "74.2 (round up)", "not at least 75", "75, need at least 74.2"],
        ),
        (
            FORMULA,
            "x*N/(1-gamma)",
            ["xN/(1-gamma) for gamma < 1", "xN/(1-gamma) for all N"],
            [],
            ["xN/(1-gamma) for gamma > 1", "xN/(1-gamma) for x > 0", "xN/(1-gamma) for all even"],
        ),
        (FORMULA, "9*x", ["0.9 x (4 + 6)"], [], []),
        (FORMULA, "x + 9", [], ["x + 0.9 x (4 + 7)"], ["x + 0.9 x (4 + 6)"]),
        (MOVES, "left", ["left is greedy"], [], ["left (no wait)", "left it is not"]),
        (TIE, "left, right", [], [], ["left is best, right is better", "left are right"]),
        (STEPS, "2, 3", [], [], ["2 and 3 are greedy"]),
        (STEPS, "2", [], [], ["arm 2: Q = 3", "3: Q = 2"]),
        (Choice(("X", "Y", "none"), every=True), "X, Y", ["all", "all states"], ["none"], []),
        (YES_OR_NO, "yes", ["yes it is"], ["y, n", "nope", "yes (nope)"], ["yes it is not"]),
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
        ("V(bay) V(apex)", "a=3, b=4", "pending pending"),
        ("delta_1 delta_2", "d1=3, d2=4", "right right"),
        ("delta_1 delta_2", "d2=3, d1=4", "pending pending"),
        ("V(A) V(B)", "3 pulls, 4 pulls", "right right"),
        ("V(A) V(B)", "3 for both", "right wrong"),
        ("V(A) V(B) V(C)", "3, 4", "right right wrong"),
        ("V(A) V(B) V(C)", "3, 5", "pending pending pending"),
        ("a_1 b_1 a_2 b_2", "Beta(3,4) and Beta(5,6)", "right right right right"),
        ("x(1) y(1) x(2) y(2)", "w1 = [3,4] w2 = [5,6]", "right right right right"),
        ("x(1) y(1) x(2) y(2)", "w(2)=(3,4), w(1)=(5,6)", "pending pending pending pending"),
        ("a_1 b_1 a_2 b_2", "a = (3,5), b = (4,6)", "pending pending pending pending"),
        ("a_1 b_1 a_2 b_2", "a=3, b=4, a=5, b=6", "right right right right"),
        ("a_1 b_1 a_2 b_2", "b=3, a=4, b=5, a=6", "pending pending pending pending"),
        ("P(X,X) P(X,Y) P(Y,X) P(Y,Y)", "X: (3,4), Y: (5,6)", "right right right right"),
        ("P(X,X) P(X,Y) P(Y,X) P(Y,Y)", "Y: (3,4), X: (5,6)", "pending pending pending pending"),
        ("P(A∩B) P(A∪B)", "union = 3, intersection = 4", "pending pending"),
        ("P(A∩B) P(A∪B)", "union = 4; intersection = 3", "pending pending"),
        ("L U", "lower = 3, upper = 4", "right right"),
        ("L U", "upper = 3, lower = 4", "pending pending"),
        ("alpha_1 beta_1", "beta(1) = 3, alpha(1) = 4", "pending pending"),
        ("delta_1 delta_2", "step 2 = 4, step 1 = 3", "pending pending"),
        ("G_1(1) G_0(1)", "t0 = 4, t1 = 3", "pending pending"),
        ("G_0:1 G_0:2", "G_0:2 = 4, G_0:1 = 3", "right right"),
        ("V(A) V(B)", "v1 = 3, v2 = 4", "right right"),
        ("V(A) V(B)", "V(A) = 3, V(C) = 4", "pending pending"),
        ("V(A) V(B) V(C) V(D)", "3 for both", "pending pending pending pending"),
        ("V(A) V(B) V(C)", "3, 9", "pending pending pending"),
        ("V(A) V(B) V(C)", "9, 4", "wrong right wrong"),
        ("Q(work) Q(rest) Q(play)", "rest 4, others 3", "right right wrong"),
    ],
)
def test_several_boxes(names, typed, expected):
    keys = dict(zip(names.split(), "3456", strict=False))
    assert outcomes(Number(), keys, typed) == expected


@pytest.mark.parametrize(
    ("prompt", "key", "expected"),
    [
        ("Find the smallest break point. Write oo if there is none.", "oo", "right"),
        ("Find the smallest break point. Write oo if there is none.", "3", "wrong"),
        ("How many policies are optimal? Write oo for infinity.", "oo", "pending"),
        ("How many are there? There may be none.", "0", "pending"),
    ],
)
def test_none_is_infinity_only_where_the_part_says_so(prompt, key, expected):
    assert outcomes(Integer(), {"n": key}, "none", prompt) == expected


def test_states_may_name_their_actions():
    keys = {"pi(soil)": "left", "pi(clay)": "right"}
    assert outcomes(MOVES, keys, "clay right, soil left") == "right right"


@pytest.mark.parametrize(
    ("typed", "expected"),
    [
        ("0.2 (1), 0.8 (2)", "pending pending"),
        ("0.8 (2); 0.2 (1)", "pending pending"),
        ("0.8 (pi(2)), 0.2 (pi(1))", "right right"),
        ("0.2 (pi(2)), 0.8 (pi(1))", "wrong wrong"),
        ("0.1 (2), 0.4 (2)", "right right"),
        ("0.2(1), 0.4(2)", "right right"),
    ],
)
def test_numbers_in_brackets_that_may_name_the_boxes_are_not_taken_as_factors(typed, expected):
    assert outcomes(Number(), {"pi(1)": "0.2", "pi(2)": "0.8"}, typed) == expected


LEARNING = Choice(
    ("Supervised learning.", "Semi-supervised learning.", "Reinforcement learning."), lettered=True
)
ARMS = {"pi(1)": "0.1", "pi(2)": "0.1", "pi(3)": "0.4", "pi(4)": "0.4"}
EVENTS = {"P(A∩B)": "0.6", "P(A∪B)": "0.95"}
POLICY = {"pi(cave)": "left", "pi(ford)": "go"}


@pytest.mark.parametrize(
    ("kind", "keys", "typed", "expected"),
    [
        (LEARNING, {"x": "C"}, "(C) reinforcement", "right"),
        (LEARNING, {"x": "C"}, "A - supervised", "wrong"),
        (LEARNING, {"x": "C"}, "C - supervised", "pending"),
        (LEARNING, {"x": "C"}, "(C) not reinforcement", "pending"),
        (LEARNING, {"x": "B"}, "B) supervised", "pending"),
        (Number(), EVENTS, "P(A or B)=0.95, P(A and B)=0.6", "right right"),
        (Number(), EVENTS, "P(A u B)=0.6, P(A n B)=0.95", "wrong wrong"),
        (MOVES, POLICY, "ford - go, cave - left", "right right"),
        (MOVES, POLICY, "ford - left, cave - go", "wrong wrong"),
        (Number(), {"v(A)": "3", "v(B)": "4"}, "A - 3, B - 4", "pending pending"),
        (TIE, {"pi(A)": "left, right", "pi(B)": "left"}, "A: both, B: both", "right wrong"),
        (Number(), ARMS, "0.4 for arms 3, 4 and 0.1 for arms 1, 2", "right right right right"),
        (Number(), ARMS, "0.4 for arms 1 and 4, 0.1 for the rest", "wrong right wrong right"),
        (Number(), {"gamma": "1/4"}, "γ = 0.25 (reject -2/3)", "right"),
        (Number(), {"gamma": "1/4"}, "0.25 (reject 0.25)", "pending"),
        (Number(), {"s": "-10"}, "-10, so rejected", "right"),
        (Number(), {"s": "10"}, "10, so negative", "pending"),
        (Number(), {"s": "10"}, "10, so take the complement", "pending"),
        (Number(), {"r": "9/4"}, "2.25 (uniform, so just the average)", "right"),
        (Number(), {"r": "9/4"}, "2.25 (uniform, but not sure)", "pending"),
        (Integer(), {"n": "4"}, "4 (A, C, D, E)", "right"),
        (Integer(), {"n": "5"}, "N=5 (27 > 26)", "right"),
        (Integer(), {"n": "1"}, "1 (no ties)", "right"),
        (Integer(), {"n": "1"}, "1 (no solution)", "pending"),
        (Integer(), {"n": "1"}, "1 (no wait)", "pending"),
        (Integer(), {"n": "1"}, "just one", "right"),
        (Integer(), {"k(A)": "1", "k(B)": "2"}, "B=2, the rest 1", "right right"),
        (Integer(), dict(zip("abcd", "1234", strict=True)), "1 2 / 3 5", "right right right wrong"),
        (STEPS, {"x": "1, 2, 3"}, "1-3", "right"),
        (STEPS, {"x": "1, 3"}, "1-3", "wrong"),
        (STEPS, {"x": "1, 3"}, "3-1", "pending"),
        (Choice(("training", "test")), {"x": "test"}, "train", "wrong"),
        (Choice(("sell-all", "hold")), {"x": "sell-all"}, "sell", "pending"),
        (Integer(), {"n": "39"}, "n ≥ 38.99, so 39 sweeps", "right"),
        (Integer(), {"k(A)": "1", "k(B)": "2"}, "k(B) = 2, the rest are 1", "right right"),
        (MOVES, POLICY, "go left everywhere", "right wrong"),
        (LEARNING, {"x": "C"}, "c) it has only a score", "right"),
        (LEARNING, {"x": "C"}, "c) semi-supervised learning", "pending"),
        (LEARNING, {"x": "C"}, "c) or else A", "pending"),
        (LEARNING, {"x": "C"}, "c) the answer is A", "pending"),
        (Term(), {"x": "value function | v(s)"}, "value function v(s)", "right"),
    ],
)
def test_words_that_only_place_or_explain_an_answer(kind, keys, typed, expected):
    assert outcomes(kind, keys, typed) == expected
