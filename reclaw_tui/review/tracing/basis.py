"""Whose words a memory has, going by the session that it was written in."""

from collections.abc import Iterable

from reclaw_tui.capture.session_secrets import SessionSecrets
from reclaw_tui.model.logs.traces import LogLine, Version
from reclaw_tui.recall.index import fts
from reclaw_tui.signals.rules import Patterns
from reclaw_tui.text.sentences import sentences

# The share of its new words that must be found in one message.
_MOST = 0.6
_LONGEST_READ = 200_000


def _new_words(text: str, former: str) -> frozenset[str]:
    """Those of its first sentence that has any. The reasons that follow are the agent's own."""
    known = fts.sought(former)
    news = (frozenset(fts.sought(text[start:end]) - known) for start, end in sentences(text))
    return next(filter(None, news), frozenset())


def with_basis(
    version: Version, former: str, lines: Iterable[LogLine], is_turn_known: bool, patterns: Patterns = ()
) -> Version:
    """What it quotes of the session is redacted. `patterns` are the operator's own for secrets."""
    secrets, remaining = SessionSecrets(patterns), iter(lines)
    found = _with_basis(version, former, map(secrets.note, remaining), is_turn_known)
    if (found.prompt, found.tool) == (version.prompt, version.tool):
        return found
    for line in remaining:
        secrets.note(line)
    return found._replace(prompt=secrets.redacted(found.prompt), tool=secrets.redacted(found.tool))


def _with_basis(version: Version, former: str, lines: Iterable[LogLine], is_turn_known: bool) -> Version:
    """Without a known turn, the whole session is read, and to find nothing there proves nothing."""
    assert version.place and version.text
    wanted = _new_words(version.text, former)
    starts = [word[:-1] if len(word) > 3 and word.isalpha() else word for word in wanted]
    said: LogLine | None = None
    output: LogLine | None = None
    has_reached = False
    for line in lines if wanted else ():
        if has_reached := is_turn_known and line.position >= version.place.position:
            break
        # To read memory, or to write it, is not to learn anything.
        if line.role not in ("person", "tool") or line.wrote or line.shown:
            continue
        text = line.text[:_LONGEST_READ].casefold()
        if sum(start in text for start in starts) < len(wanted) * _MOST:
            continue
        if len(wanted.intersection(fts.terms(text))) >= len(wanted) * _MOST:
            said, output = (line, output) if line.role == "person" else (said, output or line)
    if said and not is_turn_known:
        return version._replace(
            basis="person",
            prompt=said.text[:_LONGEST_READ],
            place=version.place._replace(position=said.position),
        )
    if said or output:
        return (
            version._replace(basis="person")
            if said
            else version._replace(basis="tool", tool=output.tool if output else "")
        )
    return version._replace(basis="agent") if has_reached else version
