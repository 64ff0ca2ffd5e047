import codecs
import json
import os
import sqlite3
from contextlib import closing

import pytest

from reclaw_tui.agent.hooks.live_sessions import LiveSessions
from reclaw_tui.sources.openclaw.gateway.hook_events import HookEvent
from reclaw_tui.storage.discovery.search import discover
from reclaw_tui.storage.settings import load_settings
from reclaw_tui.storage.sqlite import database
from tests.agent.hooks.events import said
from tests.support import host as sample
from tests.support.host import Host
from tests.support.users import NOBODY, as_root, give_away, reachable_folder, unprivileged


def one_sentence(result):
    assert (result.code, result.err.count("\n")) == (1, 1), result
    assert "Traceback" not in result.err
    return result.err


def changed(**fields):
    return lambda text: json.dumps({**json.loads(text), **fields}).encode()


@pytest.mark.sampled
@pytest.mark.parametrize(
    ("spoil", "cause"),
    [
        (lambda text: text[:200].encode(), "cut short"),
        (lambda text: text.replace(":", "=", 1).encode(), "not valid JSON (line 2"),
        (lambda text: b"", "empty"),
        (lambda text: b"[1]", "not a JSON object"),
        (lambda text: b"[" * 200_000, "nested too deeply"),
        (lambda text: b'{"a": "\xff"}', "not valid UTF-8"),
        (changed(status="banana"), '"banana"; expected pending'),
        (changed(status=None), "no status"),
        (changed(draft_type="poem"), '"poem"'),
        (changed(manual_record=None), "no manual_record"),
        (changed(manual_record={"category": "decision"}), "neither a summary nor details"),
        (changed(linked_records=[1]), "linked_records"),
    ],
)
def test_an_unreadable_draft_is_listed_with_its_cause(host, reclaw, spoil, cause):
    path = host.draft_path(sample.DRAIN)
    path.write_bytes(spoil(path.read_text()))
    statuses = {item["id"]: item["status"] for item in reclaw("queue", "drafts", "--json").json}
    assert statuses[sample.DRAIN] == "unreadable"
    assert statuses[sample.VENDOR] == "pending"
    shown, doctor = reclaw("show", sample.DRAIN).out, reclaw("doctor")
    assert all(f"totalreclaw/review/{path.name}" in text and cause in text for text in (shown, doctor.out))
    assert doctor.code == 1
    assert cause in reclaw("accept", sample.DRAIN).err
    assert reclaw("accept", sample.VENDOR).code == 0


def test_rejecting_an_unreadable_draft_sets_it_aside(host, reclaw):
    host.draft_path("draft_bad").write_text('{"draft_id": ')
    before = host.state()
    assert reclaw("reject", "draft_bad").code == 0
    assert all(json.loads(path.read_text()) for path in host.review.glob("*.json"))
    assert (host.review / "draft_bad.json.unreadable").read_text() == '{"draft_id": '
    reclaw("undo")
    assert host.state() == before


def test_odd_things_in_the_drafts_folder_neither_hang_nor_are_followed(host, reclaw, home):
    os.mkfifo(host.draft_path("pipe"))
    host.draft_path("folder").mkdir()
    (home / "private").write_text("classified")
    host.draft_path("link").symlink_to(home / "private")
    assert [item["id"] for item in reclaw("queue", "--filter", "status:unreadable", "--json").json] == [
        *("folder", "link", "pipe")
    ]
    assert "classified" not in reclaw("show", "link").out


@pytest.mark.parametrize(
    "resave",
    [
        lambda text: codecs.BOM_UTF8 + text.encode(),
        lambda text: text.replace("\n", "\r\n").encode(),
        lambda text: text.encode("utf-16"),
        changed(status=" Pending"),
    ],
)
def test_a_resaved_draft_reads_like_a_clean_one(host, reclaw, resave):
    clean = reclaw("show", sample.DRAIN, "--json").json
    path = host.draft_path(sample.DRAIN)
    path.write_bytes(saved := resave(path.read_text()))
    assert reclaw("show", sample.DRAIN, "--json").json == clean
    assert reclaw("accept", sample.DRAIN).code == 0
    assert host.draft(sample.DRAIN)["status"] == "accepted"
    reclaw("undo")
    assert path.read_bytes() == saved


def test_odd_values_are_read_and_unknown_keys_survive(host, reclaw):
    record = {
        "category": "mystery",
        "summary": "Cut emoji \ud83d",
        "confidence": "0.9",
        "tools_involved": "jq",
        "x": 1,
    }
    host.change_draft(sample.DRAIN, manual_record=record, created_at=7, future={"big": 2**70})
    assert "mystery" in reclaw("show", sample.DRAIN).out
    assert reclaw("accept", sample.DRAIN).code == 0
    (row,) = host.records_titled("Cut emoji \ufffd")
    assert (row["category"], row["confidence"], row["tools_involved"]) == ("mystery", 0.9, '["jq"]')
    assert host.draft(sample.DRAIN)["manual_record"] == record
    assert host.draft(sample.DRAIN)["future"] == {"big": 2**70}


def test_ids_inside_a_draft_never_make_a_path(host, reclaw, home):
    host.change_draft(sample.DRAIN, draft_id="../../../escaped", notes=["Merged from ../../a and ../b."])
    assert reclaw("accept", sample.DRAIN).code == 0
    assert reclaw("accept", "../review/" + sample.PIN).code == 1
    assert not list(home.parent.rglob("escaped*"))
    assert host.draft(sample.DRAIN)["draft_id"] == "../../../escaped"


def test_a_tampered_journal_cannot_reach_outside_the_store(host, reclaw):
    reclaw("reject", sample.DRAIN)
    change = {"folder": "drafts", "path": "../../planted", "before": "x", "after": None}
    host.log_sql("UPDATE reclaw_entries SET changes = ?", json.dumps([change]))
    assert "is outside" in reclaw("undo").err
    assert not (host.root / "planted").exists()


def test_unknown_columns_survive_the_archive(host, reclaw):
    host.sql("ALTER TABLE memory_records ADD COLUMN embedding BLOB")
    host.sql("UPDATE memory_records SET embedding = x'00ff', tools_involved = 'not json'")
    before = host.state()
    assert reclaw("resolve", "db-1 port", "--action", "keep-newer").code == 0
    reclaw("undo")
    assert host.state() == before


def test_a_locked_database(host, reclaw, monkeypatch):
    monkeypatch.setattr(database, "PATIENCE", 0.05)
    before = host.state()
    with closing(sqlite3.connect(host.database, isolation_level=None)) as agent:
        agent.execute("BEGIN IMMEDIATE")
        assert reclaw("queue").code == 0
        assert "is locked by another program" in one_sentence(reclaw("accept", sample.DRAIN))
    assert host.state() == before


@pytest.mark.parametrize(
    "damage", [lambda data: b"not sqlite" * 99, lambda data: data[:4096] + b"\xff" * 61440]
)
def test_a_corrupt_database(host, reclaw, damage):
    host.database.write_bytes(damage(host.database.read_bytes()))
    assert "is corrupt" in one_sentence(reclaw("queue"))
    assert "is corrupt" in reclaw("doctor").out


def test_a_database_from_a_newer_reclaw(host, reclaw):
    reclaw("reject", sample.DRAIN)
    host.sql("UPDATE reclaw_meta SET value = '99'")
    assert "newer reclaw (schema 99" in one_sentence(reclaw("undo"))


def test_a_database_from_a_newer_plugin(host, reclaw):
    host.sql("ALTER TABLE memory_records RENAME COLUMN details TO body")
    assert "memory_records has no details" in one_sentence(reclaw("queue"))


@pytest.mark.parametrize(
    ("frozen", "cause"),
    [("totalreclaw.db", "is read-only"), (".", "is read-only"), ("review", "permission denied")],
)
def test_a_read_only_store_can_be_read_and_loses_nothing(reclaw, monkeypatch, frozen, cause):
    with reachable_folder() as folder:
        monkeypatch.setenv("HOME", str(folder))
        host = Host.sample(folder / "state")
        for warm_up in (["accept", sample.PIN], ["queue"]):
            reclaw("--state-dir", host.root, *warm_up)
        give_away(folder)
        before = host.state()
        (host.database.parent / frozen).chmod(0o555)
        with unprivileged():
            assert sample.DRAIN in reclaw("--state-dir", host.root, "queue").out
            assert cause in one_sentence(reclaw("--state-dir", host.root, "accept", sample.DRAIN))
        (host.database.parent / frozen).chmod(0o755)
        assert host.state() == before


@as_root
def test_as_root_everything_we_make_takes_the_stores_owner(host, reclaw):
    host.database.unlink()
    host.add_memory(
        "namespaces/team/procedures/a/p.md",
        host.memory_path(sample.EXPIRING).read_text().replace("78mi", "x"),
    )
    give_away(host.root)
    known = set(host.root.rglob("*"))
    for command in (
        ["accept", sample.DRAIN, sample.BUFFER, "procedure-1795953566571-x"],
        ["merge", sample.MINED_DEPLOY, sample.WRITTEN_DEPLOY],
    ):
        assert reclaw(*command).code == 0
    made = set(host.root.rglob("*")) - known
    assert len(made) >= 7
    assert {(path.stat().st_uid, path.stat().st_gid) for path in host.root.rglob("*")} == {(NOBODY, NOBODY)}
    assert {path.stat().st_mode & 0o777 for path in made} == {0o600, 0o700}


def test_a_damaged_cache_is_rebuilt(host, reclaw, home):
    expected = reclaw("queue", "--json").json
    (cache,) = home.rglob("index.sqlite")
    assert cache.stat().st_mode & 0o777 == 0o600
    cache.write_bytes(b"junk" * 1000)
    assert reclaw("queue", "--json").json == expected


def test_without_a_terminal_it_points_to_queue(host, reclaw):
    assert "reclaw queue" in one_sentence(reclaw())


def test_someone_who_may_only_read_still_sees_the_agents_writes():
    with reachable_folder() as folder:
        host = Host.sample(folder / "state")
        reader = database.Database(host.database)

        def count():
            host.database.parent.chmod(0o555)
            with unprivileged():
                reader.revision()
                found = len(reader.select("memory_records", "SELECT 1 FROM memory_records"))
            host.database.parent.chmod(0o755)
            return found

        before = count()
        host.add_record("trc_new", "New", "Written meanwhile.")
        assert count() == before + 1
        reader.close()


def test_a_number_that_json_lacks_makes_a_draft_unreadable_so_it_can_be_rejected(host, reclaw):
    for number in ("NaN", "1e999", "9" * 5000):
        host.draft_path("odd").write_text(
            host.draft_path(sample.DRAIN).read_text().replace("{", f'{{"n": {number},', 1)
        )
        assert "number" in reclaw("show", "odd", "--json").json["cause"]
    assert reclaw("reject", "odd").code == 0


def test_an_import_with_numbers_for_texts_and_a_text_for_a_number_can_be_undone(host, home, reclaw):
    data = {
        "record_id": "trc_odd",
        "category": "decision",
        "summary": 7,
        "channel_id": 1.5,
        "confidence": "0.9",
    }
    (home / "export").write_text(json.dumps({"type": "record", "data": data}))
    before = host.state()
    assert reclaw("import", home / "export").code == 0
    assert [host.record("trc_odd")[name] for name in ("summary", "channel_id", "confidence")] == [
        "7",
        "1.5",
        0.9,
    ]
    assert reclaw("import", home / "export", "--json").json["present"] == 1
    assert reclaw("undo").code == 0
    assert host.state() == before


def test_a_damaged_row_of_the_archive(host, reclaw):
    reclaw("forget", sample.PORT_OLD)
    host.sql("UPDATE reclaw_archive SET row = '[1'")
    assert "reclaw_archive is damaged" in one_sentence(reclaw("restore", sample.PORT_OLD))


@pytest.mark.parametrize("path", ["a\0b", "\ud83d", "a" * 300])
def test_a_configured_path_that_cannot_be_one(host, reclaw, path):
    config = host.root / "openclaw.json"
    config.write_text(json.dumps({"plugins": {"totalreclaw": {"dbPath": path}}}))
    assert f"{config}: its dbPath cannot be a path" in one_sentence(reclaw("queue"))
    config.write_text(json.dumps({"$include": path}))
    assert "$include must be a path" in one_sentence(reclaw("queue"))


def test_a_pattern_that_cannot_be_compiled(host, reclaw):
    sample.write_settings("flags.secret = ['a{99999999999999999999}']")
    assert "flags.secret has a regular expression" in one_sentence(reclaw("queue"))


def test_a_time_before_the_calendar(host, reclaw):
    result = reclaw("defer", sample.DRAIN, "--until", "0001-01-01T00:00:00+23:59")
    assert (result.code, "Cannot read" in result.err) == (2, True)


def test_a_job_with_a_long_name_does_not_hang_the_queue(host, reclaw):
    host.add_draft("job", "The " + "_".join(["sync"] * 60) + " job runs on db-1.")
    assert reclaw("show", "job", "--json").json["flags"] == []


def test_a_session_whose_key_is_too_long_for_a_file_is_buffered(host, reclaw):
    key = "agent:main:matrix:channel:" + "r" * 300
    event = HookEvent.parse(json.dumps(said("Move the queue to the new cluster.", key=key)).encode())
    LiveSessions(discover(), load_settings()).hear(event)
    assert reclaw("session", "close", "--session", key).code == 0
