"""Rosters as systems export them, late students, and the gradebooks that go back."""

import openpyxl
import pytest
from conftest import SAME, grades, pages, run, totals

CANVAS = """\
Student,ID,SIS User ID,SIS Login ID,Section,Quiz (77),Current Score
,,,,,Manual Posting,
    Points Possible,,,,,6.00,(read only)
"Çelik, Student",501,0007,c@example.edu,Monday,,
"Twin, Student",502,t1,t1@example.edu,Monday,,
"Twin, Student",503,,t2@example.edu,Friday,,
"Student, Test",599,,00112233445566778899aabbccddeeff00112233,Monday,,
"""
MOODLE = """\ufeff"First name","Last name","ID number","Email address",Groups
Student,One,s1,S1@Example.edu,"A, B"
Student,Two,s2,s2@example.edu,
"""


def lines(folder, name):
    return (folder / "results" / name).read_text("utf-8").splitlines()


@pytest.mark.parametrize(
    "text", [CANVAS, "\ufeff" + CANVAS.replace(", ", "\0").replace(",", ";").replace("\0", ", ")]
)
def test_a_canvas_class_goes_back_under_canvas_own_ids(exam, write, text):
    folder = exam(f"title: Final Score{SAME}", "--roster", write("r.csv", text), "--format", "html")
    answers = "email,1a,1b,1c\nC@example.edu,26,26,14\nt1@example.edu,26,26,((\nt2@example.edu,26,,"
    assert totals(folder, write("a.csv", answers)) == {"0007": 6, "t1": 4, "t2@example.edu": 2}
    assert lines(folder, "canvas.csv") == [
        "Student,ID,SIS User ID,SIS Login ID,Section,Final-Score",
        "    Points Possible,,,,,6.00",
        '"Çelik, Student",501,0007,c@example.edu,Monday,6.00',
        '"Twin, Student",503,,t2@example.edu,Friday,2.00',
    ]
    assert [row["name"] for row in grades(folder)] == ["Çelik, Student", *["Twin, Student"] * 2]


def test_the_upload_fills_the_rosters_own_assignment_at_its_points(exam, write):
    roster = write("r.csv", CANVAS.replace("6.00", '"20,00"').replace("Points P", "Points\xa0P"))
    folder = exam(f"title: quiz{SAME}", "--roster", roster, "--format", "html")
    told = run("grade", folder, write("t1.txt", "1a: 26")).stderr
    assert "canvas.csv fills 'Quiz (77)', scaled from 6 points to its 20." in told
    assert lines(folder, "canvas.csv") == [
        "Student,ID,SIS User ID,SIS Login ID,Section,Quiz (77)",
        "    Points Possible,,,,,20.00",
        '"Twin, Student",502,t1,t1@example.edu,Monday,6.67',
    ]
    run("add", folder, "--roster", write("r.csv", CANVAS.replace("Quiz", "Essay")))
    assert "No one assignment of the roster is named 'quiz'" in run("grade", folder).stderr


def test_a_moodle_class_gets_an_upload_and_a_mail_merge(exam, write):
    folder = exam(SAME, "--roster", write("r.csv", MOODLE), "--format", "html")
    run("grade", folder, write("a.csv", "Username,1a,1b,1c\ns1@example.edu,26,26,1"))
    assert lines(folder, "moodle.csv") == ["ID number,Midterm examination", "s1,4.00"]
    [row] = grades(folder, "mail-merge.csv")
    assert (row["name"], row["email"], row["total"]) == ("Student One", "S1@Example.edu", "4")
    assert row["file"] == str((folder / "results" / "feedback" / "s1.html").resolve())
    run("grade", folder, "--no-feedback")
    assert grades(folder, "mail-merge.csv")[0]["file"] == ""


def test_a_workbook_is_a_roster_and_text_in_the_grades_stays_text(exam, tmp_path, write):
    book = openpyxl.Workbook()
    for row in (["Class list"], [], ["Student ID", "Name"], [20270001, "#N/A"], ["007", "@x"]):
        book.active.append(row)
    book.save(tmp_path / "r.xlsx")
    folder = exam(SAME, "--roster", tmp_path / "r.xlsx", "--format", "html")
    run("add", folder, "=1+1", "=SUM(1)")
    run("grade", folder, write("a.csv", "student,1a,1b,1c\n007,26,26,1"))
    sheet = openpyxl.load_workbook(folder / "results" / "grades.xlsx").active
    assert [[cell.value for cell in row[:4]] for row in sheet.iter_rows(min_row=2)] == [
        ["20270001", "#N/A", "absent", None],
        ["007", "@x", "final", 4],
        ["=1+1", "=SUM(1)", "absent", None],
    ]
    assert {cell.data_type for row in sheet.iter_rows(max_col=2) for cell in row} == {"s"}


def test_a_late_student_gets_the_paper_that_they_would_have_had(exam, write):
    blueprint = "formulas: yes\nquestions: [bellman.system, returns.continuing]"
    whole = exam(blueprint, "--roster", write("all.csv", "id\na\nb\nc"), "--seed", 1, name="all")
    folder = exam(blueprint, "--roster", write("two.csv", "id\na\nb"), "--seed", 1)
    before = (folder / "papers" / "a.pdf").read_bytes()
    assert "Added c" in run("add", folder, "--roster", write("r.csv", "id\nB\nc")).stdout
    assert "Nobody is new" in run("add", folder, "C").stdout
    assert (folder / "papers" / "a.pdf").read_bytes() == before
    assert run("key", folder).stdout == run("key", whole).stdout
    for name in ("c.pdf", "all-papers.pdf"):
        assert pages(folder / "papers" / name) == pages(whole / "papers" / name)


def test_a_schools_id_is_never_uploaded_as_canvas_own(exam, write):
    roster = write("r.csv", "Student,ID,Section\nStudent One,501,A")
    folder = exam(SAME, "--roster", roster, "--format", "html")
    run("grade", folder, write("501.txt", "1a: 26"))
    assert lines(folder, "canvas.csv")[-1] == "Student One,,501,,A,2.00"
