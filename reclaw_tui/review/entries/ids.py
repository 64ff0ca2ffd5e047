"""The ids and keys of entries."""

from reclaw_tui.storage.folder import version_of

PREFIX = "note_"
KIND = "note"


def entry_id(folder: str, path: str, text: str, copy: int) -> str:
    """From the words that it was first seen with. It keeps that id however it is reworded or moved."""
    return PREFIX + version_of(ascii((folder, path, text, copy)).encode())[:12]


def key_of(name: str) -> str:
    return f"{KIND}:{name}"


def name_in(key: str) -> str:
    """Blank if it is the key of something else."""
    kind, _, name = key.partition(":")
    return name if kind == KIND else ""


def folder_subject(folder: str) -> str:
    """Workspaces can share a journal, and a plain undo keeps to those that are open."""
    return f"folder:{folder}"
