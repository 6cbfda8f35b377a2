import json
from concurrent.futures import ThreadPoolExecutor

import pytest
from conftest import DATA, rows, run

from quizrl import InputError, compare
from quizrl.answers import Equation, Integer, Number

CASES = [row for path in sorted(DATA.glob("answers*.jsonl")) for row in rows(path.name)]
GAMMA = {"gamma": "[0,1)"}


def judge(row):
    return compare(row["key"], row["response"], row["kind"], row.get("variables"))


def test_labelled_cases():
    misses = [
        f"{row['id']} should be {row['verdict']} {row.get('reason', '')}, but is {found}"
        for row, found in zip(CASES, map(judge, CASES), strict=True)
        if (found.verdict, found.reason) != (row["verdict"], row.get("reason", found.reason))
    ]
    assert not misses, f"{len(CASES) - len(misses)} of {len(CASES)}"


def test_answers_with_words_markup_and_two_readings():
    cases = [
        (row, response, verdict)
        for row in rows("worded.jsonl")
        for verdict in ("right", "wrong", "unclear")
        for response in row.get(verdict, ())
    ]
    misses = []
    for row, response, verdict in cases:
        found = compare(
            row["key"], response, row["kind"], row.get("variables"), **row.get("rules", {})
        )
        if found.verdict != verdict:
            misses.append(f"{response!r} for {row['key']!r} should be {verdict}, but is {found}")
    assert not misses, f"{len(cases) - len(misses)} of {len(cases)}"


@pytest.mark.parametrize(
    ("kind", "key"),
    [
        ("number", "14"),
        ("integer", "14"),
        ("expression", "2*x"),
        ("equation", "y = 2*x"),
        ("condition", "x > 1"),
        ("vector", "(1, 2)"),
        ("action", "left"),
        ("choice", "B"),
        ("true-false", "true"),
        ("term", "critic"),
    ],
)
@pytest.mark.parametrize("word", ["tripled", "no", "Nicht", "qwerty", "неверно", "不对"])
def test_no_word_outside_the_whitelist_is_set_aside(kind, key, word):
    for form in ("K W", "W K", "K (W)", "K, W", "W: K", "K - W", "K is W", "W, so K", "K\nW"):
        response = form.replace("K", key).replace("W", word)
        assert not compare(key, response, kind), response


def test_a_trouble_in_latex_is_placed_where_it_was_typed():
    assert compare("1", r"\mathbf{1} + \mathrm{zz}").at == 21


def test_verdicts_are_the_same_in_threads():
    with ThreadPoolExecutor(8) as pool:
        assert list(pool.map(judge, CASES)) == list(map(judge, CASES))


OPTIONS = {"options": ["Monte Carlo", "TD(0)", "value iteration"]}


def test_a_wrong_construction_gets_its_counterexample():
    result = compare("---, +--, -+-, --+", "---, +--, --+, +-+", "dichotomies", break_point=2)
    assert result.reason == "it shatters points 1, 3"


def test_an_unclear_answer_points_at_the_place_and_suggests_the_fix():
    result = compare("1/(1-gamma)", "1/(1-gama)", "expression", GAMMA)
    assert result.at == 5
    assert "Did you mean gamma?" in result.reason


def test_both_fair_readings_are_shown():
    assert compare("1/(2*N)", "1/2N", "expression").read_as == "1/2*N or 1/(2*N)"


def test_a_part_can_forbid_a_form_that_restates_it():
    assert compare("16", "B(5,3)", "integer").verdict == "right"
    assert "work this out" in Integer(forbid=("B",)).read("B(5,3)").trouble


@pytest.mark.parametrize(
    "args",
    [("1/0", "1"), ("x", "1"), ("1", "1", "nmber"), ("x", "x", "expression", {"x": "[1,0]"})],
)
def test_a_bad_key_kind_or_domain_is_the_callers_error(args):
    with pytest.raises(InputError):
        compare(*args)


@pytest.mark.parametrize(
    ("key", "kind", "rules"),
    [
        ("A: x", "policy", {"must_leave": ["A"]}),
        ("B", "choice", {"options": 5}),
        ("B", "choice", {"options": list(range(30))}),
        ("--, +-", "dichotomies", {"break_point": "two"}),
        ("--, +-", "dichotomies", {"break_point": -1}),
        ("A", "trajectory", {"moves": [["A"]]}),
        ("x", "expression", {"forbid": 3}),
        ("x", "expression", {"forbad": ["sum"]}),
    ],
)
def test_a_bad_rule_is_the_callers_error(key, kind, rules):
    with pytest.raises(InputError):
        compare(key, key, kind, **rules)


def test_compare_command():
    assert run("compare", "-1/2", "-0.5").stdout.startswith("right\nRead as: -0.5")
    run("compare", "1/3", "0.33", status=1)
    run("compare", "gamma > 1/2", "(0.5, 1)", "--kind", "condition", "--var", "gamma:[0,1)")
    run("compare", "1/3", status=2)


def test_compare_batch(write):
    printed = run("compare", "--batch", DATA / "answers.jsonl").stdout.splitlines()
    verdicts = {row["id"]: row["verdict"] for row in map(json.loads, printed)}
    assert verdicts == {row["id"]: row["verdict"] for row in rows("answers.jsonl")}
    broken = write("rows.jsonl", '{"key": "1", "response": "1"}\n{"key": ')
    assert "line 2" in run("compare", "--batch", broken, status=2).stderr


def test_lettered_options_are_listed_by_letter():
    assert compare("B", "SARSA", "choice", **OPTIONS).reason.endswith("Choose from: A, B, C.")


def test_a_key_that_is_no_number_suggests_its_kind():
    said = run("compare", "1/(1-gamma^2)", "1/((1-γ)(1+γ))", status=2).stderr
    assert "Try --kind expression." in said


def test_a_judgement_is_true_only_when_right_and_prints_its_verdict():
    assert [bool(compare("65", x)) for x in ("65", "60", "sixty")] == [True, False, False]
    assert str(compare("10/3", "3.33")) == "right: it is within 0.1% of the key (read as 3.33)"
    assert repr(compare("1", "2")).startswith("Judgement(verdict='wrong'")


@pytest.mark.parametrize(
    ("typed", "is_far"),
    [
        ("v = 2 + 0.5w", True),
        ("w = 1 + 0.5v", True),
        ("2v - w = 2", False),
        ("v = 1 + gamma*w", False),
        ("sqrt(2)*v = sqrt(2)*(1 + w/2)", False),
        ("(w^2 + 1)*v = (w^2 + 1)*(1 + w/2)", False),
    ],
)
def test_an_equation_is_far_from_the_key_only_if_it_is_wrong(typed, is_far):
    kind = Equation(variables={"v": "real", "w": "real", **GAMMA}, known={"gamma": "1/2"})
    [key], response = kind.readings("v = 1 + 0.5w"), kind.read(typed)
    assert kind.is_far(key, response.readings[0]) == is_far == (not kind.judge(key, response))


@pytest.mark.parametrize("typed", ["0", "-0", "007", "26", "-14", "0.50", "-3.1", "16.072", "2."])
@pytest.mark.parametrize("kind", [Number(), Integer(), Number(approximate=True, bound=">=")])
def test_a_plain_numeral_is_read_as_it_is_with_a_space_after_it(kind, typed):
    assert repr(kind.read(typed)) == repr(kind.read(f"{typed} "))
