import random
from dataclasses import replace

import pytest

from reclaw_tui.model.records import Record
from reclaw_tui.signals.pairs.claims import claim_of, fingerprint_of
from reclaw_tui.signals.pairs.relation import Relation, compare
from tests.support import pairs


def bare(text, category="environment_state", **fields):
    return Record(category, text, text, **fields)


def verdict(first, second):
    return compare(claim_of(first), claim_of(second))


def assert_apart(first, second):
    assert fingerprint_of(first) != fingerprint_of(second)
    for found in (verdict(first, second), verdict(second, first)):
        assert found.relation is not Relation.DUPLICATE
        assert not found.covers


@pytest.mark.parametrize("name", pairs.FILES)
def test_the_labelled_pairs_give_the_documented_figures(name):
    labelled = pairs.load(name)
    counts = pairs.tally(labelled)
    assert pairs.rate(counts, "conflict", "conflict") >= 0.97
    assert pairs.rate(counts, "independent", "conflict") <= 0.015
    for label, first, second in labelled:
        assert fingerprint_of(first) == claim_of(first).fingerprint
        assert verdict(first, second).relation is verdict(second, first).relation
        if label != "duplicate":
            assert verdict(first, second).relation is not Relation.DUPLICATE, first


def test_every_sample_pair_gets_its_label():
    assert all(label == given for label, given in pairs.tally(pairs.load("pairs.jsonl")))


@pytest.mark.parametrize(
    "forms",
    [
        "5|-5|+5|.5|5%|$5|€5|5.0|50|5²|52",
        "> 5|< 5|>= 5|!= 5|= 5|≠ 5",
        "5 MB|5 Mb|5 GB|5m|5M|5 ms|5 s|5 mW|5 MW|5 Mbps|5 MBps|5 am|5 pm|5",
        "-r|-R|--r|r|-rf",
        "/|.|..|./|../|*|~|/srv|/srv/|/Srv|srv|./srv|.srv|srv/..|srv/",
        "from A to B|from B to A|from A|to A",
        "plan A|plan B|plan",
        "http|https|user|users|Jan|Jane",
        "C|C++|C#",
        "a && b|a & b|a > b|a >> b",
        "$?|$!|$HOME|'$HOME'|$home",
        "x and y|x or y|x then y",
        "is on|is off|was on|will be on|is not on|may be on|must be on",
        "no, retry|no retry",
        "✅|❌|👍|👎",
        "aB3x|Ab3X",
        "可以|不可以",
    ],
)
@pytest.mark.parametrize("title", ["", "Worker setting"])
def test_one_token_keeps_two_texts_apart(forms, title):
    texts = [f"Give the worker {form}" for form in forms.split("|")]
    records = [Record("decision", title or text, text) for text in texts]
    for index, first in enumerate(records):
        for second in records[:index]:
            assert_apart(first, second)


@pytest.mark.parametrize(
    "titles",
    [
        ("Sync east to west", "Sync west to east"),
        ("Restart the relay", "Do not restart the relay"),
        ("Relay port", "Relay timeout"),
        ("Relay", "Backup relay"),
        ("Relay on mx-1", "Relay on mx-2"),
        ("Old relay", "New relay"),
    ],
)
def test_titles_keep_the_same_details_apart(titles):
    assert_apart(*(Record("decision", title, "It is 25, and not negotiable.") for title in titles))


def test_commands_files_and_the_end_of_a_long_text_count():
    assert_apart(*(bare("Copy it.", commands=(f"cp {flag} a b",)) for flag in ("-r", "-R")))
    assert_apart(*(bare("Edit it.", files=(path,)) for path in ("/etc/a", "/etc/b")))
    long = "Check the next disk. " * 2000
    assert_apart(*(Record("procedure", long[:180], f"{long}Then {verb}.") for verb in ("wipe", "wait")))
    fix = "Root cause: No cap.\nFix: Cap it.\nSummary: Disk Root cause: No cap. Fix: Cap it. Notes: "
    assert_apart(*(Record("failure_fix", "Disk", fix + note) for note in ("at night", "by day")))


def test_copies_share_a_fingerprint():
    copies = [
        bare("The operator is a fan of Vim."),
        bare("operator is  fan of vim", "decision"),
        bare("THE OPERATOR IS A FAN OF VIM!", "outcome"),
        bare('FYI, the operator is actually a fan of "Vim"...'),
        Record("decision", "", "The operator\nis a fan of **Vim**"),
        Record("decision", "The operator is a fan of Vim", ""),
    ]
    assert len(set(map(fingerprint_of, copies))) == 1
    assert fingerprint_of(bare("每天备份，保留7天。")) == fingerprint_of(bare("每天备份,保留 7 天!"))


def test_only_a_text_that_adds_nothing_is_covered():
    plain = bare("All hosts take time from ntp-1.")
    richer = (
        replace(plain, summary="Clock source"),
        replace(plain, files=("/etc/chrony.conf",)),
        bare(f"{plain.details} It has a GPS antenna."),
    )
    for other in richer:
        assert verdict(plain, other).covers
        assert not verdict(other, plain).covers


def test_records_of_one_session_do_not_conflict():
    def derived(days, session):
        goal = "user Tidy the snapshots. decision"
        details = f"We decided to keep {days} days of snapshots."
        return Record("decision", goal, details, trust="session_draft", session_id=session)

    assert pairs.judge(derived(7, "one"), derived(14, "one")) == "independent"
    assert pairs.judge(derived(7, "one"), derived(14, "two")) == "conflict"


def test_any_text_can_be_compared():
    pieces = "a A is by not 5 5pm ² 1. : . - ** n't $ of port owns to May 三 不 ١٢ s \n \ud800 \0 ( node"
    chance, choices = random.Random(1), pieces.split(" ")

    def text():
        return chance.choice((" ", " ", "")).join(chance.choices(choices, k=chance.randrange(7)))

    for _ in range(2000):
        title = text()
        first, second = (Record("decision", title, text()) for _ in range(2))
        assert verdict(first, first).covers
        assert verdict(first, second).relation is verdict(second, first).relation, (first, second)


@pytest.mark.parametrize(
    "texts",
    [
        ("Safe to drop the orders table?", "Safe to drop the orders table."),
        ("We use Postgres 16?!", "We use Postgres 16!"),
        ("可以删除订单表？", "可以删除订单表。"),
        ("Few hosts need the patch.", "A few hosts need the patch."),
        ("There is little room left.", "There is a little room left."),
        ("Do not simply restart it.", "Do not restart it."),
        ("If not, restart it.", "If not restart it."),
    ],
)
def test_marks_and_small_words_that_change_the_meaning_count(texts):
    assert_apart(*map(bare, texts))


@pytest.mark.parametrize(
    ("label", "first", "second"),
    [
        ("conflict", "Releases are cut from main.", "Releases are cut from develop."),
        ("conflict", "Run migrations in staging first.", "Run migrations in production first."),
        ("conflict", "We patch on Tuesdays.", "Patching happens each Thursday."),
        ("conflict", "Noor is the release manager.", "Felix is the release manager."),
        ("conflict", "Backups run every night.", "Backups run weekly."),
        ("independent", "Noor is the release manager.", "Felix is the product manager."),
        ("duplicate", "Restic backups run nightly.", "Restic backups run every night."),
    ],
)
def test_untitled_statements_are_judged_by_their_words(label, first, second):
    assert pairs.judge(bare(first), bare(second)) == label


def test_different_attributes_of_one_thing_are_independent():
    independent = [pair[1:] for pair in pairs.load("attribute-pairs.jsonl") if pair[0] == "independent"]
    # Compared directly, since records that are near in meaning meet without a shared key.
    assert [a.summary for a, b in independent if verdict(a, b).relation is not Relation.INDEPENDENT] == []
