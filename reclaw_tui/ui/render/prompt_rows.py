"""The rows of what an agent loads, for the console and for `reclaw prompt`."""

import os
from collections.abc import Sequence
from pathlib import Path

from rich.text import Text

from reclaw_tui.model.loading import ALWAYS, NEVER
from reclaw_tui.text.phrases import abbreviated, counted
from reclaw_tui.ui.render.gauges import bar
from reclaw_tui.ui.render.styled import in_tones, joined
from reclaw_tui.workflows.prompts import AgentPrompt, PromptFile


def summary_of(prompt: AgentPrompt) -> str:
    if not (count := sum(file.load.when == ALWAYS for file in prompt.files)):
        return "no file is in its prompt"
    return f"{prompt.loaded:,} characters from {counted(count, 'file')}"


def name_of(files: Sequence[PromptFile], folder: Path, most: int = 4096) -> str:
    path = Path(os.path.commonpath([file.load.path for file in files]))
    is_inside = path.is_relative_to(folder) and not Path.home().is_relative_to(folder)
    name = str(path.relative_to(folder)) if is_inside else abbreviated(path)
    if len(name) > most and len(path.parts) > 3:
        # Its end tells what it is.
        name = "/".join(("…", *path.parts[-2 + bool(files[1:]) :]))
    return f"{counted(len(files), 'file')} in {name}" if files[1:] else name


def share_of(files: Sequence[PromptFile], prompt: AgentPrompt) -> Text:
    """Its size, and a bar for its share of the prompt."""
    first, size = files[0], f"{sum(file.size for file in files):>9,} "
    if first.load.when != ALWAYS:
        tone, word = ("warning", "never") if first.load.when == NEVER else ("muted", "on demand")
        return in_tones([(size, "muted"), (f"{word:<15}", tone)])
    share = first.loaded / max(prompt.loaded, 1)
    return joined(size, bar(share, "danger" if first.loss else "good"), f" {share:>4.0%}")
