"""Memory is set against the history of its project's code."""

import shutil

import pytest

from reclaw_tui.storage import git
from reclaw_tui.workflows.renaming import Renaming
from tests.support.agents import tree, write
from tests.support.console import in_event_loop, operating
from tests.support.repository import CodedProject, dated

KILN = "import os\n\nPEAK_HEAT = 1200\n\n\ndef fire_kiln(load):\n    return os.glaze_batch(load, PEAK_HEAT)\n"
BEFORE, AFTER = "2026-11-01", "2026-12-01"
SCRIPTS = '{"scripts": {\n"%s": "node a.js",\n"lint": "x"\n}}\n'


@pytest.fixture
def project(home):
    project = CodedProject(home)
    files = {"src/kiln.py": KILN, "src/old/wheel.py": "SPEED = 3\n", "package.json": SCRIPTS % "bake:all"}
    project.commit(BEFORE, files | {"Makefile": "trim:\n\techo 1\n", "keys.local": "x\n"})
    return project


@pytest.fixture
def gone(agents):
    def found():
        rows = (row for row in agents("audit", "--json").json if "outdated" in row["flags"])
        return sorted((one["name"], one["now"]) for row in rows for one in row["gone"])

    return found


def test_each_sort_of_name_is_followed_to_its_new_one_or_its_end(project, agents, gone):
    project.remember(
        "a", "The loop is in `kiln.py`.\nIts wheel is in old/wheel.py, and all that is in src/old/."
    )
    project.remember("b", "PEAK_HEAT is the limit of `fire_kiln()`. It calls os.glaze_batch.")
    project.remember("c", "Before a release, npm run bake:all and `make trim`. Just make trim lines.")
    commit = project.commit(
        AFTER,
        {
            **{"src/old/wheel.py": None, "src/new/wheel.py": "SPEED = 3\n", "Makefile": "all:\n\techo 2\n"},
            **{"src/kiln.py": "TOP_HEAT = 1200\n", "package.json": SCRIPTS % "bake"},
        },
    )
    project.commit(
        "2026-12-02", {"src/kiln.py": "MOST_HEAT = 1200\n", "CHANGELOG.md": "PEAK_HEAT is gone.\n"}
    )
    assert gone() == [
        ("PEAK_HEAT", None),
        ("bake:all", "bake"),
        ("fire_kiln", None),
        ("old/wheel.py", "new/wheel.py"),
        ("src/old", "src/new"),
        ("trim", None),
    ]
    (row,) = (row for row in agents("audit", "--json").json if "wheel" in row["text"])
    assert {(one["line"], one["commit"]) for one in row["gone"]} == {(10, commit)}
    assert f"is now new/wheel.py. It was renamed by {commit[:7]}" in (shown := agents("show", row["id"]).out)
    assert "“Its wheel is in old/wheel.py, and all that is in src/old/.”" in shown


def test_a_name_is_followed_through_two_renames(project, gone):
    project.remember("a", "PEAK_HEAT is the limit.")
    project.commit(AFTER, {"src/kiln.py": KILN.replace("PEAK_", "TOP_")})
    project.commit("2026-12-02", {"src/kiln.py": KILN.replace("PEAK_", "MOST_")})
    assert gone() == [("PEAK_HEAT", "MOST_HEAT")]


@pytest.mark.parametrize(
    "said",
    [
        "The plan is to add src/press.py, with PRESS_FORCE.",
        "PEAK_HEAT was the limit until the rewrite.",
        "Set PEAK_HEAT, which the new code calls TOP_HEAT.",
        "~~Set PEAK_HEAT first.~~",
        "Your keys are in keys.local.",
        "See https://example.org/src/old/wheel.py and /etc/passwd and ../../wheel.py",
    ],
)
def test_what_is_no_stale_name_is_left_alone(project, gone, said):
    project.remember("a", said)
    changes = {"src/kiln.py": KILN.replace("PEAK_", "TOP_"), "src/old/wheel.py": None}
    project.commit(AFTER, changes | {"keys.local": None, ".gitignore": "*.local\n"})
    assert gone() == []


def test_a_line_goes_by_its_commit_and_not_by_the_time_of_its_file(project, gone):
    project.commit("2026-11-02", {"CLAUDE.md": "- The wheel is src/old/wheel.py\n"})
    project.commit("2026-11-03", {"src/old/wheel.py": None, "src/kiln.py": ""})
    project.commit("2026-11-04", {"CLAUDE.md": "- The wheel is src/old/wheel.py\n- Tune PEAK_HEAT\n"})
    dated(project.folder / "CLAUDE.md", "2026-12-20")
    project.remember("later", "Tune PEAK_HEAT.")
    assert gone() == [("src/old/wheel.py", None)]


def test_without_a_history_there_is_no_flag(project, gone):
    project.remember("a", "PEAK_HEAT is the limit.")
    project.commit(AFTER, {"src/kiln.py": ""})
    shutil.rmtree(project.folder / ".git")
    project.git("init", "-q")
    assert gone() == []


def test_git_runs_again_only_for_a_new_commit_or_new_words(project, gone, monkeypatch):
    project.remember("a", "PEAK_HEAT is the limit.")
    assert gone() == []
    with monkeypatch.context() as patched:
        patched.setattr(git, "output_of", None)
        assert gone() == []
    project.commit(AFTER, {"src/kiln.py": ""})
    assert gone() == [("PEAK_HEAT", None)]
    project.topic("a", "There is no limit.")
    assert gone() == []


def test_no_setting_of_the_repository_runs_a_command_and_nothing_is_written(project, gone, home):
    project.remember("a", "PEAK_HEAT is in src/old/wheel.py.")
    project.commit(
        AFTER, {"src/kiln.py": "", "src/old/wheel.py": None, ".gitattributes": "* diff=x filter=x\n"}
    )
    script = write(home / "script", f"#!/bin/sh\ntouch {home}/ran\n")
    script.chmod(0o755)
    settings = (
        "core.fsmonitor core.pager diff.external diff.x.textconv diff.x.command filter.x.clean gpg.program"
    )
    for name in settings.split():
        project.git("config", name, str(script))
    before = tree(project.folder)
    assert len(gone()) == 2
    assert not (home / "ran").exists() and tree(project.folder) == before


def test_a_rename_leaves_other_peoples_names_and_the_past_alone(project, open_backend):
    others = "See https://a.example/src/kiln.py, ~/b/src/kiln.py or lib/src/kiln.py. It was src/kiln.py too."
    topic = project.remember("a", f"Edit ./src/kiln.py now.\n{others}")
    project.commit(AFTER, {"src/kiln.py": None, "src/oven.py": KILN})
    list((backend := open_backend()).check_code())
    Renaming(backend, backend.current(f"note:{next(iter(backend.context.truth.gone))}")).job().run()
    assert topic.read_text().endswith(f"Edit ./src/oven.py now.\n{others}\n")


def test_an_operator_can_say_that_it_is_still_true(project, agents, gone):
    project.remember("a", "PEAK_HEAT is the limit, in wheel.py.")
    project.commit("2027-06-01", {"src/kiln.py": ""})
    assert (agents("revalidate", agents.entry("claude-code", "limit")["id"]).code, gone()) == (0, [])
    project.commit(AFTER, {"src/old/wheel.py": None})
    assert gone() == [("wheel.py", None)]
    assert (agents("undo").code, len(gone())) == (0, 2)


@in_event_loop
async def test_one_key_renames_it_in_every_entry_and_reviews_none(project, agents, open_backend):
    project.remember("a", "PEAK_HEAT is the limit, and PEAK_HEAT_LOG its log.", hook="about PEAK_HEAT")
    agents.keep_all()
    project.remember("b", "Lower PEAK_HEAT before fire_kiln() in winter.")
    project.commit(AFTER, {"src/kiln.py": KILN.replace("PEAK_", "TOP_")})
    project.commit("2026-12-02", {"src/kiln.py": "TOP_HEAT = 1200\n"})
    before = tree(project.memory)
    async with operating(open_backend()) as operator:
        await operator.sees("2 outdated")
        await operator.press("O")
        await operator.sees("outdated PEAK_HEAT+")
        await operator.press("N")
        await operator.sees("Rename PEAK_HEAT to TOP_HEAT in 3 entries?")
        await operator.press("y")
        assert "TOP_HEAT is the limit, and PEAK_HEAT_LOG" in (project.memory / "a.md").read_text()
        assert "about TOP_HEAT" in project.index.read_text()
    assert agents.changes() == [("added", "Lower TOP_HEAT before fire_kiln() in winter.")]
    assert [one["name"] for one in agents.waiting()[0]["gone"]] == ["fire_kiln"]
    assert (agents("undo").code, tree(project.memory)) == (0, before)


def test_a_rename_takes_in_the_heading_above(project, open_backend):
    project.commit(
        "2026-11-02", {"CLAUDE.md": "## On src/kiln.py\n\n- Edit src/kiln.py.\n- Lint src/kiln.py.\n"}
    )
    project.commit(AFTER, {"src/kiln.py": None, "src/oven.py": KILN})
    project.remember("a", "Owls hoot.")
    list((backend := open_backend()).check_code())
    Renaming(backend, backend.current(f"note:{next(iter(backend.context.truth.gone))}")).job().run()
    assert (project.folder / "CLAUDE.md").read_text().count("src/oven.py") == 3
