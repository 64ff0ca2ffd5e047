"""The versions of an entry of a file: those that we saw, and those that only the evidence has."""

from contextlib import suppress
from functools import cached_property
from itertools import groupby, pairwise

from reclaw_tui.model.errors import Unreadable
from reclaw_tui.model.logs.traces import Snapshot, Version
from reclaw_tui.recall.index.trace_index import Write, wording
from reclaw_tui.review.entries.rows import EntryRow
from reclaw_tui.review.entries.versions import versions_of, words_of
from reclaw_tui.review.source import Context
from reclaw_tui.review.tracing.git_history import commits_of
from reclaw_tui.review.tracing.revisions import revisions
from reclaw_tui.review.tracing.traces import Traces
from reclaw_tui.text.secrets.finding import redact
from reclaw_tui.text.statements import words_in, words_of_file

_MOST_VERSIONS = 100
# A transcript's clock and a file's need not agree to the second.
_SLACK = 120.0
_NEVER = float("inf")


def by_whom(actor: str) -> str:
    return actor if actor.partition(":")[0] == "agent" else f"operator:{actor}"


class EntryVersions:
    def __init__(self, context: Context, traces: Traces, row: EntryRow) -> None:
        self._context, self._traces, self._row = context, traces, row
        self._store = context.queues.entries.document_stores[row.folder]
        # The entry of another file that it was, until an operator moved or copied it.
        self._former: EntryRow | None = None

    @property
    def agent(self) -> str:
        return next(iter(self._store.agents), self._row.source)

    def _seen(self) -> list[Version]:
        """With the decision that made each, if one did."""
        row, context = self._row, self._context
        tracked, found, last = context.queues.entries.tracked(row.folder, row.path), list[Version](), None
        with suppress(Unreadable):
            for text, at, writer in versions_of(context.stores.files, tracked.file.id):
                block = next((block for block in text.blocks if block.id == row.id), None)
                if (said := block and block.text.strip()) != last:
                    version = Version(
                        block and words_of(tracked, block), block.at if block and not writer else at
                    )
                    found.append(self._decided(version, writer) if writer else version)
                last = said
                if block and len(found) == 1 and block.parts and writer:
                    self._former = context.queues.entries.table.get(block.parts[0])
        # With --read-only, what it says now may not have been recorded.
        found.append(Version(row.text if row.is_present else None, row.changed_at))
        return [next(same) for _, same in groupby(found, lambda one: one.text and wording(one.text))]

    def _decided(self, version: Version, entry: int) -> Version:
        if (step := self._context.history.step_of(entry)) is None:
            return version
        evidence = f"entry {step.id} of the log, {step.action}" + f": {step.reason}" * bool(step.reason)
        return version._replace(by=by_whom(step.actor), evidence=evidence)

    def write_of(
        self, text: str | None, older: str | None, until: float, seen_at: float | None
    ) -> Write | None:
        """The last write by which it came to say that, or to leave its file."""
        secrets = self._context.queues.flagger.rules.secret
        own, other = (redact(one or "", secrets) for one in (text, older))
        writes = self._traces.index.writes(self._row.folder, self._row.path, own or other)
        sure: list[Write] = []
        unsure: list[Write] = []
        for write in (write for write in writes if write.at < until):
            written, former, is_sure = write.revision
            if wording(written) == wording(own):
                (sure if is_sure else unsure).append(write)
            elif own and written and self._is_known(whole := own.replace(written, former, 1), other):
                sure.append(write._replace(revision=write.revision._replace(former=whole)))
        # A file that was written whole may only have been copied, unless we first saw the words after that.
        first = unsure[:1] if seen_at is None or (unsure and unsure[0].at <= seen_at + _SLACK) else []
        return next(iter((*reversed(sure), *first)), None)

    def _is_known(self, text: str, older: str) -> bool:
        """A write of a few words could be to any entry, unless it leads here from a known wording."""
        writes = self._traces.index.writes(self._row.folder, self._row.path, text)
        return wording(text) in (wording(older), *(wording(write.revision.text) for write in writes))

    @cached_property
    def _snapshots(self) -> list[Snapshot]:
        """Newest first."""
        backups = sorted(self._store.backups(self._row.path))
        following = [new._replace(before=old.text) for old, new in pairwise(backups)]
        if backups:
            now = "\n".join(
                self._context.queues.entries.tracked(self._row.folder, self._row.path).current.content.lines
            )
            following += [backups[0], Snapshot(_NEVER, now, "", backups[-1].text)]
        return sorted((*commits_of(self._store.root / self._row.path), *following), key=lambda one: -one.at)

    def _kept_in(self, text: str, until: float) -> tuple[Snapshot, str] | None:
        """The commit or the backup that first has it, and what it said before."""
        words = words_in(text)
        for one in self._snapshots:
            is_earlier = one.at < until or until == _NEVER
            if (
                is_earlier
                and words in words_of_file(one.text)
                and words not in words_of_file(one.before or "")
            ):
                changed = revisions(self._store, self._row.path, one.before, one.text)
                if found := next((r for r in changed if wording(r.text) == wording(text)), None):
                    return one, found.former
        return None

    def all(self, deeply: bool = True) -> list[Version]:
        """Oldest first. From the newest back, each piece of evidence may tell what stood there before.

        Only `deeply` are git and the backups asked.
        """
        if not deeply:
            self._snapshots = []
        seen, found, until = self._seen(), list[Version](), _NEVER
        current: Version | None = seen.pop()
        while current and len(found) < _MOST_VERSIONS:
            older = seen[-1] if seen else None
            current, former, until = self._attributed(current, older, until)
            found.append(current)
            is_between = not older or (
                wording(older.text or "") != wording(former) and until > (older.at or 0)
            )
            current = Version(former) if former and is_between else seen.pop() if seen else None
        if self._former and (self._former.folder, self._former.path) != (self._row.folder, self._row.path):
            earlier = EntryVersions(self._context, self._traces, self._former).all(deeply)
            found += [
                one
                for one in earlier[::-1]
                if one.text and (not one.by or (one.at or 0) <= (found[-1].at or _NEVER))
            ]
        return found[::-1]

    def _attributed(
        self, version: Version, older: Version | None, until: float
    ) -> tuple[Version, str, float]:
        # What an operator only accepted, the agent proposed.
        is_approval = version.evidence.partition(":")[0].endswith(", accept")
        if version.by and not is_approval:
            return version, "", min(version.at or until, until)
        if write := self.write_of(version.text, older.text if older else None, until, version.at):
            evidence = (
                f"its transcript; accepted by {version.by.partition(':')[2]}"
                if version.by
                else "its transcript"
            )
            by = f"agent:{self.agent}"
            traced = Version(
                version.text, write.at, by, write.session, write.prompt, evidence=evidence, place=write.place
            )
            return traced, write.revision.former if version.text else "", write.at
        if version.text and not version.by and (kept := self._kept_in(version.text, until)):
            at = min(version.at or _NEVER, kept[0].at)
            return (
                version._replace(at=None if at == _NEVER else at, evidence=kept[0].evidence),
                kept[1],
                kept[0].at,
            )
        return version, "", until
