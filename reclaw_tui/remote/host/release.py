"""One whole copy of reclaw and its dependencies, for one Python."""

import fcntl
import io
import json
import os
import py_compile
import re
import shlex
import shutil
import subprocess
import sys
import zipfile
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass
from importlib.util import cache_from_source
from pathlib import Path
from typing import Any

from reclaw_tui.model.errors import ReclawError

PYTHON_LINE = "# Python: "
# -I and -S keep out the working folder, PYTHONPATH and the host's own packages.
_LAUNCHER = """\
#!/bin/sh
{python_line}
[ -x {python} ] && exec {python} -I -S {lib} "$@"
echo reclaw: {python} 'is gone. Run `reclaw install` for this host again.' >&2
exit 1
"""
_MAIN = """\
import fcntl, os, sys

if sys.version_info[:2] != {version}:
    sys.exit("reclaw: This host's Python has changed. Run `reclaw install` for this host again.")
try:
    # Held until we exit, so that an upgrade leaves this copy in place.
    fcntl.flock(os.open(__file__, os.O_RDONLY), fcntl.LOCK_SH)
except OSError:
    pass

from reclaw_tui.__main__ import main

main()
"""
_LIBRARY_DATA = re.compile(r"^[^/]+\.data/(?:purelib|platlib)/")


@dataclass(frozen=True)
class Release:
    root: Path

    @property
    def launcher(self) -> Path:
        return self.root / "reclaw"

    @property
    def _lib(self) -> Path:
        return self.root / "lib"

    def facts(self) -> dict[str, Any]:
        """Its `version`, `extras` and `python`; nothing if it is damaged."""
        with suppress(OSError, ValueError):
            return dict(json.loads((self.root / "release.json").read_text()))
        return {}

    def unpack(self, wheel: bytes, previous: "Release | None") -> None:
        with zipfile.ZipFile(io.BytesIO(wheel)) as archive:
            for member in archive.infolist():
                name = Path(_LIBRARY_DATA.sub("", member.filename))
                if name.is_absolute() or ".." in name.parts:
                    raise ReclawError(f"A wheel holds {name}, which lies outside its folder.")
                if not member.is_dir():
                    self._add(name, archive.read(member), previous)

    def _add(self, name: Path, content: bytes, previous: "Release | None") -> None:
        path = self._lib / name
        path.parent.mkdir(parents=True, exist_ok=True)
        # Writing through a name that two wheels share would change the previous copy too.
        path.unlink(missing_ok=True)
        if previous and _share(previous._lib / name, path, content):
            return
        path.write_bytes(content)
        # Pip is large, and only `reclaw install` runs it.
        if name.suffix == ".py" and name.parts[0] != "pip":
            with suppress(py_compile.PyCompileError):
                py_compile.compile(str(path), doraise=True)

    def finish(self, version: str, extras: list[str], python: str) -> None:
        self._add(Path("__main__.py"), _MAIN.format(version=sys.version_info[:2]).encode(), None)
        facts = {"version": version, "extras": extras, "python": python}
        (self.root / "release.json").write_text(json.dumps(facts))
        script = _LAUNCHER.format(
            python_line=PYTHON_LINE + python, python=shlex.quote(python), lib=shlex.quote(str(self._lib))
        )
        self.launcher.write_bytes(os.fsencode(script))
        self.launcher.chmod(self.root.stat().st_mode & 0o777)

    def run_command(self, *arguments: str) -> Any:
        return _json_from([str(self.launcher), *arguments], {})

    def run_code(self, code: str, argument: str = "", env: Mapping[str, str] | None = None) -> Any:
        """Run code that imports from this copy, and prints JSON."""
        program = f"import sys; sys.path.insert(0, {str(self._lib)!r}); {code}"
        python = self.facts().get("python", "")
        python = python if os.access(python, os.X_OK) else sys.executable
        return _json_from([python, "-I", "-S", "-c", program, argument], env or {})

    def is_running(self) -> bool:
        try:
            with (self._lib / "__main__.py").open("r+") as main:
                fcntl.flock(main, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except OSError as error:
            return isinstance(error, BlockingIOError)
        return False

    def remove(self) -> None:
        shutil.rmtree(self.root, ignore_errors=True)


def _share(old: Path, new: Path, content: bytes) -> bool:
    """Link a file that has not changed, with its bytecode. That saves the disk, and most of the compiling."""
    try:
        if old.read_bytes() != content:
            return False
        if new.suffix == ".py":
            (compiled := Path(cache_from_source(str(new)))).parent.mkdir(exist_ok=True)
            compiled.hardlink_to(cache_from_source(str(old)))
        new.hardlink_to(old)
    except OSError:
        return False
    return True


def _json_from(command: list[str], env: Mapping[str, str]) -> Any:
    """Raises ReclawError with the last thing that the command said, if it printed no JSON."""
    done = subprocess.run(
        command, stdin=subprocess.DEVNULL, capture_output=True, env={**os.environ, **env}, check=False
    )
    try:
        return json.loads(done.stdout)
    except ValueError:
        said = done.stderr.decode(errors="replace").strip().rpartition("\n")[2]
        raise ReclawError(said or f"it ended with status {done.returncode}") from None
