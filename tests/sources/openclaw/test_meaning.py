"""What is captured means what was said: on that day, and by that person."""

import pytest

from reclaw_tui.capture.summarise import summarise
from reclaw_tui.capture.sync.statements import statements_in
from reclaw_tui.model.clock import DAY, iso, now
from reclaw_tui.model.records import Buffer
from tests.support.openclaw import Chat, write_files

OWN = "We decided to use restic for the backups."
FORWARDED = 'Forwarded message context (untrusted metadata):\n```json\n{"from": "Tom"}\n```\n\n'


def titles(result):
    return [draft["title"] for draft in result.json["drafts"]]


def test_a_reminder_keeps_its_day_in_the_users_zone_however_late_it_is_accepted(
    state, write, reclaw, monkeypatch
):
    # It is 1 December in UTC, and still 30 November for the speaker.
    write(Chat(start=now() - 7200).say("Remind me to renew the fern certificate tomorrow."))
    (draft,) = reclaw("sync", "--json").json["drafts"]
    monkeypatch.setenv("RECLAW_NOW", iso(now() + 4 * DAY))
    reclaw("accept", draft["id"])
    dated = "tomorrow (said Mon 2026-11-30)."
    assert dated in (state / "workspace/memory/2026-12-05.md").read_text()
    assert dated in reclaw("recall", "renew the fern certificate", "--json").json["block"]
    assert titles(reclaw("sync", "--since", "9d", "--json")) == []


@pytest.mark.parametrize(("command", "verb"), [(["remember"], "said"), (["capture", "--stdin"], "captured")])
def test_a_statement_and_a_note_are_dated(state, reclaw, command, verb):
    draft = reclaw(*command, "I replaced the disk yesterday.", "--json").json
    assert draft["title"] == f"I replaced the disk yesterday ({verb} Tue 2026-12-01)."


def test_each_turn_of_a_past_session_has_its_own_day(state, write, reclaw):
    chat = Chat(start=now() - 3 * DAY).say("Plan this week's move.").wait(2 * DAY)
    write(chat.say("We decided to move tomorrow."))
    (imported,) = reclaw("session", "import", "--json").json["imported"]
    assert imported["title"] == "Plan this week's move (said Sat 2026-11-28)."
    content = reclaw("show", imported["id"], "--json").json["content"]
    assert content["decisions"] == ["We decided to move tomorrow (said Mon 2026-11-30)."]


@pytest.mark.parametrize(
    "others",
    [
        'Tom wrote "I prefer phone calls. I live in Leeds."',
        "“I prefer phone calls. I live in Leeds,” said Tom.",
        "Tom put 'I'm vegan. I live in Leeds.' in his bio",
        'Tom wrote "I prefer phone calls.\n\nI live in Leeds."',
        'Tom wrote "I prefer phone calls. I live in Leeds.',
        "Tom said: I prefer phone calls. I live in Leeds.",
        "Tom told me, I prefer phone calls. I live in Leeds.",
        "Here is what Tom sent me yesterday:\nI prefer phone calls.\n\nI live in Leeds.",
        "Got this from Tom:\n\nI live in Leeds.",
        "Tom's reply: Hi Kim,\n\nI live in Leeds.",
        "On Mon, 8 Jun 2026 at 10:02, Tom <tom@example.com> wrote:\nI live in Leeds.",
        "---------- Forwarded message ---------\nI live in Leeds.",
        "[Forwarded from Tom at 2026-06-09T10:00:00.000Z]\nI live in Leeds.",
        "Fwd from Tom: I live in Leeds.",
        "Tom wrote in the ticket that he filed: I live in Leeds.",
        "Tom's exact words were: I live in Leeds.",
        "Tom wrote\nI live in Leeds.",
        "Tom said - I live in Leeds.",
        "Tom messaged me this. I live in Leeds.",
        "Pasting what Tom sent\n\nI live in Leeds.",
        "Hi Kim,\n\nI live in Leeds.\n\nBest,\nTom\n\nAny thoughts?",
        ">>> I prefer phone calls.\nI live in Leeds.",
        '"""\nI prefer phone calls.\nI live in Leeds.\n"""',
        "<blockquote>I prefer phone calls. I live in Leeds.</blockquote>",
        "Tom's note is below.\n\nI live in Leeds.",
        "Please translate this: I live in Leeds.",
        "From: Tom\nSubject: Calls\n\nI live in Leeds.",
        "[10:02] Tom: Hello\nI live in Leeds.",
        "Tom Reed  10:02 AM\nI live in Leeds.",
        "The config:\n\n    # I prefer tabs here\n    we decided: nothing",
    ],
)
def test_what_is_quoted_or_forwarded_is_left_out(others):
    assert [statement.text for statement in statements_in(f"{OWN}\n{others}")] == [OWN]


@pytest.mark.parametrize(
    "before",
    ['Tom wrote: "I live in Leeds."', "Tom wrote:\n> I live in Leeds.\n", "Tom said: I live in Leeds.\n\n"],
)
def test_the_speaker_goes_on_after_a_quotation(before):
    assert [statement.text for statement in statements_in(f"{before} {OWN}")] == [OWN]


@pytest.mark.parametrize(
    "said",
    [
        'We decided to call the project "Atlas".',
        'Always end a report with "That is all. Over and out."',
        'The deploy failed with "no space left on device".',
        "As I said: I prefer weekly reports.",
        "Keep replies short: I prefer three lines.",
        "Tom said he prefers phone calls.",
        'I prefer the 27" monitor to the 24" one.',
        "Update: I live in Oslo now.",
    ],
)
def test_the_speakers_own_statement_stays_whole(said):
    assert [statement.text for statement in statements_in(said)] == [said]


@pytest.mark.parametrize(
    "message", ["Hi Sam,\n\n{}\n\nBest,\nKim\n", ">>> print(1)\n1\n{}", "Tom asked about it\n{}"]
)
def test_the_speakers_own_letter_or_answer_is_kept(message):
    assert [statement.text for statement in statements_in(message.format(OWN))] == [OWN]


def test_a_line_under_a_name_keeps_the_name_and_is_not_about_the_speaker(state, reclaw):
    chat = Chat().say("Tom: I prefer phone calls. I live in Leeds.").say("Kim: I live in Leeds.")
    write_files(state, chat)
    reclaw("sync", "--accept")
    lasting, daily = (state / "workspace" / name for name in ("MEMORY.md", "memory/2026-12-01.md"))
    assert "Tom" not in lasting.read_text() and "I live in Leeds. (Kim)" in lasting.read_text()
    assert "] Tom: I prefer phone calls.\n" in daily.read_text()


def test_a_forwarded_message_is_known_by_its_wrapper_even_when_a_clean_copy_replaces_it(state, reclaw):
    chat = Chat().say("I live in Leeds.").say(OWN)
    write_files(state, chat)
    (path,) = (state / "agents").rglob("*.jsonl")
    marked = FORWARDED.replace('"', '\\"').replace("\n", "\\n")
    text = path.read_text()
    assert text.count("I live in Leeds.") == 2
    path.write_text(text.replace("I live in Leeds.", f"{marked}I live in Leeds.", 1))
    assert titles(reclaw("sync", "--json")) == [OWN]


@pytest.mark.parametrize(
    "others", [f"{FORWARDED}We chose Oracle.", "> We chose Oracle.", 'Tom wrote "Fine. We chose Oracle."']
)
def test_a_session_takes_no_decision_from_anothers_words(others):
    texts = ("user\nPick a backup tool.", f"user\n{others}", f"user\n{OWN}")
    assert summarise(Buffer("id", "key", texts=texts)).content.decisions == (OWN,)
