"""A plain document of Markdown, figures and plots, as HTML or PDF."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import TypeAlias

from quizrl.bank import Figure


@dataclass(frozen=True)
class Heading:
    text: str  # Markdown


@dataclass(frozen=True)
class Plot:
    svg: str
    description: str


Block: TypeAlias = str | Heading | Figure | Plot


def as_html(title: str, blocks: Sequence[Block]) -> str:
    from quizrl.render.pages import page  # slow to import

    return page("document.html", title=title, blocks=_tagged(blocks))


def as_pdf(title: str, blocks: Sequence[Block], paper: str = "a4") -> bytes:
    from quizrl.render.pdf import pdf  # slow to import

    return pdf("document.typ", title=title, blocks=_tagged(blocks), paper=paper)


def _tagged(blocks: Sequence[Block]) -> list[tuple[str, Block]]:
    return [(type(block).__name__, block) for block in blocks]
