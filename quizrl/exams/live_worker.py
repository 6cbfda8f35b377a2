"""The process that makes a live preview, and tells which of the user's files it reads.

A family is the user's code, which may hang or exit, so it never runs in the server.
"""

import os
import sys
import sysconfig
from contextlib import suppress
from multiprocessing.connection import Connection
from pathlib import Path
from typing import Any, NamedTuple, TypeAlias

from quizrl.bank import catalog
from quizrl.bank.author_errors import blame
from quizrl.errors import InputError
from quizrl.exams.live import LivePaper, Subject
from quizrl.files import bundled
from quizrl.parallel import start_worker

Stamp: TypeAlias = tuple[int, int, int] | None  # of a file or folder, or None if there is none


class Job(NamedTuple):
    draw: int
    reloads: bool = False  # a file has changed that a family may have come from
    solved: bool | None = None  # for a PDF, whether it is the solution


class Read(NamedTuple):
    """A file or folder that is about to be read."""

    path: str
    stamp: Stamp


class Made(NamedTuple):
    """The end of a job."""

    sections: tuple[str, ...] = ()
    pdf: bytes = b""
    error: str = ""


def stamp_of(path: str) -> Stamp:
    """It changes with the file, also when another is renamed to take its place."""
    with suppress(OSError):
        found = Path(path).stat()
        return found.st_mtime_ns, found.st_size, found.st_ino
    return None


def work(pipe: Connection, subject: Subject, secret: str) -> None:
    """Answers each `Job` with any number of `Read`, and then one `Made`."""
    start_worker()
    sys.dont_write_bytecode = True  # it is trusted if its source is of the same second and size
    for name in catalog.family_ids():
        catalog.load(name)
    _report_reads(pipe)
    paper = LivePaper(subject, secret)
    with suppress(EOFError):
        while job := pipe.recv():
            try:
                if job.solved is None:
                    made = Made(tuple(paper.sections(job.draw, job.reloads)))
                else:
                    made = Made(pdf=paper.pdf(job.draw, job.solved))
            except Exception as error:
                made = Made(error=_error_message(error))
            pipe.send(made)


def _error_message(error: Exception) -> str:
    if isinstance(error, InputError):
        return str(error)
    if isinstance(error, OSError) and error.filename:
        return f"{error.filename}: {error.strerror}."
    return blame(error) or f"{type(error).__name__}: {error}"


def _report_reads(pipe: Connection) -> None:
    """Python's audit events name every file, whichever reader or family opens it."""
    libraries = (sysconfig.get_path(x) for x in ("stdlib", "purelib", "platlib"))
    shipped = map(bundled, ("problems", "templates"))
    installed = tuple(f"{x}{os.sep}" for x in (*libraries, *shipped, Path(__file__).parents[1]))

    def hook(event: str, arguments: tuple[Any, ...]) -> None:
        if event == "exec":  # of a module, whose source is not opened if it has bytecode
            name = getattr(arguments[0], "co_filename", "")
        elif event == "os.scandir" or (event == "open" and arguments[1] == "r"):
            name = arguments[0]
        else:
            return
        if isinstance(name, str | Path) and not str(name).startswith("<"):
            path = str(Path(name).absolute())
            if not f"{path}{os.sep}".startswith(installed):
                pipe.send(Read(path, stamp_of(path)))

    sys.addaudithook(hook)
