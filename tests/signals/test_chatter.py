import pytest

from reclaw_tui.signals.noise.substance import has_own_content
from reclaw_tui.signals.tidy import tidy_draft
from tests.signals.test_flags import RULES, draft_of, flags
from tests.signals.test_wrappers import RECALLED, WORDS

SYSTEM = "System: [2026-11-02 10:00]"
TAGGED = "<relevant-memories>\n- User prefers Vim\n- User lives in Oslo\n</relevant-memories>"
NEWS = f"""\
Cron job nightly-backup finished with exit code 1.
Cron job sync done (exit 137)
Cron job sync finished, rc=2
Cron job db-backup skipped.
Scheduled backup skipped since 2026-11-01
Cron job partially completed
Cron job backup (timed out) finished
Cron job backup finished ❌
Cron job backup still running since 03:00
Cron job backup completed, took 9 hours
Nightly backup completed, 0 files.
Nightly backup completed but the report is empty
Heartbeat: no response from db-2
Heartbeat: no response
Heartbeat OK, 3 tasks pending
Heartbeat OK, load 85
Heartbeat OK, queue 9000
Heartbeat: 30 minutes
Health check: 3/5 passed
Health check: 0 checks passed
Health check is green only on web-1.
OK, check the backup on db-2.
Health check completed on web-1, status 503
Health check passed on web-1, latency 9000 ms
Health check failed on web-7 (756 ms)
Health check is on port 8081.
Cron report is sent daily.
Load check: 3 is normal on db-1
OK, check the disk daily.
{SYSTEM} Exec failed (calm-otter, code 1) :: disk full on db-3
{SYSTEM} Exec completed (calm-otter, code 2)
{SYSTEM} Exec completed (calm-otter, code 0) :: 4 certificates expire this week
{SYSTEM} WhatsApp gateway disconnected.
Current time is 5 minutes behind on db-1.
The current date format is ISO 8601.
Session started failing at 10:00.
Today is the release.
The session timeout is 30 minutes.
[Telegram Kim id:4242 2026-11-06 11:23 UTC] The VPN is vpn2.
Set <memory>4096</memory> for the guest.
The plugin wraps it in <relevant-memories> tags.""".split("\n")
JUNK = f"""\
Current time is 2026-11-02 10:00 UTC
The current date is 2026-11-02
Today is Monday, November 2nd, 2026.
It is currently 3:15 PM (Europe/Lisbon).
Session started at 2026-11-02 10:00
New session started.
Context usage: 45k/200k (22%)
Uptime: 3 days, 4 hours
/status
Health check passed on web-7 (756 ms)
Health check: web-1 OK, web-2 OK
Health probe responded 200 OK in 45ms
All services healthy.
Disk check OK: 42% used
Heartbeat OK. CPU 12%, RAM 40%, load 0.4
Heartbeat skipped, no pending tasks
Heartbeat: no changes since 10:00
Checked email: inbox is empty.
No new emails. No upcoming events.
Nightly backup completed successfully in 404s
log-rotate cron finished, exit code 0
Cron job feed-poll completed with no errors
Cron: sync-feeds finished, 0 new items at 2026-11-02 10:00
{SYSTEM} Exec completed (calm-otter, code 0) :: ok
{SYSTEM} WhatsApp gateway connected.
[Telegram Kim id:4242 2026-11-06 11:23 UTC] ok thanks
[Discord #ops 2026-11-06T11:23Z] Kim: hello
[WhatsApp +15550100 2026-11-06 11:23] morning [message_id: 88]
User thanked the assistant
User greeted the assistant.
I'm doing well, thanks for asking!
Is there anything else I can help with?
brb""".split("\n")


@pytest.mark.parametrize("text", NEWS)
def test_trouble_and_facts_in_routine_words_are_content(text):
    assert has_own_content(draft_of(text), RULES)
    assert has_own_content(draft_of(f"{text}\nHEARTBEAT_OK"), RULES)


@pytest.mark.parametrize("text", [*JUNK, TAGGED])
def test_routine_is_junk_until_one_sentence_is_added(text):
    assert not has_own_content(draft_of(text), RULES)
    assert has_own_content(draft_of(f"{text}\n{WORDS}"), RULES)
    assert has_own_content(draft_of(f"{text} {WORDS}"), RULES)


def test_tidy_keeps_what_a_system_event_reports():
    report = "Exec failed (calm-otter, code 1) :: disk full on db-3"
    assert tidy_draft(draft_of(f"{SYSTEM} {report}"), RULES).content.details == report


@pytest.mark.parametrize(
    "block",
    [
        RECALLED.strip(),
        RECALLED.strip().replace("Fix: Cap it.", "Fix: Cap it at 5."),
        RECALLED.partition("\n- ref")[0],
        RECALLED.partition("\nNext step")[0],
        "## Relevant procedures\n\n### procedure-1 (match 0.27)\n\nDrain the node.",
        TAGGED,
    ],
)
@pytest.mark.parametrize("after", ["", "\n", "\nassistant\nok"])
def test_words_on_the_last_line_of_a_recalled_block_are_kept(block, after):
    draft = draft_of(f"{block} {WORDS}{after}")
    assert has_own_content(draft, RULES)
    assert tidy_draft(draft, RULES).content.details.startswith(WORDS)
    assert flags(block) == ["echo"]
