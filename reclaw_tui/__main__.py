"""The program's entry. It imports nothing until an early ctrl+c can end it without a traceback."""

import sys


def main() -> None:
    report = sys.excepthook
    sys.excepthook = lambda kind, *rest: None if kind is KeyboardInterrupt else report(kind, *rest)
    from reclaw_tui.cli import main as command

    command.main()


if __name__ == "__main__":
    main()
