"""The flags' rules, from our settings and the agent's start-up files."""

import re
from contextlib import suppress

from reclaw_tui.model.errors import Unreadable
from reclaw_tui.signals.rules import Patterns, Rules
from reclaw_tui.storage.discovery.openclaw_agents import find_agents
from reclaw_tui.storage.discovery.places import Places
from reclaw_tui.storage.disk import files
from reclaw_tui.storage.disk.folder import version_of
from reclaw_tui.storage.settings import Settings
from reclaw_tui.text.decoding import decode

# Not MEMORY.md or the daily notes: they change every day, and a change here rebuilds the cache.
_STARTUP_FILES = (
    "AGENTS.md",
    "SOUL.md",
    "TOOLS.md",
    "IDENTITY.md",
    "USER.md",
    "HEARTBEAT.md",
    "BOOTSTRAP.md",
)
# More than OpenClaw gives the agent of all its files together.
_LONGEST_FILE = 100_000


def own_patterns(settings: Settings, flag: str) -> Patterns:
    try:
        return tuple(re.compile(pattern, re.IGNORECASE) for pattern in settings[f"flags.{flag}"])
    except re.error as error:
        raise settings.error(
            f"flags.{flag} has a bad regular expression, {error.pattern!r}: {error}"
        ) from None
    except (OverflowError, RecursionError, ValueError):
        raise settings.error(f"flags.{flag} has a regular expression that cannot be compiled") from None


def load_rules(settings: Settings, places: Places) -> Rules:
    secret, injection, risky, noise = (
        own_patterns(settings, flag) for flag in ("secret", "injection", "risky", "noise")
    )
    if off := frozenset(settings["flags.off"]):
        _require_switchable(off, settings)
    return Rules(off, secret, injection, risky, noise, _startup_text(places))


def _require_switchable(off: frozenset[str], settings: Settings) -> None:
    from reclaw_tui.signals.flags import switchable_names

    if unknown := sorted(off.difference(valid := switchable_names())):
        raise settings.error(
            f"flags.off names {unknown[0]!r}, which is no flag or pattern. There are: {', '.join(valid)}"
        )


def _startup_text(places: Places) -> str:
    agents = find_agents(places)
    texts = [agent.heartbeat_prompt for agent in agents]
    for workspace in dict.fromkeys(agent.workspace for agent in agents):
        for name in _STARTUP_FILES:
            # A file that cannot be read only means that its echoes go unflagged.
            with suppress(Unreadable):
                texts.append(_text(files.read(workspace / name) or b"")[:_LONGEST_FILE])
    return "\n".join(dict.fromkeys(filter(None, texts)))


def _text(data: bytes) -> str:
    try:
        text = decode(data)
    except ValueError:
        text = data.decode("cp1252", errors="replace")
    return "\n".join(text.splitlines())


def signature_of(rules: Rules) -> str:
    """Changes whenever cached flags would."""
    patterns = [
        [pattern.pattern for pattern in group]
        for group in (rules.secret, rules.injection, rules.risky, rules.noise)
    ]
    return version_of(ascii((sorted(rules.off), patterns, rules.startup_text)).encode())
