"""What memory says to a query: the verdict, and the items behind it."""

import re
from collections.abc import Callable
from copy import copy
from dataclasses import dataclass
from itertools import islice
from typing import Protocol, cast

from reclaw_tui.model.audience import Audience
from reclaw_tui.model.clock import now
from reclaw_tui.model.records import Record, Summary
from reclaw_tui.recall import plugin_ranking, ranking
from reclaw_tui.recall.documents import document_of
from reclaw_tui.recall.index.record_index import RecordIndex
from reclaw_tui.recall.rivals import rivals
from reclaw_tui.recall.scoring import Match, scored
from reclaw_tui.recall.semantic.meaning import Meaning
from reclaw_tui.recall.synonyms import synonyms_for
from reclaw_tui.storage.settings import Settings
from reclaw_tui.storage.stores import Stores
from reclaw_tui.storage.totalreclaw.settings import plugin_settings
from reclaw_tui.text.echoes import without_repeated_note
from reclaw_tui.text.safe import collapse, shorten

RANKINGS = ("reclaw", "plugin")
_MATCHED = 4
_EXPLAINED = 6
# Among the best of all notes, few may be one agent's.
_NOTES_FOR_A_SESSION = 300
_FENCE = re.compile(r"(?:```|~~~)\w*")
_FIX = re.compile(r"^\W{0,4}fix:\W{0,3}?\s*(.+(?:\n(?![A-Z][\w ]{2,20}:).+)*)", re.IGNORECASE | re.MULTILINE)


@dataclass(frozen=True)
class Answer:
    query: str
    ranking: str
    verdict: str
    # Those that the verdict rests on.
    matched: list[Match]
    # The best of everything, those that fell short included.
    ranked: list[Match]
    # Those that may be given to the agent.
    usable: list[Match]

    @property
    def confidence(self) -> float:
        return self.matched[0].score if self.matched else 0.0

    @property
    def summary(self) -> str:
        if self.verdict == "no_match":
            return "Nothing relevant is stored."
        title = shorten(self.matched[0].document.title, 160)
        return {
            "conflicting_memory": f"Two records disagree about: {title}",
            "prior_fix_found": f"This was fixed before: {title}",
            "context_found": f"There is context on this: {title}",
        }[self.verdict]

    @property
    def next_step(self) -> str:
        if self.verdict == "no_match":
            return "Work it out afresh, and capture what you learn."
        if self.verdict == "conflicting_memory":
            return "Check which is true now before relying on either."
        value = self.matched[0].document.value
        if isinstance(value, Record) and value.category == "failure_fix" and not self.matched[0].incidental:
            fix = _FIX.search(details := without_repeated_note(value.details))
            return shorten(_in_one_line(fix[1] if fix else details or value.summary), 400)
        return "Check that it still holds, then use it."


def _in_one_line(text: str) -> str:
    """Lines that end without punctuation may be commands, and a space alone would make one of two."""
    lines = [
        line
        for line in map(collapse, text.replace("\\\n", " ").split("\n"))
        if line and not _FENCE.fullmatch(line)
    ]
    return " ".join(line + ("" if line[-1] in ".!?:;,|&。" else " ;") for line in lines).removesuffix(" ;")


def excerpt_of(value: Record | Summary, exact: bool = False) -> str:
    """With `exact`, as the plugin cuts it, its repeated note included."""
    if isinstance(value, Summary):
        text = value.summary_text
    else:
        text = value.details if exact else without_repeated_note(value.details)
    text = collapse(text[:10_000]) if exact else _in_one_line(text[:10_000])
    return text if len(text) <= 240 else text[:237] + "..."


def _answers_less(match: Match, best: Match) -> bool:
    """With the same words found, a shade of meaning must not hide a conflict."""
    same_words = match.grounds and best.grounds and match.grounds.text >= best.grounds.text > 0
    return match.parts.retrieval_relevance < best.parts.retrieval_relevance and not same_words


class Notes(ranking.Ranked, Protocol):
    @property
    def is_empty(self) -> bool: ...

    def is_for(self, name: str, audience: Audience) -> bool: ...


class Answers:
    def __init__(
        self, stores: Stores, index: RecordIndex, settings: Settings, notes: Notes | None = None
    ) -> None:
        self._stores = stores
        self._notes = notes
        self.index = index
        self.ranking: str = settings["recall.ranking"]
        self.settings = plugin_settings(stores.places, settings)
        self.meaning = Meaning(index.cache, index, settings)
        index.related = self.meaning.related
        self._own_settings = settings
        self._audience = Audience()

    def to(self, audience: Audience) -> "Answers":
        """The same, but `ask` leaves out all that is not for that session."""
        narrowed = copy(self)
        narrowed._audience = audience
        return narrowed

    def is_for(self, value: Record | Summary, audience: Audience) -> bool:
        """A summary, and a record cut from one, quote their session. Other records are common to all."""
        if isinstance(value, Record) and value.trust != "session_draft":
            return True
        summary = value if isinstance(value, Summary) else self._stores.summaries.get(value.session_id)
        return audience.hears(summary.chat_key if summary else "")

    def _heard(self, matches: list[Match]) -> list[Match]:
        return [match for match in matches if self.is_for(match.document.value, self._audience)]

    def _in_notes(self, notes: Notes, query: str) -> list[Match]:
        limit = _NOTES_FOR_A_SESSION if self._audience.is_session else _EXPLAINED * 4
        found = ranking.rank(notes, query, limit, synonyms_for(query, self._own_settings))
        return [match for match in found if notes.is_for(match.document.id, self._audience)]

    @property
    def has_notes(self) -> bool:
        return self._notes is not None and not self._notes.is_empty

    def _ranked(
        self, query: str, limit: int, unfinished: bool = False, by_meaning: bool = True
    ) -> list[Match]:
        nearby = self.meaning.nearby(query) if by_meaning else None
        synonyms = synonyms_for(query, self._own_settings)
        return ranking.rank(self.index, query, limit, synonyms, nearby, unfinished)

    def rank(self, query: str, limit: int, method: str = "", unfinished: bool = False) -> list[Match]:
        if (method or self.ranking) == "plugin":
            return plugin_ranking.rank(query, self._stores.records.all(), self._stores.summaries.all())[
                :limit
            ]
        return ranking.for_listing(self._ranked(query, limit, unfinished))[:limit]

    def ask(
        self,
        query: str,
        method: str = "",
        *,
        by_meaning: bool = True,
        with_notes: bool = True,
        admits: Callable[[Match], bool] = lambda match: True,
    ) -> Answer:
        """Without `by_meaning`, no model is loaded and no endpoint is called.

        No part of the verdict quotes a match that `admits` turns away.
        """
        method, settings = method or self.ranking, self.settings
        if method == "plugin":
            ranked = plugin_ranking.rank(query, self._stores.records.all(), self._stores.summaries.all())
            ranked = self._heard(ranked)
            usable = ranked if ranked and ranked[0].score >= settings.no_match_threshold else []
            conflict = plugin_ranking.conflict(usable, settings.conflict_window)
        else:
            ranked = self._heard(self._ranked(query, _EXPLAINED * 4, by_meaning=by_meaning))
            if with_notes and self._notes and self.has_notes:
                ranked = sorted((*ranked, *self._in_notes(self._notes, query)), key=ranking.for_the_agent)
            usable = [
                match for match in ranked if match.relevant and match.score >= settings.no_match_threshold
            ]
            conflict = self._conflict(usable, ranked)
        conflict = list(filter(admits, conflict))
        usable = conflict or list(islice(filter(admits, usable), _EXPLAINED))
        if not usable:
            # The plugin returns its weak best item even then.
            verdict, matched = "no_match", list(filter(admits, ranked[: method == "plugin"]))
        elif conflict:
            verdict, matched = "conflicting_memory", conflict
        else:
            best = usable[0].document.value
            is_fix = isinstance(best, Record) and best.category == "failure_fix"
            found = is_fix and usable[0].score >= settings.prior_fix_threshold and not usable[0].incidental
            verdict, matched = "prior_fix_found" if found else "context_found", usable[:_MATCHED]
        return Answer(query, method, verdict, matched, ranked[:_EXPLAINED], usable)

    def _conflict(self, usable: list[Match], ranked: list[Match]) -> list[Match]:
        """Only a pair of the Conflicts pane, and only if it is what the query is about."""
        known = {match.document.id: match for match in ranked if match.document.kind == "record"}
        records = [cast(Record, match.document.value) for match in known.values()]
        for number, match in enumerate(usable):
            if _answers_less(match, usable[0]):
                continue
            if match.score < usable[0].score - self.settings.conflict_window:
                break
            value = match.document.value
            is_record = match.document.kind == "record"
            # A hook has no time for a search for each of many matches that are equally good.
            among = [one for one in records if one is not value and number < _MATCHED] if number else None
            for rival in rivals(self._stores, self.index, cast(Record, value), among) if is_record else ():
                if self.is_for(rival, self._audience) and not self.index.links.successor_of(rival):
                    return [match, known.get(rival.id) or scored(document_of(rival), 0, 0, 0, now())]
        return []
