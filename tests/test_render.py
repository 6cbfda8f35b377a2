import subprocess
import sys

import pypdfium2
import pytest

import quizrl
from quizrl import InputError
from quizrl.render.diagrams import collisions, drawing
from quizrl.render.markdown import html
from quizrl.render.pdf import _compile
from quizrl.render.typst_markup import typst
from quizrl.render.unicode_math import unicode_math


def printed(markdown):
    with pypdfium2.PdfDocument(_compile(f"#{typst(markdown)}")) as document:
        return "".join(document[0].get_textpage().get_text_range().split())


@pytest.mark.parametrize(
    ("latex", "expected"),
    [
        (r"G_{0} = R_{1} + \gamma\,G_{1}", "G₀ = R₁ + γ G₁"),
        (r"\frac{1}{2N} - \frac{a + b}{1 - \gamma^{2}}", "1/(2N) − (a+b)/(1−γ²)"),
        (r"\frac{1}{2}\,x", "(1/2) x"),
        (r"\sqrt{2 x} \le \binom{N}{2}", "√(2x) ≤ (N choose 2)"),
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
    assert [collisions(drawing(figure.dot).svg) for figure in figures] == [0] * 30


def test_start_up_imports_nothing_slow():
    code = "import sys, quizrl.cli; print(*sys.modules)"
    loaded = subprocess.run(
        [sys.executable, "-c", code], capture_output=True, text=True, check=True
    )
    assert "click" in loaded.stdout.split()
    assert not {"sympy", "numpy", "flint", "rich", "pydantic"} & set(loaded.stdout.split())
