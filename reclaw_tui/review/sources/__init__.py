"""The places where accepted memory lives. The Memory pane, search and audit see only this interface."""
