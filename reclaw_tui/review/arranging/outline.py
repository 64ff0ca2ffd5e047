"""All the files of memory as a tree: agent, file, section, entry."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from typing import NamedTuple

from reclaw_tui.model.entries import PromptUse, Role
from reclaw_tui.model.errors import Refused
from reclaw_tui.model.items import MEMORY, Branch, File, Item
from reclaw_tui.recall.index.cache import Cache
from reclaw_tui.review.arranging.places import Spot, title_of
from reclaw_tui.review.entries.index import EntryIndex
from reclaw_tui.review.entries.rows import ACCEPTED
from reclaw_tui.review.entries.texts.parsed import Parsed
from reclaw_tui.review.tree import KIND, day_of, in_whose_prompt
from reclaw_tui.text.phrases import counted

# The kind of the row that marks where a file is cut.
CUT = "cut"
# With so few entries all is open; and beyond so many files, only the agents are shown.
_FEW, _MANY_FILES = 40, 100
_QUICK_TO_READ, _PREVIEWED = 600, 12
_LISTED = "SELECT folder, path, in_prompt, one_entry, size, entries FROM documents WHERE size > 0"


class _Listed(NamedTuple):
    folder: str
    path: str
    is_in_prompt: bool
    is_one_entry: bool
    size: int
    entries: int


def spot_of(row: Item) -> Spot | None:
    """Of a row that is a file, or is in one."""
    file = row.branch.file if row.branch else next(iter(row.files), None)
    return Spot(file, row.id) if file and row.kind != CUT else None


class Outline:
    """It remembers which rows are open. Only the files that are open are read."""

    def __init__(self, index: EntryIndex, cache: Cache) -> None:
        self._index, self._cache = index, cache
        self._open: dict[str, bool] = {}
        self._agents: dict[str, list[_Listed]] = {}
        self._uses: dict[File, PromptUse] = {}
        self._are_few = False
        # If only one file is in every prompt, that is open too.
        self._only_loaded: _Listed | None = None

    def set_open(self, row: Item, is_open: bool) -> None:
        self._open[row.key] = is_open

    def _agent_of(self, folder: str) -> str:
        store = self._index.document_stores[folder]
        return f"agent:{store.owner.partition('/')[0]}\n{store.project}"

    def rows(self, shows: Callable[[str], bool]) -> list[Item]:
        """`shows` is asked of each project."""
        stores, self._agents = self._index.document_stores, defaultdict(list)
        keys = {folder: self._agent_of(folder) for folder, store in stores.items() if shows(store.project)}
        for listed in (_Listed._make(row) for row in self._cache.run(_LISTED) if row[0] in keys):
            self._agents[keys[listed.folder]].append(listed)
        every = [one for files in self._agents.values() for one in files]
        loaded = [one for one in every if one.is_in_prompt]
        self._only_loaded = loaded[0] if len(loaded) == 1 and loaded[0].entries <= _QUICK_TO_READ else None
        self._are_few = sum(one.entries for one in every) <= _FEW
        self._uses = {(store.key, use.location.name): use for store, use in self._index.scanner.prompt_uses()}
        opens = len(self._agents) == 1 or len(every) <= _MANY_FILES
        return [row for key in sorted(self._agents) for row in self._of_agent(key, opens)]

    def _branch(self, key: str, listed: _Listed, branch: Branch, name: str = "") -> Item:
        store = self._index.document_stores[listed.folder]
        row = Item(key, name, KIND, MEMORY, branch.label, "accepted", 0.0, branch=branch)
        return row._replace(agent=store.name, project=store.project, owner=store.owner)

    def _of_agent(self, key: str, opens: bool) -> Iterator[Item]:
        files, stores = self._agents[key], self._index.document_stores
        label, is_open = key[len("agent:") :].partition("\n")[0], self._open.get(key, opens)
        size = sum(one.size for one in files)
        yield self._branch(key, files[0], Branch((), 0, label, "", is_open, size=size))
        if not is_open:
            return
        paths, topics = {one[:2] for one in files}, defaultdict(list)
        for one in files:
            if one.is_one_entry and (index := (one.folder, stores[one.folder].index_of(one.path))) in paths:
                topics[index].append(one)
        held = {one for some in topics.values() for one in some}
        for one in sorted(set(files) - held, key=lambda one: (not one.is_in_prompt, -day_of(one.path), one)):
            yield from self._of_file(one, topics.get(one[:2], ()))

    def _of_file(self, listed: _Listed, topics: Sequence[_Listed]) -> Iterator[Item]:
        file, store = listed[:2], self._index.document_stores[listed.folder]
        label, key = "/".join(filter(None, (store.subagent, listed.path))), f"file:{file}"
        if listed.is_one_entry:
            yield from (_leaf(item, 1, label) for item in self.entries_of(file))
            return
        use, is_open = self._uses.get(file), self._open.get(key, self._are_few or listed == self._only_loaded)
        remark = (
            "left out of the prompt"
            if use and use.left_out
            else in_whose_prompt(store.owner) * listed.is_in_prompt
        )
        yield self._branch(key, listed, Branch((), 1, label, remark, is_open, file, listed.size, use))
        with suppress(Refused):
            if is_open:
                unnamed = {one.path: self.entries_of(one[:2]) for one in topics}
                yield from self._of_text(listed, self._index.tracked(*file).current, unnamed)
                yield from (_leaf(item, 2, path) for path, items in unnamed.items() for item in items)

    def _of_text(self, listed: _Listed, text: Parsed, topics: dict[str, list[Item]]) -> Iterator[Item]:
        """A topic file stands in the place of its line, and so leaves the `topics`."""
        file, title, hidden = listed[:2], title_of(text), set[int]()
        items = {item.id: item for item in self.entries_of(file)}
        cuts = list(self._cuts(listed, text))
        for place, (name, entry) in enumerate(zip(text.ids, text.entries, strict=True)):
            own = topics.pop(entry.about, None) or ([items[name]] if name in items else [])
            if place in hidden or place == title or not (own or entry.role is Role.HEADING):
                continue
            while cuts and cuts[0].line < entry.end:
                yield cuts.pop(0)
            depth = 2 + sum(
                n != title and text.entries[n].role is not Role.STRUCTURE for n in text.above(place)
            )
            if entry.role is Role.HEADING:
                family, is_open = text.family(place), self._open.get(key := f"section:{name}", True)
                size = sum(map(len, text.lines[entry.start : text.entries[family[-1]].end]))
                yield self._branch(key, listed, Branch((), depth, entry.text, "", is_open, file, size), name)
                hidden.update(() if is_open else family)
            else:
                yield _leaf(own[0], depth, entry.about * (own[0].id != name))
        yield from cuts[:1] if cuts and cuts[0].key.endswith("start") else ()

    def _cuts(self, listed: _Listed, text: Parsed) -> Iterator[Item]:
        if (use := self._uses.get(file := listed[:2])) and use.cut and not use.left_out:
            lost = sum(
                not one.role.is_structure and use.lacks(range(one.start, one.end)) for one in text.entries
            )
            words = {
                "start": f"cut here: {counted(lost, 'entry')} out of the prompt",
                "stop": "in the prompt again",
            }
            for edge, label in words.items():
                row = self._branch(f"cut:{file}{edge}", listed, Branch((), 2, label, "", None, file, use=use))
                yield row._replace(kind=CUT, line=getattr(use.cut, edge))

    def entries_of(self, file: File) -> list[Item]:
        rows = self._index.table.where(
            "folder = ? AND path = ? AND +status = ? ORDER BY line", *file, ACCEPTED
        )
        return self._index.items(rows)

    def first_lines(self, spot: Spot) -> list[str]:
        """Of a file, from the cache alone: the cursor passes over many."""
        sql = "SELECT substr(text, 1, 200) FROM entries WHERE folder = ? AND path = ? AND +status = ?"
        bounds = 0, 2**60
        if spot.name:
            text = self._index.tracked(*spot.file).current
            family = text.family(text.places[spot.name]) if spot.name in text.places else []
            bounds = (text.entries[family[0]].start + 1, text.entries[family[-1]].end) if family else (0, 0)
        rows = self._cache.run(
            f"{sql} AND line BETWEEN ? AND ? ORDER BY line LIMIT ?",
            [*spot.file, ACCEPTED, *bounds, _PREVIEWED],
        )
        return [words.replace("**", "") for (words,) in rows]

    def files_of(self, row: Item) -> list[File]:
        """Of an agent's row."""
        return [one[:2] for one in self._agents.get(row.key, ())]

    def entries_under(self, row: Item) -> list[Item]:
        """All that a row stands for, whether it is shown or not."""
        if row.kind != KIND:
            return list(row.branch.items) if row.branch else [row]
        if (spot := spot_of(row)) is None:
            return [item for file in self.files_of(row) for item in self.entries_of(file)]
        text = self._index.tracked(*spot.file).current
        places = (
            text.family(text.places[spot.name])
            if spot.name in text.places
            else range(len(text.ids) * (not spot.name))
        )
        own = {item.id: [item] for item in self.entries_of(spot.file)}
        found = (
            own.get(text.ids[n]) or self.entries_of((spot.file[0], text.entries[n].about)) for n in places
        )
        return [item for some in found for item in some]


def _leaf(item: Item, depth: int, label: str) -> Item:
    return item._replace(branch=Branch((item,), depth, label, file=item.files[0]))
