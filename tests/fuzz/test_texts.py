"""What people type, and the rules that read stored text."""

import time
from contextlib import suppress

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
from reclaw_tui.review.query import parse_query
from reclaw_tui.review.records import record_fields
from reclaw_tui.signals.claims import claim_of
from reclaw_tui.signals.flags import inspect_draft
from reclaw_tui.signals.relation import Relation, compare
from reclaw_tui.signals.rules import Rules
from reclaw_tui.signals.tidy import tidy_draft
from reclaw_tui.sources.totalreclaw.kinds.fields import edited_record
from reclaw_tui.storage.totalreclaw.drafts import Drafts
from reclaw_tui.text.safe import visible, well_formed
from reclaw_tui.text.secrets import find_secrets, redact
from reclaw_tui.text.wrappers import unwrap
from reclaw_tui.workflows.editor import as_document, from_document
from tests.fuzz.samples import CAPTURES, CHAT, WRAPPED, any_text
from tests.fuzz.spoiling import (
    TIMES,
    as_bytes,
    odd_text,
    run_examples,
    some,
    spoiled_bytes,
    spoiled_text,
)
from tests.support.flag_corpus import TOKENS


def stored_text(draw):
    return well_formed(draw(spoiled_text(any_text(draw))))


def test_a_token_is_redacted_whatever_surrounds_it():
    def check(draw):
        token = draw(st.sampled_from(TOKENS))
        # Within a longer run of its own letters, it would no longer be a token.
        text = f"\n{token}\n".join(draw(spoiled_text(any_text(draw))).replace(token, "") for _ in range(2))
        assert token not in redact(text), text
        edges = [edge for secret in find_secrets(text) for edge in secret.span]
        assert edges == sorted(edges)

    run_examples(100, check)


def test_unwrapping_only_takes_away():
    def check(draw):
        text = draw(spoiled_text(" ".join(draw(some(WRAPPED, 2)))))
        remaining = iter(text)
        assert all(letter in remaining for letter in "".join(unwrap(text).split())), text

    run_examples(100, check)


def test_findings_lie_in_the_text_and_a_record_repeats_itself():
    def check(draw):
        record = Record(draw(st.sampled_from(CATEGORIES)), f"{stored_text(draw)}a", stored_text(draw))
        draft = Draft("a", record)
        assert all(0 <= f.span[0] <= f.span[1] <= len(draft.text) for f in inspect_draft(draft, Rules()))
        assert tidy_draft(draft, Rules()).title.strip()
        claim, other = claim_of(record), claim_of(Record(record.category, record.summary, stored_text(draw)))
        assert compare(claim, claim).relation is Relation.DUPLICATE
        assert compare(claim, other).relation in Relation

    run_examples(62, check)


def test_a_captured_note_is_a_draft_that_can_be_read(home):
    drafts = Drafts(home)

    def check(draw):
        token = draw(st.sampled_from(TOKENS))
        content = draw(spoiled_bytes(draw(st.sampled_from(CAPTURES)).encode())) + f"\n{token}\n".encode()
        try:
            note = parse_note(decode_note(content)[0], draw(odd_text))
        except Unreadable:
            return
        written = drafts.creation(note.draft).after
        assert token.encode() not in written
        assert drafts.parse("a.json", written).content == note.record
        assert note.record.category in CATEGORIES

    run_examples(100, check)


def test_commands_and_files_are_taken_from_the_text():
    session = (
        "Run `df -h` on app-1:\n```console\nops@app-1:~$ tar -cf /tmp/a.tar \\\n  ./b.yaml\n```\n$ ls -l"
    )

    def check(draw):
        text = draw(spoiled_text(session))
        assert all(name in text for name in shell.files_in(text))
        for command in shell.commands_in(text):
            remaining = iter(text)
            assert all(letter in remaining for letter in command), text
            assert shell.program_of(command) in command

    run_examples(150, check)


def test_statements_are_single_lines():
    def check(draw):
        text = well_formed(draw(spoiled_text(" ".join(draw(some(CHAT, 2))))))
        for statement in statements_in(text, stored_text(draw)):
            assert statement.topic
            assert len(statement.text.splitlines()) == 1

    run_examples(75, check)


def test_a_filter_narrows_or_says_what_is_wrong(backend):
    items = backend.items("drafts", parse_query("status:all"), unfolded=True)
    sample = 'disk "on db-1" status:pending,all -flag:secret category:fix age:>2d source:stdin group:a'

    def check(draw):
        with suppress(UsageError):
            found = parse_query(draw(spoiled_text(" ".join(draw(some(sample.split(), 2)))))).apply(items)
            assert found == [item for item in items if item in found]

    run_examples(150, check)


def test_a_time_that_is_accepted_can_be_shown_and_stored(monkeypatch):
    forms = (*FORMS.replace(" or ", ", ").split(", "), *TIMES, "999999y", "1.5 weeks", "tomorrow", "fri")
    monkeypatch.setenv("TZ", "Pacific/Kiritimati")
    time.tzset()

    def check(draw):
        text = (
            draw(st.sampled_from(forms))
            if draw(st.booleans())
            else draw(spoiled_text(draw(st.sampled_from(forms))))
        )
        assert (parse_span(text) or 0) >= 0
        if (stored := parse_time(text)) is not None:
            assert abs(parse_time(iso(stored)) - stored) < 0.002
            assert local(stored)
        with suppress(UsageError):
            assert local(parse_moment(text))
        with suppress(UsageError):
            assert parse_time(iso(parse_until(text))) > now()

    run_examples(500, check)


def test_steps_survive_being_shown_for_editing():
    steps = (
        Step("Build it", "shell", "make all", "It passes"),
        Step("Ship", "http", "POST /a", optional=True),
    )

    def check(draw):
        try:
            typed = steps_from_text(draw(spoiled_text(steps_as_text(steps))))
        except UsageError:
            return
        assert steps_from_text(steps_as_text(typed)) == typed

    run_examples(250, check)


def test_the_editors_file_gives_back_only_what_was_changed():
    def check(draw):
        record = Record("decision", f"{stored_text(draw)}a", stored_text(draw), commands=(stored_text(draw),))
        form = Form(draw(odd_text), "save", record_fields(record))
        assert from_document(form, as_bytes(as_document(form, {})).decode()) == {}
        typed = f"new {stored_text(draw)}"
        assert from_document(form, as_document(form, {"Details": typed})) == {
            "Details": visible(typed).strip()
        }
        with suppress(UsageError):
            values = from_document(form, draw(spoiled_text(as_document(form, {})))) or {}
            edited, followed = edited_record(record, values)
            assert "Details" in values or followed or edited.details == record.details
            assert 0 <= edited.confidence <= 1

    run_examples(100, check)


def test_a_chat_command_never_gains_a_flag_that_decides():
    typed = ("capture --stdin --json a note", "session import --limit 5", 'sync --since="4h"', "recall --x y")

    def check(draw):
        words = draw(spoiled_text(draw(st.sampled_from(typed)))).split(" ")
        words.insert(
            draw(st.integers(0, len(words))), draw(st.sampled_from(("--accept", "--file", "--db=a")))
        )
        with suppress(UsageError):
            arguments = arguments_for(" ".join(words), draw(odd_text))
            flags = arguments[: [*arguments, "--"].index("--")]
            assert not any(flag.startswith(("--accept", "--file", "--db")) for flag in flags)

    run_examples(150, check)
