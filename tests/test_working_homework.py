"""Whole workings as students write them, model-labelled.

A line begins with ! if it is wrong, and ~ if it is carried.
"""

import pytest
from conftest import DATA

from quizrl import check

MARKS = {"!": "wrong", "~": "carried"}
SOUND = ("given", "ok", "skipped")

RIGHT = r"""
Exercise 3.8
γ = 0.5
R_1 = 4, R_2 = -2, R_3 = 8 and T = 3
G_t = R_{t+1} + γ G_{t+1}
G_3 = 0, G_2 = 8
G_1 = -2 + 4 = 2
G_0 = 4 + 1 = 5
Exercise 3.9
γ = 0.9, R_1 = 2
G_1 = 7/(1 - 0.9) = 70
G_0 = 2 + 63 = 65

mdp = racing_car.yaml
V(s) = max_a Σ_s' T(s,a,s')[R(s,a,s') + γ V(s')]
Sweep 1:
V(cool) = max(1, 2) = 2
V(warm) = max(1, -10) = 1
Sweep 2:
V(cool) = max(1 + 0.5 V(cool), 2 + 0.25(V(cool) + V(warm))) = 2.75
V(warm) = 1 + 0.25*(2 + 1) = 1.75

(a) Positive rays
m_H(N) = N + 1
m_H(2) = 3 < 4
(b) Positive intervals
m_H(N) = N(N+1)/2 + 1
m_H(2) = 4, m_H(3) = 7 < 2^3
(c) m_H(N) = 2^N
m_H(5) = 32

problem = model-free.q-learning
episode = A, left, 1, B, right, 2, A, left, 0
α = 0.5, γ = 1
Q(A, left) = 2, Q(A, right) = 0, Q(B, left) = 4, Q(B, right) = 1
Q(s,a) <- Q(s,a) + α[r + γ max_a' Q(s',a') - Q(s,a)]
Q(A, left) = 2 + 0.5(1 + 4 - 2) = 3.5
Q(B, right) = 1 + 0.5(2 + 3.5 - 1) = 3.25
Q(A, left) = 3.5 + 0.5(0 - 3.5) = 1.75

x = 2 + 0.9y
y = 1 + 0.9x
x = 2 + 0.9(1 + 0.9x)
x = 2.9 + 0.81x
0.19x = 2.9
x = 2.9/0.19
x ≈ 15.3
y = 1 + 13.77 = 14.77

problem = model-free.td
episode = A, 1, B, 0, A, 2
alpha = 0.5, gamma = 1
Initially V(A) = 1
V(B) = 2
V(S_t) <- V(S_t) + α[R_{t+1} + γV(S_{t+1}) - V(S_t)]
V(A) = 1 + 0.5(1 + 2 - 1)
V(A) = 2
V(B) = 2 + 0.5(0 + 2 - 2) = 2
V(A) = 2 + 0.5(2 - 2) = 2
So V(A) = 2 and V(B) = 2.

problem = model-free.td
episode = A, 1, B, 0, A, 2
alpha = 0.5, gamma = 1
V(A) = 0.5
V(B) = 0.25
V(A) = 1.25

problem = bounds.vc-sample-size
d = 3, ε = 0.1, δ = 0.1
N = 1000
N ≥ 800 ln((4(2000)^3 + 4)/0.1) ≈ 21193
N ≥ 800 ln((4(2*21193)^3 + 4)/0.1) ≈ 28522
N ≥ 800 ln((4(2*28522)^3 + 4)/0.1) ≈ 29235
N ≈ 29300

μ = 0.4, N = 10
P(ν ≤ 0.1) = P(ν = 0) + P(ν = 0.1)
P(ν = 0) = 0.6^10 = 0.00605
P(ν = 0.1) = 10 * 0.4 * 0.6^9 = 0.0403
P(ν ≤ 0.1) = 0.0464
P[|ν - μ| > 0.3] ≤ 2e^(-2*0.09*10) = 0.331

mdp = two_loops.yaml
policy = go_right
v_π(s) = \sum_a \pi(a|s) \sum_{s',r} p(s',r|s,a)[r + \gamma v_\pi(s')]
v(r) = Σ_a π(a|r) q(r,a)
     = 2 + 0.9 v(top)
v(top) = E[R_{t+1} + γ v(S_{t+1})] = 0.9 v(r) = 9.47

Q1 = 0, α = 0.1
Q2 = Q1 + α(1 - Q1) = 0.1
Q3 = 0.1 + 0.1(0 - 0.1)
Q3 = 0.09
Q4 = 0.09 + 0.1(2 - 0.09) = 0.281

V = 0 + 0.5(4 - 0)
V = 2 + 0.5(4 - 2)
V = 3 + 0.5(4 - 3) = 3.5

v = 1 + γ v
v = 1/(1 - γ)
If γ = 0.5: v = 2
If γ = 0.9: v = 10
γ = 0.99 → v = 100

ε(N) = sqrt(ln(2/0.05)/(2N))
N = 100: ε(100) = 0.136
N = 400: ε(400) = 0.068

gamma = 0.9
rewards = 0, 0, 10
G_t = Σ_{k=0}^{∞} γ^k R_{t+k+1}
G0 = 0 + 0.9*0 + 0.81*10
G0 = 8.1

problem = bounds.vc-sample-size
d = 3, delta = 0.1, epsilon = 0.1
N_1 = 21193
N_2 = 800 ln((4*(2*21193)^3 + 4)/0.1) = 28522
N_3 = 800 ln((4*(2*28522)^3 + 4)/0.1) = 29234
N = 29299

problem = bounds.vc-sample-size
d = 3, delta = 0.1, epsilon = 0.1
N >= 800 ln((4*2000^3 + 4)/0.1) ≈ 21000
N >= 800 ln((4*(2*21000)^3 + 4)/0.1) ≈ 28500
N >= 800 ln((4*(2*28500)^3 + 4)/0.1) ≈ 29233
So N ≈ 30000

mdp = racing_car.yaml
Sweep 1
v(cool) = max(1, 2) = 2

V(A) = 0.5 initially
V(A) <- V(A) + 0.1*(0 - V(A)) = 0.45, smaller
N = 2*420 = 840 examples

Q <- Q + alpha*(1 - Q)
alpha = 0.1, Q = 0.5
Q <- Q + alpha*(1 - Q) = 0.55

a = 2*3
a = 4*5
b = a + 1 = 21

a = (1 + 2)/2
a = (3 + 4)/2 = 3.5
"""

MISTAKEN = r"""
γ = 0.9
G0 = 2 + 0.9*70
G0 = 2 + 63
!G0 = 66

2x + y = 7
x - y = 2
3x = 9
!x = 6
~y = 6 - 2 = 4

v(H) = 3 + 0.8 v(L)
v(L) = -1 + 0.8 v(H)
v(H) = 3 + 0.8(-1 + 0.8 v(H))
!v(H) = 3.8 + 0.64 v(H)
~0.36 v(H) = 3.8
~v(H) = 10.56
~v(L) = -1 + 0.8*10.56 = 7.45

v(A) = 1 + 0.5 v(B)
v(B) = 2 + 0.5 v(A)
v(A) = 8/3
v(B) = 10/3
!So v(A) = 2.33, v(B) = 3.33

v_left = 1/(1-γ^2)
v_right = 2γ/(1-γ^2)
γ = 0.9: v_left = 5.26, v_right = 9.47
!γ = 0.5: v_left = 1.33, v_right = 2.67

!m_H(N) = C(N+1,2) + 1 = N^2/2 + N/2
~m_H(4) = 10

N = 100, δ = 0.1
m(N) = N^2 + 1
!m(2N) = 2*100^2 + 1 = 20001
~ε = sqrt(8/100 * ln(4*20001/0.1)) = 1.043

problem = model-free.td
episode = A, 0, B, 1, A, 2
alpha = 0.5, gamma = 1
V(A) = V(B) = 0.5
V(A) = 0.5 + 0.5*(0 + 0.5 - 0.5) = 0.5
!V(B) = 0.5 + 0.5*(1 + 0.5) = 1.25
V(A) = 0.5 + 0.5*(2 - 0.5) = 1.25

problem = model-free.sarsa
episode = A, left, 1, B, right, 2, A, left, 0
α = 0.5, γ = 1
Q(A,left) = 2; Q(B,left) = 4; Q(B,right) = 1
!Q(A,left) ← 2 + 0.5(1 + 4 - 2) = 3.5
~Q(B,right) ← 1 + 0.5(2 + 3.5 - 1) = 3.25
~Q(A,left) ← 3.5 + 0.5(0 - 3.5) = 1.75

mdp = racing_car.yaml
k = 0: V(cool) = V(warm) = 0
k = 1: V(cool) = 2, V(warm) = 1
!k = 2: V(cool) = 2 + 0.5*2 = 3

mdp = two_loops.yaml
policy = go_right
!v(r) = Σ_a π(a|s) Σ p(s',r|s,a)[r + γ v(s')] = 2 + 9.47 = 11.47

P(X ≥ 1) = 1 - P(X = 0)
= 1 - 0.9^10
!= 0.349

problem = bounds.vc-sample-size
d = 3, epsilon = 0.1, delta = 0.1
!N >= 8/0.1^2 * ln((4*(2*1000)^3+4)/0.1) ≈ 21193

gamma = 0.8
R1 = 1
R2 = 0
R3 = 5
T = 3
!G0 = 0.8*1 + 0.64*0 + 0.512*5 = 3.36

ε = 0.05, δ = 0.03
N = ln(2/δ)/(2ε²)
N = 4.2/0.005
!N = 84

problem = bounds.vc-sample-size
d = 3, delta = 0.1, epsilon = 0.1
!N = 29235

a = 1/2 + 1/3
!a = 3/6 + 4/6
"""


def workings(text):
    return [working.strip().splitlines() for working in text.split("\n\n")]


@pytest.mark.parametrize("lines", workings(RIGHT + MISTAKEN), ids=lambda lines: lines[-1][:30])
def test_homework(lines):
    assert_marked(lines)


def assert_marked(lines):
    report = check("\n".join(line.lstrip("!~") for line in lines), folder=DATA / "mdps")
    found = ["" if x.verdict in SOUND else x.verdict for x in report.lines]
    expected = [MARKS.get(line[0], "") for line in lines if line[0] != "#"]
    assert found == expected, "\n" + report._repr_markdown_()
    assert report.passed == (not any(found))


def test_an_update_of_a_name_with_no_value_is_no_equation():
    report = check("alpha = 0.1\nV(A) <- V(A) + alpha*(0 - V(A)) = 0.5 - 0.05 = 0.45")
    assert (report.lines[1].verdict, report.lines[1].message) == (
        "unclear",
        "V(A) has no value: add V(A) = ... above this",
    )


def test_a_word_that_changes_a_number_is_no_remark():
    assert check("N = 1 + 2 = 3 million").lines[0].verdict == "unclear"
