import json
import os
import subprocess
import sys
import tomllib

import pytest

from reclaw_tui import __version__
from tests.support import host as sample
from tests.support.host import write_settings
from tests.support.terminal import RECLAW


def test_version(reclaw):
    assert reclaw("--version").out == f"reclaw {__version__}\n"


def test_doctor_says_what_it_found_and_why(host, reclaw):
    report = reclaw("doctor", "--json").json
    (database,) = (path for path in report["paths"] if path["name"] == "database")
    assert report["ok"]
    assert (database["path"], database["writable"]) == (str(host.database), True)
    assert "state folder" in database["why"]
    assert (report["counts"]["conflicts"], report["counts"]["records"]) == (6, 33)


def test_config_prints_a_file_that_can_be_used_as_it_is(reclaw):
    write_settings('\ufeff[console]\r\nascii = true\r\n[keys]\r\naccept = "y"\r\n')
    printed = reclaw("config").out
    assert tomllib.loads(printed)["keys"] == {"accept": ["y"]}
    before = reclaw("config", "--json").json
    write_settings(printed)
    assert reclaw("config", "--json").json == before
    assert before["settings"]["console.ascii"] is True


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("[console", "end of document"),
        ("[console]\nascii = 1", "console.ascii must be true or false"),
        ('[totalreclaw]\nenableAutoCapture = "false"', "enableAutoCapture must be true or false"),
        ("[console]\nasci = true", "there is no setting console.asci"),
        ('[keys]\napprove = "a"', "no action approve"),
        ('[keys]\naccept = "hyper+a"', "is not a key"),
        ('[keys]\naccept = "v"\nreject = "v"', "both use 'v'"),
    ],
)
def test_bad_settings_name_the_file_and_the_cause(reclaw, text, cause):
    write_settings(text)
    result = reclaw("config")
    assert result.code == 1
    assert "config.toml" in result.err
    assert cause in result.err


def test_the_shell_completes_commands_and_ids(host, reclaw):
    def complete(*words):
        variables = {
            "_RECLAW_COMPLETE": "bash_complete",
            "COMP_WORDS": " ".join(words),
            "COMP_CWORD": str(len(words) - 1),
        }
        return subprocess.check_output(RECLAW, env={**os.environ, **variables}, text=True).split()

    assert "_RECLAW_COMPLETE" in reclaw("completion", "zsh").out
    assert complete("reclaw", "promo") == ["plain,promote"]
    assert complete("reclaw", "--state-dir", str(host.root), "accept", "draft_33") == [
        f"plain,{sample.DRAIN}"
    ]


def test_the_hook_lets_other_files_pass_without_loading_the_commands(home):
    event = {"tool_name": "Write", "cwd": str(home), "tool_input": {"file_path": str(home / "shop/a.py")}}
    run = subprocess.run(
        [sys.executable, "-X", "importtime", *RECLAW[1:], "hook", "PreToolUse"],
        input=json.dumps(event),
        capture_output=True,
        text=True,
    )
    imported = {line.rpartition("|")[2].strip() for line in run.stderr.splitlines()}
    assert (run.returncode, run.stdout, imported & {"click", "sqlite3"}) == (0, "", set())


@pytest.mark.parametrize(
    ("arguments", "unwanted"),
    [(["--help"], {"textual", "rich", "sqlite3"}), (["queue"], {"textual", "rich", "sqlite_utils"})],
)
def test_commands_import_only_what_they_need(host, arguments, unwanted):
    run = subprocess.run(
        [sys.executable, "-X", "importtime", *RECLAW[1:], *arguments], capture_output=True, text=True
    )
    imported = {line.rpartition("|")[2].strip() for line in run.stderr.splitlines()}
    assert (run.returncode, imported & unwanted) == (0, set())
    assert "click" in imported
