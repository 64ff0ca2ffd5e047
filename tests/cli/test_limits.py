"""At each limit the input is read; past it comes a refusal that names the file."""

import io
import json
import os
import sqlite3
import subprocess
import sys
import threading
from contextlib import closing
from pathlib import Path

import pytest
import zstandard

from reclaw_tui.agent.hooks.events import serve
from reclaw_tui.agent.hooks.process import Line
from reclaw_tui.cli.capture import reading
from reclaw_tui.model import limits
from reclaw_tui.model.errors import Refused, Unreadable
from reclaw_tui.model.forms import Field, Form
from reclaw_tui.model.records import Record
from reclaw_tui.signals.pairs.claims import claim_of
from reclaw_tui.signals.pairs.relation import Relation, compare
from reclaw_tui.sources.openclaw.channels.transcripts import Transcripts
from reclaw_tui.storage.discovery.search import discover
from reclaw_tui.storage.settings import load_settings, settings_path
from reclaw_tui.workflows.editor import run_editor
from tests.support import host as sample
from tests.support.flag_corpus import TOKENS
from tests.support.host import write_settings
from tests.support.omegaclaw import SAMPLE_TIME, Omega, record
from tests.support.openclaw import Chat, database_path, transcript_path, write_database, write_files
from tests.support.terminal import RECLAW

PAGE = (Path(__file__).parents[2] / "docs/stores.md").read_text()
PROSE = "The backup runs at night. "


def pad(path, size):
    with path.open("ab") as file:
        file.write(b" " * (size - path.stat().st_size))


def nested(levels):
    return "[" * levels + "]" * levels


def refusal(result, *named):
    assert result.code in (1, 2), result
    assert result.err.count("\n") == 1
    assert [str(name) for name in named if str(name) not in result.err] == []


def unreadable(reclaw):
    return [item["title"] for item in reclaw("queue", "--filter", "status:unreadable", "--json").json]


@pytest.fixture
def stdin(monkeypatch):
    return lambda content: monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(content)))


def test_the_page_states_every_limit():
    stated = (
        limits.size(value) if name.startswith("LARGEST") else f"{value:,}"
        for name, value in vars(limits).items()
        if name.startswith(("LARGEST", "LONGEST", "DEEPEST", "MOST"))
    )
    assert [figure for figure in stated if f" {figure} " not in PAGE] == []


@pytest.mark.parametrize(
    ("pattern", "largest"),
    [
        (f"**/{sample.DRAIN}.json", limits.LARGEST_DRAFT),
        ("**/*.pending.json", limits.LARGEST_FILE),
        (f"**/{sample.EXPIRING}.md", limits.LARGEST_MEMORY),
    ],
)
def test_the_size_of_a_file_in_a_store(host, reclaw, pattern, largest):
    (path,) = host.root.glob(pattern)
    pad(path, largest)
    assert unreadable(reclaw) == []
    pad(path, largest + 1)
    assert unreadable(reclaw) == [f"{path.name}: it is {limits.too_large(largest)}"]


def test_the_size_of_an_agents_note(host, reclaw):
    (path := host.root / "workspace/MEMORY.md").write_text("- The wiki is slow\n\n<!--")
    pad(path, limits.LARGEST_AGENT_NOTES)
    assert reclaw("search", "wiki", "--source", "notes", "--json").json
    pad(path, limits.LARGEST_AGENT_NOTES + 1)
    result = reclaw("search", "wiki", "--source", "notes", "--json")
    assert result.json == []
    assert "MEMORY.md" in result.err


def test_nothing_is_written_that_could_not_be_read_again(host, reclaw, home):
    host.change_draft(sample.DRAIN, filler="")
    room = limits.LARGEST_DRAFT - host.draft_path(sample.DRAIN).stat().st_size
    host.change_draft(sample.DRAIN, filler="x" * room)
    (home / "note").write_text("Summary: Many\nFiles: " + ",".join(map(str, range(limits.MOST_VALUES))))
    before = host.state()
    refusal(reclaw("accept", sample.DRAIN), host.draft_path(sample.DRAIN), "would be larger")
    refusal(reclaw("capture", "--file", home / "note"), host.review, "20,000 values")
    assert host.state() == before


def test_the_nesting_of_a_draft(host, reclaw):
    host.change_draft(sample.DRAIN, notes=json.loads(nested(limits.DEEPEST - 1)))
    assert [reclaw(*command).code for command in (["accept", sample.DRAIN], ["export"], ["undo"])] == [0] * 3
    host.change_draft(sample.DRAIN, notes=json.loads(nested(limits.DEEPEST)))
    assert unreadable(reclaw) == [f"{sample.DRAIN}.json: {limits.TOO_DEEP}"]
    assert reclaw("reject", sample.DRAIN).code == 0


def test_the_values_of_a_draft(host, reclaw):
    draft = {"status": "pending", "manual_record": {"summary": "Many"}}
    host.draft_path("many").write_text(json.dumps(draft | {"more": [0] * (limits.MOST_VALUES - 4)}))
    assert unreadable(reclaw) == []
    host.draft_path("many").write_text(json.dumps(draft | {"more": [0] * (limits.MOST_VALUES - 3)}))
    assert unreadable(reclaw) == ["many.json: it holds more than the limit of 20,000 values"]


def test_a_deep_list_in_a_cell_is_read_as_empty(host, reclaw):
    for levels in (limits.DEEPEST, 950, 100_000):
        host.sql("UPDATE memory_records SET files_involved = ?", f'[{{"a":{nested(levels)}}}]')
        assert reclaw("show", sample.PORT_OLD, "--json").json["content"]["files_involved"] == []
        assert reclaw("export").code == 0


def test_a_text_too_long_to_check_needs_force_and_is_redacted_whole(host, reclaw):
    def draft_of(length):
        details = (PROSE * length)[: length - len(TOKENS[0]) - len("Long\n ")] + f" {TOKENS[0]}"
        host.add_draft("long", "Long", details)
        return " ".join(reclaw("show", "long").out.split())

    assert "API key" in draft_of(limits.LONGEST_EXAMINED)
    assert "only its first 200,000 characters" in draft_of(limits.LONGEST_EXAMINED + 100)
    assert "flagged secret" in reclaw("accept", "long").err
    assert reclaw("accept", "long", "--force").code == 0
    (row,) = host.records_titled("Long")
    assert row["details"].endswith(" [REDACTED_TOKEN]")
    assert len(row["details"]) > limits.LONGEST_EXAMINED


@pytest.mark.parametrize("name", [sample.DRAIN, sample.GRAFANA])
def test_a_draft_too_long_to_check_is_shown_without_a_preview(host, reclaw, name):
    def preview_with(padding):
        draft = host.draft(name) | {"notes": [PROSE * padding]}
        host.draft_path(name).write_text(json.dumps(draft))
        return reclaw("show", name).out.partition("If accepted, the agent sees")[2].split("\n")[1].strip()

    assert preview_with(1).startswith("[")
    assert preview_with(limits.LONGEST_EXAMINED // len(PROSE) + 1) == "It is too long to preview."


def test_a_long_text_is_not_taken_for_noise_by_its_start(host, reclaw):
    host.add_draft("long", "HEARTBEAT_OK", "HEARTBEAT_OK\n" * 16_000 + "The disk of db-1 is full.")
    assert reclaw("show", "long", "--json").json["suggestion"] is None


def test_long_texts_that_differ_only_at_their_end_are_no_duplicates():
    start = PROSE * (limits.LONGEST_COMPARED // 20)
    first, second, copy = (claim_of(Record("decision", "Backups", start + end)) for end in "aba")
    assert compare(first, second).relation is not Relation.DUPLICATE
    assert compare(first, copy).relation is Relation.DUPLICATE


def test_a_huge_cell_is_found_and_survives_the_archive(host, reclaw):
    host.add_record("trc_huge", "Quokka", "quokka " + "x" * (2 * limits.MIB))
    before = host.state()
    assert reclaw("search", "quokka", "--json").json[0]["id"] == "trc_huge"
    assert reclaw("forget", "trc_huge").code == reclaw("undo").code == 0
    assert host.state() == before


@pytest.mark.parametrize(
    ("name", "content", "largest"),
    [
        (".openclaw/openclaw.json", "{a: 1} // why", limits.LARGEST_CONFIG),
        (".config/reclaw/config.toml", "", limits.LARGEST_SETTINGS),
        (".config/reclaw/synonyms.txt", "db, database", limits.LARGEST_SETTINGS),
    ],
)
def test_the_size_of_a_config(host, home, reclaw, monkeypatch, name, content, largest):
    monkeypatch.setenv("RECLAW_CONFIG", str(home / ".config/reclaw/config.toml"))
    write_settings("")
    (path := home / name).write_text(content)
    pad(path, largest)
    assert reclaw("recall", "port").code == 0
    pad(path, largest + 1)
    refusal(reclaw("recall", "port"), path, limits.size(largest))
    path.unlink()
    os.mkfifo(path)
    refusal(reclaw("recall", "port"), path, "not a regular file")


@pytest.mark.parametrize("key", ['"a"', "a"])
def test_the_nesting_of_a_config(host, reclaw, key):
    (path := host.root / "openclaw.json").write_text(f"{{{key}: {nested(limits.DEEPEST - 1)}}}")
    assert reclaw("stats").code == 0
    for levels in (limits.DEEPEST, 900, 100_000):
        path.write_text(f"{{{key}: {nested(levels)}}}")
        refusal(reclaw("stats"), path, "nested too deeply")


def test_what_includes_and_variables_add(host, reclaw):
    def with_config(config):
        (host.root / "openclaw.json").write_text(json.dumps(config))
        return reclaw("stats")

    for level in range(1, 12):
        (host.root / f"{level}.json").write_text(
            json.dumps({"$include": f"{level - 1}.json"} if level > 1 else {})
        )
    assert with_config({"$include": f"{limits.DEEPEST_INCLUDE}.json"}).code == 0
    refusal(with_config({"$include": f"{limits.DEEPEST_INCLUDE + 1}.json"}), host.root, "10 deep")
    assert with_config({"$include": ["1.json"] * limits.MOST_INCLUDES}).code == 0
    refusal(with_config({"$include": ["1.json"] * (limits.MOST_INCLUDES + 1)}), "openclaw.json", "1,000")
    variable, times = {"env": {"vars": {"A": "x" * limits.MIB}}}, limits.LARGEST_WHOLE_CONFIG // limits.MIB
    assert with_config(variable | {"a": "${A}" * times}).code == 0
    refusal(with_config(variable | {"a": "${A}" * (times + 1)}), "openclaw.json", "8 MiB")


@pytest.mark.parametrize("text", [f"a = {nested(5000)}", "a." * 30_000 + "a = 1", "[" + "a." * 30_000 + "a]"])
def test_the_nesting_of_the_settings(reclaw, text):
    write_settings(text)
    refusal(reclaw("config"), settings_path(), "nested too deeply")


def test_the_words_of_a_line_of_synonyms(host, reclaw):
    write_settings("")
    path, words = settings_path().with_name("synonyms.txt"), [f"w{n}" for n in range(limits.MOST_SYNONYMS)]
    path.write_text(", ".join(words))
    assert reclaw("recall", "port").code == 0
    path.write_text(", ".join([*words, "more"]))
    refusal(reclaw("recall", "port"), path, "100 words")


@pytest.mark.parametrize(
    ("command", "content", "largest"),
    [
        ("capture --stdin", b"Builds run on ci-2.", limits.LARGEST_NOTE),
        ("tool recall", b'{"query": "port"}', limits.LARGEST_TOOL_CALL),
        ("search -", b"port", limits.LARGEST_QUERY),
    ],
)
def test_the_size_of_stdin(host, reclaw, stdin, command, content, largest):
    stdin(content.ljust(largest))
    assert reclaw(*command.split()).code == 0
    stdin(content.ljust(largest + 1))
    refusal(reclaw(*command.split()), "stdin", limits.size(largest))


def test_the_size_of_an_import_and_of_its_lines(home, reclaw, monkeypatch):
    def line(name, length):
        entry = json.dumps({"type": "record", "data": {"record_id": name, "category": "a", "summary": "b"}})
        return entry[:-1].ljust(length - 1) + "}\n"

    monkeypatch.setattr(limits, "LARGEST_IMPORT_LINE", limits.KIB)
    (path := home / "export").write_text(line("a", limits.KIB + 1) + line("b", limits.KIB))
    monkeypatch.setattr(limits, "LARGEST_IMPORT", path.stat().st_size)
    result = reclaw("import", path)
    refusal(result, f"{path}, line 1", "1 KiB")
    assert "1 record" in result.out
    pad(path, limits.LARGEST_IMPORT + 1)
    refusal(reclaw("import", path), f"Cannot import {path}", "larger than")


def test_a_pipe_is_read_only_if_it_has_a_writer_and_a_device_never(host, home, reclaw, monkeypatch):
    monkeypatch.setattr(reading, "_WAIT_FOR_A_WRITER", 0.01)
    refusal(reclaw("import", "/dev/zero"), "/dev/zero", "device")
    os.mkfifo(path := home / "pipe")
    refusal(reclaw("capture", "--file", path), path, "pipe")
    source, sink = os.pipe()
    threading.Timer(0.2, lambda: (os.write(sink, b"Builds run on ci-2."), os.close(sink))).start()
    assert "Builds run on ci-2" in reclaw("capture", "--file", f"/dev/fd/{source}").out
    os.close(source)


@pytest.mark.parametrize(
    ("name", "command"),
    [
        ("workspace/memory/local/state/memory-lifecycle-ledger.jsonl", f"reject {sample.EXPIRING}"),
        ("agents/main/agent/openclaw-agent.sqlite", "sync"),
        ("agents/main/sessions/sessions.json", "sync"),
        ("totalreclaw/lessons.jsonl", "import lessons"),
        ("lcm.db", "session import"),
    ],
)
def test_a_pipe_in_a_store_is_named(host, reclaw, name, command):
    (path := host.root / name).parent.mkdir(parents=True, exist_ok=True)
    path.unlink(missing_ok=True)
    os.mkfifo(path)
    result = reclaw(*command.split())
    assert path.name in result.out + result.err


def test_the_size_of_the_editors_file(monkeypatch, tmp_path):
    monkeypatch.setattr("tempfile.tempdir", str(tmp_path))
    grow = f"import os, sys; os.truncate(sys.argv[1], {limits.LARGEST_FILE + 1})"
    monkeypatch.setenv("EDITOR", f"'{sys.executable}' -c '{grow}'")
    with pytest.raises(Refused, match=f"16 MiB. Your text is kept in {tmp_path}"):
        run_editor(Form("Edit", "save", (Field("Summary", "a"),)), {})


def heard():
    transcripts = Transcripts(discover())
    texts = [message.text for session in transcripts.sessions() for message in transcripts.messages(session)]
    return texts, " ".join(transcripts.problems)


@pytest.mark.parametrize("write", [write_files, write_database])
def test_the_size_and_nesting_of_an_event(host, write):
    def chat(**more):
        return Chat().add("user", "Large", **more).add("user", "Next")

    room = limits.LARGEST_EVENT - len(json.dumps(chat(more="").events()[1]))
    write(host.root, chat(more="x" * room))
    assert heard() == (["Large", "Next"], "")
    for more, cause in (
        ("x" * (room + 1), "8 MiB"),
        (json.loads(nested(limits.DEEPEST)), "nested too deeply"),
    ):
        write(host.root, chat(more=more))
        texts, problems = heard()
        assert texts == ["Next"]
        assert cause in problems
        assert str(host.root / "agents/main") in problems


def test_the_size_of_the_index_of_sessions(host, monkeypatch):
    write_files(host.root, chat := Chat().say("Hello"))
    index = transcript_path(host.root, chat).with_name("sessions.json")
    monkeypatch.setattr(limits, "LARGEST_SESSION_INDEX", limits.KIB)
    pad(index, limits.KIB)
    assert heard() == (["Hello"], "")
    pad(index, limits.KIB + 1)
    assert f"{index}: it is larger than the limit of 1 KiB" in heard()[1]


def test_how_far_a_transcript_may_unpack(host):
    write_files(host.root, chat := Chat().say("Hello"))
    plain = transcript_path(host.root, chat)
    content, packed = plain.read_bytes(), plain.with_name(f"{plain.name}.reset.1.zst")
    for path in list(plain.parent.iterdir()):
        path.unlink()
    blank = (b" " * (limits.MIB - 1) + b"\n") * 20
    packed.write_bytes(zstandard.compress((content + blank)[: limits.LARGEST_FILE]))
    assert heard() == (["Hello"], "")
    packed.write_bytes(zstandard.compress((content + blank)[: limits.LARGEST_FILE + 1]))
    assert heard() == ([], f"Skipped in {packed}: it unpacks to more than the limit of 200 times its size.")


def test_how_far_the_events_of_a_database_may_unpack(host):
    write_database(host.root, Chat().say("a").say("b").say("c").say("d"))
    with closing(sqlite3.connect(path := database_path(host.root))) as connection, connection:
        bomb = zstandard.compress(b" " * limits.LARGEST_EVENT)
        connection.execute("UPDATE transcript_events SET event_zstd = ? WHERE seq > 0", [bomb])
    assert f"{path}: it unpacks to more than" in heard()[1]


def test_the_size_of_a_record_of_omegaclaws_history(host, home, reclaw):
    omega = Omega(home / "omega")
    last = record("2020-01-01 10:00:00", '(send "a")')
    omega.append(last.ljust(limits.LARGEST_EVENT))
    assert "history.metta" not in reclaw("--omegaclaw", omega.root, "episodes", SAMPLE_TIME).err
    omega.append(" " * 100)
    assert (
        f"{omega.history}: it has a record larger"
        in reclaw("--omegaclaw", omega.root, "episodes", SAMPLE_TIME).err
    )


def test_the_size_of_a_message_to_the_mcp_server(host):
    def ping(number, length):
        return json.dumps({"jsonrpc": "2.0", "id": number, "method": "ping"}).encode().ljust(length) + b"\n"

    pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
    with subprocess.Popen([*RECLAW, "mcp"], **pipes) as server:
        answers = []
        for message in (ping(1, limits.LARGEST_TOOL_CALL + 1), ping(2, limits.LARGEST_TOOL_CALL)):
            server.stdin.write(message)
            server.stdin.flush()
            answers.append(json.loads(server.stdout.readline()))
        assert b"larger than the limit of 4 MiB" in server.communicate()[1]
    assert "error" in answers[0]
    assert answers[1]["id"] == 2


def test_the_size_of_a_hooks_event(host, stdin, monkeypatch):
    def answer(length):
        stdin(b'{"event": {}}'.ljust(length))
        with Path("answers").open("w+") as pipe:
            serve("before_reset", discover(), load_settings(), True, Line(pipe.fileno(), 0))
        return Path("answers").read_text()

    monkeypatch.setattr(limits, "LARGEST_HOOK_EVENT", limits.KIB)
    assert '{"result": {}}' in answer(limits.KIB)
    with pytest.raises(Unreadable, match="The event is larger than the limit of 1 KiB"):
        answer(limits.KIB + 1)
