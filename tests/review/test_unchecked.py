"""A rule that raises costs one verdict, and never a command."""

import io
import json
import sys

import pytest

from reclaw_tui.model.errors import StoreError
from reclaw_tui.model.guard import Guard
from reclaw_tui.model.items import Item
from reclaw_tui.review.finding.listing import Listed, Listing
from reclaw_tui.signals.flags import inspect
from reclaw_tui.signals.rules import Rules
from tests.support.agents import ClaudeProject, write
from tests.support.host import write_settings
from tests.support.openclaw import Chat, write_files

FACT, OTHER = "The marmot kiln fires at 900 degrees.", "The marmot kiln fires at 1100 degrees."
REASON = "A rule failed on it with ZeroDivisionError"
OF_TEXT = ["signals.dangers.find_secrets", "signals.flags.echoes_in"]
OF_STATEMENTS = ["signals.pairs.assertions.assertion_of", "signals.deadlines.deadline_of"]
OF_RECORDS = ["review.judging.subjects._claim"]


@pytest.fixture(autouse=True)
def unguarded():
    """Here the guard works as it does outside the tests."""


@pytest.fixture
def break_rule(monkeypatch):
    """Have a rule raise on whatever is about the marmot, with that text as its message."""

    def patch(name):
        module, _, function = f"reclaw_tui.{name}".rpartition(".")
        rule = getattr(__import__(module, fromlist=[function]), function)

        def broken(*arguments):
            if "marmot" in repr(arguments[0]):
                raise ZeroDivisionError(repr(arguments))
            return rule(*arguments)

        monkeypatch.setattr(f"{module}.{function}", broken)

    return patch


@pytest.fixture
def tool(reclaw, monkeypatch):
    def call(name, **arguments):
        monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(json.dumps(arguments).encode())))
        return reclaw("tool", name).json

    return call


def unchecked(reclaw, *command):
    return [row["id"] for row in reclaw(*command, "--json").json if "unchecked" in row["flags"]]


def named_by_doctor(reclaw):
    for command in ("queue", "list", "status", "audit", "triage"):
        assert reclaw(command).code == 0
    report = reclaw("doctor", "--json")
    assert "marmot" not in report.out + report.err
    return [warning for warning in report.json["warnings"] if "unchecked" in warning]


@pytest.mark.parametrize("subject", ["on-call tool", "load-balancer", "go-to e-mail client"])
def test_a_hyphenated_subject_is_compared_like_any_other(home, reclaw, subject):
    write(home / ".openclaw/workspace/MEMORY.md", f"- The {subject} is Quillon.\n- The {subject} is Brask.\n")
    assert [row["flags"] for row in reclaw("audit", "--json").json] == [["conflict"], ["conflict"]]


@pytest.mark.parametrize("rule", [*OF_TEXT, *OF_STATEMENTS, "signals.flags.kind_of_noise"])
def test_an_entry_is_named_and_withheld_and_its_neighbour_is_not(home, reclaw, tool, break_rule, rule):
    path = write(home / ".openclaw/workspace/MEMORY.md", f"- The glaze shelf is by the kiln.\n- {FACT}\n")
    break_rule(rule)
    (name,) = unchecked(reclaw, "queue", "changes")
    assert named_by_doctor(reclaw) == [f"{name} ({path}:2) is unchecked: {REASON}."]
    given = tool("memory_search", query="kiln")["memories"]
    assert [one["text"] for one in given] == ["The glaze shelf is by the kiln."]


def test_a_pair_that_cannot_be_compared_is_not_taken_to_agree(home, reclaw, break_rule):
    write(home / ".openclaw/workspace/MEMORY.md", f"- {FACT}\n- {OTHER}\n")
    break_rule("signals.pairs.likeness.relation")
    assert len(unchecked(reclaw, "audit")) == len(named_by_doctor(reclaw)) == 1


def test_a_first_look_does_not_take_it_as_reviewed(home, reclaw, break_rule):
    write(home / ".openclaw/workspace/memory/kiln.md", f"- The glaze shelf is by the door.\n- {FACT}\n")
    break_rule(OF_TEXT[0])
    assert [row["title"] for row in reclaw("queue", "changes", "--json").json] == [FACT]


@pytest.mark.sampled
@pytest.mark.parametrize("rule", [*OF_TEXT, *OF_STATEMENTS, *OF_RECORDS, "signals.flags.is_momentary"])
def test_a_draft_needs_force_and_its_record_stays_unchecked(host, reclaw, break_rule, rule):
    host.add_draft("draft_kiln", FACT, FACT)
    break_rule(rule)
    assert unchecked(reclaw, "queue") == ["draft_kiln"]
    assert named_by_doctor(reclaw) == [f"draft_kiln (draft in totalreclaw) is unchecked: {REASON}."]
    refused = reclaw("accept", "draft_kiln")
    assert refused.code == 1 and "flagged unchecked" in refused.err
    assert reclaw("accept", "draft_kiln", "--force").code == 0
    (name,) = unchecked(reclaw, "audit")
    assert named_by_doctor(reclaw) == [f"{name} (record in totalreclaw) is unchecked: {REASON}."]


def test_triage_suggests_nothing_for_it(host, reclaw, break_rule):
    host.add_record("rec_kiln", FACT, FACT)
    host.add_draft("draft_kiln", FACT, FACT, category="environment_state")
    assert "draft_kiln" in reclaw("triage", "--json").out
    host.change_draft("draft_kiln", notes=["Read it again."])
    break_rule("signals.flags.echoes_in")
    assert "draft_kiln" not in reclaw("triage", "--json").out


@pytest.mark.parametrize("rule", [OF_TEXT[1], *OF_STATEMENTS, *OF_RECORDS])
def test_it_is_not_accepted_automatically(host, tool, break_rule, rule):
    write_settings("[agent]\naccept_unflagged = true")
    break_rule(rule)
    assert tool("remember", text="The glaze shelf is by the door.")["status"] == "accepted"
    assert tool("remember", text=FACT)["status"] == "pending"


def test_the_hooks_block_leaves_it_out(host, reclaw, break_rule):
    host.add_record("rec_kiln", FACT, FACT)
    assert "900" in reclaw("recall", "--block", "marmot kiln degrees").out
    break_rule(OF_TEXT[0])
    result = reclaw("recall", "--block", "marmot kiln degrees")
    assert result.out == "" and "rec_kiln is withheld, since it is flagged unchecked." in result.err


def test_a_draft_whose_row_cannot_be_made_is_unreadable(host, reclaw, break_rule):
    host.add_draft("draft_kiln", FACT, FACT)
    break_rule("sources.totalreclaw.items.shape_of")
    (row,) = (row for row in reclaw("queue", "--json").json if "draft_kiln" in row["id"])
    assert row["status"] == "unreadable" and REASON in row["title"]
    assert "ZeroDivisionError" in reclaw("doctor").out


def test_a_message_that_cannot_be_redacted_is_not_kept(host, tool, break_rule):
    write_files(host.root, Chat().say(FACT).say("The kiln is free on Friday."))
    break_rule("capture.sync.credentials.redact")
    found = tool("channel_search", query="kiln")["messages"]
    assert [one["text"] for one in found] == ["The kiln is free on Friday."]


def test_the_other_rules_still_give_their_findings(break_rule):
    break_rule(OF_TEXT[0])
    findings = inspect("Clear the marmot cache with rm -rf /srv", Rules())
    assert [one.flag for one in findings] == ["risky", "unchecked"]


def test_a_listing_still_compares_the_rest(break_rule):
    def listed(name, text):
        return Listed.of(Item(name, name, "memory", "memory", text, "accepted", 0.0, ""), text, "")

    break_rule("signals.pairs.rivals.claim_of")
    ports = (listed(f"p{port}", f"The wiki listens on port {port}.") for port in (8100, 8200))
    listing = Listing([listed("kiln", FACT), *ports])
    assert (set(listing.rivals), listing.failures) == ({"p8100", "p8200"}, {"kiln": REASON})


def test_a_topic_that_cannot_be_set_against_its_index_line(home, agents, break_rule):
    ClaudeProject(home).remember(
        "kiln", said := "The marmot kiln is wood fired.", "the marmot kiln is gas fired"
    )
    break_rule("sources.claude_code.topic.assertion_of")
    assert agents.flags() == {said: ["unchecked"]}


def test_it_cannot_be_switched_off(host, reclaw):
    write_settings('[flags]\noff = ["unchecked"]')
    result = reclaw("queue")
    assert result.code != 0 and "flags.off names 'unchecked'" in result.err


@pytest.mark.parametrize("error", [StoreError("The disk is full."), OSError(), KeyboardInterrupt()])
def test_what_is_no_rules_fault_is_passed_on(error):
    with pytest.raises(type(error)), Guard():
        raise error
