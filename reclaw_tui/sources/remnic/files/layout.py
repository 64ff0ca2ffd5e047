"""Where things are under a Remnic root. Each namespace is a complete store of its own."""

from pathlib import Path

from reclaw_tui.model.errors import UsageError
from reclaw_tui.text.phrases import listed

DEFAULT = "default"
CATEGORY_FOLDERS = frozenset(
    {
        "facts",
        "procedures",
        "reasoning-traces",
        "corrections",
        "preferences",
        "decisions",
        "moments",
        "commitments",
        "principles",
        "rules",
        "skills",
        "relationships",
    }
)


def split_namespace(path: str) -> tuple[str, str]:
    """The prefix of the store that a path is in (blank for the root), and the rest of the path."""
    parts = path.split("/", 2)
    if len(parts) == 3 and parts[0] == "namespaces":
        return f"{parts[0]}/{parts[1]}/", parts[2]
    return "", path


def namespace_of(path: str) -> str:
    prefix, _ = split_namespace(path)
    name = prefix.removeprefix("namespaces/").rstrip("/")
    try:
        return bytes.fromhex(name[3:]).decode() if name.startswith("ns-") else name
    except ValueError:
        return name


def tier_of(path: str) -> str:
    """`hot` for a category folder, `cold` or `archive`; blank for bookkeeping."""
    folder = split_namespace(path)[1].partition("/")[0]
    return "hot" if folder in CATEGORY_FOLDERS else folder if folder in ("cold", "archive") else ""


def folder_for(category: str, day: str) -> str:
    """Where every version of Remnic looks for a memory."""
    if category == "correction":
        return "corrections"
    return {"procedure": "procedures", "reasoning_trace": "reasoning-traces"}.get(
        category, "facts"
    ) + f"/{day}"


def _has_memories(store: Path) -> bool:
    return any(next((store / folder).glob("**/*.md"), None) for folder in CATEGORY_FOLDERS)


def namespaces(root: Path) -> dict[str, str]:
    """The prefix of each namespace's store, by name. The default one comes first."""
    found = {DEFAULT: ""}
    # Legacy names first, so that the hexadecimal folder wins where it holds anything.
    for folder in sorted(
        root.glob("namespaces/*"), key=lambda path: (path.name.startswith("ns-"), path.name)
    ):
        if folder.is_dir() and not folder.is_symlink():
            prefix = f"namespaces/{folder.name}/"
            name = namespace_of(prefix)
            if not _has_memories(root) if name == DEFAULT else name not in found or _has_memories(folder):
                found[name] = prefix
    return found


def store_of(root: Path, namespace: str) -> str:
    known = namespaces(root)
    if (prefix := known.get(namespace or DEFAULT)) is None:
        raise UsageError(f"There is no namespace {namespace!r}. Use {listed(known, 'or')}.")
    return prefix
