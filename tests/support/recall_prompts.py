"""Model-labelled prompts, each with the record that the hook should give for it, or none."""

from contextlib import closing

from reclaw_tui.agent.hooks.prompt_recall import PromptRecall
from reclaw_tui.sources.openclaw.gateway.hook_events import HookEvent
from reclaw_tui.storage.settings import load_settings
from tests.support.host import DATA


def load(host, name):
    """Stores the file's records. Returns each prompt with its record's id, which is blank if it has none."""
    prompts, record = [], ""
    for number, line in enumerate((DATA / "recall" / name).read_text("utf-8").splitlines()):
        mark, text = line[0], line[2:]
        if mark in "=!":
            title, _, details = text.partition(" | ")
            record, category = f"trc_{number:012x}", "failure_fix" if mark == "!" else "environment_state"
            host.add_record(record, title, details or title, category)
        elif mark in "+-":
            prompts.append((text, record if mark == "+" else ""))
    return prompts


def mistakes(places, prompts):
    """The prompts that lack their record, and those that should have been given none."""
    missed, unwanted = [], []
    with closing(PromptRecall(places, load_settings())) as recall:
        for prompt, record in prompts:
            block = recall.block(HookEvent({"prompt": prompt}, {}), lambda: True)
            if record and record not in block:
                missed.append(prompt)
            elif not record and "Verdict:" in block:
                unwanted.append(prompt)
    return missed, unwanted
