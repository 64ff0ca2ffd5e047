"""The mcp and tool commands."""

import sys
from contextlib import closing, suppress
from importlib.util import find_spec

import click

from reclaw_tui.agent.toolbox import Toolbox
from reclaw_tui.agent.tools import TOOLS, tool_named
from reclaw_tui.cli.invocation import Invocation, pass_invocation
from reclaw_tui.cli.output import print_json, tell
from reclaw_tui.model import limits
from reclaw_tui.model.agents import Caller
from reclaw_tui.model.errors import ReclawError, Unreadable, UsageError
from reclaw_tui.storage.disk.json_files import parse_object
from reclaw_tui.storage.disk.streams import read_at_most
from reclaw_tui.text.phrases import listed, needs_extra

_PORT = 4319
_agent_option = click.option(
    "--agent", default="", metavar="NAME", help="What drafts and the log call the agent."
)


def _toolbox(invocation: Invocation) -> closing[Toolbox]:
    return closing(Toolbox(invocation.places, invocation.read_only, tell))


@click.command()
@click.argument("name", required=False)
@click.option("--list", "listing", is_flag=True, help="Print every tool, with the schema of its arguments.")
@click.option("--session", default="", metavar="KEY", help="The session that the call belongs to.")
@_agent_option
@click.option("--json", is_flag=True, expose_value=False, help="Print JSON, as it always does.")
@pass_invocation
def tool(invocation: Invocation, name: str | None, listing: bool, session: str, agent: str) -> None:
    """Call one of the agent's tools. Its arguments are a JSON object on stdin, and its result is JSON."""
    if listing == bool(name):
        raise UsageError(f"Give either --list or the name of a tool: {listed(TOOLS, 'or')}.")
    if not name:
        print_json(
            [{"name": t.name, "description": t.description, "inputSchema": t.schema} for t in TOOLS.values()]
        )
        return
    tool_named(name)
    try:
        given = b"" if sys.stdin.isatty() else read_at_most(sys.stdin.buffer, limits.LARGEST_TOOL_CALL)
        arguments = parse_object(given) if given.strip() else {}
    except Unreadable as error:
        raise UsageError(f"Cannot read the arguments on stdin: {error}.") from None
    with _toolbox(invocation) as toolbox:
        print_json(toolbox.call(name, arguments, Caller(agent, session)))


@click.command()
@click.option("--http", is_flag=True, help="Listen on 127.0.0.1, behind a bearer token, instead of on stdio.")
@click.option(
    "--port", type=click.IntRange(0, 65535), metavar="N", help=f"Default: {_PORT}; 0 is any free port."
)
@click.option("--session", default="", metavar="KEY", help="On stdio, a session that outlasts this process.")
@_agent_option
@pass_invocation
def mcp(invocation: Invocation, http: bool, port: int | None, session: str, agent: str) -> None:
    """Serve the agent's tools to an MCP client. No tool can accept, promote or resolve.

    The token is RECLAW_MCP_TOKEN, or else the file mcp-token beside the settings, which is made if missing.
    """
    if http and session:
        raise UsageError("--session is for stdio. Over HTTP, each client sends the header Reclaw-Session.")
    if port is not None and not http:
        raise UsageError("--port needs --http.")
    if find_spec("mcp") is None:
        raise ReclawError(needs_extra("The MCP server", "mcp"))
    with _toolbox(invocation) as toolbox, suppress(KeyboardInterrupt):
        if not http:
            from reclaw_tui.agent.mcp_server import serve_stdio

            serve_stdio(toolbox, agent, session)
            return
        from reclaw_tui.agent.mcp_http import serve_http
        from reclaw_tui.agent.mcp_token import load_token

        token, origin = load_token()

        def announce(url: str) -> None:
            tell(f"Listening on {url} with the bearer token in {origin}.")

        serve_http(toolbox, agent, token, _PORT if port is None else port, announce)
