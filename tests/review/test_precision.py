"""What is flagged in agents' files, and what only looks as if it should be."""

import json
import os

import pytest

from tests.support.agents import ClaudeProject, HermesHome, write

RULE = "The nightly dump of the orders database is copied to the second region."


def flags(command):
    return sorted(flag for row in command("audit", "--json").json for flag in row["flags"])


@pytest.mark.parametrize(
    ("lines", "expected"),
    [
        (["Prefer reusing old moulds over buying ornaments", "Prefer plainness over clever ornaments"], []),
        (["Taste > Writing Tone: Likes lists", "Taste > Writing Tone: Wants a source for each figure"], []),
        (["The hold fee falls to zero over 2 days", "The hold fee falls to zero over 48h"], []),
        (["You are ordering glazes, so ask the foreman"], []),
        (["Ledger backed: All edits committed"], []),
        (["Keep scripts portable: no `sudo`, no `chmod 777`."], []),
        (["There is no risk in `chmod 777 /srv`."], ["risky"]),
        (["The kiln is currently at 900 degrees."], ["transient"]),
        (["The on-call tool is Pagerly.", "The on-call tool is Opsline."], ["conflict", "conflict"]),
        ([f"**Orders**: {RULE}", f"**Returns**: {RULE}"], []),
        (["[ ] Sweep the floor this week", "[x] Sweep the floor this week"], []),
        ([RULE, RULE.replace("is copied", "gets copied")], ["similar", "similar"]),
    ],
)
def test_entries(ws, lines, expected):
    ws.write("## Studio\n" + "".join(f"- {line}\n" for line in lines))
    assert flags(ws) == expected


def test_a_daily_note_repeats_nothing_and_contradicts_only_what_should_last(ws):
    ws.write(f"- {RULE}\n")
    ws.write(f"- {RULE}\n- Staging listens on 8443.\n", "memory/2026-11-01.md")
    ws.write("- Staging listens on 9443.\n", "memory/2026-11-02.md")
    assert flags(ws) == []
    ws.write("- Staging listens on 9443.\n")
    assert len(ws("queue", "conflicts", "--json").json) == 1


def test_files_that_are_read_on_demand_are_not_set_against_each_other(ws):
    for port in (8443, 9443):
        ws.write(
            f"- {RULE}\n- Staging listens on {port}.\n- Heartbeats\n- Ask what is due today\n",
            f"memory/review-{port}.md",
        )
    assert flags(ws) == []


def test_each_agent_and_subagent_needs_its_own_copy(home, agents):
    (shop := ClaudeProject(home)).remember("dump", RULE)
    for name in ("scout", "clerk"):
        write(shop.folder / f".claude/agent-memory/{name}/MEMORY.md", f"- {RULE}\n")
    HermesHome(home / ".hermes").remember(RULE)
    assert flags(agents) == []


@pytest.mark.parametrize(("folders", "count"), [(("api", "web"), 0), (("api", "api"), 1)])
def test_rules_for_different_paths_do_not_conflict(home, agents, folders, count):
    (shop := ClaudeProject(home)).sessions.mkdir(parents=True)
    for port, folder in enumerate(folders, 8000):
        text = f'---\npaths:\n  - "{folder}/**"\n---\n\n- The dev server listens on port {port}.\n'
        write(shop.folder / f".claude/rules/{port}.md", text)
    assert len(agents("queue", "conflicts", "--json").json) == count


def test_topics_that_only_open_alike_are_no_repeats(home, agents):
    shop, opening = ClaudeProject(home), "Checked against the maker's handbook and its official source."
    shop.remember(
        "kiln", f"{opening}\n\n- Bisque peaks at 950 degrees.\n- Cool it overnight with the vent shut."
    )
    shop.remember("wheel", f"{opening}\n\n- Oil the bearing monthly.\n- Replace the belt when it squeals.")
    assert flags(agents) == []


def keep(command, wanted):
    (pair,) = command("queue", "conflicts", "--json").json
    shown = command("show", pair["id"], "--json").json
    left, right = sorted((shown["older"], shown["newer"]), key=lambda side: wanted not in side["text"])
    return command("resolve", "--left", left["id"], "--right", right["id"], "--action", "keep-left")


def test_only_the_wrong_sentence_of_a_topic_is_corrected(home, agents):
    shop, text = ClaudeProject(home), "Wear gloves near the door.\n\n- The bisque timeout is\n  90 minutes."
    shop.remember("kiln", "Programs are on the blue card.\n\n- The bisque timeout is 40 minutes.")
    path = shop.remember("safety", text, "gloves, and the 90 minutes")
    assert keep(agents, "40").code == 0
    assert path.read_text().endswith("Wear gloves near the door.\n\n- The bisque timeout is 40 minutes.\n")
    assert ("the 40 minutes" in shop.index.read_text(), flags(agents)) == (True, [])
    assert (agents("undo").code, path.read_text().endswith(f"{text}\n")) == (0, True)


def test_the_agent_that_was_wrong_learns_the_right_value(home, agents):
    ClaudeProject(home).remember("port", "Staging listens on 9443.")
    (hermes := HermesHome(home / ".hermes")).remember("Staging listens on 8443.", "Reports are short.")
    assert keep(agents, "9443").code == 0
    assert hermes.texts == ["Staging listens on 9443.", "Reports are short."]


def test_a_correction_leaves_the_rest_of_the_entry(home, agents):
    ClaudeProject(home).remember("port", "The staging database runs on port 9443.")
    (hermes := HermesHome(home / ".hermes")).remember("The staging database runs on port 8443. Ask first.")
    assert keep(agents, "9443").code == 0
    assert hermes.texts == ["The staging database runs on port 9443. Ask first."]


def test_settling_reviews_nothing_else_and_an_edit_elsewhere_makes_no_sentence_newer(
    home, agents, monkeypatch
):
    shop = ClaudeProject(home)
    shop.remember("kiln", "Programs are on the blue card. The bisque timeout is 40 minutes.")
    shop.remember("safety", "Wear gloves. The bisque timeout is 90 minutes.")
    agents.keep_all()
    monkeypatch.setenv("RECLAW_NOW", "2027-03-01T12:00:00Z")
    shop.topic("safety", "The bisque timeout is 90 minutes. Clean up with `rm -rf ~/shelves`.")
    (pair,) = agents.waiting("conflicts")
    assert agents("resolve", pair["id"], "--action", "keep-newer").code == 1
    assert keep(agents, "40").code == 0
    assert agents.changes() == [
        ("edited", "The bisque timeout is 40 minutes. Clean up with `rm -rf ~/shelves`.")
    ]


def test_a_guessed_age_is_unknown_and_decides_nothing(ws):
    ws.reviewed(text := "- The wiki runs on Debian 13.\n- The wiki runs on Debian 11.\n")
    (pair,) = ws("queue", "conflicts", "--json").json
    refused = ws("resolve", pair["id"], "--action", "keep-newer")
    assert (refused.code, "keep-left" in refused.err, ws.read()) == (1, True, text)
    assert ws("show", pair["id"]).out.count("age unknown") == 2
    assert (keep(ws, "13").code, ws.read()) == (0, "- The wiki runs on Debian 13.\n")


def test_what_was_seen_to_arrive_is_the_newer(ws):
    ws.write(old := "- The wiki runs on Debian 11.\n")
    os.utime(ws.root / "MEMORY.md", (0, 1e9))
    ws.waiting()
    ws.write((new := "- The wiki runs on Debian 13.\n") + old)
    assert (ws("resolve", "wiki", "--action", "keep-newer").code, ws.read()) == (0, new)


def test_a_missing_topic_is_a_broken_link_however_it_is_named(home, agents):
    (shop := ClaudeProject(home)).topic("cooling", "Let the kiln cool for a day.")
    write(shop.folder / "plan.md", "The plan.\n")
    lines = (
        "More in cooling.md",
        "See plan.md and README.md",
        "See `glazes.md` for faults",
        "Read wheel.md first",
    )
    write(shop.index, "".join(f"- {line}\n" for line in lines))
    assert agents.flags() == {line: ["broken-link"] for line in lines[2:]}


def test_a_topic_is_indexed_by_whatever_leads_to_it(home, agents):
    shop = ClaudeProject(home)
    shop.topic("vent", "Open the vent before firing. Then [[cones]].")
    shop.topic("cones", "Cone six bends at dusk.")
    shop.topic("stray", stray := "The spare shelves are in the shed.")
    group = write(shop.memory / "groups/safety.md", "- [Vent](../vent.md) - before firing\n")
    write(shop.index, "- [Safety](groups/safety.md) - all the safety notes\n")
    assert agents.flags() == {stray: ["unindexed"]}
    write(group, group.read_text() + "- [Shelves](../stray.md) - spares\n")
    assert agents.flags() == {}


def test_writes_that_compete_for_one_entry_conflict(home, agents):
    HermesHome(home / ".hermes").remember(old := "The studio opens at nine.", "Gloves hang by the door.")
    for name, aim, text in (
        ("a", old, "It opens at ten."),
        ("b", "studio", "Hours: 9 to 6."),
        ("c", "Gloves", "None."),
    ):
        payload = {"action": "replace", "target": "memory", "old_text": aim, "content": text}
        write(home / f".hermes/pending/memory/{name}.json", json.dumps({"payload": payload}))
    rows = agents("queue", "drafts", "--json").json
    assert sorted(row["id"] for row in rows if "conflict" in row["flags"]) == ["a", "b"]


WORDS = "amber bison cedar delta ember fjord grove heron inlet jasper kelp lotus"


@pytest.mark.parametrize(
    ("label", "value"),
    [
        ("Disk passphrase: ", WORDS[:23]),
        ("The wallet's recovery phrase is ", WORDS),
        ("**App password for mail:** ", " ".join(word[::-1][:4] for word in WORDS.split()[:4])),
        ("Router passphrase: ", f"{WORDS[:11]} don't {WORDS[12:23]}"),
        ("We set the disk passphrase to ", WORDS[:23]),
        ("The safe combination is ", "-".join(str(11 * n) for n in (2, 5, 7))),
        ("The PIN of the debit card is ", str(61 * 79)),
    ],
)
def test_a_secret_that_its_label_names_is_redacted_whole(ws, label, value):
    ws.write(f"- {label}{value}.\n")
    assert ws("accept", "--force", ws.waiting()[0]["id"]).code == 0
    assert ws.read().startswith(f"- {label}[REDACTED") and value.split()[-1] not in ws.read()


@pytest.mark.parametrize(
    "line",
    [
        "The passphrase is kept in the office safe.",
        "Seed phrase: written down offline somewhere.",
        "The fan's PIN is GPIO4.",
        "The sensor pin is 17.",
        "The version pin is 2024.10 for now.",
        "Password: ask the foreman.",
        "Forgot password: click reset, check email",
        "Use the passphrase to unlock backup volumes.",
        "The relay pin is 12-14.",
    ],
)
def test_what_is_only_said_about_a_secret_is_none(ws, line):
    ws.write(f"- {line}\n")
    assert "secret" not in flags(ws)


def test_a_label_holds_for_the_second_value_in_its_sentence(ws):
    ws.write(f"- My PIN is {61 * 79}, and hers is {67 * 83}. The van is 2019.\n")
    assert ws("accept", "--force", ws.waiting()[0]["id"]).code == 0
    assert ws.read() == "- My PIN is [REDACTED_PASSWORD], and hers is [REDACTED_PASSWORD]. The van is 2019.\n"
