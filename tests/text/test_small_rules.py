import pytest

from reclaw_tui.model.clock import iso, parse_time, parse_until
from reclaw_tui.text.diff import differing_spans
from reclaw_tui.text.echoes import without_repeated_note
from reclaw_tui.text.safe import visible


def test_what_a_terminal_would_obey_or_hide_is_spelled_out():
    assert (
        visible("a\x1b[0m\x00\x9b\u202e\U000e0041\rb\r\n\t猫")
        == "a\\x1b[0m\\x00\\x9b\\u202e\\U000e0041\\x0db\n\t猫"
    )


def test_differing_words_are_whole():
    left, right = "Listens on db-1, port 5432.", "Listens on db-2, port 5432 only"
    spans = differing_spans(left, right)
    assert [[text[a:b] for a, b in side] for text, side in zip((left, right), spans, strict=True)] == [
        *(["db-1"], ["db-2", "only"])
    ]


def test_only_a_note_that_repeats_the_lines_above_is_dropped():
    lines = "Root cause: No cap.\nFix: Cap it."
    assert (
        without_repeated_note(f"{lines}\nSummary: Disk Root cause: No cap. Fix: Cap it. Files: /a") == lines
    )
    assert (
        without_repeated_note(f"{lines}\nNote: Cap it. Then: restart.")
        == f"{lines}\nNote: Cap it. Then: restart."
    )


@pytest.mark.parametrize(
    ("typed", "expected"),
    [
        ("90m", "2026-12-01T13:30"),
        ("2 weeks", "2026-12-15T12:00"),
        ("Tomorrow", "2026-12-02T09:00"),
        ("tue", "2026-12-08T09:00"),
        ("8:15", "2026-12-02T08:15"),
        ("2027-01-15 09:00", "2027-01-15T09:00"),
        ("2027-01-15T09:00+02:00", "2027-01-15T07:00"),
    ],
)
def test_times_as_operators_type_them(typed, expected):
    assert iso(parse_until(typed)).startswith(expected)


def test_a_stored_time_without_a_zone_is_utc():
    assert parse_time("2026-11-02 09:15:00") == parse_time("2026-11-02T09:15:00.000Z")
