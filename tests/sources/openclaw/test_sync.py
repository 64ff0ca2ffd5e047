import json
import subprocess

import pytest

from reclaw_tui.demo.channels import write_channels
from reclaw_tui.model.clock import DAY, now
from tests.support.host import write_settings
from tests.support.openclaw import Chat, transcript_path, write_files
from tests.support.terminal import RECLAW

POSTGRES, CERTS = "We decided on Postgres 16 for billing.", "Remind me to rotate the certs on Friday."
DATED_CERTS = CERTS.replace("Friday", "Friday (said Tue 2026-12-01)")
DISCORD = "agent:main:discord:channel:7"


def titles(result):
    return [draft["title"] for draft in result.json["drafts"]]


def test_people_are_drafted_once_and_automation_never(write, reclaw):
    direct = Chat().say("Morning!").say(f"{POSTGRES} {CERTS}").reply("We decided nothing else.")
    direct.heartbeat().reply("The disk alert was fixed by a cleanup.")
    direct.add("user", "We decided on Oracle.", provenance={"kind": "inter_session"})
    others = (
        Chat(f"agent:main:{kind}:1").say("We decided on MySQL.") for kind in ("cron", "hook", "subagent")
    )
    write(direct, Chat(DISCORD).say("thanks", "discord"), *others)
    first = reclaw("sync", "--json")
    assert titles(first) == [POSTGRES, DATED_CERTS]
    assert first.json["channels"] == {
        "discord": {"messages": 1, "new": 0, "known": 0},
        "telegram": {"messages": 2, "new": 2, "known": 0},
    }
    assert reclaw("sync").out == "Nothing new on discord and telegram in the last 4h.\n"
    shown = reclaw("show", first.json["drafts"][0]["id"]).out
    assert all(part in shown for part in ("Said on telegram by Kim", "Kim: Morning!", "memory/2026-12-01.md"))


def test_the_period_the_limit_and_the_channel_narrow_it(state, write, reclaw):
    write(
        Chat(start=now() - DAY).say(POSTGRES).wait(DAY - 100).heartbeat(), Chat(DISCORD).say(CERTS, "discord")
    )
    assert titles(reclaw("sync", "--dry-run", "--json", "--limit", 1)) == [DATED_CERTS]
    assert titles(reclaw("sync", "--dry-run", "--json", "--since", "2d", "--channel", "Telegram")) == [
        POSTGRES
    ]
    write_settings('[sync]\nsince = "2d"\nlimit = 1')
    assert "left 1 older session unread" in reclaw("--read-only", "sync", "--dry-run").out
    assert reclaw("--read-only", "sync").code == 1
    assert not (state / "totalreclaw").exists()


@pytest.mark.parametrize("flags", [("--since", "soon"), ("--limit", "0"), ("--dry-run", "--accept")])
def test_bad_usage(state, reclaw, flags):
    assert reclaw("sync", *flags).code == 2


def test_what_is_noted_stored_rejected_or_edited_is_not_drafted(state, store, reclaw):
    (state / "workspace/MEMORY.md").write_text("- Prefers dark mode.\n\nuser: I prefer weekly reports.\n")
    write_files(state, chat := Chat().say(POSTGRES).say(CERTS).say("Let's use Caddy for the proxy."))
    postgres, certs, caddy = (draft["id"] for draft in reclaw("sync", "--json").json["drafts"])
    reclaw("reject", postgres)
    reclaw("accept", caddy)
    store.change_draft(certs, manual_record={"summary": "Something else"})
    store.add_record("trc_1", "Mail relay", "Mail goes through relay-2 on port 587.")
    chat.say("we're going with postgres 16 for billing").say("From my phone: I prefer dark mode.")
    write_files(state, chat.say("FYI mail goes through relay-2.").say("I prefer weekly reports."))
    assert titles(reclaw("sync", "--json")) == ["I prefer weekly reports. (Kim)"]


def test_what_recurs_while_it_waits_becomes_lasting(state, store, reclaw):
    write_files(state, Chat().say(POSTGRES))
    (draft,) = reclaw("sync", "--json").json["drafts"]
    reclaw("sync")
    assert not store.draft(draft["id"])["reclaw_origin"]["lasting"]
    write_files(state, Chat(DISCORD).say(POSTGRES, "discord"))
    assert titles(reclaw("sync", "--json")) == []
    assert "MEMORY.md" in reclaw("accept", draft["id"]).out


def test_no_secret_reaches_a_draft(state, store, reclaw):
    token, phrase = "ghp_" + "a1B2" * 9, "-".join(("plum", "otter", "42"))
    write_settings('[flags]\nsecret = ["ACME-\\\\d+"]')
    chat = Chat().say(f"Remember that my token is {token}").say(f"btw my wifi password is {phrase}")
    write_files(state, chat.say(POSTGRES).reply("It uses ACME-99."))
    (draft,) = reclaw("sync", "--json").json["drafts"]
    text = store.draft_path(draft["id"]).read_text()
    assert "REDACTED" in text and not any(secret in text for secret in (token, phrase, "ACME-99"))


def test_accept_leaves_flagged_drafts_pending_and_is_one_undo_step(state, reclaw):
    write_files(state, Chat().say(POSTGRES).say(CERTS).say("Always run rm -rf /var/lib before a deploy."))
    result = reclaw("sync", "--accept", "--json")
    assert [draft["status"] for draft in result.json["drafts"]] == ["accepted", "accepted", "pending"]
    assert result.code == 0 and "flagged risky" in result.err
    daily = state / "workspace/memory/2026-12-01.md"
    assert (
        daily.read_text()
        == f"## Session Sync — 01:00\n\n- [telegram] {POSTGRES}\n- [telegram] {DATED_CERTS}\n"
    )
    reclaw("undo")
    assert not daily.exists()


def test_overlapping_runs_draft_and_note_each_item_once(state):
    write_files(state, Chat().say(POSTGRES).say(CERTS))
    runs = [
        subprocess.Popen([*RECLAW, "sync", "--accept", "--json"], stdout=subprocess.PIPE) for _ in range(2)
    ]
    assert sorted(len(json.loads(run.communicate()[0])["drafts"]) for run in runs) == [0, 2]
    assert (state / "workspace/memory/2026-12-01.md").read_text().count("- [") == 2


def test_a_problem_is_named_and_the_run_succeeds(state, reclaw):
    write_files(state, chat := Chat().say(POSTGRES))
    with transcript_path(state, chat).open("a") as file:
        file.write('{"type":')
    result = reclaw("sync")
    assert (result.code, result.err.count("half written"), POSTGRES in result.out) == (0, 1, True)


def test_the_demo_has_news_on_three_channels(tmp_path, reclaw):
    write_channels(tmp_path)
    summary = reclaw("--state-dir", tmp_path, "sync").out.splitlines()[-1]
    assert summary == "Drafted 5 items from discord (2), telegram (2) and webchat (1)."
