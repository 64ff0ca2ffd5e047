"""Who may read and write a file: its mode, its owner and its access list."""

import json
import os
import stat
import sys
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

_LIST = "system.posix_acl_access"


class Access(NamedTuple):
    mode: int
    # With -1, it is its folder's.
    user: int = -1
    group: int = -1
    # By name, in hex. The access list is one of them.
    attributes: dict[str, str] | None = None

    @classmethod
    def of(cls, path: Path) -> "Access | None":
        """None if there is no such file."""
        try:
            status = path.lstat()
        except (FileNotFoundError, NotADirectoryError):
            return None
        found = {}
        if sys.platform == "linux":
            # Some file systems have none.
            with suppress(OSError):
                found = {name: os.getxattr(path, name).hex() for name in os.listxattr(path)}
        return cls(stat.S_IMODE(status.st_mode), status.st_uid, status.st_gid, found)

    @classmethod
    def loaded(cls, stored: str) -> "Access | None":
        return cls(*json.loads(stored)) if stored else None

    @property
    def stored(self) -> str:
        """Other attributes may hold anything, and say nothing of access."""
        listed = {name: value for name, value in (self.attributes or {}).items() if name == _LIST}
        return json.dumps(self._replace(attributes=listed))

    def give_to(self, descriptor: int) -> None:
        # Only root may give a file away; anyone else can at best keep its group.
        with suppress(PermissionError):
            os.fchown(descriptor, self.user if os.geteuid() == 0 else -1, self.group)
        os.fchmod(descriptor, self.mode)
        if sys.platform != "linux" or self.attributes is None:
            return
        # A new file inherits its folder's list.
        with suppress(OSError):
            os.removexattr(descriptor, _LIST)
        for name, value in self.attributes.items():
            try:
                os.setxattr(descriptor, name, bytes.fromhex(value))
            except OSError:
                if name == _LIST:
                    raise
