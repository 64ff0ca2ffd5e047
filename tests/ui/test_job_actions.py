from reclaw_tui.demo.channels import write_channels
from tests.support import host as sample
from tests.support.console import in_event_loop, operating

ACTIVE = "procedure-1793534369610-9qft"


@in_event_loop
async def test_a_sync_drafts_and_accepting_writes_the_note(host, open_backend):
    write_channels(host.root)
    backend = open_backend()
    waiting = backend.counts()["drafts"]
    async with operating(backend) as operator:
        await operator.press("4", "S")
        await operator.sees("Drafted")
        assert operator.state.pane.count > waiting
        await operator.press("a")
    assert any(
        "## Session Sync" in path.read_text() for path in (host.root / "workspace/memory").glob("*.md")
    )


@in_event_loop
async def test_what_was_said_on_a_channel_is_found_in_memory(host, open_backend):
    write_channels(host.root)
    async with operating(open_backend()) as operator:
        await operator.press("5", *"/channel:discord", "enter")
        await operator.until(lambda: operator.state.pane.rows)
        assert {item.kind for item in operator.state.pane.rows} == {"message"}


@in_event_loop
async def test_mining_on_a_key_updates_the_line_of_stats(host, backend):
    async with operating(backend) as operator:
        await operator.press("4")
        await operator.sees("2 active · 5 pending")
        await operator.press("M")
        await operator.press("j")
        await operator.sees("2 active · 6 pending")


@in_event_loop
async def test_reopening_a_quarantined_procedure_never_makes_it_active(host, backend):
    path = host.memory_path(ACTIVE)
    async with operating(backend) as operator:
        await operator.press("4", *"/status:all gateway", "enter", "Q")
        assert "Quarantined in review" in path.read_text()
        await operator.press("x")
    assert "status: pending_review" in path.read_text()


@in_event_loop
async def test_a_procedure_is_edited_step_by_step(host, backend):
    async with operating(backend) as operator:
        await operator.press("4", *f"/{sample.WRITTEN_DEPLOY}", "enter", "e")
        await operator.press("d", "s")
    assert "Check the migrations" not in host.memory_path(sample.WRITTEN_DEPLOY).read_text()


@in_event_loop
async def test_any_row_leads_to_what_happened_around_it(host, backend):
    async with operating(backend) as operator:
        await operator.press("h")
        await operator.sees("What else happened")
        await operator.sees("> 04:47:09 capture")
