"""The recall hook's side of a prompt: its pin, and an index that catches up in the time that there is."""

from collections.abc import Callable, Iterator
from functools import partial
from itertools import chain

from reclaw_tui.model.audience import Audience
from reclaw_tui.model.items import Progress
from reclaw_tui.recall.answers import Answers
from reclaw_tui.sources.openclaw.gateway.hook_events import HookEvent
from reclaw_tui.storage.discovery.places import Places, exists
from reclaw_tui.storage.hook_files import Indexer
from reclaw_tui.storage.pins import Pins
from reclaw_tui.storage.recall_log import HOOK
from reclaw_tui.storage.settings import Settings
from reclaw_tui.storage.totalreclaw.settings import plugin_settings
from reclaw_tui.text.chat.wrappers import unwrap
from reclaw_tui.workflows.recalling.given import given_for
from reclaw_tui.workflows.recalling.recaller import Recaller
from reclaw_tui.workflows.recalling.recording import record

# Even finding what changed in a larger database takes more time than a hook has.
_CHECKED_AT_ONCE = 4 * 1024 * 1024


def _titles_compared(recaller: Recaller) -> Iterator[Progress]:
    """Until they are, each recall has to compare its own matches."""
    from reclaw_tui.review.judging.comparing import Comparing
    from reclaw_tui.review.judging.subjects import Subjects

    index = recaller.index
    yield from Comparing(index.cache, index.statements, Subjects(index, recaller.stores)).titles()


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
        if event.fact("trigger") == "heartbeat":
            return ""
        pin = Pins(self._places).get(event.session_key)
        answers = partial(self._answers, Audience.of(event.session_key, event.fact("agentId")), has_time)
        given = given_for(event.prompt, self._places, self._settings, answers, pin)
        if given.block and not self._read_only:
            prompt = unwrap(event.prompt)
            record(self._places, self._settings, HOOK, event.session_key, prompt, given.items, given.block)
        return given.block

    def _answers(self, audience: Audience, has_time: Callable[[], bool]) -> Answers | None:
        if not exists(database := self._places.database.path):
            return None
        recaller = self._opened()
        if database.stat().st_size <= _CHECKED_AT_ONCE and self._may_index():
            for step in recaller.index.follow():
                # One batch is always indexed, so that a small store answers however late it is.
                if step.total and not has_time():
                    break
        return recaller.answers.to(audience)

    def catch_up(self) -> None:
        """Finish the index, however long that takes, unless another hook is doing so."""
        if self._limits.auto_recall and exists(self._places.database.path):
            recaller = self._opened()
            if recaller.cache.path and self._may_index():
                for _ in chain(recaller.index.follow(), _titles_compared(recaller)):
                    # An index in memory would end with this process.
                    if not recaller.cache.path:
                        break

    def _opened(self) -> Recaller:
        if not self._recaller:
            self._recaller = Recaller(self._places, self._settings, read_only=self._read_only)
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
