import random

from reclaw_tui.review.kinds.base import Options
from reclaw_tui.review.query import parse_query


def test_typing_and_deleting_find_what_a_fresh_filter_would(backend):
    chance, typed, sizes = random.Random(1), "", set()
    for turn in range(600):
        typed = typed[: -chance.randint(1, 3)] if chance.random() < 0.35 else typed + chance.choice("erstn o")
        pane, query = "drafts" if turn % 50 else "sessions", parse_query(typed)
        found = backend.items(pane, query)
        assert found == query.apply(backend.queues.pending.waiting(pane)), typed
        sizes.add(len(found))
        if turn % 100 == 1 and found:
            backend.decisions.decide("reject", found[:1], Options()).run()
        found.clear()
    assert len(sizes) > 5
