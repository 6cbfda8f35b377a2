"""Prints docs/families.md from the bank: python docs/families.py > docs/families.md"""

from collections.abc import Iterator

from quizrl.bank import Family, catalog

HEAD = """# Families

This page is written by `docs/families.py`. `quizrl solve FAMILY` explains the optional givens,
and [the bank](bank.md) has the conventions and the limits."""


def row(family: type[Family]) -> str:
    givens = family.givens().values()
    needed = "; ".join(f"`{g.name.rstrip('_')}`: {g.meaning}" for g in givens if not g.default)
    optional = ", ".join(f"`{g.name.rstrip('_')}`" for g in givens if g.default)
    cells = (f"`{family.id}`", family.title, str(family.minutes), needed, optional)
    return "| " + " | ".join(cell.replace("|", "\\|").replace("*", "\\*") for cell in cells) + " |"


def lines() -> Iterator[str]:
    yield HEAD
    for topic in catalog.topics():
        yield f"\n## {topic}\n"
        yield "| Family | Title | Minutes | Needs | Optional |\n|---|---|--:|---|---|"
        yield from (row(catalog.load(name)) for name in catalog.family_ids(topic))


if __name__ == "__main__":
    print(*lines(), sep="\n")
