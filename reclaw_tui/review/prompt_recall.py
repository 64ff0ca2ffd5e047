"""What the agent is given before a prompt: records, procedures and its pin."""

import re
from collections.abc import Callable

from reclaw_tui.procedures import gate
from reclaw_tui.procedures.verbs import verb_of
from reclaw_tui.review.agent_block import block_for, procedures_for
from reclaw_tui.review.answers import Answer
from reclaw_tui.review.recaller import Recaller
from reclaw_tui.stores.discovery.places import Places, exists
from reclaw_tui.stores.hook_files import Indexer
from reclaw_tui.stores.openclaw.hook_events import HookEvent
from reclaw_tui.stores.openclaw.plugins import totalreclaw_duties
from reclaw_tui.stores.pins import Pins
from reclaw_tui.stores.settings import Settings
from reclaw_tui.stores.totalreclaw.settings import plugin_settings
from reclaw_tui.text.wrappers import unwrap

# TotalReClaw recalls for these words, and for no others.
_PLUGINS_WORDS = (
    "fix|debug|broken|failing|failure|error|issue|regression|retry|not working|install|plugin|hook|crash"
    "|traceback|exception|configure|config|deploy|ssh|blocked|investigate|session|path|version"
)
_OPERATIONAL = (
    rf"(?i)\b(?:{_PLUGINS_WORDS}|fail|bug|outage|incident|timeout|timed out|stuck|refused|denied|restart"
    r"|(?:is|are|went) (?:down|full|slow)|configuration)(?:e?s|e?d|ing|ment)?\b"
    r"|\b(?:(?:http|status|(?:return|throw)(?:s|ing)?) (?:an? )?[45]\d\d|50[234]|[45]xx)s?\b"
)
# "/var is full" is no command.
_CHAT_COMMAND = r"/(?!(?:boot|data|dev|etc|home|mnt|opt|root|run|srv|tmp|usr|var)\b)[\w-]+(?![\w/.-])"
_LONGEST_PROMPT = 4000
# Even finding what changed in a larger database takes more time than a hook has.
_CHECKED_AT_ONCE = 4 * 1024 * 1024


def is_operational(prompt: str) -> bool:
    return bool(re.search(_OPERATIONAL, prompt)) or any(map(verb_of, gate.requested(prompt)))


class PromptRecall:
    def __init__(self, places: Places, settings: Settings, *, read_only: bool = False) -> None:
        self._places = places
        self._settings = settings
        self._read_only = read_only
        self._limits = plugin_settings(places, settings)
        self._recaller: Recaller | None = None
        self._indexer: Indexer | None = None

    def block(self, event: HookEvent, has_time: Callable[[], bool]) -> str:
        """The index catches up only while `has_time`; then the answer comes from as much as it holds."""
        prompt = unwrap(event.prompt)[:_LONGEST_PROMPT]
        if not self._limits.auto_recall or re.match(_CHAT_COMMAND, prompt):
            return ""
        if event.fact("trigger") == "heartbeat":
            return ""
        procedures = procedures_for(prompt, self._places, self._settings)
        pin = Pins(self._places).get(event.session_key)
        answer = self._answer(prompt, has_time) if self._wants_records(prompt, event.prompt) else None
        return block_for(answer, self._limits, procedures, pin)

    def _wants_records(self, prompt: str, wrapped: str) -> bool:
        if not prompt or not (self._settings["agent.recall_every_prompt"] or is_operational(prompt)):
            return False
        answered = totalreclaw_duties(self._places).injects
        return not (answered and re.search(rf"(?i)\b(?:{_PLUGINS_WORDS})\b", wrapped))

    def _answer(self, prompt: str, has_time: Callable[[], bool]) -> Answer | None:
        if not exists(database := self._places.database.path):
            return None
        recaller = self._opened()
        if database.stat().st_size <= _CHECKED_AT_ONCE and self._may_index():
            steps = recaller.index.follow()
            while has_time() and next(steps, None):
                pass
        return recaller.answers.ask(prompt)

    def catch_up(self) -> None:
        """Finish the index, however long that takes, unless another hook is doing so."""
        if self._limits.auto_recall and exists(self._places.database.path):
            recaller = self._opened()
            if recaller.cache.path and self._may_index():
                for _ in recaller.index.follow():
                    pass

    def _opened(self) -> Recaller:
        if not self._recaller:
            self._recaller = Recaller(self._places, self._settings, read_only=self._read_only)
            # Loading a model takes longer than a hook may.
            self._recaller.answers.by_meaning = False
        return self._recaller

    def _may_index(self) -> bool:
        if not (path := self._opened().cache.path):
            return True
        self._indexer = self._indexer or Indexer(path.parent)
        return self._indexer.take()

    def close(self) -> None:
        if self._recaller:
            self._recaller.close()
        if self._indexer:
            self._indexer.close()
