"""How a part's answer boxes are laid out on a page."""

import re
from typing import NamedTuple

from quizrl.bank.variant import Box, SolvedPart
from quizrl.mdp.gridworld import ARROWS

_CELL = re.compile(r".*\(r([0-9])c([0-9])\)")


class ShownOption(NamedTuple):
    value: str
    markdown: str
    is_picked: bool


def buttons(box: Box, text: str) -> list[ShownOption]:
    """The options of a box that holds this text. A box that is typed in has none."""
    kind = box.kind
    picked, arrows = kind.picked(text), {} if kind.lettered else ARROWS
    return [
        ShownOption(x.typed, f"{x.markdown} {arrows.get(x.text, '')}".strip(), x in picked)
        for x in kind.buttons()
    ]


def grid_places(part: SolvedPart) -> list[tuple[int, int]]:
    """The row and column of each box, if the boxes are the cells of a grid."""
    cells = [(int(x[1]), int(x[2])) for box in part.boxes if (x := _CELL.fullmatch(box.step))]
    if not 2 < len(set(cells)) == len(part.boxes):
        return []
    rows, columns = (sorted(set(axis)) for axis in zip(*cells, strict=True))
    return [(rows.index(row) + 1, columns.index(column) + 1) for row, column in cells]
