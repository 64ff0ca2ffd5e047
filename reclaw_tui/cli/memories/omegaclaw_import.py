"""`reclaw import omegaclaw`."""

import click

from reclaw_tui.cli.capture.reading import require_writable
from reclaw_tui.cli.invocation import Invocation, pass_invocation
from reclaw_tui.cli.items import item_json
from reclaw_tui.cli.output import json_option, print_json, say, tell, with_progress
from reclaw_tui.sources.omegaclaw.importing import OmegaClawImport
from reclaw_tui.text.phrases import counted


@click.command("omegaclaw")
@json_option
@pass_invocation
def import_omegaclaw(invocation: Invocation, as_json: bool) -> None:
    """Make a pending draft of each of OmegaClaw's memories that has none yet."""
    require_writable(invocation)
    backend = invocation.backend
    run = OmegaClawImport(backend)
    with_progress(run.steps())
    if as_json:
        print_json(
            {
                "source": "omegaclaw",
                "drafts": [item_json(backend, item) for item in run.drafts],
                "present": run.present,
                "ignored": run.ignored,
                "failed": [{"id": name, "error": cause} for name, cause in run.failed.items()],
            }
        )
    else:
        present = f" {run.present:,} had one already." if run.present else ""
        ignored = f" Left out {counted(run.ignored, 'row')} that it did not remember." if run.ignored else ""
        say(f"Made {counted(len(run.drafts), 'draft')} of OmegaClaw's memories.{present}{ignored}")
    for name, cause in run.failed.items():
        tell(f"reclaw: {name}: {cause}")
    if run.failed:
        raise click.exceptions.Exit(1)
