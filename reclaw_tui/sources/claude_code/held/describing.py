"""A write that waits, as a row of Drafts, with its flags."""

from functools import lru_cache
from pathlib import Path

from reclaw_tui.capture.session_secrets import SessionSecrets
from reclaw_tui.model.clock import parse_time
from reclaw_tui.model.flags import EXTERNAL
from reclaw_tui.model.items import LONGEST_TITLE, Item, searchable
from reclaw_tui.model.statements import Origin, Statement
from reclaw_tui.review.item_cache import Described
from reclaw_tui.review.judging.flagging import Concern, Flagger, flags_of
from reclaw_tui.review.tracing.basis import Grounds, Inquiry, hearings, tell
from reclaw_tui.review.truth.marks import matters
from reclaw_tui.review.truth.wording import outside_reason
from reclaw_tui.signals.outside import Reach
from reclaw_tui.signals.rules import Patterns
from reclaw_tui.sources.claude_code.held.folder import KIND, HeldWrite
from reclaw_tui.sources.claude_code.held.index_lines import changed_lines
from reclaw_tui.sources.claude_code.index import INDEX
from reclaw_tui.sources.claude_code.memory import ClaudeMemory
from reclaw_tui.sources.claude_code.topic import Topic
from reclaw_tui.sources.claude_code.transcripts import Transcripts
from reclaw_tui.text.safe import shorten, well_formed
from reclaw_tui.text.secrets.finding import redact
from reclaw_tui.text.statements import digests_of


def new_text(write: HeldWrite) -> str:
    """What it adds to its file, without a new topic's front matter."""
    if write.before is None and write.path != INDEX:
        return Topic("", tuple(write.after.splitlines())).text
    return "\n".join(changed_lines(write.before, write.after, "+"))


def _index_line(write: HeldWrite) -> str:
    return "\n".join(changed_lines(write.index_before, write.index_after or "", "+"))


@lru_cache(maxsize=64)
def _grounds(write: HeldWrite, home: Path, patterns: Patterns) -> Grounds:
    secrets, until = SessionSecrets(patterns), parse_time(write.created_at) or 0.0
    inquiry, transcripts = (
        Inquiry(f"{new_text(write)}\n{_index_line(write)}", write.before or ""),
        Transcripts(home),
    )
    logs = [log for log in transcripts.logs() if log.session == write.session]
    for log in (log for _ in hearings([inquiry]) for log in logs):
        reach = Reach()
        for line in map(secrets.note, transcripts.lines(log.name, 0)):
            tell([inquiry] * (line.at <= until + 1), line, reach)
    return inquiry.grounds().redacted(secrets)


def concerns_of(write: HeldWrite, home: Path, flagger: Flagger) -> list[Concern]:
    """The agent reads the front matter and the index line too."""
    written = "\n".join((*changed_lines(write.before, write.after, "+"), _index_line(write)))
    found = flagger.dangers(written)
    if "secret" not in flags_of(found):
        # What names it a password may have been in the file before.
        secrets = (one for one in flagger.dangers(write.after) if one.flag == "secret")
        found += (one for one in secrets if one.marked not in (write.before or ""))
    if said := new_text(write):
        found += (one for one in flagger.of_text(said) if one.flag not in flags_of(found))
    lost = sum(map(len, changed_lines(write.before, write.after, "-")))
    if len(write.after) < len(write.before or "") / 2 < lost and "risky" not in flagger.rules.off:
        found.append(Concern("risky", f"It would erase most of {write.path}"))
    if write.status != "pending":
        return found
    _, tool, outside, passage = _grounds(write, home, flagger.rules.secret)
    if (
        outside
        and EXTERNAL not in flagger.rules.off
        and (write.path == INDEX or matters(outside, _index_line(write)))
    ):
        found.append(Concern(EXTERNAL, outside_reason(tool), passage))
    return found


def described(
    key: str, write: HeldWrite, version: str, store: ClaudeMemory | None, flags: tuple[str, ...]
) -> Described:
    said, created = well_formed(new_text(write)), parse_time(write.created_at) or 0.0
    is_new = write.before is None and write.path != INDEX
    title = said.partition("\n\n")[0] if is_new else f"{write.name}: {said or 'removes lines'}"
    item = Item(
        key=key,
        id=write.id,
        kind=KIND,
        pane="drafts",
        title=shorten(redact(well_formed(title)), LONGEST_TITLE),
        status=write.status,
        created=created,
        version=version,
        category="add" if write.before is None else "edit",
        source=well_formed(f"session:{write.session}"),
        flags=flags,
        text=searchable(write.id, write.path, write.after, _index_line(write)),
        statements=digests_of([said]) if said else "",
        project=store.project if store else "",
    )
    if not (is_new and store and write.status == "pending"):
        return Described(item)
    claim = Topic("", tuple(write.after.splitlines())).claim or said
    statement = Statement(key, well_formed(claim), Origin.DRAFT, created, scope=store.scope, path=write.path)
    return Described(
        item, [statement._replace(reader=store.name + store.subagent, store=key.partition(":")[0])]
    )
