"""Follow-through and diagnosis, on problems small enough to check by hand."""

import pickle
from contextlib import suppress

import pytest
from conftest import DATA

import quizrl
from quizrl.answers import Fit, Integer
from quizrl.audit.mistakes import mistakes
from quizrl.bank.marking import mark_parts
from quizrl.notation.tree import op
from quizrl.worksheet import Worksheet
from quizrl.worksheet.marking import Marker
from quizrl.worksheet.sheet import Changes, Sheet, Stopped

RACING = DATA / "mdps" / "racing_car.yaml"
# v(A) = 1 + v(B)/2 and v(B) = 4 + v(A)/2, so v = (4, 6), and q(A, stay) = 2.
LOOP = {
    "transitions": {
        "A": {"stay": [[1, "A", 0]], "go": [[1, "B", 1]]},
        "B": {"go": [[1, "A", 4]]},
    }
}
CHAIN = {
    "terminal": ["T"],
    "transitions": {
        "A": {"go": [1, "B", 2], "stop": [1, "T", 1]},
        "B": {"go": [1, "T", 8], "stop": [1, "T", 4]},
    },
}


def marks(variant, *typed):
    return mark_parts(variant.parts, typed, variant.worksheet)


def outcomes(variant, *typed):
    return " ".join("/".join(mark.outcome for mark in part) for part in marks(variant, *typed))


@pytest.mark.parametrize(
    ("typed", "expected"),
    [
        (("26", "26", "14"), "right right right"),
        (("20", "23", "12.5"), "wrong carried carried"),
        (("20", "26", "14"), "wrong right right"),
        (("20", "26", "12.5"), "wrong right wrong"),
        (("20", "24", "13"), "wrong wrong carried"),
        (("", "13", "7.5"), "wrong wrong carried"),
        (("0", "13", "14"), "wrong carried right"),
        (("2x6", "23", "14"), "wrong wrong right"),
        (("twenty", "23", "14"), "pending pending right"),
        (("twenty", "26", "15"), "pending right wrong"),
        (("idk", "26 or 52/2", "14 or 15"), "wrong right wrong"),
        (("1/0", "9^9^9^9", "14"), "wrong pending right"),
    ],
)
def test_one_mistake_costs_once(typed, expected):
    variant = quizrl.solve("returns.continuing", gamma="1/2", rewards="1, 13, 13, ...")
    assert outcomes(variant, *typed) == expected


@pytest.mark.parametrize(
    ("b", "expected"), [("3", "carried"), ("", "carried"), ("4", "wrong"), ("3 +", "pending")]
)
def test_nothing_is_carried_past_an_answer_that_is_still_to_be_read(b, expected):
    def solve(sheet):
        sheet.step("c", sheet.step("a", op("+", 1, 1)) * sheet.step("b", op("+", 1, 2)))

    marker, kind = Marker(Worksheet(solve)), Integer()
    typed = {"a": "5", "b": b, "c": "15"}
    assert [marker.mark(x, kind, kind.read(typed[x])) for x in typed][-1].outcome == expected


def test_a_slip_is_named_at_its_step_or_from_an_earlier_one():
    variant = quizrl.solve("returns.episodic", gamma="1/2", rewards="3, 2, 8", times=[0])
    assert marks(variant, "9")[0][0].slip == "left out the discount"  # 3 + (2 + 4)
    assert marks(variant, "13")[0][0].slip == "left out the discount"  # 3 + 2 + 8
    assert marks(variant, "8")[0][0].slip == "left out the discount"  # 3 + (2 + 8)/2
    assert marks(variant, "3")[0][0].slip == "discounted the first reward"
    assert marks(variant, "100")[0][0].slip == ""


def test_rounded_steps_and_two_digits_are_right_in_an_exam():
    variant = quizrl.solve(
        "returns.continuing", gamma="0.7", rewards="-2.3, 1, 1, ...", times=[1, 0]
    )
    assert outcomes(variant, "3.33", "0.031") == "right right"  # exactly, G_0 is 1/30
    assert outcomes(variant, "10/3", "0.033") == "right right"
    assert outcomes(variant, "10/3", "0.03") == "right pending"
    assert outcomes(variant, "10/3", "0.035") == "right wrong"


def test_tolerance_never_accepts_a_slip():
    variant = quizrl.solve("returns.episodic", gamma="0.9995", rewards="1.5, 2", times=[0])
    assert outcomes(variant, "3.499") == "right"
    assert marks(variant, "3.5")[0][0].slip == "left out the discount"


@pytest.mark.parametrize(
    ("typed", "expected"),
    [
        (("1 + γv(B)", "2v_B - v_A = 8", "4, 6", "2"), "right right right/right right"),
        (("1/2(2 + v(B))", "4+.5V(a)", "B=6, A=4", "2"), "right right right/right right"),
        (("1 + v(B)", "4 + v(A)/2", "10, 9", "5"), "wrong right carried/carried carried"),
        (("1 + v(B)/2", "4 + v(A)/2", "5, 6.5", "2.5"), "right right wrong/carried carried"),
        (("1 + v(B)/2", "4 + v(A)/2", "5, 8", "2"), "right right wrong/carried right"),
        (("1 + v(B)/2", "4 + v(A)/2", "5, 7", "2"), "right right wrong/wrong right"),
        (("1 + v(B)/2", "4 + v(A)/2", ["", "8"], "2.5"), "right right wrong/wrong carried"),
        (("v(A) = 1", "v(B) = 2", "1, 2", "3"), "wrong wrong wrong/wrong wrong"),
        (("v(A)^2 = v(B)", "v(B) = v(B)", "1, 2", "2"), "wrong wrong wrong/wrong right"),
        (("1 + v(C)", "4 + v(A)/2", "10, 9", "2"), "pending right pending/carried right"),
    ],
)
def test_a_block_of_equations(typed, expected):
    variant = quizrl.solve("bellman.system", mdp=LOOP, gamma="1/2", policy={"A": "go"})
    assert outcomes(variant, *typed) == expected


def test_the_solver_follows_the_students_policy():
    variant = quizrl.solve("dp.gpi", mdp=RACING, policy="always_slow", k=1)
    letter = variant.parts[3].key
    assert outcomes(variant, "1, 1", "fast, slow", "2.5, 1.5", letter).count("right") == 7
    marked = outcomes(variant, "1, 1", "fast, fast", "2.5, -10", letter)
    assert marked == "right/right right/wrong right/carried right"


def test_ties_that_the_key_does_not_have_are_not_carried():
    variant = quizrl.solve("dp.value-iteration", mdp=RACING, sweeps=1)
    # From V = (4, 0) both actions in cool are worth 3. From (6, 0), slow is better.
    assert outcomes(variant, "4, 0", "slow, slow") == "wrong/wrong wrong/right"
    assert outcomes(variant, "6, 0", "slow, slow") == "wrong/wrong carried/right"


def test_own_formulas_are_carried_into_later_parts():
    growth = quizrl.solve("growth.function", hypotheses="intervals", N=6)
    assert outcomes(growth, "N+1", "7", "2", "1") == "wrong carried carried carried"
    routes = quizrl.solve("policies.gamma-threshold", left="3, 1", right="1, 5", gamma="0.4")
    assert outcomes(routes, "3+γ", "1+5γ", "γ ≤ 0.5", "left") == "right right right right"
    assert outcomes(routes, "3+γ", "1+9γ", "[0, 1/4]", "right") == "right wrong carried carried"


def test_a_wrong_action_value_is_carried_into_the_policy_and_ticking_all_earns_nothing():
    mdp = {"terminal": ["T"], "transitions": {"A": {"a": [[1, "T", 1]], "b": [[1, "T", 2]]}}}
    variant = quizrl.solve("policies.optimal", mdp=mdp, gamma=1)
    assert outcomes(variant, "3, 2, 3", "a", "1") == "wrong/right/carried carried right"
    assert outcomes(variant, "1, 2, 2", "{a, b}", "2") == "right/right/right wrong carried"


def test_an_equation_may_be_simplified_in_its_box_and_use_values_that_are_known():
    mdp = {"terminal": ["T"], "transitions": {"A": {"a": [[1, "A", 2]], "b": [[1, "T", 6]]}}}
    variant = quizrl.solve("bellman.write", mdp=mdp, gamma="1/2", policy="uniform")
    right = ("2 + g v(A) = 2 + 0.5v(A)", "q(A,a)/2 + 3", "4 + v(A)/4", "3.5 + q(A,a)/4")
    assert outcomes(variant, *right) == "right right right right"
    undiscounted = ("2 + v(A)", right[1], "4 + v(A)/2", "2 + (q(A,a) + q(A,b))/2")
    assert outcomes(variant, *undiscounted) == "wrong right carried carried"


@pytest.mark.parametrize(
    ("unknown", "typed"), [("N", "ln(2m/d)/(2e^2)"), ("delta", "2Me^(-2Ne^2)")]
)
def test_plain_letters_may_stand_for_greek_ones(unknown, typed):
    variant = quizrl.solve("bounds.sample-size", M=100, epsilon=0.1, delta=0.05, unknown=unknown)
    assert outcomes(variant, typed, "N >= 415", "") == "right right wrong"


def test_a_branching_solver_takes_as_many_steps_as_the_student_needs():
    def halve(sheet):
        x, count = sheet.step("x_0", 8), 0
        while sheet.holds(op(">", x, 1)):
            count += 1
            x = sheet.step(f"x_{count}", x - 2)
        sheet.step("count", count)

    def mark(start, count):
        marker, kind = Marker(Worksheet(halve)), Integer()
        marker.mark("x_0", kind, kind.read(start))
        return marker.mark("count", kind, kind.read(count)).outcome

    assert mark("8", "4") == "right"
    assert mark("20", "10") == "carried"
    assert mark("10^9", "500000000") == "wrong"  # the run is cut off, and nothing hangs


def test_solution_and_hints_come_from_the_steps():
    variant = quizrl.solve("returns.continuing", gamma="1/2", rewards="1, 13, 13, ...")
    assert r"G_{0} = R_{1} + \gamma\,G_{1} = 1 + 0.5 \cdot 26 = 14" in variant.solutions()[2]
    hints = [hint for label, hint in variant.hints() if label == "c"]
    assert hints[1:] == [r"$G_{0} = R_{1} + \gamma\,G_{1}$", r"$G_{0} = 1 + 0.5 \cdot 26$"]


@pytest.mark.parametrize(
    ("typed", "expected"),
    [
        (("26 (13/0.5)", "26?", "14 since R = 1"), "right right right"),
        (("20 (10*2)", "23 (13 + 10)", "12.5 (25/2)"), "wrong carried carried"),
        (("idk", "26 (20)", "14 (G0 = 15)"), "wrong wrong pending"),
        (("20", "23(13 + 10)", "14"), "wrong wrong right"),
        (("20", "23", "12.5(25/2)"), "wrong carried pending"),
    ],
)
def test_asides_and_remarks_in_an_exam(typed, expected):
    variant = quizrl.solve("returns.continuing", gamma="1/2", rewards="1, 13, 13, ...")
    assert outcomes(variant, *typed) == expected


@pytest.mark.parametrize(
    ("values", "expected"),
    [
        ("6 for B and 4 for A", "right/right"),
        ("6 (B), 4 (A)", "right/right"),
        ("6 for state B, 4 for the others", "right/right"),
        ("4 for B, 6 for A", "wrong/wrong"),
        ("4 (second state), 6 (first state)", "pending/pending"),
    ],
)
def test_states_stand_for_their_values_and_name_their_boxes(values, expected):
    variant = quizrl.solve("bellman.system", mdp=LOOP, gamma="1/2", policy={"A": "go"})
    marked = outcomes(variant, "1 + y*B", "4 + 0.5A", values, "2")
    assert marked == f"right right {expected} right"


@pytest.mark.parametrize("family", ["bellman.system", "policies.gamma-threshold", "dp.gpi"])
def test_a_problem_can_be_sent_to_another_process(family):
    variant = quizrl.show(family, 1)
    again = pickle.loads(pickle.dumps(variant))
    assert again.keys == variant.keys
    slips = [[list(x.worksheet.slipped(name)) for name in x.keys] for x in (variant, again)]
    assert any(slips[0]) and slips[0] == slips[1]


@pytest.mark.parametrize(
    ("errors", "expected"), [("13, -6, 1", "carried"), ("12.7, -5.7, 2.27", "wrong")]
)
def test_a_slips_value_that_is_near_the_key_may_still_be_carried(errors, expected):
    # V(s1) is 7.7 + 0.1(-5.7) = 7.13. With the error -6, which a stale estimate gives, it is 7.1.
    episode, start = "s1, 3, s3, 7, s1, 1, s2, 0, s3", {"s1": 8, "s2": 1, "s3": 2}
    variant = quizrl.solve("model-free.td", episode=episode, V=start, gamma=1, alpha="1/10")
    assert marks(variant, "-3", errors, ["7.1", "", ""])[2][0].outcome == expected


@pytest.mark.parametrize(
    ("family", "givens", "typed", "expected"),
    [
        (  # the limit of the student's own formula, which has 1 - g for 1 - g^2
            "returns.closed-form",
            {"rewards": "-4, 7, (11, -1), ...", "gamma": "1/2"},
            ["", "-4 + 7g + g^2 (11 - g)/(1 - g)", "4.75", "10"],
            "wrong wrong carried carried",
        ),
        (  # G_1 = (14 - 12)/gamma
            "returns.inverse",
            {"rewards": "12, (5, 10), ...", "target": 14},
            ["12 + 15g/(1 - g)", "2/17", "17"],
            "wrong carried carried",
        ),
        (  # every step from B ends the episode, so both methods take the same mean
            "model-free.batch",
            {"episodes": "2 x A, 4, B, 8; 2 x A, 1; 2 x B, 2; 4 x B, 7", "gamma": 1},
            ["6.5, 5", "2.5, 0.5", "5, 5", ""],
            "right/wrong right/right carried/carried wrong",
        ),
        (  # v(A) = 1 + g v(B) gives v(B) from the student's v(A), as the other equation would
            "bellman.symbolic",
            {"mdp": LOOP, "policy": {"A": "go"}, "state": "A", "other": "B", "gamma": "1/2"},
            ["1 + g v(B)", "(1 + 4g)/(1 - g)", "5/(1 - g)", ""],
            "right wrong carried wrong",
        ),
        (  # the policy is kept in B, and so is the wrong value there
            "dp.policy-iteration",
            {"mdp": CHAIN, "gamma": "1/2", "policy": {"A": "stop", "B": "go"}},
            ["1, 10", "go, go", "7, 10", "go, go", "7, 10"],
            "right/wrong right/right carried/carried right/right carried/carried",
        ),
        (  # the values of the student's own policy, found afresh
            "dp.policy-iteration",
            {"mdp": CHAIN, "gamma": "1/2", "policy": {"A": "stop", "B": "stop"}},
            ["1, 10", "go, stop", "4, 4", "", ""],
            "right/wrong right/wrong carried/carried wrong/wrong wrong/wrong",
        ),
    ],
)
def test_an_answer_is_carried_by_another_right_formula(family, givens, typed, expected):
    variant = quizrl.solve(family, **givens)
    assert outcomes(variant, *typed) == expected


@pytest.mark.parametrize(
    "family",
    "returns.closed-form returns.inverse model-free.batch bellman.symbolic bellman.acyclic "
    "dp.policy-iteration".split(),
)
def test_another_formula_gives_the_key(family):
    fits = []
    for variant in (quizrl.show(family, seed) for seed in range(20)):
        for box in (box for part in variant.parts for box in part.boxes):
            with suppress(Stopped):
                variant.family.solve(sheet := Sheet(Changes(until=box.step)))
            fits += [box.fit(other)] if (other := sheet.steps[box.step].other) else []
    assert set(fits) == {Fit.EXACT}


@pytest.mark.parametrize(("typed", "expected"), [("3.17", "right"), ("3.18", "wrong")])
def test_a_logarithm_may_be_rounded_on_the_way(typed, expected):
    # 0.2 + 2 sqrt(ln 9) is 3.1646, and 0.2 + 2 sqrt(2.20) is 3.1665.
    variant = quizrl.solve("bandits.ucb", Q="1.8, 2.1, 0.2", N="3, 5, 1", c=2, reward=3)
    rest = [""] * (len(variant.parts) - 1)
    assert marks(variant, ["", "", typed], *rest)[0][2].outcome == expected


def test_a_small_count_is_not_put_down_to_a_slip_that_the_earlier_answers_rule_out():
    # Never changing the bias would leave w_0(2) at 0, but would have left w_0(1) there too.
    variant = next(
        x
        for x in (quizrl.show("perceptron.pla", seed) for seed in range(200))
        if x.keys.get("w_0(2)") in (-2, 2) and not x.family.start and x.family.rate == 1
    )
    typed = [box.kind.write(box.key) for box in variant.parts[0].boxes]
    rest = [""] * (len(variant.parts) - 1)
    alone, after = (marks(variant, [*x, "0", "", ""], *rest)[0][3] for x in ([""] * 3, typed[:3]))
    assert "bias" in alone.slip and "bias" not in after.slip and after.outcome == "wrong"


@pytest.mark.parametrize("family", ["dp.gpi", "dp.policy-iteration", "bellman.system"])
def test_a_run_that_reuses_the_keys_steps_has_the_values_of_a_fresh_one(family):
    variant = quizrl.show(family, 1)
    worksheet, reused = variant.worksheet, 0
    throughout = [Changes(slip=slip) for slip in worksheet.chances]
    for changes in [*(x.changes for x in mistakes(variant)), *throughout]:
        with suppress(ArithmeticError):
            variant.family.solve(fresh := Sheet(changes))
        steps = worksheet.replay(changes).values()
        assert [x[:2] for x in steps] == [x[:2] for x in fresh.steps.values()]
        reused += sum(x is worksheet.steps.get(x.name) for x in steps)
    assert reused


def test_a_slip_that_cannot_be_blamed_for_a_choice_is_not_replayed(monkeypatch):
    variant = quizrl.show("dp.improvement", 1)
    name = next(x for x in variant.kinds if x.startswith("pi_1"))
    kind, step = variant.kinds[name], variant.worksheet.steps[name]
    assert variant.worksheet.slips_behind(name) > set(step.slips)
    tried = set()
    monkeypatch.setattr(variant.worksheet, "value_with", lambda _, slip, *__: tried.add(slip))
    [wrong, *_] = kind.near_misses(step.value)
    Marker(variant.worksheet).mark(name, kind, kind.read(kind.write(wrong)))
    assert tried == set(step.slips)
