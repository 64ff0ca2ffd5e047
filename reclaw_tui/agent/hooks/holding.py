"""Claude Code's PreToolUse hook. It runs before every write, so it imports more only for one to memory."""

import json
import os
import sys

from reclaw_tui.sources.claude_code.memory_paths import home_folder, memory_root

NAME = "PreToolUse"


def _answer() -> dict[str, object]:
    event = json.loads(sys.stdin.buffer.read())
    if event["tool_name"] not in ("Write", "Edit", "MultiEdit"):
        return {}
    path = os.path.normpath(os.path.join(event.get("cwd", ""), event["tool_input"]["file_path"]))
    project = os.environ.get("CLAUDE_PROJECT_DIR") or event.get("cwd", "")
    if not (root := memory_root(path, home_folder(), project)):
        return {}
    from reclaw_tui.sources.claude_code.held.holding import QUEUED, hold

    if not hold(event, home_folder(), project, root, path[len(root) + 1 :]):
        return {}
    denial = {"hookEventName": NAME, "permissionDecision": "deny", "permissionDecisionReason": QUEUED}
    return {"hookSpecificOutput": denial}


def main() -> None:
    """To say nothing lets the write go through, and Changes then shows it. So does any failure."""
    try:
        answer = _answer()
    except Exception as error:
        from reclaw_tui.storage.hook_files import log_failure

        log_failure(NAME, type(error).__name__)
        return
    if answer:
        print(json.dumps(answer))
