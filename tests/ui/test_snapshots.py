from contextlib import closing
from itertools import chain

import pytest

from reclaw_tui.demo.build import demo_backend
from reclaw_tui.model.detail import Line
from reclaw_tui.storage.settings import Settings
from tests.support import host as sample
from tests.support.console import Operator, console_on
from tests.support.workspace import Workspace

HOSTS = "## Hosts\n- gate-1 is the bastion.\n- The UPS shuts the rack down at 50% battery.\n"
SCENES = {
    "changes": ["0"],
    "changes-fold": ["0", "G", "k", "k"],
    "confirm-revert": ["0", "G", "k", "k", "r"],
    "versions": ["0", "V"],
    "drafts": [*"/fridays", "escape"],
    "markup": [*"/tags", "enter"],
    "sessions": ["2", "j"],
    "open-session": ["2"],
    "conflicts": ["3", "j", "j"],
    "procedures": ["4", *"/billing", "enter"],
    "memory": ["5"],
    "memory-answer": ["5", *"/certbot renewal fails", "enter"],
    "memory-record": ["5", *"/status page", "enter", "j", "j"],
    "suggestions": ["2", "s"],
    "tidy": ["2", *"/wg0", "enter", "t"],
    "capture": ["c", *"Fix: Warm the cache"],
    "confirm-conflict": [*"/flag:conflict", "enter", "a"],
    "episode": ["h"],
    "log": ["a", "R", *"too vague", "enter", "3", "n", "6"],
    "empty": ["6"],
    "unreadable": ["G"],
    "filter": [*"/status:nonsense"],
    "help": ["?"],
    "palette": [":", *"def"],
    "edit": [*"/journald", "enter", "e"],
    "merge": ["4", *"/billing", "enter", "m", "tab"],
    "linked-records": ["2", "G", "enter", "space"],
    "reason": ["R", *"too vague"],
    "defer-until": ["z", *"monday"],
    "confirm-flagged": [*"/flag:risky", "enter", "a"],
    "confirm-bulk": ["*", "a"],
    "skipped": ["*", "a", "y"],
    "overview": ["7"],
    "zoom-list": ["-"],
}


# A small screen shows the most faults. These few are drawn on a large one too.
WIDE = ("conflicts", "procedures", "memory-answer", "overview", "merge", "help")
PICTURES = [*((scene, (80, 24)) for scene in SCENES), *((scene, (120, 40)) for scene in WIDE)]


@pytest.mark.parametrize(("scene", "size"), PICTURES, ids=[f"{scene}-{w}x{h}" for scene, (w, h) in PICTURES])
def test_scene(host, open_backend, snap_compare, reclaw, scene, size):
    if scene == "unreadable":
        host.draft_path(sample.PIN).write_text('{\n  "draft_id": "dra')
    if SCENES[scene][0] == "0":
        ws = Workspace(host.root / "workspace", reclaw)
        ws.reviewed(HOSTS + "- Never restart db-2 during the dump.\n")
        ws.write(HOSTS.replace("50%", "35%") + "\n## Disk swap\n- Bay 3 failed.\n- The spare is in.\n")

    async def play(pilot):
        operator = Operator(pilot)
        await operator.press()
        await operator.until(lambda: not operator.controller.watcher.loading)
        # The detail says more once the transcripts have been read, which the console does in the background.
        list(operator.state.backend.read_logs())
        await operator.press(*SCENES[scene])

    assert snap_compare(console_on(open_backend()), terminal_size=size, run_before=play)


# Of the demo, which has several agents, a repository and a transcript.
DEMO_SCENES = {
    "proposals": ["1"],
    "external": ["0", "G", "k"],
    "rename": ["O", "N"],
    "outline": ["5", "j", "enter", "j"],
    "picker": ["5", "j", "enter", "j", ">"],
    "merge-warnings": ["4", "G", "space", "g", "space", "m"],
}


@pytest.mark.parametrize("scene", DEMO_SCENES)
def test_demo_scene(home, snap_compare, monkeypatch, scene):
    # The name of a folder of Claude Code's, and so an entry's id, has the path of its project in it.
    monkeypatch.setattr("reclaw_tui.review.entries.kinds.detail.muted", lambda text: Line("(where it is)"))

    async def play(pilot):
        operator = Operator(pilot)
        await operator.press()
        await operator.until(lambda: not operator.controller.watcher.loading)
        # The console does these in the background, where they would race with the picture.
        backend = operator.state.backend
        list(backend.check_truth())
        list(backend.in_turns(chain(backend.memory.refresh(backend.memory.chosen()), backend.memory.audit())))
        await operator.press(*DEMO_SCENES[scene])

    with closing(demo_backend(home / "demo", Settings())) as backend:
        assert snap_compare(console_on(backend), terminal_size=(80, 24), run_before=play)
