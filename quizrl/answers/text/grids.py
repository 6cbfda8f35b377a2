"""The tokens of a typed list or matrix, split into rows of cells."""

from collections.abc import Callable
from itertools import pairwise
from typing import TypeAlias

from quizrl.answers.text.chains import chain, require_solved
from quizrl.notation.tokens import CLOSING, Token, Unreadable, closing, never_closed, split

Cell: TypeAlias = list[Token]
Grid: TypeAlias = list[list[Cell]]
_SIGNS = ("=", "≈", "in")
_ENDS = {"number", "fraction", "name", ")", "]", "}", "!", "%"}


def layouts(tokens: list[Token], text: str) -> list[Grid]:
    """The rows of cells, and again with decimal commas where the text may have them."""
    members, _ = split(tokens, _SIGNS)
    is_chain = len(members) > 1 and not split(members[1], (",", ";"))[1]
    if is_chain or len(members) == 2:  # v = 1, 2, 3
        *earlier, tokens = chain(tokens, _SIGNS)
        require_solved([name for member in earlier for name in _names(member)])
    before, inside, after = _factored(tokens)
    grids = [_grid(inside, text, decimal_commas=False)]
    if any(x.kind == "," and _is_decimal_comma(inside, i) for i, x in enumerate(inside)):
        grids.append(_grid(inside, text, decimal_commas=True))
    for cells in grids[0]:
        _require_order(cells)
    if not before and not after:
        return grids
    return [[[[*before, *_bracketed(c), *after] for c in row] for row in grid] for grid in grids]


def _names(member: list[Token]) -> list[Cell]:
    """The `x` and `y` of `(x, y) = (1, 2)`, or else the member itself."""
    end = closing(member, 0) if member and member[0].kind in CLOSING else None
    return split(member[1:end], (",", ";"))[0] if end else [member]


def _closing(tokens: list[Token], start: int) -> int:
    if (end := closing(tokens, start)) is None:
        raise never_closed(tokens[start])
    return end


def _unwrapped(tokens: list[Token]) -> list[Token] | None:
    """What is inside, if one pair of brackets holds all the tokens."""
    if tokens and tokens[0].kind in CLOSING and _closing(tokens, 0) == len(tokens) - 1:
        if tokens[-1].kind != CLOSING[tokens[0].kind]:
            raise Unreadable("these brackets do not match", tokens[-1].start)
        return tokens[1:-1]
    return None


def _factored(tokens: list[Token]) -> tuple[Cell, Cell, Cell]:
    """The list itself, and any factor before or after it, as in `(2, 5)/7`."""
    if split(tokens, (",", ";"))[1]:
        return [], tokens, []
    index, lists = 0, []
    while index < len(tokens):
        end = _closing(tokens, index)
        is_call = index > 0 and tokens[index - 1].kind == "function"
        if not is_call and any(t.kind in (",", ";") for t in tokens[index:end]):
            lists.append((index, end + 1))
        index = end + 1
    if len(lists) != 1:
        return [], tokens, []
    [(start, end)] = lists
    before, after = tokens[:start], tokens[end:]
    if len(split(before[1:] + after, ("+", "-"))[0]) > 1:
        raise Unreadable("work this out to one list of entries", tokens[start].start)
    if before and before[-1].kind in _ENDS:
        before = [*before, before[-1]._replace(kind="*")]
    return before, tokens[start:end], after


def _bracketed(cell: Cell) -> Cell:
    return [cell[0]._replace(kind="("), *cell, cell[-1]._replace(kind=")")] if cell else cell


def _grid(tokens: list[Token], text: str, decimal_commas: bool) -> Grid:
    if decimal_commas:
        tokens = [
            t._replace(kind="decimal") if _is_decimal_comma(tokens, i) else t
            for i, t in enumerate(tokens)
        ]
    for _ in range(4):  # np.array([...]) has a pair to spare
        if (inside := _unwrapped(tokens)) is None:
            break
        tokens = inside
    rows = _pieces(tokens, ";") or _lines(tokens, text)
    if len(rows) == 1:
        cells = _cells(tokens)
        inner = [_unwrapped(cell) for cell in cells]
        if all(row is not None for row in inner) and any(_is_row(cell) for cell in cells):
            rows = [row or [] for row in inner]
    grid = [_cells(_unwrapped(row) or row if _is_row(row) else row) for row in rows]
    return [
        [[t._replace(kind=",") if t.kind == "decimal" else t for t in c] for c in r] for r in grid
    ]


def _is_row(cell: Cell) -> bool:
    """Whether these are a row in brackets, and not one entry in brackets."""
    inside = _unwrapped(cell)
    return inside is not None and (cell[0].kind == "[" or len(_cells(inside)) > 1)


def _is_decimal_comma(tokens: list[Token], i: int) -> bool:
    """Whether this comma has a whole number hard against each side, and is alone between them."""
    if not 0 < i < len(tokens) - 1 or tokens[i].kind != ",":
        return False
    before, comma, after = tokens[i - 1 : i + 2]
    is_tight = before.end == comma.start and comma.end == after.start
    in_run = (
        i + 3 < len(tokens) and tokens[i + 2].kind == "," and tokens[i + 3].start == after.end + 1
    )
    follows = i > 2 and tokens[i - 2].kind == "," and tokens[i - 2].end == before.start
    return (
        is_tight and before.text.isdigit() and after.text.isdigit() and not in_run and not follows
    )


def _pieces(tokens: list[Token], separator: str) -> list[Cell]:
    pieces, found = split(tokens, (separator,))
    return (pieces if pieces[-1] else pieces[:-1]) if found else []


def _lines(tokens: list[Token], text: str) -> list[Cell]:
    """Rows on lines of their own."""
    return _cut(tokens, lambda a, b, _: a.kind in _ENDS and "\n" in text[a.end : b.start])


def _cells(tokens: list[Token]) -> list[Cell]:
    return _pieces(tokens, ",") or _cut(tokens, _starts_entry)


def _starts_entry(before: Token, token: Token, after: Token | None) -> bool:
    """Whether only a space, or `][`, parts two entries: `[1 -2 3]` has three, `[1 - 2]` one."""
    is_tight = before.end == token.start and (before.kind, token.kind) != ("]", "[")
    if before.kind not in _ENDS or is_tight:
        return False
    if token.kind in ("+", "-"):
        return after is not None and after.start == token.end
    return token.kind in ("number", "fraction", "name", "function", "(", "[")


def _cut(tokens: list[Token], is_gap: Callable[[Token, Token, Token | None], bool]) -> list[Cell]:
    pieces, depth = [tokens[:1]], 0
    for index, (before, token) in enumerate(pairwise(tokens), start=2):
        depth += before.nesting
        if depth == 0 and is_gap(before, token, tokens[index] if index < len(tokens) else None):
            pieces.append([])
        pieces[-1].append(token)
    return pieces


def _require_order(cells: list[Cell]) -> None:
    """Refuse labels that are out of order, since entries count by their place."""
    labels = [cell[0] for cell in cells if len(cell) > 2 and cell[1].kind in ("=", "≈")]
    for a, b in pairwise(labels):
        if (len(a.text), a.text) > (len(b.text), b.text):
            raise Unreadable("give the entries in order, with no names", b.start)
