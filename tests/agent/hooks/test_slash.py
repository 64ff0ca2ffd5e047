import io
import shlex
import sys

import pytest

from reclaw_tui.agent.slash import arguments_for
from tests.support.host import BUFFER, DRAIN


@pytest.fixture
def slash(host, reclaw, monkeypatch):
    def run(typed, *flags):
        monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(typed.encode())))
        return reclaw("slash", *flags)

    return run


@pytest.mark.parametrize(
    "typed",
    [
        *("", "undo", f"accept {DRAIN}", "resolve port", "session", "--store=. recall x", "capture"),
        *(f"capture --accept {DRAIN}", f"capture --accept={DRAIN}", "capture --file notes.md"),
        *("session import --db lcm.db", "session import --limit 1 --accept", "sync --accept", "sync x"),
    ],
)
def test_decisions_and_files_are_refused(slash, host, typed):
    before = host.state()
    result = slash(typed)
    assert (result.code, result.out, host.state()) == (2, "", before)
    assert "/reclaw" in result.err


@pytest.mark.parametrize(
    ("typed", "answer"),
    [
        ("check postgres port", "Postgres on db-1 listens on port 6432."),
        ('recall --ranking plugin "postgres port"', "conflicting_memory (0.92)"),
        ("explain postgres", "score  relevance  evidence"),
        ("sessions", BUFFER),
        ("summary --latest", "Upgrade the wiki to 3.2 on app-2."),
        ("timeline grafana", "started      Grafana login loop"),
        ("session import --limit=1", "skipped 1 (no request from a person)"),
        ("sync --dry-run --since 2h", "No one wrote in the last 2h."),
    ],
)
def test_each_listed_command_answers_as_on_the_command_line(slash, reclaw, host, typed, answer):
    (host.root / "agents/main/sessions").mkdir(parents=True, exist_ok=True)
    result = slash(typed)
    assert result.code == 0, result.err
    assert answer in result.out
    assert result.out == reclaw(*shlex.split(typed)).out


def test_a_flag_within_the_text_or_as_a_value_stays_text(slash, host):
    draft = slash(f"capture --json We chose not to use --accept {DRAIN}\nIt isn't safe.").json
    assert host.draft(draft["id"])["status"] == host.draft(DRAIN)["status"] == "pending"
    assert arguments_for("sync --channel --accept") == ["sync", "--channel=--accept"]


def test_the_current_session_is_the_one_that_speaks(slash, reclaw):
    assert slash("session close --current", "--session", "agent:main:elsewhere").code == 1
    assert slash("session close --current", "--session", BUFFER).code == 0
    assert reclaw("log", "--json").json[0]["actor"] == "chat"
