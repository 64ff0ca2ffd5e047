"""What people type, and the rules that read stored text."""

import time
from contextlib import suppress

import pytest
from hypothesis import given
from hypothesis import strategies as st

from reclaw_tui.agent.slash import arguments_for
from reclaw_tui.capture import shell
from reclaw_tui.capture.note import parse_note
from reclaw_tui.capture.note_bytes import decode_note
from reclaw_tui.capture.procedures.step_text import steps_as_text, steps_from_text
from reclaw_tui.capture.sync.statements import statements_in
from reclaw_tui.model.clock import iso, local, now, parse_span, parse_time, parse_until
from reclaw_tui.model.errors import Unreadable, UsageError
from reclaw_tui.model.forms import Form
from reclaw_tui.model.memories import Step
from reclaw_tui.model.moments import FORMS, parse_moment
from reclaw_tui.model.records import CATEGORIES, Draft, Record
from reclaw_tui.review.finding.query import parse_query
from reclaw_tui.review.records import record_fields
from reclaw_tui.signals.flags import inspect_draft
from reclaw_tui.signals.pairs.claims import claim_of
from reclaw_tui.signals.pairs.relation import Relation, compare
from reclaw_tui.signals.rules import Rules
from reclaw_tui.signals.tidy import tidy_draft
from reclaw_tui.sources.totalreclaw.kinds.fields import edited_record
from reclaw_tui.storage.totalreclaw.drafts import Drafts
from reclaw_tui.text.chat.wrappers import unwrap
from reclaw_tui.text.safe import visible, well_formed
from reclaw_tui.text.secrets.finding import find_secrets, redact
from reclaw_tui.workflows.editor import as_document, from_document
from tests.fuzz.samples import CAPTURES, CHAT, TEXTS, WRAPPED
from tests.fuzz.strategies import (
    TIMES,
    as_bytes,
    mostly,
    odd_texts,
    one_spoiled,
    some_of,
    spoiled_bytes,
    spoiled_text,
)
from tests.support.examples import examples
from tests.support.flag_corpus import TOKENS

SESSION = "Run `df -h` on app-1:\n```console\nops@app-1:~$ tar -cf /tmp/a.tar \\\n  ./b.yaml\n```\n$ ls -l"
FILTER = 'disk "on db-1" status:pending,all -flag:secret category:fix age:>2d source:stdin group:a'
MOMENTS = (*FORMS.replace(" or ", ", ").split(", "), *TIMES, "999999y", "1.5 weeks", "tomorrow", "fri")
STEPS = (Step("Build it", "shell", "make all", "It passes"), Step("Ship", "http", "POST /a", optional=True))
CHAT_COMMANDS = (
    "capture --stdin --json a note",
    "session import --limit 5",
    'sync --since="4h"',
    "recall --x y",
)

spoiled_texts = st.one_of(*map(st.sampled_from, TEXTS)).flatmap(spoiled_text)
stored_texts = spoiled_texts.map(well_formed)


def two_spoiled(texts):
    return some_of(texts, 2).map(" ".join).flatmap(spoiled_text)


@pytest.fixture
def items(backend):
    return backend.items("drafts", parse_query("status:all"), unfolded=True)


@examples(50)
@given(token=st.sampled_from(TOKENS), before=spoiled_texts, after=spoiled_texts)
def test_a_token_is_redacted_whatever_surrounds_it(token, before, after):
    # Within a longer run of its own letters, it would no longer be a token.
    text = f"\n{token}\n".join(side.replace(token, "") for side in (before, after))
    assert token not in redact(text), text
    edges = [edge for secret in find_secrets(text) for edge in secret.span]
    assert edges == sorted(edges)


@examples(50)
@given(text=two_spoiled(WRAPPED))
def test_unwrapping_only_takes_away(text):
    remaining = iter(text)
    assert all(letter in remaining for letter in "".join(unwrap(text).split())), text


@examples(30)
@given(category=st.sampled_from(CATEGORIES), summary=stored_texts, details=stored_texts, rival=stored_texts)
def test_findings_lie_in_the_text_and_a_record_repeats_itself(category, summary, details, rival):
    record = Record(category, f"{summary}a", details)
    draft = Draft("a", record)
    assert all(0 <= f.span[0] <= f.span[1] <= len(draft.text) for f in inspect_draft(draft, Rules()))
    assert tidy_draft(draft, Rules()).title.strip()
    claim, other = claim_of(record), claim_of(Record(record.category, record.summary, rival))
    assert compare(claim, claim).relation is Relation.DUPLICATE
    assert compare(claim, other).relation in Relation


@examples(50)
@given(
    token=st.sampled_from(TOKENS),
    content=one_spoiled(spoiled_bytes, [text.encode() for text in CAPTURES]),
    source=odd_texts,
)
def test_a_captured_note_is_a_draft_that_can_be_read(home, token, content, source):
    drafts = Drafts(home)
    content += f"\n{token}\n".encode()
    try:
        note = parse_note(decode_note(content)[0], source)
    except Unreadable:
        return
    written = drafts.creation(note.draft).after
    assert token.encode() not in written
    assert drafts.parse("a.json", written).content == note.record
    assert note.record.category in CATEGORIES


@examples(50)
@given(text=spoiled_text(SESSION))
def test_commands_and_files_are_taken_from_the_text(text):
    assert all(name in text for name in shell.files_in(text))
    for command in shell.commands_in(text):
        remaining = iter(text)
        assert all(letter in remaining for letter in command), text
        assert shell.program_of(command) in command


@examples(50)
@given(text=two_spoiled(CHAT).map(well_formed), context=stored_texts)
def test_statements_are_single_lines(text, context):
    for statement in statements_in(text, context):
        assert statement.topic
        assert len(statement.text.splitlines()) == 1


@examples(50)
@given(typed=two_spoiled(FILTER.split()))
def test_a_filter_narrows_or_says_what_is_wrong(items, typed):
    with suppress(UsageError):
        found = parse_query(typed).apply(items)
        assert found == [item for item in items if item in found]


@examples(150)
@given(text=mostly(one_spoiled(spoiled_text, MOMENTS), st.sampled_from(MOMENTS)))
def test_a_time_that_is_accepted_can_be_shown_and_stored(monkeypatch, text):
    monkeypatch.setenv("TZ", "Pacific/Kiritimati")
    time.tzset()
    assert (parse_span(text) or 0) >= 0
    if (stored := parse_time(text)) is not None:
        assert abs(parse_time(iso(stored)) - stored) < 0.002
        assert local(stored)
    with suppress(UsageError):
        assert local(parse_moment(text))
    with suppress(UsageError):
        assert parse_time(iso(parse_until(text))) > now()


@examples(75)
@given(text=spoiled_text(steps_as_text(STEPS)))
def test_steps_survive_being_shown_for_editing(text):
    try:
        typed = steps_from_text(text)
    except UsageError:
        return
    assert steps_from_text(steps_as_text(typed)) == typed


@examples(30)
@given(texts=st.tuples(*[stored_texts] * 4), title=odd_texts, data=st.data())
def test_the_editors_file_gives_back_only_what_was_changed(texts, title, data):
    summary, details, command, new = texts
    record = Record("decision", f"{summary}a", details, commands=(command,))
    form = Form(title, "save", record_fields(record))
    assert from_document(form, as_bytes(as_document(form, {})).decode()) == {}
    typed = f"new {new}"
    assert from_document(form, as_document(form, {"Details": typed})) == {"Details": visible(typed).strip()}
    with suppress(UsageError):
        values = from_document(form, data.draw(spoiled_text(as_document(form, {})))) or {}
        edited, followed = edited_record(record, values)
        assert "Details" in values or followed or edited.details == record.details
        assert 0 <= edited.confidence <= 1


@examples(50)
@given(
    typed=one_spoiled(spoiled_text, CHAT_COMMANDS),
    deciding=st.sampled_from(("--accept", "--file", "--db=a")),
    session=odd_texts,
    data=st.data(),
)
def test_a_chat_command_never_gains_a_flag_that_decides(typed, deciding, session, data):
    words = typed.split(" ")
    words.insert(data.draw(st.integers(0, len(words))), deciding)
    with suppress(UsageError):
        arguments = arguments_for(" ".join(words), session)
        flags = arguments[: [*arguments, "--"].index("--")]
        assert not any(flag.startswith(("--accept", "--file", "--db")) for flag in flags)
