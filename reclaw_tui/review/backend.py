"""Everything that the console and the commands need, over the stores of one host."""

import threading
import time
from collections import Counter
from collections.abc import Iterable, Iterator, Set
from contextlib import AbstractContextManager, contextmanager, suppress
from functools import cached_property, partial
from itertools import chain
from pathlib import Path
from threading import RLock
from typing import TYPE_CHECKING, NoReturn

from reclaw_tui.journal.actor import current_actor
from reclaw_tui.journal.writer import Journal
from reclaw_tui.model.clock import now
from reclaw_tui.model.detail import Block
from reclaw_tui.model.entries import PromptUse
from reclaw_tui.model.errors import NeedsConsent, Refused, StoreError, UsageError
from reclaw_tui.model.flags import OUTDATED
from reclaw_tui.model.items import CHANGES, DEFERRED, LOG, REMOVED, WAITING, WAITING_PANES, Item, Progress
from reclaw_tui.model.records import Draft, Record
from reclaw_tui.recall.index.cache import Cache, open_cache
from reclaw_tui.review import registry
from reclaw_tui.review.abilities import Remote
from reclaw_tui.review.arrivals import Arrivals
from reclaw_tui.review.deciding.decisions import Decisions
from reclaw_tui.review.deciding.tidying import diff_blocks
from reclaw_tui.review.deciding.triage import Triage, triage
from reclaw_tui.review.entries.documents import DocumentStore
from reclaw_tui.review.finding.ordering import arranged
from reclaw_tui.review.finding.query import Query
from reclaw_tui.review.kinds.base import Options
from reclaw_tui.review.kinds.log import step_item
from reclaw_tui.review.kinds.lookup import Kinds
from reclaw_tui.review.opening import open_stores
from reclaw_tui.review.pending_items import newest_first
from reclaw_tui.review.queues import Queues
from reclaw_tui.review.source import Context, Source
from reclaw_tui.review.upgrade.start import upgrade
from reclaw_tui.storage.discovery.checkouts import project_at
from reclaw_tui.storage.discovery.places import Places
from reclaw_tui.storage.flag_settings import load_rules
from reclaw_tui.storage.merging.gathering import gather
from reclaw_tui.storage.settings import Settings
from reclaw_tui.storage.unsaved import Unsaved, unsaved_folder_of
from reclaw_tui.text.phrases import abbreviated, changes_in_words
from reclaw_tui.text.safe import collapse, one_line

if TYPE_CHECKING:
    from reclaw_tui.recall.answers import Answers
    from reclaw_tui.review.finding.memory_search import MemorySearch
    from reclaw_tui.review.tracing.traces import Traces
    from reclaw_tui.review.truth.code_check import CodeCheck
    from reclaw_tui.review.truth.origins import Origins

_LOG_SHOWN = 2000


def _refuse(why: str, _change: object) -> NoReturn:
    raise Refused(why)


class Backend:
    """Safe to use from the console's thread and a background one: long jobs give way between steps."""

    def __init__(
        self,
        places: Places,
        settings: Settings,
        *,
        read_only: bool = False,
        actor: str = "",
        cache_folder: Path | None = None,
        unsaved_folder: Path | None = None,
    ) -> None:
        self.stores, self._scratch = open_stores(places, read_only)
        self.places = places = self.stores.places
        self.settings = settings
        self.read_only = self.stores.database.read_only
        self.actor = actor or current_actor()
        self.rules = load_rules(settings, places)
        self.lock = RLock()
        self._is_upgraded, self._asked_read_only = False, read_only
        classes, off = registry.sources_of(places, settings)
        sources: list[Source] = [registry.load(name)(self.stores, settings) for name in classes]
        self.stores.services |= {name: partial(_refuse, why) for name, why in off.items()}
        for source in sources:
            source.add_former()
            self._mount(source)
        self.cache = Cache(None) if self._scratch else open_cache(places, cache_folder)
        self.unsaved = Unsaved(unsaved_folder or unsaved_folder_of(places), self.actor)
        self.queues = Queues(self.stores, self.cache, self.rules, settings.span("flags.stale_after"), sources)
        self.context = Context(self.stores, self.queues, settings, sources, off)
        self.journal = Journal(self.stores, self.queues.entries.notes)
        self.kinds = Kinds(self.context)
        self.arrivals = Arrivals(self.context, self.kinds)
        self.queues.listeners += (self.arrivals.absorb, lambda _: self.context.truth.show(force=True))
        self.decisions = Decisions(self.stores, self.queues, self.journal, self.kinds, self.actor, self.lock)
        self._files_report: tuple[int, tuple[list[tuple[DocumentStore, PromptUse]], list[str]]] | None = None

    def _mount(self, source: Source) -> None:
        """Let the journal write to it."""
        stores = self.stores
        stores.folders |= {folder.name: folder for folder in source.folders}
        stores.queued |= {folder.name: folder for folder in source.folders if folder.pane}
        if isinstance(source, Remote):
            stores.services[source.name] = source.remote_write
        for store in source.document_stores:
            stores.writers[store.key] = store.folder
            if notes := store.synced_notes():
                stores.notes |= dict.fromkeys(store.agents, notes)

    @property
    def sources(self) -> dict[str, Source]:
        """Those that are set up on this host."""
        return self.context.sources

    @property
    def answers(self) -> "Answers":
        return self.context.answers

    @property
    def waits_for_network(self) -> bool:
        return any(source.is_remote for source in self.sources.values())

    def unlock_during_requests(self) -> None:
        """No transaction spans a request, and the journal's own lock still keeps other decisions out."""
        for source in self.context.able(Remote):
            source.wait_with(self._unlocked)

    @contextmanager
    def _unlocked(self) -> Iterator[None]:
        depth = 0
        with suppress(RuntimeError):
            while True:
                self.lock.release()
                depth += 1
        try:
            yield
        finally:
            for _ in range(depth):
                self.lock.acquire()

    @cached_property
    def memory(self) -> "MemorySearch":
        from reclaw_tui.review.finding.memory_search import MemorySearch

        return MemorySearch(self.context)

    @property
    def traces(self) -> "Traces":
        return self.context.traces

    def _close_indexes(self) -> None:
        for source in self.context.sources.values():
            source.close()
        if "traces" in vars(self.context):
            self.traces.close()

    def _upgrade(self) -> list[str]:
        if self._is_upgraded:
            return []
        notices = upgrade(self.stores, self.queues.entries.document_stores.values())
        self.stores.history.read_only, self._is_upgraded = self.read_only, True
        if self._scratch and not self._asked_read_only:
            notices.append(
                f"Nothing can be changed until the owner of {self.places.home} has run this reclaw once."
            )
        return notices

    def recover(self) -> list[str]:
        """Finish what a crash left half done. Returns what the operator should be told."""
        with self.lock:
            self.stores.database.revision()
            upgraded = self._upgrade()
            try:
                recovered = self.journal.recover()
            except (StoreError, Refused) as error:
                recovered = [f"An interrupted decision is still to be finished. {error}"]
        return [*self.places.warnings, *upgraded, *recovered]

    def open(self, top_first: bool = False) -> list[str]:
        """Recover, and load what the cache holds."""
        with self.lock:
            notices = self._upgrade() + gather(self.stores) + self.recover()
            self.queues.verdicts.adopt_rules()
            self.queues.load(top_first)
        return notices

    def close(self) -> None:
        with self.lock:
            self._close_indexes()
            self.stores.close()
            self.cache.close()
            if self._scratch:
                self._scratch.cleanup()

    def refresh(
        self, paths: Iterable[Path] | None = None, hints: Set[Path] = frozenset()
    ) -> Iterator[Progress]:
        """Catch up with the stores: wholly, or with the database, the given files, and any poll that is due.

        `hints` are what has changed in and around the agents' own files.
        """
        if hints:
            with self.lock:
                self.queues.entries.scanner.hint(hints)
        return self.in_turns(self._refresh(paths, paths is not None and not hints))

    def _refresh(self, paths: Iterable[Path] | None, is_poll: bool) -> Iterator[Progress]:
        yield from self.discover(due_only=is_poll)
        yield from self.queues.refresh(paths)
        self.context.truth.show()
        yield from self.arrivals.refresh()

    def read(self) -> Iterator[Progress]:
        """Enough for a search or a recall. What is new to the cache is left for `refresh` to judge."""
        return self.in_turns(chain(self.discover(False), self.queues.read()))

    def discover(self, due_only: bool) -> Iterator[Progress]:
        return (progress for source in self.sources.values() for progress in source.discover(due_only))

    def in_turns(self, steps: Iterator[Progress]) -> Iterator[Progress]:
        """Take each step of a long job under the lock, and give way between them."""
        while True:
            with self.lock:
                progress = next(steps, None)
            if progress is None:
                return
            yield progress
            # Python's locks are not fair; the least pause lets a waiting key in.
            if threading.active_count() > 1:
                time.sleep(0.0002)

    def rebuild_cache(self) -> None:
        """Empty the cache for good. The next `refresh` fills it again."""
        with self.lock:
            self._close_indexes()
            self.cache.empty()
            self.queues.verdicts.adopt_rules()
            self.queues.load()

    def look_for_changes(self) -> Iterator[Progress]:
        """For whoever lists the changes: the first look at what agents store by themselves is recorded."""
        self.arrivals.may_record = True
        return self.in_turns(self.arrivals.refresh())

    def read_logs(self, due_only: bool = False) -> Iterator[Progress]:
        """Catch up with the agents' transcripts, and with our own record of what was given."""
        return self.in_turns(chain(self.traces.refresh(due_only), self._origins.refresh()))

    @cached_property
    def _origins(self) -> "Origins":
        from reclaw_tui.review.truth.origins import Origins

        return Origins(self.context)

    @cached_property
    def _code_check(self) -> "CodeCheck":
        from reclaw_tui.review.truth.code_check import CodeCheck

        return CodeCheck(self.queues)

    def check_code(self, due_only: bool = False) -> Iterator[Progress]:
        """Set the memory of each project against its repository."""
        stores = list(self.queues.entries.document_stores.values())
        if OUTDATED in self.rules.off or not any(store.is_found or store.project for store in stores):
            return
        progress = None
        for progress in self._code_check.refresh(self.lock, due_only):
            yield progress
        with self.lock:
            self.context.truth.show(force=progress is not None)

    def check_truth(self, due_only: bool = False) -> Iterator[Progress]:
        """Find the flags that go by the transcripts and by the code."""
        if self.queues.entries.document_stores:
            yield from chain(self.read_logs(due_only), self.check_code(due_only))

    def compare_by_meaning(self, lock: AbstractContextManager[object] | None = None) -> Iterator[Progress]:
        """With a model, find the repeats that share few words. Raises ReclawError if the model fails."""
        yield from self.answers.meaning.link_repeats(lock or self.lock)
        with lock or self.lock:
            list(self.queues.show_links())

    def catch_up(self) -> None:
        for _ in self.refresh():
            pass

    @property
    def revision(self) -> int:
        """Changes whenever anything that is shown may have."""
        return self.queues.revision + self.queues.pending.revision + self.queues.entries.revision

    @property
    def looked_in(self) -> list[str]:
        """Where stores were sought, if none was found."""
        places = self.places
        sought = [
            *(places.looked or [place.path for place in places.stores.values()]),
            *places.absent.values(),
        ]
        return [] if places.any_store else [abbreviated(path) for path in sought]

    def files_report(self) -> tuple[list[tuple[DocumentStore, PromptUse]], list[str]]:
        """How much of each agent's always-loaded files reaches the prompt, and what was not read."""
        with self.lock:
            entries = self.queues.entries
            if self._files_report is None or self._files_report[0] != entries.revision:
                self._files_report = (
                    entries.revision,
                    (
                        list(entries.scanner.prompt_uses()),
                        entries.scanner.problems(),
                    ),
                )
            return self._files_report[1]

    @property
    def projects(self) -> list[Path]:
        """Those that have any agent's memory or instructions."""
        named = {store.project for store in self.queues.entries.document_stores.values()}
        return [Path(one) for one in sorted(named) if one.startswith("/")]

    def project_of(self, folder: Path) -> Path | None:
        """The innermost one that holds the folder."""
        own, known = Path(project_at(folder)), self.projects
        inner = (one for one in (own, *own.parents) if not Path.home().is_relative_to(one))
        return next((one for one in inner if one in known), None)

    def answer(self, question: NeedsConsent, allowed: bool) -> None:
        with self.lock:
            self.settings.keep(question.setting, allowed)

    def default_deferral(self) -> float:
        return now() + self.settings.span("review.defer_for")

    def counts(self) -> dict[str, int]:
        """Of the items that wait, however they fold."""
        return {pane: self.queues.pending.counts[pane] for pane in WAITING_PANES}

    def flag_counts(self) -> Counter[str]:
        """Of what waits. To remove a flagged entry is no danger."""
        waiting = (item for pane in WAITING_PANES for item in self.queues.pending.unfolded(pane))
        return Counter(flag for item in waiting if item.change != REMOVED for flag in item.flags)

    @property
    def changed_files(self) -> int:
        return len(self.queues.pending.files)

    @property
    def changes_in_words(self) -> str:
        return changes_in_words(self.queues.pending.counts[CHANGES], self.changed_files)

    def deferred_count(self, pane: str) -> int:
        return self.queues.pending.deferred_counts[pane]

    def rename_operator(self, name: str) -> None:
        """For a login that several people share. Each undoes only their own decisions."""
        name = collapse(one_line(name))
        if not name or name.partition(":")[0] == "agent":
            raise UsageError(
                "The log calls agents that." if name else "Give the name that the log is to have."
            )
        with self.lock:
            self.actor = self.decisions.actor = name

    def items(self, pane: str, query: Query, unfolded: bool = False) -> list[Item]:
        with self.lock:
            return arranged(self._items(pane, query, unfolded), query, self.context)

    def _items(self, pane: str, query: Query, unfolded: bool) -> list[Item]:
        if pane == LOG:
            return query.apply(map(step_item, self.journal.history.steps(_LOG_SHOWN)))
        pending = self.queues.pending
        if query.group:
            members = query.apply(item for item in pending.group(query.group) if item.pane == pane)
            return sorted(members, key=lambda item: (item.source, item.line)) if pane == CHANGES else members
        # A key on a fold would decide the changes that the filter leaves out too.
        unfolded = unfolded or (pane == CHANGES and bool(query.words or query.narrows))
        waiting = pending.unfolded(pane) if unfolded else pending.waiting(pane)
        if not (others := (query.statuses or WAITING) - WAITING):
            return query.apply(waiting)
        decided = self.queues.decided(pane) if others - {DEFERRED} else []
        return sorted(query.apply((*waiting, *pending.deferred(pane), *decided)), key=newest_first)

    def current(self, key: str) -> Item | None:
        """An item as it is now."""
        with self.lock:
            return self.queues.get(key) or self.context.current(key)

    def detail(self, item: Item, options: Options, with_later_notes: bool = False) -> list[Block]:
        from reclaw_tui.review.item_detail import ItemDetail

        with self.lock:
            detail = ItemDetail(
                self.context, self.kinds, self.decisions.copies, lambda: self.files_report()[0]
            )
            return detail.of(item, options, with_later_notes)

    def members(self, rows: Iterable[Item]) -> list[Item]:
        """The items that these rows stand for."""
        with self.lock:
            return list(
                {item.key: item for row in rows for item in self.queues.pending.group_of(row)}.values()
            )

    def triage(self, rows: Iterable[Item]) -> Triage:
        with self.lock:
            return triage(self.members(rows), self.queues.pending)

    def tidy_diff(self, item: Item) -> list[Block]:
        with self.lock:
            return diff_blocks(*self.kinds[item.kind].tidying(item))

    def add_draft(self, draft: Draft) -> Item:
        """Put a new draft in its queue. That is not a decision, so it is not in the log."""
        with self.lock:
            self.stores.write(self.stores.drafts.creation(draft))
            key = self.stores.drafts.key(self.stores.drafts.path_of(draft.id))
            self.queues.reread([key])
            if (item := self.queues.get(key)) is None:
                raise StoreError(f"The new draft {draft.id} was removed at once.")
            return item

    def plain_text(self, item: Item) -> str:
        with self.lock:
            return self.kinds[item.kind].plain_text(item)

    def linked_records(self, item: Item) -> tuple[Record, ...]:
        with self.lock:
            return self.kinds[item.kind].linked_records(item)

    def overview(self, pane: str) -> str:
        with self.lock:
            return " · ".join(filter(None, (source.overview(pane) for source in self.sources.values())))
