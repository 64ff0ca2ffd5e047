"""Finding the entry that each write made, and following words from outside to other entries."""

import json
from collections import defaultdict
from collections.abc import Iterator
from contextlib import suppress

from reclaw_tui.model.entries import Role
from reclaw_tui.model.errors import Refused, Unreadable
from reclaw_tui.model.items import ADDED, Progress
from reclaw_tui.recall.index.trace_index import wording
from reclaw_tui.review.entries.rows import ACCEPTED
from reclaw_tui.review.entries.texts.ids import key_of
from reclaw_tui.review.entries.versions import wordings_of
from reclaw_tui.review.source import Context
from reclaw_tui.review.truth.truth import Provenance
from reclaw_tui.text.secrets.finding import redact

# A transcript's clock and a file's need not agree to the second.
_SLACK = 120.0
_FOLLOWED = "followed"
_STEP = Progress("Tracing the entries", 0)


class Origins:
    def __init__(self, context: Context) -> None:
        self._context, self._truth = context, context.truth
        self._index, self._cache = context.queues.entries, context.queues.cache
        self._seen: object = None

    def refresh(self) -> Iterator[Progress]:
        """Call it with the logs read, and take each step under the lock."""
        traces, state = self._context.traces, self._state()
        if state == self._seen:
            return
        if written := traces.index.written_files():
            documents = {
                row[:2]: row[2] for row in self._cache.run("SELECT folder, path, stamp FROM documents")
            }
            # With a history that cannot be written, nothing has been kept.
            can_keep = not self._context.stores.history.read_only
            for place, stamp in written.items():
                key, stamp = f"traced {json.dumps(place)}", f"{stamp} {documents.get(place)}"
                is_open = place[0] in self._index.document_stores and place in documents
                if is_open and traces.index.cache.get(key) != stamp:
                    with suppress(Refused, Unreadable):
                        self._truth.store(self._of_file(*place))
                    if can_keep:
                        traces.index.cache.set(key, stamp)
                    yield _STEP
        self._truth.show()
        yield from self._follow()
        self._put_up_for_review()
        self._seen = state

    def _state(self) -> object:
        return self._context.traces.revision, self._index.revision

    def _of_file(self, folder: str, path: str) -> Iterator[Provenance]:
        secrets, tracked = self._context.queues.flagger.rules.secret, self._index.tracked(folder, path)
        said = wordings_of(self._index, folder, path)
        current, has_row = tracked.current, tracked.difference.changes
        for place, (name, entry) in enumerate(zip(current.ids, current.entries, strict=True)):
            if entry.about:
                # A line of an index speaks for its topic.
                for row in self._index.table.of_document(folder, entry.about)[:1]:
                    said.setdefault(row.id, []).append(entry.text)
            elif entry.role is Role.HEADING:
                # A heading is reviewed with the first entry under it, unless it waits by itself.
                under = (current.ids[n] for n in current.under(place) if current.entries[n].role.is_content)
                said.setdefault(name if name in has_row else next(under, name), []).append(entry.text)
            elif description := entry.aside.partition("\n")[2]:
                said.setdefault(name, []).append(description)
        names = defaultdict(set)
        for name, texts in said.items():
            for words in texts:
                names[wording(redact(words, secrets))].add(name)
        writes = self._context.traces.index.explained(folder, path)
        # A file that is written whole repeats what it had, so only the first such write counts.
        firsts = {wording(revision.text): at for revision, at, _, _ in writes}
        for (text, former, is_sure), at, session, (basis, tool, outside, passage) in writes:
            own = names.get(wording(text or former)) or {
                name for name, texts in said.items() if former and text and text in texts[0]
            }
            if text and former:
                # It may have been reworded before we ever looked.
                names[wording(former)] |= own
            if is_sure or at == firsts[wording(text)]:
                grounds = basis, tool, outside, passage, former * bool(outside)
                yield from (Provenance(name, wording(text), session, at, *grounds) for name in own)

    def _follow(self) -> Iterator[Progress]:
        """An agent moves, copies and promotes entries, often in other words and with no transcript."""
        known = self._truth.sources(outside_only=True)
        if not (
            marks := [one for name, own in known.items() if not self._truth.is_vouched(name) for one in own]
        ):
            return
        from reclaw_tui.review.tracing.basis import Heard
        from reclaw_tui.review.truth.marks import outside_sentences

        ((newest,),) = self._cache.run("SELECT coalesce(max(doc), 0) FROM entries")
        count, after = json.loads(self._cache.get(_FOLLOWED) or "[0, 0]")
        since = min(one.at for one in marks) - _SLACK
        condition = "doc > ? AND doc <= ? AND changed_at >= ? AND (status = ? OR change = 'added')"
        originals = list({one.outside: one for one in reversed(marks)}.values())
        for row in self._index.table.where(
            condition, after * (count == len(originals)), newest, since, ACCEPTED
        ):
            if row.id in known or row.folder not in self._index.document_stores:
                continue
            heard = Heard(f"{row.subject * (row.change == ADDED)}\n{row.text}")
            for mark in (one for one in originals if one.at - _SLACK <= row.changed_at):
                if any(one.is_repeated_in(heard) for one in outside_sentences(mark.outside, mark.former)):
                    own = self._truth.sources(row.id).get(row.id, ())
                    # What was there before, or what a person has said since, is not from outside.
                    if not any(one.basis == "person" or one.at < mark.at for one in own):
                        self._truth.store(
                            [mark._replace(id=row.id, words=wording(row.text), former=row.before)]
                        )
                    break
            yield _STEP
        if not self._context.stores.history.read_only and [count, after] != [len(originals), newest]:
            self._cache.set(_FOLLOWED, json.dumps([len(originals), newest]))
        self._truth.show()

    def _put_up_for_review(self) -> None:
        """The first look lets a flagged entry wait. This flag is known only after it."""
        for row in filter(None, map(self._index.table.get, list(self._truth.outside))):
            if not row.change and not self._context.history.about(key_of(row.id)):
                with suppress(Refused):
                    self._index.scanner.put_up_for_review(row.folder, row.path, row.id)
        self._truth.show()
