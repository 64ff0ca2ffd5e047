import json
from concurrent.futures import ThreadPoolExecutor

import pytest

from reclaw_tui.agent.hooks.live_sessions import LiveSessions, captures
from reclaw_tui.recall.agent_block import END, START
from reclaw_tui.sources.openclaw.gateway.hook_events import HookEvent
from reclaw_tui.storage.discovery.search import discover
from reclaw_tui.storage.settings import load_settings
from tests.agent.hooks.events import KEY, buffer_path, buffered, install_totalreclaw, said
from tests.support.host import BUFFER, write_settings

LATER = "2026-12-01T14:00:01.000Z"


def sessions():
    return LiveSessions(discover(), load_settings())


def hear(*arguments, **fields):
    sessions().hear(HookEvent.parse(json.dumps(said(*arguments, **fields)).encode()))


def summaries():
    drafts = (json.loads(path.read_text()) for path in discover().drafts.path.glob("*.json"))
    return [(draft["status"], draft["session_summary"]["goal"]) for draft in drafts]


def call(name, **arguments):
    return {"type": "toolCall", "id": "call_1234", "name": name, "arguments": arguments}


def test_a_buffer_has_the_plugins_shape(host):
    hear("Why is the export failing?")
    hear([{"type": "text", "text": "Checking."}, call("exec", command="cat /etc/export.conf")], "assistant")
    hear("port = 9", "toolResult")
    assert list(buffered()) == list(buffered(BUFFER))
    assert buffered()["goal"] == "user Why is the export failing?"
    assert buffered()["texts"] == ["user\nWhy is the export failing?", "assistant\nChecking."]
    assert (buffered()["commands"], buffered()["files"]) == (["cat /etc/export.conf"], ["/etc/export.conf"])


def test_secrets_and_recalled_text_are_left_out():
    write_settings('[flags]\nsecret = ["acme-[0-9]+"]\n')
    token = "ghp_" + "a1B2" * 9
    hear(f"{START}\n- trc_1 [decision] Use the quokka\n{END}\n\nDeploy with {token} and acme-771")
    hear([call("exec", command=f"git clone https://{token}@example.com/a")], "assistant")
    hear([call("reclaw_recall", query="quokka")], "assistant")
    hear("Use the quokka", "toolResult", toolName="reclaw_recall")
    hear("Use the quokka", "assistant", provider="openclaw")
    assert not any(word in buffer_path().read_text() for word in (token, "acme-771", "quokka"))
    assert buffered()["texts"][0].startswith("user\nDeploy with [REDACTED")


def test_heartbeats_commands_and_cron_jobs_are_no_conversation():
    hear("Read HEARTBEAT.md if it exists.")
    hear("All disks are fine.", "assistant")
    hear("/new")
    hear("Check the backups.", key="agent:main:cron:nightly")
    assert not discover().buffers.path.exists()
    hear("/var is full")
    hear("Looking at it.", "assistant")
    assert buffered()["texts"] == ["user\n/var is full", "assistant\nLooking at it."]


def test_a_full_buffer_is_closed_and_the_work_goes_on_under_its_goal():
    hear("Move the queue.")
    for number in range(24):
        hear(f"Step {number} ran.", "assistant")
    assert summaries() == [("pending", "Move the queue.")]
    assert (buffered()["goal"], buffered()["texts"]) == ("user Move the queue.", ["assistant\nStep 23 ran."])


def test_an_idle_buffer_is_closed_by_its_next_message_or_by_another_sessions(monkeypatch):
    hear("Move the queue.")
    hear("Renew the certificate.", key="other")
    sessions().close_idle()
    assert summaries() == []
    monkeypatch.setenv("RECLAW_NOW", LATER)
    hear("Resize the disk.")
    sessions().close_idle()
    assert sorted(summaries()) == [("pending", "Move the queue."), ("pending", "Renew the certificate.")]
    assert buffered()["texts"] == ["user\nResize the disk."]
    assert not buffer_path("other").exists()


def test_greetings_leave_no_draft_and_a_repeated_close_no_second_one():
    reset = HookEvent({}, {"sessionKey": KEY})
    hear("Hello")
    sessions().reset(reset)
    assert (summaries(), buffer_path().exists()) == ([], False)
    hear("Move the queue.")
    content = buffer_path().read_bytes()
    sessions().reset(reset)
    buffer_path().write_bytes(content)
    sessions().reset(reset)
    assert len(summaries()) == 1


def test_unknown_keys_and_damaged_buffers_survive():
    hear("One.")
    buffer_path().write_text("\ufeff" + json.dumps({**buffered(), "theirs": 1}))
    hear("Two.")
    assert (buffered()["theirs"], len(buffered()["texts"])) == (1, 2)
    buffer_path().write_text('{"texts": ["cut')
    hear("Three.")
    assert buffered()["texts"] == ["user\nThree."]
    assert [path.read_text() for path in buffer_path().parent.glob("damaged-*")] == ['{"texts": ["cut']


def test_twenty_writers_lose_nothing(host):
    with ThreadPoolExecutor(20) as pool:
        list(pool.map(hear, (f"Message {number}." for number in range(20))))
    assert len(buffered()["texts"]) == 20


@pytest.mark.parametrize(
    ("off", "expected"), [("enableAutoCapture", False), ("enableAutoRecall", True), ("enabled", False)]
)
def test_the_switches_are_independent(host, off, expected):
    (host.root / "openclaw.json").write_text(json.dumps({"plugins": {"totalreclaw": {off: False}}}))
    assert captures(discover(), load_settings()) is expected


@pytest.mark.parametrize(
    ("new_gateway", "entry", "manifest", "ours"),
    [
        (False, {}, {}, False),
        (True, {}, {}, True),
        (True, {}, {"activation": {"onStartup": True}}, False),
        (True, {"hooks": {"allowConversationAccess": True}}, {}, False),
    ],
)
def test_capture_is_left_to_a_totalreclaw_that_is_loaded(host, new_gateway, entry, manifest, ours):
    install_totalreclaw(host.root, entry, **manifest)
    if new_gateway:
        (host.root / "state").mkdir(exist_ok=True)
        (host.root / "state/openclaw.sqlite").touch()
    assert captures(discover(), load_settings()) is ours


def test_ours_takes_over_from_a_totalreclaw_that_is_switched_off(host):
    install_totalreclaw(host.root)
    entries = {"totalreclaw": {"enabled": False}, "reclaw": {"enabled": True}}
    (host.root / "openclaw.json").write_text(json.dumps({"plugins": {"entries": entries}}))
    assert captures(discover(), load_settings())
