"""A file has one history, which loses sight of nothing and is private."""

import os
import shutil

from tests.support.agents import ClaudeProject, HermesHome, tree, write
from tests.support.workspace import Workspace

TEXT = "- The bastion is gate-1.\n"
LATER = f"{TEXT}- The UPS stops at 35% battery.\n"
WAITS = [("added", "The UPS stops at 35% battery.")]


def test_it_is_the_same_by_any_flag_variable_or_link(ws, home, reclaw, monkeypatch):
    ws.reviewed(TEXT)
    ws.write(LATER)
    (link := home / "link").symlink_to(ws.root)
    for flags in (("--workspace", ws.root), ("--workspace", link), ("--state-dir", ws.root.parent)):
        assert Workspace(ws.root, reclaw, *flags).changes() == WAITS
    monkeypatch.setenv("XDG_DATA_HOME", str(home / "data"))
    monkeypatch.setenv("OPENCLAW_STATE_DIR", str(ws.root.parent))
    assert ws.changes() == WAITS


def test_it_follows_a_folder_that_moved_and_outlives_the_cache(home, reclaw):
    old = Workspace(home / "old", reclaw, "--workspace", home / "old")
    old.reviewed(TEXT)
    old.write(LATER)
    shutil.rmtree(home / ".cache")
    new = Workspace(old.root.rename(home / "new"), reclaw, "--workspace", home / "new")
    assert new.changes() == WAITS


def test_a_deleted_file_comes_back_with_its_mode(ws):
    ws.reviewed(TEXT, "memory/a.md")
    (path := ws.root / "memory/a.md").chmod(0o640)
    ws.waiting()
    shutil.rmtree(path.parent)
    assert ws("reject", "--file", path).code == 0
    assert (path.read_text(), path.stat().st_mode & 0o777) == (TEXT, 0o640)


def test_a_write_keeps_a_hard_link(ws, home):
    ws.reviewed(TEXT)
    ws.write(LATER)
    os.link(ws.root / "MEMORY.md", other := home / "other.md")
    assert ws("reject", "--file", ws.root).code == 0
    assert other.read_text() == TEXT and other.samefile(ws.root / "MEMORY.md")


def test_an_agents_text_is_only_in_private_files_of_ours(host, home, agents):
    write((shop := ClaudeProject(home)).folder / "CLAUDE.md", "- The mascot is a quokka.\n")
    shop.remember("port", "Staging listens on 9443.")
    agents.keep_all()
    holding = {home / name for name, content in tree(home).items() if b"quokka" in content.lower()}
    ours = holding - {shop.folder / "CLAUDE.md"}
    assert home / ".local/share/reclaw/history.db" in ours
    assert [path for path in ours if path.is_relative_to(host.root) or path.stat().st_mode & 0o077] == []


def test_an_undo_stays_within_what_is_open(ws, home, agents, reclaw):
    (hermes := HermesHome(home / ".hermes")).remember("The rack is in Leeds.", "Backups run at two.")
    ws.reviewed(LATER)
    ws("forget", ws.id_of("UPS"))
    agents("forget", agents.entry("hermes", "Leeds")["id"])
    assert reclaw("--workspace", ws.root, "undo").code == 0
    assert (ws.read(), hermes.texts) == (LATER, ["Backups run at two."])


def test_it_follows_claude_codes_folder_for_a_project_that_was_renamed(home, agents):
    (old := ClaudeProject(home, "old")).remember("port", "Staging listens on 9443.")
    agents.keep_all()
    old.topic("port", "Staging listens on 8443.")
    waiting = agents.changes()
    old.folder.rmdir()
    old.sessions.rename(ClaudeProject(home, "new").sessions)
    assert agents.changes() == waiting == [("edited", "Staging listens on 8443.")]


def test_the_notes_of_a_deleted_openclaw_come_back(ws):
    ws.reviewed(TEXT)
    shutil.rmtree(ws.root.parent)
    assert ws.changes() == [("removed", "The bastion is gate-1.")]
    assert (ws("reject", "--file", ws.root).code, ws.read()) == (0, TEXT)


def test_a_lost_byte_order_mark_waits_and_comes_back(ws):
    ws.reviewed(marked := f"\ufeff# Hosts\n{TEXT}")
    ws.write(marked[1:])
    assert ws.changes() == [("edited", "# Hosts")]
    assert (ws("reject", "--file", ws.root).code, ws.read(), ws.changes()) == (0, marked, [])
