"""What an agent was given for a prompt, beside what it would be given now."""

from reclaw_tui.model.clock import local
from reclaw_tui.model.detail import Alert, Block, Heading, section
from reclaw_tui.model.logs.traces import Recall
from reclaw_tui.review.backend import Backend
from reclaw_tui.review.entries.texts.ids import KIND as ENTRY
from reclaw_tui.review.kinds.blocks import difference, muted
from reclaw_tui.review.tracing.entry_versions import EntryVersions
from reclaw_tui.review.tracing.item_versions import item_versions
from reclaw_tui.review.tracing.suspects import given_in
from reclaw_tui.storage.pins import Pins
from reclaw_tui.storage.recall_log import HOOK
from reclaw_tui.text.phrases import counted
from reclaw_tui.workflows.recalling.given import given_for
from reclaw_tui.workflows.tracing.wording import recall_facts, recall_title

_UNCHANGED_SHOWN = 6


def asked_again(backend: Backend, recall: Recall) -> list[Block]:
    """Call it with the lock held."""
    before, after, note = _of_hook(backend, recall) if recall.by == HOOK else _of_entries(backend, recall)
    heading = Heading(recall_title(recall), (local(recall.at), recall_facts(recall)))
    verdict = Alert("It would be given the same again.") if before == after else None
    lines = section(
        "Then, and now" if after else "Then. Now it would be given nothing", *difference(before, after)
    )
    return [heading, *filter(None, [verdict]), *lines, *section("", muted(note) if note else "")]


def _of_hook(backend: Backend, recall: Recall) -> tuple[str, str, str]:
    pin = Pins(backend.places, read_only=True).get(recall.session)
    given = given_for(recall.prompt, backend.places, backend.settings, lambda: backend.answers, pin)
    return recall.block, given.block, " ".join(given.notes)


def _of_entries(backend: Backend, recall: Recall) -> tuple[str, str, str]:
    """Only the agent can run its own search, so these are the same entries as they now read."""
    pairs = []
    for item in (one.item for one in given_in(backend.context, recall)):
        if item.kind == ENTRY and (row := backend.queues.entries.table.get(item.id)):
            versions = EntryVersions(backend.context, backend.traces, row).all(deeply=False)
        else:
            versions = item_versions(backend.kinds[item.kind], item)
        earlier = [one for one in versions if (one.at or 0) <= recall.at and one.text] or versions[:1]
        pairs += [(earlier[-1].text or "", versions[-1].text or "")] if versions else []
    changed, same = (
        [pair for pair in pairs if pair[0] != pair[1]],
        [pair for pair in pairs if pair[0] == pair[1]],
    )
    before, after = (
        "\n".join(filter(None, (pair[n] for pair in (*changed, *same[:_UNCHANGED_SHOWN])))) for n in (0, 1)
    )
    more = f"{counted(len(same) - _UNCHANGED_SHOWN, 'more entry')} did not change. " * (
        len(same) > _UNCHANGED_SHOWN
    )
    return before, after, f"{more}These are the entries that it had then. A session that is open keeps them."
