from reclaw_tui.model.clock import now
from reclaw_tui.review.finding.query import Query
from reclaw_tui.review.first_frame import first_frame_of
from reclaw_tui.review.kinds.base import Options
from reclaw_tui.storage.discovery.search import discover


def test_the_first_frame_is_the_top_of_the_whole_list(host, open_backend):
    for number in range(200):
        host.add_draft(
            f"draft_{number:03}", f"Port {number} is open", created_at=f"{2030 + number}-01-01T00:00:00Z"
        )
    for name, year in (("draft_first", 2001), ("draft_copy", 2500)):
        host.add_draft(name, "The same words twice", created_at=f"{year}-01-01T00:00:00Z")
    backend = open_backend()
    deferred = backend.items("drafts", Query())[0]
    backend.decisions.decide("defer", [deferred], Options(until=now() + 60)).run()
    rows = first_frame_of(backend.places).rows
    assert list(rows[:100]) == backend.items("drafts", Query())[:100]
    assert {"draft_copy", deferred.id}.isdisjoint(row.id for row in rows)


def test_without_a_cache_it_is_empty_and_creates_nothing(host, home):
    assert first_frame_of(discover()).rows == ()
    assert not (home / ".cache").exists()
