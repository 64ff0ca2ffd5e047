import pytest

from reclaw_tui.capture.sync.dedupe import gist_of
from reclaw_tui.capture.sync.statements import statements_across, statements_in
from tests.support.host import DATA


def test_each_labelled_line_gets_its_topic_and_filler_gets_none():
    labelled = [line.split("\t") for line in (DATA / "chat.tsv").read_text().splitlines()]
    found = {text: " ".join(statement.topic for statement in statements_in(text)) for _, text in labelled}
    assert found == {text: topic for topic, text in labelled}


@pytest.mark.parametrize(
    ("message", "expected"),
    [
        ("Hi! ok, let's use Caddy and remind me to tell Lee.", ["let's use Caddy", "remind me to tell Lee."]),
        ("The sync failed. Fixed by a retry. Thanks!", ["The sync failed. Fixed by a retry."]),
        ("We chose Nomad. It needs fewer hosts.", ["We chose Nomad. It needs fewer hosts."]),
        ("Look:\n```\nThe build failed badly\n```\n> I prefer tabs", []),
        ("We chose Nomad. I quit. Just kidding.", ["We chose Nomad."]),
        ("We chose Nomad. Who has the keys? Never mind.", ["We chose Nomad."]),
        ("We chose Nomad. Cheers. But only for batch.", ["We chose Nomad. But only for batch."]),
        ("We decided to use Redis. Just kidding.", []),
        ("I restarted nginx. That fixed it, thanks!", ["I restarted nginx. That fixed it, thanks!"]),
        ("We chose Nomad. Actually, I live in Oslo now.", ["We chose Nomad.", "I live in Oslo now."]),
        ("We chose Nomad. But how do I install it?", ["We chose Nomad."]),
        ("We chose Nomad. If you have any questions, let me know.", ["We chose Nomad."]),
        ("Agreed. But only on staging.", ["Agreed: I suggest a weekly restore drill. But only on staging."]),
        ("Sounds good, let's do that.", ["Agreed: I suggest a weekly restore drill."]),
    ],
)
def test_a_message_is_cut_into_statements_that_stand_alone(message, expected):
    found = statements_in(message, previous="Backups are untested. I suggest a weekly restore drill.")
    assert [statement.text for statement in found] == expected


@pytest.mark.parametrize(
    "amendment",
    [
        "But only after the audit in March.",
        "Actually no, scratch that, the logs.",
        "Scratch that. Just the logs.",
        "Unless legal objects.",
        "Not before Friday though.",
        "Sorry, I meant the old snapshots.",
        "Wait, no. Let's keep the buckets.",
        "Actually, let's archive them instead.",
        "Never mind.",
        "Don't do it until Monday.",
        "Sorry, 2 of them.",
        "no wait " * 40 + "x.",
        "Except the billing one. And only if the backup is good.",
    ],
)
def test_a_condition_or_a_correction_stays_with_its_statement(amendment):
    said = "We decided to delete the old buckets."
    expected = [("decision", f"{said} {amendment}")]
    assert statements_in(f"{said} {amendment}") == expected
    assert statements_across(said, later=[amendment, "How are you?"])[0] == expected


@pytest.mark.parametrize(
    ("known", "said", "same"),
    [
        ("[slack] Decided on Postgres 16 for billing.", "We're going with postgres 16 for billing", True),
        ("Billing uses PostgreSQL 16.", "I chose Postgres 16 for billing.", True),
        ("Kim prefers tabs.", "I prefer tabs. (Kim)", True),
        ("Billing uses Postgres 15.", "I chose Postgres 16 for billing.", False),
        ("Prefers spaces over tabs.", "I prefer tabs over spaces.", False),
        ("Prefers spaces over tabs.", "I prefer tabs.", False),
        ("Never deploy the shop on Fridays.", "We decided to deploy the shop on Fridays.", False),
        ("Use Rust for the CLI.", "Let's use Go for the CLI.", False),
        ("I am vegan. (Kim)", "I am vegan. (Lee)", False),
    ],
)
def test_a_rewording_is_known_and_a_change_is_not(known, said, same):
    assert gist_of(known).covers(gist_of(said)) == same
