"""The commands for setting up."""

COMMANDS: dict[str, tuple[str, str]] = {
    "demo": ("console:demo", "Open the console on a throwaway store."),
    "doctor": ("setup.commands:doctor", "Show which stores were found, and what is wrong."),
    "config": ("setup.commands:config", "Show the settings and where they are kept."),
    "completion": ("setup.commands:completion", "Print the script for shell completion."),
}
