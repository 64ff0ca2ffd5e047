"""`openclaw.json`, loaded as OpenClaw loads it: JSON5, then `$include`, then `${VAR}`."""

import io
import json
import os
import re
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any

from reclaw_tui.model import limits
from reclaw_tui.model.errors import StoreError, Unreadable
from reclaw_tui.storage.discovery.places import is_path
from reclaw_tui.storage.disk import files
from reclaw_tui.storage.disk.json_files import require_bounded
from reclaw_tui.text.decoding import decode

_VARIABLE = re.compile(r"\$(\$?)\{([A-Z_][A-Z0-9_]*)\}")


def broken(path: Path, cause: object) -> StoreError:
    # Guessing at the default places instead could open a store that the agent does not use.
    return StoreError(
        f"Cannot read {path}: {cause}. Mend it, or name the stores with --store and --memory-dir."
    )


def read_json5(path: Path) -> Any:
    try:
        content = files.read(path, follow_links=True, largest=limits.LARGEST_CONFIG)
        if content is None:
            raise Unreadable("there is no such file")
        require_bounded(value := parse_json5(decode(content)))
        return value
    except Unreadable as error:
        raise broken(path, str(error)) from None


def parse_json5(text: str) -> Any:
    # The JSON5 library refuses half an emoji, which JavaScript writes as valid JSON.
    with suppress(ValueError, RecursionError):
        return json.loads(text.strip() or "{}")
    import pyjson5

    try:
        return pyjson5.decode(text, maxdepth=limits.DEEPEST + 1)
    except pyjson5.Json5NestingTooDeep:
        raise Unreadable(limits.TOO_DEEP) from None
    except pyjson5.Json5DecoderException as error:
        # It counts characters, and people count lines.
        place = int(re.findall(r"near (\d+)|$", error.message or "")[0] or 0)
        line = text.count("\n", 0, max(place - 1, 0)) + 1
        raise Unreadable(f"it is not valid JSON5, from line {line} on") from None


def lookup(value: Any, *keys: str) -> Any:
    for key in keys:
        value = value.get(key) if isinstance(value, Mapping) else None
    return value


def table(value: Any, *keys: str) -> dict[str, Any]:
    found = lookup(value, *keys)
    return found if isinstance(found, dict) else {}


class _Growth:
    """What includes and variables add. Each can be named many times, so small files can add a lot."""

    def __init__(self, path: Path) -> None:
        self._path = path
        self._size = self._includes = 0

    def add(self, size: int, includes: int = 0) -> None:
        self._size, self._includes = self._size + size, self._includes + includes
        if self._includes > limits.MOST_INCLUDES:
            raise broken(self._path, f"it has more than the limit of {limits.MOST_INCLUDES:,} includes")
        if self._size > limits.LARGEST_WHOLE_CONFIG:
            raise broken(
                self._path, f"its includes and variables are {limits.too_large(limits.LARGEST_WHOLE_CONFIG)}"
            )


def load_config(path: Path, state_dir: Path) -> dict[str, Any]:
    extra_roots = filter(None, os.environ.get("OPENCLAW_INCLUDE_ROOTS", "").split(os.pathsep))
    roots = [_real(path.parent), _real(path).parent, *map(_real, extra_roots)]
    growth = _Growth(path)
    try:
        config = _with_includes(read_json5(path), (path,), roots, growth)
        require_bounded(config)
    except (ValueError, RecursionError):
        raise broken(path, limits.TOO_DEEP) from None
    if not isinstance(config, dict):
        raise broken(path, "it is not an object")
    return dict(_substituted(config, _variables(config, state_dir), growth))


def _real(path: Path | str) -> Path:
    """Unlike `resolve`, it leaves a loop of links for the read to name."""
    return Path(os.path.realpath(path))


def _with_includes(value: Any, chain: tuple[Path, ...], roots: list[Path], growth: _Growth) -> Any:
    if isinstance(value, list):
        return [_with_includes(element, chain, roots, growth) for element in value]
    if not isinstance(value, dict):
        return value
    own = {
        key: _with_includes(inner, chain, roots, growth) for key, inner in value.items() if key != "$include"
    }
    if "$include" not in value:
        return own
    names = value["$include"]
    merged: Any = {}
    for name in names if isinstance(names, list) else [names]:
        included = read_json5(target := _include_target(name, chain, roots))
        growth.add(target.stat().st_size, includes=1)
        merged = _merged(merged, _with_includes(included, (*chain, target), roots, growth))
    return _merged(merged, own) if own else merged


def _include_target(name: object, chain: tuple[Path, ...], roots: list[Path]) -> Path:
    source = chain[-1]
    if not isinstance(name, str) or not is_path(name):
        raise broken(source, "$include must be a path or a list of paths")
    target = _real(source.parent / name)
    if not any(target.is_relative_to(root) for root in roots):
        raise broken(source, f"its $include {name} is outside {roots[0]}")
    if target in map(_real, chain):
        raise broken(source, f"its $include {name} makes a cycle")
    if len(chain) > limits.DEEPEST_INCLUDE:
        raise broken(source, f"includes are nested more than {limits.DEEPEST_INCLUDE} deep")
    return target


def _merged(base: Any, over: Any) -> Any:
    if isinstance(base, dict) and isinstance(over, dict):
        return {**base, **{key: _merged(base.get(key), value) for key, value in over.items()}}
    return base + over if isinstance(base, list) and isinstance(over, list) else over


def _variables(config: dict[str, Any], state_dir: Path) -> dict[str, str]:
    """The first source that sets a variable wins."""
    sources = [os.environ, _dotenv(Path(".env")), _dotenv(state_dir / ".env"), table(config, "env", "vars")]
    return {
        name: value
        for source in reversed(sources)
        for name, value in source.items()
        if isinstance(value, str) and value
    }


def _dotenv(path: Path) -> Mapping[str, str | None]:
    try:
        text = decode(files.read(path, follow_links=True, largest=limits.LARGEST_SETTINGS) or b"")
    except (Unreadable, ValueError):
        return {}
    if not text:
        return {}
    from dotenv.parser import parse_stream

    return {line.key: line.value for line in parse_stream(io.StringIO(text)) if line.key}


def _substituted(value: Any, variables: Mapping[str, str], growth: _Growth) -> Any:
    def replacement(match: re.Match[str]) -> str:
        text = match[0][1:] if match[1] else variables.get(match[2], match[0])
        growth.add(len(text))
        return text

    if isinstance(value, dict):
        return {key: _substituted(inner, variables, growth) for key, inner in value.items()}
    if isinstance(value, list):
        return [_substituted(inner, variables, growth) for inner in value]
    return _VARIABLE.sub(replacement, value) if isinstance(value, str) else value
