"""Deciding the writes that wait in Hermes's queue. Either way the record goes, as it does in Hermes."""

from typing import Any

from reclaw_tui.model.changes import Decision, FileChange
from reclaw_tui.model.detail import Alert, Block, Heading, Line, section
from reclaw_tui.model.errors import Refused
from reclaw_tui.model.forms import Field, Form, Values
from reclaw_tui.model.items import Item
from reclaw_tui.review.judging.evidence import owner_of
from reclaw_tui.review.kinds import blocks
from reclaw_tui.review.kinds.base import Kind, Options, insist
from reclaw_tui.sources.hermes.pending import MEMORY, Comparison, Record
from reclaw_tui.sources.hermes.proposals import Proposal
from reclaw_tui.sources.hermes.skill_writes import WRITTEN
from reclaw_tui.sources.hermes.source import Hermes, Profile
from reclaw_tui.storage.disk.folder import Stored
from reclaw_tui.storage.disk.json_files import JsonObject, dump_object, parse_object
from reclaw_tui.text.phrases import quoted
from reclaw_tui.text.safe import well_formed

_LINGERS = "A session that is continued keeps its old prompt."


def _compared(one: Comparison) -> list[Block]:
    if one.before == one.after:
        return section(f"{one.name} has this already", one.after or "")
    verb = "Adds to" if one.before is None else "Removes from" if one.after is None else "Changes"
    return section(f"{verb} {one.name}", *blocks.difference(one.before or "", one.after or ""))


class WriteKind(Kind):
    noun = "a write that waits in Hermes"
    oldest_first = True

    def _read(self, item: Item) -> tuple[Profile, Stored[Record], Proposal]:
        profile = self.context.source(Hermes).profile_of(item.key)
        stored = self.load(profile.pending, item)
        return profile, stored, profile.proposal(stored.value)

    def detail(self, item: Item, options: Options) -> list[Block]:
        _, stored, proposal = self._read(item)
        origin = "from its background review" if stored.value.origin == "background_review" else ""
        shown: list[Block] = [Heading(item.title, (owner_of(item), origin, item.id))]
        shown += (block for one in proposal.comparisons for block in _compared(one))
        if not proposal.is_known:
            shown.append(Alert(f"It is never applied from here: {proposal.obstacle}. Approve it in Hermes."))
        if proposal.obstacle:
            shown += section(
                "It would write" if proposal.is_known else "Its payload", *map(Line, proposal.texts)
            )
        return shown + blocks.alerts(proposal.concerns(self.queues.flagger))

    def row_facts(self, item: Item) -> dict[str, object]:
        try:
            return {"applies": not self._read(item)[2].obstacle}
        except Refused:
            return {"applies": False}

    def facts(self, item: Item) -> dict[str, object]:
        profile, stored, proposal = self._read(item)
        return {
            "path": str(profile.pending.locate(item.path)),
            "obstacle": proposal.obstacle or None,
            "changes": [
                {"path": name, "before": old, "after": new} for name, old, new in proposal.comparisons
            ],
            "content": stored.value.payload,
        }

    def plain_text(self, item: Item) -> str:
        return "\n\n".join(self._read(item)[2].texts) or item.title

    def decide(self, action: str, item: Item, options: Options) -> Decision:
        profile, stored, proposal = self._read(item)
        subjects = (item.key,)
        removal = profile.pending.removal(stored.path, stored.content)
        if action in ("reject", "supersede"):
            return Decision(action, item.title, subjects, (removal,))
        if action not in ("accept", "promote"):
            raise self.cannot(action)
        if proposal.obstacle:
            raise Refused(f"{quoted(item.title)} cannot be applied: {proposal.obstacle}.")
        insist(item.title, proposal.concerns(self.queues.flagger), options)
        takes_away = proposal.effect and any(
            one.before not in (None, one.after) for one in proposal.comparisons
        )
        to_skills = (self.context.source(Hermes).as_watched(profile, one) for one in proposal.changes)
        changes = (*self._to_memory(profile, proposal), *to_skills, removal)
        return Decision(action, item.title, subjects, changes, _LINGERS if takes_away else "")

    def _to_memory(self, profile: Profile, proposal: Proposal) -> list[FileChange]:
        """As an edit of our own, it does not wait in Changes too."""
        if (effect := proposal.effect) is None:
            return []
        if profile.memory.folder.read(effect.content.path) != effect.content.data:
            raise Refused(f"Hermes is writing {effect.content.path}. Try again.")
        return profile.memory.rewriting(effect.content, effect.texts)

    def _texts(self, record: Record, payload: JsonObject) -> dict[str, tuple[dict[str, Any], str]]:
        """By its label in the form, each text that it would write: the object that has it, and its key."""
        if record.subsystem != MEMORY:
            steps, key = [payload], WRITTEN.get(payload["action"], "")
        else:
            steps, key = payload.get("operations") or [payload], "content"
        steps = [step for step in steps if step.get(key) and step["action"] != "remove"]
        return {f"Text {n}" if steps[1:] else "Text": (step, key) for n, step in enumerate(steps, 1)}

    def form(self, item: Item) -> Form:
        _, stored, proposal = self._read(item)
        if not (proposal.is_known and (texts := self._texts(stored.value, stored.value.payload))):
            raise Refused(f"{quoted(item.title)} has no text to edit.")
        fields = (
            Field(
                label, step[key], 1, "It takes the place of the whole entry." * (step["action"] == "replace")
            )
            for label, (step, key) in texts.items()
        )
        return Form(f"Edit {item.id}", "save", tuple(fields))

    def edit(self, item: Item, values: Values) -> Decision:
        self.form(item)
        profile, stored, _ = self._read(item)
        data = parse_object(stored.content)
        for label, (step, key) in self._texts(stored.value, data["payload"]).items():
            step[key] = well_formed(values.get(label, step[key]))
        if data["payload"] == stored.value.payload:
            raise Refused(f"{quoted(item.title)} is unchanged.")
        # Hermes lists its queue by this.
        data["summary"] = profile.proposal(stored.value._replace(payload=data["payload"])).title[:120]
        change = profile.pending.change(stored, dump_object(data))
        return Decision("edit", item.title, (item.key,), (change,))


class SkillKind(WriteKind):
    noun = "a skill that waits in Hermes"
    verb = "promote"
