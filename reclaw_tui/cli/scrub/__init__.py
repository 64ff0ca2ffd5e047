"""Removing a secret for good."""

COMMANDS: dict[str, tuple[str, str]] = {
    "scrub": ("scrub.command:scrub", "Remove an item's secret from everywhere, for good."),
}
