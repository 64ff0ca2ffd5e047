import errno
import hashlib
import json
import os
import sqlite3
import sys
from contextlib import closing

import pytest

from reclaw_tui.model.forms import UnsavedText
from reclaw_tui.review.finding.lookup import find, find_pair
from reclaw_tui.review.kinds.base import Options
from reclaw_tui.storage.disk import files
from reclaw_tui.storage.sqlite import database
from reclaw_tui.workflows.scrub import carrying_out
from reclaw_tui.workflows.scrub.file_sweep import FileSweep
from tests.support.host import DRAIN, PORT_NEW, PORT_OLD, write_settings
from tests.support.openclaw import track

VALUE = "Zq" + hashlib.sha256(b"scrub").hexdigest()[:22]
TEXT = f"The batch uses postgres://batch:{VALUE}@db-9/jobs every night"
SCRUBBED = TEXT.replace(VALUE, "[REDACTED]")
LEAK, COPY = "draft_leak", "draft_copy"


def memory(name, body):
    return (
        f"---\nid: {name}\ncategory: fact\nstructuredAttributes: {json.dumps({'dsn': body})}\n---\n\n{body}\n"
    )


def traces(folder):
    pieces = [VALUE[start : start + 8].lower().encode() for start in range(len(VALUE) - 7)]
    contents = {path: path.read_bytes().lower() for path in folder.rglob("*") if path.is_file()}
    return sorted(path.name for path, content in contents.items() if any(p in content for p in pieces))


@pytest.fixture
def leak(host):
    host.add_draft(LEAK, f"Batch DSN postgres://batch:{VALUE}@db-9", TEXT)
    host.change_draft(LEAK, raw_excerpt=TEXT[:45] + "...")


@pytest.fixture
def everywhere(host, leak, temporary_folder):
    store = host.database.parent
    host.add_draft(COPY, "A copy", f"It is {VALUE.upper()}")
    host.add_record("trc_other", "Another", TEXT)
    host.add_record("trc_deleted", "Deleted", TEXT * 200)
    host.sql("DELETE FROM memory_records WHERE record_id = 'trc_deleted'")
    host.sql("UPDATE session_summaries SET decisions = ? WHERE rowid = 1", json.dumps([TEXT]))
    line = json.dumps({"fix": TEXT}) + "\n"
    for path in (
        store / "lessons.jsonl",
        store / "legacy/old.jsonl",
        store / "state/sessions/x.pending.json.tmp",
        host.review / ".reclaw-9.tmp",
        host.review / "bad.json.unreadable",
        host.memory / "state/memory-lifecycle-ledger.jsonl",
        host.memory / "state/causal-trajectories/trajectories/t.json",
        temporary_folder / "reclaw-abc.txt",
    ):
        with path.open("a") as file:
            file.write(line)
    for folder in ("facts/d", "archive/d", "cold/facts/d", "namespaces/a/facts/d"):
        host.add_memory(f"{folder}/fact-{folder[:2]}.md", memory(f"fact-{folder[:2]}", TEXT))


def test_no_trace_is_left_and_the_rest_is_kept(host, everywhere, reclaw, tmp_path):
    reclaw("reject", COPY, "--reason", f"leaks {VALUE}")
    host.draft_path(LEAK).chmod(0o640)
    result = reclaw("scrub", LEAK, "--yes")
    assert (result.code, traces(tmp_path)) == (0, [])
    assert "Rotate" in result.out and "transcripts" in result.out and VALUE[:6] not in result.out + result.err
    assert host.draft(LEAK)["manual_record"]["details"] == host.record("trc_other")["details"] == SCRUBBED
    assert host.draft_path(LEAK).stat().st_mode & 0o777 == 0o640
    assert host.memory_path("fact-co").read_text() == memory("fact-co", SCRUBBED)
    assert host.ledger()[-1] == {"fix": SCRUBBED}
    for mark in ("state/.cold-write-version.log", "namespaces/a/state/.memory-corpus-version.log"):
        assert (host.memory / mark).read_text() == "x"
    assert reclaw("scrub", LEAK, "--yes").code == 1


def test_undo_and_redo_work_and_never_bring_it_back(host, leak, reclaw, tmp_path):
    host.sql("UPDATE memory_records SET details = details || ? WHERE record_id = ?", TEXT, PORT_OLD)
    assert reclaw("resolve", "--left", PORT_OLD, "--right", PORT_NEW, "--action", "keep-newer").code == 0
    assert reclaw("accept", LEAK, "--force").code == 0
    reclaw("reject", DRAIN)
    reclaw("undo")
    entry = reclaw("scrub", PORT_OLD, "--yes", "--json").json["entry"]
    assert reclaw("log", "--json").json[0]["action"] == "scrub"
    refusal = reclaw("undo", entry)
    assert refusal.code == 1 and "a scrub is final" in refusal.err
    for command in ("redo", "undo", "undo", "undo"):
        assert reclaw(command).code == 0
    assert host.record(PORT_OLD)["details"].endswith(SCRUBBED) and host.draft(LEAK)["status"] == "pending"
    assert [reclaw("redo").code, reclaw("redo").code] == [0, 0]
    assert reclaw("reopen", LEAK).code == 0
    assert traces(tmp_path) == []


@pytest.mark.parametrize("through", ["draft", "record"])
def test_a_secret_that_only_the_journal_still_holds(host, open_backend, reclaw, tmp_path, through):
    host.add_draft(LEAK, "Batch DSN", TEXT)
    backend = open_backend()
    label = next(
        field.label for field in backend.decisions.form(find(backend, LEAK)).fields if field.value == TEXT
    )
    backend.decisions.edit(find(backend, LEAK), {label: "Ask the vault"})
    made = backend.decisions.decide("accept", [find(backend, LEAK)], Options()).run().done[0].made
    assert reclaw("scrub", LEAK if through == "draft" else made, "--yes").code == 0
    assert [reclaw("undo").code, reclaw("undo").code] == [0, 0]
    assert host.draft(LEAK)["manual_record"]["details"] == SCRUBBED
    assert traces(tmp_path) == []


@pytest.mark.sampled
@pytest.mark.parametrize("name", ["trc_other", "procedure-leak", "agent:leak", "fact-fa", "fact-na"])
def test_any_item_that_holds_it_will_do(host, everywhere, reclaw, tmp_path, name):
    host.add_memory("procedures/d/p.md", memory("procedure-leak", TEXT).replace(": fact", ": procedure"))
    buffer = {"session_key": "agent:leak", "texts": [TEXT]}
    (host.database.parent / "state/sessions/b.pending.json").write_text(json.dumps(buffer))
    assert (reclaw("scrub", name, "--yes").code, traces(tmp_path)) == (0, [])


def test_what_is_kept_from_the_agent_is_scrubbed_too(host, leak, reclaw, tmp_path):
    assert reclaw("reject", LEAK).code == 0
    (aside := host.root / "reclaw-procedures/state").mkdir(parents=True)
    (aside / "run.json").write_text(json.dumps({"commands": [TEXT]}))
    assert (reclaw("scrub", LEAK, "--yes").code, traces(tmp_path)) == (0, [])


def test_a_conflict_gives_the_secrets_of_its_sides(host, backend):
    conflict = next(item for item in backend.queues.pending.waiting("conflicts") if item.kind == "pair")
    host.sql("UPDATE memory_records SET details = ? WHERE record_id = ?", TEXT, conflict.members[1])
    assert [secret.value for secret in carrying_out.plan_scrub(backend, [conflict]).secrets] == [VALUE]


def test_it_asks_first(host, leak, reclaw, monkeypatch):
    before = host.state()
    result = reclaw("scrub", LEAK)
    assert result.code == 2 and "--yes" in result.err and "1 draft file" in result.err
    assert VALUE[:6] not in result.err
    assert reclaw("--read-only", "scrub", LEAK, "--yes").code == 1
    monkeypatch.setattr(sys.stdin, "isatty", lambda: True)
    monkeypatch.setattr("click.confirm", lambda *_, **__: False)
    assert reclaw("scrub", LEAK).code == 1
    assert host.state() == before and reclaw("log", "--json").json == []


def test_an_item_without_a_secret_fails_and_the_others_are_done(leak, reclaw):
    result = reclaw("scrub", DRAIN, "nothing", LEAK, "--yes", "--json")
    assert result.code == 1 and "No secret was found" in result.err
    assert result.json["done"] == [{"id": LEAK}] and len(result.json["failed"]) == 2


def test_a_common_word_goes_only_where_it_is_the_secret(host, reclaw):
    host.add_draft(LEAK, "Use postgres", "postgres://app:{}@db/postgres".format("postgres"))
    before = host.state()
    assert reclaw("scrub", LEAK, "--yes").code == 0
    assert host.draft(LEAK)["manual_record"]["details"] == "postgres://app:[REDACTED]@db/postgres"
    assert [name for name, now in host.state().items() if now != before[name]] == [
        f"totalreclaw/review/{LEAK}.json"
    ]


def test_encrypted_files_are_named_and_left(host, leak, reclaw):
    path = host.add_memory("facts/d/locked.md", b"REMNIC-ENC\x01\x00" + VALUE.encode())
    result = reclaw("scrub", LEAK, "--yes")
    assert result.code == 0 and "locked.md: it is encrypted" in result.out
    assert path.read_bytes().endswith(VALUE.encode())


def test_a_reader_that_holds_the_wal_fails_it_until_it_lets_go(
    host, everywhere, reclaw, tmp_path, monkeypatch
):
    monkeypatch.setattr(database, "PATIENCE", 0.05)
    with closing(sqlite3.connect(host.database, isolation_level=None)) as agent:
        agent.execute("BEGIN")
        agent.execute("SELECT * FROM memory_records").fetchall()
        result = reclaw("scrub", LEAK, "--yes")
        assert result.code == 1 and "WAL" in result.err
        agent.execute("COMMIT")
        assert (reclaw("scrub", LEAK, "--yes").code, traces(tmp_path)) == (0, [])
    assert len(reclaw("log", "--json").json) == 1


@pytest.mark.parametrize(("text", "left"), [(TEXT, []), (f"See {VALUE[:20]}...", [f"{LEAK}.json"])])
def test_a_file_that_cannot_be_written_is_cleaned_by_the_next_run(
    host, leak, reclaw, tmp_path, monkeypatch, text, left
):
    path, stage = host.add_memory("archive/d/old.md", memory("old", text)), files.stage

    def refusing(staged, target, content):
        if target == path:
            raise PermissionError(errno.EACCES, os.strerror(errno.EACCES))
        stage(staged, target, content)

    with monkeypatch.context() as patch:
        patch.setattr(files, "stage", refusing)
        result = reclaw("scrub", LEAK, "--yes")
    assert result.code == 1 and "old.md: it cannot be written" in result.err
    assert traces(host.root) == [*left, "old.md"]
    assert (reclaw("scrub", LEAK, "--yes").code, traces(tmp_path)) == (0, [])


@pytest.mark.parametrize("survived", [0, 7, 13])
def test_an_interrupted_scrub_is_finished_by_the_next(
    everywhere, backend, reclaw, tmp_path, monkeypatch, survived
):
    clean, calls = FileSweep.clean, []

    def dying(sweep, path):
        if len(calls) == survived:
            raise KeyboardInterrupt
        calls.append(clean(sweep, path))

    plan = carrying_out.plan_scrub(backend, [find(backend, LEAK)])
    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(FileSweep, "clean", dying)
        list(carrying_out.scrub(backend, plan).steps)
    assert (reclaw("scrub", LEAK, "--yes").code, traces(tmp_path)) == (0, [])


def test_unsaved_text_is_scrubbed_whoever_typed_it(leak, open_backend, reclaw, home):
    unsaved = open_backend(actor="other").unsaved
    unsaved.put(UnsavedText("capture", (), TEXT, {"Note": f"Mind this: {TEXT}"}))
    assert reclaw("scrub", LEAK, "--yes").code == 0
    assert unsaved.get("capture", ()) == {"Note": f"Mind this: {SCRUBBED}"}
    assert traces(unsaved.folder) == []


def test_open_consoles_go_on_with_the_scrubbed_text(host, everywhere, open_backend, tmp_path):
    backend, other = open_backend(), open_backend()
    neighbour = backend.cache.path.parent.with_name("0" * 16)
    neighbour.mkdir()
    for folder in (backend.cache.path.parent, neighbour):
        (folder / "more.sqlite").write_text(VALUE.lower())
    report = carrying_out.scrub(backend, carrying_out.plan_scrub(backend, [find(backend, LEAK)]))
    list(report.steps)
    other.catch_up()
    assert report.clean and VALUE[:6] not in repr(report.blocks)
    for each in (backend, other):
        assert find(each, LEAK).title == "Batch DSN postgres://batch:[REDACTED]@db-9"
    assert backend.decisions.decide("reject", [find(backend, LEAK)], Options()).run().done
    assert traces(tmp_path) == []


def test_a_conflict_that_the_scrub_ended_can_still_finish_it(host, backend, reclaw, tmp_path):
    host.sql("UPDATE memory_records SET details = details || ? WHERE record_id = ?", TEXT, PORT_OLD)
    conflict = find_pair(backend, PORT_OLD, PORT_NEW)
    for progress in carrying_out.scrub(backend, carrying_out.plan_scrub(backend, [conflict])).steps:
        if progress.what.startswith("compacting"):
            break
    host.sql("DELETE FROM memory_records WHERE record_id = ?", PORT_NEW)
    assert (reclaw("scrub", conflict.id, "--yes").code, traces(tmp_path)) == (0, [])


def test_a_summary(host, reclaw, tmp_path):
    host.sql("UPDATE session_summaries SET decisions = ? WHERE rowid = 1", json.dumps([TEXT]))
    (row,) = host.sql("SELECT session_id FROM session_summaries WHERE rowid = 1")
    assert (reclaw("scrub", row["session_id"], "--yes").code, traces(tmp_path)) == (0, [])


def test_a_tracked_note_is_cleaned_only_with_consent(host, leak, open_backend, reclaw, tmp_path):
    workspace = host.root / "workspace"
    for name in ("MEMORY.md", "TOOLS.md", "memory/2026-11-30.md"):
        (workspace / name).write_text(f"# Notes\n\n- {TEXT}\n- Keep this\n")
    track(host.root, "MEMORY.md")
    entries = (pair for source in open_backend().sources.values() for pair in source.everything())
    note = next(item for item, text in entries if item.source == "notes:MEMORY.md" and VALUE in text)
    result = reclaw("scrub", note.id, "--yes")
    assert (result.code, "MEMORY.md" in traces(tmp_path)) == (1, True)
    assert "MEMORY.md: it holds the secret, but OpenClaw tracks it" in result.out and "TOOLS.md" in result.out
    assert (workspace / "memory/2026-11-30.md").read_text() == f"# Notes\n\n- {SCRUBBED}\n- Keep this\n"
    write_settings("[openclaw]\nedit_tracked_files = true")
    assert (reclaw("scrub", note.id, "--yes").code, traces(tmp_path)) == (0, [])
    assert "edited outside OpenClaw" not in reclaw("doctor").out
