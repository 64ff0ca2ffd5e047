import pytest

from reclaw_tui.sources.omegaclaw import history
from reclaw_tui.sources.omegaclaw.history import HistoryFile
from reclaw_tui.sources.omegaclaw.turns import parse_turn
from tests.support.omegaclaw import SAMPLE_TIME, record


def read(path, file=None):
    file = file or HistoryFile()
    list(file.follow(path))
    return file


def said(file):
    turns = [entry.turn for entry in file.entries]
    return [(turn.message, [(c.name, c.shown) for c in turn.commands]) for turn in turns]


@pytest.mark.parametrize(
    "saved",
    [
        bytes,
        lambda b: b.replace(b"\n", b"\r\n"),
        lambda b: b"\xef\xbb\xbf" + b.strip().replace(b" \n", b"\n"),
    ],
)
@pytest.mark.parametrize("chunk", [7, 100, 1 << 20])
def test_the_sample_is_read_whole(omega, monkeypatch, saved, chunk):
    monkeypatch.setattr(history, "_CHUNK", chunk)
    omega.history.write_bytes(saved(omega.history.read_bytes()))
    file = read(omega.history)
    assert said(file) == [
        ("dana: standup is at 10am", [("remember", "morning standup at 10am"), ("send", "Noted.")]),
        (
            'dana: it\'s "db-2" :) path C:\\tmp\nsecond line',
            [("remember", 'it\'s "db-2" in C:\\tmp\\new'), ("pin", "- step one")],
        ),
        ("", [("pin", "a"), ("b", "c")]),
        ("", [("send", '"a" and "b"')]),
        ("lee: hi | dana: (unbalanced", []),
        ("", [("remember", "two\\nlines"), ("pin", "ends with \\")]),
    ]
    assert all(entry.turn.whole for entry in file.entries)
    assert file.entries[2].turn.feedback.endswith('(foo "x \\"y\\" \\\\z")))')


@pytest.mark.parametrize(
    ("written", "commands"),
    [
        ('(pin "C:\\") (send "ok :)")', [("pin", "C:\\"), ("send", "ok :)")]),
        ('(send "a) (b") (query)', [("send", "a) (b"), ("query", "")]),
        ('(write-file "f" "text")', [("write-file", '"f" "text"')]),
        ('(send "say "hi" (now)") (pin "x")', [("send", '"say "hi" (now)"'), ("pin", "x")]),
        ("no list at all", [("", "no list at all")]),
    ],
)
def test_commands(written, commands):
    assert [(c.name, c.shown) for c in parse_turn(record(SAMPLE_TIME, written)).commands] == commands


def test_a_record_is_read_at_every_stage_of_being_written(omega):
    file, whole = read(omega.history), record("2026-12-26 09:00:00", '(pin "né") (send "x")', "kim: hi")
    for letter in whole:
        omega.append(letter)
        assert len(said(read(omega.history, file))) in (6, 7)
    assert file.entries == read(omega.history).entries
    assert said(file)[-1] == ("kim: hi", [("pin", "né"), ("send", "x")])


def test_a_record_that_was_cut_short_does_not_swallow_the_next(omega):
    omega.append('("2026-12-26 09:00:00" \n ((send "hal' + record("2026-12-26 09:05:00", '(pin "next")'))
    file = read(omega.history)
    assert said(file)[-2:] == [("", [("send", "hal")]), ("", [("pin", "next")])]
    assert [entry.turn.whole for entry in file.entries[-2:]] == [False, True]


def test_a_file_that_was_rewritten_is_read_afresh(omega):
    file = read(omega.history)
    omega.history.write_text(record(SAMPLE_TIME, '(send "x")') * 40)
    assert said(read(omega.history, file)) == [("", [("send", "x")])] * 40
    assert len({entry.id for entry in file.entries}) == 40


def test_the_latest_pin_leaves_the_context_after_30000_characters(omega):
    omega.append(
        record(SAMPLE_TIME, '(pin "old") (pin "new")') + record(SAMPLE_TIME, f'(send "{"é" * 29_000}")')
    )
    assert read(omega.history).latest_pin()[1:] == ("new", True)
    omega.append(record(SAMPLE_TIME, f'(send "(pin {"x" * 1000}")'))
    assert read(omega.history).latest_pin()[1:] == ("new", False)
