"""The Memory pane as an outline, and arranging by keyboard."""

import pytest

from tests.review.test_arranging import NOTES, sections
from tests.support.agents import ClaudeProject, codex_summary
from tests.support.console import in_event_loop, operating

SIZE = (80, 24)


@pytest.fixture
def notes(ws):
    ws.reviewed(NOTES.replace("are short", "are **short**"))
    return ws


async def go_to(operator, words):
    rows = operator.state.pane.rows
    await operator.press("g", *"j" * next(n for n, row in enumerate(rows) if words in row.title))


@in_event_loop
async def test_entries_are_moved_added_and_renamed_in_the_outline(notes, open_backend):
    async with operating(open_backend(), SIZE) as operator:
        await operator.press("5", "-")
        assert "Reports are short." in operator.screen and "**" not in operator.screen
        await go_to(operator, "wiki")
        await operator.press("[", "a")
        await operator.press(*"The docs are on ash.", "ctrl+s")
        await operator.press(">")
        await operator.press(*"tone", "enter")
        await go_to(operator, "Hosts")
        await operator.press("e")
        await operator.press(*"Machines", "enter")
        await operator.press("]")
        assert operator.state.pane.current.title == "Machines"
    assert notes.read() == (
        "# Memory\n\n## Rules\n- Reports are **short**.\n\n### Tone\nBe plain.\n- The docs are on ash.\n\n"
        "## Machines\n- The wiki is on elm.\n- gate-1 is the bastion.\n  - It takes only keys.\n"
    )
    assert notes.waiting() == []


@in_event_loop
async def test_a_closed_section_is_forgotten_only_once_that_is_confirmed(notes, open_backend):
    async with operating(open_backend(), SIZE) as operator:
        await operator.press("5")
        await go_to(operator, "Hosts")
        await operator.press("enter", "r")
        assert "Forget 3 items?" in operator.screen and "wiki" in notes.read()
        await operator.press("y")
    assert "Hosts" not in notes.read()


@in_event_loop
async def test_a_file_at_twice_its_limit_fits_in_a_few_keys(ws, open_backend):
    ws.reviewed(text := sections(12, 40))
    async with operating(open_backend(), SIZE) as operator:
        await operator.press("5")
        assert "200%" in operator.screen or "201%" in operator.screen
        assert [row.title for row in operator.state.pane.rows if row.kind == "cut"][
            1
        ] == "in the prompt again"
        await operator.press("F")
        await operator.sees("After")
        await operator.press("space", "space", "y")
        assert "Fitted" in operator.message and not [
            row for row in operator.state.pane.rows if row.kind == "cut"
        ]
    every = "".join(path.read_text() for path in ws.root.rglob("*.md"))
    assert len(ws.read()) < 12_000 and set(text.splitlines()) <= set(every.splitlines())


@in_event_loop
async def test_all_that_is_cut_can_be_marked(ws, open_backend):
    ws.reviewed(sections(12, 40))
    cut = sum(row["cut"] for row in ws.entries())
    async with operating(open_backend(), SIZE) as operator:
        await operator.press("5", "/", *"flag:cut", "enter", "*")
        assert len(operator.state.pane.marks) == cut > 200


async def capture_for_every_agent(backend, text):
    async with operating(backend, SIZE) as operator:
        await operator.press("c")
        await operator.press(*text, "ctrl+s")
        await operator.sees("No agent here recalls drafts")
        await operator.press("enter")


@in_event_loop
async def test_a_captured_fact_is_offered_to_the_files_that_work(home, agents, open_backend):
    ClaudeProject(home).remember("van", "The van is parked in Leeds.")
    codex_summary(home, "Use pnpm.")
    agents.keep_all()
    await capture_for_every_agent(open_backend(), "The van is blue.")
    texts = [(home / name).read_text() for name in (".claude/CLAUDE.md", ".codex/AGENTS.md")]
    assert (texts, agents.changes(), agents.waiting("drafts")) == (["- The van is blue.\n"] * 2, [], [])
