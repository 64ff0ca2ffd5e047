from collections import Counter

from tests.support import host as sample
from tests.support.host import NOW

STANDUP = "trc_543a9504303d"


def ids(result):
    return [row["id"] for row in result.json]


def test_forgetting_and_restoring(host, reclaw):
    before = host.state()
    assert reclaw("forget", STANDUP, "agent:main:main", "--reason", "moved").code == 0
    assert host.record(STANDUP) is None
    assert reclaw("recall", "morning standup", "--json").json["verdict"] == "no_match"
    linked = reclaw("show", "agent:main:main", "--json").json["content"]["linked_record_ids"]
    gone = ids(reclaw("list", "--filter", "status:forgotten", "--json"))
    assert set(gone) == {STANDUP, "agent:main:main", *linked}
    assert "Forgot by ops: moved" in reclaw("show", STANDUP).out
    assert reclaw("forget", STANDUP).code == 1
    assert reclaw("restore", STANDUP[:10], "agent:main:main").code == 0
    assert host.state() == before
    assert "already" in reclaw("restore", STANDUP).err


def test_a_restored_loser_is_recalled_again(host, reclaw):
    reclaw("resolve", "db-1 port", "--action", "keep-newer")
    assert reclaw("restore", sample.PORT_OLD).code == 0
    assert reclaw("recall", "postgres port db-1", "--json").json["verdict"] == "conflicting_memory"


def test_revalidating_ends_staleness(host, reclaw):
    assert "trc_legacy_ntp" in ids(reclaw("audit", "--filter", "flag:stale", "--json"))
    assert reclaw("revalidate", "trc_legacy_ntp").code == 0
    assert host.record("trc_legacy_ntp")["last_validated_at"] == NOW
    assert "trc_legacy_ntp" not in ids(reclaw("audit", "--json"))


def test_audit_flags_what_was_accepted(host, reclaw):
    reclaw("accept", sample.RISKY, "--force")
    host.add_record("trc_twin", "Morning standup", "The morning standup is at 10am in the ops room!")
    found = {row["title"]: row for row in reclaw("audit", "--json").json}
    assert found["Free space on a build host"]["flags"] == ["risky"]
    assert found["Morning standup"] == {
        "id": "trc_twin",
        "source": "totalreclaw",
        "flags": ["duplicate"],
        "title": "Morning standup",
    }
    assert found["Postgres port on db-1"]["flags"] == ["conflict"]
    assert "Postgres port on db-2" not in found


def test_list_and_stats(host, reclaw):
    assert len(reclaw("list", "--json").json) == 35
    assert ids(reclaw("list", "--limit", 1, "--json")) == ["trc_46d5d8f16d1f"]
    assert {row["category"] for row in reclaw("list", "--category", "blocker", "--json").json} == {"blocker"}
    stats = reclaw("stats", "--json").json
    assert (stats["records"], stats["summaries"], stats["categories"]["blocker"]) == (33, 2, 2)
    assert stats["waiting"]["sessions"] == 7


def test_sessions_lists_an_accepted_draft_once_and_as_accepted(host, reclaw):
    assert Counter(row["status"] for row in reclaw("sessions", "--json").json) == {
        "accepted": 2,
        "pending": 6,
        "open": 1,
    }
    assert ids(reclaw("sessions", "grafana", "login", "--json")) == [sample.GRAFANA]


def test_summary(host, reclaw):
    assert reclaw("summary", "--latest", "--json").json["session_id"] == "agent:main:discord:channel:5501"
    assert "The page is working again." in reclaw("summary", "--session", "agent:main:main").out
    assert reclaw("summary", "--session", "5a1e", "--json").json["goal"] == "Grafana login loop"
    assert reclaw("summary", "--session", "nobody").code == 1


def test_timeline(host, reclaw):
    events = reclaw("timeline", "status page", "--json").json["events"]
    assert [event["kind"] for event in events] == [
        "started",
        "decision",
        "outcome",
        "failure_fix",
        "procedure",
        "ended",
    ]
    assert "port 5671" in reclaw("timeline", "--session", sample.BUFFER).out
    assert reclaw("timeline").code == 2


def test_what_remnic_forgot_is_listed_too(host, reclaw):
    assert reclaw("forget", "fact-1795521556441-ioet").code == 0
    forgotten = reclaw("list", "--filter", "source:remnic status:forgotten", "--json")
    assert "fact-1795521556441-ioet" in ids(forgotten)
