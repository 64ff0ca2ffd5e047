"""Pins: one slot of working memory for each agent session. They are never indexed or recalled."""

import re
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from reclaw_tui.model.clock import iso, now
from reclaw_tui.model.errors import ReadOnly, Refused, StoreError, Unreadable
from reclaw_tui.storage.discovery.places import Places
from reclaw_tui.storage.disk import files
from reclaw_tui.storage.disk.folder import version_of
from reclaw_tui.storage.disk.json_files import dump_object, parse_object, text_of
from reclaw_tui.text.safe import well_formed

LONGEST_PIN = 8000
# Under the buffers, so that it follows them wherever they are configured to be, and a scrub sweeps it.
_FOLDER = "reclaw-pins"
_SUFFIX = ".pin.json"


class Pin(NamedTuple):
    session_key: str
    text: str
    pinned_at: str


class Pins:
    """`secrets` are the operator's own patterns; by default they are read from the settings."""

    def __init__(
        self, places: Places, *, read_only: bool = False, secrets: Sequence[re.Pattern[str]] | None = None
    ) -> None:
        self.root = places.buffers.path / _FOLDER
        self._read_only = read_only
        self._secrets = secrets

    def get(self, session_key: str) -> str:
        pin = self.load(session_key)
        return pin.text if pin else ""

    def load(self, session_key: str) -> Pin | None:
        return _read(self._path(session_key))

    def all(self) -> list[Pin]:
        """Newest first."""
        pins = filter(None, map(_read, self.root.glob(f"*{_SUFFIX}")))
        return sorted(pins, key=lambda pin: (pin.pinned_at, pin.session_key), reverse=True)

    def set(self, session_key: str, text: str) -> None:
        """Replace the session's pin. A blank text clears it."""
        if self._read_only:
            raise ReadOnly
        text, path = well_formed(text).strip(), self._path(session_key)
        if len(text) > LONGEST_PIN:
            raise Refused(f"A pin holds at most {LONGEST_PIN:,} characters, and this has {len(text):,}.")
        try:
            if text:
                pin = Pin(well_formed(session_key), self._redacted(text), iso(now()))
                files.write_atomically(path, dump_object(pin._asdict()))
            else:
                path.unlink(missing_ok=True)
        except OSError as error:
            raise StoreError(f"Cannot write {path}: {files.cause_of(error)}.") from None

    def _path(self, session_key: str) -> Path:
        return self.root / (version_of(well_formed(session_key).encode()) + _SUFFIX)

    def _redacted(self, text: str) -> str:
        from reclaw_tui.storage.flag_settings import own_patterns
        from reclaw_tui.storage.settings import load_settings
        from reclaw_tui.text.secrets.finding import redact

        own = own_patterns(load_settings(), "secret") if self._secrets is None else self._secrets
        return redact(text, own)


def _read(path: Path) -> Pin | None:
    """A damaged pin is no pin: the next one replaces it."""
    try:
        data = parse_object(files.read(path) or b"{}")
    except Unreadable:
        return None
    pin = Pin._make(text_of(data.get(name)) for name in Pin._fields)
    return pin if pin.text else None
