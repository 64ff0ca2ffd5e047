from reclaw_tui.review import queues
from reclaw_tui.review.finding.query import Query
from reclaw_tui.review.kinds.base import Kind, Options
from reclaw_tui.signals.pairs import relation
from reclaw_tui.sources.totalreclaw.items import Rows
from reclaw_tui.storage.discovery.systems import SYSTEMS
from tests.support import host as sample


def flags(backend, name):
    return next(item.flags for item in backend.items("drafts", Query()) if item.id == name)


def test_a_drafts_flags_follow_the_records(host, backend):
    assert flags(backend, sample.FRIDAYS) == ("conflict",)
    host.sql("DELETE FROM memory_records WHERE summary = 'Deploy freeze on Fridays'")
    backend.catch_up()
    assert flags(backend, sample.FRIDAYS) == ()


def test_a_second_backend_on_the_same_cache_misses_nothing(host, open_backend):
    first, second = open_backend(), open_backend()
    host.add_draft("draft_new", "A new note")
    host.add_record("trc_new", "Postgres port on db-2", "Postgres on db-2 listens on port 7000.")
    first.catch_up()
    second.catch_up()
    assert second.counts() == first.counts()
    assert second.items("drafts", Query())[0].id == "draft_new"


def test_a_warm_start_reads_only_what_changed(host, backend, open_backend, monkeypatch):
    read, describe = [], Rows.describe
    monkeypatch.setattr(Rows, "describe", lambda *given: read.append(given[1]) or describe(*given))
    host.change_draft(sample.DRAIN, status="accepted")
    assert open_backend().counts()["drafts"] == backend.counts()["drafts"] - 1
    assert read == [f"drafts:{sample.DRAIN}.json"]


def test_a_decision_spares_others_a_scan_unless_someone_else_wrote(host, open_backend):
    backend, other = open_backend(), open_backend()

    def accept():
        clean = next(item for item in backend.items("drafts", Query()) if not item.flags)
        assert backend.decisions.decide("accept", [clean], Options()).run().done

    accept()
    assert not list(other.queues.index.follow())
    host.add_record("trc_new", "Written meanwhile", "By the plugin.")
    accept()
    assert list(other.queues.index.follow())
    assert other.answers.rank("meanwhile", 1)[0].document.value.id == "trc_new"


def test_another_backends_decisions_arrive_in_steps(host, open_backend, monkeypatch):
    monkeypatch.setattr(queues, "_LOADED_AT_ONCE", 3)
    first, second = open_backend(), open_backend()
    first.decisions.decide("reject", first.items("drafts", Query())[::2], Options()).run()
    host.add_draft("draft_new", "A new note")
    first.catch_up()
    list(second.refresh([]))
    assert second.items("drafts", Query()) == first.items("drafts", Query())


def test_conflicts_are_found_without_comparing_all_pairs(host, open_backend, monkeypatch):
    host.sql(
        "WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < 600) "
        "INSERT INTO memory_records SELECT 'trc_' || i, 'environment_state', "
        "'Cache size on node-' || (i % 590), 'The cache holds ' || i || ' GB.', "
        "'[]', '[]', '[]', '', '', '', 'manual', 0.5, '', '', '[]', '[]', NULL FROM n"
    )
    compared, compare = [], relation.compare
    monkeypatch.setattr(relation, "compare", lambda *pair: compared.append(1) or compare(*pair))
    assert (
        len([item for item in open_backend().items("conflicts", Query()) if "Cache size" in item.title]) == 10
    )
    assert len(compared) < 600


def test_everything_in_the_registry_loads(backend):
    assert all(isinstance(backend.kinds[name], Kind) for name in backend.kinds.classes)
    assert len({*backend.sources, *backend.memory.off}) == len(SYSTEMS)
