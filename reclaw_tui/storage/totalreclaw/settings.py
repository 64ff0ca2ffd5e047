"""The plugin's settings, read by its rules: a wrong type takes the default, and a number is clamped."""

from dataclasses import dataclass

from reclaw_tui.storage.discovery.openclaw_config import lookup, table
from reclaw_tui.storage.discovery.places import Places
from reclaw_tui.storage.settings import Settings


@dataclass(frozen=True, slots=True)
class PluginSettings:
    auto_recall: bool
    auto_capture: bool
    hook_timeout_ms: int
    prior_fix_threshold: float
    no_match_threshold: float
    conflict_window: float
    max_records: int
    max_words: int


def plugin_settings(places: Places, ours: Settings) -> PluginSettings:
    """Our own `[totalreclaw]` table overrides OpenClaw's config."""

    def given(name: str) -> object:
        return ours.given.get(f"totalreclaw.{name}", places.plugin_settings.get(name))

    def switch(*names: str) -> bool:
        return next((value for name in names if isinstance(value := given(name), bool)), True)

    def number(name: str, default: float, lowest: float = 0, highest: float = 1) -> float:
        value = given(name)
        if isinstance(value, bool) or not isinstance(value, int | float) or value != value:
            return default
        return max(lowest, min(highest, value))

    entries = table(places.openclaw, "plugins", "entries")
    # Whoever unloads the plugin in favour of ours still wants recall and capture.
    unloaded = lookup(entries, "totalreclaw", "enabled") is False and "reclaw" not in entries
    enabled = switch("enabled") and not unloaded
    return PluginSettings(
        auto_recall=enabled and switch("enableAutoRecall", "enableAutoCheck"),
        auto_capture=enabled and switch("enableAutoCapture"),
        hook_timeout_ms=int(number("hookTimeoutMs", 800, 50, 1500)),
        prior_fix_threshold=number("priorFixThreshold", 0.65),
        no_match_threshold=number("noMatchThreshold", 0.4),
        conflict_window=number("conflictWindow", 0.1),
        max_records=int(number("maxRecordsInjected", 3, 1, 6)),
        max_words=int(number("maxTokensInjected", 500, 100, 1200)),
    )
