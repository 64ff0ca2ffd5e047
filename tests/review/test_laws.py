"""An agent and two operators take turns, and the four laws of docs/reviewing.md hold."""

import re
import shutil
from contextlib import ExitStack, closing, suppress
from itertools import count

import pytest
from hypothesis import settings
from hypothesis import strategies as st
from hypothesis.stateful import (
    RuleBasedStateMachine,
    invariant,
    precondition,
    rule,
    run_state_machine_as_test,
)

from reclaw_tui.model.errors import ReclawError
from reclaw_tui.review.arranging.outline import spot_of
from reclaw_tui.review.arranging.places import Target
from reclaw_tui.review.backend import Backend
from reclaw_tui.review.finding.query import Query
from reclaw_tui.review.kinds.base import Options
from reclaw_tui.storage.discovery.search import discover
from reclaw_tui.storage.settings import load_settings
from reclaw_tui.workflows.arranging import decisions as arranging
from reclaw_tui.workflows.opening import start
from tests.support.agents import ClaudeProject, tree, write

WORD = re.compile(r"w\d+x")
PICK = st.integers(0, 30)
WRITES = st.tuples(st.sampled_from(["add", "add", "drop", "reword", "move", "copy", "wipe"]), PICK, PICK)


def rearranged(parts, how, one, other, new, word):
    """The parts of a file after one write of an agent."""
    if how == "wipe":
        return parts[: one % 2]
    if how == "add" or not parts:
        return [*parts[: (at := one % (len(parts) + 1))], new, *parts[at:]]
    part, rest = parts[(at := one % len(parts))], [*parts[:at], *parts[at + 1 :]]
    if how == "reword":
        return [*parts[:at], WORD.sub(word, part, 1), *parts[at + 1 :]]
    kept = parts if how == "copy" else rest
    return rest if how == "drop" else [*kept[: (to := other % (len(kept) + 1))], part, *kept[to:]]


class Markdown:
    SHAPES = (
        *("- The rack holds {}.", "- Mail goes to {}.", "  - and also {}", "1. Run {}.", "## About {}"),
        *("### On {}", "", "---", "Some prose on {}.", "| Host | Use |\n|---|---|\n| a | {} |"),
    )

    def __init__(self, home):
        self.root = home / ".openclaw/workspace"
        write(
            self.root / "MEMORY.md", "# Memory\n\n## Hosts\n- One w1x.\n- Two w2x.\n\n## Rules\n- Be w3x.\n"
        )

    def act(self, how, one, other, word):
        path = self.root / ("MEMORY.md" if (one + other) % 4 else "memory/topic.md")
        lines = path.read_text().splitlines() if path.exists() else []
        lines = rearranged(lines, how, one, other, self.SHAPES[other % len(self.SHAPES)].format(word), word)
        if lines:
            write(path, "".join(f"{line}\n" for line in lines))
        else:
            path.unlink(missing_ok=True)


class Hermes:
    def __init__(self, home):
        self.root = home / ".hermes/memories"
        write(self.root / "MEMORY.md", "The rack is w1x.\n§\nMail is w2x.\nTwice.\n§\nBe w3x.")

    def act(self, how, one, other, word):
        text = path.read_text() if (path := self.root / "MEMORY.md").exists() else ""
        parts = rearranged(text.split("\n§\n") if text else [], how, one, other, f"Fact {word}.", word)
        write(path, "\n§\n".join(parts))


class ClaudeCode:
    def __init__(self, home):
        self.project = ClaudeProject(home)
        self.root = self.project.memory
        for name in ("port", "tabs"):
            self.project.remember(name, f"The {name} is w1x.", "w2x")

    def act(self, how, one, other, word):
        index, topics = self.project.index, sorted(set(self.root.glob("*.md")) - {self.project.index})
        if how == "add" and other % 2:
            self.project.remember(f"topic{one % 4}", f"It is {word}.")
        elif topics and how in ("drop", "reword") and other % 3:
            path = topics[one % len(topics)]
            path.unlink() if how == "drop" else write(path, WORD.sub(word, path.read_text()))
        else:
            lines = index.read_text().splitlines() if index.exists() else []
            lines = rearranged(lines, how, one, other, f"## {word}" if one % 2 else f"- Note {word}.", word)
            write(index, "".join(f"{line}\n" for line in lines))


def words_of(files):
    """Blank lines and wrapping are no change."""
    return {name: content.split() for name, content in files.items()}


class Night(RuleBasedStateMachine):
    def __init__(self, home, agent):
        super().__init__()
        shutil.rmtree(home)
        self.agent, self.numbers, self.held = agent(home), count(10), ExitStack()
        self.operators = [self.opened(), self.opened()]
        self.decide("accept", self.waiting())
        # The reviewed files, while they are known without asking reclaw.
        self.reviewed = self.files()
        # What the agent wrote, and no operator has been shown in a row that they kept or edited.
        self.unseen = set()

    def opened(self):
        start(backend := self.held.enter_context(closing(Backend(discover(), load_settings()))))
        return backend

    def teardown(self):
        self.held.close()

    def files(self):
        return tree(self.agent.root)

    def waiting(self, who=0):
        self.operators[who].catch_up()
        return self.operators[who].items("changes", Query(), unfolded=True)

    def state(self, who=0):
        return self.files(), sorted((row.id, row.change) for row in self.waiting(who))

    def decide(self, action, rows, who=0):
        return self.operators[who].decisions.decide(action, rows, Options(force=True)).run() if rows else None

    def shown(self, rows, who=0):
        details = (self.operators[who].detail(row, Options()) for row in rows)
        return set(WORD.findall(repr(list(details))))

    def once_all_is_reverted(self, who=0):
        before = self.state(who)
        if outcome := self.decide("reject", self.waiting(who), who):
            assert not outcome.failed
        files, left = self.state(who)
        assert not left
        if outcome:
            assert not self.operators[who].decisions.undo().run().failed
        assert self.state(who) == before
        return files

    @rule(writes=st.lists(WRITES, min_size=1, max_size=4))
    def the_agent_writes(self, writes):
        for how, one, other in writes:
            self.unseen.add(word := f"w{next(self.numbers)}x")
            self.agent.act(how, one, other, word)

    @precondition(lambda self: self.waiting())
    @rule(action=st.sampled_from(["accept", "reject"]), pick=PICK, who=st.integers(0, 1), undo=st.booleans())
    def one_change_is_decided(self, action, pick, who, undo):
        rows, before = self.waiting(who), self.state(who)
        shown = self.shown([row := rows[pick % len(rows)]], who)
        assert not self.decide(action, [row], who).failed
        assert action == "reject" or self.files() == before[0]
        if undo:
            assert not self.operators[1 - who].decisions.undo().run().failed
            assert self.state(who) == before
        elif action == "accept":
            self.unseen -= shown
            self.reviewed = self.once_all_is_reverted(who)

    @precondition(lambda self: self.waiting())
    @rule(order=st.randoms(use_true_random=False))
    def all_is_reverted_in_any_order(self, order):
        touched = {path for row in self.waiting() for _, path in row.files}
        while rows := self.waiting():
            assert not self.decide("reject", [order.choice(rows)]).failed
        assert words_of(files := self.files()) == words_of(self.reviewed)
        assert {name: files.get(name) for name in touched} == {
            name: self.reviewed.get(name) for name in touched
        }

    @precondition(lambda self: self.waiting())
    @rule(action=st.sampled_from(["accept", "reject"]), pick=PICK, late=WRITES)
    def the_agent_writes_between_a_look_and_a_key(self, action, pick, late):
        rows = self.waiting(1)
        shown = self.shown([row := rows[pick % len(rows)]], 1)
        self.the_agent_writes([late])
        unseen = self.unseen.difference(shown).intersection(WORD.findall(repr(self.files())))
        self.decide(action, [row], 1)
        assert unseen <= set(WORD.findall(repr(self.files())))
        if action == "accept":
            self.unseen -= shown
            self.reviewed = self.once_all_is_reverted()

    @rule(pick=PICK, forget=st.booleans())
    def an_entry_is_edited(self, pick, forget):
        backend, before = self.operators[0], self.state()
        entries = [item for source in backend.sources.values() for item, _ in source.everything()]
        if not entries:
            return
        shown, word = self.shown([entry := entries[pick % len(entries)]]), f"w{next(self.numbers)}x"
        with suppress(ReclawError):
            if forget:
                self.decide("forget", [entry])
            else:
                backend.decisions.edit(entry, {"Text": f"Now {word}."})
        if self.files() != before[0]:
            self.unseen -= shown
            self.reviewed = self.once_all_is_reverted()
            assert forget or word in repr(self.reviewed)

    @rule(
        pick=PICK, how=st.sampled_from(["up", "down", "heading", "file", "copy", "add"]), undo=st.booleans()
    )
    def an_entry_is_arranged(self, pick, how, undo):
        backend, before = self.operators[0], self.state()
        entries = [item for source in backend.sources.values() for item, _ in source.everything()]
        if not entries:
            return
        spot = spot_of(entries[pick % len(entries)])
        store = backend.queues.entries.document_stores[spot.file[0]]
        other = new.path if (new := store.new_file("moved", "")) else "USER.md"
        target = (
            Target((store.key, store.loaded[0]), "Moved") if how == "heading" else Target((store.key, other))
        )
        if how in ("up", "down"):
            job = arranging.stepping(backend, [spot], "", how == "down")
        elif how == "add":
            job = arranging.adding(
                backend, f"Now w{next(self.numbers)}x.", [arranging.target_at(backend, spot)]
            )
        else:
            job = arranging.moving(backend, [spot], [target], how == "copy")
        if job.run().failed:
            assert self.state() == before
            return
        assert set(WORD.findall(repr(before[0]))) <= set(WORD.findall(repr(self.files())))
        assert before[1] or not self.waiting()
        if undo:
            assert not self.operators[1].decisions.undo().run().failed
            assert self.state() == before
        else:
            self.reviewed = self.once_all_is_reverted()

    @invariant()
    def nothing_waits_exactly_when_the_files_are_as_reviewed(self):
        assert self.waiting() or words_of(self.files()) == words_of(self.reviewed)
        assert self.files() != self.reviewed or not self.waiting()

    @invariant()
    def nothing_is_reviewed_unseen(self):
        assert self.unseen.isdisjoint(WORD.findall(repr(self.reviewed)))

    @invariant()
    def both_operators_see_the_same(self):
        assert self.state(0) == self.state(1)


@pytest.mark.parametrize("agent", [Markdown, ClaudeCode, Hermes])
def test_the_four_laws_hold(home, monkeypatch, agent):
    monkeypatch.chdir(home.parent)
    few = settings(max_examples=settings().max_examples // 5, stateful_step_count=12)
    run_state_machine_as_test(lambda: Night(home, agent), settings=few)
