"""Moving, copying, adding, renaming and fitting, each as one decision."""

from collections.abc import Callable, Sequence

from reclaw_tui.model.changes import Decision
from reclaw_tui.model.entries import Role
from reclaw_tui.model.errors import Refused, UsageError
from reclaw_tui.model.items import File
from reclaw_tui.review.arranging.arrangement import Arrangement
from reclaw_tui.review.arranging.cargo import Cargo
from reclaw_tui.review.arranging.fitting import Fitting, Part
from reclaw_tui.review.arranging.places import Spot, Target
from reclaw_tui.review.backend import Backend
from reclaw_tui.review.deciding.decisions import Plan
from reclaw_tui.review.deciding.outcome import Job
from reclaw_tui.text.phrases import counted, listed
from reclaw_tui.text.safe import collapse, well_formed
from reclaw_tui.text.secrets.finding import redact
from reclaw_tui.workflows.arranging.targets import lasting, name_of, reach_of


def _job(
    backend: Backend, action: str, plan: Callable[[Arrangement], tuple[str, str]], reason: str = ""
) -> Job:
    """`plan` gives the decision's title and its note."""

    def decide() -> Decision:
        arrangement = Arrangement(backend.queues.entries)
        return arrangement.decision(action, *plan(arrangement))

    return backend.decisions.apply(action, [Plan("", "", decide)], reason)


def _put(backend: Backend, arrangement: Arrangement, cargoes: Sequence[Cargo], target: Target) -> File:
    arrangement.put(cargoes, target)
    store = backend.queues.entries.document_stores[target.file[0]]
    arrangement.require_room((store.key, store.front_of(target.file[1])))
    return target.file


def _told(backend: Backend, files: Sequence[File]) -> str:
    names = listed(name_of(backend, file) for file in files)
    return f"It is in {names}" + ("." if files[1:] else f", and {reach_of(backend, files[0])}.")


def _title(cargoes: Sequence[Cargo]) -> str:
    count = sum(one.is_content for cargo in cargoes for one in cargo.parcels)
    return cargoes[0].title + f" and {count - 1:,} more" * bool(cargoes[1:])


def moving(
    backend: Backend, spots: Sequence[Spot], targets: Sequence[Target], copies: bool, reason: str = ""
) -> Job:
    def plan(arrangement: Arrangement) -> tuple[str, str]:
        notes, files = list[str](), list[File]()
        for wanted in targets:
            is_within = all(spot.file == wanted.file for spot in spots)
            target, why = (wanted, "") if is_within else lasting(backend, wanted)
            if is_within and (
                not target.heading or arrangement.edits.of(*target.file).tracked.store.separator
            ):
                raise Refused(f"It is in {target.file[1]} already.")
            cargoes = arrangement.take(spots, target.file, stays=copies)
            notes.append(why)
            files.append(_put(backend, arrangement, cargoes, target))
        notes.append(_told(backend, files))
        if (
            not copies
            and any(cargo.whole for cargo in cargoes)
            and not backend.queues.entries.document_stores[target.file[0]].index_path
        ):
            notes.append("Its front matter and its index line did not go with it.")
        waits = any(one.waits for cargo in cargoes for one in cargo.parcels)
        return _title(cargoes), collapse(" ".join((*notes, "What was not reviewed still waits." * waits)))

    return _job(backend, "copy" if copies else "move", plan, reason)


def stepping(backend: Backend, spots: Sequence[Spot], title: str, down: bool) -> Job:
    def plan(arrangement: Arrangement) -> tuple[str, str]:
        arrangement.step(spots, down)
        return title, ""

    return _job(backend, "move", plan)


def adding(backend: Backend, text: str, targets: Sequence[Target]) -> Job:
    """With its secrets redacted. Raises UsageError."""
    lines = well_formed(text).replace("\0", "").strip().splitlines()
    if not (said := redact("\n".join(map(str.rstrip, lines)), backend.rules.secret)):
        raise UsageError("There is nothing to remember.")

    def plan(arrangement: Arrangement) -> tuple[str, str]:
        chosen = [lasting(backend, one) for one in targets]
        files = [_put(backend, arrangement, [Cargo.saying(said)], target) for target, _ in chosen]
        return collapse(said), collapse(" ".join((*(why for _, why in chosen), _told(backend, files))))

    return _job(backend, "add", plan)


def target_at(backend: Backend, spot: Spot) -> Target:
    """For a new entry: after that one, under that heading, or in that file. Call it with the lock held."""
    index = backend.queues.entries
    if listing := index.document_stores[spot.file[0]].index_of(spot.file[1]):
        text = index.tracked(spot.file[0], listing).current
        return Target((spot.file[0], listing), after=next(iter(text.lines_about(spot.file[1])), ""))
    text = index.tracked(*spot.file).current
    if spot.name not in text.places:
        return Target(spot.file)
    place = text.places[spot.name]
    if text.entries[place].role is Role.HEADING:
        return Target(spot.file, spot.name)
    # A bullet would end a table.
    headers = [n for n in text.above(place) if text.entries[n].role is Role.STRUCTURE]
    return Target(spot.file, after=text.ids[headers[-1] if headers else place])


def renaming(backend: Backend, spot: Spot, words: str) -> Job:
    def plan(arrangement: Arrangement) -> tuple[str, str]:
        arrangement.rename(spot, words)
        return collapse(words), ""

    return _job(backend, "rename", plan)


def fitting_of(backend: Backend, file: File) -> Fitting:
    """Of a topic file, that of its index. Call it with the lock held."""
    index = backend.queues.entries

    def uses_of(name: str) -> int:
        row = index.table.get(name) if backend.traces.is_ready else None
        return use.times if row and (use := backend.traces.use_of(row.item())) else 0

    return Fitting(index, (file[0], index.document_stores[file[0]].front_of(file[1])), uses_of)


def fitting(backend: Backend, fit: Fitting, chosen: set[Part]) -> Job:
    def decide() -> Decision:
        arrangement, files = fit.arrangement(chosen)
        note = f"It has {fit.use_after(arrangement).gauge}, and points to {counted(len(files), 'new file')}."
        return arrangement.decision("fit", fit.file[1], note)

    return backend.decisions.apply("fit", [Plan("", fit.file[1], decide)])
