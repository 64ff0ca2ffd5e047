from dataclasses import replace

import pytest

from reclaw_tui.model.records import Draft, Record
from tests.support.host import FRIDAYS, VENDOR


@pytest.mark.parametrize("order", [(1, 2), (2, 1)])
def test_a_paragraph_keeps_its_conflict_in_either_place(host, reclaw, order):
    host.add_record("trc_vault", "Vault listens on 8200.", "Vault listens on 8200.")
    for name, text, day in zip("ab", ("Vault listens on 8243.", "Lunch is catered."), order, strict=True):
        host.add_draft(f"draft_part{name}", text, created_at=f"2026-11-0{day}T12:00:00.000Z")
    made = reclaw("merge", "draft_parta", "draft_partb", "--json").json["done"][0]["made"]
    assert reclaw("accept", made).code == 1
    assert host.draft(made)["status"] == "pending"
    assert reclaw("accept", made, "--replace").code == 0
    assert host.record("trc_vault") is None


@pytest.fixture
def rivals(backend):
    flagger = backend.queues.flagger
    return lambda draft: [found.record.id for found in flagger.of_draft(draft) if found.flag == "conflict"]


def test_a_source_keeps_the_conflict_that_its_title_gave_it(backend, rivals):
    fridays, vendor = (backend.stores.drafts.load(f"{name}.json").value for name in (FRIDAYS, VENDOR))
    joined = Record("blocker", vendor.title, f"{vendor.content.details}\n\n{fridays.content.details}")
    merge = Draft("draft_merge", joined, merged_from=(FRIDAYS, VENDOR))
    assert rivals(merge) == rivals(fridays) != []
    assert rivals(replace(merge, merged_from=(FRIDAYS, VENDOR, *rivals(fridays)))) == []
    assert rivals(replace(merge, content=vendor.content)) == []


def test_a_merge_is_no_way_round_the_guard(host, reclaw):
    made = reclaw("merge", FRIDAYS, VENDOR, "--json").json["done"][0]["made"]
    refused = reclaw("accept", made)
    assert refused.code == 1
    assert "conflict" in refused.err.lower()
