from datetime import datetime

import pytest

from reclaw_tui.capture.keywords import infer_category
from reclaw_tui.signals.deadlines import deadline_of
from reclaw_tui.signals.moments import is_momentary
from reclaw_tui.signals.pairs.assertions import assertion_of
from reclaw_tui.signals.pairs.changed_facts import changed_fact
from reclaw_tui.signals.pairs.disagreement import disagreement
from reclaw_tui.text.shapes import shape_of


def changed(first, second):
    one, other = assertion_of(first), assertion_of(second)
    found = {bool(changed_fact(*pair, lambda _: True)) for pair in ((one, other), (other, one))}
    assert len(found) == 1
    return found.pop()


@pytest.mark.parametrize(
    "pair",
    [
        "The owner of the wiki is Platform.|The owner of the wiki is Support.",
        "Vault listens on 8200.|Vault listens on 8243.",
        "I love spicy soup.|I hate spicy soup.",
        "Swap is enabled on the build hosts.|Swap is disabled on the build hosts.",
        "Use tabs, not spaces.|Use spaces, not tabs.",
        "The shop uses MySQL.|The shop moved from MySQL to Postgres.",
        "Der Shop nutzt MySQL.|Der Shop ist von MySQL auf Postgres umgestellt.",
        "Магазин использует MySQL.|Магазин перешёл с MySQL на Postgres.",
        "服务器在上海。|服务器在北京。",
    ],
)
def test_a_changed_fact(pair):
    assert changed(*pair.split("|"))


@pytest.mark.parametrize(
    "pair",
    [
        "Do not restart the broker.|The broker must not be restarted.",
        "The wiki is slow.|The wiki is public.",
        "The owner of the wiki is Platform.|The owner of the shop is Platform.",
        "Checked at 08:30.|Checked at 11:45.",
        "The restore took 38 minutes.|The restore took 45 minutes.",
        "Backups are kept for 30 days on db-1.|Backups are kept for 30 days on db-2.",
        "Do not deploy the shop on Fridays.|Deploy the shop.",
        "Parcels to Spain: 5 days|Parcels to France: 3 days",
        "The timeout is 30s for the app role.|The timeout is 15min for the analyst role.",
        "The team likes Rust.|The team likes Go.",
    ],
)
def test_both_can_hold(pair):
    assert not changed(*pair.split("|"))


@pytest.mark.parametrize(
    ("text", "day"),
    [
        ("The trial runs until 3 March.", "2026-03-03"),
        ("Renew it by Jan 5.", "2026-01-05"),
        ("The code is good through Dec 13.", "2025-12-13"),
        ("The contract expires on 2027-06-30.", "2027-06-30"),
        ("The parcel arrives tomorrow.", "2026-02-02"),
        ("The trial was extended until 3 March.", None),
        ("Moved to the new rack on 3 January.", None),
        ("Her birthday is on 3 January.", None),
        ("It is due on 31 February.", None),
        ("As of tomorrow everything leaves with Larkspur.", None),
        ("Starting next week the van comes at noon.", None),
        ("Prices will rise from 3 March.", None),
        ("The new rate will apply as of Tuesday, 3 March.", None),
        ("The lift is shut from tomorrow until 3 March.", "2026-03-03"),
        ("The lift will be shut from 3 March to 9 March.", "2026-03-09"),
    ],
)
def test_a_deadline(text, day):
    found = deadline_of(text, datetime(2026, 2, 1, 12).timestamp())
    assert (found and datetime.fromtimestamp(found).date().isoformat()) == day


def test_the_state_of_a_moment():
    assert is_momentary("The queue is draining slowly.") and is_momentary("CI is red right now.")
    assert not is_momentary("When CI is failing, rerun it once.") and not is_momentary(
        "The shop is in Leeds."
    )


def test_a_shape_ignores_times_and_counts_but_not_outcomes_or_names():
    usual = shape_of("09:15 web-1 answered 200 in 41 ms, 0 errors")
    assert usual == shape_of("Tue 3 Nov web-1 answered 200 in 7 ms, 0 errors")
    others = (
        "web-2 answered 200 in 41 ms, 0",
        "web-1 answered 503 in 41 ms, 0",
        "web-1 answered 200 in 41 ms, 3",
    )
    assert usual not in {shape_of(f"09:15 {other} errors") for other in others}


def test_a_category_needs_evidence():
    texts = (
        "The office timezone is Europe/Rome",
        "Never force-push.",
        "When you deploy, run the migrations.",
    )
    assert list(map(infer_category, texts)) == ["environment_state", "decision", "procedure"]


@pytest.mark.parametrize(
    ("text", "is_procedure"),
    [
        ("Drain the node, patch it, uncordon it.", True),
        ("Stop nginx. Copy the certificates. Start nginx.", True),
        ("Unmount the share, then reboot the host.", True),
        ("Rinse the jar, dry it and label it.", True),
        ("Drained the node, patched it, uncordoned it.", False),
        ("Build failed, deploy skipped, release postponed.", False),
        ("On the host, in the rack, under the stairs.", False),
        ("Restart the broker.", False),
    ],
)
def test_a_run_of_imperatives_is_a_procedure(text, is_procedure):
    assert (infer_category(text) == "procedure") == is_procedure


@pytest.mark.parametrize(
    "pair",
    [
        "Checkout holds p99 under 800 ms.|The agreed p99 of checkout is 1.2 s.",
        "The displays poll every 20 seconds.|Displays refresh once a minute.",
        "The clinic closes at 1pm.|Clinic hours run until 17:00.",
        "Pages hold 50 items by default.|The default page has 20 items.",
        "Secrets are in Vault, not in environment files.|We keep secrets in environment files.",
        "Dogs are not allowed in the studio.|People can bring dogs into the studio.",
        "Tax is rounded per line, not on the total.|Tax is rounded on the total rather than per line.",
        "The team uses Jira for planning.|The team plans in Linear.",
    ],
)
def test_a_disagreement_in_other_words(pair):
    one, other = pair.split("|")
    assert disagreement(one, other) and disagreement(other, one)


@pytest.mark.parametrize(
    "pair",
    [
        "Webhooks are resent for 72 hours.|Expect a webhook again for three days.",
        "No deploys after 14:00.|Deploys are not allowed past 2pm.",
        "A preview goes if nobody pushes to it.|Previews go after the last push.",
        "Claims are due no later than the 10th.|Claims are due by the 10th.",
        "Never pass floats to Money.|A float passed to Money is a bug.",
        "Daily cap, inner zone: £5.20.|Daily cap, outer zone: £8.60.",
        "The restore took 38 minutes.|A restore lasted 45 minutes.",
    ],
)
def test_no_disagreement(pair):
    one, other = pair.split("|")
    assert not disagreement(one, other) and not disagreement(other, one)
