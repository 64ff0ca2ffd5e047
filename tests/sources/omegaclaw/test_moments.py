import time

import pytest

from reclaw_tui.model.clock import iso
from reclaw_tui.model.errors import UsageError
from reclaw_tui.model.moments import parse_moment


@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        ("2026-05-02 08:00:01", "2026-05-02T08:00:01"),
        ('"2026-05-02 08:00:01"', "2026-05-02T08:00:01"),
        ("2026-05-02 8:00", "2026-05-02T08:00:00"),
        ("2026-05-02T08:00:01.000Z", "2026-05-02T08:00:01"),
        ("2026-05-02T08:00:01+02:00", "2026-05-02T06:00:01"),
        ("2026-05-02 08:00:01 -05:00", "2026-05-02T13:00:01"),
        ("2026-05-02", "2026-05-02T12:00:00"),
        ("now", "2026-12-01T12:00:00"),
        ("2h ago", "2026-12-01T10:00:00"),
        ("an hour ago", "2026-12-01T11:00:00"),
        ("3 days ago", "2026-11-28T12:00:00"),
        ("Yesterday 14:00", "2026-11-30T14:00:00"),
        ("yesterday at 14:00", "2026-11-30T14:00:00"),
        ("9:30", "2026-12-01T09:30:00"),
        ("14:00", "2026-11-30T14:00:00"),
        ("sat 10:00", "2026-11-28T10:00:00"),
        ("last tuesday", "2026-11-24T12:00:00"),
    ],
)
def test_typed_times(typed, meant):
    assert iso(parse_moment(typed)) == f"{meant}.000Z"


@pytest.mark.parametrize("typed", ["", "soon", "25:00", "2026-02-30 08:00:00", "999999y ago", "later 14:00"])
def test_what_is_no_time_lists_the_forms(typed):
    with pytest.raises(UsageError, match="2h ago"):
        parse_moment(typed)


def test_a_time_without_a_zone_is_the_hosts(monkeypatch):
    monkeypatch.setenv("TZ", "EET-2")
    time.tzset()
    assert iso(parse_moment("2026-05-02 08:00:01")) == "2026-05-02T06:00:01.000Z"
