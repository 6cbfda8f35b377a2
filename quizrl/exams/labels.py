"""Parts as people name them: 1a, Q1 (a), Question 1.a, or 1 where that has one part."""

import re
from collections.abc import Collection
from string import ascii_lowercase

LABEL = (
    r"(?:(?:question|problem|part|answer|q|p)[ .#]{0,3})?0?(?P<number>[0-9]{1,3})"
    r"(?:[ ._-]{0,2}(?:part )?[(\[]?(?P<letter>[a-z]{1,2})(?![^\W_])[)\]]?)?(?![^\W_])"
)
_TITLE = re.compile(LABEL, re.IGNORECASE)
# Cyrillic, Greek and full-width characters that look like Latin ones. The capital Ve is left out:
# it looks like B, and is the third letter.
_LOOK_ALIKES = str.maketrans("асеАСЕΑΒΕ", "aceACEABE") | {
    code: code - 0xFEE0 for code in range(ord("！"), ord("～"))
}


def in_latin(text: str) -> str:
    """Text in which to look for labels. Each character keeps its place."""
    return text if text.isascii() else text.translate(_LOOK_ALIKES)


def question_of(label: str) -> int:
    return int(label.rstrip(ascii_lowercase))


def place_of(label: str) -> tuple[int, int, str]:
    """What sorts labels in the order of the paper: 2z, 2aa, 10a."""
    return question_of(label), len(label), label


def read_label(title: str, labels: Collection[str]) -> tuple[str, str]:
    """The part or else the question that a title begins with, if any, and the rest of the title."""
    if found := _TITLE.match(in_latin(title)):
        number = found["number"]
        if (label := number + (found["letter"] or "").lower()) in labels:
            return label, title[found.end() :]
        is_word = len(found["letter"] or "") > 1
        if f"{number}a" in labels and (is_word or not found["letter"]):
            return number, title[found.end("number") :]
    return "", title


def as_part(label: str, labels: Collection[str]) -> str:
    """The part itself, or a question's only part, or else nothing."""
    if label in labels:
        return label
    return f"{label}a" if f"{label}a" in labels and f"{label}b" not in labels else ""
