from collections import Counter

from tests.benchmarks.generated.backlog import SHARES, build_backlog


def test_the_backlog_is_seeded_and_has_every_kind_in_its_share(tmp_path):
    host, truth = build_backlog(tmp_path / "one", 300)
    assert truth == build_backlog(tmp_path / "two", 300)[1]
    assert Counter(kind for kind, _ in truth.values()) == {kind: share * 3 for kind, share in SHARES.items()}
    assert len({fact for kind, fact in truth.values() if kind == "good"}) == 6
    assert {host.draft(name)["status"] for name in truth} == {"pending"}
    assert {host.draft(name)["draft_type"] for name in truth} == {"manual_record", "session_summary"}
