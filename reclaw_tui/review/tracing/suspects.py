"""From what an agent said, or from a time that it was given memory, to the entries behind it."""

from collections.abc import Callable
from dataclasses import replace

from reclaw_tui.model.errors import UsageError
from reclaw_tui.model.logs.traces import Recall
from reclaw_tui.recall.index import fts
from reclaw_tui.review.finding.query import Query
from reclaw_tui.review.source import Context, Found, Hit, Source
from reclaw_tui.review.tracing.traces import Traces

_CANDIDATES = 40
_LEAST = 0.2
# What it counts for that an agent is known to have been given an entry.
_GIVEN = 0.25


def recall_named(traces: Traces, name: str) -> Recall:
    if found := next((one for one in traces.recalls() if one.id.startswith(name)), None):
        return found
    raise UsageError(f"There is no recall {name}. See: reclaw recalls")


def given_in(context: Context, recall: Recall) -> list[Found]:
    """As they are now, those that have since been forgotten too."""
    sources = context.sources.values()
    items = (
        (s, item) for name in recall.ids for s in sources for item in s.starting_with(name) if item.id == name
    )
    return [Found(source.name, Hit(source.with_flags(item), 0.0, item.title)) for source, item in items]


def suspects(
    search: Callable[[str, int, list[Source]], list[Found]],
    sources: list[Source],
    context: Context,
    query: Query,
) -> list[Found]:
    """The likeliest first. A recall's own prompt stands in for an answer that is not given."""
    traces = context.traces
    recall = recall_named(traces, query.recall) if query.recall else None
    text = query.answer or (recall.prompt if recall else "")
    matching = search(text, _CANDIDATES, sources) if text.strip() else []
    shares, said = {one.item.key: one.hit.score for one in matching}, fts.sought(text)

    def scored(one: Found) -> Found:
        """An answer says more than any one entry, so what counts most is how much of the entry it has."""
        own = fts.sought(one.hit.excerpt or one.item.title)
        score = (shares.get(one.item.key, 0.0) + 2 * len(own & said) / (len(own) or 1)) / 3
        is_given = not recall and score >= _LEAST and traces.index.use(one.item.id).times > 0
        item = context.sources[one.source].with_flags(one.hit.item)
        return Found(one.source, Hit(item, score + _GIVEN * is_given, one.hit.excerpt))

    found = sorted(
        map(scored, given_in(context, recall) if recall else matching), key=lambda one: -one.hit.score
    )
    narrowing = replace(query, sources=())
    return [one for one in found if (recall or one.hit.score >= _LEAST) and narrowing.apply([one.item])]
