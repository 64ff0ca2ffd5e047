"""The MCP server over HTTP, on loopback and behind a bearer token."""

import hmac
import os
import socket
from collections.abc import Callable

import anyio
import uvicorn
from starlette.datastructures import Headers
from starlette.requests import Request
from starlette.responses import JSONResponse
from starlette.routing import Route
from starlette.types import ASGIApp, Receive, Scope, Send

from reclaw_tui.agent.mcp_server import Context, build_server
from reclaw_tui.agent.toolbox import Toolbox
from reclaw_tui.model import limits
from reclaw_tui.model.agents import Caller
from reclaw_tui.model.errors import ReclawError, UsageError

_LOOPBACK = "127.0.0.1"
_STATS = "/engram/v1/procedural/stats"


def _session_of(ctx: Context) -> str:
    """The protocol's own sessions ended with its 2025 versions, so a client can name one in a header."""
    headers = ctx.request.headers if ctx.request else Headers()
    own = headers.get("mcp-session-id", "")
    return headers.get("reclaw-session", "").strip() or (own and f"mcp:{own}")


def _behind(token: str, app: ASGIApp) -> ASGIApp:
    async def guarded(scope: Scope, receive: Receive, send: Send) -> None:
        answer = app
        if scope["type"] != "lifespan":
            scheme, _, given = Headers(scope=scope).get("authorization", "").partition(" ")
            if scheme.lower() != "bearer" or not hmac.compare_digest(given.strip().encode(), token.encode()):
                refusal = {"error": "The bearer token is missing or wrong."}
                answer = JSONResponse(refusal, 401, {"WWW-Authenticate": "Bearer"})
        await answer(scope, receive, send)

    return guarded


def build_app(toolbox: Toolbox, agent: str, token: str) -> ASGIApp:
    async def stats(request: Request) -> JSONResponse:
        arguments = {"namespace": request.query_params.get("namespace")}
        try:
            counted = await anyio.to_thread.run_sync(toolbox.call, "procedural_stats", arguments, Caller())
        except ReclawError as error:
            return JSONResponse({"error": str(error)}, 400 if isinstance(error, UsageError) else 500)
        return JSONResponse(counted)

    server = build_server(toolbox, agent, _session_of)
    routes = [Route(_STATS, stats, methods=["GET"])]
    app = server.streamable_http_app(
        host=_LOOPBACK,
        json_response=True,
        custom_starlette_routes=routes,
        max_request_body_size=limits.LARGEST_TOOL_CALL,
    )
    return _behind(token, app)


def serve_http(toolbox: Toolbox, agent: str, token: str, port: int, announce: Callable[[str], None]) -> None:
    """Until a signal. `announce` is given the address once it listens."""
    try:
        listener = socket.create_server((_LOOPBACK, port))
    except OSError as error:
        cause = os.strerror(error.errno or 0).lower()
        raise ReclawError(f"Cannot listen on {_LOOPBACK}:{port}: {cause}. Choose another --port.") from None
    with listener:
        config = uvicorn.Config(
            build_app(toolbox, agent, token), log_level="warning", ws="none", timeout_graceful_shutdown=2
        )
        announce(f"http://{_LOOPBACK}:{listener.getsockname()[1]}/mcp")
        uvicorn.Server(config).run([listener])
