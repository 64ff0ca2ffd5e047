from reclaw_tui.stores.openclaw.note_entries import entries_in


def test_whoever_reads_a_note_sees_its_bulleted_turns_as_raw():
    lines = ["- user: we moved to port 81", "- **Assistant:** Noted, thanks", "- user: postgres", "- A fact."]
    assert [entry.raw_turn for entry in entries_in(lines)] == [True, True, False, False]
