"""Where a class's papers turn the page, and each part's room, from the heights of one sample.

All lengths are in millimetres. The plan is the same for every student.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import chain, repeat
from typing import NamedTuple

from quizrl.bank.variant import SolvedPart
from quizrl.exams.spaces import BOX, LINE, Space

_LEAST, _MOST = 0.7, 1.25  # of the room that it needs, which a part gets to suit its page
_SLACK = 8.0  # on each page, for another student's longer wording
_GROWTH = 0.25  # of a statement and its figure, by which another student's may be taller


class Room(NamedTuple):
    """Of a part on the page, or of a question's statement."""

    turns: bool = False  # it begins a page
    working: float = 0
    share: float = 0  # its weight in what is left of a full page
    box: float = BOX


class Heights(NamedTuple):
    """Of a paper that has no room to work, and boxes of one line."""

    page: float  # between its margins
    front: float  # what is above the first question
    questions: Sequence[Sequence[float]]  # of each, its statement and then its parts


Plan = Sequence[Sequence[Room]]  # of each question, its statement and then its parts


def rooms_of(parts: Sequence[SolvedPart], planned: Sequence[Room] | None) -> list[Room]:
    """The room of a statement and of each part, even if the sample had other parts."""
    if planned is None:
        return [Room()] * (1 + len(parts))
    rooms = list(planned[:1])
    for part, room in zip(parts, chain(planned[1:], repeat(Room(working=3 * LINE))), strict=False):
        is_cramped = part.is_prose and room.working
        rooms.append(Room(room.turns, box=max(4 * LINE, room.working)) if is_cramped else room)
    return rooms


@dataclass(frozen=True)
class _Block:
    """A statement, or a part."""

    printed: float
    space: Space
    is_statement: bool = False

    @property
    def flexible(self) -> float:
        return 0 if self.space.is_set else self.space.working

    @property
    def rigid(self) -> float:
        grown = self.printed * (1 + _GROWTH * self.is_statement)
        return grown + self.space.box - BOX + self.space.working - self.flexible


def _height(blocks: Sequence[_Block], scale: float = 1) -> float:
    return sum(block.rigid + scale * block.flexible for block in blocks)


def _least(blocks: Sequence[_Block]) -> float:
    """Their height with the least room to work, and no allowance for a longer statement."""
    return _height(blocks, _LEAST) - sum(_GROWTH * x.printed for x in blocks if x.is_statement)


def paginate(heights: Heights, spaces: Sequence[Sequence[Space]]) -> Plan:
    """A question begins a page, unless it lies on no more pages by running on."""
    room = heights.page - _SLACK
    pages = [[_Block(heights.front % heights.page, Space(0))]]
    for (statement, *parts), its_spaces in zip(heights.questions, spaces, strict=True):
        blocks = [_Block(statement, Space(0), True), *map(_Block, parts, its_spaces)]
        afresh, running_on = _split([], blocks, room), _split(pages[-1], blocks, room)
        is_begun = len(running_on[0]) > len(pages[-1]) + 1
        if is_begun and len(running_on) <= len(afresh) and _least(running_on[0]) <= room:
            pages[-1:] = running_on
        else:
            pages += afresh
    rooms = iter([x for page in pages for x in _rooms(page, room)][1:])
    return [[next(rooms) for _ in question] for question in heights.questions]


def _split(above: Sequence[_Block], blocks: Sequence[_Block], room: float) -> list[list[_Block]]:
    """A question's pages. Its first part gives up some room to stay with the statement."""
    pages = [[*above, blocks[0]]]
    for block in blocks[1:]:
        together = [*pages[-1], block]
        is_shared = above and len(pages) == 1
        is_fitting = (_height(together, _LEAST) if is_shared else _least(together)) <= room
        if is_fitting or (block is blocks[1] and _may_follow(blocks[0], block, room)):
            pages[-1].append(block)
        else:
            pages.append([block])
    return pages


def _may_follow(statement: _Block, part: _Block, room: float) -> bool:
    """Whether a page has enough left for a first part, if not all that it asks for."""
    left = room - statement.printed - part.printed
    wanted = part.space.working + part.space.box - BOX
    runs_over = max(statement.printed, part.printed) > room  # wherever it begins
    return runs_over or left > min(0.3 * wanted if part.flexible else wanted, 2 * room / 3)


def _rooms(page: Sequence[_Block], room: float) -> list[Room]:
    """Room is a fixed length, unless the page is full: then its parts share what a paper leaves."""
    flexible = sum(block.flexible for block in page)
    scale = min(_MOST, (room - _height(page, 0)) / flexible) if flexible else 1
    excess = _least(page) - room  # only a part that is set to about a page has any
    rooms = []
    for block in page:
        working, box, is_set = block.space
        share = 0.0
        if is_set and excess > 0:
            working, box = max(0, working - excess), max(BOX, box - excess * (not working))
        elif not is_set and scale < 1:
            working, share = min(working / 3, 2 * LINE), working
        elif not is_set:
            working *= scale
        rooms.append(Room(block is page[0], round(working, 1), share, round(box, 1)))
    return rooms
