"""What import-linter's contracts cannot say."""

import re
from graphlib import TopologicalSorter
from pathlib import Path

import grimp
import pytest
from textual.app import App
from textual.drivers import linux_driver
from textual.widgets import Input

import reclaw_tui
from reclaw_tui.review import registry
from reclaw_tui.ui.terminal import driver
from tests.support.workspace import Workspace

PACKAGE = Path(reclaw_tui.__file__).parent
TOKEN = "ghp_" + "a1B2" * 9


def test_no_modules_import_each_other_in_a_circle():
    graph = grimp.build_graph("reclaw_tui", cache_dir=None)
    imports = {module: graph.find_modules_directly_imported_by(module) for module in graph.modules}
    assert len(list(TopologicalSorter(imports).static_order())) == len(imports)


@pytest.mark.parametrize("name", ["backboard", "omegaclaw", "remnic", "totalreclaw", "openclaw"])
def test_the_journal_names_no_system(name):
    assert [path.name for path in PACKAGE.glob("journal/*.py") if name in path.read_text().lower()] == []


def test_textuals_private_names_still_exist():
    app = App()
    used = {
        app: ("_exit", "_fatal_error", "_exception", "_return_code", "_handle_exception"),
        linux_driver.LinuxDriver: ("_sigcont_application",),
        Input: ("_cursor_offset",),
    }
    assert [name for owner, names in used.items() for name in names if not hasattr(owner, name)] == []
    own = Path(driver.__file__).read_text()
    theirs = (
        Path(linux_driver.__file__).read_text()
        + Path(linux_driver.__file__).parents[1].joinpath("driver.py").read_text()
    )
    for name in ("_file", "_loop", "_app", "_must_signal_resume"):
        assert f"self.{name}" in own and re.search(rf"self\.{name}\b[^=\n]* = ", theirs), name


def test_the_docs_recipe_gives_a_whole_source(home, reclaw, tmp_path, monkeypatch):
    page = (PACKAGE.parent / "docs/development.md").read_text().partition("## Adding a source")[2]
    module, line = re.findall(r"```python\n(.*?)```", page, re.DOTALL)[:2]
    (tmp_path / "notebook.py").write_text(module)
    monkeypatch.setattr("reclaw_tui.sources.__path__", [*reclaw_tui.sources.__path__, str(tmp_path)])
    monkeypatch.setattr(registry, "SOURCES", [*registry.SOURCES, line.strip().strip('",')])
    ws = Workspace(home / ".notebook", reclaw)
    ws.write(text := f"- Otters float.\n- The key is {TOKEN}\n")
    otters, key = (row["id"] for row in ws("list", "--filter", "source:notebook", "--json").json)
    assert [row["id"] for row in ws("search", "otters", "--json").json] == [otters]
    assert [row["id"] for row in ws.waiting()] == [otters, key]
    assert (ws("edit", otters, "--text", "Otters dive.").code, ws.read()[:14]) == (0, "- Otters dive.")
    assert (ws("undo").code, ws.read()) == (0, text)
    assert ws("scrub", key, "--yes").code == 0 and TOKEN not in ws.read()
