"""What approving a write to memory would do, by Hermes's own rules."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from reclaw_tui.model.entries import Content
from reclaw_tui.model.errors import Unreadable
from reclaw_tui.recall.index import fts
from reclaw_tui.sources.hermes.memory import HermesMemory
from reclaw_tui.sources.hermes.memory_file import FILES, SEPARATOR, texts_in
from reclaw_tui.sources.hermes.pending import Comparison, Inapplicable, Unknown, require_known, text_in
from reclaw_tui.storage.disk.json_files import JsonObject
from reclaw_tui.text.phrases import quoted
from reclaw_tui.text.sentences import sentences

ADD, REPLACE, REMOVE = "add", "replace", "remove"
_FIELDS = ("action", "content", "old_text", "matched_entry")


class Operation(NamedTuple):
    action: str
    content: str
    old_text: str
    # Later versions note the whole entry that it was aimed at.
    aimed_at: str | None


class Write(NamedTuple):
    path: str
    operations: list[Operation]
    is_batch: bool

    @property
    def texts(self) -> list[str]:
        return [one.content for one in self.operations if one.action != REMOVE and one.content]

    @property
    def title(self) -> str:
        return "; ".join(
            {ADD: one.content, REMOVE: f"Remove: {one.old_text}"}.get(
                one.action, f"{one.old_text} → {one.content}"
            )
            for one in self.operations
        )


class Effect(NamedTuple):
    content: Content
    # The file's entries afterwards.
    texts: list[str]
    comparisons: list[Comparison]
    # What would go that the write does not name.
    erased: list[str]


def write_in(payload: JsonObject) -> Write:
    """Raises Unknown."""
    is_batch, steps = payload.get("action") == "batch", payload.get("operations")
    require_known(payload, "target", *(("action", "operations") if is_batch else _FIELDS))
    if (target := text_in(payload, "target") or "memory") not in FILES:
        raise Unknown(f"reclaw does not know its target {target}")
    if is_batch and not (isinstance(steps, list) and all(isinstance(step, dict) for step in steps)):
        raise Unknown("its operations are not a list")
    operations = []
    for step in steps if is_batch and steps is not None else [payload]:
        require_known(step, *_FIELDS, *["target"] * (not is_batch))
        action, content, old_text, aimed_at = (text_in(step, name) for name in _FIELDS)
        if action not in (ADD, REPLACE, REMOVE):
            raise Unknown(f"reclaw does not know its action {action}")
        operations.append(Operation(action, (content or "").strip(), (old_text or "").strip(), aimed_at))
    return Write(FILES[target], operations, is_batch)


def effect_of(write: Write, memory: HermesMemory) -> Effect:
    """Raises Inapplicable."""
    try:
        content = memory.read(write.path)
    except Unreadable as error:
        raise Inapplicable(f"{write.path} cannot be read ({error})") from None
    before = list(dict.fromkeys(texts_in(content.lines)))
    texts, comparisons, erased = list(before), [], list[str]()
    if not write.operations:
        raise Inapplicable("it has no operations")
    for one in write.operations:
        if one.action != REMOVE and not one.content:
            raise Inapplicable("it has no text")
        if one.action == ADD:
            comparisons.append(
                Comparison(write.path, one.content if one.content in texts else None, one.content)
            )
            texts += [one.content] * (one.content not in texts)
            continue
        place = _place_of(one, texts)
        comparisons.append(
            Comparison(write.path, texts[place], one.content if one.action == REPLACE else None)
        )
        erased += _unnamed(one, texts[place], write.texts)
        texts[place : place + 1] = [one.content] * (one.action == REPLACE)
    size, limit = len(SEPARATOR.join(texts)), memory.limit_of(write.path)
    if size > limit and (write.is_batch or (write.texts and texts != before)):
        raise Inapplicable(f"{write.path} would have {size:,} characters, over its limit of {limit:,}")
    return Effect(content, texts, comparisons, erased)


def _place_of(operation: Operation, texts: Sequence[str]) -> int:
    matching = {text for text in texts if operation.old_text in text} if operation.old_text else set()
    if len(matching) != 1:
        raise Inapplicable(
            f"{'several entries have' if matching else 'no entry has'} {quoted(operation.old_text)}"
        )
    if operation.aimed_at is not None and operation.aimed_at.strip() not in matching:
        raise Inapplicable("the entry that it was aimed at has changed since")
    return texts.index(matching.pop())


def _unnamed(operation: Operation, entry: str, kept: Sequence[str]) -> Iterator[str]:
    """The sentences of which most would be lost. To remove one, it is enough to name a part of it."""
    start = entry.index(operation.old_text)
    staying = fts.sought(" ".join((*kept, operation.old_text)))
    for first, last in sentences(entry):
        is_named = first < start + len(operation.old_text) and last > start
        words = fts.sought(entry[first:last]) - fts.sought(operation.old_text)
        if len(words - staying) * 2 > len(words) and not (is_named and operation.action == REMOVE):
            yield from (
                [entry[first:last]]
                if len(words) > is_named and any(map(str.isalpha, entry[first:last]))
                else ()
            )
