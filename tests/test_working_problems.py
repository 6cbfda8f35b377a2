"""Workings on an MDP, on a family's own givens, and on no problem at all."""

import shutil

import pytest
from conftest import DATA, run, run_json

from quizrl import InputError, check

RACING = "mdp = racing_car.yaml\n"
LOOPS = "mdp = two_loops.yaml\npolicy = go_right\n"
CAREFUL = "policy = careful\ngamma = 0.9\nmdp = racing_car.yaml\n"
SIZE = "problem = bounds.sample-size\nM = 100, ε = 0.1\nδ = 0.05\n"
TD = "problem = model-free.td\nepisode = A, 1, B, 0, A, 2\nalpha = 0.5, gamma = 1\n"


def lines(start, text, **options):
    return check(start + text, folder=DATA / "mdps", **options).lines[start.count("\n") :]


def verdicts(start, text):
    return " ".join(line.verdict for line in lines(start, text))


@pytest.mark.parametrize(
    ("start", "text", "expected"),
    [
        (RACING, "V₁(cool) = 2; V_{1}(Warm) = 1, V0(cool) = 0\nV2(done) = 0", "ok ok"),
        (RACING, "V1(cool) = 1\nV2(warm) = 0.5(1 + 0.5·1) + 0.5(1 + 0.5·1) = 1.5", "wrong carried"),
        (RACING, "V1(cool) = 1\nV3(warm) = 2", "wrong carried"),
        (RACING, "Q2(cool, slow) = 1 + γ V1(cool) = 2\nV2(cool) = max{2, 2.75} = 2.75", "ok ok"),
        (RACING, "V2(col) = 2.75\nV2(cool) = V1(hot)\nV500(cool) = 1", "unclear unclear unclear"),
        (RACING, "v(cool) = 3.5", "unclear"),
        (RACING, "V*(cool) = 3.5\nq_*(warm, fast) = -10\nv^*(warm) = 2.5", "ok ok ok"),
        (RACING, "q*(cool,fast) = 3\nv*(cool) = max(q*(cool,slow), q*(cool,fast)) = 3",
         "wrong carried"),
        (RACING, "π*(cool) = fast\nπ*(warm) = fast\npi*(warm) = quick", "ok wrong unclear"),
        (RACING, "gamma = 1\npolicy = always_slow\nv(cool) = ∞\nv(warm) = 5",
         "given given ok wrong"),
        (RACING, "V(cool) <- 2", "unclear"),
        (RACING, "start = cool: 4, warm: 2\nV1(cool) = 3.5", "given ok"),
        (RACING, "sweep = in-place\nV1(warm) = 1.5", "given ok"),
        (LOOPS, "v_π(r) = 2 + γ V^π(top)\nv(top) = γ(2 + γ v(top))\n0.19 v(top) = 1.8", "ok ok ok"),
        (LOOPS, "v(top) = v(r)\nv(r) = 2 + 0.9v(top)\nv(top) = 2/0.1 = 20\nv(l) = 18",
         "wrong ok carried carried"),
        (LOOPS, "v(top) = v(r)\nv(top) = 21", "wrong wrong"),
        (LOOPS, "0.19 v(top) = 1.9\nv(top) = 10\nv(r) = 2 + 0.9*10 = 11\nq(top,left) = 9.1",
         "wrong carried carried carried"),
        (LOOPS, "v(top) ≈ 9.5\nv(r) = 2 + 0.9*9.5 = 10.55\nv(l) = 0.9*9.5 = 8.75", "ok ok wrong"),
        (LOOPS, "gamma = symbolic\nv(top) = 2γ/(1-γ²)\nv(r) = 2/(1-γ)", "given ok wrong"),
        (LOOPS, "v(top) = 9.47\npolicy = go_left\nv(top) = 5.26", "ok given ok"),
        (CAREFUL, "v(warm) = π(slow|warm) q(warm,slow) + π(fast|warm) r(warm,fast)", "ok"),
        (CAREFUL, "v(warm) = 130/53 < v(cool) = 10\nv(warm) > 3", "ok wrong"),
        ("mdp = gridworld_5x5.yaml\npolicy = uniform\n",
         "v(r2c2) ≈ 0.7\nq(r2c2,up) = 0.9 v(r1c2)", "ok ok"),
        ("mdp = random_walk.yaml\n", "v(C) = (v(B) + v(D))/2 = 1/2", "ok"),
    ],
)  # fmt: skip
def test_on_an_mdp(start, text, expected):
    assert verdicts(start, text) == expected


@pytest.mark.parametrize(
    ("start", "text", "expected"),
    [
        (SIZE, "N ≥ ln(2M/δ)/(2ε²) = ln(4000)/0.02 = 414.7\nN = 415", "ok ok"),
        (SIZE, "N = ln(2M/δ)/(2ε²) = 414.7 ≈ 414", "wrong"),
        (SIZE, "N >= ln(M/δ)/(2ε²) = 380.05\nso N = 381", "wrong carried"),
        (SIZE, "2*100*exp(-2*0.01*415) = 0.0497 ≤ 0.05\nN = 414", "ok wrong"),
        ("problem = bounds.vc d=3 N=1000 delta=0.05 E_in=0.1\n",
         "m_H(2N) = 2000^3 + 1 ≈ 8×10^9\n\\varepsilon \\approx 0.466\nE_out ≤ E_in + ε = 0.566\n"
         "eps_ = 1",
         "ok ok ok unclear"),
        (TD, "V(A) <- V(A) + α(1 + γV(B) - V(A)) = 0.5\nV(B) <- 0.25\n"
         "V(A) ← V(A) + 0.5(2 - V(A)) = 1.25", "ok ok ok"),
        (TD, "δ0 = 1 + V(B) - V(A) = 1\nV(A) = 0.5\nV(C) = 1", "ok wrong unclear"),
        ("problem = policies.gamma-threshold\nleft = (1, 0), ...\nright = (0, 2), ...\n",
         "1/(1-γ²) ≥ 2γ/(1-γ²)\n1 ≥ 2γ\nγ ≤ 1/2\nγ = 0.5\nγ < 0.4", "ok ok ok given wrong"),
        ("problem = growth.function hypotheses=intervals N=5\n",
         "m_H(N) = C(N+1,2) + 1\nm_H(5) = 16\nk = 4\nd_VC = k - 1 = 3", "ok ok wrong carried"),
        ("problem = growth.function hypotheses=convex-sets\n", "m_H(N) = 2^N\nd_VC = ∞", "ok ok"),
        ("problem = growth.function hypotheses=intervals\n", "m_H(N) = C(N,2)\nm_H(9) = 36",
         "wrong carried"),
        (f"problem = dp.value-iteration\n{RACING}", "V2(warm) = 1.75\nπ(cool) = slow", "ok wrong"),
    ],
)  # fmt: skip
def test_on_a_familys_givens(start, text, expected):
    assert verdicts(start, text) == expected


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("(a+b)^2 = a^2 + 2ab + b^2\n(a+b)^2 = a^2 + b^2", "ok wrong"),
        ("(x+1)^2 - 1\n= x^2 + 2x\n= x(x+3)", "unclear unclear unclear"),
        ("(x+1)^2 - 1 = x^2 + 2x\n= x(x+3)", "ok wrong"),
        ("2x + 3 = 7\n2x = 4\nx = 2", "given ok ok"),
        ("2x + 3 = 7\n2x = 10\nx = 5", "given wrong carried"),
        ("3x + 1 = x + 7\nx = 3", "given ok"),
        ("x^2 - 5x + 6 = 0\n(x-2)(x-3) = 0\nx = 3\nx = 4", "given ok ok wrong"),
        ("v = 1 + 0.9v\n0.1v = 1\nv = 10", "given ok ok"),
        ("v = 1 + 0.9v\nv = 1.11", "given wrong"),
        ("v(A) = 0.9 v(B)\nv(B) = 2 + 0.9 v(A)\nv(A) ≈ 9.47\nv(B) = 10.6", "given given ok wrong"),
        ("1 + 2γ = 4γ\nγ = 1/2", "given ok"),
        ("γ/(1-γ) > 2\nγ > 2 - 2γ\nγ > 2/3", "given ok ok"),
        ("γ/(1-γ) > 2\nγ > 2 - γ/2\nγ > 4/3", "given wrong carried"),
        ("γ/(1-γ) > 2\nγ < 2/3", "given wrong"),
        ("ε = 0.1\n200 exp(-2ε²N) ≤ 0.05\nN ≥ ln(4000)/0.02 = 414.7\nN = 415", "given given ok ok"),
        ("N ≥ ln(4000)/0.02 = 414.7\nN = 414", "ok wrong"),
        ("N ≥ 8/0.03 = 266.7 ≈ 267\nM ≥ 10/3 = 3.33 ≈ 4", "ok ok"),
        ("δ = 2M exp(-2ε²N)\nN = ln(2M/δ)/(2ε²)\nε = sqrt(ln(M/δ)/(2N))", "given ok wrong"),
        ("ε = sqrt(ln(2M/δ)/(2N))\nN = 400, M = 1000, δ = 0.05\nε ≈ 0.115\nε = 0.1",
         "given given ok given"),
        ("B(5,3) = 16 ≤ 5^2 = 25 < 2^5\nB(5,2) ≤ 5", "ok wrong"),
        ("B(N,3) = 1 + N + N(N-1)/2\nB(N,k) = B(N-1,k) + B(N-1,k-1)", "ok ok"),
        ("k = 3\nB(5,k) = sum(C(5,i), i, 0, k-1) = 15\nΣ_{k=1}^{4} k = 10", "given wrong ok"),
        ("Q(s,a) = 2\nQ(s,a) = Q(s,a) + 0.5(4 - Q(s,a)) = 3\nQ(s,a) + 1 = 4", "given ok ok"),
        ("G0 = R1 + γG1 = 1 + 0.5*26 = 14", "unclear"),
        ("G0 = R1 + γG1 = 1 + 0.5*26 = 15", "wrong"),
        ("Since γ < 1 the sum converges\nIf x > 2, stop", "skipped skipped"),
    ],
)  # fmt: skip
def test_with_no_problem(text, expected):
    assert verdicts("", text) == expected


def test_a_page_of_markdown_and_latex():
    text = r"""## Question 2
**Sweep 1.** With $\gamma = 0.5$, we get $V_1(\text{cool}) = 2$ and so $V_1(\text{warm}) = 1$.
```latex
\begin{align*}
V_2(\text{cool}) &= \max\{1 + \gamma\, V_1(\text{cool}),\ 2.75\} \\
  &= 2.75 \tag{1} \\ V_2(\text{warm}) &= \tfrac12 (1 + 1) + \tfrac12 (1 + 0.5) \nonumber \\
  &= 1.5
\end{align*}
```
- **V3(cool) = 3.0625**
2) therefore `V_3(warm) = 2`"""
    found = [line.verdict for line in lines(RACING, text) if line.verdict != "skipped"]
    assert found == ["ok", "ok", "ok", "wrong", "carried", "wrong"]


def test_a_wrong_line_has_its_values_its_slip_and_the_convention_that_makes_it_right():
    text = "V1(cool) = 2\nV1(warm) = 0.5*(1 + 0.5*2) + 0.5*1 = 1.5"
    wrong = lines(RACING, text)[1]
    assert wrong.at == text.splitlines()[1].index("=")
    assert wrong.message == (
        "V_1(warm) is 1, not 1.5. Probably you used a new value within the sweep, where a "
        "synchronous sweep uses the old one. This line is right under another convention. "
        "If that is your course's, add below the problem: sweep = in-place"
    )
    assert "left out the discount" in lines(LOOPS, "v(r) = 2 + v(top)")[0].message


@pytest.mark.parametrize(
    ("start", "text", "setting"),
    [
        ("gamma = 0.5\nrewards = 4, 2\n", "G0 = R0 + γR1 = 5", "first = R0"),
        (RACING, "V0(cool) = 2\nV1(cool) = 2.75", "start = rewards"),
        (SIZE, "N = 381", "sides = one-sided"),
        ("problem = bounds.vc d=3 N=1000 delta=0.05\n", "ε = 0.164", "vc_form = vapnik"),
    ],
)
def test_the_convention_that_is_named_makes_the_working_pass(start, text, setting):
    assert lines(start, text)[0].message.endswith(setting)
    assert check(f"{start}{setting}\n{text}", folder=DATA / "mdps").passed
    assert "convention" not in lines(start, f"{text}77")[-1].message


def test_a_hint_gives_no_value_away(write):
    path = write("w.txt", "gamma = 0.5\nrewards = 1, 13, 13, ...\nG1 = 13\nG0 = 7.5\n2*7 = 15")
    assert all(value in run("check", path, status=1).stdout for value in ("26", "14"))
    hinted = run("check", path, "--hint", status=1).stdout
    assert "discounted the first reward" in hinted and "^" in hinted
    for shown in (hinted, run("check", path, "--hint", "--json", status=1).stdout):
        assert "26" not in shown and "14" not in shown


def test_each_line_says_what_it_was_checked_against():
    found = [
        line.message
        for line in lines(RACING, "V1(cool) = 2\nx = 1 + 1 = 2\nx = 2*2 = 4; V1(warm) = 1")
    ]
    assert found == ["agrees with the problem", "arithmetic only", "arithmetic only"]
    assert not check(RACING + "gamma = 0.5\nx = 3", folder=DATA / "mdps").passed


def test_the_mdp_is_found_beside_the_working(tmp_path, write):
    shutil.copy(DATA / "mdps" / "racing_car.yaml", tmp_path / "my car.yaml")
    assert (
        run_json("check", write("w.txt", "mdp = my car.yaml\nV1(cool) = 2"))["first_error"] is None
    )
    for text in (RACING, f"problem = policies.optimal\n{RACING}"):
        with pytest.raises(InputError, match="no file can be read"):
            check(text, folder=None)


def test_show_prints_a_working_that_check_passes():
    run("check", "-", stdin=run("show", "dp.gpi:3", "--working").stdout)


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
        ("x = 1\n" * 2001, "more than 2,000 lines"),
    ],
    ids=lambda text: text[:25],
)
def test_a_problem_that_cannot_be_set_up(text, message):
    with pytest.raises(InputError, match=message):
        check(text, folder=DATA / "mdps")


VC = "problem = bounds.vc\nN = 100, delta = 0.1, d = 1\n"
ITERATION = "problem = bounds.vc-sample-size\nd = 3, epsilon = 0.1, delta = 0.1\n"
ITERATE = "N >= 8/0.1^2 * ln((4*(2*1000)^3+4)/0.1) ≈ 21193\n"
GRID = "mdp = gridworld_5x5.yaml\npolicy = uniform\n"


@pytest.mark.parametrize(
    ("start", "text", "expected"),
    [
        (TD, "V(A) = V(B) = 1\nV(A) = 1 + 0.5(1 + 1 - 1) = 1.5\nV(A) = 1.75", "given ok ok"),
        (TD, "Starting values\nV0(A) = 1, V0(B) = 1\nV(B) = 1.25", "skipped given ok"),
        (TD, "V(A) = 1, V(B) = 1\nV(A) = 1.5", "given wrong"),
        (TD, "V(A) = 1.25, V(B) = 0.25", "ok"),
        (TD, "V(A) = 1.5, V(B) = 0.25", "wrong"),
        (TD, "V(s) = 0 for all s\nV(A) = 1.25", "given ok"),
        (ITERATION, f"{ITERATE}N ≈ 30000", "ok ok"),
        (ITERATION, f"{ITERATE}N ≈ 21000", "ok wrong"),
        (SIZE, "N ≈ 400", "wrong"),
        (GRID, "k = 1: v(r0c0) = -0.5\nk = 1: v(r0c0) = 3.3\nk = ∞: v(r0c0) ≈ 3.3", "ok wrong ok"),
        (f"problem = dp.value-iteration\n{RACING}", "k = 1: V(cool) = 2, V(warm) = 1", "ok"),
        (RACING, "v*(s) = max_a q*(s,a)\nv*(cool) = 1 + γ v*(s)", "skipped unclear"),
    ],
)
def test_tables_iterates_labels_and_rules(start, text, expected):
    assert verdicts(start, text) == expected


@pytest.mark.parametrize("result", ["sqrt(8/N * ln(4*101/delta)) = 0.815", "0.815"])
def test_a_result_that_was_never_compared(result):
    assert check(f"{VC}m_H(2N) = 201\nOmega = {result}").summary == (
        "The arithmetic holds, but the result on line 4 was never compared with the problem's "
        "answer. Name it as the problem does: epsilon, b."
    )


def test_a_working_that_stops_before_the_last_update():
    assert check(f"{TD}V(A) = 0 + 0.5*1 = 0.5").summary == (
        "The lines hold, but they stop before the last update of V(A)."
    )


def test_advice_is_true():
    assert lines(VC, "m(2N) = 2N + 1 = 201")[0].message == (
        "m(2N) is not in this problem. Did you mean m_H(2N)?"
    )
    assert lines(ITERATION, ITERATE)[0].message.endswith("call the iterates N_1, N_2, ...")
    assert lines(GRID, "q(11, down) = -1")[0].message == (
        "q(11, down) is not in this problem. It has no state 11. "
        "Cells go by their place: r0c0 is row 0, column 0, counting from 0"
    )
    with pytest.raises(InputError, match=r"line 2: there is no given of bounds\.vc named 'dim'"):
        check("problem = bounds.vc\nN = 100, delta = 0.1, dim = 1")
    with pytest.raises(InputError, match="line 4: name each entry"):
        check(f"{TD}V(s) = 0.5 for all s")
