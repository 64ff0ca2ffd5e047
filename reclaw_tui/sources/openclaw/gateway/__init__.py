"""Our plugin for the gateway, and its place in the config."""
