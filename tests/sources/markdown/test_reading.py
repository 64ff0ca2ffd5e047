import pytest

from reclaw_tui.sources.markdown.reader import entries_in
from reclaw_tui.text.secrets.finding import redact
from tests.support.workspace import Workspace

TOKEN = "ghp_" + "a1B2" * 9


def said(text):
    return [entry.text for entry in entries_in(tuple(text.splitlines())) if entry.role.is_content]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("---\ntitle: x\n---\n- One", ["One"]),
        ("- One\n  wrapped\n- Two", ["One\nwrapped", "Two"]),
        ("- One\n  - Two\n    - Three", ["One", "Two", "Three"]),
        ("```\n- a\n\n# b\n```\n- Two", ["```\n- a\n\n# b\n```", "Two"]),
        ("~~~\n- a\n~~~\n- Two", ["~~~\n- a\n~~~", "Two"]),
        ("```sh\nls\n\n## Next\n- Two", ["```sh\nls", "Two"]),
        ("| a | b |\n|---|---|\n| 1 | 2 |\n| 3 | 4 |", ["| 1 | 2 |", "| 3 | 4 |"]),
        ("<!-- one\n- two -->\n\n- Three", ["<!-- one\n- two -->", "Three"]),
        ("<!-- openclaw-memory-promotion:k -->\n- One <!-- importance: 8 -->", ["One"]),
        ("- One [score=0.912 recalls=4 avg=0.8 source=memory/2026-11-02.md:4-4]", ["One"]),
    ],
)
def test_what_is_one_entry(text, expected):
    assert said(text) == expected


def test_an_entry_knows_its_headings_and_parents():
    *_, last = entries_in(("# Hosts", "## web-1", "## db-1", "- Disks", "  - Two of them"))
    assert (last.subject, last.heading) == (("Hosts", "db-1", "Disks"), "db-1")


def test_bulleted_turns_are_told_from_a_setting():
    lines = ("- user: we moved to port 81", "- **Assistant:** Noted, thanks", "- user: postgres", "- A fact.")
    assert [entry.role == "turn" for entry in entries_in(lines)] == [True, True, False, False]


def test_every_memory_file_is_listed_in_file_order_with_its_place(ws):
    for path in ("USER.md", "MEMORY.md", "memory/a/b.md", "memory/2026-11-02.md", "notes.md", "memory/x.txt"):
        ws.write(f"# Title\n\n- In {path}\n  too\n- Last of {path}\n", path)
    rows = ws.entries()
    paths = ["MEMORY.md", "USER.md", "memory/2026-11-02.md", "memory/a/b.md"]
    assert [row["path"] for row in rows[::2]] == [str(ws.root / path) for path in paths]
    assert [(row["line"], row["end_line"], row["heading"]) for row in rows[:2]] == [
        (3, 4, "Title"),
        (5, 5, "Title"),
    ]


def test_any_folder_can_be_named(tmp_path, reclaw):
    first, second = (Workspace(tmp_path / name, reclaw) for name in "ab")
    first.write("- Otters float.", "topics/animals.md")
    second.write("- Herons wade.")
    both = Workspace(first.root, reclaw, "--workspace", first.root, "--workspace", second.root)
    assert sorted(row["text"] for row in both.entries()) == ["Herons wade.", "Otters float."]
    assert [path.name for path in first.root.rglob("*")] == ["topics", "animals.md"]


@pytest.mark.parametrize(
    "line", ["## Key {}", "<!-- {} -->", "- Fine <!-- {} -->", "---\nkey: {}\n---", "| {} |\n|---|"]
)
def test_a_secret_is_found_and_scrubbed_wherever_it_stands(ws, line):
    ws.write(line.format(TOKEN) + "\n", "memory/topic.md")
    (row,) = ws("audit", "--json").json
    assert "secret" in row["flags"]
    assert ws("scrub", row["id"], "--yes").code == 0
    assert TOKEN not in ws.read("memory/topic.md")


NAMED_ABOVE = [
    "| Site | Password |\n|---|---|\n| forum | none |\n| shop | {} |\n",
    "## Passwords\n\n- shop: {}\n",
    "Passwords:\n- {}\n",
    "- Logins\n  - shop: {}\n",
    "## Passwords\n\n### Staging\n\nThese are shared.\n\n- shop: {}\n",
    "| Site | API key (live) |\n|---|---|\n| shop | {} |\n",
]
PASSWORD = "".join(reversed("7q!Zk2vRw"))


@pytest.mark.parametrize("text", NAMED_ABOVE)
def test_a_password_that_only_the_lines_above_name_is_flagged_and_kept_redacted(ws, text):
    ws.reviewed("# Notes\n")
    ws.write("# Notes\n\n" + text.format(PASSWORD))
    (row,) = (row for row in ws.waiting() if "secret" in row["flags"])
    assert ws("accept", row["id"]).code != 0
    assert ws("accept", "--force", row["id"]).code == 0
    assert ws.read() == "# Notes\n\n" + text.format("[REDACTED_PASSWORD]")


@pytest.mark.parametrize("text", NAMED_ABOVE)
def test_it_is_scrubbed_too(ws, text):
    ws.write(text.format(PASSWORD), "memory/topic.md")
    (row,) = (row for row in ws("audit", "--json").json if "secret" in row["flags"])
    assert ws("scrub", row["id"], "--yes").code == 0
    assert PASSWORD not in ws.read("memory/topic.md")


def test_no_decision_parts_it_from_its_label_until_it_is_tidied(ws):
    ws.write(text := f"# Notes\n\nPasswords:\n\n- shop: {PASSWORD}\n\n## Else\n\n- Owls hoot.\n")
    label, secret = ws.id_of("Passwords"), ws.id_of("shop")
    parting = [("reject", label), ("forget", label), ("move", secret, "--to", "MEMORY.md", "--under", "Else")]
    assert [(words, said) for words in parting if "part a password" not in (said := ws(*words).err)] == []
    assert ws.read() == text
    assert ws("tidy", secret).code == ws("forget", label).code == 0
    assert "- shop: [REDACTED_PASSWORD]\n" in ws.read()


@pytest.mark.parametrize("cell", ["{0} / x{0}", "ab1\\|{0}", "walnut ferry candle moss"])
def test_nothing_is_left_of_a_cell_of_passwords(cell):
    table = "| Site | Password |\n|---|---|\n| shop | {} |\n| forum | kept in the safe |\n"
    left = redact(table.format(cell.format(PASSWORD))).replace("[REDACTED_PASSWORD]", "").replace(" / ", "")
    assert left == table.format("")


@pytest.mark.parametrize("content", [b"- Caf\xe9\n", "- Wide\n".encode("utf-16")])
def test_a_file_that_is_not_utf_8_is_named_and_loses_nothing(ws, content):
    ws.reviewed("- Kept\n")
    ws.write(content)
    result = ws("queue", "changes", "--json")
    assert result.json and "MEMORY.md" in result.err and "UTF-8" in result.err
    assert ws("reject", *(row["id"] for row in result.json)).code == 0
    assert (ws.read(), ws.changes()) == ("- Kept\n", [])
    assert (ws("undo").code, (ws.root / "MEMORY.md").read_bytes()) == (0, content)


def test_each_entry_has_its_own_age(ws):
    ws.write("## 2026-11-02\n- Monday's\n## 2026-11-30\n- Yesterday's\n")
    ws.write("- 09:15 Timed\n", "memory/2026-11-27.md")
    assert [row["created_at"][:16] for row in ws.entries()] == [
        *("2026-11-02T00:00", "2026-11-30T00:00", "2026-11-27T09:15")
    ]
    for age, text in (("2026-11-02", "Monday's"), ("monday", "Yesterday's"), ("friday", "09:15 Timed")):
        assert [row["text"] for row in ws("list", "--filter", f"source:notes age:{age}", "--json").json] == [
            text
        ]


def test_recall_finds_a_note_by_its_heading_and_says_why_the_block_lacks_it(ws):
    ws.write("## db-1\n- Backups go to the cellar\n## web-1\n- Backups go to the attic\n")
    answer = ws("recall", "where do backups of db-1 go", "--json").json
    assert answer["matched_items"][0]["id"] == ws.id_of("cellar")
    assert answer["block"] == "" and "Notes are not in the block" in answer["block_notes"][0]


@pytest.mark.parametrize(
    ("text", "count"),
    [
        ("- The wiki runs on Debian 11.\n- The wiki runs on Debian 13.\n", 1),
        ("## web-1\n- Runs on Debian 11\n## db-1\n- Runs on Debian 13\n", 0),
        ("- up to 2 kg → €5.90\n- up to 5 kg → €8.40\n", 0),
        ("- Bay 1: 34 °C\n- Bay 2: 36 °C\n", 0),
        ("- Inbox sweep (09:10): 3 unread, none urgent.\n- Inbox sweep (10:10): 4 unread, none urgent.\n", 0),
    ],
)
def test_only_statements_about_one_subject_conflict(ws, text, count):
    ws.write(text, "memory/hosts.md")
    assert len(ws("queue", "conflicts", "--json").json) == count
