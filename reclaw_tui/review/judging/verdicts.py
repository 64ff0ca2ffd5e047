"""What the rules say of a text in itself. It is worked out once, wherever the text is or moves to."""

from collections.abc import Callable, Iterator

from reclaw_tui import __version__
from reclaw_tui.model.items import Progress
from reclaw_tui.model.records import Draft
from reclaw_tui.recall.index.record_index import RecordIndex
from reclaw_tui.review.judging.flagging import Flagger, flags_of
from reclaw_tui.storage.disk.folder import version_of
from reclaw_tui.storage.flag_settings import signature_of

_AT_ONCE = 50
_RULES, _RELEASE = "rules", "release"
# By the kind of an item, its table and the sign of its docs.
_STORED = {"record": ("records", 1), "summary": ("summaries", -1)}
# A stored row goes by its id and its checksum, so that the judged ones are found without reading any.
_NAME = "id || ' ' || fingerprint"


def digest_of(*parts: object) -> str:
    return version_of(repr(parts).encode(errors="replace"))


class Verdicts:
    def __init__(self, index: RecordIndex, flagger: Flagger) -> None:
        self._index, self._cache, self.flagger = index, index.cache, flagger

    def adopt_rules(self) -> None:
        """Other settings, or another release, undo the judging and leave the reading."""
        signature = f"{__version__} {signature_of(self.flagger.rules)}"
        if self._cache.get(_RULES) == signature:
            return
        with self._cache.writing():
            self._cache.run("DELETE FROM verdicts")
            # Their rows show the verdicts.
            for table in ("files", "documents"):
                self._cache.run(f"UPDATE {table} SET stamp = ''")
            if self._cache.get(_RELEASE) not in (None, __version__):
                self._index.statements.start_over()
            self._cache.set(_RULES, signature)
            self._cache.set(_RELEASE, __version__)

    def on(self, digest: str, judge: Callable[[], str]) -> str:
        """The digest must cover all that `judge` reads, but for the rules."""
        for (verdict,) in self._cache.run("SELECT verdict FROM verdicts WHERE text = ?", [digest]):
            return str(verdict)
        self._cache.run("INSERT OR IGNORE INTO verdicts VALUES (?, ?)", [digest, verdict := judge()])
        return verdict

    def on_text(self, text: str) -> list[str]:
        return self.on(digest_of(text), lambda: " ".join(flags_of(self.flagger.of_text(text)))).split()

    def on_stored(self, kind: str, name: str) -> list[str]:
        """Of an accepted record or summary."""
        table, sign = _STORED[kind]
        rows = self._cache.run(f"SELECT {_NAME}, doc FROM {table} WHERE id = ?", [name])
        return [flag for digest, doc in rows for flag in self._on_doc(digest, sign * doc).split()]

    def _on_doc(self, digest: str, doc: int) -> str:
        def judge() -> str:
            value = self._index.stored(doc)
            return " ".join(flags_of(self.flagger.of_itself(Draft("", value)))) if value else ""

        return self.on(digest, judge)

    def judge_stored(self) -> Iterator[Progress]:
        """Only an audit needs them all."""
        for table, sign in _STORED.values():
            sql = f"SELECT {_NAME}, doc FROM {table} LEFT JOIN verdicts ON text = {_NAME} WHERE text IS NULL"
            rows = self._cache.run(sql)
            for start in range(0, len(rows), _AT_ONCE):
                with self._cache.writing():
                    for digest, doc in rows[start : start + _AT_ONCE]:
                        self._on_doc(digest, sign * doc)
                yield Progress(f"Auditing {table}", start, len(rows))

    def flagged_docs(self, wanted: frozenset[str] | None) -> Iterator[int]:
        """Of the records, and then of the summaries, the latest first."""
        for table, sign in _STORED.values():
            sql = f"""SELECT doc, verdict FROM {table} JOIN verdicts ON text = {_NAME}
                WHERE verdict != '' ORDER BY seen DESC"""
            rows = self._cache.run(sql)
            yield from (sign * doc for doc, flags in rows if not wanted or wanted.intersection(flags.split()))
