import sqlite3
from contextlib import closing

import pytest

from reclaw_tui.review.finding.query import parse_query
from reclaw_tui.review.source import Search
from reclaw_tui.sources.omegaclaw import chroma
from tests.support.omegaclaw import (
    ESCAPED,
    MARKER,
    NO_TURN,
    REPEAT,
    SAMPLE_TIME,
    STANDUP,
    TWO_LINES,
    Omega,
    record,
)


def listed(reclaw, *flags, source="omegaclaw"):
    return reclaw(*flags, "list", "--filter", f"source:{source}", "--json").json


def test_the_sample_loads_whole_and_is_left_as_it_was(omega, reclaw):
    before = omega.state()
    rows = listed(reclaw) + listed(reclaw, source="omegaclaw-history")
    assert {row["id"] for row in rows[:6]} == {STANDUP, ESCAPED, TWO_LINES, REPEAT, NO_TURN, MARKER}
    assert len(rows) == 12
    for row in rows:
        assert "read-only" in reclaw("show", row["id"]).out
    for command in (
        ["audit"],
        ["import", "omegaclaw"],
        ["episodes", SAMPLE_TIME],
        ["pin"],
        ["forget", STANDUP],
    ):
        reclaw(*command)
    assert omega.state() == before


def test_it_is_off_until_named(home, reclaw):
    refused = reclaw("search", "standup", "--source", "omegaclaw")
    assert refused.code == 2 and "--omegaclaw DIR" in refused.err
    assert len(listed(reclaw, "--omegaclaw", Omega(home / "other").root)) == 6


def test_the_two_files_may_lie_apart(omega, reclaw):
    (inner := omega.root / "repos/OmegaClaw-Core/memory").mkdir(parents=True)
    omega.history.rename(inner / "history.metta")
    assert reclaw("show", STANDUP, "--json").json["turn"]["line"] == 2


def test_search_takes_in_memories_and_leaves_turns_until_asked(omega, reclaw):
    omega.append(record(SAMPLE_TIME, '(send "ok")', "kim: the Café policies"))
    found = reclaw("search", "when are release notes?", "--json")
    assert [(row["id"], row["source"]) for row in found.json] == [(NO_TURN, "omegaclaw")]
    assert "read-only" in found.err
    assert reclaw("search", "step one", "--json").json == []
    for query in ("step one", "cafe", "policy", "unbalanced"):
        assert len(reclaw("search", query, "--source", "omegaclaw-history", "--json").json) == 1


def test_each_memory_is_beside_the_turn_that_made_it(omega, reclaw):
    omega.remember("later", "morning standup at 10am", "2026-12-26 09:00:00")
    omega.append(record("2026-12-26 09:00:04", '(remember "morning standup at 10am")', "kim: again"))
    turns = {
        name: reclaw("show", name, "--json").json["turn"]
        for name in (STANDUP, ESCAPED, TWO_LINES, "later", NO_TURN)
    }
    assert [turn and turn["line"] for turn in turns.values()] == [2, 6, 20, 23, None]
    assert "> dana: standup is at 10am" in reclaw("show", STANDUP).out


def test_audit(omega, reclaw, token):
    omega.remember("leak", f"The deploy token is {token}")
    omega.remember("old", "The gateway listens on port 8080")
    omega.remember("new", "The gateway listens on port 9090")
    flags = {row["id"]: row["flags"] for row in reclaw("audit", "--json").json}
    assert flags == {"leak": ["secret"], "old": ["conflict"], "new": ["conflict"], REPEAT: ["duplicate"]}


@pytest.mark.parametrize("action", ["forget", "restore", "accept", "reject", "defer"])
def test_a_refusal_says_that_it_is_read_only(omega, reclaw, action):
    refused = reclaw(action, STANDUP)
    assert refused.code == 1 and "read-only" in refused.err


def test_odd_rows_are_listed(omega, reclaw):
    omega.remember("chunk", "From the guide", "knowledge_prior", type="chunk", source="guide.md")
    omega.remember("blank", None, "0000-00-00 00:00:00")
    omega.remember("bytes", b"caf\xe9 \x1b[31m")
    rows = {row["id"]: (row["category"], row["created_at"]) for row in listed(reclaw)}
    assert (rows["chunk"], rows["blank"]) == (("knowledge", None), ("memory", None))
    assert "\x1b" not in (shown := reclaw("show", "bytes").out) and "caf" in shown


@pytest.mark.parametrize(
    ("content", "cause"), [(b"junk" * 99, "not a database"), (b"", "no table"), (None, "is no chroma_db")]
)
def test_a_bad_database_is_named_and_the_history_still_read(omega, reclaw, content, cause):
    omega.database.unlink() if content is None else omega.database.write_bytes(content)
    assert cause in reclaw("search", "standup").err
    assert len(reclaw("episodes", SAMPLE_TIME, "--json").json) == 6


def test_the_agent_can_write_between_any_two_steps_of_a_reading(omega, open_backend, monkeypatch):
    monkeypatch.setattr(chroma, "_PAGE", 4)
    source = open_backend().sources["omegaclaw"]
    steps = len([omega.remember(f"new-{n}", f"fact {n}") for n, _ in enumerate(source.refresh())])
    assert steps > 2 and len(source.search(Search("", 99))) == 6 + steps


def test_while_the_agent_holds_the_lock_the_last_reading_stands(omega, open_backend, monkeypatch):
    monkeypatch.setattr(chroma, "_PATIENCE", 0.01)
    backend = open_backend()
    assert len(backend.memory.browse(parse_query("source:omegaclaw"), 99)) == 6
    omega.remember("new", "A new fact")
    with closing(sqlite3.connect(omega.database)) as agent:
        agent.execute("BEGIN EXCLUSIVE")
        assert len(backend.sources["omegaclaw"].search(Search("", 99))) == 6
        assert "locked" in backend.sources["omegaclaw"].notice
    assert len(backend.sources["omegaclaw"].search(Search("", 99))) == 7
    assert "locked" not in backend.sources["omegaclaw"].notice


def test_no_file_is_left_beside_a_database_in_wal_mode(omega, reclaw):
    with closing(sqlite3.connect(omega.database)) as agent:
        agent.execute("PRAGMA journal_mode = WAL")
    before = omega.state()
    assert len(listed(reclaw)) == 6
    assert omega.state() == before


def test_an_old_turn_is_found_behind_many_near_misses(omega, reclaw):
    omega.append("".join(record(SAMPLE_TIME, f'(send "db-2{n}")') for n in range(400)))
    (found,) = reclaw("search", "db-2", "--source", "omegaclaw-history", "--limit", 1, "--json").json
    assert found["summary"].startswith("dana: it's")
