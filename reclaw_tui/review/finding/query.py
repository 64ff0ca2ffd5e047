"""The filter: words, and terms such as `status:` and `flag:`. docs/filters.md lists them."""

import re
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field, replace
from datetime import datetime, time, timedelta
from math import inf

from reclaw_tui.model.clock import now, parse_day, parse_span
from reclaw_tui.model.errors import UsageError
from reclaw_tui.model.flags import FLAGS
from reclaw_tui.model.items import DEFERRED, WAITING, Item
from reclaw_tui.text.phrases import listed

_DECIDED = ("accepted", "rejected", "superseded", "active", "quarantined", "archived", "forgotten")
_SETTLED = ("resolved", "merged", "both-valid")
_FLAGS = (*FLAGS, "cut", "any", "none")
USES = ("yes", "never", "unknown")
ORDERS = ("newest", "oldest", "flags", "file", "used", "unused")
_LOGGED = ("done", "undone", "partly-undone", "damaged")
_USUAL_STATUSES = ("waiting", "deferred", "decided", "all", "a row's own status, such as rejected")
_STATUSES = {
    **{status: {status} for status in (*sorted(WAITING), DEFERRED, *_DECIDED, *_SETTLED, *_LOGGED)},
    "pending_review": {"pending"},
    "waiting": set(WAITING),
    "decided": {*_DECIDED, *_SETTLED},
    "all": {*WAITING, DEFERRED, *_DECIDED, *_SETTLED, *_LOGGED},
}
# What the list's narrow column shows can be typed too.
CATEGORY_LABELS = {
    "failure_fix": "fix",
    "decision": "dec",
    "environment_state": "env",
    "procedure": "proc",
    "blocker": "blk",
    "outcome": "out",
    "summary": "sum",
    "buffer": "buf",
    "preference": "pref",
    "message": "msg",
    "proposal": "prop",
}
_TERM = re.compile(
    r"(-(?=(?:category|flag|source|age|agent|project):))?"
    r'(?:(status|category|flag|source|age|agent|project|channel|group|origin|session|used|sort|answer|recall):)?(?:"([^"]*)"?|(\S*))'
)

Test = Callable[[Item], bool]


@dataclass(frozen=True)
class Query:
    """Every term must hold. A term may give several values, with commas between them."""

    # None is what a pane shows unfiltered.
    statuses: frozenset[str] | None = None
    words: tuple[str, ...] = ()
    tests: tuple[Test, ...] = field(default=(), compare=False)
    # Any of these is part of an item's source.
    sources: tuple[str, ...] = ()
    # The flags of which an item must have one, where the filter says so.
    flags: frozenset[str] = frozenset()
    channel: str = ""
    # The name of an item's source or agent starts with one of these.
    agents: tuple[str, ...] = ()
    names_project: bool = False
    # The group whose members are listed, unfolded.
    group: str = ""
    # One of `USES`, and one of `ORDERS`.
    used: str = ""
    order: str = ""
    # Whose words it has, and the starts of the ids of sessions that wrote it.
    origins: tuple[str, ...] = ()
    sessions: tuple[str, ...] = ()
    # What an agent said, and the id of a time that it was given memory. Either asks what lay behind it.
    answer: str = ""
    recall: str = ""

    @property
    def narrows(self) -> bool:
        """Whether it asks for more than words."""
        return bool(self.tests or self.sources or self.agents or self.origins or self.sessions)

    @property
    def needs_logs(self) -> bool:
        return bool(
            self.used or self.answer or self.recall or self.origins or self.sessions
        ) or self.order in ("used", "unused")

    def apply(self, items: Iterable[Item]) -> list[Item]:
        found = list(items)
        if self.statuses is not None:
            found = [item for item in found if item.status in self.statuses]
        for word in self.words:
            found = [item for item in found if word in item.text]
        if self.sources:
            found = [item for item in found if any(part in item.source.casefold() for part in self.sources)]
        if self.agents:
            found = [item for item in found if is_of(item.agent, item.owner, self.agents)]
        for test in self.tests:
            found = list(filter(test, found))
        return found


def is_of(source: str, owner: str, names: tuple[str, ...]) -> bool:
    """Whether any of these starts a source's name, or a word of an agent's."""
    return source.startswith(names) or any(
        f" {name}" in f" {owner.casefold()}".replace("/", " ") for name in names
    )


def parse_query(text: str) -> Query:
    query, words = Query(), []
    for negated, name, phrase, bare in _TERM.findall(text.casefold()):
        value = phrase or bare
        values = [part for part in value.split(",") if part]
        if value and not name:
            words.append(value)
        elif values:
            query = _with_term(query, name, values, bool(negated))
    return replace(query, words=tuple(words))


def _with_term(query: Query, name: str, values: list[str], negated: bool) -> Query:
    if name == "status":
        named = (_STATUSES[status] for part in values for status in _named(name, part, _STATUSES))
        return replace(query, statuses=(query.statuses or frozenset()).union(*named))
    if name == "channel":
        return replace(query, channel=values[0])
    if name == "used":
        return replace(query, used=_named(name, values[0], USES)[0])
    if name == "sort":
        return replace(query, order=_named(name, values[0], ORDERS)[0])
    if name == "answer":
        return replace(query, answer=", ".join(values))
    if name == "recall":
        return replace(query, recall=values[0])
    if name == "origin":
        return replace(query, origins=(*query.origins, *values))
    if name == "session":
        return replace(query, sessions=(*query.sessions, *values))
    if name == "group":
        return replace(query, group=values[0])
    if name == "agent" and not negated:
        return replace(query, agents=(*query.agents, *values))
    if name == "source" and not negated:
        return replace(query, sources=(*query.sources, *values))
    if name == "flag" and not negated:
        flags = {flag for part in values for flag in _named(name, part, _FLAGS)}
        if flags.isdisjoint(("none", "cut")):
            query = replace(query, flags=frozenset(_FLAGS if "any" in flags else flags))
    query = replace(query, names_project=query.names_project or name == "project")
    return replace(query, tests=(*query.tests, _any_of([_TESTS[name](part) for part in values], negated)))


def _any_of(tests: list[Test], negated: bool) -> Test:
    return lambda item: any(test(item) for test in tests) != negated


def _named(name: str, start: str, valid: Iterable[str]) -> list[str]:
    """A start is enough, so that the list narrows while the value is typed."""
    valid = list(valid)
    if found := [start] if start in valid else [value for value in valid if value.startswith(start)]:
        return found
    usual = _USUAL_STATUSES if name == "status" else valid
    raise UsageError(f"There is no {name}:{start}. Use {listed(usual, 'or')}.")


def _category(value: str) -> Test:
    return lambda item: (
        item.category.casefold().startswith(value) or CATEGORY_LABELS.get(item.category) == value
    )


def _flag(value: str) -> Test:
    flags = set(_named("flag", value, _FLAGS))
    return lambda item: (
        not flags.isdisjoint((*item.flags, *["cut"] * item.cut, "any" if item.flags else "none"))
    )


def _source(value: str) -> Test:
    return lambda item: value in item.source.casefold()


def _age(value: str) -> Test:
    if day := parse_day(value.lstrip("<>=")):
        # Younger than a day is since it began, and older is before that.
        start, end = (datetime.combine(one, time()).timestamp() for one in (day, day + timedelta(days=1)))
        low, high = {"<": (start, inf), ">": (-inf, start)}.get(value[0], (start, end))
        return lambda item: low <= item.created < high
    if (span := parse_span(value.lstrip("<>="))) is None:
        raise UsageError(
            f"Cannot read age:{value}. Use age:<2d or age:>1w, in m, h, d, w, mo or y; "
            "or a day, as in age:2027-01-15, age:monday or age:<yesterday."
        )
    edge = now() - span
    return (
        (lambda item: item.created < edge) if value.startswith(">") else (lambda item: item.created >= edge)
    )


_TESTS: dict[str, Callable[[str], Test]] = {
    "category": _category,
    "flag": _flag,
    "source": _source,
    "age": _age,
    "agent": lambda value: lambda item: is_of(item.agent, item.owner, (value,)),
    "project": lambda value: lambda item: value in item.project.casefold(),
}
