import json
from contextlib import closing

import pytest

from reclaw_tui.agent.hooks.process import _cause
from reclaw_tui.agent.hooks.prompt_recall import PromptRecall
from reclaw_tui.sources.openclaw.gateway.hook_events import HookEvent
from reclaw_tui.storage.discovery.search import discover
from reclaw_tui.storage.hook_files import LATE, log_failure, log_path
from reclaw_tui.storage.settings import load_settings
from reclaw_tui.storage.totalreclaw.buffers import Buffers
from tests.agent.hooks.events import KEY, asked, buffer_path, buffered, said
from tests.agent.hooks.gateway import eventually
from tests.support.host import hook_failures, write_settings


@pytest.fixture(autouse=True)
def patient():
    write_settings("[totalreclaw]\nhookTimeoutMs = 30000\n")


def test_a_cold_index_is_built_and_then_answers(host, hook):
    answer = eventually(
        lambda: hook("before_prompt_build", asked("Fix the postgres port on db-1")), "a block"
    )
    assert list(answer) == ["prependContext"]
    assert "db-1" in answer["prependContext"]


def test_a_reset_closes_the_buffer_into_a_draft(hook, reclaw):
    assert hook("before_message_write", said("Please fix the ledger export.")) == {}
    eventually(buffer_path().exists, "the buffer")
    assert hook("before_reset", {"event": {}, "ctx": {"sessionKey": KEY}}) == {}
    eventually(lambda: not buffer_path().exists(), "the reset")
    assert [row["title"] for row in reclaw("queue", "--json").json] == ["Please fix the ledger export."]


@pytest.mark.parametrize(
    ("name", "payload", "cause"),
    [
        ("before_prompt_build", b"", "it is empty"),
        ("before_reset", b'{"event": {"prompt": "private words', "it is cut short"),
        ("before_message_write", b'{"event": {"message": "private words"}}', "neither a sessionKey"),
    ],
)
def test_bad_input_is_logged_without_its_text(hook, name, payload, cause):
    assert hook(name, payload) == {}
    eventually(lambda: any(cause in line for line in hook_failures()), "the cause")
    assert "private" not in log_path().read_text()


def test_a_broken_config_fails_open(host, hook):
    (host.root / "openclaw.json").write_text("{plugins: ")
    assert hook("before_prompt_build", asked("fix nginx")) == {}
    eventually(lambda: any("openclaw.json" in line for line in hook_failures()), "the cause")


def test_it_gives_up_on_input_that_never_ends(start_hook):
    write_settings("[totalreclaw]\nhookTimeoutMs = 50\n")
    with start_hook("before_prompt_build") as process:
        assert (process.stdout.read(), process.wait()) == (b"{}\n", 0)
        assert "Not done within" in hook_failures()[0]


def test_a_message_that_overruns_is_still_kept(host, hook):
    write_settings("[totalreclaw]\nhookTimeoutMs = 50\n")
    with Buffers(discover().buffers.path).guard(""):
        assert hook("before_message_write", said("Late, but here.")) == {}
        assert not buffer_path().exists()
    eventually(buffer_path().exists, "the buffer")
    assert buffered()["texts"] == ["user\nLate, but here."]


def test_concurrent_messages_are_all_kept(host, start_hook):
    texts = [f"Message number {number}." for number in range(6)]
    processes = [start_hook("before_message_write") for _ in texts]
    for process, text in zip(processes, texts, strict=True):
        process.stdin.write(json.dumps(said(text)).encode())
        process.stdin.close()
    for process in processes:
        with process:
            assert (process.stdout.read(), process.wait()) == (b"{}\n", 0)
    eventually(lambda: buffer_path().exists() and len(buffered()["texts"]) == len(texts), "every message", 30)
    assert sorted(buffered()["texts"]) == [f"user\n{text}" for text in texts]


def test_read_only_captures_nothing(host, hook):
    before = host.state()
    assert hook("before_message_write", said("Fix the export."), "--read-only") == {}
    assert host.state() == before


def test_an_unforeseen_error_is_logged_by_its_place_alone():
    with pytest.raises(ValueError, match="private") as raised:
        int("private words")
    assert _cause(raised.value).startswith("ValueError at test_process.py:")
    assert "private" not in _cause(raised.value)


def test_the_log_is_bounded():
    for _ in range(1000):
        log_failure("before_reset", "x" * 5000)
    assert sum(path.stat().st_size for path in log_path().parent.iterdir()) < 300_000


def test_doctor_says_that_hooks_ran_out_of_time(reclaw):
    log_failure("before_prompt_build", f"{LATE} 800 ms; it goes on in the background")
    assert "1 hook ran out of time" in reclaw("doctor").out


def test_a_small_store_answers_though_no_time_is_left(host):
    event = HookEvent.parse(json.dumps(asked("Fix the postgres port on db-1")).encode())
    with closing(PromptRecall(discover(), load_settings())) as recall:
        assert "Postgres on db-1 listens" in recall.block(event, lambda: False)
