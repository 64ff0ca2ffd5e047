"""Every kind of decision, on the sample host."""

import json
import shutil
from typing import NamedTuple

from reclaw_tui.model.clock import now
from reclaw_tui.model.records import Draft, Record, SaidOn
from reclaw_tui.review.finding.lookup import find, find_pair
from reclaw_tui.review.finding.query import Query
from reclaw_tui.review.kinds.base import Options
from reclaw_tui.storage.disk.json_lines import lines_of
from reclaw_tui.storage.totalreclaw.drafts import Drafts
from reclaw_tui.workflows.past.choosing import known_files
from reclaw_tui.workflows.past.rewinding import rewinding
from reclaw_tui.workflows.past.versions import versions_of_file
from reclaw_tui.workflows.transfer import Loading
from tests.support import host as sample
from tests.support import remnic

SYNCED, UNTIDY, BROKEN = "draft_synced", "draft_c99df118c93c", "draft_broken"
RECORD = "trc_bb50a060549b"
_DRAFTS = (SYNCED, UNTIDY, sample.DRAIN, sample.VENDOR, sample.GRAFANA, sample.DOCKER_MERGE, sample.STANDUP)
_MEMORIES = (
    sample.EXPIRING,
    sample.MINED_DEPLOY,
    sample.WRITTEN_DEPLOY,
    remnic.GATEWAY,
    remnic.OLDER,
    remnic.NEWER,
)


def add_channel_draft(host):
    """With notes for it to go to. The sample has neither."""
    said = Record(category="decision", summary="I prefer tabs.", details="I prefer tabs.")
    origin = SaidOn("main", "discord", "Kim", "", sample.NOW, "", lasting=True)
    draft = Drafts(host.review).creation(Draft(SYNCED, said, created_at=sample.NOW, origin=origin))
    host.draft_path(SYNCED).write_bytes(draft.after)
    (host.root / "workspace/MEMORY.md").write_text("# Memory\n\n- The bastion is gate-1.\n")


def furnish(host):
    """Make the sample what the scenes need, with the locks of a newer Remnic."""
    add_channel_draft(host)
    (host.memory / "state/tombstone-blocked-capture").mkdir()
    # Each step of each test would compare what no decision here is about.
    shutil.rmtree(host.memory / "state/causal-trajectories")
    for path in (*host.review.iterdir(), *host.memory.rglob("*.md")):
        if path.stem not in _DRAFTS + _MEMORIES:
            path.unlink()
    for folder in host.memory.glob("*/2026-*"):
        if not any(folder.iterdir()):
            folder.rmdir()
    return host


def decide(action, *names, **options):
    def run(backend):
        items = [find(backend, name, accepted=action in ("forget", "restore")) for name in names]
        chosen = Options(force=True, until=backend.default_deferral(), **options)
        return backend.decisions.decide(action, items, chosen).run()

    return run


def resolve(action, *pair):
    return lambda backend: backend.decisions.decide(action, [find_pair(backend, *pair)], Options()).run()


def merge(*names, accept=True):
    def run(backend):
        items = [find(backend, name) for name in names]
        return backend.decisions.merge(items, {} if accept else None, Options(force=True))

    return run


def edit(name, **values):
    return lambda backend: backend.decisions.edit(find(backend, name), values)


def on_new_record(action):
    """For the record that the last decision made."""

    def run(backend):
        (step,) = (step for step in backend.journal.history.steps() if step.action == "accept")
        (entry,) = backend.journal.history.entries(step.id)
        return action(entry.subjects[-1].removeprefix("record:"))(backend)

    return run


def forget_note(backend):
    ((entry, _),) = backend.sources["notes"].everything()
    return backend.decisions.decide("forget", [entry], Options()).run()


def night(backend):
    """The agent rewords a line, adds two and drops one."""
    path = backend.places.home / "workspace/MEMORY.md"
    path.write_text(
        "# Memory\n\n- The bastion is gate-1.\n- The UPS stops at 50% battery.\n- Reports are short.\n"
    )
    backend.catch_up()
    on_changes("accept")(backend)
    path.write_text("# Memory\n\n- The UPS stops at 35% battery.\n- Reports are short.\n- One\n- Two\n")


def dream(backend):
    (path := backend.places.home / "workspace/memory/dreaming/light/2026-12-01.md").parent.mkdir(parents=True)
    path.write_text("- Candidate: The bastion is gate-1.\n  - confidence: 0.6\n")


def on_changes(action):
    return lambda backend: backend.decisions.decide(
        action, backend.items("changes", Query()), Options()
    ).run()


def rewind(backend):
    """To the first version that was seen of each file."""
    versions = (versions_of_file(backend, file) for file in known_files(backend))
    diffs = [seen[-1].diff._replace(old=seen[0].diff.new) for seen in versions if seen[1:]]
    return rewinding(backend, diffs, now()).run()


def delete_notes(backend):
    (backend.places.home / "workspace/MEMORY.md").unlink()


def notes(backend):
    return [entry for entry, _ in backend.sources["notes"].everything()]


def set_aside(backend):
    return decide("reject", f"{BROKEN}.json")(backend)


def spoil_a_draft(backend):
    backend.stores.drafts.locate(f"{BROKEN}.json").write_text("{}")


def triage(backend):
    rows = [row for pane in ("drafts", "sessions") for row in backend.items(pane, Query())]
    return backend.decisions.triage(backend.triage(rows)).run()


def load(backend):
    record = {"category": "decision", "summary": "Imported"}
    entries = (
        {"type": "record", "data": {"record_id": "trc_imported", **record}},
        {
            "type": "draft",
            "data": {"draft_id": "draft_imported", "status": "pending", "manual_record": record},
        },
    )
    list(Loading(backend, "export").load_export(lines_of("\n".join(map(json.dumps, entries)).encode())))


def undo(backend):
    return backend.decisions.undo().run()


def redo(backend):
    return backend.decisions.redo().run()


class Scene(NamedTuple):
    action: object
    after: tuple = ()


PORTS = (sample.PORT_OLD, sample.PORT_NEW)
ACCEPT, ACCEPT_SYNCED = decide("accept", sample.DRAIN), decide("accept", SYNCED)
BULK, MERGE = decide("accept", sample.DRAIN, sample.VENDOR), merge(sample.DRAIN, sample.VENDOR)
REJECTIONS = decide("reject", sample.DRAIN, sample.VENDOR, sample.GRAFANA)
CLOSE = decide("accept", sample.BUFFER)

SCENES = {
    "accept": Scene(ACCEPT),
    "reject": Scene(decide("reject", sample.DRAIN)),
    "defer": Scene(decide("defer", sample.DRAIN)),
    "edit": Scene(edit(sample.DRAIN, Summary="Drain it first")),
    "tidy": Scene(decide("tidy", UNTIDY)),
    "merge": Scene(MERGE),
    "reopen": Scene(decide("reopen", sample.DRAIN), after=(ACCEPT,)),
    "set aside": Scene(set_aside, after=(spoil_a_draft,)),
    "accept a session": Scene(decide("accept", sample.GRAFANA)),
    "accept an open session": Scene(CLOSE),
    "keep newer": Scene(resolve("keep-newer", sample.DOCKER_OLD, sample.DOCKER_NEW)),
    "keep older": Scene(resolve("keep-older", *PORTS)),
    "keep both": Scene(resolve("keep-both", *PORTS)),
    "settle a contradiction": Scene(decide("keep-newer", remnic.PAIR)),
    "promote": Scene(decide("promote", sample.EXPIRING)),
    "merge procedures": Scene(merge(sample.MINED_DEPLOY, sample.WRITTEN_DEPLOY)),
    "archive a procedure": Scene(decide("archive", remnic.GATEWAY)),
    "forget": Scene(decide("forget", RECORD)),
    "restore": Scene(decide("restore", RECORD), after=(decide("forget", RECORD),)),
    "add to the notes": Scene(ACCEPT_SYNCED),
    "reword the notes": Scene(on_new_record(lambda name: edit(name, Details="Spaces.")), (ACCEPT_SYNCED,)),
    "forget a note": Scene(forget_note),
    "forget a note and its copy": Scene(forget_note, after=(dream,)),
    "keep changes": Scene(on_changes("accept"), after=(night,)),
    "revert changes": Scene(on_changes("reject"), after=(night,)),
    "undo a revert": Scene(undo, after=(night, on_changes("reject"))),
    "bring back a file": Scene(on_changes("reject"), after=(night, delete_notes)),
    "rewind": Scene(rewind, after=(night,)),
    "edit a note": Scene(
        lambda backend: backend.decisions.edit(notes(backend)[0], {"Text": "The bastion is gate-2."})
    ),
    "merge notes": Scene(
        lambda backend: backend.decisions.merge(notes(backend)[-2:], None, Options()), after=(night,)
    ),
    "bulk": Scene(BULK),
    "reject in bulk": Scene(REJECTIONS),
    "undo rejections": Scene(undo, after=(REJECTIONS,)),
    "triage": Scene(triage),
    "import": Scene(load),
    "undo a bulk": Scene(undo, after=(BULK,)),
    "undo a closing": Scene(undo, after=(CLOSE,)),
    "undo in the notes": Scene(undo, after=(ACCEPT_SYNCED,)),
    "redo": Scene(redo, after=(MERGE, undo)),
}
