import fcntl
import re
import shutil

import pytest

from reclaw_tui.storage.disk import agent_lock
from tests.support.agents import codex_summary, tree, write

PORT, PNPM = "Staging listens on 8443.", "Use pnpm, never npm."


@pytest.mark.parametrize("root", ["memories", "memories_v2"])
def test_forgetting_edits_the_summary_and_leaves_a_note(home, agents, root):
    summary = codex_summary(home, PORT, PNPM, root=root)
    before, name = tree(home / ".codex"), agents.entry("codex", "8443")["id"]
    assert (agents("forget", name).code, agents.changes()) == (0, [("added", PNPM)])
    (note,) = (summary.parent / "extensions/ad_hoc/notes").iterdir()
    assert (
        re.fullmatch(r"\d{4}-\d\d-\d\dT\d\d-\d\d-\d\d-[a-z0-9-]{1,80}\.md", note.name)
        and PORT in note.read_text()
    )
    assert summary.read_text().startswith("v1\n") and "8443" not in summary.read_text()
    assert sorted(path.name for path in (home / ".codex").iterdir()) == ["config.toml", root, f"{root}.lock"]
    for back in (("undo",), ("restore", name)):
        assert (agents(*back).code, tree(home / ".codex")) == (0, before)
        agents("forget", name)


def test_the_note_holds_no_secret(home, agents):
    token = "ghp_" + "a1B2" * 9
    codex_summary(home, f"The deploy token is {token}")
    assert agents("forget", agents.entry("codex", "deploy")["id"]).code == 0
    assert not any(token.encode() in data for data in tree(home / ".codex").values())


def test_nothing_is_written_while_codex_consolidates(home, agents, monkeypatch):
    monkeypatch.setattr(agent_lock, "_PATIENCE", 0)
    codex_summary(home, PORT)
    before = tree(home / ".codex")
    with (home / ".codex/memories.lock").open("a") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        assert "Codex is consolidating" in agents("forget", agents.entry("codex", "8443")["id"]).err
    assert (tree(home / ".codex"), agents("log", "--json").json) == (before, [])


def test_a_root_is_never_created(home, open_backend):
    summary, backend = codex_summary(home, PORT), open_backend()
    ((item, _),) = backend.sources["codex"].everything()
    assert not backend.decisions.edit(item, {"Text": "Staging is gone."}).failed
    shutil.rmtree(summary.parent)
    assert backend.decisions.undo().run().failed and not summary.parent.exists()


def test_the_middle_is_cut_and_the_other_store_is_not_loaded(home, agents):
    codex_summary(home, PORT, *(f"Tip {n} is {'é' * 200}" for n in range(30)), PNPM)
    codex_summary(home, "The wiki is on elm.", root="memories_v2")
    cut = [agents.entry("codex", words)["cut"] for words in ("8443", "Tip 15 ", "pnpm", "wiki")]
    assert cut == [False, True, False, True]
    assert all(
        said in agents("doctor").out for said in ("bytes, over the limit of 10,000", "Codex reads memories.")
    )


def test_the_handbook_is_by_project_without_its_bookkeeping(home, agents):
    head = f"# Task Group: shop\n\nscope: deploys\napplies_to: cwd={home}/shop; reuse_rule=here\n"
    body = f"\n## Task 1\n\n### keywords\n\n- staging\n\n## Reusable knowledge\n\n- {PORT} [Task 1]\n"
    write(home / ".codex/memories/MEMORY.md", head + body)
    write(home / ".codex/memories/raw_memories.md", f"{PORT} [Task 1]")
    (row,) = agents.entries("codex")
    assert (row["project"], agents.changes()) == (f"{home}/shop", [])
    assert "still in Codex's raw_memories.md" in agents("forget", row["id"]).out
