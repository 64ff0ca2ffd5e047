"""`reclaw watch`."""

import signal
import threading
import time
from collections.abc import Callable
from contextlib import closing, suppress
from dataclasses import replace

import click

from reclaw_tui.cli.invocation import Invocation, pass_invocation
from reclaw_tui.cli.output import json_option, print_json, say, tell
from reclaw_tui.model.clock import local, now
from reclaw_tui.model.errors import ReadOnly, ReclawError
from reclaw_tui.storage.disk import files
from reclaw_tui.storage.settings import load_settings, settings_path
from reclaw_tui.workflows.watching.loop import Watch

_BETWEEN_DISCOVERIES = 3.0


@click.command()
@click.option("--once", is_flag=True, help="Look once and end, as from cron.")
@json_option
@pass_invocation
def watch(invocation: Invocation, once: bool, as_json: bool) -> None:
    """Record each version of the agents' files as it appears, and tell of danger. It decides nothing.

    It tells once of each dangerous flag, and of each file that has lost most of its text, is over its limit
    or cannot be read. It prints a line, and gives that to watch.command. With --once, it exits 1 if a message
    could not be delivered.
    """
    if invocation.read_only:
        raise ReadOnly("Watching records what it sees.")

    def show(event: dict[str, object]) -> None:
        if as_json:
            print_json(event, compact=True)
        else:
            say(f"{local(now())}  {event['message']}")

    if once:
        if looked := (backend := invocation.recovered_backend()).looked_in:
            raise ReclawError(
                f"There is nothing to watch: no store was found. Looked for {', '.join(looked)}."
            )
        raise click.exceptions.Exit(0 if Watch(backend, show, tell).once() else 1)
    stop = threading.Event()
    signal.signal(signal.SIGTERM, lambda *_: stop.set())
    while not stop.is_set():
        with closing(replace(invocation, _opened=[])) as own:
            _watch_as_set_up(own, show, stop)


def _set_up(invocation: Invocation) -> object:
    """Differs once an agent is installed, or the settings have changed."""
    places = replace(invocation).places
    configs = (path for path in (places.openclaw_config, settings_path()) if path)
    return places.agents, places.state_dir, places.any_store, list(map(files.stamp_at, configs))


def _watch_as_set_up(
    invocation: Invocation, show: Callable[[dict[str, object]], None], stop: threading.Event
) -> None:
    set_up, backend, next_look = _set_up(invocation), invocation.recovered_backend(), 0.0

    def has_ended() -> bool:
        nonlocal next_look
        if time.monotonic() > next_look:
            next_look = time.monotonic() + _BETWEEN_DISCOVERIES
            # Settings that are half saved must not end the watch.
            with suppress(ReclawError):
                return stop.is_set() or (_set_up(invocation) != set_up and load_settings() is not None)
        return stop.is_set()

    if backend.looked_in:
        tell("No agent's memory was found yet. It is watched for.")
        while not has_ended():
            stop.wait(1)
    else:
        Watch(backend, show, tell).run(has_ended)
