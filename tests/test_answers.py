import json
from concurrent.futures import ThreadPoolExecutor

import pytest
from conftest import DATA, rows, run

from quizrl import InputError, compare
from quizrl.answers import Integer
from quizrl.answers.tables import split_cells
from quizrl.notation.tokens import Unreadable

CASES = [row for path in sorted(DATA.glob("answers*.jsonl")) for row in rows(path.name)]
GAMMA = {"gamma": "[0,1)"}


def judge(row):
    return compare(row["key"], row["response"], row["kind"], row.get("variables"))


@pytest.mark.parametrize("row", CASES, ids=[row["id"] for row in CASES])
def test_labelled_cases(row):
    assert judge(row).verdict == row["verdict"]


def test_verdicts_are_the_same_in_threads():
    with ThreadPoolExecutor(8) as pool:
        assert list(pool.map(judge, CASES)) == list(map(judge, CASES))


@pytest.mark.parametrize(
    ("key", "response", "kind", "variables", "verdict"),
    [
        ("1 + Q", "Q+1", "expression", {"Q": "real"}, "right"),
        ("A*S/N", "S*A/N", "expression", dict.fromkeys("SAN", "integer>=1"), "right"),
        ("E + I", "I + E", "expression", dict.fromkeys("EI", "real"), "right"),
        ("E", "e^1", "expression", {"E": "real"}, "wrong"),
        ("1/(1-gamma)", "1/（1－γ）", "expression", GAMMA, "right"),
        ("gamma - gamma*p", "gamma(1-p)", "expression", GAMMA | {"p": "[0,1]"}, "right"),
        ("(1-lambda)*G", "(1-λ)*G", "expression", {"lambda": "[0,1]", "G": "real"}, "right"),
        ("Rmax/2", "0.5Rmax", "expression", dict.fromkeys(["R", "Rmax"], "real"), "right"),
        ("s1+s2", "3s", "expression", dict.fromkeys(["s", "s1", "s2"], "real"), "wrong"),
        ("ln(2/d)/(2*n)", "ln(2/d)/2n", "expression", {"d": "(0,1)", "n": "integer>=1"}, "unclear"),
        ("-1/2", "–0.5", "number", None, "right"),
        ("8", "2³", "number", None, "right"),
        ("23", "2³", "number", None, "wrong"),
        ("16", "9^9^9^9", "integer", None, "unclear"),
        ("0.9", "0.9009", "number", None, "right"),
        ("0.9", "0.90091", "number", None, "wrong"),
        ("0.5^3", "1/8", "number", None, "right"),
        ("0.1235", "0.123", "number", None, "right"),
        ("0.1235", "0.124", "number", None, "right"),
        ("2*exp(-20)", "2*exp(-10)", "number", None, "wrong"),
        ("ceil(ln(40)/(2*0.01^2))", "18444", "integer", None, "wrong"),
        ("ceil(ln(40)/(2*0.01^2))", "18445", "integer", None, "right"),
        ("ceil(1/(1-0.9))", "10", "integer", None, "right"),
        ("ceil(log2(8))", "3", "integer", None, "right"),
        ("1.1111111", "10/9", "number", None, "wrong"),
        ("p*m + N*e", "pm + Ne", "expression", dict.fromkeys("pmN", "real"), "right"),
        ("1", "\\sum12", "number", None, "unclear"),
        ("14", "G0 != 14", "number", None, "unclear"),
        ("120", "5!=120", "integer", None, "right"),
        ("ln(4000)", "ln(4,000)", "number", None, "unclear"),
        ("3", "log(8,2)", "number", None, "right"),
        ("ln(1/2)", "log(0,5)", "number", None, "right"),
        ("a = 1 + b/2", "a=b=1+b/2", "equation", None, "unclear"),
        ("x", "(x^2-7x)/(x-7)", "expression", None, "wrong"),
        ("1/(1-gamma)", "γ/(γ-γ^2)", "expression", GAMMA, "unclear"),
        ("type I error", "type II error", "term", None, "wrong"),
        ("v*", "v", "term", None, "wrong"),
        ("1", "__import__('os').getpid()", "number", None, "unclear"),
    ],
)
def test_faults_of_other_graders(key, response, kind, variables, verdict):
    assert compare(key, response, kind, variables).verdict == verdict


@pytest.mark.parametrize(
    ("key", "response", "variables"),
    [
        ("sqrt(2)", "sqrt(2) + 10^-5000", None),
        ("sqrt(2)", "sqrt(2) + exp(-3000)", None),
        ("10^900*pi", "10^900*pi + 1", None),
        ("N", "min(N, 10^6)", {"N": "integer>=1"}),
        ("N + k", "min(N, 5000) + k", dict.fromkeys("Nk", "integer>=1")),
        ("x + 10^9", "|x + 10^9|", {"x": "real"}),
        ("ln(x^2)", "2ln(x)", {"x": "real"}),
        ("N", "N + C(N, 300)", {"N": "integer>=1"}),
        ("N", "N + (N-1)(N-2)(N-4)(N-9)(N-23)(N-68)", {"N": "integer>=1"}),
        ("2^N", "sum(C(N, i), i, 0, 100)", {"N": "integer>=1"}),
        ("Max(x, y)", "max(x, y, -10^20)", dict.fromkeys("xy", "real")),
        ("2^N", "B(N, 20)", {"N": "integer>=1"}),
        ("1/(1-gamma)", "min(1/(1-gamma), 10^7)", GAMMA),
    ],
)
def test_near_misses_are_wrong(key, response, variables):
    assert compare(key, response, "expression", variables).verdict == "wrong"


MOVES = [["A", "go", "1", "B"], ["B", "go", "-2", "A"], ["B", "quit", "0.5", "T"]]
LOOPS = {
    "actions": {"A": ["stay", "go"], "B": ["back", "exit"]},
    "successors": {"A": {"stay": ["A"], "go": ["B"]}, "B": {"back": ["A"], "exit": ["T"]}},
    "must_leave": ("A", "B"),
}
OPTIONS = {"options": ["Monte Carlo", "TD(0)", "value iteration"]}


@pytest.mark.parametrize(
    ("kind", "key", "rules", "right", "wrong", "unclear"),
    [
        (
            "choice",
            "B",
            OPTIONS,
            ["b", "(B)", "td(0)", "B) TD(0)"],
            ["A", "A or B"],
            ["D", "SARSA"],
        ),
        ("choice", "A, C", OPTIONS, ["c a", "AC", "C and Monte Carlo"], ["A", "A, B, C"], ["A, F"]),
        (
            "true-false",
            "true",
            {},
            ["T", "yes", "TRUE.", "Yes, it is above 1"],
            ["false", "No", ""],
            ["maybe", "1/2", "yes, but maybe no"],
        ),
        ("action", "left, up", {}, ["UP", "←", "left or up"], ["down", "up or down"], ["lfet"]),
        ("action", "left, up", {"every": True}, ["{up, left}"], ["up", "all"], ["north"]),
        (
            "term",
            "continuing",
            {},
            ["Continuing", "continuning"],
            ["continuous"],
            ["continuous or continuing"],
        ),
        ("term", "on-policy", {}, ["On policy"], ["off-policy", "not on-policy"], []),
        ("term", "synchronous", {}, ["synchronus"], ["asynchronous"], ["synchronous sweeps"]),
        (
            "term",
            "critic | value function",
            {"confusions": ("critics",)},
            ["the critic"],
            ["critics"],
            [],
        ),
        ("written", "It bootstraps.", {}, ["it bootstraps"], [""], ["It uses its own estimates"]),
        (
            "policy",
            "A: left, B: {up, down}",
            {},
            ["left, down", "B=up; A=left"],
            ["left, left"],
            ["A: left"],
        ),
        (
            "policy",
            "A: {stay, go}, B: {back, exit}",
            LOOPS,
            ["go, exit"],
            ["stay, exit", "go, back"],
            [],
        ),
        (
            "dichotomies",
            "---, +--, -+-, --+",
            {"break_point": 2},
            ["+++ ++- +-+ -++", "(1,1,1), (1,1,-1), (1,-1,-1), (-1,-1,-1)"],
            ["---, +--, -+-, ++-", "---, +--, -+-, -+-"],
            ["+-, +--", "abc"],
        ),
        (
            "trajectory",
            "A, go, 1, B, quit, 0.5, T",
            {"moves": MOVES},
            ["A go +1 B go -2 A go 1 B quit 1/2 T"],
            ["A, go, 1, B", "A, go, 2, B, quit, 0.5, T", "B, quit, 0.5, T"],
            ["A, og, 1, B"],
        ),
    ],
)
def test_kinds_in_words(kind, key, rules, right, wrong, unclear):
    for verdict, responses in {"right": right, "wrong": wrong, "unclear": unclear}.items():
        for response in responses:
            assert compare(key, response, kind, **rules).verdict == verdict, response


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
    "typed",
    [
        "3, 4",
        "A=3 B=4",
        "V1(A)=3 and V1(B)=4",
        "3 and 4",
        "[3; 4]",
        "3 4",
        "B: 4, A: 3",
        "V_1(A)=3\nV1(B) = 4",
        "V(B)=4; V(A)=3",
        "V1 = (3, 4)",
        "B 4, A 3",
        "A 3 B 4",
        "3 & 4",
    ],
)
def test_a_table_is_split_by_label_or_by_order(typed):
    assert [cell.strip() for cell in split_cells(typed, ["V_1(A)", "V_1(B)"])] == ["3", "4"]


@pytest.mark.parametrize("typed", ["always sail", "sail everywhere", "sail in both states"])
def test_one_answer_may_be_given_for_every_box(typed):
    assert split_cells(typed, ["pi(A)", "pi(B)"]) == ["sail", "sail"]


@pytest.mark.parametrize("typed", ["3", "3/4", "3, 4, 5", "A: 3, A: 4", "B: 4, C: 3"])
def test_a_table_that_does_not_fit_is_not_guessed_at(typed):
    with pytest.raises(Unreadable):
        split_cells(typed, ["V_1(A)", "V_1(B)"])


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


@pytest.mark.parametrize(
    ("key", "response", "kind"),
    [
        ("walk", "walk, or else dash", "action"),
        ("left", "left, north-east", "action"),
        ("true", "true, or maybe not", "true-false"),
    ],
)
def test_a_hedge_is_not_taken_for_a_reason(key, response, kind):
    assert compare(key, response, kind).verdict == "unclear"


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


@pytest.mark.parametrize(
    ("kind", "key", "right", "wrong", "unclear"),
    [
        (
            "number",
            "10/3",
            ["10/3 (3.33)", "3.3 (10/3)", "3,33 (10/3)", "G = 10/3 (≈ 3.3)"],
            ["10/3 (5)", "5 (10/3)"],
            ["10/3(3.33)", "10/3 (3.34)", "3 (10/3)"],
        ),
        ("number", "6.25", ["6.25 (25/4)"], [], []),
        ("number", "0.15", ["0.15 (15%)"], [], []),
        ("number", "6", ["6 (32-26)"], ["6 (32-25)", "6 (6)"], []),
        ("number", "36", ["6 (6)", "6(32-26)"], [], ["6 (32-26)"]),
        ("number", "954", ["954 (953.6)"], [], []),
        ("integer", "954", ["954 (953.6)", "954 (953.2 rounded up)"], ["953 (953.6)"], []),
        (
            "integer",
            "173",
            ["172.7 (173)", "N = 172.7 so 173", "n >= 172.2, so n = 173", "173 again"],
            ["173.2 (174)", "173 so 174", "172.2 (172)"],
            ["173 (none)", "172 so maybe 173", "I guess so 173"],
        ),
        (
            "true-false",
            "true",
            ["True, because it contracts"],
            ["False - not always true"],
            ["True, because the statement is wrong", "True. Incorrect", "True, scratch that"],
        ),
        ("number", "13", ["0.5 (26)"], ["13 (26)", "26 (13)"], ["13 (13.4)"]),
        ("number", "4.5", ["0.9 (2 + 3)", "3 (1.5)"], [], []),
        ("number", "0.5", ["0.5 (50%)"], ["0.5 (26)"], ["0.5 (1 - 0.5)", "0.5 (1/2)"]),
        ("number", "2.71", ["1 + 0.9 (1.9)"], [], []),
        ("number", "1.9", [], [], ["1 + 0.9 (1.9)"]),
        ("vector", "[10/3, 2]", ["[10/3 (3.33), 2]"], ["[10/3 (2), 2]"], []),
        ("condition", "gamma <= 5/12", ["gamma <= 5/12 (0.417)"], ["gamma < 5/12 (0.417)"], []),
        (
            "number",
            "14",
            ["14 (G = 18)", "14 (down)", "14 emails", "14?", "14, since 13 + 1", "14 per pull"],
            ["15 emails", "15 (down)", "15?"],
            ["18 (G = 14)", "14 (no, 26)", "14 (actually 26)", "14 (ans = 26)", "14 (fifteen)"],
        ),
        ("number", "3", [], [], ["3 thousands", "3 tenths", "3 (negative)", "3 (gamma)", "3 + ?"]),
        ("number", "19/3", ["6.33.."], [], ["6.33..7"]),
        ("number", "-11.97", ["0.9 x -13.3"], [], ["0.9x - 13.3"]),
        ("expression", "2*x - 3", ["2 x -3"], [], []),
        (
            "condition",
            "10 <= x <= 16",
            ["x is between 10 and 16 inclusive"],
            ["between 10 and 17", "strictly between 10 and 16"],
            ["between 10 and 16", "not between 10 and 16"],
        ),
        (
            "action",
            "left",
            ["left, since 29.4 > 19.4", "left (higher value)"],
            ["right, since it pays"],
            ["left (right too)", "left - both are equal", "right (best = left)", "left, rigth"],
        ),
        (
            "term",
            "bootstrapping",
            [],
            ["sampling", "not bootstrapping", "non-bootstrapping"],
            [
                "bootstraping method",
                "bootstrap",
                "bootstrapping the return",
                "бутстрэппинг",
                "自举",
            ],
        ),
        ("expression", "N*(N+1)/2+1", ["C(N+1,2)+1"], ["C(N,2)+1"], []),
        ("expression", "C(N+1,2)+1", ["N*(N+1)/2+1"], ["N^2"], []),
        ("expression", "N", [], ["N + 1"], ["floor(N/2) + ceil(N/2)"]),
        ("expression", "|x|", [], ["x"], ["C(x,1)"]),
    ],
)
def test_what_students_add_to_an_answer(kind, key, right, wrong, unclear):
    for verdict, responses in {"right": right, "wrong": wrong, "unclear": unclear}.items():
        for response in responses:
            assert compare(key, response, kind).verdict == verdict, response


@pytest.mark.parametrize(
    ("response", "verdict"),
    [
        ("A - it waits for the return", "right"),
        ("\N{CYRILLIC CAPITAL LETTER A}", "right"),
        ("B - it is a guess", "wrong"),
        ("A - value iteration", "unclear"),
        ("A (C is close)", "unclear"),
        ("\N{CYRILLIC CAPITAL LETTER VE}", "unclear"),
    ],
)
def test_a_letter_with_a_reason_or_in_cyrillic(response, verdict):
    assert compare("A", response, "choice", **OPTIONS).verdict == verdict


@pytest.mark.parametrize(
    ("args", "reason"),
    [
        (("4/(1-gamma)", "4/(1+γ)", "expression"), "at gamma = 1/2 it is 8/3, but the key is 8"),
        (("[x, 2]", "[2x, 2]", "vector"), "entry 1: at x = 1/2 it is 1, but the key is 0.5"),
        (
            ("4/(1-gamma)", "4/1-γ", "expression"),
            "brackets are probably missing: 4/(1 - gamma) would be right",
        ),
        (
            ("1/(2*N)", "1/2N", "expression"),
            "this has two fair readings, 1/2*N or 1/(2*N): make plain which is meant",
        ),
        (
            ("left", "left, go north", "action"),
            "give the option alone, with no reason (at character 7)",
        ),
        (
            ("left", "left up 19.4", "action"),
            "'19.4' is not one of the options (at character 9). "
            "Choose from: left, right, up, down.",
        ),
        (
            ("5.26", "1/0.19"),
            "it does not equal the key, which looks like this answer rounded: use the exact key",
        ),
        (("0.85", "0.86"), "it does not equal the key"),
    ],
)
def test_reasons(args, reason):
    assert compare(*args).reason == reason


def test_lettered_options_are_listed_by_letter():
    assert compare("B", "SARSA", "choice", **OPTIONS).reason.endswith("Choose from: A, B, C.")


def test_a_key_that_is_no_number_suggests_its_kind():
    said = run("compare", "1/(1-gamma^2)", "1/((1-γ)(1+γ))", status=2).stderr
    assert "Try --kind expression." in said


def test_a_judgement_is_true_only_when_right_and_prints_its_verdict():
    assert [bool(compare("65", x)) for x in ("65", "60", "sixty")] == [True, False, False]
    assert str(compare("10/3", "3.33")) == "right: it is within 0.1% of the key (read as 3.33)"
    assert repr(compare("1", "2")).startswith("Judgement(verdict='wrong'")
