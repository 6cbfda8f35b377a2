"""Issuing and exporting 100 versions of four ten-question exams, and issuing 1,000 of one.

python benchmarks/exams.py
"""

from pathlib import Path
from tempfile import TemporaryDirectory

from running import measured

VERSIONS = 100


def issued(folder: Path, seed: int, copies: int) -> None:
    cost = measured("exam", "--copies", copies, "--seed", seed, "--format", "pdf", "--out", folder)
    print(
        f"exam {seed}, {copies} papers and solutions as PDF: {cost.cpu / copies:.3f} s CPU a "
        f"version, {cost.wall:.1f} s, {cost.megabytes:.0f} MB in the largest process",
        flush=True,
    )


if __name__ == "__main__":
    with TemporaryDirectory() as scratch:
        for seed in range(4):
            issued(exam := Path(scratch, str(seed)), seed, VERSIONS)
            for system, name in (("moodle", "out.xml"), ("canvas", "out.zip")):
                cost = measured("export", system, exam, "--out", exam / name)
                print(f"  {system}: {cost.cpu / VERSIONS:.3f} s CPU a version", flush=True)
        issued(Path(scratch, "large"), 0, 10 * VERSIONS)
