"""The four parts of a score, and how they add up. Both rankings share this; they differ in `cover`."""

import math
from dataclasses import dataclass
from typing import NamedTuple

from reclaw_tui.model.clock import DAY
from reclaw_tui.recall.documents import Document

# The greatest age in days, and the recency that it earns.
_RECENCY = ((7, 1.0), (30, 0.85), (90, 0.7), (180, 0.55), (365, 0.4))


class Parts(NamedTuple):
    retrieval_relevance: float
    evidence_quality: float
    recency: float
    operational_overlap: float


class Grounds(NamedTuple):
    """Each from 0 to 1."""

    text: float
    # None if the model was not asked, or this has no vector yet.
    semantic: float | None
    # What the records around it in its session add.
    neighbours: float


WEIGHTS = {"record": Parts(0.5, 0.2, 0.15, 0.15), "session": Parts(0.52, 0.18, 0.15, 0.15)}
WEIGHTS["note"] = WEIGHTS["record"]
_LISTS_SHARE = {"record": (0.4, 0.6), "session": (0.35, 0.65), "note": (0.0, 1.0)}


@dataclass(frozen=True, slots=True)
class Match:
    document: Document
    parts: Parts
    score: float
    # Whether enough of the query is in it to give it to the agent.
    relevant: bool = True
    # What its relevance is made of. The plugin's ranking has none.
    grounds: Grounds | None = None
    # It mentions some of the query, but is about something else; so its fix is not the answer.
    incidental: bool = False
    # It is clearly what the query is about, so the agent is given it whatever kind of prompt that is.
    strong: bool = False
    # The word of the query that stands in the place of its subject.
    other_subject: str = ""


def rounded(value: float) -> float:
    """To three places with halves up, as JavaScript does it."""
    return math.floor(value * 1000 + 0.5) / 1000


def _recency(document: Document, moment: float) -> float:
    if (updated := document.updated) is None:
        return 0.2
    return next((recency for days, recency in _RECENCY if moment - updated <= days * DAY), 0.25)


def scored(
    document: Document,
    cover: float,
    in_lists: float,
    in_text: float,
    moment: float,
    relevant: bool = True,
    grounds: Grounds | None = None,
) -> Match:
    """The three shares are of the query: found anywhere, in the lists, and in the title and body."""
    lists, text = _LISTS_SHARE[document.kind]
    raw = (cover, document.evidence, _recency(document, moment), lists * in_lists + text * in_text)
    parts = Parts(*map(rounded, raw))
    total = 0.0
    # Added one by one: from Python 3.12, `sum` rounds differently from JavaScript.
    for part, weight in zip(parts, WEIGHTS[document.kind], strict=True):
        total += part * weight
    return Match(document, parts, rounded(total), relevant, grounds)
