"""Whole commands, on a store with something spoiled in it. Any error but our own fails the test."""

import json
import os
import shutil
import sqlite3
import sys
from contextlib import closing, contextmanager, suppress

import pytest
from hypothesis import strategies as st

from reclaw_tui.agent.hooks.live_sessions import LiveSessions
from reclaw_tui.agent.hooks.prompt_recall import PromptRecall
from reclaw_tui.agent.toolbox import Toolbox
from reclaw_tui.agent.tools import TOOLS
from reclaw_tui.model.agents import Caller
from reclaw_tui.model.errors import ReclawError
from reclaw_tui.sources.openclaw.gateway.hook_events import HookEvent
from reclaw_tui.storage.discovery.search import discover
from reclaw_tui.storage.settings import load_settings, settings_path
from reclaw_tui.text.safe import visible
from tests.agent.hooks.events import asked, said
from tests.fuzz import samples
from tests.fuzz.spoiling import (
    as_bytes,
    odd_cell,
    odd_text,
    odd_value,
    run_examples,
    some,
    spoiled_bytes,
    spoiled_header,
    spoiled_json,
    spoiled_lines,
    spoiled_value,
)
from tests.sources.backboard.stand_in import KEY, StandIn
from tests.support import host as sample
from tests.support.host import write_settings
from tests.support.omegaclaw import SAMPLE_TIME, Omega
from tests.support.openclaw import database_path, transcript_path, write_database, write_files


@pytest.fixture
def run(reclaw):
    def checked(*arguments):
        result = reclaw(*arguments)
        assert result.code in (0, 1, 2)
        assert not result.code or (result.err + result.out).strip()
        assert visible(result.out + result.err) == result.out + result.err
        return result

    return checked


@pytest.fixture
def each(host, home, tmp_path, run):
    """Fuzz, with the home folder as it was before each case. The cache is warm, which is far quicker."""

    def fuzzing(count, check):
        run("queue")
        kept = {path: path.read_bytes() for path in home.rglob("*") if path.is_file()}
        folders = set(home.rglob("*/"))

        def restoring(draw):
            try:
                check(draw)
            finally:
                for path in sorted(set(home.rglob("*")) - kept.keys() - folders, reverse=True):
                    shutil.rmtree(path) if path.is_dir() else path.unlink(missing_ok=True)
                for path, content in kept.items():
                    if not path.exists() or path.read_bytes() != content:
                        path.write_bytes(content)

        run_examples(count, restoring)

    return fuzzing


def spoil_a_cell(draw, database, *tables):
    with closing(sqlite3.connect(database)) as connection, connection, suppress(sqlite3.IntegrityError):
        table = draw(st.sampled_from(tables))
        found = connection.execute(f"SELECT rowid, * FROM {table}")
        row, column = (
            draw(st.sampled_from(found.fetchall())),
            draw(st.integers(1, len(found.description) - 1)),
        )
        update = f'UPDATE {table} SET "{found.description[column][0]}" = ? WHERE rowid = ?'
        connection.execute(update, (draw(odd_cell(row[column])), row[0]))
        return row[1]
    return ""


@contextmanager
def undone(run, host):
    before, logged = host.state(), run("log", "--json").json
    yield
    if run("log", "--json").json != logged:
        assert run("undo").code == 0
    assert host.state() == before


def look_and_decide(draw, run, host, name, actions):
    run("show", "--", name)
    run("show", "--json", "--", name)
    run("search", "deploy the gateway", "--json")
    run("audit")
    with undone(run, host):
        logged = run("log", "--json").json
        decided = run(*draw(st.sampled_from(actions)).split(), "--", name)
        # It succeeded if, and only if, it did something.
        assert (decided.code == 0) == (run("log", "--json").json != logged)


@pytest.mark.parametrize(
    ("pattern", "count"),
    [
        ("totalreclaw/review/*.json", 3),
        ("totalreclaw/state/sessions/*.json", 1),
        ("workspace/memory/local/.review/contradictions/*.json", 1),
        ("workspace/memory/local/[fp]*/*/*.md", 3),
    ],
)
def test_a_spoiled_file_is_listed_or_unreadable(host, each, run, open_backend, pattern, count):
    paths = sorted(host.root.glob(pattern))
    actions = ("accept --force", "promote --force", "reject", "defer", "tidy", "forget", "reopen")

    def check(draw):
        content = (path := draw(st.sampled_from(paths))).read_bytes()
        is_json = path.suffix == ".json"
        path.write_bytes(
            draw(spoiled_json(json.loads(content))) if is_json else draw(spoiled_header(content))
        )
        assert run("queue").code == 0
        with closing(open_backend()) as backend:
            folders = backend.stores.queued.values()
            relative = ((f, str(path.relative_to(f.root))) for f in folders if path.is_relative_to(f.root))
            (item,) = (backend.current(folder.key(name)) for folder, name in relative if folder.holds(name))
        look_and_decide(draw, run, host, item.id, actions)

    each(count, check)


def test_a_file_of_any_name_is_listed(host, each, run):
    paths = (host.draft_path(sample.DRAIN), host.memory_path(sample.EXPIRING))

    def check(draw):
        path, name = draw(st.sampled_from(paths)), as_bytes(draw(odd_text))[:200].translate(None, b"\0/")
        before = {item["id"] for item in run("queue", "--json").json}
        content = path.read_bytes().replace(b"78mi", b"copy")[: draw(st.sampled_from((None, None, 9)))]
        # macOS takes only UTF-8 for a name.
        invalid = b"\xe9" * (sys.platform == "linux" and draw(st.booleans()))
        path.with_name(os.fsdecode(b"a" + name + invalid) + path.suffix).write_bytes(content)
        (new,) = {item["id"] for item in run("queue", "--json").json} - before
        look_and_decide(draw, run, host, new, ("accept --force", "reject", "defer"))

    each(1, check)


def test_a_spoiled_cell_of_the_database(host, each, run):
    def check(draw):
        name = spoil_a_cell(draw, host.database, "memory_records", "memory_records", "session_summaries")
        assert run("queue").code == 0
        run(
            *draw(
                st.sampled_from(("list", "stats", "sessions", "timeline", "summary", "export", "recall port"))
            ).split()
        )
        look_and_decide(draw, run, host, name, ("forget", "revalidate", "tidy"))

    each(3, check)


def test_an_export_with_spoiled_lines_imports_the_rest_and_is_undone(host, home, each, run):
    for command in (
        ("forget", sample.PORT_OLD),
        ("defer", sample.DRAIN),
        ("resolve", "docker", "--action", "keep-both"),
    ):
        run(*command)
    entries = [json.loads(line) for line in run("export").out.splitlines()]
    kinds = [
        [entry for entry in entries if entry["type"] == kind] for kind in sorted({e["type"] for e in entries})
    ]
    store, path = ("--store", home / "new"), home / "export.jsonl"

    def check(draw):
        path.write_bytes(
            json.dumps(entries[0]).encode()
            + b"\n"
            + draw(spoiled_lines([draw(st.sampled_from(kind)) for kind in kinds]))
        )
        if (report := run(*store, "import", path, "--json")).out:
            assert report.json["added"]["record"] >= 1
            assert run(*store, "queue").code == run(*store, "export").code == 0
            assert run(*store, "list", "--filter", "status:all").code == 0
            assert run(*store, "undo").code == 0
            assert not run(*store, "export").out

    each(3, check)


def test_spoiled_lessons(host, each, run):
    def check(draw):
        lessons = [lesson | {"lesson_id": f"new-{n}"} for n, lesson in enumerate(samples.LESSONS)]
        (host.root / "totalreclaw/lessons.jsonl").write_bytes(draw(spoiled_lines(lessons)))
        run("import", "lessons")
        assert run("list").code == 0

    each(2, check)


def test_spoiled_runs(host, each, run):
    paths = sorted(host.memory.glob("state/causal-trajectories/*/*/*.json"))

    def check(draw):
        for path in draw(some(paths, 6)):
            path.write_bytes(draw(spoiled_json(json.loads(path.read_bytes()))))
        assert run("show", sample.MINED_DEPLOY).code == run("procedural", "mine").code == 0

    each(1, check)


@pytest.mark.parametrize("where", ["transcript", "index", "event", "table"])
def test_spoiled_sessions_are_skipped_and_named(host, each, run, where):
    chat = samples.chat()
    (write_files if where in ("transcript", "index") else write_database)(host.root, chat)
    (host.root / "lcm.db").unlink()
    transcript, database = transcript_path(host.root, chat), database_path(host.root)

    def check(draw):
        if where == "transcript":
            transcript.write_bytes(draw(spoiled_lines(chat.events(older=True))))
        elif where == "index":
            index = transcript.with_name("sessions.json")
            index.write_bytes(draw(spoiled_json(json.loads(index.read_bytes()))))
        elif where == "event":
            with closing(sqlite3.connect(database)) as connection, connection:
                for seq, event in draw(some(list(enumerate(chat.events())), 3)):
                    spoiled = draw(spoiled_json(event)).decode(errors="replace")
                    connection.execute(
                        "UPDATE transcript_events SET event_json = ? WHERE seq = ?", (spoiled, seq)
                    )
        else:
            spoil_a_cell(draw, database, "session_nodes", "session_windows", "transcript_events")
        synced = run("sync", "--json")
        assert synced.code == run("search", "tabs", "--source", "channels").code == 0
        run(*draw(st.sampled_from(("session import", "episodes 30m", "procedural mine --dry-run"))).split())
        for draft in synced.json["drafts"]:
            assert run("accept", "--force", draft["id"]).code == 0

    each(1, check)


def test_a_spoiled_history_of_conversations(host, each, run):
    def check(draw):
        for _ in range(4):
            spoil_a_cell(draw, host.root / "lcm.db", "conversations", "messages")
        run("session", "import")
        assert run("queue", "--filter", "status:unreadable", "--json").json == []

    each(2, check)


def test_a_spoiled_omegaclaw_folder(home, each, run):
    omega = Omega(home / "omega")

    def check(draw):
        omega.history.write_bytes(draw(spoiled_bytes(samples.HISTORY)))
        spoil_a_cell(draw, omega.database, "embeddings", "embedding_metadata")
        for command in (("search", "standup", "--json"), ("episodes", SAMPLE_TIME), ("audit",)):
            assert run("--omegaclaw", omega.root, *command).code in (0, 1)

    each(1, check)


def test_spoiled_notes_are_named_or_their_sound_part_is_found_and_forgotten(host, each, run):
    path = host.root / "workspace/MEMORY.md"

    def check(draw):
        path.write_bytes(content := b"- Quokkas smile.\n\n# Then\n\n" + draw(spoiled_bytes(samples.NOTE)))
        found = run("search", "quokkas", "--source", "notes", "--json")
        if "MEMORY.md" in found.err:
            assert b"\0" in content or content.decode(errors="replace").encode() != content
            return
        assert run("forget", found.json[0]["id"]).code == 0
        assert b"Quokkas" not in path.read_bytes()
        assert (run("undo").code, path.read_bytes()) == (0, content)

    each(4, check)


def test_a_spoiled_config_is_used_or_named(host, each, run):
    (host.root / "more.json").write_text('{config: {dbPath: "~/.openclaw/lcm.db"}}')

    def check(draw):
        (host.root / "openclaw.json").write_bytes(draw(spoiled_json(samples.CONFIG)))
        command = (
            "doctor",
            "recall port",
            "procedural stats",
            "sync --dry-run",
            "connect openclaw --dry-run",
        )
        result = run("--read-only", *draw(st.sampled_from(command)).split())
        assert "Cannot read" not in result.err or str(host.root) in result.err

    each(5, check)


def as_toml(value):
    if isinstance(value, list):
        return f"[{', '.join(map(as_toml, value))}]"
    if isinstance(value, dict):
        return "{" + ", ".join(f"{json.dumps(key)} = {as_toml(part)}" for key, part in value.items()) + "}"
    return repr(value) if isinstance(value, float) else json.dumps(value)


def test_spoiled_settings_and_synonyms_are_used_or_named(each, run):
    write_settings("")
    commands = ("config", "recall port", "search db", "procedural mine --dry-run", "sync", "audit", "doctor")

    def check(draw):
        name = draw(st.sampled_from(list(samples.SETTINGS)))
        value = draw(st.sampled_from((draw(odd_value), draw(spoiled_value(samples.SETTINGS[name])))))
        content = as_bytes(f"{name} = {as_toml(value)}\n")
        settings_path().write_bytes(draw(spoiled_bytes(content)) if draw(st.booleans()) else content)
        settings_path().with_name("synonyms.txt").write_bytes(draw(spoiled_bytes(b"db, port # a\n!db, pg\n")))
        result = run(*draw(st.sampled_from(commands)).split())
        assert not result.code or not result.err or str(settings_path().parent) in result.err

    each(6, check)


def test_a_spoiled_hook_event_leaves_only_buffers_that_can_be_read(host, run):
    call = {"type": "toolCall", "id": "c1", "name": "exec", "arguments": {"command": "df -h", "path": "/a/b"}}
    events = (
        said(samples.WRAPPED[0], timestamp=1_795_000_000_000),
        said([{"type": "text", "text": "Fixed: it was full."}, call], "assistant"),
        asked("Which port does db-1 use?", agentId="main", sessionId="s1", trigger="user"),
    )
    places, settings = discover(), load_settings()
    sessions = LiveSessions(places, settings)

    def check(draw):
        with suppress(ReclawError):
            event = HookEvent.parse(draw(spoiled_json(draw(st.sampled_from(events)))))
            if event.prompt:
                with closing(PromptRecall(places, settings, read_only=False)) as recall:
                    assert visible(block := recall.block(event, lambda: True)) == block
            else:
                draw(st.sampled_from((sessions.hear, sessions.hear, sessions.reset)))(event)

    run_examples(40, check)
    assert run("queue", "--filter", "status:unreadable", "--json").json == []


def test_a_tool_answers_any_arguments_with_json_or_an_error(host, run, monkeypatch):
    valid = {
        "query": "db-1 port",
        "text": "Builds run on ci-2.",
        "memoryId": sample.PORT_OLD,
        "time": "2h ago",
    }
    valid |= {
        "limit": 3,
        "lines": 2,
        "metadata": {"a": [1]},
        "longTerm": False,
        "scope": "all",
        "channel": "a",
    }
    valid |= {"namespace": "default", "reason": "old", "dryRun": True}

    def check(draw):
        tool = draw(st.sampled_from(list(TOOLS.values())))
        names = (one.name for one in tool.arguments if one.required or draw(st.booleans()))
        arguments = draw(spoiled_value({name: valid.get(name) for name in names}))
        if isinstance(arguments, dict):
            with suppress(ReclawError):
                result = toolbox.call(tool.name, arguments, Caller("agent", "s1"))
                json.dumps(result, ensure_ascii=False, allow_nan=False).encode()

    with closing(Toolbox(discover(), False, print)) as toolbox:
        run_examples(40, check)
    assert run("queue", "--filter", "status:unreadable", "--json").json == []


def test_spoiled_answers_of_backboard(each, run, monkeypatch, request):
    service = StandIn()
    request.addfinalizer(service.stop)
    write_settings(f'[backboard]\nenabled = true\nbase_url = "{service.url}"\n')
    monkeypatch.setenv("BACKBOARD_API_KEY", KEY)
    name, answer = service.add("Builds run on ci-2.", scope="long-term", source="a"), service.answer
    commands = ("backboard list", "backboard search builds --json", f"show {name}", "import backboard")

    def check(draw):
        def spoiled(*asked):
            status, body = answer(*asked)
            return status, draw(spoiled_json(body)) if isinstance(body, dict) else body

        service.answer = spoiled
        run(*draw(st.sampled_from(commands)).split())
        assert service.writes == []

    each(2, check)
