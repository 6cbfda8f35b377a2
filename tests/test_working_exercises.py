"""Workings with several exercises or parts, model-labelled.

A line begins with ! if it is wrong, and ~ if it is carried.
"""

import pytest
from test_working_homework import assert_marked, workings

from quizrl import check

KINDS = r"""
N >= ln(2/0.03)/0.005 = 839.94, so N = 840
(b) N >= ln(200/0.03)/0.005 = 1760.98, so N = 1761

Exercise 1
N >= ln(2/0.03)/0.005 = 839.94, so N = 840
Exercise 2
!N >= ln(200/0.03)/0.005 = 1760.98, so N = 1760

LFD Problem 2.1, delta = 0.03, eps = 0.05
We need sqrt(ln(2M/delta)/(2N)) <= eps, so N >= ln(2M/delta)/(2 eps^2).
(a) M = 1: N >= ln(2/0.03)/0.005 = 839.94, so N = 840
(b) M = 100: N >= ln(200/0.03)/0.005 = 1760.98, so N = 1761

Exercise 1
x + y = 10
x - y = 2
x = 6, y = 4
Exercise 2
x + 2y = 7
x - y = 1
x = 3, y = 2

Exercise 3.8
rewards = -1, 2, 6
gamma = 0.5
G0 = -1 + 0.5*5 = 1.5
Exercise 3.9
gamma = 0.9
G1 = 7/(1-0.9) = 70

gamma = 0.5, R1 = -1, R2 = 2, T = 2
G0 = -1 + 0.5*2 = 0
Exercise 3.9
gamma = 0.9, R1 = 2 and then 7 forever
!G1 = 7/0.9 = 7.78
~G0 = 2 + 0.9*G1 = 9

Exercise 1
v = 1 + 0.9v
v = 10
Exercise 2
v = 2 + 0.5v
!v = 7

N >= ln(20000/0.03)/0.005 = 2682.01
!N = 2600

N >= ln(20000/0.03)/0.005 = 2682.01
But we only have N = 2600

N = 100
!N >= 2*80 = 160

π(1) = 0.9 + 0.1/4 = 0.925
U(1) = 1.2 + 1.357 = 2.557
!π(2) = 1 - π(1) = 0.025
2π = 6.283

Try N = 1000:
N >= (8/0.1^2) ln((4*2000^3 + 4)/0.1) ≈ 21,193
Try N = 21193:
!N >= 800 ln((4*(2N)^3+4)/0.1) ≈ 27,522

problem = bounds.vc-sample-size
dvc = 3, eps = 0.1, delta = 0.1
N ≈ 29300

Q(A,r) = 2, Q(B,l) = 1, alpha = 0.5
step 1: (A, r, +1, B)
Q(A,r) <- Q(A,r) + alpha*(1 + 3.6 - Q(A,r)) = 3.3
Now SARSA on the same data, starting over
Q(A,r) <- Q(A,r) + alpha*(1 + 0.9*Q(B,l) - Q(A,r)) = 2 + 0.5*(1.9 - 2) = 1.95

Exercise 2.1 LFD
p = 0.5 + 0.25 = 0.75, i.e. 75%.
!q = 0.5 + 0.25 = 0.75, i.e. 57%.
Convex sets: m_H(N) = 2^N, no break point
The every-visit estimate is (10+9+8)/3 = 27/3 = 9.
gamma = 1, 10 steps with reward 1.
!The first-visit estimate is 10*gamma = 9.

vA = 1 + 0.5 vB
vB = 2 + 0.5 vA
vA = 8/3
!vB = 3

v = 1 + 0.9v
eps = sqrt(1/N)
Exercise 1
!v = 11
Exercise 2
N = 100
!eps = 0.2

Exercise 1
mdp = racing_car.yaml
Exercise 2
!V1(cool) = 3

a = 0.5*4
a = 3*7
b = a + 1 = 22

a = 0.5*4
!a = 0.5*6

V(A) = 0.5, V(B) = 0.7
(a) V(A) <- V(A) + 0.1*(V(B) - V(A)) = 0.52
!(b) V(B) <- V(B) + 0.1*(1 + V(A) - V(B)) = 0.7 + 0.1*0.8

(a) v = 2 + 0.8v
(b) v = 3 + 0.8v
0.2v = 3
v = 15

(a) 2x + 3 = 7
(b) 5x - 2 = 3x + 4
!x = 2

(a) v(A) = 1 + 0.5 v(B)
v(B) = 2 + 0.5 v(A)
(b) v(A) = 1 + 0.9 v(B)
v(B) = 2 + 0.9 v(A)
v(A) = 14.74

(a) 2γ > 1
(b) 3γ > 1
γ > 1/3

(a) v = 2 + 0.8v
!(b) 1.8v = 2
~v = 1.11

(a) 2(x + 3) = 8
!(b) 2x + 5 = 8

(a) 2x + 3y = 7
x - y = 1
(b) Eliminating y
!4x + 6y = 7
"""

SHEETS = r"""
gamma = 0.8
Question 1
rewards = 5, 0, 10
G1 = 0 + 0.8*10 = 8
G0 = 5 + 0.8*8 = 11.4
Question 2
A constant reward of 3 for ever.
G0 = 3/(1 - gamma) = 15
Question 3
rewards = 1, 1
G0 = 1.8

mdp = racing_car.yaml
## Problem 1
V1(cool) = 2, V1(warm) = 1
## Problem 2
!V2(cool) = 2 + 0.5*2 = 3

# Exercise 1
2a + b = 8
a - b = 1
a = 3, b = 2
# Exercise 2
a + b = 9
a - 2b = 0
b = 3
a = 6

Ex. 4a
mdp = racing_car.yaml
V1(cool) = 2
Ex. 5
x = 3 + 0.25x
x = 4
Ex. 6 (the racing car again)
!V2(warm) = 1 + 0.5*1 = 1.5

alpha = 0.2, gamma = 1
V(A) = 1, V(B) = 3
(a) TD(0)
V(A) <- V(A) + alpha*(2 + V(B) - V(A)) = 1.8
(b) Constant-alpha MC, return 6
V(A) <- V(A) + alpha*(6 - V(A)) = 2

Problem 1: N = 500, delta = 0.05
eps = sqrt(ln(2/delta)/(2N)) = 0.0607
Problem 2: how many samples for eps = 0.02?
N >= ln(2/delta)/(2*0.02^2)
N >= 4611.1
N = 4612

Problem 1: N = 500, delta = 0.05
eps = sqrt(ln(2/delta)/(2N)) = 0.0607
Problem 2
eps = sqrt(ln(2/delta)/(2N))
N = 2000
!eps = 0.0607

**Exercise 3.22**
(a) v = 1 + 0.81v
v = 5.26
(b) v = 1.8 + 0.81v
v = 9.47
(c) v = 1 + 0.25v
!v = 1.25

Q1. Sample average of 2, 4, 9
Q = (2 + 4 + 9)/3 = 5
Q2. One more reward, 1
Q = Q + (1 - Q)/4 = 4
Q3. Step size 0.5, reward 8
Q = Q + 0.5(8 - Q)
= 6

gamma = 0.9
Exercise 1
gamma = 0.5
v = 1/(1 - gamma) = 2
Exercise 2
w = 2/(1 - gamma) = 20

Exercise 1
γ/(1-γ) > 3
γ > 3/4
Exercise 2
2γ > 1
γ > 1/2
Exercise 3
10γ^2 > 1
!γ > 0.1

Exercise 2.2
m_H(N) = N + 1
m_H(4) = 5
Exercise 2.3
m_H(N) = 2N
m_H(4) = 8
!m_H(3) = 8

Task 1 - returns
gamma = 0.5
rewards = 4, 8, 16
G2 = 16
G1 = 8 + 8 = 16
Task 2 - the first return
!G0 = R1 + G1 = 20

Problem 3 (10 points)
Part A
p = 1 - 0.1 + 0.1/5 = 0.92
Part B
E = 0.92*2 + 0.08*1 = 1.92
Problem 4 (5 points)
p + 3p = 1
p = 0.25

Exercise 1
!x = 12*0.5 = 8
Exercise 2
y = 8*2 = 16
~z = x + 1 = 9

HW 2, Exercise 1
h = 4 + 0.5l
l = 0.5h
h = 16/3, l = 8/3
HW 2, Exercise 2
h = 1 + 0.9l
l = 0.9h
h = 5.26
l = 4.74

Exercise 6.1
problem = model-free.td
episode = A, 1, B, 0, A, 2
alpha = 0.5, gamma = 1
V(A) = 0.5
V(B) = 0.25
V(A) = 1.25
Exercise 6.2
V(A) = (3 + 2)/2 = 2.5

Exercise 1(a)
rewards = 2, 2, 2
gamma = 0.5
G1 = 3
Exercise 1(b)
!G0 = 2 + 3 = 5

1) Hoeffding
N >= ln(2/0.1)/(2*0.01) = 149.8
N = 150
2) With ten hypotheses
N >= ln(20/0.1)/(2*0.01) = 264.9
!N = 250

3.1
u + w = 5
u - w = 1
u = 3, w = 2
3.2
u + w = 12
u - w = 2
u = 7, w = 5
"""


@pytest.mark.parametrize("lines", workings(KINDS + SHEETS), ids=lambda lines: lines[-1][:30])
def test_exercises(lines):
    assert_marked(lines)


def test_the_summary_names_the_lines_of_an_exercise_with_no_problem():
    text = "gamma = 0.5, R1 = -1, R2 = 2, T = 2\nG0 = 0\nExercise 3.9\nG1 = 7/0.9 = 7.78"
    assert "the method was not checked on line 4." in check(text).summary
    assert "not checked on lines 4, 5." in check(f"{text}\nG0 = 99").summary


def test_numbers_from_before_an_update_are_explained():
    start, update = "Q = 2\nQ <- Q + 1 = 3\n", "Q <- Q + 4 = 6"
    assert check(start + update).lines[2].message == (
        "Q + 4 is 7, not 6. Earlier lines have updated Q, and this has the numbers from before. "
        "If you mean to, write Start over above it."
    )
    assert check(f"{start}Start over\n{update}").passed
    assert check(f"{start}Start over\nQ <- Q + 4 = 7").first_error == 4
    assert check(f"{start}(b) Next\n{update}").first_error == 4
    assert check(f"{start}(b) {update}").summary.endswith("values first given: line 3.")


def test_a_condition_that_is_wrongly_rearranged_does_not_pass():
    assert not check("We need sqrt(M/N) <= eps, so N >= M/eps.\n1 + 1 = 2")


def test_a_number_in_a_closing_remark_is_said_to_be_unchecked():
    summary = check("V = 0.5 - 0.05 = 0.45, so it changed by -0.5.").summary
    assert "A number in prose is not checked: line 1." in summary
