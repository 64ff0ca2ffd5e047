"""Which key does what, after the operator's remapping."""

import json
import re
from collections.abc import Mapping, Sequence

from reclaw_tui.model.errors import UsageError
from reclaw_tui.text.phrases import listed
from reclaw_tui.ui.input.actions import ACTIONS, Action

_NAMED = "space|enter|escape|tab|backspace|delete|insert|up|down|left|right|home|end|pageup|pagedown"
_KEY = re.compile(rf"\S|((ctrl|alt|shift)\+)*({_NAMED}|f\d\d?)|((ctrl|alt)\+)+[a-z0-9]")


def key_name(key: str, character: str | None) -> str:
    """A key as the config file spells it: its character, or else its name."""
    typed = (
        character and character.isprintable() and character != " " and not key.startswith(("alt+", "ctrl+"))
    )
    return character if typed and character else key


class Keymap:
    def __init__(self, remapped: Mapping[str, Sequence[str]]) -> None:
        """Raises UsageError. A remapped key is taken from any action that has it only by default."""
        for name, keys in remapped.items():
            if name not in ACTIONS:
                raise UsageError(f"[keys] has no action {name}; there are {listed(ACTIONS)}")
            if bad := [key for key in keys if not _KEY.fullmatch(key)]:
                raise UsageError(
                    f"keys.{name}: {bad[0]!r} is not a key; use a character, ctrl+x, f5 or {_NAMED}"
                )
        self._bound: dict[tuple[str, str], Action] = {}
        for name, keys in remapped.items():
            for place in ((pane, key) for pane in ACTIONS[name].panes for key in keys):
                if (holder := self._bound.setdefault(place, ACTIONS[name])).name != name:
                    raise UsageError(f"keys.{holder.name} and keys.{name} both use {place[1]!r}")
        for action in ACTIONS.values():
            for key in () if action.name in remapped else action.keys:
                for pane in action.panes:
                    self._bound.setdefault((pane, key), action)
        self._keys: dict[str, dict[str, None]] = {name: {} for name in ACTIONS}
        for (_, key), action in self._bound.items():
            self._keys[action.name][key] = None

    def action(self, pane: str, key: str) -> Action | None:
        return self._bound.get((pane, key))

    def elsewhere(self, key: str) -> Action | None:
        """What a key does in some other pane."""
        return next((action for (_, bound), action in self._bound.items() if bound == key), None)

    def keys(self, name: str) -> list[str]:
        return list(self._keys[name])

    def key(self, name: str) -> str:
        """How to ask for an action: its first key, or through the palette."""
        keys = self.keys(name)
        return keys[0].replace("escape", "esc") if keys else f":{name}"

    def as_toml(self) -> str:
        lines = (
            f"{'# ' * (tuple(self.keys(name)) == action.keys)}{name} = {json.dumps(self.keys(name))}"
            for name, action in ACTIONS.items()
        )
        return (
            "[keys]\n# An action's keys: a character, a name such as space or pagedown, or ctrl+x.\n"
            + "\n".join(lines)
        )
