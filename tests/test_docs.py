"""The README and the manual hold together: their links lead somewhere, and every page can be found."""

import re
from collections.abc import Iterator
from pathlib import Path
from urllib.parse import unquote, urlsplit

import pytest
from markdown_it import MarkdownIt

ROOT = Path(__file__).resolve().parent.parent
MANUAL = sorted((ROOT / "docs").rglob("*.md"))
PAGES = [ROOT / "README.md", ROOT / "CHANGELOG.md", *MANUAL]
MARKDOWN = MarkdownIt().enable("table")


def anchors(page: Path) -> set[str]:
    """The anchors that GitHub gives a page's headings. A repeated heading is reached only the first time."""
    tokens = MARKDOWN.parse(page.read_text(encoding="utf-8"))
    headings = [tokens[index + 1].content for index, token in enumerate(tokens) if token.type == "heading_open"]
    return {re.sub(r"[^\w\- ]", "", heading.lower()).replace(" ", "-") for heading in headings}


def relative_links(page: Path) -> Iterator[tuple[Path, str]]:
    """The file and the anchor of each link or picture that stays within the repository."""
    for block in MARKDOWN.parse(page.read_text(encoding="utf-8")):
        for token in block.children or []:
            if token.type in ("link_open", "image"):
                url = urlsplit(str(token.attrGet("href") or token.attrGet("src")))
                if not url.scheme:
                    yield (page.parent / unquote(url.path)).resolve() if url.path else page, unquote(url.fragment)


def broken_links(page: Path) -> list[str]:
    return [
        f"{target.name}#{anchor}"
        for target, anchor in relative_links(page)
        if not target.exists() or (anchor and anchor not in anchors(target))
    ]


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_every_relative_link_and_anchor_resolves(page):
    assert broken_links(page) == []


def test_the_readme_lists_every_page_of_the_manual():
    assert set(MANUAL) - {target for target, _ in relative_links(ROOT / "README.md")} == set()


def test_a_missing_file_picture_or_heading_is_found(tmp_path):
    page = tmp_path / "page.md"
    page.write_text(
        "# A speaker's `grade`\n\n[here](#a-speakers-grade) [no heading](#gone) ![no picture](gone.png)\n\n"
        "| In a table |\n|---|\n| [no page](gone.md) `[code](ignored.md)` [outside](https://example.com/#x) |\n",
        encoding="utf-8",
    )
    assert broken_links(page) == ["page.md#gone", "gone.png#", "gone.md#"]
