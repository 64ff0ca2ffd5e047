"""Channel sync: what was said on any channel becomes drafts."""

import time
from collections.abc import Generator, Iterator
from contextlib import closing, suppress
from dataclasses import dataclass, field, replace
from functools import partial

from reclaw_tui.capture.dating import zone_of
from reclaw_tui.capture.sync.credentials import redact_chat
from reclaw_tui.capture.sync.dedupe import GistIndex
from reclaw_tui.capture.sync.findings import Finding, findings_in
from reclaw_tui.model.audience import Audience
from reclaw_tui.model.clock import now, parse_span, parse_time
from reclaw_tui.model.errors import ReadOnly, Refused, StoreError, Unreadable, UsageError
from reclaw_tui.model.items import Progress
from reclaw_tui.model.logs.transcripts import Message
from reclaw_tui.model.records import Draft
from reclaw_tui.review.backend import Backend
from reclaw_tui.review.deciding.outcome import Outcome
from reclaw_tui.review.kinds.base import Options
from reclaw_tui.review.registry import transcripts_of
from reclaw_tui.storage.disk.sync_lock import SyncLock
from reclaw_tui.text.phrases import counted, listed
from reclaw_tui.workflows.already_stored import known_among

# Findings are held until there are this many, which bounds the memory that a long history takes.
_BATCH = 2000
_MESSAGES_A_STEP = 100
_PATIENCE = 600


@dataclass
class ChannelNews:
    # People's messages in the period, the items drafted from them, and the items that were known.
    messages: int = 0
    new: int = 0
    known: int = 0


@dataclass
class SyncReport:
    since: str
    dry_run: bool = False
    sessions: int = 0
    # Sessions that the limit left out.
    unread: int = 0
    channels: dict[str, ChannelNews] = field(default_factory=dict)
    # Without their excerpts.
    drafts: list[Draft] = field(default_factory=list)
    problems: list[str] = field(default_factory=list)
    acceptance: Outcome = field(default_factory=lambda: Outcome("accept"))

    def on(self, channel: str) -> ChannelNews:
        return self.channels.setdefault(channel, ChannelNews())

    @property
    def failures(self) -> list[str]:
        return [f"{each.id}: {each.error}" for each in self.acceptance.failed_outright]

    @property
    def summary(self) -> str:
        news = [f"{name} ({channel.new})" for name, channel in sorted(self.channels.items()) if channel.new]
        quiet = [name for name, channel in sorted(self.channels.items()) if not channel.new]
        if news:
            verb = "Would draft" if self.dry_run else "Drafted"
            parts = [f"{verb} {counted(len(self.drafts), 'item')} from {listed(news)}"]
            parts += [f"nothing new on {listed(quiet)}"] if quiet else []
        else:
            start = f"Nothing new on {listed(quiet)}" if quiet else "No one wrote"
            parts = [f"{start} in the last {self.since}"]
        if self.acceptance.done or self.acceptance.failed:
            parts.append(f"accepted {len(self.acceptance.done):,}")
        parts += [f"the limit left {counted(self.unread, 'older session')} unread"] if self.unread else []
        return "; ".join(parts) + "."


@dataclass(frozen=True)
class SyncJob:
    """The report is whole once the steps have run out. They take the lock themselves, and briefly."""

    report: SyncReport
    steps: Generator[Progress, None, None]


def start_sync(
    backend: Backend,
    since: str = "",
    limit: int = 0,
    channel: str = "",
    dry_run: bool = False,
    accept: bool = False,
    audience: Audience | None = None,
) -> SyncJob:
    """`since` and `limit` default to the settings. It reads only what the `audience` may hear."""
    settings, spans = backend.settings, "a span such as 90m, 4h or 2d"
    if not (span := parse_span(since or settings["sync.since"])):
        if since:
            raise UsageError(f"Cannot read {since!r} as a period. Use {spans}.")
        raise settings.error(f"sync.since must be {spans}")
    if (limit := limit or settings["sync.limit"]) < 1:
        raise settings.error("sync.limit must be at least 1")
    if backend.places.state_dir is None:
        raise Refused("There is no OpenClaw state folder to sync from. Name one with --state-dir.")
    if backend.read_only and not dry_run:
        raise ReadOnly("`reclaw sync --dry-run` shows what is new.")
    report = SyncReport(since or settings["sync.since"], dry_run)
    run = _Run(backend, report, now() - span, limit, channel.strip().lower(), audience or Audience())
    return SyncJob(report, run.steps(accept))


@dataclass
class _Run:
    backend: Backend
    report: SyncReport
    since: float
    limit: int
    channel: str
    audience: Audience
    # The draft ids of what this run has dealt with.
    settled: set[str] = field(default_factory=set)

    def steps(self, accept: bool) -> Generator[Progress, None, None]:
        assert self.backend.places.state_dir
        with closing(SyncLock(self.backend.places.state_dir.path)) as lock:
            deadline = time.monotonic() + _PATIENCE
            while not (self.report.dry_run or lock.take()):
                if time.monotonic() > deadline:
                    raise StoreError("Another sync has been running for ten minutes; try again later.")
                yield Progress("Waiting for another sync", 0)
                time.sleep(0.05)
            # Another run may have drafted since the backend last looked.
            yield from self.backend.refresh()
            yield from self._read()
            if accept and not self.report.dry_run:
                yield from self._accept()

    def _read(self) -> Iterator[Progress]:
        transcripts = transcripts_of(self.backend.places)
        people = (session for session in transcripts.sessions(self.since) if session.kind == "person")
        sessions = [session for session in people if self.audience.hears(session.full_key)]
        redacted = partial(redact_chat, extra=self.backend.rules.secret)
        held: dict[str, Finding] = {}
        for done, session in enumerate(sessions):
            if self.report.sessions == self.limit:
                self.report.unread = len(sessions) - done
                break
            heard = self._heard()
            found = findings_in(session, transcripts.messages(session), self._wanted, redacted)
            for number, findings in enumerate(found):
                for finding in (finding for finding in findings if finding.draft_id not in self.settled):
                    if (first := held.setdefault(finding.draft_id, finding)) is not finding:
                        first.absorb(finding)
                if len(held) >= _BATCH:
                    yield from self._draft(list(held.values()))
                    held.clear()
                if number % _MESSAGES_A_STEP == 0:
                    yield Progress("Reading sessions", done, len(sessions))
            # One in which only heartbeats have run does not use up the limit.
            self.report.sessions += self._heard() > heard
        yield from self._draft(list(held.values()))
        self.report.problems = transcripts.problems

    def _heard(self) -> int:
        return sum(channel.messages for channel in self.report.channels.values())

    def _wanted(self, message: Message) -> bool:
        wanted = message.time >= self.since and self.channel in ("", message.channel)
        if wanted and message.from_person:
            self.report.on(message.channel).messages += 1
        return wanted

    def _draft(self, findings: list[Finding]) -> Iterator[Progress]:
        if not findings:
            return
        self.settled.update(finding.draft_id for finding in findings)
        known: set[str] = set()
        for ids in known_among(self.backend, findings):
            known |= ids
            yield Progress("Checking what is known", 0)
        distinct, zone = _distinct(findings), zone_of(self.backend.places)
        for done, finding in enumerate(distinct):
            if finding.draft_id in known:
                self.report.on(finding.channel).known += 1
                self._note_recurrence(finding)
            else:
                draft = finding.draft(zone)
                if not self.report.dry_run:
                    self.backend.add_draft(draft)
                self.report.on(finding.channel).new += 1
                self.report.drafts.append(replace(draft, excerpt=""))
            yield Progress("Drafting", done, len(distinct))

    def _note_recurrence(self, finding: Finding) -> None:
        """What is said again while its draft waits has turned out to be lasting."""
        stores = self.backend.stores
        path = stores.drafts.path_of(finding.draft_id)
        with suppress(Unreadable):
            stored = None if self.report.dry_run else stores.drafts.load(path)
            if not stored or stored.value.status != "pending" or not (origin := stored.value.origin):
                return
            repeated = finding.recurs or finding.is_repeat_of(origin.channel, parse_time(origin.said_at) or 0)
            if origin.lasting or not repeated:
                return
            lasting = replace(stored.value, origin=replace(origin, lasting=True))
            with self.backend.lock, stores.exclusive():
                if stores.drafts.read(path) == stored.content:
                    stores.write(stores.drafts.revision(stored, lasting))
                    self.backend.queues.reread([stores.drafts.key(path)])

    def _accept(self) -> Iterator[Progress]:
        drafts = self.backend.stores.drafts
        items = (self.backend.current(drafts.key(drafts.path_of(draft.id))) for draft in self.report.drafts)
        job = self.backend.decisions.decide("accept", list(filter(None, items)), Options("sync --accept"))
        self.report.acceptance = job.outcome
        yield from job.steps


def _distinct(findings: list[Finding]) -> list[Finding]:
    """Oldest first. Of several wordings of one thing, the fullest stands for the others."""
    index: GistIndex[Finding] = GistIndex()
    for finding in findings:
        index.add(finding.gist, finding)
    seen: set[str] = set()
    kept = []
    for finding in sorted(findings, key=lambda finding: (-len(set(finding.gist.terms)), finding.time)):
        if finding.draft_id in seen:
            continue
        seen.add(finding.draft_id)
        kept.append(finding)
        for other in index.covered_by(finding.gist):
            if other.draft_id not in seen:
                seen.add(other.draft_id)
                finding.absorb(other)
    order = {finding.draft_id: place for place, finding in enumerate(findings)}
    return sorted(kept, key=lambda finding: (finding.time, order[finding.draft_id]))
