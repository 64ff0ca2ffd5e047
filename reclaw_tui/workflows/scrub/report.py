"""What is said before a scrub, and after it. None of it shows a secret."""

from collections.abc import Sequence

from reclaw_tui.model.detail import Alert, Block, Heading, Line, section
from reclaw_tui.storage.erasing.eraser import MARKER
from reclaw_tui.text.phrases import counted
from reclaw_tui.workflows.scrub.file_sweep import Spot
from reclaw_tui.workflows.scrub.plan import Holding, ScrubPlan, count_by_kind

ROTATE = "Rotate the secret: whoever has read it still knows it."
_COMMON = "It could be an ordinary word, so it is removed only where it stands as a secret."
_SHOWN = 8


def _spots(plan: ScrubPlan, spots: Sequence[Spot]) -> list[Line]:
    lines = [Line(plan.eraser.erase(f"{spot.where}: {spot.why}"), "-") for spot in spots[:_SHOWN]]
    return lines + [Line(f"and {len(spots) - _SHOWN:,} more", tone="muted")] * (len(spots) > _SHOWN)


def _places(plan: ScrubPlan, places: Sequence[Holding]) -> list[Line]:
    lines = []
    for kind, count in count_by_kind(places).items():
        lines.append(Line(counted(count, kind), "-"))
        paths = [place.where for place in places if place.kind == kind and place.where.startswith("/")]
        lines += [Line(plan.eraser.erase(path), tone="muted", indent=2) for path in paths[:3]]
    return lines


def _out_of_reach(plan: ScrubPlan) -> list[Block]:
    return section(
        "Out of reach", *_spots(plan, plan.unreachable), *(Line(what, "-") for what in plan.beyond)
    )


def plan_blocks(plan: ScrubPlan) -> list[Block]:
    title = f"Scrub {counted(len(plan.secrets), 'secret')} from {counted(len(plan.places), 'place')}"
    found = []
    for secret in plan.secrets:
        found.append(Line(f"{secret.kind} {secret.masked}", "-"))
        found += [Line(_COMMON, tone="muted", indent=2)] * secret.common
    skipped = (Line(plan.eraser.erase(str(error)), "-") for _, error in plan.refused)
    problems = tuple(_spots(plan, plan.files.problems))
    return [
        Heading(title if plan.secrets else "Finish an interrupted scrub"),
        *section("Found", *found),
        *section(
            "In", *_places(plan, plan.places), Line("the database's free pages, its WAL and our cache", "-")
        ),
        *section("Skipped", *skipped),
        *([Alert("These cannot be cleaned.", problems)] if problems else []),
        *_out_of_reach(plan),
        Alert(f"Each copy becomes {MARKER}, and the rest is kept. This cannot be undone.", tone="danger"),
    ]


def report_blocks(plan: ScrubPlan, cleaned: Sequence[Holding], failed: Sequence[Spot]) -> list[Block]:
    done = f"Scrubbed {counted(len(plan.secrets), 'secret')} from {counted(len(cleaned), 'place')}"
    if failed:
        message = "Not cleaned. Mend the cause, and scrub the same item again."
        verdict: list[Block] = [Alert(message, tuple(_spots(plan, failed)), tone="danger")]
    elif any(secret.common for secret in plan.secrets):
        verdict = section("", "A second search found no copy within reach, except as an ordinary word.")
    elif plan.secrets:
        verdict = section("", "A search of the bytes of the stores and the cache found no copy within reach.")
    else:
        verdict = section("", "The database's free pages, its WAL and our cache are emptied.")
    return [
        Heading("The scrub is not finished" if failed else done if plan.secrets else "Finished the scrub"),
        *section("Cleaned", *_places(plan, cleaned)),
        *verdict,
        *_out_of_reach(plan),
        Alert(ROTATE),
    ]
