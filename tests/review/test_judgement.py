"""Repeats, logs, muting, learning and later notes, through the commands."""

import pytest

FACT = "The quokka relay forwards billing events to the Lisbon warehouse."
REWORDED = "Billing events are forwarded to the Lisbon warehouse by the quokka relay."


@pytest.fixture
def remember(reclaw):
    return lambda text, *flags: reclaw("remember", *flags, "--json", text).json


def flagged(ws):
    return {row["title"]: row["flags"] for row in ws("audit", "--json").json}


def drafts(reclaw):
    return {row["id"]: row for row in reclaw("queue", "drafts", "--json").json}


def test_a_repeat_is_similar_across_sources_until_one_goes(ws):
    ws.reviewed(f"- {FACT}\n")
    draft = ws("remember", "--json", REWORDED).json
    assert (draft["flags"], draft["suggestion"], flagged(ws)[FACT]) == (["similar"], None, ["similar"])
    assert FACT in ws("show", draft["id"]).out
    ws("reject", draft["id"])
    assert FACT not in flagged(ws)


def test_pending_drafts_contradict_each_other_and_then_the_accepted_one(reclaw, remember):
    old, new = remember("The shop uses MySQL."), remember("The shop switched from MySQL to Postgres.")
    assert [row["flags"] for row in drafts(reclaw).values()] == [["conflict"]] * 2
    assert reclaw("accept", old["id"]).code == 0
    assert "flagged conflict" in reclaw("accept", new["id"]).err
    assert reclaw("accept", new["id"], "--force").code == 0
    assert len(reclaw("queue", "conflicts", "--json").json) == 1


def test_a_hint_does_not_stop_remember_from_accepting(remember):
    assert (
        remember(FACT, "--accept")["made"] and remember("The quokka is sleeping today.", "--accept")["made"]
    )


def test_a_log_folds_across_files_but_for_the_odd_one(ws):
    ws.reviewed("- Otters float.\n")
    for day in range(1, 6):
        ws.write(f"- 02:0{day} backup done, {day}1 files\n", f"memory/2026-11-0{day}.md")
    ws.write("- 02:06 backup failed, 61 files\n", "memory/2026-11-06.md")
    groups = {row["text"]: row["group"] for row in ws.waiting()}
    odd = groups.pop("02:06 backup failed, 61 files")
    assert len(groups) == 5 and len(set(groups.values())) == 1 and odd not in groups.values()
    assert ws("queue", "conflicts", "--json").json == []


def test_a_log_of_drafts_is_one_decision_and_no_line_is_a_copy(reclaw, remember):
    ids = [remember(f"The depot shipped {count} crates.")["id"] for count in range(11, 16)]
    rows = drafts(reclaw).values()
    assert {(row["group"], row["suggestion"], *row["flags"]) for row in rows} == {
        (drafts(reclaw)[ids[0]]["group"], None)
    }
    assert len(reclaw("reject", "--group", ids[2], "--json").json["done"]) == 5


def test_rejections_teach_and_undo_unteaches(reclaw, remember):
    for percent in range(71, 75):
        reclaw("reject", remember(f"Disk usage on web-1 is {percent}%")["id"])
    next_one, other = remember("Disk usage on web-1 is 80%"), remember("The disk of web-1 is an SSD.")
    assert (next_one["suggestion"], other["suggestion"]) == ("reject", None)
    assert "4 that differ from it only in times and counts" in reclaw("show", next_one["id"]).out
    reclaw("undo")
    assert drafts(reclaw)[next_one["id"]]["suggestion"] is None


def test_a_mute_covers_drafts_and_changes_until_it_is_undone(ws):
    ws.reviewed("- Otters float.\n- Queue depth was 12 jobs\n")
    entry = ws("mute", ws.id_of("Queue depth"), "--json").json["entry"]
    assert ws.read() == "- Otters float.\n"
    assert [row["entry"] for row in ws("mute", "--list", "--json").json] == [entry]
    ws.write("- Queue depth was 40 jobs\n", "memory/2026-11-30.md")
    draft = ws("remember", "--json", "Queue depth was 7 jobs").json
    assert [("muted" in row["flags"], row["suggestion"]) for row in (draft, *ws.waiting())] == [
        (True, "reject")
    ] * 2
    assert ws("undo", str(entry)).code == 0 and "12 jobs" in ws.read()
    assert (
        ws("mute", "--list", "--json").json == []
        and "muted" not in ws("show", draft["id"], "--json").json["flags"]
    )


def test_what_can_be_checked(ws):
    ws.write("- Fine\n", "memory/here.md")
    ws.write(
        "- The trial runs until 2026-01-31.\n- See [it](memory/gone.md)\n- See memory/here.md\n"
        "- CI is red right now.\n"
    )
    assert sorted(flagged(ws).values()) == [["broken-link"], ["expired"], ["transient"]]
    ws.write("- Back\n", "memory/gone.md")
    assert ["broken-link"] not in flagged(ws).values()


def test_later_notes_are_later_and_the_likeliest_is_first(ws):
    ws.write("## Couriers\n- Parcels go with Kestrel.\n", "memory/2026-10-05.md")
    ws.write("## Earlier\n- Kestrel quoted for parcels.\n", "memory/2026-10-01.md")
    ws.write(
        "## Lunch\n- Soup, and parcels of rice.\n\n## Shipping\n- Dropped Kestrel.\n- Parcels are late.\n",
        "memory/2026-11-01.md",
    )
    related = ws("show", ws.id_of("go with"), "--json").json["related"]
    assert [(one["path"][-8:], one["line"], one["end_line"]) for one in related] == [
        ("11-01.md", 5, 6),
        ("11-01.md", 2, 2),
    ]


def test_a_short_line_under_another_heading_is_no_repeat(ws):
    ws.write("## The outage\n- No data lost\n\n## The migration\n- No data lost\n", "memory/history.md")
    assert flagged(ws) == {}


def test_one_shared_word_does_not_pad_the_later_notes(ws):
    ws.write("- Parcels go with Kestrel Freight from the Leeds depot.\n", "memory/2026-10-05.md")
    ws.write(
        "## Lunch\n- Soup, and parcels of rice.\n\n## Trip\n- We go by train.\n\n"
        "## Shipping\n- Kestrel Freight has closed its Leeds depot.\n",
        "memory/2026-11-01.md",
    )
    assert [one["line"] for one in ws("show", ws.id_of("go with"), "--json").json["related"]] == [8]


def test_a_later_note_is_not_shown_by_its_lead_in(ws):
    ws.write("- We have three cameras.\n", "memory/2026-10-05.md")
    ws.write("## Changes\n- Fans cleaned.\n- **Cameras:**\n  - A fourth is up.\n", "memory/2026-11-01.md")
    assert "A fourth is up." in ws("show", ws.id_of("three cameras")).out


def test_drafts_disagree_in_other_words_but_not_with_a_moment(reclaw, remember):
    remember("Complaints get a written reply within ten working days.")
    remember("The reporting replica can lag by up to 15 minutes.")
    assert remember("We have 20 working days to reply to a complaint.")["flags"] == ["conflict"]
    assert remember("Replica lag is currently 9 minutes.")["flags"] == ["transient"]


def test_two_subjects_that_share_a_verb_do_not_disagree(remember):
    remember("Postgres on db-1 listens on port 6432.", "--accept")
    remember("The staging cluster scales to 12 nodes.", "--accept")
    assert remember("The quokka exporter listens on port 8443.")["flags"] == []
    assert remember("Our render farm scales to 40 nodes.")["flags"] == []
