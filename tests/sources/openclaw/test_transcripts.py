import json
import shutil
import sqlite3
from contextlib import closing

import pytest

from reclaw_tui.sources.openclaw.channels.transcripts import Transcripts
from reclaw_tui.storage.discovery.openclaw_agents import find_agents
from reclaw_tui.storage.discovery.search import discover
from tests.support.openclaw import Chat, database_path, transcript_path, write_database, write_files


def read(state):
    transcripts = Transcripts(discover(state))
    texts = [message.text for session in transcripts.sessions() for message in transcripts.messages(session)]
    return texts, transcripts.problems


def snapshot(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def test_each_turn_is_read_once_with_its_channel_and_outcome(state, write):
    chat = Chat(lastChannel="signal").say("One", "discord", "Kim").run("make", "x" * 3000, 2).reply("Failed.")
    write(chat.heartbeat().say("Two", "telegram", "Lee"))
    before = snapshot(state)
    transcripts = Transcripts(discover(state))
    (session,) = transcripts.sessions()
    one, call, result, reply, beat, two = transcripts.messages(session)
    assert (one.text, one.channel, one.speaker, one.from_person) == ("One", "discord", "Kim", True)
    assert (two.text, two.channel, two.speaker) == ("Two", "telegram", "Lee")
    assert call.calls[0].arguments == {"command": "make"}
    assert (result.result.call_id, result.result.exit_code, result.result.failed) == (
        call.calls[0].id,
        2,
        True,
    )
    assert (len(result.text), reply.channel, beat.automated, beat.from_person) == (
        3000,
        "discord",
        True,
        False,
    )
    assert snapshot(state) == before


@pytest.mark.parametrize(
    ("key", "entry", "kind", "channel"),
    [
        ("agent:main:slack:channel:C1:thread:9", {}, "person", "slack"),
        ("agent:ops:signal:work:direct:55", {}, "person", "signal"),
        ("agent:main:direct:55", {"lastChannel": "imessage"}, "person", "imessage"),
        ("agent:main:cron:j1", {}, "cron", ""),
        ("agent:main:cron:j2", {"hookExternalContentSource": "webhook"}, "hook", ""),
        ("agent:main:main:heartbeat", {}, "heartbeat", ""),
        ("agent:main:subagent:1", {"channel": "telegram"}, "subagent", "telegram"),
        ("temp:slug-generator", {}, "internal", ""),
    ],
)
def test_kinds_of_session(state, write, key, entry, kind, channel):
    write(Chat(key, **entry).say("Hello"))
    assert [(s.kind, s.channel) for s in Transcripts(discover(state)).sessions()] == [(kind, channel)]


def test_ended_transcripts_are_read_and_traces_and_deleted_ones_are_not(state):
    write_files(state, chat := Chat().say("Current"))
    for name, old in (
        ("a.jsonl.reset.2026-12-01T11-00-00Z", Chat().say("Before the reset")),
        ("b.jsonl.deleted.2026-12-01T11-00-00Z", Chat().say("Deleted")),
        ("c.trajectory.jsonl", Chat().say("Trace")),
    ):
        transcript_path(state, chat).with_name(name).write_text("\n".join(map(json.dumps, old.events())))
    assert sorted(read(state)[0]) == ["Before the reset", "Current"]


def loop(events):
    events[1]["parentId"] = events[2]["id"]


@pytest.mark.parametrize(
    ("damage", "tail", "problem"),
    [
        (list, '{"type": "mess', "half written"),
        (list, "[1]\nnot json\n", "not valid JSON"),
        (list, '{"type": "hologram"}\n{"type": "hologram"}\n', "unknown type 'hologram'"),
        (list, '{"text": "' + "x" * 9_000_000 + '"}\n', "larger than the limit"),
        (loop, "", "in a loop"),
    ],
    ids=["cut", "junk", "unknown", "huge", "loop"],
)
def test_damage_is_named_once_and_the_rest_is_read(state, damage, tail, problem):
    write_files(state, chat := Chat().say("One").reply("Two").say("Three"))
    damage(events := chat.events())
    transcript_path(state, chat).write_text("".join(json.dumps(event) + "\n" for event in events) + tail)
    texts, (named,) = read(state)
    assert texts == ["One", "Two", "Three"]
    assert problem in named


def test_a_missing_transcript_and_an_unknown_schema_spare_the_other_sessions(state):
    write_files(state, Chat().say("Kept"), gone := Chat("agent:main:slack:channel:1").say("Gone"))
    transcript_path(state, gone).unlink()
    write_database(state, Chat("agent:next:main").say("From the future"))
    with closing(sqlite3.connect(database_path(state, "next"))) as database:
        database.execute("PRAGMA user_version = 99")
    texts, (schema, missing) = read(state)
    assert texts == ["Kept"]
    assert "version 99" in schema and "missing" in missing


def test_a_lagging_index_is_passed_over_for_the_tree(state):
    write_database(state, chat := Chat().say("One").reply("Rewound"))
    aside = {"type": "message", "id": "s", "parentId": "e0", "appendMode": "side"}
    with closing(sqlite3.connect(database_path(state))) as database, database:
        for seq, event in enumerate(({"type": "leaf", "id": "l", "targetId": "e0"}, aside), 3):
            database.execute(
                "INSERT INTO transcript_events VALUES (?, ?, ?, NULL)", (chat.id, seq, json.dumps(event))
            )
    assert read(state) == (["One"], [])


@pytest.mark.parametrize("dropped", ["", "*-shm"])
def test_what_is_still_in_the_log_is_read_and_nothing_changes(state, tmp_path, dropped):
    write_database(state, Chat().say("Old"))
    with closing(sqlite3.connect(database_path(state))) as gateway:
        gateway.execute("UPDATE transcript_events SET event_json = replace(event_json, 'Old', 'New')")
        gateway.commit()
        assert read(state) == (["New"], [])
        copy = shutil.copytree(state, tmp_path / "copy", ignore=shutil.ignore_patterns(dropped))
    before = snapshot(copy)
    assert read(copy) == (["New"], [])
    assert snapshot(copy) == before


def test_workspaces_follow_the_roster(state, home):
    roster = [{"id": "Ops"}, {"id": "home", "default": True}, {"id": "lab", "workspace": "~/lab"}]
    (state / "openclaw.json").write_text(json.dumps({"agents": {"list": roster}}))
    assert [(agent.id, agent.workspace) for agent in find_agents(discover(state))] == [
        ("home", state / "workspace"),
        ("ops", state / "workspace-ops"),
        ("lab", home / "lab"),
    ]


@pytest.mark.parametrize("stamp", [1_790_000_000_000, 1_790_000_000, "2026-09-21T14:13:20Z"])
def test_a_time_is_read_in_any_form(state, stamp):
    write_files(state, chat := Chat())
    event = {"type": "message", "message": {"role": "user", "content": "Hello", "timestamp": stamp}}
    transcript_path(state, chat).write_text(json.dumps(event))
    transcripts = Transcripts(discover(state))
    assert [message.time for message in transcripts.messages(transcripts.sessions()[0])] == [1_790_000_000]
