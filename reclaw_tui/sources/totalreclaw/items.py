"""The rows that drafts and buffers give."""

from reclaw_tui.model.clock import parse_time
from reclaw_tui.model.flags import UNCHECKED
from reclaw_tui.model.guard import Guard
from reclaw_tui.model.items import LONGEST_TITLE, Item, searchable
from reclaw_tui.model.records import Buffer, Draft, Record
from reclaw_tui.model.statements import Origin
from reclaw_tui.recall.documents import document_of
from reclaw_tui.recall.index.statements import statement_of
from reclaw_tui.review.item_cache import Described
from reclaw_tui.review.judging.flagging import flags_of
from reclaw_tui.review.judging.verdicts import Verdicts, digest_of
from reclaw_tui.sources.totalreclaw.said import stored_as
from reclaw_tui.storage.disk.folder import version_of
from reclaw_tui.storage.stores import Stores
from reclaw_tui.text.safe import shorten
from reclaw_tui.text.shapes import shape_of
from reclaw_tui.text.statements import digests_of


class Rows:
    def __init__(self, verdicts: Verdicts, stores: Stores) -> None:
        self._verdicts, self._flagger = verdicts, verdicts.flagger
        self._places = stores.places

    def describe(self, key: str, value: Draft | Buffer, version: str) -> Described:
        if isinstance(value, Draft):
            return self._draft(key, value, version)
        return Described(self._buffer(key, value, version))

    def _draft(self, key: str, draft: Draft, version: str) -> Described:
        pending, content = draft.status == "pending", draft.content
        is_record = isinstance(content, Record)
        digest = digest_of(content, draft.linked, draft.excerpt, draft.notes, draft.merged_from)
        group_key, shape = self._verdicts.on(f"group {digest}", lambda: _likeness(draft)).split(",")
        verdict = self._verdicts.on(digest, lambda: self._judged(draft)) if pending else ",,"
        own, grounds, statements = verdict.split(",")
        flags = tuple(own.split())
        if draft.status == "accepted" and isinstance(content, Record):
            group_key = stored_as(content)
        elif UNCHECKED in flags or draft.merged_from or draft.status not in ("pending", "rejected"):
            group_key = ""
        item = Item(
            key=key,
            id=draft.id,
            kind="draft" if is_record else "session",
            pane="drafts" if is_record else "sessions",
            title=shorten(draft.title, LONGEST_TITLE),
            status=draft.status,
            created=parse_time(draft.created_at) or 0.0,
            version=version,
            category=content.category if isinstance(content, Record) else "summary",
            source=content.source,
            flags=flags,
            members=draft.merged_from,
            text=searchable(draft.id, content.session_id, *draft.text.split("\n")),
            group_key=group_key,
            worth=document_of(content).evidence + content.confidence / 10 - len(flags),
            grounds=grounds,
            statements=statements,
            shape=shape,
        )
        if not (pending and isinstance(content, Record)):
            return Described(item)
        said = statement_of(key, content, Origin.DRAFT, item.created, digest)
        # Junk, and a merge of several statements, are compared by their titles alone.
        return Described(item, [said._replace(text="") if grounds or draft.merged_from else said])

    def _judged(self, draft: Draft) -> str:
        concerns = self._flagger.of_itself(draft)
        return ",".join(
            (" ".join(flags_of(concerns)), self._flagger.grounds(draft, concerns), _statements(draft))
        )

    def _buffer(self, key: str, buffer: Buffer, version: str) -> Item:
        from reclaw_tui.capture.dating import zone_of
        from reclaw_tui.capture.summarise import summarise

        text = "\n".join((buffer.goal, *buffer.texts, *buffer.commands))
        draft = summarise(buffer, self._flagger.rules.secret, zone_of(self._places))
        # The flags are those of the summary that it would become; but a secret is on disk either way.
        secrets = [concern for concern in self._flagger.of_text(text) if concern.flag == "secret"]
        return Item(
            key=key,
            id=buffer.session_key,
            kind="buffer",
            pane="sessions",
            title=shorten(draft.title, LONGEST_TITLE),
            status="open",
            created=parse_time(buffer.updated_at) or 0.0,
            version=version,
            category="buffer",
            source=buffer.source,
            flags=flags_of((*secrets, *self._flagger.of_draft(draft))),
            text=searchable(buffer.session_key, text),
            statements=_statements(draft),
        )


def _likeness(draft: Draft) -> str:
    """What it has in common with its copies, and with the other lines of its log."""
    from reclaw_tui.signals.pairs.claims import fingerprint_of

    content, prefix, group_key = draft.content, "", ""
    shape = shape_of(content.details or content.summary) if isinstance(content, Record) else ""
    if not isinstance(content, Record):
        linked = (record.details for record in draft.linked)
        details = "\n".join((content.outcome, *content.decisions, *content.blockers, *linked))
        prefix, content = "session ", Record("", content.goal, details, commands=content.commands)
    with Guard():
        group_key = version_of((prefix + fingerprint_of(content)).encode())
    return f"{group_key},{shape}"


def _statements(draft: Draft) -> str:
    content = draft.content
    own = (content.details, content.summary) if isinstance(content, Record) else content.statements
    return digests_of((*own, *(record.details for record in draft.linked)))
