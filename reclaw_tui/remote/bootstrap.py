"""Starting our program on a host that has only sh and Python, without writing to its disk."""

import io
import shlex
import zipfile
from importlib import import_module
from pathlib import Path

from reclaw_tui.remote.host.channel import MARK
from reclaw_tui.remote.host.folder import DEFAULT_FOLDER, LAUNCHER
from reclaw_tui.remote.host.links import OWN_FOLDERS, SHARED_FOLDER
from reclaw_tui.remote.host.release import PYTHON_LINE

_SENT = {
    "reclaw_tui": (
        "__init__.py",
        "model/__init__.py",
        "model/errors.py",
        "remote/__init__.py",
        "remote/host/*.py",
    ),
    "packaging": ("*.py",),
    "platformdirs": ("*.py",),
}
_PYTHONS = ("python3", *(f"python3.{minor}" for minor in range(19, 10, -1)), "python")

_LOADER = f"""
import importlib.util, io, sys, zipfile
print("\\n{MARK} ok null", flush=True)
read = sys.stdin.buffer.read
archive = zipfile.ZipFile(io.BytesIO(read(int.from_bytes(read(8)))))

class Sent:
    def find_spec(name, *_):
        for ending in ("/__init__.py", ".py"):
            if (file := name.replace(".", "/") + ending) in archive.namelist():
                return importlib.util.spec_from_loader(name, Sent, origin=file, is_package="/" in ending)
    def create_module(spec):
        return None
    def exec_module(module):
        file = module.__spec__.origin
        exec(compile(archive.read(file), file, "exec"), vars(module))

sys.meta_path.insert(0, Sent)
from reclaw_tui.remote.host.main import main
main(sys.argv[1])
"""

# In braces, so that sh has read all of it before Python reads what follows.
_SCRIPT = """{{
given_path=$PATH PATH=$PATH:$HOME/.local/bin:/usr/local/bin:/opt/homebrew/bin found= earlier=
for launcher in {launchers}; do
  [ -z "$earlier" ] && [ -r "$launcher" ] && {{ read -r line; read -r line; }} <"$launcher" &&
    case $line in {python_line}*) earlier=${{line#{python_line}}} ;; esac
done
for python in {pythons}; do
  version=$("$python" -V 2>&1 </dev/null) || continue
  "$python" -c 'import sys; sys.exit(sys.version_info < (3, 11))' </dev/null >/dev/null 2>&1 &&
    exec "$python" -I -S -c {loader} "$given_path"
  found="$found${{found:+, }}$python is $version"
done
printf '\\n%s no-python %s\\n' {mark} "${{found:-{failure}}}"
exit 1
}}
"""


def script(python: str | None, folder: str | None) -> bytes:
    """For the host's sh. Unless `python` is given, it prefers the one of an earlier install."""
    links = [f"{place}/reclaw" for place in (*OWN_FOLDERS, SHARED_FOLDER)]
    launchers = [f"{folder}/{LAUNCHER}"] if folder else [*links, f"{DEFAULT_FOLDER}/{LAUNCHER}"]
    return _SCRIPT.format(
        launchers=" ".join(map(_word, launchers)),
        python_line=shlex.quote(PYTHON_LINE),
        pythons=_word(python) if python else " ".join(('"$earlier"', *_PYTHONS)),
        failure="$python cannot be run ($version)" if python else "none was found",
        loader=shlex.quote(_LOADER),
        mark=MARK,
    ).encode(errors="surrogateescape")


def _word(path: str) -> str:
    return f'"$HOME"{shlex.quote(path[1:])}' if path.startswith("~/") else shlex.quote(path)


def program() -> bytes:
    """The modules that the loader asks for, zipped."""
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w", zipfile.ZIP_DEFLATED) as archive:
        for package, patterns in _SENT.items():
            root = Path(import_module(package).__path__[0])
            for path in (path for pattern in patterns for path in root.glob(pattern)):
                archive.writestr(f"{package}/{path.relative_to(root)}", path.read_bytes())
    return content.getvalue()
