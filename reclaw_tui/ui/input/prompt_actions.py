"""Opening the view of what each agent loads."""

import os
from collections.abc import Iterator
from functools import partial
from pathlib import Path

from reclaw_tui.model.detail import Block
from reclaw_tui.model.errors import Refused
from reclaw_tui.model.items import Progress
from reclaw_tui.ui.dialogs.loaded import LoadedDialog
from reclaw_tui.ui.dialogs.reading import Reading
from reclaw_tui.ui.input.decision_actions import Stage
from reclaw_tui.ui.state.console_state import ConsoleState
from reclaw_tui.workflows.prompts import AgentPrompt, first_project, prompts_in


def _usual_folder(state: ConsoleState) -> Path:
    """Where the console was started. Outside every project that would show no project's memory."""
    here = state.focus.started_in or Path.home()
    return here if state.focus.project else first_project(state.backend) or here


async def show_prompts(state: ConsoleState, stage: Stage) -> None:
    """In the project of the cursor's row, or else in the usual one."""
    backend, row = state.backend, state.pane.current
    item = row.branch.items[0] if row and row.branch and row.branch.items else row
    is_of_project = item and item.project.startswith("/") and os.access(item.project, os.X_OK)
    folder = Path(item.project) if item and is_of_project else _usual_folder(state)
    stores = backend.queues.entries.document_stores
    files = [row.branch.file] if row and row.branch and row.branch.file else item.files if item else []
    path = next((stores[key].root / path for key, path in files if key in stores), None)
    found: list[AgentPrompt] = []

    def steps() -> Iterator[Progress]:
        for prompt in prompts_in(backend, folder):
            found.append(prompt)
            yield Progress("reading what is loaded", 0)

    async def show(cursor: int | None = None) -> None:
        if not found:
            raise Refused("No agent was found whose loading reclaw knows.")
        dialog = LoadedDialog(found, folder, state.keymap, read)
        if cursor is None:
            dialog.start_at(item.agent if item else "", path)
        else:
            dialog.cursor = cursor
        await stage.open_dialog(dialog)

    async def read(title: str, blocks: list[Block], cursor: int) -> None:
        await stage.open_dialog(Reading(title, blocks, back=partial(show, cursor), wide=True, longest=10**6))

    await stage.run_briefly(Progress("reading what is loaded", 0), backend.in_turns(steps()), show)
