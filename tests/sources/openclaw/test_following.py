"""A synced record's lines in the notes follow it."""

import pytest

from reclaw_tui.review.deciding.decisions import Plan
from reclaw_tui.review.kinds.base import Options
from reclaw_tui.review.source import Search
from tests.support.host import write_settings
from tests.support.openclaw import Chat, track, write_files

TABS, SPACES, THEIRS = "- [discord] I prefer tabs. (Kim)", "- [discord] I prefer spaces. (Kim)", "- Theirs"
OSLO = "- [discord] I live in Oslo. (Kim)"


@pytest.fixture
def notes(state):
    return [state / "workspace/MEMORY.md", state / "workspace/memory/2026-12-01.md"]


@pytest.fixture
def drafts(state, reclaw):
    """The first two are accepted."""
    chat = Chat().say("I prefer tabs.", "discord").say("I live in Oslo.", "discord")
    write_files(state, chat.say("I prefer spaces.", "discord"))
    ids = [draft["id"] for draft in reclaw("sync", "--json").json["drafts"]]
    assert reclaw("accept", *ids[:2]).code == 0
    return ids


def record(backend, word):
    return next(backend.current(f"record:{r.id}") for r in backend.stores.records.all() if word in r.details)


def bullets(notes):
    first, second = ([line for line in p.read_text().splitlines() if line.startswith("- ")] for p in notes)
    assert first == second
    return first


def agent_appends(notes):
    for path in notes:
        path.write_text(f"{path.read_text()}{THEIRS}\n")


@pytest.mark.sampled
@pytest.mark.parametrize("busy", [False, True])
@pytest.mark.parametrize("way", ["forget", "replace", "conflict", "merge"])
def test_every_way_out_of_recall_takes_the_lines(drafts, notes, reclaw, open_backend, way, busy):
    if way in ("conflict", "merge"):
        reclaw("accept", drafts[2], "--force")
    backend = open_backend()
    tabs, before = record(backend, "tabs"), [path.read_text() for path in notes]
    was = bullets(notes)
    if way == "merge":
        assert not backend.decisions.merge([tabs, record(backend, "spaces")], {}, Options(force=True)).failed
    elif way == "conflict":
        spaces = record(backend, "spaces")
        (pair,) = reclaw("queue", "conflicts", "--json").json
        older = reclaw("show", pair["id"], "--json").json["older"]["id"]
        action = "keep-newer" if older == tabs.id else "keep-older"
        assert reclaw("resolve", "--left", tabs.id, "--right", spaces.id, "--action", action).code == 0
    else:
        assert (
            reclaw(*(("forget", tabs.id) if way == "forget" else ("accept", drafts[2], "--replace"))).code
            == 0
        )
    left = [OSLO, SPACES] if way in ("replace", "conflict") else [OSLO]
    assert bullets(notes) == left
    theirs = [THEIRS] * busy
    if busy:
        agent_appends(notes)
    assert reclaw("undo").code == 0
    assert sorted(bullets(notes)) == sorted(was + theirs)
    assert busy or [path.read_text() for path in notes] == before
    assert reclaw("redo").code == 0
    assert sorted(bullets(notes)) == sorted(left + theirs)
    assert "Put back in" in reclaw("restore", tabs.id).out
    assert sorted(bullets(notes)) == sorted([TABS, *left, *theirs])
    reclaw("forget", tabs.id)
    assert sorted(bullets(notes)) == sorted(left + theirs)


def test_a_withdrawn_record_takes_its_lines(drafts, notes, open_backend):
    backend = open_backend()
    item = backend.current(backend.stores.drafts.key(backend.stores.drafts.path_of(drafts[0])))
    decision = backend.kinds["draft"].reopen(item)
    assert not backend.decisions.apply("reopen", [Plan(item.id, item.title, lambda: decision)]).run().failed
    assert bullets(notes) == [OSLO]


@pytest.mark.parametrize("field", ["Summary", "Details"])
def test_an_edit_rewords_the_lines_and_they_still_follow(drafts, notes, reclaw, open_backend, field):
    backend = open_backend()
    tabs = record(backend, "tabs")
    assert not backend.decisions.edit(tabs, {field: "Wide tabs.\n# Always"}).failed
    assert bullets(notes) == ["- [discord] Wide tabs. # Always", OSLO]
    agent_appends(notes)
    reclaw("undo")
    assert bullets(notes) == [TABS, OSLO, THEIRS]
    reclaw("redo")
    reclaw("forget", tabs.id)
    assert bullets(notes) == [OSLO, THEIRS]


def test_a_reworded_line_hides_the_operators_own_secrets(drafts, notes, open_backend):
    write_settings("[flags]\nsecret = ['acme-\\d+']")
    backend = open_backend()
    assert not backend.decisions.edit(record(backend, "tabs"), {"Details": "My badge is acme-4711."}).failed
    assert bullets(notes) == ["- [discord] My badge is [REDACTED_SECRET].", OSLO]


def test_tidying_warns_that_the_operators_own_secret_is_still_on_disk(host, reclaw):
    write_settings("[flags]\nsecret = ['acme-\\d+']")
    host.add_record("trc_badge", "Badge", "My badge is acme-4711.")
    assert "still on disk" in reclaw("tidy", "trc_badge").out


def test_a_tracked_file_keeps_its_line_and_is_named(state, drafts, notes, reclaw, open_backend):
    track(state, "MEMORY.md")
    assert (
        "MEMORY.md was left alone: OpenClaw tracks it"
        in reclaw("forget", record(open_backend(), "tabs").id).out
    )
    assert [TABS in path.read_text() for path in notes] == [True, False]


def test_forgotten_entries_are_listed_until_restored(notes, reclaw, open_backend):
    notes[0].write_text("- The wiki is slow\n- Backups use restic\n")
    source = open_backend().sources["notes"]
    name = source.search(Search("wiki", 1))[0].item.id
    reclaw("forget", name)
    assert [(item.id, item.title, item.status) for item in source.archived()] == [
        (name, "The wiki is slow", "forgotten")
    ]
    reclaw("restore", name)
    assert source.archived() == []


def test_a_correction_in_the_next_message_is_drafted_once_with_its_statement(state, reclaw):
    chat = Chat().say("We decided to use MySQL for reports").reply("Noted.")
    write_files(state, chat.say("Actually, let's use Postgres for reports. Remind me to tell Lee."))
    assert [draft["title"] for draft in reclaw("sync", "--json").json["drafts"]] == [
        "We decided to use MySQL for reports. Actually, let's use Postgres for reports.",
        "Remind me to tell Lee.",
    ]
    assert reclaw("sync", "--json").json["drafts"] == []
