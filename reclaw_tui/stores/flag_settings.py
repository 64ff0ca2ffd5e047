"""The flags' rules, from our settings and the agent's start-up files."""

import re

from reclaw_tui.signals.rules import Patterns, Rules
from reclaw_tui.stores.discovery.places import Places
from reclaw_tui.stores.folder import version_of
from reclaw_tui.stores.settings import Settings


def load_rules(settings: Settings, places: Places) -> Rules:
    def patterns(flag: str) -> Patterns:
        try:
            return tuple(re.compile(pattern, re.IGNORECASE) for pattern in settings[f"flags.{flag}"])
        except re.error as error:
            raise settings.error(
                f"flags.{flag} has a bad regular expression, {error.pattern!r}: {error}"
            ) from None

    secret, injection, risky, noise = map(patterns, ("secret", "injection", "risky", "noise"))
    return Rules(frozenset(settings["flags.off"]), secret, injection, risky, noise)


def signature_of(rules: Rules) -> str:
    """Changes whenever cached flags would."""
    patterns = [
        [pattern.pattern for pattern in group]
        for group in (rules.secret, rules.injection, rules.risky, rules.noise)
    ]
    return version_of(ascii((sorted(rules.off), patterns, rules.startup_text)).encode())
