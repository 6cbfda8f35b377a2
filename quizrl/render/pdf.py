"""PDF from Typst templates."""

import json
from collections.abc import Iterable
from contextlib import suppress
from functools import cache
from pathlib import Path
from threading import Lock

import pypdfium2
from typst import Compiler, Fonts, TypstError

from quizrl.errors import InputError
from quizrl.files import bundled
from quizrl.render.typst_math import string

_TYPST = Lock()  # a compiler takes one document at a time, and the server has threads


@cache
def _compiler(system_fonts: bool) -> Compiler:
    fonts = Fonts(include_system_fonts=system_fonts)
    return Compiler(
        root=bundled("templates"), font_paths=fonts, ignore_system_fonts=not system_fonts
    )


def _compile(source: str) -> bytes:
    """PDF/A refuses a character that no font has, which would otherwise print as a box."""

    def attempt(system_fonts: bool) -> bytes:
        with _TYPST:
            pdf = _compiler(system_fonts).compile(
                source.encode(), pdf_standards=["a-2b"], timestamp=0, pdf_tags=False
            )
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
