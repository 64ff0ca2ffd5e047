import re
import sqlite3
from contextlib import closing
from dataclasses import replace

import pytest

from reclaw_tui.capture.summarise import summarise
from reclaw_tui.model.records import Buffer, Draft, Summary
from tests.support.host import BUFFER, GRAFANA
from tests.support.openclaw import Chat, write_database, write_files

TRAILER = "\nopenai-completions\nmock\nm1\n{}\nc1"
HEARTBEAT = "user\nRead HEARTBEAT.md if it exists."
BILLING = "5a1e0002-0000-4000-8000-000000000002"


def closed(*texts, **fields):
    return summarise(Buffer("id", "key", texts=texts, **fields))


def lcm(host, statement, *parameters):
    with closing(sqlite3.connect(host.root / "lcm.db", isolation_level=None)) as connection:
        connection.execute(statement, parameters)


def test_a_summary_holds_only_what_was_said():
    draft = closed(
        HEARTBEAT,
        "assistant\nAll checks completed.",
        "user\nHi!",
        'user\nSender (untrusted metadata):\n```json\n{"id": "7"}\n```\n\nThe VPN is stuck. Can you look?',
        "assistant\nLet me check.\ntoolCall\ncall_b57ae74a\nexec\nwg show wg0" + TRAILER.format("toolUse"),
        "toolResult\ncall_b57ae74a\nexec\nhandshake blocked\ncompleted",
        "assistant\n[[reply_to_current]] It lost its route. Fixed with:\nsystemctl restart wg-quick@wg0\n"
        "We decided to pin it in /etc/netplan/vpn.yaml. We are waiting on the vendor."
        + TRAILER.format("stop"),
        "user\nThanks, resolved.",
        files=("3.2", "HEARTBEAT.md", "/etc/netplan/vpn.yaml."),
    )
    assert draft.content.summary_text == (
        "Goal: The VPN is stuck. Can you look?\nOutcome: Fixed with: systemctl restart wg-quick@wg0\n"
        "Decisions: We decided to pin it in /etc/netplan/vpn.yaml.\nBlockers: We are waiting on the vendor.\n"
        "Commands: wg show wg0, systemctl restart wg-quick@wg0"
    )
    assert draft.content.files == ("/etc/netplan/vpn.yaml",)
    assert [record.category for record in draft.linked] == ["failure_fix", "decision", "blocker"]
    assert "Root cause: It lost its route." in draft.linked[0].details
    assert not re.search("call_|openai|HEARTBEAT|untrusted|assistant|reply_to", draft.text + draft.excerpt)


@pytest.mark.parametrize(
    "later",
    [
        ["assistant\nIt is not fixed yet."],
        ["assistant\nI am working on it, and will say when it is done."],
        ["assistant\nIs it working? We are no longer blocked."],
        ["assistant\nIt is fixed.", "user\nNo, it is still broken."],
    ],
)
def test_what_is_denied_or_only_planned_becomes_no_record(later):
    assert closed("user\nMend the wiki.", *later).linked == ()


def test_the_goal_outlasts_the_texts_that_a_buffer_keeps():
    assert closed("user\nAnd the logs?", goal="user Move the queue.").content.goal == "Move the queue."


def test_with_no_person_only_the_agents_report_is_kept(backend):
    assert (
        closed("user\n[cron:1 backup] Run it.", "assistant\nThe backup finished.").title
        == "The backup finished."
    )
    empty = closed(HEARTBEAT, "assistant\nHEARTBEAT_OK")
    assert not empty.text.strip() and "noise" in backend.add_draft(empty).flags


def test_a_summary_is_redacted_and_repeatable():
    token = "ghp_" + "a1B2" * 9
    buffer = Buffer("id", "key", texts=(f"user\nUse {token} for ACME-7.",), commands=(f"gh login {token}",))
    first, second = (summarise(buffer, [re.compile(r"ACME-\d")]) for _ in range(2))
    assert replace(first, id=second.id) == second
    assert token not in repr(first) and "ACME-7" not in repr(first)


@pytest.mark.parametrize("which", [[], ["--current"], ["--session", BUFFER], ["--session", "agent:main:sl"]])
def test_closing(host, reclaw, which):
    before = host.state()
    draft = host.draft(reclaw("session", "close", *which, "--json").json["done"][0]["made"])
    assert draft["status"] == "pending"
    assert draft["session_summary"]["blockers"] == ["We are waiting on firewall rules for port 5671."]
    assert "No session is open" in reclaw("session", "close").err
    reclaw("undo")
    assert host.state() == before
    assert BUFFER in reclaw("session", "close", "--session", "other").err


def test_importing_twice_adds_nothing(host, reclaw):
    reclaw("reject", GRAFANA)
    result = reclaw("session", "import", "--json").json
    (imported,) = result["imported"]
    summary = host.draft(imported["id"])["session_summary"]
    assert summary["session_key"] == f"openclaw:history:{BILLING}"
    assert summary["summary_text"] == (
        "Goal: Which host runs the billing batch?\nOutcome: The billing batch runs on host app-3."
    )
    assert [skip["reason"] for skip in result["skipped"]] == ["no request from a person", "already imported"]
    before = host.state()
    assert reclaw("session", "import", "--json").json["imported"] == []
    assert host.state() == before


def test_choosing_what_to_import(host, reclaw):
    host.draft_path(GRAFANA).unlink()
    assert "2 older sessions" in reclaw("session", "import", "--limit", 1).err
    (first,) = reclaw("session", "import", "--conversation", 1, "--json").json["imported"]
    assert host.draft(first["id"])["session_summary"]["notable_files"] == ["/etc/grafana/grafana.ini"]
    assert (
        reclaw("session", "import", "--session", "5a1e0002", "--json").json["imported"][0]["conversation"]
        == 2
    )
    assert "no conversation 9" in reclaw("session", "import", "--conversation", 9).err


def test_accept_leaves_a_flagged_draft_pending(host, reclaw):
    lcm(host, "INSERT INTO messages VALUES (10, 3, 2, 'user', 'Clean up.', 1, '2026-11-25 08:00:00')")
    lcm(host, "INSERT INTO messages VALUES (11, 3, 3, 'assistant', '', 1, '2026-11-25 08:00:00')")
    lcm(host, "CREATE TABLE message_parts (message_id, tool_name, tool_input)")
    lcm(host, "INSERT INTO message_parts VALUES (11, 'exec', ?)", '{"command": "rm -rf /var/lib/docker"}')
    result = reclaw("session", "import", "--accept", "--json")
    assert [draft["status"] for draft in result.json["imported"]] == ["pending", "accepted"]
    assert result.code == 0 and "stays pending" in result.err
    assert host.sql("SELECT 1 FROM session_summaries WHERE session_id = ?", BILLING)


@pytest.mark.parametrize("name", ["totalreclaw/totalreclaw.db", "totalreclaw/lessons.jsonl", "absent.db"])
def test_what_is_not_a_history_is_refused_by_name(host, reclaw, name):
    result = reclaw("session", "import", "--db", host.root / name)
    assert result.code == 1 and name in result.err and "history" in result.err


@pytest.mark.parametrize("write", [write_files, write_database])
def test_transcripts_serve_where_there_is_no_lcm(host, reclaw, write):
    (host.root / "lcm.db").unlink()
    assert "no history" in reclaw("session", "import").err
    chat = Chat().say("Restart the cache.").run("cachectl restart").reply("The restart finished.").heartbeat()
    write(host.root, chat.reset().say("Rotate the logs."), Chat("agent:main:cron:1").say("Run the sync."))
    imported = reclaw("session", "import", "--json").json["imported"]
    assert [host.draft(draft["id"])["session_summary"]["summary_text"] for draft in imported] == [
        "Goal: Restart the cache.\nOutcome: The restart finished.\nCommands: cachectl restart",
        "Goal: Rotate the logs.",
    ]
    assert reclaw("session", "import", "--json").json["imported"] == []


def test_a_blocker_that_was_cleared_is_not_kept():
    said = ("user\nRotate the logs.", "assistant\nI am blocked waiting on sudo rights.")
    assert closed(*said).content.blockers
    assert not closed(*said, "assistant\nNo longer blocked. Logs rotated successfully.").content.blockers


@pytest.mark.parametrize(
    ("goal", "title"),
    [
        ("user Roll the wiki back.", "Roll the wiki back."),
        ("user restart nginx on web-2", "restart nginx on web-2"),
        ("user is the wiki down?", "is the wiki down?"),
        ("user accounts are locked", "user accounts are locked"),
        ("user cannot log in", "user cannot log in"),
    ],
)
def test_a_title_has_no_role_word(goal, title):
    assert Draft("d", Summary("id", "key", goal)).title == title


def test_the_plugins_session_is_listed_and_stored_without_its_role_word(host, reclaw):
    rows = reclaw("queue", "sessions", "--json").json
    assert not [row for row in rows if row["title"].startswith("user ")]
    (row,) = (row for row in rows if row["title"].startswith("Roll the wiki back"))
    reclaw("accept", row["id"])
    shown = reclaw("show", row["id"], "--json").json
    assert shown["content"]["goal"] == row["title"]
    assert shown["linked_records"] and "user Roll" not in repr((shown["content"], shown["linked_records"]))
