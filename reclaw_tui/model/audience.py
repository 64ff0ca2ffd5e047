"""What one of OpenClaw's sessions may be given, as its key tells."""

from collections.abc import Collection
from dataclasses import dataclass
from pathlib import PurePosixPath

DIRECT_CHATS, SHARED_CHATS = ("direct", "dm"), ("group", "channel", "room")


def split_key(key: str) -> tuple[str, str]:
    """The agent of `agent:ID:REST`, and the rest. Any other key names no agent."""
    parts = key.lower().split(":", 2)
    return (parts[1], parts[2]) if len(parts) == 3 and parts[0] == "agent" else ("", key.lower())


@dataclass(frozen=True, slots=True)
class Audience:
    """The default is the operator, or a client that is not OpenClaw. Nothing is kept from those."""

    agent: str = ""
    # A group or a channel, which others than the agent's owner read.
    is_shared: bool = False
    # A scheduled job or a webhook.
    is_job: bool = False
    is_subagent: bool = False
    # One of OpenClaw's sessions, whatever else is known of it.
    is_session: bool = False

    @classmethod
    def of(cls, key: str, agent: str = "") -> "Audience":
        """`agent` counts where the key names none."""
        named, rest = split_key(key)
        # The kind of a chat follows its channel and its account, if the key has those.
        parts = rest.split(":")
        kinds = set(parts[:3])
        return cls(
            named or agent.lower(),
            is_shared=kinds.isdisjoint(DIRECT_CHATS) and not kinds.isdisjoint(SHARED_CHATS),
            is_job=parts[0] in ("cron", "hook"),
            is_subagent="subagent" in parts,
            is_session=True,
        )

    def hears(self, key: str) -> bool:
        """Whether it may have what was said in that session. One of no known kind may be a direct message."""
        other = Audience.of(key)
        is_own = self.agent == other.agent or not (self.agent and other.agent)
        return is_own and (other.is_shared or not self.is_shared)

    def reads(self, owners: Collection[str], path: str) -> bool:
        """Whether it may have this file of the workspace of those agents. OpenClaw's prompt is the model."""
        if self.agent and owners and self.agent not in owners:
            return False
        name = PurePosixPath(path).name.lower()
        if name == "memory.md":
            return not (self.is_shared or self.is_job or self.is_subagent)
        is_one_persons = path.startswith("users/")
        return name != "user.md" or not (self.is_subagent or (self.is_shared and is_one_persons))
