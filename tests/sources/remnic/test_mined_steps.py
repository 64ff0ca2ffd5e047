"""What the miner keeps of runs that vary or fail, and what it will not promote unseen."""

import pytest

from reclaw_tui.capture.procedures.commands import only_looks
from tests.sources.remnic.test_miner import chat, commands_of, mine, quiet  # noqa: F401
from tests.support.openclaw import write_files
from tests.support.remnic import add_runs, configure

STOP, START = "systemctl stop app", "systemctl start app"
DAYS = ("monday", "tuesday", "friday")
FAILED = ("./migrate.sh", "no such table", 1)


@pytest.fixture
def mined(quiet, mine):  # noqa: F811
    configure(quiet, procedural={"autoPromoteEnabled": True, "autoPromoteOccurrences": 3})

    def of(*runs, request="Do the upkeep"):
        write_files(quiet.root, *(chat(number, request, *run) for number, run in enumerate(runs)))
        return mine()

    return of


@pytest.mark.parametrize(
    ("spellings", "step"),
    [
        ([f"pg_dump app > /b/{day}.sql" for day in DAYS], "pg_dump app > /b/<value>.sql"),
        ([f"tar cf /b/{number}.tar data" for number in (1, 2, 3)], "tar cf /b/<value>.tar data"),
        (["git pull", "git pull --rebase", "git pull -q"], "git pull <value>"),
        ([f"cd /srv/{day}" for day in DAYS], "cd /srv/<value>"),
        ([f"echo {day} > /etc/day" for day in DAYS], "echo <value> > /etc/day"),
        (["cd /srv/app", "cd /srv/app/", 'cd "/srv/app"'], "cd /srv/app"),
        (["nginx -t", "sudo nginx -t", "nginx -t"], "nginx -t"),
    ],
)
def test_a_step_that_varies_is_kept_and_a_placeholder_waits_for_review(mined, reclaw, spellings, step):
    found = mined(*((STOP, spelling, START) for spelling in spellings))
    assert commands_of(found["written"]) == [(STOP, step, START)]
    assert bool(found["promoted"]) == ("<value>" not in step)
    runs = reclaw("show", found["written"][0]["id"], "--json").json["trajectories"]
    assert [run["steps_taken"] for run in runs] == [[1, 2, 3]] * 3


def test_a_chain_is_the_same_as_its_links(mined):
    found = mined(("cd /srv", "make", START), ("cd /srv && make", START), ("cd /srv", "make", START))
    assert (commands_of(found["written"]), len(found["promoted"])) == ([("cd /srv", "make", START)], 1)


@pytest.mark.parametrize("middles", [("sync", "sync", "uptime"), ("pg_dump app", "pg_dumpall", "./dump.sh")])
def test_one_that_lacks_what_most_runs_did_is_not_promoted(mined, reclaw, middles):
    found = mined(*((STOP, middle, START) for middle in middles))
    assert (commands_of(found["written"]), found["promoted"]) == ([(STOP, START)], [])
    assert "leave out what most runs did" in reclaw("procedural", "mine").err
    assert "leave out what most runs did" in reclaw("show", found["written"][0]["id"]).out


def test_strays_of_one_program_are_no_step(mined):
    found = mined(("ls /a", STOP, START), ("ls /b", STOP, "touch x", START), ("ls", STOP, START))
    assert (commands_of(found["written"]), len(found["promoted"])) == ([(STOP, START)], 1)


def test_an_action_that_varies_in_remnics_runs_is_kept(quiet, mined):  # noqa: F811
    for number, day in enumerate(DAYS):
        add_runs(quiet, "Back up", ["success"], first=number, action=f"Stop it. Dump to {day}. Start it")
    found = mined()
    assert [step["intent"] for step in found["written"][0]["steps"]] == [
        "Stop it",
        "Dump to <value>",
        "Start it",
    ]
    assert found["promoted"] == []


@pytest.mark.parametrize("last", ["tail migrate.log", "sudo systemctl status app", "kubectl -n a logs b"])
def test_looking_afterwards_rescues_no_failure(mined, last):
    found = mined(*[("cd /srv/api", FAILED, last)] * 3)
    assert (found["clustersProcessed"], found["written"]) == (0, [])


def test_nor_does_tidying_up(mined, reclaw):
    assert mined(*[(STOP, FAILED, START)] * 3)["written"] == []
    assert "none of its runs succeeded. ./migrate.sh exited with 1." in reclaw("procedural", "mine").err


def test_a_step_that_worked_once_is_kept(mined):
    found = mined(*[(STOP, FAILED, START)] * 2, (STOP, FAILED[0], START))
    assert (commands_of(found["written"]), found["promoted"]) == ([(STOP, FAILED[0], START)], [])


@pytest.mark.parametrize("command", ["cat a >> b", "find . -delete", "sed -i s/a/b/ c", "env A=1 make"])
def test_a_looking_program_can_change_things(command):
    assert not only_looks(command)
    assert only_looks("grep 'a|b > c' log 2>/dev/null | tail")


@pytest.mark.parametrize(
    ("prefix", "targets"), [("kubectl --context", ("staging", "prod")), ("ssh", ("ash", "elm"))]
)
def test_one_request_against_two_targets_is_two_jobs(mined, mine, prefix, targets):  # noqa: F811
    jobs = [(f"{prefix} {target} apply -f pay.yaml", f"{prefix} {target} wait pay") for target in targets]
    written = mined(*jobs * 3, request="Deploy payments")["written"]
    assert commands_of(written) == jobs
    assert [found["title"] for found in written] == [f"Deploy payments ({target})" for target in targets]
    assert mine()["written"] == []
