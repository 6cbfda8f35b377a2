"""`quizrl serve` for a course, as a process: killed, short of disk, regraded and backed up."""

import json
import re
import socket
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, closing, contextmanager, suppress
from http.client import HTTPConnection, HTTPException
from itertools import count
from threading import Event
from urllib.parse import urlencode

import pytest
from conftest import SAME, run

from quizrl.course.folder import Course
from quizrl.course.marker import Marker


@contextmanager
def serving(folder, *options):
    """The process, with its `port`. Once it is killed, it has its `log` too."""
    command = [sys.executable, "-m", "quizrl", "serve", folder, "--port", "0", *options]
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.STDOUT, "text": True}
    with subprocess.Popen(command, **pipes) as server:
        try:
            server.port = int(re.search(r"127\.0\.0\.1:(\d+)", server.stdout.readline())[1])
            yield server
        finally:
            server.kill()
            server.log = server.stdout.read()


class Student:
    def __init__(self, hosted, who, server):
        person, self.port, self.cookie = hosted.person(who), server.port, ""
        self.owner, self.time = hosted.course.coursework(person).id, count(int(1000 * time.time()))
        self.cookie = self.ask(hosted.course.link(person)).getheader("Set-Cookie").partition(";")[0]

    def ask(self, path, form=None):
        headers = {"Cookie": self.cookie, "Content-Type": "application/x-www-form-urlencoded"}
        with closing(HTTPConnection("127.0.0.1", self.port, timeout=60)) as connection:
            method = "GET" if form is None else "POST"
            connection.request(method, path, urlencode(form or {}), headers)
            reply = connection.getresponse()
            reply.text = reply.read().decode()
        return reply

    def save(self, text, box="1a.0"):
        draft = {"form": "exam-1", "box": box, "time": next(self.time), "text": text}
        return self.ask(f"/drafts/{self.owner}", draft).status

    def typed(self):
        return json.loads(re.search("data-saved='(.*?)'", self.ask("/exams/1").text)[1])["1a.0"][1]


@contextmanager
def typing(student):
    """Saves 0, 1, 2... while the block runs. Gives the list of those that were acknowledged."""
    saved, done = [], Event()

    def type_on():
        with suppress(OSError, HTTPException):
            while not done.is_set():
                assert student.save(str(len(saved))) == 200
                saved.append(len(saved))
                time.sleep(0.04)

    with ThreadPoolExecutor() as pool:
        typist = pool.submit(type_on)
        try:
            wait_for(lambda: len(saved) > 3)
            yield saved
        finally:
            done.set()
        typist.result()


def wait_for(condition):
    end = time.monotonic() + 90
    while not (found := condition()):
        assert time.monotonic() < end
        time.sleep(0.05)
    return found


def total(hosted, who):
    with hosted.course.opened() as rows:
        found = rows.total(1, hosted.person(who).number)
    return found and found.points


@pytest.fixture
def sitting(hosted):
    hosted.assign(SAME, "--exam")
    for who in ("s1", "s2"):
        hosted.client(who).post("/exams/1/begin")
    return hosted


def test_a_kill_loses_nothing_that_was_acknowledged(sitting):
    with serving(sitting.folder) as server:
        student, other = Student(sitting, "s1", server), Student(sitting, "s2", server)
        with typing(student) as saved:
            assert other.ask("/exams/1/hand-in", {"1a.0": "26"}).status == 303
            server.kill()
    with serving(sitting.folder) as server:
        student.port = server.port  # and the session goes on
        assert int(student.typed()) - saved[-1] in (0, 1)
        assert wait_for(lambda: total(sitting, "s2")) == 2


def test_a_full_disk_acknowledges_nothing_and_loses_nothing(sitting):
    resource = pytest.importorskip("resource")
    with serving(sitting.folder) as server:
        student = Student(sitting, "s1", server)
        assert student.save("25") == 200
        usual = resource.prlimit(server.pid, resource.RLIMIT_FSIZE)
        resource.prlimit(server.pid, resource.RLIMIT_FSIZE, (0, usual[1]))
        assert student.save("26") == 503
        refused = student.ask("/exams/1/hand-in", {})
        assert refused.status == 503 and str(sitting.folder) not in refused.text
        assert student.typed() == "25"
        resource.prlimit(server.pid, resource.RLIMIT_FSIZE, usual)
        assert student.save("26") == 200 and student.ask("/exams/1/hand-in", {}).status == 303
        assert wait_for(lambda: total(sitting, "s1")) == 2
        student.ask(sitting.course.link(sitting.person("s2")) + "x")
    assert "course.db cannot be used" in server.log and "Traceback" not in server.log
    hidden = [student.cookie.partition("=")[2], sitting.course.setting("secret"), "/in/"]
    assert not any(x in server.log for x in hidden)


def test_an_exam_is_regraded_while_a_student_types(sitting):
    with serving(sitting.folder) as server:
        student = Student(sitting, "s1", server)
        Student(sitting, "s2", server).ask("/exams/1/hand-in", {"1a.0": "26"})
        with typing(student) as saved:
            assert wait_for(lambda: total(sitting, "s2")) == 2
            run("regrade", sitting.course.exam_folder(1), "--full", "1c")
            wait_for(lambda: total(sitting, "s2") == 4)
        assert student.typed() == str(saved[-1])


def test_a_backup_of_a_running_course_is_restored(sitting, tmp_path):
    with serving(sitting.folder) as server:
        student = Student(sitting, "s1", server)
        Student(sitting, "s2", server).ask("/exams/1/hand-in", {"1a.0": "26"})
        with typing(student) as saved:
            before = saved[-1]
            run("course", "backup", sitting.folder, tmp_path / "copy")
    sitting.folder.rename(tmp_path / "lost")
    sitting.course = Course(tmp_path / "copy")
    with serving(tmp_path / "copy") as server:
        student.port = server.port
        assert before <= int(student.typed()) <= saved[-1]
        Marker(sitting.course).settle()
        assert total(sitting, "s2") == 2
    refused = run("course", "backup", tmp_path / "copy", tmp_path / "lost", status=2)
    assert "never overwritten" in refused.stderr


def test_idle_and_half_sent_connections_hold_up_nobody(sitting):
    with serving(sitting.folder) as server, ExitStack() as stack:
        place = ("127.0.0.1", server.port)
        idle = [stack.enter_context(socket.create_connection(place, 60)) for _ in range(150)]
        for connection in idle[::2]:
            connection.sendall(b"GET /static/style.css HTTP/1.1\r\n")
        for connection in idle[1::4]:
            connection.close()
        assert Student(sitting, "s1", server).save("26") == 200
        for connection in idle[::2]:
            connection.sendall(b"Host: localhost\r\n\r\n")
            assert connection.recv(12) == b"HTTP/1.1 200"


def test_a_large_request_is_refused_unread_unless_it_is_from_staff(hosted):
    with serving(hosted.folder) as server:
        for cookie in ("a=b", Student(hosted, "s1", server).cookie):
            lines = ["POST /staff/new/blueprint HTTP/1.1", "Host: localhost", f"Cookie: {cookie}"]
            lines += ["Content-Length: 3000000", "", ""]
            with socket.create_connection(("127.0.0.1", server.port), 60) as connection:
                connection.sendall("\r\n".join(lines).encode())
                assert connection.recv(12) == b"HTTP/1.1 413"
        staff = Student(hosted, "staff", server)
        assert (
            "larger than 2 MB" in staff.ask("/staff/new/blueprint", {"text": "x" * 3_000_000}).text
        )


@pytest.mark.parametrize(
    "options", [["--host", "0.0.0.0"], ["--url", "http://quiz.example.edu"], ["--url", "quiz"]]
)
def test_serving_other_computers_needs_https(hosted, options):
    assert "https://" in run("serve", hosted.folder, "--port", 0, *options, status=2).stderr
    assert hosted.course.url == ""


def test_a_course_keeps_its_https_address(hosted):
    with serving(hosted.folder, "--url", "https://Quiz.example.edu:443/") as server:
        reply = Student(hosted, "s1", server).ask("/")
    assert all(x in reply.getheader("Set-Cookie") for x in ("Secure", "HttpOnly"))
    assert reply.getheader("Strict-Transport-Security")
    assert ",https://quiz.example.edu/in/" in run("course", "links", hosted.folder).stdout
