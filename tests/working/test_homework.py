"""Homework as it is handed in: LaTeX, Markdown and notebooks, of one exercise or of many."""

import json

import pytest
from conftest import DATA, ROOT, run, run_json

from quizrl import InputError, check

EXAMPLE = ROOT / "examples" / "homework.tex"
FILES = sorted((DATA / "homework").glob("[0-9]*"))
MISTAKES = {1: 4, 19: 1, 23: 5, 24: 2, 25: 5, 26: 6, 27: 5, 28: 4, 32: 3, 33: 4}
UNCLEAR = (18, 34)


def notebook(*cells):
    kinds = ["code" if cell.startswith("import") else "markdown" for cell in cells]
    pairs = zip(kinds, cells, strict=True)
    return json.dumps({"cells": [{"cell_type": x, "source": y.splitlines(True)} for x, y in pairs]})


def outcomes(report):
    return [(x.title, x.verdict) for x in report.exercises]


@pytest.mark.parametrize("path", FILES, ids=lambda path: path.name)
def test_files_in_the_styles_of_real_homework(path):
    number, report = int(path.name[:2]), check(path)
    wrong = [x.line for x in report.lines if x.verdict == "wrong"]
    assert wrong == ([MISTAKES[number]] if number in MISTAKES else [])
    assert report.passed == (number not in (*MISTAKES, *UNCLEAR))


def test_a_whole_file_shows_outcomes_and_then_only_what_needs_attention():
    shown = run("check", EXAMPLE, "--book", "sutton-barto", status=1).stdout
    assert shown.startswith("Exercise 3.8   right")
    assert shown.index("Exercise 3.14  right") < shown.index("G_1 is 70, not 63. Probably you")
    assert "G_4" not in shown and "Practise one like Exercise 3.9: quizrl practice " in shown
    assert "G_4" in run("check", EXAMPLE, "--book", "sutton-barto", "--all", status=1).stdout
    found = run_json("check", EXAMPLE, "--book", "sutton-barto", status=1)
    assert (found["first_error"], found["compared"]) == (26, 9)
    assert [x["verdict"] for x in found["exercises"]] == ["not checked", "right", "wrong", "right"]


def test_one_exercise_of_a_file_is_named():
    report = check(EXAMPLE, problem="sutton-barto:3.8")
    assert [x.title for x in report.exercises if x.problem] == ["Exercise 3.8"]
    assert report.compared == 6


def test_with_no_option_a_heading_needs_numbers_that_fit():
    [_, known, *_] = check(EXAMPLE).exercises
    assert known.problem == "sutton-barto:3.8" and "Taken to be sutton-barto:3.8" in known.summary
    other = check("## Exercise 3.8\nThe area is $A = 17 \\cdot 3 = 51$.")
    assert other.passed and not other.exercises[0].problem


def test_givens_that_the_working_states_win_over_the_books():
    report = check("gamma = 0.5\nG1 = 7/(1 - 0.5) = 14\nG0 = 2 + 7 = 9", problem="sutton-barto:3.9")
    assert report.passed and "gamma = 0.5, in place of the book's" in report.summary
    assert check("G1 = 7/(1 - 0.5) = 14", problem="sutton-barto:3.9").first_error == 1


@pytest.mark.parametrize(
    ("problem", "text", "passes"),
    [
        ("sutton-barto:2.1", "So the chance is $0.5 + 0.5/2 = 0.75$.", True),
        ("sutton-barto:2.1", "So the chance is $1 - 0.5 = 0.5$.", False),
        ("sutton-barto:2.1", "The greedy action is the likelier one.", False),
        ("sutton-barto:3.9", "总回报是 $G_0 = 2 + 0.9 \\times 70 = 65$。", True),
        ("sutton-barto:3.8", "Nothing follows the end, so G_5 = 0.", False),
        ("sutton-barto:4.2", "At first v(15) = -20.\nAfter the change, too.", True),
        ("lfd:1.8", "P = 0.1^10 + 10 * 0.9 * 0.1^9 = 9.1e-9", True),
        ("lfd:1.8", "P = 10 * 0.9 * 0.1^9 = 9e-9", False),
        ("caltech:3.1", "N >= ln(2/0.03)/(2*0.05^2) = 839.9\nAnswer: [b]", True),
        ("caltech:3.1", "Answer: [c]", False),
        ("caltech:3.1", "That leaves [b].", True),
        ("caltech:3.1", "That leaves [c].", False),
        ("caltech:3.1", "Is it [a], [b] or [c]?", False),
    ],
)
def test_a_result_under_any_name_is_compared(problem, text, passes):
    assert check(text, problem=problem).passed == passes


def test_a_notebook_gives_cells_and_their_lines(write):
    cells = ("# Exercise 3.9", "import numpy\nx = 1 + 1 == 3", "First,\n$G_1 = 7/0.1 = 77$ \ud83d")
    path = write("hw.ipynb", notebook(*cells))
    found = run_json("check", path, "--book", "sutton-barto", status=1)
    assert [(x["cell"], x["line"]) for x in found["lines"] if x["verdict"] == "wrong"] == [(3, 2)]
    assert "line 2 of cell 3" in run("check", path, status=1).stdout


def test_macros_comments_and_code_in_latex():
    text = r"""\documentclass{article}
\newcommand{\half}[1]{\frac{#1}{2}} \def\g{\gamma}
\begin{document}
% $1 + 1 = 3$
\begin{verbatim}
1 + 1 = 3
\end{verbatim}
With $\g = 0.5$:
\begin{align}
x &= \half{6} + \g \label{one} \\
  &= \boxed{3.5} \\
y &= \mathbf{2}x = 8
\end{align}
\end{document}"""
    found = {x.line: x.verdict for x in check(text, "hw.tex").lines if x.verdict in ("ok", "wrong")}
    assert found == {11: "ok", 12: "wrong"}


def test_exercises_do_not_share_their_mistakes_or_their_problem():
    text = "Exercise 1\ngamma = 1\nrewards = 1, 2\nG0 = 4\n\nExercise 2\nG0 = 5 + 5 = 10\n"
    assert outcomes(check(text)) == [("Exercise 1", "wrong"), ("Exercise 2", "arithmetic only")]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_any_editor_will_do(write, encoding):
    text = EXAMPLE.read_text("utf-8").replace("\n", "\r\n")
    assert check(write("HW.TEX", text, encoding), book="Sutton-Barto").first_error == 26


@pytest.mark.parametrize(
    ("name", "content", "remedy"),
    [
        ("hw.pdf", "%PDF-1.7", "Check the file it was made from"),
        ("hw", "%PDF-1.7", "Check the file it was made from"),
        ("hw.docx", "PK", "pandoc"),
        ("IMG_1.JPG", "JFIF", "type its steps"),
        ("hw.ipynb", '{"cells": [', "Open it in Jupyter"),
        ("hw.tex", r"\def\a{\a\a\a\a\a} $\a$", "Remove those that use themselves"),
    ],
)
def test_a_file_that_cannot_be_read_gets_a_remedy(write, name, content, remedy):
    message = run("check", write(name, content), status=2).stderr
    assert name in message and remedy in message


def test_a_book_that_is_not_known():
    with pytest.raises(InputError, match="Did you mean sutton-barto"):
        check(EXAMPLE, book="suton-barto")


def test_a_quoted_formula_is_not_the_authors_result():
    formula = "δ = 4 m_H(2N) exp(-N ε²/8)\n<= 4({} + 1) exp(-100 * 0.1²/8) ≈ {}"
    assert check(formula.format(200, 709.5), problem="lfd:2.5").passed
    assert not check(formula.format(100, 356.5), problem="lfd:2.5").passed


def test_environments_begin_exercises_and_the_preamble_is_not_read():
    text = r"""\documentclass{exam}
\newtheorem{exer}{Exercise} \catcode`#1=12
\begin{document}
\begin{exer} Add. \end{exer} $x = 1 + 1 = 2$
\question $y = 2 + 2 = 5$
\end{document}"""
    expected = [("Exercise at line 4", "arithmetic only"), ("Exercise at line 5", "wrong")]
    assert outcomes(check(text, "hw.tex")) == expected


def test_caltechs_questions_are_counted_within_their_homework():
    text = "# Homework 3\n## Problems 1-3\n## 1. One\nAnswer: [b]\n## 2. Ten\nAnswer: [a]"
    found = [(x.problem, x.verdict) for x in check(text, book="caltech").exercises]
    assert found == [("caltech:3.1", "partly compared"), ("caltech:3.2", "wrong")]


@pytest.mark.parametrize(
    "text",
    [
        "![a formula](https://example.org/svg?p(7,down)=-15) $1 + 1 = 2$",
        "$x = y + a(r - y) = y + a r. - a y$ and $1 + 1 = 2$",
        "$v = -2/0.1 = -19.999$",
    ],
)
def test_no_blame_without_proof(text):
    assert check(text).passed


def test_a_formula_that_prose_mentions_is_no_answer_beside_the_right_option():
    text = "Answer: [d]\nWe fail once we can have $M+1$ distinct sets of positive points."
    assert check(text, problem="caltech:3.8").first_error is None


def test_the_book_of_the_other_exercises_settles_which_one_is_meant():
    wrong = "## Exercise 4.1\n$q(11, down) = 0$\n\n$q(7, down) = -1 - 14 = -15$\n"
    chance = "## Exercise 4.3\nWhich equations are like (4.3)?\n"
    others = "## Exercise 3.9\n$G_1 = 7/(1 - 0.9) = 70$\n\n$G_0 = 2 + 0.9 * 70 = 65$\n"
    report = check(f"{others}{wrong}{chance}## Exercise 4.8\n$0.4 * 0.4 = 0.16$\n")
    found = [(x.problem, x.verdict) for x in report.exercises]
    assert found[1:3] == [("sutton-barto:4.1", "wrong"), ("", "not checked")]
    assert "from sutton-barto, name that book" in report.summary
    assert check(wrong).exercises[0].verdict == "arithmetic only"


def test_a_heading_of_typst_continues_no_chain():
    text = """#set page(width: 10cm)
= Exercise 3.9
$ G_1 &= 7/(1 - 0.9) \\
      &= 70 $ // = 71

$ G_0 = 2 + 0.9 dot 70 = 65 $

= Exercise 9.2
$ x = 2 times 3 dot 4 approx 25 $
"""
    report = check(text, "homework.typ")
    assert outcomes(report) == [("Exercise 3.9", "right"), ("Exercise 9.2", "wrong")]
    assert report.first_error == 9 and report.compared == 2


def test_0_1_and_2_point_to_no_exercise():
    text = (
        "# Homework 4\n## 1\nSee below.\n## 2\n$Q(1, a) = 0 + 1 * (-1) = -1$\n\n$y = 2 * 5 = 10$\n"
    )
    assert not any(x.problem for x in check(text).exercises)


@pytest.mark.parametrize(("last", "passes"), [("N = 840", True), ("N = 701", False)])
def test_a_right_formula_does_not_excuse_a_wrong_last_value(last, passes):
    text = f"N = -ln(0.03/2)/(2*0.05^2)\n{last}"
    assert check(text, problem="caltech:3.1").passed == passes


@pytest.mark.parametrize(
    ("problem", "text", "right", "wrong", "unclear"),
    [
        ("sutton-barto:2.10", "0.5*10 + 0.5*90 = 50\nKnowing it, 0.5*20 + {}", "0.5*90 = 55",
         "0.5*80 = 50", [2]),
        ("sutton-barto:2.10", "0.5*10 + 0.5*90 = 50\nIf we are told the case: {}", 55, 50, [2]),
        ("sutton-barto:4.1", "Q(s{0}, d) = -1 + 0 = -1\nQ(s{1}, d) = -1 - 14 = -15", (11, 7),
         (7, 11), [1, 2]),
        ("sutton-barto:5.5", "{0} visit: V = 55/10 = 5.5\n{1} visit: V = 10", ("Every", "First"),
         ("First", "Every"), [1, 2]),
        ("sutton-barto:5.5", "V(x) = {}\nG <- 9 + 1 = 10\nV(x) = 55/10 = 5.5", 10, 1, [1]),
        ("sutton-barto:3.9", "x = 7/0.1 = 70\ny = 2 + 0.9*70 = 65\nSo y = {}", 65, 66, [3]),
        ("lfd:problem-2.1", "({0}) ln(2/0.03)/0.005 = 840\n({1}) ln(200/0.03)/0.005 = 1761",
         ("a", "b"), ("b", "a"), [1, 2]),
    ],
)  # fmt: skip
def test_a_value_does_not_pass_where_another_is_due(problem, text, right, wrong, unclear):
    def checked(values):
        return check(text.format(*values if type(values) is tuple else [values]), problem=problem)

    assert checked(right).passed
    assert [x.line for x in checked(wrong).lines if x.verdict == "unclear"] == unclear


def test_an_answer_that_is_worked_out_twice_under_its_own_name_passes():
    text = "Hidden: 0.5*10 + 0.5*90 = 50\nThe other arm, when hidden: 0.5*20 + 0.5*80 = 50"
    assert check(text, problem="sutton-barto:2.10").passed
