"""What input at and past the limits costs, as whole processes on the sample host."""

import json
import os
import shutil

import zstandard

from reclaw_tui.model import limits
from tests.benchmarks.measuring import cpu_ms, metered, print_table, settle
from tests.support.host import Host
from tests.support.omegaclaw import Omega, record
from tests.support.openclaw import Chat, transcript_path, write_files
from tests.support.remnic import add_memory
from tests.support.terminal import Terminal

PROSE = "The backup of db-1 runs at 02:00 and is copied to the archive host. "
# The two that cost the rules the most.
SECRETS, EVENTS = "password for ", "System: [2026-01-01 10:00] "
NEARLY_A_DRAFT = limits.LARGEST_DRAFT - 5000


def filled(unit, size):
    return unit * (size // len(unit))


def sparse(path, size):
    path.parent.mkdir(parents=True, exist_ok=True)
    with path.open("wb") as file:
        file.truncate(size)
    return path


def draft(unit, size):
    return lambda host: host.add_draft("big", "A long one", filled(unit, size))


def buffer(host):
    texts = [f"user\n{n} " + filled(SECRETS, limits.LARGEST_FILE // 25) for n in range(24)]
    content = json.dumps({"session_key": "big", "texts": texts})
    (host.root / "totalreclaw/state/sessions/big.pending.json").write_text(content)


def procedure(host):
    steps = "".join(f"\n## Step {n}\nRun {n}" for n in range(limits.LARGEST_MEMORY // 25))
    add_memory(host, "big", f"Deploy{steps}", category="procedure", status="pending_review")


def message(host):
    write_files(host.root, Chat().say(filled(EVENTS, limits.LARGEST_EVENT - 1000)))


def huge_line(host):
    write_files(host.root, chat := Chat().say("I prefer tabs."))
    sparse(transcript_path(host.root, chat), 100 * limits.MIB)


def bomb(host):
    path = host.root / "agents/main/sessions/a.jsonl.reset.2026-12-01.zst"
    path.parent.mkdir(parents=True)
    path.write_bytes(zstandard.compress(b"\n" * (16 * limits.MIB)) * 640)


def includes(host):
    for level in range(9):
        name = f"{level}.json" if level else "openclaw.json"
        (host.root / name).write_text(json.dumps({"$include": [f"{level + 1}.json"] * 10}))
    (host.root / "9.json").write_text("{}")


def commented_config(host):
    entries = "".join(f"k{n:06}: {{a: 'b'}}, // why\n" for n in range(limits.LARGEST_CONFIG // 28))
    (host.root / "openclaw.json").write_text(f"{{{entries}}}")


def history(host):
    said = filled(SECRETS, limits.LARGEST_EVENT - 1000)
    Omega(host.root / "omega").append(record("2027-01-01 10:00:00", '(send "Noted.")', said))


def file(name, content):
    return lambda host: (host.root / name).write_text(content())


PAST = (
    ("A draft of 1 GiB", lambda host: sparse(host.draft_path("big"), 1 << 30), "queue"),
    ("A draft nested a million deep", file("totalreclaw/review/big.json", lambda: "[" * 10**6), "queue"),
    ("A draft of a million values", file("totalreclaw/review/big.json", lambda: str([0] * 10**6)), "queue"),
    ("A config whose includes come to a billion files", includes, "queue"),
    ("An import of 2 GiB", lambda host: sparse(host.root / "big", 2 << 30), "import big"),
    ("A device", lambda host: None, "import /dev/zero"),
    ("A pipe with no writer", lambda host: os.mkfifo(host.root / "big"), "capture --file big"),
    ("100 MiB on stdin", lambda host: sparse(host.root / "stdin", 100 * limits.MIB), "tool recall"),
    ("A transcript with a line of 100 MiB", huge_line, "sync"),
    ("A transcript that unpacks to 10 GiB", bomb, "sync"),
)
WITHIN = (
    ("Nothing large", lambda host: None, "queue"),
    ("A draft of 4 MiB of prose", draft(PROSE, NEARLY_A_DRAFT), "queue"),
    ("The same", draft(PROSE, NEARLY_A_DRAFT), "show big"),
    ("The same", draft(PROSE, NEARLY_A_DRAFT), "accept --force big"),
    ("A draft of 4 MiB of near-secrets", draft(SECRETS, NEARLY_A_DRAFT), "queue"),
    ("The same", draft(SECRETS, NEARLY_A_DRAFT), "tidy big"),
    ("The costliest draft that is examined whole", draft(EVENTS, limits.LONGEST_EXAMINED - 100), "queue"),
    ("A buffer of 16 MiB of near-secrets", buffer, "queue"),
    ("A procedure of 1 MiB", procedure, "queue"),
    ("The same", procedure, "show big"),
    ("A cell of 50 MB", lambda host: host.add_record("big", "Backups", filled(PROSE, 5 * 10**7)), "queue"),
    ("The same", lambda host: host.add_record("big", "Backups", filled(PROSE, 5 * 10**7)), "recall backup"),
    (
        "A MEMORY.md of 4 MiB",
        file("workspace/MEMORY.md", lambda: filled(f"- {PROSE}\n", limits.LARGEST_AGENT_NOTES)),
        "search backup",
    ),
    ("A message of 8 MiB of wrappers", message, "sync"),
    ("An OmegaClaw record of 8 MiB of near-secrets", history, "--omegaclaw omega episodes 2027-01-01"),
    (
        "A note of 1 MiB of near-secrets",
        file("big", lambda: filled(SECRETS, limits.LARGEST_NOTE)),
        "capture --file big",
    ),
    ("A query of 1 MiB", file("stdin", lambda: filled(PROSE, limits.LARGEST_QUERY)), "search -"),
    ("A commented config of 2 MiB", commented_config, "queue"),
)


def prepared(folder, prepare):
    shutil.rmtree(folder / ".cache", ignore_errors=True)
    shutil.rmtree(folder / "state", ignore_errors=True)
    host = Host.sample(folder / "state")
    (host.root / "stdin").touch()
    prepare(host)
    return host


def in_the_console(folder, prepare):
    """The CPU seconds to start with no cache, and then to move off the draft and back."""
    with Terminal("--state-dir", prepared(folder, prepare).root) as terminal:
        terminal.wait_for("A long one")
        terminal.send("g")
        settle(terminal, quiet=1)
        started = cpu_ms(terminal.process.pid)
        for key in "jk":
            terminal.send(key)
            settle(terminal, quiet=1)
        return started / 1000, (cpu_ms(terminal.process.pid) - started) / 1000


def measured(folder, prepare, command):
    host = prepared(folder, prepare)
    with (host.root / "stdin").open() as stdin:
        code, stderr, wall, cpu, peak = metered(
            "--state-dir", host.root, *command.split(), stdin=stdin, cwd=host.root
        )
    assert "Traceback" not in stderr
    return code, wall / 1000, cpu / 1000, round(peak)


def run(folder):
    for title, cases in (("Past a limit", PAST), ("Just within", WITHIN)):
        rows = (
            (name, f"`{command}`", *measured(folder, prepare, command)) for name, prepare, command in cases
        )
        print_table((title, "Command", "Exit", "Wall s", "CPU s", "Peak MB"), rows)
    drafts = {
        "A short draft": draft(PROSE, 500),
        "4 MiB of prose": draft(PROSE, NEARLY_A_DRAFT),
        "4 MiB of near-secrets": draft(SECRETS, NEARLY_A_DRAFT),
    }
    rows = ((name, *in_the_console(folder, prepare)) for name, prepare in drafts.items())
    print_table(("In the console", "CPU s to start", "CPU s for `j`, `k`"), rows)
