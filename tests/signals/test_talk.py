import pytest

from reclaw_tui.signals.noise.talk import kind_of_talk
from tests.signals.test_flags import lines

TALK = {
    "You're absolutely right!": "conversation",
    "Let me check the Postgres logs.": "conversation",
    "I've made the requested changes.": "conversation",
    "Shall I proceed with the refactor?": "conversation",
    "Formatting the answer now.": "conversation",
    "Oops, wrong branch. My bad.": "conversation",
    "The user asked a follow-up question.": "conversation",
    "Here's a summary of what I did:": "conversation",
    "[Request interrupted by user]": "harness",
    "Build succeeded in 14s.": "harness",
    "Tool call failed: timeout after 120000 ms": "harness",
    "Gateway reconnected.": "harness",
}


@pytest.mark.parametrize(("text", "kind"), TALK.items())
def test_talk_is_noise_until_a_clause_states_something(text, kind):
    assert kind_of_talk(text) == kind
    assert kind_of_talk(f"{text} The bastion is gate-2.") is None
    assert kind_of_talk(f"Backups are weekly. {text}") is None


def test_a_terse_memory_in_everyday_words_is_not_talk():
    assert [line for line in lines("terse.txt") if kind_of_talk(line)] == []


@pytest.mark.parametrize(
    "text", ["", "?", "I", "let", "the", "User", "...", "it's", "here:", "👍", "a?", "to"]
)
def test_a_stump_is_no_report(text):
    assert kind_of_talk(text) != "harness"
