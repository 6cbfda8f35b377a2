"""Whole commands, on small and large inputs.

python benchmarks/commands.py
"""

import subprocess
import sys
import time
from pathlib import Path
from tempfile import TemporaryDirectory

from grading import with_mistakes
from workings import returns


def timed(label: str, *args: object) -> str:
    start = time.perf_counter()
    done = subprocess.run([sys.executable, *map(str, args)], capture_output=True, encoding="utf-8")
    if done.returncode > 1 or "Traceback" in done.stderr:
        sys.exit(done.stderr)
    print(f"{label:<52}{time.perf_counter() - start:8.2f} s", flush=True)
    return done.stdout


def command(label: str, *args: object) -> str:
    return timed(label, "-m", "quizrl", *args)


def commands(folder: Path) -> None:
    timed("import sympy, for scale", "-c", "import sympy")
    command("--help", "--help")
    command("compare", "compare", "10/3", "3.33")
    command("show bellman.system --solution", "show", "bellman.system:1", "--solution")
    for size in (20, 200):
        (folder / "working.txt").write_text("\n".join(returns(size)))
        command(f"check, {size} lines", "check", folder / "working.txt")
    for copies in (1, 10, 100):
        exam = folder / f"exam-{copies}"
        command(
            f"exam, {copies} x 10 questions, PDF and HTML",
            "exam",
            "--copies",
            copies,
            "--seed",
            "bench",
            "--out",
            exam,
        )
        if copies > 1:
            key = command(f"key, {copies} students", "key", exam)
            (answers := folder / "answers.csv").write_text(with_mistakes(key), "utf-8")
            command(
                f"grade --no-feedback, {copies} students", "grade", exam, answers, "--no-feedback"
            )
            command(f"grade, {copies} students", "grade", exam)


if __name__ == "__main__":
    with TemporaryDirectory() as scratch:
        commands(Path(scratch))
