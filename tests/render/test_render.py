import re
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import pypdfium2
import pytest
import segno
from hypothesis import given
from hypothesis import strategies as st

import quizrl
from quizrl import InputError
from quizrl.render.diagrams import collisions, drawing
from quizrl.render.document import as_pdf
from quizrl.render.figures import Figure
from quizrl.render.markdown import html, lifted
from quizrl.render.qr_codes import qr_rows
from quizrl.render.typst_markup import typst
from quizrl.render.unicode_math import unicode_math


def printed(markdown):
    with pypdfium2.PdfDocument(as_pdf("", [markdown])) as document:
        return "".join(document[0].get_textpage().get_text_range().split()).removesuffix("Page1of1")


@pytest.mark.parametrize(
    ("latex", "expected"),
    [
        (r"G_{0} = R_{1} + \gamma\,G_{1}", "G₀ = R₁ + γ G₁"),
        (r"\frac{1}{2N} - \frac{a + b}{1 - \gamma^{2}}", "1/(2N) − (a+b)/(1−γ²)"),
        (r"\frac{1}{2}\,x", "(1/2) x"),
        (r"\sqrt{2 x} \le \binom{N}{2}", "√(2x) ≤ (N choose 2)"),
        (r"\hat{d} + \bar{x}", "d\u0302 + x\u0304"),
        (r"v_*(\text{cool}) = -1", "v*(cool) = −1"),
    ],
)
def test_mathematics_in_the_terminal(latex, expected):
    assert unicode_math(latex) == expected


def test_markup_characters_print_as_themselves():
    assert printed('#let x = "a" // @b <c> [d] \\$5') == '#letx="a"//@b<c>[d]$5'
    assert printed(r"$\text{\#panic()} + 1{,}5$") == "#panic()+1,5"
    assert html("<b>x</b> ![a](b)") == "<p>&lt;b&gt;x&lt;/b&gt; ![a](b)</p>\n"


def test_lists_and_emphasis_print():
    assert printed("1. **one**\n2. *two*\n\n- `three`") == "1.one2.two•three"


def test_what_the_pdf_cannot_show_is_refused():
    with pytest.raises(InputError, match="cannot typeset"):
        typst(r"$\cancel{x}$")


def test_a_layout_with_an_arrow_through_a_label_is_passed_over():
    label = '<text text-anchor="start" x="10" y="-20" font-size="10">0.5, +3</text>'
    assert collisions(label + '<path d="M20,-60C20,-40 20,-20 20,0"/>') == 1
    assert collisions(label + '<path d="M0,-10C20,-10 40,-10 60,-10"/>') == 0
    figures = [quizrl.show("bellman.write", seed).question.figure for seed in range(30)]
    assert [collisions(drawing(figure).svg) for figure in figures] == [0] * 30


def test_start_up_imports_nothing_slow():
    code = "import sys, quizrl.cli; print(*sys.modules)"
    loaded = subprocess.run(
        [sys.executable, "-c", code], capture_output=True, text=True, check=True
    )
    assert "click" in loaded.stdout.split()
    assert not {"sympy", "numpy", "flint", "rich"} & set(loaded.stdout.split())


def test_a_list_keeps_its_numbers_and_spaces_of_any_width_print():
    assert printed("3. one\n4. two") == "3.one4.two"
    assert printed(r"$1\!2\hspace{1cm}3\kern2pt 4$") == "1234"


@pytest.mark.parametrize(
    ("text", "formulas"),
    [
        ("$a$ and $$b\n+ c$$", [("a", False), ("b\n+ c", True)]),
        ("from $5 to $6", []),
        ("5$ and 6$", []),
        (r"\$a$ and `$b$`", []),
        ("$a\n\nb$", []),
        (r"$\text{\$}$", [(r"\text{\$}", False)]),
        ("\ufdd00\ufdd2 &#xfdd0;0&#xfdd2;", []),
    ],
)
def test_what_is_a_formula(text, formulas):
    assert list(lifted(text).formulas.values()) == formulas
    assert html(text).count("<math") == len(formulas)


def test_a_prompt_may_end_in_a_table():
    made = html("Which?\n\n| a |\n|---|\n| $|x|$ |", inline=True)
    assert re.match("Which\\?<div [^>]*><table>", made)
    assert made.count("<math") == 1


@pytest.mark.parametrize(
    "text",
    [
        "$$" + " + ".join(["W"] * 18) + "$$",
        "$$" + " + ".join(["x_1"] * 60) + "$$",
        "Thus $" + " + ".join(["x_1"] * 60) + "$.",
        "| a | b |\n|---|---|\n| " + "word " * 60 + r"| $\frac{a+b}{c}$ |",
    ],
)
def test_nothing_runs_into_the_margin(text):
    with pypdfium2.PdfDocument(as_pdf("", [text])) as document:
        page = document[0]
        ends = [thing.get_bounds()[2] for thing in page.get_objects()]
        assert page.get_width() / 2 < max(ends) < page.get_width() - 50


def test_pdfs_may_be_made_from_several_threads_at_once():
    texts = [f"page {n} " * 200 for n in range(8)]
    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(lambda x: as_pdf("", [x]), texts)) == [as_pdf("", [x]) for x in texts]


def test_diagrams_may_be_drawn_from_several_threads_at_once():
    code = """from concurrent.futures import ThreadPoolExecutor
from quizrl.bank import Figure
from quizrl.render.diagrams import drawing
figures = [Figure(f"graph {{ n{i} }}", "") for i in range(8)]
print(len(list(ThreadPoolExecutor(8).map(drawing, figures))))"""
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "8"


def test_a_diagram_lowers_the_subscripts_of_its_letters():
    dot = 'digraph { s_1 -> top_left [label="α, r_wait"] }'
    svg = drawing(Figure(dot, "")).svg
    assert re.findall(r"(\w)<tspan[^>]*>(\w+)", svg) == [("s", "1"), ("r", "wait")]
    assert "top_left" in svg and "α" in svg


def test_the_accents_braces_and_boxes_of_a_lecturers_formulas_print():
    text = printed(r"$\widehat{V} \vec{w} \underbrace{1}_2 \boxed{3} \mathbbm{1}_{\substack{4}}$")
    assert set("1234𝟙") <= set(text)


def test_the_brace_of_cases_grows():
    assert "lr(" in typst(r"$$\begin{cases} 1 & x > 0 \\ 0 & x < 0 \end{cases}$$")["markup"]


@given(st.text("0123456789", min_size=17, max_size=17))
def test_a_qr_code_that_is_summed_from_others_is_the_one_that_segno_makes(digits):
    whole = segno.make_qr(digits, error="h", mask=2).matrix
    assert [f"{row:021b}" for row in qr_rows(digits)] == ["".join(map(str, x)) for x in whole]
