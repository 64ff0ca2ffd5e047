"""Who is deciding."""

import getpass
import os

from reclaw_tui.text.safe import well_formed


def current_actor() -> str:
    named = os.environ.get("RECLAW_OPERATOR", "").strip() or os.environ.get("SUDO_USER", "").strip()
    try:
        return well_formed(named or getpass.getuser())
    except (KeyError, OSError):
        return f"uid-{os.getuid()}"
