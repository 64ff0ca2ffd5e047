import re
from pathlib import Path

import pytest

from scripts import reference

PROJECT = Path(__file__).parent.parent
PAGES = [
    PROJECT / "README.md",
    PROJECT / "CHANGELOG.md",
    *sorted((PROJECT / "docs").rglob("*.md")),
    PROJECT / "tests/benchmarks/README.md",
]


def test_the_generated_pages_are_current():
    assert [path.name for path, text in reference.pages() if path.read_text() != text] == []


def anchors(page):
    headings = re.findall(r"^#+ (.+)", page.read_text(), re.MULTILINE)
    return {heading.lower().replace(" ", "-").replace("'", "") for heading in headings}


@pytest.mark.parametrize("page", PAGES, ids=lambda page: str(page.relative_to(PROJECT)))
def test_links_lead_somewhere_and_the_readme_lists_every_page(page):
    for name, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)", page.read_text()):
        target = page.parent / name if name else page
        assert target.exists() and (not anchor or anchor in anchors(target)), (name, anchor)
    assert page == PAGES[0] or str(page.relative_to(PROJECT)) in PAGES[0].read_text()
