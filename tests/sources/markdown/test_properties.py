"""Over generated Markdown: an action changes only its own span, and undo restores the bytes."""

import tempfile
from contextlib import closing, contextmanager
from itertools import count
from pathlib import Path

from hypothesis import given
from hypothesis import strategies as st

from reclaw_tui.model.errors import ReclawError
from reclaw_tui.review.backend import Backend
from reclaw_tui.review.finding.query import Query
from reclaw_tui.review.kinds.base import Options
from reclaw_tui.sources.markdown.reader import entries_in
from reclaw_tui.storage.discovery.search import discover
from reclaw_tui.storage.settings import load_settings
from tests.support.workspace import Workspace

# Each @ becomes a word that no other line has. Those without one repeat.
BLOCKS = (
    *("- @ @", "- @ @", "- @ @\n  @", "- @\n  - @ @\n  - @", "* @", "1. @ @", "- Same", "- [ ] @", "@ @\n@"),
    *("# @", "## @", "## Notes", "### @", "@\n===", "", "", "---", "> @", "**@:**", "\t- @", "- é😀 @  "),
    *("```\n- @\n\n# @\n```", "~~~sh\n@\n~~~", "```\n@", "| @ | b |\n|---|---|\n| @ | 1 |\n| @ | 2 |"),
    *("<!-- @\n@ -->", "<!-- openclaw-memory-promotion:k -->\n- @ <!-- importance: 3 -->"),
)


@st.composite
def markdown(draw):
    blocks = draw(st.lists(st.sampled_from(BLOCKS), min_size=1, max_size=12))
    first, *rest = (draw(st.sampled_from(("", "---\ntitle: @\n---\n"))) + "\n".join(blocks)).split("@")
    text = first + "".join(f"w{number}x{part}" for number, part in zip(count(), rest))
    text = draw(st.sampled_from(("", "\ufeff"))) + text + draw(st.sampled_from(("\n", "\n", "")))
    return text.replace("\n", draw(st.sampled_from(("\n", "\r\n"))))


def said(text):
    return [line for line in text.lstrip("\ufeff").splitlines() if line.strip()]


@contextmanager
def reviewed(text):
    with tempfile.TemporaryDirectory() as folder:
        (ws := Workspace(Path(folder, "workspace"), None)).write(text)
        places = discover(store=Path(folder, "store"), workspaces=[ws.root])
        with closing(Backend(places, load_settings(), cache_folder=Path(folder, "cache"))) as backend:
            backend.open()
            decide(backend, "accept", waiting(backend))
            yield ws, backend


def waiting(backend):
    backend.catch_up()
    return backend.items("changes", Query(), unfolded=True)


def decide(backend, action, items):
    return backend.decisions.decide(action, items, Options(force=True)).run()


def entries(backend):
    return [item for item, _ in backend.sources["notes"].everything()]


@given(markdown() | st.text("-#`~|<!> \n1.a\t", max_size=60))
def test_spans_cover_every_line_once(text):
    lines = tuple(text.splitlines())
    covered = [number for entry in entries_in(lines) for number in range(entry.start, entry.end)]
    assert covered == sorted(set(covered))
    assert [line for number, line in enumerate(lines) if line.strip() and number not in covered] == []


@given(markdown(), st.integers(0, 99), st.sampled_from(("forget", "edit")))
def test_an_action_changes_only_its_span_and_undo_restores_the_bytes(text, choice, action):
    with reviewed(text) as (ws, backend):
        if not (items := entries(backend)):
            return
        item = items[choice % len(items)]
        row = backend.queues.entries.table.get(item.id)
        edit = action == "edit"
        outcome = (
            backend.decisions.edit(item, {"Text": "Reworded"}) if edit else decide(backend, action, [item])
        )
        if outcome.failed:
            assert isinstance(outcome.failed[0].error, ReclawError) and ws.read() == text
            return
        lines, after = text.lstrip("\ufeff").splitlines(), said(ws.read())
        above, below = (said("\n".join(part)) for part in (lines[: row.line - 1], lines[row.end_line :]))
        assert (after[: len(above)], after[len(after) - len(below) :]) == (above, below)
        assert ("Reworded" in ws.read(), len(after) > len(above) + len(below)) == (edit, edit)
        assert waiting(backend) == []
        assert not backend.decisions.undo().run().failed
        assert (ws.read(), waiting(backend)) == (text, [])


@given(
    markdown(),
    st.integers(0, 99),
    st.sampled_from(("- Theirs\n", "\n## Theirs\n- More of theirs\n")),
    st.booleans(),
)
def test_undo_keeps_what_the_agent_wrote_meanwhile(text, choice, theirs, on_top):
    with reviewed(text := text.lstrip("\ufeff").rstrip() + "\n") as (ws, backend):
        if not (items := entries(backend)) or decide(backend, "forget", [items[choice % len(items)]]).failed:
            return
        ws.write(written := theirs + "\n" + ws.read() if on_top else ws.read() + "\n" + theirs)
        if backend.decisions.undo().run().failed:
            assert ws.read() == written
        else:
            assert sorted(said(ws.read())) == sorted(said(text) + said(theirs))


@given(st.lists(st.lists(st.sampled_from("kkdea"), min_size=1, max_size=4), min_size=1, max_size=3))
def test_reverting_every_change_gives_the_reviewed_file(sections):
    before, after = "", ""
    for s, fates in enumerate(sections):
        before, after = before + f"## Part{s}\n", after + f"## Part{s}\n"
        for n, fate in enumerate(fates):
            line = f"- host{s}{n} keeps data{s}{n} on disk{s}{n}"
            before += f"{line}\n"
            after += {"k": f"{line}\n", "d": "", "e": f"{line} now\n", "a": f"{line}\n- Fresh{s}{n} words\n"}[
                fate
            ]
    with reviewed(before) as (ws, backend):
        ws.write(after)
        changes = waiting(backend)
        assert len(changes) == sum(fate != "k" for fates in sections for fate in fates)
        assert not decide(backend, "reject", changes).failed
        assert (ws.read(), waiting(backend)) == (before, [])
