"""The files of other programs: only our own errors come out, and an edit changes only what it should."""

import json
import re
from contextlib import suppress
from dataclasses import replace

import pyjson5
from hypothesis import given
from hypothesis import strategies as st

from reclaw_tui.capture.procedures.body import parse_procedure, write_procedure
from reclaw_tui.journal import encoding
from reclaw_tui.model.changes import FileChange, RowChange
from reclaw_tui.model.errors import Refused, Unreadable
from reclaw_tui.signals.rules import Rules
from reclaw_tui.sources.omegaclaw.history import HistoryFile
from reclaw_tui.sources.openclaw.gateway import json5_edits
from reclaw_tui.sources.remnic.files.frontmatter import Document
from reclaw_tui.sources.remnic.files.memories import Memories
from reclaw_tui.storage.disk.folder import Stored
from reclaw_tui.storage.disk.json_files import parse_object
from reclaw_tui.storage.disk.json_lines import dump_line, lines_of, parse_line
from reclaw_tui.storage.erasing.cleaner import Cleaner, as_text, texts_of_file
from reclaw_tui.storage.erasing.eraser import Eraser, Known
from reclaw_tui.storage.totalreclaw.drafts import Drafts
from reclaw_tui.text.decoding import decode
from reclaw_tui.text.safe import well_formed
from tests.fuzz import samples
from tests.fuzz.strategies import (
    as_bytes,
    odd_texts,
    one_spoiled,
    spoiled_bytes,
    spoiled_cell,
    spoiled_header,
    spoiled_json,
    spoiled_lines,
    spoiled_text,
)
from tests.support.examples import examples
from tests.support.flag_corpus import TOKENS

PROCEDURES = [Document.parse(content).body for content in samples.MEMORIES if b"Step" in content]
HISTORIES = [
    samples.HISTORY[turn.start() :][:700] for turn in re.finditer(rb'\A|^\("', samples.HISTORY, re.M)
]


def parsed(folder, path, content):
    with suppress(Unreadable):
        return Stored(path, content, folder.parse(path, content))
    return None


@examples(50)
@given(content=one_spoiled(spoiled_json, samples.DRAFTS))
def test_a_draft_that_can_be_read_can_be_decided_and_keeps_its_other_keys(home, content):
    drafts = Drafts(home)
    if stored := parsed(drafts, "a.json", content):
        change = drafts.with_status(stored, "rejected")
        before, after = json.loads(decode(stored.content)), json.loads(change.after)
        assert after | {"accepted_at": 0} == before | {"status": "rejected", "accepted_at": 0}
        assert drafts.parse("a.json", change.after) == replace(stored.value, status="rejected")
        assert drafts.parse("a.json", drafts.creation(stored.value).after).text == stored.value.text


@examples(75)
@given(
    content=one_spoiled(spoiled_header, samples.MEMORIES),
    key=st.sampled_from(("status", "tags", "expiresAt", "forgottenReason", "confidence")),
    value=st.sampled_from((None, "x")) | odd_texts.map(lambda text: f"x{as_bytes(text).decode()}x"),
)
def test_setting_a_key_of_a_memory_changes_that_key_alone(content, key, value):
    with suppress(Unreadable):
        document = Document.parse(content)
        assert document.dump() == decode(content).encode()
        header, body = document.header(), document.body
        document.set(key, value)
        again = Document.parse(document.dump())
        assert again.body == body
        assert again.header() | {key: 0} == header | {key: 0}
        assert again.header().get(key) == (value and " ".join(value.splitlines()))


@examples(50)
@given(content=one_spoiled(spoiled_header, samples.MEMORIES), reason=odd_texts)
def test_a_memory_keeps_its_text_through_a_decision(home, content, reason):
    memories = Memories(home)
    if stored := parsed(memories, "facts/a.md", content):
        change = memories.forgetting(stored, reason)
        after = memories.parse(stored.path, change.after)
        assert (after.status, after.id) == ("forgotten", stored.value.id)
        assert Document.parse(change.after).body == Document.parse(stored.content).body
        touched = change.after.replace(b"\n", b"\naccessCount: 7\n", 1)
        undone = memories.parse(stored.path, memories.rebase(change.reversed(), touched))
        assert (undone.status.split(), undone.body) == (stored.value.status.split(), stored.value.body)


@examples(75)
@given(body=one_spoiled(spoiled_text, PROCEDURES))
def test_the_steps_of_a_procedure_survive_being_written(body):
    procedure = parse_procedure(body)
    assert parse_procedure(write_procedure(procedure)) == procedure


@examples(30)
@given(lines=spoiled_lines(samples.LESSONS))
def test_a_bad_json_line_costs_only_itself(lines):
    with suppress(Unreadable):
        content = dump_line({"first": 1}) + lines + dump_line({"last": 1})
        first, *others, last = lines_of(content)
        assert (parse_line(first), parse_line(last)) == ({"first": 1}, {"last": 1})
        for line in others:
            with suppress(Unreadable):
                value = parse_line(line)
                (again,) = lines_of(dump_line(value))
                assert parse_line(again) == value


@examples(50)
@given(text=spoiled_text(samples.JSON5), value=odd_texts, data=st.data())
def test_a_json5_edit_changes_one_value_and_keeps_the_comments(text, value, data):
    try:
        config, value = pyjson5.decode(text), well_formed(value)
    except (pyjson5.Json5DecoderException, UnicodeError):
        return
    if not isinstance(config, dict):
        return
    key = data.draw(st.sampled_from(("new", *config)))
    edited = json5_edits.with_value(text, json5_edits.parse(text), [key], value)
    assert json.dumps(pyjson5.decode(edited), sort_keys=True) == json.dumps(
        config | {key: value}, sort_keys=True
    ), text
    if key not in config:
        root = json5_edits.parse(edited)
        restored = json5_edits.without(edited, root, root.child(key))
        assert "".join(restored.split()) == "".join(text.split()), text


@examples(50)
@given(content=one_spoiled(spoiled_bytes, HISTORIES), data=st.data())
def test_a_history_reads_the_same_whole_as_while_it_is_written(home, content, data):
    path = home / "history.metta"

    def entries(history):
        with suppress(Unreadable):
            list(history.follow(path))
        return history.entries

    history = HistoryFile()
    path.write_bytes(content[: data.draw(st.integers(0, len(content)))])
    entries(history)
    path.write_bytes(content)
    assert entries(history) == entries(HistoryFile())
    assert content.endswith(b"".join(entry.content for entry in history.entries))
    for entry in history.entries:
        assert all(command.written in entry.raw.replace("\r\n", "\n") for command in entry.turn.commands)


@examples(30)
@given(
    content=one_spoiled(
        spoiled_json, [draft | {"raw_excerpt": f"Use {TOKENS[0]} there"} for draft in samples.DRAFTS]
    )
)
def test_scrubbing_a_file_removes_the_secret_and_leaves_json_valid(content):
    cleaner = Cleaner(Eraser([Known("token", token := TOKENS[0])], Rules()))
    cleaned = cleaner.file(content)
    assert token not in as_text(cleaned)
    assert all(token not in text for text in texts_of_file(cleaned))
    with suppress(Unreadable):
        keys = parse_object(content).keys()
        assert json.loads(decode(cleaned)).keys() == keys


@examples(30)
@given(
    row=st.dictionaries(odd_texts, spoiled_cell("text"), min_size=1, max_size=3),
    is_new=st.booleans(),
    name=odd_texts,
    content=spoiled_bytes(samples.NOTE),
    data=st.data(),
)
def test_the_journal_gives_back_any_change_and_refuses_a_damaged_one(row, is_new, name, content, data):
    changes = [
        RowChange("memory_records", name, None if is_new else row, row),
        FileChange("drafts", name, content, None, 0o600),
    ]
    written = encoding.encode(changes)
    assert encoding.encode(encoding.decode(written)) == written
    assert encoding.decode(written)[1].before == changes[1].before
    with suppress(Refused):
        encoding.decode(data.draw(spoiled_json(json.loads(written))).decode(errors="replace"))
