"""What the Backboard commands share."""

import click

from reclaw_tui.cli.invocation import Invocation
from reclaw_tui.sources.backboard.access import NAME
from reclaw_tui.sources.backboard.account import Account
from reclaw_tui.sources.backboard.client import LONG_TERM, SESSION, RemoteMemory
from reclaw_tui.sources.backboard.items import item_of
from reclaw_tui.sources.backboard.source import Backboard

ALL = "all"
scope_option = click.option(
    "--scope", type=click.Choice([SESSION, LONG_TERM, ALL]), default=ALL, show_default=True
)
session_option = click.option("--session", default="", metavar="ID", help="Only this session's memories.")


def account_for(invocation: Invocation) -> Account:
    """Says how to turn Backboard on, if it is off."""
    invocation.backend.memory.chosen([NAME])
    account = invocation.backend.context.source(Backboard).account
    account.be_patient()
    return account


def is_within(memory: RemoteMemory, scope: str, session: str) -> bool:
    return scope in (ALL, memory.scope) and session in ("", memory.session)


def latest(account: Account, scope: str, session: str = "") -> list[RemoteMemory]:
    memories = (memory for memory in account.memories().values() if is_within(memory, scope, session))
    return sorted(memories, key=lambda memory: (item_of(memory).created, memory.id), reverse=True)
