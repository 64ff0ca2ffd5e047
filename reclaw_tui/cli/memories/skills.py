"""`remember`, `pin` and `episodes`."""

import os
from collections.abc import Sequence

import click

from reclaw_tui.capture.note_bytes import decode_note
from reclaw_tui.cli.capture.reading import STDIN, read_input, require_writable
from reclaw_tui.cli.invocation import Invocation, pass_invocation
from reclaw_tui.cli.items import full_json, print_blocks
from reclaw_tui.cli.output import json_option, print_json, print_table, say, tell, with_progress
from reclaw_tui.cli.review.deciding import finish
from reclaw_tui.model.clock import iso, local, parse_time
from reclaw_tui.model.errors import Refused, Unreadable, UsageError
from reclaw_tui.model.flags import HINTS
from reclaw_tui.model.items import Item
from reclaw_tui.model.moments import parse_moment
from reclaw_tui.review.arranging.places import Target
from reclaw_tui.review.backend import Backend
from reclaw_tui.review.finding.lookup import find
from reclaw_tui.review.kinds.base import Options
from reclaw_tui.sources.omegaclaw.source import OmegaClawHistory
from reclaw_tui.storage.pins import Pin, Pins
from reclaw_tui.text.phrases import listed, quoted
from reclaw_tui.workflows import capturing
from reclaw_tui.workflows.arranging.decisions import adding
from reclaw_tui.workflows.arranging.targets import (
    common_files,
    file_at,
    name_of,
    reach_of_records,
    who_gets_records,
)
from reclaw_tui.workflows.episodes import catch_up, episode, event_blocks, pin_blocks

_MAIN_SESSION = "agent:main:main"
_OMEGACLAW = "omegaclaw"


class TakesText(click.Command):
    """Text may start with a dash, as in "- step one", while a mistyped option is still bad usage."""

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        marked = [f" {arg}" if arg.startswith("-") and " " in arg.partition("=")[0] else arg for arg in args]
        return super().parse_args(ctx, marked)


def _text(words: Sequence[str]) -> str:
    try:
        piped = tuple(words) == (STDIN,)
        text, guess = decode_note(read_input(STDIN) if piped else os.fsencode(" ".join(words)))
    except Unreadable as error:
        raise Refused(f"Cannot use the text: {error}.") from None
    if guess:
        tell(f"The text is not UTF-8, and was read as {guess}.")
    return text


@click.command(cls=TakesText)
@click.argument("words", metavar="TEXT", nargs=-1, required=True)
@click.option("--accept", is_flag=True, help="Accept it at once, unless it is flagged.")
@click.option(
    "--to", metavar="FILE", help="Write it to this file of an agent's instead, in that agent's form."
)
@click.option("--under", default="", metavar="HEADING", help="With --to. One that is not there is made.")
@json_option
@pass_invocation
def remember(
    invocation: Invocation, words: Sequence[str], accept: bool, to: str | None, under: str, as_json: bool
) -> None:
    """Make a pending draft of a statement, with its secrets redacted. TEXT may be - for standard input."""
    require_writable(invocation)
    text, backend = _text(words), invocation.backend
    if to is not None:
        target = Target(file_at(backend, to), under)
        finish(backend, lambda: adding(backend, text, [target]), as_json)
        return
    if under:
        raise UsageError("--under needs --to FILE.")
    item = capturing.remember(backend, text, "remember")
    record, held = _accept(backend, item) if accept else ("", "")
    facts = full_json(backend, backend.current(item.key) or item)
    if as_json:
        print_json({**facts, "made": record or None})
    elif record:
        say(f"{item.id}: Remembered {quoted(item.title)}. Stored as {record}.")
    else:
        flagged = f" It is flagged {listed(item.flags)}." if item.flags else ""
        say(f"{item.id}: Made a pending draft of {quoted(item.title)}.{flagged}")
    for note in notes if isinstance(notes := facts["notes"], tuple) and not as_json else ():
        tell(note)
    if not as_json:
        files = (
            [] if who_gets_records(backend) else [name_of(backend, file) for file in common_files(backend)]
        )
        tell(reach_of_records(backend) + (f" To reach one, add --to {listed(files, 'or')}" if files else ""))
    if held:
        raise Refused(f"{item.id} stays pending. {held}")


def _accept(backend: Backend, item: Item) -> tuple[str, str]:
    """The id of the record that it became, or else why it did not."""
    if not HINTS.issuperset(item.flags):
        return "", f"--accept skips a flagged draft; look at it with: reclaw show {item.id}"
    outcome = backend.decisions.decide("accept", [item], Options("remember --accept")).run()
    return (outcome.done[0].made, "") if outcome.done else ("", str(outcome.failed[0].error))


@click.command(cls=TakesText)
@click.argument("words", metavar="[TEXT]", nargs=-1)
@click.option(
    "--session", metavar="KEY", help=f"Whose pin. To set or clear one, the default is {_MAIN_SESSION}."
)
@click.option("--clear", is_flag=True, help="Empty the slot.")
@json_option
@pass_invocation
def pin(
    invocation: Invocation, words: Sequence[str], session: str | None, clear: bool, as_json: bool
) -> None:
    """Replace a session's pin with TEXT, or without it show the pins. A pin is never long-term memory."""
    if words and clear:
        raise UsageError("pin takes either TEXT or --clear.")
    if session is not None and not (session := session.strip()):
        raise UsageError(f"--session needs a session's key, such as {_MAIN_SESSION}.")
    pins = Pins(invocation.places, read_only=invocation.read_only)
    if not (words or clear):
        own = [*filter(None, [pins.load(session)])] if session else pins.all()
        _show_pins(
            own + (_omegaclaw_pin(invocation) if session in (None, _OMEGACLAW) else []), session, as_json
        )
        return
    if (session := session or _MAIN_SESSION) == _OMEGACLAW:
        raise Refused("Cannot change OmegaClaw's pin: OmegaClaw is read-only here.")
    pins.set(session, text := _text(words) if words else "")
    kept = pins.load(session)
    if as_json:
        print_json([kept._asdict()] if kept else [])
    else:
        say(f"Pinned {quoted(kept.text)} for {session}." if kept else f"Cleared the pin of {session}.")
    if kept and kept.text != text.strip():
        tell("Secrets were redacted.")


def _omegaclaw_history(backend: Backend) -> OmegaClawHistory | None:
    return backend.context.source(OmegaClawHistory) if OmegaClawHistory.name in backend.sources else None


def _omegaclaw_pin(invocation: Invocation) -> list[Pin]:
    if not (invocation.omegaclaw or invocation.settings["omegaclaw.dir"]):
        return []
    history = _omegaclaw_history(invocation.unopened_backend())
    latest = history.latest_pin() if history else None
    for problem in history.problems if history else ():
        tell(problem)
    return [Pin(_OMEGACLAW, latest.text, iso(latest.entry.time))] if latest else []


def _show_pins(pins: Sequence[Pin], session: str | None, as_json: bool) -> None:
    if as_json:
        print_json([one._asdict() for one in pins])
    elif not pins:
        tell(f"Nothing is pinned for {session}." if session else "Nothing is pinned.")
    elif session:
        say(pins[0].text)
    else:
        print_table((one.session_key, local(parse_time(one.pinned_at) or 0.0), one.text) for one in pins)


@click.command()
@click.argument("words", metavar="TIME", nargs=-1, required=True)
@click.option(
    "--lines",
    type=click.IntRange(0, 100_000),
    metavar="N",
    help="Events on each side, instead of the setting.",
)
@json_option
@pass_invocation
def episodes(invocation: Invocation, words: Sequence[str], lines: int | None, as_json: bool) -> None:
    """Show the turns, captures and decisions around a moment, in order.

    TIME is 2026-05-02 08:00:01, an ISO time, 2h ago, yesterday 14:00, or the id of an item.
    """
    moment, item = _moment(invocation, " ".join(words))
    backend = invocation.backend
    with_progress(catch_up(backend))
    events = episode(backend, moment, lines, item.key if item else "")
    history = _omegaclaw_history(backend)
    for problem in history.problems if history else ():
        tell(problem)
    if as_json:
        print_json([event.as_json() for event in events])
    elif not events:
        tell("Nothing has happened yet: there are no turns, captures or decisions.")
    else:
        print_blocks([*event_blocks(events, item), *pin_blocks(backend)])


def _moment(invocation: Invocation, typed: str) -> tuple[float, Item | None]:
    """What reads as a time is one, although `3d` could start an id too."""
    try:
        return parse_moment(typed), None
    except UsageError as no_time:
        try:
            item = find(invocation.backend, typed)
        except Refused as no_item:
            raise UsageError(f"{no_time} Or give an item's id. {no_item}") from None
    if not item.created:
        raise Refused(f"{item.id} has no time, so nothing is known to be near it.")
    return item.created, item
