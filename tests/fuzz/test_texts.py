"""What people type, and the rules that read stored text."""

import time
from contextlib import suppress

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
from tests.fuzz.mutating import TIMES, as_bytes, fuzz, mutated_bytes, mutated_text, odd_text
from tests.fuzz.samples import CAPTURES, CHAT, WRAPPED, any_text
from tests.support.flag_corpus import TOKENS


def stored_text(rng):
    return well_formed(mutated_text(rng, any_text(rng)))


def test_a_token_is_redacted_whatever_surrounds_it():
    def check(rng):
        token = rng.choice(TOKENS)
        # Within a longer run of its own letters, it would no longer be a token.
        text = f"\n{token}\n".join(mutated_text(rng, any_text(rng)).replace(token, "") for _ in range(2))
        assert token not in redact(text), text
        edges = [edge for secret in find_secrets(text) for edge in secret.span]
        assert edges == sorted(edges)

    fuzz(200, check)


def test_unwrapping_only_takes_away():
    def check(rng):
        text = mutated_text(rng, " ".join(rng.sample(WRAPPED, 2)))
        remaining = iter(text)
        assert all(letter in remaining for letter in "".join(unwrap(text).split())), text

    fuzz(200, check)


def test_findings_lie_in_the_text_and_a_record_repeats_itself():
    def check(rng):
        record = Record(rng.choice(CATEGORIES), f"{stored_text(rng)}a", stored_text(rng))
        draft = Draft("a", record)
        assert all(0 <= f.span[0] <= f.span[1] <= len(draft.text) for f in inspect_draft(draft, Rules()))
        assert tidy_draft(draft, Rules()).title.strip()
        claim, other = claim_of(record), claim_of(Record(record.category, record.summary, stored_text(rng)))
        assert compare(claim, claim).relation is Relation.DUPLICATE
        assert compare(claim, other).relation in Relation

    fuzz(125, check)


def test_a_captured_note_is_a_draft_that_can_be_read(home):
    drafts = Drafts(home)

    def check(rng):
        token = rng.choice(TOKENS)
        content = mutated_bytes(rng, rng.choice(CAPTURES).encode()) + f"\n{token}\n".encode()
        try:
            note = parse_note(decode_note(content)[0], odd_text(rng))
        except Unreadable:
            return
        written = drafts.creation(note.draft).after
        assert token.encode() not in written
        assert drafts.parse("a.json", written).content == note.record
        assert note.record.category in CATEGORIES

    fuzz(200, check)


def test_commands_and_files_are_taken_from_the_text():
    session = (
        "Run `df -h` on app-1:\n```console\nops@app-1:~$ tar -cf /tmp/a.tar \\\n  ./b.yaml\n```\n$ ls -l"
    )

    def check(rng):
        text = mutated_text(rng, session)
        assert all(name in text for name in shell.files_in(text))
        for command in shell.commands_in(text):
            remaining = iter(text)
            assert all(letter in remaining for letter in command), text
            assert shell.program_of(command) in command

    fuzz(300, check)


def test_statements_are_single_lines():
    def check(rng):
        text = well_formed(mutated_text(rng, " ".join(rng.sample(CHAT, 2))))
        for statement in statements_in(text, stored_text(rng)):
            assert statement.topic
            assert len(statement.text.splitlines()) == 1

    fuzz(150, check)


def test_a_filter_narrows_or_says_what_is_wrong(backend):
    items = backend.items("drafts", parse_query("status:all"), unfolded=True)
    sample = 'disk "on db-1" status:pending,all -flag:secret category:fix age:>2d source:stdin group:a'

    def check(rng):
        with suppress(UsageError):
            found = parse_query(mutated_text(rng, " ".join(rng.sample(sample.split(), 2)))).apply(items)
            assert found == [item for item in items if item in found]

    fuzz(300, check)


def test_a_time_that_is_accepted_can_be_shown_and_stored(monkeypatch):
    forms = (*FORMS.replace(" or ", ", ").split(", "), *TIMES, "999999y", "1.5 weeks", "tomorrow", "fri")
    monkeypatch.setenv("TZ", "Pacific/Kiritimati")
    time.tzset()

    def check(rng):
        text = rng.choice(forms) if rng.random() < 0.2 else mutated_text(rng, rng.choice(forms))
        assert (parse_span(text) or 0) >= 0
        if (stored := parse_time(text)) is not None:
            assert abs(parse_time(iso(stored)) - stored) < 0.002
            assert local(stored)
        with suppress(UsageError):
            assert local(parse_moment(text))
        with suppress(UsageError):
            assert parse_time(iso(parse_until(text))) > now()

    fuzz(1000, check)


def test_steps_survive_being_shown_for_editing():
    steps = (
        Step("Build it", "shell", "make all", "It passes"),
        Step("Ship", "http", "POST /a", optional=True),
    )

    def check(rng):
        try:
            typed = steps_from_text(mutated_text(rng, steps_as_text(steps)))
        except UsageError:
            return
        assert steps_from_text(steps_as_text(typed)) == typed

    fuzz(500, check)


def test_the_editors_file_gives_back_only_what_was_changed():
    def check(rng):
        record = Record("decision", f"{stored_text(rng)}a", stored_text(rng), commands=(stored_text(rng),))
        form = Form(odd_text(rng), "save", record_fields(record))
        assert from_document(form, as_bytes(as_document(form, {})).decode()) == {}
        typed = f"new {stored_text(rng)}"
        assert from_document(form, as_document(form, {"Details": typed})) == {
            "Details": visible(typed).strip()
        }
        with suppress(UsageError):
            values = from_document(form, mutated_text(rng, as_document(form, {}))) or {}
            edited, followed = edited_record(record, values)
            assert "Details" in values or followed or edited.details == record.details
            assert 0 <= edited.confidence <= 1

    fuzz(200, check)


def test_a_chat_command_never_gains_a_flag_that_decides():
    typed = ("capture --stdin --json a note", "session import --limit 5", 'sync --since="4h"', "recall --x y")

    def check(rng):
        words = mutated_text(rng, rng.choice(typed)).split(" ")
        words.insert(rng.randint(0, len(words)), rng.choice(("--accept", "--file", "--db=a")))
        with suppress(UsageError):
            arguments = arguments_for(" ".join(words), odd_text(rng))
            flags = arguments[: [*arguments, "--"].index("--")]
            assert not any(flag.startswith(("--accept", "--file", "--db")) for flag in flags)

    fuzz(300, check)
