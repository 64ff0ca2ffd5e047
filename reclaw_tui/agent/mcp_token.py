"""The bearer token of `reclaw mcp --http`."""

import os
import re
import secrets
from pathlib import Path

from reclaw_tui.model.errors import ReclawError, Unreadable
from reclaw_tui.storage.disk import files
from reclaw_tui.storage.settings import settings_path
from reclaw_tui.text.decoding import decode

VARIABLE = "RECLAW_MCP_TOKEN"
_SHORTEST = 16


def load_token() -> tuple[str, str]:
    """The token, and where it is from. Without the variable, a file is made on first use."""
    path = settings_path().with_name("mcp-token")
    given = os.environ.get(VARIABLE, "").strip()
    token, origin = (given, VARIABLE) if given else (_kept(path), str(path))
    if not re.fullmatch(rf"[!-~]{{{_SHORTEST},}}", token):
        raise ReclawError(
            f"The token in {origin} must be {_SHORTEST} or more ASCII characters, with no space."
        )
    return token, origin


def _kept(path: Path) -> str:
    try:
        if not os.path.lexists(path):
            files.create(path, f"{secrets.token_urlsafe(32)}\n".encode())
        if path.stat().st_mode & 0o077:
            raise ReclawError(f"Other users can reach {path}. Delete it to get a new token, or chmod it 600.")
        return decode(files.read(path, follow_links=True) or b"").strip()
    except OSError as error:
        raise ReclawError(f"Cannot keep a token in {path}: {files.cause_of(error)}.") from None
    except (Unreadable, ValueError) as error:
        raise ReclawError(f"Cannot read the token in {path}: {error}.") from None
