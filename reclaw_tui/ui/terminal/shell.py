"""What the running console needs of its app."""

from textual.app import App

from reclaw_tui.ui.render.view import View


class Shell(App[None], inherit_bindings=False):
    view: View
