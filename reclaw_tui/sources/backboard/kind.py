"""Memories that Backboard holds."""

import json
from dataclasses import replace

from reclaw_tui.model.changes import Decision
from reclaw_tui.model.detail import Block, Heading, section
from reclaw_tui.model.errors import Refused
from reclaw_tui.model.forms import Field, Form, Values
from reclaw_tui.model.items import Item
from reclaw_tui.review.kinds import blocks
from reclaw_tui.review.kinds.base import Kind, Options, changed_on_disk
from reclaw_tui.signals.rules import Rules
from reclaw_tui.sources.backboard.access import NAME
from reclaw_tui.sources.backboard.account import Account
from reclaw_tui.sources.backboard.client import RemoteMemory
from reclaw_tui.sources.backboard.items import FORGOTTEN, forgettings, item_of, kept_by, memory_json, name_of
from reclaw_tui.sources.backboard.source import Backboard
from reclaw_tui.text.phrases import quoted
from reclaw_tui.text.safe import shorten, well_formed
from reclaw_tui.text.secrets.finding import find_secrets

TEXT = "Text"
_LONGEST_HEADING = 100


def fit_to_send(text: str, rules: Rules, present: str = "") -> str:
    """`present` is what the service holds already. No other secret is sent, whatever flags are off."""
    if not (text := well_formed(text).strip()):
        raise Refused("A memory cannot be empty.")
    for secret in find_secrets(text, rules.secret):
        if text[slice(*secret.span)] not in present:
            raise Refused("It holds a secret, which is never sent to Backboard.")
    return text


class BackboardKind(Kind):
    noun = "a Backboard memory"
    after_decision = ("forget", "restore", "edit")

    @property
    def _account(self) -> Account:
        return self.context.source(Backboard).account

    def why_unscrubbable(self, item: Item) -> str:
        return "Scrub cannot reach Backboard; forget it first, then scrub it." * (item.status != FORGOTTEN)

    def memory(self, item: Item) -> RemoteMemory:
        name = name_of(item)
        if item.status == FORGOTTEN:
            entry = forgettings(self._account, self.history).get(name)
            memory = kept_by(self.history, entry, name) if entry else None
        else:
            memory = self._account.mirror.memories.get(name)
        if memory is None or item_of(memory).version != item.version:
            raise changed_on_disk(item)
        return memory

    def detail(self, item: Item, options: Options) -> list[Block]:
        memory = self.memory(item)
        title = shorten(memory.content, _LONGEST_HEADING)
        when = FORGOTTEN if item.status == FORGOTTEN else item.created and blocks.ago(memory.created_at)
        shown: list[Block] = [Heading(title, (NAME, memory.scope, when or ""))]
        shown += section("", "" if title == memory.content else memory.content)
        shown += blocks.alerts(self.queues.flagger.of_text(memory.content))
        shown += blocks.relations(item, self.context.source(Backboard).listing())
        metadata = (
            blocks.muted(f"{name}: {value if isinstance(value, str) else json.dumps(value)}")
            for name, value in memory.metadata.items()
        )
        return shown + section("Metadata", *metadata) + section("", blocks.muted(item.id))

    def facts(self, item: Item) -> dict[str, object]:
        return {"content": memory_json(self.memory(item))}

    def plain_text(self, item: Item) -> str:
        return self.memory(item).content

    def decide(self, action: str, item: Item, options: Options) -> Decision:
        if action not in ("forget", "restore"):
            raise self.cannot(action)
        if (action == "restore") != (item.status == FORGOTTEN):
            raise Refused(f"{quoted(item.title)} is {item.status} already.")
        if action == "forget":
            removal = self._account.deletion(self.memory(item))
            return Decision(action, item.title, (item.key,), (removal,), "It has left Backboard.")
        if (entry := forgettings(self._account, self.history).get(name_of(item))) is None:
            raise changed_on_disk(item)
        changes = tuple(change.reversed() for change in self.history.changes(entry.id))
        return Decision(action, item.title, (item.key,), changes, "Backboard gives it a new id.")

    def _editable(self, item: Item) -> RemoteMemory:
        if item.status == FORGOTTEN:
            raise Refused(f"{quoted(item.title)} is forgotten; restore it first.")
        return self.memory(item)

    def form(self, item: Item) -> Form:
        return Form("Edit the Backboard memory", "save", (Field(TEXT, self._editable(item).content, 1),))

    def edit(self, item: Item, values: Values) -> Decision:
        memory = self._editable(item)
        text = fit_to_send(values.get(TEXT, memory.content), self.queues.flagger.rules, memory.content)
        if text == memory.content.strip():
            raise Refused("Nothing was changed.")
        title = item_of(replace(memory, content=text)).title
        return Decision("edit", title, (item.key,), (self._account.edit(memory, text),))
