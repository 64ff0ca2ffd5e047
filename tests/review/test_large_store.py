"""In a large store, what the agent adds is taken in at once, and the check of the rest follows."""

import time
from contextlib import closing

import pytest

from reclaw_tui.review.backend import Backend
from reclaw_tui.review.finding.query import Query
from reclaw_tui.storage.totalreclaw.tables import Table
from tests.support import host as sample


@pytest.fixture
def large(backend, monkeypatch):
    monkeypatch.setattr("reclaw_tui.recall.index.record_index._SCANNED_AT_ONCE", 5)
    for _ in range(2):
        list(backend.look_for_changes())
        backend.catch_up()
    return backend


def found(backend, word):
    list(backend.refresh([]))
    return [match.document.value.id for match in backend.answers.rank(word, 5)]


def reword(host):
    host.sql("UPDATE memory_records SET details = 'Use the zeppelin.' WHERE record_id = ?", sample.PORT_OLD)


def test_a_new_record_needs_no_other_to_be_read(host, large, monkeypatch):
    read, fingerprints = [], Table.fingerprints
    monkeypatch.setattr(Table, "fingerprints", lambda *a: read.extend(rows := fingerprints(*a)) or rows)
    host.add_record("trc_new", "The quokka cluster has three nodes.", "It has three.")
    assert found(large, "quokka") == ["trc_new"]
    assert [key for _, key, _ in read] == ["trc_new"]
    assert "trc_new" in [item.id for item in large.items("changes", Query())]


def test_a_change_in_place_is_found_at_once(host, large):
    reword(host)
    assert found(large, "zeppelin") == [sample.PORT_OLD]


def test_one_that_came_with_a_new_record_is_found_soon(host, large, reclaw, monkeypatch):
    reword(host)
    host.add_record("trc_new", "The quokka cluster has three nodes.", "It has three.")
    assert found(large, "zeppelin") == []
    monotonic = time.monotonic
    monkeypatch.setattr(time, "monotonic", lambda: monotonic() + 31)
    assert found(large, "zeppelin") == [sample.PORT_OLD]


def test_a_long_queue_opens_with_its_top_and_then_is_whole(host, backend, monkeypatch):
    whole = backend.items("drafts", Query())
    monkeypatch.setattr("reclaw_tui.review.queues._LONG_QUEUE", 5)
    monkeypatch.setattr("reclaw_tui.review.queues.TOP_ROWS", 3)
    with closing(Backend(backend.places, backend.settings)) as second:
        second.open(top_first=True)
        top = list(second.items("drafts", Query()))
        assert top[0] == whole[0] and len(top) < len(whole)
        second.catch_up()
        assert (second.items("drafts", Query()), second.counts()) == (whole, backend.counts())
