"""The program's entry. It imports nothing until an early ctrl+c can end it without a traceback."""

import sys


def main() -> None:
    report = sys.excepthook
    sys.excepthook = lambda kind, *rest: None if kind is KeyboardInterrupt else report(kind, *rest)
    if sys.argv[1:] == ["hook", "PreToolUse"]:
        # Claude Code waits for this at every write, so it does without the command line's library.
        from reclaw_tui.agent.hooks import holding

        holding.main()
        return
    from reclaw_tui.cli import main as command

    command.main()


if __name__ == "__main__":
    main()
