import json

import pytest

from tests.support import host as sample
from tests.support.console import in_event_loop, operating
from tests.support.host import write_settings

FALSE = "The owner prefers deploys by fax"
HEARTBEAT_SESSION, ECHO_SESSION, WRAPPED_SESSION = (
    "draft_b7a87bc67f63",
    "draft_75ed66ec566d",
    "draft_c99df118c93c",
)
PASSWORD = "-".join(("example", "pass", "1"))


@pytest.fixture
def copies(host):
    """Five of one false memory; the fourth has the most behind it."""
    names = [f"draft_copy{number}" for number in range(5)]
    for name, text in zip(names, (FALSE, FALSE.lower(), f"{FALSE}.", FALSE, f" {FALSE}!"), strict=True):
        host.add_draft(name, text)
    host.change_draft(
        names[3], manual_record={**host.draft(names[3])["manual_record"], "trust_class": "verified"}
    )
    return names


def queue(reclaw):
    return {item["id"]: item for item in reclaw("queue", "--json").json}


def test_what_is_suggested_for_the_sample(host, reclaw):
    before = host.state()
    suggested = {name: item["suggestion"] for name, item in queue(reclaw).items() if item["suggestion"]}
    assert {name for name, decision in suggested.items() if decision == "reject"} == {
        sample.STANDUP,
        HEARTBEAT_SESSION,
    }
    assert suggested[ECHO_SESSION] == suggested[WRAPPED_SESSION] == "tidy"
    assert "Reject 1: duplicate" in reclaw("triage").out
    assert host.state() == before


def test_applying_is_one_undo_step(host, copies, reclaw):
    before = host.state()
    report = reclaw("triage", "--apply", "--json").json
    assert len(report["done"]) == sum(batch["count"] for batch in report["suggestions"])
    assert [host.draft(name)["status"] for name in copies] == [*["superseded"] * 3, "pending", "superseded"]
    assert "Conversation info" not in host.draft(WRAPPED_SESSION)["session_summary"]["goal"]
    assert reclaw("triage", "--json").json["suggestions"] == []
    assert reclaw("undo").code == 0
    assert host.state() == before


def test_copies_share_a_group_and_a_near_miss_does_not(host, copies, reclaw):
    host.add_draft("draft_other", FALSE.replace("fax", "mail"))
    items = queue(reclaw)
    assert len({items[name]["group"] for name in copies} - {None}) == 1
    assert items["draft_other"]["group"] is None
    assert f"{FALSE} (5 copies)" in reclaw("queue", "drafts").out


def test_a_draft_that_adds_to_a_record_is_never_suggested_for_rejection(host, reclaw):
    host.add_draft(
        "draft_more",
        "Morning standup",
        "The morning standup is at 10am in the ops room. Bring the pager.",
        category="environment_state",
    )
    assert queue(reclaw)["draft_more"]["suggestion"] is None


def test_what_was_rejected_before_is_flagged_until_that_is_undone(host, copies, reclaw):
    reclaw("reject", copies[0])
    again = queue(reclaw)[copies[3]]
    assert (again["flags"], again["suggestion"]) == (["rejected-before"], "reject")
    reclaw("undo")
    assert queue(reclaw)[copies[3]]["flags"] == []


def test_on_the_command_line_a_group_is_covered_on_request(host, copies, reclaw):
    assert reclaw("accept", copies[0], "--group").code == 0
    assert [host.draft(name)["status"] for name in copies] == [*["superseded"] * 3, "accepted", "superseded"]


def test_flags_can_be_added_and_switched_off(host, reclaw):
    write_settings('[flags]\noff = ["duplicate", "risky"]\nnoise = ["waiting on the vendor.*"]')
    items = queue(reclaw)
    assert items[sample.STANDUP]["flags"] == items[sample.RISKY]["flags"] == []
    assert (items[sample.VENDOR]["flags"], items[sample.VENDOR]["suggestion"]) == (["noise"], "reject")


@pytest.mark.parametrize(("flag", "kept"), [("--force", False), ("--keep-secret", True)])
def test_a_secret_is_redacted_on_accept_unless_the_operator_insists(host, reclaw, flag, kept):
    assert reclaw("accept", sample.SECRET).code == 1
    result = reclaw("accept", sample.SECRET, flag)
    (record,) = host.records_titled("Billing database DSN")
    assert (PASSWORD in record["details"], PASSWORD in host.draft_path(sample.SECRET).read_text()) == (
        kept,
        kept,
    )
    assert "@db-1/billing" in record["details"]
    assert (f"reclaw scrub {sample.SECRET}" in result.err) != kept


def test_rejecting_a_secret_says_that_it_is_still_on_disk(host, reclaw):
    result = reclaw("reject", sample.SECRET)
    assert "still on disk" in result.out
    assert "reclaw scrub" in result.err


def test_a_conflicting_draft_can_replace_the_old_record(host, reclaw):
    before = host.state()
    assert "--replace" in reclaw("accept", sample.FRIDAYS).err
    assert reclaw("accept", sample.FRIDAYS, "--replace").code == 0
    (record,) = host.records_titled("Deploy freeze on Fridays")
    assert ("all day" in record["details"], json.loads(record["supersedes"])) == (True, ["trc_d1aa47054ea2"])
    reclaw("undo")
    assert host.state() == before


def test_an_accepted_record_can_be_tidied(host, reclaw):
    assert "- user Upgrade the wiki" in reclaw("tidy", "trc_54390e95ec8a", "--dry-run").out
    assert reclaw("tidy", "trc_54390e95ec8a").code == 0
    record = host.record("trc_54390e95ec8a")
    assert record["summary"].startswith("Upgrade the wiki")
    assert "assistant" not in record["details"]


@in_event_loop
async def test_a_decision_on_a_folded_row_covers_its_group(host, copies, open_backend):
    async with operating(open_backend()) as operator:
        await operator.sees("5 copies")
        await operator.press("enter")
        assert [item.id for item in operator.state.pane.rows] == [copies[3], *copies[:3], copies[4]]
        await operator.press("escape", "g", "r")
        assert {host.draft(name)["status"] for name in copies} == {"rejected"}
        await operator.press("u", "a")
        await operator.sees("Accepted 1 item, superseded 4 items.")
    assert host.draft(copies[3])["status"] == "accepted"


@in_event_loop
async def test_a_merge_from_any_member_takes_in_the_group_once(host, copies, open_backend):
    async with operating(open_backend()) as operator:
        await operator.sees("5 copies")
        await operator.press("enter", "j", "m", "ctrl+s")
    assert {host.draft(name)["status"] for name in copies} == {"superseded"}
    assert len(host.sql("SELECT 1 FROM memory_records WHERE summary LIKE '%by fax%'")) == 1


@in_event_loop
async def test_the_key_that_scrolls_never_keeps_a_secret(host, backend):
    async with operating(backend) as operator:
        await operator.press(*"/flag:secret", "enter", "a", "K")
        await operator.sees("K is not an answer here.")
        assert host.draft(sample.SECRET)["status"] == "pending"
        await operator.press("!")
    assert host.sql("SELECT 1 FROM memory_records WHERE instr(summary || details, ?)", PASSWORD)


@in_event_loop
async def test_a_group_stays_whole_while_its_best_is_not_accepted(host, open_backend):
    for name in "ab":
        host.add_draft(f"draft_{name}", "Run rm -rf /srv/data to free space")
    async with operating(open_backend()) as operator:
        await operator.press("a", "n")
    assert host.draft("draft_a")["status"] == host.draft("draft_b")["status"] == "pending"


@in_event_loop
async def test_suggestions_apply_only_to_the_rows_shown_and_only_when_confirmed(host, copies, open_backend):
    async with operating(open_backend()) as operator:
        await operator.press(*"/standup", "enter", "s", "s", "enter")
        await operator.sees("Reject 1: duplicate")
        assert host.draft(sample.STANDUP)["status"] == "pending"
        await operator.press("y")
    assert (host.draft(sample.STANDUP)["status"], host.draft(copies[0])["status"]) == ("rejected", "pending")


@in_event_loop
async def test_tidy_shows_its_diff_and_stays_on_the_row(host, backend):
    async with operating(backend) as operator:
        await operator.press("2", *"/untrusted wg0", "enter", "t")
        await operator.sees("- user Conversation info")
        await operator.press("y", "a")
    assert host.sql(
        "SELECT 1 FROM session_summaries WHERE notable_commands LIKE '%wg0%' AND goal NOT LIKE '%untrusted%'"
    )


@in_event_loop
async def test_the_console_offers_to_replace_and_to_scrub(host, backend):
    async with operating(backend) as operator:
        await operator.press(*"/flag:conflict", "enter", "a", "R", "escape", *"/flag:secret", "enter", "r")
        await operator.sees("X scrubs it")
        await operator.press("X")
        await operator.sees("Scrub for good?")
        await operator.press("y")
        await operator.sees("Scrubbed")
    assert len(host.records_titled("Deploy freeze on Fridays")) == 1
    assert not any(PASSWORD.encode() in path.read_bytes() for path in host.root.rglob("*") if path.is_file())
