"""Whole commands, on a store with something spoiled in it. Any error but our own fails the test."""

import json
import os
import re
import shutil
import sqlite3
import sys
from contextlib import closing, suppress
from functools import partial

import pytest
from hypothesis import example, given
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
from tests.fuzz.strategies import (
    as_bytes,
    mostly,
    odd_texts,
    odd_values,
    one_spoiled,
    some_of,
    spoiled_bytes,
    spoiled_cell,
    spoiled_header,
    spoiled_json,
    spoiled_lines,
    spoiled_value,
)
from tests.sources.backboard.stand_in import ASSISTANT, KEY, StandIn
from tests.support import host as sample
from tests.support.examples import examples
from tests.support.host import write_settings
from tests.support.omegaclaw import SAMPLE_TIME, Omega
from tests.support.openclaw import database_path, transcript_path, write_database, write_files

CALL = {"type": "toolCall", "id": "c1", "name": "exec", "arguments": {"command": "df -h", "path": "/a/b"}}
EVENTS = (
    said(samples.WRAPPED[0], timestamp=1_795_000_000_000),
    said([{"type": "text", "text": "Fixed: it was full."}, CALL], "assistant"),
    asked("Which port does db-1 use?", agentId="main", sessionId="s1", trigger="user"),
)
ARGUMENTS = {
    "query": "db-1 port",
    "text": "Builds run on ci-2.",
    "memoryId": sample.PORT_OLD,
    "time": "2h ago",
    "limit": 3,
    "lines": 2,
    "metadata": {"a": [1]},
    "longTerm": False,
    "scope": "all",
    "channel": "a",
    "namespace": "default",
    "reason": "old",
    "dryRun": True,
}
WHOLE_ENTRY = b"- The zebra is whole\n\n# More\n\n"
# By kind and status, the decisions that no spoiling excuses from being made.
APPLIES = {
    ("draft", "pending"): ("accept", "reject", "defer"),
    ("procedure", "pending"): ("accept", "promote", "reject", "defer"),
    ("record", "accepted"): ("forget",),
    ("note", "accepted"): ("forget",),
}


@pytest.fixture
def run(reclaw):
    """A command must succeed, unless its test gives the pattern of a refusal that the spoiling justifies."""

    def checked(*arguments, refusal=None):
        result = reclaw(*arguments)
        if result.code:
            assert refusal and result.code == 1 and re.search(refusal, result.err + result.out), result
        assert visible(result.out + result.err) == result.out + result.err
        return result

    return checked


@pytest.fixture
def reset(host, home, run):
    """Put the home folder back as the first example found it. The cache is warm, which is far quicker."""
    kept, folders = {}, set()

    def restore():
        if not kept:
            run("queue")
            kept.update({path: path.read_bytes() for path in home.rglob("*") if path.is_file()})
            folders.update(home.rglob("*/"))
            return
        for path in sorted(set(home.rglob("*")) - kept.keys() - folders, reverse=True):
            shutil.rmtree(path) if path.is_dir() else path.unlink(missing_ok=True)
        for path, content in kept.items():
            if not path.exists() or path.read_bytes() != content:
                path.write_bytes(content)

    return restore


def spoil_a_cell(data, database, *tables):
    """The id of the row, unless the id itself was spoiled or the table refused the value."""
    with closing(sqlite3.connect(database)) as connection, connection, suppress(sqlite3.IntegrityError):
        table = data.draw(st.sampled_from(tables))
        found = connection.execute(f"SELECT rowid, * FROM {table}")
        row = data.draw(st.sampled_from(found.fetchall()))
        column = data.draw(st.integers(1, len(found.description) - 1))
        update = f'UPDATE {table} SET "{found.description[column][0]}" = ? WHERE rowid = ?'
        connection.execute(update, (data.draw(spoiled_cell(row[column])), row[0]))
        return row[1] if column > 1 else None
    return None


def look_and_decide(run, host, name, decision, excuse=None):
    """A decision is made and can be undone, or it is refused for a reason and changes nothing."""
    run("show", "--", name)
    shown = run("show", "--json", "--", name).json
    run("search", "deploy the gateway", "--json")
    run("audit")
    before, logged = host.state(), run("log", "--json").json
    action, *flags = decision.split()
    applies = not excuse and action in APPLIES.get((shown["kind"], shown["status"]), ())
    refusal = None if applies else excuse or r"\Areclaw: (?!.*Nothing has the id)"
    result = run(action, *flags, "--", name, refusal=refusal)
    if run("log", "--json").json != logged:
        assert result.code == 0
        run("undo")
    else:
        assert not applies
    assert host.state() == before


@pytest.mark.sampled
@pytest.mark.parametrize(
    "pattern",
    [
        "totalreclaw/review/*.json",
        "totalreclaw/state/sessions/*.json",
        "workspace/memory/local/.review/contradictions/*.json",
        "workspace/memory/local/[fp]*/*/*.md",
    ],
)
@examples(2)
@given(data=st.data())
def test_a_spoiled_file_is_listed_or_unreadable(host, reset, run, open_backend, pattern, data):
    reset()
    paths = sorted(host.root.glob(pattern))
    actions = ("accept --force", "promote --force", "reject", "defer", "tidy", "forget", "reopen")

    content = (path := data.draw(st.sampled_from(paths))).read_bytes()
    is_json = path.suffix == ".json"
    path.write_bytes(data.draw(spoiled_json(json.loads(content)) if is_json else spoiled_header(content)))
    run("queue")
    with closing(open_backend()) as backend:
        folders = backend.stores.queued.values()
        relative = ((f, str(path.relative_to(f.root))) for f in folders if path.is_relative_to(f.root))
        (item,) = (backend.current(folder.key(name)) for folder, name in relative if folder.holds(name))
    look_and_decide(run, host, item.id, data.draw(st.sampled_from(actions)))


@examples(2)
@given(
    is_draft=st.booleans(),
    name=odd_texts,
    length=st.sampled_from((None, None, 9)),
    is_utf8=st.booleans(),
    decision=st.sampled_from(("accept --force", "reject", "defer")),
)
@example(is_draft=True, name="é 1", length=None, is_utf8=True, decision="reject")
def test_a_file_of_any_name_is_listed(host, reset, run, is_draft, name, length, is_utf8, decision):
    reset()
    path = host.draft_path(sample.DRAIN) if is_draft else host.memory_path(sample.EXPIRING)
    name = as_bytes(name)[:200].translate(None, b"\0/")
    before = {item["id"] for item in run("queue", "--json").json}
    content = path.read_bytes().replace(b"78mi", b"copy")[:length]
    # macOS takes only UTF-8 for a name.
    invalid = b"\xe9" * (sys.platform == "linux" and not is_utf8)
    path.with_name(os.fsdecode(b"a" + name + invalid) + path.suffix).write_bytes(content)
    (new,) = {item["id"] for item in run("queue", "--json").json} - before
    look_and_decide(
        run, host, new, decision, f"is not UTF-8 text|Cannot {decision.split()[0]} " if invalid else None
    )


@examples(3)
@given(
    command=st.sampled_from(
        ("list", "stats", "sessions", "timeline port", "summary", "export", "recall port")
    ),
    data=st.data(),
)
def test_a_spoiled_cell_of_the_database(host, reset, run, command, data):
    reset()
    name = spoil_a_cell(data, host.database, "memory_records", "memory_records", "session_summaries")
    run("queue")
    run(*command.split())
    decision = data.draw(st.sampled_from(("forget", "revalidate", "tidy")))
    look_and_decide(run, host, name or sample.PORT_OLD, decision)


@pytest.fixture
def entries(host, run):
    """An export with every kind of line."""
    run("forget", sample.PORT_OLD)
    run("defer", sample.DRAIN)
    run("resolve", "docker", "--action", "keep-both")
    return [json.loads(line) for line in run("export").out.splitlines()]


@examples(3)
@given(data=st.data())
def test_an_export_with_spoiled_lines_imports_the_rest_and_is_undone(entries, home, reset, run, data):
    reset()
    kinds = [
        [entry for entry in entries if entry["type"] == kind] for kind in sorted({e["type"] for e in entries})
    ]
    store, path = ("--store", home / "new"), home / "export.jsonl"
    lines = data.draw(st.tuples(*map(st.sampled_from, kinds)).flatmap(spoiled_lines))
    path.write_bytes(json.dumps(entries[0]).encode() + b"\n" + lines)
    if (report := run(*store, "import", path, "--json", refusal=r"export\.jsonl|[Ll]ine \d")).out:
        assert report.json["added"]["record"] >= 1
        run(*store, "queue")
        run(*store, "export")
        run(*store, "list", "--filter", "status:all")
        run(*store, "undo")
        assert not run(*store, "export").out


@examples(2)
@given(lines=spoiled_lines([lesson | {"lesson_id": f"new-{n}"} for n, lesson in enumerate(samples.LESSONS)]))
def test_spoiled_lessons(host, reset, run, lines):
    reset()
    (host.root / "totalreclaw/lessons.jsonl").write_bytes(lines)
    run("import", "lessons", refusal=r"lessons\.jsonl|[Ll]ine \d")
    run("list")


@examples(2)
@given(data=st.data())
def test_spoiled_runs(host, reset, run, data):
    reset()
    paths = sorted(host.memory.glob("state/causal-trajectories/*/*/*.json"))
    for path in data.draw(some_of(paths, 6)):
        path.write_bytes(data.draw(spoiled_json(json.loads(path.read_bytes()))))
    run("show", sample.MINED_DEPLOY)
    run("procedural", "mine")


@pytest.mark.sampled
@pytest.mark.parametrize("where", ["transcript", "index", "event", "table"])
@examples(2)
@given(
    command=st.sampled_from(("session import", "episodes 30m", "procedural mine --dry-run")), data=st.data()
)
def test_spoiled_sessions_are_skipped_and_named(host, reset, run, where, command, data):
    reset()
    chat = samples.chat()
    (write_files if where in ("transcript", "index") else write_database)(host.root, chat)
    (host.root / "lcm.db").unlink()
    transcript, database = transcript_path(host.root, chat), database_path(host.root)
    if where == "transcript":
        transcript.write_bytes(data.draw(spoiled_lines(chat.events(older=True))))
    elif where == "index":
        index = transcript.with_name("sessions.json")
        index.write_bytes(data.draw(spoiled_json(json.loads(index.read_bytes()))))
    elif where == "event":
        with closing(sqlite3.connect(database)) as connection, connection:
            events = chat.events()
            for seq in data.draw(some_of(range(len(events)), 3)):
                spoiled = data.draw(spoiled_json(events[seq])).decode(errors="replace")
                connection.execute(
                    "UPDATE transcript_events SET event_json = ? WHERE seq = ?", (spoiled, seq)
                )
    else:
        spoil_a_cell(data, database, "session_nodes", "session_windows", "transcript_events")
    synced = run("sync", "--json")
    run("search", "tabs", "--source", "channels")
    run(*command.split())
    for draft in synced.json["drafts"]:
        run("accept", "--force", draft["id"])


@examples(2)
@given(data=st.data())
def test_a_spoiled_history_of_conversations(host, reset, run, data):
    reset()
    for _ in range(4):
        spoil_a_cell(data, host.root / "lcm.db", "conversations", "messages")
    run("session", "import")
    assert run("queue", "--filter", "status:unreadable", "--json").json == []


@examples(2)
@given(history=spoiled_bytes(samples.HISTORY), data=st.data())
def test_a_spoiled_omegaclaw_folder(home, reset, run, history, data):
    reset()
    omega = Omega(home / "omega")
    omega.history.write_bytes(history)
    spoil_a_cell(data, omega.database, "embeddings", "embedding_metadata")
    for command in (("search", "standup", "--json"), ("episodes", SAMPLE_TIME), ("audit",)):
        run("--omegaclaw", omega.root, *command)


@examples(3)
@given(content=spoiled_bytes(samples.NOTE, head=WHOLE_ENTRY))
@example(content=WHOLE_ENTRY + samples.NOTE[:-9])
def test_spoiled_notes_are_searched_or_named(host, reset, run, content):
    reset()
    (path := host.root / "workspace/MEMORY.md").write_bytes(content)
    result = run("search", "zebra wiki restic tabs", "--source", "notes", "--json")
    assert "The zebra is whole" in [note["summary"] for note in result.json]
    if b"\0" in content or content.decode(errors="ignore").encode() != content:
        assert str(path) in result.err and "not UTF-8 text" in result.err
    else:
        look_and_decide(run, host, result.json[-1]["id"], "forget")


@examples(4)
@given(
    config=spoiled_json(samples.CONFIG),
    command=st.sampled_from(
        ("doctor", "recall port", "procedural stats", "sync --dry-run", "connect openclaw --dry-run")
    ),
)
def test_a_spoiled_config_is_used_or_named(host, reset, run, config, command):
    reset()
    (host.root / "more.json").write_text('{config: {dbPath: "~/.openclaw/lcm.db"}}')
    (host.root / "openclaw.json").write_bytes(config)
    result = run("--read-only", *command.split(), refusal=rf"{re.escape(str(host.root))}|openclaw\.json")
    assert "Cannot read" not in result.err or str(host.root) in result.err


def as_toml(value):
    if isinstance(value, list):
        return f"[{', '.join(map(as_toml, value))}]"
    if isinstance(value, dict):
        return "{" + ", ".join(f"{json.dumps(key)} = {as_toml(part)}" for key, part in value.items()) + "}"
    return repr(value) if isinstance(value, float) else json.dumps(value)


@st.composite
def spoiled_settings(draw):
    name = draw(st.sampled_from(list(samples.SETTINGS)))
    value = draw(odd_values | spoiled_value(samples.SETTINGS[name]))
    content = as_bytes(f"{name} = {as_toml(value)}\n")
    return draw(mostly(st.just(content), spoiled_bytes(content)))


@examples(6)
@given(
    content=spoiled_settings(),
    synonyms=spoiled_bytes(b"db, port # a\n!db, pg\n"),
    command=st.sampled_from(
        ("config", "recall port", "search db", "procedural mine --dry-run", "sync", "audit", "doctor")
    ),
)
def test_spoiled_settings_and_synonyms_are_used_or_named(reset, run, content, synonyms, command):
    reset()
    write_settings("")
    settings_path().write_bytes(content)
    settings_path().with_name("synonyms.txt").write_bytes(synonyms)
    run(*command.split(), refusal=re.escape(str(settings_path().parent)))


@examples(6)
@given(
    events=st.lists(
        st.tuples(one_spoiled(spoiled_json, EVENTS), st.sampled_from(("hear", "hear", "reset"))),
        min_size=1,
        max_size=12,
    )
)
def test_a_spoiled_hook_event_leaves_only_buffers_that_can_be_read(reset, run, events):
    reset()
    places, settings = discover(), load_settings()
    sessions = LiveSessions(places, settings)
    for content, hook in events:
        with suppress(ReclawError):
            event = HookEvent.parse(content)
            if event.prompt:
                with closing(PromptRecall(places, settings, read_only=False)) as recall:
                    assert visible(block := recall.block(event, lambda: True)) == block
            else:
                getattr(sessions, hook)(event)
    assert run("queue", "--filter", "status:unreadable", "--json").json == []


@st.composite
def spoiled_calls(draw):
    tool = TOOLS[draw(st.sampled_from(list(TOOLS)))]
    names = [one.name for one in tool.arguments if one.required or draw(st.booleans())]
    return tool.name, draw(spoiled_value({name: ARGUMENTS.get(name) for name in names}))


@examples(8)
@given(calls=st.lists(spoiled_calls(), min_size=1, max_size=15))
def test_a_tool_answers_any_arguments_with_json_or_an_error(reset, run, calls):
    reset()
    with closing(Toolbox(discover(), False, print)) as toolbox:
        for name, arguments in (call for call in calls if isinstance(call[1], dict)):
            with suppress(ReclawError):
                result = toolbox.call(name, arguments, Caller("agent", "s1"))
                json.dumps(result, ensure_ascii=False, allow_nan=False).encode()
    assert run("queue", "--filter", "status:unreadable", "--json").json == []


@pytest.fixture
def service(monkeypatch):
    service = StandIn()
    write_settings(f'[backboard]\nenabled = true\nbase_url = "{service.url}"\n')
    monkeypatch.setenv("BACKBOARD_API_KEY", KEY)
    service.add("Builds run on ci-2.", scope="long-term", source="a")
    yield service
    service.stop()


@examples(3)
@given(
    command=st.sampled_from(
        ("backboard list", "backboard search builds --json", "show m-1", "import backboard")
    ),
    data=st.data(),
)
def test_spoiled_answers_of_backboard(service, reset, run, command, data):
    reset()
    # They are drawn beforehand, since the server answers in threads of its own.
    honest, memories, spoiled = partial(StandIn.answer, service), f"/api/assistants/{ASSISTANT}/memories", {}
    for method, rest in (("GET", ""), ("POST", "/search"), ("GET", "/m-1"), ("GET", "/stats")):
        status, body = honest(method, memories + rest, {}, {"query": "builds"})
        spoiled[method, memories + rest] = status, data.draw(spoiled_json(body))
    service.answer = lambda method, path, *rest: spoiled.get((method, path)) or honest(method, path, *rest)
    run(*command.split(), refusal="Backboard")
    assert service.writes == []
