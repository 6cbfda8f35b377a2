"""Own names, shortened names, vectors and prose, in model-labelled workings.

A line begins with ! if it is wrong, ~ if it is carried, and ? if it is unclear.
"""

import pytest
from conftest import DATA

from quizrl import check

MARKS = {"!": "wrong", "~": "carried", "?": "unclear"}

OWN_NAMES = """
problem = bellman.system:1531
Let h = v(hall) and l = v(lab).
h = 10.5 + 0.375 l
0.54296875 l = 2.171875
!l = 5
~h = 10.5 + 0.375*5 = 12.375

mdp = racing_car.yaml
c = 2 + 0.25c + 0.25w
w = 1 + 0.25c + 0.25w
c - w = 1
!w = 3

mdp = racing_car.yaml
q_slow = 1 + 0.5*2 = 2
q_fast = 2 + 0.25*(2 + 1) = 2.75
V2(cool) = max(q_slow, q_fast) = 2.75
?q_other = 3

problem = model-free.td:1531
d1 = 8 + 0.8(20) - (-10) = 34
V(s1) = -10 + 17 = 7
!d2 = -3 + 0.8(10) - 20 = -15
~V(s2) = 20 - 7.5 = 12.5

problem = model-free.q-learning:1531
!target = 5 + 0.8*(-2) = 3.4
~Q(cape,fish) <- 10 + 0.5(target - 10) = 6.7

problem = model-free.td:1531
d1 = 8 + 0.8(20) - (-10) = 34
!V(s3) = 10 + 0.5(34) = 27

problem = model-free.q-learning:1531
future = 0.8*4 = 3.2
!Q(cape,fish) <- 10 + 0.5(3.2 - 10) = 6.6

rewards = 1, 2
gamma = 0.5
?G0 = 1 + 2g
g = 0.5

lr = 0.2, discount = 0.9
!target = -1 + discount*4 = 4.6

v_left = 1/(1 - g^2)
They tie when 2g = 1, i.e. g = 0.5
g = 0.9: v_left = 1/0.19 = 5.26

problem = bounds.sample-size:1531
delta/(2M) = exp(-2 eps^2 N)
!2 eps^2 N = ln(delta/(2M))

eps = 0.05, delta = 0.03
N >= (1/(2 eps^2)) ln(2M/delta)
M = 1: N >= 200 ln(66.67) = 839.9
"""

SHORTENED = """
problem = model-free.monte-carlo:1531
Episode 1: G3 = 6, G2 = 5 + 3 = 8
G1 = -2 + 4 = 2
# Episode 2
!G1 = 9
The next one
?G1 = 2

problem = model-free.monte-carlo:1531
?V(ford) = 17/3
?V(cave) = 1.5
Every-visit:
V(ford) = 5.75
!V(cave) = 1.5
(b) V(wood) = 3
(d) first-visit, with a step size
V(ford) <- 0.7

problem = model-free.q-learning:1531
(d) SARSA
Q(cape,fish) <- 10 + 0.5(5 + 0.8(-2) - 10) = 6.7
!Q(bay,drift) <- -2 + 0.5(3.28 + 2) = 0.64

problem = model-free.q-learning:1531
Q(bay,drift) <- -2 + 0.5(3.28 + 2) = 0.64
!So Q(bay,drift) = -0.32

problem = model-free.lambda-return:1531
G_(0:2) = 20 + 18 + 0.81*40 = 70.4
V(C) <- 10 + 0.1(70.4 - 10) = 16.04

problem = model-free.td:1531
delta = 0 + 0.8(-10) - 10 = -18
V(s3) <- 10 + 0.5*delta = 1
!(d) delta = 0 + 0.8(-10) - 10 = -18

problem = bandits.ucb:1531
t = 6 + 1 + 5 = 12, ln 12 = 2.485
U(2) = 0.4 + 2*sqrt(2.485/1) = 3.55
U(3) = 2.1 + 2*sqrt(2.485/5) = 3.51
Now t = 13
U'(1) = 2 + 2*sqrt(ln(t)/6) = 3.31

problem = bandits.ucb:1531
!t = 13

problem = bellman.backup:1531
Q(down) = -4
!Q(up) = 7

problem = bounds.vc:1531
Break point 3 means d_vc = 2.

mdp = racing_car.yaml
policy = uniform
!vcool = 100

rewards = 3, 3, ...
gamma = 0.75
G = 3 + 0.75G
!G = 13

rewards = 1, 3, 3, ...
?G = 12
"""

VECTORS = """
w = [0, 1, -1]
x = [1, 2, 3], y = +1
gamma = 0.9
w^T x = 0 + 2 - 3 = -1 < 0
!w <- w + y x = (1, 3, 4)
~s = w·x = 1 + 6 + 12 = 19
?||w|| = 5
?w + (1, 2) = (2, 5)
?w <- w + 0.1*(1 - w·x)*x
x = 3
2x = 6

w = (1, 2) - 0.5*(2, 2)
!w = (0, 2)
!(1,2) + (3,4) = (4,7)

problem = perceptron.pla:1531
w = (-2, -2, 1)
x1: score = -2 + 0 - 2 = -4, mistake
w <- w + y1*x1
  = (-1, -2, -1)
w(2) = (-1,-2,-1) + (1,0,-1) = (0,-2,-2)
!w(3) = (0,-2,-2) + (1,3,0) = (1,-1,-2)
~s = 1 + 1 - 2 = 0

problem = perceptron.pla:1531
?w = (9, 9, 9)
?w(1) = (1, 2)
?w(1) = 5
Final weights: w = (1, 1, -2)

mdp = racing_car.yaml
?V = (2, 1)
"""

PROSE = """
HW2 Q1
TD(0), with alpha = 0.1 and gamma = 0.9
UCB at t = 20 with c = 2
With 1000 coins:
(b) -2.8 + 0.9*12 = 8
So arm 2 is pulled. Its new average is (0.4 + 2)/2 = 1.2
fraction of all dichotomies = 266/2^10 = 0.26
At 2 ms per update, time = 52*2 = 104 ms
p = 1 - 0.376 = 0.624, about 62%
p = 1/3 = 0.33 (2 d.p.)
!From part (a), z = alpha*t*c = 5
?20% of 50 = 10

rewards = 1, 2, 4
gamma = 0.9
G0 = 3 with gamma = 0.5
?So G1 is 2 + 3 = 5

problem = dp.contraction:1531
so n = 184 sweeps

Q3 = 3
!Q4 = Q3 + (7 - Q3)/4 = 3 + 4/3 = 4.33
~Q5 = Q4 + (1 - Q4)/5 = 3.67
"""

BESIDE_PROSE = """
TD(0), alpha = 0.1, gamma = 0.9
Epsilon-greedy, 4 arms, epsilon = 0.2
Arm 3 paid 11, 6, 11.
x = alpha*epsilon = 0.02, about 600 times larger.
!y = 2*3 = 7. Then 2 more steps are taken.
Using B(N,k) = B(N-1,k) + B(N-1,k-1):
!x > y so pull A.

rewards = 1, 2
gamma = 0.5
?G0 = 2. Hence G1 is 9 as we expect
?Arm 3 equals 14
!G0 = 1 + 1 = 2.125
~Answer: 2.13
?Answer: 5

||w*|| = sqrt(2)
t = 25 ||w*||^2 = 50
!u = 3 ||w*||^2 = 7

N = 500, eps = 0.05
p = 1
!2exp(-2 eps^2 N) = 2exp(-1.25)
~≈ 0.573
~10 * 0.573 = 5.73
"""

IN_PLACE = """
problem = bounds.hoeffding:850
(a) P(K = 11) = 12/4096 = 0.00293
?(b) tail = 11/4096
!(d) bound = 2 exp(-2 * (5/12) * 12) = 2e^(-10)
≈ 9.08e-5

problem = bandits.ucb:808
(c) UCB1 = 0.7 + 2 sqrt(ln(13)/5) = 2.13
?UCB2 = 0.4 + 2 sqrt(ln(13)/4) = 2.00
UCB3 = 0.4 + 2 sqrt(ln(13)/4) = 2.00

problem = bellman.acyclic:752
(d) v(wood) = 0.5(25 + 0.8 v(hill)) + 0.5(5) = 11
q(camp, run) = 25 + 0.8 v(wood) = 33.8
!v(camp) = 14.76

problem = dp.contraction:773
!E0 = 120
~120 * 0.9^n <= 0.1

mdp = racing_car.yaml
policy = uniform
k = 1: v(cool) = 1.5
v(warm) = -4.5
k = 2: v(warm) = -4.875
       v(warm) = -4.875
!v(warm) = -4.875
k = 1: V_C = 1.5
?V_X = 2
!V_W = 1

gamma = 0.5
rewards = 1, 2
a = 1 + 2g
?G0 = a
g = 0.5
"""

KINDS = (OWN_NAMES, SHORTENED, VECTORS, PROSE, BESIDE_PROSE, IN_PLACE)
WORKINGS = [x for kind in KINDS for x in kind.strip().split("\n\n")]


@pytest.mark.parametrize("working", WORKINGS)
def test_each_line_gets_its_verdict(working):
    lines = working.splitlines()
    report = check("\n".join(line.lstrip("!~?") for line in lines), folder=DATA / "mdps")
    found = [x.verdict if x.verdict in MARKS.values() else "" for x in report.lines]
    expected = [MARKS.get(line[0], "") for line in lines if line[0] != "#"]
    assert found == expected, "\n" + report._repr_markdown_()
    assert report.passed == (not any(found))


def test_a_mistake_under_an_own_name_says_which_step_it_is():
    working = "problem = model-free.td:1531\nd2 = -3 + 8 - 20 = -15\nV(s2) = 20 - 7.5 = 12.5"
    slip = "Probably you used an estimate from before its last update."
    why = f"{slip} A later line uses d2 as delta_2."
    assert check(working).lines[1].message == f"delta_2 is -22.2, not -15. {why}"
    assert check(working, hint=True).lines[1].message == f"This does not hold. {why}"


def test_a_shortened_name_that_is_not_sure_lists_the_full_ones():
    message = check("problem = model-free.monte-carlo:1531\nG2 = 8").lines[1].message
    assert message == "G2 is not in this problem. Did you mean G_2(1) or G_2(2)?"


def test_two_values_that_differ_never_look_the_same():
    message = check("sqrt(2) = sqrt(2 + 1/100000)").lines[0].message
    assert message == "sqrt(2) is about 1.41421356, but sqrt(2 + 1/100000) is about 1.41421710."
