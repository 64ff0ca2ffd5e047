"""The memory systems, as plain data. One that is not set up on a host is never imported."""

from typing import NamedTuple

CLAUDE_CODE = "claude-code"


class Home(NamedTuple):
    # The variable that moves it, its usual folder, and its folder in a moved one.
    variable: str
    usual: str
    inside: str = ""


class System(NamedTuple):
    name: str
    # Its class, as `module:Class` within `reclaw_tui.sources`.
    source: str
    # If it is found by its home, or turned on by a setting. With neither, every host has it.
    home: Home | None = None
    setting: str = ""
    # What is said while that setting is off.
    advice: str = ""


_OMEGACLAW = "OmegaClaw is not set up here. Give --omegaclaw DIR before the command, or set omegaclaw.dir."
_BACKBOARD = "Backboard is off. To use it, set enabled = true under [backboard] in reclaw's settings."
# Among equal results the earlier is shown first. Of two that read one AGENTS.md, the earlier lists it.
SYSTEMS = [
    System("totalreclaw", "totalreclaw.source:TotalReClawSource"),
    System("remnic", "remnic.source:RemnicSource"),
    System("notes", "openclaw.notes.source:Notes"),
    System("channels", "openclaw.channels.source:Channels"),
    System("omegaclaw", "omegaclaw.source:OmegaClawMemories", None, "omegaclaw.dir", _OMEGACLAW),
    System("omegaclaw-history", "omegaclaw.source:OmegaClawHistory", None, "omegaclaw.dir", _OMEGACLAW),
    System("backboard", "backboard.source:Backboard", None, "backboard.enabled", _BACKBOARD),
    System("session", "session.source:SessionSource"),
    System("codex", "codex.source:Codex", Home("CODEX_HOME", ".codex")),
    System(CLAUDE_CODE, "claude_code.source:ClaudeCode", Home("CLAUDE_CONFIG_DIR", ".claude")),
    System("hermes", "hermes.source:Hermes", Home("HERMES_HOME", ".hermes")),
    System("gemini", "gemini.source:Gemini", Home("GEMINI_CLI_HOME", ".gemini", ".gemini")),
]
FOUND = {system.name: system.home for system in SYSTEMS if system.home}
