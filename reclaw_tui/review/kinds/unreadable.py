"""Files that cannot be understood, or that are encrypted. They are listed, and never rewritten."""

from contextlib import suppress
from dataclasses import replace
from itertools import count
from pathlib import Path

from reclaw_tui.model.changes import Change, Decision
from reclaw_tui.model.detail import Alert, Block, Heading, section
from reclaw_tui.model.errors import Refused, Unreadable
from reclaw_tui.model.items import Item
from reclaw_tui.review.abilities import Scrubbed
from reclaw_tui.review.kinds.base import Kind, Options, changed_on_disk
from reclaw_tui.review.kinds.blocks import muted
from reclaw_tui.storage.disk.folder import version_of
from reclaw_tui.text.phrases import abbreviated

_PREVIEW = 600


class UnreadableKind(Kind):
    def _path(self, item: Item) -> Path:
        return self.stores.folders[item.key.partition(":")[0]].locate(item.path)

    def _content(self, item: Item) -> bytes | None:
        with suppress(Unreadable):
            return self.stores.folders[item.key.partition(":")[0]].read(item.path)
        return None

    def _is_draft(self, item: Item) -> bool:
        return item.key == self.stores.drafts.key(item.path)

    @staticmethod
    def _cause(item: Item) -> str:
        return item.title[len(item.path.rpartition("/")[2]) + 2 :]

    def _why_locked(self, item: Item) -> str:
        content = self._content(item) or b""
        return next(
            filter(None, (one.why_locked(content) for one in self.context.able(Scrubbed))),
            "it is encrypted",
        )

    def why_unscrubbable(self, item: Item) -> str:
        return f"Scrub cannot read it: {self._why_locked(item)}." if item.status == "locked" else ""

    def facts(self, item: Item) -> dict[str, object]:
        return {"path": str(self._path(item)), "cause": self._cause(item)}

    def plain_text(self, item: Item) -> str:
        return str(self._path(item))

    def detail(self, item: Item, options: Options) -> list[Block]:
        path, content = self._path(item), self._content(item) or b""
        heading = Heading(path.name, (abbreviated(path),))
        if item.status == "locked":
            advice = "reclaw neither reads nor writes it. Review it through its own program."
            return [heading, Alert(f"Locked: {self._why_locked(item)}."), *section("", advice)]
        advice = "Mend the file, and it is listed again at once."
        if self._is_draft(item):
            advice += " Or reject it, which renames it: one bad file stops the plugin from listing any draft."
        return [
            heading,
            Alert(f"Cannot be read: {self._cause(item)}.", tone="danger"),
            *section("", advice),
            *(section("It starts", muted(content[:_PREVIEW].decode(errors="replace"))) if content else []),
        ]

    def decide(self, action: str, item: Item, options: Options) -> Decision:
        content, drafts = self._content(item), self.stores.drafts
        if action != "reject" or not self._is_draft(item) or content is None:
            raise Refused(f"Cannot {action} {self._path(item)}: {self._cause(item)}.")
        if version_of(content) != item.version:
            raise changed_on_disk(item)
        names = (f"{item.path}.unreadable{number or ''}" for number in count())
        aside = next(name for name in names if not drafts.stamp(name))
        removal = drafts.removal(item.path, content)
        changes = (replace(removal.reversed(), path=aside), removal)
        return Decision("set-aside", item.title, (item.key,), changes, f"It is kept as {aside}.")

    def defer(self, item: Item, options: Options) -> list[Change]:
        return []

    def cannot(self, action: str) -> Refused:
        return Refused(f"Cannot {action} a file that is unreadable or locked.")
