"""Tables in and out as CSV, however a spreadsheet saved them."""

import csv
import io
import re
import unicodedata
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path

from quizrl.errors import InputError
from quizrl.files import read_text

MAX_TITLE_ROWS = 20

# Headers of a column that says who a row is about, the surest first.
ID_HEADERS = (
    "studentid", "id", "idnumber", "studentnumber", "sid", "student", "username", "login", "copy",
    "email", "emailaddress",
)  # fmt: skip

_CONTROLS = re.compile(r"[\x00-\x08\x0e-\x1f\x7f\u200b\ufeff]")
_FORMULA_STARTS = tuple("=+-@＝＋－＠\t\r\n")


@dataclass(frozen=True)
class Table:
    source: str
    header: list[str]
    rows: list[tuple[int, list[str]]]  # each with its line, and at least as long as the header

    def column(self, names: Iterable[str]) -> int | None:
        """The place of the first of these headers that the table has."""
        folded = [fold(title) for title in self.header]
        return next((folded.index(name) for name in names if name in folded), None)


def fold(title: str) -> str:
    """A header without its case, spaces and punctuation."""
    return re.sub(r"[\W_]", "", title).casefold()


def read_table(path: Path, is_header: Callable[[list[str]], bool], wanted: str) -> Table:
    """The table under the first row that is a header, by the separator that makes it one."""
    text = read_text(path)
    best: Table | None = None
    for separator in ",;\t|":
        reader = csv.reader(io.StringIO(text, newline=""), delimiter=separator, strict=True,
                            skipinitialspace=True)  # fmt: skip
        filled = (
            (reader.line_num, [_cell(c) for c in row])
            for row in reader
            if "".join(row).strip(" \t`")
        )
        header = None
        try:
            top = zip(range(MAX_TITLE_ROWS), filled, strict=False)
            header = next((row for _, (_, row) in top if is_header(list(map(fold, row)))), None)
            if header and (best is None or len(header) > len(best.header)):
                padded = [(line, row + [""] * (len(header) - len(row))) for line, row in filled]
                best = Table(str(path), header, [r for r in padded if r[1] != header])
        except csv.Error as error:
            if header:
                remedy = "Look for a quotation mark that is not closed."
                raise InputError(f"{path}, line {reader.line_num}: {error}. {remedy}") from None
    if best is None:
        raise InputError(f"{path} has no header row. It needs {wanted}.")
    return best


def _cell(text: str) -> str:
    text = unicodedata.normalize("NFC", _CONTROLS.sub("", text)).strip()
    return text[1:] if text[:1] == "'" and text[1:].startswith(_FORMULA_STARTS) else text


def as_text(cell: str) -> str:
    """A user's text, so that no spreadsheet runs it as a formula."""
    return "'" + cell if cell.startswith(_FORMULA_STARTS) else cell


def write_table(rows: Iterable[Sequence[str]]) -> str:
    output = io.StringIO()
    csv.writer(output, lineterminator="\n").writerows(rows)
    return output.getvalue()
