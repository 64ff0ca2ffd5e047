"""Repeats, later notes and suggestions, by keyboard."""

from tests.review.test_judgement import FACT, REWORDED
from tests.support.console import in_event_loop, operating

SIZE = (100, 30)


@in_event_loop
async def test_one_key_keeps_a_wording_and_retires_the_rest(ws, open_backend):
    ws.reviewed(before := f"- Otters float.\n- {FACT}\n")
    draft = ws("remember", "--json", REWORDED).json["id"]
    async with operating(open_backend(), SIZE) as operator:
        await operator.press("1", "/", *"quokka", "enter", "=")
        await operator.sees("These go")
        await operator.press("y")
        assert (ws.read(), operator.state.backend.counts()["drafts"]) == ("- Otters float.\n", 0)
        await operator.press("u")
    assert (ws.read(), ws("show", draft, "--json").json["status"]) == (before, "pending")


@in_event_loop
async def test_later_notes_open_side_by_side_and_the_old_entry_can_go(ws, open_backend):
    ws.write("- Parcels go with Kestrel.\n")
    ws.write(
        "## Shipping\n- Dropped Kestrel for good.\n- Larkspur collects at noon.\n", "memory/2026-11-01.md"
    )
    async with operating(open_backend(), SIZE) as operator:
        await operator.press("0", "G")
        await operator.sees("Parcels go with Kestrel.")
        await operator.press("l")
        await operator.sees("Larkspur collects at noon.")
        await operator.press("r")
    assert "Kestrel" not in ws.read()


@in_event_loop
async def test_a_suggestion_that_is_unticked_is_left(ws, open_backend):
    ws.write("- HEARTBEAT_OK\n- You're absolutely right!\n- Otters float.\n")
    async with operating(open_backend(), SIZE) as operator:
        await operator.press("0", "s")
        await operator.sees("[x] HEARTBEAT_OK")
        await operator.press("j", "space")
        await operator.sees("[ ] HEARTBEAT_OK")
        await operator.press("y")
    assert ws.read() == "- HEARTBEAT_OK\n- Otters float.\n"


@in_event_loop
async def test_a_logs_repeats_have_their_own_reason_which_is_shown_whole(ws, open_backend):
    ws.reviewed("- Otters float.\n")
    ws.write("## Cron\n" + "- Chargebacks: none seen.\n" * 30, "memory/2026-11-01.md")
    async with operating(open_backend(), (60, 14)) as operator:
        await operator.press("0", "s")
        await operator.sees("Reject 29: log (lines that")
        await operator.sees("for word)")
        await operator.press("j")
        await operator.sees(">   [x] x29 Chargebacks")
