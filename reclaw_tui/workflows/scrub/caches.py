"""Our cache folders. Deleting what is in them loses nothing."""

import re
from collections.abc import Callable, Iterator
from pathlib import Path

from reclaw_tui.model.errors import Refused
from reclaw_tui.storage.disk import files
from reclaw_tui.workflows.scrub.file_sweep import Spot
from reclaw_tui.workflows.scrub.raw_bytes import any_bytes, database_files


def clear_caches(folder: Path, emptied: Path | None, holds: Callable[[str], bool]) -> Iterator[Spot]:
    """Delete all but the index that was emptied in place. Gives what could not be deleted.

    The same store has another cache for each way of naming it, so the neighbours are searched too.
    """
    kept = database_files(emptied) if emptied else []
    neighbours = (other for other in folder.parent.glob("*") if re.fullmatch("[0-9a-f]{16}", other.name))
    for cache in {folder, *neighbours}:
        paths = [path for path in cache.rglob("*") if not path.is_dir() and path not in kept]
        try:
            if cache == folder or any(any_bytes(path, holds) for path in paths):
                for path in paths:
                    path.unlink(missing_ok=True)
        except OSError as error:
            yield Spot(str(cache), f"it cannot be emptied: {files.cause_of(error)}")
        except Refused as error:
            yield Spot(str(cache), str(error))
