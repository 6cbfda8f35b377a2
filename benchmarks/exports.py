"""Exporting 100 versions of several ten-question exams. It needs a POSIX system.

python benchmarks/exports.py
"""

from pathlib import Path
from tempfile import TemporaryDirectory

from grading import measured

VERSIONS = 100

if __name__ == "__main__":
    with TemporaryDirectory() as scratch:
        for seed in range(4):
            exam = Path(scratch, str(seed))
            measured(
                "exam", "--copies", VERSIONS, "--seed", seed, "--format", "html", "--out", exam
            )
            for system, name in (("moodle", "out.xml"), ("canvas", "out.zip")):
                cost = measured("export", system, exam, "--out", exam / name)
                print(
                    f"exam {seed}, {system}: {cost.cpu / VERSIONS:.3f} s CPU a version", flush=True
                )
