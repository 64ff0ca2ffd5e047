"""Forgotten stays forgotten: its copies go with it or are named, and it is known when it comes back."""

import pytest

from tests.support.host import write_settings
from tests.support.openclaw import Chat, write_files

FACT = "The staging bucket is called heron-tmp."
DAILY, DREAM = "memory/2026-11-30.md", "memory/dreaming/light/2026-12-01.md"
OTHER = "- Candidate: The kettle is in the kitchen.\n  - confidence: 0.5\n"
LIGHT = f"# Light Sleep\n\n- Candidate: {FACT}\n  - confidence: 0.62\n  - evidence: {DAILY}:1-1\n{OTHER}"
PROMOTED = (
    f"## Promoted From Short-Term Memory (2026-12-01)\n\n"
    f"<!-- openclaw-memory-promotion:memory:{DAILY}:1:1 -->\n"
    f"- {FACT} [score=0.810 recalls=4 avg=0.700 source={DAILY}:1-1]\n"
)


def remember(reclaw, text=FACT, *flags):
    return reclaw("remember", text, "--json", *flags)


def flags_of_draft(reclaw, text):
    assert reclaw("capture", text).code == 0
    (row,) = reclaw("queue", "drafts", "--json").json
    return row["flags"], row["suggestion"]


@pytest.fixture
def dreamt(ws):
    ws.write(f"- {FACT}\n", DAILY)
    ws.write(LIGHT, DREAM)
    ws.write(f"User: {FACT}\n", "memory/.dreams/session-corpus/2026-11-30.txt")
    ws.reviewed(PROMOTED)
    return next(row["id"] for row in ws.entries() if row["path"].endswith(DAILY))


@pytest.fixture
def forgotten(ws, reclaw):
    remember(reclaw, FACT, "--accept")
    (record,) = reclaw("list", "--json").json
    assert reclaw("forget", record["id"], "--reason", "it was renamed").code == 0
    return record["id"]


def test_dreamings_copies_go_in_the_same_undo_step_and_the_rest_are_named(ws, dreamt):
    assert DREAM in ws("show", dreamt).out
    said = ws("forget", dreamt).out
    assert (ws.read(DREAM), FACT in ws.read(), ws.changes()) == (f"# Light Sleep\n\n{OTHER}", False, [])
    assert "still in memory/.dreams/session-corpus/2026-11-30.txt" in said
    assert (ws("undo").code, ws.read(DREAM), ws.read(), ws.changes()) == (0, LIGHT, PROMOTED, [])


def test_an_edit_takes_the_generated_copy_and_names_the_promoted_one(ws, dreamt):
    said = ws("edit", dreamt, "--text", "The staging bucket is called otter-tmp.").out
    assert (FACT in ws.read(DREAM), ws.read()) == (False, PROMOTED) and "MEMORY.md:3" in said


def test_removing_a_repeat_takes_nothing_else_and_forgets_nothing(ws, reclaw):
    ws.write(LIGHT, DREAM)
    ws.write(f"- {FACT}\n- {FACT}\n", DAILY)
    (repeat,) = ws.waiting()
    assert ws("reject", repeat["id"]).code == 0
    assert (ws.read(DAILY), ws.read(DREAM)) == (f"- {FACT}\n", LIGHT)
    assert "forgotten-before" not in flags_of_draft(reclaw, FACT)[0]


def test_a_short_line_under_another_heading_is_another_fact(ws):
    ws.reviewed("## web-1\n- Backed up nightly\n## db-1\n")
    ws("forget", ws.id_of("nightly"))
    ws.write("## db-1\n- Backed up nightly\n", "memory/hosts.md")
    assert [row["flags"] for row in ws.waiting()] == [[]]


def test_a_draft_with_forgotten_words_is_flagged_with_the_reason_and_never_accepted_unasked(
    forgotten, reclaw
):
    remember(reclaw, FACT.upper().replace("-", " "), "--accept")
    (row,) = reclaw("queue", "drafts", "--json").json
    assert (row["flags"], row["suggestion"]) == (["forgotten-before"], "reject")
    assert "it was renamed" in reclaw("show", row["id"]).out
    assert (reclaw("accept", row["id"]).code, reclaw("accept", row["id"], "--force").code) == (1, 0)


def test_a_draft_that_says_more_is_flagged_and_left_to_a_person(forgotten, reclaw):
    flags, suggestion = flags_of_draft(reclaw, f"Deploys stop on Friday afternoon. {FACT}")
    assert (flags, suggestion) == (["forgotten-before"], None)


@pytest.mark.parametrize("command", ["undo", "restore"])
def test_taking_the_decision_back_lifts_the_flag(forgotten, reclaw, command):
    assert reclaw(command, *[forgotten] * (command == "restore")).code == 0
    assert "forgotten-before" not in flags_of_draft(reclaw, FACT)[0]


def test_the_flag_can_be_switched_off(forgotten, reclaw):
    write_settings('[flags]\noff = ["forgotten-before"]')
    assert flags_of_draft(reclaw, FACT) == ([], None)


def test_a_note_with_forgotten_words_is_flagged_and_never_folded(forgotten, ws):
    ws.write(f"- One thing\n- {FACT}\n- Another thing\n")
    row = next(row for row in ws.waiting() if row["text"] == FACT)
    assert (row["flags"], row["group"]) == (["forgotten-before"], None)
    assert ws("accept", row["id"]).code == 1


def test_a_forgotten_note_is_known_in_its_own_file_and_in_a_draft(ws, reclaw):
    ws.reviewed(f"- {FACT}\n")
    ws("forget", ws.id_of("heron"), "--reason", "wrong")
    ws.write(f"- {FACT}\n")
    assert "forgotten-before: ops removed these words" in ws("show", ws.id_of("heron")).out
    assert flags_of_draft(reclaw, FACT)[0] == ["forgotten-before", "similar"]


def test_a_remnic_fact_with_forgotten_words_is_found_by_the_audit(host, reclaw):
    remember(reclaw, FACT, "--accept")
    reclaw("forget", reclaw("search", "heron", "--json").json[0]["id"])
    header = "---\nid: fact-1\ncategory: fact\ncreated: 2026-12-01T12:00:00.000Z\n---\n\n"
    host.add_memory("facts/2026-12-01/fact-1.md", f"{header}{FACT}\n")
    assert [row["flags"] for row in reclaw("audit", "--json").json if row["id"] == "fact-1"] == [
        ["forgotten-before"]
    ]


def test_the_same_words_in_an_agents_own_note_are_named_and_stay(ws, reclaw):
    ws.reviewed(f"- {FACT}\n")
    remember(reclaw, FACT, "--accept")
    assert "still in MEMORY.md:1" in reclaw("forget", reclaw("list", "--json").json[0]["id"]).out
    assert FACT in ws.read()


@pytest.mark.parametrize("count", [1, 2])
def test_forgetting_a_synced_line_forgets_its_record_and_its_other_line(ws, reclaw, count):
    (ws.root.parent / "openclaw.json").write_text("{}")
    write_files(ws.root.parent, Chat().say("I prefer weekly reports.", "discord"))
    reclaw("sync", "--accept")
    assert reclaw("forget", *(row["id"] for row in ws.entries()[:count])).code == 0
    assert reclaw("search", "weekly reports", "--json").json == []


@pytest.fixture
def session(ws, reclaw):
    (ws.root.parent / "openclaw.json").write_text("{}")
    chat = Chat().say("Sort out the proxy on elm.").reply("We decided to use Traefik for the proxy on elm.")
    write_files(ws.root.parent, chat)
    assert reclaw("session", "import", "--accept").code == 0
    return reclaw("list", "--json").json


@pytest.mark.parametrize("kind", ["record", "summary"])
def test_a_session_and_its_records_go_together(session, reclaw, kind):
    assert reclaw("forget", *(row["id"] for row in session if row["kind"] == kind)).code == 0
    assert "Traefik" not in reclaw("recall", "Traefik proxy elm", "--json").json["block"]
    assert (reclaw("undo").code, reclaw("list", "--json").json) == (0, session)


def test_naming_a_copy_as_well_is_no_failure(session, reclaw):
    ids = [row["id"] for row in session]
    for order in (ids, ids[::-1]):
        assert [reclaw(command, *order).code for command in ("forget", "restore")] == [0, 0]
        assert reclaw("list", "--json").json == session


def test_restoring_brings_the_copies_back(ws, dreamt, reclaw):
    assert [ws(command, dreamt).code for command in ("forget", "restore")] == [0, 0]
    assert (ws.read(DREAM), ws.read(), ws.changes()) == (LIGHT, PROMOTED, [])
    assert flags_of_draft(reclaw, FACT)[0] == ["similar"]


@pytest.mark.parametrize(
    "dream", ["beta: Not safe to reboot at any time.", "beta: Safe to reboot at any time."]
)
def test_a_dream_about_something_else_stays(ws, dream):
    ws.write(f"- Candidate: {dream}\n- Candidate: alpha: Safe to reboot at any time.\n", DREAM)
    ws.write("## alpha\n- Safe to reboot at any time.\n", DAILY)
    assert ws("forget", ws.id_of("reboot")).code == 0
    assert ws.read(DREAM) == f"- Candidate: {dream}\n"


@pytest.mark.parametrize(
    ("old", "new"), [("is -5 degrees", "is 5 degrees"), ("is set in C++", "is set in C#")]
)
def test_a_correction_of_a_sign_is_not_what_was_forgotten(ws, old, new):
    ws.reviewed(f"- The limit {old}\n")
    ws("forget", ws.id_of("limit"))
    ws.write(f"- The limit {new}\n")
    assert [row["flags"] for row in ws.waiting()] == [[]]
