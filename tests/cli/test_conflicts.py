import json

import pytest

from tests.support import host as sample
from tests.support.host import NOW

REDIS_OLD, REDIS_NEW = "trc_7e26877fe265", "trc_2f1923f153a1"


def titles(reclaw, query=""):
    return [item["title"] for item in reclaw("queue", "conflicts", "--filter", query, "--json").json]


@pytest.mark.parametrize(
    ("action", "winner", "loser"),
    [("keep-newer", sample.PORT_NEW, sample.PORT_OLD), ("keep-older", sample.PORT_OLD, sample.PORT_NEW)],
)
def test_the_winner_is_marked_and_the_loser_leaves_recall(host, reclaw, action, winner, loser):
    lost = host.record(loser)
    assert reclaw("resolve", "postgres port db-1", "--action", action).code == 0
    assert host.record(loser) is None
    assert (host.record(winner)["supersedes"], host.record(winner)["last_validated_at"]) == (
        f'["{loser}"]',
        NOW,
    )
    (archived,) = host.sql("SELECT * FROM reclaw_archive")
    assert lost.items() <= json.loads(archived["row"]).items()
    assert titles(reclaw, "status:resolved") == ["Postgres port on db-1"]
    assert lost["details"] in reclaw("show", loser).out


def test_overruling_the_plugin_clears_its_marks(host, reclaw):
    assert "The plugin chose the newer one" in reclaw("resolve", "redis").out
    reclaw("resolve", "--left", REDIS_OLD, "--right", REDIS_NEW, "--action", "keep-older")
    kept = host.record(REDIS_OLD)
    assert (kept["supersedes"], kept["conflicts_with"], kept["resolution_note"]) == (
        f'["{REDIS_NEW}"]',
        "[]",
        None,
    )


def test_both_valid_holds_until_one_of_them_changes(host, reclaw):
    reclaw("resolve", "db-1 port", "--action", "keep-both")
    host.sql("UPDATE memory_records SET last_validated_at = ? WHERE record_id = ?", NOW, sample.PORT_OLD)
    assert titles(reclaw, "postgres") == []
    host.sql("UPDATE memory_records SET details = replace(details, '6432', '7432')")
    assert titles(reclaw, "postgres") == ["Postgres port on db-1"]


def test_deferring_marks_as_the_plugin_does_and_hides(host, reclaw):
    reclaw("resolve", "db-1 port", "--action", "defer")
    for one, other in ((sample.PORT_OLD, sample.PORT_NEW), (sample.PORT_NEW, sample.PORT_OLD)):
        assert host.record(one)["conflicts_with"] == f'["{other}"]'
        assert host.record(one)["resolution_note"] == "Conflict deferred for later review."
    assert titles(reclaw, "postgres") == []
    assert titles(reclaw, "status:deferred") == ["Postgres port on db-1"]


def test_accepting_the_plugins_merge_draft_archives_both_originals(host, reclaw):
    (conflict,) = reclaw("resolve", "docker", "--json").json
    assert conflict["merge_drafts"] == [sample.DOCKER_MERGE]
    assert reclaw("accept", sample.DOCKER_MERGE).code == 0
    (merged,) = host.records_titled(conflict["title"])
    assert "Alternative path" in merged["details"]
    assert titles(reclaw, "status:merged") == [conflict["title"]]


def test_settling_a_pair_retires_its_merge_draft(host, reclaw):
    reclaw("resolve", "docker", "--action", "keep-newer")
    assert host.draft(sample.DOCKER_MERGE)["status"] == "superseded"


def test_a_merge_draft_whose_pair_is_gone_is_an_ordinary_draft(host, reclaw):
    host.sql("DELETE FROM memory_records WHERE record_id = ?", sample.DOCKER_OLD)
    assert sample.DOCKER_MERGE in reclaw("queue", "drafts").out


def test_resolve_merge_leaves_a_draft_that_the_plugin_would_have_written(host, reclaw):
    made = reclaw("resolve", "nginx", "--action", "merge", "--json").json["done"][0]["made"]
    draft = host.draft(made)
    assert list(draft) == [*host.draft(sample.DOCKER_MERGE), "reclaw_said_at"]
    assert draft["notes"] == ["Merged from trc_6b463840a0a3 and trc_54692a494683."]
    assert draft["manual_record"]["confidence"] == 0.7
    assert draft["manual_record"]["details"].count("Fix: ") == 2
    assert made not in reclaw("queue", "drafts").out
    assert made in reclaw("resolve", "nginx").out


@pytest.mark.parametrize("action", ["keep-newer", "keep-both", "defer"])
def test_a_settled_conflict_can_be_reopened(host, reclaw, action):
    name = reclaw("resolve", "nginx", "--action", action, "--json").json["done"][0]["id"]
    assert reclaw("reopen", name).code == 0
    assert titles(reclaw, "nginx") == ["nginx returns 502 for report exports"]


def test_an_unclear_query_settles_nothing(host, reclaw):
    before = host.state()
    assert "No conflict matches" in reclaw("resolve", "postgres tuning advice", "--action", "keep-newer").err
    assert "3 conflicts match" in reclaw("resolve", "root cause", "--action", "keep-newer").err
    assert "No conflict matches" in reclaw("resolve", "postgres port db-2", "--action", "keep-newer").err
    assert host.state() == before


def test_a_crowd_on_one_subject_is_settled_down_to_one(host, reclaw):
    for number in range(12):
        at = f"2026-11-{number + 1:02}T00:00:00Z"
        host.add_record(f"trc_vault{number:02}", "Vault port", f"Vault listens on {8200 + number}.", at=at)
    assert len(titles(reclaw, "vault")) < 12 * 11 / 2
    while found := reclaw("queue", "conflicts", "--filter", "vault", "--json").json:
        assert reclaw("resolve", found[0]["id"], "--action", "keep-newer").code == 0
    assert [record["record_id"] for record in host.records_titled("Vault port")] == ["trc_vault11"]
