"""The running copy of reclaw, packed for another host. It is never fetched: the name may be a stranger's."""

import zipfile
from importlib import metadata
from pathlib import Path

from reclaw_tui import __version__
from reclaw_tui.model.errors import ReclawError

_PACKAGE = Path(__file__).parent.parent


def distribution() -> metadata.Distribution:
    try:
        return metadata.distribution("reclaw-tui")
    except metadata.PackageNotFoundError:
        raise ReclawError(
            "This copy is not installed, so its dependencies are unknown. Use `uv run`."
        ) from None


def extras() -> list[str]:
    return sorted(distribution().metadata.get_all("Provides-Extra", []))


def pack(folder: Path) -> Path:
    trees = {_PACKAGE: "reclaw_tui"}
    if not (_PACKAGE / "styles").is_dir():
        # A clone keeps them beside the package.
        trees[_PACKAGE.parent / "styles"] = "reclaw_tui/styles"
    wheel = folder / f"reclaw_tui-{__version__}-py3-none-any.whl"
    with zipfile.ZipFile(wheel, "w", zipfile.ZIP_DEFLATED) as archive:
        for root, name in trees.items():
            for path in sorted(root.rglob("*")):
                inner = path.relative_to(root)
                if path.is_file() and not any(part.startswith((".", "__pycache__")) for part in inner.parts):
                    archive.writestr(f"{name}/{inner}", path.read_bytes())
        # With it, the copy on the host can install in its turn.
        description = distribution().read_text("METADATA") or ""
        archive.writestr(f"reclaw_tui-{__version__}.dist-info/METADATA", description)
    return wheel
