"""Every relative link in the manual leads to a file, and every anchor to a heading."""

import re

import pytest
from markdown_it import MarkdownIt

from harness.paths import ROOT

PAGES = sorted([*ROOT.glob("*.md"), *ROOT.glob("docs/*.md")])


def tokens(page):
    return MarkdownIt().enable("table").parse(page.read_text())


def anchors(page):
    """As GitHub makes them of the headings."""
    found = tokens(page)
    headings = [text.content for opening, text in zip(found, found[1:]) if opening.type == "heading_open"]
    return {re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings}


def links(page):
    """(file, anchor) for each relative link and image."""
    inline = [child for token in tokens(page) for child in token.children or ()]
    for target in filter(None, (child.attrGet("href") or child.attrGet("src") for child in inline)):
        if "://" not in target:
            path, _, anchor = target.partition("#")
            yield (page.parent / path).resolve() if path else page, anchor


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_and_anchors_resolve(page):
    for file, anchor in links(page):
        assert file.exists()
        assert not anchor or anchor in anchors(file), file


def test_the_readme_links_to_every_page():
    assert set(PAGES) - {file for file, _ in links(ROOT / "README.md")} == {ROOT / "README.md"}


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_no_merge_conflict_is_left(page):
    assert not re.search(r"^(<{7}|>{7}) ", page.read_text(), re.MULTILINE)


def test_the_manual_stays_short():
    assert sum(len(page.read_text().split()) for page in PAGES if page.name != "CHANGELOG.md") <= 16000
