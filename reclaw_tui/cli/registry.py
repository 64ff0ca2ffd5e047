"""Every command. Each package lists its own: where it is defined, and its line in the help.

Listing them imports none.
"""

from reclaw_tui.cli import (
    backboard,
    capture,
    channels,
    episodes,
    hooks,
    mcp,
    procedures,
    recall,
    remote,
    review,
    scrub,
    semantic,
    setup,
    triage,
)

SECTIONS = {
    "Review": review.COMMANDS,
    "Triage": {**triage.COMMANDS, **scrub.COMMANDS},
    "Recall": recall.COMMANDS,
    "Capture": {**capture.COMMANDS, **channels.COMMANDS},
    "Procedures": procedures.COMMANDS,
    "Other memories": {**episodes.COMMANDS, **backboard.COMMANDS},
    "Agent": {**hooks.COMMANDS, **mcp.COMMANDS},
    "Set-up": {**setup.COMMANDS, **semantic.COMMANDS, **remote.COMMANDS},
}
COMMANDS = {name: entry for commands in SECTIONS.values() for name, entry in commands.items()}
