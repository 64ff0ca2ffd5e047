"""A record or a summary, as a row and as the fields of a form."""

from reclaw_tui.model.forms import Field
from reclaw_tui.model.items import LONGEST_TITLE, MEMORY, Item, searchable
from reclaw_tui.model.records import CATEGORIES, Record, Summary
from reclaw_tui.recall.documents import document_of
from reclaw_tui.storage.disk.folder import version_of
from reclaw_tui.text.safe import collapse, shorten

# The name of the source that holds them.
RECORDS = "totalreclaw"
_EACH = "one a line"


def record_fields(record: Record) -> tuple[Field, ...]:
    return (
        Field("Summary", record.summary),
        Field("Details", record.details, lines=4),
        Field("Commands", "\n".join(record.commands), lines=1, hint=_EACH),
        Field("Files", ", ".join(record.files)),
        Field("Tools", ", ".join(record.tools)),
        Field("Category", record.category, hint=" ".join(CATEGORIES)),
        Field("Confidence", f"{record.confidence:g}", hint="0 to 1"),
    )


def summary_fields(summary: Summary) -> tuple[Field, ...]:
    return (
        Field("Goal", summary.goal),
        Field("Outcome", summary.outcome, lines=1),
        Field("Decisions", "\n".join(map(collapse, summary.decisions)), lines=1, hint=_EACH),
        Field("Blockers", "\n".join(map(collapse, summary.blockers)), lines=1, hint=_EACH),
        Field("Commands", "\n".join(summary.commands), lines=1, hint=_EACH),
        Field("Files", ", ".join(summary.files)),
        Field("Tools", ", ".join(summary.tools)),
    )


def record_item(value: Record | Summary, status: str = "accepted") -> Item:
    document = document_of(value)
    kind = "record" if isinstance(value, Record) else "summary"
    return Item(
        key=f"{kind}:{document.id}",
        id=document.id,
        kind=kind,
        pane=MEMORY,
        title=shorten(value.title or document.body, LONGEST_TITLE),
        status=status,
        created=document.updated or 0.0,
        version=version_of(repr(value).encode()),
        category=value.category if isinstance(value, Record) else "summary",
        source=value.source,
        text=searchable(document.id, value.text),
    )


def archived_status(cause: str) -> str:
    return "forgotten" if cause == "forgotten" else "archived"
