"""Where the exercises of a working and their parts begin and end."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from enum import Enum, auto
from typing import NamedTuple

from quizrl.working.statements import EQUALS

_SOURCE = r"[A-Z&]{2,5}(?: ?[0-9]+)?|(?:Homework|Chapter|Sheet) [0-9]+|[A-Z]\w+ (?:&|and) [A-Z]\w+"
_EXERCISE = re.compile(
    rf"[^\w(]*(?:(?:{_SOURCE}),? )?"
    r"(?:(?i:ex(?:ercise|ample)?|prob(?:lem)?|question|task)\.?\s*|Q(?=[0-9.]+[.)](?!\S))"
    r"|(?<=[\w,] )Q(?=[0-9.]+[a-z]?\s*$))"
    r"(?P<number>[0-9]+(?:\.[0-9]+)*)(?:[a-z]\b|\s*\([a-z]\))?[*_]*[.:,)]?[*_]*"
)
_NUMBERED = re.compile(r"[\s#*]*([0-9]{1,2})\.[0-9]{1,2}[\s*.:)]*")
_PART = re.compile(r"[\s#*]*\(?[a-z]\)\**(?:\s+[^\s=≈]|\s*$)|\W*(?i:part\b)")
_LETTER = re.compile(r"[\s#*]*(?:(?i:part) \(?|\(?(?=[a-z][.)]))(?P<letter>[a-z])\b")
_ANOTHER_PROBLEM = re.compile(r"\W*problem\W*[=:]", re.IGNORECASE)
_TOPIC = re.compile(r"(\w+)[- ]visit|\bep(?:isode|\.)? ?([0-9]+)", re.IGNORECASE)
_STAGE = re.compile(r"\W*(?:case|iterat|initial|start)", re.IGNORECASE)
_OVER = re.compile(
    r"\b(?:start(?:ing)? (?:over|again|afresh)|from scratch"
    r"|(?:from|with|to) the (?:same )?(?:original|initial|starting) (?:values|table|Q|V))\b",
    re.IGNORECASE,
)
_GOING_ON = re.compile(
    r"\b(?:next|then|after|second|third|another|continu\w+|(?:step|episode|update) [0-9])",
    re.IGNORECASE,
)
_SOLVING = re.compile(r"\b(?:solv|simplif|substitut|rearrang|expand|eliminat)", re.IGNORECASE)
_ARITHMETIC = re.compile(r"[=≈←<>≤≥]|^[\W\d]*$|[0-9)]\s*[+*/^]\s*[0-9(]")


class Start(Enum):
    """The values that a section begins with, where earlier lines have changed them."""

    LATEST = auto()
    FIRST = auto()
    EITHER = auto()


@dataclass(frozen=True)
class Section:
    lines: range  # an exercise's include its parts'
    is_exercise: bool
    start: Start
    solves: bool  # its heading says that it works out what is above


class Place(NamedTuple):
    """What the labels and headings above a line say that it is about."""

    part: str = ""  # its letter
    topic: str = ""  # `first` for first-visit, or the number of an episode


def places(lines: Mapping[int, str]) -> dict[int, Place]:
    """A part lasts until the next heading, and a topic until the next label or sentence."""
    found, part, topic = {}, "", ""
    for number, line in lines.items():
        lead, *formulas = EQUALS.split(line, maxsplit=1)
        if letter := _LETTER.match(line):
            part = letter["letter"]
        elif _EXERCISE.match(line) or _ANOTHER_PROBLEM.match(line):
            part = ""
        topics = _TOPIC.findall(lead)
        if topics or letter or (line.strip() and not formulas) or ":" in lead:
            topic = "".join(topics[0]).lower() if len(topics) == 1 else ""
        found[number] = Place(part, topic)
    return found


def sections(lines: Mapping[int, str]) -> list[Section]:
    """In order. `Exercise 2(b)` is a part, if it comes after `Exercise 2(a)`."""
    found: list[Section] = []
    headings: list[tuple[int, bool, Start]] = []
    exercise, numbered = "", numbering(lines)
    for number, line in lines.items():
        named = _EXERCISE.match(line)
        is_exercise = bool(named and named["number"] != exercise)
        exercise = named["number"] if named else exercise
        if number in numbered:
            headings.append((number, True, Start.EITHER))
        elif _OVER.search(line):
            headings.append((number, is_exercise, Start.FIRST))
        elif named or _PART.match(line):
            start = Start.LATEST if _GOING_ON.search(line) else Start.EITHER
            headings.append((number, is_exercise, start))
        elif _STAGE.match(line):
            headings.append((number, False, Start.LATEST))
    part_end = exercise_end = max(lines, default=0) + 1
    for number, is_exercise, start in reversed(headings):
        end = exercise_end if is_exercise else part_end
        solves = bool(_SOLVING.search(lines[number]))
        found.append(Section(range(number, end), is_exercise, start, solves))
        part_end, exercise_end = number, number if is_exercise else exercise_end
    return found[::-1]


def numbering(lines: Mapping[int, str]) -> set[int]:
    """Lines such as `3.2` in a working that begins with `3.1`. In any other, that is a result."""
    first = _NUMBERED.fullmatch(next((x for x in lines.values() if x.strip()), ""))
    found = {n: _NUMBERED.fullmatch(line) for n, line in lines.items()} if first else {}
    return {n for n, x in found.items() if x and first and x[1] == first[1]}


def without_heading(line: str) -> str:
    """With blanks in place of an exercise's number, and of its title if that is all there is."""
    if not (named := _EXERCISE.match(line)):
        return line
    rest = line[named.end() :]
    return rest.rjust(len(line)) if _ARITHMETIC.search(rest) else ""
