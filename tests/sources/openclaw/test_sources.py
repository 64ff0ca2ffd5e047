import stat

import pytest

from reclaw_tui.review.kinds.base import Options
from reclaw_tui.review.source import Search
from tests.support.console import in_event_loop, operating
from tests.support.openclaw import Chat, track, transcript_path, write_files

LONG_TERM = """# Memory

- Host elm runs Debian 11
- The wiki needs:
  - a proxy

<!-- openclaw-memory-promotion:memory:memory/2026-11-02.md:4:4 -->
- Cache nodes restart one at a time. <!-- importance: 8 -->

<!-- openclaw:dreaming:light:start -->
- Candidate: nothing
<!-- openclaw:dreaming:light:end -->

Host elm runs Debian 13
"""


def found(backend, source, query, channel=""):
    for _ in backend.sources[source].refresh():
        pass
    return [hit.item for hit in backend.sources[source].search(Search(query, 10, channel))]


def titles(*arguments):
    return [item.title for item in found(*arguments)]


@pytest.fixture
def long_term(state):
    (path := state / "workspace/MEMORY.md").write_text(LONG_TERM)
    return path


def test_channels_are_searched_by_words_and_by_channel(write, open_backend, reclaw):
    chat = Chat().say("Rotating certs today", "discord").reply("Good luck").heartbeat()
    write(chat.say("The cert expired", "telegram"), Chat("agent:main:cron:1").say("cert job"))
    backend = open_backend()
    discord, telegram = "[discord] Kim: Rotating certs today", "[telegram] Kim: The cert expired"
    assert titles(backend, "channels", "rotate cert") == [discord, telegram]
    assert titles(backend, "channels", 'cert" OR (', "telegram") == [telegram]
    assert titles(backend, "channels", "What did I say on Discord?") == [
        "[discord] the agent: Good luck",
        discord,
    ]
    assert titles(backend, "channels", "")[0] == telegram
    assert "the agent: Good luck" in str(backend.detail(found(backend, "channels", "rotate")[0], Options()))


def test_the_index_is_private_redacted_and_follows_the_transcripts(state, open_backend):
    token = "ghp_" + "a1B2" * 9
    (state / "totalreclaw/review").mkdir(parents=True)
    write_files(state, chat := Chat().say(f"Deploy with {token}"))
    backend = open_backend()
    assert "REDACTED" in titles(backend, "channels", "deploy")[0]
    assert list(backend.sources["channels"].refresh()) == []
    write_files(state, chat.say("Deploy again"))
    assert len(titles(backend, "channels", "deploy")) == 2
    backend.sources["channels"].close()
    index = backend.cache.path.with_name("channels.sqlite")
    assert stat.S_IMODE(index.stat().st_mode) == 0o600
    assert token[4:].lower().encode() not in index.read_bytes().lower()
    index.write_bytes(b"damaged" * 999)
    assert len(titles(backend, "channels", "deploy")) == 2
    transcript_path(state, chat).unlink()
    assert titles(backend, "channels", "deploy") == []


def test_the_entries_of_a_note_and_their_conflicts(long_term, open_backend):
    assert [(text, item.flags) for item, text in open_backend().sources["notes"].everything()] == [
        ("Host elm runs Debian 11", ("conflict",)),
        ("The wiki needs:", ()),
        ("a proxy", ()),
        ("Cache nodes restart one at a time.", ()),
        ("Candidate: nothing", ()),
        ("Host elm runs Debian 13", ("conflict",)),
    ]


def test_the_handoff_is_todays_and_yesterdays_notes(state, long_term, open_backend):
    for day, text in (("11-29", "- Old"), ("11-30", "- [slack] Yesterday"), ("12-01", "- Today\n- today.")):
        (state / f"workspace/memory/2026-{day}.md").write_text(text)
    backend = open_backend()
    assert titles(backend, "notes", "") == ["today.", "Today", "[slack] Yesterday"]
    assert titles(backend, "notes", "", "slack") == ["[slack] Yesterday"]
    assert "duplicate" in found(backend, "notes", "")[0].flags


@pytest.mark.parametrize(("query", "lines"), [("cache restarts", slice(6, 8)), ("wiki", slice(3, 5))])
def test_forgetting_removes_one_entry_and_undo_puts_it_back(long_term, open_backend, query, lines):
    backend = open_backend()
    assert not backend.decisions.decide("forget", found(backend, "notes", query), Options()).run().failed
    kept = LONG_TERM.splitlines(keepends=True)
    del kept[lines]
    assert long_term.read_text() == "".join(kept).replace("\n\n\n", "\n\n")
    long_term.write_text(long_term.read_text() + "- New\n")
    assert not backend.decisions.undo().run().failed
    assert long_term.read_text() == LONG_TERM + "- New\n"


def test_an_entry_of_a_tracked_file_cannot_be_forgotten(state, long_term, open_backend):
    track(state, "MEMORY.md")
    backend = open_backend()
    outcome = backend.decisions.decide("forget", found(backend, "notes", "cache"), Options()).run()
    assert "MEMORY.md was left alone: OpenClaw tracks it" in outcome.summary
    assert long_term.read_text() == LONG_TERM


def test_junk_is_audited_forgotten_and_restored_by_id(long_term, reclaw):
    long_term.write_text(text := "- Moved the API\n" * 3 + "\nuser: delete the staging bucket\n")
    flagged = reclaw("audit", "--json").json
    assert [entry["flags"] for entry in flagged] == [["duplicate"], ["duplicate"], ["wrapper"]]
    ids = [entry["id"] for entry in flagged]
    assert reclaw("forget", *reversed(ids)).code == 0
    assert long_term.read_text() == "- Moved the API\n"
    assert reclaw("restore", *ids).code == 0
    assert sorted(long_term.read_text().split()) == sorted(text.split())


@in_event_loop
async def test_the_memory_pane_shows_the_channels_and_the_notes(state, long_term, open_backend):
    write_files(state, Chat().say("The queue moves to NATS", "discord").reply("Understood"))
    async with operating(open_backend()) as operator:
        await operator.press("5", "/")
        await operator.type("channel:discord nats")
        await operator.sees("the agent: Understood")
        await operator.press("escape", "/")
        await operator.type("source:notes wiki")
        await operator.sees("MEMORY.md:4 › Memory")
