"""A secret goes every way that text can go through reclaw, and is then in no byte that reclaw wrote."""

import hashlib
from contextlib import closing

import pytest

from reclaw_tui.review.backend import Backend
from reclaw_tui.review.finding.query import Query
from reclaw_tui.review.kinds.base import Options
from reclaw_tui.storage.discovery.search import discover
from reclaw_tui.storage.disk import files
from reclaw_tui.storage.settings import load_settings
from reclaw_tui.workflows.opening import start
from tests.support.agents import ClaudeProject, tree, write
from tests.survival.interrupting import KILLED, die, in_child

TOKEN = "ghp_" + hashlib.sha256(b"every path").hexdigest()[:36]
CLEAN = "## Hosts\n- The bastion is gate-1.\n"
LINE = f"- The deploy token is {TOKEN} for now.\n"


def die_while_reverting():
    files.put = lambda *_: die()
    with closing(Backend(discover(), load_settings())) as backend:
        start(backend)
        backend.catch_up()
        backend.decisions.decide("reject", backend.items("changes", Query()), Options()).run()


def test_keeping_redacts_unless_the_secret_is_kept_on_purpose(ws):
    ws.write(CLEAN + LINE)
    name = ws.id_of("deploy")
    assert ws("accept", name).code == 1
    assert (ws("accept", "--force", name).code, TOKEN in ws.read()) == (0, False)
    assert (ws("undo").code, ws("accept", "--keep-secret", name).code, ws.read()) == (0, 0, CLEAN + LINE)


def test_it_is_scrubbed_also_after_it_left_its_file(ws, home):
    (shop := ClaudeProject(home)).remember("port", "Staging listens on 9443.")
    ws.reviewed(CLEAN)
    ws.write(CLEAN + LINE)
    topic = shop.remember("token", LINE)
    name = next(row["id"] for row in ws.waiting() if row["agent"] == "notes")
    for words in (["accept", "--keep-secret", name], ["blame", name], ["undo"], ["reject", name], ["undo"]):
        assert ws(*words).code == 0
    for words in (["recall", "deploy token"], ["search", "deploy token"], ["diff"], ["audit"], ["status"]):
        ws(*words)
    ws("--workspace", ws.root, "queue", "changes")
    ws.write(f"{CLEAN}- Reports are short.\n{LINE}")
    assert ws("accept", "--keep-secret", name).code == 0
    write(topic, "Nothing here.\n")
    ws.write(LINE + CLEAN)
    ws("accept", "--keep-secret", "--file", home)
    ws.write(CLEAN)
    assert in_child(die_while_reverting) == KILLED
    assert any(TOKEN in path.read_text() for path in home.rglob(".reclaw-*.tmp"))
    ws("status")
    ws.write(CLEAN)
    assert ws("scrub", name, "--yes").code == 0
    assert [path for path, content in tree(home).items() if TOKEN[4:].encode() in content] == []
    assert ws("doctor", "--json").json["problems"] == []


@pytest.mark.parametrize("by_hand", [False, True])
def test_a_secret_in_a_heading_is_scrubbed_by_the_entry_that_showed_it(ws, home, by_hand):
    ws.reviewed(CLEAN)
    ws.write(f"{CLEAN}\n## Token {TOKEN}\n- It deploys the shop.\n")
    name = ws.id_of("deploys")
    ws.write(CLEAN) if by_hand else ws("accept", "--force", name)
    assert ws("scrub", name, "--yes").code == 0
    assert [path for path, content in tree(home).items() if TOKEN.encode() in content] == []
