from dataclasses import replace
from zoneinfo import ZoneInfo

import pytest

from reclaw_tui.capture.dating import dated, dated_late
from reclaw_tui.capture.summarise import summarise
from reclaw_tui.model.records import Buffer, Draft, Record
from reclaw_tui.signals.flags import inspect
from reclaw_tui.signals.pairs.claims import fingerprint_of
from reclaw_tui.signals.rules import Rules
from reclaw_tui.text.dates import without_stamps

STAMP = " (said Wed 2026-06-10)"


@pytest.mark.parametrize(
    "marked",
    [
        "Renew the certificate tomorrow^.",
        "Deploys are frozen this week^. They resume next Monday^.",
        "Tomorrow morning at 9am^ we fail over, and on Friday we go back.",
        "I swapped the disk three days ago^.",
        "Yesterday's backup^ is corrupt.",
        "The lease ends in 2 weeks^, so move out.",
        "Pay the invoice by the 15th^.",
        "Send it by EOD^",
        "- the demo is on Thu 14:30^",
        "Das Zertifikat läuft morgen^ ab.",
        "明天^更新证书。",
        "Do this tonight^:\n\n    date -d tomorrow\n```\necho today\n```",
        "The new job starts in March^.",
        "The invoice is due in thirty business days^.",
        "The audit is two weeks away^.",
        "We hired Lee last fall^.",
        "The disks were swapped 2d ago^.",
        "I fly out on 3 July^.",
        "I flew out on 3 July 2025.",
        "My birthday is on June 14.",
        "Certificates last 90 days.",
        "Backups run every Friday.",
        "We never deploy on Friday.",
        "The office is open Monday to Friday.",
        "Rent is due on the last Friday of the month.",
        "The launch is on Friday, 12 June 2026.",
        "It is due tomorrow (2026-06-11).",
        "journalctl -u nginx --since today",
        'I ran `date -d tomorrow` with --since "2 days ago".',
        "See /srv/today/report, today.txt and $TODAY.",
    ],
)
def test_the_stamp_follows_the_first_relative_date_of_a_sentence(marked):
    text, expected = marked.replace("^", ""), marked.replace("^", STAMP)
    assert dated(text, STAMP) == expected
    assert dated(expected, " (said Thu 2026-06-11)") == expected
    assert without_stamps(expected) == text


def test_a_stamp_changes_no_flag():
    plain, stamped = "Renew it tomorrow.", f"Renew it tomorrow{STAMP}."
    assert len({fingerprint_of(Record("decision", text, text)) for text in (plain, stamped)}) == 1
    assert [finding.flag for finding in inspect(dated("See you tomorrow!", STAMP), Rules())] == ["noise"]


@pytest.mark.parametrize(
    ("zone", "days"), [("UTC", "Wed 2026-06-10 to Thu 2026-06-11"), ("Asia/Tokyo", "Thu 2026-06-11")]
)
def test_an_open_session_knows_only_the_days_that_it_spans(zone, days):
    texts = ("user\nPlan the move.", "user\nWe decided to move tomorrow.")
    buffer = Buffer("id", "key", texts=texts, started_at="2026-06-10T23:00Z", updated_at="2026-06-11T01:00Z")
    decisions = summarise(buffer, (), ZoneInfo(zone)).content.decisions
    assert decisions == (f"We decided to move tomorrow (said {days}).",)


def test_accepting_the_plugins_draft_dates_it_as_the_preview_said(host, reclaw):
    said = "The shop is closed tomorrow."
    name = reclaw("remember", "Anything", "--json").json["id"]
    record = {"summary": said, "details": said}
    host.change_draft(name, manual_record=record, raw_excerpt=said, created_at="2026-06-10T12:00:00Z")
    stored = "The shop is closed tomorrow (captured Wed 2026-06-10)."
    assert stored in reclaw("show", name).out
    made = reclaw("accept", name, "--json").json["done"][0]["made"]
    assert reclaw("show", made, "--json").json["title"] == stored


def test_another_programs_draft_is_dated_by_its_capture_but_not_what_was_typed_into_it():
    record = Record("decision", "Move tomorrow", "Move tomorrow. Tell Lee today.")
    draft = Draft("d", record, created_at="2026-06-10T12:00Z", excerpt="Move tomorrow.")
    details = dated_late(draft, ZoneInfo("UTC")).content.details
    assert details == "Move tomorrow (captured Wed 2026-06-10). Tell Lee today."
    assert dated_late(replace(draft, created_at=""), None).content == record
