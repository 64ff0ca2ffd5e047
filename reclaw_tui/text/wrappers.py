"""What OpenClaw and the plugins put around the words of a person or the agent."""

import re

_ROLE = re.compile(r"\A(?:user|assistant)\s+")
_METADATA = re.compile(r"[A-Z][\w ]{0,40}\(untrusted[^)]{0,40}\):\s*```json.{0,4000}?```\s*", re.DOTALL)
_AUTOMATED = ("Read HEARTBEAT.md", "[OpenClaw ", "[cron:", "[Subagent Context]", "HEARTBEAT_OK", "NO_REPLY")


def unwrap(text: str) -> str:
    """The words alone: no role words, chat metadata, time prefixes, tool-call ids or recalled blocks."""
    return _METADATA.sub("", _ROLE.sub("", text)).strip()


def is_automated(text: str) -> bool:
    """Whether a message is a heartbeat, a cron prompt, a webhook or the like, and not a person's words."""
    return unwrap(text).startswith(_AUTOMATED)
