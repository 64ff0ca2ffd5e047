"""The flags that an entry has by itself, and by its place in its file."""

import re

from reclaw_tui.model.entries import Content, Document, Entry, Role
from reclaw_tui.model.flags import DANGEROUS, UNCHECKED
from reclaw_tui.model.guard import Guard
from reclaw_tui.review.entries.documents import DocumentStore
from reclaw_tui.review.judging.flagging import Concern, Flagger, flags_of, in_order
from reclaw_tui.review.judging.verdicts import Verdicts, digest_of
from reclaw_tui.text.secrets.lists import label_of
from reclaw_tui.text.union import wording_of

_NUMBERED = re.compile(r"\s*\d+[.)]\s")
_DATE = re.compile(r"\d{4}-\d\d")
_FENCED = ("```", "~~~")


def concerns_of(flagger: Flagger, entry: Entry, loaded: bool) -> list[Concern]:
    """The agent reads every line, so what is dangerous is sought in the markers too."""
    text, role, whole = entry.text, entry.role, "\n".join(entry.lines)
    concerns = flagger.of_text(text, role is not Role.TURN) if role.is_content else flagger.dangers(text)
    if len(whole) > len(text) + 8 and any(mark in whole for mark in ("<!--", "]", "\n---")):
        found = {concern.flag for concern in concerns}
        concerns += (one for one in flagger.dangers(whole) if one.flag not in found)
    if (label := label_of(entry.titles)) and "secret" not in flags_of(concerns):
        concerns += flagger.secrets_under(label, whole)
    # USER.md is itself one of the files that an echo repeats.
    return [concern for concern in concerns if not (loaded and concern.flag == "echo")]


class Flags:
    """Of the lines of one file, in any of its texts."""

    def __init__(self, verdicts: Verdicts, store: DocumentStore, document: Document) -> None:
        self._verdicts, self.flagger, self.store, self.document = verdicts, verdicts.flagger, store, document
        self._known: dict[str, str] = {}
        self._latest: ContentFlags | None = None

    def own(self, entry: Entry) -> tuple[str, str]:
        """With a digest of its lines. Deferrals are stored under that, so it must not change."""
        digest, loaded = digest_of(entry.lines, entry.role.is_content), self.document.loaded
        label = label_of(entry.titles)
        key = f"{digest} {entry.role is Role.TURN:d}{loaded:d}{label and digest_of(label)}"
        if key not in self._known:
            self._known[key] = self._verdicts.on(
                key, lambda: " ".join(flags_of(concerns_of(self.flagger, entry, loaded)))
            )
        return digest, self._known[key]

    def of_content(self, content: Content) -> "ContentFlags":
        if self._latest is None or self._latest.entries is not content.entries:
            self._latest = ContentFlags(self, content)
        return self._latest


class ContentFlags:
    def __init__(self, flags: Flags, content: Content) -> None:
        self._flags, self._path, self.entries = flags, content.path, content.entries
        self._parents = {entry.parent for entry in content.entries}
        self._logs = {entry.heading for entry in content.entries if entry.shape}
        self._known: dict[int, tuple[str, ...]] = {}
        # By its place, why an entry is unchecked.
        self.failures: dict[int, str] = {}
        self._repeats: set[int] = set()
        said = set()
        for place, entry in enumerate(content.entries):
            if entry.role.is_content and not self.introduces(place) and not self.is_step(place):
                # The lines of a log repeat one another by design.
                key = (wording_of(entry.text), entry.subject if entry.shape else entry.topic)
                if key in said:
                    self._repeats.add(place)
                said.add(key)

    def is_step(self, place: int) -> bool:
        """Of a procedure, which may repeat one on purpose."""
        first = self.entries[place].lines[0]
        return bool(_NUMBERED.match(first)) or first.lstrip().startswith(_FENCED)

    def introduces(self, place: int) -> bool:
        """Whether it says nothing without the entries that follow."""
        entry, following = self.entries[place], self.entries[place + 1 : place + 2]
        siblings = (other for other in following if other.parent == entry.parent)
        return place in self._parents or any(
            other.topic[:-1] == entry.topic != other.topic for other in siblings
        )

    def is_among_logs(self, entry: Entry) -> bool:
        """A log's lines fold by their shape, and the odd one out must not fold with its neighbours."""
        return entry.heading in self._logs

    def of(self, place: int) -> tuple[str, ...]:
        if place not in self._known:
            with Guard() as guard:
                self._known[place] = self._of(place)
            if guard.failure:
                self._known[place], self.failures[place] = (UNCHECKED,), guard.failure
        return self._known[place]

    def _of(self, place: int) -> tuple[str, ...]:
        from reclaw_tui.signals.moments import names_a_moment

        entry = self.entries[place]
        flags = set(self._flags.own(entry)[1].split())
        document = self._flags.document
        # In a note that is read on demand, a few plain words are most often a label or an example.
        if self.introduces(place) or not (document.loaded or document.day or entry.shape):
            flags.discard("noise")
        found = {
            "duplicate": place in self._repeats,
            "wrapper": entry.role is Role.TURN,
            "transient": document.loaded
            and not flags
            and entry.role is Role.STATEMENT
            and names_a_moment(entry.text),
            **{flag: True for flag, _ in self._flags.store.remarks(self._path, entry)},
        }
        if self._flags.store.instructs:
            # Instructions are what an echo repeats, and their "today" is the day on which they are read.
            flags &= DANGEROUS
            found["duplicate"] &= document.loaded
            found["transient"] = found["transient"] and bool(_DATE.search(entry.text))
        flags.update(
            flag for flag, holds in found.items() if holds and flag not in self._flags.flagger.rules.off
        )
        return in_order(flags) if flags else ()
