"""Builders for an OpenClaw home's sessions, in the older shape (files) and the newer (SQLite).

chat = Chat("agent:main:discord:channel:7", start=NOW - 600)
chat.say("Restart the cache.", channel="discord").run("cachectl restart", "ok").reply("Done.")
write_files(state_dir, chat)  # or write_database(state_dir, chat)
"""

import hashlib
import json
import sqlite3
import uuid
from contextlib import closing

import zstandard

from reclaw_tui.model.clock import iso, now

_SCHEMA = """
PRAGMA journal_mode = WAL;
PRAGMA user_version = 23;
CREATE TABLE session_nodes (session_key TEXT PRIMARY KEY, current_session_id TEXT, entry_json TEXT,
    updated_at INTEGER);
CREATE TABLE session_windows (session_id TEXT PRIMARY KEY, session_key TEXT, updated_at INTEGER);
CREATE TABLE transcript_events (session_id TEXT, seq INTEGER, event_json TEXT, event_zstd BLOB,
    PRIMARY KEY (session_id, seq));
CREATE TABLE session_transcript_active_events (session_id TEXT, active_position INTEGER, event_seq INTEGER);
CREATE TABLE session_transcript_index_state (session_id TEXT, indexed_seq INTEGER, needs_rebuild INTEGER);
CREATE TABLE auth_profile_store (store_json TEXT);
"""


class Chat:
    """One session. Each step is ten seconds after the last; `entry` adds fields to its index entry."""

    def __init__(self, key="agent:main:main", start=None, session_id=None, **entry):
        self.key, self.entry = key, entry
        self.id = session_id or str(uuid.uuid5(uuid.NAMESPACE_URL, key))
        self.agent = key.split(":")[1] if key.startswith("agent:") else "main"
        self.time = now() - 1800 if start is None else start
        self.steps = []

    def wait(self, seconds):
        self.time += seconds
        return self

    def add(self, role, content, **fields):
        self.time += 10
        self.steps.append({"role": role, "content": content, "timestamp": int(self.time * 1000), **fields})
        return self

    def say(self, text, channel="telegram", speaker="Kim"):
        return self.add("user", text, __openclaw={"senderName": speaker, "transport": {"channel": channel}})

    def reply(self, text):
        return self.add("assistant", [{"type": "text", "text": text}])

    def call(self, tool, arguments, output="", **details):
        call = f"call{len(self.steps)}"
        self.add("assistant", [{"type": "toolCall", "id": call, "name": tool, "arguments": arguments}])
        content = [{"type": "text", "text": output}]
        return self.add("toolResult", content, toolCallId=call, toolName=tool, details=details, isError=False)

    def run(self, command, output="", exit_code=0):
        return self.call("exec", {"command": command}, output, status="completed", exitCode=exit_code)

    def heartbeat(self):
        return self.add("user", "Read HEARTBEAT.md if it exists.").reply("HEARTBEAT_OK")

    def reset(self):
        """/new, as the newer shape records it."""
        return self.add("reset", "")

    def events(self, *, older=False):
        """The older shape writes a channel's message twice: wrapped, and then clean on a sibling branch."""
        events = [{"type": "session", "version": 3 if older else 4, "id": self.id}]
        parent = None
        for number, step in enumerate(self.steps):
            event = {"id": f"e{number}", "parentId": parent, "timestamp": iso(step["timestamp"] / 1000)}
            message = dict(step)
            if older and (facts := message.pop("__openclaw", None)):
                info = json.dumps(
                    {"chat_id": f"{facts['transport']['channel']}:1", "sender": facts["senderName"]}
                )
                text = f"Conversation info (untrusted metadata):\n```json\n{info}\n```\n\n{step['content']}"
                wrapped = {**message, "content": [{"type": "text", "text": text}]}
                events.append({"type": "message", **event, "id": f"w{number}", "message": wrapped})
                message["content"] = [{"type": "text", "text": step["content"]}]
            body = {"type": "reset"} if step["role"] == "reset" else {"type": "message", "message": message}
            events.append(body | event)
            parent = event["id"]
        return events

    def index_entry(self):
        return {"sessionId": self.id, "updatedAt": int(self.time * 1000), **self.entry}


def transcript_path(state_dir, chat):
    return state_dir / "agents" / chat.agent / "sessions" / f"{chat.id}.jsonl"


def database_path(state_dir, agent="main"):
    return state_dir / "agents" / agent / "agent" / "openclaw-agent.sqlite"


def write_files(state_dir, *chats):
    """Add these sessions, or replace them, as `sessions.json` and JSONL."""
    for chat in chats:
        path = transcript_path(state_dir, chat)
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text("".join(json.dumps(event) + "\n" for event in chat.events(older=True)))
        index = path.with_name("sessions.json")
        entries = json.loads(index.read_text()) if index.exists() else {}
        entries[chat.key] = chat.index_entry() | {"sessionFile": f"/srv/elsewhere/{path.name}"}
        index.write_text(json.dumps(entries))


def write_database(state_dir, *chats):
    """Add these sessions, or replace them, in the agent's database. Large events are compressed."""
    for chat in chats:
        path = database_path(state_dir, chat.agent)
        path.parent.mkdir(parents=True, exist_ok=True)
        new = not path.exists()
        with closing(sqlite3.connect(path)) as database, database:
            database.execute("PRAGMA synchronous = OFF")
            if new:
                database.executescript(_SCHEMA)
            _store(database, chat)


def _store(database, chat):
    def insert(table, *values):
        database.execute(f"REPLACE INTO {table} VALUES ({', '.join('?' * len(values))})", values)

    for table in ("transcript_events", "session_transcript_active_events", "session_transcript_index_state"):
        database.execute(f"DELETE FROM {table} WHERE session_id = ?", (chat.id,))
    entry, events = chat.index_entry(), chat.events()
    insert("session_nodes", chat.key, chat.id, json.dumps(entry), entry["updatedAt"])
    insert("session_windows", chat.id, chat.key, entry["updatedAt"])
    insert("session_transcript_index_state", chat.id, len(events) - 1, 0)
    for seq, text in enumerate(map(json.dumps, events)):
        stored = (None, zstandard.compress(text.encode())) if len(text) > 1024 else (text, None)
        insert("transcript_events", chat.id, seq, *stored)
        if seq:
            insert("session_transcript_active_events", chat.id, seq - 1, seq)


def track(state_dir, relative, origin="agent", workspace="workspace"):
    """Record a note's provenance, as OpenClaw does when the agent writes it."""
    folder = state_dir / workspace
    value = {
        "version": 1,
        "workspaceKey": hashlib.sha256(bytes(folder.resolve())).hexdigest(),
        "relativePath": relative,
        "fileHash": hashlib.sha256((folder / relative).read_bytes()).hexdigest(),
        "originClass": origin,
    }
    (state_dir / "state").mkdir(exist_ok=True)
    with closing(sqlite3.connect(state_dir / "state" / "openclaw.sqlite")) as database, database:
        database.execute("CREATE TABLE IF NOT EXISTS plugin_state_entries (plugin_id, namespace, value_json)")
        row = ("core:memory-artifact-provenance", "workspace-files", json.dumps(value))
        database.execute("INSERT INTO plugin_state_entries VALUES (?, ?, ?)", row)
