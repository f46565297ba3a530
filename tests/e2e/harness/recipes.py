"""The manual's code blocks, as a reader would copy them."""

from markdown_it import MarkdownIt

from harness.paths import ROOT


def code_blocks(page):
    """(language, text) for each block. `page` is relative to the repository."""
    tokens = MarkdownIt().parse((ROOT / page).read_text())
    return [(token.info, token.content) for token in tokens if token.type in ("fence", "code_block")]
