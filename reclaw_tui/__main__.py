from reclaw_tui.cli.main import main

main()
