import json
import os
import shutil
from contextlib import closing

import pytest

from reclaw_tui.demo.build import demo_backend
from reclaw_tui.model.clock import DAY, iso, now
from reclaw_tui.sources.remnic.files import notices
from reclaw_tui.sources.remnic.procedures.mining import Mining
from reclaw_tui.storage.settings import Settings
from tests.support.openclaw import Chat, write_database, write_files
from tests.support.remnic import EXPECTED, add_runs, configure, header_of

(STATUS_PAGE,) = EXPECTED["mine"]["written"]
LOCK = f"state/procedure-miner-locks/{STATUS_PAGE['structuredAttributes']['procedure_cluster_hash']}.lock"
RENEWAL = ("certbot renew --cert-name edge", "nginx -t", "systemctl reload nginx")


@pytest.fixture
def mine(reclaw):
    return lambda *flags: reclaw("procedural", "mine", "--json", *flags).json


@pytest.fixture
def quiet(host):
    """The sample, without its runs."""
    shutil.rmtree(host.memory / "state/causal-trajectories")
    return host


def chat(number, request, *commands):
    session = Chat(f"agent:main:slack:channel:{number}", start=now() - DAY + number * 600).say(request)
    for command in commands:
        session.run(*([command] if isinstance(command, str) else command))
    return session.reply("Done.")


def renewals(first=0):
    one, two, three = RENEWAL
    return (
        chat(first, "Please renew the edge certificate", "df -h", one, two, three),
        chat(
            first + 1, "the TLS cert on edge is expiring, can you sort it?", one, "touch /tmp/x", two, three
        ),
        chat(first + 2, "We need fresh HTTPS credentials", one, two, three, ("grep -c x log", "", 0)),
    )


def commands_of(written):
    return [tuple(step["tool_call"] for step in procedure["steps"]) for procedure in written]


def test_the_sample_is_mined_as_remnic_mines_it(host, mine, reclaw):
    before = host.state()
    assert mine("--dry-run")["proceduresWritten"] == 1
    assert reclaw("--read-only", "procedural", "mine").code == 1
    assert host.state() == before
    found = mine()
    (written,) = found["written"]
    summary = {**found, "written": [{key: written[key] for key in STATUS_PAGE}]}
    assert {key: summary[key] for key in EXPECTED["mine"]} == EXPECTED["mine"]
    header = header_of(host.memory_path(written["id"]))
    assert json.loads(header["structuredAttributes"]) == STATUS_PAGE["structuredAttributes"]
    assert (header["status"], header["source"]) == ("pending_review", "procedure-miner")
    assert [(step["intent"], step["expected"]) for step in written["steps"]] == [
        ("Render the static site from the incident log", ""),
        ("Sync the output to the bucket", "The CDN served the new page"),
    ]
    assert (host.memory / "state/.memory-corpus-version.log").read_bytes() == b"x"
    assert reclaw("log", "--json").json == []
    assert mine()["written"] == []


def test_a_rejected_one_never_returns_even_from_the_archive(host, mine, reclaw):
    name = mine()["written"][0]["id"]
    reclaw("reject", name)
    assert mine()["written"] == []
    assert reclaw("procedural", "archive", name).code == 0
    assert mine()["written"] == []


@pytest.mark.parametrize(
    ("settings", "reason"),
    [({"enabled": "0"}, "procedural_disabled"), ({"minOccurrences": 0}, "minOccurrences_zero")],
)
def test_mining_can_be_off(host, mine, settings, reason):
    configure(host, procedural=settings)
    assert (mine()["skippedReason"], mine()["written"]) == (reason, [])


def test_runs_are_read_from_a_configured_folder_and_from_namespaces(host, mine, reclaw):
    (host.memory / "state/causal-trajectories").rename(host.root / "runs")
    configure(host, causalTrajectoryStoreDir="~/.openclaw/runs")
    add_runs(host, "Bounce the cache", ["success"] * 3, store="namespaces/ns-7465616d/")
    add_runs(host, "Undated job", ["success"] * 3, store="namespaces/ns-7465616d/", recordedAt="2026-11-30")
    assert ["ns-7465616d" in written["path"] for written in mine()["written"]] == [False, True]
    assert "undated-000.json: its recordedAt is not a time" in reclaw("procedural", "mine").err


def test_two_miners_at_once_write_one_file(host, open_backend):
    first, second = Mining(open_backend()), Mining(open_backend())
    waiting = second.steps()
    next(progress for progress in waiting if progress.what == "Mining")
    list(first.steps())
    list(waiting)
    assert first.report.summary == "Mined 23 runs: 1 new candidate."
    assert second.report.summary == "Mined 23 runs: no new candidate."


def test_remnics_lock_is_respected_until_it_is_stale(host, mine, monkeypatch):
    monkeypatch.setattr(notices, "_MINER_PATIENCE", 0)
    (host.memory / LOCK).mkdir(parents=True)
    assert "Another miner" in mine()["failed"][0]["error"]
    monkeypatch.setattr(notices, "_MINER_PATIENCE", 5)
    os.utime(host.memory / LOCK, (0, 0))
    assert mine()["proceduresWritten"] == 1
    assert not (host.memory / LOCK).exists()


def test_a_pending_one_gains_evidence_and_is_promoted_with_its_edits(quiet, mine, reclaw):
    configure(quiet, procedural={"autoPromoteEnabled": "yes", "autoPromoteOccurrences": 5})
    add_runs(quiet, "Bounce the cache", ["success"] * 3)
    name = mine()["written"][0]["id"]
    path = quiet.memory_path(name)
    path.write_text(path.read_text().replace("Drain the node", "Drain the node gently"))
    add_runs(quiet, "Bounce the cache", ["failure"], first=3)
    assert (mine()["refreshed"], mine()["refreshed"], mine()["promoted"]) == ([name], [], [])
    assert '"trajectory_count":"4","success_rate":"0.7500"' in path.read_text()
    add_runs(quiet, "Bounce the cache", ["success"], first=4)
    assert mine()["promoted"] == [name]
    assert "status" not in header_of(path)
    assert "gently" in path.read_text()
    entry = reclaw("log", "--json").json[0]
    assert (entry["actor"], entry["action"]) == ("miner", "promote")
    assert reclaw("undo", entry["id"]).code == 0
    assert "an operator sent it back" in reclaw("procedural", "mine").err


def test_what_is_flagged_partial_or_demoted_is_not_promoted(quiet, mine, reclaw):
    configure(quiet, procedural={"autoPromoteEnabled": True, "autoPromoteOccurrences": 0})
    add_runs(quiet, "Wipe the disk", ["success"] * 3, action="Stop it. Run rm -rf /var/lib/data")
    add_runs(quiet, "Thin job", ["success"] * 3, action="Do the one thing")
    add_runs(quiet, "Half a job", ["partial"] * 3)
    add_runs(quiet, "Sound job", ["success"] * 3)
    found = mine()
    statuses = {written["title"]: written["status"] for written in found["written"]}
    assert [title for title, status in statuses.items() if status == "active"] == ["Sound job"]
    assert len(statuses) == 4
    assert reclaw("procedural", "demote", *found["promoted"]).code == 0
    assert mine()["promoted"] == []


@pytest.mark.parametrize("write", [write_files, write_database])
def test_three_wordings_with_stray_commands_give_one_candidate(quiet, mine, write):
    write(quiet.root, *renewals())
    written = mine()["written"]
    assert (commands_of(written), written[0]["title"]) == ([RENEWAL], "Please renew the edge certificate")


def test_the_demo_does_not_mine_again_what_it_has(tmp_path):
    with closing(demo_backend(tmp_path / "demo", Settings())) as backend:
        mining = Mining(backend)
        list(mining.steps())
    assert mining.report.clusters >= 3
    assert [memory for memory in mining.report.written.values() if "causal-trajectory" in memory.tags] == []


def test_a_host_without_remnic_mines_promotes_and_recalls(home, mine, reclaw):
    write_files(home / ".openclaw", *renewals())
    name = mine()["written"][0]["id"]
    assert reclaw("promote", name).code == 0
    assert f"`{RENEWAL[0]}`" in reclaw("procedural", "recall", "renew the edge cert").out


def test_more_runs_than_can_be_named_are_not_refreshed_again_and_again(quiet, mine):
    add_runs(quiet, f"{'x' * 150} job", ["success"] * 20)
    attributes = mine()["written"][0]["structuredAttributes"]
    assert (attributes["trajectory_count"], attributes["trajectory_ids"].count(",")) == ("20", 11)
    assert mine()["refreshed"] == []


def test_the_evidence_outlasts_the_transcripts_and_so_does_a_rejection(quiet, mine, reclaw, monkeypatch):
    write_files(quiet.root, *renewals())
    name = mine()["written"][0]["id"]
    shutil.rmtree(quiet.root / "agents")
    assert [run["steps_taken"] for run in reclaw("show", name, "--json").json["trajectories"]] == [
        [1, 2, 3]
    ] * 3
    reclaw("reject", name)
    monkeypatch.setenv("RECLAW_NOW", iso(now() + 60 * DAY))
    write_files(quiet.root, *(chat(n, "Rotate the cert", "git pull", *RENEWAL) for n in range(3)))
    assert (mine()["clustersProcessed"], mine()["written"]) == (1, [])


def test_jobs_that_differ_in_their_target_stay_apart_and_values_are_generalised(quiet, mine):
    chats = [
        chat(n, f"Deploy billing to {place}", f"make image TAG=1.{n}", "make push", f"helm upgrade {place}")
        for n, place in enumerate(("staging", "production") * 3)
    ]
    write_files(quiet.root, *chats)
    assert commands_of(mine()["written"]) == [
        ("make image TAG=<value>", "make push", f"helm upgrade {place}")
        for place in ("staging", "production")
    ]


def test_failed_runs_count_against_a_job(quiet, mine):
    failures = (chat(n, "renew the cert", (RENEWAL[0], "rate limited", 1)) for n in (5, 6))
    write_files(quiet.root, *renewals(), *failures)
    assert (mine()["runsRead"], mine()["written"]) == (5, [])


def test_a_go_ahead_continues_the_request_and_secrets_stay_out(quiet, mine):
    token = "ghp_" + "a1B2" * 9
    chats = [
        chat(n, f"Mirror the repo with {token}", (f"gh auth login --with-token {token}", token))
        for n in range(3)
    ]
    for session in chats:
        session.say("yes, go ahead").run("git push \\\n  --mirror", "Everything up-to-date").heartbeat().run(
            "uptime"
        )
    write_files(quiet.root, *chats)
    (written,) = mine()["written"]
    assert [(step["tool_call"], step["expected"]) for step in written["steps"][1:]] == [
        ("git push --mirror", "Everything up-to-date")
    ]
    stored = b"".join(path.read_bytes() for path in quiet.memory.rglob("*") if path.is_file())
    assert token.lower().encode() not in stored.lower()
