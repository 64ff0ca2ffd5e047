"""Deaths and full disks, at every write to the agents that are found in the home folder."""

import pytest

from reclaw_tui.review.arranging.outline import spot_of
from reclaw_tui.review.arranging.places import Target
from reclaw_tui.review.kinds.base import Options
from reclaw_tui.workflows.arranging import decisions as arranging
from reclaw_tui.workflows.moving import moving
from tests.support.agents import ClaudeProject, HermesHome, codex_summary, gemini_memory
from tests.survival.interrupting import die, fill_disk
from tests.survival.scenes import Scene, decide, furnish, on_changes, undo
from tests.survival.stage import AGENTS, Stage


def first_of(backend, source):
    return next(item for item, _ in backend.sources[source].everything())


def forget(source):
    return lambda backend: backend.decisions.decide("forget", [first_of(backend, source)], Options()).run()


def edit_topic(backend):
    return backend.decisions.edit(
        first_of(backend, "claude-code"), {"Text": "It is 7443.", "Index line": "7443"}
    )


def move(backend):
    item = first_of(backend, "claude-code")
    return moving(backend, item.agent, item.project, str(backend.places.home / AGENTS / "new")).run()


def consolidate(backend):
    """Once all is reviewed, one topic goes and another comes."""
    on_changes("accept")(backend)
    project = ClaudeProject(backend.places.home / AGENTS)
    (project.memory / "port.md").unlink()
    project.index.unlink()
    project.remember("tabs", "Indent with tabs.")


def carry(source, target):
    def action(backend):
        file = next(iter(first_of(backend, target).files))
        index = backend.queues.entries.document_stores[file[0]].index_of(file[1])
        spots, targets = [spot_of(first_of(backend, source))], [Target((file[0], index or file[1]))]
        return arranging.moving(backend, spots, targets, copies=False).run()

    return action


def overfill(backend):
    index = ClaudeProject(backend.places.home / AGENTS).index
    index.write_text("".join(f"## Hall {n}\n- Crates{chr(10) * 90}- Bins\n" for n in range(3)))


def fit(backend):
    fitting = arranging.fitting_of(backend, first_of(backend, "claude-code").files[0])
    return arranging.fitting(backend, fitting, fitting.proposal()).run()


SCENES = {
    "move a topic to Hermes": Scene(carry("claude-code", "hermes")),
    "move an entry to Claude Code": Scene(carry("gemini", "claude-code")),
    "fit an index": Scene(fit, (overfill,)),
    "revert a consolidation": Scene(on_changes("reject"), (consolidate,)),
    **{f"forget in {name}": Scene(forget(name)) for name in ("claude-code", "hermes", "codex", "gemini")},
    **{f"undo in {name}": Scene(undo, (forget(name),)) for name in ("claude-code", "codex")},
    "edit a topic": Scene(edit_topic),
    "move a project": Scene(move),
    "accept a write": Scene(decide("accept", "9aefd751")),
    "undo a write": Scene(undo, (decide("accept", "9aefd751"),)),
    "patch a skill": Scene(decide("accept", "2c0da856")),
}


@pytest.fixture
def furnished(host):
    home = host.root / AGENTS
    ClaudeProject(home).remember("port", "Staging listens on 9443.", "9443")
    ClaudeProject(home, "new").memory.mkdir(parents=True)
    (HermesHome.sample(home / ".hermes").root / "state.db").unlink()
    codex_summary(home, "Use pnpm, never npm.", "Reports are short.")
    gemini_memory(home, home / "wiki", "The wiki is on elm.")
    return furnish(host)


@pytest.mark.parametrize("name", SCENES)
def test_each_decision_is_whole_or_absent(furnished, name):
    action, earlier = SCENES[name]
    with Stage(furnished, *earlier) as stage:
        wholes = stage.wholes(action)
        reached = [wholes.index(stage.restart()) for _ in stage.interruptions(action, die)]
    assert set(reached) == {0, 1}


@pytest.mark.parametrize("name", ["forget in codex", "accept a write", "move a project"])
def test_whenever_the_disk_fills_the_operator_is_told_the_truth(furnished, name):
    def told(backend):
        return (outcome := SCENES[name].action(backend)).summary, bool(outcome.done)

    with Stage(furnished) as stage:
        absent, whole = stage.wholes(SCENES[name].action)
        for said, done in stage.interruptions(told, fill_disk):
            assert stage.restart() == (whole if done or "is recorded" in said else absent), said
