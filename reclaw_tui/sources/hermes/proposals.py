"""A waiting write, set against its profile as that is now."""

import json
from typing import NamedTuple

from reclaw_tui.model.changes import FileChange
from reclaw_tui.review.judging.flagging import Concern, Flagger
from reclaw_tui.sources.hermes import memory_writes, skill_writes
from reclaw_tui.sources.hermes.memory import HermesMemory
from reclaw_tui.sources.hermes.memory_writes import Effect
from reclaw_tui.sources.hermes.pending import MEMORY, Comparison, Inapplicable, Record, Unknown
from reclaw_tui.sources.hermes.skills import Skills
from reclaw_tui.storage.disk.json_files import text_of
from reclaw_tui.text.phrases import quoted


class Proposal(NamedTuple):
    title: str
    # What it would write. Of a payload that we do not know, all of that.
    texts: list[str]
    comparisons: list[Comparison]
    # Why it cannot be applied, as a clause.
    obstacle: str = ""
    is_known: bool = True
    # What it does to memory, or to a skill's files.
    effect: Effect | None = None
    changes: tuple[FileChange, ...] = ()

    def concerns(self, flagger: Flagger) -> list[Concern]:
        found = [concern for text in self.texts for concern in flagger.of_text(text)]
        if self.effect and self.effect.erased:
            reason = f"It would erase more than it names: {quoted(' '.join(self.effect.erased))}"
            found.append(Concern("risky", reason))
        if self.obstacle and self.is_known:
            found.append(Concern("stale", f"It does not apply: {self.obstacle}"))
        return [concern for concern in found if concern.flag not in flagger.rules.off]


def proposal_of(record: Record, memory: HermesMemory, skills: Skills) -> Proposal:
    payload, title, texts = record.payload, record.summary, list[str]()
    try:
        if record.subsystem == MEMORY:
            write = memory_writes.write_in(payload)
            title, texts = write.title or title, write.texts
            effect = memory_writes.effect_of(write, memory)
            return Proposal(title, texts, effect.comparisons, effect=effect)
        action, name = (text_of(payload.get(field)) for field in ("action", "name"))
        title = f"{action.replace('_', ' ').capitalize()} {name} {text_of(payload.get('file_path'))}".strip()
        texts = list(filter(None, [text_of(payload.get(skill_writes.WRITTEN.get(action, "")))]))
        changes = skill_writes.changes_of(payload, skills)
        counting = skills.counting(name, is_deleted=action == "delete") if action != "create" else []
        return Proposal(title, texts, skill_writes.comparisons_of(changes), changes=(*changes, *counting))
    except Unknown as error:
        whole = json.dumps(payload, indent=2, ensure_ascii=False)
        return Proposal(
            record.summary or "A write of an unknown kind", [text_of(whole)], [], str(error), False
        )
    except Inapplicable as error:
        return Proposal(title, texts, [], str(error))
