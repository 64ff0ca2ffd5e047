"""How large and how deep an input may be. docs/stores.md says what happens past each."""

KIB, MIB = 1 << 10, 1 << 20

# In bytes.
LARGEST_FILE = 16 * MIB
LARGEST_DRAFT = 4 * MIB
LARGEST_AGENT_NOTES = 4 * MIB
LARGEST_MEMORY = 1 * MIB
LARGEST_NOTE = 1 * MIB
LARGEST_SETTINGS = 128 * KIB
LARGEST_CONFIG = 2 * MIB
LARGEST_WHOLE_CONFIG = 8 * MIB
LARGEST_IMPORT = 1024 * MIB
LARGEST_IMPORT_LINE = 64 * MIB
LARGEST_SESSION_INDEX = 256 * MIB
LARGEST_EVENT = 8 * MIB
LARGEST_HOOK_EVENT = 64 * MIB
LARGEST_TOOL_CALL = 4 * MIB
LARGEST_QUERY = 1 * MIB

# What is compressed may unpack to LARGEST_FILE, and beyond that to so many times its size.
MOST_UNPACKING = 200

DEEPEST = 100
DEEPEST_INCLUDE = 10
MOST_INCLUDES = 1000
MOST_VALUES = 20_000
MOST_SYNONYMS = 100
TOO_DEEP = f"it is nested too deeply; the limit is {DEEPEST} levels"

# In characters. The rules take up to some seconds for each million, so they read no more of a text than this.
LONGEST_EXAMINED = 200_000
LONGEST_COMPARED = 20_000
# Under one subject a record meets only the latest few. A crowd then costs linear time, and settling
# one of its pairs brings up the next.
MET_PER_KEY = 6


def size(limit: int) -> str:
    return f"{limit // MIB:,} MiB" if limit >= MIB else f"{limit // KIB} KiB"


def too_large(limit: int) -> str:
    return f"larger than the limit of {size(limit)}"
