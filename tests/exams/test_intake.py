"""Answers as they really arrive."""

import re
import zipfile
from datetime import datetime

import openpyxl
import pytest
from conftest import SAME, grades, run, run_json, totals

from quizrl.exams.submissions import BLANK, Answer, Contents

ROSTER = """Student,ID,SIS User ID,SIS Login ID,Section
"One, Student",501,s1,s1@example.edu,A
"Two, Student",502,s2,s2@example.edu,A
"Three, Student",503,003,s3@example.edu,A
"""


@pytest.fixture
def folder(exam, write):
    blueprint = f"due: 2026-03-02 10:00 +03:00{SAME}"
    return exam(blueprint, "--roster", write("roster.csv", ROSTER), "--format", "html")


def workbook(path, *rows):
    book = openpyxl.Workbook()
    for row in rows:
        book.active.append(row)
    book.save(path)
    return path


def zipped(path, members):
    with zipfile.ZipFile(path, "w") as archive:
        for name, text in members.items():
            archive.writestr(zipfile.ZipInfo(name), text)
    return path


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("a.txt", "student: s1\n1a: 20\n1b: 23\n1c: 12.5\n"),
        ("s1.txt", "1a) 20\r\n1b) 23\r\n1c) 12,5"),
        ("S1_answers.txt", "My answers\n\n1(a) 20\n1.b = 23\nQ1 (c): 25/2\n"),
        ("a.md", "**Student ID:** s1\n\n## Question 1\n\n- (a) 20\n- (b) 23\n- c) 12.5\n"),
        ("s1.txt", "1a 20\n1b\n23\n1c. G_0 = 1 + 23/2\n  = 12.5\n"),
        ("s1.txt", "1a - 20\n1b – 23\n1c => 12.5"),
        ("s1.txt", "1a:- 20\n1b:- 23\n1c:- 12.5"),
        ("s1.txt", "1a: 20, 1b: 23; 1c: 12.5"),
        ("s1.txt", "1. a) 20\n   b) 23\n   c) 12.5"),
        ("s1.txt", "1. a) 20 b) 23 c) 12.5"),
        ("s1.txt", "Question 1\n(a) (7 + 13), (b) 23; (c) 12.5"),
        ("s1.txt", "1.1 20\n1.2: 23\n1.3) 12.5"),
        ("s1.txt", "1а) 20\n1b) 23\n1с) 12,5"),  # a and c are Cyrillic
        ("s1.txt", "１ａ：20\n1B: 23\n1С: 12,5"),
        ("a.csv", "student,1а,1b,1с\ns1,20,23,12.5"),
        ("s1.txt", "1a: 20\n1b: we go back a step\nG = 13 + 20/2\nAnswer: 23\n1c: 12.5"),
        ("s1.txt", "1a: 20\n1b: 23\n1c: go back\n\nG = 1 + 23/2\n\nFinal answer = 12.5"),
        ("s1.txt", "1a: 20\n1b: 23\n1b: 23\n1c: 12.5\n\n-----"),
        ("a.txt", "Student One s1\nMidterm 2\n1a: 20\n1b: 23\n1c: 12.5"),
        ("a.txt", "Name: student one (S1)\n1a: 20\n1b: 23\n1c: 12.5"),
        ("a.csv", 'Student;s1\n1a;20\n1b;23\n1c;"12,5"'),
        ("a.csv", "student,part,answer\ns1,1c,12.5\nS1,1a,20\ns1,1(b),23"),
        ("a.tsv", "ID\tQuestion\tPart\tResponse\ns1\t1\ta\t20\ns1\t1\tb\t23\ns1\t1\tc\t12.5"),
        (
            "a.csv",
            "Timestamp,Username,Q1a: G2,Q1a: G2 [Score],1b (2 points),1c\n"
            ",s1@example.edu,20,0,23,12.5",
        ),
        (
            "a.csv",
            "ID,Start time,Completion time,Email,1a,Points - 1a,1b,1c\n"
            "502,,,s1@example.edu,20,,23,12.5",
        ),
    ],
)
def test_every_layout_gives_the_same_marks(folder, write, name, text):
    result = run("grade", folder, write(name, text))
    assert "Notices" not in result.stderr
    [score] = run_json("grade", folder)
    assert [part["verdict"] for part in score["parts"].values()] == ["wrong", "carried", "carried"]
    assert score["student"] == "s1"


def test_the_blank_workbook_has_text_cells_and_is_read_back(folder, tmp_path):
    book = openpyxl.load_workbook(folder / "papers" / "answer-workbook.xlsx")
    typed = {"Student ID": "003", "1a": "52/2", "1b": "26", "1c": "-1+15"}
    for label, cell in book.active.iter_rows(min_row=3):
        assert cell.number_format == "@"
        cell.value = typed[label.value]
    book.save(tmp_path / "mine.xlsx")
    assert totals(folder, tmp_path / "mine.xlsx") == {"003": 6}


def test_cells_that_a_spreadsheet_has_damaged_are_pending(folder, tmp_path, write):
    header = ["student", "1a", "1b", "1c"]
    rows = [["s1", datetime(2026, 1, 2), "#NAME?", 14.0], ["s2", "=52/2", 26, 46054]]
    first, second = run_json("grade", folder, workbook(tmp_path / "a.xlsx", header, *rows))
    assert (first["total"], first["pending"], second["total"], second["pending"]) == (2, 2, 4, 1)
    path = write("b.csv", "id;1a;1b;1c\ns1;01.Şub;#AD?;2-Jan\n3;1;1;1", "cp1254")
    result = run("grade", folder, path, "--accept-late")
    assert result.stdout.count("a spreadsheet seems") == 4
    assert "Did you mean 003?" in result.stderr


def test_a_zip_is_graded_and_all_that_is_left_out_is_named(folder, tmp_path):
    members = {
        "onestudent_501_91_answers.txt": "1a: 26\n1b: 26\n1c: 14",
        "twostudent_502_92_answers.txt": "student: 003\n1a: 26",
        "twostudent_502_93_scan.pdf": "%PDF",
        "twostudent_502_94_old.txt": "exam: x0000000\n1a: 26",
        "twostudent_502_95_class.csv": "student,1a\ns1,0",
        "twostudent_502_96_mine.csv": "student,1a points\ns2,2",
        "twostudent_502_97_broken.xlsx": "not a workbook",
        "Student Two_8_assignsubmission_file_/a.txt": "student: s1\n1a: 0",
        "Someone Else_9_assignsubmission_file_/a.txt": "student: s1\n1a: 0",
        "s2/rows.csv": "student,1a\ns1,0",
        "../../nobody.txt": "1a: 26",
        "__MACOSX/._x.txt": "\0",
    }
    told = run("grade", folder, zipped(tmp_path / "all.zip", members)).stderr
    for message in (
        "92_answers.txt: it names both 003 and s2",
        "scan.pdf is no kind of answers file",
        "old.txt: it is from another exam",
        "class.csv, line 2: it names both s1 and s2",
        "mine.csv holds points",
        "broken.xlsx cannot be read",
        "it names s1, but Student Two handed it in",
        "it names s1, but Someone Else handed it in",
        "rows.csv, line 2: it names both s1 and s2",
        "nobody.txt: there is no student id",
    ):
        assert message in told
    assert [(x["status"], x["total"]) for x in grades(folder)] == [
        ("final", "6"),
        ("unread", ""),
        ("absent", ""),
    ]


@pytest.mark.parametrize("text", ["1a 26\n1b - 26\n1c 14", "For 1b I got 26\n1a: 26\n1c: 14"])
def test_a_line_that_is_unclear_is_pending_and_not_wrong(folder, write, text):
    [score] = run_json("grade", folder, write("s1.txt", text))
    assert [part["verdict"] for part in score["parts"].values()] == ["right", "pending", "right"]


@pytest.mark.parametrize(
    ("text", "pending", "reason"),
    [
        ("1a: 26\n1b: 26\n1c: 14\n\nsorry, 1a should be 13", ["1a"], "1a should be 13"),
        ("1a: 26\n1b: 26\n1c: 14\nsorry, 1a should be 13", ["1a", "1c"], "1a should be 13"),
        ("1a: 26\n1b: 26\n1b: 14", ["1b", "1c"], "answered twice: '26', and then '14'"),
        ("1a: 26\n1b: 26\n1c: 15\n1c: 14", ["1c"], "answered twice: '15', and then '14'"),
        ("1a: 26\n1b: 26\n\n14", ["1b", "1c"], "line 4 may be about it: '14'"),
        ("1a: 26\n1b: 26\n1c: 14\n\nor rather 15", ["1c"], "or rather 15"),
        ("1a: 26\n1b: 26\n1d: 14", ["1c"], "1d: 14"),
        ("1a: 26\n1b: 26\n1.3 14", ["1b", "1c"], ""),
        ("1а) 26\n1б) 26\n1в) 14", ["1a", "1b", "1c"], "1б) 26"),
        ("1a: 26\n\nG = 13 + 13\nAnswer: 26\n1c: 14", ["1a", "1b"], "Answer: 26"),
        ("1a - 26\n1b 26\n1c 14", ["1a"], "it may begin with a dash, or with a minus"),
        ("1a: 26\n1b: 26\n1c: 14\n\nThanks!", [], ""),
        ("1a: 26\n1b: 26\n1c: 14\n\nthat is tripled", ["1c"], "tripled"),
        ("1a:- 26\n1b: 26\n1c: 14", ["1a"], "it may begin with a dash, or with a minus"),
        ("1a:-26\n1b:-26\n1c:-14", ["1a", "1b", "1c"], "it may begin with a dash"),
        ("1a: Answer - 26\n1b: Ans:- 26\n1c: G0 - 14", ["1a", "1b", "1c"], "two fair readings"),
        ("1a: - 26\n1b: 26\n1c: 14", ["1a"], "two fair readings"),
    ],
)
def test_no_line_is_dropped_from_a_total_that_is_final(folder, write, text, pending, reason):
    [score] = run_json("grade", folder, write("s1.txt", text))
    waiting = {k: x["remark"] for k, x in score["parts"].items() if x["verdict"] == "pending"}
    assert list(waiting) == pending
    assert reason in next(iter(waiting.values()), "")
    assert totals(folder, write("s1.txt", "1a: 26\n1b: 26\n1c: 14"), "--accept-late") == {"s1": 6}


@pytest.mark.parametrize("line", ["I worked with s2", "Student One s2", "Midterm 501"])
def test_an_id_in_a_heading_is_not_taken_without_its_own_name(folder, write, line):
    told = run("grade", folder, write("a.txt", f"{line}\n1a: 26"), status=2).stderr
    assert "there is no student id" in told


@pytest.mark.parametrize("together", [False, True])
def test_a_second_saved_file_keeps_what_it_leaves_blank(exam, write, together):
    folder = exam()
    first = write("answers-1.txt", "student: 1\nsaved: 2026-03-02T09:00Z\n1a: 26\n1b: 0\n1c: 14")
    second = write("answers-1 (1).txt", "student: 1\nsaved: 2026-03-02T09:30Z\n1a: \n1b: 26\n1c: ")
    if not together:
        run("grade", folder, first)
    assert "earlier work, which counts for 1a, 1c" in run("grade", folder, first, second).stderr
    assert totals(folder) == {"1": 6}
    assert totals(folder, second, "--latest") == {"1": 2}


def test_a_sheet_of_the_class_with_a_students_name_is_refused_whole(exam, write):
    folder, sheet = exam(), "student,1a,1b,1c\n1,26,26,14\n2,26,0,0\n"
    told = run("grade", folder, write("answers-2.csv", sheet), status=2).stderr
    assert "rows for 2 students, but its name or folder is that of student 2" in told
    assert totals(folder, write("class.csv", sheet)) == {"1": 6, "2": 2}


def test_answers_to_two_variants_never_mix():
    earlier = Contents({"1a": Answer("26"), "1b": Answer("14")}, variants={1: "A"})
    blank = Contents({"1a": BLANK, "1b": BLANK}, variants={1: "B"})
    begun = Contents({"1a": Answer("3"), "1b": BLANK}, variants={1: "B"})
    assert (blank.over(earlier), begun.over(earlier)) == (earlier, begun)


def test_one_whose_only_file_is_refused_is_unread_and_can_be_marked(folder, tmp_path, write):
    run("grade", folder, zipped(tmp_path / "a.zip", {"one_501_9_answers.rtf": "{}"}))
    assert "Unread: 1 (s1)" in run("grade", folder).stderr
    assert [x["status"] for x in grades(folder)] == ["unread", "absent", "absent"]
    assert "answers.rtf is no kind of answers file" in run("review", folder, "s1").stdout
    assert run_json("review", folder) == []
    run("review", folder, "s1", "1a", "--points", 2)
    assert grades(folder)[0]["status"] == "provisional"
    run("review", folder, stdin="1\n\n0\n\n")
    assert (grades(folder)[0]["status"], grades(folder)[0]["total"]) == ("final", "3")
    for option, status in ((["--points", 1], "provisional"), (["--clear"], "absent")):
        run("review", folder, "s2", "1a", *option)
        assert grades(folder)[1]["status"] == status
    run("grade", folder, zipped(tmp_path / "b.zip", {"three_503_9_paper.html": "<p>"}))
    assert totals(folder, write("003.txt", "1a: 26")) == {"s1": 3, "003": 2}


def test_work_after_the_due_time_never_replaces_earlier_work(exam, write):
    folder = exam()
    run("grade", folder, write("1.txt", "1a: 26"))
    run("regrade", folder, "--due", "2026-03-02")
    assert "what it changes is pending" in run("grade", folder, write("1.txt", "1a: 0")).stderr
    assert grades(folder)[0]["status"] == "provisional"
    assert totals(folder, write("1.txt", "1a: 26"), "--latest") == {"1": 2}
    assert grades(folder)[0]["status"] == "final"
    again = run("grade", folder).stderr
    assert ("Notices" in again, "Late, and not counted: 1 (1)" in again) == (False, True)
    assert "--accept-late" not in run("review", folder, 1, "1b", "--comment", "Hm.").stderr
    assert totals(folder, write("1.txt", "1b: 26"), "--accept-late") == {"1": 4}
    assert totals(folder, write("class.csv", "student,1c\n1,14\n2,14")) == {"1": 6, "2": 2}


def test_a_pattern_that_the_shell_has_left_is_expanded(folder, tmp_path, write):
    (tmp_path / "in [2]").mkdir()
    for name in ("s1", "s2"):
        write(f"in [2]/{name}.txt", "1a: 26")
    assert totals(folder, tmp_path / "in [2]" / "*.txt") == {"s1": 2, "s2": 2}
    assert "no file matches" in run("grade", folder, tmp_path / "*.tsv", status=2).stderr


def test_blanks_are_counted_and_notices_come_last(folder, write):
    shown = run("grade", folder, write("s1.txt", "1a: 13\n9z: 1\n1b:\n1c:")).output.splitlines()
    assert shown[0].endswith("0 of 6  2 blank")
    assert shown[1].startswith("    1a  wrong   '13': probably")
    assert (shown[3], "no part of this exam" in shown[4]) == ("Notices: 1.", True)


def test_a_second_copy_in_a_zip_is_the_later(exam, tmp_path, write):
    folder = exam(SAME, "--roster", write("r.csv", ROSTER), "--format", "html")
    members = {"x_501_10_a.txt": "1a: 26", "x_501_9_a.txt": "1a: 0"}
    members |= {"s2/answers (1).txt": "1a: 26", "s2/answers.txt": "1a: 0"}
    assert totals(folder, zipped(tmp_path / "a.zip", members)) == {"s1": 2, "s2": 2}


def test_a_folder_is_read_through(folder, tmp_path, write):
    (tmp_path / "in" / "s2").mkdir(parents=True)
    write("in/s2/work.txt", "1a: 26")
    typed = "<p>ID: s1</p><p>1a: 26<br>1b:&nbsp;26</p>"
    name = "Student One_7_assignsubmission_onlinetext_/onlinetext.html"
    zipped(tmp_path / "in" / "moodle.zip", {name: typed})
    assert totals(folder, tmp_path / "in") == {"s1": 4, "s2": 2}


@pytest.mark.parametrize(
    ("body", "is_refused"), [("", False), ("<p><br></p>", False), ('<img src="a.png">', True)]
)
def test_moodles_empty_online_text_is_passed_over(folder, tmp_path, body, is_refused):
    page = f'<!DOCTYPE html><html><head><meta charset="UTF-8"></head><body>{body}</body></html>'
    members = {
        "Student One_7_assignsubmission_onlinetext/onlinetext.html": page,
        "Student One_7_assignsubmission_file/a.txt": "student: s1\n1a: 26",
    }
    path = zipped(tmp_path / "moodle.zip", members)
    with zipfile.ZipFile(path) as archive:
        archive.extractall(tmp_path / "unzipped")
    for given in (path, tmp_path / "unzipped"):
        assert ("onlinetext" in run("grade", folder, given).stderr) == is_refused
    assert totals(folder) == {"s1": 2}


def test_columns_can_be_mapped(folder, write):
    path = write("a.csv", "Who are you?,The last return,1b\ns1,26,26")
    assert "holds no answers" in run("grade", folder, path, status=2).stderr
    options = ("--column", "who are you=student", "--column", "The last return=1a")
    assert totals(folder, path, *options) == {"s1": 4}
    assert "no part or kind" in run("grade", folder, path, "--column", "x=9z", status=2).stderr


@pytest.mark.parametrize(
    "times",
    [
        (
            "2026/03/02 9:58:07 AM GMT+3",
            "2026/03/02 9:05:00 AM GMT+3",
            "2026/03/02 10:05:41 AM GMT+3",
        ),
        ("3/2/2026 6:58:07 UTC", "3/2/2026 6:05:00 UTC", "3/2/2026 7:05:41 UTC"),
        ("02.03.2026 06:58 Z", "02.03.2026 06:05 Z", "2 March 2026  7:05 AM UTC"),
    ],
)
def test_the_latest_on_time_counts_until_staff_accept_what_is_late(folder, write, times):
    rows = [
        f"{time},s1,{typed}"
        for time, typed in zip(times, ["26,26,", "26,,", "26,26,14"], strict=True)
    ]
    path = write("a.csv", "\n".join(["Timestamp,student,1a,1b,1c", *rows, f"{times[2]},s2,26,,"]))
    assert "s1 --accept-late" in run("grade", folder, path).stderr
    assert [(x["total"], x["late"]) for x in grades(folder)] == [("4", ""), ("2", "late"), ("", "")]
    assert "1c would be '14'" in run("review", folder, "s1").stdout
    assert "4 → 6" in run("regrade", folder, "--due", "2026-03-03", "--dry-run").stdout
    run("review", folder, "s1", "--accept-late")
    assert totals(folder, path)["s1"] == 6


def test_a_time_that_a_spreadsheet_has_left_as_a_number_still_orders_rows(folder, write):
    assert totals(folder, write("a.csv", "time,student,1a\n46080.5,s1,26\n46080.4,s1,0")) == {
        "s1": 2
    }


def test_canvas_own_mark_of_lateness_counts(exam, tmp_path, write):
    folder = exam(SAME, "--roster", write("r.csv", ROSTER), "--format", "html")
    members = {"one_501_1_a.txt": "1a: 26", "one_LATE_501_2_a.txt": "1a: 26\n1b: 26"}
    path = zipped(tmp_path / "a.zip", members)
    assert totals(folder, path) == {"s1": 2}
    assert "is not counted" in (folder / "results/feedback/s1.html").read_text("utf-8")
    assert totals(folder, path, "--accept-late") == {"s1": 4}


def test_what_canvas_took_on_time_counts_whenever_it_is_collected(exam, tmp_path, write):
    folder = exam(SAME, "--roster", write("r.csv", ROSTER), "--format", "html")
    run("grade", folder, write("s1.txt", "1a: 13"))
    run("regrade", folder, "--due", "2026-03-02")
    assert totals(folder, zipped(tmp_path / "a.zip", {"one_501_2_a.txt": "1a: 26"})) == {"s1": 2}


def test_a_file_again_changes_nothing_and_a_blank_paper_loses_nothing(exam, write):
    folder, first = exam(), write("a.csv", "student,1a,1b,1c\n1,26,,")
    assert totals(folder, first) == {"1": 2}
    assert totals(folder, write("1.txt", "1b: 26")) == {"1": 4}
    assert totals(folder, first, write("copy.csv", first.read_text())) == {"1": 4}
    assert "later work, which counts for 1b" in run("grade", folder, first).stderr
    assert totals(folder, first, "--latest") == {"1": 2}
    assert totals(folder, write("1.txt", "1b: 52/2")) == {"1": 4}
    assert totals(folder, write("blank.csv", "student,1a,1b,1c\n1,,,")) == {"1": 4}
    for typed, total in (("26,26,14", 6), ("26,0,0", 2)):  # edited, and edited back
        assert totals(folder, write("a.csv", f"student,1a,1b,1c\n1,{typed}")) == {"1": total}
    assert "holds grades" in run("grade", folder, folder / "results/grades.csv", status=2).stderr


@pytest.mark.parametrize("sharing", ["--copies", "--versions"])
def test_a_paper_keeps_its_answers_and_saves_a_file_to_hand_in(browser, exam, tmp_path, sharing):
    blueprint = SAME + (
        "  - {family: dp.value-iteration, givens: {mdp: {transitions: {A: {a: [[1, B, 1]],"
        " b: [[1, A, 0]]}, B: {a: [[1, A, 2]]}}}, gamma: 0.5, start: [0, 0], sweep: synchronous}}\n"
        "  - {prompt: Say why., key: Because., rubric: [reason]}"
    )
    folder = exam(blueprint, sharing, 1, "--format", "html")
    with browser.new_context(offline=True) as context:
        page = context.new_page()
        page.goto(next((folder / "papers").glob("?.html")).as_uri())
        typed = {"1a": ["26"], "1c": ["γ·26 + 1"], "2a": ["1", "2,0"], "3a": ["First\n\n1a: 0"]}
        for label, texts in typed.items():
            for box, text in zip(page.locator(f"[name^='{label}.']").all(), texts, strict=True):
                box.fill(text)
        for box in page.locator("#student").all():
            box.fill("1")
        page.reload()
        assert re.match(r"4 of \d+ parts answered", page.inner_text("#status"))
        with page.expect_download() as download:
            page.click("text=Save answers")
        download.value.save_as(saved := tmp_path / download.value.suggested_filename)
    [score] = run_json("grade", folder, saved)
    verdicts = [score["parts"][label]["verdict"] for label in ("1a", "1b", "2a", "3a")]
    assert (score["student"], verdicts) == ("1", ["right", "wrong", "right", "pending"])
    assert run_json("review", folder)[-1]["typed"] == "First\n\n1a: 0"
