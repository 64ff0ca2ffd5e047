from dataclasses import replace

import pytest

from reclaw_tui.model.records import Draft, Record, Summary
from reclaw_tui.signals.rules import Rules
from reclaw_tui.signals.tidy import redact_draft, tidy_draft
from reclaw_tui.text.safe import collapse
from tests.signals.test_wrappers import BEFORE, METADATA, WORDS
from tests.support.flag_corpus import TOKENS, filled, labelled, lines

RULES = Rules()


def session_of(turn):
    """As the plugin closes a buffer of one turn."""
    goal = collapse(turn)[:180]
    summary = Summary("s", "agent:main:main", goal, outcome=turn, decisions=(turn,))
    linked = (Record("decision", f"{goal} decision", turn, id="a"), Record("failure_fix", goal, goal, id="b"))
    return Draft("d", replace(summary, summary_text=summary.composed_text()), linked, excerpt=collapse(turn))


def test_a_session_gets_a_real_goal_and_keeps_its_linked_records():
    tidied = tidy_draft(session_of(f"user\n{METADATA * 3}{WORDS}"), RULES)
    assert tidied.content.summary_text == f"Goal: {WORDS}\nOutcome: {WORDS}\nDecisions: {WORDS}"
    assert tidied.excerpt == WORDS
    assert [(record.id, record.summary, record.details) for record in tidied.linked] == [
        ("a", "Move the queue to mq-2 (decision)", WORDS),
        ("b", WORDS, WORDS),
    ]


TEXTS = [
    *BEFORE,
    *(before + WORDS for before in BEFORE),
    *(filled(text) for _, text in labelled("labelled.tsv")),
]


@pytest.mark.parametrize(
    "make", [session_of, lambda text: Draft("d", Record("outcome", collapse(text)[:180], text))]
)
def test_tidying_settles_and_leaves_a_title(make):
    for text in TEXTS:
        once = tidy_draft(make(text), RULES)
        assert once.title.strip()
        assert all(record.summary for record in once.linked)
        assert tidy_draft(once, RULES) == once


def test_a_clean_draft_is_untouched():
    drafts = [
        Draft("d", Record("outcome", line, f"{line}\n\n    indented\n")) for line in lines("ordinary.txt")
    ]
    assert [draft for draft in drafts if tidy_draft(draft, RULES) != draft] == []


@pytest.mark.parametrize(
    ("details", "expected"),
    [
        ("Fix: Cap it.\nSummary: Disk fills Fix: Cap it.", "Fix: Cap it."),
        ("Category: decision Summary: Disk fills", "Disk fills"),
    ],
)
def test_the_repeated_raw_note_goes(details, expected):
    assert (
        tidy_draft(Draft("d", Record("decision", "Disk fills", details)), RULES).content.details == expected
    )


def test_redaction_reaches_every_text_and_changes_nothing_else():
    def draft(value):
        text, many = f"user Use {value}", (value,)
        record = Record("decision", text, text, "a", many, many, many, text, resolution_note=text)
        summary = Summary("s", "k", text, text, many, many, many, many, many, summary_text=text)
        return Draft("d", summary, (record,), excerpt=text, notes=many)

    assert redact_draft(draft(TOKENS[0]), RULES) == draft("[REDACTED_TOKEN]")
