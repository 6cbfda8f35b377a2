"""From scans to marks, and what is left to a person."""

import io
import zipfile

import cv2
import numpy as np
import pytest
import simulated_scans as pen
import typst
from conftest import run, run_json, totals
from PIL import Image

from quizrl.exams import store
from quizrl.scans import intake, pages, settle
from quizrl.scans.pictures import picture
from quizrl.scans.store import ScanStore


def verdicts(*args):
    scores = run_json("grade", *args, "--no-feedback")
    return {x["student"]: " ".join(p["verdict"] for p in x["parts"].values()) for x in scores}


def spoilt(exam, pixels):
    """With both of its codes scribbled over."""
    with store.opened(exam.folder) as database:
        rects = database.layout(database.papers()[0]).codes
    for left, top, right, bottom in (np.array(rects) * pen.DPI / 72).astype(int):
        pixels[top:bottom, left:right] = exam.rng.integers(0, 255, (bottom - top, right - left))
    return pixels


RIGHT = "right right right right right wrong right"  # the word is left blank


def test_pages_in_any_order_and_from_any_scanner_get_the_marks_of_typed_answers(papers, write):
    exam, rng = papers(), np.random.default_rng(3)
    first, second = (
        exam.sheets("20417")[:2],
        exam.sheets("20856", q1a="58", q1b="42", q1c="22", q2d="")[:2],
    )
    (folder := exam.folder.parent / "in").mkdir()
    pen.photographed(second[1], rng, turn=90).save(folder / "a.JPG")
    pen.copied(first[0], rng, 150, is_bilevel=True, turn=180).save(
        folder / "b.tif", compression="group4"
    )
    with zipfile.ZipFile(folder / "more.zip", "w") as archive:
        pen.copied(second[0], rng, 150, size=(8.5, 11)).save(file := io.BytesIO(), "PNG")
        archive.writestr("../c.png", file.getvalue())
    pen.save_pdf(
        [pen.copied(first[1], rng, 150, turn=180, size=(8.5, 11), zoom=0.94)], folder / "d.pdf"
    )
    assert verdicts(exam.folder, folder) == {
        "20417": RIGHT,
        "20856": "wrong carried carried right right wrong wrong",
    }
    assert len(list((exam.folder / "scans").iterdir())) == 4
    assert not (exam.folder.parent / "c.png").exists()


def test_a_missing_page_is_pending_until_a_later_batch_and_a_second_run_repeats_nothing(papers):
    exam = papers()
    first, second, *_ = exam.sheets("20417")
    batch = exam.scanned([second, np.full_like(first, 255)])
    assert "Marked 1" in run("grade", exam.folder, batch, "--dry-run").stderr
    assert not (exam.folder / "scans").exists() and totals(exam.folder) == {}
    told = run("grade", exam.folder, batch).stderr
    assert "1 placed, 1 empty" in told and "Missing: page 1 of copy 20417" in told
    assert verdicts(exam.folder)["20417"].startswith("pending pending pending right")
    assert verdicts(exam.folder, exam.scanned([first], "later.pdf"), batch) == {"20417": RIGHT}
    assert "2 passed over" in run("grade", exam.folder, batch).stderr
    with store.opened(exam.folder) as database:
        assert len(database.submissions("20417")) == 1
    assert "No page or id" in run("scans", exam.folder).stdout


def test_a_run_that_is_killed_keeps_what_it_has_read(papers, monkeypatch):
    exam = papers()
    path, read, seen = exam.scanned(exam.sheets("20417")[:2]), intake._read, []

    def dying(reader, page):
        seen.append(page.number)
        if seen == [0, 1]:
            raise KeyboardInterrupt
        return read(reader, page)

    monkeypatch.setattr(intake, "_BATCH", 1)
    monkeypatch.setattr(intake, "_read", dying)
    run("grade", exam.folder, path, status=1)
    assert verdicts(exam.folder, path) == {"20417": RIGHT}
    assert seen == [0, 1, 1]


def test_a_page_scanned_twice_is_pending_where_the_two_differ_until_one_is_kept(papers):
    exam = papers()
    twice = [exam.sheets("20417", q1c=x)[0] for x in ("14", "58")]
    assert verdicts(exam.folder, exam.scanned(twice))["20417"].startswith("right right pending")
    assert "Scanned twice: page 1 of copy 20417" in run("scans", exam.folder).stdout
    run("scans", exam.folder, "--keep", 2)
    assert verdicts(exam.folder)["20417"].startswith("right right wrong")
    run("scans", exam.folder, "--restore", 1, "--keep", 1)
    assert verdicts(exam.folder)["20417"].startswith("right right right")


def test_a_page_with_no_code_or_another_exams_is_listed_with_its_picture_and_can_be_placed(papers):
    exam, other = papers(), papers("shared")
    given = [spoilt(exam, exam.sheets("20417")[0]), other.sheets("1")[1]]
    assert verdicts(exam.folder, exam.scanned(given, turn=180)) == {}
    first, second = run("scans", exam.folder).stdout.splitlines()
    assert "scans.pdf, page 1" in first and "another exam" in second
    with Image.open(first.rpartition("See ")[2]) as image:
        assert image.height > 1500
    assert "no page 9" in run("scans", exam.folder, "--place", 1, 20417, 9, status=2).stderr
    assert "no copy" in run("scans", exam.folder, "--place", 1, 7, 1, status=2).stderr
    run("scans", exam.folder, "--place", 1, 20417, 1, "--discard", 2)
    assert verdicts(exam.folder)["20417"].startswith("right right right pending")


def test_an_id_counts_only_if_it_is_one_students_and_on_one_copy(papers):
    exam = papers("shared")
    ids = {"1": "20417", "2": "20856", "3": "99358"}
    fronts = [exam.sheets(name, student)[0] for name, student in ids.items()]
    assert set(verdicts(exam.folder, exam.scanned(fronts))) == {"20417", "20856"}
    assert "Copy 3 is not marked" in run("scans", exam.folder).stdout
    clash = exam.scanned(exam.sheets("4", "20856", q1a="3")[:1], "later.pdf")
    assert set(verdicts(exam.folder, clash)) == {"20417"}
    assert "20857" in run("scans", exam.folder, "--student", 4, "2085", status=2).stderr
    run("scans", exam.folder, "--student", 4, "20857")
    found = verdicts(exam.folder)
    assert (found["20856"].split()[0], found["20857"].split()[0]) == ("right", "wrong")
    assert "copy 4" in run("scans", exam.folder, "--student", 3, "20857", status=2).stderr


def test_with_no_roster_a_copy_is_marked_under_its_number_and_takes_its_rulings_along(papers):
    exam = papers("open")
    given = exam.sheets("2", "20417", q2c=exam.line("xs"))[:2]
    assert totals(exam.folder, exam.scanned(given)) == {"copy-2": 9}
    assert "perhaps 20417" in run("scans", exam.folder).stdout
    run("review", exam.folder, "copy-2", "2c", "--points", 0.5)
    run("scans", exam.folder, "--student", 2, "20417")
    assert totals(exam.folder) == {"20417": 9.5}


def test_a_box_that_a_person_confirms_is_marked_as_typed_and_that_can_be_undone(papers):
    exam = papers()
    amended = pen.beside(pen.struck(exam.line("26"), exam.rng, "line"), exam.line("28"))
    given = exam.scanned(exam.sheets("20417", q1a=amended, q1b="27", q1c="14.5")[:1])
    assert verdicts(exam.folder, given)["20417"].startswith("pending pending")
    for text, expected in (("28", "wrong carried carried"), (None, "pending pending")):
        with store.opened(exam.folder, writing=True) as database:
            scans = ScanStore(database)
            marks = database.last_marks("20417")
            assert [k for k, x in marks.items() if x.unread] == ["1a"] * bool(text)
            [scan], place = scans.fronts(), database.layout("20417").boxes[0]
            settle.confirm_box(scans, scan, "1a", 0, text)
            crop = Image.open(io.BytesIO(picture(scans, scan, place.rect, dpi=72)))
        assert crop.size == (round(place.rect.width), round(place.rect.height))
        assert verdicts(exam.folder)["20417"].startswith(expected)


def test_pages_read_with_no_model_are_read_again_once_there_is_one(papers, monkeypatch):
    exam = papers()
    path = exam.scanned(exam.sheets("20417", q1c="58")[:1])
    with monkeypatch.context() as patched:
        patched.setattr(pages, "model_file", lambda: None)
        assert "could not be downloaded" in run("grade", exam.folder, path).stderr
    assert verdicts(exam.folder)["20417"].startswith("right right pending")
    assert verdicts(exam.folder, path)["20417"].startswith("right right wrong")


@pytest.mark.parametrize("name", ["a.pdf", "a.png", "a.heic"])
def test_a_file_that_cannot_be_opened_is_named(papers, write, name):
    told = run("grade", papers().folder, write(name, "%PDF-1.4 and no more"), status=2).stderr
    assert f"{name} cannot be opened" in told


def test_a_tiny_or_dark_image_is_listed_and_not_taken_for_empty(papers, tmp_path):
    exam = papers()
    Image.new("L", (1, 1)).save(tmp_path / "tiny.png")
    Image.new("RGB", (900, 1200)).save(tmp_path / "dark.jpg")
    run("grade", exam.folder, tmp_path / "tiny.png", tmp_path / "dark.jpg")
    with store.opened(exam.folder) as database:
        assert len(ScanStore(database).unplaced()) == 2


def test_a_cover_is_scanned_for_its_id_though_it_has_squares_like_the_marks(papers, tmp_path):
    exam = papers("shared")
    squares = "#square(size: 4.5mm, fill: black) #h(1fr) #box(square(size: 4.5mm, fill: black))"
    typst.compile(
        f"#set page(margin: 5mm)\n{squares} #v(1fr) {squares}".encode(), tmp_path / "c.pdf"
    )
    blueprint = tmp_path / "covered.yaml"
    blueprint.write_text("header: A course\ncover: c.pdf\n" + exam.blueprint)
    (roster := tmp_path / "roster.csv").write_text("id\n20417\n31588\n")
    options = ("--roster", roster, "--versions=2", "--seed=1", "--format=pdf")
    run("exam", blueprint, *options, "--out", folder := tmp_path / "covered")
    exam = type(exam)(folder)
    assert {row["page"] for row in exam.rows if row["paper"] == "1"} == {2, 3}
    assert verdicts(folder, exam.scanned(exam.sheets("1", "20417")[:3])) == {"20417": RIGHT}


def written_at(exam, left, down):
    """An answer of 26 outside its box: so far from the page's left, and below the box's top."""

    def write(sheet, row):
        top = row["rect"][1] + down
        sheet.write(exam.line("26"), (left, top, left + 34, top + 26))

    return write


@pytest.mark.parametrize(("left", "down"), [(16, 0), (548, 0), (200, 0), (440, 34)])
def test_an_empty_box_waits_if_its_answer_may_be_in_a_margin_or_beside_it(papers, left, down):
    exam = papers()
    given = exam.scanned(exam.sheets("20417", q1a=written_at(exam, left, down))[:1])
    assert verdicts(exam.folder, given)["20417"].startswith("pending right right")


def test_working_for_other_parts_and_clean_spare_pages_leave_a_blank_final(papers):
    def with_working(sheet, row):
        written_at(exam, 200, -36)(sheet, row)
        written_at(exam, 200, 0)(sheet, row)
        sheet.write(exam.line("26"), row["rect"])

    exam = papers("shared")
    given = exam.scanned(exam.sheets("1", "20417", q1a="", q1b=with_working))
    assert verdicts(exam.folder, given)["20417"].startswith("wrong right right")


def test_writing_on_a_spare_page_holds_only_the_empty_boxes_until_they_are_confirmed(papers):
    exam = papers()
    *asking, spare = exam.sheets("20417", q1a="")
    assert verdicts(exam.folder, exam.scanned(asking))["20417"].startswith("wrong right right")
    cv2.putText(spare, "1a 26", (400, 900), cv2.FONT_HERSHEY_SCRIPT_SIMPLEX, 2, 40, 3)
    given = exam.scanned([spare], "spare.pdf")
    assert verdicts(exam.folder, given)["20417"] == "pending right right right right pending right"
    with store.opened(exam.folder, writing=True) as database:
        scans = ScanStore(database)
        settle.confirm_box(scans, next(scans.fronts()), "1a", 0, "")
    assert verdicts(exam.folder)["20417"].startswith("wrong right right")


def test_without_the_printed_paper_no_empty_box_is_taken_for_a_blank(papers):
    exam = papers()
    given = exam.scanned(exam.sheets("20417", q1a="")[:1])
    (exam.folder / "papers" / "20417.pdf").unlink()
    assert verdicts(exam.folder, given)["20417"].startswith("pending right right")


def test_no_box_is_a_blank_if_its_page_could_not_be_searched(papers, monkeypatch):
    def failing(*_):
        raise cv2.error

    monkeypatch.setattr(pages, "writing_on", failing)
    exam = papers()
    given = exam.scanned(exam.sheets("20417", q1a="")[:1])
    assert verdicts(exam.folder, given)["20417"].startswith("pending")
