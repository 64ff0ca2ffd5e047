"""The messages of a session's buffer, as turns.

The plugin stores every string of a message, a line each: the role, the text, each tool call
with its id and arguments, and then the API, provider, model and reason for stopping.
"""

import re

from reclaw_tui.model.logs.conversations import AGENT, PERSON, TOOL, Turn

_SPEAKERS = {"user": PERSON, "assistant": AGENT, "toolResult": TOOL, "tool": TOOL, "system": TOOL}
_TRAILER = r"(?m)^(?:[a-z]+(?:-[a-z]+)+|ollama)\n\S+\n\S+\n(?:stop|length|toolUse|error|aborted)$"
_SHELL_TOOLS = ("exec", "bash", "shell")


def turn_of(text: str) -> Turn:
    role, _, body = text.replace("\r\n", "\n").partition("\n")
    if role not in _SPEAKERS:
        # Newer OpenClaw gives a person's message as a plain string, which is stored with no role.
        return Turn(PERSON, text)
    if _SPEAKERS[role] != AGENT:
        return Turn(_SPEAKERS[role], "" if _SPEAKERS[role] == TOOL else body)
    said, *calls = re.split(r"(?m)^toolCall\n", re.split(_TRAILER, body)[0])
    named = [(*call.replace("\\\n", "").split("\n"), "", "")[1:3] for call in calls]
    commands = tuple(argument for tool, argument in named if tool in _SHELL_TOOLS)
    return Turn(AGENT, said, commands, tuple(tool for tool, _ in named))
