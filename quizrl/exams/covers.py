"""A course's own cover: Markdown, or the pages of a PDF."""

from base64 import b64decode, b64encode
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from quizrl.bank.figures import with_figures
from quizrl.errors import InputError
from quizrl.files import YamlDocument, decode, read_bytes
from quizrl.render.pdf_pages import pictures, trimmed
from quizrl.render.typst_markup import typst

MAX_COVER_BYTES = 2_000_000
MAX_COVER_PAGES = 4
MAX_COVER_TEXT = 10_000

_TEXT_FILES = (".md", ".markdown", ".txt")
_OTHER_FILES = (".doc", ".docx", ".odt", ".rtf", ".pages", ".tex", ".png", ".jpg", ".jpeg", ".html")


class Cover(NamedTuple):
    """Markdown or a PDF. With neither, the paper has no cover."""

    text: str = ""  # Markdown
    encoded_pdf: str = ""  # in base64, as exam.db keeps it

    @property
    def pdf(self) -> bytes:
        return b64decode(self.encoded_pdf)

    @property
    def pictures(self) -> Sequence[str]:
        """The PDF's pages, each as the address of an image that a page holds in itself."""
        found = pictures(self.pdf) if self.encoded_pdf else []
        return [f"data:image/png;base64,{b64encode(x).decode()}" for x in found]


def read_cover(typed: str, folder: Path) -> Cover:
    """From a blueprint's `cover`, which is Markdown, or names a file in this folder."""
    name = typed.strip()
    suffix = "" if "\n" in name else Path(name).suffix.lower()
    if suffix in _OTHER_FILES:
        raise InputError(f"{name} cannot be a cover. Save it as a PDF, and name that.")
    if suffix == ".pdf":
        data = _file(name, folder)
        try:
            return Cover(encoded_pdf=b64encode(trimmed(data, MAX_COVER_PAGES)).decode())
        except InputError as error:
            raise InputError(f"{name}: {error}") from None
    text = typed
    if suffix in _TEXT_FILES:
        document = YamlDocument(decode(_file(name, folder), name), name, {(): 0}, blocks={()})
        text = with_figures(document, _path(name, folder).parent, folder).data
    if len(text) > MAX_COVER_TEXT:
        raise InputError(f"it has more than {MAX_COVER_TEXT:,} characters. Give a PDF instead.")
    text = "\n".join(text.splitlines()).strip()
    typst(text)  # so that a bad formula is told at the cover's line
    return Cover(text)


def _path(name: str, folder: Path) -> Path:
    return folder / name.replace("\\", "/")


def _file(name: str, folder: Path) -> bytes:
    path = _path(name, folder)
    if not path.resolve().is_relative_to(folder.resolve()):
        raise InputError(f"{name} is outside the blueprint's folder. Copy it there.")
    if not path.is_file():
        raise InputError(f"there is no file {path}. Its name is relative to the blueprint.")
    return read_bytes(path, MAX_COVER_BYTES)
