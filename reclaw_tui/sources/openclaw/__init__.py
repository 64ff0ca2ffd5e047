"""The memory of OpenClaw's agents, and of any folder that is laid out like one of their workspaces."""
