"""Keeping from the agent what is flagged `secret`, `injection` or `unchecked`, however it was accepted."""

from collections.abc import Iterable
from functools import cached_property
from typing import TYPE_CHECKING

from reclaw_tui.model.flags import UNCHECKED
from reclaw_tui.model.records import Draft
from reclaw_tui.recall.scoring import Match
from reclaw_tui.signals.rules import Rules
from reclaw_tui.storage.settings import Settings
from reclaw_tui.text.safe import one_line

if TYPE_CHECKING:
    from reclaw_tui.signals.dangers import Finding

WITHHELD = ("secret", "injection", UNCHECKED)


class Withholding:
    """For one prompt. The flags' rules are imported only once something matches."""

    def __init__(self, settings: Settings) -> None:
        self._settings = settings
        self._flags: dict[str, list[str]] = {}

    @property
    def notes(self) -> tuple[str, ...]:
        return tuple(
            f"{one_line(name)} is withheld, since it is flagged {' and '.join(flags)}."
            for name, flags in self._flags.items()
            if flags
        )

    def admits(self, match: Match) -> bool:
        from reclaw_tui.signals.dangers import dangers_in, is_too_long

        draft = Draft("", match.document.value)
        return self._admits(match.document.id, dangers_in(draft.text, self._rules, is_too_long(draft)))

    def admits_text(self, name: str, text: str) -> bool:
        from reclaw_tui.signals.dangers import dangers_in

        return self._admits(name, dangers_in(text, self._rules))

    def _admits(self, name: str, findings: Iterable["Finding"]) -> bool:
        found = {finding.flag for finding in findings}
        self._flags[name] = [flag for flag in WITHHELD if flag in found]
        return not self._flags[name]

    @cached_property
    def _rules(self) -> Rules:
        from reclaw_tui.storage.flag_settings import own_patterns

        off = frozenset(("risky", *self._settings["flags.off"]))
        return Rules(off, own_patterns(self._settings, "secret"), own_patterns(self._settings, "injection"))
