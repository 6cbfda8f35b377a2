import logging

import pytest
from conftest import SAME
from flask import Response, request

from quizrl.course import assignments, backup
from quizrl.course.folder import Course
from quizrl.course.lti import calls
from quizrl.course.lti.courier import Courier
from quizrl.course.records import Total

NRPS = "https://purl.imsglobal.org/spec/lti-nrps/claim/namesroleservice"
AGS = "https://purl.imsglobal.org/spec/lti-ags/claim/endpoint"
BOTH = {("Exam 1", "u1"): (6, 6), ("Exam 1", "u2"): (0, 6)}


@pytest.fixture
def sat(linked, hosted):
    """An exam, not yet released, on which one student was right and the other wrote nothing."""
    number = hosted.assign(SAME, "--exam")
    for who in "s1", "s2":
        client = hosted.client(who)
        client.post(f"/exams/{number}/begin")
        client.post(
            f"/exams/{number}/hand-in", data=hosted.keys(number, who) if who == "s1" else {}
        )
    linked.settle()
    return number


def change_total(hosted, number, points, pending=0):
    with hosted.course.opened(writing=True) as rows:
        old = rows.total(number, hosted.person("s1").number)
        rows.keep_total(Total(number, old.person, points, old.most, pending, old.version))


def test_only_final_released_marks_go_and_only_changes(linked, lms, hosted, sat):
    linked.choose(sat)
    linked.settle()
    assert not lms.scores
    hosted.release(sat)
    linked.settle()
    assert lms.marks() == BOTH and len(lms.columns) == 1 and "2 arrived<" in linked.page()
    lms.asked.clear()
    change_total(hosted, sat, 4, pending=1)
    linked.settle()
    assert not lms.asked and "Not final" in linked.page()
    change_total(hosted, sat, 4.5)
    hosted.change(assignments.unrelease, sat)
    linked.settle()
    assert not lms.asked
    hosted.release(sat)
    linked.settle()
    assert len(lms.scores) == 3 and lms.marks()["Exam 1", "u1"] == (4.5, 6)
    linked.post("update", everything="")
    linked.settle()
    assert len(lms.scores) == 5


def test_marks_are_retried_across_a_restore_and_staff_see_why(linked, lms, hosted, sat, tmp_path):
    hosted.release(sat)
    lms.before["score"] = {"error": "In maintenance"}, 503
    for _ in range(2):
        linked.settle()
    assert lms.asked.count("score") == 1
    assert "In maintenance. (2)" in linked.page() and "Student One (s1)" in linked.page()
    lms.before.clear()
    backup.back_up(hosted.course, tmp_path / "copy")
    linked.courier = Courier(Course(tmp_path / "copy", hosted.now))
    hosted.wait(seconds=16)
    linked.settle()
    assert lms.marks() == BOTH and len(lms.columns) == 1


def test_one_refused_mark_holds_up_no_other(linked, lms, hosted, sat):
    row = lms.members["rl"].pop("u1")
    hosted.release(sat)
    linked.settle()
    assert list(lms.marks()) == [("Exam 1", "u2")] and "1 arrived, 1 not" in linked.page()
    lms.members["rl"]["u1"] = row
    linked.post("update")
    linked.settle()
    assert lms.marks() == BOTH and len(lms.scores) == 2


def test_a_lost_reply_leaves_no_wrong_mark_and_no_second_column(linked, lms, hosted, sat):
    def lose(reply):
        return Response(status=504) if request.method == "POST" else reply

    hosted.release(sat)
    for lost, points in ("gradebook", 6), ("score", 5):
        change_total(hosted, sat, points)
        lms.after[lost] = lose
        linked.settle()
        lms.after.clear()
        change_total(hosted, sat, 6)
        hosted.wait(minutes=1)
        linked.settle()
        assert lms.marks() == BOTH and len(lms.columns) == 1
    assert 5 in [x["scoreGiven"] for _, x in lms.scores]


def test_a_deleted_column_is_made_again_and_a_later_link_adds_none(linked, lms, hosted, sat):
    hosted.release(sat)
    linked.settle()
    assert "lineItem" not in linked.choose(sat)[0]
    lms.columns.clear()
    change_total(hosted, sat, 5)
    linked.settle()
    hosted.wait(minutes=1)
    linked.settle()
    assert lms.marks() == BOTH | {("Exam 1", "u1"): (5, 6)}


def test_marks_that_went_with_a_column_return_though_none_has_changed(linked, lms, hosted, sat):
    hosted.release(sat)
    linked.settle()
    lms.before["gradebook"] = []  # one that is only left off the list is still there
    hosted.wait(minutes=16)
    linked.settle()
    assert "column" in lms.asked and len(lms.scores) == 2
    lms.before.clear()
    lms.columns.clear()
    hosted.wait(minutes=16)
    linked.settle()
    assert lms.marks() == BOTH and len(lms.columns) == 1


def test_one_who_is_enrolled_again_gets_their_marks_again(linked, lms, hosted, sat):
    hosted.release(sat)
    linked.settle()
    row = lms.members["rl"].pop("u1")
    hosted.wait(minutes=16)
    linked.settle()
    lms.scores.clear()
    lms.members["rl"]["u1"] = row
    hosted.wait(minutes=16)
    linked.settle()
    assert lms.marks() == {("Exam 1", "u1"): (6, 6)}


def test_a_column_that_only_a_launch_names_is_used(linked, lms, hosted, sat):
    column = lms.add_column({"label": "Exam 1", "scoreMaximum": 100})["id"]
    linked.launch("u1", link={"custom": {"assignment": sat}, "column": column})
    hosted.release(sat)
    linked.settle()
    assert lms.marks() == BOTH and len(lms.columns) == 1


def test_a_dropped_token_is_replaced_and_none_is_shown(linked, lms, hosted, sat, caplog):
    caplog.set_level(logging.DEBUG)
    seen = []

    def refuse(reply):
        seen.append(request.headers["Authorization"].split()[1])
        return lms.app.make_response(({"error": f"{seen[-1]} is unknown"}, 401))

    hosted.release(sat)
    lms.after["score"] = refuse
    linked.settle()
    assert len(seen) == 3 and "… is unknown" in linked.page()
    assert not any(token[:60] in linked.page() + caplog.text for token in seen)


ROUTES = {
    "roster in a launch": lambda url: {"claims": {NRPS: {"context_memberships_url": url}}},
    "columns in a launch": lambda url: {"claims": {AGS: {"lineitems": url}}},
    "column in a launch": lambda url: {"link": {"custom": {"assignment": 1}, "column": url}},
}


@pytest.mark.parametrize("route", ROUTES)
def test_no_other_host_is_called_for_a_claim(linked, hosted, sat, elsewhere, route):
    linked.launch("u1", **ROUTES[route](elsewhere.url))
    hosted.release(sat)
    linked.post("update")
    linked.settle()
    assert not elsewhere.asked and f"{elsewhere.url}, which is not registered" in linked.page()


def test_no_other_host_is_called_for_a_reply(linked, lms, hosted, sat, elsewhere):
    hosted.release(sat)
    there, host = elsewhere.url, lms.url.removeprefix("http://")
    disguised = there.replace("//", f"//{host}@")
    replies = [
        *((x, ("", 307, {"Location": there})) for x in ("token", "roster", "gradebook", "score")),
        *(("gradebook", ([], {"Link": f"<{x}>; rel=next"})) for x in (there, there[5:], disguised)),
        ("gradebook", ([], {"Link": '<?page=1>; rel="next"'})),
        ("gradebook", [{"id": there, "resourceId": f"quizrl-{sat}"}]),
    ]
    for endpoint, reply in replies:
        lms.before, linked.courier = {endpoint: reply}, Courier(hosted.course)
        linked.post("update", everything="")
        linked.settle()
        page = linked.page()
        assert any(x in page for x in ("not followed", "not registered", "does not end")), reply
    assert not elsewhere.asked


def test_an_endless_reply_is_cut_off(linked, lms, monkeypatch):
    def endless(chunk):
        return Response(iter(lambda: chunk, None))

    monkeypatch.setattr(calls, "MAX_REPLY_BYTES", 100_000)
    lms.before["roster"] = endless(b" " * 10_000)
    linked.settle()
    assert "over 100,000 bytes" in linked.page()
    monkeypatch.setattr(calls, "MAX_REPLY_BYTES", 10**8)
    monkeypatch.setattr(calls, "MAX_SECONDS", 0.3)
    lms.before["roster"] = endless(b" ")
    linked.post("update")
    linked.settle()
    assert "did not answer" in linked.page()
