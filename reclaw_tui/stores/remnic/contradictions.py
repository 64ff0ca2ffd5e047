"""The pairs of memories that Remnic has found to contradict each other."""

from reclaw_tui.stores.json_files import JsonFolder, JsonObject, parse_object

_FOLDER = ".review/contradictions"


class Contradictions(JsonFolder[JsonObject]):
    name = "contradictions"

    def holds(self, path: str) -> bool:
        return path.endswith(".json") and path.rpartition("/")[0] == _FOLDER

    def descends(self, path: str) -> bool:
        return f"{_FOLDER}/".startswith(f"{path}/")

    def parse(self, path: str, content: bytes) -> JsonObject:
        return parse_object(content)
