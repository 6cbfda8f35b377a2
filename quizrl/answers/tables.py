"""One typed answer for a part with several boxes, split into an answer for each box."""

import re
from collections.abc import Sequence
from itertools import accumulate

from quizrl.notation.names import canonical, name_parts
from quizrl.notation.tokens import MAX_LENGTH, Unreadable, clean

# A name before a sign, where an entry can begin: first, or after a separator or a finished value.
_LABEL = re.compile(
    r"""(?:^|(?<=[,;\n])|(?<=[\w)\]}%]\s))\s*["']?"""
    r"((?:[^\s,;=:≈→()+/\"-]{1,40}?(?:\([^()]{1,60}\))?))[\"']?\s*(?:=|:|≈|∈|->|→)"
)
_ROW_LABEL = re.compile(r"\w+\(\w*\)\s*=\s*(?=[(\[][^()]*,)")  # w(1) = (0, 1), w(2) = (1, 1)
_SPACED_LABEL = re.compile(r"(?:^|(?<=[,;] ))([^\W\d]\w+) (?=-?\.?\d)")  # up 0.9, down 0.1
_WORD_BEFORE_NUMBER = re.compile(r"(?:^|(?<=[,;0-9] ))([^\W\d]\w*) (?=-?\.?\d)")  # A -8 B 1.5
_EVERYWHERE = re.compile(r"[Aa]lways (\w+)|([-\w./]+) (?:everywhere|in (?:all|both) states)")
_ROW_BREAK = re.compile(r"[;\n]|(?<=[)\]])\s*,\s*(?=[(\[])")
_JOINTS = [re.compile(r";(?:\s|$)"), re.compile(";")]  # between the boxes of a page or a saved file
_SEPARATORS = [
    re.compile(x) for x in (r"[;\n]", ",", r",\s", r",|\sand\s", r"\s[/|&]\s", r"\s+", "/")
]


def join_cells(cells: Sequence[str]) -> str:
    """The text that `split_cells` takes apart again."""
    return cells[0] if len(cells) == 1 else f"[{', '.join(cells)}]"


def joined_boxes(cells: Sequence[str]) -> str:
    """What was typed in a page's boxes, as a paper's saved file has it too."""
    return "; ".join(cells) if any(cells) else ""


def split_cells(text: str, names: Sequence[str]) -> list[str]:
    """An answer for each named box: by label (`A: 3, B: 4`), or else in order (`3, 4`)."""
    if len(text) > MAX_LENGTH:
        raise Unreadable(f"this is longer than {MAX_LENGTH:,} characters")
    text = re.sub(r"\s+", lambda gap: "\n" if "\n" in gap[0] else " ", clean(text))
    boxes = _boxes(names)
    if same := _EVERYWHERE.fullmatch(text.strip()):
        return [same[1] or same[2]] * len(names)
    text = _with_colons(_unwrapped(text.strip()), boxes, len(names))
    if ";" in text and (placed := _as_joined(text, names, boxes)):
        return placed
    text = _ROW_LABEL.sub("", text) if len(_ROW_LABEL.findall(text)) > 1 else text
    text = re.sub(r"(?<!\.)\.$", "", text)
    depths, named = _depths(text), _labels(text, boxes)
    if any(name for _, name in named):
        filled = {name for _, name in named if name}
        if len(filled) == len(named) and not text[: named[0][0].start()].strip():
            ends = [*(found.start() for found, _ in named[1:]), len(text)]
            cells = {
                name: text[found.end() : end]
                for (found, name), end in zip(named, ends, strict=True)
            }
            own = [cells.get(x, "").rstrip().removesuffix(" and").rstrip(" \n,;/") for x in names]
            if all(own) or not any(len(_split(x, _JOINTS[0], _depths(x))) > 1 for x in own):
                return own  # or else an answer with no label may be an empty box's
    else:
        for separator in _SEPARATORS[: None if not re.search(r"\d", text) else -1]:
            for candidate in (text, text.rstrip(",; ")):
                if len(pieces := _split(candidate, separator, depths)) == len(names):
                    return pieces
        if (rows := _matrix_rows(text, depths)) and len(names) % len(rows) == 0:
            width = len(names) // len(rows)
            groups = [names[start : start + width] for start in range(0, len(names), width)]
            return [c for row, xs in zip(rows, groups, strict=True) for c in split_cells(row, xs)]
    raise Unreadable(f"give {len(names)} answers with commas between them: {', '.join(names)}")


def _with_colons(text: str, boxes: dict[str, str], count: int) -> str:
    """`up 0.9, down 0.1` with a colon after each label. A letter counts only if all are named."""
    words = [word for word in _WORD_BEFORE_NUMBER.findall(text) if _box(word, boxes)]
    is_whole = len({_box(word, boxes) for word in words}) == len(words) == count
    label = _WORD_BEFORE_NUMBER if is_whole and text.startswith(words[0]) else _SPACED_LABEL
    return label.sub(lambda x: f"{x[1]}: " if _box(x[1], boxes) else x[0], text)


def _as_joined(text: str, names: Sequence[str], boxes: dict[str, str]) -> list[str]:
    """Each box's own text, if semicolons part one for each and no label says otherwise."""
    depths = _depths(text)
    if depths[-1] or min(depths) < 0:  # a stray bracket spoils only its own box
        depths = [0] * len(depths)
    splits = (_split(x, joint, depths) for joint in _JOINTS for x in (text, text.removesuffix(";")))
    pieces = next((found for found in splits if len(found) == len(names)), None)
    if pieces is None:
        return []
    typed = dict(zip(names, map(str.strip, pieces), strict=True))
    cells = []
    for name, piece in typed.items():
        named = [(found, box) for found, box in _labels(piece, boxes) if box]
        if named and (named[0][1] != name or not all(typed[box] for _, box in named)):
            return []
        is_labelled = named and named[0][0].start() == 0
        cells.append(piece[named[0][0].end() :] if is_labelled else piece)
    return cells


def _labels(text: str, boxes: dict[str, str]) -> list[tuple[re.Match[str], str]]:
    """Each label outside brackets, and the box that it names, if any."""
    depths = _depths(text)
    named = ((x, _box(x[1], boxes)) for x in _LABEL.finditer(text) if depths[x.start(1)] == 0)
    return [(found, name) for found, name in named if name or found[1][0].isalpha()]


def _matrix_rows(text: str, depths: list[int]) -> list[str]:
    """The rows of `[1, 2], [3, 4]` or of `1, 2; 3, 4`, if there are several."""
    rows = _split(text, _ROW_BREAK, depths)
    return rows if len(rows) > 1 else []


def _unwrapped(text: str) -> str:
    """What is inside `[...]` or `V = (...)`, if one pair of brackets holds the whole answer."""
    found = re.fullmatch(
        r"(?:[^=,;()]*(?:\(\w*\)\s*)?=\s*|Beta\s*)?[(\[{](.*)[)\]}]\.?", text, re.DOTALL
    )
    if found and min(depths := _depths(found[1])) == depths[-1] == 0:
        return found[1].strip()
    return text


def _depths(text: str) -> list[int]:
    """How many brackets are open before each character."""
    return list(accumulate(((c in "([{") - (c in ")]}") for c in text), initial=0))


def _split(text: str, separator: re.Pattern[str], depths: list[int]) -> list[str]:
    cuts = [found.span() for found in separator.finditer(text) if depths[found.start()] == 0]
    starts, ends = [0, *(end for _, end in cuts)], [*(start for start, _ in cuts), len(text)]
    return [text[start:end] for start, end in zip(starts, ends, strict=True)]


def _boxes(names: Sequence[str]) -> dict[str, str]:
    """The box that each spelling names: its whole name, letter, arguments or last argument."""
    spellings: dict[str, list[str]] = {}
    for name in names:
        letter, _, given = name_parts(name)
        args = [canonical(arg).casefold() for arg in given]
        lone = [letter.casefold()] if args else []
        for spelling in {canonical(name).casefold(), ",".join(args), *args[-1:], *lone} - {""}:
            spellings.setdefault(spelling, []).append(name)
    return {spelling: found[0] for spelling, found in spellings.items() if len(found) == 1}


def _box(label: str, boxes: dict[str, str]) -> str:
    """`V_1(A)`, `V(A)`, `v_A` and `A` all name the box V_1(A)."""
    spelling = canonical(label).casefold()
    inside = spelling.removesuffix(")").rpartition("(")[2]
    subscript = canonical(label.rpartition("_")[2]).casefold()
    return boxes.get(spelling) or boxes.get(inside) or boxes.get(subscript, "")
