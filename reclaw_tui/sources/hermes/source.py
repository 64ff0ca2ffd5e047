"""Finding Hermes's profiles."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, ClassVar, NamedTuple

from reclaw_tui.model.changes import FileChange
from reclaw_tui.model.items import LONGEST_TITLE, Item, searchable
from reclaw_tui.model.loading import Load, Session
from reclaw_tui.model.logs.traces import Log, LogLine
from reclaw_tui.model.statements import Origin, Statement
from reclaw_tui.review.abilities import Logged, Scrubbed
from reclaw_tui.review.entries.documents import DocumentStore
from reclaw_tui.review.item_cache import Described
from reclaw_tui.review.judging.flagging import flags_of
from reclaw_tui.sources.hermes import loading
from reclaw_tui.sources.hermes.memory import HermesMemory
from reclaw_tui.sources.hermes.pending import MEMORY, Pending, Record
from reclaw_tui.sources.hermes.skills import Skills
from reclaw_tui.sources.markdown.found import FoundSource
from reclaw_tui.sources.markdown.loading.disk import Disk
from reclaw_tui.sources.markdown.loading.instructions import Instructions
from reclaw_tui.storage.discovery.places import key_of
from reclaw_tui.storage.disk.json_files import text_of
from reclaw_tui.text.safe import shorten, well_formed
from reclaw_tui.text.shapes import shape_of
from reclaw_tui.text.statements import digests_of

if TYPE_CHECKING:
    from reclaw_tui.sources.hermes.proposals import Proposal
    from reclaw_tui.sources.hermes.sessions import Sessions

# So much of an entry tells it from the others.
_LONGEST_AIM = 400


class Profile(NamedTuple):
    memory: HermesMemory
    pending: Pending
    skills: Skills

    def proposal(self, record: Record) -> "Proposal":
        from reclaw_tui.sources.hermes.proposals import proposal_of

        self.skills.external = loading.external_skills(self.memory.settings, self.memory.root.parent)
        return proposal_of(record, self.memory, self.skills)


class Hermes(FoundSource, Logged, Scrubbed):
    name = "hermes"
    kinds: ClassVar = {
        "hermes-write": f"{__package__}.kinds:WriteKind",
        "hermes-skill": f"{__package__}.kinds:SkillKind",
    }
    beyond_scrub = "Hermes's sessions, and any memory provider of its"

    def homes(self) -> dict[str, Path]:
        """By the name of its profile. HERMES_HOME may itself name one."""
        root = self.home.parent.parent if self.home.parent.name == "profiles" else self.home
        named = (name for name in self.folders_in(root / "profiles") if well_formed(name) == name)
        return {"": root, **{name: root / "profiles" / name for name in named}}

    def find_stores(self) -> Iterator[DocumentStore]:
        self._profiles = {}
        for name, home in self.homes().items():
            memory = HermesMemory(key := f"{self.name}/{key_of(home)}", home, name)
            profile = Profile(memory, Pending(f"{key}/pending", home, memory), Skills(f"{key}/skills", home))
            self._profiles[profile.pending.name] = profile
            yield memory
        self.folders = [folder for one in self._profiles.values() for folder in (one.pending, one.skills)]

    def own_sessions(self) -> list[Session]:
        return [Session(f"{self.name} {name}".strip(), home) for name, home in self.homes().items()]

    def loads(self, disk: Disk, session: Session) -> Iterator[Load]:
        return loading.loads(disk, session)

    def belong(self, store: Instructions, session: Session) -> None:
        memory = next(one.memory for one in self._profiles.values() if one.memory.root.parent == session.home)
        store.is_found, store.project, store.own_scope = True, memory.project, memory.scope

    def as_watched(self, profile: Profile, change: FileChange) -> FileChange:
        """A skill's Markdown is written as our own edit, so that it does not wait in Changes too."""
        if not change.path.endswith(".md"):
            return change
        home = profile.memory.root.parent
        store = self.instructions_at(home, Session(self.name, home))
        return replace(change, folder=store.key, path=f"skills/{change.path}")

    def profile_of(self, key: str) -> Profile:
        return self._profiles[key.partition(":")[0]]

    def describe(self, key: str, path: str, value: Record, version: str) -> Described:
        profile, is_memory = self.profile_of(key), value.subsystem == MEMORY
        proposal, action = profile.proposal(value), text_of(value.payload.get("action"))
        added = (
            proposal.texts[0]
            if is_memory and action == "add" and proposal.is_known and proposal.texts
            else ""
        )
        item = Item(
            key=key,
            id=value.id,
            kind="hermes-write" if is_memory else "hermes-skill",
            pane="drafts" if is_memory else "procedures",
            title=shorten(proposal.title, LONGEST_TITLE),
            status="pending",
            created=value.created,
            version=version,
            category=shorten(action, 20) if proposal.is_known else "unknown",
            source=self.name,
            flags=flags_of(proposal.concerns(self.queues.flagger)),
            text=searchable(value.id, proposal.title, *proposal.texts),
            statements=digests_of([added]),
            shape=added and shape_of(added),
            project=profile.memory.project,
        )
        said = Statement(key, added, Origin.DRAFT, value.created, scope=profile.memory.scope, path=path)
        said = said._replace(reader=self.name, store=profile.pending.name)
        aims = (one.before for one in proposal.comparisons if is_memory and one.before != one.after)
        rewrites = (said._replace(text=aim[:_LONGEST_AIM], origin=Origin.REWRITE) for aim in aims if aim)
        return Described(item, [*[said] * bool(added), *rewrites])

    @cached_property
    def _sessions(self) -> "list[Sessions]":
        from reclaw_tui.sources.hermes.sessions import Sessions

        return [Sessions(profile.memory.root.parent) for profile in self._profiles.values()]

    def logs(self) -> Iterator[Log]:
        return (log for sessions in self._sessions for log in sessions.logs())

    def log_lines(self, name: str, start: int) -> Iterator[LogLine]:
        for sessions in self._sessions:
            if name.startswith(prefix := f"{sessions.database}#"):
                yield from sessions.lines(name.removeprefix(prefix), start)

    def scrubbed_folders(self) -> Sequence[tuple[str, Path]]:
        folders = (("pending write", one.pending.root) for one in self._profiles.values())
        return [*folders, *(("skill", one.skills.root) for one in self._profiles.values())]
