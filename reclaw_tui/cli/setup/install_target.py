"""The arguments that say which host, how to reach it, and where on it."""

from collections.abc import Callable
from functools import wraps
from typing import Any

import click

from reclaw_tui.remote.host.folder import DEFAULT_FOLDER
from reclaw_tui.remote.link import Target


def _plain(_: click.Context, parameter: click.Parameter, value: str | None) -> str | None:
    if value is not None and not (value.strip() and value.isprintable()):
        raise click.BadParameter("it is empty, or holds a control character.")
    if value and parameter.name == "host" and (value.startswith("-") or " " in value):
        raise click.BadParameter("give [USER@]HOST or a name from your ssh config, with no leading dash.")
    return value


_PARAMETERS = (
    click.argument("host", callback=_plain),
    click.option(
        "--folder",
        metavar="DIR",
        callback=_plain,
        help=f"reclaw's folder on the host. Default: that of an earlier install, else {DEFAULT_FOLDER}.",
    ),
    click.option(
        "--python",
        metavar="PATH",
        callback=_plain,
        help="The host's Python, 3.11 or later. Default: that of an earlier install, else the first found.",
    ),
    click.option("-p", "--port", type=click.IntRange(1, 65535), metavar="N", help="As for ssh."),
    click.option("-i", "--identity", metavar="FILE", help="A private key, as for ssh."),
    click.option("-J", "--jump", metavar="HOST", help="A jump host, as for ssh."),
    click.option("-F", "--ssh-config", metavar="FILE", help="A config file, as for ssh."),
    click.option("-o", "--ssh-option", multiple=True, metavar="KEY=VALUE", help="As for ssh. Repeatable."),
)
_SSH_FLAGS = {"port": "-p", "identity": "-i", "jump": "-J", "ssh_config": "-F"}


def pass_target(command: Callable[..., None]) -> Callable[..., None]:
    @wraps(command)
    def with_target(host: str, folder: str | None, python: str | None, **others: Any) -> None:
        pairs = [(flag, others.pop(name)) for name, flag in _SSH_FLAGS.items()]
        pairs += [("-o", option) for option in others.pop("ssh_option")]
        options = [str(word) for pair in pairs if pair[1] for word in pair]
        command(target=Target(host, options, folder, python), **others)

    decorated: Callable[..., None] = with_target
    for parameter in reversed(_PARAMETERS):
        decorated = parameter(decorated)
    return decorated
