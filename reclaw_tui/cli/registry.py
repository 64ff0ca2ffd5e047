"""Every command. Each package lists its own: where it is defined, and its line in the help.

Listing them imports none.
"""

from reclaw_tui.cli import capture, channels, procedures, recall, review, scrub, setup, triage

SECTIONS = {
    "Review": review.COMMANDS,
    "Triage": {**triage.COMMANDS, **scrub.COMMANDS},
    "Recall": recall.COMMANDS,
    "Capture": {**capture.COMMANDS, **channels.COMMANDS},
    "Procedures": procedures.COMMANDS,
    "Set-up": setup.COMMANDS,
}
COMMANDS = {name: entry for commands in SECTIONS.values() for name, entry in commands.items()}
