"""A document's paragraphs as one text."""

from collections.abc import Iterable


def join_paragraphs(paragraphs: Iterable[str]) -> str:
    """A blank line ends a phrase, so a paragraph that carries on a sentence gets none.

    >>> join_paragraphs(["Stations", "", "We can meet there", "and have tea."])
    'Stations\\n\\nWe can meet there\\nand have tea.'
    """
    pieces: list[str] = []
    for paragraph in filter(None, map(str.strip, paragraphs)):
        pieces += ["\n" if pieces and carries_on(pieces[-1], paragraph) else "\n\n", paragraph]
    return "".join(pieces[1:])


def carries_on(line: str, following: str) -> bool:
    """Whether the next line goes on with this one's phrase. Single words on lines of their own are a list."""
    return following[:1].islower() and len(line.split(maxsplit=1)) > 1
