"""The lines that an accepted item of `sync` adds to an agent's notes."""

import re
from collections.abc import Iterable, Set
from datetime import datetime

from reclaw_tui.model.changes import Rewrite
from reclaw_tui.model.clock import now
from reclaw_tui.model.entries import Document, Lines, Role
from reclaw_tui.model.errors import LeftAlone, Unreadable
from reclaw_tui.model.texts import Block, Text
from reclaw_tui.review.entries.documents import DocumentStore
from reclaw_tui.review.entries.texts.difference import NEW, Difference
from reclaw_tui.review.entries.texts.form import Form
from reclaw_tui.review.entries.texts.ids import NewIds
from reclaw_tui.review.entries.texts.parsed import Parsed
from reclaw_tui.review.entries.texts.rewriting import Rewriting
from reclaw_tui.sources.openclaw.notes.folder import LONG_TERM, WorkspaceFolder
from reclaw_tui.text.lines import flaw_in, lines_in
from reclaw_tui.text.safe import one_line

_DAILY_HEADING, _LASTING_HEADING = "## Session Sync — ", "## From the channels"
_MOST_REVIEW_FILES = 9


def _plain(text: str) -> str:
    """With no comment: stored text must not make a heading or one of OpenClaw's markers."""
    return one_line(text).replace("<!--", "<! --")


class SyncedNotes:
    def __init__(self, store: DocumentStore, folder: WorkspaceFolder) -> None:
        self._store, self._folder = store, folder
        self.name = folder.name

    def destinations(self, moment: float, *, lasting: bool) -> tuple[list[str], dict[str, str]]:
        day = f"memory/{datetime.fromtimestamp(moment, self._folder.zone):%Y-%m-%d}"
        wanted = [f"{day}.md", *([LONG_TERM] if lasting else [])]
        spared = {path: why for path in wanted if (why := self._obstacle(path))}
        paths = [path for path in wanted if path not in spared]
        if spared:
            ours = [f"{day}-review{f'-{n}' if n > 1 else ''}.md" for n in range(1, _MOST_REVIEW_FILES + 1)]
            paths += next(([path] for path in ours if not self._obstacle(path)), [])
        return paths, spared

    def _obstacle(self, path: str) -> str:
        try:
            if flaw := flaw_in(data := self._folder.read(path)):
                return f"it is not UTF-8 text ({flaw})"
            self._folder.require_editable(path, data)
        except Unreadable as error:
            return str(error)
        except LeftAlone as error:
            return error.why
        distrusted = self._folder.can_tell(path) and self._folder.mark(path, data) in ("untrusted", "edited")
        return "OpenClaw tracks it and does not trust it, so the line would not be used" if distrusted else ""

    def _form(self, path: str) -> Form:
        return Form(self._store, Document(path, "", 0.0), NewIds("[]"))

    def _rewriting(self, path: str, data: bytes | None) -> Rewriting:
        return Rewriting(form := self._form(path), form.identified(data, [], Block("", "")))

    def with_item(
        self, path: str, data: bytes | None, channel: str, text: str, moment: float
    ) -> bytes | None:
        tag = re.sub(r"[^\w-]+", "-", channel).strip("-") or "chat"
        return self._appended(path, data, [f"- [{tag}] {_plain(text)}"], moment)

    def _appended(self, path: str, data: bytes | None, lines: Iterable[str], moment: float) -> bytes | None:
        rewriting = self._rewriting(path, data)
        content = rewriting.text.content
        if not (lines := [line for line in lines if line not in content.lines]):
            return data
        clock = datetime.fromtimestamp(moment, self._folder.zone)
        title = _LASTING_HEADING if path == LONG_TERM else f"{_DAILY_HEADING}{clock:%H:%M}"
        is_open = [entry.lines for entry in content.entries if entry.role is Role.HEADING][-1:] == [(title,)]
        for number, line in enumerate(lines if is_open else [title, *lines]):
            rewriting.add((line,), apart=number < 2 and not is_open)
        return rewriting.result().content.data

    @staticmethod
    def _holding(text: Parsed, lines: Set[str]) -> dict[str, Lines]:
        """By its id, the lines of the first entry that starts with each."""
        firsts = {
            entry.lines[0]: (name, entry.lines)
            for name, entry in reversed(list(zip(text.ids, text.entries, strict=True)))
        }
        return dict(firsts[line] for line in lines if line in firsts)

    def without(self, path: str, data: bytes | None, lines: Set[str]) -> bytes | None:
        rewriting = self._rewriting(path, data)
        for name, own in self._holding(rewriting.text, lines).items():
            # A bare line that another program appended has joined ours, and stays.
            if own[1:]:
                rewriting.replace(name, own[1:])
            else:
                rewriting.remove(name)
        return rewriting.result().content.data

    def reworded(self, path: str, data: bytes | None, lines: Set[str], text: str) -> bytes | None:
        rewriting = self._rewriting(path, data)
        for name, own in self._holding(rewriting.text, lines).items():
            rewriting.replace(name, (f"{own[0].partition('] ')[0]}] {_plain(text)}", *own[1:]))
        return rewriting.result().content.data

    def put_back(self, path: str, data: bytes | None, lines: Set[str], removal: Rewrite) -> bytes | None:
        if not (lacking := lines - set(lines_in(data))):
            return data
        form = self._form(path)
        former = form.parsed(removal.before)
        whole = {name: own[0] for name, own in self._holding(former, lacking).items() if not own[1:]}
        # A line that has taken its place is another record's, and stays.
        blocks = form.identified(data, [former], Block("", "")).text.blocks
        present = Text(tuple(one._replace(id=f"{one.id}+") if one.id in whole else one for one in blocks))
        data = Difference(form, former, form.parsed(present)).with_entries(NEW, whole).content.data
        return self._appended(path, data, sorted(lacking - set(whole.values())), now())
