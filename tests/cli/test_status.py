from tests.support import host as sample
from tests.support.agents import HermesHome


def test_with_no_store_nothing_waits_and_nothing_is_made(home, reclaw):
    before = list(home.rglob("*"))
    assert (reclaw("status").out, reclaw("status", "--json").json["waiting"]) == ("Nothing is waiting\n", 0)
    assert list(home.rglob("*")) == before


def test_it_counts_every_agent_and_follows_decisions(home, host, reclaw):
    HermesHome(home / ".hermes").remember("The rack is in Leeds.")
    before = reclaw("status", "--json").json
    assert (before["sources"]["hermes"]["changes"], before["complete"]) == (1, True)
    assert before["waiting"] == sum(before["panes"].values())
    reclaw("defer", sample.DRAIN)
    (line,) = reclaw("status").out.splitlines()
    waiting, drafts = before["waiting"] - 1, before["panes"]["drafts"] - 1
    assert line.partition("risky; ")[2].startswith(
        f"{waiting} waiting: changes to 1 entry in 1 file, {drafts} drafts, "
    )
    assert line.endswith("; 1 deferred")


def test_it_says_when_it_stopped_counting(host, reclaw, monkeypatch):
    monkeypatch.setattr("reclaw_tui.cli.review.status._PATIENCE", 0)
    assert reclaw("status").out.endswith("still counting\n")
    assert reclaw("status", "--json").json["complete"] is False
