import pytest

from reclaw_tui.model.items import QUEUES
from reclaw_tui.ui.input.actions import ACTIONS
from reclaw_tui.ui.state import pane as pane_module
from tests.support import host as sample
from tests.support.console import in_event_loop, operating
from tests.support.host import write_settings


@in_event_loop
async def test_every_action_has_a_handler(backend):
    async with operating(backend) as operator:
        assert operator.controller._handlers.table.keys() == ACTIONS.keys()


@in_event_loop
async def test_every_item_can_be_decided_by_key_and_all_of_it_undone(host, backend):
    before = host.state()
    async with operating(backend) as operator:
        for number, pane in enumerate(QUEUES, 1):
            await operator.press(str(number))
            turns = ["n", "o", "m ctrl+s", "b", "d"] if pane == "conflicts" else ["a", "r", "d"]
            for turn in range(backend.counts()[pane]):
                assert len(operator.state.pane.rows) == backend.counts()[pane]
                duplicate = "duplicate" in operator.state.pane.current.flags
                await operator.press(*("r" if duplicate else turns[turn % len(turns)]).split())
                while operator.controller.dialog:
                    await operator.press("y")
        assert sum(backend.counts().values()) == 0
        await operator.sees("0 to go")
        await operator.press(*"u" * len(backend.journal.history.steps()))
    assert host.state() == before


@in_event_loop
async def test_a_decision_moves_on_and_undo_comes_back(host, backend):
    async with operating(backend) as operator:
        await operator.press("j", "r")
        assert operator.current == sample.PIN
        await operator.sees('Rejected "Waiting on the vendor for a licence file."')
        await operator.press("3", "u")
        assert operator.current == sample.VENDOR
        await operator.press("U")
    assert host.draft(sample.VENDOR)["status"] == "rejected"


@in_event_loop
async def test_a_flagged_row_needs_another_key(host, backend):
    async with operating(backend) as operator:
        await operator.press(*"/flag:risky", "enter", "a", "a", "enter")
        await operator.sees("Accept it anyway?")
        assert host.draft(sample.RISKY)["status"] == "pending"
        await operator.press("y")
    assert host.draft(sample.RISKY)["status"] == "accepted"


@in_event_loop
async def test_a_bulk_accept_confirms_and_names_what_it_skips(host, backend):
    async with operating(backend) as operator:
        await operator.press("*", "a")
        await operator.sees("Accept 14 items?")
        await operator.press("y")
        await operator.sees("Accepted 9 items, skipped 5.")
        await operator.sees('"Billing database DSN" is flagged secret.')
        await operator.press("q", "escape", "u")
        assert backend.counts()["drafts"] == 14


@in_event_loop
async def test_a_large_bulk_action_runs_in_the_background(host, open_backend):
    for number in range(60):
        host.add_draft(f"draft_{number:03}", f"Chatter about ticket {number}")
    async with operating(open_backend()) as operator:
        await operator.press(*"/chatter", "enter", "*", "R", *"noise", "enter")
        await operator.sees("Rejected 60 items.")
        await operator.press("u")
        await operator.sees("Undid 60 decisions.")


@in_event_loop
async def test_decided_and_deferred_items_can_be_seen_and_reopened(host, backend):
    async with operating(backend) as operator:
        await operator.press(
            "R", *"too vague", "enter", "z", *"friday", "enter", *"/status:rejected", "enter"
        )
        await operator.sees("Rejected by ops just now: too vague")
        await operator.press("x", "escape", *"/status:deferred", "enter")
        await operator.sees("Deferred until 2026-12-04 09:00")
        await operator.press("x", "escape")
        assert [item.id for item in operator.state.pane.rows[:2]] == [sample.DRAIN, sample.VENDOR]


@in_event_loop
async def test_in_the_log_undo_takes_back_anyones_decision(host, reclaw, open_backend):
    reclaw("reject", sample.DRAIN)
    reclaw("reject", sample.PIN)
    async with operating(open_backend(actor="night")) as operator:
        await operator.press("6", "j")
        await operator.sees("status: pending → rejected")
        await operator.press("u")
    assert (host.draft(sample.DRAIN)["status"], host.draft(sample.PIN)["status"]) == ("pending", "rejected")


@in_event_loop
async def test_in_conflicts_accept_only_points_to_the_right_keys(host, backend):
    before = host.state()
    async with operating(backend) as operator:
        await operator.press("3", "a", "r")
        assert "n keeps the newer" in operator.message
    assert host.state() == before


@in_event_loop
async def test_linked_records_can_be_unticked(host, backend):
    first, second, _ = host.draft(sample.GRAFANA)["session_summary"]["linked_record_ids"]
    async with operating(backend) as operator:
        await operator.press("2", "G", "enter", "space", "enter")
        await operator.sees("The agent can also recall 2 linked records")
        await operator.press("a")
    assert host.record(first) is None
    assert host.record(second)


@in_event_loop
async def test_editing_changes_only_the_fields_that_were_touched(host, backend):
    details = host.draft(sample.MARKUP)["manual_record"]["details"]
    async with operating(backend) as operator:
        await operator.press(*"/tags", "enter", "e", "ctrl+u", *"Log formax", "backspace", "t", "ctrl+s", "a")
    (record,) = host.records_titled("Log format")
    assert record["details"] == details


@in_event_loop
async def test_a_stray_escape_loses_no_text(host, backend):
    async with operating(backend) as operator:
        await operator.press("e", *" Mine.", "escape", "e")
        await operator.sees("uncordon it. Mine.")
        await operator.press("ctrl+s")
    assert host.draft(sample.DRAIN)["manual_record"]["summary"].endswith(" Mine.")


@in_event_loop
async def test_a_bad_value_or_a_change_on_disk_brings_the_form_back(host, backend):
    async with operating(backend) as operator:
        await operator.press("e", *" Mine.", *["shift+tab"] * 4, "x", "ctrl+s")
        await operator.sees("The confidence must be a number from 0 to 1.")
        record = {**host.draft(sample.DRAIN)["manual_record"], "details": "The agent's words."}
        host.change_draft(sample.DRAIN, manual_record=record)
        await operator.press(*["shift+tab"] * 4, "backspace", "ctrl+s")
        await operator.sees("has changed since it was shown")
        await operator.press("ctrl+s")
    assert host.draft(sample.DRAIN)["manual_record"] == {**record, "summary": record["summary"] + " Mine."}


@in_event_loop
async def test_merging_a_lone_row_finds_its_nearest_match(host, backend):
    async with operating(backend) as operator:
        await operator.press(*"/fridays", "enter", "m")
        await operator.sees("No production deploys after 14:00 on Fridays.")
        await operator.press("shift+tab", "left", "left", "enter")
    (merged,) = host.records_titled("Deploy freeze on Fridays")
    assert merged["details"].count("on Fridays") == 2
    assert host.draft(sample.FRIDAYS)["status"] == "superseded"


@in_event_loop
async def test_the_palette_runs_an_action(host, backend):
    async with operating(backend) as operator:
        await operator.press(":", *"reject", "enter")
    assert host.draft(sample.DRAIN)["status"] == "rejected"


@in_event_loop
async def test_keys_can_be_remapped(host, open_backend):
    write_settings('[keys]\naccept = ["y", "ctrl+a"]')
    async with operating(open_backend()) as operator:
        await operator.sees("y accept")
        await operator.press("a", "y", "ctrl+a")
        assert operator.current == sample.PIN


@in_event_loop
async def test_read_only_offers_no_decision(host, open_backend):
    async with operating(open_backend(read_only=True)) as operator:
        await operator.press("e")
        assert "--read-only" in operator.message
        assert "a accept" not in operator.screen


@in_event_loop
async def test_the_agents_changes_appear_without_moving_the_cursor(host, backend):
    async with operating(backend) as operator:
        await operator.press("j")
        counts = backend.counts()
        host.add_draft("draft_new", "Fresh from the agent")
        host.add_record("trc_new", "Postgres port on db-2", "Postgres on db-2 listens on port 7000.")
        host.add_memory(
            "procedures/2026-12-01/p.md", "---\ncategory: procedure\nstatus: pending_review\n---\nNew"
        )
        for wanted in ("Fresh from the agent", f"Conflicts {counts['conflicts'] + 1}", "Procedures 6"):
            await operator.sees(wanted)
        await operator.press("r")
    assert host.draft(sample.VENDOR)["status"] == "rejected"


@in_event_loop
async def test_a_key_never_lands_on_the_row_that_slid_under_it(host, backend):
    async with operating(backend) as operator:
        await operator.press("j")
        host.change_draft(sample.VENDOR, status="accepted")
        await operator.sees("decided or removed elsewhere")
        await operator.press("r")
        assert operator.current == sample.PIN
    assert host.draft(sample.PIN)["status"] == "pending"


@pytest.mark.parametrize("noticed", [False, True])
@in_event_loop
async def test_a_decision_on_a_changed_item_is_refused_and_it_is_redrawn(host, backend, monkeypatch, noticed):
    monkeypatch.setattr(pane_module, "_REACTION_SECONDS", 600)
    async with operating(backend) as operator:
        await operator.press("j")
        if not noticed:
            operator.controller.watcher.stop()
        host.add_draft(
            sample.VENDOR, "Swapped for something else", created_at=host.draft(sample.VENDOR)["created_at"]
        )
        if noticed:
            await operator.sees("Swapped for something else")
        await operator.press("a")
        await operator.sees("Swapped for something else")
        assert "changed" in operator.message
        assert host.draft(sample.VENDOR)["status"] == "pending"
        await operator.press("a")
    assert host.draft(sample.VENDOR)["status"] == "accepted"


@in_event_loop
async def test_a_store_that_appears_later_is_picked_up(open_backend):
    backend = open_backend()
    async with operating(backend) as operator:
        await operator.sees("No store was found")
        sample.Host(backend.places.database.path.parent.parent).add_draft("draft_first", "The first note")
        await operator.sees("The first note")


@in_event_loop
async def test_a_captured_note_becomes_the_current_draft(host, backend):
    async with operating(backend) as operator:
        await operator.press("3", "c", *"Summary: Kiln is slow", "enter", *"Fix: Warm the cache", "ctrl+s")
        await operator.press(*"draft", "enter")
        record = host.draft(operator.current)["manual_record"]
    assert (record["summary"], record["category"]) == ("Kiln is slow", "failure_fix")


@in_event_loop
async def test_a_form_keeps_its_buttons_on_a_tiny_screen(backend):
    async with operating(backend, size=(40, 10)) as operator:
        await operator.press("e")
        await operator.sees("ctrl+s")


@pytest.mark.parametrize("inside", [(), ("j",), ("*", "r", "y")])
@in_event_loop
async def test_leaving_a_group_goes_back_to_the_filter_and_the_row(host, open_backend, inside):
    for number in range(9):
        text = "The quokka feed is polled hourly" if 4 <= number <= 5 else f"Ticket {number} is about quokkas"
        host.add_draft(f"draft_{number}", text, created_at=f"2026-01-0{number + 1}T00:00:00Z")
    async with operating(open_backend()) as operator:
        await operator.press(*"/quokka", "enter", *"jjj")
        pane = operator.state.pane
        assert pane.current.copies == 1
        await operator.press("enter", *inside, "escape")
        assert (pane.filter_text, pane.cursor) == ("quokka", 3)
        await operator.press("escape")
        assert pane.filter_text == ""


@pytest.mark.parametrize(
    ("keys", "said"),
    [
        ("f", "f does nothing here. ? lists the keys."),
        ("6 space", "space works in Changes, Drafts, Sessions"),
        ("3 s", "s works in Changes, Drafts"),
        ("6 y", "There is nothing here to copy."),
        ("* r enter", "enter is not an answer here."),
        ("? a", "a does nothing until this is closed."),
    ],
)
@in_event_loop
async def test_a_key_that_does_nothing_says_so(backend, keys, said):
    async with operating(backend, size=(80, 24)) as operator:
        await operator.press(*keys.split())
        await operator.sees(said)


@in_event_loop
async def test_an_empty_list_offers_only_what_needs_no_row(backend):
    async with operating(backend) as operator:
        await operator.press(*"/quokka", "enter")
        assert operator.screen.splitlines()[-1].strip() == "c capture  S sync  / filter  ? help  q quit"


@in_event_loop
async def test_a_form_shows_where_typing_goes_in_a_long_line(host, open_backend):
    host.add_draft("draft_long", "A quokka " + "and so on " * 12 + "to the finish", details="Short")
    async with operating(open_backend(), size=(80, 24)) as operator:
        await operator.press(*"/quokka", "enter", "e")
        await operator.until(lambda: "to the finish  │" in operator.screen)
        await operator.press("home")
        await operator.sees(">Summary     A quokka")


@in_event_loop
async def test_the_hint_to_undo_is_whole_at_any_width(backend):
    async with operating(backend) as operator:
        await operator.press("d")
        for width in range(40, 100, 3):
            await operator.pilot.resize_terminal(width, 24)
            await operator.sees("u to undo")


@in_event_loop
async def test_the_offer_to_scrub_ends_with_its_message(backend):
    async with operating(backend) as operator:
        await operator.press(*"/flag:secret", "enter", "r")
        await operator.sees("X scrubs it.")
        await operator.press("n", "X")
        assert not operator.controller.dialog
        assert operator.message == "There is nothing here to act on."
