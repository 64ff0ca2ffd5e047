"""What each agent would be given, if it were started in a folder now."""

import os
from collections.abc import Iterator, Sequence
from itertools import groupby
from pathlib import Path
from typing import NamedTuple

from reclaw_tui.model import limits
from reclaw_tui.model.entries import BLOCKED, Document, PromptUse
from reclaw_tui.model.errors import Unreadable
from reclaw_tui.model.loading import ALWAYS, NEVER, ON_DEMAND, Load
from reclaw_tui.review.abilities import Loading
from reclaw_tui.review.backend import Backend
from reclaw_tui.review.entries.documents import DocumentStore
from reclaw_tui.storage.discovery.places import exists
from reclaw_tui.storage.disk import files
from reclaw_tui.text.lines import bare, with_endings, without_markup

# More files than this that are loaded only on demand, for one reason, are shown as one row.
_UNFOLDED = 3


class PromptFile(NamedTuple):
    load: Load
    # In characters. Of a file that is not read, in bytes.
    size: int
    use: PromptUse | None = None
    # What the agent gets of it when it is loaded. Between two parts, something is left out.
    parts: Sequence[str] = ()

    @property
    def loaded(self) -> int:
        if self.load.when != ALWAYS:
            return 0
        return sum(map(len, self.parts)) if self.parts else self.size

    @property
    def loss(self) -> str:
        """What is left out of a file that is loaded, and why."""
        if (use := self.use) is None or self.load.when == NEVER:
            return ""
        if use.blocked:
            return f"line {use.blocked[0] + 1:,} is left out: {BLOCKED}"
        if not use.cut:
            return ""
        end = f" to {use.cut.stop:,}" * bool(self.load.limit.tail)
        return f"cut from line {use.cut.start + 1:,}{end}: it has {use.gauge}"


class AgentPrompt(NamedTuple):
    # The name of its source, and the agent as people call it.
    agent: str
    owner: str
    # In the order of loading.
    files: list[PromptFile]

    @property
    def loaded(self) -> int:
        return sum(file.loaded for file in self.files)

    def rows(self) -> Iterator[list[PromptFile]]:
        """What is in every prompt comes first, and what is never loaded last."""
        yield from ([file] for file in self.files if file.load.when == ALWAYS)
        for when in (ON_DEMAND, NEVER):
            alike: dict[object, list[PromptFile]] = {}
            for file in (file for file in self.files if file.load.when == when):
                alike.setdefault((file.load.why, file.load.root), []).append(file)
            for group in alike.values():
                yield from [group] if len(group) > _UNFOLDED else ([file] for file in group)


def first_project(backend: Backend) -> Path | None:
    """Of those that are still there."""
    return next((one for one in backend.projects if os.access(one, os.X_OK)), None)


def prompts_in(backend: Backend, folder: Path) -> Iterator[AgentPrompt]:
    for source in (sources := list(backend.context.able(Loading))):
        stores = {store.root: store for store in source.document_stores if not store.instructs}
        for session, loads in source.prompts(folder):
            found: dict[tuple[Path, str], PromptFile] = {}
            met: dict[DocumentStore, Load] = {}
            for load in loads:
                store = None if load.root else stores.get(load.path.parent)
                why = load.why
                if not (store or load.when == NEVER or any(one.watches(load.path) for one in sources)):
                    why += "; reclaw does not watch it"
                if exists(load.path):
                    found[load.path, load.when] = _read(load._replace(why=why), store)
                if store:
                    met[store] = load if store not in met or load.when != NEVER else met[store]
            named = {path for path, _ in found}
            rest = (one for pair in met.items() for one in _rest_of(*pair) if one.path not in named)
            yield AgentPrompt(source.name, session.owner, [*found.values(), *map(_read, rest)])


def _rest_of(store: DocumentStore, first: Load) -> Iterator[Load]:
    """An agent is led to the other files of its memory by the one that it is given."""
    is_off = first.when == NEVER and store.is_found
    for document in store.documents():
        if isinstance(document, Document):
            path = store.root / document.path
            yield Load(path, NEVER, first.why) if is_off else Load(path, ON_DEMAND, "memory that it looks up")


def _read(load: Load, store: DocumentStore | None = None) -> PromptFile:
    try:
        if load.is_unread:
            return PromptFile(load, load.path.stat().st_size)
        data = files.read(files.followed(load.path), largest=limits.LARGEST_AGENT_NOTES)
        own = store.prompt_use(store.content_of(load.path.name, data)) if store else None
    except (Unreadable, OSError) as error:
        cause = files.cause_of(error) if isinstance(error, OSError) else error
        return PromptFile(load._replace(why=f"{load.why}; reclaw cannot read it: {cause}"), 0)
    lines = with_endings(data)
    use, text = own or load.limit.use(load.path, lines), "".join(lines)
    if use.is_over and load.limit.most:
        return PromptFile(load, len(text), use, load.limit.kept(text))
    numbers = without_markup(bare(lines)) if load.drops_markup else range(len(lines))
    runs = groupby(numbers, lambda number: load.when != NEVER and use.loses(number))
    parts = [""]
    for is_lost, run in runs:
        if is_lost:
            parts.append("")
        else:
            parts[-1] = "".join(lines[number] for number in run)
    return PromptFile(load, len(text), use, parts)
