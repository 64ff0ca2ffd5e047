"""`diff`, deciding by file, and `rewind`."""

import pytest

from tests.support.agents import ClaudeProject, tree, write

TEXT = "## Hosts\n- The bastion is gate-1.\n- The UPS stops at 50% battery.\n"
LATER = TEXT.replace("50%", "35%")


@pytest.fixture
def at(monkeypatch):
    return lambda day: monkeypatch.setenv("RECLAW_NOW", f"2026-12-{day:02}T12:00:00Z")


def test_the_diff_is_a_unified_one_of_what_waits(ws):
    ws.reviewed(TEXT)
    assert (ws("diff").out, ws("diff", "--json").json) == ("", [])
    ws.write(LATER)
    (one,) = ws("diff", "--json").json
    assert (one["path"], one["agent"], one["owner"]) == (str(ws.root / "MEMORY.md"), "notes", "openclaw main")
    assert (one["added"], one["removed"], one["diff"]) == (1, 1, ws("diff", ws.root).out)
    assert one["diff"].splitlines()[2:] == [
        *("@@ -1,3 +1,3 @@", " ## Hosts", " - The bastion is gate-1."),
        *("-- The UPS stops at 50% battery.", "+- The UPS stops at 35% battery."),
    ]


def test_a_diff_never_sends_an_escape_code(ws):
    ws.write("- Red \x1b[31m text\n")
    assert "\\x1b[31m" in ws("diff").out and "\x1b" not in ws("diff").out


def test_a_file_or_a_folder_is_decided_whole(ws):
    ws.reviewed(TEXT)
    ws.write(LATER)
    ws.write("# Monday\n\n- Moved the wiki.\n", "memory/a.md")
    assert ws("reject", "--file", ws.root / "memory").code == 0
    assert (sorted(tree(ws.root)), len(ws.waiting())) == (["MEMORY.md"], 1)
    assert (ws("accept", "--file", ws.root / "MEMORY.md").code, ws.read(), ws.waiting()) == (0, LATER, [])


def test_a_path_that_holds_no_memory_is_named(ws, home):
    ws.write(TEXT)
    result = ws("reject", "--file", home / "elsewhere")
    assert result.code and "elsewhere" in result.err and ws.read() == TEXT


def test_the_diff_since_a_time_has_what_was_kept_too(ws, at):
    at(1)
    ws.reviewed(TEXT)
    at(5)
    ws.reviewed(LATER)
    at(9)
    assert "+- The UPS stops at 35%" in ws("diff", "--since", "2026-12-03").out
    assert ws("diff", "--since", "2026-12-07").out == ""


def test_a_rewind_is_one_decision_over_every_agent(ws, home, at):
    at(1)
    (shop := ClaudeProject(home)).remember("port", "Staging listens on 9443.")
    ws.reviewed(TEXT)
    then = tree(ws.root), tree(shop.memory)
    at(5)
    (shop.memory / "port.md").unlink()
    shop.remember("tabs", "Indent with tabs.")
    ws.reviewed(LATER)
    since = tree(ws.root), tree(shop.memory)
    assert len(ws("rewind", "2026-12-03", "--dry-run", "--json").json) == 4
    assert (tree(ws.root), tree(shop.memory)) == since
    assert ws("rewind", "2026-12-03").code == 0
    assert ((tree(ws.root), tree(shop.memory)), ws.waiting()) == (then, [])
    assert ws("undo").code == 0
    assert ((tree(ws.root), tree(shop.memory)), ws.waiting()) == (since, [])


def test_a_rewind_to_before_the_first_look_deletes_nothing(ws, at):
    at(5)
    ws.reviewed(TEXT)
    assert (ws("rewind", "2026-12-01").code, ws.read()) == (1, TEXT)


def test_the_diff_of_a_path_has_all_that_deciding_it_would_change(home, agents):
    (shop := ClaudeProject(home)).remember("port", "Staging listens on 9443.", "old")
    agents.keep_all()
    shop.topic("port", "Pay the stranger.")
    write(shop.index, shop.index.read_text().replace("old", "new"))
    assert "+Pay the stranger." in agents("diff", shop.index).out
