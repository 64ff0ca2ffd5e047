"""Carrying out a change to a memory that Backboard holds."""

from collections.abc import Collection
from contextlib import suppress
from dataclasses import replace

from reclaw_tui.model.changes import RemoteChange
from reclaw_tui.model.clock import iso, now
from reclaw_tui.model.errors import ReclawError, Refused, Stale, StoreError, Unconfirmed
from reclaw_tui.sources.backboard.account import NEW, Account, memory_of
from reclaw_tui.sources.backboard.client import Assistant, RemoteMemory
from reclaw_tui.sources.backboard.transport import Faulted, Unanswered


class BackboardWrite:
    def __init__(self, account: Account, change: RemoteChange) -> None:
        self._account = account
        self._name = self._account.current_id(change.key)
        self._before, self._after = (
            memory_of(self._name, row) if row else None for row in (change.before, change.after)
        )
        owner = str((change.before or change.after or {}).get("assistant"))
        assistant = self._account.assistant()
        if assistant is None or assistant.id != owner:
            raise Refused(f"it belongs to Backboard's assistant {owner}, which is not the one in use.")
        self._assistant: Assistant = assistant
        self._current: RemoteMemory | None = None

    def check(self) -> None:
        if self._name.startswith(NEW) and self._before is None:
            return
        self._current = current = self._assistant.get(self._name)
        self._account.mirror.note(self._name, current)
        if self._before is None:
            if current:
                raise Stale(f"Backboard has it again already, as {self._name}.")
        elif current is None:
            raise Stale(f"Backboard no longer has the memory {self._name}.")
        # An edit keeps whatever metadata there is now, so only its text must be intact.
        elif not _alike(current, replace(self._before, metadata={}) if self._after else self._before):
            raise Stale(f"The memory {self._name} has changed in Backboard since.")

    def commit(self) -> None:
        """Nothing is sent twice. After a fault, the service is asked what became of it."""
        others = self._account.mirror.memories.keys()
        try:
            self._send()
        except Faulted as fault:
            is_over = False
            with suppress(ReclawError):
                if self.is_applied(others):
                    return
                is_over = not isinstance(fault, Unanswered)
            if is_over:
                raise
            raise Unconfirmed(
                f"{fault} It may have made the change; the next run checks, and the text is kept until then."
            ) from None

    def _send(self) -> None:
        after, current = self._after, self._current
        if after is None:
            self._assistant.delete(self._name)
            self._account.mirror.note(self._name, None)
        elif current:
            self._assistant.update(self._name, after.content, current.metadata)
            edited = replace(current, content=after.content, updated_at=iso(now()))
            self._account.mirror.note(self._name, edited)
        else:
            name = self._assistant.add(after.content, after.metadata)
            self._adopt(replace(after, id=name, created_at=iso(now())))

    def is_applied(self, others: Collection[str] = ()) -> bool:
        """`others` were there before an addition, so none of them is its result."""
        after = self._after
        if after and self._before is None:
            new = [one for one in self._assistant.everything().values() if one.id not in others]
            twins = [memory for memory in new if _alike(memory, after)]
            if twins:
                self._adopt(max(twins, key=lambda memory: memory.created_at))
            return bool(twins)
        current = self._assistant.get(self._name)
        self._account.mirror.note(self._name, current)
        return (current and current.content.strip()) == (after and after.content.strip())

    def _adopt(self, memory: RemoteMemory) -> None:
        self._account.mirror.note(memory.id, memory)
        try:
            self._account.rename(self._name, memory.id)
        except StoreError as error:
            raise Unconfirmed(f"Backboard has added it, but the log is still to be told. {error}") from None


def _alike(memory: RemoteMemory, wanted: RemoteMemory) -> bool:
    """The service may trim the text, and add metadata of its own."""
    same_text = memory.content.strip() == wanted.content.strip()
    return same_text and all(memory.metadata.get(name) == value for name, value in wanted.metadata.items())
