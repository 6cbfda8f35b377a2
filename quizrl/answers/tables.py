"""One typed answer for a part with several boxes, split into an answer for each box."""

import re
from collections.abc import Sequence

from quizrl.notation.names import canonical, name_parts
from quizrl.notation.tokens import MAX_LENGTH, Unreadable, clean

_LABELLED = re.compile(r"\s*([^=:≈→]{1,60}?)\s*(?:=|:|≈|->|→)(.*)", re.DOTALL)


def join_cells(cells: Sequence[str]) -> str:
    """The text that `split_cells` takes apart again."""
    return cells[0] if len(cells) == 1 else f"[{', '.join(cells)}]"


def split_cells(text: str, names: Sequence[str]) -> list[str]:
    """An answer for each named box: by label (`A: 3, B: 4`), or else in order (`3, 4`)."""
    if len(text) > MAX_LENGTH:
        raise Unreadable(f"this is longer than {MAX_LENGTH:,} characters")
    text = _unwrapped(clean(text).strip().rstrip(".,;"))
    for separators in (";\n", ",", ",;\n"):
        pieces = _split(text, separators)
        if by_label := _by_label(pieces, names):
            return by_label
    for pieces in (_split(text, ";\n"), _split(text, ","), text.split(", "), text.split()):
        if len(pieces) == len(names) and not any(_box(piece, names) for piece in pieces):
            return pieces
    raise Unreadable(f"give {len(names)} answers with commas between them: {', '.join(names)}")


def _unwrapped(text: str) -> str:
    """What is inside `[...]` or `V = (...)`, if one pair of brackets holds the whole answer."""
    found = re.fullmatch(r"(?:[^=,;()]*=\s*)?[(\[{](.*)[)\]}]", text, re.DOTALL)
    return found[1] if found and min(_depths(found[1]), default=0) >= 0 else text


def _depths(text: str) -> list[int]:
    depths = [0]
    for character in text:
        depths.append(depths[-1] + (character in "([{") - (character in ")]}"))
    return depths[1:]


def _split(text: str, separators: str) -> list[str]:
    cuts = [i for i, depth in enumerate(_depths(text)) if depth == 0 and text[i] in separators]
    return [text[a + 1 : b] for a, b in zip([-1, *cuts], [*cuts, len(text)], strict=True)]


def _box(piece: str, names: Sequence[str]) -> tuple[str, str] | None:
    """The box that a piece is labelled with, and the rest of the piece."""
    found = _LABELLED.fullmatch(piece)
    if not found:
        return None
    label = canonical(found[1]).casefold().strip("'\"")
    tail = label.removesuffix(")").rpartition("(")[2]
    for name in names:
        args = [canonical(arg).casefold() for arg in name_parts(name)[2]]
        if label == canonical(name).casefold():
            return name, found[2]
        others = [name_parts(other)[2] for other in names if other != name]
        if args and name_parts(name)[2] not in others and tail in (",".join(args), args[-1]):
            return name, found[2]
    return None


def _by_label(pieces: list[str], names: Sequence[str]) -> list[str] | None:
    cells: dict[str, str] = {}
    name = ""
    for piece in pieces:
        if box := _box(piece, names):
            name = box[0]
            if name in cells or any(_box(p, names) for p in _split(box[1], ",;\n")[1:]):
                return None
            cells[name] = box[1]
        elif name and not _LABELLED.fullmatch(piece):
            cells[name] += "," + piece  # the second of two actions, or a decimal comma
        elif piece.strip():
            return None
    return [cells.get(name, "") for name in names] if cells else None
