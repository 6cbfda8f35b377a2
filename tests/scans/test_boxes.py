"""What is read in a box, and which readings make a mark final."""

import shutil
from dataclasses import replace

import cv2
import numpy as np
import pypdfium2
import pytest
import simulated_scans as pen
import yaml
from hypothesis import given, settings
from hypothesis import strategies as st

from quizrl.answers import Form
from quizrl.errors import InputError
from quizrl.exams import store
from quizrl.exams.layout import MM, BoxPlace
from quizrl.exams.marks.grader import examiner, script_of
from quizrl.exams.roster import Student
from quizrl.exams.submissions import ANYTHING, Answer, Contents, Reading
from quizrl.render.rectangles import Rect
from quizrl.scans import alignment, recognizer
from quizrl.scans.numbers import read_number
from quizrl.scans.pages import read_box


@pytest.fixture(scope="module")
def read(issued):
    """Reads a box, of a paper that is scanned square, once a function has written on it."""
    with store.opened(issued / "own") as database:
        places = {x.label: x for x in database.layout("20417").boxes}
    model = recognizer.recognizer(recognizer.model_file())
    with pypdfium2.PdfDocument(issued / "own" / "papers" / "20417.pdf") as document:

        def read(label, writer, model=model):
            place, rng = places[label], np.random.default_rng(3)
            sheet = pen.Sheet(document[place.page - 1], rng)
            hand = pen.drawn_hand(rng)
            if strokes := writer(sheet, place, lambda text: pen.line_of(text, hand, rng), hand):
                sheet.write(strokes, place.rect)
            return read_box(sheet.pixels, np.diag([pen.DPI / 72] * 2 + [1]), place, model)

        yield read


@pytest.mark.parametrize(
    ("written", "text"),
    [
        ("7", "7"),
        ("-58", "-58"),
        ("0.625", "0.625"),
        ("3,5", "3.5"),
        ("29,300", "29,300"),
        ("-7/3", "-7/3"),
    ],
)
def test_a_number_is_read(read, written, text):
    found = read("1a", lambda sheet, place, line, hand: line(written))
    assert (found.text, found.doubt) == (text, "")


def test_a_minus_as_short_as_a_speck_is_read(read):
    found = read(
        "1a", lambda sheet, place, line, hand: [np.array([(-34, 52), (-22, 52)]), *line("8")]
    )
    assert found.text == "-8" and "8" in dict(found.rivals)


def test_a_five_may_always_be_a_nine_whose_loop_is_open(read):
    found = read("1a", lambda sheet, place, line, hand: line("5.5"))
    assert {"9.5", "5.9", "9.9"} <= set(dict(found.rivals))


@pytest.mark.parametrize("text", ["3/4", "-25/8"])
def test_a_stacked_fraction_is_read(read, text):
    found = read("1a", lambda sheet, place, line, hand: pen.stacked(text, hand, sheet.rng))
    assert (found.text, found.doubt) == (text, "")


@pytest.mark.parametrize("style", ["line", "cross", "scribble"])
@pytest.mark.parametrize("after", ["", "26"])
def test_a_crossing_out_goes_to_a_person(read, style, after):
    def writer(sheet, place, line, hand):
        gone = pen.struck(line("25"), sheet.rng, style)
        return pen.beside(gone, line(after)) if after else gone

    assert read("1a", writer).doubt


@pytest.mark.parametrize("digit", "0123456789")
def test_a_lone_digit_goes_to_a_person_only_if_it_is_struck_out(read, digit):
    def writer(sheet, place, line, hand):
        return pen.struck(line(digit), sheet.rng, "line")

    assert read("1a", writer).doubt
    assert not read("1a", lambda sheet, place, line, hand: line(digit)).doubt


def test_the_bar_of_a_seven_is_no_crossing_out(read):
    bar = np.array([(18, 50), (58, 50)])
    found = read("1a", lambda sheet, place, line, hand: [*line("7"), bar])
    assert (found.text, found.doubt) == ("7", "")


def raised(line):
    return line("2") + [stroke * 0.6 + np.array([80, -45]) for stroke in line("3")]


def rooted(line):
    return [*line("2"), np.array([(-60, 60), (-40, 110), (-20, -25), (80, -25)])]


@pytest.mark.parametrize(
    "strokes", [lambda line: line("2x"), lambda line: line("xs"), raised, rooted]
)
def test_a_formula_in_a_box_for_a_number_goes_to_a_person(read, strokes):
    assert read("1a", lambda sheet, place, line, hand: strokes(line)).doubt


def test_a_box_is_blank_only_if_nothing_is_written_in_or_above_it(read):
    assert read("1b", lambda *_: None) == Reading()
    above = read("1b", lambda sheet, place, line, hand: sheet.write(line("26"), place.working, 4))
    assert "writing above" in above.doubt


@pytest.mark.parametrize("shade", [190, 215])
def test_pale_pencil_is_read_or_goes_to_a_person(read, shade):
    def writer(sheet, place, line, hand):
        sheet.shade = shade
        return line("26")

    found = read("1a", writer)
    assert found.text == "26" or found.doubt


@settings(max_examples=40)
@given(
    st.lists(
        st.lists(st.tuples(*[st.integers(0, 120)] * 2), min_size=1, max_size=4),
        min_size=1,
        max_size=5,
    )
)
def test_no_scrawl_is_an_error_or_a_number_beyond_question(strokes):
    ink = np.zeros((130, 130), np.uint8)
    cv2.polylines(ink, [np.array([*x, x[-1]], np.int32) // (1, 2) for x in strokes], False, 1, 3)
    found = read_number(ink.astype(np.float32), None)
    assert found.doubt or ANYTHING in dict(found.rivals)


def test_writing_that_leaves_its_box_goes_to_a_person(read):
    def writer(sheet, place, line, hand):
        _, top, right, bottom = place.rect
        sheet.write(line("2635"), (right - 30, top, right + 22, bottom), 6)

    assert "outside" in read("1a", writer).doubt


def test_a_box_that_is_covered_is_not_blank(read):
    def cover(sheet, place, line, hand):
        left, top, right, bottom = (round(x * pen.DPI / 72) for x in place.rect.grown(5, 5))
        sheet.pixels[top:bottom, left:right] = 255

    assert "hidden" in read("1a", cover).doubt


@pytest.mark.parametrize(
    ("label", "marks", "text", "rivals"),
    [
        ("2a", [], "", []),
        ("2a", ["tick"], "A", []),
        ("2a", ["fill", "cross"], "B", []),
        ("2a", ["", "", "fill"], "C", [""]),
        ("2a", ["tick", "tick"], "A, B", ["B", "A", ""]),
        ("2d", ["cross", "fill", "tick"], "A, C", []),
    ],
)
def test_ticks_and_their_corrections(read, label, marks, text, rivals):
    def writer(sheet, place, line, hand):
        for option, style in zip(place.options, marks, strict=False):
            if style:
                sheet.tick(option.rect, style)

    assert read(label, writer) == Reading(text, tuple((x, 1) for x in rivals))


def test_a_ringed_option_goes_to_a_person(read):
    assert read("2a", lambda sheet, place, *_: sheet.tick(place.options[1].rect, "ring")).doubt


def test_with_no_recognizer_a_number_is_read_but_may_be_anything(read):
    found = read("1a", lambda sheet, place, line, hand: line("-2.5"), None)
    assert found.text == "-2.5" and ANYTHING in dict(found.rivals)


def test_the_model_loads_as_its_makers_publish_it_with_its_characters_beside_it(
    tmp_path, monkeypatch
):
    whole = recognizer.recognizer(path := recognizer.model_file())
    listed = whole.session.get_modelmeta().custom_metadata_map["character"].removesuffix("\n")
    data = path.read_bytes()
    start = data.rindex(b"character")  # so that it has no list of its own
    (tmp_path / "inference.onnx").write_bytes(data[:start] + b"C" + data[start + 1 :])
    monkeypatch.setenv(recognizer.SETTING, str(tmp_path))
    with pytest.raises(InputError, match=r"inference\.yml"):
        recognizer.Recognizer(recognizer.model_file())
    settings = {"PostProcess": {"character_dict": listed.split("\n")}}
    (tmp_path / "inference.yml").write_text(yaml.dump(settings, Dumper=yaml.CDumper))
    assert recognizer.Recognizer(recognizer.model_file()).characters == whole.characters
    shutil.rmtree(tmp_path)


def test_the_beam_and_the_forward_pass_agree_with_every_alignment_summed():
    steps = np.random.default_rng(0).dirichlet(np.ones(3), 4)
    exact = {}
    for path in np.ndindex(3, 3, 3, 3):
        text = "".join(" ab"[x] for n, x in enumerate(path) if x and (n == 0 or x != path[n - 1]))
        exact[text] = exact.get(text, 0) + steps[range(4), path].prod()
    beam = recognizer.likeliest(steps, "ab")
    assert {k: beam[k] for k in exact} == pytest.approx(exact)
    assert recognizer.probabilities(steps, "ab", list(exact)) == pytest.approx(list(exact.values()))


def read_as(text, *rivals):
    return Reading(text, rivals)


@pytest.mark.parametrize(
    ("first", "second", "outcomes"),
    [
        (read_as("26", ("28", 0.01)), read_as("26"), "right right"),
        (read_as("26", ("28", 0.6)), read_as("26"), "pending right"),
        (read_as("26", ("26.0", 0.9)), read_as("26"), "right right"),
        (read_as("28", ("26", 0.001)), read_as("26"), "pending right"),
        (read_as("28", ("29", 0.9)), read_as("26"), "wrong right"),
        (read_as("28", ("29", 0.001)), read_as("27"), "wrong carried"),
        (read_as("38", ("28", 0.001)), read_as("27"), "pending pending"),  # 27 would be carried
        (read_as("28", (ANYTHING, 0.001)), read_as("26"), "pending right"),
        (read_as("26", (ANYTHING, 0.001)), read_as("26"), "right right"),
        (Reading("26", doubt="crossed out"), read_as("27"), "pending pending"),
    ],
)
def test_a_mark_is_final_only_if_each_plausible_reading_earns_the_same(
    issued, first, second, outcomes
):
    answers = {k: Answer(x.text, "", (x.text,), (x,)) for k, x in (("1a", first), ("1b", second))}
    with store.opened(issued / "own") as database:
        script = replace(script_of(database, Student("20417")), contents=Contents(answers), lack="")
        parts = examiner(database).mark(script)[0].parts
    assert " ".join(part.outcome for part in parts[:2]) == outcomes
    assert [part.unread for part in parts[:2]] == [(0,) if outcomes[0] == "p" else (), ()]


@pytest.mark.parametrize("height", [60, 67, 74])
def test_a_line_along_the_bar_of_a_lone_four_goes_to_a_person(read, height):
    through = np.array([(-25, height), (90, height - 1)])
    assert read("1a", lambda sheet, place, line, hand: [*line("4"), through]).doubt


def read_essay(text="", shade=40, specks=(), paper=237):
    """A box of 170 by 90 mm, scanned square. Specks are in mm from its top left."""
    rng, rect = np.random.default_rng(5), Rect(*(n * MM for n in (20, 20, 190, 110)))
    with pypdfium2.PdfDocument.new() as document:
        sheet = pen.Sheet(document.new_page(210 * MM, 130 * MM), rng)
    corners = alignment.corners(rect)
    sheet.draw([[*corners, corners[0]]])
    if text:
        sheet.shade = shade
        sheet.write(pen.line_of(text, pen.drawn_hand(rng), rng), rect, 4)
    pixels = sheet.pixels * (paper / 255) + rng.normal(0, 3, sheet.pixels.shape)
    for x, y in ((np.array(speck) + 20) * pen.DPI / 25.4 for speck in specks):
        pixels[int(y) : int(y) + 2, int(x) : int(x) + 2] = 90
    place = BoxPlace("1a", 0, 1, rect, Form.LINE.name, rect._replace(bottom=rect.top))
    transform = np.diag([pen.DPI / 72] * 2 + [1])
    return read_box(pixels.clip(0, 255).astype(np.uint8), transform, place, None)


DUST = [(x, y) for x in range(10, 170, 30) for y in range(10, 90, 25)]


def test_dust_in_a_large_box_is_no_writing():
    assert read_essay(specks=DUST) == Reading()


@pytest.mark.parametrize(
    "pale",
    [
        {"text": "1", "shade": 215},
        {"text": "2x", "shade": 235},
        {"specks": [*DUST, *((80 + 4 * n, 45 + n % 3) for n in range(5))]},
        {"specks": DUST, "paper": 255},  # all that a black and white scan may leave of pencil
    ],
)
def test_pale_writing_in_a_large_box_is_never_a_blank(pale):
    assert "pale writing" in read_essay(**{"specks": DUST} | pale).doubt
