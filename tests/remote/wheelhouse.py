"""Wheels for tests that have no network."""

import re
import zipfile
from importlib import metadata

from packaging.markers import default_environment

from reclaw_tui.remote.wheels import Machine

# Scripts and bytecode; and, to save time, two large parts that these tests never run.
_LEFT_OUT = re.compile(r"^\.\./|__pycache__|^pip/|^pygments/lexers/(?!_)")


def write_wheel(folder, name, version, files=None, requires=(), tag="py3-none-any"):
    info = f"{name}-{version}.dist-info"
    described = f"Metadata-Version: 2.1\nName: {name}\nVersion: {version}\n"
    files = {
        f"{info}/METADATA": described + "".join(f"Requires-Dist: {line}\n" for line in requires),
        f"{info}/WHEEL": f"Wheel-Version: 1.0\nTag: {tag}\n",
        **(files or {}),
    }
    with zipfile.ZipFile(path := folder / f"{name}-{version}-{tag}.whl", "w") as archive:
        for inner, content in files.items():
            archive.writestr(inner, content)
    return path


def repack_dependencies(folder, name="reclaw-tui", extras=()):
    """Turn what is installed here back into wheels."""
    here = Machine("", (), (), default_environment())
    for requirement in here.needs(metadata.requires(name) or (), extras):
        found = metadata.distribution(requirement.name)
        tag = found.read_text("WHEEL").rpartition("Tag: ")[2].split()[0]
        path = folder / f"{found.name.replace('-', '_')}-{found.version}-{tag}.whl"
        if not path.exists():
            with zipfile.ZipFile(path, "w") as archive:
                for file in found.files:
                    if not _LEFT_OUT.search(str(file)):
                        archive.writestr(str(file), file.read_binary())
        repack_dependencies(folder, requirement.name, requirement.extras)
