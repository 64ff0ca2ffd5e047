"""Which files each store has, or once had, and whether it has been looked at before."""

import os
from collections.abc import Iterable, Iterator, Mapping, Sequence

from reclaw_tui.model.entries import Document
from reclaw_tui.review.entries.documents import DocumentStore, Unlisted
from reclaw_tui.storage.history.files import File
from reclaw_tui.storage.history.folders import OF_HOME, Folders, Look, inode_of, real

Listing = Sequence[Document | Unlisted]


def each_once(listings: Mapping[str, Listing]) -> dict[str, Listing]:
    """A file that several paths lead to is listed by the first store that has it."""
    seen: set[object] = set()

    def is_new(one: Document | Unlisted) -> bool:
        if isinstance(one, Unlisted) or one.inode is None:
            return True
        return one.inode not in seen and not seen.add(one.inode)  # type: ignore[func-returns-value]

    return {key: list(filter(is_new, listing)) for key, listing in listings.items()}


def missing(store: DocumentStore, listing: Listing, known: Mapping[str, File]) -> Iterator[Document]:
    """What was once seen, and is gone. A folder that cannot be listed has lost nothing."""
    unlisted = tuple(one.prefix for one in listing if isinstance(one, Unlisted))
    for path in known.keys() - {one.path for one in listing if isinstance(one, Document)}:
        places = (os.fsencode(store.root / path), known[path].location)
        if store.would_list(path) and not path.startswith(unlisted) and not any(map(os.path.lexists, places)):
            yield store.absent(path)


class FirstLooks:
    def __init__(self, folders: Folders) -> None:
        self._folders = folders
        self._over: dict[tuple[bytes, str, str], Look] | None = None

    def _looks_at(self, store: DocumentStore, kind: str) -> tuple[tuple[bytes, str, str], ...]:
        return (store.folder.real_root, store.name, kind), (real(store.home), store.name, OF_HOME + kind)

    @property
    def _known(self) -> dict[tuple[bytes, str, str], Look]:
        if self._over is None:
            self._over = {look[:3]: look for look in self._folders.looks()}
        return self._over

    def is_due(self, store: DocumentStore, kind: str) -> bool:
        """Only for a newly found agent, or a new kind of file. Another process may just have ended it."""
        if self._known.keys().isdisjoint(looks := self._looks_at(store, kind)):
            self._over = None
        return self._known.keys().isdisjoint(looks)

    def follow(self, stores: Iterable[DocumentStore]) -> None:
        """A folder that has moved was looked at under its former name."""
        if self._folders.follow(
            {real(path) for path in {one for store in stores for one in (store.base, store.home)}}
        ):
            self._over = None

    def end(self, stores: Iterable[DocumentStore]) -> None:
        if looks := self.new_looks(stores):
            self._folders.add(looks)
            self._over = None

    def new_looks(self, stores: Iterable[DocumentStore]) -> list[Look]:
        looks: dict[tuple[bytes, str, str], Look] = {}
        for store in stores:
            bases = [(path, inode_of(path)) for path in (real(store.base), real(store.home))]
            for kind in store.kinds:
                looks |= {
                    key: Look(*key, *base)
                    for key, base in zip(self._looks_at(store, kind), bases, strict=True)
                }
        # A folder that is gone keeps its inode, by which it may be found again.
        return [
            look
            for key, look in looks.items()
            if key not in self._known or (look.inode and look != self._known[key])
        ]
