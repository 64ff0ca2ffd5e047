"""A correction leaves no copy of the old words for the agent."""

import pytest

from reclaw_tui.model.records import Record
from reclaw_tui.review.finding.lookup import find
from reclaw_tui.sources.totalreclaw.kinds.fields import edited_record
from reclaw_tui.text.safe import shorten
from tests.support import host as sample

OLD, NEW = (f"Refunds are allowed within {days} days" for days in (14, 30))


def edited(summary, details, commands=(), **values):
    return edited_record(Record("decision", summary, details, commands=commands), values)


@pytest.mark.parametrize(
    "details",
    [
        "{}",
        "{}.",
        "{}. Ask finance first.",
        "We talked it over.\n\n- {}\n- No cash",
        "Category: decision Summary: {} Details: by card only",
        "{} (Kim, 2026-11-02)",
        "{}.\r\nFor the record: {}.",
    ],
)
def test_each_copy_follows_in_either_direction(details):
    before, after = details.replace("{}", OLD), details.replace("{}", NEW)
    record, note = edited(OLD, before, Summary=NEW)
    assert (record.details, note) == (after, "Details held a copy, which was changed too.")
    record, note = edited(OLD, before, Details=after)
    assert (record.summary, note) == (NEW, "Summary was a copy, and was changed too.")


@pytest.mark.parametrize(
    ("old", "details", "new", "expected"),
    [
        (OLD, "refunds are allowed\nwithin 14 days!", NEW, f"{NEW}!"),
        (
            "退款期限是14天。",
            "退款期限是14天。请联系财务。",
            "退款期限是30天。",
            "退款期限是30天。请联系财务。",
        ),
        (OLD, OLD, r"Refunds go to C:\1\g<0>", r"Refunds go to C:\1\g<0>"),
        ("Redis", "Redis listens on 6379.", "Cache port", "Redis listens on 6379."),
        ("Port is 80", "Port is 8080.", "Port is 81", "Port is 8080."),
        ("It runs 1", "It runs 1.29.", "It runs 2", "It runs 1.29."),
    ],
)
def test_what_counts_as_a_copy(old, details, new, expected):
    assert edited(old, details, Summary=new)[0].details == expected


def test_a_summary_that_was_cut_short_is_a_copy_of_the_start():
    details = f"{OLD}, " + "and the shop keeps the receipt, " * 8 + "in all cases."
    summary = shorten(details, 180)
    assert edited(summary, details, Summary=summary.replace("14", "30"))[0].details == details.replace(
        "14", "30"
    )
    assert edited(summary, details, Details=details.replace("14", "30"))[0].summary == summary.replace(
        "14", "30"
    )


def test_both_fields_may_be_edited_at_once():
    longer = f"{OLD}. Ask finance"
    assert edited(OLD, OLD, Summary=longer, Details=longer)[0].details == longer
    assert (
        edited(OLD, f"{OLD}. No cash.", Summary=NEW, Details=f"{OLD}. Cards.")[0].details == f"{NEW}. Cards."
    )


@pytest.mark.parametrize("details", ["No cash.", f"{OLD}. No cards.", ""])
def test_another_edit_of_details_leaves_the_summary(details):
    assert edited(OLD, f"{OLD}. No cash.", Details=details)[0].summary == OLD


def test_a_title_does_not_take_the_place_of_the_statement():
    record, note = edited(OLD, OLD, Summary="Refund policy")
    assert (record.details, note) == (OLD, "Details still holds the old summary.")


def test_a_command_s_copy_follows():
    details = "Run `purge -d 14`, not `purge -d 140`."
    record, _ = edited("Purging", details, ("purge -d 14",), Commands="purge -d 30")
    assert record.details == "Run `purge -d 30`, not `purge -d 140`."


@pytest.mark.parametrize("accepted", [False, True], ids=["draft", "record"])
def test_the_agent_gets_only_the_new_words(host, reclaw, open_backend, accepted):
    host.add_draft("draft_refunds", OLD)
    name = (
        reclaw("accept", "draft_refunds", "--json").json["done"][0]["made"] if accepted else "draft_refunds"
    )
    backend = open_backend()
    assert backend.decisions.edit(find(backend, name), {"Summary": NEW, "Details": OLD}).done
    if not accepted:
        assert reclaw("accept", name).code == 0
    recalled = reclaw("recall", "within how many days are refunds allowed").out
    assert "30 days" in recalled and "14 days" not in recalled


@pytest.mark.parametrize("accepted", [False, True], ids=["draft", "summary"])
def test_a_session_s_linked_records_follow_its_summary(host, reclaw, open_backend, accepted):
    name = sample.GRAFANA
    old, new = host.draft(name)["session_summary"]["outcome"], "Login still loops for some people."
    if accepted:
        name = reclaw("accept", "--force", name, "--json").json["done"][0]["made"]
    backend = open_backend()
    assert backend.decisions.edit(find(backend, name, accepted), {"Outcome": new}).done
    if not accepted:
        assert reclaw("accept", "--force", name).code == 0
    stored = [row["details"] for row in host.sql("SELECT details FROM memory_records")]
    assert new in stored and not any(old in details for details in stored)
