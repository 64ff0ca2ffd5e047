"""Where Backboard is, and whose memories are meant."""

import os
from dataclasses import dataclass, field

from reclaw_tui.storage.discovery.openclaw_config import table
from reclaw_tui.storage.discovery.places import Places
from reclaw_tui.storage.disk.json_files import text_of
from reclaw_tui.storage.settings import Settings

NAME = "backboard"
# Before the service's own id, so that looking up any other id never waits for the network.
PREFIX = "bb_"
KEY_VARIABLE = "BACKBOARD_API_KEY"
PLUGIN = "openclaw-backboard"
# What the plugin calls the assistant that it creates.
ASSISTANT_NAME = "OpenClaw Memory"


@dataclass(frozen=True, slots=True)
class Access:
    base_url: str
    key: str = field(repr=False)
    # Blank if it is to be found by name.
    assistant: str = ""


def access_of(settings: Settings, places: Places) -> Access:
    plugin = table(places.openclaw, "plugins", "entries", PLUGIN, "config")
    key, assistant = (_filled(plugin.get(name)) for name in ("apiKey", "assistantId"))
    return Access(
        settings["backboard.base_url"].strip().rstrip("/"),
        os.environ.get(KEY_VARIABLE, "").strip() or key,
        settings["backboard.assistant_id"].strip() or assistant,
    )


def _filled(value: object) -> str:
    """A `${VARIABLE}` that is not set stays in the config as it was written."""
    text = text_of(value).strip()
    return "" if text.startswith("${") else text
