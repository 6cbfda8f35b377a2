"""Excel workbooks. Text stays text in both directions."""

import warnings
from collections.abc import Iterable, Sequence
from contextlib import closing
from io import BytesIO
from itertools import islice
from pathlib import Path
from typing import Any
from zipfile import ZipFile

from quizrl.errors import InputError

MAX_UNPACKED = 300_000_000
MAX_CELLS = 5_000_000


def read_workbook(data: bytes, source: str) -> dict[str, list[list[str]]]:
    """Each visible sheet's rows. A formula gives its value or, with none, what was typed."""
    try:
        if sum(member.file_size for member in ZipFile(BytesIO(data)).infolist()) > MAX_UNPACKED:
            raise InputError(f"it unpacks to more than {MAX_UNPACKED // 1_000_000} MB")
        typed = _sheets(data, values=False)
        if not any(x[:1] == "=" for rows in typed.values() for row in rows for x in row):
            return typed
        values = _sheets(data, values=True)
    except Exception as error:  # a damaged workbook can raise nearly anything
        remedy = "Save it again as .xlsx or CSV, with no password."
        raise InputError(f"{source} cannot be read: {error}. {remedy}") from None
    return {
        name: [
            [
                x if not value or value.startswith("#") else value
                for x, value in zip(*pair, strict=True)
            ]
            for pair in zip(rows, values[name], strict=True)
        ]
        for name, rows in typed.items()
    }


def _sheets(data: bytes, values: bool) -> dict[str, list[list[str]]]:
    import openpyxl  # slow to import

    sheets, count = dict[str, list[list[str]]](), 0
    with warnings.catch_warnings(action="ignore"):  # of styles and extensions that it drops
        book: Any = openpyxl.load_workbook(BytesIO(data), read_only=True, data_only=values)
        with closing(book):
            for sheet in (x for x in book.worksheets if x.sheet_state == "visible"):
                sheet.reset_dimensions()
                for row in islice(sheet.iter_rows(values_only=True), 2**20):
                    sheets.setdefault(sheet.title, []).append(list(map(_text, row)))
                    if (count := count + len(row)) > MAX_CELLS:
                        raise InputError(f"it has more than {MAX_CELLS:,} cells")
    return sheets


def _text(value: object) -> str:
    if isinstance(value, float):
        return f"{value:.15g}"
    return "" if value is None else str(value)


def write_workbook(
    path: Path, rows: Iterable[Sequence[str | float]], widths: Sequence[int], numbers: bool = False
) -> None:
    """One sheet under a bold header. Unless it is for `numbers`, even its empty cells are text."""
    import xlsxwriter  # slow to import

    output = BytesIO()
    with xlsxwriter.Workbook(output, {"in_memory": True}) as book:
        sheet, bold = book.add_worksheet(), book.add_format({"bold": True, "num_format": "@"})
        text = book.add_format({"num_format": "@"})
        for column, width in enumerate(widths):
            sheet.set_column(column, column, width, None if numbers else text)
        sheet.freeze_panes(1, 0)
        for line, row in enumerate(rows):
            for column, cell in enumerate(row):
                if not isinstance(cell, str):
                    sheet.write_number(line, column, cell)
                elif cell or not numbers:
                    sheet.write_string(line, column, cell, text if line else bold)
    path.write_bytes(output.getvalue())
