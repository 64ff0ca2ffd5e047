import asyncio
import json
import sys

import pytest

from reclaw_tui.model.errors import Refused
from reclaw_tui.sources.backboard.access import Access
from reclaw_tui.sources.backboard.client import Assistant
from reclaw_tui.sources.backboard.transport import Transport
from tests.sources.backboard.stand_in import ASSISTANT, KEY, Fault, StandIn
from tests.support.host import write_settings


@pytest.mark.filterwarnings("ignore:Support for class-based")
def test_the_official_sdk_passes_against_the_stand_in(service, monkeypatch):
    from backboard import BackboardClient, BackboardNotFoundError

    monkeypatch.setenv("no_proxy", "127.0.0.1")

    async def use():
        async with BackboardClient(KEY, base_url=service.url) as sdk:
            owner = (await sdk.create_assistant("Other")).assistant_id
            assert [one.assistant_id for one in await sdk.list_assistants(name="Other")] == [owner]
            name = (await sdk.add_memory(owner, "billing runs in eu-west-1", {"a": 1}))["memory_id"]
            assert (await sdk.get_memory(owner, name)).metadata == {"a": 1}
            assert (await sdk.update_memory(owner, name, "billing moved")).content == "billing moved"
            page = await sdk.get_memories(owner, page=1, page_size=100)
            assert ([one.id for one in page.memories], page.total_pages) == ([name], 1)
            assert (await sdk.search_memories(owner, "billing"))["memories"][0]["id"] == name
            assert (await sdk.get_memory_stats(owner)).total_memories == 1
            assert (await sdk.delete_memory(owner, name))["success"]
            with pytest.raises(BackboardNotFoundError):
                await sdk.get_memory(owner, name)

    asyncio.run(use())


def test_no_id_reaches_another_route(service):
    transport = Transport(Access(service.url, KEY), 1)
    for name in ("", ".", "..", " ", "/", "m-1/..", "%2e", "?", "#", "m-1\n", "stats", "．"):
        with pytest.raises(Refused, match="cannot be a Backboard id"):
            Assistant(transport, ASSISTANT).delete(name)
        with pytest.raises(Refused, match="cannot be a Backboard id"):
            Assistant(transport, name)
    assert service.requests == []


@pytest.mark.parametrize("host_name", ["127.0.0.1", "localhost", "0.0.0.0"])
def test_this_host_is_never_reached_through_a_proxy(service, reclaw, monkeypatch, host_name):
    write_settings(f'[backboard]\nenabled = true\nbase_url = "{service.url.replace("127.0.0.1", host_name)}"')
    proxy = StandIn()
    monkeypatch.setenv("http_proxy", proxy.url.removesuffix("/api"))
    monkeypatch.setenv("no_proxy", "")
    result = reclaw("backboard", "list")
    proxy.stop()
    assert (result.code, proxy.requests, bool(service.requests)) == (0, [], True)


def test_a_bad_id_that_the_service_gave_is_not_deleted_either(service, reclaw):
    service.memories["."] = {"id": ".", "content": "odd"}
    assert "cannot be a Backboard id" in reclaw("forget", "bb_.").err
    assert service.writes == []


def test_it_is_off_until_it_is_turned_on(service, reclaw):
    write_settings(f'[backboard]\nbase_url = "{service.url}"\n')
    for command in ("backboard list", "import backboard", "export backboard", "search x --source backboard"):
        result = reclaw(*command.split())
        assert result.code == 2 and "enabled = true" in result.err
    assert reclaw("audit").code == 0
    assert service.requests == []


def test_without_the_extra_or_a_key_it_says_what_to_do(reclaw, monkeypatch):
    monkeypatch.delenv("BACKBOARD_API_KEY")
    assert "set BACKBOARD_API_KEY" in reclaw("backboard", "list").err
    monkeypatch.setitem(sys.modules, "httpx", None)
    assert ".[backboard]" in reclaw("backboard", "list").err


def test_the_plugins_key_and_assistant_are_used_and_the_key_is_kept_nowhere(
    service, home, reclaw, monkeypatch
):
    monkeypatch.delenv("BACKBOARD_API_KEY")
    service.assistants = {"mine": "Another name"}
    plugin = {"openclaw-backboard": {"config": {"apiKey": f" {KEY}\n", "assistantId": "mine"}}}
    (config := home / ".openclaw/openclaw.json").parent.mkdir()
    config.write_text(json.dumps({"plugins": {"entries": plugin}}))
    results = [
        reclaw(*line.split()) for line in ("backboard add Port 5433", "log --json", "config", "doctor")
    ]
    assert service.writes == [("POST", "/api/assistants/mine/memories")]
    assert KEY not in repr(results)
    assert [p for p in home.rglob("*") if p.is_file() and KEY.encode() in p.read_bytes()] == [config]


@pytest.mark.parametrize("key", ["mistyped-4711", "mistyped\n4711", "mistyped…"])
def test_a_wrong_key_is_not_repeated(reclaw, monkeypatch, key):
    monkeypatch.setenv("BACKBOARD_API_KEY", key)
    result = reclaw("backboard", "list")
    assert result.code == 1 and "key" in result.err and "mistyped" not in result.err


@pytest.mark.parametrize(
    ("fault", "said", "tries"),
    [
        (Fault("GET", 429, headers={"Retry-After": "120"}), "try again in 120 s", 1),
        (Fault("GET", 429, headers={"Retry-After": "Fri, 01 Jan 2100 00:00:00 GMT"}), "try again in", 1),
        (Fault("GET", 503, body=b"<html>"), "HTTP 503: Service Unavailable", 3),
        (Fault("GET", 307, headers={"Location": "/api/other"}), "never followed", 1),
        (Fault("GET", 200, body=b"<html>"), "is not JSON", 1),
        (Fault("GET", None), "did not answer within 0.4 s", 1),
    ],
)
def test_a_failure_says_what_happened(service, reclaw, impatient, fault, said, tries):
    service.faults = [fault] * 3
    result = reclaw("backboard", "list")
    assert (result.code, len(service.requests)) == (1, tries)
    assert said in result.err


def test_a_short_retry_after_is_waited_out(service, reclaw):
    service.faults = [Fault("POST", 429, headers={"Retry-After": "0.01"})]
    assert reclaw("backboard", "add", "Port 5433").code == 0
    assert service.contents == ["Port 5433"]


def test_an_unreachable_service_leaves_the_other_sources_working(service, host, reclaw):
    service.stop()
    result = reclaw("search", "standup", "--json")
    assert result.json and "Cannot reach Backboard at 127.0.0.1" in result.err
