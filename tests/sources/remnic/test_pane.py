"""What the Procedures pane shows and does."""

from reclaw_tui.review.finding.lookup import find
from reclaw_tui.ui.dialogs.steps import StepsDialog, has_steps
from tests.support import host as sample
from tests.support import remnic
from tests.support.console import in_event_loop, operating
from tests.support.remnic import add_memory, header_of


def test_the_detail_gives_what_is_needed_to_judge(host, reclaw):
    shown = reclaw("show", sample.MINED_DEPLOY).out
    assert 'Nearly the same as "When you deploy billing to staging"' in shown
    assert "failure 6 days ago, steps 1-3: Rolled back.\n        The migration check timed out" in shown
    assert "within a minute\n   ? what a run showed" in shown
    partial = reclaw("show", remnic.PARTIAL).out
    assert ("Runs: 3 partial" in partial, "Nearly the same" in partial) == (True, False)
    assert "thin: A procedure needs at least two steps" in reclaw("show", sample.EXPIRING).out


def test_a_failed_run_does_not_say_the_same_thing_twice(host, reclaw):
    remnic.add_runs(host, "Bounce the cache", ["success"] * 3)
    same = {"observationSummary": "It hung.", "outcomeSummary": "It hung."}
    remnic.add_runs(host, "Bounce the cache", ["failure"], first=3, **same)
    written = reclaw("procedural", "mine", "--json").json["written"]
    (name,) = (one["id"] for one in written if "Bounce the cache" in one["title"])
    assert reclaw("show", name).out.count("It hung.") == 1


def test_a_risky_step_is_marked_and_so_is_what_remnic_cuts(host, reclaw):
    body = f"When you tidy\n1. {'Look around. ' * 30}\n2. Run rm -rf /var/lib/data\n3. Leave"
    add_memory(host, "tidy", body, category="procedure", status="pending_review")
    shown = reclaw("show", "tidy").out
    assert "2. Run rm -rf /var/lib/data\n   ! risky" in shown
    assert "the agent never sees the last" in shown
    assert (
        reclaw("show", "tidy", "--json").json["remnic_excerpt"] == " ".join(body.split())[:320].rstrip() + "…"
    )


def test_quarantine_demote_and_archive_can_all_be_undone(host, reclaw):
    before = host.state()
    for action, status in (
        ("quarantine", "forgotten"),
        ("demote", "pending_review"),
        ("archive", "archived"),
    ):
        assert reclaw("procedural", action, remnic.GATEWAY).code == 0
        assert header_of(host.memory_path(remnic.GATEWAY))["status"] == status
        assert reclaw("procedural", action, remnic.GATEWAY).code == 1
        assert reclaw("procedural", "recall", "deploy the gateway").out == ""
    assert host.memory_path(remnic.GATEWAY).parent == host.memory / "archive/2026-12-01"
    assert host.ledger()[-1]["eventType"] == "archived"
    assert reclaw("restore", remnic.GATEWAY).code == 0
    assert remnic.GATEWAY in reclaw("procedural", "recall", "deploy the gateway").out
    assert [reclaw("undo").code for _ in range(4)] == [0] * 4
    assert host.state() == before


def test_the_line_of_stats_follows_the_store(host, backend):
    assert backend.overview("procedures") == "2 active · 5 pending · 1 quarantined · 1 rejected"
    host.memory_path(remnic.QUARANTINED).unlink()
    backend.catch_up()
    assert backend.overview("procedures") == "2 active · 5 pending · 1 rejected"


@in_event_loop
async def test_steps_are_added_edited_moved_and_deleted(host, backend):
    item, finished = find(backend, remnic.GATEWAY), []
    form = backend.decisions.form(item)
    assert has_steps(form, {})
    assert not has_steps(form, {"Steps": "$ a command under no step"})
    assert not has_steps(backend.decisions.form(find(backend, remnic.ODD_FACT)), {})

    async def finish(button, values):
        finished.append((button, values))

    async with operating(backend, size=(80, 24)) as operator:
        await operator.controller.open_dialog(StepsDialog(form, {}, "", finish))
        await operator.press("a", "x", "escape", "enter", "enter", "d", "u", "escape")
        assert finished.pop() == ("cancel", {})
        await operator.controller.open_dialog(StepsDialog(form, {}, "", finish))
        await operator.press("G", "d", "a", *"Wait", "tab", *"sleep 5")
        assert "Command" in operator.screen
        await operator.press("enter", "K", "o", "g", "enter", *" [b]", "enter")
        assert "2. Wait (optional)" in operator.screen
        await operator.press("s")
    ((button, values),) = finished
    assert (button, backend.decisions.edit(item, values).failed) == ("save", [])
    assert host.memory_path(remnic.GATEWAY).read_text().partition("\n---\n\n")[2].split("\n\n") == [
        "When you deploy the gateway [b]",
        *("## Step 1", "Validate the configuration", "- Tool: `shell` — openclaw config validate"),
        *("- Expected: no errors", "## Step 2", "Wait", "- Tool: `shell` — sleep 5", "- Optional: true"),
        *("## Step 3", "Restart the gateway", "- Tool: `shell` — openclaw gateway restart\n"),
    ]
