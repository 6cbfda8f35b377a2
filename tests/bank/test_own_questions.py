"""Randomized questions in YAML: their givens, steps and parts, and what is said of bad files."""

import shutil
from fractions import Fraction
from itertools import count
from math import ceil, comb, log

import pytest
from conftest import ROOT, run, run_json, totals

from quizrl import InputError
from quizrl.bank import catalog
from quizrl.bank.drawing import draw
from quizrl.bank.marking import mark_parts
from quizrl.bank.variant import Variant
from quizrl.files import parse_yaml
from quizrl.notation.tree import Rational

LEASE = r"""
- title: A lease
  givens: {gamma: [0.5, 0.8, 0.9], r: 2..40}
  statement: A machine pays ${{ r }}$ at every step, and $\gamma = {{ gamma }}$.
  steps:
    G: {formula: r/(1-gamma), slips: {discounted the first reward: gamma*r/(1-gamma)}}
    H: 3 + gamma*G
  parts:
    - {prompt: Find the return $G$., step: G}
    - {prompt: A reward of 3 comes first. Find the return $H$., step: H}
"""


@pytest.fixture
def banked(tmp_path):
    """A new bank, whose one family is own.q."""
    numbers = count()

    def make(text):
        (folder := tmp_path / f"bank{next(numbers)}" / "own").mkdir(parents=True)
        (folder / "q.yaml").write_text(text, "utf-8")
        return folder.parent

    return make


@pytest.fixture
def family(banked):
    return lambda text: catalog.load("own.q", banked(text))


def marks(variant, *typed):
    return [str(part[0].outcome) for part in mark_parts(variant.parts, typed, variant.worksheet)]


def keys(variant):
    return [part.key for part in variant.parts]


def values(family, name, seeds=150):
    return {draw(family, str(seed)).family.values[name] for seed in range(seeds)}


def test_keys_solutions_hints_slips_and_follow_through(family):
    variant = Variant.of(family(LEASE), {"gamma": "0.8", "r": "7"})
    assert variant.statement == r"A machine pays $7$ at every step, and $\gamma = 0.8$."
    assert keys(variant) == ["35", "31"]
    assert variant.solutions()[1] == r"$$H = 3 + \gamma\,G = 3 + 0.8 \cdot 35 = 31$$"
    assert next(variant.hints()) == ("a", r"$G = \frac{r}{1 - \gamma}$")
    assert marks(variant, "28", "25.4") == ["wrong", "carried"]
    assert marks(variant, "28", "26") == ["wrong", "wrong"]
    [[slipped], _] = mark_parts(variant.parts, ["28", ""], variant.worksheet)
    assert slipped.slip == "discounted the first reward"


@pytest.mark.parametrize("in_blueprint", [False, True])
def test_the_commands(banked, write, in_blueprint):
    bank = write("b.yaml", f"questions:{LEASE}") if in_blueprint else banked(LEASE)
    name = "own.1" if in_blueprint else "own.q"
    solved = run_json("solve", name, "gamma=1/3", "r=-4", "--bank", bank)
    assert [part["answer"] for part in solved["parts"]] == ["-6", "1"]
    assert (
        "divides by zero" in run("solve", name, "gamma=1", "r=4", "--bank", bank, status=2).stderr
    )
    working = run("show", f"{name}:3", "--working", "--bank", bank).stdout
    assert run_json("check", write("right.txt", working), "--bank", bank)["compared"] == 2
    wrong = write("wrong.txt", f"problem = {name}\ngamma = 0.8\nr = 7\nG = 28\nH = 25.4\n")
    assert "discounted the first reward" in run("check", wrong, "--bank", bank, status=1).stdout
    [survey] = run_json("bank", "check", bank, "--seeds", 20, "--jobs", 1)
    assert (survey["id"], survey["failures"], survey["costs_once"]) == (name, [], 1)


def test_a_new_family_has_no_code_and_passes_the_audit(tmp_path):
    run("bank", "new", "own.first", "--bank", tmp_path)
    written = (tmp_path / "own" / "first.yaml").read_bytes()
    assert written == (ROOT / "templates" / "family.yaml").read_bytes()
    run("bank", "check", tmp_path, "--seeds", 30, "--jobs", 1)


@pytest.mark.parametrize("in_blueprint", [False, True])
def test_an_exam_is_regraded_from_its_folder_alone(tmp_path, banked, exam, write, in_blueprint):
    one = LEASE.replace("[0.5, 0.8, 0.9], r: 2..40", "0.8, r: 7")
    bank = banked(one)
    folder = exam(f"questions:{one}" if in_blueprint else f"bank: {bank}\nquestions: [own.q]")
    moved = folder.rename(tmp_path / "elsewhere")
    shutil.rmtree(bank)
    (tmp_path / "blueprint.yaml").unlink()
    answers = write("answers.csv", "student,1a,1b\n1,35,31\n2,28,25.4\n3,28,26\n")
    assert totals(moved, answers) == {"1": 10, "2": 5, "3": 0}
    run("add", moved, "late")


def test_a_previewed_blueprint_issues_and_exports(tmp_path, write):
    blueprint = write("b.yaml", f"questions:{LEASE}")
    run("exam", blueprint, "--preview", "--format", "html", "--out", tmp_path / "x")
    pinned, folder = tmp_path / "x-preview" / "previewed.yaml", tmp_path / "x"
    run("exam", pinned, "--copies", 3, "--format", "html", "--out", folder)
    assert set(totals(folder, write("key.csv", run("key", folder).stdout)).values()) == {10}
    run("export", "moodle", folder, "--out", tmp_path / "quiz.xml")
    assert "discounted the first reward" in (tmp_path / "quiz.xml").read_text("utf-8")


def test_the_trainer_asks_a_blueprints_own_question(write):
    one = LEASE.replace("[0.5, 0.8, 0.9], r: 2..40", "0.8, r: 7")
    blueprint = write("b.yaml", f"questions:{one}")
    shown = run("practice", "--blueprint", blueprint, stdin="28\n35\n31\n").stdout
    assert "A lease" in shown and "discounted the first reward" in shown


@pytest.mark.parametrize(
    ("spec", "expected"),
    [
        ("0.1..0.3", "1/10 1/5 3/10"),
        ("0.5..1 step 0.25", "1/2 3/4 1"),
        ("1/6..1/2", "1/6 1/3 1/2"),
        ("10 to 35 by 10", "10 20 30"),
        ("[-2..-1, 1..2]", "-2 -1 1 2"),
        ("[90%, 2/3]", "9/10 2/3"),
    ],
)
def test_lists_and_ranges(family, spec, expected):
    made = family(f"givens:\n  x: {spec}\nprompt: Add 100 to {{{{ x }}}}.\nformula: x + 100")
    assert values(made, "x", 40) == set(map(Rational, expected.split()))


def test_rows_words_derived_givens_and_conditions(family):
    made = family("""
givens:
  thing: [{name: coin, sides: 2}, {name: die, sides: 6}]
  method: [with replacement, once]
  n: 2..9
  k: 1..9
  rest: n - k
conditions: [k < n, 1/rest < 1]
statement: A {{ name }} is thrown {{ n }} times, {{ method }}. {{ k }} show 1, {{ rest }} not.
prompt: How likely is that?
formula: C(n, k) * (1/sides)^k * (1 - 1/sides)^rest
""")
    for seed in range(20):
        variant = draw(made, str(seed))
        given = variant.family.values
        n, k = int(given["n"]), int(given["k"])
        p = Fraction(1, {"coin": 2, "die": 6}[given["name"]])
        assert k < n - 1 and f"show 1, {n - k} not" in variant.statement
        assert Fraction(variant.parts[0].exported_key) == comb(n, k) * p**k * (1 - p) ** (n - k)
    fixed = made.reading({"name": "Die"}).values
    assert {draw(made, str(x), fixed).family.values["sides"] for x in range(9)} == {6}
    with pytest.raises(InputError, match="do not meet k < n"):
        Variant.of(made, {"sides": "2", "n": "3", "k": "5"})


def test_sequences(family):
    made = family(r"""
givens:
  gamma: [0.5, 0.9]
  R: {count: 3, from: -3..9, distinct: yes}
statement: The rewards are ${{ R }}$, and $\gamma = {{ gamma }}$. The first is {{ R_1 }}.
steps:
  G_0:
    formula: sum(gamma^k * R_{k+1}, k, 0, 2)
    check: R_1 + gamma*(R_2 + gamma*R_3)
  m: max(R) - mean(R)
parts: [{prompt: Find both., step: [G_0, m]}]
""")
    assert all(len(set(rewards)) == 3 for rewards in values(made, "R", 30))
    variant = Variant.of(made, {"gamma": "0.5", "R": "-2, 4, 7"})
    assert variant.statement.endswith(r"$-2, 4, 7$, and $\gamma = 0.5$. The first is −2.")
    assert keys(variant) == ["[1.75, 4]"]
    assert r"R_{1} + \gamma\,R_{2} + \gamma^{2}\,R_{3}" in variant.solutions()[0]


def test_logarithms_roots_and_ceilings(family):
    made = family(r"""
givens: {M: 10..90 step 10, eps: [0.05, 0.1], delta: [0.01, 0.05]}
statement: $M = {{ M }}$, $\varepsilon = {{ eps }}$ and $\delta = {{ delta }}$.
steps:
  N: ceil(ln(2*M/delta) / (2*eps^2))
  e_2: sqrt(ln(2*M/delta) / (8*N))
parts: [{prompt: Find $N$., step: N, kind: integer}, {prompt: With four times as many?, step: e_2}]
""")
    variant = Variant.of(made, {"M": "100", "eps": "0.05", "delta": "0.03"})
    size = ceil(log(200 / 0.03) / 0.005)
    assert keys(variant)[0] == str(size) == "1761"
    assert marks(variant, "1761", "0.0250") == ["right", "right"]
    assert marks(variant, "1000", f"{(log(200 / 0.03) / 8000) ** 0.5:.4f}") == ["wrong", "carried"]


def test_choices_are_followed_through(family):
    made = family("""
givens: {x: 1..9, y: 1..9}
statement: Left pays {{ x }} twice, and right pays {{ y }} and 3.
steps:
  Q(s,left): 2*x
  Q(s,right): y + 3
  a:
    argmax:
      left: Q(s,left)
      right: Q(s,right)
    slips: {counted one reward: {left: x}}
  first: {by: a, cases: {left: 10*x, right: 10*y}}
  big: first > 50
parts:
  - {prompt: Left?, step: 'Q(s,left)'}
  - {prompt: Which is best?, step: a}
  - {prompt: Ten times its first reward?, step: first}
  - {prompt: Is that above 50?, step: big}
""")
    variant = Variant.of(made, {"x": "6", "y": "4"})
    assert keys(variant) == ["12", "left", "60", "yes"]
    assert marks(variant, "5", "right", "40", "no") == ["wrong", "carried", "carried", "carried"]
    assert marks(variant, "12", "right", "60", "no") == ["right", "wrong", "right", "wrong"]
    assert marks(Variant.of(made, {"x": "3", "y": "3"}), "6", "right", "30", "no") == ["right"] * 4


def test_equations_are_solved_together(family, banked):
    text = """
givens: {gamma: [0.5, 0.8], r: 1..9, s: 11..19}
statement: A pays {{ r }} and leads to B, which pays {{ s }} and leads back. γ is {{ gamma }}.
steps:
  gap: v(B) - v(A)
equations:
  v(A): {formula: r + gamma*v(B), slips: {left out the discount: r + v(B)}}
  v(B): s + gamma*v(A)
parts: [{prompt: Find the values., step: [v(A), v(B)]}, {prompt: Subtract them., step: gap}]
"""
    variant = Variant.of(family(text), {"gamma": "0.5", "r": "3", "s": "12"})
    assert keys(variant) == ["[12, 18]", "6"]
    assert "Eliminate" in variant.solutions()[0]
    [[first, second], [gap]] = mark_parts(variant.parts, ["30, 27", "-3"], variant.worksheet)
    assert (first.slip, second.outcome, gap.outcome) == ("left out the discount", *["carried"] * 2)
    run("bank", "check", banked(text), "--seeds", 10, "--jobs", 1)
    with pytest.raises(InputError, match=r"line 7: .* not linear"):
        family(text.replace("s + gamma*v(A)", "max(s, v(A))"))


def test_a_letter_gives_a_formula(family, banked):
    text = LEASE.replace("[0.5, 0.8, 0.9]", "{letter: '[0,1)'}").replace(r"\gamma = ", "")
    variant = Variant.of(family(text), {"r": "7"})
    assert variant.statement.endswith(r"and $\gamma$.")
    assert marks(variant, "7/(1-γ)", "(3+4gamma)/(1-gamma)") == ["right", "right"]
    assert marks(variant, "7/(1+γ)", "3 + 7γ/(1+γ)") == ["wrong", "carried"]
    run("bank", "check", banked(text), "--seeds", 3, "--jobs", 1)


def test_sequences_are_worked_entry_by_entry(family, banked):
    text = """
givens:
  w: {count: 2, from: 1..9}
  x: [[3, 4], [5, 12], [8, 6]]
  z: 2*x
statement: The weights are {{ w }}, and the input is {{ x }}, or {{ z }} if doubled.
steps:
  s: dot(w, x)/norm(x)
  w': {formula: w - s*z, slips: {added: w + s*z}, check: [w_1 - s*z_1, w_2 - s*z_2]}
  gap: w'_1 - min(w') + mean(w_1, w_2, 0) + count(w' < w)
  best: argmax(w')
parts:
  - {prompt: Find $s$., step: s}
  - {prompt: Find $w'$., step: w'}
  - {prompt: Find the gap., step: gap}
  - {prompt: Which weight is larger?, step: best}
"""
    variant = Variant.of(family(text), {"w": "1, 8", "x": "3, 4"})
    assert "or 6, 8 if" in variant.statement
    assert keys(variant) == ["7", "[-41, -48]", "12", "1"]
    assert marks(variant, "-1", "7, 16", "3", "2") == ["wrong", *["carried"] * 3]
    assert mark_parts(variant.parts, ["7", "43, 64", "", ""], variant.worksheet)[1][0].slip
    run("bank", "check", banked(text), "--seeds", 5, "--jobs", 1)
    with pytest.raises(InputError, match="would print the key"):
        family(text.replace("{{ z }}", "{{ w' }}"))


def test_a_table_is_indexed_by_a_word_that_is_drawn_or_picked(family):
    made = family("""
givens:
  Q_1(B): {for: [left, right], from: 0..9}
  Q_2(B): {for: [left, right], from: 0..9}
  b: [left, right]
statement: The tables are {{ Q_1(B) }} and {{ Q_2(B) }}, and {{ b }} is taken.
steps:
  a: argmin(Q_1(B))
  Q^*(A,go): 10 + Q_2(B,a) + Q_1(B, b)
  trend: {which: {rises: Q^*(A,go) > 19, does not rise at all: Q^*(A,go) <= 19}}
parts:
  - {prompt: Which is worst?, step: a}
  - {prompt: Find $Q^{*}(A, go)$., step: Q^*(A,go)}
  - {prompt: And so it, step: trend}
""")
    variant = Variant.of(made, {"Q_1(B)": "5, 2", "Q_2(B)": "1, 7", "b": "left"})
    assert keys(variant)[:2] == ["right", "22"] and variant.parts[2].boxes[0].key == ("rises",)
    assert "= 5" in variant.solutions()[0]
    assert marks(variant, "left", "16", "does not rise at all") == ["wrong", "carried", "carried"]
    assert all(len(draw(made, str(x)).parts[0].boxes[0].key) == 1 for x in range(20))


def test_tables_and_matrices(family, banked):
    text = """
givens:
  Q: {rows: [A, B], for: [left, right], from: 0..9}
  P: [[[1/2, 1/2], [1/4, 3/4]], [[0, 1], [1/3, 2/3]]]
  s: [A, B]
  R_{t+1}: 11..19
statement: 'In {{ s }}, $P = {{ P }}$ and $R_{t+1} = {{ R_{t+1} }}$. {{ Q }}'
steps:
  V: max(Q)
  U: R_{t+1} + dot(P, V)
  a*: argmax(Q(s))
  V_{k+1}(s): U_1 + Q(A, a*)
parts:
  - {prompt: Find $V$., step: V}
  - {prompt: Back it up., step: U}
  - {prompt: And then?, step: V_{k+1}(s)}
"""
    givens = {"Q(A)": "2, 4", "Q(B)": "8, 3", "P_1": "1/2, 1/2", "P_2": "1/4, 3/4"}
    variant = Variant.of(family(text), givens | {"s": "B", "R_{t+1}": "10"})
    assert r"\frac{1}{4} & \frac{3}{4} \end{pmatrix}$ and $R_{t+1} = 10$" in variant.statement
    assert "| left | right |" in variant.statement and "| B | 8 | 3 |" in variant.statement
    assert keys(variant) == ["[4, 8]", "[16, 17]", "18"]
    assert variant.parts[2].boxes[0].caption == "$V_{k+1}(s) =$"
    assert marks(variant, "0, 8", "14, 16", "16") == ["wrong", "carried", "carried"]
    run("bank", "check", banked(text), "--seeds", 5, "--jobs", 1)


def test_a_branch_and_a_rounding_are_followed_through(family):
    made = family("""
givens: {x: 1..9, rate: [5%, 10%]}
statement: It is {{ x }}, or ${{ rate }}$.
steps:
  y: 3*x
  z: round(if(y > 10, 1/y, sign(-x)*rate*y), 2)
parts: [{prompt: Triple it., step: y}, {prompt: To two places?, step: z}]
""")
    variant = Variant.of(made, {"x": "5", "rate": "10%"})
    assert variant.statement == r"It is 5, or $10\%$." and keys(variant) == ["15", "0.07"]
    typed = "0.07", "0.0667", "1/15", "0.06", "0.08"
    assert [marks(variant, "15", x)[1] for x in typed] == [*["right"] * 3, "wrong", "wrong"]
    assert marks(variant, "8", "-0.8") == ["wrong", "carried"]


def test_options_are_worked_out_from_the_givens(family, banked):
    wrong = "wrong: [G, 3 + G, 3 + r*G/7, 1/(r - 2)]"
    text = LEASE.replace("step: H", f"step: H, {wrong}")
    variant = Variant.of(family(text), {"gamma": "0.8", "r": "14"})
    part = variant.parts[1]
    assert sorted(part.boxes[0].kind.options) == [
        "$143$",
        "$59$",
        "$70$",
        "$73$",
        r"$\frac{1}{12}$",
    ]
    letter = part.boxes[0].kind.letter
    assert part.key == letter("$59$")
    assert marks(variant, "87.5", letter("$73$")) == ["wrong", "carried"]
    assert marks(variant, "70", letter("$73$")) == ["right", "wrong"]
    assert {len(draw(family(text), str(x)).parts[1].options) for x in range(5)} == {5}
    run("bank", "check", banked(text), "--seeds", 10, "--jobs", 1)


def test_a_slip_that_leads_to_no_option_is_not_offered(exam, tmp_path):
    blueprint = "questions:" + LEASE.replace("step: H", "step: H, wrong: [-G, 5*G]")
    folder = exam(blueprint, "--versions", 2, "--copies", 2)
    run("export", "moodle", folder, "--out", tmp_path / "quiz.xml")


def test_equations_and_comparisons_in_a_letter(family, banked):
    text = """
givens: {gamma: {letter: '[0,1)'}, r: 2..9}
statement: A pays {{ r }} and leads to B, which pays 1 and leads back.
equations: {v(A): r + gamma*v(B), v(B): 1 + gamma*v(A)}
steps:
  half: {formula: v(A), at: {gamma: 1/2}}
  range: v(A) > 3*v(B)
parts:
  - {prompt: Find $v(A)$., step: v(A)}
  - {prompt: Find $v(B)$., step: v(B)}
  - {prompt: Find $v(A)$ at a half., step: half}
  - {prompt: When is it thrice $v(B)$ or more?, step: range}
"""
    variant = Variant.of(family(text), {"r": "7"})
    assert marks(variant, "(7+γ)/(1-γ^2)", "(1+7γ)/(1-γ^2)", "10", "γ < 0.2") == ["right"] * 4
    typed = "7/(1-γ)", "1 + 7γ/(1-γ)", "14", "γ < 2/9"
    assert marks(variant, *typed) == ["wrong", *["carried"] * 3]
    run("bank", "check", banked(text), "--seeds", 2, "--jobs", 1)


@pytest.mark.parametrize(
    ("written", "read"),
    [
        ("[Q(s,a), max(1, Q'(s, b)), {{ r }}]", ["Q(s,a)", "max(1, Q'(s, b))", "{{ r }}"]),
        ("{Q(s,a): Find $G_{0}, x$., b: 1}", {"Q(s,a)": "Find $G_{0}, x$.", "b": "1"}),
        ("['(0, 1]', '[0, 1)', 'f(a', 'b)']", ["(0, 1]", "[0, 1)", "f(a", "b)"]),
        ("[7$, 8$, $5, $6, $a$,$b$]", ["7$", "8$", "$5", "$6", "$a$", "$b$"]),
        ("{a: {b: c}}", {"a": {"b": "c"}}),
    ],
)
def test_calls_formulas_and_placeholders_need_no_quotes(written, read):
    assert parse_yaml(written, "a file").data == read


def test_parts_of_every_sort_in_any_order(family):
    made = family(
        LEASE.partition("  parts:")[0]
        + """  parts:
    - {prompt: Find $H$., step: H}
    - {prompt: Why is it finite?, key: 'It is ${{ G }}$, a geometric series.', rubric: [series]}
    - {prompt: Find $G$., step: G}
    - {prompt: 'Is {{ r }} positive?', key: It is., wrong: [It is not.]}
    - {prompt: Negate the reward., key: '-{{ r }}'}
"""
    )
    variant = Variant.of(made, {"gamma": "0.8", "r": "7"})
    assert keys(variant)[1] == "It is $35$, a geometric series."
    typed = "25.4", "Since.", "28", "It is.", "-7"
    assert marks(variant, *typed) == ["carried", "pending", "wrong", "right", "right"]
    assert [[step.name for step in steps] for steps in variant.working()[::2]] == [
        ["G", "H"],
        ["G"],
        ["answer_5"],
    ]
    assert {draw(made, str(seed)).parts[3].key for seed in range(12)} == {"A", "B"}


@pytest.mark.parametrize(
    ("text", "printed"),
    [
        ("{{ n }} and {{ f }}, or ${{ w }}$", r"−2 and 1/2, or ${\text{left}}$"),
        ("$x = {{ n }}$, $({{ n }}, {{n}})$", "$x = -2$, $(-2, -2)$"),
        (r"$x \le {{ n }}$", r"$x \le -2$"),
        (r"$3 + {{ n }} - {{ n }} \cdot {{ n }}$", r"$3 + (-2) - (-2) \cdot (-2)$"),
        (r"$\gamma {{ n }}$", r"$\gamma (-2)$"),
        ("${{ n }}^2 + {{ f }}^2$", r"$(-2)^2 + \left(\frac{1}{2}\right)^2$"),
        ("$2{{ f }} + {{ k }}{{ k }}$", r"$2 \cdot \frac{1}{2} + 12 \cdot 12$"),
        ("$x^{{ k }} + x_{{{ k }}} + x^{{2}}$", "$x^{12} + x_{12} + x^{{2}}$"),
        (r"$\frac{{k}}{{n}}$", r"$\frac{12}{-2}$"),
        ("It costs ${{ k }} or ${{ k }}.", "It costs $12 or $12."),
    ],
)
def test_placeholders(family, text, printed):
    givens = "givens: {n: -2, f: 1/2, k: 12, w: [left]}\nprompt: Find it.\nformula: k + 1"
    assert draw(family(f"{givens}\nstatement: '{text}'"), "1").statement == printed


@pytest.mark.parametrize(
    ("old", "new", "line", "told"),
    [
        ("3 + gamma*G", "3 + gama*G", 7, "'gama'. Did you mean gamma?"),
        ("3 + gamma*G", "3 + rG", 7, "Write * between"),
        ("3 + gamma*G", "3 + E", 7, "no given or step 'E'"),
        ("3 + gamma*G", "1/2r", 7, "two ways"),
        ("3 + gamma*G", "H = 3 + G", 7, "H needs H"),
        ("3 + gamma*G", "3 + {{ r }}", 7, "no {{ }}"),
        ("3 + gamma*G", "__import__('os')", 7, "no given or step"),
        ("3 + gamma*G", "argmax(G)", 7, "name each option"),
        ("3 + gamma*G", "r^r^r", 7, "H cannot be worked out"),
        ("3 + gamma*G", "dot(G, r)", 7, "dot needs a sequence"),
        ("3 + gamma*G", "if(G, 1, 2)", 7, "compare two values"),
        ("3 + gamma*G", "if(G > 1, 2)", 7, "if takes 3"),
        ("3 + gamma*G", "mean(G, r", 7, "not closed"),
        ("3 + gamma*G", "round(G, 99)", 7, "between 0 and 12 places"),
        ("3 + gamma*G", "sum([1, 2] + [G, r, 3])", 7, "Give them the same"),
        ("3 + gamma*G", "sign(" * 12 + "G" + ")" * 12, 7, "too long"),
        ("3 + gamma*G", "{formula: G, at: {gamma: 1}}", 7, "gamma is not a letter"),
        ("3 + gamma*G", "{which: {up: G < 0, down: G < 1}}", 7, "none of its options holds"),
        ("step: H", "step: H, wrong: [G, 2*G/2]", 10, "always alike"),
        ("3 + gamma*G", "{formula: G, check: G + 1}", 7, "its check gives"),
        ("formula: r/(1-gamma)", "formula: H", 6, "G needs H needs G"),
        ("0.9]", "1]", 6, "divides by zero. That is with gamma = 1, r = "),
        ("step: H", "step: J", 10, "no step 'J'. Choose from: G, H."),
        ("step: H", "step: r", 10, "r is a given"),
        ("step: H", "step: G", 10, "asked for twice"),
        (", step: H", "", 10, "either a step, a formula, a key"),
        ("{{ r }}", "{{ G }}", 4, "would print the key"),
        ("{{ r }}", "{{ rr }}", 4, "no given or step 'rr'"),
        ("{{ r }}", "{{ r + 1 }}", 4, "only a name"),
        ("{{ r }}", "{{ r.__class__ }}", 4, "no given or step"),
        ("{{ r }}", "5", 3, "depends on r, which students are not told"),
        ("{{ r }}$", r"{{ r }}\fraq$", 4, "cannot typeset"),
        ("A reward of 3", "A reward, of 3", 10, "single quotes"),
        ("40}\n  statement: ", "40, x: r/(1-gamma)}\n  statement: A {{ x }}. ", 4, "equals G"),
        ("2..40", "1..10^9", 3, "more than 1,000,000 values"),
        ("2..40", "40..2", 3, "is empty"),
        ("2..40", "2-40", 3, "as in 2..40"),
        ("2..40", "{count: 2, from: 1–9}", 3, "as in 1..9"),
        ("0.5, 0.8, 0.9", "0,5, 0,8", 3, "every comma parts two numbers"),
        ("2..40", "[1,000, 2,000]", 3, "every comma parts two numbers"),
        ("A machine", "A machine #2", 4, "begins a comment"),
        ("2..40", "2..n", 3, "condition"),
        ("0.8,", "high,", 3, "'high' is not a number"),
        ("2..40}", "2..40, G: 1..3}", 6, "Rename this step"),
        ("2..40}", "2..40, title: 1..3}", 3, "cannot be named title"),
        ("2..40}", "2..40, __class__: 1..3}", 3, "cannot be a name"),
        ("2..40}", "2..40}\n  conditions:\n    - r > 3\n    - G < r", 6, "no draw meets G < r"),
        ("2..40}", "2..9000}\n  conditions: r = 7", 4, "meet"),
        ("2..40}", "2..40}\n  conditions: r + 1", 4, "compare two values"),
        ("  steps:", "  stpes:", 5, "Did you mean steps?"),
    ],
)
def test_a_bad_file_gets_its_line_and_the_remedy(tmp_path, write, old, new, line, told):
    assert old in LEASE
    path = write("b.yaml", "questions:" + LEASE.replace(old, new, 1))
    error = run("exam", path, "--out", tmp_path / "exam", status=2).stderr
    assert f"b.yaml, line {line}: " in error and error.count("b.yaml") == 1
    assert told in " ".join(error.split())
    assert not (tmp_path / "exam").exists()


WALK = r"""
givens: {gamma: [0.5, 0.8], r: 2..9}
statement: The goal pays ${{ r }}$ for ever, and $\gamma = {{ gamma }}$.
equations: {v(A): gamma*(v(A) + v(G))/2, v(G): r + gamma*v(G)}
parts:
  - {prompt: Write the equation for $G$., equation: v(G)}
  - {prompt: Solve., step: [v(A), v(G)]}
  - {prompt: And at best?, equation: v_1^* = gamma*max(v_1^*, v_2^*)}
  - {prompt: And next?, equation: v_2^* = gamma*max(v_1^*, v(G))}
"""


def test_a_part_asks_for_an_equation_which_is_followed_through(family):
    variant = Variant.of(family(WALK), {"gamma": "0.5", "r": "3"})
    right = ["3 + gamma v(G)", "2, 6", "v_1^* = γ max(v_2^*, v_1^*)", "v2* = max(v1*, 6)/2"]
    assert marks(variant, *right) == ["right"] * 4
    carried = marks(variant, "6 + 0.5v(G)", "4, 12", "0.5 v_2^*", "0.5 max(v_1^*, 12)")
    assert carried == ["wrong", "carried", "wrong", "carried"]
    assert variant.parts[2].boxes[0].caption == "$v_{1}^{*} =$"


@pytest.mark.parametrize(
    ("part", "message"),
    [
        ("equation: v(B)", "line 10: v.B. is not under equations"),
        ("equation: v(A) = 2", "Write only equation: v.A."),
        ("key: '{{ v(G) }} + 1'", "cannot follow a student's own v.G."),
        ("step: v(A)", "ask for a copy, with a step such as X: v.A."),
    ],
)
def test_a_part_that_cannot_be_followed_through_is_told_how_to_be_written(family, part, message):
    with pytest.raises(InputError, match=message):
        family(f"{WALK}  - {{prompt: More?, {part}}}")


@pytest.mark.parametrize(
    ("pasted", "markdown"),
    [
        (r"Take \( r = {{ r }} \).", "Take $r = 2$."),
        (r"So \[ x \\[2pt] y \label{a} \]", r"So $$x \\[2pt] y$$"),
        (r"\begin{align*} a &= 1 \end{align*}", r"$$\begin{aligned} a &= 1 \end{aligned}$$"),
        (r"\emph{Not \(x_{1}\)}, \textbf{ever}", "*Not $x_{1}$*, **ever**"),
        (r"$\textbf{w}$ and `\(x\)` cost \$5", r"$\textbf{w}$ and `\(x\)` cost \$5"),
    ],
)
def test_text_may_be_pasted_from_latex(family, pasted, markdown):
    text = f"givens: {{r: 2}}\nstatement: '{pasted}'\nprompt: Double it.\nformula: 2*r"
    assert Variant.of(family(text), {}).statement == markdown


@pytest.mark.parametrize("command", [r"\includegraphics[width=2cm]{a.png}", r"\frac{1}{2}"])
def test_latex_that_would_be_printed_as_typed_is_refused(family, command):
    with pytest.raises(InputError, match=r"line 2: .* is LaTeX outside a formula"):
        family(f"key: 1\nprompt: See {command}")


def test_a_name_may_have_a_hat_and_a_key_may_be_yes(family):
    text = r"""
    givens: {r: 2..9}
    statement: It pays $20 and {{ r }}.
    steps: {'\hat{V}_1(A)': 2*r, '\bar x': '\hat{V}_1(A) + 1'}
    parts:
      - {prompt: Find it., step: ['\hat{V}_1(A)', x_bar]}
      - {prompt: Is it even?, key: Yes}
      - {prompt: Why?, kind: written, key: 'It is {{ \hat{V}_1(A) }}.'}
    """
    variant = Variant.of(family(text), {"r": "3"})
    captions = [box.caption for box in variant.parts[0].boxes]
    assert captions == [
        r"$\hat{V}_{1}(A) =$",
        r"$\bar{x} =$",
    ]
    assert marks(variant, "6, 7", "yes", "It is 6.") == ["right"] * 3


def test_the_audit_takes_money_for_no_formula(banked):
    run("bank", "check", banked(LEASE.replace("A machine", "A $20 machine")), "--seeds", 3)


def test_a_given_that_seldom_changes_a_key_must_still_be_printed(banked):
    text = """
givens: {x: 1..99, least: 1..6}
statement: The offer is ${{ x }}$.
prompt: What is paid?
formula: 2*max(x, least)
"""
    with pytest.raises(InputError, match="depends on least, which students are not told"):
        catalog.load("own.q", banked(text))
