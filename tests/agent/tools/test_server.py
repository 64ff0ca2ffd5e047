import os
import re
import subprocess
import sys
from contextlib import asynccontextmanager

import anyio
import httpx2
import pytest
from mcp import Client, StdioServerParameters, types
from mcp.client.streamable_http import streamable_http_client

from reclaw_tui.storage.settings import settings_path
from tests.support.host import PORT_OLD
from tests.support.openclaw import Chat, write_files

COMMAND = ["-m", "reclaw_tui", "mcp"]
FACT = "The quokka service listens on port 7311 of relay-4."


def test_the_official_client_drives_every_tool_over_stdio(host, reclaw):
    write_files(host.root, Chat().say("Rotating certs today", "discord"))
    server = StdioServerParameters(command=sys.executable, args=COMMAND, env=dict(os.environ))

    async def drive():
        async with Client(server, client_info=types.Implementation(name="editor", version="1")) as client:
            hints = {tool.name: tool.annotations for tool in (await client.list_tools()).tools}
            unused = set(hints)
            assert len(unused) == 16
            assert {name for name in hints if hints[name].destructive_hint is not False} == {
                "memory_forget",
                "pin",
            }
            assert {hint.open_world_hint for hint in hints.values()} == {False}

            async def call(name, **arguments):
                unused.discard(name)
                result = await client.call_tool(name, arguments)
                assert not result.is_error, result.content
                return result.structured_content

            own = (await call("memory_store", text="Try the blue cable", longTerm=False))["id"]
            assert (await call("memory_search", query="cables", scope="session"))["memories"][0]["id"] == own
            assert (await call("memory_get", memoryId=own))["memory"]["text"] == "Try the blue cable"
            draft = (await call("remember", text=FACT))["id"]
            assert reclaw("show", draft, "--json").json["source"] == "agent:editor"
            assert (await call("recall", query="quokka service"))["verdict"] == "no_match"
            assert reclaw("accept", draft).code == 0
            assert (await call("recall", query="quokka service"))["verdict"] == "context_found"
            assert (await call("query", query="quokka"))["memories"][0]["title"] == FACT
            assert (await call("memory_list", scope="long-term"))["memories"][0]["title"] == FACT
            assert (await call("memory_forget", memoryId=PORT_OLD))["status"] == "pending"
            assert (await call("pin", text="Check db-2"))["pin"] == "Check db-2"
            (message,) = (await call("channel_search", query="cert", channel="discord"))["messages"]
            (event,) = [
                e for e in (await call("episodes", time=message["said_at"]))["events"] if e["nearest"]
            ]
            assert event["text"] == message["text"] == "Rotating certs today"
            assert await call("procedural_stats") == reclaw("procedural", "stats", "--json").json
            assert (await call("procedure_mining_run", dryRun=True))["dryRun"]
            assert (await call("memory_review"))["memories"]
            assert "findings" in (await call("memory_proofread"))["instructions"]
            proposal = await call(
                "memory_propose", action="edit", memoryIds=PORT_OLD, text="Gone.", reason="a"
            )
            assert proposal["status"] == "pending"
            (prompt,) = (await client.list_prompts()).prompts
            assert "memory_propose" in (await client.get_prompt(prompt.name)).messages[0].content.text
            assert not unused
            refused = await client.call_tool("memory_list", {"limit": 0})
            assert refused.is_error
            assert "limit" in refused.content[0].text

    anyio.run(drive)


@pytest.fixture
def url(host):
    with subprocess.Popen(
        [sys.executable, *COMMAND, "--http", "--port", "0"], stderr=subprocess.PIPE, text=True
    ) as server:
        try:
            yield re.search(r"http://127\.0\.0\.1:\d+", server.stderr.readline())[0]
        finally:
            server.terminate()


def test_http_needs_the_token_and_keeps_sessions_apart(url, reclaw):
    path = settings_path().with_name("mcp-token")
    assert path.stat().st_mode & 0o777 == 0o600
    bearer = {"Authorization": f"Bearer {path.read_text().strip()}"}
    stats = f"{url}/engram/v1/procedural/stats"
    with httpx2.Client(trust_env=False, timeout=30) as http:
        for wrong in ({}, {"Authorization": "Bearer wrong"}):
            assert http.get(stats, headers=wrong).status_code == 401
            assert http.post(f"{url}/mcp", headers=wrong, json={}).status_code == 401
        assert (
            http.get(f"{stats}?namespace=", headers=bearer).json()
            == reclaw("procedural", "stats", "--json").json
        )
        assert http.get(f"{stats}?namespace=none", headers=bearer).status_code == 400

    @asynccontextmanager
    async def connected(mode="auto", session=""):
        headers = {**bearer, "Reclaw-Session": session}
        async with (
            httpx2.AsyncClient(headers=headers, trust_env=False, timeout=30) as http,
            Client(streamable_http_client(f"{url}/mcp", http_client=http), mode=mode) as client,
        ):
            yield client

    async def titles(client):
        result = await client.call_tool("memory_list", {"scope": "session"})
        return [memory["title"] for memory in result.structured_content["memories"]]

    async def drive():
        for text, how in (
            ("Oak", {"session": "a"}),
            ("Elm", {"mode": "legacy"}),
            ("Ash", {"mode": "legacy"}),
        ):
            async with connected(**how) as client:
                await client.call_tool("memory_store", {"text": text, "longTerm": False})
                assert await titles(client) == [text]
        async with connected(session="a") as client:
            assert await titles(client) == ["Oak"]
        async with connected() as client:
            refused = await client.call_tool("memory_store", {"text": "Yew", "longTerm": False})
            assert "Reclaw-Session" in refused.content[0].text

    anyio.run(drive)


def test_a_token_that_is_short_or_exposed_is_refused(reclaw, monkeypatch):
    path = settings_path().with_name("mcp-token")
    path.parent.mkdir(parents=True)
    path.write_text("x" * 40)
    path.chmod(0o644)
    assert "Other users can reach" in reclaw("mcp", "--http", "--port", "0").err
    monkeypatch.setenv("RECLAW_MCP_TOKEN", "short")
    assert "RECLAW_MCP_TOKEN must be 16 or more" in reclaw("mcp", "--http", "--port", "0").err


def test_without_the_extra_it_says_what_to_install(reclaw, monkeypatch):
    monkeypatch.setitem(sys.modules, "mcp", None)
    result = reclaw("mcp")
    assert (result.code, ".[mcp]" in result.err) == (1, True)
