"""The newer side of a conflict is the one that was said later."""

import json

import pytest

from reclaw_tui.review.finding.lookup import find
from tests.support import remnic
from tests.support.console import in_event_loop, operating
from tests.support.host import NOW

APRIL, MAY, JUNE = (f"2026-0{month}-01T09:00:00.000Z" for month in (4, 5, 6))
LATER = "2026-12-01T13:00:00.000Z"


def statement(version):
    return f"The production Kubernetes cluster runs version {version}."


@pytest.fixture
def accept(host, reclaw, monkeypatch):
    """Each a minute after the last. Gives the record's id."""
    minutes = iter(range(10, 60))

    def accepted(version, drafted, **fields):
        name = f"draft_{version}"
        host.add_draft(name, statement(version), created_at=drafted, category="environment_state")
        host.change_draft(name, **fields)
        monkeypatch.setenv("RECLAW_NOW", f"2026-12-01T12:{next(minutes)}:00Z")
        return reclaw("accept", "--force", name, "--json").json["done"][0]["made"]

    return accepted


def sides(reclaw):
    (pair,) = reclaw("resolve", "Kubernetes", "--json").json
    return [(pair[side]["id"], pair[f"{side}_said_at"]) for side in ("older", "newer")]


def test_working_down_the_queue_keeps_what_was_said_last(host, reclaw, accept, monkeypatch):
    new, old = accept("1.31", MAY), accept("1.29", APRIL)
    monkeypatch.setenv("RECLAW_NOW", LATER)
    assert reclaw("revalidate", old).code == 0
    assert sides(reclaw) == [(old, APRIL), (new, MAY)]
    (done,) = reclaw("resolve", "Kubernetes", "--action", "keep-newer", "--json").json["done"]
    assert done["note"] == "It was said 2026-05-01 09:00; the other was said 2026-04-01 09:00."
    assert host.record(new) and not host.record(old)


def test_a_synced_draft_goes_by_its_message(reclaw, accept):
    new = accept("1.31", MAY)
    old = accept("1.29", NOW, reclaw_origin={"agent": "main", "channel": "slack", "said_at": APRIL})
    assert sides(reclaw) == [(old, APRIL), (new, MAY)]


def test_what_the_plugin_accepted_goes_by_its_draft(host, reclaw):
    for version, drafted, accepted in (("1.31", MAY, JUNE), ("1.29", APRIL, NOW)):
        text = statement(version)
        host.add_draft(f"draft_{version}", text, created_at=drafted, category="environment_state")
        host.change_draft(f"draft_{version}", status="accepted")
        host.add_record(f"trc_{version}", text, text, at=accepted)
    assert sides(reclaw) == [("trc_1.29", APRIL), ("trc_1.31", MAY)]


def test_winning_one_conflict_does_not_make_it_newer(reclaw, accept, monkeypatch):
    last, middle, first = accept("1.31", JUNE), accept("1.30", MAY), accept("1.29", APRIL)
    monkeypatch.setenv("RECLAW_NOW", LATER)
    assert reclaw("resolve", "--left", first, "--right", middle, "--action", "keep-newer").code == 0
    assert sides(reclaw) == [(middle, MAY), (last, JUNE)]


def test_a_merge_is_as_old_as_its_latest_source(host, reclaw, accept):
    new = accept("1.31", JUNE)
    for name, drafted in (("draft_a", APRIL), ("draft_b", MAY)):
        host.add_draft(name, statement("1.29"), created_at=drafted, category="environment_state")
    merge = reclaw("merge", "draft_a", "draft_b", "--json").json["done"][0]["made"]
    old = reclaw("accept", "--force", merge, "--json").json["done"][0]["made"]
    assert sides(reclaw) == [(old, MAY), (new, JUNE)]


@pytest.mark.parametrize(
    ("wording", "said"), [(statement("1.32"), LATER), (statement("1.29").removeprefix("The "), APRIL)]
)
def test_only_an_edit_that_says_otherwise_is_a_new_statement(
    reclaw, accept, open_backend, monkeypatch, wording, said
):
    accept("1.31", MAY)
    old = accept("1.29", APRIL)
    monkeypatch.setenv("RECLAW_NOW", LATER)
    backend = open_backend()
    assert backend.decisions.edit(find(backend, old), {"Summary": wording}).done
    assert dict(sides(reclaw))[old] == said


@pytest.mark.parametrize(
    "line",
    [f"observedAt: {APRIL}", f"validAt: {APRIL}", f"sources: {json.dumps([{'observedAt': APRIL}])}"],
)
def test_a_remnic_memory_goes_by_when_it_was_observed(host, reclaw, line):
    path = host.memory_path(remnic.NEWER)
    path.write_text(path.read_text().replace("\ntags:", f"\n{line}\ntags:"))
    assert reclaw("resolve", remnic.PAIR, "--action", "keep-newer").code == 0
    assert remnic.header_of(path)["supersededBy"] == remnic.OLDER


@in_event_loop
async def test_the_console_shows_both_dates(accept, open_backend):
    accept("1.31", MAY)
    accept("1.29", APRIL)
    async with operating(open_backend()) as operator:
        await operator.press("3")
        await operator.sees("said 2026-04-01 09:00")
        assert "said 2026-05-01 09:00" in operator.screen
