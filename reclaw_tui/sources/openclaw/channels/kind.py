"""Messages of the channels. They can be read, and never changed."""

from reclaw_tui.model.clock import iso, local
from reclaw_tui.model.detail import Block, Heading, Line, section
from reclaw_tui.model.items import Item
from reclaw_tui.review.kinds import blocks
from reclaw_tui.review.kinds.base import Kind, Options, changed_on_disk
from reclaw_tui.sources.openclaw.channels.message_index import Said
from reclaw_tui.sources.openclaw.channels.source import Channels
from reclaw_tui.text.safe import shorten


class MessageKind(Kind):
    noun = "a message: OpenClaw's transcripts are only read"
    read_only_in = "OpenClaw's transcripts"

    def _said(self, item: Item) -> Said:
        if not (found := self.context.source(Channels).index.starting_with(item.id)):
            raise changed_on_disk(item)
        return found[0]

    def detail(self, item: Item, options: Options) -> list[Block]:
        said = self._said(item)
        lines = (
            Line(f"{other.speaker or 'someone'}: {other.text}", ">")
            if other == said
            else blocks.muted(f"{other.speaker or 'someone'}: {shorten(other.text, 400)}", " ")
            for other in self.context.source(Channels).index.around(said)
        )
        facts = (said.channel, said.chat, said.speaker, local(said.time))
        return [
            Heading(shorten(said.text, 100), facts),
            *section("", *lines),
            *section("", blocks.muted(f"{said.id}, in a session of the agent {said.agent}")),
        ]

    def facts(self, item: Item) -> dict[str, object]:
        said = self._said(item)
        fields = ("agent", "channel", "chat", "speaker", "role", "text")
        return {"content": {**{name: getattr(said, name) for name in fields}, "said_at": iso(said.time)}}

    def plain_text(self, item: Item) -> str:
        return self._said(item).text
