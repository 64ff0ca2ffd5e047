import json

import pytest

from reclaw_tui.workflows.recalling.recaller import lessons_waiting
from tests.support.host import DRAIN, PORT_NEW, PORT_OLD, Host

LESSON = {"scope": "openclaw", "source_type": "openclaw_session", "task_summary": "New", "fix": "Mend it."}


def line(name, summary="Title", **fields):
    data = {"record_id": name, "category": "decision", "summary": summary, **fields}
    return json.dumps({"type": "record", "data": data}, ensure_ascii=False)


@pytest.fixture
def other(home):
    return Host(home / "other")


@pytest.fixture
def there(reclaw, other):
    return lambda *arguments: reclaw("--store", other.database.parent, *arguments)


def test_a_store_round_trips(host, reclaw, other, there, home):
    host.sql("ALTER TABLE memory_records ADD COLUMN vector BLOB")
    host.sql(
        "UPDATE memory_records SET vector = x'00ff', tools_involved = '[oops' WHERE record_id = ?", PORT_NEW
    )
    host.change_draft(DRAIN, theirs={"a": [1]})
    reclaw("resolve", "--left", PORT_OLD, "--right", PORT_NEW, "--action", "keep-newer")
    reclaw("defer", DRAIN)
    exported = reclaw("export", "all.jsonl", "--json").json["exported"]
    assert exported == {
        "record": 32,
        "summary": 2,
        "archived": 1,
        "pair": 1,
        "deferral": 1,
        "draft": 45,
        "file": 0,
    }
    assert (home / "all.jsonl").stat().st_mode & 0o777 == 0o600

    assert there("import", "--json", "all.jsonl").json["added"] == exported
    assert there("export").out == (home / "all.jsonl").read_text()
    assert other.draft_path(DRAIN).read_bytes() == host.draft_path(DRAIN).read_bytes()
    assert {**other.record(PORT_NEW), "vector": b"\0\xff"} == host.record(PORT_NEW)

    before, again = other.state(), there("import", "all.jsonl", "--json").json
    assert (again["entry"], again["present"], other.state()) == (None, sum(exported.values()), before)


def test_an_import_is_one_undo_step(host, reclaw, home):
    (home / "many").write_text("\n".join(line(f"id{number}", f"Title {number}") for number in range(450)))
    before = host.state()
    assert reclaw("import", "many", "--json").json["added"]["record"] == 450
    reclaw("undo")
    assert host.state() == before


def test_nothing_is_overwritten_or_revived(host, reclaw, home):
    reclaw("export", "old.jsonl")
    reclaw("resolve", "--left", PORT_OLD, "--right", PORT_NEW, "--action", "keep-newer")
    reclaw("reject", DRAIN)
    before, result = host.state(), reclaw("import", "old.jsonl", "--json")
    assert result.code == 0 and host.state() == before
    assert [kept["id"] for kept in result.json["differing"]] == [PORT_NEW, DRAIN]


def test_the_queues_show_what_was_imported(host, reclaw, there):
    reclaw("export", "all.jsonl")
    there("import", "all.jsonl")
    for pane in ("drafts", "conflicts"):
        expected = [
            row for row in reclaw("queue", pane, "--json").json if row["id"][:6] in ("draft_", "confli")
        ]
        found = there("queue", pane, "--json").json
        assert found and {row["id"] for row in found} <= {row["id"] for row in expected}
        assert all(row in expected for row in found)


def test_bad_lines_are_named_and_the_rest_load(host, reclaw, home):
    outside = json.dumps({"type": "draft", "id": "../outside", "data": host.draft(DRAIN)})
    bad = [
        '{"type": "rec',
        "[]",
        '{"type": "x"}',
        line("c", details=["x"]),
        line("d", confidence="n/a"),
        outside,
    ]
    text = "\n".join((line("a"), "", *bad, line("a"), line("b"), ""))
    (home / "mixed").write_bytes(text.encode() + b"\xff\n")
    result = reclaw("import", "mixed", "--json")
    assert result.code == 1 and "mixed, line 3: it is not valid JSON" in result.err
    assert [failure["line"] for failure in result.json["failed"]] == [3, 4, 5, 6, 7, 8, 11]
    assert host.record("a") and host.record("b")


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_file_as_windows_saves_it(host, reclaw, home, encoding):
    (home / "saved").write_bytes(f"{line('a', 'Zürich')}\r\n{line('b')}\r\n\r\n".encode(encoding))
    assert reclaw("import", "saved").code == 0
    assert host.record("a")["summary"] == "Zürich" and host.record("b")


def test_the_wrong_file_is_refused(host, reclaw, home):
    (home / "array").write_text(f"[{line('a')}]")
    assert "one JSON array" in reclaw("import", "array").err
    before = host.state()
    assert "binary" in reclaw("import", host.database).err
    assert "is not an export" in reclaw("export", host.database).err
    assert host.state() == before


def test_an_unreadable_draft_is_named_and_the_rest_exported(host, reclaw):
    host.draft_path(DRAIN).write_text("{")
    result = reclaw("--read-only", "export")
    assert result.code == 1 and DRAIN in result.err and len(result.out.splitlines()) == 33 + 2 + 44


def test_lessons_are_imported_once_as_the_plugin_does(host, reclaw, open_backend):
    expected = host.record("trc_legacy_ntp")
    host.sql("DELETE FROM schema_meta")
    host.sql("DELETE FROM memory_records WHERE record_id = 'trc_legacy_ntp'")
    host.sql("UPDATE memory_records SET summary = 'Edited' WHERE record_id = 'trc_legacy_inodes'")
    assert reclaw("recall", "chronyd").err == "Imported 1 lesson from lessons.jsonl.\n"
    backend = open_backend()
    assert host.record("trc_legacy_ntp") == expected
    assert host.record("trc_legacy_inodes")["summary"] == "Edited"
    (mark,) = host.sql("SELECT * FROM schema_meta")
    assert mark["key"] == f"legacy_import:{host.root}/totalreclaw/lessons.jsonl"
    assert mark["value"] == f"{host.root}/totalreclaw/legacy/lessons-2026-12-01T12-00-00-000Z.jsonl"
    assert not lessons_waiting(backend.stores)
    backend.decisions.undo(1).run()
    assert not host.record("trc_legacy_ntp") and not lessons_waiting(backend.stores)


def test_a_moved_store_revives_no_lesson(host, reclaw, backend):
    assert not lessons_waiting(backend.stores)
    host.sql("DELETE FROM memory_records WHERE record_id = 'trc_legacy_ntp'")
    with (host.root / "totalreclaw/lessons.jsonl").open("a") as file:
        file.write(f"{{\n{json.dumps({**LESSON, 'lesson_id': 'new'})}\n")
    result = reclaw("import", "lessons", "--json").json
    assert (result["added"]["record"], result["ignored"], result["failed"][0]["line"]) == (1, 1, 4)
    assert host.record("new")["details"] == "Fix: Mend it." and not host.record("trc_legacy_ntp")
    assert reclaw("import", "lessons", "--json").json["entry"] is None
