import re
from pathlib import Path

import pytest

from scripts import reference

PROJECT = Path(__file__).parent.parent
PAGES = [PROJECT / "README.md", *sorted((PROJECT / "docs").glob("*.md"))]


def test_the_generated_pages_are_current():
    assert [path.name for path, text in reference.pages() if path.read_text() != text] == []


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere_and_the_readme_lists_every_page(page):
    targets = re.findall(r"\]\((?!https?:)([^)#]+)", page.read_text())
    assert [target for target in targets if not (page.parent / target).exists()] == []
    assert page == PAGES[0] or f"docs/{page.name}" in PAGES[0].read_text()
