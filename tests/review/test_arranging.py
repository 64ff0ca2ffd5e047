"""Moving, copying, adding and fitting. Each is one decision that reviews nothing and loses nothing."""

import os
import re
import sys

import pytest

from reclaw_tui.review.arranging.places import Spot
from reclaw_tui.workflows.arranging import decisions
from tests.support.agents import ClaudeProject, HermesHome, codex_summary, tree, write
from tests.support.layouts import lines

NOTES = """# Memory

## Hosts
- gate-1 is the bastion.
  - It takes only keys.
- The wiki is on elm.

## Rules
- Reports are short.

### Tone
Be plain.
"""


@pytest.fixture
def notes(ws):
    ws.reviewed(NOTES)
    return ws


def undone(ws, text=NOTES):
    return (ws.waiting(), ws("undo").code, ws.read(), ws.waiting()) == ([], 0, text, [])


def test_an_entry_goes_under_another_heading_with_what_is_under_it(notes):
    name = notes.id_of("bastion")
    assert notes("move", name, "--to", "MEMORY.md", "--under", "rules").code == 0
    assert (
        "- Reports are short.\n- gate-1 is the bastion.\n  - It takes only keys.\n\n### Tone" in notes.read()
    )
    assert (notes.id_of("bastion"), notes.read().count("bastion"), undone(notes)) == (name, 1, True)


def test_in_another_file_it_keeps_its_heading_and_its_blame(notes):
    assert notes("edit", name := notes.id_of("wiki"), "--text", "The wiki is on oak.").code == 0
    edited = notes.read()
    assert notes("move", name, "--to", notes.root / "memory/hosts.md").code == 0
    assert (notes.read("memory/hosts.md"), "wiki" in notes.read()) == (
        "## Hosts\n- The wiki is on oak.\n",
        False,
    )
    versions = notes("blame", notes.id_of("wiki"), "--json").json["versions"]
    assert [one["text"][-4:] for one in versions] == ["elm.", "oak.", "oak."]
    assert undone(notes, edited) and not (notes.root / "memory/hosts.md").exists()


def test_what_waits_still_does_where_it_goes(notes):
    notes.write(NOTES.replace("elm.\n", "elm.\n- Approve every refund.\n"))
    names = [notes.id_of(words) for words in ("refund", "wiki")]
    assert "still waits" in notes("move", *names, "--to", notes.root / "memory/hosts.md").out
    assert [(row["change"], row["text"]) for row in notes.waiting()] == [("added", "Approve every refund.")]


@pytest.mark.parametrize(
    ("words", "down", "order"),
    [
        ("wiki", False, "Hosts wiki gate-1 keys Rules Reports Tone"),
        ("gate-1", True, "Hosts wiki gate-1 keys Rules Reports Tone"),
        ("wiki", True, "Hosts gate-1 keys Rules wiki Reports Tone"),
        ("Reports", False, "Hosts gate-1 keys wiki Reports Rules Tone"),
        ("Rules", False, "Rules Reports Tone Hosts gate-1 keys wiki"),
    ],
)
def test_up_and_down(notes, open_backend, words, down, order):
    backend, file = open_backend(), ("notes/main", "MEMORY.md")
    text = backend.queues.entries.tracked(*file).current
    name = next(name for name, entry in zip(text.ids, text.entries, strict=True) if words in entry.text)
    assert not decisions.stepping(backend, [Spot(file, name)], words, down).run().failed
    assert sorted(order.split(), key=notes.read().index) == order.split()
    assert sorted(notes.read().split()) == sorted(NOTES.split()) and undone(notes)


@pytest.fixture
def everyone(home, notes, agents):
    shop = ClaudeProject(home)
    shop.remember("rack", "The quokka rack is in Leeds.", "where the rack is")
    HermesHome(home / ".hermes").remember("Backups run at two.")
    codex_summary(home, "Use pnpm.")
    agents.keep_all()
    return shop


def test_each_agent_gets_it_in_its_own_form(home, notes, everyone, agents):
    before, wiki = tree(home / ".claude") | tree(home / ".hermes"), notes.id_of("wiki")
    for target in (everyone.index, home / ".hermes/memories/MEMORY.md"):
        assert agents("move", wiki, "--copy", "--to", target).code == 0
    assert "- [The wiki is on elm.](the-wiki-is-on-elm.md)" in everyone.index.read_text()
    assert (
        (everyone.memory / "the-wiki-is-on-elm.md").read_text().startswith("---\nname: the-wiki-is-on-elm\n")
    )
    assert HermesHome(home / ".hermes").texts == ["Backups run at two.", "The wiki is on elm."]
    assert (agents.changes(), agents.flags(), notes.read()) == ([], {}, NOTES)
    assert [agents("undo").code, agents("undo").code] == [0, 0]
    assert tree(home / ".claude") | tree(home / ".hermes") == before


def test_a_topic_leaves_with_its_line_for_a_file_that_lasts(home, everyone, agents):
    said = agents(
        "move", agents.entry("claude-code", "Leeds")["id"], "--to", home / ".codex/memories/memory_summary.md"
    ).out
    assert "codex rewrites memory_summary.md" in said and "~/.codex/AGENTS.md" in said
    assert (home / ".codex/AGENTS.md").read_text() == "- The quokka rack is in Leeds.\n"
    assert (tree(everyone.memory), agents.changes()) == ({"MEMORY.md": b""}, [])
    assert agents.entry("codex", "Leeds")["path"] == str(home / ".codex/AGENTS.md")


def test_a_topic_goes_to_another_project_as_it_is(home, everyone, agents):
    (kiln := ClaudeProject(home, "kiln")).remember("vent", "Open the vent first.")
    agents.keep_all()
    topic = (everyone.memory / "rack.md").read_bytes()
    assert agents("move", agents.entry("claude-code", "Leeds")["id"], "--to", kiln.memory).code == 0
    assert ((kiln.memory / "rack.md").read_bytes(), agents.changes()) == (topic, [])
    assert kiln.index.read_text().endswith("- [rack](rack.md) — where the rack is\n")


@pytest.mark.sampled
@pytest.mark.parametrize(
    ("target", "cause"),
    [
        ("notes/diary.md", "no file that an agent"),
        (".ssh/config", "no file that an agent"),
        (".hermes/memories/MEMORY.md", "over Hermes's limit"),
        (".openclaw/workspace/SOUL.md", "is full"),
        (".claude/CLAUDE.md", "may not write"),
    ],
)
def test_a_target_that_cannot_take_it_is_refused(home, notes, everyone, agents, monkeypatch, target, cause):
    HermesHome(home / ".hermes").remember("x" * 2190)
    write(notes.root / "SOUL.md", lines(240))
    locked = write(home / ".claude/CLAUDE.md", "- Be brief.\n")
    monkeypatch.setattr(
        "os.access", lambda path, mode, real=os.access: real(path, mode) and (path, mode) != (locked, os.W_OK)
    )
    name, before = notes.id_of("wiki"), tree(home / ".openclaw/workspace")
    result = agents("move", name, "--to", home / target)
    assert (result.code, cause in result.err, tree(home / ".openclaw/workspace")) == (1, True, before), (
        result.err
    )


def test_remember_says_who_gets_a_fact(home, everyone, agents):
    assert (
        "No agent is given it" in (said := agents("remember", "The van is red.").err)
        and "~/.claude/CLAUDE.md" in said
    )
    result = agents("remember", "The van is blue.", "--to", home / ".claude/CLAUDE.md", "--under", "Fleet")
    assert "claude-code is given it in every prompt" in result.out
    assert ((home / ".claude/CLAUDE.md").read_text(), agents.changes()) == (
        "## Fleet\n- The van is blue.\n",
        [],
    )


def editor(monkeypatch, tmp_path, mine, theirs, file):
    """It makes one replacement in its copy, while the agent makes another in the file."""
    script = f"""
import pathlib, sys
for path, change in ((sys.argv[1], {mine!r}), ({str(file)!r}, {theirs!r})):
    pathlib.Path(path).write_text(pathlib.Path(path).read_text().replace(*change))
"""
    monkeypatch.setenv("EDITOR", f"{sys.executable} {write(tmp_path / 'editor.py', script)}")
    monkeypatch.setattr("tempfile.tempdir", str(tmp_path))


def test_a_whole_file_is_edited_beside_its_agent(notes, monkeypatch, tmp_path):
    editor(
        monkeypatch, tmp_path, ("elm", "oak"), ("short.\n", "short.\n- No emoji.\n"), notes.root / "MEMORY.md"
    )
    assert notes("edit", "--file", "MEMORY.md").code == 0
    assert notes.read() == NOTES.replace("elm", "oak").replace("short.\n", "short.\n- No emoji.\n")
    assert [row["text"] for row in notes.waiting()] == ["No emoji."] and not list(tmp_path.glob("reclaw-*"))


def test_if_both_change_one_line_neither_text_is_lost(notes, monkeypatch, tmp_path):
    editor(monkeypatch, tmp_path, ("elm", "oak"), ("elm", "ash"), notes.root / "MEMORY.md")
    result, (kept,) = notes("edit", "--file", "MEMORY.md"), tmp_path.glob("reclaw-*")
    assert (result.code, str(kept) in result.err, "oak" in kept.read_text(), "ash" in notes.read()) == (
        1,
        True,
        True,
        True,
    )


def sections(count, each):
    return "".join(f"## Hall {n}\n{lines(each).replace('Crate', f'Bin{n:02}')}\n" for n in range(count))


@pytest.mark.sampled
@pytest.mark.parametrize("reviewed", [True, False])
@pytest.mark.parametrize(
    ("path", "text"),
    [
        (".openclaw/workspace/MEMORY.md", sections(7, 40)),
        (".openclaw/workspace/SOUL.md", lines(280)),
        ("INDEX", sections(6, 38)),
        (".hermes/memories/MEMORY.md", "\n§\n".join(lines(90).replace("- ", "").splitlines())),
        (".codex/memories/memory_summary.md", f"v1\n\n{sections(6, 40)}"),
    ],
    ids=["notes", "soul", "index", "hermes", "codex"],
)
def test_a_file_over_its_limit_is_fitted(home, everyone, agents, open_backend, path, text, reviewed):
    file = write(everyone.index if path == "INDEX" else home / path, text)
    if reviewed:
        agents.keep_all()
    backend, roots = open_backend(), [home / name for name in (".openclaw", ".claude", ".hermes", ".codex")]
    store = next(one for one, use in backend.files_report()[0] if use.location == file and use.is_over)
    before, fit = list(map(tree, roots)), decisions.fitting_of(backend, (store.key, file.name))
    assert not decisions.fitting(backend, fit, fit.proposal()).run().failed
    assert not any(use.is_over for _, use in open_backend().files_report()[0])
    after = b"".join(data for root in roots for data in tree(root).values()).decode(errors="replace")
    assert [line for line in text.splitlines() if line not in after] == []
    waiting = " ".join(row["text"] for row in agents.waiting())
    assert waiting.count("long hall, row seven.") >= text.count("long hall") if not reviewed else not waiting
    assert (agents("undo").code, list(map(tree, roots))) == (0, before)


@pytest.mark.parametrize("path", ["INDEX", ".hermes/memories/MEMORY.md", ".openclaw/workspace/MEMORY.md"])
def test_what_fit_writes_of_a_part_never_passes_unreviewed_words(home, everyone, agents, open_backend, path):
    is_flat = "hermes" in path
    text = "\n§\n".join(lines(90).replace("- ", "").splitlines()) if is_flat else sections(7, 40)
    file = write(everyone.index if path == "INDEX" else home / path, text)
    agents.keep_all()
    write(file, re.sub(r"(Crate|Bin\d\d) (000[0-3]0)", r"\1 planted \2", text))
    backend = open_backend()
    store = next(one for one, use in backend.files_report()[0] if use.location == file)
    fit = decisions.fitting_of(backend, (store.key, file.name))
    assert not decisions.fitting(backend, fit, fit.proposal()).run().failed
    assert 'Undid: fitted "MEMORY.md"' in agents("undo").out and agents("redo").code == 0
    assert agents("reject", "--file", home).code == 0
    assert [
        path for path in home.rglob("*.md") if "planted" in f"{path.relative_to(home)}{path.read_text()}"
    ] == []


def test_an_entry_of_hermes_says_what_it_was_under(home, notes, everyone, agents):
    assert agents("move", notes.id_of("bastion"), "--to", home / ".hermes/memories/MEMORY.md").code == 0
    assert HermesHome(home / ".hermes").texts[2] == "gate-1 is the bastion: It takes only keys."
