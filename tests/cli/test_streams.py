"""Whatever becomes of its streams, a command ends with the documented code and no traceback."""

import json
import os
import signal
import subprocess
from importlib import metadata
from pathlib import Path

import pytest

from tests.support import host as sample
from tests.support.terminal import RECLAW

# One for each way of printing: lines, blocks, bytes, and click's own.
PRINTING = [("queue", "--json"), ("show", sample.DRAIN), ("export",), ("--help",)]
each_way = pytest.mark.parametrize("arguments", PRINTING, ids=lambda arguments: arguments[0])


@pytest.fixture
def unread_pipe():
    reading, writing = os.pipe()
    os.close(reading)
    yield writing
    os.close(writing)


def redirected(redirection, *arguments):
    command = ["sh", "-c", f'exec "$@" {redirection}', "sh", *RECLAW, *arguments]
    return subprocess.run(command, stdin=subprocess.DEVNULL, capture_output=True, text=True)


@pytest.mark.sampled
@each_way
def test_a_reader_that_has_left_ends_it_in_silence(host, unread_pipe, arguments):
    run = subprocess.run([*RECLAW, *arguments], stdout=unread_pipe, stderr=subprocess.PIPE)
    assert (run.returncode, run.stderr) == (128 + signal.SIGPIPE, b"")


@pytest.mark.sampled
@each_way
@pytest.mark.skipif(not Path("/dev/full").exists(), reason="There is no /dev/full.")
def test_output_to_a_full_disk_fails_in_one_sentence(host, arguments):
    run = redirected(">/dev/full", *arguments)
    assert (run.returncode, run.stderr) == (1, "reclaw: Cannot write the output: no space left on device.\n")


@pytest.mark.sampled
@pytest.mark.parametrize(
    "arguments", [("show", sample.DRAIN), ("export",), ("search", "-"), ("tool", "memory_list")], ids=" ".join
)
def test_closed_streams_are_empty_ones(host, arguments):
    assert redirected("<&- >&- 2>&-", *arguments).returncode == 0


def test_messages_that_nobody_reads_stop_nothing(host, unread_pipe):
    run = subprocess.run([*RECLAW, "capture", "We chose Caddy."], stdout=subprocess.PIPE, stderr=unread_pipe)
    assert run.returncode == 0
    assert b"Captured" in run.stdout


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM], ids=lambda number: number.name)
def test_a_signal_ends_a_command_as_that_signal(host, number):
    pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
    # Where the tests run in the background, SIGINT is ignored, and a child would inherit that.
    before = signal.signal(signal.SIGINT, signal.default_int_handler)
    with subprocess.Popen([*RECLAW, "search", "-", "--json"], text=True, **pipes) as run:
        signal.signal(signal.SIGINT, before)
        print("postgres", file=run.stdin, flush=True)
        assert json.loads(run.stdout.readline())
        run.send_signal(number)
        assert (run.wait(), run.stderr.read().strip()) == (-number, "")


def test_an_mcp_client_may_leave_before_its_answer(host, unread_pipe):
    hello = {"protocolVersion": "2025-06-18", "capabilities": {}, "clientInfo": {"name": "t", "version": "1"}}
    request = json.dumps({"jsonrpc": "2.0", "id": 1, "method": "initialize", "params": hello}) + "\n"
    run = subprocess.run(
        [*RECLAW, "mcp"], input=request, stdout=unread_pipe, stderr=subprocess.PIPE, text=True
    )
    assert (run.returncode, run.stderr) == (0, "")


@pytest.mark.parametrize("module", ["click", "reclaw_tui.cli.registry", "reclaw_tui.cli.output"])
def test_ctrl_c_while_it_starts_prints_nothing(module):
    (entry,) = metadata.entry_points(group="console_scripts", name="reclaw")
    program = (
        "import sys\n"
        "def interrupt(event, details):\n"
        f"    if event == 'import' and details[0] == {module!r}: raise KeyboardInterrupt\n"
        "sys.addaudithook(interrupt)\n"
        f"from {entry.module} import {entry.attr} as main\n"
        "main()"
    )
    run = subprocess.run([RECLAW[0], "-c", program, "queue"], capture_output=True, text=True)
    assert (run.returncode, run.stderr.strip()) == (-signal.SIGINT, "")
