from tests.support.omegaclaw import STANDUP, record


def imported(reclaw):
    return reclaw("import", "omegaclaw", "--json").json


def test_memories_become_pending_drafts_once(omega, reclaw):
    first = imported(reclaw)
    assert (len(first["drafts"]), first["present"], first["ignored"]) == (4, 1, 1)
    assert {draft["status"] for draft in first["drafts"]} == {"pending"}
    assert first["drafts"][0]["source"] == f"omegaclaw:{STANDUP}"
    assert "dana: standup is at 10am" in reclaw("show", first["drafts"][0]["id"], "--json").out
    assert (imported(reclaw)["drafts"], imported(reclaw)["present"]) == ([], 5)


def test_nothing_that_was_decided_returns(omega, reclaw):
    reclaw("reject", reclaw("remember", "Release notes go out on Thursdays.", "--json").json["id"])
    standup, other, _ = (draft["id"] for draft in imported(reclaw)["drafts"])
    assert reclaw("reject", standup).code == reclaw("accept", other, "--force").code == 0
    omega.remember("again", "Morning standup at 10am.")
    omega.remember("new", "Backups run at 02:00")
    assert [draft["title"] for draft in imported(reclaw)["drafts"]] == ["Backups run at 02:00"]


def test_no_secret_reaches_our_files(omega, reclaw, home, token):
    omega.remember("leak", f"Deploy with {token}")
    omega.append(record("2026-12-26 09:00:00", f'(remember "Deploy with {token}")', f"kim: use {token}"))
    assert imported(reclaw)["drafts"][-1]["title"].startswith("Deploy with [REDACTED")
    ours = [path for path in home.rglob("*") if path.is_file() and not path.is_relative_to(omega.root)]
    assert ours and not any(token.encode() in path.read_bytes() for path in ours)


def test_refusals(omega, reclaw):
    assert "--read-only" in reclaw("--read-only", "import", "omegaclaw").err
    omega.database.write_bytes(b"junk" * 99)
    failed = reclaw("import", "omegaclaw")
    assert failed.code == 1 and "not a database" in failed.err


def test_without_a_folder_it_says_how_to_name_one(reclaw):
    refused = reclaw("import", "omegaclaw")
    assert refused.code == 2 and "--omegaclaw DIR" in refused.err
