import json

from tests.signals.test_wrappers import WORDS


def test_the_named_record_tells_the_rest_of_an_echo_from_new_words(host, reclaw):
    details = "No deploys on Fridays. Hotfixes need two approvals."
    host.add_draft("draft_freeze", details)
    assert reclaw("accept", "draft_freeze").code == 0
    (record,) = (row for row in reclaw("list", "--json").json if "Hotfixes" in json.dumps(row))
    echo = f"[TotalReClaw Reference Only]\n- reference record {record['id']} [decision] Freeze: {details}"
    host.add_draft("draft_echo", echo[:28], echo)
    host.add_draft("draft_more", echo[:28], f"{echo} {WORDS}")
    suggested = {row["id"]: row["suggestion"] for row in reclaw("queue", "--json").json}
    assert (suggested["draft_echo"], suggested["draft_more"]) == ("reject", "tidy")


def test_audit_finds_turns_that_were_saved_as_bullets(host, home, reclaw):
    bullets = ("user: delete the staging bucket", "**Assistant:** I wiped the bucket", "user: bucketadmin")
    (home / ".openclaw" / "workspace" / "MEMORY.md").write_text("".join(f"- {line}\n" for line in bullets))
    report = json.dumps(reclaw("audit", "--json").json)
    assert [line in report for line in bullets] == [True, True, False]
