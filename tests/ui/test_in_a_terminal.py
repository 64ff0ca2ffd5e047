import os
import shlex
import signal
import sys
import time

import pytest

from tests.support import host as sample
from tests.support.host import write_settings
from tests.support.terminal import Terminal


def editor(script):
    program = f"import sys, pathlib; path = pathlib.Path(sys.argv[1]); {script}"
    return {"VISUAL": shlex.join([sys.executable, "-c", program]), "EDITOR": "false"}


def test_a_filter_sent_in_one_write_decides_nothing(host):
    host.add_draft("draft_rare", "A rare word", created_at="2026-01-01T00:00:00Z")
    before = host.state()
    with Terminal() as terminal:
        terminal.wait_for("? help")
        terminal.send("/rare\r")
        terminal.wait_for("filter: rare")
        terminal.wait_for("1 of 1")
        terminal.send("q")
        assert terminal.wait_for_exit() == 0
    assert host.state() == before


def test_three_accepts_in_one_write_take_three_rows(host):
    with Terminal() as terminal:
        terminal.wait_for("? help")
        terminal.send("aaa\x03")
        assert terminal.wait_for_exit() == 0
    assert [host.draft(name)["status"] for name in (sample.DRAIN, sample.VENDOR, sample.PIN)] == [
        "accepted"
    ] * 3


def test_a_paste_fires_no_action_and_a_burst_edits_in_order(host):
    with Terminal() as terminal:
        terminal.wait_for("? help")
        terminal.send("\x1b[200~aaa\x1b[201~1e\x15abx\x7fc \x1b[200~pasted\x1b[201~\x13q")
        assert terminal.wait_for_exit() == 0
    draft = host.draft(sample.DRAIN)
    assert (draft["status"], draft["manual_record"]["summary"]) == ("pending", "abc pasted")


def test_stored_escapes_and_markup_never_reach_the_terminal(host):
    hostile = "[/bold] [@click=app.quit]x[/] \x1b]0;pwned\x07 \x1b[31;5m \x9b \u202e"
    host.add_draft("draft_a", hostile, hostile + " rm -rf /srv", category=hostile)
    host.add_draft("draft_b", hostile + " too", hostile)
    with Terminal() as terminal:
        terminal.wait_for("[/bold] [@click")
        for keys, shown in (
            ("e", "Edit the draft"),
            ("\x03R", "The log keeps"),
            ("\x03a", "anyway"),
            ("n  r", "Reject 2 items?"),
            ("nm", "Merge and accept"),
            ("\x03y", "clipboard"),
            ("ryu", "Undid 2"),
            ("d6", "Changes"),
        ):
            terminal.send(keys)
            terminal.wait_for(shown)
        assert "\\x1b]0;pwned" in terminal.text
    assert not any(
        code in terminal.raw for code in (b"\x1b]0;pwned", b"[31;5m\x20\xc2", b"\xc2\x9b", "\u202e".encode())
    )


def test_editing_in_the_operators_editor(host, tmp_path):
    script = "path.write_text(path.read_text().replace('Drain', 'Empty'))"
    (tmp_path / "scratch").mkdir()
    with Terminal(env={**editor(script), "TMPDIR": str(tmp_path / "scratch")}) as terminal:
        terminal.wait_for("? help")
        terminal.send("E")
        terminal.wait_for("Edited")
    assert host.draft(sample.DRAIN)["manual_record"]["summary"] == "Empty the node, patch it, uncordon it."
    assert not list((tmp_path / "scratch").iterdir())


@pytest.mark.parametrize(
    ("env", "said"),
    [
        ({"EDITOR": "no-such-editor"}, "Cannot run the editor no-such-editor"),
        (editor("sys.exit(1)"), "cancelled"),
    ],
)
def test_the_console_outlives_a_failing_editor(host, env, said):
    with Terminal(env=env) as terminal:
        terminal.wait_for("? help")
        terminal.send("E")
        terminal.wait_for(said)


def test_in_the_c_locale_without_colour_it_sends_plain_ascii(host):
    with Terminal(size=(80, 24), env={"LANG": "C", "NO_COLOR": "1", "TERM": "linux"}) as terminal:
        terminal.wait_for("? help")
        terminal.send("3m")
        terminal.wait_for("Merge and accept")
        assert {cell.fg for row in terminal.screen.buffer.values() for cell in row.values()} == {"default"}
    assert terminal.raw.isascii()


def test_sigterm_gives_the_terminal_back(host):
    with Terminal() as terminal:
        terminal.wait_for("? help")
        terminal.process.send_signal(signal.SIGTERM)
        assert terminal.wait_for_exit() == 128 + signal.SIGTERM
    assert b"\x1b[?1049l" in terminal.raw


@pytest.mark.parametrize("leave", [lambda terminal: terminal.send("q"), Terminal.hang_up])
def test_the_demo_fills_every_pane_and_touches_nothing(host, home, tmp_path, leave):
    before = {path: path.stat().st_mtime_ns for path in home.rglob("*")}
    (tmp_path / "scratch").mkdir()
    with Terminal("demo", env={"TMPDIR": str(tmp_path / "scratch")}) as terminal:
        terminal.wait_for("0 Changes 4 files [1 Drafts 56] 2 Sessions 4  3 Conflicts 5  4 Procedures 4")
        terminal.send("a6")
        terminal.wait_for("1 of 6")
        leave(terminal)
        terminal.process.wait(60)
    assert not list((tmp_path / "scratch").iterdir())
    assert {path: path.stat().st_mtime_ns for path in home.rglob("*")} == before


def test_a_byte_that_is_not_utf8_is_only_a_wrong_letter(host):
    with Terminal(env={"LANG": "C"}) as terminal:
        terminal.wait_for("? help")
        os.write(terminal._descriptor, b"e\x15caf\xe9 au lait\x13q")
        assert terminal.wait_for_exit() == 0
    assert host.draft(sample.DRAIN)["manual_record"]["summary"] == "caf\ufffd au lait"


def test_esc_joined_to_the_next_key_does_both(host):
    with Terminal() as terminal:
        terminal.wait_for("? help")
        terminal.send("/nothing like it\x1bjr")
        terminal.wait_for("Rejected")
    assert [host.draft(name)["status"] for name in (sample.DRAIN, sample.VENDOR)] == ["pending", "rejected"]


def test_esc_joined_to_a_digit_closes_the_dialog_and_changes_the_pane(host):
    with Terminal() as terminal:
        terminal.wait_for("? help")
        terminal.send("?\x1b3")
        terminal.wait_for("[3 Conflicts")
        terminal.wait_for("Keys in Drafts", present=False)


def test_esc_joined_to_a_decision_decides_nothing(host):
    before = host.state()
    with Terminal() as terminal:
        terminal.wait_for("? help")
        terminal.send("?\x1bra")
        terminal.wait_for("only Esc was taken")
    assert host.state() == before


def test_keys_typed_before_the_first_frame_move_and_decide_nothing(host):
    before = host.state()
    with Terminal() as terminal:
        terminal.send("jray")
        terminal.wait_for("r came before the rows were shown")
        assert host.state() == before
        # What follows within a burst is dropped too.
        time.sleep(0.1)
        terminal.send("r")
        terminal.wait_for("Rejected")
    assert [host.draft(name)["status"] for name in (sample.DRAIN, sample.VENDOR)] == ["pending", "rejected"]


def test_a_store_that_cannot_be_opened_is_named_after_the_screen_is_given_back(host):
    write_settings('[flags]\nsecret = ["("]')
    with Terminal() as terminal:
        assert terminal.wait_for_exit() != 0
    assert b"flags.secret has a bad regular expression" in terminal.raw.rpartition(b"\x1b[?1049l")[2]


@pytest.mark.sampled
@pytest.mark.parametrize(
    ("broken", "arguments"),
    [
        ("reclaw_tui.ui.state.pane:Pane.move_to", ()),
        ("reclaw_tui.review.backend:Backend.open", ()),
        ("reclaw_tui.review.store_watcher:StoreWatcher._roots", ()),
        ("reclaw_tui.ui.terminal.driver:TerminalDriver._read", ()),
        ("reclaw_tui.review.backend:Backend.items", ("queue",)),
    ],
)
def test_a_crash_fails_and_quotes_nothing(host, broken, arguments):
    module, _, name = broken.partition(":")
    program = (
        f"import {module} as module, reclaw_tui.cli.main\n"
        "def fail(*_, **__): raise KeyError('stored ' + 'words')\n"
        f"module.{name} = fail\n"
        "reclaw_tui.cli.main.main()"
    )
    with Terminal(*arguments, command=(sys.executable, "-c", program)) as terminal:
        terminal.send("j")
        assert terminal.wait_for_exit() == 1
    after = terminal.raw.rpartition(b"\x1b[?1049l")[2]
    assert b"reclaw crashed with KeyError" in after
    assert b"stored words" not in terminal.raw and b"Drain" not in after
