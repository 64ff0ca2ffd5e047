"""Random sequences of decisions, against a model of undo: two stacks of states."""

import random

import pytest

from reclaw_tui.model.errors import ReclawError
from reclaw_tui.model.items import QUEUES
from reclaw_tui.review.finding.query import Query, parse_query
from reclaw_tui.review.kinds.base import Options
from tests.survival.checks import differences, logged, started
from tests.survival.scenes import add_channel_draft

EVERYTHING = parse_query("status:all")
_ON_WAITING = ("accept", "accept", "reject", "defer", "edit", "tidy", "merge", "triage")
_ON_CONFLICTS = ("keep-newer", "keep-older", "keep-both", "defer", "merge")
_ON_MEMORY = ("forget", "forget", "revalidate", "edit", "tidy")


def choose(backend, chance):
    """An action, and the items that it is likely to apply to."""
    pane = chance.choice((*QUEUES, "drafts", "decided", "memory", "archive"))
    if pane in QUEUES:
        return chance.choice(_ON_CONFLICTS if pane == "conflicts" else _ON_WAITING), backend.items(
            pane, Query()
        )
    if pane == "decided":
        return "reopen", backend.items(
            chance.choice(QUEUES), parse_query("status:accepted,rejected,deferred")
        )
    source = backend.sources[chance.choice(("totalreclaw", "remnic", "notes"))]
    if pane == "archive":
        return "restore", source.archived()
    return chance.choice(_ON_MEMORY), [item for item, _ in source.everything()]


def decide_something(backend, chance):
    """Whether anything was decided."""
    action, items = choose(backend, chance)
    decisions, options = backend.decisions, Options(force=True, until=backend.default_deferral())
    if not (items := chance.sample(items, min(len(items), chance.choice((1, 1, 3))))):
        return False
    try:
        if action == "merge":
            return decisions.merge(decisions.partners(items), chance.choice(({}, None)), options).done
        if action == "edit":
            field = decisions.form(items[0]).fields[0]
            return decisions.edit(items[0], {field.label: f"{field.value} é{chance.random()}"}).done
        if action == "triage":
            return decisions.triage(backend.triage(items)).run().done
        return decisions.decide(action, items, options).run().done
    except ReclawError:
        return False


@pytest.mark.parametrize("seed", (0, 7, 21))
def test_undo_retraces_any_sequence_and_redo_brings_it_back(host, tmp_path, seed):
    chance = random.Random(seed)
    add_channel_draft(host)
    with started(host) as backend:
        past, future = [host.state()], []

        def undo():
            assert not backend.decisions.undo().run().failed
            future.append(past.pop())
            assert not differences(host.state(), past[-1]), logged(host)[-1]

        def redo():
            assert not backend.decisions.redo().run().failed
            past.append(future.pop())
            assert not differences(host.state(), past[-1]), logged(host)[-1]

        while len(past) <= 16:
            if len(past) > 1 and chance.random() < 0.15:
                undo()
            elif future and chance.random() < 0.4:
                redo()
            elif decide_something(backend, chance):
                past.append(host.state())
                future.clear()
        with started(host, cache_folder=tmp_path / "another cache") as fresh:
            for pane in QUEUES:
                assert backend.items(pane, EVERYTHING) == fresh.items(pane, EVERYTHING)
        while len(past) > 1:
            undo()
        while future:
            redo()
