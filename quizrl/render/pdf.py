"""PDF from Typst templates, and which text their fonts can print."""

import json
import shutil
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import cache
from pathlib import Path
from tempfile import TemporaryDirectory
from threading import Lock

from typst import Compiler, Fonts, TypstError

from quizrl.errors import InputError
from quizrl.files import bundled
from quizrl.render import images
from quizrl.render.typst_math import string

_TYPST = Lock()  # a compiler takes one document at a time, and the server has threads


@cache
def _compiler(system_fonts: bool) -> Compiler:
    fonts = Fonts(include_system_fonts=system_fonts)
    return Compiler(
        root=bundled("templates"), font_paths=fonts, ignore_system_fonts=not system_fonts
    )


@contextmanager
def _root(source: str) -> Iterator[Path]:
    """The one folder that Typst may read: the templates, and any figures of the source."""
    if not images.names_in(source):
        yield bundled("templates")
        return
    with TemporaryDirectory() as folder:
        for template in bundled("templates").glob("*.typ"):
            shutil.copyfile(template, Path(folder, template.name))
        images.save(source, Path(folder))
        yield Path(folder)


def _compile(source: str) -> bytes:
    """PDF/A refuses a character that no font has, which would otherwise print as a box."""

    def attempt(system_fonts: bool) -> bytes:
        with _TYPST, _root(source) as root:
            pdf = _compiler(system_fonts).compile(
                source.encode(), root=root, pdf_standards=["a-2b"], timestamp=0, pdf_tags=False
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


def svg_as_pdf(svg: str) -> bytes:
    """On a page of just its size."""
    page = "#set page(width: auto, height: auto, margin: 0pt)"
    return _compile(f'{page}\n#image(bytes({string(svg)}), format: "svg")')


@cache
def can_print(text: str) -> bool:
    """Whether the fonts on this machine have every character of the text."""
    try:
        return text.isascii() or bool(_compile(f"#{string(text)}"))
    except InputError:
        return False


def printable(text: str) -> str:
    """The text on one line, with ? for each character that no font here has."""
    text = "".join(x if x.isprintable() else " " for x in text)
    return text if can_print(text) else "".join(x if can_print(x) else "?" for x in text)
