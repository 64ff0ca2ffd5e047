"""Remnic's own gate, score and excerpt, so that we can say what it will give the agent."""

import re
from functools import cache
from typing import NamedTuple

from reclaw_tui.capture.procedures.clusters import cut
from reclaw_tui.model.memories import Memory
from reclaw_tui.text.safe import collapse
from reclaw_tui.text.words import overlap

SHOWN = 320
_FLOOR = 0.04
_CLOSES = (
    r"\A(?:what|when|where|who|which|why|how|did)|previous|earlier|last week|last time|remember|recall"
    r"|what did we decide"
)
_OPENS = (
    r"ship(?:ping|ped)?|deploy(?:ing|ed)?|release|publish|(?:implement|patch)(?:ing|ed)?|kick\s+off"
    r"|(?:open(?:ing)?\s+(?:a\s+)?|merge(?:ing)?\s+(?:the\s+)?)(?:pr|pull\s+request)"
    r"|run\s+(?:the\s+)?tests?|start(?:ing)?\s+(?:work|on|the)"
    r"|let's\s+(?:open|run|merge|fix|build|start|do|get|put|wire|hook|land|roll)"
    r"|going\s+to\s+(?:open|run|merge)|need\s+to\s+(?:run|open|merge|test)"
    r"|fix(?:ing|ed)?\s+(?:the\s+|a\s+)?(?:\w+\s+){0,4}(?:bug|build)"
)
# A star stands for the forms in -s, -ed and -ing. In the first two, the first that matches is the label.
_GOALS = (
    "debug*|fix*|errors?|incidents?|outages?|failures?",
    "deploy*|release*|ship*|publish*",
    "plan*|roadmaps?|strategy|strategies|design*",
    "review*|audit*|security|hardening",
    "sales|deal|customer|client|prospect",
)
_ACTIONS = (
    "review*|audit*|inspect*|check*",
    "plan*|design*|brainstorm*|specs?",
    "implement*|builds?|building|built|code*|patch*|fix*",
    "summarize*|recap*|what happened|timeline",
    "decide*|decisions?|choose*|chose|chosen",
)
_ENTITIES = (
    "pr|pull request|branch|repo|github|ci|workflow",
    "discord|slack|channel|gateway|agent",
    "customer|client|deal|lead|account",
    "model|llm|qmd|embedding|retrieval|memory",
    "doc|readme|docs|changelog",
)


@cache
def _pattern(alternatives: str) -> re.Pattern[str]:
    def forms(match: re.Match[str]) -> str:
        word = match[1]
        return (
            f"{word[:-1]}(?:e|es|ed|ing)" if word.endswith("e") else f"{word}(?:s|es|{word[-1]}?(?:ed|ing))?"
        )

    expanded = re.sub(r"([a-z]+)\*", forms, alternatives)
    return re.compile(rf"\b(?:{expanded})\b", re.IGNORECASE | re.ASCII)


def starts_task(prompt: str) -> bool:
    return not _pattern(_CLOSES).search(prompt.strip()) and bool(_pattern(_OPENS).search(prompt))


class _Intent(NamedTuple):
    goal: str
    action: str
    entities: set[str]


def _intent(text: str) -> _Intent:
    goals, actions, entities = (
        [label for label in labels if _pattern(label).search(text)]
        for labels in (_GOALS, _ACTIONS, _ENTITIES)
    )
    return _Intent("".join(goals[:1]), "".join(actions[:1]), set(entities))


def _tokens(text: str) -> frozenset[str]:
    return frozenset(re.findall("[a-z0-9]{3,}", text.lower()))


def score(prompt: str, memory: Memory) -> float:
    """Zero for one that Remnic would leave out."""
    asked, own = _intent(prompt), _intent(memory.stored_text[:2000])
    intent = (
        0.5 * bool(asked.goal and asked.goal == own.goal)
        + 0.3 * bool(asked.action and asked.action == own.action)
        + 0.2 * len(asked.entities & own.entities) / max(len(asked.entities), len(own.entities), 1)
    )
    wording = overlap(_tokens(prompt), _tokens(" ".join((memory.stored_text, *memory.tags))))
    total = 0.55 * wording + 0.45 * intent
    return total if total > _FLOOR else 0.0


def excerpt(memory: Memory) -> str:
    """All of a procedure that Remnic gives the agent."""
    text = collapse(memory.stored_text)
    start = cut(text, SHOWN)
    return text if start == text else start.rstrip() + "…"
