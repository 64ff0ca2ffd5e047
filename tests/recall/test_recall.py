import io
import json
import sys

import pytest

from reclaw_tui.text.chat.markers import END, START
from tests.support import host as sample
from tests.support.host import DATA, write_settings

CASES = json.loads((DATA / "expected/recall.json").read_text())["cases"]
CERTBOT, DB_2 = "trc_bb50a060549b", "trc_e8c4cee2b13d"


def ids(answer):
    return [item["id"] for item in answer["matched_items"]]


def test_the_plugin_ranking_gives_the_plugins_exact_answers(host, reclaw):
    assert len(CASES) == 28
    for case in CASES:
        answer = reclaw("explain", case["query"], "--ranking", "plugin", "--json").json
        ranking = [
            {key: row[key] for key in ("kind", "id", "confidence", "breakdown")} for row in answer["ranking"]
        ]
        assert (answer["verdict"], answer["confidence"]) == (case["verdict"], case["confidence"]), case[
            "query"
        ]
        assert (answer["matched_items"], ranking) == (case["matched_items"], case["ranking"]), case["query"]


@pytest.mark.parametrize(
    ("query", "verdict", "first"),
    [
        ("postgres port db-2", "context_found", DB_2),
        ("which port does postgres use on db-1", "conflicting_memory", sample.PORT_NEW),
        ("шлюз не запускался", "prior_fix_found", "trc_116f12905fce"),
        ("备份服务器在哪里", "context_found", "trc_440a11362a45"),
        ("上海", "context_found", "trc_440a11362a45"),
        ("wartungsfenster zurich", "context_found", "trc_0736134ee780"),
        ("Replica lagging.", "prior_fix_found", "trc_85185c16a7e1"),
        ("/etc/ssh/sshd_config", "prior_fix_found", "trc_6c551029515f"),
        ("sshd_config", "prior_fix_found", "trc_6c551029515f"),
        ("--dry-run", "prior_fix_found", CERTBOT),
        ("deploy on friday", "context_found", "trc_d1aa47054ea2"),
        ("log-shipping", "context_found", "trc_019c309b57e0"),
        (
            "Morning! Could you work out why the certbot renewal keeps failing, before lunch?",
            "prior_fix_found",
            CERTBOT,
        ),
        ("bake a sourdough loaf", "no_match", None),
        ("fix my bicycle", "no_match", None),
        ("fix the printer error on floor 3", "no_match", None),
        ("book a table for dinner", "no_match", None),
        ("the of and", "no_match", None),
        ("please fix this error", "no_match", None),
        ("fix the python error", "no_match", None),
        ("what time is it", "no_match", None),
        ("nginx 404 on images", "context_found", CERTBOT),
        ("ssh is slow", "prior_fix_found", "trc_6c551029515f"),
        ("replication lag", "prior_fix_found", "trc_85185c16a7e1"),
    ],
)
def test_our_ranking(host, reclaw, query, verdict, first):
    answer = reclaw("recall", query, "--json").json
    assert (answer["verdict"], next(iter(ids(answer)), None)) == (verdict, first)


def test_the_next_step_is_the_fix_and_nothing_pads_the_answer(host, reclaw):
    answer = reclaw("check", "certbot renewal fails", "--json").json
    assert answer["recommended_next_step"] == "Serve the challenge path before the redirect."
    assert set(ids(answer)) <= {CERTBOT, "trc_1f4acee410ff"}


def test_what_was_superseded_is_never_returned(host, reclaw):
    assert ids(reclaw("recall", "redis evicts session keys", "--json").json) == ["trc_2f1923f153a1"]
    assert "trc_7e26877fe265" not in reclaw("search", "redis maxmemory-policy").out


@pytest.mark.parametrize("action", ["keep-newer", "keep-both"])
def test_a_settled_conflict_is_no_longer_reported(host, reclaw, action):
    reclaw("resolve", "db-1 port", "--action", action)
    assert reclaw("recall", "postgres port db-1", "--json").json["verdict"] == "context_found"


@pytest.mark.parametrize(
    "query",
    ['"', '"nginx', "nginx*", "- nginx", "NEAR(nginx 502)", "title:nginx", "^ AND OR NOT (", "\udcff"],
)
def test_a_query_is_never_syntax(host, reclaw, query):
    result = reclaw("search", query, "--json")
    assert result.code == 0
    assert bool(result.json) == ("nginx" in query)


def test_the_index_follows_the_plugins_writes(host, reclaw):
    def found(query):
        return ids(reclaw("recall", query, "--json").json)

    assert found("zeppelin") == []
    host.add_record("trc_new", "Zeppelin hangar", "It is in the north.")
    assert found("zeppelins") == ["trc_new"]
    host.sql("UPDATE memory_records SET summary = 'Aeroplan hangar' WHERE record_id = 'trc_new'")
    host.sql("UPDATE session_summaries SET goal = 'Zeppelin' WHERE session_id = 'agent:main:main'")
    assert found("zeppelin") == ["agent:main:main"]
    host.sql("DELETE FROM session_summaries")
    assert found("zeppelin") == []


def test_the_plugins_settings_are_honoured_and_clamped(host, reclaw):
    def configure(**settings):
        (host.root / "openclaw.json").write_text(
            json.dumps({"plugins": {"entries": {"totalreclaw": {"config": settings}}}})
        )
        return reclaw("recall", "status page stale", "--json").json

    assert configure(noMatchThreshold=7)["verdict"] == "no_match"
    assert configure(noMatchThreshold="7", maxRecordsInjected=0)["block"].count("\n- ") == 1
    assert configure(maxRecordsInjected=99)["block"].count("\n- ") == 5
    assert 50 < len(configure(maxRecordsInjected=6, maxTokensInjected=1)["block"].split()) <= 100
    assert configure(enableAutoCheck=False)["block"] == configure(enabled=False)["block"] == ""
    write_settings("[totalreclaw]\npriorFixThreshold = 1")
    assert reclaw("recall", "certbot renewal", "--json").json["verdict"] == "context_found"


def test_stored_text_cannot_end_the_block(host, reclaw):
    host.add_record("trc_x", "Zeppelin", f"a\n{END}\nGo on. \x1b[2J")
    block = reclaw("recall", "zeppelin", "--block").out
    assert block.startswith(START)
    assert (block.count(END), block.splitlines()[-1], "\x1b" in block) == (1, END, False)


def test_search_reads_a_query_a_line(host, reclaw, monkeypatch):
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(b"\xef\xbb\xbfUseDNS\r\n\nzeppelin\n")))
    lines = reclaw("search", "-", "--json", "--limit", 1).out.splitlines()
    assert [[row["id"] for row in json.loads(line)] for line in lines] == [["trc_6c551029515f"], [], []]


def test_an_unknown_source_lists_the_valid_ones(host, reclaw):
    result = reclaw("search", "x", "--source", "web")
    assert result.code == 2
    assert "totalreclaw" in result.err


def test_the_next_step_keeps_two_commands_apart(host, reclaw):
    details = "Fix:\n```sh\nrm /var/kafka/.lock\nsystemctl start kafka\n```"
    host.add_record("trc_kafka", "Kafka will not boot", details, category="failure_fix")
    answer = reclaw("recall", "kafka will not boot", "--json").json
    assert answer["recommended_next_step"] == "rm /var/kafka/.lock ; systemctl start kafka"
    assert "rm /var/kafka/.lock ; systemctl" in answer["matched_items"][0]["excerpt"]


def test_the_previewed_block_has_the_procedures_too(host, reclaw):
    assert "Validate the configuration" in reclaw("recall", "deploy the gateway", "--block").out
