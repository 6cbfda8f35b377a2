"""PDF from Typst templates."""

import json
from collections.abc import Iterable
from contextlib import suppress
from functools import cache
from pathlib import Path

import pypdfium2
from typst import Compiler, Fonts, TypstError

from quizrl.bank import Figure
from quizrl.errors import InputError
from quizrl.files import bundled
from quizrl.render.diagrams import drawing
from quizrl.render.typst_markup import typst, width_of
from quizrl.render.typst_math import string

_TEXT_WIDTH, _EM = 487, 10.5  # in points, on A4


@cache
def _compiler(system_fonts: bool) -> Compiler:
    fonts = Fonts(include_system_fonts=system_fonts)
    return Compiler(
        root=bundled("templates"), font_paths=fonts, ignore_system_fonts=not system_fonts
    )


def _compile(source: str) -> bytes:
    """PDF/A refuses a character that no font has, which would otherwise print as a box."""

    def attempt(system_fonts: bool) -> bytes:
        compiler = _compiler(system_fonts)
        pdf = compiler.compile(source.encode(), pdf_standards=["a-2b"], timestamp=0, pdf_tags=False)
        assert isinstance(pdf, bytes)
        return pdf

    with suppress(TypstError):
        return attempt(system_fonts=False)
    try:
        return attempt(system_fonts=True)
    except TypstError as error:
        remedy = (
            "Install a font for that script, such as one of the Noto fonts, or use --format html."
        )
        raise InputError(f"the PDF cannot be made: {error.message}. {remedy}") from None


def pdf(template: str, **data: object) -> bytes:
    """What the template's `render` makes of plain data."""
    raw = json.dumps(data).replace("`", r"\u0060")  # nothing else can end raw text
    return _compile(f'#import "{template}": render\n#render(json(bytes(`{raw}`.text)))')


def diagram(figure: Figure) -> dict[str, object]:
    """A figure as the templates take it. It is beside its table if its labels then have 8 pt."""
    drawn, table_width = drawing(figure), width_of(figure.table)
    room = _TEXT_WIDTH - _EM * (table_width + 1)
    is_beside = room >= 0.8 * drawn.width
    is_halved = not is_beside and room > _EM * (table_width + 2)
    return {
        "svg": drawn.svg,
        "width": drawn.width,
        "legend": typst(figure.legend),
        "room": room if is_beside else None,
        "tables": list(map(typst, _halves(figure.table) if is_halved else [figure.table])),
    }


def _halves(table: str) -> list[str]:
    """A long table as two, to leave room to work. A row with an empty first cell begins neither."""
    lines = table.splitlines()
    header, rows = lines[:2], lines[2:]
    starts = [i for i, row in enumerate(rows) if i and not row.startswith("|  |")]
    if len(rows) < 6 or not starts or not all(line.startswith("|") for line in lines):
        return [table]
    cut = min(starts, key=lambda i: abs(2 * i - len(rows) - 0.5))
    return ["\n".join(header + half) for half in (rows[:cut], rows[cut:])]


@cache
def can_print(text: str) -> bool:
    """Whether the fonts on this machine have every character of the text."""
    try:
        return text.isascii() or bool(_compile(f"#{string(text)}"))
    except InputError:
        return False


def merge(paths: Iterable[Path], target: Path) -> None:
    """All in one PDF. Each has an even number of pages, so that two-sided printing parts them."""
    with pypdfium2.PdfDocument.new() as merged:
        for path in paths:
            with pypdfium2.PdfDocument(path.read_bytes()) as single:
                merged.import_pages(single)
                if len(single) % 2:
                    merged.new_page(*single.get_page_size(0)).close()
        with target.open("wb") as file:
            merged.save(file)
