"""Recording what an agent has just been given."""

from collections.abc import Sequence

from reclaw_tui.storage.discovery.places import Places
from reclaw_tui.storage.hook_files import log_failure
from reclaw_tui.storage.recall_log import RecallLog
from reclaw_tui.storage.settings import Settings


def record(
    places: Places,
    settings: Settings,
    by: str,
    session: str,
    prompt: str,
    items: Sequence[tuple[str, str]],
    block: str = "",
) -> None:
    """It never fails: the agent gets its answer either way."""
    if not (items and settings["recalls.record"]):
        return
    try:
        from reclaw_tui.capture.prompts import kept_prompt
        from reclaw_tui.storage.flag_settings import own_patterns

        said = kept_prompt(prompt, own_patterns(settings, "secret"))
        RecallLog(places, settings).add(by, session, said, items, block)
    except Exception as error:
        cause = error.strerror if isinstance(error, OSError) else type(error).__name__
        log_failure(by, f"What was given could not be recorded: {cause}")
