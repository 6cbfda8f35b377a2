"""Parts as people name them: 1a, Q1 (a), Question 1.a, or 1 where that has one part."""

import re
from collections.abc import Collection

LABEL = (
    r"(?:(?:question|problem|part|answer|q|p)[ .#]{0,3})?0?(?P<number>[0-9]{1,3})"
    r"(?:[ ._-]{0,2}(?:part )?[(\[]?(?P<letter>[a-z]{1,2})(?![^\W_])[)\]]?)?(?![^\W_])"
)
_TITLE = re.compile(LABEL, re.IGNORECASE)


def read_label(title: str, labels: Collection[str]) -> tuple[str, str]:
    """The part or else the question that a title begins with, if any, and the rest of the title."""
    if found := _TITLE.match(title):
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
