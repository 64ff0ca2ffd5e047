import hashlib
import json
from collections import Counter

import pytest

from tests.support import host as sample
from tests.support.host import NOW


def ids(result):
    return [item["id"] for item in result.json]


def test_the_queues_of_the_sample(host, reclaw):
    items = reclaw("--state-dir", host.root, "queue", "--json").json
    assert Counter((item["pane"], item["status"]) for item in items) == {
        ("drafts", "pending"): 14,
        ("sessions", "pending"): 6,
        ("sessions", "open"): 1,
        ("conflicts", "pending"): 6,
        ("procedures", "pending"): 5,
    }
    conflicts = {item["title"]: item["members"] for item in items if item["kind"] == "pair"}
    assert set(conflicts) == {
        "nginx returns 502 for report exports",
        "Redis evicts session keys under load",
        "Docker builds fill the disk on ci-1",
        "Nightly backup window",
        "Postgres port on db-1",
    }
    assert conflicts["Postgres port on db-1"] == [sample.PORT_OLD, sample.PORT_NEW]
    assert all(
        {"id", "pane", "title", "status", "flags", "suggestion", "group", "members"} <= set(i) for i in items
    )


def test_accepting_does_what_the_plugin_does(host, reclaw):
    before = host.draft(sample.JOURNALD)
    assert reclaw("accept", sample.JOURNALD).code == 0
    payload = before["manual_record"]
    seed = "|".join((payload["category"], payload["summary"], payload["details"], NOW))
    record = host.record("trc_" + hashlib.sha256(seed.encode()).hexdigest()[:12])
    assert record["commands_involved"] == '["journalctl --vacuum-size=2G"]'
    assert (record["created_at"], record["last_validated_at"]) == (NOW, NOW)
    assert (record["supersedes"], record["conflicts_with"], record["resolution_note"]) == ("[]", "[]", None)
    expected = {**before, "status": "accepted", "accepted_at": NOW}
    assert host.draft_path(sample.JOURNALD).read_text() == json.dumps(expected, indent=2) + "\n"


def test_an_identical_record_or_a_decided_draft_is_refused(host, reclaw):
    reclaw("reject", sample.DRAIN)
    before = host.state()
    result = reclaw("accept", sample.STANDUP, sample.DRAIN)
    assert result.code == 1
    assert "stored already, as trc_543a9504303d" in result.err
    assert "is rejected already" in result.err
    assert host.state() == before


def test_of_several_ids_each_failure_is_named_and_the_rest_applied(host, reclaw):
    result = reclaw("accept", sample.DRAIN[:9], "nonsense", sample.RISKY, "draft_3", "ece210", "--json")
    assert result.code == 1
    assert [done["id"] for done in result.json["done"]] == [sample.DRAIN, sample.PIN]
    assert {failed["id"] for failed in result.json["failed"]} == {"nonsense", sample.RISKY, "draft_3"}
    assert "Add --force" in result.err
    assert "draft_3 could be" in result.err
    assert reclaw("accept", sample.RISKY, "--force").code == 0


def test_summaries_whose_id_or_key_is_taken_are_all_kept(host, reclaw):
    earlier = host.sql("SELECT * FROM session_summaries")
    assert reclaw("accept", sample.TAKEN_ID, sample.TAKEN_KEY).code == 0
    rows = host.sql("SELECT * FROM session_summaries")
    assert rows[:2] == earlier
    assert [row["session_key"] for row in rows[2:]] == [
        "agent:main:main#2",
        "agent:main:discord:channel:5501#2",
    ]
    for row in rows[2:]:
        linked = [host.record(name) for name in json.loads(row["linked_record_ids"])]
        assert len(linked) >= 3
        assert {record["session_id"] for record in linked} == {row["session_id"]}


def test_linked_records_can_be_left_out(host, reclaw):
    first, *others = host.draft(sample.GRAFANA)["session_summary"]["linked_record_ids"]
    assert reclaw("accept", sample.GRAFANA, "--without", "trc_unknown").code == 2
    assert reclaw("accept", sample.GRAFANA, "--without", first).code == 0
    (row,) = host.sql("SELECT * FROM session_summaries WHERE goal = 'Grafana login loop'")
    assert json.loads(row["linked_record_ids"]) == others
    assert host.record(first) is None


def test_a_linked_record_never_overwrites_another_of_its_id(host, reclaw):
    taken = host.draft(sample.GRAFANA)["linked_records"][0]
    host.add_record(taken["record_id"], "Unrelated", "Keep me.")
    reclaw("accept", sample.GRAFANA)
    assert host.record(taken["record_id"])["details"] == "Keep me."
    assert len(host.records_titled(taken["summary"])) == 1


def test_deciding_an_open_session_closes_it(host, reclaw):
    assert reclaw("reject", sample.BUFFER).code == 0
    assert not list((host.root / "totalreclaw/state/sessions").iterdir())
    (closed,) = reclaw("queue", "sessions", "--filter", "status:rejected", "--json").json
    assert "port 5671" in host.draft(closed["id"])["session_summary"]["summary_text"]


def test_a_deferred_draft_is_hidden_until_due_and_untouched(host, reclaw, monkeypatch):
    content = host.draft_path(sample.DRAIN).read_bytes()
    assert "2026-12-04 12:00" in reclaw("defer", sample.DRAIN, "--until", "3d").out
    assert host.draft_path(sample.DRAIN).read_bytes() == content
    assert sample.DRAIN not in ids(reclaw("queue", "--json"))
    (deferred,) = reclaw("queue", "--filter", "status:deferred", "--json").json
    assert (deferred["id"], deferred["deferred_until"]) == (sample.DRAIN, "2026-12-04T12:00:00.000Z")
    monkeypatch.setenv("RECLAW_NOW", "2026-12-04T12:00:01Z")
    assert sample.DRAIN in ids(reclaw("queue", "--json"))


@pytest.mark.sampled
@pytest.mark.parametrize("action", ["accept", "reject", "defer"])
@pytest.mark.parametrize("name", [sample.DRAIN, sample.TAKEN_ID, sample.WRITTEN_DEPLOY])
def test_reopening_puts_an_item_back_and_can_be_undone(host, reclaw, action, name):
    records = host.sql("SELECT * FROM memory_records")
    reclaw(action, name)
    decided = host.state()
    assert reclaw("reopen", name).code == 0
    assert name in ids(reclaw("queue", "--json"))
    assert host.sql("SELECT * FROM memory_records") == records
    reclaw("undo")
    assert host.state() == decided


def test_reopening_what_the_plugin_accepted_takes_it_out_of_recall(host, reclaw):
    assert reclaw("reopen", "draft_60132978331c", "draft_bd533646cf0c").code == 0
    assert host.record(sample.PORT_NEW) is None
    assert host.record("trc_52a73f0d6e3d") is None
    assert not host.sql("SELECT * FROM session_summaries WHERE session_id = 'agent:main:main'")
    assert "accepted_at" not in host.draft("draft_60132978331c")


def test_merging_makes_a_pending_draft_that_retires_its_sources(host, reclaw):
    made = reclaw("merge", sample.DRAIN, sample.VENDOR, "trc_543a9504303d", "--json").json["done"][0]["made"]
    assert host.draft(made)["status"] == host.draft(sample.DRAIN)["status"] == "pending"
    assert host.draft(made)["manual_record"]["details"].split("\n\n") == [
        "Drain the node, patch it, uncordon it.",
        "Waiting on the vendor for a licence file.",
        "The morning standup is at 10am in the ops room.",
    ]
    assert reclaw("accept", made).code == 0
    assert host.draft(sample.DRAIN)["status"] == host.draft(sample.VENDOR)["status"] == "superseded"
    assert host.record("trc_543a9504303d") is None


def test_session_drafts_merge_with_all_their_linked_records(host, reclaw):
    made = reclaw("merge", sample.TAKEN_KEY, sample.GRAFANA, "--json").json["done"][0]["made"]
    reclaw("accept", made)
    (row,) = host.sql("SELECT * FROM session_summaries WHERE goal LIKE '%Grafana%wiki%'")
    assert len(json.loads(row["linked_record_ids"])) == 6
    assert host.draft(sample.GRAFANA)["status"] == "superseded"


def test_the_log_says_who_what_when_and_why(host, reclaw, monkeypatch):
    reclaw("reject", sample.DRAIN, sample.VENDOR, "--reason", "too vague")
    monkeypatch.delenv("RECLAW_OPERATOR")
    monkeypatch.setenv("SUDO_USER", "night-shift")
    assert "nothing of night-shift's to undo" in reclaw("undo").err
    assert reclaw("undo", 1).code == 0
    undo, rejection = reclaw("log", "--json").json
    assert (undo["actor"], undo["action"], undo["reverts"]) == ("night-shift", "undo", 1)
    assert [rejection[key] for key in ("actor", "action", "at", "reason", "status")] == [
        *("ops", "reject", NOW, "too vague", "undone")
    ]
    assert [item["id"] for item in rejection["items"]] == [sample.DRAIN, sample.VENDOR]
    assert "Rejected 2 items: too vague" in reclaw("log").out


@pytest.mark.parametrize(
    ("arguments", "valid"),
    [
        (["queue", "inbox"], "procedures"),
        (["queue", "--filter", "status:banana"], "deferred"),
        (["queue", "--filter", "age:old"], "age:<2d"),
        (["resolve", "redis", "--action", "drop"], "keep-newer"),
        (["resolve", "--left", "trc_1"], "--right"),
        (["defer", sample.DRAIN, "--until", "someday"], "tomorrow"),
        (["defer", sample.DRAIN, "--until", "2020-01-01"], "future"),
        (["merge", sample.DRAIN], "two ids"),
        (["approve"], "accept"),
        (["--state-dir", "nowhere", "queue"], "no folder nowhere"),
    ],
)
def test_bad_usage_exits_2_and_lists_what_is_valid(host, reclaw, arguments, valid):
    result = reclaw(*arguments)
    assert (result.code, result.out) == (2, "")
    assert valid in result.err


@pytest.mark.parametrize(
    ("query", "expected"),
    [
        ("VENDOR licence", [sample.VENDOR]),
        ('"base image"', [sample.PIN]),
        ("--vacuum-size", [sample.JOURNALD]),
        ("category:blk", [sample.VENDOR]),
        ("category:fail journald", [sample.JOURNALD]),
        ("flag:secret,risky", [sample.RISKY, sample.SECRET]),
        ("age:<10h", [sample.DRAIN, sample.VENDOR]),
        ("age:>2d -flag:any source:stdin", [sample.JOURNALD]),
        ("source:nowhere", []),
        ("status:accepted 6432", ["draft_60132978331c"]),
        ("[/bold] (", []),
    ],
)
def test_filters(host, reclaw, query, expected):
    assert ids(reclaw("queue", "drafts", f"--filter={query}", "--json")) == expected


def test_markup_and_escapes_are_harmless_in_every_command(host, reclaw):
    record = {
        **host.draft(sample.MARKUP)["manual_record"],
        "summary": "[/bold] \x1b]0;x\x07 \x9b2J \u202e \x7f",
    }
    host.change_draft(sample.MARKUP, manual_record=record)
    commands = [["queue"], ["show", sample.MARKUP], ["defer", sample.MARKUP], ["log"], ["undo"], ["redo"]]
    commands += [["reject", sample.MARKUP, "--reason", "\x1b[2J"], ["accept", sample.MARKUP], ["log"]]
    commands += [["reopen", sample.MARKUP]]
    for command in commands + [[*command, "--json"] for command in commands]:
        result = reclaw(*command)
        assert "[/bold]" in result.out + result.err
        assert not set(result.out + result.err) & set("\x1b\x07\x9b\u202e\x7f")
    assert "\\x1b[31mfailed" in reclaw("show", sample.MARKUP).out


def test_read_only_changes_not_one_byte(host, reclaw):
    def everything():
        return {path: path.read_bytes() for path in host.root.rglob("*") if path.is_file()}

    before = everything()
    assert len(reclaw("--read-only", "queue", "--json").json) > 20
    result = reclaw("--read-only", "accept", sample.DRAIN)
    assert result.code == 1
    assert "--read-only" in result.err
    assert everything() == before
