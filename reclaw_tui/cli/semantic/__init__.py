"""The commands for search by meaning."""

COMMANDS: dict[str, tuple[str, str]] = {
    "model": ("semantic.model:model", "Set up the model for search by meaning."),
}
