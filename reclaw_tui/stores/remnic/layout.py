"""Where things are under a Remnic root. Each namespace is a complete store of its own."""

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


def is_hot(path: str) -> bool:
    """Whether a path is in a category folder: not archived, cold or bookkeeping."""
    return split_namespace(path)[1].partition("/")[0] in CATEGORY_FOLDERS
