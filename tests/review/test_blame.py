import json
import os
import sqlite3
import subprocess
from contextlib import closing

import pytest

from reclaw_tui.model.clock import parse_time
from reclaw_tui.review.finding.query import Query
from reclaw_tui.review.tracing import blame as blaming
from reclaw_tui.review.tracing.git_history import commits_of
from tests.support import host as sample
from tests.support.agents import ClaudeProject, ClaudeSession, HermesHome, codex_summary, write

OLD, NEW = "Staging listens on 8443.", "Staging listens on 9443."


@pytest.fixture
def blame(reclaw):
    def run(name, *fields):
        found = reclaw("blame", name, "--json").json
        return [tuple(one[field] for field in fields) for one in found["versions"]] if fields else found

    return run


@pytest.fixture
def shop(home):
    """A port that one session noted and another changed, before reclaw ever looked."""
    project = ClaudeProject(home)
    path = project.remember("port", OLD)
    ClaudeSession(project, "first").say("Remember that staging listens on 8443.").create(path)
    ClaudeSession(project, "second", hour=11).say("Staging moved to 9443.").load(project.index).edit(
        path, "8443", "9443"
    )
    return project


def test_each_version_has_its_session_and_its_prompt(shop, agents, blame):
    name = agents.entry("claude-code", "9443")["id"]
    assert blame(name, "text", "by", "session", "prompt", "basis") == [
        (OLD, "agent:claude-code", "first", "Remember that staging listens on 8443.", "person"),
        (NEW, "agent:claude-code", "second", "Staging moved to 9443.", "person"),
    ]
    assert [(one["session"], one["prompt"]) for one in blame(name)["given"]] == [
        ("second", "Staging moved to 9443.")
    ]
    assert (
        "Written by claude-code in session:second, after “Staging moved to 9443.”" in agents("show", name).out
    )


def test_an_operators_edits_and_a_restored_version_are_told_from_the_agents(shop, agents, blame):
    name = agents.entry("claude-code", "9443")["id"]
    assert agents("edit", name, "--text", "Staging is gone.").code == agents("forget", name).code == 0
    assert agents("restore", name, "--version", "1").code == 0
    assert OLD in (shop.memory / "port.md").read_text()
    kim, agent = "operator:ops", "agent:claude-code"
    gone = [("Staging is gone.", kim), (None, kim), ("Staging is gone.", kim)]
    assert blame(name, "text", "by") == [(OLD, agent), (NEW, agent), *gone, (OLD, kim)]
    assert (agents("undo").code, (shop.memory / "port.md").exists()) == (0, False)
    assert "no version 99" in agents("restore", name, "--version", "99").err


@pytest.mark.parametrize(
    ("prompt", "page", "basis"),
    [
        ("The wiki now runs on the oak server.", "Wiki: runs on the oak server", "person"),
        ("See what the status page says.", "Notice: the wiki runs on the oak server.", "tool"),
        ("See what the status page says.", "All is well.", "agent"),
    ],
)
def test_it_says_whose_words_they_were(home, agents, blame, prompt, page, basis):
    path = (project := ClaudeProject(home)).remember("wiki", "The wiki runs on the oak server.")
    session = ClaudeSession(project, "one").say(prompt).say("The wiki runs on the oak server.", isMeta=True)
    session.call("WebFetch", page, url="https://status.example.com").create(path)
    ((found, tool),) = blame(agents.entry("claude-code", "oak")["id"], "basis", "tool")
    assert (found, tool) == (basis, "WebFetch https://status.example.com" if basis == "tool" else None)


def test_without_evidence_nothing_is_guessed(home, agents, blame):
    path = (project := ClaudeProject(home)).remember("port", NEW)
    ClaudeSession(project, "one").say(NEW).call(
        "Write", failed=True, file_path=str(path), content=path.read_text()
    )
    name = agents.entry("claude-code", "9443")["id"]
    assert blame(name, "by", "session", "prompt", "basis") == [(None,) * 4]
    assert "writer unknown" in agents("blame", name).out


def test_a_transcript_is_read_as_it_grows_and_damage_costs_only_its_line(shop, agents, blame):
    name, session = agents.entry("claude-code", "9443")["id"], ClaudeSession(shop, "third", hour=12)
    session.say("Now it is 7443.").load(shop.index)
    assert len(blame(name)["given"]) == 2
    with session.path.open("ab") as file:
        file.write(
            b'{"type": "user", "message": 7}\n\xff\x00\n[[[\n{"type": "attachment", "attachment": [3]}\n'
        )
    session.edit(shop.memory / "port.md", "9443", "7443").say("Thanks.")
    assert (blame(name, "prompt")[-1], len(blame(name)["given"])) == (("Now it is 7443.",), 2)
    session.path.unlink()
    assert (blame(name, "by")[-1], len(blame(name)["given"])) == (("agent:claude-code",), 1)


def test_a_secret_in_a_prompt_is_not_kept(home, agents, blame):
    token = "ghp_" + "a1B2" * 9
    path = (project := ClaudeProject(home)).remember("deploy", "Deploys use the shared token.")
    ClaudeSession(project, "one").say(f"Deploys use the shared token {token}").load(project.index).create(
        path
    )
    assert token not in json.dumps(blame(agents.entry("claude-code", "shared")["id"]))
    assert not any(token.encode() in path.read_bytes() for path in (home / ".cache").rglob("*.sqlite*"))


def test_hermes_and_codex_are_traced(home, agents, blame):
    HermesHome.sample(home / ".hermes")
    found = blame(agents.entry("hermes", "8443")["id"])
    assert [(one["by"], one["prompt"]) for one in found["versions"]] == [("agent:hermes", OLD)]
    assert [one["session"] for one in found["given"]] == ["20261225_170000_ab12cd"]
    summary = codex_summary(home, "The wiki is on oak; thread_id=abc-1")
    given = f"= MEMORY_SUMMARY BEGINS =\n{summary.read_text()}= MEMORY_SUMMARY ENDS ="
    said = [
        ("developer", given),
        ("user", "<environment_context>"),
        ("user", "The wiki is on oak, thread_id=abc-1."),
    ]
    rows = (
        {
            "timestamp": "2026-11-20T10:00:00Z",
            "payload": {"type": "message", "role": role, "content": [{"text": text}]},
        }
        for role, text in said
    )
    write(
        home / ".codex/sessions/2026/11/20/rollout-2026-11-20T10-00-00-abc-1.jsonl",
        "\n".join(map(json.dumps, rows)),
    )
    found = blame(agents.entry("codex", "oak")["id"])
    assert [(one["session"], one["basis"]) for one in found["versions"]] == [("abc-1", "person")]
    assert [one["prompt"] for one in found["given"]] == [said[-1][1]]


def openclaw_session(ws, *turns):
    """Each turn is a prompt, a tool, its arguments and its output."""
    messages = []
    for number, (prompt, tool, given, output) in enumerate(turns):
        call = {"type": "toolCall", "id": f"c{number}", "name": tool, "arguments": given}
        messages += [{"role": "user", "content": prompt}, {"role": "assistant", "content": [call]}]
        messages.append({"role": "toolResult", "toolCallId": f"c{number}", "content": output})
    rows = (
        {"type": "message", "timestamp": f"2026-11-20T10:{n:02}:00Z", "message": m}
        for n, m in enumerate(messages)
    )
    folder = ws.root.parent / "agents/main/sessions"
    write(folder / "s1.jsonl", "".join(json.dumps(row) + "\n" for row in rows))
    write(folder / "sessions.json", json.dumps({"agent:main:main": {"sessionId": "s1"}}))


def test_openclaws_writes_edits_patches_and_shell_lines_are_traced(ws, blame):
    wiki, disk = "The wiki is on elm.", "Disks are checked weekly."
    patch = f"*** Begin Patch\n*** Update File: MEMORY.md\n@@\n+- {wiki}\n*** End Patch"
    found = json.dumps({"results": [{"path": "memory/disks.md", "snippet": f"- {disk}"}]})
    ws.write(f"- {NEW}\n- {wiki}\n- Reports are short.\n")
    ws.write(f"- {disk}\n- Fans are not.\n", "memory/disks.md")
    openclaw_session(
        ws,
        ("Note the port.", "write", {"path": "MEMORY.md", "content": f"- {OLD}\n"}, "Written."),
        (
            "It moved.",
            "edit",
            {"path": "MEMORY.md", "edits": [{"oldText": "8443", "newText": "9443"}]},
            "Edited.",
        ),
        ("Note the wiki.", "apply_patch", {"input": patch}, "Patched."),
        ("Note the disks.", "exec", {"command": f'echo "- {disk}" >> memory/disks.md'}, ""),
        ("How often?", "memory_search", {"query": "disks"}, found),
    )
    assert blame(ws.id_of("9443"), "text", "by", "prompt") == [
        (OLD, "agent:main", "Note the port."),
        (NEW, "agent:main", "It moved."),
    ]
    assert [blame(ws.id_of(words), "prompt")[0][0] for words in ("elm", "weekly", "short")] == [
        "Note the wiki.",
        "Note the disks.",
        None,
    ]
    assert [one["prompt"] for one in blame(ws.id_of("weekly"))["given"]] == ["How often?"]


def test_rewriting_a_whole_file_does_not_claim_what_it_only_copied(ws, blame):
    ws.write(f"- {OLD}\n")
    os.utime(ws.root / "MEMORY.md", (early := parse_time("2026-11-01T00:00:00Z"), early))
    name = ws.id_of("8443")
    ws.write(text := f"- {OLD}\n- The wiki is on elm.\n")
    openclaw_session(ws, ("Note the wiki.", "write", {"path": "MEMORY.md", "content": text}, "Written."))
    assert (blame(name, "by"), blame(ws.id_of("elm"), "by")) == ([(None,)], [("agent:main",)])


@pytest.mark.parametrize(
    "setting",
    [
        ("core.attributesFile", "binary.txt"),
        ("core.bigFileThreshold", "1"),
        ("diff.suppressBlankEmpty", "true"),
        ("diff.orderFile", "absent.txt"),
        ("i18n.logOutputEncoding", "UTF-16"),
        ("log.showRoot", "false"),
    ],
)
def test_no_git_setting_changes_what_the_commits_say(tmp_path, setting):
    def git(*arguments):
        identity = ("-c", "user.name=cron", "-c", "user.email=cron@example.com")
        subprocess.run(["git", *identity, *arguments], cwd=tmp_path, check=True, capture_output=True)

    git("init")
    write(tmp_path / "binary.txt", "*.md -diff\n")
    texts = [f"Reports are short.\n\n{text}" for text in (OLD, NEW)]
    for text in texts:
        write(tmp_path / "notes.md", f"{text}\n")
        git("add", "notes.md")
        git("commit", "-m", "Port")
    git("config", *setting)
    assert [one.text for one in commits_of(tmp_path / "notes.md")] == texts[::-1]


@pytest.mark.parametrize(
    ("attached", "basis"),
    [
        ({"prompt": NEW, "commandMode": "prompt"}, "person"),
        ({"prompt": [{"type": "text", "text": NEW}]}, "person"),
        ({"prompt": NEW, "commandMode": "task-notification"}, "agent"),
        ({"prompt": NEW, "isMeta": True}, "agent"),
    ],
)
def test_what_is_typed_while_the_agent_works_is_a_persons(home, agents, blame, attached, basis):
    path = (project := ClaudeProject(home)).remember("port", NEW)
    session = ClaudeSession(project, "one").say("Sort the imports.")
    session._add("attachment", attachment={"type": "queued_command", **attached}).create(path)
    assert blame(agents.entry("claude-code", "9443")["id"], "basis") == [(basis,)]


def test_a_workflows_agent_that_writes_to_moved_memory_is_named(home, agents, blame):
    project, path = ClaudeProject(home), write(home / "projects/pottery/memory/port.md", NEW)
    write(home / ".claude/settings.json", json.dumps({"autoMemoryDirectory": "~/projects/pottery/memory"}))
    ClaudeSession(project, "one/subagents/workflows/run/agent-b").say("Note the port.").create(path)
    assert blame(agents.entry("claude-code", "9443")["id"], "by", "session") == [("agent:claude-code", "one")]


PATCH = f"*** Begin Patch\n*** Add File: AGENTS.md\n+- {NEW}\n*** End Patch\n"


@pytest.mark.parametrize(
    ("call", "output", "by"),
    [
        ({"input": PATCH}, "Success. Updated the following files:", "agent:codex"),
        ({"input": PATCH}, "apply_patch verification failed: no such lines", None),
        ({"arguments": json.dumps({"command": ["apply_patch", PATCH]})}, "Exit code: 0", "agent:codex"),
        ({"arguments": json.dumps({"cmd": f"echo '- {NEW}' >> AGENTS.md"})}, "", "agent:codex"),
        ({"arguments": json.dumps({"cmd": f"echo '- {NEW}' >> AGENTS.md"})}, "Exit code: 1", None),
        ({"arguments": json.dumps({"command": PATCH, "workdir": "/elsewhere"})}, "", None),
    ],
)
def test_codex_is_named_for_a_patch_or_a_command_that_worked(home, agents, blame, call, output, by):
    write(home / ".codex/AGENTS.md", f"- {NEW}\n")
    payloads = (
        {"id": "t1", "cwd": str(home / ".codex")},
        {"type": "function_call", "call_id": "c", **call},
        {"type": "function_call_output", "call_id": "c", "output": output},
    )
    rows = (json.dumps({"timestamp": "2026-11-20T10:00:00Z", "payload": one}) + "\n" for one in payloads)
    write(home / ".codex/sessions/2026/11/20/rollout-2026-11-20T10-00-00-t1.jsonl", "".join(rows))
    assert blame(agents.entry("codex", "9443")["id"], "by") == [(by,)]


def test_git_gives_the_versions_and_names_no_writer(ws, blame):
    def git(*arguments):
        subprocess.run(
            ["git", "-c", "user.name=cron", "-c", "user.email=cron@example.com", *arguments],
            cwd=ws.root,
            check=True,
            capture_output=True,
        )

    git("init")
    git("config", "diff.external", "touch ran")
    for day, text in enumerate((OLD, NEW), 1):
        ws.write(f"- Reports are short.\n- {text}\n")
        git("add", ".")
        git("commit", "-m", "Notes", "--date", f"2026-11-0{day}T10:00:00Z")
    found = blame(ws.id_of("9443"), "text", "at", "by", "evidence")
    assert [one[:3] for one in found] == [
        (OLD, "2026-11-01T10:00:00.000Z", None),
        (NEW, "2026-11-02T10:00:00.000Z", None),
    ]
    assert found[0][3].endswith("by cron") and not (ws.root / "ran").exists()


def test_dreamings_backups_and_origins_are_evidence(ws, blame):
    state = ws.root.parent
    ws.write(f"- {NEW}\n\n<!-- openclaw-memory-promotion:k1 -->\n- The wiki is on elm.\n")
    backup = {"value": {"createdAt": "2026-11-01T03:00:00Z", "content": f"- {OLD}\n"}}
    for path, table, row in (
        (
            "state/openclaw.sqlite",
            "plugin_state_entries (plugin_id, namespace, entry_key, value_json, created_at)",
            ("memory-core", "dreaming-memory-backups", "a", json.dumps(backup), 1),
        ),
        (
            "agents/main/agent/openclaw-agent.sqlite",
            "memory_entry_origins (entry_key, session_id, session_key, origin_class, observed_at)",
            ("k1", "s9", "", "owner", 1),
        ),
    ):
        (state / path).parent.mkdir(parents=True)
        with closing(sqlite3.connect(state / path)) as database, database:
            database.execute(f"CREATE TABLE {table}")
            database.execute(f"INSERT INTO {table.split()[0]} VALUES (?, ?, ?, ?, ?)", row)
    assert blame(ws.id_of("9443"), "text") == [(OLD,), (NEW,)]
    assert blame(ws.id_of("elm"), "session", "basis") == [("s9", "person")]


def test_a_record_has_the_versions_that_the_journal_gives(host, reclaw, blame):
    name = reclaw("accept", sample.DRAIN, "--json").json["done"][0]["made"]
    ((first,),) = blame(name, "text")
    assert reclaw("edit", name, "--text", "Drain\nDrain it first.").code == 0
    assert blame(name, "text", "by") == [(first, "operator:ops"), ("Drain\nDrain it first.", "operator:ops")]
    assert reclaw("restore", name, "--version", "1").code == 0
    assert blame(name, "text")[-1] == (first,)


def test_every_row_of_every_pane_can_be_blamed(host, open_backend):
    backend = open_backend()
    list(backend.read_logs())
    rows = [
        row
        for pane in ("drafts", "sessions", "conflicts", "procedures")
        for row in backend.items(pane, Query())
    ]
    rows += (one.item for one in backend.memory.browse(Query(), 500))
    sides = {
        row.key: [blaming.blame(backend, one).versions for one in blaming.blamed(backend, row)]
        for row in rows
    }
    assert [key for key, found in sides.items() if not (found and all(found))] == []
