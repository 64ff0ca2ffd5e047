import threading

import pytest

from reclaw_tui.journal.recording import Recorder
from reclaw_tui.journal.text_write import TextWrite
from reclaw_tui.storage.disk import files
from tests.journal.test_journal import Killed, fail_at
from tests.support.openclaw import Chat, track, write_files

HEADING, LINE = "## Session Sync — 01:00\n\n", "- [discord] I prefer tabs. (Kim)\n"
THEIRS = "- The agent's own line.\n"


def append(path, text):
    with path.open("a") as file:
        file.write(text)


@pytest.fixture
def daily(state):
    return state / "workspace/memory/2026-12-01.md"


@pytest.fixture
def long_term(state):
    return state / "workspace/MEMORY.md"


@pytest.fixture
def draft(state, reclaw):
    write_files(state, Chat().say("I prefer tabs.", "discord"))
    return reclaw("sync", "--json").json["drafts"][0]["id"]


def test_the_day_is_the_agents_and_lasting_items_go_to_both_files(
    state, draft, long_term, reclaw, monkeypatch
):
    monkeypatch.setenv("RECLAW_NOW", "2026-12-02T03:05:00Z")
    reclaw("accept", draft)
    assert (state / "workspace/memory/2026-12-01.md").read_text() == f"## Session Sync — 16:05\n\n{LINE}"
    assert long_term.read_text() == f"## From the channels\n\n{LINE}"


def test_each_agent_has_its_own_notes(state, daily, reclaw):
    write_files(state, Chat("agent:lab:main").say("Let's use Nix for builds."))
    reclaw("sync", "--accept")
    assert "Nix" in (state / "workspace-lab/memory" / daily.name).read_text()
    assert not daily.exists()


@pytest.mark.parametrize("field", ["summary", "details"])
def test_an_edit_reaches_the_note_as_one_line(store, draft, daily, reclaw, field):
    store.change_draft(
        draft, manual_record={**store.draft(draft)["manual_record"], field: "Tabs.\n# Wide ones"}
    )
    reclaw("accept", draft)
    assert daily.read_text() == f"{HEADING}- [discord] Tabs. # Wide ones\n"


@pytest.mark.parametrize("content", [b"", b"# Day\n\n- Old", b"\xef\xbb\xbf- Old\r\n"])
def test_undo_restores_a_note_however_it_was_saved(draft, daily, reclaw, content):
    daily.write_bytes(content)
    reclaw("accept", draft)
    ending = b"\r\n" if b"\r" in content else b"\n"
    assert daily.read_bytes().startswith(content)
    assert daily.read_bytes().endswith(ending + LINE.strip().encode() + ending)
    reclaw("undo")
    assert daily.read_bytes() == content


def test_undo_and_redo_move_only_our_lines(draft, daily, long_term, reclaw):
    reclaw("accept", draft)
    append(daily, "\n## Later\n" + THEIRS)
    reclaw("undo")
    assert (daily.read_text(), long_term.exists()) == ("## Later\n" + THEIRS, False)
    reclaw("redo")
    assert daily.read_text() == f"{HEADING}{LINE}\n## Later\n{THEIRS}"


def test_a_shared_heading_stays_while_lines_need_it(state, daily, reclaw):
    write_files(state, Chat().say("We chose Nomad for batch jobs.").say("Remind me to unseal Vault."))
    for each in reclaw("sync", "--json").json["drafts"]:
        reclaw("accept", each["id"])
    reclaw("undo", 1)
    assert daily.read_text() == f"{HEADING}- [telegram] Remind me to unseal Vault.\n"
    reclaw("undo", 2)
    reclaw("redo", 2)
    assert daily.read_text().split() == f"{HEADING}- [telegram] Remind me to unseal Vault.".split()


def test_a_note_that_is_not_utf_8_is_left_alone(draft, daily, reclaw):
    daily.write_bytes(content := b"- Caf\xe9\n")
    assert "UTF-8" in reclaw("accept", draft).out
    assert (daily.read_bytes(), daily.with_stem("2026-12-01-review").read_text()) == (content, HEADING + LINE)


@pytest.mark.parametrize("command", ["accept", "undo"])
@pytest.mark.parametrize(("owner", "method"), [(TextWrite, "commit"), (Recorder, "finish")])
def test_recovery_keeps_what_the_agent_wrote_after_a_crash(
    draft, daily, reclaw, monkeypatch, command, owner, method
):
    if command == "undo":
        reclaw("accept", draft)
    fail_at(monkeypatch, owner, method, 1, Killed)
    with pytest.raises(Killed):
        reclaw(command, *([draft] if command == "accept" else []))
    append(daily, THEIRS)
    assert "Finished an interrupted decision" in reclaw("queue").err
    assert (daily.read_text().count(LINE), daily.read_text().count(THEIRS)) == (command == "accept", 1)


def test_a_line_appended_while_the_file_is_rewritten_is_carried_over(draft, daily, reclaw, monkeypatch):
    daily.write_text("- Old\n")
    reclaw("accept", draft)
    stage = files.stage

    def staging(temporary, target, *rest):
        stage(temporary, target, *rest)
        if target == daily:
            append(daily, THEIRS)

    monkeypatch.setattr(files, "stage", staging)
    assert reclaw("undo").code == 0
    assert daily.read_text() == f"- Old\n{THEIRS}"


def test_no_line_of_a_busy_agent_is_lost(draft, daily, reclaw):
    written, stop = [], threading.Event()

    def agent():
        while not stop.wait(0.01):
            written.append(f"- line {len(written)}")
            append(daily, written[-1] + "\n")

    (thread := threading.Thread(target=agent)).start()
    try:
        codes = [reclaw(*command).code for command in (["accept", draft], *[["undo"], ["redo"]] * 3)]
    finally:
        stop.set()
        thread.join()
    lines = daily.read_text().splitlines()
    assert set(codes) == {0}
    assert sorted(line for line in lines if line.startswith("- line")) == sorted(written)
    assert lines.count(LINE.strip()) == 1


@pytest.mark.parametrize("tracked", ["MEMORY.md", "memory/2026-12-01.md"])
def test_a_tracked_file_is_left_alone(state, draft, reclaw, tracked):
    (path := state / "workspace" / tracked).write_text(THEIRS)
    track(state, tracked)
    assert f"{tracked} was left alone: OpenClaw tracks it" in reclaw("accept", draft).out
    assert path.read_text() == THEIRS
    assert (state / "workspace/memory/2026-12-01-review.md").read_text() == HEADING + LINE


def test_undo_spares_a_file_that_has_come_to_be_tracked(state, store, draft, daily, long_term, reclaw):
    reclaw("accept", draft)
    track(state, "MEMORY.md")
    assert "MEMORY.md was left alone" in reclaw("undo", "--json").json["done"][0]["note"]
    assert (LINE in long_term.read_text(), daily.exists(), store.draft(draft)["status"]) == (
        True,
        False,
        "pending",
    )


def test_a_link_is_never_written_through(draft, long_term, home, reclaw):
    (target := home / "elsewhere").write_text(THEIRS)
    long_term.symlink_to(target)
    assert "MEMORY.md was left alone: it is a symbolic link" in reclaw("accept", draft).out
    assert target.read_text() == THEIRS


@pytest.mark.parametrize(
    ("text", "origin", "later", "warning"),
    [
        ("x" * 12_000, "agent", "", ""),
        ("😀" * 6_001, "agent", "", "12,002 characters, over the limit of 12,000"),
        ("x", "untrusted", "", "left out of the agent's prompt: OpenClaw has marked it untrusted"),
        ("x", "agent", "y", "edited outside OpenClaw"),
    ],
    ids=["fine", "large", "untrusted", "edited"],
)
def test_doctor_warns_when_the_agent_misses_its_long_term_notes(
    state, long_term, reclaw, text, origin, later, warning
):
    long_term.write_text(text)
    track(state, "MEMORY.md", origin)
    append(long_term, later)
    assert [warning in found for found in reclaw("doctor", "--json").json["warnings"]] == [True] * bool(
        warning
    )
