"""What import-linter's contracts cannot say."""

import re
import subprocess
import sys
from graphlib import TopologicalSorter
from pathlib import Path

import grimp
import pytest
import textual

import reclaw_tui.sources
from reclaw_tui.review import registry
from reclaw_tui.storage.discovery.systems import SYSTEMS, System
from tests.support.workspace import Workspace

PACKAGE = Path(reclaw_tui.__file__).parent
TOKEN = "ghp_" + "a1B2" * 9


def test_no_modules_import_each_other_in_a_circle():
    graph = grimp.build_graph("reclaw_tui", cache_dir=None)
    imports = {module: graph.find_modules_directly_imported_by(module) for module in graph.modules}
    assert len(list(TopologicalSorter(imports).static_order())) == len(imports)


@pytest.mark.parametrize("modules", ["cli.console ui.terminal.app", "cli.agent.hook", "cli.invocation"])
def test_what_must_start_quickly_imports_neither_the_journal_nor_the_flags(modules):
    imports = ", ".join(f"reclaw_tui.{name}" for name in modules.split())
    loaded = subprocess.check_output([sys.executable, "-c", f"import sys, {imports}; print(*sys.modules)"])
    assert {b"reclaw_tui.journal.writer", b"reclaw_tui.signals.flags"}.isdisjoint(loaded.split())


@pytest.mark.parametrize("name", ["backboard", "omegaclaw", "remnic", "totalreclaw", "openclaw"])
def test_the_journal_names_no_system(name):
    assert [path.name for path in PACKAGE.glob("journal/*.py") if name in path.read_text().lower()] == []


@pytest.mark.parametrize(
    ("name", "owner"),
    [
        *(
            (name, "app.py")
            for name in ("_exit", "_fatal_error", "_exception", "_return_code", "_handle_exception")
        ),
        *((name, "driver.py") for name in ("_loop", "_app")),
        *((name, "drivers/linux_driver.py") for name in ("_file", "_xterm_parser")),
        ("_cursor_offset", "widgets/_input.py"),
    ],
)
def test_a_private_name_of_textuals_still_exists(name, owner):
    used = re.compile(rf"\b{name}\b")
    assert used.search((Path(textual.__file__).parent / owner).read_text())
    assert any(used.search(path.read_text()) for path in PACKAGE.glob("ui/terminal/*.py"))


def test_the_docs_recipe_gives_a_whole_source(home, reclaw, tmp_path, monkeypatch):
    page = (PACKAGE.parent / "docs/development.md").read_text().partition("## Adding a source")[2]
    module, line = re.findall(r"```(?:python|text)\n(.*?)```", page, re.DOTALL)[:2]
    (tmp_path / "notebook.py").write_text(module)
    monkeypatch.setattr("reclaw_tui.sources.__path__", [*reclaw_tui.sources.__path__, str(tmp_path)])
    monkeypatch.setattr(registry, "SYSTEMS", [*SYSTEMS, *eval(line, {"System": System})])
    ws = Workspace(home / ".notebook", reclaw)
    ws.write(text := f"- Otters float.\n- The key is {TOKEN}\n")
    otters, key = (row["id"] for row in ws("list", "--filter", "source:notebook", "--json").json)
    assert [row["id"] for row in ws("search", "otters", "--json").json] == [otters]
    assert [row["id"] for row in ws.waiting()] == [otters, key]
    assert (ws("edit", otters, "--text", "Otters dive.").code, ws.read()[:14]) == (0, "- Otters dive.")
    assert (ws("undo").code, ws.read()) == (0, text)
    assert ws("scrub", key, "--yes").code == 0 and TOKEN not in ws.read()
