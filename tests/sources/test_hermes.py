import fcntl
import json
import subprocess
import sys

import pytest

from reclaw_tui.storage.disk import agent_lock
from tests.support.agents import HermesHome, tree, write
from tests.support.console import in_event_loop, operating
from tests.support.host import DATA

DEBIAN, BATCH, PNPM, LOST, PATCH, CREATE = (
    "6e6ebf38",
    "9aefd751",
    "3d035f0b",
    "9108376e",
    "2c0da856",
    "23c4fbb3",
)
SKILL = "---\nname: a\ndescription: Do it.\n---\n\nStep one.\n"


@pytest.fixture
def hermes(home):
    return HermesHome.sample(home / ".hermes")


def without_times(files):
    usage = json.loads(files.pop("skills/.usage.json"))
    return files, {
        name: {k: bool(v) if k.endswith("_at") else v for k, v in own.items()} for name, own in usage.items()
    }


def test_accepting_the_queue_writes_what_hermes_did_and_undo_takes_it_back(hermes, agents):
    agents.keep_all()
    before = tree(hermes.root)
    result = agents("accept", "--force", *(row["id"] for row in agents("queue", "--json").json), "--json")
    assert [(one["id"], "no entry has" in one["error"]) for one in result.json["failed"]] == [(LOST, True)]
    after = {name: data for name, data in tree(hermes.root).items() if name != "state.db"}
    assert without_times(after) == without_times(tree(DATA / "hermes/after"))
    assert agents.changes() == []
    assert (agents("undo").code, tree(hermes.root), agents.changes()) == (0, before, [])
    assert not (hermes.root / "skills/cache-warm").exists()


def test_a_write_is_shown_whole_with_whether_it_applies(hermes, agents):
    rows = {row["id"]: (row["pane"], row["flags"], row["applies"]) for row in agents("queue", "--json").json}
    assert rows == {
        DEBIAN: ("drafts", ["risky"], True),
        LOST: ("drafts", ["stale"], False),
        **dict.fromkeys((BATCH, PNPM), ("drafts", [], True)),
        **dict.fromkeys((PATCH, CREATE), ("procedures", [], True)),
    }
    shown = agents("show", DEBIAN).out
    assert "- Host elm runs Debian 11. Backups run at 02:00.\n+ Debian 13" in shown
    assert (agents("accept", DEBIAN).code, "Debian 11" in hermes.texts[0]) == (1, True)
    hermes.remember("There is no such entry")
    assert {row["id"]: row["applies"] for row in agents.waiting("drafts")}[LOST]


@pytest.mark.parametrize(
    ("entry", "payload", "risky"),
    [
        ("Host elm runs Debian 11.", {"action": "replace", "content": "Debian 13"}, True),
        ("Host elm runs Debian 11.", {"action": "replace", "content": "Host elm now runs Debian 13."}, False),
        (
            "Elm runs Debian 11. Backups are nightly.",
            {"action": "replace", "content": "Elm runs Debian 13."},
            True,
        ),
        ("Elm runs Debian 11. Backups are nightly.", {"action": "remove"}, True),
        ("Host elm runs Debian 11.", {"action": "remove"}, False),
    ],
)
def test_a_write_that_erases_more_than_it_names_is_risky(home, agents, entry, payload, risky):
    (hermes := HermesHome(home / ".hermes")).remember(entry)
    hermes.propose("a", old_text="Debian 11", target="memory", **payload)
    assert ("risky" in agents.waiting("drafts")[0]["flags"]) is risky


@in_event_loop
async def test_a_risky_write_is_mended_and_accepted_by_keyboard(hermes, open_backend):
    async with operating(open_backend()) as operator:
        await operator.press("G", "e", *"Backups run at 02:00. Host elm runs ", "ctrl+s")
        assert operator.state.pane.current.flags == ()
        await operator.press("a")
    assert hermes.texts[0] == "Backups run at 02:00. Host elm runs Debian 13"


UNKNOWN = [
    {"action": "patch", "old_text": "Debian 11", "content": "Debian 13"},
    {"action": "replace", "old_text": "Debian 11", "new_text": "Debian 13"},
    {"action": "add", "content": "A fact.", "provider": "other"},
    {"action": "add", "content": ["A fact."]},
    {"action": "add", "content": "A fact.", "target": "../config"},
    {"action": "batch", "operations": ["add"]},
]
INAPPLICABLE = [
    {"action": "add", "content": "x" * 2200},
    {"action": "remove", "old_text": "n"},
    {"action": "remove", "old_text": "8443", "matched_entry": "Staging is on 8443."},
    {
        "action": "batch",
        "operations": [{"action": "add", "content": "New."}, {"action": "remove", "old_text": "zz"}],
    },
    {"action": "add", "content": "One\n§\nTwo"},
    {"subsystem": "skills", "action": "create", "name": "../up", "content": SKILL},
    {"subsystem": "skills", "action": "create", "name": "a", "category": "../..", "content": SKILL},
    {"subsystem": "skills", "action": "create", "name": "cache-restart", "content": SKILL},
    {"subsystem": "skills", "action": "edit", "name": "cache-restart", "content": "No front matter."},
    {
        "subsystem": "skills",
        "action": "write_file",
        "name": "cache-restart",
        "file_path": "scripts/../../x",
        "file_content": "",
    },
    {"subsystem": "skills", "action": "patch", "name": "cache-restart", "old_string": "zz", "new_string": ""},
    {"subsystem": "skills", "action": "delete", "name": "cache-restart", "absorbed_into": "nothing"},
]


@pytest.mark.sampled
@pytest.mark.parametrize("payload", UNKNOWN + INAPPLICABLE)
def test_what_is_unknown_or_does_not_apply_is_shown_and_never_applied(hermes, agents, payload):
    record, before = hermes.propose("feed0001", **payload), tree(hermes.root)
    assert ("Its payload" in agents("show", "feed0001").out) is (payload in UNKNOWN)
    assert (agents("accept", "--force", "feed0001").code, tree(hermes.root)) == (1, before)
    assert (agents("reject", "feed0001").code, record.exists()) == (0, False)
    assert (agents("undo").code, tree(hermes.root)) == (0, before)


def test_writes_that_rest_on_each_other_are_applied_oldest_first(home, agents):
    hermes = HermesHome(home / ".hermes")
    hermes.propose("b", at=2, action="replace", old_text="elm", content="The wiki is on oak.")
    hermes.propose("a", at=1, action="add", content="The wiki is on elm.")
    assert (agents("accept", "b", "a").code, hermes.texts) == (0, ["The wiki is on oak."])
    assert hermes.memory.stat().st_mode & 0o777 == 0o600


def test_a_skill_is_given_a_file_and_deleted_and_both_are_undone(hermes, agents):
    before, skill = tree(hermes.root), {"subsystem": "skills", "name": "cache-restart"}
    hermes.propose("f1", at=1, action="write_file", file_path="scripts/go.sh", file_content="true\n", **skill)
    hermes.propose("f2", at=2, action="delete", **skill)
    assert agents("promote", "f1", "f2").code == 0
    assert tree(hermes.root / "skills") == {".usage.json": b"{}"}
    assert agents("undo").code == 0
    assert {name: data for name, data in tree(hermes.root).items() if "/f" not in name} == before


def test_an_edit_writes_the_exact_form_and_undo_fits_a_later_file(hermes, agents):
    write(hermes.memory, "\ufeffOne fact.\r\n\r\n§\r\n\r\nTwo facts.\r\n§\r\nThree facts.\r\n")
    assert "not in Hermes's exact form" in agents("doctor").out
    assert agents("forget", agents.entry("hermes", "Two")["id"]).code == 0
    assert hermes.memory.read_bytes() == "One fact.\n§\nThree facts.".encode()
    hermes.remember("Zero facts.", "One fact.", "Three facts.", "Four facts.")
    assert agents("undo").code == 0
    assert [text.split()[0] for text in hermes.texts] == ["Zero", "One", "Two", "Three", "Four"]


def test_what_a_consolidation_deleted_comes_back_with_a_word_about_the_limit(hermes, agents):
    agents.keep_all()
    first, steps, last = hermes.texts
    hermes.remember(first, last)
    write(hermes.root / "config.yaml", "memory:\n  memory_char_limit: 100\n")
    (row,) = agents.waiting()
    assert "over the limit of 100" in agents("reject", row["id"]).out
    assert hermes.texts == [first, steps, last]
    write(hermes.root / "config.yaml", "memory: [")
    assert "defaults are assumed" in agents("doctor").out


def test_nothing_is_written_while_hermes_holds_its_lock(hermes, agents, monkeypatch):
    monkeypatch.setattr(agent_lock, "_PATIENCE", 0)
    before = tree(hermes.root)
    with (hermes.root / "memories/MEMORY.md.lock").open("a") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        assert "Hermes is writing" in agents("accept", BATCH).err
    assert (tree(hermes.root), agents("log", "--json").json) == (before, [])


def test_every_profile_is_found_and_a_linked_file_stays_a_link(hermes, home, agents, monkeypatch):
    work = HermesHome(hermes.root / "profiles/work")
    work.memory.parent.mkdir(parents=True)
    work.memory.symlink_to(real := write(home / "dotfiles/work.md", "The wiki is on elm."))
    work.propose("a", action="add", content="Reports are short.")
    monkeypatch.setenv("HERMES_HOME", str(work.root))
    assert {row["project"] for row in agents.entries("hermes")} == {None, "work"}
    assert agents("accept", "a").code == 0
    assert (work.memory.is_symlink(), real.read_text()) == (
        True,
        "The wiki is on elm.\n§\nReports are short.",
    )


def test_a_scrub_reaches_the_queue_and_the_backups(hermes, agents):
    token = "ghp_" + "a1B2" * 9
    write(hermes.root / "memories/MEMORY.md.bak.1798000000", f"The token is {token}")
    hermes.propose("a", action="add", content=f"The token is {token}")
    assert agents("scrub", "a", "--yes").code == 0
    assert not any(token.encode() in data for data in tree(hermes.root).values())


_JUDGE = """
import json, sys
from tools.memory_tool import load_on_disk_store
store = load_on_disk_store()
prompt = store.format_for_system_prompt("memory")
print(json.dumps([prompt, store.replace("memory", "make ship", "Deploy with make ship.")["success"]]))
"""


@pytest.mark.download
def test_hermes_itself_loads_what_we_wrote_and_writes_on(hermes, agents, home, tmp_path):
    library = tmp_path / "library"
    install = ["uv", "pip", "install", "-q", "--no-deps", "--python", sys.executable, "--target", library]
    subprocess.run([*install, "hermes-agent==0.19.0", "pyyaml"], check=True)
    write(hermes.memory, hermes.memory.read_text().replace("§", "\n§\n"))
    assert agents("accept", BATCH).code == 0
    assert (
        agents("edit", agents.entry("hermes", "Debian")["id"], "--text", "Elm runs\nDebian 13 § 2.").code == 0
    )
    environment = {"HOME": str(home), "PYTHONPATH": str(library)}
    prompt, has_written = json.loads(
        subprocess.check_output([sys.executable, "-S", "-c", _JUDGE], env=environment)
    )
    assert "Elm runs\nDebian 13 § 2." in prompt and "9443" in prompt and "8443" not in prompt
    assert has_written and not list(hermes.memory.parent.glob("*.bak.*"))
    assert agents("undo").code == 0 and hermes.texts[:2] == [
        "Host elm runs Debian 11. Backups run at 02:00.",
        "Deploy with make ship.",
    ]
