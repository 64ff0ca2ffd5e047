"""Everything that sync need not draft again: the notes, the store, the archive and the drafts."""

from collections.abc import Iterator, Sequence

from reclaw_tui.capture.sync.amendments import corrects
from reclaw_tui.capture.sync.dedupe import GistIndex, gist_of
from reclaw_tui.capture.sync.findings import Finding
from reclaw_tui.capture.sync.statements import sentences
from reclaw_tui.model.entries import Role
from reclaw_tui.review.backend import Backend
from reclaw_tui.storage.totalreclaw.texts import record_texts

_LONGEST = 4000
# A session's buffer and draft are raw talk, like a saved turn: no one has picked anything from them.
_QUEUED = """SELECT rowid, text FROM files WHERE rowid > ? AND kind NOT IN ('session', 'buffer', 'unreadable')
    ORDER BY rowid LIMIT 200"""


def known_among(backend: Backend, findings: Sequence[Finding]) -> Iterator[set[str]]:
    """The draft ids of the findings that are known, a few at a step. Each read takes the backend's lock."""
    index: GistIndex[Finding] = GistIndex()
    for finding in findings:
        index.add(finding.gist, finding)
    drafts = backend.stores.drafts
    yield {found.draft_id for found in findings if drafts.stamp(drafts.path_of(found.draft_id))}
    pages = _texts(backend)
    while True:
        with backend.lock:
            agent, page = next(pages, ("", None))
        if page is None:
            return
        parts = (part for text in page if index.may_match(text) for part in _parts(text[:_LONGEST]))
        covered = (finding for part in parts for finding in index.covered_by(gist_of(part)))
        yield {finding.draft_id for finding in covered if agent in ("", finding.session.agent)}


def _parts(text: str) -> set[str]:
    """A sentence that the next one corrects is not known to hold."""
    said = sentences(text)
    standing = (one for one, following in zip(said, [*said[1:], ""], strict=False) if not corrects(following))
    return {text, *text.splitlines(), *standing}


def _texts(backend: Backend) -> Iterator[tuple[str, list[str]]]:
    """Pages of text, each with the agent that alone knows it, if there is one."""
    entries = backend.queues.entries
    for folder, path in backend.cache.run("SELECT folder, path FROM documents"):
        # What was forgotten is known too, or the next sync would bring it back.
        texts = [row.text for row in entries.table.of_document(folder, path) if row.role == Role.STATEMENT]
        yield from (
            (agent, texts)
            for agent in (entries.document_stores[folder].agents if folder in entries.document_stores else ())
        )
    yield from (("", page) for page in record_texts(backend.stores.database))
    after = 0
    while rows := backend.cache.run(_QUEUED, [after]):
        after = rows[-1][0]
        yield "", [text for _, text in rows]
